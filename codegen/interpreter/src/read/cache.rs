//! What was lately found out about records. The walk and the claims ask the same of a record again and again.
//!
//! Without this cache a census takes 8% longer on FLVER2 models, and 81% longer on MATBIN materials.

use std::cell::{Cell, RefCell};

use layoutc_runtime::{Error, Result};

use super::RecordView;

/// About the most cells that the wide slots have between them.
const MOST: usize = 512;

/// The cells for one fact, such as where a link is. No other fact displaces what they hold.
#[derive(Clone, Copy, Default)]
pub struct CacheSlot {
    /// How many slots before it have one cell, and how many have several.
    narrow: usize,
    wide: usize,
    /// All ones if this slot has several cells.
    mask: usize,
}

impl CacheSlot {
    /// Takes this slot, and moves on to the next. A wide one holds its fact for many records, and not only for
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
pub fn key(RecordView { window, .. }: &RecordView) -> Key {
    (window.offset(), !(window.len() as u64 | (window.index() as u64) << 32))
}

pub struct Cache<T> {
    cells: Vec<Cell<(Key, T)>>,
    /// The latest error of each cell. Most files have none, and then this is empty.
    errors: RefCell<Vec<Option<(Key, Error)>>>,
    /// How many cells a wide slot has: a power of two.
    ways: usize,
}

impl<T: Copy + Default> Cache<T> {
    /// For the slots before `end`. Clearing its cells takes a small part of the time that the file does.
    #[inline]
    pub fn new(end: CacheSlot, file_len: usize) -> Self {
        let ways = ((file_len / 32).min(MOST) / end.wide.max(4)).next_power_of_two();
        Self { cells: vec![Cell::default(); end.narrow + end.wide * ways], errors: RefCell::default(), ways }
    }

    /// The fact about a record, from a `slot` if there is one. `compute` may use any slot, this one included.
    #[inline(always)]
    pub fn get(&self, slot: Option<CacheSlot>, record: &RecordView, compute: impl FnOnce() -> Result<T>) -> Result<T> {
        let Some(slot) = slot else { return compute() };
        let (key, cell) = (key(record), self.cell(slot, record));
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

    /// Remembers a fact that was found out elsewhere.
    #[inline(always)]
    pub fn set(&self, slot: Option<CacheSlot>, record: &RecordView, answer: T) {
        if let Some(slot) = slot {
            self.cells[self.cell(slot, record)].set((key(record), answer));
        }
    }

    #[inline(always)]
    fn cell(&self, slot: CacheSlot, record: &RecordView) -> usize {
        slot.narrow + slot.wide * self.ways + (record.window.index() & (self.ways - 1) & slot.mask)
    }

    #[cold]
    fn remember_error(&self, cell: usize, key: Key, error: Error) -> Error {
        let mut errors = self.errors.borrow_mut();
        errors.resize(self.cells.len(), None);
        errors[cell] = Some((key, error.clone()));
        error
    }
}
