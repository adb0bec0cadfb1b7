use std::fmt;

use crate::{
    Context, Encoding, Error, ErrorKind, Grouped, Plain, Result, Spot,
    number::{self, for_width},
    placement,
};

/// How many bytes of padding the end of a file may cut off.
const MISSING_PADDING_LIMIT: i64 = 4096;

/// A window on a file. Reading outside it gives zeros, so nothing here panics.
///
/// A link is located in two steps. One of [`skip`](Self::skip), [`after`](Self::after) and
/// [`jump`](Self::jump) gives an open window from its start, and one of the fallible methods narrows
/// that to exactly its bytes. An empty link is never out of range, wherever it claims to be.
#[derive(Clone, Copy, Default)]
pub struct Place<'a> {
    file: &'a [u8],
    bytes: &'a [u8],
    offset: u64,
    index: u32,
    big_endian: bool,
    encoding: Encoding,
}

impl<'a> Place<'a> {
    /// The whole of a file, as little-endian and UTF-8.
    #[inline]
    pub fn file(file: &'a [u8]) -> Result<Self> {
        placement::check_file_size(file.len() as u64)?;
        Ok(Self { file, bytes: file, ..Self::default() })
    }

    /// The same window in this byte order.
    #[inline]
    pub fn with_big_endian(self, big_endian: bool) -> Self {
        Self { big_endian, ..self }
    }

    /// The same window with text in this encoding.
    #[inline]
    pub fn with_encoding(self, encoding: Encoding) -> Self {
        Self { encoding, ..self }
    }

    /// The same window as the element of a list at this index.
    #[inline]
    pub fn with_index(self, index: usize) -> Self {
        Self { index: index as u32, ..self }
    }

    /// The window's bytes.
    #[inline]
    pub fn bytes(&self) -> &'a [u8] {
        self.bytes
    }

    /// Their number.
    #[inline]
    pub fn len(&self) -> usize {
        self.bytes.len()
    }

    /// Whether there are none.
    #[inline]
    pub fn is_empty(&self) -> bool {
        self.bytes.is_empty()
    }

    /// Where it starts in the file.
    #[inline]
    pub fn offset(&self) -> u64 {
        self.offset
    }

    /// Where it ends in the file.
    #[inline]
    pub fn end(&self) -> u64 {
        self.offset.wrapping_add(self.len() as u64)
    }

    /// Its index in its table or list.
    #[inline]
    pub fn index(&self) -> usize {
        self.index as usize
    }

    /// Whether numbers are big-endian.
    #[inline]
    pub fn is_big_endian(&self) -> bool {
        self.big_endian
    }

    /// How text is stored.
    #[inline]
    pub fn encoding(&self) -> Encoding {
        self.encoding
    }

    /// The whole file.
    #[inline]
    pub fn root(&self) -> Self {
        Self { bytes: self.file, offset: 0, index: 0, ..*self }
    }

    /// The value at `offset`.
    #[inline]
    pub fn get<T: Plain>(&self, offset: usize) -> T {
        T::read(self.raw(offset, T::SIZE), self.big_endian)
    }

    /// The unsigned integer of `bits` at `offset`.
    #[inline]
    pub fn uint(&self, offset: usize, bits: i64) -> u64 {
        for_width!(bits / 8, self.big_endian, |Stored, BIG| crate::Int::widen(Stored::read(
            self.raw(offset, Stored::SIZE),
            BIG
        ))) as u64
    }

    /// The `len` bytes at `offset`, or none if they are not all there.
    #[inline]
    pub fn raw(&self, offset: usize, len: usize) -> &'a [u8] {
        self.bytes.get(offset..offset.wrapping_add(len)).unwrap_or_default()
    }

    /// The field `name` at `offset`, for an error or a finding.
    #[inline]
    pub fn spot<'n>(&self, name: &'n str, offset: usize) -> Spot<'n> {
        Spot { name, offset: self.offset.wrapping_add(offset as u64) }
    }

    /// The rest of the window after `len` bytes.
    #[inline]
    pub fn skip(&self, len: usize) -> Self {
        let bytes = self.bytes.get(len..).unwrap_or_default();
        Self { bytes, offset: self.offset.wrapping_add(len as u64), index: 0, ..*self }
    }

    /// The rest of the window after an inline link.
    #[inline]
    pub fn after(&self, link: Self) -> Self {
        self.skip(self.reach(link))
    }

    /// How far into the window an inline link ends.
    #[inline]
    pub fn reach(&self, link: Self) -> usize {
        link.end().wrapping_sub(self.offset) as usize
    }

    /// The offset in the window of the fields that follow an inline link. If that is at fault they read as zeros.
    #[inline]
    pub fn behind(&self, link: Result<Self>) -> usize {
        link.map_or(self.len(), |link| self.reach(link))
    }

    /// The rest of the file from `base + offset`.
    #[inline]
    pub fn jump(&self, base: i64, offset: i64) -> Self {
        let offset = base.wrapping_add(offset) as u64;
        let bytes = usize::try_from(offset).ok().and_then(|start| self.file.get(start..)).unwrap_or_default();
        Self { bytes, offset, index: 0, ..*self }
    }

    /// The `len` bytes at `offset` of the window.
    #[inline]
    pub fn part(&self, offset: usize, len: usize) -> Self {
        Self { bytes: self.raw(offset, len), offset: self.offset.wrapping_add(offset as u64), index: 0, ..*self }
    }

    /// No bytes, at the window's start: what an absent link has.
    #[inline]
    pub fn none(&self) -> Self {
        Self { bytes: &[], ..*self }
    }

    /// Splits off the first `len` bytes as the next element of a list.
    #[inline]
    pub fn pop(&mut self, len: usize) -> Option<Self> {
        let (bytes, rest) = self.bytes.split_at_checked(len).filter(|_| len > 0)?;
        let element = Self { bytes, ..*self };
        *self = Self { bytes: rest, offset: element.end(), index: self.index.wrapping_add(1), ..*self };
        Some(element)
    }

    /// The first `len` bytes.
    #[inline(always)]
    pub fn take(self, len: i64) -> Result<Self> {
        self.array(len, 1)
    }

    /// The first `len` bytes, as padding. Tools often leave that off at the end of a file, so a little may be missing.
    #[inline]
    pub fn padding(self, len: i64) -> Result<Self> {
        let is_cut = (1..=MISSING_PADDING_LIMIT).contains(&len.saturating_sub(self.len() as i64));
        if is_cut && self.end() == self.file.len() as u64 { Ok(self) } else { self.take(len) }
    }

    /// Whether the window is padding of `len` bytes, just as the writer makes it.
    #[inline]
    pub fn is_padding(&self, len: Result<i64>) -> bool {
        len == Ok(self.len() as i64) && self.bytes.iter().all(|&byte| byte == 0)
    }

    /// The first `count` elements of `stride` bytes each.
    #[inline(always)]
    pub fn array(self, count: i64, stride: usize) -> Result<Self> {
        let len = usize::try_from(count).ok().and_then(|count| count.checked_mul(stride));
        match len.and_then(|len| self.bytes.get(..len)) {
            Some(bytes) if stride > 0 || count == 0 => Ok(Self { bytes, ..self }),
            _ => Err(overrun(self.offset, self.len(), self.file.len(), count, stride)),
        }
    }

    /// The first `count` unsigned integers of `bits` each, for a type of `largest` bytes.
    #[inline(always)]
    pub fn ints(self, count: i64, bits: i64, largest: usize) -> Result<Self> {
        if count == 0 { Ok(self.none()) } else { self.array(count, number::width(bits, largest)?) }
    }

    /// The whole window, if elements of `stride` bytes fill it.
    #[inline]
    pub fn whole(self, stride: usize) -> Result<Self> {
        if self.len().is_multiple_of(stride) {
            return Ok(self);
        }
        let message = format_args!("found {} bytes, expected a multiple of {stride}", Grouped(self.len() as u64));
        Err(Error::new(ErrorKind::Invalid, message))
    }

    /// The whole window, if unsigned integers of `bits` fill it.
    #[inline]
    pub fn whole_ints(self, bits: i64, largest: usize) -> Result<Self> {
        if self.is_empty() { Ok(self) } else { self.whole(number::width(bits, largest)?) }
    }

    /// Text, up to and with its terminator.
    #[inline(always)]
    pub fn text(self) -> Result<Self> {
        match self.encoding.terminator(self.bytes) {
            Some(len) => self.take((len + self.encoding.unit()) as i64),
            None if self.is_empty() => Err(overrun(self.offset, 0, self.file.len(), 1, 1)),
            None => Err(unterminated(self.offset)),
        }
    }

    /// One record, whose size `extent` gives.
    #[inline(always)]
    pub fn one(self, extent: impl FnOnce(Self) -> Result<usize>) -> Result<Self> {
        self.take(extent(self)? as i64)
    }

    /// The first `count` records of varying size.
    #[inline]
    pub fn repeat(self, count: i64, extent: impl FnMut(Self) -> Result<usize>) -> Result<Self> {
        // Each record has a byte at least, so an absurd count ends here.
        if self.take(count)?.is_empty() {
            return Ok(self.none());
        }
        self.until(extent, |record| Ok(record.index() as i64 + 1 == count))
    }

    /// The whole window, if records of varying size fill it.
    #[inline]
    pub fn fill(self, extent: impl FnMut(Self) -> Result<usize>) -> Result<Self> {
        if self.is_empty() { Ok(self) } else { self.until(extent, |record| Ok(record.end() == self.end())) }
    }

    /// Records up to and with the first that `is_last`.
    #[inline(always)]
    pub fn until(
        self,
        mut extent: impl FnMut(Self) -> Result<usize>,
        mut is_last: impl FnMut(Self) -> Result<bool>,
    ) -> Result<Self> {
        let mut rest = self.with_index(0);
        // The fault of a list that starts nowhere is its offset's, not its first record's.
        rest.take(1)?;
        loop {
            let index = rest.index();
            let len = extent(rest).item(index)?;
            let record = rest.pop(len).ok_or_else(|| overrun(rest.offset, rest.len(), self.file.len(), 1, len));
            if record.and_then(&mut is_last).item(index)? {
                return self.take(self.reach(rest.none()) as i64);
            }
        }
    }
}

#[cold]
fn unterminated(offset: u64) -> Error {
    Error::new(ErrorKind::OutOfRange, format_args!("the text at {offset:#X} has no terminator"))
}

#[cold]
fn overrun(offset: u64, left: usize, file: usize, count: i64, stride: usize) -> Error {
    let (file, size) = (file as u64, Grouped(file as u64));
    let what = match stride {
        1 => format!("{} bytes", Grouped(count as u64)),
        _ => format!("{} × {stride} bytes", Grouped(count as u64)),
    };
    let message = if count < 0 {
        format!("found a count or size of {count}, expected 0 or more")
    } else if stride == 0 {
        "the records of a list are empty".to_owned()
    } else if offset > file {
        format!("{offset:#X} is past the end of the file ({size} bytes)")
    } else if offset + left as u64 == file {
        format!("{what} at {offset:#X} run past the end of the file ({size} bytes)")
    } else {
        format!("{what} at {offset:#X} run past the end of what holds them, at {:#X}", offset + left as u64)
    };
    Error::new(ErrorKind::OutOfRange, message)
}

impl fmt::Debug for Place<'_> {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(f, "{:#X}..{:#X}", self.offset, self.end())
    }
}
