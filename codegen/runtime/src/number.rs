//! Numbers as they are stored.

use std::ops::BitOr;

/// A number, or an array of them, that has a fixed size and no invalid value.
pub trait Plain: Copy {
    /// Its size in bytes.
    const SIZE: usize;
    /// Zero in every lane.
    const ZERO: Self;

    /// Reads it from the start of `bytes`; zero if they are too few.
    fn read(bytes: &[u8], big_endian: bool) -> Self;

    /// Writes it to the start of `bytes`, if there is room.
    fn write(self, bytes: &mut [u8], big_endian: bool);

    /// Whether it is stored as the same bytes as `other`, which for floats is not `==`.
    fn same_bits(self, other: Self) -> bool;
}

/// An integer. Expressions see it as an `i64`, into which a `u64` goes bit for bit.
pub trait Int: Plain + BitOr<Output = Self> {
    /// Its name in a schema.
    const NAME: &'static str;
    /// Whether it can be negative.
    const IS_SIGNED: bool;

    /// Its value in expressions.
    fn widen(self) -> i64;

    /// The low bits of `value`.
    fn truncate(value: i64) -> Self;
}

macro_rules! plain {
    ($($ty:ident)*) => {$(
        impl Plain for $ty {
            const SIZE: usize = size_of::<$ty>();
            const ZERO: Self = 0 as $ty;

            #[inline]
            fn read(bytes: &[u8], big_endian: bool) -> Self {
                let bytes = bytes.first_chunk().copied().unwrap_or_default();
                if big_endian { Self::from_be_bytes(bytes) } else { Self::from_le_bytes(bytes) }
            }

            #[inline]
            fn write(self, bytes: &mut [u8], big_endian: bool) {
                if let Some(bytes) = bytes.first_chunk_mut() {
                    *bytes = if big_endian { self.to_be_bytes() } else { self.to_le_bytes() };
                }
            }

            #[inline]
            fn same_bits(self, other: Self) -> bool {
                self.to_le_bytes() == other.to_le_bytes()
            }
        }
    )*};
}

macro_rules! int {
    ($($ty:ident)*) => {$(
        impl Int for $ty {
            const NAME: &'static str = stringify!($ty);
            const IS_SIGNED: bool = <$ty>::MIN != 0;

            #[inline]
            fn widen(self) -> i64 {
                self as i64
            }

            #[inline]
            fn truncate(value: i64) -> Self {
                value as Self
            }
        }
    )*};
}

plain!(u8 u16 u32 u64 i8 i16 i32 i64 f32 f64);
int!(u8 u16 u32 u64 i8 i16 i32 i64);

impl<T: Plain, const N: usize> Plain for [T; N] {
    const SIZE: usize = N * T::SIZE;
    const ZERO: Self = [T::ZERO; N];

    #[inline]
    fn read(bytes: &[u8], big_endian: bool) -> Self {
        match bytes.get(..Self::SIZE) {
            Some(bytes) => std::array::from_fn(|lane| T::read(&bytes[lane * T::SIZE..], big_endian)),
            None => Self::ZERO,
        }
    }

    #[inline]
    fn write(self, bytes: &mut [u8], big_endian: bool) {
        for (lane, bytes) in self.into_iter().zip(bytes.chunks_exact_mut(T::SIZE)) {
            lane.write(bytes, big_endian);
        }
    }

    #[inline]
    fn same_bits(self, other: Self) -> bool {
        self.into_iter().zip(other).all(|(left, right)| left.same_bits(right))
    }
}

/// Evaluates `$body` with `$stored` as the unsigned type of `$size` bytes and `$big` as a constant, so
/// that a loop in it is compiled, and vectorised, once for each pair.
macro_rules! for_width {
    ($size:expr, $order:expr, |$stored:ident, $big:ident| $body:expr) => {
        match ($size, $order) {
            (1, _) => for_width!($stored = u8, $big = false, $body),
            (2, false) => for_width!($stored = u16, $big = false, $body),
            (2, true) => for_width!($stored = u16, $big = true, $body),
            (4, false) => for_width!($stored = u32, $big = false, $body),
            (4, true) => for_width!($stored = u32, $big = true, $body),
            (_, false) => for_width!($stored = u64, $big = false, $body),
            (_, true) => for_width!($stored = u64, $big = true, $body),
        }
    };
    ($stored:ident = $ty:ty, $big:ident = $order:literal, $body:expr) => {{
        type $stored = $ty;
        const $big: bool = $order;
        $body
    }};
}

pub(crate) use for_width;

/// The bits of an integer that does not fill whole bytes, or not a power of two of them.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct BitRange {
    /// How many bits of its first byte come before it.
    pub skip: u8,
    /// How many bits it has, from 1 to 64.
    pub len: u8,
    /// Bits are counted from the highest of each byte, and the highest of the integer comes first.
    pub high_first: bool,
}

impl BitRange {
    /// The bits of an integer of whole bytes.
    #[inline]
    pub fn of_bytes(size: usize, big_endian: bool) -> Self {
        Self { skip: 0, len: 8 * size as u8, high_first: big_endian }
    }

    /// How many bytes it touches.
    #[inline]
    pub fn size(self) -> usize {
        usize::from(self.skip + self.len).div_ceil(8)
    }

    /// The integer in the bytes that it touches.
    #[inline]
    pub fn read(self, bytes: &[u8], is_signed: bool) -> i64 {
        let append = |all: u128, byte: &u8| all << 8 | u128::from(*byte);
        let all = if self.high_first { bytes.iter().fold(0, append) } else { bytes.iter().rev().fold(0, append) };
        self.extend((all >> self.shift()) as i64, is_signed)
    }

    /// Stores `value` in the bytes that it touches, and leaves their other bits alone.
    #[inline]
    pub(crate) fn write(self, bytes: &mut [u8], value: i64) {
        let mask = (u128::MAX >> (128 - self.len)) << self.shift();
        let bits = (u128::from(value.cast_unsigned()) << self.shift()) & mask;
        let last = bytes.len() - 1;
        for (index, byte) in bytes.iter_mut().enumerate() {
            let shift = 8 * if self.high_first { last - index } else { index };
            *byte = *byte & !(mask >> shift) as u8 | (bits >> shift) as u8;
        }
    }

    /// The number that the low bits of `value` are read back as.
    #[inline]
    pub(crate) fn extend(self, value: i64, is_signed: bool) -> i64 {
        let unused = 64 - self.len;
        if is_signed { value << unused >> unused } else { ((value as u64) << unused >> unused) as i64 }
    }

    /// How many bits lie below it, when the bytes that it touches are taken as one number.
    #[inline]
    fn shift(self) -> u8 {
        if self.high_first { 8 * self.size() as u8 - self.skip - self.len } else { self.skip }
    }
}

/// The bytes that an integer of `bits` takes, if that is a width that a type of `largest` bytes can hold.
#[inline]
pub(crate) fn width(bits: i64, largest: usize) -> crate::Result<usize> {
    match bits {
        8 | 16 | 32 | 64 if bits as usize / 8 <= largest => Ok(bits as usize / 8),
        _ => {
            let message =
                format_args!("found a width of {bits} bits, expected a power of two from 8 to {}", largest * 8);
            Err(crate::Error::new(crate::ErrorKind::Invalid, message))
        }
    }
}

/// The bytes that the writer gives an integer of `bits`. Only a type has 24 bits: no file can choose them.
#[inline]
pub(crate) fn written_width(bits: i64, largest: usize) -> crate::Result<usize> {
    if bits == 24 && largest > 3 { Ok(3) } else { width(bits, largest) }
}
