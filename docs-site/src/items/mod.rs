//! The items of a schema, as pages show them.

mod card;
mod claim;
pub mod coverage;
pub mod diagram;
pub mod evidence;
pub mod example;
pub mod field;
pub mod formula;
mod grid;
pub mod histogram;
pub mod link;
mod map;
pub mod question;
pub mod record;
pub mod table;
pub mod vocabulary;

use layoutc_spec::prose::Block;

use crate::book::Book;
use crate::html::Html;
use crate::markdown;

/// Renders an item as any page shows it.
pub fn card(book: &Book, block: Block) -> Html {
    book.cached_card(block, || match block {
        Block::Record(id) => record::card(book, id, markdown::note(book, &book.format[id].doc)),
        Block::Enum(id) => vocabulary::enumeration(book, id),
        Block::Table(index) => vocabulary::table(book, index),
        Block::Encodings(index) => vocabulary::encodings(book, index),
        Block::Claim(index) => claim::card(book, index),
        Block::Layout => map::card(book),
        Block::Diagram => diagram::card(book),
    })
}
