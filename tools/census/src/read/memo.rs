//! Recent answers to questions about records. The walk and the claims ask the same of a record again and again.

use std::cell::{Cell, RefCell};

use layoutc_runtime::{Error, Result};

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

/// A record's offset, and its length and index with their bits flipped, so that no record's key is all zeros.
pub type Key = (u64, u64);

#[inline(always)]
pub fn key(Record { place, .. }: &Record) -> Key {
    (place.offset(), !(place.len() as u64 | (place.index() as u64) << 32))
}

pub struct Memo<T> {
    cells: Vec<Cell<(Key, T)>>,
    /// The latest error of each cell. Most files have none, and then this is empty.
    errors: RefCell<Vec<Option<(Key, Error)>>>,
    /// How many cells a wide question has: a power of two.
    ways: usize,
}

impl<T: Copy + Default> Memo<T> {
    /// For the questions before `end`. Clearing its cells takes a small part of the time that the file does.
    #[inline]
    pub fn new(end: Question, file_len: usize) -> Self {
        let ways = ((file_len / 32).min(MOST) / end.wide.max(4)).next_power_of_two();
        Self { cells: vec![Cell::default(); end.narrow + end.wide * ways], errors: RefCell::default(), ways }
    }

    /// `compute` may ask any question, this one included.
    #[inline(always)]
    pub fn get(&self, question: Question, record: &Record, compute: impl FnOnce() -> Result<T>) -> Result<T> {
        let (key, way) = (key(record), record.place.index() & (self.ways - 1) & question.mask);
        let cell = question.narrow + question.wide * self.ways + way;
        let (known, answer) = self.cells[cell].get();
        if known == key {
            return Ok(answer);
        }
        if let Some(Some((known, error))) = self.errors.borrow().get(cell)
            && *known == key
        {
            return Err(error.clone());
        }
        let answer = compute().map_err(|error| self.remember_error(cell, key, error))?;
        self.cells[cell].set((key, answer));
        Ok(answer)
    }

    #[cold]
    fn remember_error(&self, cell: usize, key: Key, error: Error) -> Error {
        let mut errors = self.errors.borrow_mut();
        errors.resize(self.cells.len(), None);
        errors[cell] = Some((key, error.clone()));
        error
    }
}
