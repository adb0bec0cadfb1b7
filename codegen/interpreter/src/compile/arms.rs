//! Conditions of which the first that holds decides: the cases of a union, or a chain of `if`s.

use layoutc_runtime::Result;
use layoutc_spec::{Expr, ExprKind, Literal, Operator, Type};

use super::{Code, Compiler, Scope};

/// Tags below this are looked up in a table. Without it a census of MATBIN materials takes 14% longer.
const TABULATED: i64 = 64;

pub struct Arms {
    conditions: Vec<Code>,
    /// The field that the conditions compare with numbers, if there is one.
    tag: Code,
    /// For each small value of the tag, the first condition that may hold, and whether it is sure to.
    leads: Vec<(usize, bool)>,
}

impl Arms {
    /// The first condition that holds and is `wanted`.
    #[inline(always)]
    pub fn first(&self, scope: &Scope, mut wanted: impl FnMut(usize) -> bool) -> Result<Option<usize>> {
        let (mut index, mut holds) = self.leads.get(self.tag.run(scope)? as usize).copied().unwrap_or_default();
        while let Some(condition) = self.conditions.get(index) {
            if (holds || condition.test(scope)?) && wanted(index) {
                return Ok(Some(index));
            }
            (index, holds) = (index + 1, false);
        }
        Ok(None)
    }
}

impl Compiler {
    /// A condition that is not there holds.
    pub fn arms(&self, conditions: &[Option<&Expr>], depth: usize) -> Arms {
        let tests = Vec::from_iter(conditions.iter().map(|condition| condition.and_then(tag_test)));
        let tag = tests.first().and_then(|test| Some(test.as_ref()?.0));
        let rules_out = |test: &Option<(&Expr, Vec<i64>)>, value| {
            test.as_ref().is_some_and(|(field, values)| Some(*field) == tag && !values.contains(&value))
        };
        let lead = |value| {
            let index = tests.iter().take_while(|test| rules_out(test, value)).count();
            let tests_tag = tests.get(index).and_then(Option::as_ref).is_some_and(|test| Some(test.0) == tag);
            let has_more = |condition: &Expr| matches!(condition.kind, ExprKind::Binary(Operator::And, ..));
            (index, tests_tag && !conditions[index].is_some_and(has_more))
        };
        let compiled = |condition: &Option<&Expr>| condition.map_or(Code::Constant(1), |it| self.code(it, depth));
        Arms {
            conditions: conditions.iter().map(compiled).collect(),
            tag: tag.map_or(Code::Constant(0), |tag| self.code(tag, depth)),
            leads: (0..TABULATED).filter(|_| tag.is_some()).map(lead).collect(),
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
        outcomes.push(otherwise);
        // Where the tag alone decides, a lookup leaves the processor no branch to guess.
        let constant = |&(index, holds): &(usize, bool)| match outcomes[index] {
            Code::Constant(value) if holds || index == conditions.len() => Some(value),
            _ => None,
        };
        let constants: Vec<i64> = arms.leads.iter().map(constant).collect::<Option<_>>().unwrap_or_default();
        Code::new(move |scope| match constants.get(arms.tag.run(scope)? as usize) {
            Some(value) => Ok(*value),
            None => outcomes[arms.first(scope, |_| true)?.unwrap_or(outcomes.len() - 1)].run(scope),
        })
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
