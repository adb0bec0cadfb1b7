//! Writing numbers, bytes and text.

use super::writer::Pass;
use crate::{
    Context, Encoding, Error, ErrorKind, Int, Kept, Plain, Result, Text, Writer,
    number::{for_width, width},
    placement::check_file_size,
    vectorised,
};

impl Writer {
    /// Writes a field at `offset` of the file.
    #[inline(always)]
    pub fn put<T: Plain>(&mut self, offset: u64, value: T) {
        // A record has many fields, so all but the usual case is kept out of line.
        let start = usize::try_from(offset).unwrap_or(usize::MAX);
        match self.out.get_mut(start..start.wrapping_add(T::SIZE)) {
            Some(bytes) if self.pass == Pass::Emit => value.write(bytes, self.big_endian),
            _ => self.put_in_any_pass(offset, value),
        }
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
    pub fn constant<T: Plain>(&self, value: T, kept: &Kept, name: &str) -> T {
        kept.bytes(name).map_or(value, |bytes| T::read(bytes, self.big_endian))
    }

    /// Writes a boolean, as the byte that it was stored as if that was kept.
    #[inline]
    pub fn put_bool(&mut self, offset: u64, value: bool, kept: &Kept, name: &str) -> Result<()> {
        self.put_int::<u8>(offset, kept.number(name, Ok(value.into()))?)
    }

    /// Writes an integer as a `T`, if it fits.
    #[inline]
    pub fn put_int<T: Int>(&mut self, offset: u64, value: i64) -> Result<()> {
        let narrow = T::truncate(value);
        self.put(offset, narrow);
        if narrow.widen() == value {
            Ok(())
        } else {
            Err(does_not_fit(value, &format_args!("a field of type {}", T::NAME)))
        }
    }

    /// Writes an integer as a `T` that is stored in `bits`, if it fits.
    #[inline]
    pub fn put_narrow<T: Int>(&mut self, offset: u64, bits: i64, value: i64) -> Result<()> {
        match width(bits, T::SIZE)? {
            size if size == T::SIZE => self.put_int::<T>(offset, value),
            1 => self.put_int::<u8>(offset, value),
            2 => self.put_int::<u16>(offset, value),
            _ => self.put_int::<u32>(offset, value),
        }
    }

    /// Writes one value at the cursor.
    #[inline]
    pub fn value<T: Plain>(&mut self, value: T) -> Result<()> {
        self.values(&[value])
    }

    /// Writes values at the cursor.
    #[inline]
    pub fn values<T: Plain>(&mut self, values: &[T]) -> Result<()> {
        let (len, big_endian) = (values.len() * T::SIZE, self.big_endian);
        let offset = self.reserve(len);
        self.fill(offset, len, |bytes| {
            values
                .iter()
                .zip(bytes.chunks_exact_mut(T::SIZE))
                .for_each(|(value, bytes)| value.write(bytes, big_endian));
        });
        Ok(())
    }

    /// Writes unsigned integers of `bits` each at the cursor, if they all fit.
    pub fn ints<T: Int>(&mut self, values: &[T], bits: i64) -> Result<()> {
        if values.is_empty() {
            return Ok(());
        }
        let (size, big_endian) = (width(bits, T::SIZE)?, self.big_endian);
        let offset = self.reserve(values.len() * size);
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
        let is_too_wide = |value: T| size < T::SIZE && value.widen() >> bits != 0;
        match is_too_wide(all_bits).then(|| values.iter().position(|&value| is_too_wide(value))).flatten() {
            Some(index) => Err(does_not_fit(values[index].widen(), &format_args!("{bits} bits"))).item(index),
            None => Ok(()),
        }
    }

    /// Writes `len` zeros at the cursor, or the bytes that were kept in their place.
    pub fn padding(&mut self, len: i64, kept: Option<&[u8]>) -> Result<()> {
        check_file_size(len as u64)?;
        // Padding that the end of the file cut short stays so only while it is there.
        if let Some(cut) = kept.filter(|kept| self.in_place && kept.len() < len as usize) {
            self.bytes(cut)?;
            self.disagrees |= !self.is_measuring() && self.cursor != self.len as u64;
            return Ok(());
        }
        let offset = self.reserve(len as usize);
        self.fill(offset, len as usize, |bytes| match kept {
            Some(kept) if kept.len() == bytes.len() => bytes.copy_from_slice(kept),
            _ => bytes.fill(0),
        });
        Ok(())
    }

    /// Writes text at the cursor, in `encoding` or else the file's.
    #[inline]
    pub fn text(&mut self, text: &Text, encoding: Option<Encoding>, terminated: bool) -> Result<()> {
        let (encoding, big_endian) = (encoding.unwrap_or(self.encoding), self.big_endian);
        let terminator = if terminated { encoding.unit() } else { 0 };
        let Some(ascii) = text.as_ascii().filter(|_| encoding == Encoding::Utf16) else {
            return self.encoded_text(text, encoding, terminator);
        };
        let len = ascii.len() * 2 + terminator;
        let offset = self.reserve(len);
        self.fill(offset, len, |bytes| widen(ascii, bytes, big_endian));
        Ok(())
    }

    fn encoded_text(&mut self, text: &Text, encoding: Encoding, terminator: usize) -> Result<()> {
        if terminator > 0 && self.is_measuring() && text.contains('\0') {
            return Err(Error::new(
                ErrorKind::DoesNotFit,
                format_args!("{text:?} has a NUL, which would end it early"),
            ));
        }
        self.bytes(&text.encode(encoding, self.big_endian)?)?;
        self.bytes(&[0; 2][..terminator])
    }
}

/// Fills `bytes` with ASCII as UTF-16, and then with zeros.
fn widen(ascii: &[u8], bytes: &mut [u8], big_endian: bool) {
    let (units, terminator) = bytes.as_chunks_mut().0.split_at_mut(ascii.len());
    let shift = if big_endian { 8 } else { 0 };
    units.iter_mut().zip(ascii).for_each(|(unit, &byte)| *unit = (u16::from(byte) << shift).to_le_bytes());
    if let [unit] = terminator {
        *unit = [0; 2];
    }
}

#[cold]
fn does_not_fit(value: i64, room: &dyn std::fmt::Display) -> Error {
    Error::new(ErrorKind::DoesNotFit, format_args!("{value} does not fit in {room}"))
}
