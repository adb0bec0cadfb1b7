use indexmap::IndexMap;

use crate::{Literal, Origin, Rating, Scalar};

/// Names for the values, or for the bits, of an integer. Values with no name are allowed.
#[derive(Clone, Debug, PartialEq)]
#[cfg_attr(feature = "serde", derive(serde::Serialize, serde::Deserialize))]
pub struct Enum {
    /// Its name, in snake case.
    pub name: String,
    /// What it is, in Markdown.
    pub doc: String,
    /// The integer's type.
    pub ty: Scalar,
    /// Its values are masks.
    pub bits: bool,
    /// The named values.
    pub values: Vec<EnumValue>,
    /// Where it is written.
    pub origin: Origin,
}

/// A named value or mask.
#[derive(Clone, Debug, PartialEq)]
#[cfg_attr(feature = "serde", derive(serde::Serialize, serde::Deserialize))]
pub struct EnumValue {
    /// Its name, in snake case.
    pub name: String,
    /// Its name as written.
    pub label: String,
    /// Its note, in Markdown.
    pub doc: String,
    /// The value. A mask of one bit is a flag; one of several is a number, shifted down.
    pub value: i64,
    /// Numbers that go with it, such as a size.
    pub attributes: IndexMap<String, i64>,
    /// How well its meaning is known.
    pub rating: Rating,
    /// Where it is written.
    pub origin: Origin,
}

/// A named number or string.
#[derive(Clone, Debug, PartialEq)]
#[cfg_attr(feature = "serde", derive(serde::Serialize, serde::Deserialize))]
pub struct Constant {
    /// Its name, in snake case.
    pub name: String,
    /// What it is, in Markdown.
    pub doc: String,
    /// An integer, a float, a boolean or text.
    pub value: Literal,
    /// How well it is known.
    pub rating: Rating,
    /// Where it is written.
    pub origin: Origin,
}

/// Facts in rows, for the site and for programs.
#[derive(Clone, Debug, PartialEq)]
#[cfg_attr(feature = "serde", derive(serde::Serialize, serde::Deserialize))]
pub struct Table {
    /// Its name, in snake case.
    pub name: String,
    /// What it lists, in Markdown.
    pub doc: String,
    /// Each column's name and type.
    pub columns: IndexMap<String, ColumnType>,
    /// Its rows.
    pub rows: Vec<Row>,
    /// Where it is written.
    pub origin: Origin,
}

/// What a column holds.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[cfg_attr(feature = "serde", derive(serde::Serialize, serde::Deserialize))]
pub enum ColumnType {
    /// [`Literal::Int`].
    Int,
    /// [`Literal::Float`].
    Float,
    /// [`Literal::Bool`].
    Bool,
    /// [`Literal::Text`].
    Text,
    /// A [`Literal::List`] of text.
    Texts,
}

/// One row of a [`Table`].
#[derive(Clone, Debug, PartialEq)]
#[cfg_attr(feature = "serde", derive(serde::Serialize, serde::Deserialize))]
pub struct Row {
    /// One value for each column.
    pub cells: Vec<Literal>,
    /// Its note, in Markdown.
    pub doc: String,
    /// How well it is known.
    pub rating: Rating,
    /// Where it is written.
    pub origin: Origin,
}
