//! The tree of an inspection. A file has a node for every few bytes, so names and paths are spelled only on request.

use std::borrow::Cow;
use std::ops::Range;

use layoutc_spec::{FieldId, Format, Level, LinkId, Position, RecordId, Role, Shape};

/// A record, a field or the target of a link.
#[derive(Clone, Debug, PartialEq)]
pub struct Node {
    /// What it is in the schema.
    pub item: Item,
    /// For a record of a list, its index in that list.
    pub nth: Option<usize>,
    /// For a union, the index of the case that applies.
    pub case: Option<usize>,
    /// Its offset in the file.
    pub offset: usize,
    /// Its size. That of a record is the size of its leading fields.
    pub size: usize,
    /// Its value, as short plain text.
    pub value: String,
    /// How well it is known.
    pub level: Level,
    /// A record's fields and then its links, or the records of a link. A record that an earlier link has led to has none.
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
    /// Its name in the schema, or `[3]` for a record of a list.
    pub fn name<'f>(&self, format: &'f Format) -> Cow<'f, str> {
        match (self.nth, self.item) {
            (Some(nth), _) => format!("[{nth}]").into(),
            (None, Item::Record(id)) => format[id].name.as_str().into(),
            (None, Item::Field(id)) => format[id].name.as_str().into(),
            (None, Item::Link(id)) => format[id].name.as_str().into(),
        }
    }

    /// Appends the step from this node to its `child`, so that the path `shapes[3]` becomes `shapes[3].width`.
    pub fn extend_path(&self, format: &Format, child: &Self, path: &mut String) {
        if let (Item::Link(id), Some(case)) = (self.item, self.case) {
            path.extend([".", &format[id].element.cases()[case].name]);
        }
        match child.item {
            Item::Record(_) if child.nth.is_none() => {}
            Item::Record(_) => path.push_str(&child.name(format)),
            _ => path.extend([if path.is_empty() { "" } else { "." }, &child.name(format)]),
        }
    }

    /// Its bytes in the file.
    pub fn range(&self) -> Range<usize> {
        self.offset..self.offset + self.size
    }

    /// Whether its bytes are its own, and not those of records that other nodes show.
    pub fn has_bytes(&self, format: &Format) -> bool {
        self.size > 0
            && match self.item {
                Item::Record(_) => false,
                Item::Field(id) => format[id].role != Role::Overlay,
                Item::Link(id) => match &format[id] {
                    link if matches!(link.position, Position::Range(_)) => false,
                    link => match link.element {
                        layoutc_spec::Element::Record(_) => false,
                        layoutc_spec::Element::Union(_) => self.children.is_empty(),
                        _ => !matches!(link.shape, Shape::Pooled(_)),
                    },
                },
            }
    }

    /// This node and all below it, depth first.
    pub fn descendants(&self) -> impl Iterator<Item = &Self> {
        let mut stack = vec![self];
        std::iter::from_fn(move || stack.pop().inspect(|node| stack.extend(node.children.iter().rev())))
    }

    /// The [`descendants`](Self::descendants), each with its path from this node.
    pub fn with_paths<'n>(&'n self, format: &Format) -> impl Iterator<Item = (&'n Self, String)> {
        let mut stack = vec![(self, String::new())];
        std::iter::from_fn(move || {
            let (node, path) = stack.pop()?;
            stack.extend(node.children.iter().rev().map(|child| {
                let mut path = path.clone();
                node.extend_path(format, child, &mut path);
                (child, path)
            }));
            Some((node, path))
        })
    }
}
