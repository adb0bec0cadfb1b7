//! Expressions that give records, lists, bytes and text.

use layoutc_runtime::math;
use layoutc_spec::{Expr, ExprKind, Fold, Function, LinkId, Type};

use super::{Compiler, ViewCode, on_record};
use crate::View;

impl Compiler {
    pub(super) fn number_as_value(&self, expr: &Expr, depth: usize) -> ViewCode {
        let code = self.code(expr, depth);
        match expr.ty {
            Type::Float => ViewCode::new(move |scope| code.float(scope).map(View::Float)),
            Type::Bool => ViewCode::new(move |scope| code.test(scope).map(View::Bool)),
            _ => ViewCode::new(move |scope| code.run(scope).map(View::Int)),
        }
    }

    /// Anything that is no number, and a number that a link or a list holds.
    pub(super) fn other(&self, expr: &Expr, depth: usize) -> ViewCode {
        match expr.kind {
            ExprKind::Literal(_) => {
                let slot = self.slot(expr).expect("every literal of a formula has a slot");
                ViewCode::new(move |scope| Ok(View::literal(&scope.reader.interpreter.compiler.literals[slot])))
            }
            ExprKind::This => ViewCode::new(|scope| Ok(View::Record(scope.this.clone()))),
            ExprKind::File => ViewCode::new(|scope| Ok(View::Record(scope.reader.root.clone()))),
            ExprKind::Bound(number) => ViewCode::new(move |scope| Ok(scope.bound(depth - 1 - number).clone())),
            ExprKind::Field(ref record, id) => {
                on_record!(ViewCode, self, record, depth, |scope, record| Ok(scope.reader.field(id, record)))
            }
            ExprKind::Parent(ref child) => {
                on_record!(ViewCode, self, child, depth, |scope, child| Ok(View::Record(child.parent())))
            }
            ExprKind::Link(ref record, id) => {
                on_record!(ViewCode, self, record, depth, |scope, record| scope.reader.link_with_steps(id, record))
            }
            ExprKind::Case(ref union, index) => {
                let (record, id) = owner(union);
                on_record!(ViewCode, self, record, depth, |scope, record| Ok(scope
                    .reader
                    .case_content(id, index, record)))
            }
            ExprKind::Element(ref list, ref index) => {
                let (list, index) = (self.value(list, depth), self.code(index, depth));
                if let Type::Record(_) = expr.ty {
                    return ViewCode::new(move |scope| list.run(scope)?.record_at(index.run(scope)?).map(View::Record));
                }
                ViewCode::new(move |scope| {
                    let (list, index) = (list.run(scope)?.into_list(), index.run(scope)?);
                    index.try_into().ok().and_then(|index| list.get(index)).ok_or_else(|| math::no_element(index))
                })
            }
            ExprKind::If(ref condition, ref then, ref otherwise) => {
                let (condition, then) = (self.code(condition, depth), self.value(then, depth));
                let otherwise = self.value(otherwise, depth);
                ViewCode::new(move |scope| if condition.test(scope)? { &then } else { &otherwise }.run(scope))
            }
            ExprKind::Fold(fold @ (Fold::Min | Fold::Max), ref list, ref body) => self.best(fold, list, body, depth),
            ExprKind::Call(Function::String(function), ref arguments) => self.string_call(function, arguments, depth),
            ExprKind::Fold(fold, ref list, ref body) => self.list_fold(fold, list, body, depth),
            ExprKind::Call(function, ref arguments) => self.list_call(function, arguments, depth),
            _ => unreachable!("everything else is a number"),
        }
    }
}

/// What gives the record that has a link or a union, and that link.
pub(super) fn owner(union: &Expr) -> (&Expr, LinkId) {
    match (&union.kind, &union.ty) {
        (ExprKind::Link(record, id), _) => (record, *id),
        (_, Type::Union(id)) => (union, *id),
        _ => unreachable!("a case is of a union"),
    }
}
