use super::*;

/// Names for the values, or the bits, of an integer.
#[derive(Clone, Debug, Deserialize)]
#[cfg_attr(feature = "json-schema", derive(schemars::JsonSchema))]
#[serde(deny_unknown_fields)]
#[cfg_attr(feature = "json-schema", schemars(inline))]
pub struct Enum<V> {
    /// What it is, in Markdown.
    pub doc: Option<Text>,
    /// The integer's type.
    #[cfg_attr(feature = "json-schema", schemars(with = "hints::Type"))]
    pub r#type: Text,
    /// The named values. A value with no name is read and written like the others.
    pub values: Vec<V>,
}

rated! {
    /// A named value.
    pub struct EnumValue {
        /// The number.
        pub value: Value,
        /// Its name.
        pub name: Text,
        /// Numbers that go with it, which become methods.
        #[serde(default)]
        pub with: Map<Value>,
    }
}

rated! {
    /// A flag, or a number in several bits.
    pub struct Mask {
        /// Its bits.
        pub mask: Value,
        /// Its name.
        pub name: Text,
    }
}

rated! {
    /// A named number or string.
    pub struct Constant {
        /// An integer, a float, a boolean or text.
        pub value: Value,
    }
}

/// Reference data that is not stored in the files.
#[derive(Clone, Debug, Deserialize)]
#[cfg_attr(feature = "json-schema", derive(schemars::JsonSchema))]
#[serde(deny_unknown_fields)]
pub struct Table {
    /// What it lists, in Markdown.
    pub doc: Option<Text>,
    /// Each column's name and type.
    #[cfg_attr(feature = "json-schema", schemars(with = "Map<hints::Column>"))]
    pub columns: Map<Text>,
    /// The rows. Each has a value for every column, and a confidence.
    #[cfg_attr(feature = "json-schema", schemars(with = "Vec<Map<Either<Map<Text>, Value>>>"))]
    pub rows: Vec<Map<serde_yaml::Value>>,
}

rated! {
    /// The keys of a row that are not columns.
    pub struct RowNote {}
}
