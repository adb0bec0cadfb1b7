//! Writing content with the terminator or the padding behind it.

use super::writer::Pass;
use crate::{Error, ErrorKind, Kept, Result, Room, Trim, Writer, placement::check_file_size};

impl Writer {
    /// Writes the content of the link `name` at the cursor, and then its tail. `size` is that of a [`Room::Stated`].
    ///
    /// The tail that the file had stays for as long as the content and the link keep their sizes.
    pub fn trimmed(
        &mut self,
        trim: &Trim<impl AsRef<[u8]>>,
        size: Option<i64>,
        (kept, name): (&Kept, &str),
        write: impl FnOnce(&mut Self) -> Result<usize>,
    ) -> Result<usize> {
        let content = self.inline(write)?;
        let len = content.size as usize;
        let old = kept.tail(name);
        let spare = match size {
            Some(size) => Some(spare(len, size)?),
            None if trim.room == Room::AsRead => {
                old.and_then(|(old_len, tail)| (old_len + tail.len()).checked_sub(len))
            }
            None => None,
        };
        match old {
            Some((old_len, tail)) if old_len == len && spare.is_none_or(|spare| spare == tail.len()) => {
                self.bytes(tail)
            }
            _ => self.bytes(&trim.tail(spare, self.encoding)),
        }?;
        let is_final = self.pass == Pass::Emit && !self.is_void();
        match self.out.get(content.start as usize..self.cursor as usize).filter(|_| is_final) {
            Some(stored) if trim.is_unterminated(stored, self.encoding) => refuse("must end with its terminator"),
            Some(stored) if trim.content_len(stored, self.encoding) != len => {
                refuse("cannot be told from the terminator or the padding behind it")
            }
            _ => Ok(content.count as usize),
        }
    }
}

/// What `len` bytes leave of a `size`.
fn spare(len: usize, size: i64) -> Result<usize> {
    check_file_size(size as u64)?;
    match (size as usize).checked_sub(len) {
        Some(spare) => Ok(spare),
        None => refuse(format_args!("takes {len} bytes, and there is room for {size}")),
    }
}

#[cold]
fn refuse(message: impl std::fmt::Display) -> Result<usize> {
    Err(Error::new(ErrorKind::DoesNotFit, message))
}
