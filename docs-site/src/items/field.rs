//! A field's row.

use layoutc_spec::prose::Block;
use layoutc_spec::{Base, Coding, FieldId, Format, Formula, Link, LinkId, Literal, Position, Role, Rule, Shape};

use super::formula::{expression, literal};
use super::table::Row;
use super::{evidence, map, question};
use crate::book::Book;
use crate::html::Html;
use crate::url;

/// The offset, size and type cells.
fn cells(format: &Format, id: FieldId) -> Vec<Html> {
    let field = &format[id];
    let offset = match (field.offset, id.follows(format), field.after) {
        (Some(offset), ..) => format!("{offset:#04X}"),
        (_, None, Some(link)) => format!("end({})", format[link].name),
        _ => "next".into(),
    };
    let size = match field.coding {
        Coding::Bits { skip, len, .. } if skip != 0 || len % 8 != 0 => {
            html!("{} bit{}", u64::from(len), (len != 1).then_some("s"))
        }
        Coding::Varint(_) => html!(r#"<span class="bytes">≤{}</span>"#, field.size),
        _ => html!(r#"<span class="bytes">{}{}</span>"#, field.width.as_ref().map(|_| "≤"), field.size),
    };
    vec![html!("{}", offset), size, html!("{}", field.type_name())]
}

pub fn row<'a>(book: &Book<'a>, id: FieldId) -> Row<'a> {
    let field = &book.format[id];
    Row {
        id: url::member_anchor(book.format, id.record, &field.name),
        href: None,
        cells: cells(book.format, id),
        name: field.name.clone(),
        doc: &field.doc,
        facts: facts(book, id),
        evidence: evidence::of_field(book, id),
        rating: Some(&field.rating),
    }
}

fn facts(book: &Book, id: FieldId) -> Vec<Html> {
    let format = book.format;
    let field = &book.format[id];
    let mut facts = Vec::new();
    facts.extend(field.when.iter().map(|when| html!("Present when {}.", expression(book, when))));
    facts.extend(field.width.iter().map(|width| html!("Stored in {} bits.", expression(book, width))));
    if let Coding::Bits { skip, len, high_first } = field.coding
        && (skip != 0 || len % 8 != 0)
    {
        let end = match high_first {
            Some(true) => "the highest bit",
            Some(false) => "the lowest bit",
            None => "the highest bit in big-endian data and from the lowest otherwise",
        };
        facts.push(html!("Starts at bit {} of its byte, counted from {}.", u64::from(skip), end));
    }
    facts.extend(field.big_endian.map(byte_order));
    facts.extend(
        field
            .pins
            .iter()
            .map(|from| html!("An offset from {}, to data that is not described here.", map::base(book, from))),
    );
    facts.extend(field.pinned_size.iter().map(|size| html!("That data has {} bytes.", expression(book, size))));
    facts.extend(field.names.map(|names| {
        let what = if format[names].bits { "bits" } else { "values" };
        html!("Its {} are named in {}.", what, book.item_link(Block::Enum(names), &format[names].name))
    }));
    facts.extend(uses(book, id));
    let must = if field.required { "Must be" } else { "Is" };
    match &field.role {
        Role::Constant(Literal::Bytes(bytes)) if bytes.iter().all(|byte| *byte == 0) => {
            facts.push(html!("{} zero.", must))
        }
        Role::Constant(value) => facts.push(html!("{} {}.", must, literal(value))),
        Role::Computed(formula) => facts.push(html!("Computed as {}.", expression(book, formula))),
        Role::Overlay => facts.push(html!("In its games, the bytes of the row above have this meaning.")),
        Role::Stored | Role::Derived | Role::Link(_) => {}
    }
    facts.extend(field.rules.iter().filter_map(|rule| match rule {
        Rule::Allowed(values) => Some(html!("{} one of {}.", must, Html::join(values.iter().map(literal), ", "))),
        Rule::Index(index) => Some(html!("An index into {}.", table(book, index.table, index.none))),
        Rule::Holds(formula) => Some(html!("A good value meets {}.", expression(book, formula))),
        Rule::Constant | Rule::Computed | Rule::Boolean => None,
    }));
    facts.extend(field.checked_when.iter().map(|when| match layoutc_census::is_never(&field.checked_when) {
        true => html!("That is not checked."),
        false => html!("That is checked only when {}.", expression(book, when)),
    }));
    facts.extend(question::facts(book, id.record, &field.name));
    facts
}

/// Says that an item has a byte order of its own.
pub fn byte_order(is_big_endian: bool) -> Html {
    html!("Always {}-endian.", if is_big_endian { "big" } else { "little" })
}

/// The table that an index refers to, in words.
pub fn table(book: &Book, table: LinkId, none: Option<i64>) -> Html {
    let link = &book.format[table];
    let record = link.record(book.format).map(|record| html!(", a table of {}", book.record_link(record)));
    let none = none.map(|none| html!("; {} means none", literal(&Literal::Int(none))));
    html!("{}{}{}", book.member_link(table.record, &link.name, None), record, none)
}

/// What the field locates or measures.
fn uses(book: &Book, id: FieldId) -> Vec<Html> {
    let format = book.format;
    let mut uses = Vec::new();
    for link in &format[id.record].links {
        let Some(role) = role_in(link, id) else { continue };
        let record = link.record(format).map(|record| html!(" → {}", book.record_link(record)));
        let from = match &link.position {
            Position::At { field, base, .. } if *field == id && *base != Base::File => {
                Some(html!(", from {}", map::base(book, base)))
            }
            _ => None,
        };
        uses.push(html!("{} {}{}{}.", role, book.member_link(id.record, &link.name, Some(id.record)), record, from));
    }
    for (index, section) in format.layout.sections.iter().enumerate() {
        let edges = [("offset", section.start), ("size", section.size), ("end", section.end)];
        let named = edges.into_iter().filter(|(_, field)| *field == Some(id));
        uses.extend(named.map(|(edge, _)| html!("The {} of the section {}.", edge, map::link(book, index))));
    }
    uses
}

fn role_in(link: &Link, id: FieldId) -> Option<&'static str> {
    let is = |formula: &Formula| formula.expr.as_field() == Some(id);
    match (&link.position, &link.shape) {
        (Position::At { field, .. }, _) if *field == id => Some("The offset of"),
        (Position::Range(field), _) if *field == id => Some("The first index of"),
        (_, Shape::Count(count)) if is(count) => Some("Counts"),
        (_, Shape::Size(size)) if is(size) => Some("The size in bytes of"),
        _ => (link.packing.as_ref()?.decoded_size? == id).then_some("The decoded size of"),
    }
}
