//! How values are spelled in the canonical form. Stored reports depend on each spelling, so none may change, even
//! when its variant is renamed.

use std::fmt::{Arguments, Write};

use layoutc_runtime::{ChunkField, computed::Cell};
use layoutc_spec::{
    BelongsTo, Checksum, Codec, Coding, Encoding, FieldType, Fold, Function, Literal, Measure, Operator, Scalar,
    SectionId, StringFunction, Tail, Varint,
};

use crate::Digest;

/// A value with a fixed spelling. A `str` is spelled as it is, and a `String` in quotes.
pub trait Word {
    fn spell(&self, text: &mut String);
}

/// A value in brackets behind a name.
pub struct Tagged<T>(pub &'static str, pub T);

/// Implements [`Word`] by a `match`, whose arms give other words.
macro_rules! words {
    ($($ty:ty { $($pattern:pat => $word:expr),* $(,)? })*) => {$(
        impl Word for $ty {
            fn spell(&self, text: &mut String) {
                match self {
                    $($pattern => $word.spell(text)),*
                }
            }
        }
    )*};
}

words! {
    bool { true => "true", false => "false" }
    u8 { number => format_args!("{number}") }
    u32 { number => format_args!("{number}") }
    i64 { number => format_args!("{number}") }
    u64 { number => format_args!("{number}") }
    usize { number => format_args!("{number}") }
    String { text => format_args!("{text:?}") }
    Digest { Self(hash) => Tagged("Digest", hash) }
    SectionId { Self(index) => Tagged("SectionId", index) }
    Scalar { ty => ty.name().to_uppercase()[..] }
    Varint { kind => kind.name() }
    Codec { codec => codec.name() }
    ChunkField { Self { offset, size } => (offset, size) }
    Cell {
        Self::Value(index) => Tagged("Value", index),
        Self::Constant(value) => Tagged("Constant", value),
        Self::Position => "Position", Self::Count => "Count", Self::First => "First",
    }
    Literal {
        Self::Int(value) => Tagged("Int", value),
        Self::Float(value) => Tagged("Float", format_args!("{:?}", as_written(*value))),
        Self::Bool(value) => Tagged("Bool", value),
        Self::Bytes(bytes) => Tagged("Bytes", bytes),
        Self::Text(text) => Tagged("Text", text),
        Self::List(lanes) => Tagged("List", lanes),
    }
    FieldType {
        Self::Scalar(ty) => Tagged("Scalar", ty),
        Self::Array(ty, lanes) => Joined("Array", (ty, lanes)),
        Self::Bool => "Bool", Self::Bytes => "Bytes", Self::Char => "Char",
    }
    Coding {
        Self::Whole => "Whole",
        Self::Bits { skip, len, high_first } => Tagged("Bits", Joined(format_args!("{skip}, {len}, "), high_first)),
        Self::Varint(kind) => kind,
    }
    Encoding { Self::Utf8 => "Utf8", Self::Utf16 => "Utf16", Self::ShiftJis => "ShiftJis", Self::Latin1 => "Latin1", Self::Cp437 => "Cp437" }
    BelongsTo { Self::Link => "Link", Self::Content => "Content", Self::Next => "Next" }
    Tail { Self { terminator, belongs_to, is_optional, filler } => ((terminator, belongs_to), (is_optional, filler)) }
    StringFunction {
        Self::Join => "Join", Self::Compare => "Compare", Self::Decimal => "Decimal", Self::Parse => "Parse",
        Self::Slice => "Slice", Self::Reverse => "Reverse", Self::Decode(own) => Tagged("Decode", own),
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
        Self::Truncate => "Truncate", Self::String(function) => function,
        Self::Checksum(kind) => Tagged("Checksum", kind),
        // Only a plan has these, and tests are hashed as the schema declares them.
        Self::Unsigned | Self::Exact(..) | Self::Total => "Lowered",
    }
}

/// Two words with nothing between them.
pub struct Joined<A, B>(pub A, pub B);

impl<A: Word, B: Word> Word for Joined<A, B> {
    fn spell(&self, text: &mut String) {
        self.0.spell(text);
        self.1.spell(text);
    }
}

impl<T: Word> Word for Tagged<T> {
    fn spell(&self, text: &mut String) {
        Joined(Joined(self.0, "("), Joined(&self.1, ")")).spell(text);
    }
}

impl Word for str {
    fn spell(&self, text: &mut String) {
        text.push_str(self);
    }
}

impl Word for Arguments<'_> {
    fn spell(&self, text: &mut String) {
        text.write_fmt(*self).expect("a string takes any text");
    }
}

impl<T: Word + ?Sized> Word for &T {
    fn spell(&self, text: &mut String) {
        T::spell(self, text);
    }
}

impl<T: Word> Word for Option<T> {
    fn spell(&self, text: &mut String) {
        match self {
            Some(value) => Tagged("Some", value).spell(text),
            None => "None".spell(text),
        }
    }
}

impl<T: Word> Word for Vec<T> {
    fn spell(&self, text: &mut String) {
        text.push('[');
        for (position, item) in self.iter().enumerate() {
            Joined(if position == 0 { "" } else { ", " }, item).spell(text);
        }
        text.push(']');
    }
}

impl<A: Word, B: Word> Word for (A, B) {
    fn spell(&self, text: &mut String) {
        Tagged("", Joined(Joined(&self.0, ", "), &self.1)).spell(text);
    }
}

/// A float literal in the digits that it was written with, although one that meets an `f32` has been rounded.
fn as_written(value: f64) -> f64 {
    // An `f32` tells all numbers of six digits apart. One that needs more was written out exactly.
    let short: f64 = format!("{value:.5e}").parse().unwrap_or(value);
    if f64::from(short as f32) == value { short } else { value }
}
