//! The bytes of one file, each with its field, value and level.

use std::ops::Range;

use layoutc_spec::{FieldId, Format, Level, LinkId, RecordId};

/// All that was read of one file.
#[derive(Clone, Debug, PartialEq)]
pub struct Inspection {
    /// The root record.
    pub root: Node,
    /// What stopped the reading.
    pub error: Option<layoutc_runtime::Level>,
    /// The stretches that nothing points to.
    pub uncovered: Vec<Range<usize>>,
}

/// A record, a field or the target of a link.
#[derive(Clone, Debug, PartialEq)]
pub struct Node {
    /// The last step of its path: a field's or link's name, or `[3]`.
    pub name: String,
    /// Its path from the root, such as `shapes[3].width`.
    pub path: String,
    /// What it is in the schema.
    pub item: Item,
    /// Its offset in the file.
    pub offset: usize,
    /// Its size. That of a record is the size of its fields.
    pub size: usize,
    /// Its value, as short plain text.
    pub value: String,
    /// How well it is known.
    pub level: Level,
    /// A record's fields and then its links, or the records of a link.
    pub children: Vec<Node>,
}

/// What a [`Node`] is in the schema.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Item {
    /// A record.
    Record(RecordId),
    /// A field.
    Field(FieldId),
    /// What a link holds.
    Link(LinkId),
}

impl Node {
    /// This node and all below it, depth first.
    pub fn descendants(&self) -> impl Iterator<Item = &Self> {
        let mut stack = vec![self];
        std::iter::from_fn(move || stack.pop().inspect(|node| stack.extend(node.children.iter().rev())))
    }
}

/// Reads a file as far as it can be read.
pub fn inspect(_format: &Format, _bytes: &[u8]) -> Inspection {
    todo!()
}
