//! Writing text, and bytes that have a terminator.

use crate::{Encoding, Error, ErrorKind, Result, Text, Writer, read::find_terminator};

impl Writer {
    /// Writes text at the cursor, in `encoding` or else the file's. A zero unit follows if it `is_terminated`.
    #[inline]
    pub fn text(&mut self, text: &Text, encoding: Option<Encoding>, is_terminated: bool) -> Result<usize> {
        let encoding = encoding.unwrap_or(self.encoding);
        let terminator = if is_terminated { encoding.unit() } else { 0 };
        let Some(ascii) = text.as_ascii().filter(|_| encoding == Encoding::Utf16) else {
            return self.encoded_text(text, encoding, terminator);
        };
        let big_endian = self.big_endian;
        let len = ascii.len() * 2 + terminator;
        let offset = self.reserve(len);
        self.fill(offset, len, |bytes| widen(ascii, bytes, big_endian));
        Ok(len)
    }

    fn encoded_text(&mut self, text: &Text, encoding: Encoding, terminator: usize) -> Result<usize> {
        if terminator > 0 && self.is_measuring() && text.contains('\0') {
            return refuse(format_args!("{text:?} has a NUL, which would end it early"));
        }
        Ok(self.bytes(&text.encode(encoding, self.big_endian)?)? + self.bytes(&[0; 2][..terminator])?)
    }

    /// Writes text and then a `terminator` at the cursor.
    pub fn terminated_text(&mut self, text: &Text, encoding: Option<Encoding>, terminator: &[u8]) -> Result<usize> {
        let encoding = encoding.unwrap_or(self.encoding);
        self.terminated(&text.encode(encoding, self.big_endian)?, terminator, encoding.unit())
    }

    /// Writes bytes and then a `terminator`, which a reader looks for on multiples of `unit`.
    pub fn terminated(&mut self, content: &[u8], terminator: &[u8], unit: usize) -> Result<usize> {
        let stored = [content, terminator].concat();
        if find_terminator(&stored, terminator, unit) != Some(content.len()) {
            return refuse(format_args!("holds its own terminator, \"{}\"", terminator.escape_ascii()));
        }
        self.bytes(&stored)
    }

    /// Writes text that `filler` fills up to `size` bytes. What `kept` had after the text stays while it has room.
    pub fn padded_text(
        &mut self,
        text: &Text,
        encoding: Option<Encoding>,
        (size, filler): (i64, u8),
        kept: Option<&[u8]>,
    ) -> Result<usize> {
        crate::placement::check_file_size(size as u64)?;
        let encoding = encoding.unwrap_or(self.encoding);
        let mut stored = text.encode(encoding, self.big_endian)?.into_owned();
        let len = stored.len();
        if len > size as usize {
            return refuse(format_args!("{text:?} takes {len} bytes, and there is room for {size}"));
        }
        stored.extend(kept.filter(|kept| len + kept.len() == size as usize).unwrap_or_default());
        stored.resize(size as usize, filler);
        if encoding.unpadded(&stored, filler) != len {
            return refuse(format_args!("{text:?} cannot be told from the bytes {filler:#04X} that fill it up"));
        }
        self.bytes(&stored)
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
fn refuse(message: std::fmt::Arguments<'_>) -> Result<usize> {
    Err(Error::new(ErrorKind::DoesNotFit, message))
}
