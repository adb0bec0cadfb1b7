//! Floats of 16 bits.

use std::fmt;

use crate::Plain;

/// An IEEE 754 float of 16 bits. It keeps its bits, and compares and shows as its value.
#[derive(Clone, Copy, Default)]
#[cfg_attr(feature = "serde", derive(serde::Serialize, serde::Deserialize), serde(from = "f32", into = "f32"))]
pub struct F16(half::f16);

impl F16 {
    /// The float that is nearest to `value`.
    pub const fn from_f32(value: f32) -> Self {
        Self(half::f16::from_f32_const(value))
    }

    /// Its value, which an `f32` holds exactly.
    pub fn to_f32(self) -> f32 {
        self.0.to_f32()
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
        self.0 == other.0
    }
}

impl fmt::Debug for F16 {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        self.to_f32().fmt(f)
    }
}

impl Plain for F16 {
    const SIZE: usize = 2;
    const ZERO: Self = Self(half::f16::ZERO);

    #[inline]
    fn read(bytes: &[u8], big_endian: bool) -> Self {
        Self(half::f16::from_bits(u16::read(bytes, big_endian)))
    }

    #[inline]
    fn write(self, bytes: &mut [u8], big_endian: bool) {
        self.0.to_bits().write(bytes, big_endian);
    }

    #[inline]
    fn same_bits(self, other: Self) -> bool {
        self.0.to_bits() == other.0.to_bits()
    }
}
