//! The pages, without their frame.

mod claims;
mod guide;
mod home;
mod listing;
mod overview;
mod record;
mod reference;
mod unknowns;

use tera::Value;

pub use guide::guide;
pub use home::home;

use crate::book::{Book, Chapter};
use crate::html::Html;
use crate::markdown::{self, Links};
use crate::search::{self, Entry};
use crate::templates;

pub struct Page {
    /// Its name in its folder.
    pub file: String,
    pub title: String,
    pub body: Html,
    /// What a search finds in it. The items of a schema are indexed apart.
    pub entries: Vec<Entry>,
}

/// Pages under one heading of the menu.
pub struct Group {
    pub title: &'static str,
    pub open: bool,
    /// Their titles are names from the schema.
    pub code: bool,
    pub pages: Vec<Page>,
}

impl Page {
    fn new(file: &str, title: &str, template: &str, content: Value) -> Self {
        let entries = vec![Entry::new("page", title, String::new(), file.to_owned())];
        Self { file: file.to_owned(), title: title.to_owned(), body: templates::render(template, content), entries }
    }

    fn prose(chapter: &Chapter, links: Links) -> Self {
        let (body, entries) = (markdown::page(chapter, links), search::sections(chapter));
        Self { file: chapter.file.clone(), title: chapter.title.clone(), body, entries }
    }

    /// A link to a page of prose, with a sentence or two from its start.
    fn tile(&self, folder: &str) -> Value {
        let words = self.entries.iter().map(Entry::text).find(|text| !text.trim().is_empty()).unwrap_or_default();
        let mut ends =
            words.match_indices('.').map(|(at, _)| at + 1).filter(|end| words[*end..].starts_with(char::is_whitespace));
        let sentence = &words[..ends.find(|end| *end > 45).unwrap_or(words.len())];
        object! { href: format!("{folder}{}", self.file), title: &self.title, text: sentence }
    }
}

pub fn of_format(book: &Book) -> Vec<Group> {
    let format = book.format;
    let mut chapters: Vec<_> = book.chapters.iter().map(|chapter| Page::prose(chapter, Links::Schema(book))).collect();
    chapters.insert(0, overview::page(book, &chapters));
    let reference = [
        Some(reference::structure(book)),
        reference::values(book),
        Some(claims::page(book)),
        Some(unknowns::page(book)),
    ];
    let records = format.record_ids().map(|id| record::page(book, id)).collect();
    vec![
        Group { title: "Read", open: true, code: false, pages: chapters },
        Group { title: "Look up", open: true, code: false, pages: reference.into_iter().flatten().collect() },
        Group { title: "Records", open: true, code: true, pages: records },
        Group { title: "Schema", open: false, code: true, pages: format.files.iter().map(listing::page).collect() },
    ]
}
