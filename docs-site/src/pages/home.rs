//! The front page.

use layoutc_census::{Report, counted, printable, thousands};
use layoutc_spec::{Level, prose};

use crate::book::Book;
use crate::html::list;
use crate::items::coverage::Coverage;
use crate::page::{Page, PageFolder};
use crate::{rating, url};

/// The most unreadable files that are named.
const FAULTS: usize = 20;

pub fn home(books: &[Book], report: &Report, folders: &[PageFolder], title: Option<&str>, has_workbench: bool) -> Page {
    let formats = books.iter().map(|book| {
        let format = book.format;
        object! {
            href: url::folder(format) + url::OVERVIEW, title: &format.title, text: prose::text(format, &format.doc),
            counts: format!("{} · {}", counted(format.records.len() as u64, "record"), counted(format.claims.len() as u64, "claim")),
            bar: Coverage::of(&format.records).bar(), provenance: book.provenance(),
        }
    });
    let levels = Level::ALL.map(|level| object! { badge: rating::badge(level), meaning: rating::meaning(level) });
    let faults = report.unreadable.listed.iter().take(FAULTS).map(|fault| {
        object! { file: printable(&fault.location.to_string()), origin: fault.origin.name(), error: printable(&fault.error) }
    });
    let more = report.unreadable.count.saturating_sub(faults.len() as u64);
    let folders = folders.iter().map(|folder| {
        // The guide's first page only lists the others.
        let pages = folder.pages.iter().skip(usize::from(folder.path == url::GUIDE));
        object! { title: folder.title, tiles: list(pages.map(|page| page.tile(folder.path))) }
    });
    let content = object! {
        formats: list(formats), levels: list(levels), faults: list(faults), more: (more > 0).then(|| thousands(more)),
        folders: list(folders), title, has_workbench,
    };
    Page::new("index.html", "Formats", "home.html", content)
}
