//! The box around an item.

use layoutc_spec::Origin;
use layoutc_spec::prose::Block;

use crate::book::Book;
use crate::html::Html;
use crate::{templates, url};

/// The parts of the box around an item.
#[derive(Default)]
pub struct Card<'a> {
    pub name: &'a str,
    /// A few words after the name.
    pub aside: Html,
    pub origin: Option<&'a Origin>,
    pub doc: Html,
    pub facts: Vec<Html>,
    pub body: Html,
}

impl Card<'_> {
    pub fn render(self, book: &Book, block: Block) -> Html {
        let Self { name, aside, origin, doc, facts, body } = self;
        let card = object! {
            id: url::anchor(book.format, block), href: url::item(book.format, block), name, aside,
            source: origin.map(definition_link), doc, facts, body,
        };
        templates::render("card.html", card)
    }
}

/// A link to the line of YAML that defines an item.
pub fn definition_link(origin: &Origin) -> Html {
    html!(r#"<a href="{}">{}:{}</a>"#, url::line(origin), origin.file, origin.line)
}
