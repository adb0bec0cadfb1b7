//! What surrounds each page: the menu, the outline and the filters.

use layoutc_spec::{Format, Level};
use tera::Value;

use crate::book::Book;
use crate::html::{Html, list};
use crate::page::{MenuGroup, Page, PageFolder};
use crate::provenance::Unreadable;
use crate::{rating, templates, url};

/// The most pages under one heading of the menu. Every page repeats the menu, so an unbounded one would make the
/// site's size quadratic.
const MAX_MENU_PAGES: usize = 80;

/// The most unreadable files that the notice on a format's pages names.
const MAX_UNREADABLE: usize = 5;

/// What the frames of all pages have in common.
pub struct Frame<'a> {
    /// The site's own title. With one, the site has no guide.
    pub title: Option<&'a str>,
    pub books: &'a [Book<'a>],
    pub folders: &'a [PageFolder],
    pub has_workbench: bool,
}

type File = (String, Vec<u8>);

impl Frame<'_> {
    /// The files of pages that belong to no format.
    pub fn standalone(&self, folder: &str, pages: &[Page]) -> Vec<File> {
        self.files(folder, pages, &self.menu(folder, true), None)
    }

    pub fn format(&self, book: &Book, groups: &[MenuGroup]) -> Vec<File> {
        let folder = url::folder(book.format);
        let own = groups.iter().filter(|group| !group.pages.is_empty()).map(|group| {
            let links = menu_links("", &group.pages, url::OVERVIEW, "More in the summary…");
            object! { title: group.title, open: group.open, code: group.code, links }
        });
        let menu: Vec<_> = own.chain(self.menu(&folder, false)).collect();
        groups.iter().flat_map(|group| self.files(&folder, &group.pages, &menu, Some(book))).collect()
    }

    /// The formats and the standalone pages, as seen from the folder `from`.
    fn menu(&self, from: &str, open: bool) -> Vec<Value> {
        let root = url::root(from);
        let formats = self.books.iter().map(|Book { format, .. }| {
            object! { href: format!("{root}{}{}", url::folder(format), url::OVERVIEW), title: &format.title }
        });
        let folders = self.folders.iter().map(|folder| {
            let path = if from == folder.path { String::new() } else { root.clone() + folder.path };
            let links = menu_links(&path, &folder.pages, &format!("{root}index.html"), "More on the front page…");
            object! { title: folder.title, open, code: false, links }
        });
        [object! { title: "Formats", open, code: false, links: list(formats) }].into_iter().chain(folders).collect()
    }

    /// The files of some pages that are read in order.
    fn files(&self, folder: &str, pages: &[Page], menu: &[Value], book: Option<&Book>) -> Vec<File> {
        let format = book.map(format_variables);
        let menu = list(menu.iter().cloned());
        let files = pages.iter().enumerate().map(|(index, page)| {
            let beside = |step| pages.get(index.checked_add_signed(step)?).map(|page| link("", page));
            let variables = object! {
                site: self.title.unwrap_or("layoutc"), has_guide: self.title.is_none(),
                has_workbench: self.has_workbench,
                root: url::root(folder), file: &page.file, title: &page.title, body: page.body.clone(),
                outline: outline(&page.body), menu: menu.clone(), format: format.clone(),
                filters: page.body.as_str().contains(" data-level=\""), previous: beside(-1), next: beside(1),
            };
            (format!("{folder}{}", page.file), templates::render("frame.html", variables).into_bytes())
        });
        files.collect()
    }
}

fn link(folder: &str, page: &Page) -> Value {
    object! { href: format!("{folder}{}", page.file), title: &page.title }
}

/// The links under one heading of the menu. If the pages are too many, the last link leads to a list of them all.
fn menu_links(folder: &str, pages: &[Page], list_href: &str, list_title: &str) -> Value {
    let rest = (pages.len() > MAX_MENU_PAGES).then(|| object! { href: list_href, title: list_title });
    list(pages.iter().take(MAX_MENU_PAGES).map(|page| link(folder, page)).chain(rest))
}

fn format_variables(book: &Book) -> Value {
    let games = book.format.games.iter().map(|(id, title)| object! { id, title });
    let levels = Level::ALL
        .map(|level| object! { name: level.name(), label: rating::label(level), meaning: rating::meaning(level) });
    let unreadable = Unreadable::of(book.format, book.report).map(|unreadable| {
        object! { summary: unreadable.summary(), files: list(unreadable.lines().take(MAX_UNREADABLE)) }
    });
    let Format { name, title, .. } = book.format;
    object! { name, title, games: list(games), levels: list(levels), provenance: book.provenance(), unreadable }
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
