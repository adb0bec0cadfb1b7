//! Functions over lists.

use layoutc_runtime::{Int, Place, Result, math};
use layoutc_spec::{Expr, ExprKind, Fold, Function, Operator, Scalar, Type};

use super::plan::address;
use super::value::Distinct;
use super::{List, Reader, Scope, Value, with_scalar};

impl<'a> Reader<'a> {
    #[inline(never)]
    pub(super) fn fold(
        &self,
        whole: &'a Expr,
        fold: Fold,
        list: &'a Expr,
        body: &'a Expr,
        scope: &Scope<'_, 'a>,
    ) -> Result<Value<'a>> {
        if !self.plan.is_invariant(whole) {
            return self.run_fold(fold, list, body, scope);
        }
        if let Some(known) = self.invariants.borrow().get(&address(whole)) {
            return known.clone();
        }
        let value = self.run_fold(fold, list, body, scope);
        self.invariants.borrow_mut().insert(address(whole), value.clone());
        value
    }

    fn run_fold(&self, fold: Fold, list: &'a Expr, body: &'a Expr, scope: &Scope<'_, 'a>) -> Result<Value<'a>> {
        let list = self.value(list, scope)?.into_list();
        if let (Fold::All | Fold::Any | Fold::Count, List::Numbers(place, scalar)) = (fold, &list)
            && let Some(count) = self.count_compared(*place, *scalar, body, scope)?
        {
            return Ok(match fold {
                Fold::All => Value::Bool(count == list.len()),
                Fold::Any => Value::Bool(count > 0),
                _ => Value::Int(count as i64),
            });
        }
        let int = |item: &Value<'a>| self.step(1).and_then(|()| self.int(body, &scope.with(item)));
        let test = |item: Value<'a>| Ok(int(&item)? != 0);
        Ok(match fold {
            Fold::All => Value::Bool(math::all(list.iter(), test)?),
            Fold::Any => Value::Bool(math::any(list.iter(), test)?),
            Fold::Count => Value::Int(math::count(list.iter(), test)?),
            Fold::Sum => Value::Int(math::sum(list.iter(), |item| int(&item))?),
            Fold::Filter => {
                let kept = |item| int(&item).map(|keep| (keep != 0).then_some(item)).transpose();
                let kept: List = list.iter().filter_map(kept).collect::<Result<_>>()?;
                self.gather(kept.len())?;
                Value::List(kept)
            }
            Fold::Map => {
                self.gather(list.len())?;
                Value::List(list.iter().map(|item| self.value(body, &scope.with(&item))).collect::<Result<_>>()?)
            }
        })
    }

    /// For how many integers a body holds, if all it does is compare each with something that does not change.
    fn count_compared(
        &self,
        place: Place<'a>,
        scalar: Scalar,
        body: &'a Expr,
        scope: &Scope<'_, 'a>,
    ) -> Result<Option<usize>> {
        use Operator::{Eq, Ge, Gt, Le, Lt, Ne};
        let is_element = |expr: &Expr| expr.kind == ExprKind::Bound(scope.depth) && expr.ty == Type::Int;
        let ExprKind::Binary(operator @ (Eq | Ne | Lt | Le | Gt | Ge), left, right) = &body.kind else {
            return Ok(None);
        };
        if place.is_empty() || !is_element(left) || right.contains(&is_element) {
            return Ok(None);
        }
        let bound = i128::from(self.int(right, &scope.with(&Value::Int(0)))?);
        let (low, high) = match operator {
            Eq | Ne => (bound, bound),
            Lt => (i128::MIN, bound - 1),
            Le => (i128::MIN, bound),
            Gt => (bound + 1, i128::MAX),
            _ => (bound, i128::MAX),
        };
        self.step(place.len() / 64)?;
        // Expressions see the bits of a `u64` as signed.
        let scalar = if scalar == Scalar::U64 { Scalar::I64 } else { scalar };
        let within =
            with_scalar!(scalar, |T| count_between::<T>(place, low.max(T::MIN as _), high.min(T::MAX as _)), 0);
        Ok(Some(if *operator == Ne { place.len() / scalar.size() as usize - within } else { within }))
    }

    #[inline(never)]
    pub(super) fn list_call(
        &self,
        function: Function,
        arguments: &'a [Expr],
        scope: &Scope<'_, 'a>,
    ) -> Result<List<'a>> {
        if let (Function::Indices, ExprKind::Link(record, link)) = (function, &arguments[0].kind) {
            return self.in_record(record, scope, |record| self.indices(*link, record));
        }
        let list = self.value(&arguments[0], scope)?.into_list();
        let skipped = || Ok(self.int(&arguments[1], scope)?.clamp(0, list.len() as i64) as usize);
        if let (Function::Skip, List::Numbers(place, scalar)) = (function, &list) {
            return skipped().map(|skipped| List::Numbers(place.skip(skipped * scalar.size() as usize), *scalar));
        }
        self.gather(list.len())?;
        Ok(match function {
            Function::Skip => list.iter().skip(skipped()?).collect(),
            Function::Flat => {
                let lists: Vec<_> = list.iter().map(Value::into_list).collect();
                self.gather(lists.iter().map(List::len).sum())?;
                lists.iter().flat_map(List::iter).collect()
            }
            _ => {
                let mut seen = foldhash::HashSet::default();
                list.iter().filter(|item| seen.insert(Distinct(item.clone()))).collect()
            }
        })
    }

    /// Takes the steps to make a list. They are dearer than those of reading one, which bounds its memory too.
    fn gather(&self, len: usize) -> Result<()> {
        self.step(len.saturating_mul(8))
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
    place.bytes().chunks(1 << 15).map(|block| usize::from(count(block))).sum()
}
