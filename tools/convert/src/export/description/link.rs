//! Links in the JSON export.

use super::*;

exported! {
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
        /// What is stored behind its content.
        pub tail: Option<Tail>,
        /// Its byte order, where that is not its record's.
        pub byte_order: Option<String>,
        /// How its bytes are compressed.
        pub packing: Option<Packing>,
        /// The list that its integers are indices into, or that it is a range of.
        pub index: Option<Index>,
        /// The records that its `index` names belong to it.
        pub owns: bool,
        /// The file that its bytes are, if they are one.
        pub holds: Option<HeldFile>,
        /// How a writer works its content out.
        pub computed: Option<Computed>,
        /// Equal content is stored once in its section.
        pub shared: bool,
        /// When it is empty, its offset is the start of its section.
        pub empty_at_section_start: bool,
        /// The section in which it is written.
        pub section: Option<String>,
        /// What its offset is a multiple of.
        pub align: Option<String>,
        /// How many zero bytes follow it.
        pub pad: Option<String>,
        /// How well its meaning is known.
        pub confidence: Confidence,
    }

    /// A terminator, padding or both.
    pub struct Tail {
        /// The bytes that end the content. There may be none. In text, one zero stands for a zero character.
        pub terminator: Vec<u8>,
        /// What the terminator is part of: the `link`, its `content`, or what comes `next`.
        pub belongs_to: String,
        /// The terminator may be missing.
        pub optional: bool,
        /// The byte that fills the link up to its size.
        pub pad_with: Option<u8>,
    }

    /// Bytes in the companion file.
    pub struct CompanionLink {
        /// Its name.
        pub name: String,
        /// Its note.
        pub doc: String,
        /// The field that holds its offset in the companion file.
        pub at: String,
        /// The field that holds its size.
        pub size: String,
        /// What its offset is a multiple of.
        pub align: usize,
        /// How its bytes are compressed.
        pub packing: Packing,
        /// The file that its bytes are, if they are one.
        pub holds: Option<HeldFile>,
        /// How well its meaning is known.
        pub confidence: Confidence,
    }

    /// A file inside another.
    pub struct HeldFile {
        /// Its format. With null it may have any.
        pub format: Option<String>,
        /// The link that holds its name.
        pub named_by: Option<String>,
    }

    /// How some bytes are compressed.
    pub struct Packing {
        /// `stored`, `zlib`, `deflate`, `zstd` or `kraken`.
        pub codec: Vec<Alternative>,
        /// The level at which changed content is compressed, as an expression.
        pub level: Option<String>,
        /// The key that the stored bytes are XORed with: a list of bytes such as `[90]`, or an expression.
        pub xor: Option<String>,
        /// How the content is split.
        pub chunks: Option<Chunks>,
        /// The field that holds the decoded size.
        pub decoded_size: Option<String>,
        /// What is written when the content changes and its codec cannot encode.
        pub rewrite: Option<Rewrite>,
    }

    /// Content in chunks, each of which is compressed on its own.
    pub struct Chunks {
        /// When it is in chunks.
        pub when: Option<String>,
        /// The record that describes a chunk.
        pub of: String,
        /// How many bytes each chunk but the last decodes to.
        pub size: u32,
        /// What the room of each chunk is a multiple of.
        pub align: u32,
        /// The field with a chunk's offset from the end of the records. With null, each record is right before its chunk.
        pub offset: Option<String>,
        /// The field with a chunk's stored size.
        pub stored_size: String,
        /// The field with a chunk's decoded size.
        pub decoded_size: Option<String>,
        /// The field that is 0 if a chunk is stored as it is.
        pub is_compressed: Option<String>,
    }

    /// The replacement for a codec that can only be read.
    pub struct Rewrite {
        /// The codec to write.
        pub r#use: String,
        /// The values that fields of the record then get.
        pub set: IndexMap<String, Value>,
    }

    /// How a writer works out the content of a link.
    #[serde(tag = "kind", content = "value")]
    pub enum Computed {
        /// It is the text that this expression gives.
        Copy(String),
        /// It is a table that follows from a list.
        Table(ComputedTable),
    }

    /// A table with a record for each element of a list, or for each group of its elements.
    pub struct ComputedTable {
        /// The list. Its element is `it` in the other expressions.
        pub over: String,
        /// The numbers by which the records are sorted.
        pub sort_by: Vec<String>,
        /// The number of an element's group.
        pub group_by: Option<String>,
        /// How many groups there are.
        pub groups: Option<String>,
        /// The value of each field: an expression, `position`, `count` or `first`.
        pub set: IndexMap<String, String>,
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
        /// Up to its terminator.
        Terminated,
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
}
