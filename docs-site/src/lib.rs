//! Turns schemas and census reports into a documentation site.
//!
//! The site is static: it works from a folder or under any path, and the same input gives the same bytes.

#[macro_use]
mod html;

mod book;
mod chapter;
mod frame;
mod items;
mod markdown;
mod page;
mod pages;
mod provenance;
mod rating;
mod read;
mod resolver;
mod samples;
mod search;
mod standalone;
mod templates;
mod url;
mod wiki;
mod workbench;

use std::cmp::Reverse;
use std::collections::BTreeMap;

use layoutc_census::Report;
use layoutc_spec::Format;

pub use provenance::{Unreadable, provenance};
pub use samples::Sample;
pub use wiki::Wiki;
pub use workbench::Workbench;

use book::Book;
use frame::Frame;
use page::Page;
use resolver::Resolver;

/// The content of each file of a site, by its path with forward slashes. `index.html` is the front page.
pub type Site = BTreeMap<String, Vec<u8>>;

/// The site of some formats, with the evidence of `report` and example bytes from `samples`.
pub fn generate(formats: &[Format], report: &Report, samples: &[Sample]) -> Site {
    generate_wiki(formats, report, samples, &Wiki::default())
}

/// The same as [`generate`], with the title, the pages and the images of `wiki`.
pub fn generate_wiki(formats: &[Format], report: &Report, samples: &[Sample], wiki: &Wiki) -> Site {
    let resolver = Resolver::new(formats, wiki);
    let mut books: Vec<_> = formats.iter().map(|format| Book::new(format, report, samples, &resolver)).collect();
    // The largest format is most likely the one that readers come for.
    books.sort_by_key(|book| Reverse(book.format.records.len()));
    let folders = pages::standalone(&resolver);
    let has_workbench = wiki.workbench.is_some();
    let frame = Frame { title: wiki.title.as_deref(), books: &books, folders: &folders, has_workbench };
    let mut site: Site = templates::assets().chain(wiki.files()).collect();
    if let Some(workbench) = &wiki.workbench {
        site.extend(workbench.files(&Vec::from_iter(books.iter().map(|book| book.format))));
    }
    let mut index = search::Index::default();

    site.extend(frame.standalone("", &[pages::home(&books, report, &folders, frame.title, has_workbench)]));
    for folder in &folders {
        site.extend(frame.standalone(folder.path, &folder.pages));
        index.add(folder.path, folder.title, folder.pages.iter().flat_map(Page::search_entries));
    }
    for book in &books {
        let groups = pages::of_format(book, has_workbench);
        site.extend(frame.format(book, &groups));
        let pages = groups.iter().flat_map(|group| &group.pages);
        index.add(&url::folder(book.format), &book.format.name, pages.flat_map(Page::search_entries));
        index.add_items(book.format);
    }
    site.insert("assets/search-index.js".into(), index.script());
    site
}

/// A site whose only page shows why the real one could not be made. It must be served from the root of a host.
pub fn fault(message: &str) -> Site {
    let page = templates::render("fault.html", object! { message });
    templates::assets().chain([("index.html".into(), page.into_bytes())]).collect()
}
