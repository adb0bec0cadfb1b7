//! Making expressions out of others.

use crate::{Expr, ExprKind, FieldId, Function, Literal, Operator, Type};

impl Expr {
    /// An expression of a type.
    pub fn new(kind: ExprKind, ty: Type) -> Self {
        Self { kind, ty }
    }

    /// A function of some arguments.
    pub fn call(function: Function, arguments: impl Into<Vec<Expr>>, ty: Type) -> Self {
        Self::new(ExprKind::Call(function, arguments.into()), ty)
    }

    /// An integer that is written out.
    pub fn int(value: i64) -> Self {
        Self::new(ExprKind::Literal(Literal::Int(value)), Type::Int)
    }

    /// An operator with it on the left.
    pub fn binary(self, operator: Operator, right: Expr, ty: Type) -> Self {
        Self::new(ExprKind::Binary(operator, self.into(), right.into()), ty)
    }

    /// Whether it and `other` both hold.
    pub fn and(self, other: Self) -> Self {
        self.binary(Operator::And, other, Type::Bool)
    }

    /// `then` where it holds, and else `otherwise`.
    pub fn choose(self, then: Self, otherwise: Self) -> Self {
        let ty = then.ty.clone();
        Self::new(ExprKind::If(self.into(), then.into(), otherwise.into()), ty)
    }

    /// An integer field of the record that it gives.
    pub fn integer_field(self, field: FieldId) -> Self {
        Self::new(ExprKind::Field(self.into(), field), Type::Int)
    }

    /// The sum of two integers. Numbers that are written out are added at once.
    pub(crate) fn plus(self, other: Self) -> Self {
        match (self.as_int(), other.as_int()) {
            (Some(0), _) => other,
            (_, Some(0)) => self,
            (Some(a), Some(b)) if let Some(sum) = a.checked_add(b) => Self::int(sum),
            _ => self.binary(Operator::Add, other, Type::Int),
        }
    }

    /// An integer times a number.
    pub(crate) fn times(self, factor: i64) -> Self {
        match self.as_int().and_then(|value| value.checked_mul(factor)) {
            Some(product) => Self::int(product),
            None if factor == 1 => self,
            None => self.binary(Operator::Mul, Self::int(factor), Type::Int),
        }
    }

    /// The same operation on other operands. `replace` gets them in the order of [`operands`](Self::operands).
    pub fn map_operands(&self, mut replace: impl FnMut(&Expr) -> Expr) -> Self {
        use ExprKind::*;
        let mut new = |operand: &Expr| Box::new(replace(operand));
        let kind = match &self.kind {
            Literal(_) | This | File | Bound(_) | SectionStart(_) => self.kind.clone(),
            Parent(record) => Parent(new(record)),
            Parameter(record, id) => Parameter(new(record), *id),
            Field(record, id) => Field(new(record), *id),
            Link(record, id) => Link(new(record), *id),
            Let(record, id) => Let(new(record), *id),
            Case(union, index) => Case(new(union), *index),
            In(value, literals) => In(new(value), literals.clone()),
            Measure(measure, record, id) => Measure(*measure, new(record), *id),
            MeasureField(measure, record, id) => MeasureField(*measure, new(record), *id),
            Element(list, index) => Element(new(list), new(index)),
            Binary(operator, left, right) => Binary(*operator, new(left), new(right)),
            Fold(fold, list, body) => Fold(*fold, new(list), new(body)),
            If(condition, then, otherwise) => If(new(condition), new(then), new(otherwise)),
            Call(function, arguments) => Call(*function, arguments.iter().map(|argument| *new(argument)).collect()),
        };
        Self::new(kind, self.ty.clone())
    }

    /// It, written out for the record that `owner` gives, at a place around which `depth` values are bound.
    pub(crate) fn written_out_for(&self, owner: &Expr, depth: usize) -> Self {
        match &self.kind {
            ExprKind::This => owner.clone(),
            ExprKind::Bound(index) => Self::new(ExprKind::Bound(index + depth), self.ty.clone()),
            ExprKind::Fold(fold, list, body) => {
                // The values that `owner` binds itself come after the one that this fold binds.
                let deeper = owner.replace(&|part| match part.kind {
                    ExprKind::Bound(index) if index >= depth => {
                        Some(Self::new(ExprKind::Bound(index + 1), part.ty.clone()))
                    }
                    _ => None,
                });
                let kind = ExprKind::Fold(
                    *fold,
                    list.written_out_for(owner, depth).into(),
                    body.written_out_for(&deeper, depth).into(),
                );
                Self::new(kind, self.ty.clone())
            }
            _ => self.map_operands(|operand| operand.written_out_for(owner, depth)),
        }
    }

    /// It with each outermost part replaced for which `replacement` gives another.
    pub fn replace(&self, replacement: &impl Fn(&Expr) -> Option<Expr>) -> Self {
        replacement(self).unwrap_or_else(|| self.map_operands(|operand| operand.replace(replacement)))
    }
}
