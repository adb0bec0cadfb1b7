//! Data in the file beside an index.

use crate::{Error, ErrorKind, Grouped, Result};

/// The `size` bytes at `offset` of a companion file. No bytes are never out of range.
pub fn read(companion: &[u8], offset: i64, size: i64) -> Result<&[u8]> {
    let range = usize::try_from(offset).ok().zip(usize::try_from(size).ok());
    let bytes = range.and_then(|(offset, size)| companion.get(offset..)?.get(..size));
    bytes.or((size == 0).then_some(&[])).ok_or_else(|| {
        let message = format_args!(
            "{} bytes at {offset:#X} run past the end of the companion file ({} bytes)",
            Grouped(size as u64),
            Grouped(companion.len() as u64)
        );
        Error::new(ErrorKind::OutOfRange, message)
    })
}

/// The offset at which [`append`] puts the next data.
pub fn next_offset(companion: &[u8], align: usize) -> i64 {
    companion.len().next_multiple_of(align) as i64
}

/// Adds data to a companion file, at a multiple of `align`.
pub fn append(companion: &mut Vec<u8>, stored: &[u8], align: usize) {
    companion.resize(next_offset(companion, align) as usize, 0);
    companion.extend_from_slice(stored);
}

/// An offset or a size, in the type of its field.
pub fn fit<T: TryFrom<i64>>(value: i64) -> Result<T> {
    let too_large =
        |_| Error::new(ErrorKind::DoesNotFit, format_args!("{} does not fit in its field", Grouped(value as u64)));
    T::try_from(value).map_err(too_large)
}
