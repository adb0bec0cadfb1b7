//! Functions over lists.

use foldhash::HashSet;
use layoutc_runtime::{Int, Result, Window, math, vectorised};
use layoutc_spec::{Expr, ExprKind, Fold, Function, Operator, Scalar, Type};

use super::{Code, Compiler, Scope, ViewCode, on_record};
use crate::read::{Distinct, ListView, View};
use crate::with_scalar;

impl Compiler {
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
    fn compared(fold: Fold, list: ViewCode, operator: Operator, bound: Code) -> Code {
        Code::new(move |scope| {
            let list = list.run(scope)?.into_list();
            let bound = if !list.is_empty() { bound.run(&scope.with(&View::Int(0)))? } else { 0 };
            let ((low, high), wants_within) = (passing(operator, bound), operator != Operator::Ne);
            let ListView::Numbers(window, scalar) = list else {
                let passes = |item: &View| (low..=high).contains(&item.as_int().into()) == wants_within;
                return fold_up(fold, &list, scope, |item| Ok(passes(item).into()));
            };
            scope.reader.step(window.len() / 64)?;
            // The plan leaves a `u64` unmarked only where comparing its bits is right.
            let scalar = if scalar == Scalar::U64 { Scalar::I64 } else { scalar };
            let within =
                with_scalar!(scalar, |T| count_between::<T>(window, low.max(T::MIN as _), high.min(T::MAX as _)), 0);
            let count = if wants_within { within } else { list.len() - within };
            Ok(match fold {
                Fold::All => (count == list.len()).into(),
                Fold::Any => (count > 0).into(),
                _ => count as i64,
            })
        })
    }

    /// `least` or `greatest`.
    pub(super) fn best(&self, fold: Fold, list: &Expr, body: &Expr, depth: usize) -> ViewCode {
        let list = self.value(list, depth);
        let body = self.value(body, depth + 1);
        let is_less = |a: &View, b: &View| match (a, b) {
            (View::Int(a), View::Int(b)) => a < b,
            (View::Float(a), View::Float(b)) => a < b,
            _ => a.as_text() < b.as_text(),
        };
        ViewCode::new(move |scope| {
            let list = list.run(scope)?.into_list();
            scope.reader.step(list.len())?;
            math::best(
                list.iter(),
                |item| body.run(&scope.with(&item)),
                |a, b| if fold == Fold::Min { is_less(a, b) } else { is_less(b, a) },
            )
        })
    }

    /// `filter` or `map`.
    pub(super) fn list_fold(&self, fold: Fold, list: &Expr, body: &Expr, depth: usize) -> ViewCode {
        let (list, body) = (self.value(list, depth), self.value(body, depth + 1));
        ViewCode::new(move |scope| {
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
            Ok(View::List(ListView::Items(items.into())))
        })
    }

    pub(super) fn list_call(&self, function: Function, arguments: &[Expr], depth: usize) -> ViewCode {
        if let (Function::Indices, &ExprKind::Link(ref record, id)) = (function, &arguments[0].kind) {
            return on_record!(ViewCode, self, record, depth, |scope, record| {
                scope.reader.indices(id, record).map(View::List)
            });
        }
        let list = self.value(&arguments[0], depth);
        let skipped = arguments.get(1).map_or(Code::Constant(0), |count| self.code(count, depth));
        ViewCode::new(move |scope| {
            let list = list.run(scope)?.into_list();
            let skipped = skipped.run(scope)?.clamp(0, list.len() as i64) as usize;
            if let (Function::Skip, ListView::Numbers(window, scalar)) = (function, &list) {
                return Ok(View::List(ListView::Numbers(window.skip(skipped * scalar.size() as usize), *scalar)));
            }
            gather(scope, list.len())?;
            Ok(View::List(match function {
                Function::Skip => (skipped..list.len()).map(|index| list.at(index)).collect(),
                Function::Flat => {
                    let lists: Vec<_> = list.iter().map(View::into_list).collect();
                    gather(scope, lists.iter().map(ListView::len).sum())?;
                    lists.iter().flat_map(ListView::iter).collect()
                }
                _ => {
                    let (mut integers, mut others) = (HashSet::default(), HashSet::default());
                    let new = list.iter().filter(|item| match item {
                        View::Int(integer) => integers.insert(*integer),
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
fn fold_up<'a>(fold: Fold, list: &ListView<'a>, scope: &Scope, body: impl Fn(&View<'a>) -> Result<i64>) -> Result<i64> {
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
    let is_unsigned = matches!(right.kind, ExprKind::Call(Function::Unsigned, _));
    (is_element(left) && !right.contains(&is_element) && !is_unsigned).then_some((*operator, right))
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
fn count_between<T: Int + Ord>(window: Window<'_>, low: i128, high: i128) -> usize {
    if low > high {
        return 0;
    }
    let (low, high) = (T::truncate(low as i64), T::truncate(high as i64));
    let within = |value: T| u16::from((low <= value) & (value <= high));
    let count = |block: &[u8]| match window.is_big_endian() {
        true => block.chunks_exact(T::SIZE).map(|bytes| within(T::read(bytes, true))).sum::<u16>(),
        false => block.chunks_exact(T::SIZE).map(|bytes| within(T::read(bytes, false))).sum(),
    };
    let mut total = 0;
    for block in window.bytes().chunks(1 << 15) {
        total += usize::from(vectorised(
            #[inline(always)]
            || count(block),
        ));
    }
    total
}
