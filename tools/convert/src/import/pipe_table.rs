//! Markdown's own tables. They are read by line, because a table that was pasted from a web page often has no blank
//! line around it, and a Markdown parser would then take the next paragraph for rows.

use layoutc_spec::snake_case;

use super::badge;
use super::quantity::number;
use super::table::{Row, Table};
use crate::Note;
use crate::text::plain;

/// What a column holds.
#[derive(Clone, Copy, PartialEq, Eq)]
enum Column {
    Offset,
    Size,
    Type,
    Name,
    Value,
    When,
    Width,
    Until,
    Terminator,
    Confidence,
    Note,
    Other,
}

const HEADERS: [(Column, &[&str]); 11] = [
    (Column::Offset, &["offset", "off", "ofs", "at", "address", "addr", "position", "pos", "start"]),
    (Column::Size, &["size", "length", "len", "bytes"]),
    (Column::Type, &["type", "datatype"]),
    (Column::Name, &["field", "name", "member"]),
    (Column::Value, &["value", "constant"]),
    (Column::When, &["when", "condition"]),
    (Column::Width, &["width"]),
    (Column::Until, &["until"]),
    (Column::Terminator, &["terminator"]),
    (Column::Confidence, &["confidence", "level", "certainty"]),
    (Column::Note, &["notes", "note", "description", "desc", "comment", "comments", "meaning", "purpose", "remarks"]),
];

/// The words that a header may have beside the one that says what it is, as in "Size (bytes)" and "Data type".
const QUALIFIERS: [&str; 11] = ["byte", "bytes", "in", "hex", "h", "dec", "decimal", "data", "field", "file", "stored"];

/// The head of a table.
pub struct Header<'a> {
    /// Text that stands before the table on its first line.
    pub prefix: &'a str,
    columns: Vec<(Column, String)>,
}

impl<'a> Header<'a> {
    /// The head that these two lines make, if the second is the rule under a table's first line.
    pub fn parse(line: &'a str, rule: &str) -> Option<Self> {
        let is_rule = |cell: &String| cell.contains('-') && cell.chars().all(|letter| "-:".contains(letter));
        let count = Some(cells(rule)).filter(|cells| rule.contains('|') && cells.iter().all(is_rule))?.len();
        let (prefix, line) = line.split_at(if cells(line).len() == count + 1 { line.find('|')? } else { 0 });
        let mut header = Self { prefix, columns: Vec::new() };
        for name in cells(line) {
            let column = Some(column(&plain(&name))).filter(|&column| column != Column::Other && !header.has(column));
            header.columns.push((column.unwrap_or(Column::Other), name));
        }
        (header.columns.len() == count).then_some(header)
    }

    fn has(&self, column: Column) -> bool {
        self.columns.iter().any(|(other, _)| *other == column)
    }

    pub fn has_offsets(&self) -> bool {
        self.has(Column::Offset)
    }

    /// Whether these rows say where some bytes are. With no offsets and numbers for types, they list type codes.
    pub fn is_of_fields(&self, rows: &[&str]) -> bool {
        let types = self.columns.iter().position(|(column, _)| *column == Column::Type);
        let is_code = |row: &&str| cells(row).get(types?).and_then(|cell| number(&plain(cell), 10));
        match self.has_offsets() {
            true => self.has(Column::Size) || self.has(Column::Type),
            false => {
                types.is_some()
                    && self.has(Column::Size)
                    && self.has(Column::Name)
                    && rows.iter().find_map(is_code).is_none()
            }
        }
    }

    /// The table whose head is at `line` of `file`. `games` are those that a confidence cell may name.
    pub fn table(
        &self,
        file: &str,
        line: usize,
        rows: &[&str],
        games: &[(String, String)],
        notes: &mut Vec<Note>,
    ) -> Table {
        let rows = rows.iter().zip(line + 2..).map(|(row, line)| (cells(row), line));
        let rows = rows.filter(|(cells, _)| cells.iter().any(|cell| !cell.is_empty())).map(|(cells, line)| {
            self.row(cells, line, games, &mut |message| notes.push(Note::new(file, line, message)))
        });
        let mut table = Table { line, rows: rows.collect(), ..Table::default() };
        self.mark_hexadecimal(Column::Offset, table.rows.iter_mut().map(|row| &mut row.offset));
        self.mark_hexadecimal(Column::Size, table.rows.iter_mut().map(|row| &mut row.size));
        table
    }

    /// Puts `0x` before the bare numbers of a column whose header says that it is hexadecimal.
    fn mark_hexadecimal<'c>(&self, column: Column, cells: impl Iterator<Item = &'c mut String>) {
        let says_so = |name: &str| snake_case(name).split('_').any(|word| word == "hex" || word == "h");
        if self.columns.iter().any(|(other, name)| *other == column && says_so(name)) {
            cells.filter(|cell| u64::from_str_radix(cell, 16).is_ok()).for_each(|cell| cell.insert_str(0, "0x"));
        }
    }

    fn row(&self, cells: Vec<String>, line: usize, games: &[(String, String)], note: &mut dyn FnMut(String)) -> Row {
        let mut row = Row { line, ..Row::default() };
        for (index, cell) in cells.into_iter().enumerate().filter(|(_, cell)| !["", "-", "–", "—"].contains(&&**cell))
        {
            let Some((column, header)) = self.columns.get(index) else {
                row.notes.push(cell);
                continue;
            };
            match column {
                Column::Offset => row.offset = plain(&cell),
                Column::Size => {
                    row.size = plain(&cell);
                    row.size_is_code = cell.starts_with('`');
                }
                Column::Type => row.ty = plain(&cell),
                Column::Name => row.name = plain(&cell),
                Column::Value => row.value = plain(&cell),
                Column::When => row.when = plain(&cell),
                Column::Width => row.width = plain(&cell),
                Column::Until => row.until = plain(&cell),
                Column::Terminator => row.terminator = plain(&cell),
                Column::Confidence => {
                    let is_whole;
                    (row.marks, is_whole) = badge::of_cell(&cell, games);
                    if !is_whole {
                        note(format!("the confidence `{cell}` is not just levels, and is kept in the field's note"));
                        row.notes.push(format!("{header}: {cell}"));
                    }
                }
                Column::Note => {
                    if !self.has(Column::Name) {
                        row.name = opening_words(&plain(&cell));
                    }
                    row.notes.extend((row.name != cell).then_some(cell));
                }
                Column::Other => row.notes.push(format!("{header}: {cell}")),
            }
        }
        if let Some((ty, value)) = row.ty.split_once(" = ").filter(|_| row.value.is_empty()) {
            row.value = value.trim().into();
            row.ty = ty.trim().into();
        }
        row
    }
}

fn column(header: &str) -> Column {
    let header = snake_case(header);
    let words: Vec<_> = header.split('_').collect();
    let named = |word: &str| HEADERS.iter().find(|(_, names)| names.contains(&word)).map(|(column, _)| *column);
    let essential: Vec<_> = words.iter().copied().filter(|word| !QUALIFIERS.contains(word)).collect();
    match (&words[..], &essential[..]) {
        ([word], _) | (_, [word]) => named(word).unwrap_or(Column::Other),
        _ => Column::Other,
    }
}

/// A name for a field that has only a description.
fn opening_words(description: &str) -> String {
    let clause = description.split(['.', ',', ';', ':', '(']).next().unwrap_or_default();
    clause.split_whitespace().take(5).collect::<Vec<_>>().join(" ")
}

/// The cells of a line. A pipe after a backslash is part of its cell.
fn cells(line: &str) -> Vec<String> {
    let line = line.trim();
    let mut cells: Vec<String> = Vec::new();
    for part in line.strip_prefix('|').unwrap_or(line).split_terminator('|') {
        match cells.last_mut().filter(|cell| cell.ends_with('\\')) {
            Some(cell) => {
                cell.pop();
                cell.extend(["|", part]);
            }
            None => cells.push(part.into()),
        }
    }
    cells.iter().map(|cell| cell.trim().into()).collect()
}
