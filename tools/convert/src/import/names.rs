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
        // A title such as "2.1 Node (11 bytes)" has more than a name. A remark is kept where it tells two tables apart.
        let is_number =
            |word: &str| word.contains('.') && word.chars().all(|digit| digit.is_ascii_digit() || digit == '.');
        let title = title.split_once(' ').filter(|(number, _)| is_number(number)).map_or(title, |(_, words)| words);
        let words = |title: &str| snake_case(&slug(title, "record"));
        let short = title.split_once(" (").map(|(before, _)| words(before));
        let mut name = short.filter(|short| !self.0.has(short)).unwrap_or_else(|| words(title));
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

/// The record that the word of a type cell names. A word that cannot name a record had `_record` put after it.
pub fn of_type(word: &str, is_record: impl Fn(&str) -> bool) -> Option<String> {
    [word.into(), format!("{word}_record")].into_iter().find(|name: &String| is_record(name))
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
