//! The pages that belong to no format: layoutc's guide, and the site's own.

use include_dir::{Dir, include_dir};
use layoutc_spec::SchemaFile;
use layoutc_spec::prose::{self, Piece, Target};

use crate::chapter::Chapter;
use crate::markdown::Context;
use crate::page::{Page, PageFolder};
use crate::resolver::Resolver;
use crate::standalone::{self, CONTENTS};
use crate::templates::text_file;
use crate::url;

static GUIDE: Dir = include_dir!("$CARGO_MANIFEST_DIR/guide");

/// The site's own pages if it has any, and the guide unless the site has a title of its own.
pub fn standalone(resolver: &Resolver) -> Vec<PageFolder> {
    let own = resolver
        .wiki
        .pages
        .iter()
        .map(|page| render(page, url::page(&page.name), standalone::parse_site_page(page).pieces, resolver));
    let guide = if resolver.wiki.title.is_none() { guide(resolver) } else { Vec::new() };
    let folders = [
        PageFolder { path: url::PAGES, title: "Pages", pages: own.collect() },
        PageFolder { path: url::GUIDE, title: "Guide", pages: guide },
    ];
    folders.into_iter().filter(|folder| !folder.pages.is_empty()).collect()
}

fn render(page: &SchemaFile, file: String, pieces: Vec<Piece>, resolver: &Resolver) -> Page {
    Page::prose(&Chapter::new(file, &page.name, &page.text, pieces), Context::Standalone(resolver))
}

fn guide(resolver: &Resolver) -> Vec<Page> {
    let files = GUIDE.files().filter(|file| file.path().extension().is_some_and(|extension| extension == "md"));
    let mut pages: Vec<_> =
        files.map(text_file).map(|(name, text)| SchemaFile { name: name.into(), text: text.into() }).collect();
    standalone::sort(&mut pages);
    let names: Vec<_> = pages.iter().map(|page| page.name.clone()).collect();
    // A link to the rest of the repository, which is no part of the site, is not found and so becomes its text.
    let resolve = |url: &str| {
        let (name, anchor) = url.split_at(url.find('#').unwrap_or(url.len()));
        if !name.is_empty() {
            prose::find("page", name, names.iter())?;
        }
        Ok(Target::External(guide_file(name) + anchor))
    };
    pages
        .iter()
        .map(|page| render(page, guide_file(&page.name), standalone::parse(page, resolve).pieces, resolver))
        .collect()
}

fn guide_file(name: &str) -> String {
    if name == CONTENTS { "index.html".into() } else { name.replace(".md", ".html") }
}
