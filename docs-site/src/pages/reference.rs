//! The pages on the structure of a file and on named values. They show every such item, embedded in prose or not.

use layoutc_spec::prose::Block;
use layoutc_spec::{Element, EnumId, Literal};

use crate::book::Book;
use crate::html::list;
use crate::items::formula::{choice, literal};
use crate::items::{self, link, record, vocabulary};
use crate::page::Page;
use crate::url;

pub fn structure(book: &Book) -> Page {
    let format = book.format;
    let has_text =
        format.records.iter().flat_map(|record| &record.links).any(|link| link.element == Element::Text(None));
    let content = object! {
        has_guide: book.has_guide(),
        root_record: book.record_link(format.root),
        magic: format.magic().map(|(at, bytes)| html!("{} at offset {}", literal(&Literal::Bytes(bytes.to_vec())), at)),
        byte_order: choice(book, &format.big_endian, |big| if *big { "big-endian" } else { "little-endian" }),
        text: has_text.then(|| choice(book, &format.encoding, link::encoding)),
        version: format.version.map(|id| book.member_link(id.record, &format[id].name, None)),
        refusals: record::refusals(book, format.root),
        map: items::card(book, Block::Layout), diagram: items::card(book, Block::Diagram),
    };
    Page::new(url::STRUCTURE, "File structure", "structure.html", content)
}

pub fn values(book: &Book) -> Option<Page> {
    let format = book.format;
    let cards = |count, block: fn(usize) -> Block| list((0..count).map(|index| items::card(book, block(index))));
    let content = object! {
        enums: cards(format.enums.len(), |index| Block::Enum(EnumId(index))),
        encodings: cards(format.encodings.len(), Block::Encodings),
        tables: cards(format.tables.len(), Block::Table),
        constants: vocabulary::constants(book),
    };
    let count = format.enums.len() + format.encodings.len() + format.tables.len() + format.constants.len();
    (count > 0).then(|| Page::new(url::VALUES, "Values and tables", "values.html", content))
}
