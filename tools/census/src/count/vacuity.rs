//! Tells the cases that could have failed from the vacuous ones, which hold only because a list is empty, a field is
//! absent or an index names nothing. A vacuous case is counted, but it is no evidence.

use layoutc_spec::{
    Computed, Expr, ExprKind, Fold, Format, Function, LinkId, Literal, Operator, Position, RecordId, Rule, Test, Type,
};

use crate::Subject;

/// The condition under which one record gives a check a case that could have failed, in the scope of that record.
/// `None` when every case could have.
pub fn could_fail(format: &Format, subject: Subject) -> Option<Expr> {
    let conditions = Conditions { format };
    let condition = match subject {
        Subject::Claim(index) => {
            let claim = &format.claims[index];
            let Test::Holds(test) = &claim.test else { return None };
            let of_case = conditions.could_be(false, &test.expr, usize::from(claim.over.is_some()));
            if claim.rate || of_case == truth(true) {
                return None;
            }
            let of_case = and(claim.when.as_ref().map_or(truth(true), |when| when.expr.clone()), of_case);
            match &claim.over {
                Some(over) => any(&over.expr, of_case),
                None => of_case,
            }
        }
        Subject::Rule(field, index) => match &format[field].rules[index] {
            Rule::Holds(formula) => conditions.could_be(false, &formula.expr, 0),
            Rule::Index(index) => {
                let value = typed(ExprKind::Field(conditions.own(field.record).into(), field), Type::Int);
                binary(Operator::Ne, value, integer(index.none?))
            }
            Rule::Constant | Rule::Computed | Rule::Boolean | Rule::Allowed(_) => return None,
        },
        Subject::Indices(id) => {
            let none = integer(format[id].index.as_ref()?.none?);
            let link = ExprKind::Link(conditions.own(id.record).into(), id);
            let is_list = format[id].is_list();
            match typed(link, if is_list { Type::List(Type::Int.into()) } else { Type::Int }) {
                list if is_list => any(&list, binary(Operator::Ne, typed(ExprKind::Bound(0), Type::Int), none)),
                index => and(conditions.is_stored(&index, 0), binary(Operator::Ne, index, none)),
            }
        }
        Subject::Computed(id) => match format[id].computed.as_ref()? {
            Computed::Table(table) => any(&table.over.expr, truth(true)),
            _ => return None,
        },
        Subject::Trailer(_) | Subject::Layout => return None,
    };
    Some(condition).filter(|condition| *condition != truth(true))
}

/// Builds conditions about expressions. A `depth` is the number of values that are bound around an expression.
struct Conditions<'f> {
    format: &'f Format,
}

impl Conditions<'_> {
    /// The record in scope.
    fn own(&self, record: RecordId) -> Expr {
        typed(if record == self.format.root { ExprKind::File } else { ExprKind::This }, Type::Record(record))
    }

    /// When other stored values could have given a boolean expression this `value`.
    fn could_be(&self, value: bool, expr: &Expr, depth: usize) -> Expr {
        let could_be = |operand: &Expr| self.could_be(value, operand, depth);
        match &expr.kind {
            ExprKind::Literal(_) => truth(*expr == truth(value)),
            ExprKind::Call(Function::Not, operands) => self.could_be(!value, &operands[0], depth),
            ExprKind::Let(record, id) => could_be(&inlined(&self.format[*id].value.expr, record, depth)),
            ExprKind::If(condition, then, otherwise) => choose(condition, could_be(then), could_be(otherwise)),
            // One operand is enough to make `&&` false, or `||` true.
            ExprKind::Binary(operator @ (Operator::And | Operator::Or), left, right)
                if value == (*operator == Operator::Or) =>
            {
                or(could_be(left), could_be(right))
            }
            ExprKind::Binary(Operator::And | Operator::Or, left, right) => {
                let beside = |operand: &Expr, other: &Expr| match self.when_missing(operand, other) {
                    Some(missing) if missing != value => binary(Operator::Eq, operand.clone(), truth(value)),
                    _ => could_be(operand),
                };
                and(beside(left, right), beside(right, left))
            }
            ExprKind::Fold(fold @ (Fold::All | Fold::Any), list, body) if value == (*fold == Fold::Any) => {
                and(self.is_stored(list, depth), any(list, self.could_be(value, body, depth + 1)))
            }
            ExprKind::Fold(Fold::All | Fold::Any, ..) => truth(true),
            // Zero in place of a missing side would meet any bound of this kind.
            ExprKind::Binary(Operator::Lt | Operator::Le | Operator::Gt | Operator::Ge, left, right) => {
                and(self.is_stored(left, depth), self.is_stored(right, depth))
            }
            _ => self.is_stored(expr, depth),
        }
    }

    /// If `guard` only asks whether something is missing, such as `len(items) == 0`, its value when that is so.
    /// `guarded` is the other operand of its `||` or `&&`.
    fn when_missing(&self, guard: &Expr, guarded: &Expr) -> Option<bool> {
        match &guard.kind {
            ExprKind::Call(Function::Not, operands) => self.when_missing(&operands[0], guarded).map(|value| !value),
            ExprKind::Call(Function::Present, _) => Some(false),
            ExprKind::Let(_, id) => self.when_missing(&self.format[*id].value.expr, guarded),
            ExprKind::Binary(operator, left, right) => {
                let (value, limit) = match (left.as_int(), right.as_int()) {
                    (Some(limit), _) if matches!(operator, Operator::Eq | Operator::Ne) => (right, limit),
                    (_, None) if matches!(right.kind, ExprKind::Call(Function::Len, _)) => (left, i64::MAX),
                    (_, limit) => (left, limit?),
                };
                let is_index =
                    guarded.contains(&|part| matches!(&part.kind, ExprKind::Element(_, index) if index == value));
                match operator {
                    Operator::Eq | Operator::Ne if is_index || self.means_missing(value, limit) => {
                        Some(*operator == Operator::Eq)
                    }
                    Operator::Lt | Operator::Ge if limit == 0 && is_index => Some(*operator == Operator::Lt),
                    // An index that is too large names nothing, and a count that is too small has nothing to name.
                    Operator::Gt | Operator::Ge if is_index && limit > 0 => Some(true),
                    Operator::Lt | Operator::Le if is_index && limit > 0 => Some(false),
                    Operator::Gt | Operator::Ge if limit >= 0 && self.means_missing(value, 0) => {
                        Some(*operator == Operator::Ge && limit == 0)
                    }
                    Operator::Lt | Operator::Le if limit >= 0 && self.means_missing(value, 0) => {
                        Some(*operator == Operator::Le || limit > 0)
                    }
                    _ => None,
                }
            }
            _ => None,
        }
    }

    /// Whether a value that equals `number` stands for nothing: a count of 0, an index's `none`, an `absent` offset.
    fn means_missing(&self, value: &Expr, number: i64) -> bool {
        match value.kind {
            ExprKind::Call(Function::Len, _) => number == 0,
            ExprKind::Let(_, id) => self.means_missing(&self.format[id].value.expr, number),
            ExprKind::Field(_, id) => {
                let is_none = |rule: &Rule| matches!(rule, Rule::Index(index) if index.none == Some(number));
                let is_absent = |position: &Position| matches!(*position, Position::At { field, absent, .. } if field == id && absent == Some(number));
                number == 0 && id.counted_link(self.format).is_some()
                    || self.format[id].rules.iter().any(is_none)
                    || self.format[id.record].links.iter().any(|link| is_absent(&link.position))
            }
            _ => false,
        }
    }

    /// When a value comes from something that the file stores, and does not only stand in for what is missing.
    fn is_stored(&self, expr: &Expr, depth: usize) -> Expr {
        let is_stored = |operand: &Expr| self.is_stored(operand, depth);
        let present = |part: &Expr| typed(ExprKind::Call(Function::Present, vec![part.clone()]), Type::Bool);
        match &expr.kind {
            ExprKind::Field(record, id) if self.format[*id].when.is_some() => and(is_stored(record), present(expr)),
            ExprKind::Link(record, id) if self.is_optional(*id) => and(is_stored(record), present(expr)),
            ExprKind::Case(union, _) => and(is_stored(union), present(expr)),
            ExprKind::Let(record, id) => is_stored(&inlined(&self.format[*id].value.expr, record, depth)),
            ExprKind::If(condition, then, otherwise) => {
                let branch = |value: &Expr, taken_when: bool| {
                    let stands_in = self.when_missing(condition, expr) == Some(taken_when);
                    if stands_in && matches!(value.kind, ExprKind::Literal(_)) {
                        truth(false)
                    } else {
                        is_stored(value)
                    }
                };
                choose(condition, branch(then, true), branch(otherwise, false))
            }
            ExprKind::Fold(_, list, body) => and(is_stored(list), any(list, self.is_stored(body, depth + 1))),
            ExprKind::Call(Function::Distinct | Function::Flat | Function::Skip, operands) => {
                and(is_stored(&operands[0]), any(expr, truth(true)))
            }
            ExprKind::Element(list, _) => is_stored(list),
            ExprKind::Call(Function::Present, _) => truth(true),
            _ => {
                // What is worked out from no elements agrees with a length of 0 by itself.
                let mut read = expr.operands();
                let reads_elements = read.iter().any(|operand| operand.reaches(self.format, is_of_elements));
                read.retain(|it| !(matches!(it.kind, ExprKind::Literal(_)) || reads_elements && self.is_length(it)));
                read.into_iter().map(is_stored).reduce(or).unwrap_or(truth(true))
            }
        }
    }

    /// Whether a number depends on nothing but the lengths of links.
    fn is_length(&self, expr: &Expr) -> bool {
        match &expr.kind {
            ExprKind::Literal(_) => true,
            ExprKind::Call(Function::Len, list) => matches!(list[0].kind, ExprKind::Link(..)),
            ExprKind::Field(_, id) => id.counted_link(self.format).is_some(),
            ExprKind::Let(_, id) => self.is_length(&self.format[*id].value.expr),
            ExprKind::Binary(_, left, right) => self.is_length(left) && self.is_length(right),
            _ => false,
        }
    }

    fn is_optional(&self, link: LinkId) -> bool {
        self.format[link].when.is_some() || matches!(self.format[link].position, Position::At { absent: Some(_), .. })
    }
}

fn is_of_elements(expr: &Expr) -> bool {
    matches!(expr.kind, ExprKind::Fold(..) | ExprKind::Call(Function::Distinct | Function::Flat | Function::Skip, _))
}

/// The value of a `let` of `record`, written out where `depth` values are bound already.
fn inlined(value: &Expr, record: &Expr, depth: usize) -> Expr {
    let mut inlined = value.clone();
    let mut waiting = vec![&mut inlined];
    while let Some(part) = waiting.pop() {
        if part.kind == ExprKind::This {
            *part = record.clone();
            continue;
        }
        use ExprKind::*;
        match &mut part.kind {
            Bound(number) => *number += depth,
            Literal(_) | This | File | SectionStart(_) => {}
            Parent(a)
            | Parameter(a, _)
            | Field(a, _)
            | Link(a, _)
            | Let(a, _)
            | Case(a, _)
            | In(a, _)
            | Measure(_, a, _)
            | MeasureField(_, a, _) => {
                waiting.push(a);
            }
            Element(a, b) | Binary(_, a, b) | Fold(_, a, b) => waiting.extend([&mut **a, b]),
            If(a, b, c) => waiting.extend([&mut **a, b, c]),
            Call(_, operands) => waiting.extend(operands),
        }
    }
    inlined
}

fn typed(kind: ExprKind, ty: Type) -> Expr {
    Expr { kind, ty }
}

fn truth(value: bool) -> Expr {
    typed(ExprKind::Literal(Literal::Bool(value)), Type::Bool)
}

fn integer(value: i64) -> Expr {
    typed(ExprKind::Literal(Literal::Int(value)), Type::Int)
}

fn binary(operator: Operator, left: Expr, right: Expr) -> Expr {
    typed(ExprKind::Binary(operator, left.into(), right.into()), Type::Bool)
}

fn any(list: &Expr, body: Expr) -> Expr {
    typed(ExprKind::Fold(Fold::Any, list.clone().into(), body.into()), Type::Bool)
}

// These three fold constants, so that a check with no vacuous case costs nothing.

fn and(left: Expr, right: Expr) -> Expr {
    match (left == truth(true), right == truth(true)) {
        (true, _) => right,
        (_, true) => left,
        _ => binary(Operator::And, left, right),
    }
}

fn or(left: Expr, right: Expr) -> Expr {
    if left == truth(true) || right == truth(true) { truth(true) } else { binary(Operator::Or, left, right) }
}

fn choose(condition: &Expr, then: Expr, otherwise: Expr) -> Expr {
    if then == otherwise {
        return then;
    }
    typed(ExprKind::If(condition.clone().into(), then.into(), otherwise.into()), Type::Bool)
}
