use indexmap::IndexMap;

use crate::Level;

/// How well something is known, and for which games.
#[derive(Clone, Debug, PartialEq, Eq)]
#[cfg_attr(feature = "serde", derive(serde::Serialize, serde::Deserialize))]
pub struct Rating {
    /// The level that generated types carry: the lowest over the subject games that are rated, or
    /// over all rated games when none is a subject.
    pub level: Level,
    /// The level for each game. Empty in a format that declares no games.
    pub games: IndexMap<String, Level>,
    /// Keys of [`Format::sources`](crate::Format::sources).
    pub sources: Vec<String>,
}

/// Somebody whose work a schema credits.
#[derive(Clone, Debug, PartialEq, Eq)]
#[cfg_attr(feature = "serde", derive(serde::Serialize, serde::Deserialize))]
pub struct Source {
    /// The name shown to readers.
    pub name: String,
    /// Where to find it.
    pub url: Option<String>,
    /// What was taken from it.
    pub doc: String,
}
