//! The index that the search box reads.

use layoutc_spec::prose::{self, Block, Piece};
use layoutc_spec::{EnumId, Format, RecordId};
use pulldown_cmark::{Event, Tag, TagEnd};
use serde::Serialize;

use crate::chapter::Chapter;
use crate::items::field::type_name;
use crate::{rating, url};

/// One result that a search can give.
#[derive(Clone, Serialize)]
pub struct Entry {
    kind: &'static str,
    title: String,
    text: String,
    href: String,
    group: String,
}

impl Entry {
    /// `href` is relative to the folder of the page.
    pub fn new(kind: &'static str, title: &str, text: String, href: String) -> Self {
        Self { kind, title: title.to_owned(), text, href, group: String::new() }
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
        self.add(&url::folder(format), &format.name, records.chain(vocabulary(format)));
    }

    /// Adds entries whose links are relative to `folder`. Results show `group` beside their titles.
    pub fn add(&mut self, folder: &str, group: &str, entries: impl IntoIterator<Item = Entry>) {
        let locate = |entry: Entry| Entry { href: format!("{folder}{}", entry.href), group: group.to_owned(), ..entry };
        self.0.extend(entries.into_iter().map(locate));
    }

    pub fn script(&self) -> Vec<u8> {
        format!("const searchIndex = {};\n", serde_json::json!(self.0)).into_bytes()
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

fn record(format: &Format, id: RecordId) -> Vec<Entry> {
    let record = &format[id];
    let member = |kind, name: &str, text| {
        Entry::new(kind, &format!("{}.{name}", record.name), text, url::member(format, id, name))
    };
    let fields = record.fields.iter().map(|field| {
        let offset = field.offset.map(|offset| format!("{offset:#04X} · ")).unwrap_or_default();
        let ty = type_name(field);
        member(
            "field",
            &field.name,
            format!("{offset}{ty} · {}. {}", rating::label(field.rating.level), prose::text(format, &field.doc)),
        )
    });
    let links = record.links.iter().map(|link| member("link", &link.name, prose::text(format, &link.doc)));
    let lets = record
        .lets
        .iter()
        .map(|named| member("rule", &named.name, format!("{} {}", prose::text(format, &named.doc), named.value.text)));
    let own = Entry::new("record", &record.name, prose::text(format, &record.doc), url::record(format, id));
    [own].into_iter().chain(fields).chain(links).chain(lets).collect()
}

fn vocabulary(format: &Format) -> Vec<Entry> {
    let text = |doc: &str| prose::text(format, doc);
    let item = |kind, block, name: &str, doc: &str| Entry::new(kind, name, text(doc), url::item(format, block));
    let mut entries = Vec::new();
    for (index, names) in format.enums.iter().enumerate() {
        let own = item("enum", Block::Enum(EnumId(index)), &names.name, &names.doc);
        entries.extend(names.values.iter().map(|value| {
            let words = format!("{0} · {0:#04X} · {1} {2}", value.value, value.label, text(&value.doc));
            Entry::new(
                "value",
                &format!("{}.{}", names.name, value.name),
                words,
                format!("{}.{}", own.href, value.name),
            )
        }));
        entries.push(own);
    }
    for (index, table) in format.tables.iter().enumerate() {
        let mut entry = item("table", Block::Table(index), &table.name, &table.doc);
        entry.text.extend(table.rows.iter().flat_map(|row| &row.cells).map(|cell| format!(" {}", prose::spell(cell))));
        entries.push(entry);
    }
    let encodings = format.encodings.iter().enumerate();
    entries.extend(encodings.map(|(index, set)| item("encodings", Block::Encodings(index), &set.name, &set.doc)));
    let claims = format.claims.iter().enumerate();
    entries.extend(claims.map(|(index, claim)| item("claim", Block::Claim(index), &claim.name, &claim.says)));
    entries.extend(format.constants.iter().enumerate().map(|(index, constant)| {
        let words = format!("{} · {}", prose::spell(&constant.value), text(&constant.doc));
        Entry::new("constant", &constant.name, words, url::target(format, &prose::Target::Constant(index), &[]))
    }));
    entries
}
