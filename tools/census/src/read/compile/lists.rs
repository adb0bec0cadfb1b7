//! Functions over lists.

use foldhash::HashSet;
use layoutc_runtime::{Int, Place, Result, math, vectorised};
use layoutc_spec::{Expr, ExprKind, Fold, Function, Operator, Scalar, Type};

use super::{Code, Compiler, Scope, ValueCode, on_record};
use crate::read::value::Distinct;
use crate::read::{List, Value, with_scalar};

impl Compiler<'_> {
    /// A fold that gives a number or a truth value.
    pub(super) fn total(&self, fold: Fold, list: &Expr, body: &Expr, depth: usize) -> Code {
        let list = self.value(list, depth);
        if let Some((operator, bound)) = comparison(body, depth) {
            return Self::compared(fold, list, operator, self.code(bound, depth + 1));
        }
        let body = self.code(body, depth + 1);
        Code::new(move |scope| fold_up(fold, &list.run(scope)?.into_list(), scope, |item| body.run(&scope.with(item))))
    }

    /// A fold whose body compares each integer with something that does not change.
    fn compared(fold: Fold, list: ValueCode, operator: Operator, bound: Code) -> Code {
        Code::new(move |scope| {
            let list = list.run(scope)?.into_list();
            let bound = if list.len() > 0 { bound.run(&scope.with(&Value::Int(0)))? } else { 0 };
            let ((low, high), wants_within) = (passing(operator, bound), operator != Operator::Ne);
            let List::Numbers(place, scalar) = list else {
                let passes = |item: &Value| (low..=high).contains(&item.as_int().into()) == wants_within;
                return fold_up(fold, &list, scope, |item| Ok(passes(item).into()));
            };
            scope.reader.step(place.len() / 64)?;
            // Expressions see the bits of a `u64` as signed.
            let scalar = if scalar == Scalar::U64 { Scalar::I64 } else { scalar };
            let within =
                with_scalar!(scalar, |T| count_between::<T>(place, low.max(T::MIN as _), high.min(T::MAX as _)), 0);
            let count = if wants_within { within } else { list.len() - within };
            Ok(match fold {
                Fold::All => (count == list.len()).into(),
                Fold::Any => (count > 0).into(),
                _ => count as i64,
            })
        })
    }

    /// `filter` or `map`.
    pub(super) fn list_fold(&self, fold: Fold, list: &Expr, body: &Expr, depth: usize) -> ValueCode {
        let (list, body) = (self.value(list, depth), self.value(body, depth + 1));
        ValueCode::new(move |scope| {
            let list = list.run(scope)?.into_list();
            let mut items = Vec::with_capacity(list.len().min(1024));
            list.any(|item| {
                scope.reader.step((fold == Fold::Filter).into())?;
                let value = body.run(&scope.with(item))?;
                if fold == Fold::Map || value.as_int() != 0 {
                    gather(scope, 1)?;
                    items.push(if fold == Fold::Map { value } else { item.clone() });
                }
                Ok(false)
            })?;
            Ok(Value::List(List::Items(items.into())))
        })
    }

    pub(super) fn list_call(&self, function: Function, arguments: &[Expr], depth: usize) -> ValueCode {
        if let (Function::Indices, &ExprKind::Link(ref record, id)) = (function, &arguments[0].kind) {
            return on_record!(ValueCode, self, record, depth, |scope, record| {
                scope.reader.indices(&scope.reader.plan[id], record).map(Value::List)
            });
        }
        let list = self.value(&arguments[0], depth);
        let skipped = arguments.get(1).map_or(Code::Constant(0), |count| self.code(count, depth));
        ValueCode::new(move |scope| {
            let list = list.run(scope)?.into_list();
            let skipped = skipped.run(scope)?.clamp(0, list.len() as i64) as usize;
            if let (Function::Skip, List::Numbers(place, scalar)) = (function, &list) {
                return Ok(Value::List(List::Numbers(place.skip(skipped * scalar.size() as usize), *scalar)));
            }
            gather(scope, list.len())?;
            Ok(Value::List(match function {
                Function::Skip => (skipped..list.len()).map(|index| list.at(index)).collect(),
                Function::Flat => {
                    let lists: Vec<_> = list.iter().map(Value::into_list).collect();
                    gather(scope, lists.iter().map(List::len).sum())?;
                    lists.iter().flat_map(List::iter).collect()
                }
                _ => {
                    let (mut integers, mut others) = (HashSet::default(), HashSet::default());
                    let new = list.iter().filter(|item| match item {
                        Value::Int(integer) => integers.insert(*integer),
                        _ => others.insert(Distinct(item.clone())),
                    });
                    new.collect()
                }
            }))
        })
    }
}

/// `all`, `any`, `count` or `sum` of a body, an element at a time. It stops at the one that decides.
#[inline(always)]
fn fold_up<'a>(fold: Fold, list: &List<'a>, scope: &Scope, body: impl Fn(&Value<'a>) -> Result<i64>) -> Result<i64> {
    let mut total = 0;
    let decided = list.any(|item| {
        scope.reader.step(1)?;
        let value = body(item)?;
        total = math::add(total, value)?;
        Ok(matches!((fold, value), (Fold::All, 0) | (Fold::Any, 1)))
    })?;
    Ok(match fold {
        Fold::All => (!decided).into(),
        Fold::Any => decided.into(),
        _ => total,
    })
}

/// Takes the steps to make a list. They are dearer than those of reading one, which bounds its memory too.
fn gather(scope: &Scope, len: usize) -> Result<()> {
    scope.reader.step(len.saturating_mul(8))
}

/// The operator and the other side, if a body only compares an integer element with something else.
fn comparison(body: &Expr, depth: usize) -> Option<(Operator, &Expr)> {
    use Operator::{Eq, Ge, Gt, Le, Lt, Ne};
    let is_element = |expr: &Expr| expr.kind == ExprKind::Bound(depth) && expr.ty == Type::Int;
    let ExprKind::Binary(operator @ (Eq | Ne | Lt | Le | Gt | Ge), left, right) = &body.kind else { return None };
    (is_element(left) && !right.contains(&is_element)).then_some((*operator, right))
}

/// The least and the greatest integer that pass a comparison with `bound`; for `!=`, that fail it.
fn passing(operator: Operator, bound: i64) -> (i128, i128) {
    let bound = i128::from(bound);
    match operator {
        Operator::Eq | Operator::Ne => (bound, bound),
        Operator::Lt => (i128::MIN, bound - 1),
        Operator::Le => (i128::MIN, bound),
        Operator::Gt => (bound + 1, i128::MAX),
        _ => (bound, i128::MAX),
    }
}

/// How many integers lie from `low` to `high`, compared in their own type so that the loop vectorises.
fn count_between<T: Int + Ord>(place: Place<'_>, low: i128, high: i128) -> usize {
    if low > high {
        return 0;
    }
    let (low, high) = (T::truncate(low as i64), T::truncate(high as i64));
    let within = |value: T| u16::from((low <= value) & (value <= high));
    let count = |block: &[u8]| match place.is_big_endian() {
        true => block.chunks_exact(T::SIZE).map(|bytes| within(T::read(bytes, true))).sum::<u16>(),
        false => block.chunks_exact(T::SIZE).map(|bytes| within(T::read(bytes, false))).sum(),
    };
    let mut total = 0;
    for block in place.bytes().chunks(1 << 15) {
        total += usize::from(vectorised(
            #[inline(always)]
            || count(block),
        ));
    }
    total
}
