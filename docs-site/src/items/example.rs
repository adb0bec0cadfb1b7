//! A record's bytes in a synthetic sample.

use layoutc_interpreter::{Item, Node, printable};
use layoutc_spec::{Format, Position, RecordId};
use tera::Value;

use crate::book::Book;
use crate::html::list;
use crate::url;

/// The most bytes that are shown of one field or link.
const MAX_BYTES: usize = 24;

pub fn of_record(book: &Book, id: RecordId) -> Option<Value> {
    let format = book.format;
    let (sample, (record, path)) = book.examples.iter().find_map(|example| {
        Some((example.sample, example.root.with_paths(format).find(|(node, _)| node.item == Item::Record(id))?))
    })?;
    let line = |node: &Node| {
        let (name, is_link) = match node.item {
            Item::Field(field) => (&format[field].name, false),
            Item::Link(link) => (&format[link].name, true),
            Item::Record(_) => return None,
        };
        let bytes =
            sample.bytes.get(node.offset..)?.get(..node.size.min(MAX_BYTES)).filter(|bytes| !bytes.is_empty())?;
        let hex: Vec<_> =
            bytes.iter().map(|byte| format!("{byte:02X}")).chain((node.size > MAX_BYTES).then(|| "…".into())).collect();
        Some(object! {
            id: url::member_anchor(format, id, name), name, is_link, level: node.level.name(),
            offset: format!("{:#06X}", node.offset), hex: hex.join(" "), value: value(format, node),
        })
    };
    Some(object! { sample: printable(&sample.name), path, lines: list(record.children.iter().filter_map(line)) })
}

/// A node's value. An offset is also given in hexadecimal, to match the first column.
fn value(format: &Format, node: &Node) -> String {
    let is_offset = matches!(node.item, Item::Field(id) if format[id.record].links.iter().any(|link| {
        matches!(link.position, Position::At { field, .. } if field == id)
    }));
    match node.value.parse::<u64>() {
        Ok(offset) if is_offset => format!("{offset} ({offset:#X})"),
        _ => printable(&node.value),
    }
}
