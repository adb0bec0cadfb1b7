//! Nothing has to be read in order to find itself, or so often that reading would never end.

use std::collections::HashMap;

use super::{Checker, graph};
use crate::{
    Base, Code, Element, Expr, ExprKind, FieldId, Format, Formula, LetId, LinkId, Origin, Position, RecordId, Shape,
};

/// How many fields may be read to find one field. The generated code spells these reads out.
const MAX_FIELD_READS: u64 = 2000;
/// How many reads it may take to find anything else, with nothing remembered between them.
const MAX_READS: u64 = 10_000_000;

/// Something that a reader works out.
#[derive(Clone, Copy, PartialEq, Eq, Hash)]
enum Fact {
    Field(FieldId),
    Let(LetId),
    /// Where a record's fields end.
    Fields(RecordId),
    /// Where its inline links end too.
    Record(RecordId),
    Start(LinkId),
    End(LinkId),
    /// The elements of a link.
    Content(LinkId),
    /// Those, and the records that they own.
    Value(LinkId),
}

pub(super) fn check(checker: &Checker) {
    let format = checker.format;
    let roots = checker.fields().map(|(id, _)| Fact::Field(id)).chain(checker.links().map(|(id, _)| Fact::Value(id)));
    let (order, cycles) = graph::sort(roots, |fact| inputs(format, fact));
    if cycles.is_empty() {
        check_reads(checker, order);
    }
    for cycle in cycles {
        let mut items: Vec<_> = cycle.iter().filter_map(|fact| item(format, *fact)).collect();
        items.dedup();
        if items.len() > 1 && items.first() == items.last() {
            items.pop();
        }
        if items.iter().all(|(_, origin)| checker.is_sound(origin)) {
            let names: Vec<_> = items.iter().chain(&items[..1]).map(|(name, _)| *name).collect();
            let message = format!("`{}` cannot be found without reading it: {}", names[0], names.join(" → "));
            checker.error(
                Code::Cycle,
                items[0].1,
                message,
                "let its position, extent and `when` read only what can be found without it",
            );
        }
    }
}

fn check_reads(checker: &Checker, order: Vec<Fact>) {
    let mut reads = HashMap::new();
    for fact in order {
        let count = inputs(checker.format, fact).iter().fold(1, |count: u64, input| count.saturating_add(reads[input]));
        let most = if matches!(fact, Fact::Field(_)) { MAX_FIELD_READS } else { MAX_READS };
        if let Some((name, at)) = item(checker.format, fact).filter(|_| count > most) {
            let help = "let its conditions and its extent read fields that have a fixed offset and no `when`";
            return checker.error(Code::Limit, at, format!("finding `{name}` takes over {most} reads"), help);
        }
        reads.insert(fact, count);
    }
}

fn item(format: &Format, fact: Fact) -> Option<(&str, &Origin)> {
    match fact {
        Fact::Field(id) => Some((&format[id].name, &format[id].origin)),
        Fact::Let(id) => Some((&format[id].name, &format[id].origin)),
        Fact::Start(id) | Fact::End(id) | Fact::Content(id) | Fact::Value(id) => {
            Some((&format[id].name, &format[id].origin))
        }
        Fact::Fields(_) | Fact::Record(_) => None,
    }
}

/// What must be known first.
fn inputs(format: &Format, fact: Fact) -> Vec<Fact> {
    match fact {
        Fact::Field(id) => {
            let field = &format[id];
            let before = id.follows(format).map(Fact::Field).or(field.after.map(Fact::End));
            reads(field.when.iter().chain(&field.width)).chain(before).collect()
        }
        Fact::Let(id) => reads([&format[id].value]).collect(),
        Fact::Fields(id) => {
            let leading = id.fields(format).take(format[id].leading_fields().len());
            reads(&format[id].size).chain(leading.map(|(id, _)| Fact::Field(id))).collect()
        }
        Fact::Record(id) => vec![inline_end(format, id, format[id].links.len())],
        Fact::Start(id) => {
            let link = &format[id];
            let position = match link.position {
                Position::Inline => vec![inline_end(format, id.record, id.index)],
                Position::After(before) => vec![Fact::End(before)],
                Position::At { field, base: Base::Section(section), .. } => {
                    [field].into_iter().chain(format[section].start).map(Fact::Field).collect()
                }
                Position::At { field, .. } => vec![Fact::Field(field)],
                Position::Range(first) => {
                    link.owns.map(Fact::Content).into_iter().chain([Fact::Field(first)]).collect()
                }
                Position::Pool => Vec::new(),
            };
            reads(&link.when).chain(position).collect()
        }
        Fact::Value(id) => format[id].owns.into_iter().chain([id]).map(Fact::Content).collect(),
        Fact::End(id) => match &format[id].shape {
            Shape::Size(size) => reads([size]).chain([Fact::Start(id)]).collect(),
            Shape::Rest => vec![Fact::Start(id)],
            _ => vec![Fact::Content(id)],
        },
        Fact::Content(id) => {
            let link = &format[id];
            let mut inputs = vec![Fact::Start(id)];
            match &link.shape {
                Shape::Count(formula) | Shape::Size(formula) | Shape::Until(formula) => inputs.extend(reads([formula])),
                Shape::Pooled(pool) => inputs.push(Fact::Content(*pool)),
                Shape::One | Shape::Rest => {}
            }
            match &link.element {
                Element::Narrow(_, width) => inputs.extend(reads([width])),
                Element::Union(cases) => inputs.extend(reads(cases.iter().flat_map(|case| &case.when))),
                _ => {}
            }
            inputs.extend(link.records(format).into_iter().map(Fact::Record));
            inputs
        }
    }
}

/// The end of a record's fields and of its inline links before position `index`.
fn inline_end(format: &Format, record: RecordId, index: usize) -> Fact {
    let before = format[record].links[..index].iter().rposition(|link| link.position == Position::Inline);
    let end = |link: LinkId| link.trailer(format).next_back().map_or(Fact::End(link), Fact::Field);
    before.map_or(Fact::Fields(record), |index| end(LinkId { record, index }))
}

fn reads<'f>(formulas: impl IntoIterator<Item = &'f Formula>) -> impl Iterator<Item = Fact> {
    formulas.into_iter().flat_map(|formula| formula.expr.descendants()).filter_map(|expr: &Expr| match expr.kind {
        ExprKind::Field(_, id) | ExprKind::MeasureField(_, _, id) => Some(Fact::Field(id)),
        ExprKind::Let(_, id) => Some(Fact::Let(id)),
        ExprKind::Link(_, id) => Some(Fact::Value(id)),
        ExprKind::Measure(_, _, id) => Some(Fact::End(id)),
        _ => None,
    })
}
