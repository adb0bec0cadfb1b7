use layoutc_runtime::math::Exact;

use crate::{Checksum, Encoding, FieldId, LetId, LinkId, Literal, ParameterId, RecordId, SectionId};

/// An expression, with the text that it was written as.
#[derive(Clone, Debug, PartialEq)]
#[cfg_attr(feature = "serde", derive(serde::Serialize, serde::Deserialize))]
pub struct Formula<E = Expr> {
    /// The typed tree.
    pub expr: E,
    /// The text, for messages and documentation.
    pub text: String,
}

/// A typed expression. Constants, enum values and bit fields are already replaced by what they mean.
#[derive(Clone, Debug, PartialEq)]
#[cfg_attr(feature = "serde", derive(serde::Serialize, serde::Deserialize))]
pub struct Expr {
    /// What it does.
    pub kind: ExprKind,
    /// The type of its value.
    pub ty: Type,
}

/// The type of a value.
#[derive(Clone, Debug, PartialEq, Eq)]
#[cfg_attr(feature = "serde", derive(serde::Serialize, serde::Deserialize))]
pub enum Type {
    /// An integer of 64 bits. It has a sign unless it comes from a `u64`, which the plan works out.
    Int,
    /// A 64-bit float.
    Float,
    /// `true` or `false`.
    Bool,
    /// Raw bytes. Those of a compressed link are the stored ones.
    Bytes,
    /// A string.
    Text,
    /// A record.
    Record(RecordId),
    /// A list, a vector or an array.
    List(Box<Type>),
    /// The union that a link holds.
    Union(LinkId),
}

impl Type {
    /// Whether it is an integer, a float or a boolean.
    pub fn is_scalar(&self) -> bool {
        matches!(self, Self::Int | Self::Float | Self::Bool)
    }
}

/// The forms of expression. Whatever is absent reads as zero, as empty, or as a record of zeros.
#[derive(Clone, Debug, PartialEq)]
#[cfg_attr(feature = "serde", derive(serde::Serialize, serde::Deserialize))]
pub enum ExprKind {
    /// A value written out.
    Literal(Literal),
    /// The record in whose scope the expression is. In the root's scope, that is always [`ExprKind::File`].
    This,
    /// The root.
    File,
    /// The record whose link led to a record. Where that is the root, it is written as [`ExprKind::File`].
    Parent(Box<Expr>),
    /// A parameter of a record.
    Parameter(Box<Expr>, ParameterId),
    /// A bound value, numbered from the outermost.
    Bound(usize),
    /// A field of a record.
    Field(Box<Expr>, FieldId),
    /// What a link of a record holds. An owning link gives the owned records, without dangling indices.
    Link(Box<Expr>, LinkId),
    /// A named expression of a record.
    Let(Box<Expr>, LetId),
    /// A union's case, by position.
    Case(Box<Expr>, usize),
    /// An element of a list, or one of some bytes. An index out of range is an error.
    Element(Box<Expr>, Box<Expr>),
    /// An operator on two values of one type. `&&` and `||` stop early.
    Binary(Operator, Box<Expr>, Box<Expr>),
    /// `if`, `then`, `else`.
    If(Box<Expr>, Box<Expr>, Box<Expr>),
    /// Whether a value equals one of these.
    In(Box<Expr>, Vec<Literal>),
    /// A function of its arguments.
    Call(Function, Vec<Expr>),
    /// A function over a list, whose body binds one more value: the element.
    Fold(Fold, Box<Expr>, Box<Expr>),
    /// Where a link of a record is stored.
    Measure(Measure, Box<Expr>, LinkId),
    /// Where a field of a record is stored.
    MeasureField(Measure, Box<Expr>, FieldId),
    /// Where the things in a section start, in the file as it is.
    SectionStart(SectionId),
}

/// The binary operators. Integer overflow, division by zero and a shift outside 0 to 63 are errors.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[expect(missing_docs, reason = "the names are those of Rust's operators")]
#[cfg_attr(feature = "serde", derive(serde::Serialize, serde::Deserialize))]
pub enum Operator {
    Add,
    Sub,
    Mul,
    Div,
    Rem,
    Shl,
    Shr,
    BitAnd,
    BitOr,
    BitXor,
    Eq,
    Ne,
    Lt,
    Le,
    Gt,
    Ge,
    And,
    Or,
}

/// The functions of plain arguments.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[cfg_attr(feature = "serde", derive(serde::Serialize, serde::Deserialize))]
pub enum Function {
    /// `!x`.
    Not,
    /// `-x`.
    Neg,
    /// An integer as a float; implied where the two meet.
    ToFloat,
    /// An integer whose bits are those of a `u64`. In a plan it marks each operand for which that matters.
    Unsigned,
    /// Only in a plan: arithmetic on a `u64`, and whether its result is unsigned too.
    Exact(Exact, bool),
    /// Only in a plan: the sum of some sizes, which cannot overflow.
    Total,
    /// The offset of a record.
    Start,
    /// The decoded size that is stated for a compressed link.
    DecodedSize,
    /// The CRC-32 of what a link of bytes holds, once that is decoded.
    ContentCrc,
    /// The offset at which some bytes last occur in the file.
    FindLast,
    /// A float without its fraction, as an integer.
    Truncate,
    /// A function that builds text, or takes text or bytes apart.
    String(StringFunction),
    /// The least prime that is not below a number.
    NextPrime,
    /// A polynomial hash of text, with a multiplier.
    TextHash,
    /// The same of a path, whatever its letter case and its slashes.
    PathHash,
    /// The elements of a list, the number of bytes, or the UTF-16 units of a string.
    Len,
    /// The smaller of two numbers.
    Min,
    /// The larger of two numbers.
    Max,
    /// A number without its sign.
    Abs,
    /// The first number, rounded up to a multiple of the second.
    Align,
    /// The position of the highest set bit of a positive number.
    Log2,
    /// A checksum from one offset of the file to another. The loader adds the start and the end of the field that
    /// it computes, whose bytes read as zeros.
    Checksum(Checksum),
    /// The low byte, with its bits in reverse order.
    ReverseBits,
    /// Whether bytes or text start with others.
    StartsWith,
    /// Whether a field, a link or a case is there.
    Present,
    /// A record's index in its table or list.
    Position,
    /// The size of the file.
    FileSize,
    /// A record's index in the link that led to it.
    Nth,
    /// A list without its first elements.
    Skip,
    /// The elements of a list of lists.
    Flat,
    /// A list without repeats.
    Distinct,
    /// The indices that an owning link stores.
    Indices,
    /// Whether the file is placed as the layout says.
    Placed,
    /// How many non-zero bytes nothing points to.
    Uncovered,
}

/// The functions on text and bytes that only a reader evaluates.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[cfg_attr(feature = "serde", derive(serde::Serialize, serde::Deserialize))]
pub enum StringFunction {
    /// One text behind another.
    Join,
    /// -1, 0 or 1, as some text or bytes sort before, with or behind others.
    Compare,
    /// The digits of an integer.
    Decimal,
    /// The text that some bytes spell.
    Decode(Encoding),
    /// The integer that some text spells in a base.
    Parse,
    /// The characters or the bytes from one index up to another.
    Slice,
    /// The characters in reverse order.
    Reverse,
}

/// The functions that take a list and an expression of its element.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[cfg_attr(feature = "serde", derive(serde::Serialize, serde::Deserialize))]
pub enum Fold {
    /// Whether it holds for every element.
    All,
    /// Whether it holds for some element.
    Any,
    /// For how many elements it holds.
    Count,
    /// The sum of its integer values.
    Sum,
    /// The least of its values.
    Min,
    /// The greatest of its values.
    Max,
    /// The elements for which it holds.
    Filter,
    /// Its value for each element.
    Map,
}

/// What can be asked about the bytes of a link or a field.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[cfg_attr(feature = "serde", derive(serde::Serialize, serde::Deserialize))]
pub enum Measure {
    /// Their offset in the file.
    Start,
    /// The offset after the last.
    End,
    /// Their number.
    Size,
}
