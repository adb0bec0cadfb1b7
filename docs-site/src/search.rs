//! The index that the search box reads.

use layoutc_spec::prose::{self, Block, Piece};
use layoutc_spec::{Element, EnumId, Format, Literal, RecordId, Role, Test};
use pulldown_cmark::{Event, Tag, TagEnd};
use serde::Serialize;

use crate::chapter::Chapter;
use crate::items::vocabulary::mask;
use crate::{rating, url};

/// One result that a search can give.
#[derive(Clone, Serialize)]
pub struct Entry {
    kind: &'static str,
    title: String,
    text: String,
    href: String,
    group: String,
    /// The offset of a field, or the value of a name. It is in decimal text, since JSON's numbers have only 53 bits.
    #[serde(skip_serializing_if = "Option::is_none")]
    number: Option<String>,
}

impl Entry {
    /// `href` is relative to the folder of the page.
    pub fn new(kind: &'static str, title: &str, text: String, href: String) -> Self {
        Self { kind, title: title.to_owned(), text, href, group: String::new(), number: None }
    }

    fn with_number(self, number: Option<impl ToString>) -> Self {
        Self { number: number.map(|number| number.to_string()), ..self }
    }

    pub fn text(&self) -> &str {
        &self.text
    }
}

#[derive(Default)]
pub struct Index(Vec<Entry>);

impl Index {
    /// Adds the records, values and claims of a format.
    pub fn add_items(&mut self, format: &Format) {
        let records = format.record_ids().flat_map(|id| record(format, id));
        self.add(&url::folder(format), &format.name, records.chain(vocabulary(format)).chain(statements(format)));
    }

    /// Adds entries whose links are relative to `folder`. Results show `group` beside their titles.
    pub fn add(&mut self, folder: &str, group: &str, entries: impl IntoIterator<Item = Entry>) {
        let locate = |entry: Entry| Entry { href: format!("{folder}{}", entry.href), group: group.to_owned(), ..entry };
        self.0.extend(entries.into_iter().map(locate));
    }

    pub fn script(&self) -> Vec<u8> {
        format!("globalThis.searchIndex = {};\n", serde_json::json!(self.0)).into_bytes()
    }
}

/// One entry for each heading of a page, with the words under it.
pub fn sections(chapter: &Chapter) -> Vec<Entry> {
    let mut entries = vec![Entry::new("page", &chapter.title, String::new(), chapter.file.clone())];
    let mut headings = chapter.headings.iter().enumerate();
    let mut in_heading = false;
    for piece in &chapter.pieces {
        let last = entries.len() - 1;
        match piece {
            Piece::Markdown(Event::Start(Tag::Heading { .. })) => {
                in_heading = true;
                if let Some((1.., heading)) = headings.next() {
                    let href = format!("{}#{}", chapter.file, heading.anchor);
                    entries.push(Entry::new("section", &heading.text, String::new(), href));
                }
            }
            Piece::Markdown(Event::End(TagEnd::Heading(_))) => in_heading = false,
            Piece::Markdown(Event::Text(words) | Event::Code(words)) if !in_heading => entries[last].text += words,
            Piece::Markdown(Event::End(TagEnd::Paragraph | TagEnd::Item | TagEnd::TableCell)) => {
                entries[last].text += " "
            }
            _ => {}
        }
    }
    entries
}

/// The words of some notes, on one line.
fn words<'a>(format: &Format, notes: impl IntoIterator<Item = &'a String>) -> String {
    let texts = notes.into_iter().filter(|note| !note.is_empty()).map(|note| prose::text(format, note));
    texts.collect::<Vec<_>>().join(" ")
}

fn record(format: &Format, id: RecordId) -> Vec<Entry> {
    let record = &format[id];
    let member = |kind, name: &str, text| {
        Entry::new(kind, &format!("{}.{name}", record.name), text, url::member(format, id, name))
    };
    let fields = record.fields.iter().map(|field| {
        let offset = field.offset.map(|offset| format!("{offset:#04X} · ")).unwrap_or_default();
        let level = rating::label(field.rating.level);
        let mut text = format!("{offset}{} · {level}. {}", field.type_name(), words(format, [&field.doc]));
        if let Role::Constant(value) = &field.role {
            text += &format!(" = {}", prose::spell(value));
        }
        member("field", &field.name, text).with_number(field.offset)
    });
    let links = record.links.iter().map(|link| {
        let cases = if let Element::Union(cases) = &link.element { &cases[..] } else { &[] };
        let notes = [&link.doc].into_iter().chain(cases.iter().flat_map(|case| [&case.name, &case.doc]));
        member("link", &link.name, words(format, notes))
    });
    let lets = record
        .lets
        .iter()
        .map(|named| member("rule", &named.name, format!("{} {}", words(format, [&named.doc]), named.value.text)));
    let notes = [&record.doc].into_iter().chain(record.refusals.iter().map(|refusal| &refusal.says));
    let own = Entry::new("record", &record.name, words(format, notes), url::record(format, id));
    [own].into_iter().chain(fields).chain(links).chain(lets).collect()
}

/// The entries of enums, tables, encodings and constants.
fn vocabulary(format: &Format) -> Vec<Entry> {
    let item = |kind, block, name: &str, doc| Entry::new(kind, name, words(format, [doc]), url::item(format, block));
    // Rows have no names, and are numbered from 1 on the page.
    let row = |table: &Entry, index: usize, text: String| {
        Entry::new("row", &format!("{} #{}", table.title, index + 1), text, format!("{}.{}", table.href, index + 1))
    };
    let mut entries = Vec::new();
    for (index, names) in format.enums.iter().enumerate() {
        let own = item("enum", Block::Enum(EnumId(index)), &names.name, &names.doc);
        entries.extend(names.values.iter().map(|value| {
            let mask = mask(names, value);
            let text = format!("{} · {mask:#04X} · {} {}", value.value, value.label, words(format, [&value.doc]));
            let href = format!("{}.{}", own.href, value.name);
            Entry::new("value", &format!("{}.{}", names.name, value.name), text, href).with_number(Some(mask))
        }));
        entries.push(own);
    }
    for (index, table) in format.tables.iter().enumerate() {
        let own = item("table", Block::Table(index), &table.name, &table.doc);
        entries.extend(table.rows.iter().enumerate().map(|(index, line)| {
            let cells: Vec<_> = line.cells.iter().map(prose::spell).chain([words(format, [&line.doc])]).collect();
            row(&own, index, cells.join(" "))
        }));
        entries.push(own);
    }
    for (index, set) in format.encodings.iter().enumerate() {
        let own = item("encodings", Block::Encodings(index), &set.name, &set.doc);
        entries.extend(set.rows.iter().enumerate().map(|(index, line)| {
            let keys: Vec<_> = set.values(format, line).into_iter().flatten().map(|value| &*value.label).collect();
            row(&own, index, format!("{} · {}. {}", keys.join(", "), line.stored_type(), words(format, [&line.doc])))
        }));
        entries.push(own);
    }
    entries.extend(format.constants.iter().enumerate().map(|(index, constant)| {
        let text = format!("{} · {}", prose::spell(&constant.value), words(format, [&constant.doc]));
        let href = url::target(format, &prose::Target::Constant(index), &[]);
        let number = if let Literal::Int(number) = constant.value { Some(number) } else { None };
        Entry::new("constant", &constant.name, text, href).with_number(number)
    }));
    entries
}

/// The entries of claims, questions, sources, the layout and the format itself.
fn statements(format: &Format) -> Vec<Entry> {
    let claims = format.claims.iter().enumerate().map(|(index, claim)| {
        let rests_on = if let Test::Uncheckable(rests_on) = &claim.test { Some(rests_on) } else { None };
        let text = words(format, [&claim.says, &claim.doc].into_iter().chain(rests_on));
        Entry::new("claim", &claim.name, text, url::item(format, Block::Claim(index)))
    });
    let questions = format.questions.iter().map(|open| {
        Entry::new("question", &open.name, words(format, [&open.asks, &open.settled_by]), url::question(open))
    });
    let sources = format.sources.iter().map(|(id, source)| {
        Entry::new("source", &source.name, words(format, [&source.doc]), format!("{}#source:{id}", url::OVERVIEW))
    });
    let sections = format.layout.sections.iter().flat_map(|section| [&section.name, &section.doc]);
    let layout = words(format, [&format.layout.doc].into_iter().chain(sections));
    let contribute = format!("{}#contribute-a-census", url::UNKNOWNS);
    let whole = [
        Entry::new("layout", "File layout", layout, url::item(format, Block::Layout)),
        Entry::new("format", &format.title, words(format, [&format.doc]), url::OVERVIEW.into()),
        Entry::new("section", "Contribute a census", words(format, [&format.contribute]), contribute),
    ];
    claims.chain(questions).chain(sources).chain(whole).collect()
}
