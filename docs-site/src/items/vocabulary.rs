//! Enums, constants, tables and encodings.

use layoutc_spec::prose::{Block, spell};
use layoutc_spec::{ColumnType, Enum, EnumId, EnumValue, Factor, Rating};
use tera::Value;

use super::card::Card;
use super::formula::literal;
use super::table::{Row, rows};
use crate::book::Book;
use crate::html::{Html, list};
use crate::{markdown, rating, templates, url};

/// The bits of a value, as many as its enum's type has.
pub fn mask(names: &Enum, value: &EnumValue) -> u64 {
    value.value as u64 & u64::MAX >> (64 - names.ty.size() * 8)
}

pub fn enumeration(book: &Book, id: EnumId) -> Html {
    let format = book.format;
    let names = &book.format[id];
    let anchor = url::anchor(format, Block::Enum(id));
    let values = names.values.iter().map(|value| {
        let mask = mask(names, value);
        let cells = match names.bits {
            true => vec![html!("{}", format!("{mask:#0digits$X}", digits = names.ty.size() as usize * 2 + 2))],
            false => vec![html!("{}", value.value), html!("{}", format!("{mask:#04X}"))],
        };
        let mut facts: Vec<_> =
            value.attributes.iter().map(|(name, number)| html!("{}: <code>{}</code>", name, number)).collect();
        if names.bits && mask.count_ones() > 1 {
            facts.push(html!("A number: mask it, then shift right by {}.", u64::from(mask.trailing_zeros())));
        }
        let id = format!("{anchor}.{}", value.name);
        Row {
            id,
            cells,
            name: value.label.replace(' ', "_"),
            doc: &value.doc,
            facts,
            rating: Some(&value.rating),
            ..Row::default()
        }
    });
    let fields = format.record_ids().flat_map(|record| record.fields(format));
    let users: Vec<_> = fields
        .filter(|(_, field)| field.names == Some(id))
        .map(|(id, field)| book.member_link(id.record, &field.name, None))
        .collect();
    let card = Card {
        name: &names.name,
        aside: html!("{} of {}", if names.bits { "bits" } else { "values" }, names.ty.name()),
        origin: Some(&names.origin),
        doc: markdown::note(book, &names.doc),
        facts: Vec::from_iter((!users.is_empty()).then(|| html!("Used by {}.", Html::join(&users, ", ")))),
        body: rows(book, if names.bits { &["Mask", "Name"] } else { &["Value", "Hex", "Name"] }, values),
    };
    card.render(book, Block::Enum(id))
}

pub fn constants(book: &Book) -> Html {
    let constants = book.format.constants.iter().enumerate().map(|(index, constant)| Row {
        id: url::constant_anchor(book.format, index),
        name: constant.name.clone(),
        doc: &constant.doc,
        facts: vec![html!("= {}", literal(&constant.value))],
        rating: Some(&constant.rating),
        ..Row::default()
    });
    rows(book, &["Constant"], constants)
}

pub fn table(book: &Book, index: usize) -> Html {
    let table = &book.format.tables[index];
    let heads = table.columns.keys().map(|name| name.replace('_', " ")).collect();
    let lines = table.rows.iter().map(|row| {
        let cells = row.cells.iter().zip(table.columns.values()).map(|(cell, ty)| match ty {
            ColumnType::Text | ColumnType::Texts => html!("{}", spell(cell)),
            ColumnType::Int | ColumnType::Float | ColumnType::Bool => literal(cell),
        });
        (cells.collect(), row.doc.as_str(), &row.rating)
    });
    let body = columns(book, Block::Table(index), heads, lines.collect());
    let card = Card {
        name: &table.name,
        aside: html!("table"),
        origin: Some(&table.origin),
        doc: markdown::note(book, &table.doc),
        body,
        ..Card::default()
    };
    card.render(book, Block::Table(index))
}

pub fn encodings(book: &Book, index: usize) -> Html {
    let format = book.format;
    let set = &book.format.encodings[index];
    let heads =
        set.keys.iter().map(|key| format[*key].name.replace('_', " ")).chain(["stored".into(), "each lane x".into()]);
    let lines = set.rows.iter().map(|row| {
        let keys = set.values(format, row).into_iter().zip(&set.keys).map(|(values, key)| {
            let href = url::item(format, Block::Enum(*key));
            let link = |value: &&EnumValue| html!(r#"<a href="{}.{}">{}</a>"#, href, value.name, value.label);
            Html::join(values.iter().map(link), ", ")
        });
        let divisor = match row.factor {
            Some(Factor::DivisorOfFile(id)) => {
                Some(html!(" (see {})", book.member_link(id.record, &format[id].name, None)))
            }
            _ => None,
        };
        let cells = [html!("<code>{}</code>", row.stored_type()), html!("{}{}", row.rule(format), divisor)];
        (keys.chain(cells).collect(), row.doc.as_str(), &row.rating)
    });
    let body = columns(book, Block::Encodings(index), heads.collect(), lines.collect());
    let card = Card {
        name: &set.name,
        aside: html!("encodings"),
        origin: Some(&set.origin),
        doc: markdown::note(book, &set.doc),
        body,
        ..Card::default()
    };
    card.render(book, Block::Encodings(index))
}

/// A table whose columns are the schema's own. Each line has cells, a note and a rating.
fn columns(book: &Book, block: Block, heads: Vec<String>, lines: Vec<(Vec<Html>, &str, &Rating)>) -> Html {
    let notes = lines.iter().any(|(_, doc, _)| !doc.is_empty());
    let line = |(cells, doc, rating): (Vec<Html>, &str, &Rating)| -> Value {
        object! { cells, doc: markdown::note(book, doc), filter: rating::filter(rating), rating: rating::cell(book, rating) }
    };
    let table = object! { id: url::anchor(book.format, block), heads, notes, lines: list(lines.into_iter().map(line)) };
    templates::render("columns.html", table)
}
