//! Floats of 16 bits. The crate `half` would make every user build two derive macros, and it alters signalling NaNs.

use std::fmt;

use crate::Plain;

/// An IEEE 754 float of 16 bits. It keeps its bits, and compares and shows as its value.
#[derive(Clone, Copy, Default)]
#[cfg_attr(feature = "serde", derive(serde::Serialize, serde::Deserialize), serde(from = "f32", into = "f32"))]
pub struct F16(u16);

const SIGN: u16 = 0x8000;
const INFINITY: u16 = 0x7C00;
const FRACTION: u16 = 0x03FF;
/// How many more bits the fraction of an `f32` has.
const SHIFT: u32 = 13;
/// How much larger the bias of the exponent of an `f32` is, in the place of that exponent.
const REBIAS: u32 = 112 << 23;

impl F16 {
    /// The float that is nearest to `value`.
    pub const fn from_f32(value: f32) -> Self {
        let size = value.abs();
        let bits = size.to_bits();
        let magnitude = if size.is_nan() {
            let payload = (bits >> SHIFT) as u16 & FRACTION;
            INFINITY | if payload == 0 { FRACTION / 2 + 1 } else { payload }
        } else if size >= 65520.0 {
            INFINITY
        } else if size < 1.0 / 16384.0 {
            // The last bit of 0.5 is worth as much as that of a subnormal `F16`, so the addition rounds.
            (size + 0.5).to_bits() as u16
        } else {
            let to_even = (1 << (SHIFT - 1)) - 1 + (bits >> SHIFT & 1);
            ((bits - REBIAS + to_even) >> SHIFT) as u16
        };
        Self((value.to_bits() >> 16) as u16 & SIGN | magnitude)
    }

    /// Its value, which an `f32` holds exactly.
    pub fn to_f32(self) -> f32 {
        let magnitude = self.0 & !SIGN;
        let shifted = u32::from(magnitude) << SHIFT;
        let size = match magnitude {
            ..=FRACTION => (f32::from(magnitude) / 16_777_216.0).to_bits(),
            INFINITY.. => shifted | f32::INFINITY.to_bits(),
            _ => shifted + REBIAS,
        };
        f32::from_bits(u32::from(self.0 & SIGN) << 16 | size)
    }
}

impl From<f32> for F16 {
    fn from(value: f32) -> Self {
        Self::from_f32(value)
    }
}

impl From<F16> for f32 {
    fn from(value: F16) -> Self {
        value.to_f32()
    }
}

impl From<F16> for f64 {
    fn from(value: F16) -> Self {
        value.to_f32().into()
    }
}

impl PartialEq for F16 {
    fn eq(&self, other: &Self) -> bool {
        self.to_f32() == other.to_f32()
    }
}

impl fmt::Debug for F16 {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        self.to_f32().fmt(f)
    }
}

impl Plain for F16 {
    const SIZE: usize = 2;
    const ZERO: Self = Self(0);

    #[inline]
    fn read(bytes: &[u8], big_endian: bool) -> Self {
        Self(u16::read(bytes, big_endian))
    }

    #[inline]
    fn write(self, bytes: &mut [u8], big_endian: bool) {
        self.0.write(bytes, big_endian);
    }

    #[inline]
    fn same_bits(self, other: Self) -> bool {
        self.0 == other.0
    }
}

#[cfg(test)]
mod tests {
    use super::F16;

    #[test]
    fn each_value_converts_as_in_the_crate_half_and_comes_back() {
        for bits in 0..=u16::MAX {
            let (ours, theirs) = (F16(bits).to_f32(), half::f16::from_bits(bits).to_f32());
            assert!(ours.to_bits() == theirs.to_bits() || ours.is_nan() && theirs.is_nan(), "{bits:#X}");
            assert_eq!(F16::from_f32(ours).0, bits);
        }
    }

    #[test]
    fn numbers_round_as_in_the_crate_half() {
        let around_each_tie = (0..1u32 << 20).flat_map(|top| [0, 1, 0xFFF].map(|low| f32::from_bits(top << 12 | low)));
        for number in around_each_tie {
            let (ours, theirs) = (F16::from_f32(number), half::f16::from_f32(number));
            assert!(ours.0 == theirs.to_bits() || ours.to_f32().is_nan() && theirs.is_nan(), "{number:e}");
        }
    }
}
