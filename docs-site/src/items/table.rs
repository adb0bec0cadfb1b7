//! A table of named things, such as fields, links or the values of an enum.

use layoutc_spec::Rating;
use tera::Value;

use crate::book::Book;
use crate::html::{Html, list};
use crate::{markdown, rating, templates};

/// A row of a table of named things.
#[derive(Default)]
pub struct Row<'a> {
    pub id: String,
    /// Where the name links to, if not to the row itself.
    pub href: Option<String>,
    /// The short cells before the name.
    pub cells: Vec<Html>,
    pub name: String,
    pub doc: &'a str,
    pub facts: Vec<Html>,
    pub evidence: Html,
    pub rating: Option<&'a Rating>,
}

/// A table whose last two columns are the name, under the last of `heads`, and the confidence.
pub fn rows<'a>(book: &Book, heads: &[&str], rows: impl IntoIterator<Item = Row<'a>>) -> Html {
    let row = |Row { id, href, cells, name, doc, facts, evidence, rating }| -> Value {
        let filter = rating.map(rating::filter);
        let rating = rating.map(|rating| rating::cell(book, rating));
        object! { href: href.unwrap_or_else(|| format!("#{id}")), id, cells, name, doc: markdown::note(book, doc), facts, evidence, filter, rating }
    };
    match rows.into_iter().map(row).collect::<Vec<_>>() {
        rows if rows.is_empty() => Html::default(),
        rows => templates::render("rows.html", object! { heads: list(heads.iter().copied()), rows }),
    }
}
