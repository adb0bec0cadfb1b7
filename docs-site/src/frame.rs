//! What surrounds each page: the menu, the outline and the filters.

use layoutc_spec::{Format, Level};
use tera::Value;

use crate::book::Book;
use crate::html::{Html, list};
use crate::page::{MenuGroup, Page};
use crate::{rating, templates, url};

/// The most pages under one heading of the menu. Every page repeats the menu, so an unbounded one would make the
/// site's size quadratic.
const MAX_MENU_PAGES: usize = 80;

pub struct Frame<'a> {
    pub books: &'a [Book<'a>],
    pub guide: &'a [Page],
}

type File = (String, Vec<u8>);

impl Frame<'_> {
    pub fn home(&self, page: &Page) -> Vec<File> {
        framed("", std::slice::from_ref(page), &self.menu("", true), None)
    }

    pub fn guide(&self) -> Vec<File> {
        framed(url::GUIDE, self.guide, &self.menu(url::GUIDE, true), None)
    }

    pub fn format(&self, book: &Book, groups: &[MenuGroup]) -> Vec<File> {
        let folder = url::folder(book.format);
        let own = groups.iter().filter(|group| !group.pages.is_empty()).map(|group| {
            let rest = (group.pages.len() > MAX_MENU_PAGES)
                .then(|| object! { href: url::OVERVIEW, title: "More in the summary…" });
            let links = list(group.pages.iter().take(MAX_MENU_PAGES).map(|page| link("", page)).chain(rest));
            object! { title: group.title, open: group.open, code: group.code, links }
        });
        let menu: Vec<_> = own.chain(self.menu(&folder, false)).collect();
        groups.iter().flat_map(|group| framed(&folder, &group.pages, &menu, Some(book))).collect()
    }

    /// The formats and the guide, as seen from `folder`.
    fn menu(&self, folder: &str, open: bool) -> Vec<Value> {
        let root = root(folder);
        let formats = self.books.iter().map(|Book { format, .. }| {
            object! { href: format!("{root}{}{}", url::folder(format), url::OVERVIEW), title: &format.title }
        });
        let to_guide = if folder == url::GUIDE { String::new() } else { root.clone() + url::GUIDE };
        let guide = self.guide.iter().map(|page| link(&to_guide, page));
        vec![
            object! { title: "Formats", open, code: false, links: list(formats) },
            object! { title: "Guide", open, code: false, links: list(guide) },
        ]
    }
}

fn root(folder: &str) -> String {
    "../".repeat(folder.matches('/').count())
}

fn link(folder: &str, page: &Page) -> Value {
    object! { href: format!("{folder}{}", page.file), title: &page.title }
}

/// The files of some pages that are read in order.
fn framed(folder: &str, pages: &[Page], menu: &[Value], book: Option<&Book>) -> Vec<File> {
    let format = book.map(|book| {
        let games = book.format.games.iter().map(|(id, title)| object! { id, title });
        let levels = Level::ALL
            .map(|level| object! { name: level.name(), label: rating::label(level), meaning: rating::meaning(level) });
        let Format { name, title, .. } = book.format;
        object! { name, title, games: list(games), levels: list(levels), provenance: book.provenance() }
    });
    let menu = list(menu.iter().cloned());
    let files = pages.iter().enumerate().map(|(index, page)| {
        let beside = |step| pages.get(index.checked_add_signed(step)?).map(|page| link("", page));
        let page_object = object! {
            root: root(folder), file: &page.file, title: &page.title, body: page.body.clone(),
            outline: outline(&page.body), menu: menu.clone(), format: format.clone(),
            filters: page.body.as_str().contains(" data-level=\""), previous: beside(-1), next: beside(1),
        };
        (format!("{folder}{}", page.file), templates::render("frame.html", page_object).into_bytes())
    });
    files.collect()
}

/// The `h2` and `h3` headings of a page. Text cannot be mistaken for a heading, since its `<` is escaped.
fn outline(body: &Html) -> Vec<Value> {
    let headings = body.as_str().split("<h").filter_map(|rest| {
        let (depth, rest) = rest.split_at_checked(1).filter(|(depth, _)| ["2", "3"].contains(depth))?;
        let (anchor, rest) = rest.strip_prefix(" id=\"")?.split_once('"')?;
        let inside = rest.split("</h").next()?;
        let words: String = inside.split('<').filter_map(|tag| Some(tag.split_once('>')?.1)).collect();
        Some(object! { anchor: Html::trusted(anchor.into()), title: Html::trusted(words), deep: depth == "3" })
    });
    headings.collect()
}
