//! Writes a schema's prose as Markdown that any site can show: no directive, no link of ours and no HTML.

use layoutc_spec::prose::{Block, Mark, Piece, Target};
use pulldown_cmark::{Alignment, CodeBlockKind, Event, Tag};

use crate::text::{code, escape, fenced, link};

/// What the parts of some prose become.
pub trait Context {
    /// The address of a link. With none, only its words are kept.
    fn url(&self, target: &Target) -> Option<String>;
    fn mark(&self, mark: &Mark) -> String;
    fn block(&self, block: Block) -> String;
}

/// An element that has started and not yet ended.
#[derive(Default)]
struct Open<'a> {
    tag: Option<Tag<'a>>,
    url: Option<String>,
    /// The Markdown of what it holds so far.
    text: String,
    /// How many items it has so far, if it is a list.
    items: u64,
}

/// The pieces as Markdown.
pub fn write(pieces: Vec<Piece>, context: &impl Context) -> String {
    let mut outer: Vec<Open> = Vec::new();
    let mut open = Open::default();
    for piece in pieces {
        match piece {
            Piece::Markdown(Event::Start(tag)) => {
                outer.push(std::mem::replace(&mut open, Open { tag: Some(tag), ..Open::default() }));
            }
            Piece::Link(target) => {
                outer.push(std::mem::replace(&mut open, Open { url: context.url(&target), ..Open::default() }));
            }
            Piece::Markdown(Event::End(_)) | Piece::LinkEnd => {
                let ended = std::mem::replace(&mut open, outer.pop().unwrap_or_default());
                open.take(ended);
            }
            Piece::Markdown(Event::Text(words)) if matches!(open.tag, Some(Tag::CodeBlock(_))) => open.text += &words,
            Piece::Markdown(Event::Text(words)) => open.text += &escape(&words),
            Piece::Markdown(Event::Code(words)) => open.text += &code(&words),
            Piece::Markdown(Event::HardBreak) => open.text += "\\\n",
            Piece::Markdown(Event::Rule) => open.push_block("***"),
            Piece::Markdown(_) => {}
            Piece::Mark(mark) => open.text += &context.mark(&mark),
            Piece::Block(block) => open.push_block(&context.block(block)),
        }
    }
    open.text.trim().into()
}

impl Open<'_> {
    fn push_block(&mut self, block: &str) {
        self.text.truncate(self.text.trim_end().len());
        self.text.extend([if self.text.is_empty() { "" } else { "\n\n" }, block.trim_end(), "\n\n"]);
    }

    /// Adds an element that has ended.
    fn take(&mut self, Open { tag, url, text, .. }: Open) {
        let Some(tag) = tag else {
            self.text += &url.map_or_else(|| text.clone(), |url| link(&text, &url));
            return;
        };
        match tag {
            Tag::Emphasis => self.text += &format!("*{text}*"),
            Tag::Strong => self.text += &format!("**{text}**"),
            Tag::Strikethrough => self.text += &format!("~~{text}~~"),
            Tag::Heading { level, .. } => {
                self.push_block(&format!("{} {}", "#".repeat(level as usize), one_line(&text)))
            }
            Tag::BlockQuote(_) => self.push_block(&format!("> {}", text.trim().replace('\n', "\n> "))),
            Tag::CodeBlock(CodeBlockKind::Fenced(language)) => {
                self.push_block(&fenced(
                    &text,
                    language.split(|letter: char| !letter.is_alphanumeric()).next().unwrap_or_default(),
                ));
            }
            Tag::CodeBlock(CodeBlockKind::Indented) => self.push_block(&fenced(&text, "")),
            Tag::Item => {
                let first = if let Some(Tag::List(first)) = self.tag { first } else { None };
                let marker = first.map_or("- ".into(), |first| format!("{}. ", first + self.items));
                let indent = format!("\n{}", " ".repeat(marker.len()));
                self.text += &format!("{marker}{}\n", text.trim().replace('\n', &indent));
                self.items += 1;
            }
            Tag::TableCell => self.text += &format!("| {} ", cell(&text)),
            Tag::TableRow => self.text += &format!("{text}|\n"),
            Tag::TableHead => {
                let columns = if let Some(Tag::Table(columns)) = &self.tag { &columns[..] } else { &[] };
                let rules = columns.iter().map(|column| match column {
                    Alignment::Right => "|--:",
                    Alignment::Center => "|:-:",
                    Alignment::Left | Alignment::None => "|---",
                });
                self.text += &format!("{text}|\n{}|\n", rules.collect::<String>());
            }
            _ => self.push_block(text.trim()),
        }
    }
}

fn one_line(markdown: &str) -> String {
    markdown
        .replace("\\\n", " ")
        .split('\n')
        .map(str::trim)
        .filter(|line| !line.is_empty())
        .collect::<Vec<_>>()
        .join(" ")
}

/// Markdown as the cell of a table, where even code must escape its pipes.
pub fn cell(markdown: &str) -> String {
    one_line(markdown).replace("\\|", "|").replace('|', "\\|")
}

/// A table of Markdown cells. A column with no text in any row is left out.
pub fn table(header: &[&str], rows: impl IntoIterator<Item = Vec<String>>) -> String {
    let rows: Vec<_> = rows.into_iter().collect();
    let used: Vec<_> = (0..header.len()).filter(|&column| rows.iter().any(|row| !row[column].is_empty())).collect();
    let line = |text: &dyn Fn(usize) -> String| {
        used.iter().map(|&column| format!("| {} ", text(column))).collect::<String>() + "|\n"
    };
    let body = rows.iter().map(|row| line(&|column| cell(&row[column])));
    let lines = [line(&|column| cell(header[column])), line(&|_| "---".into())].into_iter().chain(body);
    if used.is_empty() { String::new() } else { lines.collect() }
}
