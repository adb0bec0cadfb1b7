//! How values are spelled in the canonical form. Stored reports depend on each spelling, so none may change, even
//! when its variant is renamed.

use layoutc_runtime::{ChunkField, computed::Cell};
use layoutc_spec::{
    BelongsTo, Checksum, Codec, Coding, Encoding, FieldType, Fold, Function, Literal, Measure, Operator, Scalar,
    SectionId, StringFunction, Tail, Varint,
};

use crate::Digest;

/// A value with a fixed spelling.
pub trait Word {
    fn spell(&self) -> String;
}

/// Implements [`Word`] by a `match`.
macro_rules! words {
    ($($ty:ty { $($pattern:pat => $spelling:expr),* $(,)? })*) => {$(
        impl Word for $ty {
            fn spell(&self) -> String {
                match self {
                    $($pattern => $spelling.to_string()),*
                }
            }
        }
    )*};
}

words! {
    bool { flag => flag }
    u8 { number => number }
    u32 { number => number }
    i64 { number => number }
    u64 { number => number }
    usize { number => number }
    str { text => format!("{text:?}") }
    String { text => text[..].spell() }
    Digest { Self(hash) => format!("Digest({hash})") }
    SectionId { Self(index) => format!("SectionId({index})") }
    Scalar { ty => ty.name().to_uppercase() }
    Varint { kind => kind.name() }
    Codec { codec => codec.name() }
    ChunkField { Self { offset, size } => (offset, size).spell() }
    Cell {
        Self::Value(index) => format!("Value({index})"),
        Self::Constant(value) => format!("Constant({value})"),
        Self::Position => "Position", Self::Count => "Count", Self::First => "First",
    }
    Literal {
        Self::Int(value) => format!("Int({value})"),
        Self::Float(value) => format!("Float({})", as_written(*value)),
        Self::Bool(value) => format!("Bool({value})"),
        Self::Bytes(bytes) => format!("Bytes({})", bytes.spell()),
        Self::Text(text) => format!("Text({})", text.spell()),
        Self::List(lanes) => format!("List({})", lanes.spell()),
    }
    FieldType {
        Self::Scalar(ty) => format!("Scalar({})", ty.spell()),
        Self::Array(ty, lanes) => format!("Array({}, {lanes})", ty.spell()),
        Self::Bool => "Bool", Self::Bytes => "Bytes", Self::Char => "Char",
    }
    Coding {
        Self::Whole => "Whole",
        Self::Bits { skip, len, high_first } => format!("Bits({skip}, {len}, {})", high_first.spell()),
        Self::Varint(kind) => kind.spell(),
    }
    Encoding { Self::Utf8 => "Utf8", Self::Utf16 => "Utf16", Self::ShiftJis => "ShiftJis", Self::Latin1 => "Latin1", Self::Cp437 => "Cp437" }
    BelongsTo { Self::Link => "Link", Self::Content => "Content", Self::Next => "Next" }
    Tail { Self { terminator, belongs_to, is_optional, filler } => ((terminator, belongs_to), (is_optional, filler)).spell() }
    StringFunction {
        Self::Join => "Join", Self::Compare => "Compare", Self::Decimal => "Decimal", Self::Parse => "Parse",
        Self::Slice => "Slice", Self::Reverse => "Reverse", Self::Decode(own) => format!("Decode({})", own.spell()),
    }
    Checksum { Self::Crc32 => "Crc32", Self::Sum8 => "Sum8", Self::Sum16 => "Sum16", Self::Sum32 => "Sum32" }
    Measure { Self::Start => "Start", Self::End => "End", Self::Size => "Size" }
    Fold {
        Self::All => "All", Self::Any => "Any", Self::Count => "Count", Self::Sum => "Sum", Self::Filter => "Filter",
        Self::Map => "Map", Self::Min => "Min", Self::Max => "Max",
    }
    Operator {
        Self::Add => "Add", Self::Sub => "Sub", Self::Mul => "Mul", Self::Div => "Div", Self::Rem => "Rem",
        Self::Shl => "Shl", Self::Shr => "Shr", Self::BitAnd => "BitAnd", Self::BitOr => "BitOr",
        Self::BitXor => "BitXor", Self::Eq => "Eq", Self::Ne => "Ne", Self::Lt => "Lt", Self::Le => "Le",
        Self::Gt => "Gt", Self::Ge => "Ge", Self::And => "And", Self::Or => "Or",
    }
    Function {
        Self::Not => "Not", Self::Neg => "Neg", Self::ToFloat => "ToFloat", Self::Start => "Start",
        Self::DecodedSize => "DecodedSize", Self::Len => "Len", Self::Min => "Min", Self::Max => "Max",
        Self::Abs => "Abs", Self::Align => "Align", Self::Log2 => "Log2", Self::ReverseBits => "ReverseBits",
        Self::StartsWith => "StartsWith", Self::Present => "Present", Self::Position => "Position",
        Self::FileSize => "FileSize", Self::Nth => "Nth", Self::Skip => "Skip", Self::Flat => "Flat",
        Self::Distinct => "Distinct", Self::Indices => "Indices", Self::Placed => "Placed",
        Self::Uncovered => "Uncovered", Self::ContentCrc => "ContentCrc", Self::FindLast => "FindLast",
        Self::NextPrime => "NextPrime", Self::TextHash => "TextHash", Self::PathHash => "PathHash",
        Self::Truncate => "Truncate", Self::String(function) => function.spell(),
        Self::Checksum(kind) => format!("Checksum({})", kind.spell()),
        // Only a plan has these, and tests are hashed as the schema declares them.
        Self::Unsigned | Self::Exact(..) | Self::Total => "Lowered",
    }
}

impl<T: Word + ?Sized> Word for &T {
    fn spell(&self) -> String {
        T::spell(self)
    }
}

impl<T: Word> Word for Option<T> {
    fn spell(&self) -> String {
        self.as_ref().map_or("None".into(), |value| format!("Some({})", value.spell()))
    }
}

impl<T: Word> Word for Vec<T> {
    fn spell(&self) -> String {
        format!("[{}]", Vec::from_iter(self.iter().map(T::spell)).join(", "))
    }
}

impl<A: Word, B: Word> Word for (A, B) {
    fn spell(&self) -> String {
        format!("({}, {})", self.0.spell(), self.1.spell())
    }
}

/// A float literal in the digits that it was written with, although one that meets an `f32` has been rounded.
fn as_written(value: f64) -> String {
    // An `f32` tells all numbers of six digits apart. One that needs more was written out exactly.
    let short: f64 = format!("{value:.5e}").parse().unwrap_or(value);
    format!("{:?}", if f64::from(short as f32) == value { short } else { value })
}
