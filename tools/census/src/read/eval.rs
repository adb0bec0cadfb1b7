//! Expressions. Integers and truth values, which most are, never become a [`Value`].

use std::cmp::Ordering;

use layoutc_runtime::{Place, Result, Survey, math};
use layoutc_spec::{Element, Expr, ExprKind, Function, LetId, LinkId, Literal, Measure, Operator, Position, Type};

use super::locate::single;
use super::reader::cached;
use super::value::Distinct;
use super::{List, Reader, Record, Value};

/// The record that an expression is about, and the values that are bound around it.
#[derive(Clone, Copy)]
pub struct Scope<'s, 'a> {
    pub this: &'s Record<'a>,
    innermost: Option<(&'s Value<'a>, &'s Scope<'s, 'a>)>,
    /// How many are bound.
    pub depth: usize,
}

impl<'s, 'a> Scope<'s, 'a> {
    pub fn of(this: &'s Record<'a>) -> Self {
        Self { this, innermost: None, depth: 0 }
    }

    /// With one more value bound.
    pub fn with(&'s self, value: &'s Value<'a>) -> Self {
        Self { this: self.this, innermost: Some((value, self)), depth: self.depth + 1 }
    }

    fn bound(&self, number: usize) -> &'s Value<'a> {
        let (value, outer) = self.innermost.expect("the checker binds every name");
        if number == outer.depth { value } else { outer.bound(number) }
    }
}

impl<'a> Reader<'a> {
    #[inline]
    pub fn test(&self, expr: &'a Expr, scope: &Scope<'_, 'a>) -> Result<bool> {
        Ok(self.int(expr, scope)? != 0)
    }

    /// An integer, or a truth value as 0 or 1.
    #[inline]
    pub fn int(&self, expr: &'a Expr, scope: &Scope<'_, 'a>) -> Result<i64> {
        match expr.kind {
            ExprKind::Literal(Literal::Int(value)) => Ok(value),
            _ => self.computed_int(expr, scope),
        }
    }

    fn computed_int(&self, expr: &'a Expr, scope: &Scope<'_, 'a>) -> Result<i64> {
        match &expr.kind {
            ExprKind::Field(record, field) => self.in_record(record, scope, |record| {
                let stored = self.stored_int(*field, record);
                Ok(if matches!(expr.ty, Type::Bool) { (stored != 0).into() } else { stored })
            }),
            ExprKind::Let(record, id) if id.record != self.format.root => {
                self.in_record(record, scope, |record| self.eval(&self.format[*id].value, record))
            }
            ExprKind::Binary(operator, left, right) => self.binary(*operator, left, right, scope),
            ExprKind::If(condition, then, otherwise) => {
                self.int(if self.test(condition, scope)? { then } else { otherwise }, scope)
            }
            ExprKind::In(value, literals) => {
                let value = self.value(value, scope)?;
                Ok(literals.iter().any(|literal| value == Value::literal(literal)).into())
            }
            ExprKind::Call(function, arguments) => self.int_call(*function, arguments, scope),
            ExprKind::Measure(measure, record, link) => {
                self.in_record(record, scope, |record| Ok(self.measure(*measure, *link, record) as i64))
            }
            ExprKind::MeasureField(measure, record, field) => self.in_record(record, scope, |record| {
                let (start, size) = (self.spot(*field, record).offset, self.slot(*field, record).size as u64);
                Ok(measured(*measure, start, start.wrapping_add(size)) as i64)
            }),
            ExprKind::SectionStart(section) => Ok(self.surveyed().section_start(section.0) as i64),
            _ => Ok(self.value(expr, scope)?.as_int()),
        }
    }

    #[inline]
    pub(super) fn in_record<T>(
        &self,
        expr: &'a Expr,
        scope: &Scope<'_, 'a>,
        then: impl FnOnce(&Record<'a>) -> Result<T>,
    ) -> Result<T> {
        let found;
        then(match expr.kind {
            ExprKind::This => scope.this,
            ExprKind::File => &self.root,
            ExprKind::Bound(number) if let Value::Record(record) = scope.bound(number) => record,
            _ => {
                found = self.value(expr, scope)?.as_record();
                &found
            }
        })
    }

    fn surveyed(&self) -> &Survey<'a> {
        self.survey.as_ref().expect("only claims ask, and they are tested after the survey")
    }

    fn measure(&self, measure: Measure, id: LinkId, record: &Record<'a>) -> u64 {
        let link = &self.format[id];
        let (start, end) = match (&link.position, link.section) {
            (Position::Pool, Some(section)) => {
                let start = self.surveyed().section_start(section.0);
                (start, self.pool(link).last().map_or(start, Place::end))
            }
            _ => {
                let place = self.place(id, record);
                (place.offset(), place.end())
            }
        };
        measured(measure, start, end)
    }

    fn binary(&self, operator: Operator, left: &'a Expr, right: &'a Expr, scope: &Scope<'_, 'a>) -> Result<i64> {
        use Operator::*;
        if !matches!(left.ty, Type::Int | Type::Bool) {
            let order = match (self.value(left, scope)?, self.value(right, scope)?) {
                (Value::Float(a), b) => a.partial_cmp(&b.as_float()),
                (a, b) => {
                    self.step(if let Value::List(list) = &a { list.len() } else { 0 })?;
                    (a == b).then_some(Ordering::Equal)
                }
            };
            return Ok(compares(operator, order).into());
        }
        let a = self.int(left, scope)?;
        if matches!((operator, a), (And, 0) | (Or, 1)) {
            return Ok(a);
        }
        let b = self.int(right, scope)?;
        match operator {
            Add => math::add(a, b),
            Sub => math::sub(a, b),
            Mul => math::mul(a, b),
            Div => math::div(a, b),
            Rem => math::rem(a, b),
            Shl => math::shl(a, b),
            Shr => math::shr(a, b),
            BitAnd => Ok(a & b),
            BitOr => Ok(a | b),
            BitXor => Ok(a ^ b),
            And | Or => Ok(b),
            Eq | Ne | Lt | Le | Gt | Ge => Ok(compares(operator, Some(a.cmp(&b))).into()),
        }
    }

    fn int_call(&self, function: Function, arguments: &'a [Expr], scope: &Scope<'_, 'a>) -> Result<i64> {
        let int = |index: usize| self.int(&arguments[index], scope);
        let value = |index: usize| self.value(&arguments[index], scope);
        let record = || arguments.first().map_or(Ok(*scope.this), |record| self.in_record(record, scope, |it| Ok(*it)));
        Ok(match function {
            Function::Not => (int(0)? == 0).into(),
            Function::Neg => math::neg(int(0)?)?,
            Function::Abs => math::abs(int(0)?)?,
            Function::Min => int(0)?.min(int(1)?),
            Function::Max => int(0)?.max(int(1)?),
            Function::Align => math::align(int(0)?, int(1)?)?,
            Function::Log2 => math::log2(int(0)?)?,
            Function::Checksum(kind) => kind.of(self.root.place, int(0)?..int(1)?, int(2)?..int(3)?)?,
            Function::ReverseBits => math::reverse_bits(int(0)?),
            Function::Len => value(0)?.len() as i64,
            Function::StartsWith => match (value(0)?, value(1)?) {
                (Value::Bytes(whole), Value::Bytes(start)) => whole.starts_with(start).into(),
                (Value::Text(whole), Value::Text(start)) => whole.to_str().starts_with(&*start.to_str()).into(),
                _ => unreachable!("the checker gives both one type"),
            },
            Function::Present => self.present(&arguments[0], scope)?.into(),
            Function::Position => record()?.place.index() as i64,
            Function::Nth => record()?.nth as i64,
            Function::FileSize => self.root.place.len() as i64,
            Function::Placed => self.surveyed().is_placed().into(),
            Function::Uncovered => {
                let gaps = self.surveyed().uncovered().map(|gap| gap.bytes());
                self.step(gaps.map(<[u8]>::len).sum::<usize>() / 16)?;
                self.surveyed()
                    .uncovered()
                    .map(|gap| gap.bytes().iter().filter(|byte| **byte != 0).count() as i64)
                    .sum()
            }
            Function::ToFloat | Function::Skip | Function::Flat | Function::Distinct | Function::Indices => {
                unreachable!("these give no integer")
            }
        })
    }

    fn present(&self, expr: &'a Expr, scope: &Scope<'_, 'a>) -> Result<bool> {
        // The parts of an absent record are absent too.
        let within = |record: &'a Expr| match record.kind {
            ExprKind::Link(..) | ExprKind::Case(..) => self.present(record, scope),
            _ => Ok(true),
        };
        Ok(match &expr.kind {
            ExprKind::Field(record, field) => {
                within(record)? && self.in_record(record, scope, |record| Ok(self.slot(*field, record).present))?
            }
            ExprKind::Link(record, link) => {
                within(record)? && self.in_record(record, scope, |record| Ok(self.is_present(*link, record)))?
            }
            ExprKind::Case(union, case) => self.union_case(union, *case, scope)?.1.is_some(),
            _ => true,
        })
    }

    /// A case's element, and its bytes if the union holds that case.
    fn union_case(
        &self,
        union: &'a Expr,
        index: usize,
        scope: &Scope<'_, 'a>,
    ) -> Result<(&'a Element, Option<Place<'a>>)> {
        let Value::Union(record, link) = self.value(union, scope)? else { unreachable!("a case is of a union") };
        let Element::Union(cases) = &self.format[link].element else { unreachable!("the link holds a union") };
        let place = self.locate(link, &record).ok().flatten();
        let held = |place: &Place<'a>| self.case(link, &record, *place).is_some_and(|(held, _)| held == index);
        Ok((&cases[index].element, place.filter(held)))
    }

    pub fn value(&self, expr: &'a Expr, scope: &Scope<'_, 'a>) -> Result<Value<'a>> {
        Ok(match (&expr.kind, &expr.ty) {
            (ExprKind::Literal(literal), _) => Value::literal(literal),
            (ExprKind::This, _) => Value::Record(*scope.this),
            (ExprKind::File, _) => Value::Record(self.root),
            (ExprKind::Bound(number), _) => scope.bound(*number).clone(),
            (ExprKind::Field(record, id), _) => self.in_record(record, scope, |record| Ok(self.field(*id, record)))?,
            (ExprKind::Link(record, id), _) => {
                let value = self.in_record(record, scope, |record| Ok(self.link(*id, record)))?;
                self.step(match &value {
                    _ if id.record == self.format.root => 0,
                    Value::List(List::Items(items)) => items.len(),
                    Value::Text(text) => text.as_bytes().len() / 16,
                    _ => 0,
                })?;
                value
            }
            (ExprKind::Let(record, id), _) => self.in_record(record, scope, |record| self.named(*id, record))?,
            (ExprKind::Case(union, index), _) => {
                let (element, place) = self.union_case(union, *index, scope)?;
                single(element, place.unwrap_or(self.root.place.none()))
            }
            (ExprKind::Element(list, index), _) => {
                let list = self.value(list, scope)?.into_list();
                let index = self.int(index, scope)?;
                index.try_into().ok().and_then(|index| list.get(index)).ok_or_else(|| math::no_element(index))?
            }
            (ExprKind::Fold(fold, list, body), _) => self.fold(expr, *fold, list, body, scope)?,
            (ExprKind::If(condition, then, otherwise), _) => {
                self.value(if self.test(condition, scope)? { then } else { otherwise }, scope)?
            }
            (_, Type::Int) => Value::Int(self.int(expr, scope)?),
            (_, Type::Bool) => Value::Bool(self.test(expr, scope)?),
            (ExprKind::Call(function, arguments), Type::List(_)) => {
                Value::List(self.list_call(*function, arguments, scope)?)
            }
            _ => Value::Float(self.float(expr, scope)?),
        })
    }

    pub fn named(&self, id: LetId, record: &Record<'a>) -> Result<Value<'a>> {
        let value = || self.value(&self.format[id].value.expr, &Scope::of(record));
        if id.record == self.format.root { cached(&self.root_lets[id.index], value).clone() } else { value() }
    }

    fn float(&self, expr: &'a Expr, scope: &Scope<'_, 'a>) -> Result<f64> {
        let float = |expr| self.value(expr, scope).map(|value| value.as_float());
        Ok(match &expr.kind {
            ExprKind::Binary(Operator::Add, a, b) => float(a)? + float(b)?,
            ExprKind::Binary(Operator::Sub, a, b) => float(a)? - float(b)?,
            ExprKind::Binary(Operator::Mul, a, b) => float(a)? * float(b)?,
            ExprKind::Binary(Operator::Div, a, b) => float(a)? / float(b)?,
            ExprKind::Binary(Operator::Rem, a, b) => float(a)? % float(b)?,
            ExprKind::Call(Function::ToFloat, arguments) => float(&arguments[0])?,
            ExprKind::Call(Function::Neg, arguments) => -float(&arguments[0])?,
            ExprKind::Call(Function::Abs, arguments) => float(&arguments[0])?.abs(),
            ExprKind::Call(Function::Min, arguments) => float(&arguments[0])?.min(float(&arguments[1])?),
            ExprKind::Call(Function::Max, arguments) => float(&arguments[0])?.max(float(&arguments[1])?),
            _ => unreachable!("nothing else gives a float"),
        })
    }

    fn list_call(&self, function: Function, arguments: &'a [Expr], scope: &Scope<'_, 'a>) -> Result<List<'a>> {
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
    pub(super) fn gather(&self, len: usize) -> Result<()> {
        self.step(len.saturating_mul(8))
    }
}

fn measured(measure: Measure, start: u64, end: u64) -> u64 {
    match measure {
        Measure::Start => start,
        Measure::End => end,
        Measure::Size => end.wrapping_sub(start),
    }
}

/// Whether a comparison holds of two values in this order. Values with no order are only unequal.
fn compares(operator: Operator, order: Option<Ordering>) -> bool {
    order.map_or(operator == Operator::Ne, |order| match operator {
        Operator::Eq => order.is_eq(),
        Operator::Ne => order.is_ne(),
        Operator::Lt => order.is_lt(),
        Operator::Le => order.is_le(),
        Operator::Gt => order.is_gt(),
        _ => order.is_ge(),
    })
}
