//! Writing numbers and bytes.

use super::writer::Pass;
use crate::{
    BitRange, Context, Error, ErrorKind, Int, Kept, Plain, Result, Writer,
    number::{for_width, written_width},
    placement::check_file_size,
    vectorised,
};

impl Writer {
    /// Writes a field at `offset` of the file.
    #[inline(always)]
    pub fn put<T: Plain>(&mut self, offset: u64, value: T) {
        // A record has many fields, so all but the usual case is kept out of line.
        let big_endian = self.big_endian;
        match self.emitted(offset, T::SIZE) {
            Some(bytes) => value.write(bytes, big_endian),
            None => self.put_in_any_pass(offset, value),
        }
    }

    /// The `len` bytes at `offset`, if this pass emits the file and has come that far.
    #[inline(always)]
    pub(super) fn emitted(&mut self, offset: u64, len: usize) -> Option<&mut [u8]> {
        let start = usize::try_from(offset).unwrap_or(usize::MAX);
        self.out.get_mut(start..start.wrapping_add(len)).filter(|_| self.pass == Pass::Emit)
    }

    #[cold]
    #[inline(never)]
    fn put_in_any_pass<T: Plain>(&mut self, offset: u64, value: T) {
        let big_endian = self.big_endian;
        self.fill(offset, T::SIZE, |bytes| value.write(bytes, big_endian));
    }

    /// Writes bytes at `offset` of the file.
    #[inline]
    pub fn put_bytes(&mut self, offset: u64, value: &[u8]) {
        self.fill(offset, value.len(), |bytes| bytes.copy_from_slice(value));
    }

    /// A constant, or the value that was kept in its place.
    #[inline]
    pub fn constant<T: Plain>(value: T, kept: &Kept, name: &str) -> T {
        kept.bytes(name).map_or(value, |bytes| T::read(bytes, false))
    }

    /// Writes an integer as a `T`, if it fits.
    #[inline]
    pub fn put_int<T: Int>(&mut self, offset: u64, value: i64) -> Result<()> {
        self.put(offset, T::truncate(value));
        expect_int::<T>(value)
    }

    /// Writes an integer as a `T` that is stored in `bits`, if it fits.
    #[inline]
    pub fn put_narrow<T: Int>(&mut self, offset: u64, bits: i64, value: i64) -> Result<()> {
        match written_width(bits, T::SIZE)? {
            size if size == T::SIZE => self.put_int::<T>(offset, value),
            size => self.put_bits::<T>(offset, BitRange::of_bytes(size, self.big_endian), value),
        }
    }

    /// Writes an integer into some bits from the byte at `offset`, if it fits.
    #[inline]
    pub fn put_bits<T: Int>(&mut self, offset: u64, range: BitRange, value: i64) -> Result<()> {
        self.fill(offset, range.size(), |bytes| range.write(bytes, value));
        expect_bits::<T>(range, value)
    }

    /// Writes values at the cursor.
    #[inline]
    pub fn values<T: Plain>(&mut self, values: &[T]) -> Result<usize> {
        let len = values.len() * T::SIZE;
        let big_endian = self.big_endian;
        let offset = self.reserve(len);
        self.fill(offset, len, |bytes| {
            let slots = bytes.chunks_exact_mut(T::SIZE);
            values.iter().zip(slots).for_each(|(value, bytes)| value.write(bytes, big_endian));
        });
        Ok(values.len())
    }

    /// Writes integers of `bits` each at the cursor, if they all fit.
    pub fn ints<T: Int>(&mut self, values: &[T], bits: i64) -> Result<usize> {
        if values.is_empty() {
            return Ok(0);
        }
        let size = written_width(bits, T::SIZE)?;
        let offset = self.reserve(values.len() * size);
        if T::IS_SIGNED || size == 3 || !self.put_unsigned(offset, values, size) {
            for (index, value) in values.iter().enumerate() {
                self.put_narrow::<T>(offset + (index * size) as u64, bits, value.widen()).item(index)?;
            }
        }
        Ok(values.len())
    }

    /// Writes the low `size` bytes of each value at the speed of memory, and tells whether that was all of each.
    fn put_unsigned<T: Int>(&mut self, offset: u64, values: &[T], size: usize) -> bool {
        let big_endian = self.big_endian;
        let mut all_bits = T::ZERO;
        self.fill(offset, values.len() * size, |bytes| {
            all_bits = for_width!(size, big_endian, |Stored, BIG| {
                vectorised(
                    #[inline(always)]
                    || {
                        let mut all_bits = T::ZERO;
                        for (&value, bytes) in values.iter().zip(bytes.as_chunks_mut::<{ Stored::SIZE }>().0) {
                            Stored::truncate(value.widen()).write(bytes, BIG);
                            all_bits = all_bits | value;
                        }
                        all_bits
                    },
                )
            });
        });
        size == T::SIZE || all_bits.widen() >> (8 * size) == 0
    }

    /// Writes `len` zeros at the cursor, or the bytes that were kept in their place.
    pub fn padding(&mut self, len: i64, kept: Option<&[u8]>) -> Result<usize> {
        check_file_size(len as u64)?;
        // Padding that the end of the file cut short stays so only while it is there.
        if let Some(cut) = kept.filter(|kept| self.in_place && kept.len() < len as usize) {
            self.bytes(cut)?;
            self.disagrees |= !self.is_measuring() && self.cursor != self.len as u64;
            return Ok(cut.len());
        }
        let offset = self.reserve(len as usize);
        self.fill(offset, len as usize, |bytes| match kept {
            Some(kept) if kept.len() == bytes.len() => bytes.copy_from_slice(kept),
            _ => bytes.fill(0),
        });
        Ok(len as usize)
    }
}

#[inline(always)]
pub(super) fn expect_int<T: Int>(value: i64) -> Result<()> {
    if T::truncate(value).widen() == value {
        Ok(())
    } else {
        Err(does_not_fit(value, &format_args!("a field of type {}", T::NAME)))
    }
}

#[inline(always)]
pub(super) fn expect_bits<T: Int>(range: BitRange, value: i64) -> Result<()> {
    if range.extend(value, T::IS_SIGNED) == value {
        Ok(())
    } else {
        Err(does_not_fit(value, &format_args!("{} bits", range.len)))
    }
}

#[cold]
fn does_not_fit(value: i64, room: &dyn std::fmt::Display) -> Error {
    Error::new(ErrorKind::DoesNotFit, format_args!("{value} does not fit in {room}"))
}
