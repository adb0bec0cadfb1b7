//! A record's grid and tables.

use layoutc_spec::RecordId;
use layoutc_spec::prose::Block;

use super::card::Card;
use super::formula::expression;
use super::table::{Row, rows};
use super::{field, grid, link};
use crate::book::Book;
use crate::html::Html;
use crate::url;

pub fn card(book: &Book, id: RecordId, doc: Html) -> Html {
    let format = book.format;
    let record = &book.format[id];
    let fields =
        rows(book, &["Offset", "Size", "Type", "Field"], id.fields(format).map(|(id, _)| field::row(book, id)));
    let links = rows(book, &["What it leads to"], id.links(format).map(|(id, _)| link::row(book, id)));
    let lets = record.lets.iter().map(|named| Row {
        id: url::member_anchor(format, id, &named.name),
        name: named.name.clone(),
        doc: &named.doc,
        facts: vec![html!("= {}", expression(book, &named.value))],
        rating: named.rating.as_ref(),
        ..Row::default()
    });
    let body = html!("{}{}{}{}", grid::render(format, id), fields, links, rows(book, &["What follows from it"], lets));
    let card = Card {
        name: &record.name,
        aside: size(book, id),
        origin: Some(&record.origin),
        doc,
        facts: facts(book, id),
        body,
    };
    card.render(book, Block::Record(id))
}

fn size(book: &Book, id: RecordId) -> Html {
    let record = &book.format[id];
    let fixed = record.fields.iter().try_fold(0, |end, field| {
        let offset = field.offset.filter(|_| field.when.is_none() && field.width.is_none())?;
        Some(offset.saturating_add(field.size).max(end))
    });
    match (&record.size, fixed) {
        (Some(size), _) => {
            html!("{} bytes", size.expr.as_int().map_or_else(|| expression(book, size), |size| html!("{}", size)))
        }
        (None, Some(size)) => html!("{} bytes", size),
        (None, None) => html!("ends with its last present field"),
    }
}

fn facts(book: &Book, id: RecordId) -> Vec<Html> {
    let format = book.format;
    let record = &book.format[id];
    let mut facts = refusals(book, id);
    if id.fields(format).any(|(field, _)| field.follows(format).is_some()) {
        facts.push(html!(
            "A field at <code>next</code> starts where the one before it ends. An absent field takes no bytes."
        ));
    }
    facts.extend(record.reorder.iter().map(|reorder| {
        let links =
            Html::join(reorder.links.iter().map(|link| book.member_link(id, &format[*link].name, Some(id))), ", ");
        html!("When {}, what it leads to is written in the order {}.", expression(book, &reorder.when), links)
    }));
    facts
}

pub fn refusals(book: &Book, id: RecordId) -> Vec<Html> {
    let refusals = book.format[id].refusals.iter();
    refusals
        .map(|refusal| {
            html!("Refused when {}: {}.", expression(book, &refusal.when), refusal.says.trim_end_matches('.'))
        })
        .collect()
}
