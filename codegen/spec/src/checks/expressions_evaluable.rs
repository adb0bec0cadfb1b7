//! Each expression reads only what is at hand where it is evaluated, and cannot fail where nothing could report it.

use super::Checker;
use crate::{
    Base, Choice, Code, Coding, Element, Expr, ExprKind, FieldId, FieldType, Format, Formula, Link, LinkId, Measure,
    Needs, Origin, Position, RecordId, Role, Rule, Shape,
};

/// What an expression may do.
#[derive(Clone, Copy)]
struct Limits {
    needs: Needs,
    may_fail: bool,
    reads_links: bool,
    /// The inline links before this one are measured by then.
    sizes_before: Option<LinkId>,
}

/// It is evaluated on a file.
const READ: Limits = Limits { needs: Needs::File, may_fail: true, reads_links: true, sizes_before: None };
/// It guards a rule, and has nowhere to report a failure.
const GUARD: Limits = Limits { may_fail: false, ..READ };
/// The writer evaluates it before any offset is known.
const PLACE: Limits = Limits { needs: Needs::Model, ..READ };
/// It decides what there is, for the reader and the writer alike.
const DECIDE: Limits = Limits { may_fail: false, ..PLACE };
/// It decides where the fields are, so it comes before any link.
const SHAPE: Limits = Limits { reads_links: false, ..DECIDE };

pub(super) fn check(checker: &Checker) {
    let format = checker.format;
    let root = Scope { checker, record: format.root };
    for record in format.record_ids() {
        Scope { checker, record }.record();
    }
    let top = Origin::top(crate::MANIFEST);
    root.choice(&top.key("text"), &format.encoding, SHAPE);
    root.choice(&top.key("byte_order"), &format.big_endian, SHAPE);
    for (index, (when, _)) in format.big_endian.cases.iter().enumerate() {
        check_byte_order(checker, format.root, &top.key("byte_order").key(index).key("when"), when);
    }
    let layout = &format.layout;
    root.check(&layout.origin, "pad_to", &layout.pad_to, PLACE);
    root.check(&layout.origin, "checked_when", &layout.checked_when, GUARD);
    for section in &layout.sections {
        root.check(&section.origin, "align", &section.align, PLACE);
        root.check(&section.origin, "pad_to", &section.pad_to, PLACE);
    }
}

struct Scope<'a> {
    checker: &'a Checker<'a>,
    record: RecordId,
}

impl Scope<'_> {
    fn record(&self) {
        let format = self.checker.format;
        let record = &format[self.record];
        self.check(&record.origin, "size", &record.size, SHAPE);
        self.check(&record.origin.key("order"), "when", record.reorder.as_ref().map(|order| &order.when), DECIDE);
        if let Some(choice) = &record.big_endian {
            let at = record.origin.key("byte_order");
            self.choice(&at, choice, SHAPE);
            for (index, (when, _)) in choice.cases.iter().enumerate() {
                check_byte_order(self.checker, self.record, &at.key(index).key("when"), when);
            }
        }
        record.refusals.iter().for_each(|refusal| self.check(&refusal.origin, "when", [&refusal.when], READ));
        record.lets.iter().for_each(|item| self.check(&item.origin, "value", [&item.value], READ));
        for (id, field) in self.record.fields(format).filter(|(_, field)| !field.filler) {
            self.check(&field.origin, "when", &field.when, SHAPE);
            self.check(&field.origin, "width", &field.width, SHAPE);
            self.check(&field.origin, "pinned_size", &field.pinned_size, GUARD);
            self.check(&field.origin, "checked_when", &field.checked_when, GUARD);
            let holds =
                field.rules.iter().filter_map(|rule| if let Rule::Holds(test) = rule { Some(test) } else { None });
            self.check(&field.origin, "holds", holds, READ);
            for rule in &field.rules {
                if let Rule::Index(index) = rule {
                    self.index(&field.origin, index);
                }
            }
            if let Role::Computed(formula) = &field.role {
                self.check(&field.origin, "computed", [formula], Limits { needs: Needs::Written, ..READ });
                self.check_computed_order(id, formula);
            }
        }
        self.record.links(format).for_each(|(id, link)| self.link(id, link));
        record.companion_links.iter().for_each(|link| self.packing(&link.origin, &link.packing));
        for parameter in &record.parameters {
            self.check(&record.origin.key("next"), &parameter.name, &parameter.next, PLACE);
        }
    }

    fn link(&self, id: LinkId, link: &Link) {
        let at = &link.origin;
        self.check(at, "when", &link.when, DECIDE);
        self.check(at, "align", &link.align, PLACE);
        self.check(at, "pad", &link.pad, PLACE);
        let extent = if link.element == Element::Padding { Limits { sizes_before: Some(id), ..PLACE } } else { READ };
        self.shape(at, &link.shape, extent);
        self.check(at, "with", &link.arguments, READ);
        link.index.iter().for_each(|index| self.index(at, index));
        if let Position::Pinned(offset) | Position::At { base: Base::Other(offset), .. } = &link.position {
            self.check(at, "at", [offset], READ);
        }
        if let Element::Narrow(_, width) = &link.element {
            self.check(at, "width", [width], DECIDE);
        }
        for case in link.element.cases() {
            self.check(&case.origin, "when", &case.when, READ);
            self.check(&case.origin, "with", &case.arguments, READ);
            self.shape(&case.origin, &case.shape, READ);
        }
        link.packing.iter().for_each(|packing| self.packing(at, packing));
        self.check(at, "computed", link.computed.iter().flat_map(crate::Computed::formulas), PLACE);
    }

    fn packing(&self, at: &Origin, packing: &crate::Packing) {
        self.choice(&at.key("codec"), &packing.codec, DECIDE);
        self.check(at, "level", &packing.level, DECIDE);
        self.check(at, "xor", &packing.key, SHAPE);
        self.check(&at.key("chunks"), "when", packing.chunking.iter().flat_map(|chunking| &chunking.when), SHAPE);
    }

    fn shape(&self, at: &Origin, shape: &Shape, extent: Limits) {
        match shape {
            Shape::Count(count) => self.check(at, "count", [count], extent),
            Shape::Size(size) | Shape::Within(Some(size)) => self.check(at, "size", [size], extent),

            Shape::Until(until) => self.check(at, "until", [until], PLACE),
            Shape::One | Shape::Rest | Shape::Within(None) | Shape::Terminated | Shape::Pooled(_) => {}
        }
    }

    fn index(&self, at: &Origin, index: &crate::TableIndex) {
        self.check(at, "index", [&Formula { expr: index.owner.clone(), text: String::new() }], GUARD);
    }

    fn choice<T>(&self, at: &Origin, choice: &Choice<T>, limits: Limits) {
        for (index, (when, _)) in choice.cases.iter().enumerate() {
            self.check(&at.key(index), "when", [when], limits);
        }
    }

    fn check<'f>(&self, item: &Origin, key: &str, formulas: impl IntoIterator<Item = &'f Formula>, limits: Limits) {
        let format = self.checker.format;
        for Formula { expr, .. } in formulas {
            let at = item.key(key);
            let is_measured = |part: &Expr| limits.sizes_before.is_some_and(|link| part.is_size_before(format, link));
            let needs = |part: &Expr| part.needs_beside(format, self.record, &is_measured);
            let link = || reads(format, expr, &|expr| expr.link()).filter(|_| !limits.reads_links);
            if needs(expr) > limits.needs {
                let culprit = culprit(format, expr, &|part| needs(part) > limits.needs);
                let help = match (needs(expr), limits.needs) {
                    (Needs::Census, _) => "only a claim may use that; move the expression to `claims`",
                    _ if limits.sizes_before.is_some() => {
                        "the writer evaluates this before any offset is known: read stored fields, or the `size` of an earlier inline link"
                    }
                    (_, Needs::Model) => {
                        "the writer evaluates this before any offset is known: read stored fields, or `len` of a link"
                    }
                    _ => {
                        "read stored fields, this record's own derived fields, or the `size`, `start` and `end` of its links"
                    }
                };
                self.checker.error(Code::NotAtHand, &at, format!("this expression cannot use {culprit}"), help);
            } else if let Some(link) = link() {
                let message = format!("`{key}` cannot read the link `{}`", format[link].name);
                self.checker.error(
                    Code::NotAtHand,
                    &at,
                    message,
                    "read only numbers and fixed bytes; text and lists are links, which the `when` of another link or of a row that holds a record may read",
                );
            } else if !limits.may_fail && expr.can_fail(format) {
                let help =
                    "use comparisons, logic, masks and `if`, but no indexing and no arithmetic that could overflow";
                self.checker.error(Code::MayFail, &at, format!("this `{key}` could fail"), help);
            }
        }
    }

    fn check_computed_order(&self, id: FieldId, formula: &Formula) {
        let format = self.checker.format;
        let is_later =
            |read: &FieldId| read.record == id.record && *read >= id && matches!(format[*read].role, Role::Computed(_));
        if let Some(later) = formula.expr.descendants().filter_map(Expr::as_field).find(is_later) {
            let message = format!("`{}` is computed after this field", format[later].name);
            self.checker.error(
                Code::NotAtHand,
                &format[id].origin.key("computed"),
                message,
                "use the expression of that field in place of its name",
            );
        }
    }
}

impl Expr {
    /// Whether it is the size of an inline link of the same record that comes before `link`.
    fn is_size_before(&self, format: &Format, link: LinkId) -> bool {
        let ExprKind::Measure(Measure::Size, record, id) = &self.kind else { return false };
        let is_earlier =
            id.record == link.record && *id < link && matches!(record.kind, ExprKind::This | ExprKind::File);
        is_earlier
            && [*id, link].iter().all(|id| format[*id].position == Position::Inline)
            && !format[*id].is_owned_table
    }

    /// The link that it reads or measures.
    fn link(&self) -> Option<LinkId> {
        if let ExprKind::Link(_, id) | ExprKind::Measure(_, _, id) = self.kind { Some(id) } else { None }
    }
}

/// The first thing that `pick` finds in an expression or in the `let`s that it uses.
fn reads<T>(format: &Format, expr: &Expr, pick: &impl Fn(&Expr) -> Option<T>) -> Option<T> {
    expr.descendants().find_map(|part| match part.kind {
        ExprKind::Let(_, id) => reads(format, &format[id].value.expr, pick),
        _ => pick(part),
    })
}

/// The innermost part that needs too much, in words.
fn culprit(format: &Format, expr: &Expr, too_much: &impl Fn(&Expr) -> bool) -> String {
    if let Some(operand) = expr.operands().into_iter().find(|operand| too_much(operand)) {
        return culprit(format, operand, too_much);
    }
    match expr.kind {
        ExprKind::Field(_, id) if format[id].is_checksum() => {
            format!("`{}`, a checksum, which is written last", format[id].name)
        }
        ExprKind::MeasureField(_, _, id) => format!("the position or size of `{}`", format[id].name),
        ExprKind::Field(_, id) => format!("`{}`, a field that the model leaves out", format[id].name),
        ExprKind::Link(_, id) => format!("`{}`, which the model does not hold as it is stored", format[id].name),
        ExprKind::Measure(_, _, id) => format!("the position or size of `{}`", format[id].name),
        ExprKind::Let(_, id) => format!("`{}`, which reads something that the model leaves out", format[id].name),
        ExprKind::Call(crate::Function::String(_), _) => "text that it builds, sorts or takes apart".into(),
        ExprKind::Call(crate::Function::Truncate, _) => "`int`".into(),
        ExprKind::Fold(crate::Fold::Min | crate::Fold::Max, ..) => "`least` or `greatest`".into(),
        ExprKind::Call(function, _) => format!("`{}`", crate::resolve::words::value_name(&format!("{function:?}"))),
        ExprKind::Parameter(ref record, id) if !record.is_enclosing() => {
            format!("`{}`, a parameter of another record", format[id].name)
        }
        ExprKind::Parameter(_, id) => {
            format!("`{}`, whose argument reads something that the model leaves out", format[id].name)
        }
        ExprKind::Parent(_) => "the parent of another record".into(),
        ExprKind::Case(..) => "a case of a union".into(),
        ExprKind::SectionStart(_) => "the start of a section".into(),
        ExprKind::If(..) => "an `if` whose value is not a number or a boolean".into(),
        _ => "lists that it builds or compares".into(),
    }
}

/// The byte order is decided before any number can be read.
fn check_byte_order(checker: &Checker, record: RecordId, at: &Origin, when: &Formula) {
    let format = checker.format;
    let ordered = |expr: &Expr| {
        expr.as_field().filter(|id| id.record == record).map(|id| &format[id]).filter(|field| {
            let bytewise = field.size == 1 && field.coding == Coding::Whole
                || matches!(field.ty, FieldType::Bytes | FieldType::Char);
            !(bytewise && field.offset.is_some() && field.when.is_none())
        })
    };
    if let Some(field) = reads(format, &when.expr, &ordered).filter(|_| checker.is_sound(at)) {
        let help = "read only single bytes, `bytes` and `char` that have a fixed offset and no `when`";
        checker.error(
            Code::NotAtHand,
            at,
            format!("`{}` cannot be read before the byte order is known", field.name),
            help,
        );
    }
}
