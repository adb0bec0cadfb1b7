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

/// A page with the `title` of its front matter as a heading, in place of that front matter. Each line keeps its number.
pub fn without_front_matter(text: String) -> String {
    let lines: Vec<_> = text.trim_start_matches('\u{FEFF}').lines().collect();
    let is_rule = |line: &&str| line.trim_end() == "---";
    let Some(len) = lines.first().filter(|line| is_rule(line)).and_then(|_| lines[1..].iter().position(is_rule)) else {
        return text;
    };
    let body = lines[len + 2..].join("\n");
    let title = lines[1..=len].iter().find_map(|line| line.strip_prefix("title:")).map(str::trim);
    let heading = title.filter(|_| !body.trim_start().starts_with("# ")).map(|title| {
        // YAML's double quotes are those of JSON.
        let title: String = serde_json::from_str(title).unwrap_or_else(|_| title.trim_matches('\'').replace("''", "'"));
        let escaped =
            title.chars().flat_map(|letter| letter.is_ascii_punctuation().then_some('\\').into_iter().chain([letter]));
        format!("# {}", escaped.collect::<String>())
    });
    heading.unwrap_or_default() + &"\n".repeat(len + 2) + &body
}

/// The file that a path in the page `from` names. One that starts with a slash starts at the folder of the pages.
fn file_at(from: &str, path: &str) -> String {
    path.strip_prefix('/').map_or_else(|| prose::beside(from, path), |path| prose::beside("", path))
}

/// Parses a page. `resolve` gives the target of each link that is not a web address.
pub fn parse(page: &SchemaFile, resolve: impl Fn(&str) -> Result<Target, Fault>) -> Parsed<'_> {
    let mut parsed = Parsed::default();
    let mut linked = Vec::new();
    for (event, range) in prose::events(&page.text) {
        let target = match event {
            Event::Start(Tag::Image { dest_url, .. }) => {
                Ok(Target::Resource(Resource::Image(file_at(&page.name, &dest_url))))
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
        None if !url.contains(':') => Ok(Target::Resource(Resource::SitePage(file_at(&page.name, url)))),
        None => Err(Fault::Malformed {
            message: format!("a page of no format cannot link to `{url}`"),
            help: "link to another page, to `format:NAME`, to `format:NAME/record:NAME`, or to `https://`".into(),
        }),
    })
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn front_matter_gives_its_title_and_keeps_the_lines_in_place() {
        let page =
            |title: &str| without_front_matter(format!("\u{FEFF}---\r\ntitle: {title}\r\ndraft: true\r\n---\r\nText"));
        assert_eq!(page("Terms"), "# Terms\n\n\n\nText");
        assert_eq!(prose::headings(&page(r#""A: *b* \"c\"""#))[0].text, r#"A: *b* "c""#);
        assert_eq!(prose::headings(&page("'It''s'"))[0].text, "It's");
        assert_eq!(without_front_matter("---\ntitle: A\n---\n# B".into()), "\n\n\n# B");
        assert_eq!(without_front_matter("---\nA rule".into()), "---\nA rule");
    }

    #[test]
    fn a_path_with_a_slash_starts_at_the_folder_of_the_pages() {
        let page = SchemaFile { name: "more/a.md".into(), text: "![](/art/x.png) [b](/b.md) [c](c.md)".into() };
        let resources = Vec::from_iter(parse_site_page(&page).resources.into_iter().map(|(_, resource)| resource));
        let [image, b, c] = ["art/x.png", "b.md", "more/c.md"].map(String::from);
        assert_eq!(resources, [Resource::Image(image), Resource::SitePage(b), Resource::SitePage(c)]);
    }
}
