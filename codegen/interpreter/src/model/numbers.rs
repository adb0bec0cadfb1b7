//! Numbers of one type, held as compactly as a file holds them.

use std::borrow::Cow;
use std::fmt;

use layoutc_runtime::{Error, ErrorKind, F16, Int, Plain, Result, Window};
use layoutc_spec::{Literal, Scalar};

use super::Value;
use crate::with_scalar;

/// A vector, an array or a list of numbers.
#[derive(Clone)]
pub struct Numbers {
    ty: Scalar,
    /// Little-endian.
    bytes: Vec<u8>,
}

impl Numbers {
    /// No numbers of a type.
    pub fn new(ty: Scalar) -> Self {
        Self { ty, bytes: Vec::new() }
    }

    /// The numbers that fill a window.
    pub(crate) fn read(ty: Scalar, window: Window) -> Self {
        Self { ty, bytes: in_order(ty, window.bytes(), window.is_big_endian()).into_owned() }
    }

    /// Numbers whose type in Rust is `T`.
    pub(super) fn of_slice<T: Plain>(ty: Scalar, values: &[T]) -> Self {
        let mut bytes = vec![0; values.len() * T::SIZE];
        values.iter().zip(bytes.chunks_exact_mut(T::SIZE)).for_each(|(value, bytes)| value.write(bytes, false));
        Self { ty, bytes }
    }

    /// The same the other way round.
    pub(super) fn to_vec<T: Plain>(&self) -> Vec<T> {
        self.bytes.chunks_exact(T::SIZE).map(|bytes| T::read(bytes, false)).collect()
    }

    /// One number or several that a schema writes out, or some bytes.
    pub(crate) fn of_literal(ty: Scalar, literal: &Literal) -> Self {
        let mut numbers = Self::new(ty);
        match literal {
            Literal::Bytes(bytes) => numbers.bytes.clone_from(bytes),
            Literal::List(lanes) => lanes.iter().for_each(|lane| numbers.append(&Value::of_literal(ty, lane))),
            one => numbers.append(&Value::of_literal(ty, one)),
        }
        numbers
    }

    /// Their type.
    pub fn ty(&self) -> Scalar {
        self.ty
    }

    /// How many there are.
    pub fn len(&self) -> usize {
        self.bytes.len() / self.ty.size() as usize
    }

    /// Whether there are none.
    pub fn is_empty(&self) -> bool {
        self.bytes.is_empty()
    }

    /// Their bytes, in little-endian order.
    pub fn as_bytes(&self) -> &[u8] {
        &self.bytes
    }

    /// The number at an index.
    pub fn get(&self, index: usize) -> Option<Value> {
        (index < self.len()).then(|| Value::number(self.ty, &self.bytes[index * self.ty.size() as usize..], false))
    }

    /// The numbers, in order.
    pub fn iter(&self) -> impl ExactSizeIterator<Item = Value> {
        self.bytes.chunks_exact(self.ty.size() as usize).map(|bytes| Value::number(self.ty, bytes, false))
    }

    /// Adds a number at the end.
    ///
    /// # Errors
    /// If it is of another type, or an integer that does not fit.
    pub fn push(&mut self, number: &Value) -> Result<()> {
        number.check_number(self.ty)?;
        self.append(number);
        Ok(())
    }

    /// Replaces the number at an index below the length.
    ///
    /// # Errors
    /// Those of [`push`](Self::push).
    pub fn set(&mut self, index: usize, number: &Value) -> Result<()> {
        number.check_number(self.ty)?;
        number.store(self.ty, &mut self.bytes[index * self.ty.size() as usize..], false);
        Ok(())
    }

    pub(super) fn append(&mut self, number: &Value) {
        let start = self.bytes.len();
        self.bytes.resize(start + self.ty.size() as usize, 0);
        number.store(self.ty, &mut self.bytes[start..], false);
    }

    /// Their bytes, as a file of this byte order stores them.
    pub(crate) fn stored(&self, big_endian: bool) -> Cow<'_, [u8]> {
        in_order(self.ty, &self.bytes, big_endian)
    }

    /// Whether a window holds them, bit for bit.
    pub(crate) fn is_stored_in(&self, window: Window) -> bool {
        *self.stored(window.is_big_endian()) == *window.bytes()
    }
}

/// Turns little-endian numbers big-endian, or back.
pub(super) fn in_order(ty: Scalar, bytes: &[u8], big_endian: bool) -> Cow<'_, [u8]> {
    let mut bytes = Cow::Borrowed(bytes);
    if big_endian && ty.size() > 1 {
        bytes.to_mut().chunks_exact_mut(ty.size() as usize).for_each(<[u8]>::reverse);
    }
    bytes
}

impl PartialEq for Numbers {
    fn eq(&self, other: &Self) -> bool {
        self.ty == other.ty && if self.ty.is_float() { self.iter().eq(other.iter()) } else { self.bytes == other.bytes }
    }
}

impl fmt::Debug for Numbers {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.debug_list().entries(self.iter()).finish()
    }
}

impl Value {
    /// The number of a type at the start of `bytes`.
    #[inline]
    pub(super) fn number(ty: Scalar, bytes: &[u8], big_endian: bool) -> Self {
        match ty {
            Scalar::F16 => Self::F16(Plain::read(bytes, big_endian)),
            Scalar::F32 => Self::F32(Plain::read(bytes, big_endian)),
            Scalar::F64 => Self::F64(Plain::read(bytes, big_endian)),
            _ => Self::integer(ty, with_scalar!(ty, |T| T::read(bytes, big_endian).widen(), 0)),
        }
    }

    /// An integer of a type, from the `i64` that expressions hold it as.
    #[inline]
    pub fn integer(ty: Scalar, bits: i64) -> Self {
        Self::Int(if ty == Scalar::U64 { bits.cast_unsigned().into() } else { bits.into() })
    }

    /// The float of a type that is nearest to `value`.
    pub fn float(ty: Scalar, value: f64) -> Self {
        match ty {
            Scalar::F16 => Self::F16(F16::from_f32(value as f32)),
            Scalar::F32 => Self::F32(value as f32),
            _ => Self::F64(value),
        }
    }

    pub(super) fn of_literal(ty: Scalar, literal: &Literal) -> Self {
        match *literal {
            Literal::Float(value) => Self::float(ty, value),
            _ if ty.is_float() => Self::float(ty, literal.as_int() as f64),
            _ => Self::integer(ty, literal.as_int()),
        }
    }

    /// Refuses anything but a number that a type holds.
    #[inline]
    pub(super) fn check_number(&self, ty: Scalar) -> Result<()> {
        match (self, ty) {
            (Self::F16(_), Scalar::F16) | (Self::F32(_), Scalar::F32) | (Self::F64(_), Scalar::F64) => Ok(()),
            (Self::Int(value), _) if !ty.is_float() && ty.range().contains(value) => Ok(()),
            (Self::Int(value), _) if !ty.is_float() => Err(Error::new(
                ErrorKind::DoesNotFit,
                format_args!("{value} does not fit in a field of type {}", ty.name()),
            )),
            _ => Err(wrong_kind(&format!("a number of type {}", ty.name()))),
        }
    }

    /// Writes a number of a type to the start of `bytes`.
    #[inline]
    pub(super) fn store(&self, ty: Scalar, bytes: &mut [u8], big_endian: bool) {
        match *self {
            Self::F16(value) => value.write(bytes, big_endian),
            Self::F32(value) => value.write(bytes, big_endian),
            Self::F64(value) => value.write(bytes, big_endian),
            Self::Int(value) => with_scalar!(ty, |T| T::truncate(value as i64).write(bytes, big_endian), ()),
            _ => {}
        }
    }
}

/// The error of a value that is not of the kind that the schema has in its place.
#[cold]
pub(super) fn wrong_kind(expected: &str) -> Error {
    Error::new(ErrorKind::DoesNotFit, format_args!("must be {expected}"))
}
