//! Reading a field, with no look at the plan where its place is fixed.

use layoutc_runtime::{Int, Plain, Window, math};
use layoutc_spec::plan::{Landmark, Storage};
use layoutc_spec::{Expr, ExprKind, FieldId, Literal, Scalar, Type};

use super::{Code, Compiler, Scope, bits, on_record};
use crate::read::Slot;
use crate::scalar::with_int;
use crate::{Numbers, with_scalar};

/// An integer at a fixed offset. It is cut out of the eight bytes that end with it, which takes no branch.
#[derive(Clone, Copy)]
pub struct FixedInt {
    /// The offset of those eight bytes.
    start: usize,
    /// How many bits of them lie above the integer, in each byte order.
    above: [u8; 2],
    /// How many of their bits the integer does not fill.
    spare: u8,
    /// The mask that clears the spare bits of an unsigned integer.
    mask: i64,
    scalar: Scalar,
}

impl FixedInt {
    fn new(offset: usize, scalar: Scalar) -> Self {
        let size = scalar.size() as usize;
        let start = (offset + size).saturating_sub(8);
        let before = 8 * (offset - start) as u8;
        let spare = 64 - 8 * size as u8;
        let mask = if scalar.is_unsigned() { (u64::MAX >> spare) as i64 } else { -1 };
        Self { start, above: [spare - before, before], spare, mask, scalar }
    }

    #[inline(always)]
    pub(crate) fn read(&self, record: &Window) -> i64 {
        match record.bytes().get(self.start..).and_then(<[u8]>::first_chunk) {
            Some(bytes) => self.cut(bytes, record.is_big_endian()),
            None => self.read_short(record),
        }
    }

    #[inline(always)]
    fn cut(&self, bytes: &[u8; 8], big_endian: bool) -> i64 {
        (i64::read(bytes, big_endian) << self.above[usize::from(big_endian)] >> self.spare) & self.mask
    }

    #[inline(never)]
    fn read_short(&self, record: &Window) -> i64 {
        let mut bytes = [0; 8];
        let before = usize::from(self.above[1] / 8);
        let stored = record.raw(self.start + before, self.scalar.size() as usize);
        bytes[before..][..stored.len()].copy_from_slice(stored);
        self.cut(&bytes, record.is_big_endian())
    }
}

/// Whether two short stretches of bytes are equal. A call to `memcmp` would take longer.
#[inline(always)]
fn are_equal(found: &[u8], expected: &[u8]) -> bool {
    fn ends_agree<const N: usize>(a: &[u8], b: &[u8]) -> bool {
        (a.first_chunk::<N>() == b.first_chunk()) & (a.last_chunk::<N>() == b.last_chunk())
    }
    found.len() == expected.len()
        && match found.len() {
            2..4 => ends_agree::<2>(found, expected),
            4..8 => ends_agree::<4>(found, expected),
            8..16 => ends_agree::<8>(found, expected),
            16..=32 => ends_agree::<16>(found, expected),
            _ => found == expected,
        }
}

impl Compiler {
    /// The slot of a field that every record has in the same place and in its own byte order.
    fn fixed_slot(&self, id: FieldId) -> Option<Slot> {
        Slot::fixed(&self.plan[id]).filter(|_| self.plan[id].big_endian.is_none())
    }

    fn fixed_int(&self, id: FieldId) -> Option<FixedInt> {
        let Storage::Number(scalar) = self.plan[id].storage else { return None };
        Some(FixedInt::new(self.fixed_slot(id).filter(|_| !scalar.is_float())?.offset, scalar))
    }

    /// An integer field of the record in scope, or the byte of a boolean one.
    pub fn stored(&self, id: FieldId) -> Code {
        let plan = &self.plan[id];
        match (self.fixed_int(id), &plan.storage, plan.offset.from) {
            (Some(field), ..) => Code::Own(field),
            (None, &Storage::Number(ty), Landmark::Anchor(anchor))
                if plan.present.is_none() && plan.big_endian.is_none() =>
            {
                let bytes = plan.offset.bytes;
                with_int!(ty, |T| Code::new(move |Scope { this, .. }| Ok(this
                    .window
                    .get::<T>(this.anchor(anchor, bytes))
                    .widen())))
            }
            _ => Code::new(move |scope| Ok(scope.reader.stored_int(id, scope.this))),
        }
    }

    /// A field that is one number or a boolean.
    pub(super) fn field(&self, record: &Expr, id: FieldId, ty: &Type, depth: usize) -> Code {
        match (ty, self.fixed_int(id)) {
            (Type::Int, _) if record.kind == ExprKind::This => self.stored(id),
            (Type::Int, Some(field)) => {
                on_record!(Code, self, record, depth, |scope, record| Ok(field.read(&record.window)))
            }
            (Type::Int, None) => {
                on_record!(Code, self, record, depth, |scope, record| Ok(scope.reader.stored_int(id, record)))
            }
            (Type::Float, _) => {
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
            Ok(all.iter().any(|expected| are_equal(found, expected)).into())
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

#[cfg(test)]
mod tests {
    use super::*;
    use crate::View;

    #[test]
    fn a_fixed_int_reads_what_the_runtime_does() {
        let bytes: Vec<u8> = (0..20u8).map(|at| at.wrapping_mul(101).wrapping_add(77)).collect();
        for scalar in Scalar::ALL.into_iter().filter(|scalar| !scalar.is_float()) {
            for (len, big_endian) in (0..=bytes.len()).flat_map(|len| [(len, false), (len, true)]) {
                let window = Window::file(&bytes[..len]).unwrap().with_big_endian(big_endian);
                for offset in 0..bytes.len() {
                    let expected = View::number(window, offset, scalar).as_int();
                    assert_eq!(
                        FixedInt::new(offset, scalar).read(&window),
                        expected,
                        "{scalar:?} at {offset} of {len}"
                    );
                }
            }
        }
    }

    #[test]
    fn bytes_differ_wherever_one_does() {
        for len in 0..40 {
            assert!(are_equal(&vec![7; len], &vec![7; len]) && !are_equal(&vec![7; len], &vec![7; len + 1]));
            for at in 0..len {
                assert!(!are_equal(&Vec::from_iter((0..len).map(|it| u8::from(it == at))), &vec![0; len]));
            }
        }
    }
}
