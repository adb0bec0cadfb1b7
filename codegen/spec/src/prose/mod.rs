//! The Markdown of pages and notes, with its directives and its links into the schema.

mod directive;
mod markdown;
mod plain;
mod target;
#[cfg(test)]
mod tests;

use std::cell::OnceCell;
use std::ops::Range;

use pulldown_cmark::{Event, Tag, TagEnd};

pub use directive::{Block, Mark, spell, thousands};
pub use markdown::{Heading, events, headings, is_external};
pub use plain::{plain, text};
pub use target::{Resource, Target, beside};

use crate::{Format, did_you_mean};
use directive::Directive;

/// A part of some prose. It is never raw HTML or an unchecked link.
#[derive(Clone, Debug, PartialEq)]
pub enum Piece<'a> {
    /// Ordinary Markdown. A directive that stands for a number has become text.
    Markdown(Event<'a>),
    /// The start of a link or of an image, which runs to the next [`Piece::LinkEnd`].
    Link(Target),
    /// The end of a link.
    LinkEnd,
    /// How well the sentence before it is known.
    Mark(Mark),
    /// An item that a page places between its paragraphs.
    Block(Block),
}

/// A mistake in some prose.
#[derive(Clone, Debug, PartialEq)]
pub struct Problem {
    /// The bytes of the directive or link.
    pub range: Range<usize>,
    /// What is wrong with it.
    pub fault: Fault,
}

/// What can be wrong with a directive or a link.
#[derive(Clone, Debug, PartialEq)]
pub enum Fault {
    /// It names something that does not exist.
    Unknown {
        /// What was looked for, such as "record".
        kind: &'static str,
        /// The name as written.
        name: String,
        /// The names that there are.
        known: Vec<String>,
    },
    /// It is written wrongly.
    Malformed {
        /// What is wrong.
        message: String,
        /// How to mend it.
        help: String,
    },
}

/// Prose, taken apart. A faulty directive or link stays in it as text.
#[derive(Clone, Debug, Default)]
pub struct Parsed<'a> {
    /// Its parts, in order.
    pub pieces: Vec<Piece<'a>>,
    /// Its mistakes.
    pub problems: Vec<Problem>,
    /// What it refers to outside its format, each with the bytes of the link or image.
    pub resources: Vec<(Range<usize>, Resource)>,
}

/// Reads the prose of one format.
pub struct Reader<'f> {
    format: &'f Format,
    /// Those of each page.
    headings: OnceCell<Vec<Vec<Heading>>>,
}

impl<'f> Reader<'f> {
    /// A reader of prose that refers to `format`.
    pub fn new(format: &'f Format) -> Self {
        Self { format, headings: OnceCell::new() }
    }

    /// Takes `text` apart. `page` is the name of the page that it is, or `None` for a note.
    pub fn parse<'a>(&self, text: &'a str, page: Option<&str>) -> Parsed<'a> {
        let mut parsed = Parsed::default();
        let mut open = Vec::new();
        let mut linked = Vec::new();
        for (event, range) in events(text) {
            match event {
                Event::Start(Tag::Link { dest_url, .. }) => {
                    let target = self.target(&dest_url, page);
                    linked.push(target.is_ok());
                    open.push(TagEnd::Link);
                    match target {
                        Ok(target) => parsed.push_link(target, range),
                        Err(fault) => parsed.problems.push(Problem { range, fault }),
                    }
                }
                Event::Start(Tag::Image { dest_url, .. }) => {
                    linked.push(true);
                    open.push(TagEnd::Image);
                    let path = beside(page.unwrap_or_default(), &dest_url);
                    parsed.push_link(Target::Resource(Resource::Image(path)), range);
                }
                Event::End(TagEnd::Link | TagEnd::Image) => {
                    open.pop();
                    parsed.pieces.extend((linked.pop() == Some(true)).then_some(Piece::LinkEnd));
                }
                Event::Text(words) if words.contains("{{") && open.last() != Some(&TagEnd::CodeBlock) => {
                    let in_page = page.is_some() && open == [TagEnd::Paragraph];
                    self.split(&words, text, range, in_page, &mut parsed);
                }
                Event::End(TagEnd::Paragraph) => {
                    open.pop();
                    parsed.end_paragraph();
                }
                event => {
                    match &event {
                        Event::Start(tag) => open.push(tag.to_end()),
                        Event::End(_) => drop(open.pop()),
                        _ => {}
                    }
                    parsed.pieces.push(Piece::Markdown(event));
                }
            }
        }
        parsed
    }

    /// Finds the directives in `words`, which `range` of `source` spells.
    fn split(&self, mut words: &str, source: &str, range: Range<usize>, in_page: bool, parsed: &mut Parsed) {
        let mut cursor = range.start;
        while let Some((before, rest)) = words.split_once("{{")
            && let Some((inside, after)) = rest.split_once("}}")
        {
            let start = source[cursor..range.end].find("{{").map_or(cursor, |at| cursor + at);
            cursor = source[start..range.end].find("}}").map_or(range.end, |at| start + at + 2);
            parsed.push_text(before);
            let alone = || {
                let blank = |line: Option<&str>| line.is_none_or(|line| line.trim().is_empty());
                blank(source[..start].rsplit('\n').next()) && blank(source[cursor..].split('\n').next())
            };
            let directive = Directive::parse(self.format, inside).and_then(|directive| match directive {
                Directive::Block(_) if !(in_page && alone()) => Err(Fault::malformed(
                    "an item cannot be placed here",
                    "put it on a line of its own in a page, outside any list, or link to it: `[text](record:name)`",
                )),
                directive => Ok(directive),
            });
            match directive {
                Ok(Directive::Text(text)) => parsed.push_text(&text),
                Ok(Directive::Mark(mark)) => parsed.pieces.push(Piece::Mark(mark)),
                Ok(Directive::Block(block)) => {
                    parsed.end_paragraph();
                    parsed.pieces.extend([Piece::Block(block), Piece::Markdown(Event::Start(Tag::Paragraph))]);
                }
                Err(fault) => {
                    parsed.push_text(&["{{", inside, "}}"].concat());
                    parsed.problems.push(Problem { range: start..cursor, fault });
                }
            }
            words = after;
        }
        parsed.push_text(words);
    }
}

impl Parsed<'_> {
    /// Starts a link or an image, which is spelled by the bytes `range`.
    pub fn push_link(&mut self, target: Target, range: Range<usize>) {
        if let Target::Resource(resource) = &target {
            self.resources.push((range, resource.clone()));
        }
        self.pieces.push(Piece::Link(target));
    }

    /// A problem for each resource that `check` refuses.
    pub fn resource_problems(&self, mut check: impl FnMut(&Resource) -> Result<(), Fault>) -> Vec<Problem> {
        let checked = self.resources.iter().map(|(range, resource)| (range.clone(), check(resource)));
        checked.filter_map(|(range, result)| Some(Problem { range, fault: result.err()? })).collect()
    }

    fn at_paragraph_start(&self) -> bool {
        self.pieces.last() == Some(&Piece::Markdown(Event::Start(Tag::Paragraph)))
    }

    fn push_text(&mut self, text: &str) {
        let text = if self.at_paragraph_start() { text.trim_start() } else { text };
        if !text.is_empty() {
            self.pieces.push(Piece::Markdown(Event::Text(text.to_owned().into())));
        }
    }

    /// Placing an item cuts a paragraph in two, and either half may be empty.
    fn end_paragraph(&mut self) {
        if self.at_paragraph_start() {
            self.pieces.pop();
        } else {
            self.pieces.push(Piece::Markdown(Event::End(TagEnd::Paragraph)));
        }
    }
}

impl Fault {
    /// The message and the help of an error.
    pub fn explain(self) -> (String, String) {
        match self {
            Self::Unknown { kind, name, known } => {
                (format!("there is no {kind} `{name}`"), did_you_mean(&name, known.iter().map(String::as_str)))
            }
            Self::Malformed { message, help } => (message, help),
        }
    }

    fn malformed(message: impl Into<String>, help: impl Into<String>) -> Self {
        Self::Malformed { message: message.into(), help: help.into() }
    }
}

/// The position of `name` among `names`. `kind` says what is looked for, such as "page".
pub fn find<'n>(
    kind: &'static str,
    name: &str,
    names: impl Iterator<Item = &'n String> + Clone,
) -> Result<usize, Fault> {
    let unknown = || Fault::Unknown { kind, name: name.to_owned(), known: names.clone().cloned().collect() };
    names.clone().position(|known| known == name).ok_or_else(unknown)
}
