//! Markdown that belongs to no format: the guide, and a site's own pages.

use layoutc_spec::SchemaFile;
use layoutc_spec::prose::{self, Fault, Parsed, Piece, Problem, Resource, Target};
use pulldown_cmark::{Event, Tag, TagEnd};

/// The first page of a folder, whose links give the order of the others.
pub const CONTENTS: &str = "README.md";

/// Puts pages in reading order: the contents, the pages that it links to, and then the rest by name.
pub fn sort(pages: &mut [SchemaFile]) {
    let contents = pages.iter().find(|page| page.name == CONTENTS).map(|page| page.text.clone()).unwrap_or_default();
    pages.sort_by_cached_key(|SchemaFile { name, .. }| {
        (name != CONTENTS, contents.find(&format!("]({name})")).unwrap_or(usize::MAX), name.clone())
    });
}

/// Parses a page. `resolve` gives the target of each link that is not a web address.
pub fn parse(page: &SchemaFile, resolve: impl Fn(&str) -> Result<Target, Fault>) -> Parsed<'_> {
    let mut parsed = Parsed::default();
    let mut linked = Vec::new();
    for (event, range) in prose::events(&page.text) {
        let target = match event {
            Event::Start(Tag::Image { dest_url, .. }) => {
                Ok(Target::Resource(Resource::Image(prose::beside(&page.name, &dest_url))))
            }
            Event::Start(Tag::Link { dest_url, .. }) if prose::is_external(&dest_url) => {
                Ok(Target::External(dest_url.into_string()))
            }
            Event::Start(Tag::Link { dest_url, .. }) => resolve(&dest_url),
            Event::End(TagEnd::Link | TagEnd::Image) => {
                parsed.pieces.extend((linked.pop() == Some(true)).then_some(Piece::LinkEnd));
                continue;
            }
            event => {
                parsed.pieces.push(Piece::Markdown(event));
                continue;
            }
        };
        linked.push(target.is_ok());
        match target {
            Ok(target) => parsed.push_link(target, range),
            Err(fault) => parsed.problems.push(Problem { range, fault }),
        }
    }
    parsed
}

/// Parses one of a site's own pages, whose links lead to the other pages and into the formats.
pub fn parse_site_page(page: &SchemaFile) -> Parsed<'_> {
    parse(page, |url| match Resource::parse(url) {
        Some(resource) => Ok(Target::Resource(resource)),
        None if url.starts_with('#') => Ok(Target::Resource(Resource::SitePage(format!("{}{url}", page.name)))),
        None if !url.contains(':') => Ok(Target::Resource(Resource::SitePage(prose::beside(&page.name, url)))),
        None => Err(Fault::Malformed {
            message: format!("a page of no format cannot link to `{url}`"),
            help: "link to another page, to `format:NAME`, to `format:NAME/record:NAME`, or to `https://`".into(),
        }),
    })
}
