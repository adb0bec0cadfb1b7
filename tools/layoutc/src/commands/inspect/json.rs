//! The tree as JSON.

use std::io::{self, Write};

use layoutc_census::Location;
use layoutc_hex_view::Note;
use layoutc_interpreter::{Item, Node};
use serde::{Serialize, Serializer};

use super::Inspected;

const VERSION: u64 = 1;

#[derive(Serialize)]
struct File<'a> {
    #[serde(flatten)]
    location: &'a Location,
    format: &'a str,
    size: usize,
    error: Option<Note<'a>>,
    findings: Vec<Note<'a>>,
    uncovered: Vec<Gap>,
    root: Tree<'a>,
}

#[derive(Serialize)]
struct Gap {
    offset: usize,
    size: usize,
    zeros: bool,
}

#[derive(Serialize)]
struct Tree<'a> {
    name: &'a str,
    path: &'a str,
    kind: &'static str,
    offset: usize,
    size: usize,
    value: &'a str,
    #[serde(skip_serializing_if = "Option::is_none")]
    level: Option<&'static str>,
    #[serde(skip_serializing_if = "<[_]>::is_empty", serialize_with = "trees")]
    children: &'a [Node],
}

fn trees<S: Serializer>(nodes: &[Node], serializer: S) -> Result<S::Ok, S::Error> {
    serializer.collect_seq(nodes.iter().map(tree))
}

fn tree(node: &Node) -> Tree<'_> {
    let Node { name, path, offset, size, value, children, .. } = node;
    let (kind, level) = match node.item {
        Item::Record(_) => ("record", None),
        Item::Field(_) => ("field", Some(node.level.name())),
        Item::Link(_) => ("link", Some(node.level.name())),
    };
    Tree { name, path, kind, offset: *offset, size: *size, value, level, children }
}

pub fn write(out: &mut impl Write, files: &mut Inspected) -> io::Result<()> {
    write!(out, r#"{{"layoutc_inspect":{VERSION},"files":["#)?;
    for (index, (file, inspection)) in files.enumerate() {
        let zeros = |gap: &std::ops::Range<usize>| file.bytes[gap.clone()].iter().all(|byte| *byte == 0);
        let gaps = inspection.uncovered.iter().map(|gap| Gap { offset: gap.start, size: gap.len(), zeros: zeros(gap) });
        let entry = File {
            location: &file.location,
            format: &file.format.name,
            size: file.bytes.len(),
            error: Note::error(&inspection),
            findings: Note::findings(&inspection),
            uncovered: gaps.collect(),
            root: tree(&inspection.root),
        };
        out.write_all(if index == 0 { b"\n" } else { b",\n" })?;
        serde_json::to_writer(&mut *out, &entry)?;
    }
    writeln!(out, "\n]}}")
}
