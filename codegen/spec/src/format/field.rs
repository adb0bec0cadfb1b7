use crate::{EnumId, Expr, ExprKind, Formula, Function, LinkId, Literal, Origin, Rating, Type};

/// One row of a record's table.
#[derive(Clone, Debug, PartialEq)]
pub struct Field {
    /// Its name, in snake case and unique in its record.
    pub name: String,
    /// Its name as written.
    pub label: String,
    /// Its note, in Markdown.
    pub doc: String,
    /// Its offset in the record. `None` when that depends on the file: it then starts where the field
    /// before it ends, and an absent field takes no bytes.
    pub offset: Option<u64>,
    /// The inline link that it is stored behind. The first such field starts where that link ends.
    pub after: Option<LinkId>,
    /// Its size in bytes; with a `width`, the largest.
    pub size: u64,
    /// What it holds.
    pub ty: FieldType,
    /// The stored bits of an unsigned integer, where the file decides them.
    pub width: Option<Formula>,
    /// When it is present.
    pub when: Option<Formula>,
    /// Where its value comes from when a file is written.
    pub role: Role,
    /// Its value in a new model.
    pub default: Option<Literal>,
    /// The names of its values or bits.
    pub names: Option<EnumId>,
    /// What a good value is.
    pub rules: Vec<Rule>,
    /// Breaking its [`Rule::Constant`] or [`Rule::Allowed`] is an error, not a finding.
    pub required: bool,
    /// When its rules apply.
    pub checked_when: Option<Formula>,
    /// How well its meaning is known.
    pub rating: Rating,
    /// It stands for a hole in a partial record.
    pub filler: bool,
    /// Where it is written.
    pub origin: Origin,
}

impl Field {
    /// The offsets from and to which each checksum in its `computed` runs.
    pub fn checksums(&self) -> impl Iterator<Item = (&Expr, &Expr)> {
        let formula = if let Role::Computed(formula) = &self.role { Some(formula) } else { None };
        formula.into_iter().flat_map(|formula| formula.expr.descendants()).filter_map(|expr| match &expr.kind {
            ExprKind::Call(Function::Checksum(_), arguments) => Some((&arguments[0], &arguments[1])),
            _ => None,
        })
    }

    /// Whether it is computed from stored bytes, and so written last.
    pub fn is_checksum(&self) -> bool {
        self.checksums().next().is_some()
    }
}

/// The type column.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum FieldType {
    /// One number.
    Scalar(Scalar),
    /// One byte that is 0 or 1.
    Bool,
    /// A vector or a fixed array.
    Array(Scalar, u64),
    /// Raw bytes.
    Bytes,
    /// Bytes that are shown as characters.
    Char,
}

impl FieldType {
    /// The number's type, if it is one integer.
    pub fn integer(self) -> Option<Scalar> {
        match self {
            Self::Scalar(ty) if !ty.is_float() => Some(ty),
            _ => None,
        }
    }

    /// The type that it has in expressions.
    pub fn value_type(self) -> Type {
        match self {
            Self::Scalar(ty) if ty.is_float() => Type::Float,
            Self::Scalar(_) => Type::Int,
            Self::Bool => Type::Bool,
            Self::Array(ty, _) => Type::List(Self::Scalar(ty).value_type().into()),
            Self::Bytes | Self::Char => Type::Bytes,
        }
    }
}

/// A number's stored type.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
#[expect(missing_docs, reason = "the names are those of Rust's types")]
pub enum Scalar {
    U8,
    U16,
    U32,
    U64,
    I8,
    I16,
    I32,
    I64,
    F32,
    F64,
}

impl Scalar {
    /// Every type.
    pub const ALL: [Self; 10] = {
        use Scalar::*;
        [U8, U16, U32, U64, I8, I16, I32, I64, F32, F64]
    };

    /// Its name in a schema and in Rust.
    pub const fn name(self) -> &'static str {
        ["u8", "u16", "u32", "u64", "i8", "i16", "i32", "i64", "f32", "f64"][self as usize]
    }

    /// Its size in bytes.
    pub const fn size(self) -> u64 {
        match self {
            Self::U8 | Self::I8 => 1,
            Self::U16 | Self::I16 => 2,
            Self::U32 | Self::I32 | Self::F32 => 4,
            Self::U64 | Self::I64 | Self::F64 => 8,
        }
    }

    /// The values of an integer type.
    pub const fn range(self) -> std::ops::RangeInclusive<i128> {
        let values = 1 << (8 * self.size());
        if self.is_unsigned() { 0..=values - 1 } else { -values / 2..=values / 2 - 1 }
    }

    /// Whether it is `f32` or `f64`.
    pub const fn is_float(self) -> bool {
        matches!(self, Self::F32 | Self::F64)
    }

    /// Whether it is an integer with no sign.
    pub const fn is_unsigned(self) -> bool {
        matches!(self, Self::U8 | Self::U16 | Self::U32 | Self::U64)
    }
}

/// Where a field's value comes from when a file is written. Only stored fields are in the model.
#[derive(Clone, Debug, PartialEq)]
pub enum Role {
    /// From the model.
    Stored,
    /// From the schema.
    Constant(Literal),
    /// From an expression. The field is an integer.
    Computed(Formula),
    /// From placement: it is an offset, a first index, a decoded size, an edge of a section, or the
    /// whole `count` or `size` of a link of its own record. The field is an integer.
    Derived,
}

/// A constraint on a field. Breaking it is a finding, and the census counts it as a claim.
#[derive(Clone, Debug, PartialEq)]
pub enum Rule {
    /// It equals its [`Role::Constant`].
    Constant,
    /// It equals its [`Role::Computed`].
    Computed,
    /// It is 0 or 1.
    Boolean,
    /// It is one of these.
    Allowed(Vec<Literal>),
    /// It names an element of a table.
    Index(TableIndex),
    /// The expression is true.
    Holds(Formula),
}

/// What an index refers to.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct TableIndex {
    /// A link of the root to a list of records.
    pub table: LinkId,
    /// The value that means "none".
    pub none: Option<i64>,
}
