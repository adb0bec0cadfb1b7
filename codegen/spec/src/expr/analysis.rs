//! What an expression depends on.

use std::collections::HashSet;

use layoutc_runtime::math::Exact;

use crate::{
    Element, Expr, ExprKind, FieldId, Fold, Format, Function, Literal, Operator, Position, RecordId, Role, SectionId,
    Shape, StringFunction, Type,
};

/// What must be at hand to evaluate an expression, least first.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
#[cfg_attr(feature = "serde", derive(serde::Serialize, serde::Deserialize))]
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
            Parent(a) | Parameter(a, _) => vec![a],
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

    /// Whether it may differ between the records of one list, which share their parameters and their parent.
    pub fn varies_in_list(&self) -> bool {
        match &self.kind {
            ExprKind::Parent(record) | ExprKind::Parameter(record, _) if record.kind == ExprKind::This => false,
            kind => *kind == ExprKind::This || self.operands().into_iter().any(Self::varies_in_list),
        }
    }

    /// Whether `test` holds for a part of it, of the `let`s that it uses, or of the `when` of what it reads.
    pub fn reaches(&self, format: &Format, test: impl Fn(&Expr) -> bool) -> bool {
        let mut seen = HashSet::new();
        let mut waiting = vec![self];
        while let Some(expr) = waiting.pop() {
            for part in expr.descendants() {
                if test(part) {
                    return true;
                }
                waiting.extend(part.definition(format).filter(|inner| seen.insert(std::ptr::from_ref(*inner))));
            }
        }
        false
    }

    /// The value of the `let` that it reads, or the `when` of the field or link.
    fn definition<'f>(&self, format: &'f Format) -> Option<&'f Expr> {
        let formula = match self.kind {
            ExprKind::Let(_, id) => Some(&format[id].value),
            ExprKind::Field(_, id) => format[id].when.as_ref(),
            ExprKind::Link(_, id) => format[id].when.as_ref(),
            _ => None,
        };
        formula.map(|formula| &formula.expr)
    }

    /// Whether evaluating it on a model takes what only a record's holder knows: its parent, parameters or position.
    pub fn reads_context(&self, format: &Format) -> bool {
        self.reaches(format, |part| match &part.kind {
            ExprKind::Parent(_) | ExprKind::Parameter(..) => true,
            ExprKind::Call(Function::Position, arguments) => arguments[0].kind != ExprKind::File,
            _ => false,
        })
    }

    /// Whether it is the root, the record in scope or one around that. The writer knows the context of these.
    pub fn is_enclosing(&self) -> bool {
        match &self.kind {
            ExprKind::This | ExprKind::File => true,
            ExprKind::Parent(record) => record.is_enclosing(),
            _ => false,
        }
    }

    /// The record that it gives.
    ///
    /// # Panics
    /// If it is of another type.
    pub fn record(&self) -> RecordId {
        let Type::Record(record) = self.ty else { panic!("the checker knows what is a record") };
        record
    }

    /// The section whose start it is, if it is the root's field for that.
    pub fn section_start(&self, format: &Format) -> Option<SectionId> {
        let field = self.as_field().filter(|field| format[*field].when.is_none())?;
        format.layout.sections.iter().position(|section| section.start == Some(field)).map(SectionId)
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
            ExprKind::Call(Function::Exact(exact, _), arguments) => match exact {
                Exact::Min | Exact::Max => false,
                Exact::Div | Exact::Rem => arguments[1].as_int().is_none_or(|by| by <= 0),
                Exact::Shr => !arguments[1].as_int().is_some_and(|by| (0..64).contains(&by)),
                _ => true,
            },
            ExprKind::Element(..) | ExprKind::Fold(Fold::Sum, ..) | ExprKind::Call(Function::Checksum(_), _) => true,
            ExprKind::Call(Function::ContentCrc | Function::FindLast | Function::NextPrime, _) => true,
            ExprKind::Call(Function::Truncate | Function::String(StringFunction::Parse), _) => true,
            ExprKind::Fold(Fold::Min | Fold::Max, ..) => true,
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
        let lacks_context = |record: &Expr| {
            !record.is_enclosing() && self.definition(format).is_some_and(|inner| inner.reads_context(format))
        };
        let here = match &self.kind {
            _ if known(self) => Needs::Model,
            ExprKind::Field(record, _) | ExprKind::Link(record, _) | ExprKind::Let(record, _)
                if lacks_context(record) =>
            {
                Needs::File
            }
            ExprKind::Parent(record) | ExprKind::Parameter(record, _) if !record.is_enclosing() => Needs::File,
            ExprKind::Parameter(_, id) => format[*id].needs,
            ExprKind::Call(Function::Position, arguments) if has_own_position(format, &arguments[0]) => Needs::Model,
            ExprKind::Call(Function::Start, arguments) => match &arguments[0].kind {
                ExprKind::This | ExprKind::File => Needs::Written,
                ExprKind::Parent(record) if record.is_enclosing() => Needs::Written,
                _ => Needs::File,
            },
            ExprKind::Field(record, field) => match format[*field].role {
                Role::Stored => Needs::Model,
                Role::Overlay => Needs::File,
                _ if format[*field].is_checksum() => Needs::File,
                _ if field.counted_link(format).is_some() => Needs::Model,
                _ => own(record),
            },
            ExprKind::Link(_, id) => match &format[*id] {
                link if link.position == Position::Pool => Needs::Census,
                link if matches!(link.shape, Shape::Pooled(_)) || link.element == Element::Padding => Needs::File,
                link if link.is_owned_table || link.computed.is_some() => Needs::File,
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

            ExprKind::Call(Present, arguments) if matches!(arguments[0].kind, ExprKind::Link(..)) => Needs::Model,
            ExprKind::Call(Present | Function::Position | Function::FindLast, _) => Needs::File,
            ExprKind::Binary(_, left, _) if matches!(left.ty, Type::List(_)) => Needs::Census,
            ExprKind::If(..) if matches!(self.ty, Type::List(_) | Type::Union(_)) => Needs::Census,
            ExprKind::If(..) if !self.ty.is_scalar() => Needs::File,
            ExprKind::Call(Function::Truncate | Function::String(_), _)
            | ExprKind::Fold(Fold::Min | Fold::Max, ..)
            | ExprKind::Case(..) => Needs::File,
            ExprKind::Literal(Literal::List(_))
            | ExprKind::SectionStart(_)
            | ExprKind::Fold(Fold::Filter | Fold::Map, ..)
            | ExprKind::Call(Nth | Skip | Flat | Distinct | Indices | Placed | Uncovered, _) => Needs::Census,
            _ => Needs::Model,
        };
        self.operands().into_iter().map(|operand| operand.needs_beside(format, scope, known)).fold(here, Needs::max)
    }
}

/// Whether the writer knows a record's position before any offset. That in a table or a pool it does not.
fn has_own_position(format: &Format, record: &Expr) -> bool {
    let is_part = |link: &crate::Link| link.is_owned_table || link.position == Position::Pool;
    let holds = |link: &crate::Link| link.element == Element::Record(record.record());
    record.is_enclosing() && !format[format.root].links.iter().any(|link| is_part(link) && holds(link))
}

impl FieldId {
    /// The link whose length in a model is always this field's value.
    pub fn counted_link(self, format: &Format) -> Option<crate::LinkId> {
        let counts =
            |link: &crate::Link| matches!(&link.shape, Shape::Count(count) if count.expr.as_field() == Some(self));
        let (id, link) = self.record.links(format).find(|(_, link)| counts(link))?;
        let always = link.when.is_none() && !matches!(link.position, Position::At { absent: Some(_), .. });
        let whole = link.owns.is_none()
            && !link.is_owned_table
            && link.computed.is_none()
            && !matches!(link.element, Element::Padding | Element::Union(_));
        (format[self].role == Role::Derived && always && whole).then_some(id)
    }
}
