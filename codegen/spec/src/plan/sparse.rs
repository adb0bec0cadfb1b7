//! Lists whose records may have no bytes.

use super::expr::Scope;
use crate::checks::cases::{Cases, Term};
use crate::{BelongsTo, Element, Expr, Format, Link, Needs, Operator, RecordId, Shape};

/// A list in which a file may have records of no bytes. In any other list such a record is an error.
#[derive(Clone, Debug)]
pub struct Sparse<E = Expr> {
    /// How many records it has, which its bytes do not tell.
    pub count: E,
    /// It is in no other list, so it may have many such records without making a reader's time quadratic.
    pub is_only: bool,
}

impl Sparse {
    /// The writer must be able to check the count, since reading the file back compares only sizes.
    pub(super) fn of(scope: Scope, link: &Link) -> Option<Self> {
        let format = scope.format();
        let (Shape::Count(count), &Element::Record(record)) = (&link.shape, &link.element) else { return None };
        let is_sparse = may_be_empty(format, record) && format[record].cycle.is_none();
        (is_sparse && scope.needs(count) <= Needs::Written)
            .then(|| Self { count: scope.expr(&count.expr), is_only: occurs_once(format, scope.record) })
    }
}

/// Whether no list and no recursion leads to a record, so that the schema bounds how often a file has it.
fn occurs_once(format: &Format, record: RecordId) -> bool {
    let is_list = |link: &Link| link.is_list() || link.element.cases().iter().any(|case| case.shape != Shape::One);
    let holders = |record| format.links().filter(move |(_, link)| link.records(format).contains(&record));
    let (around, _) = crate::graph::sort([record], |record| holders(record).map(|(id, _)| id.record).collect());
    around.into_iter().all(|record| format[record].cycle.is_none() && !holders(record).any(|(_, link)| is_list(link)))
}

/// Whether a file may have such a record with no bytes.
pub(crate) fn may_be_empty(format: &Format, record: RecordId) -> bool {
    let fields = &format[record].fields;
    if fields.iter().any(|field| field.when.is_none()) {
        return false;
    }
    let fills = |shape: &Shape, element: &Element| match (shape, element) {
        (Shape::One | Shape::Until(_), &Element::Record(inner)) => {
            !record.recurs_with(format, inner) && !may_be_empty(format, inner)
        }
        (Shape::One | Shape::Until(_), _) => true,
        (Shape::Count(_), &Element::Record(inner))
            if record.recurs_with(format, inner) || may_be_empty(format, inner) =>
        {
            false
        }
        _ => shape.length().is_some_and(|length| length.expr.as_int() > Some(0)),
    };
    let has_bytes = |link: &Link| match (&link.tail, &link.element) {
        (Some(tail), _) if !tail.is_optional => tail.belongs_to != BelongsTo::Next,
        (_, Element::Union(cases)) if !link.is_sized() => cases.iter().all(|case| fills(&case.shape, &case.element)),
        (_, element) => fills(&link.shape, element),
    };
    let mut cases = Cases::new(format);
    let present = Vec::from_iter(fields.iter().flat_map(|field| &field.when).map(|when| cases.term(&when.expr)));
    !record.inline_links(format).any(|(_, link)| link.when.is_none() && has_bytes(link))
        && !matches!(cases.find(&Term::join(Operator::Or, &present).not()), Ok(None))
}
