//! Markdown's own tables. They are read by line, because a table that was pasted from a web page often has no blank
//! line around it, and a Markdown parser would then take the next paragraph for rows.

use layoutc_spec::snake_case;

use super::badge;
use super::quantity::{mark_hexadecimal, number, offset};
use super::table::{Row, Table};
use super::types::Type;
use crate::Note;
use crate::text::plain;

/// What a column holds.
#[derive(Clone, Copy, PartialEq, Eq)]
enum Column {
    Offset,
    End,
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

#[rustfmt::skip]
const HEADERS: [(Column, &[&str]); 12] = [
    (Column::Offset, &["offset", "off", "ofs", "at", "address", "addr", "position", "pos", "start", "byte", "range"]),
    (Column::End, &["end"]),
    (Column::Size, &["size", "length", "len", "bytes", "bits"]),
    (Column::Type, &["type", "datatype"]),
    (Column::Name, &["field", "name", "member", "variable", "label"]),
    (Column::Value, &["value", "constant"]),
    (Column::When, &["when", "condition"]),
    (Column::Width, &["width"]),
    (Column::Until, &["until"]),
    (Column::Terminator, &["terminator"]),
    (Column::Confidence, &["confidence", "level", "certainty"]),
    (Column::Note, &[
        "notes", "note", "description", "desc", "comment", "comments", "meaning", "purpose", "remarks", "content",
        "contents", "details",
    ]),
];

/// The words that a header may have beside the one that says what it is, as in "Size (bytes)" and "Data type".
const QUALIFIERS: [&str; 13] =
    ["byte", "bytes", "in", "c", "relative", "hex", "h", "dec", "decimal", "data", "field", "file", "stored"];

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
        let has_prefix = rule.starts_with('|') && cells(line).len() == count + 1;
        let (prefix, line) = line.split_at(if has_prefix { line.find('|')? } else { 0 });
        let mut header = Self { prefix, columns: Vec::new() };
        for name in cells(line) {
            let column = Some(column(&plain(&name))).filter(|&column| column != Column::Other && !header.has(column));
            header.columns.push((column.unwrap_or(Column::Other), name));
        }
        (header.columns.len() == count).then_some(header)
    }

    /// Whether a line has the cells of the head of a table of fields, whatever comes under it.
    pub fn is_like(line: &str) -> bool {
        let columns = Vec::from_iter(cells(line).iter().map(|name| column(&plain(name))));
        columns.contains(&Column::Offset) && (columns.contains(&Column::Size) || columns.contains(&Column::Type))
    }

    /// Settles the columns whose header says too little: "Bytes" may hold sizes or places, and so may "Bits".
    pub fn settle(&mut self, rows: &[&str]) {
        let Some(index) = self.position(Column::Size) else { return };
        let is_place = |cell: &str| offset(cell, 16).is_some_and(|(first, last)| first == 0 || last.is_some());
        let has_places = rows.iter().any(|row| cells(row).get(index).is_some_and(|cell| is_place(&plain(cell))));
        let other_size = self.columns.iter().rposition(|(_, name)| column(&plain(name)) == Column::Size);
        self.columns[index].0 = match &*snake_case(&self.columns[index].1) {
            "bytes" if has_places && !self.has_offsets() => Column::Offset,
            "bits" if has_places || other_size != Some(index) => Column::Other,
            _ => return,
        };
        if let Some(other) = other_size.filter(|&other| other != index) {
            self.columns[other].0 = Column::Size;
        }
    }

    fn position(&self, column: Column) -> Option<usize> {
        self.columns.iter().position(|(other, _)| *other == column)
    }

    /// Whether the header of a column has one of these words.
    fn says(&self, column: Column, words: [&str; 2]) -> bool {
        let name = self.position(column).map(|index| snake_case(&self.columns[index].1));
        name.is_some_and(|name| name.split('_').any(|word| words.contains(&word)))
    }

    fn has(&self, column: Column) -> bool {
        self.position(column).is_some()
    }

    pub fn has_offsets(&self) -> bool {
        self.has(Column::Offset)
    }

    /// Whether these rows say where some bytes are. With no offsets and numbers for types, they list type codes.
    pub fn is_of_fields(&self, rows: &[&str]) -> bool {
        let types = self.position(Column::Type);
        let is_code = |row: &&str| cells(row).get(types?).and_then(|cell| number(&plain(cell), 10));
        let cell = |row: &str, index: Option<usize>| Some(plain(cells(row).get(index?)?));
        let is_range =
            |row: &&str| cell(row, self.position(Column::Offset)).and_then(|cell| offset(&cell, 16)?.1).is_some();
        let is_sized = |row: &&str| cell(row, types).is_some_and(|ty| Type::parse(&ty, |_| None).is_binary());
        if self.has_offsets() {
            return self.has(Column::Size) || types.is_some() || self.has(Column::End) || rows.iter().any(is_range);
        }
        let has_sizes = self.has(Column::Size) || 2 * rows.iter().filter(|row| is_sized(row)).count() > rows.len();
        types.is_some() && has_sizes && self.has(Column::Name) && rows.iter().find_map(is_code).is_none()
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
        let mut table = Table { line, ..Table::default() };
        let mut captions = Vec::new();
        for (position, text) in rows.iter().enumerate() {
            let line = line + 2 + position;
            let cells = cells(text);
            let filled = Vec::from_iter(cells.iter().filter(|cell| !cell.is_empty()));
            match filled[..] {
                [] => {}
                [caption] if is_emphasized(caption) && position + 1 < rows.len() => captions.push(caption.clone()),
                _ => {
                    let mut row =
                        self.row(cells, line, games, &mut |message| notes.push(Note::new(file, line, message)));
                    row.notes.splice(..0, captions.drain(..));
                    table.rows.push(row);
                }
            }
        }
        table.note = captions.join(" ");
        table
    }

    /// The cell of a number, with what the header of its column says about it.
    fn quantity(&self, column: Column, cell: &str) -> String {
        let mut cell = plain(cell);
        if self.says(column, ["hex", "h"]) {
            mark_hexadecimal(&mut cell);
        }
        if self.says(column, ["bit", "bits"]) && number(&cell, 10).is_some() {
            cell += " bits";
        }
        cell
    }

    fn row(
        &self,
        mut cells: Vec<String>,
        line: usize,
        games: &[(String, String)],
        note: &mut dyn FnMut(String),
    ) -> Row {
        let mut row = Row { line, ..Row::default() };
        let mut end = None;
        // A pipe in the last note, as in `a|b`, makes more cells than the table has columns.
        if cells.len() > self.columns.len() && matches!(self.columns.last(), Some((Column::Note, _))) {
            let note = cells.split_off(self.columns.len() - 1).join("|");
            cells.push(note);
        }
        for (index, cell) in cells.into_iter().enumerate().filter(|(_, cell)| !["", "-", "–", "—"].contains(&&**cell))
        {
            let Some((column, header)) = self.columns.get(index) else {
                row.notes.push(cell);
                continue;
            };
            match column {
                Column::Offset => row.offset = self.quantity(*column, &cell),
                Column::End if !self.has(Column::Size) && self.has_offsets() => {
                    end = Some(self.quantity(*column, &cell))
                }
                Column::Size => {
                    row.size = self.quantity(*column, &cell);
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
                Column::End | Column::Other => row.notes.push(format!("{header}: {cell}")),
            }
        }
        row.offset.extend(end.map(|end| format!("–{end}")));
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
        // A size may be in bits. An offset in bits is no offset of a field.
        (_, [word, "bit" | "bits"] | ["bit", word]) if named(word) == Some(Column::Size) => Column::Size,
        ([word], _) | (_, [word]) => named(word).unwrap_or(Column::Other),
        _ => Column::Other,
    }
}

/// A name for a field that has only a description. It keeps the letter of "Number of nodes (N)", which sizes may use.
fn opening_words(description: &str) -> String {
    let (clause, rest) =
        description.split_at(description.find(['.', ',', ';', ':', '(', '"', '=']).unwrap_or(description.len()));
    let letter = rest.strip_prefix('(').and_then(|rest| rest.split_once(')')).map(|(inside, _)| inside);
    let letter = letter.filter(|letter| letter.len() == 1 && letter.starts_with(char::is_alphabetic));
    let mut words: Vec<_> = clause.split_whitespace().take(5).collect();
    while words.len() > 1
        && words.pop_if(|word| ["the", "of", "to", "in", "for", "from", "and"].contains(word)).is_some()
    {}
    words.extend(letter);
    words.join(" ")
}

/// Whether a cell is in bold or italics, as the caption of some rows is.
fn is_emphasized(cell: &str) -> bool {
    cell.starts_with(['*', '_']) && cell.ends_with(['*', '_'])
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
    let unbroken =
        |cell: &String| ["<br>", "<br/>", "<br />"].iter().fold(cell.clone(), |cell, tag| cell.replace(tag, "; "));
    cells.iter().map(|cell| unbroken(cell).trim().into()).collect()
}
