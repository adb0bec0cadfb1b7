//! The pages of the Markdown export.
//!
//! Links are written for a site that serves `a/b.md` as `a/b/`, as Starlight, Hugo and MkDocs do.

use std::cell::RefCell;
use std::collections::HashMap;

use layoutc_spec::prose::{Block, Mark, Piece, Reader, Resource, Target, headings, thousands};
use layoutc_spec::{Format, MANIFEST};
use pulldown_cmark::{Event, HeadingLevel, Tag, TagEnd};

use super::description::{Claim, Confidence, Description, EncodingSet, Layout, NamedValue, Table, Test, Verdict};
use super::prose::{self, Context, table};
use super::sentences::{alternatives, value};
use crate::text::{Taken, code, escape, link, paragraphs, slug, title_case};
use crate::yaml::Map;
use crate::{Converted, File, Note};

/// A site serves the page of this name at the address of its folder, where the page's links would lead astray.
const FOLDER_PAGE: &str = "index";

/// A page for the format, for each record and for each topic, and a page for each other kind of item. Each has a
/// `title` in its front matter. `verdicts` are those of a census, if there is one.
pub fn markdown(format: &Format, verdicts: Option<Vec<Verdict>>) -> Converted {
    let description = Description::new(format, verdicts);
    let mut names = Taken::default();
    let stems = format.pages.iter().map(|page| slug(page.name.trim_end_matches(".md"), "page"));
    let topics = stems.map(|stem| names.take(if stem == FOLDER_PAGE { "introduction" } else { &stem }, "-"));
    let mut book = Book {
        format,
        description: &description,
        reader: Reader::new(format),
        topics: topics.map(|name| format!("topics/{name}")).collect(),
        verdicts: HashMap::new(),
        notes: RefCell::default(),
    };
    for verdict in description.verdicts.iter().flatten() {
        book.verdicts.entry(subject_page(&verdict.check)).or_default().push(verdict);
    }

    let top = Page { book: &book, up: "../" };
    let nested = Page { book: &book, up: "../../" };
    let each = |count: usize, block: fn(usize) -> Block| {
        paragraphs(
            (0..count).flat_map(|index| [format!("## {}", escape(book.name(block(index)))), top.block(block(index))]),
        )
    };
    let lists = [
        ("layout", "File layout", top.block(Block::Layout)),
        ("enums", "Enums", each(format.enums.len(), |index| Block::Enum(layoutc_spec::EnumId(index)))),
        ("constants", "Constants", top.named_values(&description.constants, false)),
        ("tables", "Tables", each(format.tables.len(), Block::Table)),
        ("encodings", "Encodings", each(format.encodings.len(), Block::Encodings)),
        ("claims", "Claims", each(format.claims.len(), Block::Claim)),
        ("questions", "Open questions", top.questions()),
    ];
    let lists: Vec<_> = lists.into_iter().filter(|(_, _, body)| !body.is_empty()).collect();
    let contents = lists.iter().map(|(path, title, _)| format!("- {}\n", top.link(title, path))).collect();

    let mut pages = vec![("overview".into(), format.title.clone(), top.overview(contents))];
    pages.extend(
        (0..format.pages.len()).map(|index| (book.topics[index].clone(), book.topic_title(index), nested.topic(index))),
    );
    pages.extend(
        format.record_ids().map(|id| (record_path(&format[id].name), format[id].name.clone(), nested.record(id))),
    );
    pages.extend(lists.into_iter().map(|(path, title, body)| (path.into(), title.into(), body)));
    let files =
        pages.into_iter().zip(1..).map(|((path, title, body), order)| book.file(&path, &title, order, &body)).collect();
    let mut notes = book.notes.take();
    notes.sort();
    notes.dedup();
    Converted { name: format.name.clone(), files, notes }
}

pub fn record_path(name: &str) -> String {
    format!("records/{name}{}", if name == FOLDER_PAGE { "-record" } else { "" })
}

/// Where the verdicts of a check are shown: with its claim, on its record's page, or with the layout.
fn subject_page(check: &str) -> String {
    match check.split_once(['.', ':']) {
        _ if check == "layout:placement" => "layout".into(),
        Some((record, _)) => record_path(record),
        None => format!("claims#{check}"),
    }
}

/// What all the pages of one format share.
pub struct Book<'a> {
    pub format: &'a Format,
    pub description: &'a Description,
    reader: Reader<'a>,
    /// The path of each of the format's pages.
    topics: Vec<String>,
    /// The verdicts, by [`subject_page`].
    verdicts: HashMap<String, Vec<&'a Verdict>>,
    notes: RefCell<Vec<Note>>,
}

impl Book<'_> {
    /// `order` is the page's place in a menu. The keys after it let an import put the pages together again.
    fn file(&self, path: &str, title: &str, order: u32, body: &str) -> File {
        let format = self.format;
        let games = format.games.iter().map(|(id, title)| (id.clone(), title.into()));
        let sources = format
            .sources
            .values()
            .map(|source| Map::new().with("title", &source.name).with_some("url", source.url.as_ref()).row());
        let front = Map::new()
            .with("title", title)
            .with("sidebar", Map::new().with("order", order).row())
            .with("format", &format.name)
            .with("root", &format[format.root].name)
            .with_filled("games", Map(games.collect()).row())
            .with_filled("subject", Vec::from_iter(&format.subject))
            .with_filled("sources", Vec::from_iter(sources));
        File::new(format!("{path}.md"), format!("---\n{}---\n\n{body}\n", front.print()))
    }

    fn name(&self, block: Block) -> &str {
        match block {
            Block::Record(id) => &self.format[id].name,
            Block::Enum(id) => &self.format[id].name,
            Block::Table(index) => &self.format.tables[index].name,
            Block::Encodings(index) => &self.format.encodings[index].name,
            Block::Claim(index) => &self.format.claims[index].name,
            Block::Layout | Block::Diagram => "",
        }
    }

    fn topic_title(&self, index: usize) -> String {
        let page = &self.format.pages[index];
        headings(&page.text).into_iter().next().map_or_else(|| page.name.clone(), |heading| heading.text)
    }

    fn game<'g>(&'g self, id: &'g str) -> &'g str {
        self.format.games.get(id).map_or(id, String::as_str)
    }
}

/// Writes the pages of one folder.
pub struct Page<'a> {
    pub book: &'a Book<'a>,
    /// The way from a page's address to the format's folder.
    up: &'static str,
}

impl Page<'_> {
    /// A link whose words are Markdown, to a path with no extension that may end in `#anchor`.
    pub fn link(&self, words: &str, path: &str) -> String {
        link(words, &self.address(path))
    }

    fn address(&self, path: &str) -> String {
        let (path, anchor) = path.split_at(path.find('#').unwrap_or(path.len()));
        format!("{}{path}/{anchor}", self.up)
    }

    /// A note of the schema.
    pub fn note(&self, text: &str) -> String {
        prose::write(self.pieces(text, None), self)
    }

    fn pieces<'t>(&self, text: &'t str, page: Option<&str>) -> Vec<Piece<'t>> {
        let parsed = self.book.reader.parse(text, page);
        for (range, resource) in parsed.resources {
            let (Resource::Image(name) | Resource::SitePage(name)) = resource else { continue };
            let message = format!("`{name}` is not exported, so only the words of the link to it are kept");
            let note = match page {
                Some(page) => Note::new(page, text[..range.start].matches('\n').count() + 1, message),
                None => self.locate(&name, message),
            };
            self.book.notes.borrow_mut().push(note);
        }
        parsed.pieces
    }

    /// A note about the first line of the YAML that has these words.
    fn locate(&self, words: &str, message: String) -> Note {
        let mut files = self.book.format.files.iter();
        let found =
            files.find_map(|file| Some((file.name.as_str(), file.text.lines().position(|line| line.contains(words))?)));
        let (file, index) = found.unwrap_or((MANIFEST, 0));
        Note::new(file, index + 1, message)
    }

    fn topic(&self, index: usize) -> String {
        let page = &self.book.format.pages[index];
        let mut pieces = self.pieces(&page.text, Some(&page.name));
        // The site shows the title of the front matter as the first heading.
        if matches!(pieces.first(), Some(Piece::Markdown(Event::Start(Tag::Heading { level: HeadingLevel::H1, .. })))) {
            let end = pieces.iter().position(|piece| matches!(piece, Piece::Markdown(Event::End(TagEnd::Heading(_)))));
            pieces.drain(..=end.unwrap_or(0));
        }
        prose::write(pieces, self)
    }

    fn overview(&self, other_pages: String) -> String {
        let Book { format, description, .. } = self.book;
        let subject = Vec::from_iter(format.subject.iter().map(|game| escape(self.book.game(game)))).join(", ");
        let topics = self.book.topics.iter().enumerate();
        let topics =
            topics.map(|(index, path)| format!("- {}\n", self.link(&escape(&self.book.topic_title(index)), path)));
        let sources = format.sources.values().map(|source| {
            let name = escape(&source.name);
            vec![source.url.as_ref().map_or(name.clone(), |url| link(&name, url)), self.note(&source.doc)]
        });
        paragraphs([
            self.note(&format.doc),
            format!("A file starts with {}.", self.record_link(&description.root)),
            file_names(description),
            format!(
                "Byte order: {}. Text: {}.",
                alternatives(&description.byte_order),
                alternatives(&description.text)
            ),
            if subject.is_empty() {
                subject
            } else {
                format!("A confidence level that names no game is about {subject}.")
            },
            section("Contents", topics.chain([other_pages]).collect()),
            section("Records", self.block(Block::Diagram)),
            section("Contributing a census", self.note(&format.contribute)),
            section("Sources", table(&["Source", "Notes"], sources)),
        ])
    }

    pub fn record_link(&self, name: &str) -> String {
        self.link(&code(name), &record_path(name))
    }

    /// Each level, with its games unless they are just the subject, and with the sources after Sourced.
    pub fn confidence(&self, confidence: &Confidence) -> String {
        let format = self.book.format;
        let mut levels: indexmap::IndexMap<&str, Vec<&String>> = indexmap::IndexMap::new();
        confidence.games.iter().for_each(|(game, level)| levels.entry(level).or_default().push(game));
        if levels.is_empty() {
            levels.insert(&confidence.level, Vec::new());
        }
        let sources = Vec::from_iter(confidence.sources.iter().map(|id| format.sources[id].name.as_str())).join(", ");
        let credited = levels.get_index_of("sourced").unwrap_or(0);
        let parts = levels.iter().enumerate().map(|(index, (level, games))| {
            let is_subject =
                games.len() == format.subject.len() && games.iter().all(|game| format.subject.contains(game));
            let mut part = title_case(level);
            if !is_subject && !games.is_empty() {
                part += &format!(" ({})", Vec::from_iter(games.iter().map(|game| self.book.game(game))).join(", "));
            }
            if index == credited && !sources.is_empty() {
                part += &format!(" · {sources}");
            }
            part
        });
        escape(&parts.collect::<Vec<_>>().join("; "))
    }

    pub fn named_values(&self, values: &[NamedValue], are_masks: bool) -> String {
        let rows = values.iter().map(|named| {
            let mask = named.value.as_u64().filter(|_| are_masks).map(|mask| format!("{mask:#X}"));
            let with = named.with.iter().map(|(name, number)| format!("{}: {number}. ", title_case(&escape(name))));
            let confidence = named.confidence.as_ref().map(|own| self.confidence(own)).unwrap_or_default();
            let notes = with.chain([self.note(&named.doc)]).collect();
            vec![escape(&named.name), mask.unwrap_or_else(|| value(&named.value)), confidence, notes]
        });
        table(&["Name", if are_masks { "Mask" } else { "Value" }, "Confidence", "Notes"], rows)
    }

    fn table(&self, facts: &Table) -> String {
        let rows = facts.rows.iter().map(|row| (row.cells.iter().map(value).collect(), &row.confidence, &*row.doc));
        self.rated_table(&facts.doc, facts.columns.keys().map(String::as_str), rows)
    }

    fn encodings(&self, set: &EncodingSet) -> String {
        let rows = set.rows.iter().map(|row| {
            let keys = row.r#for.iter().map(|names| value(&names.clone().into()));
            (keys.chain([code(&row.stored), code(&row.rule)]).collect(), &row.confidence, &*row.doc)
        });
        self.rated_table(&set.doc, set.keys.iter().map(String::as_str).chain(["stored", "rule"]), rows)
    }

    /// A note, and a table whose rows each have some cells, a confidence and a note.
    fn rated_table<'t>(
        &self,
        doc: &str,
        columns: impl Iterator<Item = &'t str>,
        rows: impl Iterator<Item = (Vec<String>, &'t Confidence, &'t str)>,
    ) -> String {
        let header: Vec<_> = columns.map(|column| escape(&title_case(column))).collect();
        let header: Vec<_> = header.iter().map(String::as_str).chain(["Confidence", "Notes"]).collect();
        let rows =
            rows.map(|(cells, confidence, doc)| [cells, vec![self.confidence(confidence), self.note(doc)]].concat());
        paragraphs([self.note(doc), table(&header, rows)])
    }

    fn layout(&self, layout: &Layout) -> String {
        let rows = layout.sections.iter().map(|section| vec![escape(&section.name), self.section_notes(section)]);
        paragraphs([self.layout_notes(layout), table(&["Section", "Notes"], rows), self.verdicts("layout")])
    }

    fn claim(&self, claim: &Claim) -> String {
        let over = claim.over.as_ref().map(|list| format!(", over {}", code(list))).unwrap_or_default();
        let when = claim.when.as_ref().map(|when| format!(", when {}", code(when))).unwrap_or_default();
        let cases = format!("For each {}{over}{when}", self.record_link(&claim.each));
        let test = match &claim.test {
            Test::Holds(test) => format!("{cases}: {}{}.", if claim.rate { "how often " } else { "" }, code(test)),
            Test::Probe(name) => format!("{cases}: tested by the probe {}.", code(name)),
            Test::Uncheckable(rests_on) => format!("No file can test this. {}", escape(rests_on)),
        };
        let publisher = self.book.format.published_by.as_ref().map(|id| &self.book.format.sources[id].name);
        let published = publisher.map_or("Published".into(), |name| format!("Published by {}", escape(name)));
        let figures = claim.published.iter().map(|(game, figure)| {
            vec![escape(self.book.game(game)), format!("{} of {}", thousands(figure.holds), thousands(figure.of))]
        });
        paragraphs([
            format!("{} *\\[{}\\]*", self.note(&claim.says), self.confidence(&claim.confidence)),
            self.note(&claim.doc),
            test,
            table(&["Game", &published], figures),
            self.verdicts(&subject_page(&claim.name)),
        ])
    }

    /// The table of the verdicts that belong at a place.
    pub fn verdicts(&self, place: &str) -> String {
        let rows = self.book.verdicts.get(place).into_iter().flatten().map(|verdict| {
            let check = if verdict.check.contains(':') { code(&verdict.check) } else { String::new() };
            let game = escape(self.book.game(verdict.game.as_deref().unwrap_or_default()));
            vec![check, game, escape(&verdict.verdict), escape(&verdict.reason)]
        });
        table(&["Check", "Game", "Verdict", "Evidence"], rows)
    }

    fn questions(&self) -> String {
        paragraphs(self.book.description.questions.iter().flat_map(|question| {
            let about = Vec::from_iter(question.about.iter().map(|name| code(name))).join(", ");
            [
                format!("## {}", escape(&question.name)),
                self.note(&question.asks),
                if about.is_empty() { about } else { format!("It is about {about}.") },
                format!("**What would settle it:** {}", self.note(&question.settled_by)),
            ]
        }))
    }
}

/// What the files of a format are called.
fn file_names(description: &Description) -> String {
    let names = Some(value(&description.file_names.clone().into())).filter(|names| !names.is_empty());
    let companion = description.companion.as_ref().map(|own| {
        format!("The name of its companion file ends in {} in place of {}.", code(&own.with), code(&own.replace))
    });
    paragraphs(names.map(|names| format!("File names: {names}.")).into_iter().chain(companion))
}

/// A heading and what goes under it, or nothing if nothing does.
pub fn section(heading: &str, body: String) -> String {
    if body.is_empty() { body } else { format!("## {heading}\n\n{body}") }
}

impl Context for Page<'_> {
    fn url(&self, target: &Target) -> Option<String> {
        let path = match target {
            Target::External(url) => return Some(url.clone()),
            Target::Resource(Resource::Image(_) | Resource::SitePage(_)) => return None,
            Target::Resource(Resource::Format { name, .. }) => format!("../{}/overview", name.to_lowercase()),
            Target::Item(Block::Record(record)) | Target::Member(record, _) => {
                record_path(&self.book.format[*record].name)
            }
            Target::Item(item @ Block::Enum(_)) => format!("enums#{}", self.book.name(*item)),
            Target::Item(item @ Block::Table(_)) => format!("tables#{}", self.book.name(*item)),
            Target::Item(item @ Block::Encodings(_)) => format!("encodings#{}", self.book.name(*item)),
            Target::Item(item @ Block::Claim(_)) => format!("claims#{}", self.book.name(*item)),
            Target::Item(Block::Layout) => "layout".into(),
            Target::Item(Block::Diagram) => "overview#records".into(),
            Target::Constant(_) => "constants".into(),
            Target::Page(index, None) => self.book.topics[*index].clone(),
            Target::Page(index, Some(anchor)) => format!("{}#{anchor}", self.book.topics[*index]),
        };
        Some(self.address(&path))
    }

    fn mark(&self, mark: &Mark) -> String {
        let level = mark.level.name().to_owned();
        let games = mark.games.iter().map(|game| (game.clone(), level.clone())).collect();
        format!("*\\[{}\\]*", self.confidence(&Confidence { level, games, sources: mark.sources.clone() }))
    }

    fn block(&self, block: Block) -> String {
        let description = self.book.description;
        match block {
            // A record's table is on one page only, so that there is one copy to edit or to import.
            Block::Record(id) => {
                let record = &description.records[id.0];
                format!("> **Record {}.** {}", self.record_link(&record.name), prose::cell(&self.note(&record.doc)))
            }
            Block::Enum(id) => {
                let names = &description.enums[id.0];
                paragraphs([self.note(&names.doc), self.named_values(&names.values, names.bits)])
            }
            Block::Table(index) => self.table(&description.tables[index]),
            Block::Encodings(index) => self.encodings(&description.encodings[index]),
            Block::Claim(index) => self.claim(&description.claims[index]),
            Block::Layout => self.layout(&description.layout),
            Block::Diagram => {
                let format = self.book.format;
                let rows = format.records.iter().map(|record| {
                    let mut inner: Vec<_> = record.links.iter().flat_map(|link| link.records(format)).collect();
                    inner.sort();
                    inner.dedup();
                    let inner = Vec::from_iter(inner.into_iter().map(|id| self.record_link(&format[id].name)));
                    vec![self.record_link(&record.name), inner.join(", "), self.note(&record.doc)]
                });
                table(&["Record", "Leads to", "Notes"], rows)
            }
        }
    }
}
