//! A page before the frame is put around it.

use tera::Value;

use crate::chapter::Chapter;
use crate::html::Html;
use crate::markdown::{self, Context};
use crate::search::{self, Entry};
use crate::templates;

/// The content of one HTML file.
pub struct Page {
    /// The file's name in its folder.
    pub file: String,
    pub title: String,
    pub body: Html,
    /// What a search finds in the page. The items of a schema are indexed separately.
    pub entries: Vec<Entry>,
}

/// Pages under one heading of the menu.
pub struct MenuGroup {
    pub title: &'static str,
    pub open: bool,
    /// Whether the pages' titles are names from the schema, which are set as code.
    pub code: bool,
    pub pages: Vec<Page>,
}

/// A folder of pages that belong to no format.
pub struct PageFolder {
    pub path: &'static str,
    /// The heading of the pages in the menu and on the front page.
    pub title: &'static str,
    pub pages: Vec<Page>,
}

impl Page {
    pub fn new(file: &str, title: &str, template: &str, content: Value) -> Self {
        let entries = vec![Entry::new("page", title, String::new(), file.to_owned())];
        Self { file: file.to_owned(), title: title.to_owned(), body: templates::render(template, content), entries }
    }

    pub fn prose(chapter: &Chapter, context: Context) -> Self {
        let body = markdown::page(chapter, context);
        let entries = search::sections(chapter);
        Self { file: chapter.file.clone(), title: chapter.title.clone(), body, entries }
    }

    pub fn search_entries(&self) -> impl Iterator<Item = Entry> {
        self.entries.iter().cloned()
    }

    /// A link to a page of prose, with a sentence or two from its start.
    pub fn tile(&self, folder: &str) -> Value {
        let words = self.entries.iter().map(Entry::text).find(|text| !text.trim().is_empty()).unwrap_or_default();
        let mut ends =
            words.match_indices('.').map(|(at, _)| at + 1).filter(|end| words[*end..].starts_with(char::is_whitespace));
        let sentence = &words[..ends.find(|end| *end > 45).unwrap_or(words.len())];
        object! { href: format!("{folder}{}", self.file), title: &self.title, text: sentence }
    }
}
