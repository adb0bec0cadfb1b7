//! The writer's state, and how records and pieces take their place in it.

use super::{checksums::Checksums, links::PoolRecord, varints::Varints};
use crate::{
    Encoding, Error, ErrorKind, Kept, PieceRule, Result, SectionRule, Start,
    placement::{Placement, Section},
    read::Reading,
};

/// How many bytes the writer zeroes beyond those that it needs, so that the next fields find their room ready.
const ZEROED_AHEAD: usize = 4 << 10;

/// Where a link's bytes were written.
#[derive(Clone, Copy, Debug, Default)]
pub struct Span {
    /// The offset in the file.
    pub start: i64,
    /// The size in bytes.
    pub size: i64,
    /// The number of elements.
    pub count: i64,
}

impl Span {
    /// That of an absent link that has no start.
    #[inline]
    pub fn none() -> Result<Self> {
        Ok(Self::default())
    }

    /// The offset after the last byte.
    #[inline]
    pub fn end(self) -> i64 {
        self.start.wrapping_add(self.size)
    }
}

#[derive(Clone, Copy, PartialEq, Eq)]
pub(super) enum Pass {
    /// Gathers the size of each piece. No offset is known yet, and nothing is written.
    Measure,
    Emit,
    /// Writes nothing but checksums.
    Seal,
    /// Compares with what was emitted, to learn whether pieces that shared bytes still agree.
    Verify,
}

/// Turns a model into a file, by running the model's one writing function once for each pass.
///
/// That function sets a [`record`](Self::record)'s fields aside, writes each link in the order that a
/// [`Walk`](crate::Walk) takes them, and then, unless it [`is_measuring`](Self::is_measuring), the fields. Whatever
/// writes the content of a link gives the number of its elements.
pub struct Writer {
    pub(super) big_endian: bool,
    pub(super) encoding: Encoding,
    pub(super) pass: Pass,
    /// The pieces are where the file that was read had them.
    pub(super) in_place: bool,
    /// They have to stay there, since something that the schema does not describe depends on it.
    pub(super) is_fixed: bool,
    pub(super) placement: Placement,
    /// How many pieces this pass has met. Each pass meets them in the same order.
    pub(super) met: usize,
    pub(super) has_pool: bool,
    pub(super) pool: Vec<PoolRecord>,
    pub(super) cursor: u64,
    /// The file. While it is emitted, this reaches only a little further than something was written.
    pub(super) out: Vec<u8>,
    pub(super) len: usize,
    pub(super) checksums: Checksums,
    pub(super) varints: Varints,
    pub(super) intents: Vec<Reading>,
    /// The stored placement does not serve any more.
    pub(super) disagrees: bool,
    /// A computed table was written as it had been stored, and not as it is computed.
    pub(super) has_stale_table: bool,
    /// The file has been edited, so no such table stays.
    pub(super) refreshes_tables: bool,
}

impl Writer {
    /// A writer of files with these sections.
    pub fn new(big_endian: bool, encoding: Encoding, sections: &[SectionRule]) -> Self {
        Self {
            big_endian,
            encoding,
            pass: Pass::Measure,
            in_place: false,
            is_fixed: false,
            placement: Placement::new(sections),
            met: 0,
            has_pool: false,
            pool: Vec::new(),
            cursor: 0,
            out: Vec::new(),
            len: 0,
            checksums: Checksums::default(),
            varints: Varints::default(),
            intents: Vec::new(),
            disagrees: false,
            has_stale_table: false,
            refreshes_tables: false,
        }
    }

    /// Whether offsets are still unknown, so that fields can be neither computed nor written.
    #[inline]
    pub fn is_measuring(&self) -> bool {
        self.pass == Pass::Measure
    }

    /// Whether numbers are being written big-endian.
    #[inline]
    pub fn is_big_endian(&self) -> bool {
        self.big_endian
    }

    /// Writes something in a byte order of its own.
    #[inline]
    pub fn in_order<T>(&mut self, big_endian: bool, write: impl FnOnce(&mut Self) -> T) -> T {
        let outer = std::mem::replace(&mut self.big_endian, big_endian);
        let outcome = write(self);
        self.big_endian = outer;
        outcome
    }

    /// Where the next bytes go: those of the next piece if they are in a `section`, or else at the cursor.
    #[inline]
    pub fn next_offset(&self, section: Option<usize>) -> u64 {
        match section {
            Some(_) => self.placement.pieces.get(self.met).map_or(0, |piece| piece.offset),
            None => self.cursor,
        }
    }

    /// Sets `len` bytes aside at the cursor, and gives their offset.
    #[inline]
    pub(super) fn reserve(&mut self, len: usize) -> u64 {
        let start = self.cursor;
        self.cursor = start.wrapping_add(len as u64);
        start
    }

    /// Sets the `len` bytes of a record's leading fields aside at the cursor.
    #[inline]
    pub fn record(&mut self, len: usize, kept: &Kept) -> Result<()> {
        let offset = self.reserve(len);
        match (self.is_fixed && !self.is_measuring()).then(|| kept.fixed_offset()).flatten() {
            Some(fixed) if fixed != offset => Err(moved_record(fixed, offset)),
            _ => Ok(()),
        }
    }

    /// Sets `len` bytes of fields aside: as the next piece of a section, or else at the cursor.
    #[inline]
    pub fn set_aside(&mut self, section: Option<usize>, len: usize) -> Result<()> {
        match section {
            Some(section) => self.piece(section, PieceRule::NEXT, |out| Ok(out.reserve(len)).map(|_| 0)).map(drop),
            None => Ok(_ = self.reserve(len)),
        }
    }

    /// Writes an inline link, at the cursor.
    #[inline]
    pub fn inline(&mut self, write: impl FnOnce(&mut Self) -> Result<usize>) -> Result<Span> {
        let start = self.cursor;
        let count = write(self)? as i64;
        Ok(Span { start: start as i64, size: self.cursor.wrapping_sub(start) as i64, count })
    }

    /// The span of an inline link that is absent. That of the root has a section, which is then empty.
    #[inline]
    pub fn nothing(&self, section: Option<usize>) -> Result<Span> {
        let start = section.map_or(self.cursor as i64, |section| self.end_before(section));
        Ok(Span { start, size: 0, count: 0 })
    }

    /// Where the last piece before a section ends.
    fn end_before(&self, section: usize) -> i64 {
        let last = (0..section).rev().find_map(|earlier| match self.placement.sections[earlier].end {
            Some(end) => Some(end),
            None => self.placement.pieces_of(earlier).last().map(|piece| piece.end()),
        });
        last.unwrap_or(0) as i64
    }

    /// Writes a link at `offset` of the file, where room has been set aside for it.
    #[inline(always)]
    pub fn at(&mut self, offset: u64, write: impl FnOnce(&mut Self) -> Result<usize>) -> Result<Span> {
        let outer = std::mem::replace(&mut self.cursor, offset);
        let span = self.inline(write)?;
        self.cursor = outer;
        Ok(span)
    }

    /// Writes a link's target as the next piece of `section`.
    #[inline(always)]
    pub fn piece(
        &mut self,
        section: usize,
        rule: PieceRule,
        write: impl FnOnce(&mut Self) -> Result<usize>,
    ) -> Result<Span> {
        let index = self.met;
        self.met += 1;
        if self.is_measuring() {
            self.placement.push(section, 0, 0, rule);
        }
        let span = self.at(self.placement.pieces[index].offset, write)?;
        self.placement.pieces[index].len = span.size as u64;
        if let Start::Pinned(Some(offset)) = rule.start {
            self.expect_at(span, offset)?;
        }
        Ok(span)
    }

    /// Like [`piece`](Self::piece), for content with no links that is stored once for all links that hold the same.
    pub fn shared_piece(
        &mut self,
        section: usize,
        rule: PieceRule,
        write: impl Fn(&mut Self) -> Result<usize>,
    ) -> Result<Span> {
        let span = self.piece(section, rule, &write)?;
        if self.is_measuring() {
            let empty = Self::new(self.big_endian, self.encoding, &[]);
            let mut alone = Self { pass: Pass::Emit, len: span.size as usize, ..empty };
            write(&mut alone)?;
            self.placement.share(section, self.met - 1, alone.out);
        }
        Ok(span)
    }

    /// Notes how a link is meant to be read, for the walk that reads the file back.
    #[inline]
    pub fn intend(&mut self, owner: u64, link: u32, span: Span, case: Option<usize>) {
        if self.pass == Pass::Emit {
            self.intents.push(Reading { owner, link, start: span.start, size: span.size, case });
        }
    }

    /// Where a section is.
    #[inline]
    pub fn section(&self, section: usize) -> Span {
        let Section { start, end, .. } = self.placement.sections[section];
        let start = start.unwrap_or(0);
        Span { start: start as i64, size: end.unwrap_or(start).wrapping_sub(start) as i64, count: 0 }
    }

    /// The size of the file.
    #[inline]
    pub fn file_size(&self) -> usize {
        self.len
    }

    /// Has `fill` write every one of the `len` bytes at `offset`. It finds there what has been written so far.
    #[inline(always)]
    pub(super) fn fill(&mut self, offset: u64, len: usize, fill: impl FnOnce(&mut [u8])) {
        let start = usize::try_from(offset).unwrap_or(usize::MAX);
        match (self.pass, self.out.get_mut(start..start.wrapping_add(len))) {
            (Pass::Emit, Some(bytes)) => fill(bytes),
            (Pass::Verify, Some(bytes)) => self.disagrees |= !agrees(bytes, fill),
            (Pass::Emit | Pass::Verify, None) if len > 0 => self.grow(start, len).map_or((), fill),
            _ => {}
        }
    }

    /// The `len` bytes at `start`, past all that is written so far. If the file ends before them, it is at fault.
    #[inline(never)]
    fn grow(&mut self, start: usize, len: usize) -> Option<&mut [u8]> {
        let end = start.checked_add(len).filter(|&end| end <= self.len);
        self.disagrees |= end.is_none();
        self.out.resize(self.len.min(end?.saturating_add(ZEROED_AHEAD)), 0);
        self.out.get_mut(start..end?)
    }

    /// Writes bytes at the cursor.
    #[inline]
    pub fn bytes(&mut self, bytes: &[u8]) -> Result<usize> {
        let offset = self.reserve(bytes.len());
        // Bulk data mostly comes last and in order, and is then written once, with no zeros before it.
        if self.pass == Pass::Emit && (offset.max(self.out.len() as u64)..=self.len as u64).contains(&self.cursor) {
            self.out.resize(offset as usize, 0);
            self.out.extend_from_slice(bytes);
        } else {
            self.put_bytes(offset, bytes);
        }
        Ok(bytes.len())
    }
}

#[cold]
fn agrees(emitted: &[u8], fill: impl FnOnce(&mut [u8])) -> bool {
    let mut again = smallvec::SmallVec::<[u8; 64]>::from_slice(emitted);
    fill(&mut again);
    *again == *emitted
}

#[cold]
fn moved_record(fixed: u64, offset: u64) -> Error {
    let message = format_args!(
        "this edit puts the record from {fixed:#X} at {offset:#X}, away from the bytes that follow it or point to it \
         and that the schema does not describe"
    );
    Error::new(ErrorKind::DoesNotFit, message)
}
