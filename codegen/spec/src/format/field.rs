use crate::{Base, EnumId, Expr, ExprKind, Formula, Function, LinkId, Literal, Origin, Rating, Type, Varint};

/// One row of a record's table.
#[derive(Clone, Debug, PartialEq)]
#[cfg_attr(feature = "serde", derive(serde::Serialize, serde::Deserialize))]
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
    /// Its size in bytes. For a varint, or with a `width`, that is the largest. A bit field has the bytes that it
    /// completes, which may be none.
    pub size: u64,
    /// What it holds.
    pub ty: FieldType,
    /// How an integer is stored.
    pub coding: Coding,
    /// Its byte order, where that is not the record's.
    pub big_endian: Option<bool>,
    /// It is an offset from this base that no link follows, so the writer must not move what it points to.
    pub pins: Option<Base>,
    /// How many bytes it pins, where the schema says.
    pub pinned_size: Option<Formula>,
    /// The stored bits of an integer, where the file decides them.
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

/// How an integer field is stored.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[cfg_attr(feature = "serde", derive(serde::Serialize, serde::Deserialize))]
pub enum Coding {
    /// In the bytes of its type, or of its `width`.
    Whole,
    /// In some bits.
    Bits {
        /// How many bits of its first byte come before it.
        skip: u8,
        /// How many bits it has.
        len: u8,
        /// Whether bits are counted from the highest. Without it they are so in big-endian data.
        high_first: Option<bool>,
    },
    /// In as many bytes as it needs.
    Varint(Varint),
}

impl Field {
    /// Whether the bytes that it takes depend on the file.
    pub fn has_varying_size(&self) -> bool {
        self.when.is_some() || self.width.is_some() || matches!(self.coding, Coding::Varint(_))
    }

    /// Its type as a schema writes it.
    pub fn type_name(&self) -> String {
        match (self.coding, self.ty) {
            (Coding::Varint(kind), _) => kind.name().into(),
            (Coding::Bits { skip: 0, len: 24, high_first: None }, FieldType::Scalar(Scalar::U32)) => "u24".into(),
            (Coding::Bits { skip: 0, len: 24, high_first: None }, FieldType::Scalar(Scalar::I32)) => "i24".into(),
            (_, FieldType::Scalar(ty)) => ty.name().into(),
            (_, FieldType::Array(lane, len)) => format!("{}[{len}]", lane.name()),
            (_, FieldType::Bool) => "bool".into(),
            (_, FieldType::Bytes) => "bytes".into(),
            (_, FieldType::Char) => "char".into(),
        }
    }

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
#[cfg_attr(feature = "serde", derive(serde::Serialize, serde::Deserialize))]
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
#[cfg_attr(feature = "serde", derive(serde::Serialize, serde::Deserialize))]
pub enum Scalar {
    U8,
    U16,
    U32,
    U64,
    I8,
    I16,
    I32,
    I64,
    F16,
    F32,
    F64,
}

impl Scalar {
    /// Every type.
    pub const ALL: [Self; 11] = {
        use Scalar::*;
        [U8, U16, U32, U64, I8, I16, I32, I64, F16, F32, F64]
    };

    /// Its name in a schema and in Rust.
    pub const fn name(self) -> &'static str {
        ["u8", "u16", "u32", "u64", "i8", "i16", "i32", "i64", "f16", "f32", "f64"][self as usize]
    }

    /// Its size in bytes.
    pub const fn size(self) -> u64 {
        match self {
            Self::U8 | Self::I8 => 1,
            Self::U16 | Self::I16 | Self::F16 => 2,
            Self::U32 | Self::I32 | Self::F32 => 4,
            Self::U64 | Self::I64 | Self::F64 => 8,
        }
    }

    /// The values of an integer type.
    pub const fn range(self) -> std::ops::RangeInclusive<i128> {
        self.range_in(8 * self.size())
    }

    /// The values of an integer type that is stored in `bits`.
    pub const fn range_in(self, bits: u64) -> std::ops::RangeInclusive<i128> {
        let values = 1 << bits;
        if self.is_unsigned() { 0..=values - 1 } else { -values / 2..=values / 2 - 1 }
    }

    /// The value of a float type that is nearest to `value`. One beyond its range stays as it is.
    pub fn nearest(self, value: f64) -> f64 {
        let nearest = match self {
            Self::F16 => layoutc_runtime::F16::from_f32(value as f32).into(),
            Self::F32 => (value as f32).into(),
            _ => value,
        };
        if nearest.is_finite() { nearest } else { value }
    }

    /// Whether it is a float.
    pub const fn is_float(self) -> bool {
        matches!(self, Self::F16 | Self::F32 | Self::F64)
    }

    /// Whether it is an integer with no sign.
    pub const fn is_unsigned(self) -> bool {
        matches!(self, Self::U8 | Self::U16 | Self::U32 | Self::U64)
    }
}

/// Where a field's value comes from when a file is written. Only stored fields are in the model.
#[derive(Clone, Debug, PartialEq)]
#[cfg_attr(feature = "serde", derive(serde::Serialize, serde::Deserialize))]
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
    /// From the link of the same name. The field is only the room that the link has in the table.
    Link(LinkId),
    /// From the field before it, whose bytes have this meaning in other games.
    Overlay,
}

/// A constraint on a field. Breaking it is a finding, and the census counts it as a claim.
#[derive(Clone, Debug, PartialEq)]
#[cfg_attr(feature = "serde", derive(serde::Serialize, serde::Deserialize))]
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
#[derive(Clone, Debug, PartialEq)]
#[cfg_attr(feature = "serde", derive(serde::Serialize, serde::Deserialize))]
pub struct TableIndex {
    /// The record that has the table: the root, or one that is reached from the record in scope.
    pub owner: Expr,
    /// A link to a list of records.
    pub table: LinkId,
    /// The value that means "none".
    pub none: Option<i64>,
}
