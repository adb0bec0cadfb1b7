//! A file and the files inside it, each with its fault.

use std::sync::Mutex;

use layoutc_interpreter::container::{Content, File, Holder, Member, Trail, Visitor, Walker};
use layoutc_interpreter::{Inspection, Interpreter, Item};
use layoutc_runtime::{Context, Error, Result};
use layoutc_spec::LinkId;

use crate::Listed;

/// The outermost file, or one inside it.
pub struct Found {
    /// Its entry in the menu.
    pub listed: Listed,
    /// The names of the members that lead to it.
    pub names: Vec<String>,
    /// The positions of those members, as [`Walker::replace`] takes them.
    pub route: Vec<usize>,
    /// Its bytes, unless they cannot be decoded.
    pub bytes: Option<Vec<u8>>,
    /// Why a member of it cannot be had, with the link and the offset of that member unless all are lost.
    loss: Option<(Error, Option<(LinkId, u64)>)>,
}

/// A file and those inside it, with each container before its members. `may_decode` is asked about each member.
pub fn contents(
    walker: &Walker,
    trail: &Trail,
    bytes: &[u8],
    may_decode: impl FnMut() -> Result<()> + Send,
) -> Vec<Found> {
    let lister = Lister { found: Mutex::default(), may_decode: Mutex::new(may_decode) };
    walker.walk_from(trail, bytes, &lister);
    lister.found.into_inner().expect("listing does not panic")
}

struct Lister<F> {
    found: Mutex<Vec<Found>>,
    may_decode: Mutex<F>,
}

impl<F: FnMut() -> Result<()> + Send> Visitor for Lister<F> {
    fn visit(&self, File { trail, content, .. }: File) {
        let mut found = self.found.lock().expect("listing does not panic");
        let mut blame = |depth: usize, error: &Error, member: Option<&Member>| {
            if let Some(container) = found.iter_mut().rfind(|file| file.listed.depth == depth) {
                container.listed.error.get_or_insert_with(|| error.to_string());
                let place = member.and_then(|member| match member.link {
                    Holder::Own(link) => Some((link, member.offset)),
                    Holder::Companion(_) => None,
                });
                container.loss.get_or_insert_with(|| (error.clone(), place));
            }
        };
        let (interpreter, bytes, error) = match content {
            Content::Valid(interpreter, bytes) => (Some(interpreter), Some(bytes), None),
            Content::Refused(interpreter, bytes, error) => (Some(interpreter), Some(bytes), Some(error)),
            Content::Unknown(bytes) => (None, Some(bytes), None),
            Content::Unopened(error) => return blame(trail.depth, &error, None),
            Content::Failed(error) => {
                if let Some(member) = trail.members().pop() {
                    blame(trail.depth - 1, &error, Some(member));
                    // What an envelope holds has no name to be listed by.
                    if member.name.label().is_none() {
                        return;
                    }
                }
                (None, None, Some(error))
            }
        };
        let mut file = Found::new(trail, interpreter, bytes.map(Vec::from));
        file.listed.error = error.map(|error| error.to_string());
        found.push(file);
    }

    fn may_decode(&self, _: &Trail, _: &Member) -> Result<()> {
        self.may_decode.lock().expect("listing does not panic")()
    }
}

impl Found {
    /// The file at the end of a trail, with no fault.
    pub fn new(trail: &Trail, interpreter: Option<&Interpreter>, bytes: Option<Vec<u8>>) -> Self {
        let names = trail.names();
        let listed = Listed {
            name: names.last().map_or(trail.file, String::as_str).into(),
            depth: trail.depth,
            format: interpreter.map(|interpreter| interpreter.format().name.clone()),
            error: None,
        };
        Self { listed, names, route: trail.route(), bytes, loss: None }
    }

    /// Reads it. A container that is otherwise sound has the fault of the first member that it has lost.
    pub fn inspect(&self, interpreter: &Interpreter) -> Inspection {
        let mut inspection = interpreter.inspect(self.bytes.as_deref().unwrap_or_default());
        if let (None, Some((error, member))) = (&inspection.error, &self.loss) {
            let holder = member.and_then(|(link, offset)| {
                let mut nodes = inspection.root.with_paths(interpreter.format());
                nodes.find(|(node, _)| node.item == Item::Link(link) && node.offset as u64 == offset)
            });
            let fault = Result::<()>::Err(error.clone());
            inspection.error = match holder {
                Some((node, path)) => fault.within(&path).at(node.offset as u64).err(),
                None => fault.err(),
            };
        }
        inspection
    }
}
