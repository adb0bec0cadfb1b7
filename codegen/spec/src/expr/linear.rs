//! Expressions that the writer can solve for a field.

use crate::{Expr, ExprKind, FieldId, Operator, RecordId};

/// An integer of the form `field * scale + bias`.
#[derive(Clone, Debug, PartialEq)]
pub struct Linear {
    /// The field.
    pub field: FieldId,
    /// What it is multiplied by, which is not zero.
    pub scale: i64,
    /// What is added, which does not read the field.
    pub bias: Option<Expr>,
}

impl Expr {
    /// It as a multiple of a field of `record` plus something else, if that can be done in exactly one way.
    pub fn linear(&self, record: RecordId) -> Option<Linear> {
        let fields = self.descendants().filter_map(Self::as_field).filter(|field| field.record == record);
        let mut forms = fields.filter_map(|field| self.linear_in(field));
        forms.next().filter(|_| forms.next().is_none())
    }

    fn linear_in(&self, field: FieldId) -> Option<Linear> {
        if self.as_field() == Some(field) {
            return Some(Linear { field, scale: 1, bias: None });
        }
        let ExprKind::Binary(operator, left, right) = &self.kind else { return None };
        let reads_field = |expr: &Expr| expr.contains(&|part| part.as_field() == Some(field));
        let (inner, other, is_left) = match (reads_field(left), reads_field(right)) {
            (true, false) => (left.linear_in(field)?, (**right).clone(), true),
            (false, true) => (right.linear_in(field)?, (**left).clone(), false),
            _ => return None,
        };
        match operator {
            Operator::Add => Some(inner.plus(other)),
            Operator::Sub if is_left => Some(inner.plus(other.times(-1))),
            Operator::Sub => Some(inner.times(-1)?.plus(other)),
            Operator::Mul => inner.times(other.as_int()?),
            Operator::Shl if is_left => inner.times(2i64.checked_pow(other.as_int()?.try_into().ok()?)?),
            _ => None,
        }
    }
}

impl Linear {
    fn plus(self, more: Expr) -> Self {
        Self { bias: Some(self.bias.unwrap_or(Expr::int(0)).plus(more)), ..self }
    }

    fn times(self, factor: i64) -> Option<Self> {
        let scale = self.scale.checked_mul(factor).filter(|scale| *scale != 0)?;
        Some(Self { field: self.field, scale, bias: self.bias.map(|bias| bias.times(factor)) })
    }
}
