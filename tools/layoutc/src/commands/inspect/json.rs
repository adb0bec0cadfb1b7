//! The tree as JSON.

use std::io::{self, Write};

use layoutc_census::Location;
use layoutc_hex_view::Note;
use layoutc_interpreter::{Inspection, Item, Node};
use layoutc_spec::Format;
use serde::Serialize;

use super::Shown;

const VERSION: u64 = 1;

/// About how long the JSON of a node is.
const NODE_BYTES: usize = 160;

#[derive(Serialize)]
struct File<'a> {
    #[serde(flatten)]
    location: &'a Location,
    format: &'a str,
    size: usize,
    error: Option<Note<'a>>,
    findings: Vec<Note<'a>>,
    uncovered: Vec<Gap>,
}

#[derive(Serialize)]
struct Gap {
    offset: usize,
    size: usize,
    zeros: bool,
}

/// Writes a node by hand, since a binder has millions and serde takes twice as long over each.
fn write_node(out: &mut Vec<u8>, format: &Format, node: &Node, path: &mut String) {
    // The checker admits only identifiers as names, so these need no escapes.
    out.extend_from_slice(br#"{"name":""#);
    out.extend_from_slice(node.name(format).as_bytes());
    out.extend_from_slice(br#"","path":""#);
    out.extend_from_slice(path.as_bytes());
    out.extend_from_slice(match node.item {
        Item::Record(_) => br#"","kind":"record","offset":"#,
        Item::Field(_) => br#"","kind":"field","offset":"#,
        Item::Link(_) => br#"","kind":"link","offset":"#,
    });
    write_value(out, &node.offset);
    out.extend_from_slice(br#","size":"#);
    write_value(out, &node.size);
    out.extend_from_slice(br#","value":"#);
    write_text(out, &node.value);
    if !matches!(node.item, Item::Record(_)) {
        out.extend_from_slice(br#","level":""#);
        out.extend_from_slice(node.level.name().as_bytes());
        out.push(b'"');
    }
    let own = path.len();
    for (index, child) in node.children.iter().enumerate() {
        out.extend_from_slice(if index == 0 { br#","children":["# } else { b"," });
        node.extend_path(format, child, path);
        write_node(out, format, child, path);
        path.truncate(own);
    }
    out.extend_from_slice(if node.children.is_empty() { b"}" } else { b"]}" });
}

#[inline]
fn write_text(out: &mut Vec<u8>, text: &str) {
    // With no early exit, this loop is vectorised.
    if text.bytes().fold(false, |escapes, byte| escapes | (byte < b' ') | (byte == b'"') | (byte == b'\\')) {
        return write_value(out, text);
    }
    out.push(b'"');
    out.extend_from_slice(text.as_bytes());
    out.push(b'"');
}

fn write_value(out: &mut Vec<u8>, value: &(impl Serialize + ?Sized)) {
    serde_json::to_writer(out, value).expect("every key is text");
}

/// One entry of `files`.
pub fn render(file: &Shown, inspection: &Inspection) -> Vec<u8> {
    let zeros = |gap: &std::ops::Range<usize>| file.bytes[gap.clone()].iter().all(|byte| *byte == 0);
    let gaps = inspection.uncovered.iter().map(|gap| Gap { offset: gap.start, size: gap.len(), zeros: zeros(gap) });
    let entry = File {
        location: &file.location,
        format: &file.format.name,
        size: file.bytes.len(),
        error: Note::error(inspection),
        findings: Note::findings(inspection),
        uncovered: gaps.collect(),
    };
    // The tree is the last key of the entry.
    let mut out = Vec::with_capacity(inspection.root.descendants().count() * NODE_BYTES);
    write_value(&mut out, &entry);
    out.pop();
    out.extend_from_slice(br#","root":"#);
    write_node(&mut out, file.format, &inspection.root, &mut String::new());
    out.push(b'}');
    out
}

pub fn write(out: &mut impl Write, files: impl Iterator<Item = Vec<u8>>) -> io::Result<()> {
    write!(out, r#"{{"layoutc_inspect":{VERSION},"files":["#)?;
    for (index, file) in files.enumerate() {
        out.write_all(if index == 0 { b"\n" } else { b",\n" })?;
        out.write_all(&file)?;
    }
    writeln!(out, "\n]}}")
}
