//! Where a link leads.

use super::directive::{constant, record};
use super::{Block, Fault, Reader, find, headings, is_external};
use crate::RecordId;

/// What a link in prose leads to.
#[derive(Clone, Debug, PartialEq, Eq)]
pub enum Target {
    /// A record, an enum, a table, some encodings or a claim.
    Item(Block),
    /// A record's field, link or `let`, by name.
    Member(RecordId, String),
    /// One of [`Format::constants`](crate::Format::constants).
    Constant(usize),
    /// One of [`Format::pages`](crate::Format::pages), and the anchor of one of its headings.
    Page(usize, Option<String>),
    /// A web or mail address.
    External(String),
    /// Something that the schema does not hold. Only a whole site can tell whether it exists.
    Resource(Resource),
}

/// What prose can refer to outside the YAML and the pages of its own format.
#[derive(Clone, Debug, PartialEq, Eq)]
pub enum Resource {
    /// A picture to show, by its percent-encoded path from the folder. The words of the link describe it.
    Image(String),
    /// Another format, by name.
    Format {
        /// The format's name.
        name: String,
        /// A place in the format, written as a link in its own notes would be.
        link: Option<String>,
    },
    /// A page that belongs to no format, by its path and any `#heading`.
    SitePage(String),
}

impl Resource {
    /// What a `format:` or `site:` link names. `None` for any other link.
    pub fn parse(url: &str) -> Option<Self> {
        match url.split_once(':')? {
            ("site", page) => Some(Self::SitePage(page.to_owned())),
            ("format", path) => Some(match path.split_once('/') {
                Some((name, link)) => Self::Format { name: name.to_owned(), link: Some(link.to_owned()) },
                None => Self::Format { name: path.to_owned(), link: None },
            }),
            _ => None,
        }
    }
}

const FORMS: &str =
    "link to `record:`, `field:`, `enum:`, `table:`, `claim:`, `constant:`, `format:`, `site:`, a page, or `https://`";

impl Reader<'_> {
    /// Where a link leads. `from` is the name of the page that has the link, or `None` for a note.
    pub fn target(&self, url: &str, from: Option<&str>) -> Result<Target, Fault> {
        let format = self.format;
        match url.split_once(':') {
            _ if is_external(url) => Ok(Target::External(url.to_owned())),
            _ if let Some(resource) = Resource::parse(url) => Ok(Target::Resource(resource)),
            None => self.page(url, from),
            Some(("constant", name)) => constant(format, name).map(Target::Constant),
            Some(("field", path)) => {
                let unsplit = || Fault::malformed(format!("`{path}` names no record"), "write `field:RECORD.FIELD`");
                let (owner, name) = path.split_once('.').ok_or_else(unsplit)?;
                let id = record(format, owner)?;
                let fields = format[id].fields.iter().map(|field| &field.name);
                let links = format[id].links.iter().map(|link| &link.name);
                let lets = format[id].lets.iter().map(|named| &named.name);
                find("field", name, fields.chain(links).chain(lets)).map(|_| Target::Member(id, name.to_owned()))
            }
            Some((kind, name)) => Block::named(format, kind, name)
                .unwrap_or_else(|| Err(Fault::malformed(format!("a link cannot lead to `{kind}:`"), FORMS)))
                .map(Target::Item),
        }
    }

    fn page(&self, url: &str, from: Option<&str>) -> Result<Target, Fault> {
        let pages = &self.format.pages;
        let (path, anchor) = url.split_once('#').map_or((url, None), |(path, anchor)| (path, Some(anchor)));
        let name = match (path, from) {
            ("", Some(page)) => page.to_owned(),
            _ => beside(from.unwrap_or_default(), path),
        };
        let page = find("page", &name, pages.iter().map(|page| &page.name))?;
        if let Some(anchor) = anchor {
            let all = self.headings.get_or_init(|| pages.iter().map(|page| headings(&page.text)).collect());
            find("heading", anchor, all[page].iter().map(|heading| &heading.anchor))?;
        }
        Ok(Target::Page(page, anchor.map(str::to_owned)))
    }
}

/// The name of the file that `path` reaches from the file `from`.
pub fn beside(from: &str, path: &str) -> String {
    let mut parts: Vec<_> = from.split('/').collect();
    parts.pop();
    for part in path.split('/') {
        match part {
            "." => {}
            ".." if parts.last().is_some_and(|last| *last != "..") => drop(parts.pop()),
            _ => parts.push(part),
        }
    }
    parts.join("/")
}
