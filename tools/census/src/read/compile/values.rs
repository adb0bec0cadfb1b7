//! Expressions that give records, lists, bytes and text.

use layoutc_runtime::math;
use layoutc_spec::{Element, Expr, ExprKind, LinkId, Type};

use super::{Compiler, ValueCode, on_record};
use crate::read::{Value, single};

impl Compiler<'_> {
    pub(super) fn number_as_value(&self, expr: &Expr, depth: usize) -> ValueCode {
        let code = self.code(expr, depth);
        match expr.ty {
            Type::Float => ValueCode::new(move |scope| code.float(scope).map(Value::Float)),
            Type::Bool => ValueCode::new(move |scope| code.test(scope).map(Value::Bool)),
            _ => ValueCode::new(move |scope| code.run(scope).map(Value::Int)),
        }
    }

    /// Anything that is no number, and a number that a link or a list holds.
    pub(super) fn other(&self, expr: &Expr, depth: usize) -> ValueCode {
        match expr.kind {
            ExprKind::Literal(_) => {
                let slot = self.slot(expr).expect("every literal of a formula has a slot");
                ValueCode::new(move |scope| Ok(Value::literal(scope.reader.plan.compiler.literals[slot])))
            }
            ExprKind::This => ValueCode::new(|scope| Ok(Value::Record(*scope.this))),
            ExprKind::File => ValueCode::new(|scope| Ok(Value::Record(scope.reader.root))),
            ExprKind::Bound(number) => ValueCode::new(move |scope| Ok(scope.bound(depth - 1 - number).clone())),
            ExprKind::Field(ref record, id) => {
                on_record!(ValueCode, self, record, depth, |scope, record| Ok(scope.reader.field(id, record)))
            }
            ExprKind::Link(ref record, id) => on_record!(ValueCode, self, record, depth, |scope, record| {
                scope.reader.content(&scope.reader.plan[id], record)
            }),
            ExprKind::Case(ref union, index) => {
                let (record, id) = owner(union);
                on_record!(ValueCode, self, record, depth, |scope, record| {
                    let (reader, link) = (scope.reader, &scope.reader.plan[id]);
                    let Element::Union(cases) = &link.element else { unreachable!("the link holds a union") };
                    let is_held = reader.case(link, record) == Some(index);
                    let place = if is_held { reader.place(link, record) } else { reader.root.place.none() };
                    Ok(single(&cases[index].element, place))
                })
            }
            ExprKind::Element(ref list, ref index) => {
                let (list, index) = (self.value(list, depth), self.code(index, depth));
                if let Type::Record(_) = expr.ty {
                    return ValueCode::new(move |scope| {
                        list.run(scope)?.record_at(index.run(scope)?).map(Value::Record)
                    });
                }
                ValueCode::new(move |scope| {
                    let (list, index) = (list.run(scope)?.into_list(), index.run(scope)?);
                    index.try_into().ok().and_then(|index| list.get(index)).ok_or_else(|| math::no_element(index))
                })
            }
            ExprKind::If(ref condition, ref then, ref otherwise) => {
                let (condition, then) = (self.code(condition, depth), self.value(then, depth));
                let otherwise = self.value(otherwise, depth);
                ValueCode::new(move |scope| if condition.test(scope)? { &then } else { &otherwise }.run(scope))
            }
            ExprKind::Fold(fold, ref list, ref body) => self.list_fold(fold, list, body, depth),
            ExprKind::Call(function, ref arguments) => self.list_call(function, arguments, depth),
            _ => unreachable!("everything else is a number"),
        }
    }
}

/// What gives the record that has a union, and the link that holds it there.
pub(super) fn owner(union: &Expr) -> (&Expr, LinkId) {
    match (&union.kind, &union.ty) {
        (ExprKind::Link(record, id), _) => (record, *id),
        (_, Type::Union(id)) => (union, *id),
        _ => unreachable!("a case is of a union"),
    }
}
