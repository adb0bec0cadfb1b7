//! Reading a field, with no look at the plan where its place is fixed.

use layoutc_runtime::{Int, Plain, math};
use layoutc_spec::plan::{Landmark, Storage};
use layoutc_spec::{Expr, ExprKind, FieldId, Literal, Scalar, Type};

use super::{Code, Compiler, Scope, Shortcut, bits, on_record};
use crate::read::{RecordView, Slot};
use crate::scalar::with_int;
use crate::{Numbers, with_scalar};

impl Compiler {
    /// The slot of a field that every record has in the same place and in its own byte order.
    fn fixed_slot(&self, id: FieldId) -> Option<Slot> {
        Slot::fixed(&self.plan[id]).filter(|_| self.plan[id].big_endian.is_none())
    }

    /// An integer field of a record, or the byte of a boolean one.
    fn int_of(&self, record: &Expr, id: FieldId, depth: usize) -> Code {
        let plan = &self.plan[id];
        let is_plain = plan.present.is_none() && plan.big_endian.is_none();
        let bytes = plan.offset.bytes;
        match (&plan.storage, plan.offset.from) {
            (Storage::Number(Scalar::U32), Landmark::Start) if is_plain && record.kind == ExprKind::This => {
                Code::Call(Box::new(move |scope| Ok(scope.this.window.get::<u32>(bytes).into())), Shortcut::U32(bytes))
            }
            (&Storage::Number(ty), Landmark::Start) if is_plain && !ty.is_float() => {
                with_int!(ty, |T| on_record!(Code, self, record, depth, |scope, it| Ok(it
                    .window
                    .get::<T>(bytes)
                    .widen())))
            }
            // The conditions of root fields read other root fields, so inlining those could take exponential time.
            _ if record.kind == ExprKind::This
                && id.record != self.plan.format.root
                && let Some(code) = self.placed_by_file(id) =>
            {
                code
            }
            _ => on_record!(Code, self, record, depth, |scope, record| Ok(scope.reader.stored_int(id, record))),
        }
    }

    /// An integer of the record in scope that follows an anchor, or whose presence or width the file decides.
    fn placed_by_file(&self, id: FieldId) -> Option<Code> {
        let plan = &self.plan[id];
        let of_file = |expr: &Expr| (!expr.uses_this()).then(|| self.code(expr, 0));
        let present = plan.present.as_ref().map_or(Some(Code::Constant(1)), of_file)?;
        let (ty, bits) = match &plan.storage {
            Storage::Number(ty) if !ty.is_float() => (*ty, None),
            Storage::Narrow(ty, bits) => (*ty, Some(of_file(bits)?)),
            _ => return None,
        };
        let anchor = match plan.offset.from {
            Landmark::Start => None,
            Landmark::Anchor(anchor) => Some(anchor),
            Landmark::FieldsSize => return None,
        };
        let (bytes, big_endian) = (plan.offset.bytes, plan.big_endian);
        let offset = move |this: &RecordView| anchor.map_or(bytes, |anchor| this.anchor(anchor, bytes));
        let order = move |this: &RecordView| big_endian.unwrap_or(this.window.is_big_endian());
        let value = with_int!(ty, |T| match bits {
            None => Code::new(move |Scope { this, .. }| {
                Ok(T::read(this.window.raw(offset(this), T::SIZE), order(this)).widen())
            }),
            Some(bits) => Code::new(move |scope @ Scope { this, .. }| {
                Ok(this.window.with_big_endian(order(this)).narrow::<T>(offset(this), bits.run(scope)?).widen())
            }),
        });
        Some(match present {
            Code::Constant(1) => value,
            _ => Code::new(move |scope| if present.test(scope)? { value.run(scope) } else { Ok(0) }),
        })
    }

    /// The stored integer of a field of the record in scope.
    pub fn stored(&self, id: FieldId) -> Code {
        self.int_of(&Expr::new(ExprKind::This, Type::Record(id.record)), id, 0)
    }

    /// A field that is one number or a boolean.
    pub(super) fn field(&self, record: &Expr, id: FieldId, ty: &Type, depth: usize) -> Code {
        match ty {
            Type::Int => self.int_of(record, id, depth),
            Type::Float => {
                on_record!(Code, self, record, depth, |scope, record| bits(scope.reader.field(id, record).as_float()))
            }
            _ => on_record!(Code, self, record, depth, |scope, record| Ok(
                (scope.reader.stored_int(id, record) != 0).into()
            )),
        }
    }

    /// One number of an array that every record has in the same place.
    pub(super) fn lane(&self, array: &Expr, index: &Expr, depth: usize) -> Option<Code> {
        let ExprKind::Field(record, id) = &array.kind else { return None };
        let Storage::Array(scalar, lanes) = self.plan[*id].storage else { return None };
        let slot = self.fixed_slot(*id)?;
        let index = self.code(index, depth);
        Some(on_record!(Code, self, record, depth, |scope, record| {
            let index = index.run(scope)?;
            if index as u64 >= lanes as u64 {
                return Err(math::no_element(index));
            }
            let bytes = slot.bytes(&record.window).get(index as usize * scalar.size() as usize..).unwrap_or_default();
            let big_endian = record.window.is_big_endian();
            Ok(with_scalar!(
                scalar,
                |T| math::wide(T::read(bytes, big_endian)),
                math::wide(T::read(bytes, big_endian)).to_bits() as i64
            ))
        }))
    }

    /// Whether a field of bytes is one of some literals.
    pub(super) fn bytes_among(&self, record: &Expr, id: FieldId, literals: &[Literal], depth: usize) -> Code {
        let bytes = |literal: &Literal| if let Literal::Bytes(bytes) = literal { Some(bytes.clone()) } else { None };
        let all = Vec::from_iter(literals.iter().filter_map(bytes));
        let fixed = Slot::fixed(&self.plan[id]);
        on_record!(Code, self, record, depth, |scope, record| {
            let found = fixed.unwrap_or_else(|| scope.reader.slot(id, record)).bytes(&record.window);
            Ok(all.iter().any(|expected| found == *expected).into())
        })
    }

    /// Whether a field of the record in scope stores one of some literals, bit for bit.
    pub fn stores(&self, id: FieldId, literals: &[Literal]) -> Code {
        match self.plan[id].storage {
            Storage::Bytes(_) => self.bytes_among(&Expr::new(ExprKind::This, Type::Record(id.record)), id, literals, 0),
            Storage::Number(ty) | Storage::Array(ty, _) if self.plan[id].storage.integer().is_none() => {
                let all = Vec::from_iter(literals.iter().map(|literal| Numbers::of_literal(ty, literal)));
                Code::new(move |scope| {
                    let stored = scope.reader.field_window(id, scope.this);
                    Ok(all.iter().any(|expected| expected.is_stored_in(stored)).into())
                })
            }
            _ => Self::among(self.stored(id), literals),
        }
    }
}
