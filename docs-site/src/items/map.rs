//! The sections of a file, in order.

use std::collections::BTreeMap;
use std::ops::Range;

use layoutc_census::{Subject, counted};
use layoutc_interpreter::Item;
use layoutc_spec::prose::Block;
use layoutc_spec::{Base, Position, SectionId};
use tera::Value;

use super::card::Card;
use super::evidence;
use super::formula::expression;
use crate::book::Book;
use crate::html::{Html, list};
use crate::{markdown, rating, templates, url};

/// The width of the strip, in its own units.
const WIDTH: f64 = 860.0;

fn anchor(book: &Book, index: usize) -> String {
    format!("section:{}", book.format.layout.sections[index].name)
}

pub fn link(book: &Book, index: usize) -> Html {
    let name = &book.format.layout.sections[index].name;
    html!(r#"<a href="{}#{}"><code>{}</code></a>"#, url::STRUCTURE, anchor(book, index), name)
}

/// The place that an offset is measured from, in words.
pub fn base(book: &Book, base: &Base) -> Html {
    match base {
        Base::File => html!("the start of the file"),
        Base::Record => html!("the start of this record"),
        Base::Section(section) => html!("the start of {}", link(book, section.0)),
        Base::Other(offset) => expression(book, offset),
    }
}

pub fn card(book: &Book) -> Html {
    let format = book.format;
    let layout = &book.format.layout;
    let mut facts = vec![html!(
        "Within a section, things come in the order in which a depth-first walk from {} meets them.",
        book.record_link(format.root)
    )];
    facts.extend(
        layout.pad_to.iter().map(|pad| html!("Zeros pad the file to a multiple of {}.", expression(book, pad))),
    );
    facts.push(match layout.undescribed_is_movable {
        true => html!("Nothing points to the bytes that are not described here, so a writer may move them."),
        false => html!("Bytes that are not described here stay where they are when a file is edited."),
    });
    facts.extend(layout.optional_tail.map(|tail| html!("More zeros may follow, up to a multiple of {}.", tail)));
    facts.extend(
        layout
            .checked_when
            .iter()
            .filter(|_| !layoutc_census::is_never(&layout.checked_when))
            .map(|when| html!("This order is known to hold when {}.", expression(book, when))),
    );
    let byte_ranges = byte_ranges(book);
    let tables = format.root.inline_links(format).count();
    let sections = layout.sections.iter().enumerate().map(|(index, section)| {
        let doc = markdown::note(book, &section.doc);
        let facts = contents(book, index);
        object! { id: anchor(book, index), name: &section.name, is_table: index <= tables, doc, facts }
    });
    let sample = book.examples.first().map(|example| &example.sample.name);
    let map = object! { sections: list(sections), sample, strip: strip(book, &byte_ranges, tables) };
    let card = Card {
        name: "File layout",
        aside: html!(r#"<span class="rating">{}</span>"#, rating::cell(book, &layout.rating)),
        origin: Some(&layout.origin),
        doc: markdown::note(book, &layout.doc),
        facts,
        body: html!(
            "{}{}",
            evidence::of_subject(book, Subject::Layout, Html::default()),
            templates::render("map.html", map)
        ),
    };
    card.render(book, Block::Layout)
}

fn contents(book: &Book, index: usize) -> Vec<Html> {
    let format = book.format;
    let section = &book.format.layout.sections[index];
    let links = format.record_ids().flat_map(|record| record.links(format));
    let held = links
        .filter(|(_, link)| link.section == Some(SectionId(index)) && !matches!(link.position, Position::Range(_)));
    let held = held.map(|(id, link)| {
        let record =
            link.record(format).filter(|_| link.owns.is_none()).map(|record| html!(" → {}", book.record_link(record)));
        html!("{}{}", book.member_link(id.record, &link.name, None), record)
    });
    let root = (index == 0).then(|| html!("The fields of {}", book.record_link(format.root)));
    let mut rules = Vec::new();
    rules.extend(section.align.iter().map(|align| html!("Starts at a multiple of {}.", expression(book, align))));
    rules.extend(section.pad_to.iter().map(|pad| html!("Ends at a multiple of {}.", expression(book, pad))));
    for (edge, field) in [("offset", section.start), ("size", section.size), ("end", section.end)] {
        rules.extend(
            field.map(|id| html!("Its {} is in {}.", edge, book.member_link(id.record, &format[id].name, None))),
        );
    }
    vec![Html::join(root.into_iter().chain(held), ", "), Html::join(rules, " ")]
}

/// The bytes of each section that the first sample has.
fn byte_ranges(book: &Book) -> BTreeMap<usize, Range<usize>> {
    let mut byte_ranges = BTreeMap::new();
    for node in book.examples.iter().take(1).flat_map(|example| example.root.descendants()) {
        let section = match node.item {
            Item::Record(id) if id == book.format.root => Some(SectionId(0)),
            Item::Link(id) => book.format[id].section,
            _ => None,
        };
        if let Some(SectionId(index)) = section.filter(|_| node.size > 0) {
            let bytes = node.offset..node.offset + node.size;
            let range: &mut Range<usize> = byte_ranges.entry(index).or_insert(bytes.clone());
            *range = range.start.min(bytes.start)..range.end.max(bytes.end);
        }
    }
    byte_ranges
}

/// The sample's sections side by side. Widths follow the square root of the size, so that small ones show.
fn strip(book: &Book, byte_ranges: &BTreeMap<usize, Range<usize>>, tables: usize) -> Vec<Value> {
    let weight = |bytes: &Range<usize>| (bytes.len() as f64).sqrt() + 3.0;
    let scale = WIDTH / byte_ranges.values().map(weight).sum::<f64>();
    let mut end = 0.0;
    let parts = byte_ranges.iter().map(|(&index, bytes)| {
        let x = end as u64;
        end += weight(bytes) * scale;
        let width = (end as u64 - x).saturating_sub(3).max(1);
        let name = &book.format.layout.sections[index].name;
        let title = format!("{name}: {} at {:#X}", counted(bytes.len() as u64, "byte"), bytes.start);
        object! { id: anchor(book, index), name, title, x, width, is_table: index <= tables }
    });
    parts.collect()
}
