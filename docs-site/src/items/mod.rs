//! The items of a schema, as pages show them.

mod claim;
pub mod diagram;
pub mod evidence;
pub mod example;
pub mod field;
pub mod formula;
mod grid;
pub mod histogram;
pub mod link;
mod map;
pub mod rating;
pub mod record;
pub mod share;
pub mod vocabulary;

use layoutc_spec::prose::Block;
use layoutc_spec::{Origin, Rating};
use tera::Value;

use crate::book::Book;
use crate::html::{Html, list};
use crate::{address, templates};

pub fn card(book: &Book, block: Block) -> Html {
    match block {
        Block::Record(id) => record::card(book, id, book.note(&book.format[id].doc)),
        Block::Enum(id) => vocabulary::names(book, id),
        Block::Table(index) => vocabulary::table(book, index),
        Block::Encodings(index) => vocabulary::encodings(book, index),
        Block::Claim(index) => claim::card(book, index),
        Block::Layout => map::card(book),
        Block::Diagram => diagram::card(book),
    }
}

/// The box around an item.
#[derive(Default)]
struct Card<'a> {
    name: &'a str,
    /// A few words after the name.
    aside: Html,
    origin: Option<&'a Origin>,
    doc: Html,
    facts: Vec<Html>,
    body: Html,
}

impl Card<'_> {
    fn render(self, book: &Book, block: Block) -> Html {
        let Self { name, aside, origin, doc, facts, body } = self;
        let card = object! {
            id: address::anchor(book.format, block), href: address::item(book.format, block), name, aside,
            source: origin.map(source), doc, facts, body,
        };
        templates::render("card.html", card)
    }
}

/// A link to where an item is written.
fn source(origin: &Origin) -> Html {
    html!(r#"<a href="{}">{}:{}</a>"#, address::line(origin), origin.file, origin.line)
}

/// A row of a table of named things.
#[derive(Default)]
pub struct Row<'a> {
    pub id: String,
    /// Where its name leads, if not to the row itself.
    pub href: Option<String>,
    /// The short cells before the name.
    pub lead: Vec<Html>,
    pub name: String,
    pub doc: &'a str,
    pub facts: Vec<Html>,
    pub evidence: Html,
    pub rating: Option<&'a Rating>,
}

/// A table whose last two columns are the name, under the last of `heads`, and the confidence.
pub fn rows<'a>(book: &Book, heads: &[&str], rows: impl IntoIterator<Item = Row<'a>>) -> Html {
    let row = |Row { id, href, lead, name, doc, facts, evidence, rating }| -> Value {
        let (filter, rating) = (rating.map(rating::filter), rating.map(|rating| rating::cell(book, rating)));
        object! { href: href.unwrap_or_else(|| format!("#{id}")), id, lead, name, doc: book.note(doc), facts, evidence, filter, rating }
    };
    match rows.into_iter().map(row).collect::<Vec<_>>() {
        rows if rows.is_empty() => Html::default(),
        rows => templates::render("rows.html", object! { heads: list(heads.iter().copied()), rows }),
    }
}
