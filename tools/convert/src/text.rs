//! Between plain text, Markdown and names.

use std::collections::HashMap;

use layoutc_spec::prose::events;
use pulldown_cmark::Event;

/// A name that is made from a title has at most this many bytes.
const LONGEST_SLUG: usize = 48;

/// The words of one line of Markdown.
pub fn plain(markdown: &str) -> String {
    // These would start a list or a quotation, or else be no markup at all.
    if markdown.starts_with(['+', '-', '>']) || !markdown.contains(['`', '*', '_', '\\', '[', '&', '#', '~']) {
        return markdown.trim().into();
    }
    // In `4*n + 2*m` the stars are no emphasis.
    let markdown = if markdown.starts_with(['*', '`']) || markdown.contains("\\*") {
        markdown.into()
    } else {
        markdown.replace('*', "\\*")
    };
    let words = events(&markdown).filter_map(|(event, _)| match event {
        Event::Text(words) | Event::Code(words) => Some(words.into_string()),
        _ => None,
    });
    words.collect::<String>().trim().into()
}

/// Text as Markdown that shows it as it is, also to a site that has directives or HTML.
pub fn escape(text: &str) -> String {
    let mut escaped = String::new();
    let mut line = 0;
    for (at, letter) in text.char_indices() {
        let before = &text[line..at];
        let after = &text[at + letter.len_utf8()..];
        let is_special = match letter {
            '\\' | '`' | '*' | '[' | ']' | '<' | '|' | '~' | '&' | '{' | '}' | '#' => true,
            '_' => !(before.ends_with(char::is_alphanumeric) && after.starts_with(char::is_alphanumeric)),
            ':' => after.starts_with(|next: char| next.is_alphanumeric() || next == ':'),
            '>' | '-' | '+' | '=' => before.trim_start().is_empty(),
            '.' | ')' => {
                let is_number = before.len() < 10 && before.bytes().all(|byte| byte.is_ascii_digit());
                is_number && !before.is_empty() && after.starts_with(' ')
            }
            '!' => after.is_empty(),
            _ => false,
        };
        escaped.extend(is_special.then_some('\\').into_iter().chain([letter]));
        line = if letter == '\n' { at + 1 } else { line };
    }
    escaped
}

/// Text as a span of code.
pub fn code(text: &str) -> String {
    let fence = fence(text, 1);
    let space = if text.contains('`') { " " } else { "" };
    format!("{fence}{space}{}{space}{fence}", text.replace(['\n', '\r'], " "))
}

/// Text as a block of code.
pub fn fenced(text: &str, language: &str) -> String {
    let fence = fence(text, 3);
    format!("{fence}{language}\n{}\n{fence}", text.trim_end_matches('\n'))
}

/// More backticks than `text` has in a row.
fn fence(text: &str, fewest: usize) -> String {
    "`".repeat(text.split(|letter| letter != '`').map(|run| run.len() + 1).fold(fewest, usize::max))
}

/// A link whose words are Markdown already.
pub fn link(words: &str, url: &str) -> String {
    format!("[{words}]({})", address(url))
}

/// A URL as it can stand between the parentheses of a link.
pub fn address(url: &str) -> String {
    let encode = |letter: char| match letter {
        '\0'..=' ' | '(' | ')' | '<' | '>' | '\\' | '|' | '"' | '`' => format!("%{:02X}", u32::from(letter)),
        _ => letter.into(),
    };
    url.chars().map(encode).collect()
}

/// Blocks of Markdown with a blank line between each two. Empty ones are left out.
pub fn paragraphs(blocks: impl IntoIterator<Item = String>) -> String {
    let blocks = blocks.into_iter().map(|block| block.trim_matches('\n').to_owned());
    blocks.filter(|block| !block.is_empty()).collect::<Vec<_>>().join("\n\n")
}

/// `some-game` as `Some Game`.
pub fn title_case(name: &str) -> String {
    let capitalize = |word: &str| {
        let mut letters = word.chars();
        letters.next().into_iter().flat_map(char::to_uppercase).chain(letters).collect::<String>()
    };
    name.split(['-', '_']).map(capitalize).collect::<Vec<_>>().join(" ")
}

/// The first ASCII words of a title in lower case, joined by hyphens, or `otherwise` if it has none.
pub fn slug(title: &str, otherwise: &str) -> String {
    let words = title.split(|letter: char| !letter.is_ascii_alphanumeric()).filter(|word| !word.is_empty());
    let mut len = 0;
    let words = words.take_while(|word| {
        len += word.len() + 1;
        len <= LONGEST_SLUG
    });
    let slug = words.collect::<Vec<_>>().join("-").to_lowercase();
    if slug.is_empty() { otherwise.into() } else { slug }
}

/// Names that are in use. Two names are the same if their letters and digits are, in any case.
#[derive(Default)]
pub struct Taken(HashMap<String, usize>);

impl Taken {
    fn key(name: &str) -> String {
        name.chars().filter(|letter| letter.is_alphanumeric()).flat_map(char::to_lowercase).collect()
    }

    pub fn has(&self, name: &str) -> bool {
        self.0.contains_key(&Self::key(name))
    }

    /// Takes `name`, or if that is in use, `name` with a number after `separator`.
    pub fn take(&mut self, name: &str, separator: &str) -> String {
        let mut free = name.to_owned();
        while self.has(&free) {
            let uses = self.0.entry(Self::key(name)).or_insert(1);
            *uses += 1;
            free = format!("{name}{separator}{uses}");
        }
        self.0.insert(Self::key(&free), 1);
        free
    }
}
