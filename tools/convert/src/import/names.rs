//! Names that the checker accepts, from the titles and labels of a page.

use layoutc_spec::{names, snake_case};

use super::types;
use crate::text::{Taken, slug};

/// Gives each table the name of a record. No two give the same type in Rust.
pub struct RecordNames(Taken);

impl RecordNames {
    pub fn new() -> Self {
        Self(Taken::default())
    }

    /// The name for a table of this title. `games` tell it from another table of the same title.
    pub fn take(&mut self, title: &str, games: &[String]) -> String {
        // A title such as "Node (11 bytes)" repeats the size.
        let title = title.split_once('(').filter(|(_, rest)| rest.contains("byte")).map_or(title, |(words, _)| words);
        let mut name = snake_case(&slug(title, "record"));
        if !name.starts_with(|first: char| first.is_ascii_alphabetic()) {
            name = format!("record_{name}");
        }
        // Each record also has a type that ends in `View`.
        if names::RESERVED_TYPES.contains(&&*names::type_name(&name)) || types::is_type(&name) || name.ends_with("view")
        {
            name += "_record";
        }
        if self.0.has(&name) && !games.is_empty() {
            name = snake_case(&slug(&format!("{name} {}", games.join(" ")), "record"));
        }
        self.0.take(&name, "_")
    }
}

/// A field's label, with nothing in it that cannot be part of a name.
pub fn label(name: &str) -> String {
    let is_usable = |letter: char| letter.is_alphabetic() || letter.is_ascii_graphic();
    let words: Vec<_> = name.split(|letter| !is_usable(letter)).filter(|word| !word.is_empty()).collect();
    Some(words.join(" ")).filter(|label| !snake_case(label).is_empty()).unwrap_or_else(|| "unknown".into())
}

/// Whether generated code has a member of this name already.
pub fn is_reserved(label: &str) -> bool {
    names::RESERVED_MEMBERS.contains(&&*snake_case(label))
}
