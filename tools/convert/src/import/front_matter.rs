//! The YAML at the top of a page.

use serde_yaml::Value;

use super::block::{self, list, text};
use crate::{Error, Note};

/// What a page says about itself.
#[derive(Default)]
pub struct FrontMatter {
    pub title: String,
    pub description: String,
    /// The id and the title of each game.
    pub games: Vec<(String, String)>,
    /// The games that a level is about when it names none, if not all of them.
    pub subject: Vec<String>,
    pub sources: Vec<Source>,
    pub implementations: Vec<Source>,
    /// The format that it shares with other pages.
    pub format: String,
    /// The record at the start of a file.
    pub root: String,
}

/// Somebody's work.
#[derive(Clone, Default)]
pub struct Source {
    pub name: String,
    pub url: String,
    pub note: String,
}

impl FrontMatter {
    /// Reads the YAML, which starts on the second line of `file`.
    pub fn parse(file: &str, yaml: &str, notes: &mut Vec<Note>) -> Result<Self, Error> {
        let mut front = Self::default();
        for (key, value) in &block::mapping(file, 2, yaml, "the front matter")? {
            match text(key).as_str() {
                "title" => front.title = text(value),
                "description" => front.description = text(value),
                "games" => front.games = games(value),
                "subject" => front.subject = list(value).iter().map(text).collect(),
                "sources" => front.sources = list(value).iter().map(source).collect(),
                "implementations" => front.implementations = list(value).iter().map(source).collect(),
                "format" => front.format = text(value),
                "root" => front.root = text(value),
                // This only places the page in the menu of its old site.
                "sidebar" => {}
                key => {
                    let line = 2 + yaml.lines().take(1000).position(|line| line.starts_with(key)).unwrap_or(0);
                    notes.push(Note::new(file, line, format!("the front matter's `{key}` is left out")));
                }
            }
        }
        Ok(front)
    }
}

/// A list of ids, or a mapping from ids to titles.
fn games(value: &Value) -> Vec<(String, String)> {
    match value {
        Value::Mapping(games) => games.iter().map(|(id, title)| (text(id), text(title))).collect(),
        _ => list(value).iter().map(text).map(|id| (id.clone(), crate::text::title_case(&id))).collect(),
    }
}

fn source(value: &Value) -> Source {
    let entry = |key: &str| value.get(key).map(text).unwrap_or_default();
    let name = value.get("title").or(value.get("name")).unwrap_or(value);
    Source { name: text(name), url: entry("url"), note: entry("note") }
}
