use super::*;

/// A table of fields, and the links that lead on from it.
#[derive(Debug, Default, Deserialize, JsonSchema)]
#[serde(deny_unknown_fields, default)]
pub struct Record {
    /// What it is, in Markdown.
    pub doc: Option<Text>,
    /// The size of the fields: a number or an expression. Without it they end with the last one.
    pub size: Option<Text>,
    /// The fields may leave holes, which are kept as Unknown bytes.
    pub partial: Option<bool>,
    /// The table.
    pub fields: Vec<Field>,
    /// The data that the record leads to, by name.
    pub links: Map<Link>,
    /// Another order for the links.
    pub order: Option<Order>,
    /// Named expressions, which become methods.
    pub r#let: Map<Either<Let>>,
    /// Files that are refused by name.
    pub refuse: Vec<Refusal>,
    /// How many of the record each game has, as published.
    pub population: Map<Text>,
}

rated! {
    /// One row of a record's table.
    pub struct Field {
        /// Where it starts in the record: a number, `next` for the end of the field before, or `end(LINK)`.
        pub offset: Text,
        /// Its size in bytes. With `width`, the largest.
        pub size: Text,
        /// A number type, `bool`, `bytes`, `char`, a vector such as `float3`, or an array such as `"u16[4]"`.
        #[schemars(with = "hints::Type")]
        pub r#type: Text,
        /// Its name. Spaces and capitals are fine.
        pub field: Text,
        /// It is present only then.
        pub when: Option<Text>,
        /// The stored bits of an unsigned integer: `if` over numbers.
        pub width: Option<Text>,
        /// A constant, which the model leaves out. `0` fills bytes.
        pub value: Option<Value>,
        /// The values that it may have.
        pub allowed: Option<Vec<Value>>,
        /// Another value is an error, not a finding.
        pub required: Option<bool>,
        /// Its value in a new model.
        pub default: Option<Value>,
        /// The entry of `enums` or `bits` that names its values.
        pub r#enum: Option<Text>,
        /// It is an index into this list of the root.
        pub index: Option<Text>,
        /// The index that names nothing.
        pub none: Option<Value>,
        /// The expression from which the writer computes it.
        pub computed: Option<Text>,
        /// A condition that a good value meets.
        pub holds: Option<Text>,
        /// Its constraints apply only then.
        pub checked_when: Option<Text>,
    }
}

/// A variant of the order of a record's links.
#[derive(Debug, Deserialize, JsonSchema)]
#[serde(deny_unknown_fields)]
pub struct Order {
    /// When it applies.
    pub when: Text,
    /// The links that trade places, in their new order.
    pub links: Vec<Text>,
}

rated! {
    /// A named expression.
    pub struct Let {
        /// The expression: an integer, a float or a boolean.
        pub value: Text,
    }
}

/// A condition under which a file is refused.
#[derive(Debug, Deserialize, JsonSchema)]
#[serde(deny_unknown_fields)]
pub struct Refusal {
    /// The condition.
    pub when: Text,
    /// The text of the error.
    pub says: Text,
    /// The file is of another format, so that a census skips it.
    pub other_format: Option<bool>,
}
