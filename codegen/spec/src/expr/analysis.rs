//! What an expression depends on.

use crate::{Element, Expr, ExprKind, FieldId, Fold, Format, Function, Literal, Operator, Position, Role, Shape, Type};

/// What must be at hand to evaluate an expression, least first.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub enum Needs {
    /// An owned model.
    Model,
    /// The record as it is being written: its own offsets, sizes and computed fields.
    Written,
    /// The bytes of a file.
    File,
    /// A census. Only claims may need this.
    Census,
}

impl Expr {
    /// Its direct operands.
    pub fn operands(&self) -> Vec<&Expr> {
        use ExprKind::*;
        match &self.kind {
            Literal(_) | This | File | Bound(_) | SectionStart(_) => Vec::new(),
            Field(a, _) | Link(a, _) | Let(a, _) | Case(a, _) | In(a, _) | Measure(_, a, _) | MeasureField(_, a, _) => {
                vec![a]
            }
            Element(a, b) | Binary(_, a, b) | Fold(_, a, b) => vec![a, b],
            If(a, b, c) => vec![a, b, c],
            Call(_, arguments) => arguments.iter().collect(),
        }
    }

    /// It, and everything written inside it.
    pub fn descendants(&self) -> impl Iterator<Item = &Expr> {
        let mut waiting = vec![self];
        std::iter::from_fn(move || waiting.pop().inspect(|expr| waiting.extend(expr.operands().into_iter().rev())))
    }

    /// Whether `test` holds for it or for anything written inside it.
    pub fn contains(&self, test: &impl Fn(&Expr) -> bool) -> bool {
        test(self) || self.operands().into_iter().any(|operand| operand.contains(test))
    }

    /// Whether it reads the record in whose scope it is.
    pub fn uses_this(&self) -> bool {
        self.contains(&|expr| expr.kind == ExprKind::This)
    }

    /// Its value, if it is an integer written out.
    pub fn as_int(&self) -> Option<i64> {
        match self.kind {
            ExprKind::Literal(Literal::Int(value)) => Some(value),
            _ => None,
        }
    }

    /// The field, if it is nothing but a field of the record in scope or of the root.
    pub fn as_field(&self) -> Option<FieldId> {
        match &self.kind {
            ExprKind::Field(record, field) if matches!(record.kind, ExprKind::This | ExprKind::File) => Some(*field),
            _ => None,
        }
    }

    /// Whether evaluating it can be an error.
    pub fn can_fail(&self, format: &Format) -> bool {
        self.contains(&|expr| match expr.kind {
            ExprKind::Let(_, id) => format[id].value.expr.can_fail(format),
            _ => expr.fails_itself(),
        })
    }

    /// Whether its own step can be an error, whatever its operands do.
    pub fn fails_itself(&self) -> bool {
        use Operator::*;
        match &self.kind {
            ExprKind::Binary(Shr, _, by) => !by.as_int().is_some_and(|by| (0..64).contains(&by)),
            ExprKind::Binary(Div | Rem, _, by) if by.as_int().is_some_and(|by| by > 0) => false,
            ExprKind::Binary(Add | Sub | Mul | Div | Rem | Shl, ..)
            | ExprKind::Call(Function::Neg | Function::Abs | Function::Align | Function::Log2, _) => {
                self.ty == Type::Int
            }
            ExprKind::Element(..) | ExprKind::Fold(Fold::Sum, ..) | ExprKind::Call(Function::Checksum(_), _) => true,
            _ => false,
        }
    }

    /// What must be at hand to evaluate it in the scope of `scope`.
    pub fn needs(&self, format: &Format, scope: crate::RecordId) -> Needs {
        self.needs_beside(format, scope, &|_| false)
    }

    /// The same, where the parts that are `known` are at hand already.
    pub(crate) fn needs_beside(
        &self,
        format: &Format,
        scope: crate::RecordId,
        known: &impl Fn(&Expr) -> bool,
    ) -> Needs {
        use Function::{Checksum, Distinct, FileSize, Flat, Indices, Nth, Placed, Present, Skip, Uncovered};
        let own = |record: &Expr| match record.kind {
            ExprKind::This => Needs::Written,
            ExprKind::File if scope == format.root => Needs::Written,
            _ => Needs::File,
        };
        let here = match &self.kind {
            _ if known(self) => Needs::Model,
            ExprKind::Field(record, field) => match format[*field].role {
                Role::Stored => Needs::Model,
                _ if format[*field].is_checksum() => Needs::File,
                _ if field.counted_link(format).is_some() => Needs::Model,
                _ => own(record),
            },
            ExprKind::Link(_, id) => match &format[*id] {
                link if link.position == Position::Pool => Needs::Census,
                link if matches!(link.shape, Shape::Pooled(_)) || link.element == Element::Padding => Needs::File,
                link if link.is_owned_table => Needs::File,
                _ => Needs::Model,
            },
            ExprKind::Let(_, id) => match format[*id].value.expr.needs(format, id.record) {
                Needs::Written => Needs::File,
                needs => needs,
            },
            ExprKind::Measure(_, _, id) if format[*id].position == Position::Pool => Needs::Census,
            ExprKind::Measure(_, _, id) if matches!(format[*id].shape, Shape::Pooled(_)) => Needs::File,
            ExprKind::Measure(_, _, id) if matches!(format[*id].position, Position::Range(_)) => Needs::File,
            ExprKind::Measure(_, record, _) | ExprKind::MeasureField(_, record, _) => own(record),
            ExprKind::Call(FileSize | Checksum(_), _) => Needs::Written,
            ExprKind::Call(Present, arguments) if matches!(arguments[0].kind, ExprKind::Case(..)) => Needs::Census,
            ExprKind::Call(Present | Function::Position, _) => Needs::File,
            ExprKind::Binary(_, left, _) if matches!(left.ty, Type::List(_)) => Needs::Census,
            ExprKind::If(..) if !matches!(self.ty, Type::Int | Type::Float | Type::Bool) => Needs::Census,
            ExprKind::Literal(Literal::List(_))
            | ExprKind::Case(..)
            | ExprKind::SectionStart(_)
            | ExprKind::Fold(Fold::Filter | Fold::Map, ..)
            | ExprKind::Call(Nth | Skip | Flat | Distinct | Indices | Placed | Uncovered, _) => Needs::Census,
            _ => Needs::Model,
        };
        self.operands().into_iter().map(|operand| operand.needs_beside(format, scope, known)).fold(here, Needs::max)
    }
}

impl FieldId {
    /// The link whose length in a model is always this field's value.
    pub fn counted_link(self, format: &Format) -> Option<crate::LinkId> {
        let counts =
            |link: &crate::Link| matches!(&link.shape, Shape::Count(count) if count.expr.as_field() == Some(self));
        let (id, link) = self.record.links(format).find(|(_, link)| counts(link))?;
        let always = link.when.is_none() && !matches!(link.position, Position::At { absent: Some(_), .. });
        let whole = link.owns.is_none() && !link.is_owned_table && link.element != Element::Padding;
        (format[self].role == Role::Derived && always && whole).then_some(id)
    }
}
