//! Cuts a page into its prose, its tables of fields and its open questions.

use super::block;
use super::front_matter::FrontMatter;
use super::pipe_table::Header;
use super::table::Table;
use crate::text::{plain, title_case};
use crate::{Error, File, Note};

/// A line that is longer than this is a sentence, and not a title with no `#`.
const LONGEST_TITLE: usize = 60;

/// A Markdown file.
pub struct Page {
    pub file: String,
    pub front: FrontMatter,
    pub parts: Vec<Part>,
    pub notes: Vec<Note>,
}

/// Some lines of a page.
pub enum Part {
    Prose { line: usize, text: String },
    Table(Table),
    Question { line: usize, title: String, text: String },
}

impl Page {
    pub fn parse(file: &File) -> Result<Self, Error> {
        let text = file.text.trim_start_matches('\u{FEFF}').replace("\r\n", "\n").replace('\r', "\n");
        let lines: Vec<_> = text.lines().collect();
        if let Some(index) = lines.iter().position(|line| line.contains('\0')) {
            return Err(Error::new(&file.name, index + 1, "this has a zero byte, so it is not Markdown in UTF-8"));
        }
        let mut page = Self { file: file.name.clone(), front: FrontMatter::default(), parts: vec![], notes: vec![] };
        let is_rule = |line: &&str| line.trim_end() == "---";
        let mut next = 0;
        if let Some(len) = lines.first().filter(|line| is_rule(line)).and_then(|_| lines[1..].iter().position(is_rule))
        {
            page.front = FrontMatter::parse(&file.name, &lines[1..=len].join("\n"), &mut page.notes)?;
            next = len + 2;
        }
        let title = page.front.title.clone();
        let has_headings = !title.is_empty() || lines.iter().any(|line| heading(line).is_some());
        let mut cutter = Cutter { page, has_headings, title, is_big_endian: None };
        while next < lines.len() {
            next += cutter.take(&lines[next..], next + 1)?;
        }
        Ok(cutter.page)
    }

    pub fn tables(&self) -> impl Iterator<Item = &Table> {
        self.parts.iter().filter_map(|part| if let Part::Table(table) = part { Some(table) } else { None })
    }

    /// The file's path, with no extension.
    pub fn stem(&self) -> &str {
        self.file
            .rsplit_once('.')
            .filter(|(_, extension)| !extension.contains('/'))
            .map_or(&self.file, |(stem, _)| stem)
    }

    /// The heading that the page starts with.
    pub fn first_heading(&self) -> Option<String> {
        let Some(Part::Prose { text, .. }) = self.parts.first() else { return None };
        let mut lines = text.trim_start().lines();
        let first = lines.next()?;
        let underlined = lines.next().filter(|rule| rule.starts_with("==")).map(|_| plain(first));
        heading(first).filter(|_| first.starts_with("# ")).or(underlined)
    }

    pub fn title(&self) -> String {
        let own = Some(self.front.title.clone()).filter(|title| !title.is_empty()).or_else(|| self.first_heading());
        own.unwrap_or_else(|| title_case(self.stem().rsplit('/').next().unwrap_or_default()))
    }
}

/// Moves down a page, and remembers what the lines so far say about the next table.
struct Cutter {
    page: Page,
    has_headings: bool,
    title: String,
    is_big_endian: Option<bool>,
}

impl Cutter {
    /// Takes whatever starts at the first of `lines`, whose number is `line`, and gives how many lines that is.
    fn take(&mut self, lines: &[&str], line: usize) -> Result<usize, Error> {
        let first = lines[0].trim();
        let file = &self.page.file;
        if let Some((fence, language)) = opening(first, '`').or_else(|| opening(first, '~')) {
            let body = enclosed_lines(lines, fence);
            if language == "layout" {
                let table = block::parse(file, line + 1, &body.join("\n"), &mut self.page.notes)?;
                self.push_table(table);
            } else {
                self.push_prose(line, [lines[0]].iter().chain(body).chain([&fence]));
            }
            return Ok(body.len() + 2);
        }
        if let Some((fence, label)) = opening(first, ':').filter(|(_, label)| !label.is_empty()) {
            let body = enclosed_lines(lines, fence);
            self.push_aside(line, label, body);
            return Ok(body.len() + 2);
        }
        let header_at = |index: usize| Header::parse(lines[index], lines.get(index + 1)?);
        let Some(header) = header_at(0) else {
            self.title = self.title_of(first).unwrap_or_else(|| std::mem::take(&mut self.title));
            self.push_prose(line, &lines[..1]);
            return Ok(1);
        };
        let len = 2 + (2..lines.len()).take_while(|&row| lines[row].contains('|') && header_at(row).is_none()).count();
        if header.is_of_fields(&lines[2..len]) && len > 2 {
            let table = header.table(file, line, &lines[2..len], &self.page.front.games, &mut self.page.notes);
            self.push_prose(line, Some(&header.prefix).filter(|prefix| !prefix.is_empty()));
            self.push_table(table);
        } else {
            if header.has_offsets() {
                let message = "this table has no column of sizes or types, or no rows, so it stays in the page";
                self.page.notes.push(Note::new(file, line, message));
            }
            self.push_prose(line, &lines[..len]);
        }
        Ok(len)
    }

    /// A heading or a line in bold. In a page with no headings, any short line that is not a sentence.
    fn title_of(&self, line: &str) -> Option<String> {
        let is_short = line.len() <= LONGEST_TITLE && !line.contains('|') && !line.ends_with(['.', ',']);
        let is_bold = line.starts_with("**") && line.trim_end_matches(':').ends_with("**");
        let is_bare = !self.has_headings && line.starts_with(char::is_uppercase) && !line.contains([';', ',', '.']);
        heading(line).or_else(|| (is_short && (is_bold || is_bare)).then(|| plain(line)))
    }

    fn push_prose<'l>(&mut self, line: usize, lines: impl IntoIterator<Item = &'l &'l str>) {
        let added: String = lines.into_iter().flat_map(|line| [line, "\n"]).collect();
        match self.page.parts.last_mut() {
            Some(Part::Prose { text, .. }) => text.push_str(&added),
            _ => self.page.parts.push(Part::Prose { line, text: added }),
        }
    }

    /// `:::open[…]` is a question. Any other aside, such as `:::note`, becomes a quotation.
    fn push_aside(&mut self, line: usize, label: &str, body: &[&str]) {
        let (kind, title) = label.split_once('[').unwrap_or((label, ""));
        let title = title.strip_suffix(']').unwrap_or(title);
        if kind == "open" {
            self.page.parts.push(Part::Question { line, title: title.into(), text: body.join("\n") });
        } else {
            let title = if title.is_empty() { title_case(kind) } else { title.into() };
            let quoted = body.iter().map(|line| format!("\n> {line}")).collect::<String>();
            self.push_prose(line, &[&*format!("> **{title}**{quoted}"), ""]);
        }
    }

    fn push_table(&mut self, mut table: Table) {
        if table.title.is_empty() {
            table.title.clone_from(&self.title);
        }
        table.is_big_endian = self.byte_order(&table);
        table.bit_order = bit_order(&table.note).or_else(|| bit_order(self.prose_above().rsplit("\n\n").next()?));
        self.page.parts.push(Part::Table(table));
    }

    /// The text since the last table or question.
    fn prose_above(&self) -> &str {
        if let Some(Part::Prose { text, .. }) = self.page.parts.last() { text.trim_end() } else { "" }
    }

    /// Whether a table is big-endian: as its note says, or else the paragraph above it, or else as the table before it
    /// is. Until a table has an order, any of the prose above it may give one.
    fn byte_order(&mut self, table: &Table) -> bool {
        let prose = self.prose_above();
        let paragraph = prose.rsplit("\n\n").next().unwrap_or_default();
        let named = |text: &str| {
            let text = text.to_lowercase().replace(['-', '\n'], " ");
            Some((text.contains("big endian"), text.contains("little endian"))).filter(|&(big, little)| big || little)
        };
        let above = named(paragraph).or_else(|| named(prose).filter(|_| self.is_big_endian.is_none()));
        let own = named(&table.note);
        let statement = if own.is_some() { &table.note } else { paragraph.lines().last().unwrap_or_default() };
        let is_stated = statement.to_lowercase().starts_with("big-endian");
        if let Some((big, little)) = own.or(above) {
            let doubt = match (big, little) {
                (true, true) => Some("the page names both byte orders for this table; it is read as little-endian"),
                (true, false) if !is_stated => {
                    Some("this table is read as big-endian, since the page names that order")
                }
                (false, true) if own.is_none() && named(prose) == Some((true, true)) => {
                    Some("the page names both byte orders for this table; it is read as little-endian")
                }
                _ => None,
            };
            self.page.notes.extend(doubt.map(|message| Note::new(&self.page.file, table.line, message)));
            self.is_big_endian = Some(!little);
        }
        self.is_big_endian == Some(true)
    }
}

/// The `bit_order` that some text names, if it names just one.
fn bit_order(text: &str) -> Option<&'static str> {
    let text = text.to_lowercase().replace(['-', '\n'], " ");
    let has = |phrases: [&str; 3]| phrases.iter().any(|phrase| text.contains(phrase));
    let is_high = has(["start at the highest bit", "msb first", "most significant bit first"]);
    let is_low = has(["start at the lowest bit", "lsb first", "least significant bit first"]);
    (is_high != is_low).then_some(if is_high { "high_first" } else { "low_first" })
}

fn heading(line: &str) -> Option<String> {
    line.starts_with('#').then(|| line.trim_start_matches('#').strip_prefix(' ').map(|_| plain(line))).flatten()
}

/// The fence of three or more `mark`s that opens a block, and the words after it.
fn opening(line: &str, mark: char) -> Option<(&str, &str)> {
    let (fence, label) = line.split_at(line.len() - line.trim_start_matches(mark).len());
    (fence.len() >= 3 && !(mark == '`' && label.contains('`'))).then(|| (fence, label.trim()))
}

/// The lines after the first, up to the closing fence or else the end of the page.
fn enclosed_lines<'l>(lines: &'l [&'l str], fence: &str) -> &'l [&'l str] {
    let is_open = |line: &&&str| {
        !line.trim().strip_prefix(fence).is_some_and(|rest| rest.trim_matches(['`', '~', ':']).is_empty())
    };
    &lines[1..=lines[1..].iter().take_while(is_open).count()]
}
