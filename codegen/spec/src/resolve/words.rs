//! The fixed words of the language, and the spelling of names.

use crate::{Codec, Coding, ColumnType, Encoding, FieldType, Level, Scalar, Varint, syntax};

pub const BYTE_ORDERS: [(&str, bool); 2] = [("little", false), ("big", true)];

pub const BIT_ORDERS: [(&str, bool); 2] = [("low_first", false), ("high_first", true)];

/// The types of parameters, and whether each is a boolean.
pub const PARAMETERS: [(&str, bool); 2] = [("int", false), ("bool", true)];

pub const ENCODINGS: [(&str, Encoding); 5] = [
    ("utf8", Encoding::Utf8),
    ("utf16", Encoding::Utf16),
    ("shift_jis", Encoding::ShiftJis),
    ("latin1", Encoding::Latin1),
    ("cp437", Encoding::Cp437),
];

pub const CODECS: [(&str, Codec); 5] = [
    ("stored", Codec::Stored),
    ("zlib", Codec::Zlib),
    ("zstd", Codec::Zstd),
    ("kraken", Codec::Kraken),
    ("deflate", Codec::Deflate),
];

pub const COLUMNS: [(&str, ColumnType); 5] = [
    ("int", ColumnType::Int),
    ("float", ColumnType::Float),
    ("bool", ColumnType::Bool),
    ("text", ColumnType::Text),
    ("texts", ColumnType::Texts),
];

pub fn levels() -> [(&'static str, Level); 5] {
    Level::ALL.map(|level| (level.name(), level))
}

/// The types that are one word.
pub fn field_types() -> impl Iterator<Item = (&'static str, FieldType)> {
    let vector = |lanes| FieldType::Array(Scalar::F32, lanes);
    let vectors = [("float2", vector(2)), ("float3", vector(3)), ("float4", vector(4))];
    let others = [("bool", FieldType::Bool), ("bytes", FieldType::Bytes), ("char", FieldType::Char)];
    Scalar::ALL.map(|scalar| (scalar.name(), FieldType::Scalar(scalar))).into_iter().chain(vectors).chain(others)
}

/// The integers that are not stored as the bytes of a type in Rust, each with the type that holds it.
fn coded_types() -> impl Iterator<Item = (&'static str, (Scalar, Coding))> {
    let bits = Coding::Bits { skip: 0, len: 24, high_first: None };
    let varint =
        |kind: Varint| (kind.name(), (if kind.is_signed() { Scalar::I64 } else { Scalar::U64 }, Coding::Varint(kind)));
    let varints = [Varint::Uleb128, Varint::Sleb128, Varint::Zigzag, Varint::Vlq].map(varint);
    [("u24", (Scalar::U32, bits)), ("i24", (Scalar::I32, bits))].into_iter().chain(varints)
}

pub fn coded_type(text: &str) -> Option<(Scalar, Coding)> {
    coded_types().find(|(name, _)| name.eq_ignore_ascii_case(text.trim())).map(|(_, ty)| ty)
}

/// Every word that the type column takes, but for the names of records.
pub fn type_names() -> impl Iterator<Item = &'static str> {
    let names = field_types().map(|(name, _)| name).chain(coded_types().map(|(name, _)| name));
    names.chain(["text", "padding", "union"])
}

pub fn field_type(text: &str) -> Option<FieldType> {
    let word = |text: &str| field_types().find(|(name, _)| name.eq_ignore_ascii_case(text.trim())).map(|(_, ty)| ty);
    let Some((lane, count)) = text.trim().strip_suffix(']').and_then(|array| array.split_once('[')) else {
        return word(text);
    };
    let FieldType::Scalar(lane) = word(lane)? else { return None };
    let count = u32::try_from(syntax::integer(count)?).ok().filter(|&count| count > 0)?;
    Some(FieldType::Array(lane, count.into()))
}

/// The name that a label has in expressions and in Rust: `UTF-16 strings` is `utf_16_strings`.
pub fn snake_case(label: &str) -> String {
    let words = label.split(|character: char| !character.is_alphanumeric()).filter(|word| !word.is_empty());
    words.collect::<Vec<_>>().join("_").to_lowercase()
}

/// The name of an enum's value, in which a capital also starts a word: `Ubyte4Norm` is `ubyte4_norm`.
pub fn value_name(label: &str) -> String {
    let words = label.split(|character: char| !character.is_alphanumeric());
    snake_case(&words.map(heck::ToSnakeCase::to_snake_case).collect::<Vec<_>>().join("_"))
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn labels_become_snake_case() {
        assert_eq!(["unknown 4A", " UTF-16  strings!"].map(snake_case), ["unknown_4a", "utf_16_strings"]);
        assert_eq!(
            ["LodLevel1", "Ubyte4Norm", "Byte4E", "UV", "unknown 4A"].map(value_name),
            ["lod_level1", "ubyte4_norm", "byte4_e", "uv", "unknown_4a"]
        );
    }
}
