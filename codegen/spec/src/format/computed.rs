use layoutc_runtime::computed::Cell;

use crate::Formula;

/// How the writer works out a link that a model leaves out.
#[derive(Clone, Debug, PartialEq)]
#[cfg_attr(feature = "serde", derive(serde::Serialize, serde::Deserialize))]
pub enum Computed {
    /// It is a copy of other text.
    Copy(Formula),
    /// It is a table that follows from a list.
    Table(ComputedTable),
}

/// A table with a record for each element of a list, or for each group of its elements.
#[derive(Clone, Debug, PartialEq)]
#[cfg_attr(feature = "serde", derive(serde::Serialize, serde::Deserialize))]
pub struct ComputedTable {
    /// The list.
    pub over: Formula,
    /// The integers that are worked out for each element, which is bound value 0.
    pub values: Vec<Formula>,
    /// How many of the first values the records are sorted by.
    pub keys: usize,
    /// How many groups there are, if the records stand for groups. The first value is an element's group.
    pub groups: Option<Formula>,
    /// What each field of a record holds.
    pub cells: Vec<Cell>,
}

impl Computed {
    /// All its expressions.
    pub fn formulas(&self) -> Vec<&Formula> {
        match self {
            Self::Copy(original) => vec![original],
            Self::Table(table) => [&table.over].into_iter().chain(&table.values).chain(&table.groups).collect(),
        }
    }
}
