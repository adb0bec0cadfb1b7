//! A report of version 1 does not say which cases were vacuous. Its statistics of fields can still show that all were.

use layoutc_spec::{Expr, ExprKind, FieldId, Format, Rule, Test};

use crate::{Check, Number, SetReport, Span, Subject, field_name};

/// Whether some sets lack all that a check is about: its index is always `none`, or they never have any of the optional
/// fields and the fields of other records that its test reads.
pub(super) fn lack_its_subject(format: &Format, check: &Check, sets: &[&SetReport]) -> bool {
    let stats = |field: FieldId| sets.iter().filter_map(move |set| set.fields.get(&field_name(format, field)));
    let test = match check.subject {
        Subject::Claim(index) => match &format.claims[index].test {
            Test::Holds(test) => test,
            _ => return false,
        },
        Subject::Rule(field, index) => match &format[field].rules[index] {
            Rule::Holds(test) => test,
            Rule::Index(index) => {
                let mut lanes = stats(field).flat_map(|stats| &stats.lanes);
                let none = index.none.map(|none| Number::Int(none.into()));
                return none.is_some() && lanes.all(|lane| lane.values.span().and_then(Span::single) == none);
            }
            _ => return false,
        },
        Subject::Indices(_) | Subject::Computed(_) | Subject::Trailer(_) | Subject::Layout => return false,
    };
    let mut fields = fields_read(format, &test.expr);
    let is_certain = |record| record == check.record(format) || record == format.root;
    fields.retain(|field| format[*field].when.is_some() || !is_certain(field.record));
    !fields.is_empty() && fields.into_iter().all(|field| stats(field).next().is_none())
}

fn fields_read(format: &Format, expr: &Expr) -> Vec<FieldId> {
    let of_part = |part: &Expr| match part.kind {
        ExprKind::Field(_, field) => vec![field],
        ExprKind::Let(_, id) => fields_read(format, &format[id].value.expr),
        _ => Vec::new(),
    };
    expr.descendants().flat_map(of_part).collect()
}
