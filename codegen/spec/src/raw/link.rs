use super::*;

rated! {
    /// Data that a record leads to: where it starts, how far it runs and what it holds.
    #[derive(Default)]
    pub struct Link {
        /// The field that holds its offset, or an expression. With no `at`, `after`, `first` or `pool` it is inline.
        pub at: Option<Text>,
        /// What `at` is measured from: `file` (the default), `record`, `parent`, a section with a `start`, or an
        /// expression.
        pub from: Option<Text>,
        /// `companion`: its bytes are in the companion file.
        pub r#in: Option<Text>,
        /// The offset, such as 0, that means that there is no data.
        pub absent: Option<Value>,
        /// It starts where this earlier link ends.
        pub after: Option<Text>,
        /// The field that holds the first index of a range of the table that it `owns`.
        pub first: Option<Text>,
        /// It is one run of records that holds many lists, each ended by `until`. Only the root's last link.
        pub pool: Option<bool>,
        /// How many elements it has.
        pub count: Option<Text>,
        /// How many bytes it has; `rest`; or `to_next`, up to where this link of the next record in the list starts.
        pub size: Option<Text>,
        /// The offset at which it ends, measured as `at` is. With `size: to_next`, that of the last record's link.
        pub end: Option<Text>,
        /// It is one record that fills its `size`, and not a list of them.
        pub single: Option<bool>,
        /// The bytes that end its text, its bytes or its record, as a string, a number or a list.
        pub terminator: Option<Value>,
        /// `included` in the content, or `unconsumed` and so left to what follows; and `optional` if it may be missing.
        pub terminator_is: Option<Either<Vec<Text>>>,
        /// The byte that fills it up to its `size`.
        pub pad_with: Option<Value>,
        /// The value of each parameter of its record.
        #[serde(default)]
        pub with: Map<Text>,
        /// Its byte order, where that is not its record's.
        #[cfg_attr(feature = "json-schema", schemars(with = "Option<hints::ByteOrder>"))]
        pub byte_order: Option<Text>,
        /// Equal content is stored once in its section.
        pub shared: Option<bool>,
        /// The list ends with the first element, `it`, for which this condition is true.
        pub until: Option<Text>,
        /// It is one list of this pool.
        pub in_pool: Option<Text>,
        /// What it holds: a record, a number type, a vector or array, `bytes`, `text` or `padding`.
        pub of: Option<Text>,
        /// The stored bits of each integer.
        pub width: Option<Text>,
        /// The encoding of text, where it is not the file's.
        #[cfg_attr(feature = "json-schema", schemars(with = "Option<hints::Encoding>"))]
        pub encoding: Option<Text>,
        /// Its integers are indices into this list.
        pub index: Option<Text>,
        /// The value that means no record, such as -1.
        pub none: Option<Value>,
        /// The inline list of the root whose records its integers, or its range, name. The model nests them here.
        pub owns: Option<Text>,
        /// The cases of a union, tried in order.
        pub cases: Option<Map<Case>>,
        /// The expression that the `is` of each case is compared with.
        pub on: Option<Text>,
        /// How its bytes are compressed, or a choice of that.
        #[cfg_attr(feature = "json-schema", schemars(with = "Option<hints::Choice<hints::Codec>>"))]
        pub codec: Option<Choice>,
        /// The level at which changed content is compressed.
        pub level: Option<Text>,
        /// The key that its stored bytes are XORed with: bytes, or an expression for one byte or a field.
        pub xor: Option<Value>,
        /// Its content is split into chunks, each of which is compressed on its own.
        pub chunks: Option<Chunks>,
        /// The field that holds its decoded size.
        pub decoded_size: Option<Text>,
        /// What to write when its content changes and its codec cannot encode.
        pub rewrite: Option<Rewrite>,
        /// `file`, if its bytes are a file of any format, or the name of their format.
        pub holds: Option<Text>,
        /// The text link with the name of that file.
        pub named_by: Option<Text>,
        /// The writer works it out, so a model leaves it out: the text that it copies, or how to build its table.
        pub computed: Option<Either<ComputedTable>>,
        /// It is present only if this condition is true.
        pub when: Option<Text>,
        /// The section in which the writer puts it.
        pub section: Option<Text>,
        /// What its offset is a multiple of.
        pub align: Option<Text>,
        /// How many zero bytes follow it.
        pub pad: Option<Text>,
        /// `section_start`: when it is empty it points at the start of its section.
        pub empty: Option<Text>,
    }
}

/// One alternative of a union.
#[derive(Clone, Debug, Deserialize)]
#[cfg_attr(feature = "json-schema", derive(schemars::JsonSchema))]
#[serde(deny_unknown_fields)]
pub struct Case {
    /// A record, a number type, a vector, an array, `bytes` or `text`.
    pub of: Text,
    /// How many elements it has.
    pub count: Option<Text>,
    /// How many bytes it has, or `rest`.
    pub size: Option<Text>,
    /// The list ends with the first element, `it`, for which this condition is true.
    pub until: Option<Text>,
    /// The encoding of text, where it is not the file's.
    #[cfg_attr(feature = "json-schema", schemars(with = "Option<hints::Encoding>"))]
    pub encoding: Option<Text>,
    /// The value of each parameter of its record.
    #[serde(default)]
    pub with: Map<Text>,
    /// When it applies.
    pub when: Option<Text>,
    /// The value of the link's `on`, or a list of them, for which it applies.
    pub is: Option<Value>,
    /// A note, in Markdown.
    pub doc: Option<Text>,
}

/// The replacement for a codec that can only be read.
#[derive(Clone, Debug, Deserialize)]
#[cfg_attr(feature = "json-schema", derive(schemars::JsonSchema))]
#[serde(deny_unknown_fields)]
pub struct Rewrite {
    /// The codec to write with.
    #[cfg_attr(feature = "json-schema", schemars(with = "hints::Codec"))]
    pub r#use: Text,
    /// The values that fields of the record then get.
    #[serde(default)]
    pub set: Map<Value>,
}

/// Content in chunks. Each has a record that describes it, whose other fields are zero.
#[derive(Clone, Debug, Deserialize)]
#[cfg_attr(feature = "json-schema", derive(schemars::JsonSchema))]
#[serde(deny_unknown_fields)]
pub struct Chunks {
    /// The content is in chunks only if this condition is true.
    pub when: Option<Text>,
    /// The record.
    pub of: Text,
    /// How many bytes each chunk but the last decodes to.
    pub size: Text,
    /// Each chunk is padded to a multiple of this.
    pub align: Option<Text>,
    /// The record's field with the chunk's offset from the end of the records, which then all come first. Without it,
    /// each record comes right before its chunk.
    pub offset: Option<Text>,
    /// The record's field with the bytes that the chunk takes.
    pub stored_size: Text,
    /// The record's field with the bytes that it decodes to.
    pub decoded_size: Option<Text>,
    /// The record's field that is 1 if the chunk is compressed, and 0 if it is not.
    pub is_compressed: Option<Text>,
}

/// A table that follows from another list. It has a record for each element, or for each group of elements.
#[derive(Clone, Debug, Deserialize)]
#[cfg_attr(feature = "json-schema", derive(schemars::JsonSchema))]
#[serde(deny_unknown_fields)]
pub struct ComputedTable {
    /// The list. Its element is `it` in the other keys.
    pub over: Text,
    /// The numbers by which the records are sorted.
    pub sort_by: Option<Either<Vec<Text>>>,
    /// The number of an element's group.
    pub group_by: Option<Text>,
    /// How many groups there are.
    pub groups: Option<Text>,
    /// The value of each field: an expression or `position`; for a group, `count`, `first` or `position`.
    pub set: Map<Text>,
}
