//! Reading a field, with no look at the schema where its place is fixed.

use layoutc_runtime::{Place, Plain, math};
use layoutc_spec::{Expr, ExprKind, FieldId, FieldType, Literal, Scalar};

use super::{Code, Compiler, bits, on_record};
use crate::read::{Slot, Value, with_scalar};

/// An integer at a fixed offset. It is cut out of the eight bytes that end with it, which takes no branch.
#[derive(Clone, Copy)]
pub struct Window {
    start: usize,
    /// How many bits lie above it, in each byte order.
    above: [u8; 2],
    /// How many it does not fill.
    spare: u8,
    /// Clears those if it has no sign.
    mask: i64,
    scalar: Scalar,
}

impl Window {
    pub fn new(offset: usize, scalar: Scalar) -> Self {
        let size = scalar.size() as usize;
        let start = (offset + size).saturating_sub(8);
        let (before, spare) = (8 * (offset - start) as u8, 64 - 8 * size as u8);
        let mask = if scalar.is_unsigned() { (u64::MAX >> spare) as i64 } else { -1 };
        Self { start, above: [spare - before, before], spare, mask, scalar }
    }

    #[inline(always)]
    pub fn read(&self, record: &Place) -> i64 {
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
    fn read_short(&self, record: &Place) -> i64 {
        let (mut bytes, before) = ([0; 8], usize::from(self.above[1] / 8));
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

impl Compiler<'_> {
    /// The window of an integer or a boolean that every record has in the same place.
    fn window(&self, id: FieldId) -> Option<Window> {
        let field = &self.format[id];
        let scalar = if field.ty == FieldType::Bool { Scalar::U8 } else { field.ty.integer()? };
        Some(Window::new(Slot::fixed(field)?.offset, scalar))
    }

    /// An integer field of the record in scope, or the byte of a boolean one.
    pub fn stored(&self, id: FieldId) -> Code {
        self.window(id).map_or_else(|| Code::new(move |scope| Ok(scope.reader.stored_int(id, scope.this))), Code::Own)
    }

    /// A field that is one number or a boolean.
    pub(super) fn field(&self, record: &Expr, id: FieldId, depth: usize) -> Code {
        match (self.format[id].ty, self.window(id)) {
            (FieldType::Scalar(_), Some(window)) if record.kind == ExprKind::This => Code::Own(window),
            (FieldType::Scalar(_), Some(window)) => {
                on_record!(Code, self, record, depth, |scope, record| Ok(window.read(&record.place)))
            }
            (FieldType::Scalar(scalar), None) if scalar.is_float() => {
                on_record!(Code, self, record, depth, |scope, record| bits(scope.reader.field(id, record).as_float()))
            }
            (ty, _) => on_record!(Code, self, record, depth, |scope, record| {
                let stored = scope.reader.stored_int(id, record);
                Ok(if ty == FieldType::Bool { (stored != 0).into() } else { stored })
            }),
        }
    }

    /// One number of an array that every record has in the same place.
    pub(super) fn lane(&self, array: &Expr, index: &Expr, depth: usize) -> Option<Code> {
        let ExprKind::Field(record, id) = &array.kind else { return None };
        let FieldType::Array(scalar, lanes) = self.format[*id].ty else { return None };
        let (slot, index) = (Slot::fixed(&self.format[*id])?, self.code(index, depth));
        Some(on_record!(Code, self, record, depth, |scope, record| {
            let (index, place) = (index.run(scope)?, &record.place);
            if index as u64 >= lanes {
                return Err(math::no_element(index));
            }
            let bytes = slot.bytes(place).get(index as usize * scalar.size() as usize..).unwrap_or_default();
            let big_endian = place.is_big_endian();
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
        let (all, fixed) = (Vec::from_iter(literals.iter().filter_map(bytes)), Slot::fixed(&self.format[id]));
        on_record!(Code, self, record, depth, |scope, record| {
            let found = fixed.unwrap_or_else(|| scope.reader.slot(id, record)).bytes(&record.place);
            Ok(all.iter().any(|expected| are_equal(found, expected)).into())
        })
    }

    /// Whether a field of the record in scope stores one of some literals, as they would be written.
    pub fn stores(&self, id: FieldId, literals: &[Literal]) -> Code {
        match self.format[id].ty {
            FieldType::Bytes | FieldType::Char => {
                let this = Expr { kind: ExprKind::This, ty: layoutc_spec::Type::Record(id.record) };
                self.bytes_among(&this, id, literals, 0)
            }
            ty if ty == FieldType::Bool || ty.integer().is_some() => Self::among(self.stored(id), literals),
            ty => {
                let literals = literals.to_vec();
                Code::new(move |scope| {
                    let stored = scope.reader.field(id, scope.this);
                    Ok(literals.iter().any(|literal| same_bits(&stored, literal, ty)).into())
                })
            }
        }
    }
}

/// Whether a float or an array is a literal, to the bit.
fn same_bits(stored: &Value, literal: &Literal, ty: FieldType) -> bool {
    match (stored, literal, Value::literal(literal), ty) {
        (Value::List(a), Literal::List(b), ..) => a.iter().zip(b).all(|(a, b)| same_bits(&a, b, ty)),
        (Value::Float(a), _, b, FieldType::Scalar(Scalar::F32) | FieldType::Array(Scalar::F32, _)) => {
            (*a as f32).to_bits() == (b.as_float() as f32).to_bits()
        }
        (Value::Float(a), _, b, _) => a.to_bits() == b.as_float().to_bits(),
        (a, _, b, _) => *a == b,
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_window_reads_what_the_runtime_does() {
        let bytes: Vec<u8> = (0..20u8).map(|at| at.wrapping_mul(101).wrapping_add(77)).collect();
        for scalar in Scalar::ALL.into_iter().filter(|scalar| !scalar.is_float()) {
            for (len, big_endian) in (0..=bytes.len()).flat_map(|len| [(len, false), (len, true)]) {
                let place = Place::file(&bytes[..len]).unwrap().with_big_endian(big_endian);
                for offset in 0..bytes.len() {
                    let expected = Value::number(place, offset, scalar).as_int();
                    assert_eq!(Window::new(offset, scalar).read(&place), expected, "{scalar:?} at {offset} of {len}");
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
