//! The records of a table or a pool are read apart from the links that name them, so those can pass nothing down.

use super::Checker;
use crate::{Code, ExprKind, Formula, Function, Link, LinkId, Position, RecordId, Shape, graph};

pub(super) fn check(checker: &Checker) {
    let format = checker.format;
    for (_, link) in checker.links().filter(|(_, link)| link.is_owned_table || link.position == Position::Pool) {
        let Some(record) = link.record(format).map(|id| &format[id]) else { continue };
        if !record.parameters.is_empty() || record.cycle.is_some() || link.big_endian.is_some() {
            let message = format!("`{}` is in an owned table or a pool", record.name);
            let help = "such a record has no parameters, does not contain itself, and its link has no `byte_order`";
            checker.error(Code::BadTable, &link.origin.key("of"), message, help);
        }
    }
    // A record of the pool has one position in its list and another in the pool.
    let reads_position = |formula: &Formula| {
        formula.expr.reaches(
            format,
            |part| matches!(&part.kind, ExprKind::Call(Function::Position, of) if of[0].kind == ExprKind::This),
        )
    };
    let pooled =
        checker.links().filter(|(_, link)| link.position == Position::Pool).filter_map(|(_, link)| link.record(format));
    for link in pooled.flat_map(|record| &format[record].links) {
        let of_cases = link.element.cases().iter().flat_map(|case| case.when.iter().chain(case.shape.length()));
        if of_cases.chain(link.shape.length()).any(reads_position) {
            let message = "how a record of the pool is read cannot depend on its position";
            checker.error(Code::NotAtHand, &link.origin, message, "let it read the record's fields");
        }
    }
    let inner = |record: RecordId| Vec::from_iter(format[record].links.iter().flat_map(|link| link.records(format)));
    let of_records = format.record_ids().filter(|id| format[*id].big_endian.is_some());
    let of_links =
        format.links().filter(|(_, link)| link.big_endian.is_some()).flat_map(|(_, link)| link.records(format));
    let (reordered, _) = graph::sort(of_records.chain(of_links), inner);
    let is_part = |link: &Link| link.owns.is_some() || matches!(link.shape, Shape::Pooled(_));
    let is_reordered = |id: LinkId| format[id].big_endian.is_some() || reordered.contains(&id.record);
    for (_, link) in checker.links().filter(|(id, link)| is_part(link) && is_reordered(*id)) {
        let message = "a table and a pool have the file's byte order, but this link may have another";
        checker.error(Code::BadLink, &link.origin, message, "give `byte_order` to single fields, or use `index`");
    }
}
