//! Rewrites a page's Markdown with our directives and links.

use std::ops::Range;

use layoutc_spec::Level;
use layoutc_spec::prose::{events, is_external};
use pulldown_cmark::{Event, LinkType, Tag, TagEnd};

use super::badge::{self, Badge, Mark};
use super::credits::Credits;
use super::page::{Page, Part};
use super::site::Site;
use crate::Note;
use crate::text::{address, code, escape, link, paragraphs, title_case};

/// Some bytes of a text, and what takes their place.
type Edit = (Range<usize>, String);

/// Writes the prose of one page.
pub struct Writer<'a> {
    site: &'a Site<'a>,
    index: usize,
    pub page: &'a Page,
    /// Those of the page's format. A page of no format can have no directives, so its badges become words.
    pub credits: Option<&'a mut Credits>,
    pub notes: Vec<Note>,
}

impl<'a> Writer<'a> {
    pub fn new(site: &'a Site<'a>, index: usize, credits: Option<&'a mut Credits>) -> Self {
        Self { site, index, page: &site.pages[index], credits, notes: Vec::new() }
    }

    pub fn note(&mut self, line: usize, message: impl Into<String>) {
        self.notes.push(Note::new(&self.page.file, line, message));
    }

    /// The whole of a page that belongs to no format.
    pub fn loose_page(&mut self) -> String {
        let page = self.page;
        let mut blocks = Vec::from_iter(self.heading());
        blocks.push(escape(&page.front.description));
        for part in &page.parts {
            match part {
                Part::Prose { line, text } => blocks.push(self.rewrite(text, *line)),
                Part::Question { line, title, text } => {
                    blocks.push(self.rewrite(&format!("**Open question:** {title}\n{text}"), *line));
                }
                Part::Table(_) => unreachable!("a page with a table has a format"),
            }
        }
        blocks.extend([self.list("Sources", &page.front.sources), self.implementations()]);
        paragraphs(blocks) + "\n"
    }

    /// The heading that goes above the page, unless it starts with one.
    pub fn heading(&self) -> Option<String> {
        self.page.first_heading().is_none().then(|| format!("# {}", escape(&self.page.title())))
    }

    /// The section that lists the front matter's `implementations`.
    pub fn implementations(&self) -> String {
        self.list("Implementations", &self.page.front.implementations)
    }

    fn list(&self, heading: &str, works: &[super::front_matter::Source]) -> String {
        let items = works.iter().map(|work| {
            let name = literal(&work.name);
            let name = if is_external(&work.url) { link(&name, &work.url) } else { name + " " + &literal(&work.url) };
            format!("\n- {}", format!("{name} {}", literal(&work.note)).trim())
        });
        if works.is_empty() { String::new() } else { format!("## {heading}\n{}", items.collect::<String>()) }
    }

    /// Some Markdown that starts at `line`, in our dialect.
    pub fn rewrite(&mut self, text: &str, line: usize) -> String {
        if !text.contains([':', '[', '<', '{', '&']) {
            return text.into();
        }
        let text = apply(text, self.links_and_braces(text, line));
        let badges = badge::find(&text).into_iter().map(|(range, badge)| (range, self.badge(badge))).collect();
        apply(&text, badges)
    }

    /// Points each link at its page's new place, and keeps any `{{` from being read as a directive.
    fn links_and_braces(&mut self, text: &str, line: usize) -> Vec<Edit> {
        let line_ends: Vec<_> = text.match_indices('\n').map(|(at, _)| at).collect();
        let mut edits = Vec::new();
        // For each open link, what replaces its closing bracket and its address.
        let mut closings: Vec<Option<String>> = Vec::new();
        let mut inner_end = 0;
        let mut is_in_code = false;
        for (event, range) in events(text) {
            let line = line + line_ends.partition_point(|&end| end < range.start);
            match event {
                Event::Start(Tag::Link { dest_url, .. }) if is_external(&dest_url) => closings.push(None),
                Event::Start(ref tag @ (Tag::Link { ref dest_url, .. } | Tag::Image { ref dest_url, .. })) => {
                    let is_image = text[range.start..].starts_with('!');
                    let target = self.target(dest_url, matches!(tag, Tag::Image { .. }), line);
                    inner_end = range.start + 1 + usize::from(is_image);
                    edits.extend(target.is_none().then(|| (range.start..inner_end, String::new())));
                    closings.push(Some(target.map(|target| format!("]({target})")).unwrap_or_default()));
                    continue;
                }
                Event::End(TagEnd::Link | TagEnd::Image) => {
                    edits.extend(closings.pop().flatten().map(|closing| (inner_end..range.end, closing)));
                }
                Event::Start(Tag::CodeBlock(_)) | Event::End(TagEnd::CodeBlock) => is_in_code = !is_in_code,
                Event::Text(words) if words.contains("{{") && !is_in_code => {
                    let written = &text[range.clone()];
                    let is_as_written = written == &*words && !text[..range.start].ends_with('\\');
                    let start = range.start - usize::from(text[..range.start].ends_with('\\'));
                    edits.push((
                        start..range.end,
                        if is_as_written { written.replace("{{", "`{{`") } else { literal(&words) },
                    ));
                }
                _ => {}
            }
            inner_end = range.end;
        }
        edits
    }

    fn target(&mut self, url: &str, is_image: bool, line: usize) -> Option<String> {
        let image = || Some((self.site.image(self.index, url)?, true));
        let Some((target, has_heading)) = (if is_image { image() } else { self.site.link(self.index, url) }) else {
            let what = if is_image { "the image" } else { "the link to" };
            self.note(line, format!("{what} `{url}` is not part of this import, so only its words are kept"));
            return None;
        };
        if !has_heading {
            self.note(line, format!("the heading of `{url}` was not found, so the link leads to the top of its page"));
        }
        Some(target)
    }

    fn badge(&mut self, badge: Badge) -> String {
        match (badge, &mut self.credits) {
            (Badge::Scope(words, games), _) => format!("*({words} {})*", self.titles(&games)),
            (Badge::Mark(Mark { level, scope, games }), Some(credits)) => {
                let mut words = vec![level.name().to_owned()];
                words.extend(games.iter().map(|game| credits.game(game)));
                if level == Level::Sourced {
                    words.extend(credits.sources(&scope, self.page));
                }
                let scope =
                    if scope.is_empty() || level == Level::Sourced { String::new() } else { format!(" ({scope})") };
                format!("{{{{{}}}}}{scope}", words.join(" "))
            }
            (Badge::Mark(Mark { level, scope, games }), None) => {
                let parts = [title_case(level.name()), self.titles(&games), scope];
                format!("*({})*", Vec::from_iter(parts.into_iter().filter(|part| !part.is_empty())).join("; "))
            }
        }
    }

    fn titles(&self, games: &[String]) -> String {
        let known = |game: &str| self.credits.as_ref()?.title(game).cloned();
        let titles = games.iter().map(|game| literal(&known(game).unwrap_or_else(|| title_case(game))));
        titles.collect::<Vec<_>>().join(", ")
    }
}

/// Plain text as Markdown in which nothing is a directive. Only code keeps `{{` from being one.
pub fn literal(text: &str) -> String {
    if text.contains("{{") { code(text) } else { escape(text) }
}

/// The text with an address in each link that refers to a definition, since the two may end up in different files.
pub fn inline_references(text: &str) -> String {
    let edit = |(event, range): (Event, Range<usize>)| {
        let Event::Start(Tag::Link { link_type, dest_url, .. } | Tag::Image { link_type, dest_url, .. }) = event else {
            return None;
        };
        let label = match link_type {
            LinkType::Reference => range.start + text[range.clone()].rfind('[')?..range.end,
            LinkType::Collapsed if text[range.clone()].ends_with("[]") => range.end - 2..range.end,
            LinkType::Collapsed => range.end..range.end + 2,
            LinkType::Shortcut => range.end..range.end,
            _ => return None,
        };
        // A label may run over several lines, and the lines after it must keep their numbers.
        let line_ends = "\n".repeat(text.get(label.clone())?.matches('\n').count());
        Some((label, format!("({}{line_ends})", address(&dest_url))))
    };
    let mut edits: Vec<_> = events(text).filter_map(edit).collect();
    edits.sort_by_key(|(range, _)| range.start);
    apply(text, edits)
}

/// The text with its edits, which are in order.
fn apply(text: &str, edits: Vec<Edit>) -> String {
    let mut edited = String::new();
    let mut copied = 0;
    for (range, replacement) in edits {
        edited.extend([text.get(copied..range.start).unwrap_or_default(), &replacement]);
        copied = copied.max(range.end);
    }
    edited + text.get(copied..).unwrap_or_default()
}
