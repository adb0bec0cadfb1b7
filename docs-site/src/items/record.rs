//! A record's grid and tables.

use layoutc_spec::prose::Block;
use layoutc_spec::{FieldId, RecordId, Role};

use super::card::Card;
use super::formula::{choice, expression};
use super::table::{Row, rows};
use super::{field, grid, link};
use crate::book::Book;
use crate::html::Html;
use crate::url;

pub fn card(book: &Book, id: RecordId, doc: Html) -> Html {
    let format = book.format;
    let record = &book.format[id];
    let fields = rows(book, &["Offset", "Size", "Type", "Field"], table(book, id));
    let others = id.links(format).filter(|(_, link)| link.row.is_none());
    let companions = id.companion_links(format).map(|(id, _)| link::companion_row(book, id));
    let links = rows(book, &["What it leads to"], others.map(|(id, _)| link::row(book, id)).chain(companions));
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

/// The rows of a record's table, in the order in which they are stored.
fn table<'a>(book: &Book<'a>, id: RecordId) -> Vec<Row<'a>> {
    let format = book.format;
    let of_field = |field: FieldId| match format[field].role {
        Role::Link(held) => link::table_row(book, held),
        _ => field::row(book, field),
    };
    let mut rows =
        Vec::from_iter(id.fields(format).take(format[id].leading_fields().len()).map(|(id, _)| of_field(id)));
    for (inline, link) in id.inline_links(format) {
        rows.extend(link.row.as_ref().map(|_| link::table_row(book, inline)));
        rows.extend(inline.trailer(format).map(of_field));
    }
    rows
}

fn size(book: &Book, id: RecordId) -> Html {
    let record = &book.format[id];
    let fixed = record.fields.iter().try_fold(0, |end, field| {
        let offset = field.offset.filter(|_| !field.has_varying_size())?;
        Some(offset.saturating_add(field.size).max(end))
    });
    let has_variable_row = id.inline_links(book.format).any(|(_, link)| link.row.is_some());
    match (&record.size, fixed) {
        (None, _) if has_variable_row => html!("ends with its last row"),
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
    let parameters = Vec::from_iter(record.parameters.iter().map(|it| html!("<code>{}</code>", it.name)));
    if !parameters.is_empty() {
        facts.push(html!("What leads to it gives it {}.", Html::join(parameters, ", ")));
    }
    facts.extend(record.parameters.iter().filter_map(|parameter| {
        let value = expression(book, parameter.next.as_ref()?);
        Some(html!("The next record of its list gets <code>{}</code> = {}.", parameter.name, value))
    }));
    let order = |is_big: &bool| if *is_big { "big-endian" } else { "little-endian" };
    facts.extend(record.big_endian.iter().map(|own| html!("Byte order: {}.", choice(book, own, order))));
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
