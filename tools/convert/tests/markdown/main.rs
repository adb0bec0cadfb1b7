//! Importing Markdown, and exporting Markdown and JSON.

mod export;
mod idioms;
mod json;
mod mutation;
mod tables;
mod wiki;

use layoutc_convert::{Converted, File, import_page};

fn import(text: &str) -> Converted {
    import_page(&File::new("page.md", text)).unwrap()
}

/// The fields of the manifest, without their braces and their alignment.
fn rows(converted: &Converted) -> Vec<String> {
    let rows = converted.files[0].text.lines().filter_map(|line| line.trim().strip_prefix("- { ")?.strip_suffix(" }"));
    rows.map(|row| row.split_whitespace().collect::<Vec<_>>().join(" ")).collect()
}

/// The offset, size, type and name of each field.
fn columns(converted: &Converted) -> Vec<String> {
    let values = |row: &String| {
        let cells = row.split(", ").take(4).map(|cell| cell.split_once(": ").unwrap().1.trim_matches('"'));
        cells.collect::<Vec<_>>().join(" | ")
    };
    rows(converted).iter().map(values).collect()
}

fn note_lines(converted: &Converted) -> Vec<usize> {
    converted.notes.iter().map(|note| note.line).collect()
}
