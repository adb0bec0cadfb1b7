//! The manual.

use include_dir::{Dir, include_dir};
use layoutc_spec::prose::{self, Piece, Target};
use pulldown_cmark::{Event, Tag, TagEnd};

use crate::chapter::Chapter;
use crate::markdown::Context;
use crate::page::Page;
use crate::templates::text_file;

static GUIDE: Dir = include_dir!("$CARGO_MANIFEST_DIR/guide");

/// The first page, whose links give the order of the others.
const CONTENTS: &str = "README.md";

pub fn guide() -> Vec<Page> {
    let mut files: Vec<_> = GUIDE.files().map(text_file).filter(|(name, _)| name.ends_with(".md")).collect();
    let contents = GUIDE.get_file(CONTENTS).map(text_file).unwrap_or_default().1;
    files.sort_by_key(|(name, _)| {
        (*name != CONTENTS, contents.find(&format!("]({name})")).unwrap_or(usize::MAX), *name)
    });
    let page = |(name, text)| Page::prose(&Chapter::new(file(name), name, text, pieces(text)), Context::Standalone);
    files.into_iter().map(page).collect()
}

fn file(name: &str) -> String {
    if name == CONTENTS { "index.html".into() } else { name.replace(".md", ".html") }
}

/// Links to the rest of the repository, which is no part of the site, become their text.
fn pieces(text: &str) -> Vec<Piece<'_>> {
    let mut linked = false;
    let pieces = prose::events(text).filter_map(|(event, _)| match event {
        Event::Start(Tag::Link { dest_url, .. }) => {
            let (name, anchor) = dest_url.split_at(dest_url.find('#').unwrap_or(dest_url.len()));
            let within =
                (name.is_empty() || name.ends_with(".md") && GUIDE.contains(name)).then(|| file(name) + anchor);
            let url = within.or_else(|| prose::is_external(&dest_url).then(|| dest_url.to_string()));
            linked = url.is_some();
            url.map(|url| Piece::Link(Target::External(url)))
        }
        Event::End(TagEnd::Link) => std::mem::take(&mut linked).then_some(Piece::LinkEnd),
        event => Some(Piece::Markdown(event)),
    });
    pieces.collect()
}
