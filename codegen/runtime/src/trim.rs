//! Content that does not fill the bytes of its link, because a terminator ends it or padding follows it.

use crate::{Encoding, Result, Window, read::unterminated};

/// How to tell the content of a link from the *tail* that is stored behind it.
#[derive(Clone, Debug)]
pub struct Trim<B = Vec<u8>> {
    /// The bytes that end the content. There may be none. In text, one zero stands for a zero character.
    pub terminator: B,
    /// Whom the terminator belongs to.
    pub belongs_to: BelongsTo,
    /// The terminator may be missing. The content then takes all the bytes that there are.
    pub is_optional: bool,
    /// The byte that fills the link up.
    pub filler: Option<u8>,
    /// The terminator starts on a multiple of this. Without it, that is the size of a character of the file's text.
    pub unit: Option<usize>,
    /// How the writer learns the size of the link.
    pub room: Room,
}

/// Whom a terminator belongs to.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[cfg_attr(feature = "serde", derive(serde::Serialize, serde::Deserialize))]
pub enum BelongsTo {
    /// The link, whose content leaves it out.
    Link,
    /// The content.
    Content,
    /// Whatever is stored next.
    Next,
}

/// How the writer learns the size of a link that is trimmed.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Room {
    /// The model states it.
    Stated,
    /// It stays as it was read, for as long as the content fits.
    AsRead,
    /// It is that of the content and its terminator.
    Tight,
}

impl<B: AsRef<[u8]>> Trim<B> {
    /// Narrows an open window to the bytes of a link that has no size.
    #[inline]
    pub fn find<'a>(&self, start: Window<'a>) -> Result<Window<'a>> {
        // A terminator that is left to what follows lies outside the record or the list that ends at it.
        let beyond = if self.belongs_to == BelongsTo::Next { self.terminator(start.encoding()).len() } else { 0 };
        match self.terminator_in(start.bytes_and_next(beyond), start.encoding()) {
            Some(found) if self.belongs_to == BelongsTo::Next => start.take(found.start as i64),
            Some(found) => start.take(found.end as i64),
            None if self.is_optional => Ok(start),
            None => Err(unterminated(start.offset())),
        }
    }

    /// The content among the bytes of a link.
    #[inline]
    pub fn content<'a>(&self, stored: Window<'a>) -> Window<'a> {
        stored.without_last(stored.len() - self.content_len(stored.bytes(), stored.encoding()))
    }

    #[inline]
    pub(crate) fn content_len(&self, stored: &[u8], encoding: Encoding) -> usize {
        match self.terminator_in(stored, encoding) {
            Some(found) if self.belongs_to == BelongsTo::Content => found.end,
            Some(found) => found.start,
            None => {
                let len = stored.iter().rposition(|byte| Some(*byte) != self.filler).map_or(0, |last| last + 1);
                // The last byte of a character may look like padding.
                len.next_multiple_of(self.unit.unwrap_or(encoding.unit())).min(stored.len())
            }
        }
    }

    /// Whether the bytes of a link lack a terminator that they must have.
    pub(crate) fn is_unterminated(&self, stored: &[u8], encoding: Encoding) -> bool {
        !self.is_optional && self.belongs_to != BelongsTo::Next && self.terminator_in(stored, encoding).is_none()
    }

    /// The tail that the writer gives content, with `spare` bytes to fill if the link has a size.
    pub(crate) fn tail(&self, spare: Option<usize>, encoding: Encoding) -> Vec<u8> {
        let terminator = self.terminator(encoding);
        let is_stored = self.belongs_to == BelongsTo::Link && spare.is_none_or(|spare| terminator.len() <= spare);
        let mut tail = if is_stored { terminator.to_vec() } else { Vec::new() };
        tail.resize(spare.unwrap_or(tail.len()), self.filler.unwrap_or(0));
        tail
    }

    #[inline]
    fn terminator(&self, encoding: Encoding) -> &[u8] {
        match self.terminator.as_ref() {
            [0] => &[0; 2][..self.unit.unwrap_or(encoding.unit())],
            other => other,
        }
    }

    #[inline]
    fn terminator_in(&self, bytes: &[u8], encoding: Encoding) -> Option<std::ops::Range<usize>> {
        let unit = self.unit.unwrap_or(encoding.unit());
        let terminator = self.terminator(encoding);
        let start = match terminator {
            [0, 0] if unit == 2 => Encoding::Utf16.terminator(bytes)?,
            _ => memchr::memchr_iter(*terminator.first()?, bytes)
                .find(|start| start.is_multiple_of(unit) && bytes[*start..].starts_with(terminator))?,
        };
        Some(start..start + terminator.len())
    }
}
