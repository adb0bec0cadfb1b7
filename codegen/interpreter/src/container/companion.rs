//! Finding the file that the offsets of an index point into.

use std::borrow::Cow;
use std::sync::OnceLock;

use foldhash::HashMap;
use layoutc_runtime::Result;
use layoutc_spec::Format;

use super::{Member, Trail};

/// Reads the file of some name that lies beside the outermost one, if there is such a file.
pub type Beside<'b> = &'b (dyn Fn(&str) -> Result<Option<Vec<u8>>> + Sync);

/// The companion file of an index.
#[derive(Clone, Debug)]
pub struct Companion<'c> {
    /// Its name, with no folders.
    pub name: String,
    /// Its position in the binder that also holds the index. With none, it lies beside the outermost file.
    pub position: Option<usize>,
    /// Whether its name follows from that of the outermost file, and not from that of a member.
    pub is_named_after_file: bool,
    /// Its content.
    pub bytes: Cow<'c, [u8]>,
}

/// The members of one container.
pub(super) struct Siblings<'s> {
    pub format: &'s Format,
    pub members: &'s [Member<'s>],
    /// The position of the first member of each name, in lower case.
    by_name: OnceLock<HashMap<String, usize>>,
}

impl<'s> Siblings<'s> {
    pub fn new(format: &'s Format, members: &'s [Member<'s>]) -> Self {
        Self { format, members, by_name: OnceLock::new() }
    }

    fn position(&self, name: &str) -> Option<usize> {
        let entry = |member: &Member| Some((member.name.label()?.to_lowercase(), member.position));
        let by_name = self.by_name.get_or_init(|| self.members.iter().rev().filter_map(entry).collect());
        by_name.get(&name.to_lowercase()).copied()
    }
}

impl<'t> Trail<'t> {
    /// The companion of this file, which is of `format`: in the same binder, or else beside the outermost file.
    ///
    /// Only the first member of a name has one, and only the outermost binder reaches outside, so no file is read twice.
    pub(super) fn companion(&self, format: &Format, limit: u64) -> Result<Option<Companion<'t>>> {
        let Some(path) = format.companion.as_ref().and_then(|_| format.companion_name(&self.path())) else {
            return Ok(None);
        };
        let name = path.rsplit(['/', '\\']).next().unwrap_or_default().to_owned();
        if let Some((binder, siblings, member)) = self.in_binder() {
            if member.name.label().and_then(|own| siblings.position(&own)) != Some(member.position) {
                return Ok(None);
            }
            if let Some(position) = siblings.position(&path) {
                let bytes = siblings.members[position].packed.into_content(limit)?;
                return Ok(Some(Companion { name, position: Some(position), is_named_after_file: false, bytes }));
            }
            if binder.in_binder().is_some() {
                return Ok(None);
            }
        }
        let bytes = self.beside.map(|read| read(&name)).transpose()?.flatten();
        let is_named_after_file = self.in_binder().is_none();
        Ok(bytes.map(|bytes| Companion { name, position: None, is_named_after_file, bytes: bytes.into() }))
    }
}
