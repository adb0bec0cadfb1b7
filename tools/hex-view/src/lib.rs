//! The hex view that `layoutc inspect --html` and the workbench share.
//!
//! The view itself is the JavaScript in `assets`. This crate gives it its data, whose other side is `assets/tree.js`.

mod contents;
mod page;

use std::borrow::Cow;

use layoutc_interpreter::{Inspection, Item, Node};
use layoutc_spec::Format;
use serde::Serialize;

pub use contents::{Found, contents};
pub use page::write_page;

/// A file in the menu: the outermost one, or one inside it.
#[derive(Clone, Debug, Serialize)]
pub struct Listed {
    /// Its name, or that of its envelope if it has none.
    pub name: String,
    /// How many files lie around it.
    pub depth: usize,
    /// Its format, if it has a known one.
    pub format: Option<String>,
    /// Why it cannot be read.
    pub error: Option<String>,
}

/// An error or a finding.
#[derive(Serialize)]
pub struct Note<'a> {
    path: &'a str,
    offset: Option<u64>,
    #[serde(skip_serializing_if = "Option::is_none")]
    level: Option<&'static str>,
    message: &'a str,
}

impl<'a> Note<'a> {
    /// What stopped the reading of a file.
    pub fn error(inspection: &'a Inspection) -> Option<Self> {
        let error = inspection.error.as_ref()?;
        Some(Self { path: error.path(), offset: error.offset(), level: None, message: error.message() })
    }

    /// The rules that a file breaks.
    pub fn findings(inspection: &'a Inspection) -> Vec<Self> {
        let notes = inspection.findings.iter().map(|finding| Self {
            path: &finding.path,
            offset: Some(finding.offset),
            level: Some(finding.level.name()),
            message: &finding.message,
        });
        notes.collect()
    }
}

/// What was read of one file, in the compact form that the view takes.
#[derive(Serialize)]
pub struct Reading<'a> {
    error: Option<Note<'a>>,
    findings: Vec<Note<'a>>,
    uncovered: Vec<(usize, usize)>,
    rows: Vec<Row<'a>>,
}

/// A node's depth, name, offset, size, level and value, whether its bytes are its own, and which record it is.
type Row<'a> = (usize, Cow<'a, str>, usize, usize, &'static str, &'a str, u8, &'a str);

impl<'a> Reading<'a> {
    /// The view's data for an inspection by this format.
    pub fn new(format: &'a Format, inspection: &'a Inspection) -> Self {
        let mut rows = Vec::new();
        add_rows(format, &inspection.root, 0, &mut rows);
        let uncovered = inspection.uncovered.iter().map(|gap| (gap.start, gap.end)).collect();
        Self { error: Note::error(inspection), findings: Note::findings(inspection), uncovered, rows }
    }
}

fn add_rows<'a>(format: &'a Format, node: &'a Node, depth: usize, rows: &mut Vec<Row<'a>>) {
    let (level, record) = match node.item {
        Item::Record(id) => ("", format[id].name.as_str()),
        Item::Field(_) | Item::Link(_) => (node.level.name(), ""),
    };
    rows.push((
        depth,
        node.name(format),
        node.offset,
        node.size,
        level,
        &node.value,
        node.has_bytes(format).into(),
        record,
    ));
    node.children.iter().for_each(|child| add_rows(format, child, depth + 1, rows));
}
