//! Writing varints. The size of one depends on its value, and that may be a size or an offset that depends on the
//! sizes of others. So the writer guesses, and writes the file again until every guess was right.

use super::writer::Pass;
use crate::{Error, ErrorKind, Kept, Result, Varint, Writer};

/// The size of each varint, in the order in which a pass meets them.
#[derive(Default)]
pub(super) struct Varints {
    sizes: Vec<u8>,
    pub met: usize,
    /// A guess was wrong, so this attempt is void.
    pub is_resized: bool,
    /// After the first attempt sizes only grow, so that the attempts come to an end.
    pub only_grow: bool,
}

impl Writer {
    /// Takes the number of the next varint, whose size [`varint_size`](Self::varint_size) gives. `known` is the size
    /// that its value needs, if the model holds that.
    #[inline]
    pub fn varint(&mut self, known: Option<usize>, kept: &Kept, name: &str) -> usize {
        let number = self.varints.met;
        self.varints.met += 1;
        if number == self.varints.sizes.len() {
            let as_read = || kept.varint(name).map_or(1, |(_, stored)| stored);
            let size = known.map_or_else(as_read, |shortest| wanted_size(shortest, kept, name));
            self.varints.sizes.push(size.clamp(1, Varint::LONGEST) as u8);
        }
        number
    }

    /// The bytes that this attempt gives a varint.
    #[inline]
    pub fn varint_size(&self, number: usize) -> usize {
        self.varints.sizes[number].into()
    }

    /// Corrects the size of a varint for the next attempt, if `value` needs another.
    #[inline]
    pub fn fit_varint(&mut self, number: usize, kind: Varint, value: i64, kept: &Kept, name: &str) {
        let wanted = wanted_size(kind.shortest(value), kept, name);
        let size = self.varint_size(number);
        if self.pass == Pass::Emit && (wanted > size || wanted < size && !self.varints.only_grow) {
            self.varints.sizes[number] = wanted as u8;
            self.varints.is_resized = true;
        }
    }

    /// Whether a varint has been resized, so that nothing else about this attempt matters.
    #[inline]
    pub fn is_void(&self) -> bool {
        self.varints.is_resized
    }

    /// Writes a varint of at most `longest` bytes at `offset` of the file.
    #[inline]
    pub fn put_varint(&mut self, offset: u64, number: usize, kind: Varint, longest: usize, value: i64) -> Result<()> {
        let size = self.varint_size(number);
        if size > longest {
            let message = format_args!("{value} does not fit in a {} of at most {longest} bytes", kind.name());
            return Err(Error::new(ErrorKind::DoesNotFit, message));
        }
        self.fill(offset, size, |bytes| kind.write(value, bytes));
        Ok(())
    }
}

/// An overlong spelling stays for as long as the value needs the same number of bytes.
#[inline]
fn wanted_size(shortest: usize, kept: &Kept, name: &str) -> usize {
    match kept.varint(name) {
        Some((needed, stored)) if needed == shortest => stored.clamp(shortest, Varint::LONGEST),
        _ => shortest,
    }
}
