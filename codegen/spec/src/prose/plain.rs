//! Prose for places that know no schema: rustdoc, terminals and search.

use pulldown_cmark::{Event, Tag, TagEnd};

use super::{Mark, Piece, Reader, Target};
use crate::{Format, names};

/// A note's words on one line, with no markup.
pub fn text(format: &Format, note: &str) -> String {
    let mut all = String::new();
    for piece in Reader::new(format).parse(note, None).pieces {
        match piece {
            Piece::Markdown(Event::Text(words) | Event::Code(words)) => all.push_str(&words),
            Piece::Markdown(Event::End(TagEnd::Emphasis | TagEnd::Strong | TagEnd::Strikethrough)) => {}
            Piece::Markdown(Event::End(_) | Event::HardBreak | Event::Start(Tag::Item)) => all.push(' '),
            _ => {}
        }
    }
    printable(&all.split_whitespace().collect::<Vec<_>>().join(" "))
}

/// A note as Markdown that is safe in rustdoc: it has no directive, schema link, raw HTML or doctest.
pub fn plain(format: &Format, note: &str) -> String {
    let mut writer = Writer::default();
    let mut links = Vec::new();
    for piece in Reader::new(format).parse(note, None).pieces {
        match piece {
            Piece::Markdown(event) => writer.event(event),
            Piece::Link(Target::External(url)) => {
                writer.write("[");
                writer.in_link = true;
                links.push(Some(url.replace(['<', '>', '\\', '\n'], "")));
            }
            Piece::Link(_) => links.push(None),
            Piece::LinkEnd => {
                if let Some(Some(url)) = links.pop() {
                    writer.write(&format!("](<{url}>)"));
                    writer.in_link = false;
                }
            }
            Piece::Mark(mark) => writer.words(&format!("({})", describe(format, &mark))),
            Piece::Block(_) => {}
        }
    }
    printable(writer.out.trim_end())
}

fn describe(format: &Format, mark: &Mark) -> String {
    let games = mark.games.iter().map(|game| format.games[game].clone());
    let sources = mark.sources.iter().map(|source| format.sources[source].name.clone());
    [names::type_name(mark.level.name())].into_iter().chain(games).chain(sources).collect::<Vec<_>>().join(", ")
}

/// Control characters would reach terminals, and rustc refuses those that turn the direction of text.
fn printable(text: &str) -> String {
    text.replace('\t', "    ").lines().map(crate::printable).collect::<Vec<_>>().join("\n")
}

/// Writes Markdown with one line to a paragraph. Quotations and headings become paragraphs.
#[derive(Default)]
struct Writer {
    out: String,
    /// The line ends that are due before more is written.
    breaks: usize,
    /// The marker of each open list.
    lists: Vec<&'static str>,
    /// The indentation of the open list items.
    indent: usize,
    at_item_start: bool,
    columns: usize,
    in_code: bool,
    in_link: bool,
}

impl Writer {
    fn event(&mut self, event: Event) {
        match event {
            Event::Text(code) if self.in_code => {
                let fence = fence(&code, 3);
                for line in [&*format!("{fence}text")].into_iter().chain(code.lines()).chain([&*fence]) {
                    self.write(&line.replace('\r', ""));
                    self.gap(1);
                }
            }
            Event::Text(words) => self.words(&words),
            Event::Code(code) => {
                let (fence, pad) = (fence(&code, 1), if code.contains('`') { " " } else { "" });
                let code = if self.columns > 0 { code.replace('|', "\\|") } else { code.into_string() };
                // Three backticks at the start of a line could open a block.
                if fence.len() < 3 { self.write(&format!("{fence}{pad}{code}{pad}{fence}")) } else { self.words(&code) }
            }
            Event::HardBreak => self.write(" "),
            Event::Start(Tag::Emphasis) | Event::End(TagEnd::Emphasis) => self.write("*"),
            Event::Start(Tag::Strong) | Event::End(TagEnd::Strong) => self.write("**"),
            Event::Start(Tag::CodeBlock(_)) | Event::End(TagEnd::CodeBlock) => {
                self.in_code = !self.in_code;
                self.gap(2);
            }
            Event::Start(Tag::List(first)) => self.lists.push(if first.is_some() { "1. " } else { "- " }),
            Event::End(TagEnd::List(_)) => {
                self.lists.pop();
                self.gap(2);
            }
            Event::Start(Tag::Item) => {
                let marker = self.lists.last().copied().unwrap_or_default();
                self.gap(1);
                self.write(marker);
                self.indent += marker.len();
                self.at_item_start = true;
            }
            Event::End(TagEnd::Item) => {
                self.indent -= self.lists.last().map_or(0, |marker| marker.len());
                self.at_item_start = false;
            }
            Event::Start(Tag::Table(columns)) => {
                self.columns = columns.len();
                self.gap(2);
            }
            Event::Start(Tag::TableHead | Tag::TableRow) => {
                self.gap(1);
                self.write("|");
            }
            Event::End(TagEnd::TableCell) => self.write("|"),
            Event::End(TagEnd::TableHead) => {
                self.gap(1);
                self.write(&format!("|{}", "---|".repeat(self.columns)));
            }
            Event::End(TagEnd::Table) => {
                self.columns = 0;
                self.gap(2);
            }
            Event::Start(Tag::Paragraph | Tag::Heading { .. }) | Event::End(TagEnd::Paragraph | TagEnd::Heading(_)) => {
                self.gap(2);
            }
            _ => {}
        }
    }

    fn gap(&mut self, breaks: usize) {
        if !self.at_item_start && !self.out.is_empty() {
            self.breaks = self.breaks.max(breaks);
        }
    }

    fn write(&mut self, markdown: &str) {
        if self.breaks > 0 {
            self.out += &"\n".repeat(std::mem::take(&mut self.breaks));
            self.out += &" ".repeat(self.indent);
        }
        self.at_item_start = false;
        self.out += markdown;
    }

    fn words(&mut self, words: &str) {
        let mut starts_line = self.breaks > 0 || self.at_item_start || self.out.is_empty();
        let words = if starts_line { words.trim_start() } else { words };
        for (index, word) in words.split(char::is_whitespace).enumerate() {
            if index > 0 {
                self.write(" ");
            }
            match word.find("http://").or(word.find("https://")) {
                Some(at) if !self.in_link && !word.contains(['<', '>', '|']) => {
                    let url = word[at..].trim_end_matches(['.', ',', ';', ':', ')']);
                    let (before, after) = (escape(&word[..at], starts_line), &word[at + url.len()..]);
                    self.write(&format!("{before}<{url}>{after}"));
                }
                _ => self.write(&escape(word, starts_line)),
            }
            starts_line = false;
        }
    }
}

fn escape(word: &str, starts_line: bool) -> String {
    let mut escaped = String::new();
    let is_number = |text: &str| text.bytes().all(|byte| byte.is_ascii_digit());
    for (at, letter) in word.char_indices() {
        let (before, after) = (&word[..at], &word[at + letter.len_utf8()..]);
        let special = match letter {
            '\\' | '`' | '*' | '[' | ']' | '<' | '|' | '~' | '&' => true,
            '_' => !(before.ends_with(char::is_alphanumeric) && after.starts_with(char::is_alphanumeric)),
            '#' | '>' | '-' | '+' => starts_line && at == 0,
            '.' | ')' => starts_line && after.is_empty() && is_number(before),
            _ => false,
        };
        escaped.extend(special.then_some('\\').into_iter().chain([letter]));
    }
    escaped
}

/// More backticks than `code` has in a row.
fn fence(code: &str, least: usize) -> String {
    "`".repeat(code.split(|letter| letter != '`').map(|run| run.len() + 1).fold(least, usize::max))
}
