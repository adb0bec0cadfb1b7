//! The way from the outermost file to one inside it.

use std::borrow::Cow;

use layoutc_spec::Format;

use super::{Member, Name};

/// The most characters of a member's name that are kept, since every message about the member repeats it.
const NAME_LIMIT: usize = 1024;

/// The way to a file. It becomes text only when somebody asks.
pub struct Trail<'t> {
    /// The name that the walk was given for the outermost file.
    pub file: &'t str,
    /// How many containers lie around the file.
    pub depth: usize,
    /// The trail and the format of the nearest container, and the file as its member.
    inside: Option<(&'t Trail<'t>, &'t Format, &'t Member<'t>)>,
}

impl<'t> Trail<'t> {
    /// The trail of a file that is in no container.
    pub fn outermost(file: &'t str) -> Self {
        Self { file, depth: 0, inside: None }
    }

    /// The trail of a member of this file, which is of `format`.
    pub(super) fn enter(&'t self, format: &'t Format, member: &'t Member<'t>) -> Self {
        Self { file: self.file, depth: self.depth + 1, inside: Some((self, format, member)) }
    }

    /// The member that the way takes in each container, outermost first.
    pub fn members(&self) -> Vec<&Member<'t>> {
        let Some((outer, _, member)) = self.inside else { return Vec::new() };
        let mut members = outer.members();
        members.push(member);
        members
    }

    /// The positions of those members, which [`Walker::replace`](super::Walker::replace) takes.
    pub fn route(&self) -> Vec<usize> {
        self.members().iter().map(|member| member.position).collect()
    }

    /// The names of those members that have one.
    pub fn names(&self) -> Vec<String> {
        self.members().iter().filter_map(|member| member.name.label()).collect()
    }

    /// The format that the schema of its container gives the file.
    pub(super) fn held_format(&self) -> Option<&str> {
        self.inside.and_then(|(_, format, member)| format[member.link].held_format.as_deref())
    }

    /// The trail of the nearest container around the file that is no envelope.
    pub(super) fn binder(&self) -> Option<&Self> {
        let (outer, _, member) = self.inside?;
        if matches!(member.name, Name::Alone) { outer.binder() } else { Some(outer) }
    }

    /// The file's own name, with no folders. The content of an envelope has the envelope's name without its last
    /// extension. A member with no stored name has none.
    pub fn file_name(&self) -> String {
        let path: Cow<str> = match self.inside {
            None => self.file.into(),
            Some((outer, _, member)) => match &member.name {
                Name::Stored(name) => name.to_str(),
                Name::Path(_) => "".into(),
                Name::Alone => {
                    let envelope = outer.file_name();
                    return envelope.rsplit_once('.').map_or(&*envelope, |(stem, _)| stem).into();
                }
            },
        };
        path.rsplit(['/', '\\']).next().unwrap_or_default().into()
    }
}

impl Name<'_> {
    /// The name as text of a bounded length.
    pub fn label(&self) -> Option<String> {
        match self {
            Self::Stored(name) => Some(name.to_str().chars().take(NAME_LIMIT).collect()),
            Self::Path(path) => Some(path.clone()),
            Self::Alone => None,
        }
    }
}
