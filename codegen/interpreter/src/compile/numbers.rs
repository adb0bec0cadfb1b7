//! Expressions that give a number or a truth value. These never become a [`View`].

use layoutc_runtime::math;
use layoutc_spec::{Expr, ExprKind, Fold, Function, LetId, Literal, Measure, Operator, Type};

use super::views::owner;
use super::{Code, Compiler, Scope, bits, on_record, strings};
use crate::read::View;

/// A closure for each operator, which applies it to the two operands as `$read` gives them.
macro_rules! operators {
    ($operator:expr, $left:ident, $right:ident, $read:ident, |$a:ident, $b:ident| { $($name:ident => $body:expr,)* }) => {
        match $operator {
            $(Operator::$name => Code::new(move |scope| {
                let ($a, $b) = ($left.$read(scope)?, $right.$read(scope)?);
                $body
            }),)*
            Operator::Eq => Code::new(move |scope| Ok(($left.$read(scope)? == $right.$read(scope)?).into())),
            Operator::Ne => Code::new(move |scope| Ok(($left.$read(scope)? != $right.$read(scope)?).into())),
            Operator::Lt => Code::new(move |scope| Ok(($left.$read(scope)? < $right.$read(scope)?).into())),
            Operator::Le => Code::new(move |scope| Ok(($left.$read(scope)? <= $right.$read(scope)?).into())),
            Operator::Gt => Code::new(move |scope| Ok(($left.$read(scope)? > $right.$read(scope)?).into())),
            Operator::Ge => Code::new(move |scope| Ok(($left.$read(scope)? >= $right.$read(scope)?).into())),
            _ => unreachable!("the checker gives an operator only the types that it takes"),
        }
    };
}

/// The right side of an operator. Most are constants, and taking one as an `i64` saves a branch at each evaluation.
trait Operand: Send + Sync + 'static {
    fn run(&self, scope: &Scope) -> layoutc_runtime::Result<i64>;
}

impl Operand for i64 {
    #[inline(always)]
    fn run(&self, _: &Scope) -> layoutc_runtime::Result<i64> {
        Ok(*self)
    }
}

impl Operand for Code {
    #[inline(always)]
    fn run(&self, scope: &Scope) -> layoutc_runtime::Result<i64> {
        self.run(scope)
    }
}

fn of_integers(operator: Operator, left: Code, right: impl Operand) -> Code {
    operators!(operator, left, right, run, |a, b| {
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
    })
}

/// An integer that may be a `u64`.
pub(super) struct ExactCode {
    bits: Code,
    is_unsigned: bool,
}

impl ExactCode {
    #[inline(always)]
    pub fn run(&self, scope: &Scope) -> layoutc_runtime::Result<i128> {
        self.bits.run(scope).map(|bits| if self.is_unsigned { math::unsigned(bits) } else { bits.into() })
    }
}

fn is_unsigned(expr: &Expr) -> bool {
    matches!(expr.kind, ExprKind::Call(Function::Unsigned, _))
}

impl Compiler {
    pub(super) fn number(&self, expr: &Expr, depth: usize) -> Code {
        match &expr.kind {
            ExprKind::Literal(literal) => Code::Constant(View::literal(literal).as_number()),
            ExprKind::Bound(number) => {
                let outward = depth - 1 - number;
                Code::new(move |scope| Ok(scope.bound(outward).as_number()))
            }
            ExprKind::Field(record, id) => self.field(record, *id, &expr.ty, depth),
            &ExprKind::Parameter(ref record, id) => {
                on_record!(Code, self, record, depth, |scope, record| Ok(record.argument(id.index)))
            }
            ExprKind::Let(record, id) => self.named(record, *id, depth),
            ExprKind::Element(array, index) if let Some(lane) = self.lane(array, index, depth) => lane,
            ExprKind::Binary(operator, left, right) => self.binary(*operator, left, right, depth),
            ExprKind::If(..) => self.chain(expr, depth),
            ExprKind::In(value, literals) => self.is_in(value, literals, depth),
            ExprKind::Call(Function::String(_), _) | ExprKind::Fold(Fold::Min | Fold::Max, ..) => {
                self.of_view(expr, depth)
            }
            ExprKind::Call(function, arguments) if expr.ty == Type::Float => {
                self.float_call(*function, arguments, depth)
            }
            ExprKind::Call(function, arguments) => self.call(*function, arguments, depth),
            ExprKind::Fold(fold, list, body) => self.total(*fold, list, body, depth),
            &ExprKind::Measure(measure, ref record, id) => on_record!(Code, self, record, depth, |scope, record| {
                Ok(measured(measure, scope.reader.span(id, record)))
            }),
            &ExprKind::MeasureField(measure, ref record, id) => {
                on_record!(Code, self, record, depth, |scope, record| {
                    let start = scope.reader.spot(id, record).offset;
                    Ok(measured(measure, (start, start.wrapping_add(scope.reader.field_size(id, record) as u64))))
                })
            }
            &ExprKind::SectionStart(section) => {
                Code::new(move |scope| Ok(scope.reader.surveyed().section_start(section.0) as i64))
            }
            _ => self.of_view(expr, depth),
        }
    }

    /// A number that is first evaluated as a [`View`].
    fn of_view(&self, expr: &Expr, depth: usize) -> Code {
        let value = self.other(expr, depth);
        Code::new(move |scope| Ok(value.run(scope)?.as_number()))
    }

    /// A `let`. One that reads only fields is quicker to compute again than to remember.
    fn named(&self, record: &Expr, id: LetId, depth: usize) -> Code {
        use ExprKind::{Binary, Field, File, If, In, Literal, This};
        let value = &self.plan[id].value;
        let is_simple = |it: &Expr| match &it.kind {
            // The root's `let`s are kept. Inlining them into each other could take exponential time.
            ExprKind::Let(record, _) => record.kind == File && id.record != self.plan.format.root,
            kind => matches!(
                kind,
                Literal(_) | This | File | Field(..) | Binary(..) | If(..) | In(..) | ExprKind::Call(Function::Not, _)
            ),
        };
        if !value.descendants().all(is_simple) {
            let slot = self.lets[&id];
            return on_record!(Code, self, record, depth, |scope, record| {
                let code = &scope.reader.interpreter[id.record];
                scope
                    .reader
                    .lets
                    .get(code.is_cacheable.then_some(slot), record, || scope.reader.eval(&code.lets[id.index], record))
            });
        }
        let code = self.code(value, 0);
        match record.kind {
            This => code,
            _ => on_record!(Code, self, record, depth, |scope, record| code.run(&Scope::new(scope.reader, record))),
        }
    }

    fn binary(&self, operator: Operator, left: &Expr, right: &Expr, depth: usize) -> Code {
        if !super::is_number(left) {
            let equal = self.are_equal(left, right, depth);
            return if operator == Operator::Eq { equal } else { Self::not(equal) };
        }
        if is_unsigned(left) || is_unsigned(right) {
            let (left, right) = (self.exact(left, depth), self.exact(right, depth));
            return operators!(operator, left, right, run, |a, b| {});
        }
        let is_float = left.ty == Type::Float;
        let (left, right) = (self.code(left, depth), self.code(right, depth));
        match operator {
            Operator::And => Code::new(move |scope| if left.test(scope)? { right.run(scope) } else { Ok(0) }),
            Operator::Or => Code::new(move |scope| if left.test(scope)? { Ok(1) } else { right.run(scope) }),
            _ if is_float => operators!(operator, left, right, float, |a, b| {
                Add => bits(a + b),
                Sub => bits(a - b),
                Mul => bits(a * b),
                Div => bits(a / b),
                Rem => bits(a % b),
            }),
            _ if let Code::Constant(number) = right => of_integers(operator, left, number),
            _ => of_integers(operator, left, right),
        }
    }

    pub(super) fn exact(&self, integer: &Expr, depth: usize) -> ExactCode {
        ExactCode { bits: self.code(integer, depth), is_unsigned: is_unsigned(integer) }
    }

    fn not(truth: Code) -> Code {
        Code::new(move |scope| Ok((!truth.test(scope)?).into()))
    }

    /// Whether two values that are no numbers are equal.
    fn are_equal(&self, left: &Expr, right: &Expr, depth: usize) -> Code {
        if let (Type::Bytes, ExprKind::Literal(literal)) = (&left.ty, &right.kind) {
            return self.is_in(left, std::slice::from_ref(literal), depth);
        }
        let (left, right) = (self.value(left, depth), self.value(right, depth));
        Code::new(move |scope| {
            let (a, b) = (left.run(scope)?, right.run(scope)?);
            scope.reader.step(if let View::List(list) = &a { list.len() } else { 0 })?;
            Ok((a == b).into())
        })
    }

    fn is_in(&self, value: &Expr, literals: &[Literal], depth: usize) -> Code {
        match (&value.kind, &value.ty) {
            (_, Type::Int) => Self::among(self.code(value, depth), literals),
            (ExprKind::Field(record, id), Type::Bytes) => self.bytes_among(record, *id, literals, depth),
            _ => {
                let (value, literals) = (self.value(value, depth), literals.to_vec());
                Code::new(move |scope| {
                    let value = value.run(scope)?;
                    Ok(literals.iter().any(|literal| value == View::literal(literal)).into())
                })
            }
        }
    }

    /// Whether an integer is one of some literals.
    pub(super) fn among(integer: Code, literals: &[Literal]) -> Code {
        let listed = Vec::from_iter(literals.iter().map(|literal| View::literal(literal).as_int()));
        Code::new(move |scope| integer.run(scope).map(|value| listed.contains(&value).into()))
    }

    fn call(&self, function: Function, arguments: &[Expr], depth: usize) -> Code {
        let code = |index: usize| self.code(&arguments[index], depth);
        let unary = |apply: fn(i64) -> _| {
            let a = code(0);
            Code::new(move |scope| apply(a.run(scope)?))
        };
        let binary = |apply: fn(i64, i64) -> _| {
            let (a, b) = (code(0), code(1));
            Code::new(move |scope| apply(a.run(scope)?, b.run(scope)?))
        };
        match function {
            Function::Not => Self::not(code(0)),
            Function::Unsigned => code(0),
            Function::Exact(operation, is_unsigned) => {
                let (a, b) = (self.exact(&arguments[0], depth), self.exact(&arguments[1], depth));
                Code::new(move |scope| operation.of(a.run(scope)?, b.run(scope)?, is_unsigned))
            }
            Function::Total => {
                let sizes = Vec::from_iter((0..arguments.len()).map(code));
                Code::new(move |scope| sizes.iter().map(|size| size.run(scope)).sum())
            }
            Function::Start => on_record!(Code, self, &arguments[0], depth, |scope, it| Ok(it.window.offset() as i64)),
            Function::DecodedSize => {
                let (record, id) = owner(&arguments[0]);
                on_record!(Code, self, record, depth, |scope, record| Ok(scope.reader.packed(id, record).stated_len()))
            }
            Function::ContentCrc => {
                let (record, id) = owner(&arguments[0]);
                on_record!(Code, self, record, depth, |scope, record| scope.reader.packed(id, record).crc32())
            }
            Function::FindLast => {
                let bytes = self.value(&arguments[0], depth);
                Code::new(move |scope| match bytes.run(scope)? {
                    View::Bytes(bytes) => scope.reader.root.window.find_last(bytes),
                    _ => unreachable!("the checker asks for bytes"),
                })
            }
            Function::TextHash | Function::PathHash => {
                let hash = if function == Function::TextHash { math::text_hash } else { math::path_hash };
                let text = self.value(&arguments[0], depth);
                let multiplier = code(1);
                Code::new(move |scope| Ok(hash(&strings::text(&text.run(scope)?), multiplier.run(scope)?)))
            }
            Function::NextPrime => unary(math::next_prime),
            Function::Truncate => unary(|bits| math::truncate(f64::from_bits(bits as u64))),
            Function::Neg => unary(math::neg),
            Function::Abs => unary(math::abs),
            Function::Log2 => unary(math::log2),
            Function::ReverseBits => unary(|a| Ok(math::reverse_bits(a))),
            Function::Min => binary(|a, b| Ok(a.min(b))),
            Function::Max => binary(|a, b| Ok(a.max(b))),
            Function::Align => binary(math::align),
            Function::Checksum(kind) => {
                let [from, to, start, end] = [0, 1, 2, 3].map(code);
                Code::new(move |it| {
                    let file = it.reader.root.window.with_big_endian(it.this.window.is_big_endian());
                    kind.of(file, from.run(it)?..to.run(it)?, start.run(it)?..end.run(it)?)
                })
            }
            Function::Len => {
                let value = self.value(&arguments[0], depth);
                Code::new(move |scope| Ok(value.run(scope)?.len() as i64))
            }
            Function::StartsWith => {
                let (whole, start) = (self.value(&arguments[0], depth), self.value(&arguments[1], depth));
                Code::new(move |scope| match (whole.run(scope)?, start.run(scope)?) {
                    (View::Bytes(whole), View::Bytes(start)) => Ok(whole.starts_with(start).into()),
                    (whole, start) => Ok(strings::text(&whole).starts_with(&*strings::text(&start)).into()),
                })
            }
            Function::Present => self.present(&arguments[0], depth),
            Function::Position => {
                on_record!(Code, self, &arguments[0], depth, |scope, it| Ok(it.window.index() as i64))
            }
            Function::Nth => on_record!(Code, self, &arguments[0], depth, |scope, it| Ok(it.nth as i64)),
            Function::FileSize => Code::new(|scope| Ok(scope.reader.root.window.len() as i64)),
            Function::Placed => Code::new(|scope| Ok(scope.reader.surveyed().is_placed().into())),
            Function::Uncovered => Code::new(|scope| {
                let gaps = || scope.reader.surveyed().uncovered().map(|gap| gap.bytes());
                scope.reader.step(gaps().map(<[u8]>::len).sum::<usize>() / 16)?;
                Ok(gaps().flatten().filter(|byte| **byte != 0).count() as i64)
            }),
            Function::ToFloat
            | Function::String(_)
            | Function::Skip
            | Function::Flat
            | Function::Distinct
            | Function::Indices => {
                unreachable!("these are compiled as floats or as views")
            }
        }
    }

    fn float_call(&self, function: Function, arguments: &[Expr], depth: usize) -> Code {
        let (a, b) = (self.code(&arguments[0], depth), arguments.get(1).map(|b| self.code(b, depth)));
        match (function, b) {
            (Function::ToFloat, _) => {
                let integer = ExactCode { bits: a, is_unsigned: is_unsigned(&arguments[0]) };
                Code::new(move |scope| bits(integer.run(scope)? as f64))
            }
            (Function::Neg, _) => Code::new(move |scope| bits(-a.float(scope)?)),
            (Function::Abs, _) => Code::new(move |scope| bits(a.float(scope)?.abs())),
            (Function::Min, Some(b)) => Code::new(move |scope| bits(a.float(scope)?.min(b.float(scope)?))),
            (Function::Max, Some(b)) => Code::new(move |scope| bits(a.float(scope)?.max(b.float(scope)?))),
            _ => unreachable!("no other function gives a float"),
        }
    }

    fn present(&self, expr: &Expr, depth: usize) -> Code {
        match expr.kind {
            ExprKind::Field(ref record, id) => {
                on_record!(Code, self, record, depth, |scope, record| Ok(scope.reader.slot(id, record).present.into()))
            }
            ExprKind::Link(ref record, id) => {
                on_record!(Code, self, record, depth, |scope, record| Ok(scope.reader.has(id, record).into()))
            }
            ExprKind::Case(ref union, index) => {
                let (record, id) = owner(union);
                on_record!(Code, self, record, depth, |scope, record| Ok((scope.reader.case(id, record)
                    == Some(index))
                .into()))
            }
            _ => unreachable!("a plan asks only about a field, a link or a case"),
        }
    }
}

fn measured(measure: Measure, (start, end): (u64, u64)) -> i64 {
    (match measure {
        Measure::Start => start,
        Measure::End => end,
        Measure::Size => end.wrapping_sub(start),
    }) as i64
}
