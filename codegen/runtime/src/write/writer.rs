use super::checksums::Checksums;
use crate::{
    Departures, Encoding, Error, ErrorKind, Placing, Result, SectionRule,
    placement::{Piece, Section, Stored, check_file_size, round_up},
};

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
    pub(super) sections: Vec<Section>,
    /// For each section, how many of its pieces this pass has met.
    met: Vec<usize>,
    /// For each section, the piece at which its pool starts.
    pub(super) pools: Vec<usize>,
    pub(super) cursor: u64,
    pub(super) out: Vec<u8>,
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
            sections: sections.iter().copied().map(Section::new).collect(),
            met: vec![0; sections.len()],
            pools: vec![0; sections.len()],
            cursor: 0,
            out: Vec::new(),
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
        if self.sections.len() != stored.sections.len() {
            return Ok(false);
        }
        for (section, stored) in self.sections.iter_mut().zip(&stored.sections) {
            if !section.pieces.iter().map(|piece| piece.len).eq(stored.pieces.iter().map(|piece| piece.1)) {
                return Ok(false);
            }
            section.pieces.iter_mut().zip(&stored.pieces).for_each(|(piece, stored)| piece.offset = stored.0);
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
        let mut offsets = Vec::with_capacity(self.met.iter().copied().max().unwrap_or(0));
        self.sections.iter_mut().fold(0, |cursor, section| {
            let (start, end) = section.lay_out(cursor, |_, offset| offsets.push(offset));
            section.pieces.iter_mut().zip(offsets.drain(..)).for_each(|(piece, offset)| piece.offset = offset);
            (section.start, section.end) = (Some(start), Some(end));
            end
        })
    }

    fn allocate<'d>(&mut self, len: u64, unreferenced: impl IntoIterator<Item = (u64, &'d [u8])>) -> Result<()> {
        check_file_size(len)?;
        self.out = vec![0; len as usize];
        self.pass = Pass::Emit;
        unreferenced.into_iter().for_each(|(offset, bytes)| self.put_bytes(offset, bytes));
        Ok(())
    }

    pub(super) fn run(&mut self, pass: Pass, write: &impl Fn(&mut Self) -> Result<()>) -> Result<()> {
        if pass == Pass::Measure {
            self.sections.iter_mut().for_each(|section| section.pieces.clear());
        }
        self.met.fill(0);
        (self.pass, self.cursor) = (pass, 0);
        write(self)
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
        Ok(self.piece(0, Placing::NEXT, |out| Ok(_ = out.reserve(len)))?.start as u64)
    }

    /// Writes an inline link, at the cursor.
    #[inline]
    pub fn inline(&mut self, write: impl FnOnce(&mut Self) -> Result<()>) -> Result<Span> {
        let start = self.cursor;
        write(self)?;
        Ok(Span { start: start as i64, size: self.cursor.wrapping_sub(start) as i64 })
    }

    /// Writes a link's target as the next piece of `section`.
    #[inline]
    pub fn piece(
        &mut self,
        section: usize,
        placing: Placing,
        write: impl FnOnce(&mut Self) -> Result<()>,
    ) -> Result<Span> {
        let nth = self.met[section];
        self.met[section] += 1;
        if self.is_measuring() {
            self.sections[section].pieces.push(Piece { offset: 0, len: 0, placing });
        }
        let outer = std::mem::replace(&mut self.cursor, self.sections[section].pieces[nth].offset);
        let span = self.inline(write)?;
        self.sections[section].pieces[nth].len = span.size as u64;
        self.cursor = outer;
        Ok(span)
    }

    /// Where a section is.
    #[inline]
    pub fn section(&self, section: usize) -> Span {
        let Section { start, end, .. } = self.sections[section];
        let start = start.unwrap_or(0);
        Span { start: start as i64, size: end.unwrap_or(start).wrapping_sub(start) as i64 }
    }

    /// Starts the pool of `section` at its next piece.
    pub(super) fn start_pool(&mut self, section: usize) {
        self.pools[section] = self.met[section];
    }

    /// Has `fill` write every one of the `len` bytes at `offset`.
    #[inline]
    pub(super) fn fill(&mut self, offset: u64, len: usize, fill: impl FnOnce(&mut [u8])) {
        if !matches!(self.pass, Pass::Emit | Pass::Verify) || len == 0 {
            return;
        }
        let start = usize::try_from(offset).unwrap_or(usize::MAX);
        match self.out.get_mut(start..start.wrapping_add(len)) {
            Some(bytes) if self.pass == Pass::Emit => fill(bytes),
            Some(bytes) => self.disagrees |= !agrees(bytes, fill),
            None => self.disagrees = true,
        }
    }

    /// Refuses a placement in which `size` bytes do not start where a reader will look for it.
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
