//! A claim, with its test and its evidence.

use layoutc_census::Subject;
use layoutc_spec::Test;
use layoutc_spec::prose::Block;

use super::card::definition_link;
use super::evidence;
use super::formula::expression;
use crate::book::Book;
use crate::html::Html;
use crate::{markdown, rating, templates, url};

pub fn card(book: &Book, index: usize) -> Html {
    let claim = &book.format.claims[index];
    let each = if claim.each == book.format.root { html!("file") } else { book.record_link(claim.each) };
    let over = claim.over.as_ref().map(|over| html!("<code>it</code> in {} of each ", expression(book, over)));
    let when = claim.when.as_ref().map(|when| html!(" where {}", expression(book, when)));
    let cases = html!("{} each {}{}{}", if claim.rate { "Counted over" } else { "For" }, over, each, when);
    let test = match &claim.test {
        Test::Holds(formula) => html!("{}: {}", cases, expression(book, formula)),
        Test::Probe(name) => html!("{}, by the probe <code>{}</code>.", cases, name),
        Test::Uncheckable(rests_on) => html!("Files cannot decide it. It rests on: {}", rests_on),
    };
    let id = url::anchor(book.format, Block::Claim(index));
    let href = url::item(book.format, Block::Claim(index));
    let test = html!(
        r#"<p><a class="name" href="{}">{}</a> in {}</p><p>{}</p>"#,
        href,
        claim.name,
        definition_link(&claim.origin),
        test
    );
    let card = object! {
        id, rate: claim.rate, filter: rating::filter(&claim.rating), rating: rating::cell(book, &claim.rating),
        says: markdown::note(book, &claim.says), doc: markdown::note(book, &claim.doc), evidence: evidence::of_subject(book, Subject::Claim(index), test),
    };
    templates::render("claim.html", card)
}
