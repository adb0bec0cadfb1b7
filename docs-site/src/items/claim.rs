//! A claim, with its test and its evidence.

use layoutc_census::Subject;
use layoutc_spec::Test;
use layoutc_spec::prose::Block;

use super::formula::show;
use super::{Card, evidence, rating};
use crate::book::Book;
use crate::html::Html;

pub fn card(book: &Book, index: usize) -> Html {
    let claim = &book.format.claims[index];
    let each = if claim.each == book.format.root { html!("file") } else { book.record_link(claim.each) };
    let over = claim.over.as_ref().map(|over| html!("<code>it</code> in {} of each ", show(book, over)));
    let when = claim.when.as_ref().map(|when| html!(" where {}", show(book, when)));
    let cases = html!("{} each {}{}{}", if claim.rate { "Counted over" } else { "For" }, over, each, when);
    let test = match &claim.test {
        Test::Holds(formula) => html!("{}: {}", cases, show(book, formula)),
        Test::Probe(name) => html!("{}, by the probe <code>{}</code>.", cases, name),
        Test::Uncheckable(rests_on) => html!("Files cannot decide it. It rests on: {}", rests_on),
    };
    let card = Card {
        name: &claim.name,
        aside: html!(r#"<span class="rating">{}</span>"#, rating::cell(book, &claim.rating)),
        origin: Some(&claim.origin),
        rating: Some(&claim.rating),
        doc: html!(r#"<div class="says">{}</div>{}"#, book.note(&claim.says), book.note(&claim.doc)),
        facts: vec![test],
        body: evidence::of_subject(book, Subject::Claim(index)),
    };
    card.render(book, Block::Claim(index))
}
