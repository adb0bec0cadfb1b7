//! Writing text.

use crate::{Encoding, Error, ErrorKind, Result, Text, Writer};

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
