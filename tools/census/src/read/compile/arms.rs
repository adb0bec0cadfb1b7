//! Conditions of which the first that holds decides: the cases of a union, or a chain of `if`s.

use layoutc_runtime::Result;
use layoutc_spec::{Expr, ExprKind, Literal, Operator, Type};

use super::{Code, Compiler, Scope};

/// Tags below this are looked up in a table.
const TABULATED: i64 = 64;

pub struct Arms {
    conditions: Vec<Code>,
    /// The field that the conditions compare with numbers, if there is one.
    tag: Code,
    /// For each small value of the tag, how many of the first conditions cannot hold.
    skipped: Vec<usize>,
}

impl Arms {
    /// The first condition that holds and is `wanted`.
    #[inline]
    pub fn first(&self, scope: &Scope, mut wanted: impl FnMut(usize) -> bool) -> Result<Option<usize>> {
        let skipped = self.skipped.get(self.tag.run(scope)? as usize).copied().unwrap_or(0);
        for (index, condition) in self.conditions.iter().enumerate().skip(skipped) {
            if condition.test(scope)? && wanted(index) {
                return Ok(Some(index));
            }
        }
        Ok(None)
    }
}

/// A compiled [`Choice`](layoutc_spec::Choice).
pub struct Chooser<T> {
    pub(super) arms: Arms,
    pub(super) values: Vec<T>,
    pub(super) otherwise: T,
}

impl<T: Copy> Chooser<T> {
    pub fn choose(&self, scope: &Scope) -> T {
        self.arms.first(scope, |_| true).ok().flatten().map_or(self.otherwise, |index| self.values[index])
    }
}

impl Compiler<'_> {
    /// A condition that is not there holds.
    pub(super) fn arms(&self, conditions: &[Option<&Expr>], depth: usize) -> Arms {
        let tests = Vec::from_iter(conditions.iter().map(|condition| condition.and_then(tag_test)));
        let tag = tests.first().and_then(|test| Some(test.as_ref()?.0));
        let rules_out = |test: &Option<(&Expr, Vec<i64>)>, value| {
            test.as_ref().is_some_and(|(field, values)| Some(*field) == tag && !values.contains(&value))
        };
        let skipped = |value| tests.iter().take_while(|test| rules_out(test, value)).count();
        let compiled = |condition: &Option<&Expr>| condition.map_or(Code::Constant(1), |it| self.code(it, depth));
        Arms {
            conditions: conditions.iter().map(compiled).collect(),
            tag: tag.map_or(Code::Constant(0), |tag| self.code(tag, depth)),
            skipped: (0..TABULATED).filter(|_| tag.is_some()).map(skipped).collect(),
        }
    }

    /// An `if` that gives a number, with the `if`s that follow its `else`.
    pub(super) fn chain(&self, mut expr: &Expr, depth: usize) -> Code {
        let (mut conditions, mut outcomes) = (Vec::new(), Vec::new());
        while let ExprKind::If(condition, then, otherwise) = &expr.kind
            && (conditions.is_empty() || self.slot(expr).is_none())
        {
            conditions.push(Some(&**condition));
            outcomes.push(self.code(then, depth));
            expr = otherwise;
        }
        let otherwise = self.code(expr, depth);
        if let [Some(condition)] = conditions[..] {
            let (condition, then) = (self.code(condition, depth), outcomes.remove(0));
            return Code::new(move |scope| if condition.test(scope)? { then.run(scope) } else { otherwise.run(scope) });
        }
        let arms = self.arms(&conditions, depth);
        Code::new(move |scope| arms.first(scope, |_| true)?.map_or(&otherwise, |index| &outcomes[index]).run(scope))
    }
}

/// The field and its values, if a condition is false for every other value of that field.
fn tag_test(condition: &Expr) -> Option<(&Expr, Vec<i64>)> {
    let number = |literal: &Literal| if let Literal::Int(value) = literal { Some(*value) } else { None };
    let (field, values) = match &condition.kind {
        ExprKind::Binary(Operator::And, first, _) => return tag_test(first),
        ExprKind::Binary(Operator::Eq, field, value) => (field, vec![value.as_int()?]),
        ExprKind::In(field, literals) => (field, literals.iter().map(number).collect::<Option<_>>()?),
        _ => return None,
    };
    (field.ty == Type::Int && field.as_field().is_some()).then_some((field, values))
}
