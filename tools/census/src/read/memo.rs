//! Recent answers to questions about records. The walk and the claims ask the same of a record again and again.

use std::cell::Cell;

use super::Record;

/// The most records for which the answers to one question are remembered.
const MOST: usize = 256;

/// A question, such as where a link is. It has cells of its own, so that no other question displaces its answers.
#[derive(Clone, Copy, Default)]
pub struct Question {
    /// How many questions come before it that are about the root, and so need one cell.
    about_root: usize,
    about_others: usize,
}

impl Question {
    /// Takes this question, and moves on to the next.
    pub fn take(&mut self, is_about_root: bool) -> Self {
        let taken = *self;
        *if is_about_root { &mut self.about_root } else { &mut self.about_others } += 1;
        taken
    }
}

pub struct Memo<T> {
    /// A record's offset, length and index, with the answer.
    cells: Vec<Cell<([u32; 3], T)>>,
    /// How many cells a question about any record but the root has: a power of two.
    ways: usize,
}

impl<T: Copy + Default> Memo<T> {
    /// For the questions before `end`. Clearing its cells takes a small part of the time that the file does.
    pub fn new(end: Question, file_len: usize) -> Self {
        let ways = (file_len / 16 / end.about_others.max(4)).next_power_of_two().min(MOST);
        Self { cells: vec![Cell::default(); end.about_root + end.about_others * ways], ways }
    }

    /// `compute` may ask any question, this one included. Errors are not remembered.
    #[inline(always)]
    pub fn get<E>(&self, question: Question, record: &Record, compute: impl FnOnce() -> Result<T, E>) -> Result<T, E> {
        let place = &record.place;
        let key = [place.offset() as u32, place.len() as u32, place.index() as u32];
        let cell =
            &self.cells[question.about_root + question.about_others * self.ways + (place.index() & (self.ways - 1))];
        let (known, answer) = cell.get();
        // An empty record may claim to be anywhere, and has the key of a cell that was never set.
        if known == key && !place.is_empty() {
            return Ok(answer);
        }
        let answer = compute()?;
        cell.set((key, answer));
        Ok(answer)
    }
}
