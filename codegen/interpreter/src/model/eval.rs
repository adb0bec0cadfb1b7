//! Evaluating expressions on a model.

use std::borrow::Cow;

use layoutc_runtime::{Result, Text, Writer, math};
use layoutc_spec::plan::{Content, Item, Source, Storage};
use layoutc_spec::{Choice, Expr, ExprKind, FieldId, Fold, Function, LinkId, Literal, Measure, Operator, Scalar, Type};

use super::numbers::wrong_kind;
use super::write::Writing;
use super::{Numbers, Record, Value};
use crate::Interpreter;

/// The value of an expression. A boolean is 0 or 1, and bytes are numbers.
#[derive(Clone)]
pub(super) enum Operand<'m> {
    Int(i64),
    Float(f64),
    Text(Cow<'m, Text>),
    /// Little-endian numbers of a type.
    Numbers(Scalar, Cow<'m, [u8]>),
    List(&'m [Value]),
    /// A record, with the state of its writing if it encloses the one in scope.
    Record(&'m Record, Option<&'m Writing<'m>>),
}

/// What an expression is evaluated in.
#[derive(Clone, Copy)]
pub(super) struct Env<'m> {
    pub interpreter: &'m Interpreter,
    pub this: &'m Record,
    pub writing: Option<&'m Writing<'m>>,
    pub file: (&'m Record, Option<&'m Writing<'m>>),
    pub out: Option<&'m Writer>,
    pub bound: &'m [Operand<'m>],
}

impl<'m> Operand<'m> {
    pub fn of(value: &'m Value) -> Self {
        match value {
            Value::None => Self::Int(0),
            Value::Bool(value) => Self::Int((*value).into()),
            Value::Int(value) => Self::Int(*value as i64),
            Value::F16(value) => Self::Float((*value).into()),
            Value::F32(value) => Self::Float((*value).into()),
            Value::F64(value) => Self::Float(*value),
            Value::Bytes(bytes) => Self::Numbers(Scalar::U8, bytes.into()),
            Value::Packed(packed) => Self::Numbers(Scalar::U8, packed.stored().into()),
            Value::Text(text) => Self::Text(Cow::Borrowed(text)),
            Value::Numbers(numbers) => Self::Numbers(numbers.ty(), numbers.as_bytes().into()),
            Value::List(items) => Self::List(items),
            Value::Record(record) => Self::Record(record, None),
            Value::Case(_, value) => Self::of(value),
        }
    }

    /// A value that nothing holds.
    fn owned(value: &Value) -> Self {
        match Operand::of(value) {
            Operand::Int(value) => Self::Int(value),
            Operand::Float(value) => Self::Float(value),
            Operand::Text(text) => Self::Text(Cow::Owned(text.into_owned())),
            Operand::Numbers(ty, bytes) => Self::Numbers(ty, bytes.into_owned().into()),
            Operand::List(_) | Operand::Record(..) => Self::List(&[]),
        }
    }

    fn int(&self) -> i64 {
        if let Self::Int(value) = *self { value } else { 0 }
    }

    fn float(&self) -> f64 {
        if let Self::Float(value) = *self { value } else { self.int() as f64 }
    }

    pub fn len(&self) -> usize {
        match self {
            Self::Text(text) => text.len_utf16(),
            Self::Numbers(ty, bytes) => bytes.len() / ty.size() as usize,
            Self::List(items) => items.len(),
            Self::Int(_) | Self::Float(_) | Self::Record(..) => 0,
        }
    }

    pub fn elements(&self) -> impl Iterator<Item = Self> {
        (0..self.len()).map(|index| self.element(index))
    }

    /// The element at an index below the length.
    fn element(&self, index: usize) -> Self {
        match self {
            Self::Numbers(ty, bytes) => Self::owned(&Value::number(*ty, &bytes[index * ty.size() as usize..], false)),
            Self::List(items) => Self::of(&items[index]),
            _ => Self::Int(0),
        }
    }

    fn equals(&self, other: &Self) -> bool {
        match (self, other) {
            (Self::Text(a), Self::Text(b)) => a.as_str() == b.as_str(),
            (Self::Numbers(_, a), Self::Numbers(_, b)) => a == b,
            (Self::Int(a), Self::Int(b)) => a == b,
            _ => self.float() == other.float(),
        }
    }
}

impl<'m> Env<'m> {
    /// That of a record which is not being written. It stands for the root too, as it may be that.
    pub fn alone(interpreter: &'m Interpreter, this: &'m Record) -> Self {
        Self { interpreter, this, writing: None, file: (this, None), out: None, bound: &[] }
    }

    /// The commonest expressions never become an [`Operand`], which takes time to move and to drop.
    #[inline(always)]
    pub fn int(&self, expr: &'m Expr) -> Result<i64> {
        match &expr.kind {
            ExprKind::Literal(Literal::Int(value)) => Ok(*value),
            _ => self.computed_int(expr),
        }
    }

    fn computed_int(&self, expr: &'m Expr) -> Result<i64> {
        let plan = self.interpreter.plan();
        match &expr.kind {
            ExprKind::Field(owner, id)
                if matches!(
                    (&owner.kind, &plan[*id].source, &plan[*id].present),
                    (ExprKind::This, Source::Stored(_), None)
                ) && let Some(Value::Int(value)) = self.this.fields.get(id.index) =>
            {
                Ok(*value as i64)
            }
            ExprKind::Let(owner, id) => self.enter(owner)?.int(&plan[*id].value),
            ExprKind::If(condition, then, otherwise) => self.int(if self.test(condition)? { then } else { otherwise }),
            ExprKind::Binary(operator, left, right) => self.binary(*operator, left, right),
            _ => Ok(self.eval(expr)?.int()),
        }
    }

    pub fn test(&self, expr: &'m Expr) -> Result<bool> {
        Ok(self.int(expr)? != 0)
    }

    /// Whether a condition holds, if there is one.
    #[inline]
    pub fn holds(&self, condition: impl Into<Option<&'m Expr>>) -> Result<bool> {
        condition.into().map_or(Ok(true), |condition| self.test(condition))
    }

    /// An integer with one more value bound.
    pub fn with(&self, value: Operand<'m>, expr: &'m Expr) -> Result<i64> {
        Env { bound: &[self.bound, &[value]].concat(), ..*self }.int(expr)
    }

    pub fn choose<T: Copy>(&self, choice: &'m Choice<T>) -> Result<T> {
        for (when, value) in &choice.cases {
            if self.test(&when.expr)? {
                return Ok(*value);
            }
        }
        Ok(choice.otherwise)
    }

    fn writing(&self) -> &'m Writing<'m> {
        self.writing.expect("the checker lets only the writer ask about the record that it writes")
    }

    fn out(&self) -> &'m Writer {
        self.out.expect("the checker lets only the writer ask about the file that it writes")
    }

    /// That of the record that an expression gives.
    #[inline(always)]
    fn enter(&self, owner: &'m Expr) -> Result<Self> {
        let entered = match owner.kind {
            ExprKind::This => Operand::Record(self.this, self.writing),
            ExprKind::File => Operand::Record(self.file.0, self.file.1),
            _ => self.eval(owner)?,
        };
        match entered {
            Operand::Record(this, writing) if self.interpreter.is_whole(this, owner.record()) => {
                Ok(Self { this, writing, bound: &[], ..*self })
            }
            _ => Err(wrong_kind(&format!("a record `{}`", self.interpreter.format()[owner.record()].name))),
        }
    }

    pub fn eval(&self, expr: &'m Expr) -> Result<Operand<'m>> {
        let plan = self.interpreter.plan();
        Ok(match &expr.kind {
            ExprKind::Literal(literal) => self::literal(literal),
            ExprKind::This => Operand::Record(self.this, self.writing),
            ExprKind::File => Operand::Record(self.file.0, self.file.1),
            ExprKind::Parent(child) => {
                let parent = self.enter(child)?.writing().outer.expect("a record that reads its parent has one");
                Operand::Record(parent.record, Some(parent))
            }
            ExprKind::Parameter(owner, id) => Operand::Int(self.enter(owner)?.writing().arguments[id.index]),
            ExprKind::Bound(index) => self.bound[*index].clone(),
            ExprKind::Field(owner, id) => self.enter(owner)?.field(*id)?,
            ExprKind::Link(owner, id) => self.enter(owner)?.link(*id),
            ExprKind::Let(owner, id) => self.enter(owner)?.eval(&plan[*id].value)?,
            ExprKind::Measure(measure, owner, id) => {
                let span = self.enter(owner)?.writing().span(*id);
                Operand::Int(measured(*measure, span.start, span.size))
            }
            ExprKind::MeasureField(measure, owner, id) => {
                let env = self.enter(owner)?;
                let size = env.writing().field_size(*id, &env)?;
                Operand::Int(measured(*measure, env.writing().file_offset(*id) as i64, size as i64))
            }
            ExprKind::SectionStart(section) => Operand::Int(self.out().section(section.0).start),
            ExprKind::Element(list, index) => {
                let (list, index) = (self.eval(list)?, self.int(index)?);
                list.element(
                    usize::try_from(index).ok().filter(|at| *at < list.len()).ok_or_else(|| math::no_element(index))?,
                )
            }
            ExprKind::If(condition, then, otherwise) => {
                self.eval(if self.test(condition)? { then } else { otherwise })?
            }
            ExprKind::In(value, options) => {
                let value = self.eval(value)?;
                Operand::Int(options.iter().any(|option| value.equals(&literal(option))).into())
            }
            ExprKind::Binary(operator, left, right) if expr.ty == Type::Float => {
                Operand::Float(self.float_binary(*operator, left, right)?)
            }
            ExprKind::Binary(operator, left, right) => Operand::Int(self.binary(*operator, left, right)?),
            ExprKind::Call(function, arguments) if expr.ty == Type::Float => {
                Operand::Float(self.float_call(*function, arguments)?)
            }
            ExprKind::Call(function, arguments) => Operand::Int(self.call(*function, arguments)?),
            ExprKind::Fold(fold, list, body) => {
                let list = self.eval(list)?;
                let test = |item| Ok(self.with(item, body)? != 0);
                Operand::Int(match fold {
                    Fold::All => math::all(list.elements(), test)?.into(),
                    Fold::Any => math::any(list.elements(), test)?.into(),
                    Fold::Count | Fold::Sum => math::sum(list.elements(), |item| self.with(item, body))?,
                    Fold::Min | Fold::Max | Fold::Filter | Fold::Map => unreachable!("a model is not asked for these"),
                })
            }
            ExprKind::Case(..) => unreachable!("only a reader names a case"),
        })
    }

    /// The value of a field, which is zero if it is absent.
    fn field(&self, id: FieldId) -> Result<Operand<'m>> {
        let (format, plan) = (self.interpreter.format(), &self.interpreter.plan()[id]);
        if !self.holds(&plan.present)? {
            return Ok(match plan.storage {
                Storage::Array(ty, lanes) => Operand::Numbers(ty, vec![0; ty.size() as usize * lanes].into()),
                Storage::Bytes(_) => Operand::Numbers(Scalar::U8, Cow::Borrowed(&[])),
                Storage::Number(ty) if ty.is_float() => Operand::Float(0.0),
                _ => Operand::Int(0),
            });
        }
        Ok(match &plan.source {
            Source::Stored(_) => Operand::of(&self.this.fields[id.index]),
            Source::Constant(value) => {
                let constant = self.constant(id, value);
                if format[id].ty == layoutc_spec::FieldType::Bool {
                    Operand::Int((constant.int() != 0).into())
                } else {
                    constant
                }
            }
            _ if let Some(link) = id.counted_link(format) => Operand::Int(self.link(link).len() as i64),
            _ => Operand::Int(self.writing().value(id)),
        })
    }

    /// A constant, or the value that was kept in its place.
    fn constant(&self, id: FieldId, value: &'m Literal) -> Operand<'m> {
        let name = &self.interpreter.format()[id].name;
        let bytes = |ty| {
            self.this
                .kept
                .bytes(name)
                .map_or_else(|| Numbers::of_literal(ty, value).as_bytes().to_vec().into(), Cow::Borrowed)
        };
        match self.interpreter.plan()[id].storage {
            Storage::Number(ty) => Operand::owned(&Value::number(ty, &bytes(ty), false)),
            Storage::Array(ty, _) => Operand::Numbers(ty, bytes(ty)),
            Storage::Bytes(_) => Operand::Numbers(Scalar::U8, bytes(Scalar::U8)),
            Storage::Narrow(..) | Storage::Bits { .. } | Storage::Varint { .. } => {
                Operand::Int(self.this.kept.constant(name, value.as_int()))
            }
        }
    }

    /// What a link holds, which is empty or zero if it is absent.
    fn link(&self, id: LinkId) -> Operand<'m> {
        match (&self.this.links[id.index], &self.interpreter.plan()[id].content) {
            (Value::None, Content::One(Item::Record(held)) | Content::Within(_, held)) => {
                Operand::Record(self.interpreter.default_record(held.record), None)
            }
            (Value::None, content) => Operand::owned(&self.interpreter.default_content(id, content)),
            (value, _) => Operand::of(value),
        }
    }

    /// Whether a link is present.
    pub fn has(&self, id: LinkId) -> Result<bool> {
        let plan = &self.interpreter.plan()[id];
        Ok(self.holds(plan.when.as_ref().map(|when| &when.expr))?
            && (plan.absent.is_none() || !matches!(self.this.links[id.index], Value::None)))
    }

    /// The decoded size that is stated for a compressed link.
    pub fn decoded_size(&self, id: LinkId) -> i64 {
        if let Value::Packed(packed) = &self.this.links[id.index] { packed.stated_len() } else { 0 }
    }

    /// An integer that may be a `u64`.
    #[inline(always)]
    fn exact(&self, expr: &'m Expr) -> Result<i128> {
        let bits = self.int(expr)?;
        Ok(if matches!(expr.kind, ExprKind::Call(Function::Unsigned, _)) { math::unsigned(bits) } else { bits.into() })
    }

    fn float_binary(&self, operator: Operator, left: &'m Expr, right: &'m Expr) -> Result<f64> {
        let (a, b) = (self.eval(left)?.float(), self.eval(right)?.float());
        Ok(match operator {
            Operator::Add => a + b,
            Operator::Sub => a - b,
            Operator::Mul => a * b,
            Operator::Div => a / b,
            Operator::Rem => a % b,
            _ => unreachable!("no other operator gives a float"),
        })
    }

    fn binary(&self, operator: Operator, left: &'m Expr, right: &'m Expr) -> Result<i64> {
        use Operator::*;
        fn compare<T: PartialOrd>(operator: Operator, a: T, b: T) -> i64 {
            i64::from(match operator {
                Eq => a == b,
                Ne => a != b,
                Lt => a < b,
                Le => a <= b,
                Gt => a > b,
                _ => a >= b,
            })
        }
        let floats = || Result::<_>::Ok((self.eval(left)?.float(), self.eval(right)?.float()));
        let ints = |apply: fn(i64, i64) -> Result<i64>| apply(self.int(left)?, self.int(right)?);
        Ok(match operator {
            Add => ints(math::add)?,
            Sub => ints(math::sub)?,
            Mul => ints(math::mul)?,
            Div => ints(math::div)?,
            Rem => ints(math::rem)?,
            Shl => ints(math::shl)?,
            Shr => ints(math::shr)?,
            BitAnd => ints(|a, b| Ok(a & b))?,
            BitOr => ints(|a, b| Ok(a | b))?,
            BitXor => ints(|a, b| Ok(a ^ b))?,
            And => (self.test(left)? && self.test(right)?).into(),
            Or => (self.test(left)? || self.test(right)?).into(),
            Eq | Ne | Lt | Le | Gt | Ge => match left.ty {
                Type::Int | Type::Bool => compare(operator, self.exact(left)?, self.exact(right)?),
                Type::Float => floats().map(|(a, b)| compare(operator, a, b))?,
                _ => (self.eval(left)?.equals(&self.eval(right)?) == (operator == Eq)).into(),
            },
        })
    }

    fn call(&self, function: Function, arguments: &'m [Expr]) -> Result<i64> {
        use Function::*;
        let int = |index: usize| self.int(&arguments[index]);
        Ok(match function {
            Not => (int(0)? == 0).into(),
            Neg => math::neg(int(0)?)?,
            Abs => math::abs(int(0)?)?,
            Log2 => math::log2(int(0)?)?,
            ReverseBits => math::reverse_bits(int(0)?),
            Min => int(0)?.min(int(1)?),
            Max => int(0)?.max(int(1)?),
            Align => math::align(int(0)?, int(1)?)?,
            Unsigned => int(0)?,
            Exact(operation, is_unsigned) => {
                operation.of(self.exact(&arguments[0])?, self.exact(&arguments[1])?, is_unsigned)?
            }
            Total => (0..arguments.len()).map(int).sum::<Result<i64>>()?,
            Len => self.eval(&arguments[0])?.len() as i64,
            StartsWith => match (self.eval(&arguments[0])?, self.eval(&arguments[1])?) {
                (Operand::Text(whole), Operand::Text(start)) => whole.starts_with(start.as_str()).into(),
                (Operand::Numbers(_, whole), Operand::Numbers(_, start)) => whole.starts_with(&start).into(),
                _ => return Err(wrong_kind("text or bytes")),
            },
            Checksum(kind) => kind.of(self.out().file(), int(0)?..int(1)?, int(2)?..int(3)?)?,
            NextPrime => math::next_prime(int(0)?)?,
            TextHash | PathHash => match self.eval(&arguments[0])? {
                Operand::Text(text) if function == TextHash => math::text_hash(&text, int(1)?),
                Operand::Text(path) => math::path_hash(&path, int(1)?),
                _ => return Err(wrong_kind("text")),
            },
            FileSize => self.out().file_size() as i64,
            Start | Position if arguments[0].kind == ExprKind::File => 0,
            Start => self.enter(&arguments[0])?.writing().start as i64,
            Position => self.enter(&arguments[0])?.writing().position as i64,
            Present | DecodedSize | ContentCrc => match &arguments[0].kind {
                ExprKind::Link(owner, id) if function == Present => self.enter(owner)?.has(*id)?.into(),
                ExprKind::Link(owner, id) if function == DecodedSize => self.enter(owner)?.decoded_size(*id),
                ExprKind::Link(owner, id) => match &self.enter(owner)?.this.links[id.index] {
                    Value::Packed(packed) => packed.crc32()?,
                    Value::Bytes(bytes) => math::crc32(bytes),
                    _ => 0,
                },
                _ => unreachable!("a model is asked only about its links"),
            },
            ToFloat | Truncate | String(_) | FindLast | Nth | Skip | Flat | Distinct | Indices | Placed | Uncovered => {
                unreachable!("a model is not asked for these")
            }
        })
    }

    fn float_call(&self, function: Function, arguments: &'m [Expr]) -> Result<f64> {
        let float = |index: usize| self.eval(&arguments[index]).map(|value| value.float());
        Ok(match function {
            Function::ToFloat => self.exact(&arguments[0])? as f64,
            Function::Neg => -float(0)?,
            Function::Abs => float(0)?.abs(),
            Function::Min => float(0)?.min(float(1)?),
            Function::Max => float(0)?.max(float(1)?),
            _ => unreachable!("no other function gives a float"),
        })
    }
}

fn literal(literal: &Literal) -> Operand<'_> {
    match literal {
        Literal::Int(_) | Literal::Bool(_) => Operand::Int(literal.as_int()),
        Literal::Float(value) => Operand::Float(*value),
        Literal::Bytes(bytes) => Operand::Numbers(Scalar::U8, bytes.into()),
        Literal::Text(text) => Operand::Text(Cow::Owned(text.as_str().into())),
        // Outside claims, a list is written out only as the zeros of an absent array.
        Literal::List(zeros) => {
            let ty = if let Some(Literal::Float(_)) = zeros.first() { Scalar::F16 } else { Scalar::U16 };
            Operand::Numbers(ty, vec![0; 2 * zeros.len()].into())
        }
    }
}

pub(super) fn measured(measure: Measure, start: i64, size: i64) -> i64 {
    match measure {
        Measure::Start => start,
        Measure::End => start.wrapping_add(size),
        Measure::Size => size,
    }
}
