use std::fmt;

use crate::{
    BitRange, Context, Encoding, Error, ErrorKind, Grouped, Int, Plain, Result, Spot, Varint,
    number::{self, for_width},
    placement,
};

/// How many bytes of padding the end of a file may cut off.
const MISSING_PADDING_LIMIT: i64 = 4096;

/// How many records of no bytes a list may have. A list that is in no other may have one more for each byte of the file.
const EMPTY_RECORDS_LIMIT: usize = 16;

/// How deep a record may lie inside records of its own kind.
pub const DEPTH_LIMIT: u8 = 128;

/// The depth of the window of something that is absent.
const ABSENT: u8 = u8::MAX;

/// A window on a file. Reading outside it gives zeros, so nothing here panics.
///
/// A link is located in two steps. One of [`skip`](Self::skip) and
/// [`jump`](Self::jump) gives an open window from its start, and one of the fallible methods narrows
/// that to exactly its bytes. An empty link is never out of range, wherever it claims to be.
#[derive(Clone, Copy, Default)]
pub struct Window<'a> {
    file: &'a [u8],
    bytes: &'a [u8],
    offset: u64,
    index: u32,
    big_endian: bool,
    /// The byte order of the root, which a record need not share.
    file_big_endian: bool,
    encoding: Encoding,
    /// How many recursive links lead here.
    depth: u8,
}

impl<'a> Window<'a> {
    /// The whole of a file, as little-endian and UTF-8.
    #[inline]
    pub fn file(file: &'a [u8]) -> Result<Self> {
        placement::check_file_size(file.len() as u64)?;
        Ok(Self { file, bytes: file, ..Self::default() })
    }

    /// The same window, on a file of this byte order.
    #[inline]
    pub fn with_file_order(self, big_endian: bool) -> Self {
        Self { big_endian, file_big_endian: big_endian, ..self }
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

    /// The window's bytes, and up to `len` that follow them in the file.
    #[inline]
    pub(crate) fn bytes_and_next(&self, len: usize) -> &'a [u8] {
        let rest = self.jump(0, self.offset as i64).bytes;
        rest.get(..self.len() + len).unwrap_or(rest)
    }

    /// How many bytes the window has.
    #[inline]
    pub fn len(&self) -> usize {
        self.bytes.len()
    }

    /// Whether the window has no bytes.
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
        Self { bytes: self.file, offset: 0, index: 0, big_endian: self.file_big_endian, depth: 0, ..*self }
    }

    /// The value at `offset`.
    #[inline]
    pub fn get<T: Plain>(&self, offset: usize) -> T {
        T::read(self.raw(offset, T::SIZE), self.big_endian)
    }

    /// The integer at `offset` that is stored in `bits`, a whole number of bytes.
    #[inline]
    pub fn narrow<T: Int>(&self, offset: usize, bits: i64) -> T {
        let range = BitRange::of_bytes((bits / 8).clamp(1, 8) as usize, self.big_endian);
        if bits == 24 {
            return self.bits(offset, range);
        }
        let stored =
            for_width!(bits / 8, self.big_endian, |Stored, BIG| Stored::read(self.raw(offset, Stored::SIZE), BIG)
                .widen());
        T::truncate(if T::IS_SIGNED { range.extend(stored, true) } else { stored })
    }

    /// The integer that fills the window.
    #[inline]
    pub fn as_int<T: Int>(&self) -> T {
        self.narrow(0, self.len() as i64 * 8)
    }

    /// The integer in some bits from the byte at `offset`.
    #[inline]
    pub fn bits<T: Int>(&self, offset: usize, range: BitRange) -> T {
        T::truncate(range.read(self.raw(offset, range.size()), T::IS_SIGNED))
    }

    /// The value of the varint at `offset`, or zero if it is at fault.
    #[inline]
    pub fn varint<T: Int>(&self, offset: usize, kind: Varint) -> T {
        T::truncate(kind.read(self.skip(offset).bytes, Varint::LONGEST).map_or(0, |(value, _)| value))
    }

    /// The size of the varint at `offset`, which may have `longest` bytes.
    #[inline]
    pub fn varint_size(&self, offset: usize, kind: Varint, longest: usize) -> Result<usize> {
        Ok(kind.read(self.skip(offset).bytes, longest)?.1)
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

    /// How far into the window an inline link ends.
    #[inline]
    pub fn reach(&self, link: Self) -> usize {
        link.end().wrapping_sub(self.offset) as usize
    }

    /// The bytes from one offset of the window to another.
    #[inline]
    pub fn between(&self, start: usize, end: usize) -> Self {
        self.part(start, end.wrapping_sub(start))
    }

    /// The same bytes, if they are all there.
    #[inline]
    pub fn take_between(&self, start: usize, end: usize) -> Result<Self> {
        self.skip(start).take(end.wrapping_sub(start) as i64)
    }

    /// The window without its last `len` bytes.
    #[inline]
    pub fn without_last(&self, len: usize) -> Self {
        Self { bytes: &self.bytes[..self.len().saturating_sub(len)], ..*self }
    }

    /// The same window, one recursive link further down.
    #[inline]
    pub fn deeper(self) -> Self {
        Self { depth: self.depth.saturating_add(1), ..self }
    }

    /// Locates the records of a recursive link, unless they lie so deep that the data may well lead back to itself.
    #[inline]
    pub fn recursive(self, locate: impl FnOnce(Self) -> Result<Self>) -> Result<Self> {
        if self.depth >= DEPTH_LIMIT {
            return Err(too_deep());
        }
        locate(self.deeper()).map(|records| Self { depth: self.depth, ..records })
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

    /// The window of a link that is absent and would have started here.
    #[inline]
    pub fn absent(&self) -> Self {
        Self { bytes: &[], index: 0, depth: ABSENT, ..*self }
    }

    /// The window of an absent link that has no start.
    #[inline]
    pub fn nowhere(&self) -> Self {
        self.root().absent()
    }

    /// The window of a link of the record in this window. One that is at fault reads as absent.
    #[inline(always)]
    pub fn or_nowhere(&self, found: Result<Self>) -> Self {
        found.unwrap_or_else(|_| self.nowhere())
    }

    /// The offset and the size.
    #[inline]
    pub fn extent(&self) -> (i64, i64) {
        (self.offset as i64, self.len() as i64)
    }

    /// Whether this is the window of something absent. The offsets in an absent record lead nowhere.
    #[inline]
    pub fn is_absent(&self) -> bool {
        self.depth == ABSENT
    }

    /// No bytes, at the window's start.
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

    /// All the bytes.
    #[inline]
    pub fn rest(self) -> Result<Self> {
        Ok(self)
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

    /// The first `count` integers of `bits` each, for a type of `largest` bytes.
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
        let whole = self.len().checked_div(stride).unwrap_or(0);
        Err(Error::new(ErrorKind::Invalid, message)).at(self.skip(whole * stride).offset).item(whole)
    }

    /// The whole window, if integers of `bits` fill it.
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

    /// The offset at which some bytes last occur in the file.
    pub fn find_last(self, bytes: &[u8]) -> Result<i64> {
        let missing = || Error::new(ErrorKind::Invalid, format_args!("the file has no {}", crate::Found::Chars(bytes)));
        memchr::memmem::rfind(self.file, bytes).map(|offset| offset as i64).ok_or_else(missing)
    }

    /// The whole window, if its one record, which was read from `record`, fills it.
    #[inline]
    pub fn filled_by(self, record: Self) -> Result<Self> {
        if record.len() == self.len() { Ok(self) } else { Err(unfilled(self.len(), record.len())) }
    }

    /// Whether something that was `found` at its start fills it.
    #[inline]
    pub fn is_filled_by(self, found: Result<Self>) -> bool {
        found.is_ok_and(|found| found.len() == self.len())
    }

    /// The first `count` records of varying size. `read` gives the window of the one at the start of its argument.
    #[inline]
    pub fn repeat(self, count: i64, mut read: impl FnMut(Self) -> Result<Self>) -> Result<Self> {
        // Each record has a byte at least, so an absurd count ends here.
        if self.take(count)?.is_empty() {
            return Ok(self.none());
        }
        self.until(|rest| Ok((read(rest)?, rest.index() as i64 + 1 == count)))
    }

    /// Like [`repeat`](Self::repeat), for records that may have no bytes. A list `is_only` if it is in no other.
    pub fn repeat_sparse(self, count: i64, is_only: bool, mut read: impl FnMut(Self) -> Result<Self>) -> Result<Self> {
        let limit = EMPTY_RECORDS_LIMIT + if is_only { self.file.len() } else { 0 };
        let mut empty = 0;
        self.take(count.min(0))?;
        let mut rest = self;
        for index in 0..count as usize {
            let record = read(rest.with_index(index)).at(rest.offset).item(index)?;
            empty += usize::from(record.is_empty());
            if empty > limit {
                let message = format_args!("over {} records of this list have no bytes", Grouped(limit as u64));
                return Err(Error::new(ErrorKind::Limit, message));
            }
            rest = rest.skip(record.len());
        }
        self.take(self.reach(rest.none()) as i64)
    }

    /// Splits off the next record of a valid list. The list ends with the window, unless `left` counts its records.
    #[inline(always)]
    pub fn next_record<T>(
        &mut self,
        left: &mut Option<i64>,
        read: impl FnOnce(Self) -> Result<T>,
        len: impl FnOnce(&T) -> usize,
    ) -> Option<T> {
        if left.map_or(self.is_empty(), |left| left <= 0) {
            return None;
        }
        let record = read(*self).ok()?;
        let len = Some(len(&record)).filter(|len| *len > 0 || left.is_some())?;
        *left = left.map(|left| left - 1);
        *self = self.skip(len).with_index(self.index() + 1);
        Some(record)
    }

    /// The whole window, if records of varying size fill it.
    #[inline]
    pub fn fill(self, mut read: impl FnMut(Self) -> Result<Self>) -> Result<Self> {
        if self.is_empty() {
            return Ok(self);
        }
        self.until(|rest| read(rest).map(|record| (record, record.len() == rest.len())))
    }

    /// Elements up to and with the last one. `read` gives the window of one, and whether it is the last.
    #[inline(always)]
    pub fn until(self, mut read: impl FnMut(Self) -> Result<(Self, bool)>) -> Result<Self> {
        let mut rest = self.with_index(0);
        // The fault of a list that starts nowhere is its offset's, not its first record's.
        rest.take(1)?;
        loop {
            let index = rest.index();
            let (element, is_last) = read(rest).at(rest.offset).item(index)?;
            let is_empty = || overrun(element.offset, 0, self.file.len(), 1, 0);
            rest.pop(element.len()).ok_or_else(is_empty).item(index)?;
            if is_last {
                return self.take(self.reach(rest.none()) as i64);
            }
        }
    }
}

#[cold]
fn too_deep() -> Error {
    let message = format_args!("records are nested more than {DEPTH_LIMIT} deep here, or lead back to themselves");
    Error::new(ErrorKind::Limit, message)
}

#[cold]
fn unfilled(stated: usize, found: usize) -> Error {
    let message = format_args!("its content takes {} of these {} bytes", Grouped(found as u64), Grouped(stated as u64));
    Error::new(ErrorKind::Invalid, message)
}

#[cold]
pub(crate) fn unterminated(offset: u64) -> Error {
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
        "a record of this list has no bytes, so the list would not end".to_owned()
    } else if offset > file {
        format!("{offset:#X} is past the end of the file ({size} bytes)")
    } else if offset + left as u64 == file {
        format!("{what} at {offset:#X} run past the end of the file ({size} bytes)")
    } else {
        format!("{what} at {offset:#X} run past the end of what holds them, at {:#X}", offset + left as u64)
    };
    Error::new(ErrorKind::OutOfRange, message)
}

impl fmt::Debug for Window<'_> {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(f, "{:#X}..{:#X}", self.offset, self.end())
    }
}
