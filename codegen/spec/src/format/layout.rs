use crate::{FieldId, Formula, Origin, Rating};

/// The order and alignment of a file. Its expressions are in the scope of the root.
#[derive(Clone, Debug, PartialEq)]
#[cfg_attr(feature = "serde", derive(serde::Serialize, serde::Deserialize))]
pub struct Layout {
    /// Its note, in Markdown.
    pub doc: String,
    /// The root's fields, then each inline link of the root, then the sections that the schema lists.
    pub sections: Vec<Section>,
    /// What the file's size is a multiple of.
    pub pad_to: Option<Formula>,
    /// A multiple up to which a file may, but need not, be padded with zeros.
    pub optional_tail: Option<u64>,
    /// Nothing points to the bytes that the schema does not describe, so an edit may move them.
    pub undescribed_is_movable: bool,
    /// When another placement is a finding.
    pub checked_when: Option<Formula>,
    /// How well the order is known.
    pub rating: Rating,
    /// Where it is written.
    pub origin: Origin,
}

/// A stretch of the file. It holds its links' targets in the order that a depth-first walk meets them.
#[derive(Clone, Debug, PartialEq)]
#[cfg_attr(feature = "serde", derive(serde::Serialize, serde::Deserialize))]
pub struct Section {
    /// Its name; for an implicit one, that of the root or of the inline link.
    pub name: String,
    /// What it holds, in Markdown.
    pub doc: String,
    /// What its start is a multiple of.
    pub align: Option<Formula>,
    /// What its end is a multiple of.
    pub pad_to: Option<Formula>,
    /// The root's field that holds its start.
    pub start: Option<FieldId>,
    /// The root's field that holds its size. It needs a `start`.
    pub size: Option<FieldId>,
    /// What that field is multiplied by.
    pub size_scale: i64,
    /// The root's field that holds its end.
    pub end: Option<FieldId>,
    /// Where it is written.
    pub origin: Origin,
}
