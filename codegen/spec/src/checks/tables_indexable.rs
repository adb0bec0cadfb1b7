//! What an index or an owner names is an array of records, and the writer knows a table's owners before the table.

use super::Checker;
use crate::{Code, Element, Link, LinkId, Origin, Position, RecordId, Role, Rule, Shape, graph};

pub(super) fn check(checker: &Checker) {
    let format = checker.format;
    for (_, field) in checker.fields() {
        for rule in &field.rules {
            if let Rule::Index(index) = rule {
                check_indexed(checker, index.table, &field.origin.key("index"));
            }
        }
    }
    for (_, link) in checker.links() {
        if let Some(index) = &link.index {
            check_indexed(checker, index.table, &link.origin.key("index"));
        }
        if let Some(table) = link.owns {
            check_owned(checker, table, &link.origin.key("owns"));
        }
    }
    let root = &format[format.root];
    check_owners_first(checker, &format.root.links(format).map(|(id, _)| id).collect::<Vec<_>>());
    root.reorder.iter().for_each(|order| check_owners_first(checker, &order.links));
}

/// Reports a table that is not an array of records. Returns it if it is one.
fn array<'a>(checker: &Checker<'a>, table: LinkId, at: &Origin) -> Option<&'a Link> {
    let format = checker.format;
    let link = Some(&format[table]).filter(|link| checker.is_sound(&link.origin))?;
    let whole = link.owns.is_none() && link.position != Position::Pool && !matches!(link.shape, Shape::Pooled(_));
    let (message, help) = match link.element {
        Element::Record(record) if link.is_list() && whole => {
            if record.is_uniform(format) && !crate::plan::may_be_empty(format, record) {
                return Some(link);
            }
            let message = format!("the records of `{}` differ in size", link.name);
            (message, "a table's records have no inline links, and a size that depends only on `file`")
        }
        _ => (format!("`{}` is not a list of records", link.name), "name a link with a `count` and a record in `of`"),
    };
    checker.error(Code::BadTable, at, message, help);
    None
}

fn check_indexed(checker: &Checker, table: LinkId, at: &Origin) {
    if let Some(link) = array(checker, table, at).filter(|link| link.is_owned_table) {
        let message = format!(
            "the writer rebuilds `{}` from its owners, so an index into it could come to name another record",
            link.name
        );
        checker.error(Code::BadTable, at, message, "use `index` in place of `owns` for this table everywhere");
    }
}

fn check_owned(checker: &Checker, table: LinkId, at: &Origin) {
    let Some(link) = array(checker, table, at) else { return };
    let derived = |field: crate::FieldId| checker.format[field].role == Role::Derived;
    let counted = matches!(&link.shape, Shape::Count(count) if count.expr.as_field().is_some_and(derived));
    if link.position != Position::Inline || link.when.is_some() || !counted {
        let help = "an owned table is an inline link of the root, with a field for its `count` and no `when`";
        checker.error(Code::BadTable, at, format!("the writer cannot rebuild `{}`", link.name), help);
    }
}

fn check_owners_first(checker: &Checker, order: &[LinkId]) {
    let format = checker.format;
    if !order.iter().any(|id| format[*id].is_owned_table) {
        return;
    }
    let links = |record: RecordId| format[record].links.iter();
    for (place, id) in order.iter().enumerate() {
        let start = &format[*id];
        let (below, _) =
            graph::sort(start.records(format), |record| links(record).flat_map(|link| link.records(format)).collect());
        for owner in below.into_iter().flat_map(links).chain([start]).filter(|owner| checker.is_sound(&owner.origin)) {
            if let Some(table) = owner.owns.filter(|table| order[..=place].contains(table)) {
                let message = format!(
                    "this record is reached through `{}`, which the root stores after the table `{}`",
                    start.name, format[table].name
                );
                checker.error(
                    Code::BadTable,
                    &owner.origin.key("owns"),
                    message,
                    "an owned table must come after its owners; use `index` in place of `owns`",
                );
            }
        }
    }
}
