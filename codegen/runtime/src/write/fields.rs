//! The leading fields of a small record, gathered on the stack and written at once. The file is then checked for room
//! once for the record and not once for each field.

use super::values::{expect_bits, expect_int};
use crate::{BitRange, Int, Plain, Result, Writer};

/// Up to `SIZE` bytes of fields. Offsets count from the start of their record.
pub struct Fields<const SIZE: usize> {
    bytes: [u8; SIZE],
    big_endian: bool,
}

impl<const SIZE: usize> Fields<SIZE> {
    /// Zeros, in the byte order that `out` has now.
    #[inline(always)]
    pub fn new(out: &Writer) -> Self {
        Self { bytes: [0; SIZE], big_endian: out.big_endian }
    }

    /// Whether numbers are being written big-endian.
    #[inline(always)]
    pub fn is_big_endian(&self) -> bool {
        self.big_endian
    }

    /// Sets a field.
    #[inline(always)]
    pub fn put<T: Plain>(&mut self, offset: usize, value: T) {
        value.write(&mut self.bytes[offset..], self.big_endian);
    }

    /// Sets an integer as a `T`, if it fits.
    #[inline(always)]
    pub fn put_int<T: Int>(&mut self, offset: usize, value: i64) -> Result<()> {
        self.put(offset, T::truncate(value));
        expect_int::<T>(value)
    }

    /// Sets some bits from the byte at `offset`, if the integer fits.
    #[inline(always)]
    pub fn put_bits<T: Int>(&mut self, offset: usize, range: BitRange, value: i64) -> Result<()> {
        range.write(&mut self.bytes[offset..][..range.size()], value);
        expect_bits::<T>(range, value)
    }

    /// Writes the first `len` bytes at `start` of the file.
    #[inline(always)]
    pub fn write(&self, out: &mut Writer, start: u64, len: usize) {
        let bytes = &self.bytes[..len.min(SIZE)];
        match out.emitted(start, bytes.len()) {
            Some(room) => room.copy_from_slice(bytes),
            None => out.put_bytes(start, bytes),
        }
    }
}
