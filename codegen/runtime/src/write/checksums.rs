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
    exist: bool,
    /// The name of the last that this pass changed.
    changed: Option<String>,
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
        match self.pass {
            Pass::Measure => {}
            // With the checksums as they were, an unedited file comes out as it was, whatever covers what.
            Pass::Emit => {
                self.checksums.exist = true;
                self.put_int::<T>(offset, kept.stale(name).unwrap_or(0))?;
            }
            Pass::Verify => self.put_int::<T>(offset, kept.number(name, compute(self))?)?,
            Pass::Seal => {
                let value = kept.number(name, compute(self))?;
                if self.file().get::<T>(offset as usize).widen() != value {
                    self.checksums.changed = Some(name.into());
                }
                self.pass = Pass::Emit;
                self.put_int::<T>(offset, value)?;
                self.pass = Pass::Seal;
            }
        }
        Ok(())
    }

    /// Fills in the checksums that emitting has met.
    pub(super) fn settle(&mut self, write: &dyn Fn(&mut Self) -> Result<()>) -> Result<()> {
        if !mem::take(&mut self.checksums).exist {
            return Ok(());
        }
        for _ in 0..=DEPTH_LIMIT {
            self.checksums.changed = None;
            self.run(Pass::Seal, write)?;
            if self.checksums.changed.is_none() {
                return Ok(());
            }
        }
        let name = self.checksums.changed.take().unwrap_or_default();
        let message =
            format_args!("`{name}` and other checksums cover each other in a circle, or more than {DEPTH_LIMIT} deep");
        Err(Error::new(ErrorKind::DoesNotFit, message))
    }
}
