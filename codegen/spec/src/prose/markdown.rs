//! Markdown that can hold nothing but text and structure.

use std::collections::HashMap;
use std::ops::Range;

use pulldown_cmark::{Event, LinkType, Options, Parser, Tag, TagEnd, TextMergeWithOffset};

/// A heading of a page.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Heading {
    /// 1 for `#`, 2 for `##`, and so on.
    pub depth: usize,
    /// Its words.
    pub text: String,
    /// What follows `#` in a link to it: as on GitHub, and unique in its page.
    pub anchor: String,
}

/// The events of `text`, with their bytes. Raw HTML has become text, an image that is not a local picture has
/// become a link, and neighbouring pieces of text are one.
pub fn events(text: &str) -> impl Iterator<Item = (Event<'_>, Range<usize>)> {
    let skipped = text.len() - text.trim_start_matches('\u{FEFF}').len();
    let parser = Parser::new_ext(&text[skipped..], Options::ENABLE_TABLES | Options::ENABLE_STRIKETHROUGH);
    let mut image_ends = Vec::new();
    TextMergeWithOffset::new(
        parser
            .into_offset_iter()
            .map(move |(event, range)| (sanitize(event, &mut image_ends), range.start + skipped..range.end + skipped)),
    )
}

/// The extensions of the pictures that a page can show.
const IMAGE_EXTENSIONS: [&str; 7] = ["avif", "gif", "jpeg", "jpg", "png", "svg", "webp"];

fn is_local_image(url: &str) -> bool {
    let extension = url.rsplit_once('.').unwrap_or_default().1;
    !url.contains(':') && IMAGE_EXTENSIONS.iter().any(|known| extension.eq_ignore_ascii_case(known))
}

/// `image_ends` holds the tag that ends each open image, which depends on whether it stayed an image.
fn sanitize<'a>(event: Event<'a>, image_ends: &mut Vec<TagEnd>) -> Event<'a> {
    match event {
        Event::Start(Tag::Image { ref dest_url, .. }) if is_local_image(dest_url) => {
            image_ends.push(TagEnd::Image);
            event
        }
        Event::Html(html) | Event::InlineHtml(html) => Event::Text(html),
        Event::SoftBreak => Event::Text("\n".into()),
        Event::Start(Tag::HtmlBlock) => Event::Start(Tag::Paragraph),
        Event::End(TagEnd::HtmlBlock) => Event::End(TagEnd::Paragraph),
        Event::Start(Tag::Image { link_type, dest_url, title, id }) => {
            image_ends.push(TagEnd::Link);
            Event::Start(Tag::Link { link_type, dest_url, title, id })
        }
        Event::Start(Tag::Link { link_type: LinkType::Email, dest_url, title, id }) => {
            let dest_url = format!("mailto:{dest_url}").into();
            Event::Start(Tag::Link { link_type: LinkType::Autolink, dest_url, title, id })
        }
        Event::End(TagEnd::Image) => Event::End(image_ends.pop().unwrap_or(TagEnd::Link)),
        event => event,
    }
}

/// Whether a link leads out of the site by a scheme that runs nothing.
pub fn is_external(url: &str) -> bool {
    ["https://", "http://", "mailto:"].iter().any(|scheme| url.starts_with(scheme))
}

/// The headings of `text`, in order. The first is a page's title.
pub fn headings(text: &str) -> Vec<Heading> {
    let mut found = Vec::new();
    let mut open = None;
    let mut uses = HashMap::new();
    for (event, _) in events(text) {
        match (event, &mut open) {
            (Event::Start(Tag::Heading { .. }), _) => open = Some(String::new()),
            (Event::Text(words) | Event::Code(words), Some(text)) => text.push_str(&words),
            (Event::End(TagEnd::Heading(level)), _) => {
                let text = open.take().unwrap_or_default();
                found.push(Heading { depth: level as usize, anchor: unique(slug(&text), &mut uses), text });
            }
            _ => {}
        }
    }
    found
}

fn slug(text: &str) -> String {
    let kept = text.chars().filter(|&letter| letter.is_alphanumeric() || matches!(letter, ' ' | '-' | '_'));
    let slug: String = kept.flat_map(char::to_lowercase).collect();
    if slug.is_empty() { "section".into() } else { slug.replace(' ', "-") }
}

fn unique(slug: String, uses: &mut HashMap<String, usize>) -> String {
    let mut anchor = slug.clone();
    while uses.contains_key(&anchor) {
        let count = uses.entry(slug.clone()).or_default();
        *count += 1;
        anchor = format!("{slug}-{count}");
    }
    uses.insert(anchor.clone(), 0);
    anchor
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn anchors_are_unique_and_keep_any_script() {
        let found = headings("\u{FEFF}# The `first` one!\r\n## 頂点\n## A\n## A-1\n## A\n## ?");
        let anchors: Vec<_> = found.iter().map(|heading| heading.anchor.as_str()).collect();
        assert_eq!(anchors, ["the-first-one", "頂点", "a", "a-1", "a-2", "section"]);
    }
}
