//! Expressions. Integers and truth values, which most are, never become a [`Value`].

use std::cmp::Ordering;

use layoutc_runtime::{Place, Result, Survey, math};
use layoutc_spec::{
    Element, Expr, ExprKind, FieldId, Function, LetId, LinkId, Literal, Measure, Operator, Position, Type,
};

use super::locate::single;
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

    #[inline]
    fn bound(&self, number: usize) -> &'s Value<'a> {
        let mut scope = self;
        loop {
            let (value, outer) = scope.innermost.expect("the checker binds every name");
            if number == outer.depth {
                return value;
            }
            scope = outer;
        }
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
        // The commonest forms go to small functions of their own, which keeps their stack frames small too.
        match &expr.kind {
            ExprKind::Literal(Literal::Int(value)) => Ok(*value),
            ExprKind::Field(record, field) => self.int_field(record, field, matches!(expr.ty, Type::Bool), scope),
            ExprKind::Binary(operator, left, right) => self.binary(*operator, left, right, scope),
            _ => self.other_int(expr, scope),
        }
    }

    #[inline(never)]
    fn int_field(&self, record: &'a Expr, field: &FieldId, is_bool: bool, scope: &Scope<'_, 'a>) -> Result<i64> {
        let stored = self.in_record(record, scope, |record| Ok(self.stored_int(*field, record)))?;
        Ok(if is_bool { (stored != 0).into() } else { stored })
    }

    #[inline(never)]
    fn other_int(&self, expr: &'a Expr, scope: &Scope<'_, 'a>) -> Result<i64> {
        match &expr.kind {
            ExprKind::Bound(number) => Ok(scope.bound(*number).as_int()),
            ExprKind::Let(record, id) => self.in_record(record, scope, |record| self.named(*id, record)),
            ExprKind::If(condition, then, otherwise) => {
                self.int(if self.test(condition, scope)? { then } else { otherwise }, scope)
            }
            ExprKind::In(value, literals) if matches!(value.ty, Type::Int) => {
                let value = self.int(value, scope)?;
                Ok(literals.iter().any(|literal| matches!(literal, Literal::Int(listed) if *listed == value)).into())
            }
            ExprKind::In(value, literals) => {
                let value = self.value(value, scope)?;
                Ok(literals.iter().any(|literal| value == Value::literal(literal)).into())
            }
            ExprKind::Call(Function::Position, arguments) if let [record] = &arguments[..] => {
                self.in_record(record, scope, |record| Ok(record.place.index() as i64))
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

    #[inline(always)]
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
                found = self.other_record(expr, scope)?;
                &found
            }
        })
    }

    #[inline(never)]
    fn other_record(&self, expr: &'a Expr, scope: &Scope<'_, 'a>) -> Result<Record<'a>> {
        if let ExprKind::Element(list, index) = &expr.kind
            && let ExprKind::Link(owner, link) = &list.kind
            && let Value::List(List::Records(all, stride)) =
                self.in_record(owner, scope, |it| Ok(self.link(*link, it)))?
        {
            let index = self.int(index, scope)?;
            return Record::nth(all, stride, index as usize).ok_or_else(|| math::no_element(index));
        }
        Ok(self.value(expr, scope)?.as_record())
    }

    fn surveyed(&self) -> &Survey<'a> {
        self.survey.as_ref().expect("only claims ask, and they are tested after the survey")
    }

    #[inline(never)]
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

    #[inline(never)]
    fn compare(&self, left: &'a Expr, right: &'a Expr, scope: &Scope<'_, 'a>) -> Result<Option<Ordering>> {
        if matches!(left.ty, Type::Float) {
            return Ok(self.float(left, scope)?.partial_cmp(&self.float(right, scope)?));
        }
        if let (ExprKind::Field(record, field), ExprKind::Literal(Literal::Bytes(bytes))) = (&left.kind, &right.kind) {
            let stored = self.in_record(record, scope, |it| Ok(self.slot(*field, it).bytes(&it.place)))?;
            return Ok(stored.iter().eq(bytes).then_some(Ordering::Equal));
        }
        let (a, b) = (self.value(left, scope)?, self.value(right, scope)?);
        self.step(if let Value::List(list) = &a { list.len() } else { 0 })?;
        Ok((a == b).then_some(Ordering::Equal))
    }

    #[inline(never)]
    fn binary(&self, operator: Operator, left: &'a Expr, right: &'a Expr, scope: &Scope<'_, 'a>) -> Result<i64> {
        use Operator::*;
        if !matches!(left.ty, Type::Int | Type::Bool) {
            return Ok(compares(operator, self.compare(left, right, scope)?).into());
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

    #[inline(never)]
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
                    Value::Text(text) => text.as_bytes().len() / 16,
                    _ => 0,
                })?;
                value
            }
            (ExprKind::Let(record, id), Type::Float) => {
                Value::Float(f64::from_bits(self.in_record(record, scope, |record| self.named(*id, record))? as u64))
            }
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
            (ExprKind::Call(..) | ExprKind::Binary(..), Type::Float) => Value::Float(self.float(expr, scope)?),
            _ => unreachable!("nothing else has a type of its own"),
        })
    }

    fn named(&self, id: LetId, record: &Record<'a>) -> Result<i64> {
        let (expr, scope) = (&self.format[id].value.expr, Scope::of(record));
        self.lets[self.plan.records[id.record.0].first_let + id.index].get(record, || match expr.ty {
            Type::Float => Ok(self.float(expr, &scope)?.to_bits() as i64),
            _ => self.int(expr, &scope),
        })
    }

    #[inline(never)]
    fn float(&self, expr: &'a Expr, scope: &Scope<'_, 'a>) -> Result<f64> {
        let float = |expr| self.float(expr, scope);
        Ok(match &expr.kind {
            ExprKind::Literal(Literal::Float(value)) => *value,
            ExprKind::Bound(number) => scope.bound(*number).as_float(),
            ExprKind::Element(list, index) if let ExprKind::Field(record, id) = &list.kind => {
                let lanes = self.in_record(record, scope, |record| Ok(self.field(*id, record)))?.into_list();
                let index = self.int(index, scope)?;
                lanes.get(index as usize).ok_or_else(|| math::no_element(index))?.as_float()
            }
            ExprKind::Binary(Operator::Add, a, b) => float(a)? + float(b)?,
            ExprKind::Binary(Operator::Sub, a, b) => float(a)? - float(b)?,
            ExprKind::Binary(Operator::Mul, a, b) => float(a)? * float(b)?,
            ExprKind::Binary(Operator::Div, a, b) => float(a)? / float(b)?,
            ExprKind::Binary(Operator::Rem, a, b) => float(a)? % float(b)?,
            ExprKind::Call(Function::ToFloat, arguments) => self.int(&arguments[0], scope)? as f64,
            ExprKind::Call(Function::Neg, arguments) => -float(&arguments[0])?,
            ExprKind::Call(Function::Abs, arguments) => float(&arguments[0])?.abs(),
            ExprKind::Call(Function::Min, arguments) => float(&arguments[0])?.min(float(&arguments[1])?),
            ExprKind::Call(Function::Max, arguments) => float(&arguments[0])?.max(float(&arguments[1])?),
            _ => self.value(expr, scope)?.as_float(),
        })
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
