//! The hex view: one page that holds its data, style and script. It draws only the rows in sight.

use std::io::{self, Write};

use base64::prelude::{BASE64_STANDARD, Engine};
use layoutc_interpreter::{Item, Node};
use layoutc_spec::Format;
use serde::Serialize;

use super::Inspected;
use super::json::{Note, notes};
use crate::terminal;

/// The most files of a container that one page holds.
const MOST_FILES: usize = 100;

#[derive(Serialize)]
struct File<'a> {
    name: String,
    format: &'a str,
    error: Option<Note<'a>>,
    findings: Vec<Note<'a>>,
    uncovered: Vec<(usize, usize)>,
    nodes: Vec<Row<'a>>,
}

/// A node's depth, name, offset, size, level and value, and whether its bytes are its own.
type Row<'a> = (usize, &'a str, usize, usize, &'static str, &'a str, u8);

pub fn write(out: &mut impl Write, title: &str, count: usize, files: &mut Inspected) -> io::Result<()> {
    if count > MOST_FILES {
        terminal::note(&format!("The page holds the first {MOST_FILES} of {count} files; --member picks others"));
    }
    write!(out, include_str!("page.html"), style = include_str!("page.css"))?;
    for (file, inspection) in files.take(MOST_FILES) {
        let ((error, findings), mut nodes) = (notes(&inspection), Vec::new());
        rows(file.interpreter.format(), &inspection.root, 0, &mut nodes);
        let uncovered = inspection.uncovered.iter().map(|gap| (gap.start, gap.end)).collect();
        let name = file.location.members.last().map_or(title, String::as_str).to_owned();
        let json = serde_json::to_string(&File {
            name,
            format: &file.interpreter.format().name,
            error,
            findings,
            uncovered,
            nodes,
        })?;
        // With no `<`, nothing in the file can end the element that holds it.
        writeln!(out, r#"<script type="application/json" class="file">{}</script>"#, json.replace('<', "\\u003c"))?;
        writeln!(out, r#"<script type="text/plain">{}</script>"#, BASE64_STANDARD.encode(&file.bytes))?;
    }
    writeln!(out, "<script>\n{}</script>", include_str!("page.js"))
}

fn rows<'a>(format: &Format, node: &'a Node, depth: usize, all: &mut Vec<Row<'a>>) {
    let level = if matches!(node.item, Item::Record(_)) { "" } else { node.level.name() };
    all.push((depth, &node.name, node.offset, node.size, level, &node.value, node.has_bytes(format).into()));
    node.children.iter().for_each(|child| rows(format, child, depth + 1, all));
}
