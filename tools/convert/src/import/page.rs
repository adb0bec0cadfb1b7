//! Cuts a page into its prose, its tables of fields and its open questions.

use super::front_matter::FrontMatter;
use super::order::{self, Statement};
use super::pipe_table::Header;
use super::table::Table;
use super::{block, idioms, prose};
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
        let body = prose::inline_references(&lines[next..].join("\n"));
        let lines = Vec::from_iter(lines[..next].iter().copied().chain(body.lines()));
        let title = page.front.title.clone();
        let has_headings = !title.is_empty() || (next..lines.len()).any(|index| heading_of(&lines[index..]).is_some());
        let mut cutter = Cutter { page, has_headings, title, is_big_endian: None };
        while next < lines.len() {
            next += cutter.take(&lines[next..], next + 1)?;
        }
        cutter.warn_of_late_order();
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
        if first.starts_with("<!--") {
            let len = lines.iter().position(|line| line.contains("-->")).map_or(lines.len(), |last| last + 1);
            let after = lines[len - 1].split_once("-->").map_or("", |(_, after)| after);
            self.page.notes.push(Note::new(file, line, "this comment is left out"));
            self.push_prose(line, std::iter::repeat_n(&"", len - 1).chain([&after]));
            return Ok(len);
        }
        let header_at = |index: usize| Header::parse(lines[index], lines.get(index + 1)?);
        let Some(mut header) = header_at(0) else {
            self.warn_of_unread(first, line);
            self.title =
                heading_of(lines).or_else(|| self.title_of(first)).unwrap_or_else(|| std::mem::take(&mut self.title));
            self.push_prose(line, &lines[..1]);
            return Ok(1);
        };
        let len = 2 + (2..lines.len()).take_while(|&row| lines[row].contains('|') && header_at(row).is_none()).count();
        header.settle(&lines[2..len]);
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

    /// A line in bold. In a page with no headings, any short line that is not a sentence.
    fn title_of(&self, line: &str) -> Option<String> {
        let is_short = line.len() <= LONGEST_TITLE && !line.contains('|') && !line.ends_with(['.', ',']);
        let is_bold = line.starts_with("**") && line.trim_end_matches(':').ends_with("**");
        let is_bare = !self.has_headings && line.starts_with(char::is_uppercase) && !line.contains([';', ',', '.']);
        (is_short && (is_bold || is_bare)).then(|| plain(line))
    }

    /// Names a table or an image that starts on a line of prose.
    fn warn_of_unread(&mut self, text: &str, line: usize) {
        let text = text.trim_start_matches(['>', ' ']).to_lowercase();
        let message = if Header::is_like(&text) || text == "```layout" {
            "this table stays in the page: it is in a quotation or an aside, or has no `---` under each column"
        } else if text.starts_with("<table") || text.starts_with("{|") {
            "only Markdown's tables are read, so this one stays in the page as text"
        } else if text.contains("<img ") {
            "only Markdown's images are read, so this one stays in the page as text"
        } else {
            return;
        };
        self.page.notes.push(Note::new(&self.page.file, line, message));
    }

    /// Names a mention of big-endian data that comes after all the tables, if none of those was given an order.
    fn warn_of_late_order(&mut self) {
        let Some(Part::Prose { line, text }) = self.page.parts.last().filter(|_| self.page.tables().next().is_some())
        else {
            return;
        };
        let mention = text.lines().position(|line| order::of_bytes(line) == Some(Statement::Big));
        if let Some(index) = mention.filter(|_| self.is_big_endian.is_none()) {
            let message = "this names big-endian, but the tables above it are read as little-endian";
            self.page.notes.push(Note::new(&self.page.file, line + index, message));
        }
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
        body.iter().zip(line + 1..).for_each(|(text, line)| self.warn_of_unread(text, line));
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
        idioms::spell_out(&mut table);
        table.is_big_endian = self.byte_order(&table);
        table.bit_order =
            order::of_bits(&table.note).or_else(|| order::of_bits(self.prose_above().rsplit("\n\n").next()?));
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
        let own = order::of_bytes(&table.note);
        let earlier = order::of_bytes(prose);
        let statement = own.or(order::of_bytes(paragraph)).or(earlier.filter(|_| self.is_big_endian.is_none()));
        let words = if own.is_some() { &table.note } else { paragraph.lines().last().unwrap_or_default() };
        let is_certain = match statement {
            Some(Statement::Big) => words.to_lowercase().starts_with("big-endian"),
            Some(Statement::Little) => own.is_some() || earlier != Some(Statement::Unclear),
            Some(Statement::Unclear) => false,
            None => earlier.is_none_or(|earlier| (earlier == Statement::Big) == (self.is_big_endian == Some(true))),
        };
        if let Some(statement) = statement.filter(|&statement| statement != Statement::Unclear) {
            self.is_big_endian = Some(statement == Statement::Big);
        }
        if !is_certain {
            let order = if self.is_big_endian == Some(true) { "big" } else { "little" };
            let message = format!(
                "this table is read as {order}-endian; check that against what the page says of the byte order"
            );
            self.page.notes.push(Note::new(&self.page.file, table.line, message));
        }
        self.is_big_endian == Some(true)
    }
}

/// The words of the heading that starts at the first of `lines`, with `#` or with a line under it.
fn heading_of(lines: &[&str]) -> Option<String> {
    let first = lines[0].trim();
    let is_rule =
        |line: &&str| ['=', '-'].iter().any(|&mark| line.len() >= 3 && line.trim_end().trim_matches(mark).is_empty());
    heading(first).or_else(|| {
        (lines.get(1).is_some_and(is_rule) && first.starts_with(char::is_alphanumeric)).then(|| plain(first))
    })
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
