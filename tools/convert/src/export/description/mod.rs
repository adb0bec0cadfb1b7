//! The form of the JSON export. The doc comments here are the descriptions in its JSON Schema.
//!
//! Items name each other by name, expressions are text in the schema language, and each `doc` is Markdown that may have
//! layoutc's directives and links.

use indexmap::IndexMap;
use schemars::JsonSchema;
use serde::Serialize;
use serde_json::Value;

/// The version of the JSON export. It rises when a key goes or changes its meaning, and not when one is added.
pub const JSON_VERSION: u32 = 1;

/// Declares the types of the export.
macro_rules! exported {
    ($($item:item)*) => {$(
        #[derive(Clone, Debug, PartialEq, Serialize, JsonSchema)]
        #[serde(rename_all = "snake_case")]
        $item
    )*};
}

mod link;
mod record;

pub use link::*;
pub use record::*;

exported! {
    /// A binary format, as layoutc exports it.
    pub struct Description {
        /// The version of this export: 1.
        pub layoutc_export: u32,
        /// The format's name.
        pub name: String,
        /// Its name for readers.
        pub title: String,
        /// What it is for.
        pub doc: String,
        /// The record at the start of a file.
        pub root: String,
        /// The names that its files have, in lower case, with `*` for any characters.
        pub file_names: Vec<String>,
        /// How to find the second file that its `companion_links` point into.
        pub companion: Option<Companion>,
        /// The root's field that holds the version of a file.
        pub version: Option<String>,
        /// `little` or `big`.
        pub byte_order: Vec<Alternative>,
        /// How text is stored.
        pub text: Vec<Alternative>,
        /// Each game's title, by id.
        pub games: IndexMap<String, String>,
        /// The games that the format is mainly about.
        pub subject: Vec<String>,
        /// Whom the schema credits, by id.
        pub sources: IndexMap<String, Source>,
        /// The source of the published figures.
        pub published_by: Option<String>,
        /// What somebody who contributes a census must know.
        pub contribute: String,
        /// Its records, with those that it imports. A record has the rows and links of the one that it extends.
        pub records: Vec<Record>,
        /// The names of values and bits.
        pub enums: Vec<Enum>,
        /// Named numbers and strings.
        pub constants: Vec<NamedValue>,
        /// Facts in rows.
        pub tables: Vec<Table>,
        /// The ways in which short vectors are stored.
        pub encodings: Vec<EncodingSet>,
        /// The order of a file.
        pub layout: Layout,
        /// Statements about files.
        pub claims: Vec<Claim>,
        /// What is not known yet.
        pub questions: Vec<Question>,
        /// The Markdown of each page, by its name.
        pub pages: IndexMap<String, String>,
        /// What a census says of each check. Null when the export had no report.
        pub verdicts: Option<Vec<Verdict>>,
    }

    /// How the name of a companion file follows from that of its index.
    pub struct Companion {
        /// What the name of the index ends in.
        pub replace: String,
        /// What the name of the companion file has there.
        pub with: String,
    }

    /// One entry of a list in which the first whose condition holds applies.
    pub struct Alternative {
        /// The condition. The last entry has none.
        pub when: Option<String>,
        /// The value.
        pub value: String,
    }

    /// Somebody whose work the schema credits.
    pub struct Source {
        /// The name for readers.
        pub name: String,
        /// Where to find it.
        pub url: Option<String>,
        /// What was taken from it.
        pub doc: String,
    }

    /// How well something is known. A level is `proven`, `observed`, `sourced`, `inferred` or `unknown`.
    pub struct Confidence {
        /// The lowest level over the subject games.
        pub level: String,
        /// The level for each game that has one.
        pub games: IndexMap<String, String>,
        /// The ids of its sources.
        pub sources: Vec<String>,
    }

    /// Names for the values, or the bits, of an integer.
    pub struct Enum {
        /// Its name.
        pub name: String,
        /// What it is.
        pub doc: String,
        /// The integer's type.
        pub r#type: String,
        /// Its values are masks.
        pub bits: bool,
        /// The named values.
        pub values: Vec<NamedValue>,
    }

    /// A value with a name.
    pub struct NamedValue {
        /// Its name.
        pub name: String,
        /// Its name as written.
        pub label: String,
        /// Its note.
        pub doc: String,
        /// The value.
        pub value: Value,
        /// Numbers that go with it.
        pub with: IndexMap<String, i64>,
        /// How well it is known, if the schema says.
        pub confidence: Option<Confidence>,
    }

    /// Facts in rows.
    pub struct Table {
        /// Its name.
        pub name: String,
        /// What it lists.
        pub doc: String,
        /// The type of each column, by its name: `int`, `float`, `bool`, `text` or `texts`.
        pub columns: IndexMap<String, String>,
        /// Its rows.
        pub rows: Vec<Row>,
    }

    /// One row of a table.
    pub struct Row {
        /// One value for each column.
        pub cells: Vec<Value>,
        /// Its note.
        pub doc: String,
        /// How well it is known.
        pub confidence: Confidence,
    }

    /// The ways in which short vectors are stored.
    pub struct EncodingSet {
        /// Its name.
        pub name: String,
        /// What it encodes.
        pub doc: String,
        /// The enums whose values pick a row.
        pub keys: Vec<String>,
        /// Its rows.
        pub rows: Vec<EncodingRow>,
    }

    /// One way to store a vector. A lane is `(stored - bias) * scale`, or `/ divisor`.
    pub struct EncodingRow {
        /// For each key, the names of the values that the row is for.
        pub r#for: Vec<Vec<String>>,
        /// The stored type, such as `u8[4]`.
        pub stored: String,
        /// The stored position of each lane, where they are not in order.
        pub order: Option<Vec<usize>>,
        /// What is subtracted from a stored lane.
        pub bias: f64,
        /// What the difference is multiplied by.
        pub scale: Option<f64>,
        /// What it is divided by: a number, or the name of one of the root's `lets`.
        pub divisor: Option<Value>,
        /// The last lane is a whole number of this type, with no bias, scale or divisor.
        pub w: Option<String>,
        /// The lanes stay integers.
        pub integers: bool,
        /// All of that in words.
        pub rule: String,
        /// Its note.
        pub doc: String,
        /// How well it is known.
        pub confidence: Confidence,
    }

    /// The order and alignment of a file.
    pub struct Layout {
        /// Its note.
        pub doc: String,
        /// The root's fields, then each inline link of the root, then the sections that the schema lists.
        pub sections: Vec<Section>,
        /// What the size of a file is a multiple of.
        pub pad_to: Option<String>,
        /// A multiple up to which a file may, but need not, be padded with zeros.
        pub optional_tail: Option<u64>,
        /// Nothing points to the bytes that the schema does not describe, so an edit may move them.
        pub undescribed_is_movable: bool,
        /// When another placement is a finding.
        pub checked_when: Option<String>,
        /// How well the order is known.
        pub confidence: Confidence,
    }

    /// A stretch of a file.
    pub struct Section {
        /// Its name.
        pub name: String,
        /// What it holds.
        pub doc: String,
        /// What its start is a multiple of.
        pub align: Option<String>,
        /// What its end is a multiple of.
        pub pad_to: Option<String>,
        /// The root's field that holds its start.
        pub start: Option<String>,
        /// Its size: a field of the root, which may be multiplied by a number.
        pub size: Option<String>,
        /// The root's field that holds its end.
        pub end: Option<String>,
    }

    /// A statement about files.
    pub struct Claim {
        /// Its name, which is also that of its check.
        pub name: String,
        /// The statement.
        pub says: String,
        /// More about it.
        pub doc: String,
        /// The record that it is about.
        pub each: String,
        /// A list whose elements, `it`, are the cases.
        pub over: Option<String>,
        /// Which cases it is about.
        pub when: Option<String>,
        /// How a case is decided.
        pub test: Test,
        /// It says how often the test holds, not that it always does.
        pub rate: bool,
        /// The published figure for each game.
        pub published: IndexMap<String, Figure>,
        /// Claims with the same word here split one population between them.
        pub part_of: Option<String>,
        /// How well it is known.
        pub confidence: Confidence,
    }

    /// How a claim is decided.
    #[serde(tag = "kind", content = "value")]
    pub enum Test {
        /// By this expression.
        Holds(String),
        /// By the Rust function of this name.
        Probe(String),
        /// Not by files. The text says what it rests on.
        Uncheckable(String),
    }

    /// In how many cases a statement held.
    pub struct Figure {
        /// The cases in which it held.
        pub holds: u64,
        /// All cases.
        pub of: u64,
    }

    /// Something that is not known yet.
    pub struct Question {
        /// Its name.
        pub name: String,
        /// The question.
        pub asks: String,
        /// What would answer it.
        pub settled_by: String,
        /// The fields and links that it is about, as `record.name`.
        pub about: Vec<String>,
    }

    /// What the retail files of one game say about one check.
    pub struct Verdict {
        /// A claim's name, `record.field:rule`, `record.link:index`, `record:population` or `layout:placement`.
        pub check: String,
        /// The game, in a format that has games.
        pub game: Option<String>,
        /// `refuted`, `differs`, `agrees`, `too few files`, `measured`, `not run`, `unexercised` or `uncheckable`.
        pub verdict: String,
        /// Why, in plain text.
        pub reason: String,
        /// What was counted.
        pub measured: Figure,
        /// How many files had a case.
        pub files: u64,
    }
}
