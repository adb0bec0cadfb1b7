//! The latest answer to a question about a record. Claims ask the same of one record again and again.

use std::cell::RefCell;

use super::Record;

pub struct Memo<T>(RefCell<Option<([usize; 3], T)>>);

impl<T: Clone> Memo<T> {
    pub fn many(count: usize) -> Vec<Self> {
        std::iter::repeat_with(|| Self(RefCell::new(None))).take(count).collect()
    }

    /// `compute` may look at any memo, this one included.
    #[inline]
    pub fn get(&self, record: &Record, compute: impl FnOnce() -> T) -> T {
        let key = [record.place.offset() as usize, record.place.len(), record.place.index()];
        if let Some((known, answer)) = &*self.0.borrow()
            && *known == key
        {
            return answer.clone();
        }
        let answer = compute();
        self.0.replace(Some((key, answer.clone())));
        answer
    }
}
