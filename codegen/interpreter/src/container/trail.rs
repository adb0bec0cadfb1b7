//! The way from the outermost file to one inside it.

use super::companion::Siblings;
use super::{Beside, Holder, Member, Name};

/// The most characters of a member's name that are kept, since every message about the member repeats it.
const NAME_LIMIT: usize = 1024;

/// The way to a file. It becomes text only when somebody asks.
pub struct Trail<'t> {
    /// The name that the walk was given for the outermost file.
    pub file: &'t str,
    /// How many containers lie around the file.
    pub depth: usize,
    /// Where companion files come from that are in no container.
    pub(super) beside: Option<Beside<'t>>,
    inside: Option<Step<'t>>,
}

/// The trail and the members of a container, and the one of them that the way takes.
type Step<'t> = (&'t Trail<'t>, &'t Siblings<'t>, &'t Member<'t>);

impl<'t> Trail<'t> {
    /// The trail of a file that is in no container.
    pub fn outermost(file: &'t str) -> Self {
        Self { file, depth: 0, beside: None, inside: None }
    }

    /// Lets an index find its companion file beside the outermost one.
    pub fn with_beside(self, beside: Beside<'t>) -> Self {
        Self { beside: Some(beside), ..self }
    }

    /// The trail of one of the members of this file.
    pub(super) fn enter(&'t self, siblings: &'t Siblings<'t>, member: &'t Member<'t>) -> Self {
        Self { depth: self.depth + 1, inside: Some((self, siblings, member)), ..*self }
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
        self.inside.and_then(|(_, siblings, member)| match member.link {
            Holder::Own(id) => siblings.format[id].held_format.as_deref(),
            Holder::Companion(id) => siblings.format[id].held_format.as_deref(),
        })
    }

    /// The step in the nearest container around the file that is no envelope.
    pub(super) fn in_binder(&self) -> Option<Step<'t>> {
        let step @ (outer, _, member) = self.inside?;
        if matches!(member.name, Name::Alone) { outer.in_binder() } else { Some(step) }
    }

    /// The file's own name, with no folders. The content of an envelope has the envelope's name without its last
    /// extension. A member with no stored name has none.
    pub fn file_name(&self) -> String {
        self.path().rsplit(['/', '\\']).next().unwrap_or_default().into()
    }

    /// The same with its folders.
    pub(super) fn path(&self) -> String {
        let Some((outer, _, member)) = self.inside else { return self.file.into() };
        match &member.name {
            Name::Stored(name) => name.to_str().into(),
            Name::Path(_) => String::new(),
            Name::Alone => {
                let envelope = outer.path();
                let stem = envelope.rsplit_once('.').filter(|(_, extension)| !extension.contains(['/', '\\']));
                stem.map_or(&*envelope, |(stem, _)| stem).into()
            }
        }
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
