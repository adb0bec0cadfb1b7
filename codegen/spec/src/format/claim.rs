use indexmap::IndexMap;

use crate::{Formula, Origin, Rating, RecordId};

/// A statement about files, which the census holds to account.
#[derive(Clone, Debug, PartialEq)]
#[cfg_attr(feature = "serde", derive(serde::Serialize, serde::Deserialize))]
pub struct Claim {
    /// Its name, in snake case.
    pub name: String,
    /// The statement, in Markdown.
    pub says: String,
    /// More about it, in Markdown.
    pub doc: String,
    /// The record that it is about.
    pub each: RecordId,
    /// A list whose elements are the cases, in place of the record. The element is bound value 0 of
    /// `when` and of the test.
    pub over: Option<Formula>,
    /// Which cases it is about.
    pub when: Option<Formula>,
    /// How a case is decided.
    pub test: Test,
    /// It says how often the test holds, not that it always does.
    pub rate: bool,
    /// How well it is known.
    pub rating: Rating,
    /// The published figure for each game.
    pub published: IndexMap<String, Figure>,
    /// Claims with the same group split one population between them.
    pub part_of: Option<String>,
    /// Where it is written.
    pub origin: Origin,
}

/// How a claim is decided.
#[derive(Clone, Debug, PartialEq)]
#[cfg_attr(feature = "serde", derive(serde::Serialize, serde::Deserialize))]
pub enum Test {
    /// By an expression.
    Holds(Formula),
    /// By the Rust function that the caller of the census registers under this name.
    Probe(String),
    /// Not by files. The text says what it rests on.
    Uncheckable(String),
}

/// In how many cases a statement held.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[cfg_attr(feature = "serde", derive(serde::Serialize, serde::Deserialize))]
pub struct Figure {
    /// The cases in which it held.
    pub holds: u64,
    /// All cases.
    pub of: u64,
}
