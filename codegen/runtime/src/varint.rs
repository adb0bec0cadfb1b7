//! Integers that take more bytes as they grow.

use crate::{Error, ErrorKind, Result};

/// A spelling of an integer in groups of seven bits. The top bit of a byte says that another byte follows.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[cfg_attr(feature = "serde", derive(serde::Serialize, serde::Deserialize))]
pub enum Varint {
    /// Unsigned, with the lowest group first.
    Uleb128,
    /// Two's complement, with the lowest group first.
    Sleb128,
    /// Signed, with the lowest group first and the sign in the lowest bit.
    Zigzag,
    /// Unsigned, with the highest group first.
    Vlq,
}

impl Varint {
    /// The most bytes that a number of 64 bits needs.
    pub const LONGEST: usize = 10;

    /// Its name in a schema.
    pub const fn name(self) -> &'static str {
        ["uleb128", "sleb128", "zigzag", "vlq"][self as usize]
    }

    /// Whether it can be negative.
    pub const fn is_signed(self) -> bool {
        matches!(self, Self::Sleb128 | Self::Zigzag)
    }

    /// The value and the size of the varint at the start of `bytes`. An unsigned value keeps its bits.
    ///
    /// # Errors
    /// If it does not end within `bytes` or within `longest` of them, or if its value needs over 64 bits.
    #[inline(always)]
    pub fn read(self, bytes: &[u8], longest: usize) -> Result<(i64, usize)> {
        // Most varints are small, and those need no loop.
        match (self, bytes) {
            (Self::Uleb128 | Self::Vlq, &[only @ ..0x80, ..]) => Ok((only.into(), 1)),
            (Self::Uleb128 | Self::Vlq, &[first, last @ ..0x80, ..]) if longest > 1 => {
                let [high, low] = if self == Self::Vlq { [first & 0x7F, last] } else { [last, first & 0x7F] };
                Ok((i64::from(high) << 7 | i64::from(low), 2))
            }
            _ => self.read_any(bytes, longest),
        }
    }

    #[inline(never)]
    fn read_any(self, bytes: &[u8], longest: usize) -> Result<(i64, usize)> {
        let Some(last) = bytes.iter().take(longest).position(|byte| byte & 0x80 == 0) else {
            return Err(unended(bytes.len(), longest));
        };
        let groups = bytes[..=last].iter().map(|byte| u128::from(byte & 0x7F));
        let append = |value: u128, group: u128| value << 7 | group;
        let bits = if self == Self::Vlq { groups.fold(0, append) } else { groups.rev().fold(0, append) };
        let unused = 128 - 7 * (last + 1);
        let value = match self {
            Self::Uleb128 | Self::Vlq => u64::try_from(bits).map(u64::cast_signed).ok(),
            Self::Sleb128 => i64::try_from((bits << unused).cast_signed() >> unused).ok(),
            Self::Zigzag => u64::try_from(bits).map(|bits| (bits >> 1).cast_signed() ^ -((bits & 1) as i64)).ok(),
        };
        Ok((value.ok_or_else(too_large)?, last + 1))
    }

    /// The fewest bytes that hold `value`.
    #[inline]
    pub fn shortest(self, value: i64) -> usize {
        let magnitude = if self.is_signed() { zigzag(value) } else { value.cast_unsigned() };
        (64 - magnitude.leading_zeros() as usize).div_ceil(7).max(1)
    }

    /// Spells `value` in all of `bytes`, which may be more than it needs.
    #[inline]
    pub(crate) fn write(self, value: i64, bytes: &mut [u8]) {
        let bits: i128 = match self {
            Self::Uleb128 | Self::Vlq => value.cast_unsigned().into(),
            Self::Sleb128 => value.into(),
            Self::Zigzag => zigzag(value).into(),
        };
        let last = bytes.len().saturating_sub(1);
        for (index, byte) in bytes.iter_mut().enumerate() {
            let group = if self == Self::Vlq { last - index } else { index };
            *byte = (bits >> (7 * group)) as u8 & 0x7F | if index < last { 0x80 } else { 0 };
        }
    }
}

#[inline]
fn zigzag(value: i64) -> u64 {
    ((value << 1) ^ (value >> 63)).cast_unsigned()
}

#[cold]
fn unended(available: usize, longest: usize) -> Error {
    if available < longest {
        Error::new(ErrorKind::OutOfRange, "the data ends inside this varint")
    } else {
        Error::new(ErrorKind::Invalid, format_args!("this varint is longer than its limit of {longest} bytes"))
    }
}

#[cold]
fn too_large() -> Error {
    Error::new(ErrorKind::Invalid, "this varint needs over 64 bits")
}

#[cfg(test)]
mod tests {
    use super::{Varint::*, *};

    #[test]
    fn known_spellings() {
        let known: [(_, _, &[u8]); 5] = [
            (Uleb128, 624_485, &[0xE5, 0x8E, 0x26]),
            (Sleb128, -123_456, &[0xC0, 0xBB, 0x78]),
            (Sleb128, 64, &[0xC0, 0x00]),
            (Zigzag, -2, &[0x03]),
            (Vlq, 0x4000, &[0x81, 0x80, 0x00]),
        ];
        for (kind, value, spelling) in known {
            let mut written = vec![0; kind.shortest(value)];
            kind.write(value, &mut written);
            assert_eq!(written, spelling);
            assert_eq!(kind.read(spelling, Varint::LONGEST), Ok((value, spelling.len())));
        }
    }

    #[test]
    fn every_length_reads_back() {
        for kind in [Uleb128, Sleb128, Zigzag, Vlq] {
            for value in [0, 1, -1, 63, 64, -64, -65, 127, 128, i64::MAX, i64::MIN] {
                for len in kind.shortest(value)..=Varint::LONGEST {
                    let mut written = vec![0; len];
                    kind.write(value, &mut written);
                    assert_eq!(kind.read(&written, Varint::LONGEST), Ok((value, len)), "{kind:?}");
                }
            }
            assert!(kind.read(&[0x80], 4).is_err() && kind.read(&[0x80, 0x80, 0], 2).is_err());
            assert!(kind.read(&[0xBF, 0xFF, 0xFF, 0xFF, 0xFF, 0xFF, 0xFF, 0xFF, 0xFF, 0x3F], 10).is_err());
        }
    }
}
