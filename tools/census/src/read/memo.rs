//! Recent answers to questions about records. The walk and the claims ask the same of a record again and again.

use std::cell::Cell;

use super::Record;

/// About the most cells that the wide questions have between them.
const MOST: usize = 512;

/// A question, such as where a link is. It has cells of its own, so that no other question displaces its answers.
#[derive(Clone, Copy, Default)]
pub struct Question {
    /// How many questions before it have one cell, and how many have several.
    narrow: usize,
    wide: usize,
    /// All ones if it has several itself.
    mask: usize,
}

impl Question {
    /// Takes this question, and moves on to the next. A wide one is remembered for many records, and not only for
    /// the latest.
    pub fn take(&mut self, is_wide: bool) -> Self {
        let taken = Self { mask: if is_wide { usize::MAX } else { 0 }, ..*self };
        *if is_wide { &mut self.wide } else { &mut self.narrow } += 1;
        taken
    }
}

pub struct Memo<T> {
    /// A record's offset, length and index, with the answer.
    cells: Vec<Cell<([u32; 3], T)>>,
    /// How many cells a wide question has: a power of two.
    ways: usize,
}

impl<T: Copy + Default> Memo<T> {
    /// For the questions before `end`. Clearing its cells takes a small part of the time that the file does.
    #[inline]
    pub fn new(end: Question, file_len: usize) -> Self {
        let ways = ((file_len / 32).min(MOST) / end.wide.max(4)).next_power_of_two();
        Self { cells: vec![Cell::default(); end.narrow + end.wide * ways], ways }
    }

    /// `compute` may ask any question, this one included. Errors are not remembered.
    #[inline(always)]
    pub fn get<E>(&self, question: Question, record: &Record, compute: impl FnOnce() -> Result<T, E>) -> Result<T, E> {
        let place = &record.place;
        let key = [place.offset() as u32, place.len() as u32, place.index() as u32];
        let way = place.index() & (self.ways - 1) & question.mask;
        let cell = &self.cells[question.narrow + question.wide * self.ways + way];
        let (known, answer) = cell.get();
        // An empty record may claim to be anywhere, and has the key of a cell that was never set.
        if known[0] == key[0] && known[1] == key[1] && known[2] == key[2] && !place.is_empty() {
            return Ok(answer);
        }
        let answer = compute()?;
        cell.set((key, answer));
        Ok(answer)
    }
}
