//! The type column, in the words of C, C#, Rust and hex editors.

use layoutc_spec::{Scalar, snake_case};

use super::quantity::number;

/// What a row holds one or more of.
#[derive(Clone, Debug, PartialEq, Eq)]
pub enum Element {
    Number(Scalar),
    /// A number whose name leaves its size open, such as `long` or `pointer`: the types that it may be, and the usual one.
    Unsized(&'static [Scalar], Option<Scalar>),
    /// A type of the schema language with no arrays, such as `u24` or a varint, and its size if it has one.
    Coded(&'static str, Option<u64>),
    Bool,
    Char,
    Bytes,
    /// Text that ends or is filled with zeros, and its encoding unless that is UTF-8.
    Text(Option<&'static str>),
    /// Another table, or a type that the page does not describe, in snake case.
    Named(String),
}

/// A type cell.
#[derive(Clone, Debug)]
pub struct Type {
    pub element: Element,
    /// The product of its fixed counts, if it has any: 3 for `float3`, and 16 for `f32[4][4]`.
    pub lanes: Option<u64>,
    /// Its count that is not a number. That of `u32[]` is empty.
    pub count: Option<String>,
    pub byte_order: Option<&'static str>,
}

use Scalar::{F16, F32, F64, I8, I16, I32, I64, U8, U16, U32, U64};

const UNSIGNED: &[Scalar] = &[U8, U16, U32, U64];
const SIGNED: &[Scalar] = &[I8, I16, I32, I64];

const NUMBERS: [(Scalar, &[&str]); 11] = [
    (U8, &["u1", "uint8", "byte", "ubyte", "uchar", "unsigned_char", "unsigned_byte"]),
    (U16, &["u2", "uint16", "word", "ushort", "unsigned_short", "unsigned_short_int"]),
    (U32, &["u4", "uint32", "dword"]),
    (U64, &["uint64", "qword", "ulonglong", "unsigned_long_long"]),
    (I8, &["s1", "s8", "int8", "sint8", "sbyte", "signed_char"]),
    (I16, &["s2", "s16", "int16", "sint16", "short", "signed_short", "short_int"]),
    (I32, &["s4", "s32", "int32", "sint32"]),
    (I64, &["s64", "int64", "sint64", "longlong", "long_long", "signed_long_long"]),
    (F16, &["half", "float16"]),
    (F32, &["f4", "float", "float32", "single"]),
    (F64, &["f8", "double", "float64"]),
];

/// The element that a word in snake case names, and how many of them.
fn element(word: &str) -> Option<(Element, Option<u64>)> {
    let word = word.strip_suffix("_t").unwrap_or(word);
    if let Some((scalar, _)) = NUMBERS.iter().find(|(scalar, names)| scalar.name() == word || names.contains(&word)) {
        return Some((Element::Number(*scalar), None));
    }
    if let Some(scalar) = described_number(word) {
        return Some((Element::Number(scalar), None));
    }
    let floats = |lanes| Some((Element::Number(F32), Some(lanes)));
    let element = match word {
        "float2" | "vec2" | "vec2f" | "vector2" => return floats(2),
        "float3" | "vec3" | "vec3f" | "vector3" => return floats(3),
        "float4" | "vec4" | "vec4f" | "vector4" | "quat" | "quaternion" => return floats(4),
        "float4x4" | "mat4" | "matrix4" | "matrix4x4" => return floats(16),
        _ if let Some(lanes @ 5..=15) = word.strip_prefix("float").and_then(|lanes| lanes.parse().ok()) => {
            return floats(lanes);
        }
        _ if word.starts_with("enum_") || word == "enum" => Element::Unsized(UNSIGNED, None),
        "fourcc" => return Some((Element::Char, Some(4))),
        "guid" | "uuid" => return Some((Element::Bytes, Some(16))),
        "int" | "signed_int" | "integer" => Element::Unsized(SIGNED, Some(I32)),
        "uint" | "unsigned" | "unsigned_int" => Element::Unsized(UNSIGNED, Some(U32)),
        "long" | "signed_long" | "long_int" => Element::Unsized(SIGNED, None),
        "ulong" | "unsigned_long" | "pointer" | "ptr" | "offset" | "size" | "uintptr" => {
            Element::Unsized(UNSIGNED, None)
        }
        "u24" | "uint24" => Element::Coded("u24", Some(3)),
        "i24" | "s24" | "int24" => Element::Coded("i24", Some(3)),
        "uleb128" => Element::Coded("uleb128", None),
        "sleb128" => Element::Coded("sleb128", None),
        "zigzag" => Element::Coded("zigzag", None),
        "vlq" => Element::Coded("vlq", None),
        "bool" | "boolean" => Element::Bool,
        "char" | "chars" | "ascii" | "string" | "str" => Element::Char,
        "" | "bytes" | "raw" | "blob" | "padding" | "pad" => Element::Bytes,
        "text" | "cstring" | "cstr" | "strz" | "asciiz" | "utf8_text" => Element::Text(None),
        "null_terminated_string" | "zero_terminated_string" | "string_null_terminated" | "c_string" => {
            Element::Text(None)
        }
        "utf16_text" | "utf_16" | "utf16" | "utf_16_string" | "wstring" => Element::Text(Some("utf16")),
        "shift_jis_text" => Element::Text(Some("shift_jis")),
        "latin1_text" => Element::Text(Some("latin1")),
        "wchar" | "char16" => Element::Number(U16),
        _ => return None,
    };
    Some((element, None))
}

/// A number that is spelled out in words, such as `32_bit_unsigned_integer`, `unsigned_int32` or `float_32_bit`.
fn described_number(words: &str) -> Option<Scalar> {
    let mut kind = None;
    let mut bits = None;
    for word in words.split('_') {
        match word {
            "unsigned" | "uint" => kind = Some('u'),
            "float" => kind = Some('f'),
            "signed" | "int" | "integer" => kind = kind.or(Some('i')),
            "bit" | "bits" => {}
            _ => bits = Some(word.trim_start_matches("int").parse::<u8>().ok()?),
        }
    }
    let name = format!("{}{}", kind?, bits?);
    Scalar::ALL.into_iter().find(|scalar| scalar.name() == name)
}

/// Whether a name in snake case is that of a type of the schema language, so that no record can have it.
pub fn is_type(word: &str) -> bool {
    match element(word) {
        Some((Element::Number(scalar), None)) => scalar.name() == word,
        Some((Element::Coded(name, _), _)) => name == word,
        _ => ["float2", "float3", "float4", "bool", "char", "bytes", "text", "padding", "union"].contains(&word),
    }
}

impl Type {
    /// `record` gives the record that a word names. That wins even over a word for a type, such as `string`.
    pub fn parse(cell: &str, record: impl Fn(&str) -> Option<String>) -> Self {
        let (word, counts) = split_counts(cell.trim());
        let is_pointer = word.ends_with('*');
        let word = snake_case(word);
        let word = if is_pointer { "pointer" } else { word.trim_start_matches("const_").trim_start_matches("struct_") };
        let orders = [("big_endian", "big"), ("be", "big"), ("little_endian", "little"), ("le", "little")];
        let ordered = orders.into_iter().find_map(|(affix, order)| {
            let found = element(word.strip_suffix(affix).or(word.strip_prefix(affix))?.trim_matches('_'))?;
            matches!(found.0, Element::Number(_) | Element::Unsized(..) | Element::Coded(..))
                .then_some((found, Some(order)))
        });
        let named = |name: String| ((Element::Named(name), None), None);
        let built_in = element(word).map(|found| (found, None)).or(ordered);
        let own = record(word).filter(|_| !is_type(word)).map(named);
        let ((element, lanes), byte_order) = own.or(built_in).unwrap_or_else(|| named(word.into()));
        let mut ty = Self { element, lanes, count: None, byte_order };
        for count in counts {
            match number(count, 10).and_then(|count| count.checked_mul(ty.lanes.unwrap_or(1))) {
                Some(lanes) => ty.lanes = Some(lanes),
                None if ty.count.is_none() => ty.count = Some(count.trim().into()),
                None => ty.element = Element::Named(snake_case(cell)),
            }
        }
        ty
    }

    /// Whether it says how many bytes it has, as `uint16_t` and `char[4]` do, and `int` and `string` do not.
    pub fn is_binary(&self) -> bool {
        match self.element {
            Element::Number(scalar) => !scalar.is_float() || self.lanes.is_some(),
            Element::Char | Element::Bytes => self.lanes.is_some(),
            _ => matches!(self.element, Element::Coded(..)),
        }
    }
}

/// The element's word and its counts, from `T[4][n]`, `T array`, `T × n` or `3 × T`.
fn split_counts(cell: &str) -> (&str, Vec<&str>) {
    // `f32 × 6 + u32` is two types.
    if cell.split_once(" + ").is_some_and(|(left, _)| is_balanced(left)) {
        return (cell, Vec::new());
    }
    let times = cell.split_once(['×', '·']).or(cell.split_once(" x "));
    let (mut word, mut counts) = match (cell.strip_suffix(" array"), times.filter(|(left, _)| is_balanced(left))) {
        (Some(word), _) => (word, vec![""]),
        (_, Some((count, word))) if number(count, 10).is_some() => (word.trim(), vec![count]),
        (_, Some((word, count))) => (word.trim(), vec![count]),
        _ => (cell, Vec::new()),
    };
    while let Some((rest, count)) = word.strip_suffix(']').and_then(|word| word.rsplit_once('[')) {
        counts.push(count);
        word = rest.trim_end();
    }
    (word, counts)
}

fn is_balanced(text: &str) -> bool {
    text.matches('[').count() == text.matches(']').count()
}
