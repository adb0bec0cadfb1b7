//! The words that editors offer for a key. The loader reads them in any case, so other text is valid too.

use schemars::{JsonSchema, Schema, SchemaGenerator, json_schema};

use super::{Alternative, Either, Text};
use crate::resolve::words;

pub type Choice<T> = Either<Vec<Alternative<T>>, T>;

impl JsonSchema for Text {
    fn schema_name() -> std::borrow::Cow<'static, str> {
        "Text".into()
    }

    fn inline_schema() -> bool {
        true
    }

    fn json_schema(_: &mut SchemaGenerator) -> Schema {
        json_schema!({ "type": ["string", "number", "boolean"] })
    }
}

macro_rules! hints {
    ($($name:ident = $words:expr;)*) => {$(
        pub struct $name;

        impl JsonSchema for $name {
            fn schema_name() -> std::borrow::Cow<'static, str> {
                stringify!($name).into()
            }

            fn json_schema(_: &mut SchemaGenerator) -> Schema {
                let words: Vec<_> = $words.into_iter().map(|(word, _)| word).collect();
                json_schema!({ "anyOf": [{ "enum": words }, { "type": "string" }] })
            }
        }
    )*};
}

hints! {
    Level = words::levels();
    ByteOrder = words::BYTE_ORDERS;
    BitOrder = words::BIT_ORDERS;
    Parameter = words::PARAMETERS;
    Encoding = words::ENCODINGS;
    Codec = words::CODECS;
    Column = words::COLUMNS;
    Type = words::type_names().map(|name| (name, ()));
}
