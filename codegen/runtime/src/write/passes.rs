//! Deciding where the pieces go, and running the model's writing function once for each pass.

use super::writer::Pass;
use crate::{
    Departures, Error, ErrorKind, Grouped, Result, Start, Writer, Written,
    placement::{Stored, check_file_size, is_pinned, round_up},
};

/// What the layout says about the end of a file.
#[derive(Clone, Copy)]
struct Ending {
    pad_to: i64,
    optional_tail: i64,
}

impl Ending {
    fn after(self, content: u64, departures: &Departures) -> u64 {
        round_up(round_up(content, self.pad_to), if departures.tail { self.optional_tail } else { 1 })
    }
}

/// The function that writes the root record.
type Write<'w> = &'w dyn Fn(&mut Writer) -> Result<()>;

impl Writer {
    /// Writes the file. Its size is a multiple of `pad_to`, and of `optional_tail` if it was so before.
    pub fn finish(mut self, departures: &Departures, pad_to: i64, optional_tail: i64, write: Write) -> Result<Written> {
        let ending = Ending { pad_to, optional_tail };
        self.fit_varints(departures, ending, write)?;
        // Only the very file that was read keeps a stale table.
        if self.has_stale_table && departures.file_crc.is_some_and(|crc| crc != crc32fast::hash(&self.out)) {
            self.refreshes_tables = true;
            self.fit_varints(departures, ending, write)?;
        }
        self.intents.sort_unstable();
        let is_doubtful = self.pool.iter().any(|record| !record.is_listed) || !departures.unreferenced.is_empty();
        let offsets = || self.pool.iter().map(|record| self.placement.pieces[record.piece].offset).collect();
        let pool = (self.has_pool && is_doubtful).then(offsets);
        Ok(Written { bytes: self.out, intents: self.intents, pool })
    }

    /// Writes the file again and again, until the size of each varint was guessed right.
    fn fit_varints(&mut self, departures: &Departures, ending: Ending, write: Write) -> Result<()> {
        loop {
            let outcome = self.attempt(departures, ending, write);
            if !std::mem::take(&mut self.varints.is_resized) {
                return outcome;
            }
            self.varints.only_grow = true;
        }
    }

    fn attempt(&mut self, departures: &Departures, ending: Ending, write: Write) -> Result<()> {
        if let Some(stored) = &departures.stored {
            let outcome = self.write_in_place(departures, stored, ending, write);
            if outcome.is_ok() || stored.is_fixed || self.is_void() {
                return outcome;
            }
        }
        self.write_as_laid_out(departures, ending, write)
    }

    /// Places everything as the schema says.
    fn write_as_laid_out(&mut self, departures: &Departures, ending: Ending, write: Write) -> Result<()> {
        self.in_place = false;
        self.run(Pass::Measure, write)?;
        let mut end = 0;
        for index in 0..self.placement.sections.len() {
            let start;
            (start, end) = self.placement.lay_out(index, end, |piece, offset| piece.offset = offset);
            self.placement.sections[index].start = Some(start);
            self.placement.sections[index].end = Some(end);
        }
        // Bytes that nothing points to go last, where they cannot be taken for part of a section.
        let mut unreferenced = Vec::new();
        for run in &departures.unreferenced {
            unreferenced.push((end, &run.bytes[..]));
            end = end.saturating_add(run.bytes.len() as u64);
        }
        self.emit(ending.after(end, departures), unreferenced, write)
    }

    /// Puts each piece where the file that was read had it.
    fn write_in_place(&mut self, departures: &Departures, stored: &Stored, ending: Ending, write: Write) -> Result<()> {
        self.in_place = true;
        self.is_fixed = stored.is_fixed;
        self.run(Pass::Measure, write)?;
        let len = match self.restore(stored).ok_or_else(|| immovable(departures, stored, 0, "adds or removes data"))? {
            resized if resized.is_empty() => stored.len,
            resized => ending.after(self.relocate(departures, stored, resized)?, departures),
        };
        self.disagrees = false;
        self.emit(len, departures.unreferenced.iter().map(|run| (run.offset, &run.bytes[..])), write)?;
        if stored.overlapping && !self.is_void() {
            self.run(Pass::Verify, write)?;
        }
        if self.disagrees { Err(immovable(departures, stored, 0, "changes data that is shared")) } else { Ok(()) }
    }

    /// Gives each piece its stored offset, and lists those whose size has changed. Fails if pieces have come or gone.
    fn restore(&mut self, stored: &Stored) -> Option<Vec<Resized>> {
        let mut resized = Vec::new();
        if self.placement.sections.len() != stored.sections.len() {
            return None;
        }
        for (section, was) in stored.sections.iter().enumerate() {
            let mut places = was.pieces.iter();
            let mut next = self.placement.indices_of(section).next();
            while let Some(index) = next {
                let &(offset, len) = places.next()?;
                self.placement.pieces[index].offset = offset;
                if self.placement.pieces[index].len != len {
                    resized.push(Resized { section, index, len });
                }
                next = self.placement.index_after(index);
            }
            if places.next().is_some() {
                return None;
            }
            self.placement.sections[section].start = was.start;
            self.placement.sections[section].end = was.end;
        }
        Some(resized)
    }

    /// Finds room for the pieces whose size has changed, and moves no other. Gives the new end of the content.
    fn relocate(&mut self, departures: &Departures, stored: &Stored, mut resized: Vec<Resized>) -> Result<u64> {
        let mut end = stored.len;
        // The piece at the end of the file can grow where it is, until another is put behind it.
        resized.sort_by_key(|piece| self.placement.pieces[piece.index].offset.wrapping_add(piece.len) != stored.len);
        for Resized { section, index, len: old_len } in resized {
            let piece = &mut self.placement.pieces[index];
            let section = &mut self.placement.sections[section];
            let is_free = piece.rule.start == Start::Free && !is_pinned(&stored.pins, piece.offset, old_len);
            let is_last = piece.offset.wrapping_add(old_len) == end && !stored.overlapping;
            let can_reach_end = section.end.is_none_or(|stated| stated == end);
            if stored.is_fixed && is_free && piece.len < old_len && !stored.overlapping {
                continue;
            }
            let cuts_pin = piece.len < old_len && is_pinned(&stored.pins, piece.end(), old_len - piece.len);
            if cuts_pin || !(stored.is_fixed && can_reach_end && (is_last || is_free)) {
                let edit = format!("changes the size of the data at {:#X}", piece.offset);
                return Err(immovable(departures, stored, piece.offset, &edit));
            }
            if !is_last {
                piece.offset = round_up(end, piece.rule.align);
            }
            end = piece.end().saturating_add(piece.rule.pad.max(0) as u64);
            section.end = section.end.map(|_| end);
        }
        Ok(end)
    }

    /// Fills in a file of `len` bytes, once every piece has its offset.
    fn emit<'d>(
        &mut self,
        len: u64,
        unreferenced: impl IntoIterator<Item = (u64, &'d [u8])>,
        write: Write,
    ) -> Result<()> {
        check_file_size(len)?;
        self.len = len as usize;
        self.out = Vec::with_capacity(self.len);

        self.intents.clear();
        self.pass = Pass::Emit;
        unreferenced.into_iter().for_each(|(offset, bytes)| self.put_bytes(offset, bytes));
        self.run(Pass::Emit, write)?;
        if self.is_void() { Ok(()) } else { self.settle(write) }
    }

    pub(super) fn run(&mut self, pass: Pass, write: Write) -> Result<()> {
        if pass == Pass::Measure {
            self.placement.clear();
            self.pool.clear();
        }
        self.pass = pass;
        self.cursor = 0;
        self.met = 0;
        self.varints.met = 0;
        write(self)?;
        if pass == Pass::Emit {
            self.out.resize(self.len, 0);
        }
        Ok(())
    }
}

/// A piece whose size an edit has changed.
struct Resized {
    section: usize,
    index: usize,
    /// The size that it had.
    len: u64,
}

/// The error of an edit that cannot be made without moving things. It names the obstacle nearest after `offset`.
#[cold]
fn immovable(departures: &Departures, stored: &Stored, offset: u64, edit: &str) -> Error {
    let runs = &departures.unreferenced;
    let pin = stored.pins.iter().find(|pin| pin.end > offset).or(stored.pins.last()).map(|pin| pin.start);
    let obstacle = match (runs.iter().find(|run| run.offset >= offset).or(runs.last()), pin) {
        (Some(run), _) => format!(
            "the {} bytes at {:#X} that the schema does not describe; describe them, or say `undescribed: movable` \
             in the layout if nothing points to them",
            Grouped(run.bytes.len() as u64),
            run.offset
        ),
        (None, Some(pin)) => format!("the data at {pin:#X}, to which a field points that the schema does not follow"),
        (None, None) => "a pinned link, whose `at` or `from` the writer cannot solve".into(),
    };
    Error::new(ErrorKind::DoesNotFit, format_args!("this edit {edit}, which would move {obstacle}"))
}
