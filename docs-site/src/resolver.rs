//! The URLs of what prose refers to outside its own format: images, other formats and the site's own pages.

use layoutc_spec::Format;
use layoutc_spec::prose::{self, Fault, Reader, Resource, Target};
use percent_encoding::percent_decode_str;

use crate::url;
use crate::wiki::{Image, Wiki};

/// Finds resources among all that one site holds.
pub struct Resolver<'a> {
    pub wiki: &'a Wiki,
    formats: Vec<(&'a Format, Reader<'a>)>,
    /// The anchors of the headings of each of the wiki's pages.
    anchors: Vec<Vec<String>>,
}

impl<'a> Resolver<'a> {
    pub fn new(formats: &'a [Format], wiki: &'a Wiki) -> Self {
        let anchors = |text| prose::headings(text).into_iter().map(|heading| heading.anchor).collect();
        Self {
            wiki,
            formats: formats.iter().map(|format| (format, Reader::new(format))).collect(),
            anchors: wiki.pages.iter().map(|page| anchors(&page.text)).collect(),
        }
    }

    /// The URL of a resource, as seen from a page of the format `from`, or from a page of no format.
    ///
    /// A site may be built from a part of a wiki, such as one format. A resource in the rest is no fault, and gives
    /// `None`.
    pub fn url(&self, resource: &Resource, from: Option<&Format>) -> Result<Option<String>, Fault> {
        let path = match resource {
            Resource::Image(path) => match self.wiki.images.get(&(from.map(|from| from.name.clone()), path.clone())) {
                Some(Image::Inline(url)) => return Ok(Some(url.clone())),
                Some(Image::File { path, .. }) => Some(path.clone()),
                None => None,
            },
            Resource::Format { name, link } => self.in_format(name, link.as_deref())?,
            Resource::SitePage(_) if self.wiki.pages.is_empty() => None,
            Resource::SitePage(link) => Some(self.site_page(link)?),
        };
        let root = url::root(&from.map_or(url::PAGES.to_owned(), url::folder));
        Ok(path.map(|path| root + &path))
    }

    fn in_format(&self, name: &str, link: Option<&str>) -> Result<Option<String>, Fault> {
        let Some((format, reader)) = self.formats.iter().find(|(format, _)| format.name == name) else {
            return Ok(None);
        };
        let page = match link.map(|link| reader.target(link, None)).transpose()? {
            None => url::OVERVIEW.to_owned(),
            Some(Target::External(_) | Target::Resource(_)) => {
                let message = format!("this is no place in the format `{name}`");
                return Err(Fault::Malformed { message, help: format!("write `format:{name}/record:NAME`") });
            }
            Some(target) => url::target(format, &target, &[]),
        };
        Ok(Some(url::folder(format) + &page))
    }

    fn site_page(&self, link: &str) -> Result<String, Fault> {
        let link = percent_decode_str(link).decode_utf8_lossy();
        let (name, anchor) = link.split_once('#').map_or((&*link, None), |(name, anchor)| (name, Some(anchor)));
        let page = prose::find("page", name, self.wiki.pages.iter().map(|page| &page.name))?;
        let path = format!("{}{}", url::PAGES, url::page(name));
        let Some(anchor) = anchor else { return Ok(path) };
        prose::find("heading", anchor, self.anchors[page].iter()).map(|_| format!("{path}#{anchor}"))
    }
}
