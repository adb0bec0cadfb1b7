//! The first lines of a dump, which tie it to its file.

use layoutc_files::yaml::{END_KEY, Edited, Mistake};
use serde_yaml::Mapping;

use super::scalars::hash;
use super::{CONTENT_KEY, Yaml};
use crate::Interpreter;

const VERSION_KEY: &str = "layoutc_dump";
const VERSION: u64 = 1;
const KEYS: [&str; 8] = [VERSION_KEY, "format", "member", "companion", "hash", "full", CONTENT_KEY, END_KEY];

/// What a dump says about the file that it was made from.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Header {
    /// The name of its format.
    pub format: String,
    /// Which member of a container it is, in the words of whoever made the dump.
    pub member: Option<String>,
    /// The name of its companion file, if the dump has the data there in place of its offsets and sizes.
    pub companion: Option<String>,
    /// Whether bulk data is written out.
    pub is_full: bool,
    hash: String,
}

impl Header {
    /// The header for a dump of `file`, with placeholders for bulk data.
    pub fn new(interpreter: &Interpreter, file: &[u8]) -> Self {
        Self {
            format: interpreter.format().name.clone(),
            member: None,
            companion: None,
            is_full: false,
            hash: hash(file),
        }
    }

    /// The header of an edited dump, which is the `document` of `text`.
    pub(super) fn read(document: &Yaml, text: &str) -> Result<Self, Mistake> {
        let mistake = |key: &str, message: String| {
            Edited::check_tree(text, None).map_or_else(|mistake| mistake, |it| Mistake { line: it.line(key), message })
        };
        match document[VERSION_KEY].as_u64() {
            Some(VERSION) => {}
            Some(other) => {
                let message = format!("this dump is of version {other}, and this layoutc reads version {VERSION}");
                return Err(mistake(VERSION_KEY, message));
            }
            None => return Err(mistake("", format!("this is not a dump: it lacks `{VERSION_KEY}: {VERSION}`"))),
        }
        let mut keys = document.as_mapping().into_iter().flat_map(Mapping::keys).map(|key| key.as_str().unwrap_or("?"));
        if let Some(key) = keys.find(|key| !KEYS.contains(key)) {
            return Err(mistake(key, format!("a dump has no `{key}` here; indent it to put it in `{CONTENT_KEY}`")));
        }
        let text = |key: &str| {
            let missing = || mistake(key, format!("`{key}` must stay as it was dumped"));
            document[key].as_str().map(str::to_owned).ok_or_else(missing)
        };
        let is_full = document["full"] == true;
        Ok(Self {
            format: text("format")?,
            member: text("member").ok(),
            companion: text("companion").ok(),
            is_full,
            hash: text("hash")?,
        })
    }

    /// Whether the dump was made from this very file.
    pub fn is_of(&self, interpreter: &Interpreter, file: &[u8]) -> bool {
        self.format == interpreter.format().name && self.hash == hash(file)
    }

    pub(super) fn into_mapping(self) -> Mapping {
        let entries: [(&str, Option<Yaml>); 6] = [
            (VERSION_KEY, Some(VERSION.into())),
            ("format", Some(self.format.into())),
            ("member", self.member.map(Yaml::from)),
            ("companion", self.companion.map(Yaml::from)),
            ("hash", Some(self.hash.into())),
            ("full", self.is_full.then_some(true.into())),
        ];
        entries.into_iter().filter_map(|(key, value)| Some((key.into(), value?))).collect()
    }
}
