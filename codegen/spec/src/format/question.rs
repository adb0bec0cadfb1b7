use crate::{Origin, RecordId};

/// Something that is not known yet, and what would settle it.
#[derive(Clone, Debug, PartialEq, Eq)]
#[cfg_attr(feature = "serde", derive(serde::Serialize, serde::Deserialize))]
pub struct Question {
    /// Its name, in snake case.
    pub name: String,
    /// The question, in Markdown.
    pub asks: String,
    /// The evidence or the experiment that would answer it, in Markdown.
    pub settled_by: String,
    /// The fields and links that it is about, each as a record and a name in that record.
    pub about: Vec<(RecordId, String)>,
    /// Where it is written.
    pub origin: Origin,
}
