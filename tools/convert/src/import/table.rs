//! A table of fields as a page gives it, before any cell is understood.

use super::badge::Mark;

/// A table of fields.
#[derive(Clone, Debug, Default)]
pub struct Table {
    pub line: usize,
    pub title: String,
    /// The size that it states for itself, if any.
    pub size: String,
    /// What it says about itself, in Markdown.
    pub note: String,
    /// The games that it is for, if not those of the page.
    pub games: Vec<String>,
    /// The radix of the offsets that have no prefix.
    pub radix: u32,
    pub is_big_endian: bool,
    /// Where its bit fields start in a byte, in the words of the schema language, if the page says.
    pub bit_order: Option<&'static str>,
    pub rows: Vec<Row>,
}

/// A row. Its cells are plain text, and empty where the table has none.
#[derive(Clone, Debug, Default)]
pub struct Row {
    pub line: usize,
    pub offset: String,
    pub size: String,
    /// The size is written as code, so it may be an expression of the schema language.
    pub size_is_code: bool,
    pub ty: String,
    pub name: String,
    pub value: String,
    pub when: String,
    /// Its note seems to say that some files lack it, in words that give no `when`.
    pub may_be_absent: bool,
    pub width: String,
    pub until: String,
    pub terminator: String,
    pub marks: Vec<Mark>,
    /// The games that it is for, if not those of the table.
    pub games: Vec<String>,
    /// Its notes, in Markdown.
    pub notes: Vec<String>,
}
