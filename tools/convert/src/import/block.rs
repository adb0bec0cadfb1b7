//! The engine wiki's fenced `layout` blocks, which are YAML.

use serde_yaml::{Mapping, Value};

use super::badge::{self, Mark};
use super::table::{Row, Table};
use crate::text::{code, escape};
use crate::{Error, Note};

/// Reads the block whose YAML starts at `line` of `file`.
pub fn parse(file: &str, line: usize, yaml: &str, notes: &mut Vec<Note>) -> Result<Table, Error> {
    let block = mapping(file, line, yaml, "this `layout` block")?;
    let fields = block.get("fields").and_then(Value::as_sequence);
    let fields = fields.ok_or_else(|| Error::new(file, line, "this `layout` block has no list of `fields`"))?;
    let mut table = Table { line: line - 1, ..Table::default() };
    for (key, value) in &block {
        match text(key).as_str() {
            "title" => table.title = text(value),
            "size" => table.size = text(value),
            "note" => table.note = text(value),
            "games" => table.games = list(value).iter().map(text).collect(),
            "fields" => {}
            key => notes.push(Note::new(file, line, format!("the block's `{key}` is left out"))),
        }
    }
    let mut lines = item_lines(yaml).map(|index| line + index);
    for field in fields {
        let line = lines.next().unwrap_or(line);
        let field = field.as_mapping().ok_or_else(|| Error::new(file, line, "a field is `{at: …, size: …, …}`"))?;
        table.rows.push(row(field, line, &mut |message| notes.push(Note::new(file, line, message))));
    }
    Ok(table)
}

/// The index of each line that starts an item of `fields`.
fn item_lines(yaml: &str) -> impl Iterator<Item = usize> {
    let items = yaml.lines().enumerate().skip_while(|(_, line)| !line.trim_start().starts_with("fields:"));
    let indent = |line: &str| line.trim_start().starts_with('-').then(|| line.len() - line.trim_start().len());
    let first = items.clone().find_map(|(_, line)| indent(line));
    items.filter(move |(_, line)| first.is_some() && indent(line) == first).map(|(index, _)| index)
}

fn row(field: &Mapping, line: usize, note: &mut dyn FnMut(String)) -> Row {
    let mut row = Row { line, ..Row::default() };
    for (key, value) in field {
        let cell = text(value);
        match text(key).as_str() {
            "at" => row.offset = cell,
            "size" => row.size = cell,
            "type" => row.ty = cell,
            "name" if value.is_null() => row.name = "null".into(),
            "name" => row.name = cell,
            "value" => row.value = cell,
            "note" => row.notes.push(cell),
            "games" => row.games = list(value).iter().map(text).collect(),
            "level" if let Some(level) = badge::level(&cell) => {
                row.marks.push(Mark { level, scope: String::new(), games: Vec::new() });
            }
            // Inside braces, a comma in a note with no quotes makes a key of the words after it.
            key if value.is_null() => row.notes.push(escape(key)),
            key => {
                note(format!("`{key}: {cell}` means nothing here, and is kept in the field's note"));
                row.notes.push(code(&format!("{key}: {cell}")));
            }
        }
    }
    row
}

/// The mapping that starts at `line` of `file`. `what` names it in errors.
pub fn mapping(file: &str, line: usize, yaml: &str, what: &str) -> Result<Mapping, Error> {
    // With these blank lines, the line numbers in the parser's messages are those of the page.
    let reread = || serde_yaml::from_str::<Value>(&("\n".repeat(line - 1) + yaml));
    match serde_yaml::from_str(yaml).or_else(|_| reread()) {
        Ok(Value::Mapping(mapping)) => Ok(mapping),
        Ok(Value::Null) => Ok(Mapping::new()),
        Ok(_) => Err(Error::new(file, line, format!("{what} is not a mapping of keys to values"))),
        Err(error) => {
            let line = error.location().map_or(line, |location| location.line());
            Err(Error::new(file, line, format!("{what} is not YAML: {error}")))
        }
    }
}

/// Any value as one line of text.
pub fn text(value: &Value) -> String {
    match value {
        Value::Null => String::new(),
        Value::Bool(value) => value.to_string(),
        Value::Number(value) => value.to_string(),
        Value::String(value) => value.trim().replace(['\r', '\n'], " "),
        Value::Sequence(items) => items.iter().map(text).collect::<Vec<_>>().join(", "),
        Value::Mapping(entries) => {
            entries.iter().map(|(key, value)| format!("{}: {}", text(key), text(value))).collect::<Vec<_>>().join(", ")
        }
        Value::Tagged(tagged) => format!("{} {}", tagged.tag, text(&tagged.value)),
    }
}

/// The items of a list. A single value is a list of one.
pub fn list(value: &Value) -> &[Value] {
    match value {
        Value::Sequence(items) => items,
        Value::Null => &[],
        _ => std::slice::from_ref(value),
    }
}
