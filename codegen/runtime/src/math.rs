//! The integer arithmetic of expressions, in which overflow is an error.

use crate::{Error, ErrorKind, Result};

#[cold]
fn undefined(what: std::fmt::Arguments<'_>) -> Error {
    Error::new(ErrorKind::Invalid, format_args!("{what} cannot be computed in 64 bits"))
}

macro_rules! operators {
    ($($name:ident $sign:literal $apply:expr;)*) => {$(
        #[doc = concat!("`a ", $sign, " b`.")]
        #[inline]
        pub fn $name(a: i64, b: i64) -> Result<i64> {
            let apply: fn(i64, i64) -> Option<i64> = $apply;
            apply(a, b).ok_or_else(move || undefined(format_args!("{a} {} {b}", $sign)))
        }
    )*};
}

operators! {
    add "+" i64::checked_add;
    sub "-" i64::checked_sub;
    mul "*" i64::checked_mul;
    div "/" i64::checked_div;
    rem "%" i64::checked_rem;
    shl "<<" |a, b| a.checked_shl(b.try_into().ok()?).filter(|shifted| shifted >> b == a);
    shr ">>" |a, b| a.checked_shr(b.try_into().ok()?);
    align "rounded up to a multiple of" |a, b| a.checked_add((b - a.checked_rem_euclid(Some(b).filter(|&b| b > 0)?)?) % b);
}

/// `-a`.
#[inline]
pub fn neg(a: i64) -> Result<i64> {
    sub(0, a)
}

/// `a` without its sign.
#[inline]
pub fn abs(a: i64) -> Result<i64> {
    if a < 0 { neg(a) } else { Ok(a) }
}

/// The position of the highest set bit of a positive number.
#[inline]
pub fn log2(a: i64) -> Result<i64> {
    a.checked_ilog2().map(i64::from).ok_or_else(move || undefined(format_args!("log2({a})")))
}

/// A float without its fraction.
pub fn truncate(a: f64) -> Result<i64> {
    let fits = (i64::MIN as f64..-(i64::MIN as f64)).contains(&a);
    if fits { Ok(a as i64) } else { Err(undefined(format_args!("int({a:?})"))) }
}

/// The low byte, with its bits in reverse order.
#[inline]
pub fn reverse_bits(a: i64) -> i64 {
    (a as u8).reverse_bits().into()
}

/// A stored number, or a reference to one, as expressions see it.
pub trait Number {
    /// `i64` or `f64`.
    type Wide;

    /// Its value. A `u64` keeps its bits.
    fn wide(self) -> Self::Wide;
}

macro_rules! numbers {
    ($wide:ty: $($ty:ty)*) => {$(
        impl Number for $ty {
            type Wide = $wide;

            #[inline]
            fn wide(self) -> $wide {
                self as $wide
            }
        }
    )*};
}

numbers!(i64: u8 u16 u32 u64 usize i8 i16 i32 i64);
numbers!(f64: f32 f64);

impl Number for crate::F16 {
    type Wide = f64;

    #[inline]
    fn wide(self) -> f64 {
        self.into()
    }
}

impl<T: Number + Copy> Number for &T {
    type Wide = T::Wide;

    #[inline]
    fn wide(self) -> T::Wide {
        T::wide(*self)
    }
}

/// A number as expressions see it.
#[inline]
pub fn wide<T: Number>(number: T) -> T::Wide {
    number.wide()
}

/// An integer that is written out, with its type.
#[inline]
pub const fn int(value: i64) -> i64 {
    value
}

/// The value of a `u64`, which expressions hold as the bits of an `i64`.
#[inline]
pub fn unsigned(bits: i64) -> i128 {
    bits.cast_unsigned().into()
}

/// An operation on integers of which one at least is a `u64`.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[expect(missing_docs, reason = "the names are those of this module's functions and of Rust's operators")]
#[cfg_attr(feature = "serde", derive(serde::Serialize, serde::Deserialize))]
pub enum Exact {
    Add,
    Sub,
    Mul,
    Div,
    Rem,
    Shl,
    Shr,
    Align,
    Min,
    Max,
    Log2,
}

impl Exact {
    /// The result, as the bits of a `u64` if it `is_unsigned`.
    ///
    /// # Errors
    /// If the result is undefined, or does not fit.
    pub fn of(self, a: i128, b: i128, is_unsigned: bool) -> Result<i64> {
        let shift = u32::try_from(b).ok().filter(|shift| *shift < 64);
        let (sign, exact) = match self {
            Self::Add => ("+", Some(a + b)),
            Self::Sub => ("-", Some(a - b)),
            Self::Mul => ("*", a.checked_mul(b)),
            Self::Div => ("/", a.checked_div(b)),
            Self::Rem => ("%", a.checked_rem(b)),
            Self::Shl => ("<<", shift.map(|shift| a << shift)),
            Self::Shr => (">>", shift.map(|shift| a >> shift)),
            Self::Align => ("rounded up to a multiple of", (b > 0).then(|| a + (b - a.rem_euclid(b)) % b)),
            Self::Min => ("min", Some(a.min(b))),
            Self::Max => ("max", Some(a.max(b))),
            Self::Log2 => return a.checked_ilog2().map_or_else(|| log2(0), |log| Ok(log.into())),
        };
        let fit = |exact: i128| match is_unsigned {
            true => u64::try_from(exact).map(u64::cast_signed).ok(),
            false => i64::try_from(exact).ok(),
        };
        exact.and_then(fit).ok_or_else(|| undefined(format_args!("{a} {sign} {b}")))
    }
}

/// The element of a list at `index`.
#[inline]
pub fn element<T>(list: impl IntoIterator<Item = T>, index: i64) -> Result<T> {
    let found = usize::try_from(index).ok().and_then(|index| list.into_iter().nth(index));
    found.ok_or_else(|| no_element(index))
}

/// The error of an index that is out of range.
#[cold]
pub fn no_element(index: i64) -> Error {
    Error::new(ErrorKind::Invalid, format_args!("a list has no element {index}"))
}

/// The sum of `value` over a list.
#[inline]
pub fn sum<T>(list: impl IntoIterator<Item = T>, mut value: impl FnMut(T) -> Result<i64>) -> Result<i64> {
    list.into_iter().try_fold(0, |total, item| add(total, value(item)?))
}

/// For how many elements `test` holds.
#[inline]
pub fn count<T>(list: impl IntoIterator<Item = T>, mut test: impl FnMut(T) -> Result<bool>) -> Result<i64> {
    sum(list, |item| test(item).map(i64::from))
}

/// Whether `test` holds for some element.
#[inline]
pub fn any<T>(list: impl IntoIterator<Item = T>, test: impl FnMut(T) -> Result<bool>) -> Result<bool> {
    list.into_iter().map(test).find(|outcome| *outcome != Ok(false)).unwrap_or(Ok(false))
}

/// Whether `test` holds for every element.
#[inline]
pub fn all<T>(list: impl IntoIterator<Item = T>, test: impl FnMut(T) -> Result<bool>) -> Result<bool> {
    list.into_iter().map(test).find(|outcome| *outcome != Ok(true)).unwrap_or(Ok(true))
}

/// The first `value` over a list that no other `beats`.
pub fn best<T, V>(
    list: impl IntoIterator<Item = T>,
    value: impl FnMut(T) -> Result<V>,
    beats: impl Fn(&V, &V) -> bool,
) -> Result<V> {
    let mut values = list.into_iter().map(value);
    let first = values.next().ok_or_else(|| no_element(0))??;
    values.try_fold(first, |best, next| next.map(|next| if beats(&next, &best) { next } else { best }))
}

/// Evaluates an expression whose failure is not the caller's.
#[inline(always)]
pub fn attempt<T>(expression: impl FnOnce() -> Result<T>) -> Result<T> {
    expression()
}

/// The CRC-32 of some bytes.
pub fn crc32(bytes: &[u8]) -> i64 {
    crc32fast::hash(bytes).into()
}

/// The least prime that is not below a number of 32 bits.
pub fn next_prime(least: i64) -> Result<i64> {
    let is_prime = |number: &i64| (2..=number.isqrt()).all(|divisor| number % divisor != 0);
    (least.max(2)..=u32::MAX.into()).find(is_prime).ok_or_else(|| undefined(format_args!("next_prime({least})")))
}

/// `hash × multiplier + unit` in 32 bits, over the UTF-16 units of a text.
pub fn text_hash(text: &str, multiplier: i64) -> i64 {
    polynomial_hash(text.encode_utf16(), multiplier)
}

/// The same over a path in lower case, with forward slashes, and with one in front if it has none there.
pub fn path_hash(path: &str, multiplier: i64) -> i64 {
    let path = path.to_lowercase();
    let root = (!path.starts_with(['/', '\\'])).then_some(b'/'.into());
    let forward = |unit: u16| if unit == b'\\'.into() { b'/'.into() } else { unit };
    polynomial_hash(root.into_iter().chain(path.encode_utf16().map(forward)), multiplier)
}

fn polynomial_hash(units: impl Iterator<Item = u16>, multiplier: i64) -> i64 {
    units.fold(0u32, |hash, unit| hash.wrapping_mul(multiplier as u32).wrapping_add(unit.into())).into()
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn overflow_is_an_error() {
        assert!(add(i64::MAX, 1).is_err() && div(1, 0).is_err() && neg(i64::MIN).is_err());
        assert!(shl(1, 63).is_err() && shl(1, -1).is_err() && shr(1, 64).is_err());
        assert!(align(1, 0).is_err() && align(i64::MAX, 2).is_err());
        assert_eq!((shl(3, 4), align(17, 16), align(32, 16)), (Ok(48), Ok(32), Ok(32)));
    }
}
