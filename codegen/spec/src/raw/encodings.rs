use super::*;

/// The ways in which short vectors are stored, picked by the values of some enums.
#[derive(Clone, Debug, Deserialize)]
#[cfg_attr(feature = "json-schema", derive(schemars::JsonSchema))]
#[serde(deny_unknown_fields)]
pub struct EncodingSet {
    /// What it encodes, in Markdown.
    pub doc: Option<Text>,
    /// The enums whose values pick a row.
    pub keys: Either<Vec<Text>>,
    /// A number under the keys' `with` that must be the size of each row in bytes.
    pub size: Option<Text>,
    /// The rows.
    pub rows: Vec<EncodingRow>,
}

rated! {
    /// One way to store a vector.
    pub struct EncodingRow {
        /// For each key, the name of a value or a list of them.
        pub r#for: Vec<Either<Vec<Text>>>,
        /// One to four lanes of u8, i8, u16, i16, f16 or f32, as in "i16[2]".
        pub stored: Text,
        /// The stored position of each lane, where they are not in order.
        pub order: Option<Vec<Value>>,
        /// The integer that is subtracted from each stored lane.
        pub bias: Option<Value>,
        /// What the difference is multiplied by.
        pub scale: Option<Value>,
        /// What the difference is divided by: a number, or the name of a `let` of the root.
        pub divisor: Option<Value>,
        /// The last lane is a whole number of this type, with no bias, scale or divisor.
        pub w: Option<Text>,
        /// The lanes are unsigned and stay integers.
        pub integers: Option<bool>,
    }
}
