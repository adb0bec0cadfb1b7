//! Filling in checksums, once every other byte is written.
//!
//! One checksum may cover another, anywhere in the file. So the model's writing function runs again, writing
//! only checksums, until none changes.

use std::mem;

use super::writer::Pass;
use crate::{Error, ErrorKind, Int, Kept, Result, Window, Writer};

/// How long a chain of checksums may be in which each covers the next.
const DEPTH_LIMIT: usize = 8;

/// What the passes so far have seen of checksums.
#[derive(Default)]
pub(super) struct Checksums {
    sound: bool,
    stale: bool,
    changed: bool,
}

impl Writer {
    /// The file as it is written so far.
    #[inline]
    pub fn file(&self) -> Window<'_> {
        Window::file(&self.out).unwrap_or_default().with_big_endian(self.big_endian)
    }

    /// Writes the checksum `name` at `offset`. A stale one stays until the computed one changes.
    pub fn checksum<T: Int>(
        &mut self,
        offset: u64,
        kept: &Kept,
        name: &str,
        compute: impl FnOnce(&Self) -> Result<i64>,
    ) -> Result<()> {
        match (self.pass, kept.stale(name)) {
            (Pass::Emit, None) => self.checksums.sound = true,
            // With the stale ones as they were, an unedited file comes out as it was, whatever covers what.
            (Pass::Emit, Some(stored)) => {
                self.checksums.stale = true;
                self.put_int::<T>(offset, stored)?;
            }
            (Pass::Measure, _) | (Pass::Seal, Some(_)) => {}
            (Pass::Verify, _) => self.put_int::<T>(offset, kept.number(name, compute(self))?)?,
            (sealing, _) => {
                let value = kept.number(name, compute(self))?;
                self.checksums.changed |= self.file().get::<T>(offset as usize).widen() != value;
                self.pass = Pass::Emit;
                self.put_int::<T>(offset, value)?;
                self.pass = sealing;
            }
        }
        Ok(())
    }

    /// Fills in the checksums that emitting has met.
    pub(super) fn settle(&mut self, write: &dyn Fn(&mut Self) -> Result<()>) -> Result<()> {
        let Checksums { sound, stale, .. } = mem::take(&mut self.checksums);
        let passes = [(sound, Pass::Seal), (stale, Pass::SealStale)];
        passes.into_iter().filter(|(needed, _)| *needed).try_for_each(|(_, pass)| self.repeat(pass, write))
    }

    fn repeat(&mut self, pass: Pass, write: &dyn Fn(&mut Self) -> Result<()>) -> Result<()> {
        for _ in 0..=DEPTH_LIMIT {
            self.run(pass, write)?;
            if !mem::take(&mut self.checksums.changed) {
                return Ok(());
            }
        }
        let message = format_args!("checksums cover each other in a circle, or more than {DEPTH_LIMIT} deep");
        Err(Error::new(ErrorKind::DoesNotFit, message))
    }
}
