//! Why a test is false, in words.

use layoutc_runtime::Result;
use layoutc_spec::{Element, Expr, ExprKind, Fold, Function, Measure, Operator, Type};

use super::{Reader, View};
use crate::{Scope, show_literal};

/// What was found, and the offset of the field in which.
pub type Explanation = (String, Option<u64>);

impl<'a> Reader<'a> {
    /// The value of part of a formula. Few tests are explained, so it is compiled when it is asked for.
    fn view_of(&self, expr: &Expr, scope: &Scope<'_, 'a>) -> Result<View<'a>> {
        self.interpreter.compiler.value(expr, scope.depth()).run(scope)
    }

    fn test(&self, expr: &Expr, scope: &Scope<'_, 'a>) -> Result<bool> {
        self.interpreter.compiler.code(expr, scope.depth()).test(scope)
    }

    /// Follows a false test of the interpreter's plan down to the comparison that makes it so.
    pub fn explain(&self, expr: &'a Expr, scope: &Scope<'_, 'a>) -> Explanation {
        let is_false = |expr, scope: &Scope<'_, 'a>| self.test(expr, scope) != Ok(true);
        if let Err(error) = self.test(expr, scope) {
            return (format!("the test cannot be evaluated: {}", error.message()), None);
        }
        match &expr.kind {
            ExprKind::Binary(Operator::And, a, b) => self.explain(if is_false(a, scope) { a } else { b }, scope),
            ExprKind::Binary(Operator::Or, a, b) => {
                let (a, b) = (self.explain(a, scope), self.explain(b, scope));
                (format!("{}; {}", a.0, b.0), a.1.or(b.1))
            }
            ExprKind::If(condition, a, b) => self.explain(if is_false(condition, scope) { b } else { a }, scope),
            ExprKind::Fold(Fold::All, list, body)
                if let Ok(items) = self.view_of(list, scope).map(|list| list.into_list())
                    && let test = self.interpreter.compiler.code(body, scope.depth() + 1)
                    && let Some(index) = items.iter().position(|item| test.test(&scope.with(&item)) != Ok(true)) =>
            {
                let (why, offset) = self.explain(body, &scope.with(&items.at(index)));
                let list = self.spell(list).unwrap_or("element ".into());
                (format!("{list}[{index}]: {why}"), offset)
            }
            ExprKind::Binary(operator, left, right) => {
                let relation = match operator {
                    Operator::Ne => "other than ",
                    Operator::Lt => "below ",
                    Operator::Le => "at most ",
                    Operator::Gt => "above ",
                    Operator::Ge => "at least ",
                    _ => "",
                };
                let (found, offset) = self.state(left, scope);
                let value = self.shown(right, scope);
                let expected = self.spell(right).map(|name| format!("{value} as in {name}")).unwrap_or(value);
                (format!("{found}, expected {relation}{expected}"), offset.or(self.offset_of(right, scope)))
            }
            ExprKind::In(value, all) => {
                let (found, offset) = self.state(value, scope);
                let allowed: Vec<_> = all.iter().take(8).map(show_literal).collect();
                let more = if all.len() > allowed.len() { ", …" } else { "" };
                (format!("{found}, expected one of {}{more}", allowed.join(", ")), offset)
            }
            ExprKind::Fold(Fold::Any, list, _) => {
                let list = self.spell(list).unwrap_or("the list".into());
                (format!("no element of {list} passes the test"), None)
            }
            ExprKind::Call(Function::Not, arguments) => self.state(&arguments[0], scope),
            ExprKind::Call(Function::Placed, _) => self.misplacement(),
            _ => self.state(expr, scope),
        }
    }

    /// The first way in which the file departs from the layout.
    pub fn misplacement(&self) -> Explanation {
        let first = self.placement(None).ok().and_then(|mut survey| {
            self.check_placement(&mut survey);
            survey.into_findings().into_iter().next()
        });
        first.map(|finding| (finding.message, Some(finding.offset))).unwrap_or_default()
    }

    /// An expression with its value. One with no short name gives the values that it reads as well.
    fn state(&self, expr: &'a Expr, scope: &Scope<'_, 'a>) -> Explanation {
        let value = self.shown(expr, scope);
        let mut parts = Vec::new();
        self.named_parts(expr, scope, &mut parts);
        let text = match self.spell(expr) {
            Some(name) => format!("{name} is {value}"),
            None if parts.is_empty() => format!("found {value}"),
            None if expr.ty == Type::Bool => parts.join(", "),
            None => format!("found {value} ({})", parts.join(", ")),
        };
        (text, self.offset_of(expr, scope))
    }

    fn named_parts(&self, expr: &'a Expr, scope: &Scope<'_, 'a>, parts: &mut Vec<String>) {
        match (self.spell(expr), &expr.kind) {
            (Some(name), _) if !matches!(expr.ty, Type::Record(_) | Type::List(_)) => {
                let part = format!("{name} is {}", self.shown(expr, scope));
                if !parts.contains(&part) {
                    parts.push(part);
                }
            }
            (_, ExprKind::Fold(..)) | (Some(_), _) => {}
            _ => expr.operands().into_iter().for_each(|operand| self.named_parts(operand, scope, parts)),
        }
    }

    fn shown(&self, expr: &'a Expr, scope: &Scope<'_, 'a>) -> String {
        let is_u64 = match expr.kind {
            ExprKind::Call(function, _) => matches!(function, Function::Unsigned | Function::Exact(_, true)),
            ExprKind::Field(_, id) => self.plan[id].storage.integer() == Some(layoutc_spec::Scalar::U64),
            _ => false,
        };
        match self.view_of(expr, scope) {
            Ok(View::Int(bits)) if is_u64 => crate::show::show_int(bits.cast_unsigned().into()),
            Ok(value) => value.show(),
            Err(_) => "undefined".into(),
        }
    }

    /// The offset of the first field that an expression reads outside any fold.
    fn offset_of(&self, expr: &'a Expr, scope: &Scope<'_, 'a>) -> Option<u64> {
        match &expr.kind {
            ExprKind::Field(record, field) => {
                Some(self.spot(*field, self.view_of(record, scope).ok()?.as_record()).offset)
            }
            ExprKind::Call(Function::Uncovered, _) => self.surveyed().uncovered().next().map(|gap| gap.offset()),
            ExprKind::Fold(..) => None,
            _ => expr.operands().into_iter().find_map(|operand| self.offset_of(operand, scope)),
        }
    }

    /// An expression as it is written, if it is only a way to one value.
    fn spell(&self, expr: &Expr) -> Option<String> {
        let member = |record: &Expr, name: &str| match record.kind {
            ExprKind::This | ExprKind::File | ExprKind::Bound(_) => Some(name.to_owned()),
            _ => Some(format!("{}.{name}", self.spell(record)?)),
        };
        let call = |name, argument: String| format!("{name}({argument})");
        let measured = |measure: &Measure, record: &Expr, name: &str| {
            Some(call(format!("{measure:?}").to_lowercase(), member(record, name)?))
        };
        match &expr.kind {
            ExprKind::Bound(_) => Some("it".into()),
            ExprKind::Field(record, id) => member(record, &self.format[*id].name),
            ExprKind::Link(record, id) => member(record, &self.format[*id].name),
            ExprKind::Let(record, id) => member(record, &self.format[*id].name),
            ExprKind::Case(union, index) => match &union.ty {
                Type::Union(link) if let Element::Union(cases) = &self.format[*link].element => {
                    member(union, &cases[*index].name)
                }
                _ => None,
            },
            ExprKind::Element(list, index) => {
                let index = index.as_int().map(|index| index.to_string()).or_else(|| self.spell(index))?;
                Some(format!("{}[{index}]", self.spell(list)?))
            }
            ExprKind::Measure(measure, record, id) => measured(measure, record, &self.format[*id].name),
            ExprKind::MeasureField(measure, record, id) => measured(measure, record, &self.format[*id].name),
            ExprKind::Call(function @ (Function::Position | Function::Nth), _) => {
                Some(format!("{function:?}").to_lowercase())
            }
            ExprKind::Call(function @ (Function::Len | Function::Present | Function::Indices), arguments) => {
                Some(call(format!("{function:?}").to_lowercase(), self.spell(&arguments[0])?))
            }
            ExprKind::Call(Function::Uncovered, _) => Some("uncovered()".into()),
            ExprKind::Call(Function::FileSize, _) => Some("file_size()".into()),
            ExprKind::SectionStart(id) => Some(call("section_start".into(), self.format[*id].name.clone())),
            ExprKind::Parent(child) => member(child, "parent"),
            ExprKind::Parameter(record, id) => member(record, &self.format[*id].name),
            ExprKind::Call(Function::ToFloat | Function::Unsigned, arguments) => self.spell(&arguments[0]),
            _ => None,
        }
    }
}
