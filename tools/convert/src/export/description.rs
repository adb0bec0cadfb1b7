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
        /// Its records.
        pub records: Vec<Record>,
        /// The names of values and bits.
        pub enums: Vec<Enum>,
        /// Named numbers and strings.
        pub constants: Vec<NamedValue>,
        /// Facts in rows.
        pub tables: Vec<Table>,
        /// The ways in which short vectors are stored. Each row gives its keys, the stored type and the rule.
        pub encodings: Vec<Table>,
        /// The order of a file. Each row gives a section, what its start is a multiple of, and what its end is.
        pub layout: Table,
        /// Statements about files.
        pub claims: Vec<Claim>,
        /// What is not known yet.
        pub questions: Vec<Question>,
        /// The Markdown of each page, by its name.
        pub pages: IndexMap<String, String>,
        /// What a census says of each check. Null when the export had no report.
        pub verdicts: Option<Vec<Verdict>>,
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

    /// A table of fields, and the links that lead on from it.
    pub struct Record {
        /// Its name.
        pub name: String,
        /// What it is.
        pub doc: String,
        /// The size of its fields, as an expression, if the schema states one.
        pub size: Option<String>,
        /// Its byte order. With none it has that of the record that leads to it.
        pub byte_order: Option<Vec<Alternative>>,
        /// The values that each link to it passes.
        pub parameters: Vec<String>,
        /// Its fields, in order.
        pub fields: Vec<Field>,
        /// The data that it leads to.
        pub links: Vec<Link>,
        /// Its named expressions. Each value is the text of one.
        pub lets: Vec<NamedValue>,
        /// The conditions under which a file is refused, each with its error.
        pub refusals: Vec<Alternative>,
        /// How many of it each game has, as published.
        pub population: IndexMap<String, u64>,
    }

    /// One row of a record's table.
    pub struct Field {
        /// Its name in expressions.
        pub name: String,
        /// Its name as written.
        pub label: String,
        /// Its note.
        pub doc: String,
        /// Its offset in the record. With none, it starts where the field before it ends, or else at the end of `after`.
        pub offset: Option<u64>,
        /// The inline link that it is stored behind.
        pub after: Option<String>,
        /// Its size in bytes. For a varint, or with a `width`, the largest. For a bit field, the bytes that it completes.
        pub size: u64,
        /// Its type.
        pub r#type: String,
        /// Its bits, if it is a bit field.
        pub bits: Option<Bits>,
        /// Its stored bits, as an expression.
        pub width: Option<String>,
        /// When it is present.
        pub when: Option<String>,
        /// Its byte order, where that is not its record's.
        pub byte_order: Option<String>,
        /// Where its value comes from when a file is written.
        pub role: Role,
        /// The enum that names its values.
        pub r#enum: Option<String>,
        /// The values that it may have.
        pub allowed: Option<Vec<Value>>,
        /// The list that it is an index into.
        pub index: Option<Index>,
        /// A condition that a good value meets.
        pub holds: Option<String>,
        /// Another value than its constant, or than those allowed, is an error.
        pub required: bool,
        /// When its constraints apply.
        pub checked_when: Option<String>,
        /// How well its meaning is known.
        pub confidence: Confidence,
    }

    /// The place of a bit field.
    pub struct Bits {
        /// How many bits of its first byte come before it.
        pub skip: u8,
        /// How many it has.
        pub len: u8,
        /// Whether bits are counted from the highest. With null they are so in big-endian data.
        pub high_first: Option<bool>,
    }

    /// Where a field's value comes from when a file is written.
    #[serde(tag = "kind", content = "value")]
    pub enum Role {
        /// From the file's content.
        Stored,
        /// It is always this. Bytes are a list of numbers.
        Constant(Value),
        /// From this expression.
        Computed(String),
        /// It is the offset, count or size of a link.
        Derived,
        /// The field is the room of the link of this name.
        Link(String),
    }

    /// What an index refers to.
    pub struct Index {
        /// The list, as `record.link`.
        pub list: String,
        /// The index that names nothing.
        pub none: Option<i64>,
    }

    /// Data that a record leads to.
    pub struct Link {
        /// Its name.
        pub name: String,
        /// Its note.
        pub doc: String,
        /// When it is present.
        pub when: Option<String>,
        /// Where it starts.
        pub position: Position,
        /// What it holds.
        pub content: Content,
        /// Its byte order, where that is not its record's.
        pub byte_order: Option<String>,
        /// How its bytes are compressed.
        pub codec: Option<Vec<Alternative>>,
        /// The field that holds its decoded size.
        pub decoded_size: Option<String>,
        /// The list that its integers are indices into, or that it is a range of.
        pub index: Option<Index>,
        /// Its bytes are a file.
        pub holds_file: bool,
        /// The section in which it is written.
        pub section: Option<String>,
        /// What its offset is a multiple of.
        pub align: Option<String>,
        /// How many zero bytes follow it.
        pub pad: Option<String>,
        /// How well its meaning is known.
        pub confidence: Confidence,
    }

    /// Where a link starts.
    #[serde(tag = "kind", content = "value")]
    pub enum Position {
        /// After the record's fields and its earlier inline links.
        Inline,
        /// In the field of this name.
        Field(String),
        /// Where the link of this name ends.
        After(String),
        /// At `from + field * scale`.
        At {
            /// The field.
            field: String,
            /// `file`, `record`, the name of a section, or an expression.
            from: String,
            /// What the field is multiplied by.
            scale: i64,
            /// The field's value that means "none".
            absent: Option<i64>,
        },
        /// At the offset that this expression gives.
        Expression(String),
        /// At the element of its `index` list that this field names.
        Range(String),
        /// Wherever other links point into it.
        Pool,
    }

    /// What a link or one of its cases holds.
    pub struct Content {
        /// A record, a number type, an array, `bytes`, `padding`, `text` or `union`.
        pub r#type: String,
        /// How far it runs.
        pub extent: Extent,
        /// The stored bits of each integer, as an expression.
        pub width: Option<String>,
        /// The encoding of its text, where that is not the file's.
        pub encoding: Option<String>,
        /// The expression for each parameter of its record.
        pub with: IndexMap<String, String>,
        /// The cases of a union, in the order tried.
        pub cases: Vec<Case>,
    }

    /// How far some content runs.
    #[serde(tag = "kind", content = "value")]
    pub enum Extent {
        /// One element. Text runs up to and with its zero.
        One,
        /// This many elements.
        Count(String),
        /// This many bytes.
        Size(String),
        /// To the end of the enclosing data.
        Rest,
        /// One record that fills this many bytes, or with null the rest.
        Within(Option<String>),
        /// Up to and with these bytes.
        Terminated(Vec<u8>),
        /// Text in this many bytes, and the byte that fills them up.
        Padded(String, u8),
        /// Up to and with the first element, `it`, for which this holds.
        Until(String),
        /// One list of the pool of this name.
        Pooled(String),
    }

    /// One alternative of a union.
    pub struct Case {
        /// Its name.
        pub name: String,
        /// Its note.
        pub doc: String,
        /// When it applies.
        pub when: Option<String>,
        /// What it holds.
        pub content: Content,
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
        /// The name of each column.
        pub columns: Vec<String>,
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
