//! Lowering expressions.

use std::cell::RefCell;
use std::collections::HashMap;

use layoutc_runtime::math::Exact;

use crate::{
    Choice, Element, Expr, ExprKind, FieldId, FieldType, Fold, Format, Formula, Function, LetId, LinkId, Literal,
    Needs, Operator, Position, RecordId, Scalar, StringFunction, Type,
};

/// What the expressions of a format ask of one record.
#[derive(Clone, Copy, Default)]
pub(super) struct Demands {
    pub parent: bool,
    pub position: bool,
    /// It reads a part of the root whose offset depends on the file.
    pub root_anchors: bool,
}

pub(super) struct Lowering<'f> {
    format: &'f Format,
    demands: RefCell<Vec<Demands>>,
    lets: RefCell<HashMap<LetId, Sign>>,
}

/// What is known of an integer, or of those in a list.
#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
enum Sign {
    /// An `i64` that is not negative.
    Natural,
    /// A `u64`, held as the bits of an `i64`.
    Unsigned,
    /// Any `i64`.
    Signed,
}

impl Sign {
    fn of(ty: Scalar) -> Self {
        match ty {
            Scalar::U64 => Self::Unsigned,
            _ if ty.is_unsigned() => Self::Natural,
            _ => Self::Signed,
        }
    }
}

impl<'f> Lowering<'f> {
    pub fn new(format: &'f Format) -> Self {
        Self { format, demands: vec![Demands::default(); format.records.len()].into(), lets: RefCell::default() }
    }

    pub fn scope(&self, record: RecordId) -> Scope<'_> {
        Scope { lowering: self, record, is_claim: false }
    }

    pub fn into_demands(self) -> Vec<Demands> {
        self.demands.into_inner()
    }
}

/// Lowers the expressions of one record.
#[derive(Clone, Copy)]
pub(super) struct Scope<'l> {
    lowering: &'l Lowering<'l>,
    pub record: RecordId,
    /// Claims are never evaluated on a model.
    is_claim: bool,
}

impl<'l> Scope<'l> {
    pub fn format(self) -> &'l Format {
        self.lowering.format
    }

    /// The record in scope.
    pub fn this(self) -> Expr {
        let kind = if self.record == self.format().root { ExprKind::File } else { ExprKind::This };
        Expr::new(kind, Type::Record(self.record))
    }

    pub fn expr(self, expr: &Expr) -> Expr {
        self.bound_to(expr, &[])
    }

    pub fn optional(self, formula: &Option<Formula>) -> Option<Expr> {
        formula.as_ref().map(|formula| self.expr(&formula.expr))
    }

    pub fn formula(self, formula: &Formula) -> Formula {
        Formula { expr: self.expr(&formula.expr), text: formula.text.clone() }
    }

    pub fn choice<T: Copy>(self, choice: &Choice<T>) -> Choice<T> {
        let cases = choice.cases.iter().map(|(when, value)| (self.formula(when), *value));
        Choice { cases: cases.collect(), otherwise: choice.otherwise }
    }

    /// A condition on `it`, which is one of some elements.
    pub fn condition_on(self, element: &Element, formula: &Formula) -> Formula {
        Formula { expr: self.bound_to(&formula.expr, &[element_sign(element)]), text: formula.text.clone() }
    }

    /// An expression in which the element of a list is bound.
    pub fn of_each(self, list: &Expr, expr: &Expr) -> Expr {
        self.bound_to(expr, &[self.lower(list, &[]).1])
    }

    /// A list, and two expressions in which its element is bound.
    pub fn claim(self, over: Option<&Expr>, tests: [Option<&Expr>; 2]) -> [Option<Expr>; 3] {
        let scope = Self { is_claim: true, ..self };
        let (over, sign) = over.map(|list| scope.lower(list, &[])).unzip();
        let [first, second] = tests.map(|test| test.map(|test| scope.lower(test, sign.as_slice()).0));
        [over, first, second]
    }

    /// What must be at hand to evaluate a formula of the record.
    pub fn needs(self, formula: &Formula) -> Needs {
        formula.expr.needs(self.format(), self.record)
    }

    /// Whether a link of the record is present, unless it always is.
    pub fn has(self, link: LinkId) -> Option<Expr> {
        self.exists(&Expr::new(ExprKind::Link(self.this().into(), link), Type::Bytes))
    }

    /// Notes that the record reads a table of the root.
    pub fn demand_root_anchors(self) {
        self.demand(self.record, |demands| demands.root_anchors = true);
    }

    fn demand(self, record: RecordId, set: impl FnOnce(&mut Demands)) {
        set(&mut self.lowering.demands.borrow_mut()[record.0]);
    }

    fn bound_to(self, expr: &Expr, bound: &[Sign]) -> Expr {
        let format = self.format();
        let moves = |part: &Expr| match &part.kind {
            ExprKind::Link(owner, _) | ExprKind::Measure(_, owner, _) => owner.kind == ExprKind::File,
            ExprKind::Field(owner, id) | ExprKind::MeasureField(_, owner, id) => {
                owner.kind == ExprKind::File && format[*id].offset.is_none()
            }
            _ => false,
        };
        if self.record != format.root && expr.reaches(format, moves) {
            self.demand_root_anchors();
        }
        self.lower(expr, bound).0
    }

    fn lower(self, expr: &Expr, bound: &[Sign]) -> (Expr, Sign) {
        let format = self.format();
        match &expr.kind {
            ExprKind::Bound(index) => return (expr.clone(), bound.get(*index).copied().unwrap_or(Sign::Signed)),
            ExprKind::Fold(fold, list, body) => return self.fold(expr, *fold, list, body, bound),
            ExprKind::Call(Function::Present, arguments) => {
                let always = Expr::new(ExprKind::Literal(Literal::Bool(true)), Type::Bool);
                let part = arguments[0].map_operands(|owner| self.lower(owner, bound).0);
                return (self.exists(&part).unwrap_or(always), Sign::Natural);
            }
            // A model holds an absent record with its defaults, so each field that the `let` reads needs its guard.
            ExprKind::Let(owner, id) if !self.is_claim && self.exists(owner).is_some() => {
                return self.lower(&format[*id].value.expr.written_out_for(owner, bound.len()), bound);
            }
            _ => {}
        }
        let mut signs = Vec::new();
        let lowered = expr.map_operands(|operand| {
            let (operand, sign) = self.lower(operand, bound);
            signs.push(sign);
            operand
        });
        let sign = match &lowered.kind {
            ExprKind::Binary(..) | ExprKind::Call(..) => return self.operation(lowered, &signs),
            ExprKind::Field(_, id) => return (self.guarded(lowered.clone(), *id), field_sign(format[*id].ty)),
            ExprKind::Parent(child) => {
                self.demand(child.record(), |demands| demands.parent = true);
                Sign::Signed
            }
            ExprKind::Literal(Literal::Int(0..)) | ExprKind::Measure(..) | ExprKind::MeasureField(..) => Sign::Natural,
            ExprKind::Link(_, id) => element_sign(&format[*id].element),
            ExprKind::Case(union, index) if let Type::Union(link) = union.ty => {
                element_sign(&format[link].element.cases()[*index].element)
            }
            ExprKind::Let(_, id) => self.let_sign(*id),
            ExprKind::Element(..) => signs[0],
            ExprKind::If(..) => signs[1].max(signs[2]),
            _ => Sign::Signed,
        };
        (lowered, sign)
    }

    fn let_sign(self, id: LetId) -> Sign {
        let known = self.lowering.lets.borrow().get(&id).copied();
        let sign = known.unwrap_or_else(|| self.lowering.scope(id.record).lower(&self.format()[id].value.expr, &[]).1);
        *self.lowering.lets.borrow_mut().entry(id).or_insert(sign)
    }

    fn fold(self, expr: &Expr, fold: Fold, list: &Expr, body: &Expr, bound: &[Sign]) -> (Expr, Sign) {
        let (list, element) = self.lower(list, bound);
        let (mut body, of_body) = self.lower(body, &[bound, &[element]].concat());
        if matches!(fold, Fold::Min | Fold::Max) && of_body == Sign::Unsigned {
            // With their top bits flipped, `u64`s are in the order of `i64`s.
            let flipped = |bits: Expr| bits.binary(Operator::BitXor, Expr::int(i64::MIN), Type::Int);
            return (flipped(Expr::new(ExprKind::Fold(fold, list.into(), flipped(body).into()), Type::Int)), of_body);
        }
        if fold == Fold::Sum && of_body == Sign::Unsigned {
            body = exact(Exact::Add, false, [marked(body, of_body), Expr::int(0)]);
        }
        let sign = match fold {
            Fold::All | Fold::Any | Fold::Count => Sign::Natural,
            Fold::Sum | Fold::Min | Fold::Max => Sign::Signed,
            Fold::Filter => element,
            Fold::Map => of_body,
        };
        (Expr::new(ExprKind::Fold(fold, list.into(), body.into()), expr.ty.clone()), sign)
    }

    /// An operator or a function, whose operands have these signs.
    fn operation(self, expr: Expr, signs: &[Sign]) -> (Expr, Sign) {
        use {Function as F, Operator as O};
        let widest = signs.iter().copied().max().unwrap_or(Sign::Natural);
        let has_u64 = signs.contains(&Sign::Unsigned) && expr.operands()[0].ty == Type::Int;
        let are_natural = widest != Sign::Signed;
        let with_marks = || {
            let mut signs = signs.iter();
            expr.map_operands(|operand| marked(operand.clone(), *signs.next().expect("each operand has a sign")))
        };
        let (operation, is_unsigned) = match expr.kind {
            ExprKind::Call(F::Unsigned, mut bits) => return (bits.remove(0), Sign::Unsigned),
            ExprKind::Call(F::Position, ref record) if !self.is_claim => {
                self.demand(record[0].record(), |demands| demands.position = true);
                return (expr, Sign::Natural);
            }
            ExprKind::Call(F::TextHash | F::PathHash | F::NextPrime, _) => return (expr, Sign::Natural),
            ExprKind::Call(F::String(StringFunction::Decimal), _) => return (with_marks(), Sign::Natural),
            ExprKind::Call(F::String(StringFunction::Slice), _) => return (expr, Sign::Natural),
            ExprKind::Call(F::String(_) | F::Truncate, _) => return (expr, Sign::Signed),
            ExprKind::Call(F::Skip | F::Flat | F::Distinct, _) => return (expr, signs[0]),
            ExprKind::Binary(O::BitAnd, ..) => return (expr, signs[0].min(signs[1])),
            ExprKind::Binary(O::BitOr | O::BitXor, ..) => return (expr, widest),
            ExprKind::Binary(O::Eq | O::Ne, ..) if are_natural => return (expr, Sign::Natural),
            ExprKind::Binary(O::Sub, ..) | ExprKind::Call(F::Neg, _) if !has_u64 => return (expr, Sign::Signed),
            ExprKind::Call(F::Abs, _) if has_u64 => return (expr.operands()[0].clone(), Sign::Unsigned),
            _ if !has_u64 => return (expr, if are_natural { Sign::Natural } else { Sign::Signed }),
            ExprKind::Binary(O::Eq | O::Ne | O::Lt | O::Le | O::Gt | O::Ge, ..) | ExprKind::Call(F::ToFloat, _) => {
                return (with_marks(), Sign::Natural);
            }
            ExprKind::Binary(O::Add, ..) => (Exact::Add, are_natural),
            ExprKind::Binary(O::Mul, ..) => (Exact::Mul, are_natural),
            ExprKind::Binary(O::Div, ..) => (Exact::Div, are_natural),
            ExprKind::Binary(O::Sub, ..) | ExprKind::Call(F::Neg, _) => (Exact::Sub, false),
            ExprKind::Binary(O::Rem, ..) => (Exact::Rem, signs[0] != Sign::Signed),
            ExprKind::Binary(O::Shl, ..) => (Exact::Shl, signs[0] != Sign::Signed),
            ExprKind::Binary(O::Shr, ..) => (Exact::Shr, signs[0] != Sign::Signed),
            ExprKind::Call(F::Align, _) => (Exact::Align, signs[0] != Sign::Signed),
            ExprKind::Call(F::Min, _) => (Exact::Min, are_natural),
            ExprKind::Call(F::Max, _) => (Exact::Max, true),
            ExprKind::Call(F::Log2, _) => (Exact::Log2, false),
            _ => return (expr, Sign::Natural),
        };
        let operands = match with_marks().operands()[..] {
            [only] if operation == Exact::Sub => [Expr::int(0), only.clone()],
            [only] => [only.clone(), Expr::int(0)],
            ref both => [both[0].clone(), both[1].clone()],
        };
        (exact(operation, is_unsigned, operands), if is_unsigned { Sign::Unsigned } else { Sign::Signed })
    }

    /// Whether a field, a link or a case is there, with all that leads to it, unless it always is.
    fn exists(self, part: &Expr) -> Option<Expr> {
        let format = self.format();
        let (owner, is_optional) = match &part.kind {
            ExprKind::Field(owner, id) => (owner, format[*id].when.is_some()),
            ExprKind::Link(owner, id) => {
                let link = &format[*id];
                (owner, link.when.is_some() || matches!(link.position, Position::At { absent: Some(_), .. }))
            }
            ExprKind::Case(union, _) => (union, true),
            _ => return None,
        };
        let own = is_optional.then(|| Expr::call(Function::Present, [part.clone()], Type::Bool));
        self.exists(owner).into_iter().chain(own).reduce(Expr::and)
    }

    /// A field that reads as zero in an absent record, although a model holds that record with its defaults.
    fn guarded(self, value: Expr, id: FieldId) -> Expr {
        let field = &self.format()[id];
        let zero = match field.ty {
            _ if self.is_claim => return value,
            FieldType::Bytes | FieldType::Char => Literal::Bytes(Vec::new()),
            _ if field.default.is_none() => return value,
            FieldType::Bool => Literal::Bool(false),
            FieldType::Scalar(ty) => zero(ty),
            FieldType::Array(ty, lanes) => Literal::List(vec![zero(ty); lanes as usize]),
        };
        let zero = Expr::new(ExprKind::Literal(zero), value.ty.clone());
        match self.exists(value.operands()[0]) {
            Some(exists) => exists.choose(value, zero),
            None => value,
        }
    }
}

fn zero(ty: Scalar) -> Literal {
    if ty.is_float() { Literal::Float(0.0) } else { Literal::Int(0) }
}

fn marked(value: Expr, sign: Sign) -> Expr {
    if sign == Sign::Unsigned { Expr::call(Function::Unsigned, [value], Type::Int) } else { value }
}

fn exact(operation: Exact, is_unsigned: bool, operands: [Expr; 2]) -> Expr {
    Expr::call(Function::Exact(operation, is_unsigned), operands, Type::Int)
}

fn field_sign(ty: FieldType) -> Sign {
    match ty {
        FieldType::Scalar(ty) | FieldType::Array(ty, _) => Sign::of(ty),
        FieldType::Bool | FieldType::Bytes | FieldType::Char => Sign::Natural,
    }
}

fn element_sign(element: &Element) -> Sign {
    match *element {
        Element::Scalar(ty) | Element::Narrow(ty, _) | Element::Array(ty, _) => Sign::of(ty),
        _ => Sign::Natural,
    }
}
