use super::checksums::Checksums;
use crate::{
    Departures, Encoding, Error, ErrorKind, Placing, Result, SectionRule,
    placement::{BySection, Placement, Section, Stored, check_file_size, round_up},
};

/// The size up to which a file is zeroed in one go, before anything is written to it.
const ZEROED_AT_ONCE: usize = 16 << 10;

/// Where a link's bytes were written.
#[derive(Clone, Copy, Debug, Default)]
pub struct Span {
    /// Their offset in the file.
    pub start: i64,
    /// Their number.
    pub size: i64,
}

impl Span {
    /// The offset after the last.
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
    /// Writes nothing but the checksums that were right in the file that was read.
    Seal,
    /// Writes the stale ones too.
    SealStale,
    /// Compares with what was emitted, to learn whether pieces that shared bytes still agree.
    Verify,
}

/// Turns a model into a file, by running the model's one writing function once for each pass.
///
/// That function [`reserve`](Self::reserve)s a record's fields, writes each link in the order that a
/// [`Walk`](crate::Walk) takes them, and then, unless it [`is_measuring`](Self::is_measuring), the fields.
pub struct Writer {
    pub(super) big_endian: bool,
    pub(super) encoding: Encoding,
    pub(super) pass: Pass,
    /// The pieces are where the file that was read had them.
    pub(super) in_place: bool,
    pub(super) placement: Placement,
    /// How many pieces this pass has met. Each pass meets them in the same order.
    pub(super) met: usize,
    /// Which pieces the records of each pool are.
    pub(super) pools: BySection<usize>,
    pub(super) cursor: u64,
    /// The file. While it is emitted, this reaches only as far as something was written.
    pub(super) out: Vec<u8>,
    pub(super) len: usize,
    pub(super) checksums: Checksums,
    pub(super) disagrees: bool,
}

impl Writer {
    /// A writer of files with these sections.
    pub fn new(big_endian: bool, encoding: Encoding, sections: &[SectionRule]) -> Self {
        Self {
            big_endian,
            encoding,
            pass: Pass::Measure,
            in_place: false,
            placement: Placement::new(sections),
            met: 0,
            pools: BySection::default(),
            cursor: 0,
            out: Vec::new(),
            len: 0,
            checksums: Checksums::default(),
            disagrees: false,
        }
    }

    /// Writes the file. Its size is a multiple of `pad_to`, and of `optional_tail` if it was so before.
    pub fn finish(
        mut self,
        departures: &Departures,
        pad_to: i64,
        optional_tail: i64,
        write: impl Fn(&mut Self) -> Result<()>,
    ) -> Result<Vec<u8>> {
        if let Some(stored) = &departures.stored
            && self.write_in_place(departures, stored, &write) == Ok(true)
        {
            return Ok(self.out);
        }
        self.in_place = false;
        self.run(Pass::Measure, &write)?;
        let mut end = self.lay_out();
        // Bytes that nothing points to go last, where they cannot be taken for part of a section.
        let mut unreferenced = Vec::new();
        for run in &departures.unreferenced {
            unreferenced.push((end, &run.bytes[..]));
            end = end.saturating_add(run.bytes.len() as u64);
        }
        let end = round_up(end, pad_to);
        self.allocate(if departures.tail { round_up(end, optional_tail) } else { end }, unreferenced)?;
        self.run(Pass::Emit, &write)?;
        self.settle(&write)?;
        Ok(self.out)
    }

    /// Tries the stored placement, which serves as long as every piece has the size that it had.
    fn write_in_place(
        &mut self,
        departures: &Departures,
        stored: &Stored,
        write: &impl Fn(&mut Self) -> Result<()>,
    ) -> Result<bool> {
        self.in_place = true;
        self.run(Pass::Measure, write)?;
        if self.placement.sections.len() != stored.sections.len() {
            return Ok(false);
        }
        for (index, stored) in stored.sections.iter().enumerate() {
            if !self.placement.pieces_of(index).map(|piece| piece.len).eq(stored.pieces.iter().map(|piece| piece.1)) {
                return Ok(false);
            }
            let mut offsets = stored.pieces.iter().map(|piece| piece.0);
            self.placement.lay_out(index, 0, |piece, _| piece.offset = offsets.next().unwrap_or(0));
            let section = &mut self.placement.sections[index];
            (section.start, section.end) = (stored.start, stored.end);
        }
        self.allocate(stored.len, departures.unreferenced.iter().map(|run| (run.offset, &run.bytes[..])))?;
        self.run(Pass::Emit, write)?;
        self.settle(write)?;
        if stored.overlapping {
            self.run(Pass::Verify, write)?;
        }
        Ok(!self.disagrees)
    }

    /// Places every section as the schema says, and gives the end of the last.
    fn lay_out(&mut self) -> u64 {
        (0..self.placement.sections.len()).fold(0, |cursor, index| {
            let (start, end) = self.placement.lay_out(index, cursor, |piece, offset| piece.offset = offset);
            let section = &mut self.placement.sections[index];
            (section.start, section.end) = (Some(start), Some(end));
            end
        })
    }

    fn allocate<'d>(&mut self, len: u64, unreferenced: impl IntoIterator<Item = (u64, &'d [u8])>) -> Result<()> {
        check_file_size(len)?;
        (self.out, self.len) = (Vec::with_capacity(len as usize), len as usize);
        self.out.resize(self.len.min(ZEROED_AT_ONCE), 0);
        self.pass = Pass::Emit;
        unreferenced.into_iter().for_each(|(offset, bytes)| self.put_bytes(offset, bytes));
        Ok(())
    }

    pub(super) fn run(&mut self, pass: Pass, write: &impl Fn(&mut Self) -> Result<()>) -> Result<()> {
        if pass == Pass::Measure {
            self.placement.clear();
            self.pools = BySection::default();
        }
        (self.pass, self.cursor, self.met) = (pass, 0, 0);
        write(self)?;
        if pass == Pass::Emit {
            self.out.resize(self.len, 0);
        }
        Ok(())
    }

    /// Whether offsets are still unknown, so that fields can be neither computed nor written.
    #[inline]
    pub fn is_measuring(&self) -> bool {
        self.pass == Pass::Measure
    }

    /// Sets `len` bytes aside at the cursor, and gives their offset.
    #[inline]
    pub fn reserve(&mut self, len: usize) -> u64 {
        let start = self.cursor;
        self.cursor = start.wrapping_add(len as u64);
        start
    }

    /// Sets the root's fields aside, as the first section, and gives their offset.
    pub fn start(&mut self, len: usize) -> Result<u64> {
        Ok(self.set_aside(Some(0), len)?.start as u64)
    }

    /// Sets `len` bytes aside: as the next piece of a section, or else at the cursor.
    #[inline]
    pub fn set_aside(&mut self, section: Option<usize>, len: usize) -> Result<Span> {
        let reserve = |out: &mut Self| Ok(_ = out.reserve(len));
        match section {
            Some(section) => self.piece(section, Placing::NEXT, reserve),
            None => self.inline(reserve),
        }
    }

    /// Writes an inline link, at the cursor.
    #[inline]
    pub fn inline(&mut self, write: impl FnOnce(&mut Self) -> Result<()>) -> Result<Span> {
        let start = self.cursor;
        write(self)?;
        Ok(Span { start: start as i64, size: self.cursor.wrapping_sub(start) as i64 })
    }

    /// Writes a link's target as the next piece of `section`.
    #[inline(always)]
    pub fn piece(
        &mut self,
        section: usize,
        placing: Placing,
        write: impl FnOnce(&mut Self) -> Result<()>,
    ) -> Result<Span> {
        let nth = self.met;
        self.met += 1;
        let offset = if self.is_measuring() {
            self.placement.push(section, 0, 0, placing);
            0
        } else {
            self.placement.pieces[nth].offset
        };
        let outer = std::mem::replace(&mut self.cursor, offset);
        let span = self.inline(write)?;
        self.placement.pieces[nth].len = span.size as u64;
        self.cursor = outer;
        Ok(span)
    }

    /// Where a section is.
    #[inline]
    pub fn section(&self, section: usize) -> Span {
        let Section { start, end, .. } = self.placement.sections[section];
        let start = start.unwrap_or(0);
        Span { start: start as i64, size: end.unwrap_or(start).wrapping_sub(start) as i64 }
    }

    /// Has `fill` write every one of the `len` bytes at `offset`.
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
        self.out.resize(end?, 0);
        Some(&mut self.out[start..])
    }

    /// Writes bytes at the cursor.
    #[inline]
    pub fn bytes(&mut self, bytes: &[u8]) -> Result<()> {
        let offset = self.reserve(bytes.len());
        // Bulk data mostly comes last and in order, and is then written once, with no zeros before it.
        if self.pass == Pass::Emit
            && offset >= self.out.len() as u64
            && (offset..=self.len as u64).contains(&self.cursor)
        {
            self.out.resize(offset as usize, 0);
            self.out.extend_from_slice(bytes);
        } else {
            self.put_bytes(offset, bytes);
        }
        Ok(())
    }

    /// The size of the file.
    #[inline]
    pub fn file_size(&self) -> usize {
        self.len
    }

    /// Refuses a placement in which `size` bytes do not start where a reader will look for it.
    #[inline]
    pub fn expect_at(&self, size: i64, found: i64, expected: i64) -> Result<()> {
        if self.is_measuring() || size == 0 || found == expected {
            return Ok(());
        }
        let message = format_args!("the layout puts this at {found:#X}, but a reader looks for it at {expected:#X}");
        Err(Error::new(ErrorKind::DoesNotFit, message))
    }
}

#[cold]
fn agrees(emitted: &[u8], fill: impl FnOnce(&mut [u8])) -> bool {
    let mut again = vec![0; emitted.len()];
    fill(&mut again);
    again == emitted
}
