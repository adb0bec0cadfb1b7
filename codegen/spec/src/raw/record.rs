use super::*;

/// A table of fields, and the links that lead on from it.
#[derive(Clone, Debug, Default, Deserialize)]
#[cfg_attr(feature = "json-schema", derive(schemars::JsonSchema))]
#[serde(deny_unknown_fields, default)]
pub struct Record {
    /// What it is, in Markdown.
    pub doc: Option<Text>,
    /// The record, or `FORMAT.RECORD`, whose rows, links and `let`s it starts with. Its own replace those of the
    /// same name, and the others come after them.
    pub extends: Option<Text>,
    /// The size of the fields: a number or an expression. Without it they end with the last one.
    pub size: Option<Text>,
    /// The fields may leave holes, which are kept as Unknown bytes.
    pub partial: Option<bool>,
    /// The name and the type, `int` or `bool`, of each value that a link passes under `with`.
    #[cfg_attr(feature = "json-schema", schemars(with = "Map<hints::Parameter>"))]
    pub parameters: Map<Text>,
    /// The value that a parameter has for the next record of a list. `with` gives that for the first.
    pub next: Map<Text>,
    /// Its byte order and that of all that it leads to, or a choice of it.
    #[cfg_attr(feature = "json-schema", schemars(with = "Option<hints::Choice<hints::ByteOrder>>"))]
    pub byte_order: Option<Choice>,
    /// Which bit of a byte its bit fields start at.
    #[cfg_attr(feature = "json-schema", schemars(with = "Option<hints::BitOrder>"))]
    pub bit_order: Option<Text>,
    /// The table.
    pub fields: Vec<Field>,
    /// The data that the record leads to, by name.
    pub links: Map<Link>,
    /// Another order for the links.
    pub order: Option<Order>,
    /// Named expressions, which become methods.
    pub r#let: Map<Either<Let>>,
    /// Conditions under which a file is refused, each with its message.
    pub refuse: Vec<Refusal>,
    /// How many of the record each game has, as published.
    pub population: Map<Text>,
}

rated! {
    /// One row of a record's table.
    pub struct Field {
        /// Where it starts in the record: a number, `next` for the end of the field before, or `end(LINK)`.
        pub offset: Text,
        /// Its size: bytes, `3 bits`, an expression, `rest` or `varies`. For a varint, or with `width`, the largest.
        pub size: Text,
        /// A number type, a varint, `bool`, `bytes`, `char`, `text`, `padding`, a record or `union`; or a list, such as
        /// `"u16[4]"`, `"point[point count]"` or `"chunk[]"`.
        #[cfg_attr(feature = "json-schema", schemars(with = "hints::Type"))]
        pub r#type: Text,
        /// Its name. Spaces and capitals are fine.
        pub field: Text,
        /// It is present only if this condition is true.
        pub when: Option<Text>,
        /// How many bits of the integer are stored: an `if` that gives 8, 16, 32 or 64.
        pub width: Option<Text>,
        /// A constant, which the model leaves out. `0` fills bytes.
        pub value: Option<Value>,
        /// The values that it may have.
        pub allowed: Option<Vec<Value>>,
        /// A file that breaks `value` or `allowed` is refused. Otherwise it is read, with a finding.
        pub required: Option<bool>,
        /// Its value in a new model.
        pub default: Option<Value>,
        /// The entry of `enums` or `bits` that names its values.
        pub r#enum: Option<Text>,
        /// It is an index into this list.
        pub index: Option<Text>,
        /// The value that means no record, such as -1.
        pub none: Option<Value>,
        /// The expression from which the writer computes it. For text, the text that it is a copy of.
        pub computed: Option<Text>,
        /// A condition that should be true. For bytes of varying size, `file` or the name of a format.
        pub holds: Option<Text>,
        /// Its constraints apply only if this condition is true.
        pub checked_when: Option<Text>,
        /// Its byte order, where that is not the record's.
        #[cfg_attr(feature = "json-schema", schemars(with = "Option<hints::ByteOrder>"))]
        pub byte_order: Option<Text>,
        /// It is an offset, from the `file` or the `record`, to undescribed data. An edit never moves that data.
        pub pins: Option<Text>,
        /// With `pins`: how many bytes it points to. By default, only the data of the link at that offset is pinned.
        pub pinned_size: Option<Text>,
        /// The encoding of text, where it is not the file's.
        #[cfg_attr(feature = "json-schema", schemars(with = "Option<hints::Encoding>"))]
        pub encoding: Option<Text>,
        /// The bytes that end its text, its bytes or its record, as a string, a number or a list.
        pub terminator: Option<Value>,
        /// `included` in the content, or `unconsumed` and so left to what follows; and `optional` if it may be missing.
        pub terminator_is: Option<Either<Vec<Text>>>,
        /// The byte that fills it up to its `size`. Text of a fixed size is filled with zeros by default.
        pub pad_with: Option<Value>,
        /// A list ends with the first element, `it`, for which this condition is true.
        pub until: Option<Text>,
        /// The value of each parameter of its record.
        #[serde(default)]
        pub with: Map<Text>,
        /// The cases of a union, tried in order.
        pub cases: Option<Map<Case>>,
        /// The expression that the `is` of each case is compared with.
        pub on: Option<Text>,
        /// How its bytes are compressed, or a choice of that.
        #[cfg_attr(feature = "json-schema", schemars(with = "Option<hints::Choice<hints::Codec>>"))]
        pub codec: Option<Choice>,
        /// The key that its stored bytes are XORed with: bytes, or an expression for one byte or a field.
        pub xor: Option<Value>,
        /// The field that holds its decoded size.
        pub decoded_size: Option<Text>,
        /// The text with the name of the file that it `holds`.
        pub named_by: Option<Text>,
        /// The link that it stands for, if it is more than a field.
        #[serde(skip)]
        pub link: std::cell::OnceCell<Link>,
    }
}

/// A variant of the order of a record's links.
#[derive(Clone, Debug, Deserialize)]
#[cfg_attr(feature = "json-schema", derive(schemars::JsonSchema))]
#[serde(deny_unknown_fields)]
pub struct Order {
    /// When it applies.
    pub when: Text,
    /// The links that change places, in their new order.
    pub links: Vec<Text>,
}

rated! {
    /// A named expression.
    pub struct Let {
        /// The expression.
        pub value: Text,
    }
}

/// A condition under which a file is refused.
#[derive(Clone, Debug, Deserialize)]
#[cfg_attr(feature = "json-schema", derive(schemars::JsonSchema))]
#[serde(deny_unknown_fields)]
pub struct Refusal {
    /// The condition.
    pub when: Text,
    /// The text of the error.
    pub says: Text,
    /// The file is not damaged but of another format, so the commands try the next format, or skip it.
    pub other_format: Option<bool>,
}
