//! Where each page goes, and so where the links between the pages lead.

use std::cell::RefCell;
use std::collections::{HashMap, HashSet};

use indexmap::IndexMap;
use layoutc_spec::prose::{beside, headings};
use percent_encoding::percent_decode_str;

use super::Image;
use super::page::{Page, Part};
use crate::text::{Taken, slug};

/// No path of a file is longer than this.
const LONGEST_ADDRESS: usize = 4096;

/// The pages of one import.
pub struct Site<'p> {
    pub pages: &'p [Page],
    /// The place of each page.
    pub places: Vec<Place>,
    /// The pages of each format, by its name.
    pub formats: IndexMap<String, Vec<usize>>,
    /// The page at each address. An address that fits several pages has none.
    addresses: HashMap<String, Option<usize>>,
    /// Whether the caller can copy the picture at a path.
    has_image: &'p dyn Fn(&str) -> bool,
    /// The name of each picture that the pages show, by its format and its path.
    images: RefCell<IndexMap<(Option<String>, String), String>>,
    image_names: RefCell<HashMap<Option<String>, Taken>>,
}

/// Where a page goes.
pub struct Place {
    pub format: Option<String>,
    /// Its name in its format's folder, or among the pages of no format.
    pub file: String,
    anchors: HashSet<String>,
}

impl<'p> Site<'p> {
    pub fn new(pages: &'p [Page], has_image: &'p dyn Fn(&str) -> bool) -> Self {
        let mut site = Self {
            pages,
            places: Vec::new(),
            formats: IndexMap::new(),
            addresses: HashMap::new(),
            has_image,
            images: RefCell::default(),
            image_names: RefCell::default(),
        };
        let with_tables: HashSet<_> =
            pages.iter().filter(|page| page.tables().next().is_some()).map(|page| &page.front.format).collect();
        let mut format_names = Taken::default();
        format_names.take("pages", "-");
        let mut shared: HashMap<&str, String> = HashMap::new();
        let mut file_names: HashMap<Option<String>, Taken> = HashMap::new();
        for (index, page) in pages.iter().enumerate() {
            let address = address(page.stem());
            let last = address.rsplit('/').next().unwrap_or_default();
            let (format, file) = if !page.front.format.is_empty() && with_tables.contains(&page.front.format) {
                let name = || format_names.take(&slug(&page.front.format, "format"), "-");
                (Some(shared.entry(&page.front.format).or_insert_with(name).clone()), slug(last, "page"))
            } else if page.tables().next().is_some() {
                (Some(format_names.take(&slug(last, "format"), "-")), "overview".into())
            } else {
                (None, slug(last, "page"))
            };
            if let Some(name) = &format {
                site.formats.entry(name.clone()).or_default().push(index);
            }
            let file = file_names.entry(format.clone()).or_default().take(&file, "-") + ".md";
            site.places.push(Place { format, file, anchors: anchors(page) });
            // The folder of the import may be any folder of the old site, so each tail of the path is an address.
            for tail in tails(&address) {
                site.addresses.entry(tail.into()).and_modify(|page| *page = None).or_insert(Some(index));
            }
        }
        // The first page of a format gives its title.
        for members in site.formats.values_mut() {
            members.sort_by_key(|&index| site.places[index].file != "overview.md");
        }
        site
    }

    /// The pages that belong to no format.
    pub fn loose_pages(&self) -> impl Iterator<Item = usize> {
        (0..self.pages.len()).filter(|&index| self.places[index].format.is_none())
    }

    /// Our spelling of a link in the page `from`, and whether that still names its heading. `None` if it leads to no
    /// page of this import.
    pub fn link(&self, from: usize, url: &str) -> Option<(String, bool)> {
        // Each tail of an address is looked up, so a very long one would take quadratic time.
        let url = Some(url).filter(|url| url.len() <= LONGEST_ADDRESS)?;
        let url = percent_decode_str(url).decode_utf8_lossy();
        let (path, anchor) = url.split_once('#').unwrap_or((&url, ""));
        let to = &self.places[if path.is_empty() { from } else { self.find(from, path)? }];
        let has_anchor = to.anchors.contains(anchor);
        let file = if has_anchor { format!("{}#{anchor}", to.file) } else { to.file.clone() };
        let link = match &to.format {
            format if *format == self.places[from].format => file,
            Some(format) => format!("format:{format}/{file}"),
            None => format!("site:{file}"),
        };
        Some((link, has_anchor || anchor.is_empty()))
    }

    /// The new path of a picture that the page `from` shows. `None` if the picture cannot be had.
    pub fn image(&self, from: usize, url: &str) -> Option<String> {
        let source = beside(&self.pages[from].file, &percent_decode_str(url).decode_utf8_lossy());
        let (stem, extension) = source.rsplit('/').next()?.rsplit_once('.')?;
        if url.starts_with('/') || !(self.has_image)(&source) {
            return None;
        }
        let format = &self.places[from].format;
        let name = || {
            let stem = self.image_names.borrow_mut().entry(format.clone()).or_default().take(&slug(stem, "image"), "-");
            format!("images/{stem}.{}", extension.to_lowercase())
        };
        Some(self.images.borrow_mut().entry((format.clone(), source.clone())).or_insert_with(name).clone())
    }

    /// The pictures that have been given a path.
    pub fn into_images(self) -> Vec<Image> {
        self.images.take().into_iter().map(|((format, source), name)| Image { source, format, name }).collect()
    }

    fn find(&self, from: usize, path: &str) -> Option<usize> {
        let at = |path: &str| *self.addresses.get(path)?;
        let page = &self.pages[from];
        if let Some(file) = path.strip_suffix(".md").filter(|_| !path.starts_with('/')) {
            return at(&address(&beside(&page.file, file)));
        }
        if !path.starts_with('/') {
            // A site serves a page as a folder, while in GitHub's wikis a bare name is a page beside this one.
            let below = at(&address(&beside(&format!("{}/", address(page.stem())), path)));
            return below.or_else(|| at(&address(&beside(&page.file, path))));
        }
        // Two engines may each have an `archives/index`, so a path that differs further up must agree in three parts.
        let path = address(path.trim_end_matches(".md"));
        tails(&path).find_map(|tail| {
            let is_whole = |to: usize| tail == path || tail == address(self.pages[to].stem());
            at(tail).filter(|&to| is_whole(to) || tail.matches('/').count() >= 2)
        })
    }
}

/// A page's path as a site serves it: `a/index` is `a`.
fn address(stem: &str) -> String {
    let path = stem.trim_start_matches("./").trim_matches('/');
    path.strip_suffix("/index").unwrap_or(path).to_lowercase()
}

/// A path, and then what is left of it after each slash.
fn tails(path: &str) -> impl Iterator<Item = &str> {
    std::iter::successors(Some(path), |path| Some(path.split_once('/')?.1))
}

/// The anchors of a page's headings. Those with a badge or a link are left out, since the import rewrites them.
fn anchors(page: &Page) -> HashSet<String> {
    let prose =
        page.parts.iter().filter_map(|part| if let Part::Prose { text, .. } = part { Some(text) } else { None });
    let stays = |text: &str| !text.contains(" :") && !text.contains('{');
    prose.flat_map(|text| headings(text)).filter(|heading| stays(&heading.text)).map(|heading| heading.anchor).collect()
}
