use std::fmt;

use super::serde_as_text;

/// A value in a distribution.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub enum Number {
    /// An integer.
    Int(i128),
    /// A float, as made by [`Number::float`]: its bits, changed so that they sort as it does.
    Float(i64),
    /// A field of one to four raw bytes.
    Bytes {
        /// How many.
        len: u8,
        /// The bytes in file order, as a big-endian number.
        value: u32,
    },
}

/// Maps a float's bits to an integer that sorts as the float does, and back.
fn sortable(bits: i64) -> i64 {
    bits ^ (((bits >> 63) as u64) >> 1) as i64
}

impl Number {
    /// How many classes of magnitude there are.
    pub(crate) const CLASSES: usize = 129;

    /// A float. All NaNs are one value.
    pub fn float(value: f64) -> Self {
        Self::Float(Self::float_key(value))
    }

    #[inline]
    pub(crate) fn float_key(value: f64) -> i64 {
        sortable(if value.is_nan() { f64::NAN.abs() } else { value }.to_bits() as i64)
    }

    /// Its value, as nearly as a float holds it.
    pub fn to_f64(self) -> f64 {
        match self {
            Self::Int(value) => value as f64,
            Self::Float(bits) => f64::from_bits(sortable(bits) as u64),
            Self::Bytes { value, .. } => value.into(),
        }
    }

    /// Its class of sign and magnitude, in the order of the values.
    #[inline]
    pub(crate) fn class(self) -> usize {
        let length = |value: u64| (u64::BITS - value.leading_zeros()) as usize;
        let (negative, magnitude) = match self {
            Self::Int(value) => (value < 0, length(value.unsigned_abs() as u64)),
            Self::Bytes { value, .. } => (false, length(value.into())),
            Self::Float(bits) => match self.to_f64() {
                0.0 => (false, 0),
                value if value.is_nan() => (false, 64),
                // One class for each power of two from 2^-12 to 2^20, and one for all beyond on each side.
                value => (bits < 0, (value.abs().to_bits() >> 52).clamp(1010, 1044) as usize - 1009),
            },
        };
        if negative { 64 - magnitude } else { 64 + magnitude }
    }

    fn exact(self) -> String {
        match self {
            Self::Int(value) => value.to_string(),
            Self::Float(_) => format!("{:?}", self.to_f64()),
            Self::Bytes { len, value } => format!("0x{value:00$X}", usize::from(len) * 2),
        }
    }

    fn parse(text: &str) -> Option<Self> {
        match text.strip_prefix("0x") {
            Some(hex) if hex.len() > 8 => None,
            Some(hex) => Some(Self::Bytes { len: hex.len() as u8 / 2, value: u32::from_str_radix(hex, 16).ok()? }),
            None => text.parse().map(Self::Int).or_else(|_| text.parse().map(Self::float)).ok(),
        }
    }
}

impl fmt::Display for Number {
    fn fmt(&self, f: &mut fmt::Formatter) -> fmt::Result {
        match *self {
            Self::Int(value) => write!(f, "{value}"),
            Self::Float(_) => f.write_str(&layoutc_interpreter::show_float(self.to_f64())),
            Self::Bytes { len, value } => {
                f.write_str(&crate::show_bytes(&value.to_be_bytes()[4 - usize::from(len.min(4))..]))
            }
        }
    }
}

/// The least and the greatest of some values.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub struct Span {
    /// The least.
    pub min: Number,
    /// The greatest.
    pub max: Number,
}

impl Span {
    /// The span of one value.
    pub fn of(value: Number) -> Self {
        Self { min: value, max: value }
    }

    /// Its value, if it has only one.
    pub fn single(self) -> Option<Number> {
        (self.min == self.max).then_some(self.min)
    }

    /// The span of both.
    pub fn join(self, other: Self) -> Self {
        Self { min: self.min.min(other.min), max: self.max.max(other.max) }
    }

    fn written(self, number: fn(Number) -> String) -> String {
        self.single().map_or_else(|| format!("{} to {}", number(self.min), number(self.max)), number)
    }
}

impl fmt::Display for Span {
    fn fmt(&self, f: &mut fmt::Formatter) -> fmt::Result {
        f.write_str(&self.written(|number| number.to_string()))
    }
}

serde_as_text!(Span, |span| span.written(Number::exact), |text| {
    let (min, max) = text.split_once(" to ").unwrap_or((text, text));
    Some(Span { min: Number::parse(min)?, max: Number::parse(max)? })
});
