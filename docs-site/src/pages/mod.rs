//! The pages, without their frame.

mod claims;
mod home;
mod listing;
mod overview;
mod record;
mod reference;
mod standalone;
mod unknowns;

pub use home::home;
pub use standalone::standalone;

use crate::book::Book;
use crate::items;
use crate::markdown::Context;
use crate::page::{MenuGroup, Page};

/// All pages of one format, under the headings of its menu.
pub fn of_format(book: &Book, has_workbench: bool) -> Vec<MenuGroup> {
    let format = book.format;
    let mut chapters: Vec<_> =
        book.chapters.iter().map(|chapter| Page::prose(chapter, Context::Format { book, card: items::card })).collect();
    chapters.insert(0, overview::page(book, &chapters));
    let reference = [
        Some(reference::structure(book)),
        reference::values(book),
        Some(claims::page(book)),
        Some(unknowns::page(book)),
    ];
    let records = format.record_ids().map(|id| record::page(book, id, has_workbench)).collect();
    vec![
        MenuGroup { title: "Read", open: true, code: false, pages: chapters },
        MenuGroup { title: "Look up", open: true, code: false, pages: reference.into_iter().flatten().collect() },
        MenuGroup { title: "Records", open: true, code: true, pages: records },
        MenuGroup { title: "Schema", open: false, code: true, pages: format.files.iter().map(listing::page).collect() },
    ]
}
