//! A file that has been written, and what must be confirmed by reading it back.
//!
//! The writer checks a count or a case itself where the model holds all that it depends on. For the other links it
//! notes how it meant them to be read, and the walk that validates the new file compares.

use std::cell::Cell;

use crate::{Error, ErrorKind, Grouped, Result, Window, read::Reading};

/// The bytes of a file, with how the writer meant them to be read.
pub struct Written {
    /// The file.
    pub bytes: Vec<u8>,
    /// Sorted.
    pub(super) intents: Vec<Reading>,
    /// The offsets of the pool's records, where it takes a survey to tell whether a reader finds them all and no more.
    pub(super) pool: Option<Vec<u64>>,
}

impl Written {
    /// Whether it must be read back by a surveying walk.
    pub fn needs_survey(&self) -> bool {
        self.pool.is_some()
    }

    /// Adds the likely cause to an error from reading the file back. A length that is wrong shows only in what follows.
    #[cold]
    pub fn explain(&self, error: Error) -> Error {
        if self.intents.is_empty() || !matches!(error.kind(), ErrorKind::OutOfRange | ErrorKind::Invalid) {
            return error;
        }
        error.extended(
            ", so the edited file would not read back; a size, count or offset that the writer cannot work out, here or \
             earlier, may need an edit too",
        )
    }

    /// Compares a link with its intent. A walk mostly meets them in their order, so the `next` one is tried first.
    #[inline]
    pub(crate) fn confirm(&self, found: Reading, next: &Cell<usize>) -> Result<()> {
        if self.intents.get(next.replace(next.get() + 1)) == Some(&found) { Ok(()) } else { self.search(found, next) }
    }

    fn search(&self, found: Reading, next: &Cell<usize>) -> Result<()> {
        let key = |reading: &Reading| (reading.owner, reading.link);
        let first = self.intents.partition_point(|intent| key(intent) < key(&found));
        next.set(first + 1);
        // Records may share an offset, so there can be several.
        let mut intents = self.intents[first..].iter().take_while(|intent| key(intent) == key(&found));
        let is_misplaced = |intent: &Reading| intent.start != found.start && intent.size > 0;
        let agrees = |intent: &Reading| (intent.size, intent.case) == (found.size, found.case) && !is_misplaced(intent);
        if intents.clone().any(agrees) {
            return Ok(());
        }
        let message = match intents.next() {
            Some(intent) if is_misplaced(intent) => format!(
                "this edit moves it to {:#X}, but a reader looks for it at {:#X}, which the writer cannot change",
                intent.start, found.start
            ),
            Some(intent) if intent.size != found.size => format!(
                "has a size of {}, but a reader would find one of {}",
                Grouped(intent.size as u64),
                Grouped(found.size as u64)
            ),
            Some(_) => "a reader would take it for another case of its union".into(),
            None => "a reader would find this where the model has nothing".into(),
        };
        Err(Error::new(ErrorKind::DoesNotFit, message))
    }

    pub(crate) fn confirm_pool(&self, found: &[Window<'_>]) -> Result<()> {
        let message = match &self.pool {
            Some(offsets) if offsets.len() != found.len() => {
                format!("has {} records, but a reader would find {}; some are in no list", offsets.len(), found.len())
            }
            Some(offsets) if !offsets.iter().copied().eq(found.iter().map(Window::offset)) => {
                "a reader would find its records elsewhere; some are in no list".into()
            }
            _ => return Ok(()),
        };
        Err(Error::new(ErrorKind::DoesNotFit, message))
    }
}
