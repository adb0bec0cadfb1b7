//! The pages that show what no page of prose needs to place.

use layoutc_spec::prose::Block;
use layoutc_spec::{Element, EnumId, Literal};

use super::Page;
use crate::address;
use crate::book::Book;
use crate::html::list;
use crate::items::formula::{choice, literal};
use crate::items::{link, record, vocabulary};

pub fn structure(book: &Book) -> Page {
    let format = book.format;
    let has_text =
        format.records.iter().flat_map(|record| &record.links).any(|link| link.element == Element::Text(None));
    let content = object! {
        root_record: book.record_link(format.root),
        magic: format.magic().map(|(at, bytes)| html!("{} at offset {}", literal(&Literal::Bytes(bytes.to_vec())), at)),
        byte_order: choice(book, &format.big_endian, |big| if *big { "big-endian" } else { "little-endian" }),
        text: has_text.then(|| choice(book, &format.encoding, link::encoding)),
        version: format.version.map(|id| book.member_link(id.record, &format[id].name, None)),
        refusals: record::refusals(book, format.root),
        map: book.card(Block::Layout), diagram: book.card(Block::Diagram),
    };
    Page::new(address::STRUCTURE, "File structure", "structure.html", content)
}

pub fn values(book: &Book) -> Option<Page> {
    let format = book.format;
    let cards = |count, block: fn(usize) -> Block| list((0..count).map(|index| book.card(block(index))));
    let content = object! {
        enums: cards(format.enums.len(), |index| Block::Enum(EnumId(index))),
        encodings: cards(format.encodings.len(), Block::Encodings),
        tables: cards(format.tables.len(), Block::Table),
        constants: vocabulary::constants(book),
    };
    let count = format.enums.len() + format.encodings.len() + format.tables.len() + format.constants.len();
    (count > 0).then(|| Page::new(address::VALUES, "Values and tables", "values.html", content))
}
