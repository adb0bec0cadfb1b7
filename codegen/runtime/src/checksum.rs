//! Checksums over the stored bytes of a file.

use std::ops::Range;

use crate::{Error, ErrorKind, Result, Window};

/// A way to reduce bytes to a number.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[cfg_attr(feature = "serde", derive(serde::Serialize, serde::Deserialize))]
pub enum Checksum {
    /// The CRC-32 of zlib and Ethernet.
    Crc32,
    /// The wrapping sum of the bytes.
    Sum8,
    /// The wrapping sum of 16-bit words in the file's byte order. Zeros fill the last one.
    Sum16,
    /// The same of 32-bit words.
    Sum32,
}

impl Checksum {
    /// That of the bytes of `file` at the offsets `covered`, with those of its `own` field read as zeros.
    pub fn of(self, file: Window<'_>, covered: Range<i64>, own: Range<i64>) -> Result<i64> {
        let bytes = Self::bytes(file, &covered)?;
        let within = |offset: i64| offset.saturating_sub(covered.start).clamp(0, bytes.len() as i64) as usize;
        let own = within(own.start)..within(own.end.max(own.start));
        Ok(i64::from(match self {
            Self::Crc32 => crc32(bytes, own),
            Self::Sum8 => sum::<1>(bytes, own, file.is_big_endian()),
            Self::Sum16 => sum::<2>(bytes, own, file.is_big_endian()),
            Self::Sum32 => sum::<4>(bytes, own, file.is_big_endian()),
        }))
    }

    pub(crate) fn bytes<'a>(file: Window<'a>, covered: &Range<i64>) -> Result<&'a [u8]> {
        let Range { start, end } = *covered;
        let bytes = file.jump(0, start).take(end.saturating_sub(start)).map_err(|_| {
            Error::new(
                ErrorKind::OutOfRange,
                format_args!("its checksum covers {start:#X} to {end:#X}, not in the file"),
            )
        });
        Ok(bytes?.bytes())
    }
}

fn crc32(bytes: &[u8], zeroed: Range<usize>) -> u32 {
    let mut crc = crc32fast::Hasher::new();
    crc.update(&bytes[..zeroed.start]);
    zeroed.clone().for_each(|_| crc.update(&[0]));
    crc.update(&bytes[zeroed.end..]);
    crc.finalize()
}

fn sum<const WIDTH: usize>(bytes: &[u8], zeroed: Range<usize>, big_endian: bool) -> u32 {
    let weigh =
        |at: usize, byte: u8| u32::from(byte) << (8 * if big_endian { WIDTH - 1 - at % WIDTH } else { at % WIDTH });
    let value = |word: &[u8]| word.iter().enumerate().map(|(at, &byte)| weigh(at, byte)).sum::<u32>();
    let (words, rest) = bytes.as_chunks::<WIDTH>();
    let all = words.iter().map(|word| value(word)).fold(value(rest), u32::wrapping_add);
    zeroed.map(|at| weigh(at, bytes[at])).fold(all, u32::wrapping_sub) & (u32::MAX >> (32 - 8 * WIDTH))
}

#[cfg(test)]
mod tests {
    use super::{Checksum::*, *};

    #[test]
    fn known_values() {
        let file = Window::file(b"123456789").unwrap();
        assert_eq!(Crc32.of(file, 0..9, 9..13), Ok(0xCBF4_3926));
        assert_eq!(Sum8.of(file, 0..9, 0..0), Ok(477 % 256));
        assert_eq!(Sum16.of(file, 1..4, 0..0), Ok(0x3332 + 0x0034));
        assert_eq!(Sum32.of(file.with_big_endian(true), 0..5, 0..0), Ok(0x3132_3334 + 0x3500_0000));
        assert!(Crc32.of(file, 5..10, 0..0).is_err() && Crc32.of(file, Range { start: 5, end: 4 }, 0..0).is_err());
    }

    #[test]
    fn its_own_field_reads_as_zeros() {
        let [stored, zeroed] = [b"123456789", b"123\0\0\0\089"].map(|bytes| Window::file(bytes).unwrap());
        for kind in [Crc32, Sum8, Sum16, Sum32] {
            for covered in [0..9, 1..5, 4..9] {
                assert_eq!(kind.of(stored, covered.clone(), 3..7), kind.of(zeroed, covered, 0..0));
            }
        }
    }
}
