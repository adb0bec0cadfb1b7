//! Dumps: YAML that a command prints, a person edits, and a command reads back.
//!
//! YAML reads several ordinary slips as valid text, such as a Windows path in double quotes. [`Edited`] refuses each
//! with its line.
//!
//! ```
//! use layoutc_files::yaml::{self, Edited, Value};
//!
//! let original: Value = serde_yaml::from_str("path: old.tif")?;
//! let dump = yaml::print(&original);
//! assert_eq!(dump, "path: 'old.tif'\n");
//!
//! let slip = Edited::check(r#"path: "N:\tex\new.tif""#, &original).unwrap_err();
//! assert!(slip.line == 1 && slip.message.contains("single quotes"));
//!
//! let edited: Value = Edited::check(r"path: 'N:\tex\new.tif'", &original)?.deserialize()?;
//! assert_eq!(yaml::changes(&original, &edited), [r"path: 'old.tif' -> 'N:\tex\new.tif'"]);
//! # Ok::<(), Box<dyn std::error::Error>>(())
//! ```

mod changes;
mod edited;
mod parse;
mod print;
mod slips;

use std::{borrow::Cow, fmt};

pub use changes::{changes, lookalikes, origins};
pub use edited::{END_KEY, Edited};
pub use layoutc_yaml_guard::{ALIAS_LIMIT, DEPTH_LIMIT};
pub use parse::{TREE_DEPTH_LIMIT, parse};
pub use print::{Charset, print, print_in, widen};
pub use serde_yaml::Value;

/// A mistake in edited YAML.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Mistake {
    /// Its line, from 1.
    pub line: usize,
    /// What is wrong.
    pub message: String,
}

impl fmt::Display for Mistake {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(f, "line {}: {}", self.line, self.message)
    }
}

impl std::error::Error for Mistake {}

impl From<serde_yaml::Error> for Mistake {
    fn from(error: serde_yaml::Error) -> Self {
        Self { line: error.location().map_or(1, |location| location.line()), message: error.to_string() }
    }
}

/// The text of a saved file: UTF-8, or the UTF-16 with a byte-order mark that Windows PowerShell writes.
///
/// # Errors
/// The first line that is in neither encoding.
pub fn decode(file: &[u8]) -> Result<Cow<'_, str>, Mistake> {
    let (text, _, is_malformed) = encoding_rs::UTF_8.decode(file);
    match text.lines().position(|line| is_malformed && line.contains(char::REPLACEMENT_CHARACTER)) {
        Some(line) => {
            Err(Mistake { line: line + 1, message: "this is not UTF-8; save the file in that encoding".into() })
        }
        None => Ok(text),
    }
}

/// JSON as YAML that means the same, line for line. Only JSON spells one character as two `\u` escapes.
pub fn of_json(text: &str) -> Cow<'_, str> {
    if !text.trim_start_matches('\u{FEFF}').trim_start().starts_with('{') {
        return text.into();
    }
    let unit = |escape: &str| u16::from_str_radix(escape.strip_prefix("\\u")?.get(..4)?, 16).ok();
    let pair = |escapes: &str| {
        let units = [unit(escapes)?, unit(escapes.get(6..)?)?];
        char::decode_utf16(units).next()?.ok().filter(|character| character.len_utf16() == 2)
    };
    let mut yaml = String::with_capacity(text.len());
    let mut rest = text;
    while let Some(start) = rest.find('\\') {
        let (before, escape) = rest.split_at(start);
        yaml += before;
        let (spelled, len) = match pair(escape) {
            Some(character) => (format!("\\U{:08X}", u32::from(character)), 12),
            None if escape.starts_with(r"\\") => (r"\\".into(), 2),
            None => ("\\".into(), 1),
        };
        yaml += &spelled;
        rest = &escape[len..];
    }
    (yaml + rest).into()
}
