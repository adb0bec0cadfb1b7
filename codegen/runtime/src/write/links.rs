//! Writing lists of records: plain, owned and pooled.

use crate::{Context, Error, ErrorKind, Int, Kept, PieceRule, Result, Span, Writer, number::written_width};

/// One record of the pool.
pub(super) struct PoolRecord {
    /// Its position among the pieces.
    pub piece: usize,
    /// It is part of a list that a link names.
    pub is_listed: bool,
}

impl Writer {
    /// Writes records at the cursor. `write` gets each with its position.
    #[inline]
    pub fn each<T>(
        &mut self,
        records: &[T],
        mut write: impl FnMut(&T, usize, &mut Self) -> Result<()>,
    ) -> Result<usize> {
        records.iter().enumerate().try_for_each(|(index, record)| write(record, index, self).item(index))?;
        Ok(records.len())
    }

    /// The same for records that might have no bytes, in a list where a reader could not find such a one.
    pub fn each_filled<T>(
        &mut self,
        records: &[T],
        mut write: impl FnMut(&T, usize, &mut Self) -> Result<()>,
    ) -> Result<usize> {
        self.each(records, |record, index, out| match out.inline(|out| write(record, index, out).map(|()| 1))?.size {
            0 => Err(Error::new(ErrorKind::DoesNotFit, "has no bytes, so a reader could not find it in its list")),
            _ => Ok(()),
        })
    }

    /// Writes a computed table whose records have `stride` bytes.
    pub fn computed_table(&mut self, table: Result<Vec<u8>>, stride: usize, kept: &Kept, name: &str) -> Result<usize> {
        let len = match kept.stale_bytes(name, table.as_deref().ok()).filter(|_| !self.refreshes_tables) {
            Some(stale) => {
                self.has_stale_table = true;
                self.bytes(stale)?
            }
            None => self.bytes(&table?)?,
        };
        Ok(len / stride)
    }

    /// Writes each record as a piece of `section`.
    #[inline]
    fn pieces<T>(
        &mut self,
        section: usize,
        records: &[T],
        mut write: impl FnMut(&T, usize, &mut Self) -> Result<()>,
    ) -> Result<usize> {
        self.each(records, |record, index, out| {
            out.piece(section, PieceRule::NEXT, |out| write(record, index, out).map(|()| 1)).map(drop)
        })
    }

    /// Writes the records of the table in `section` that nothing owns, and gives the span of the whole table.
    #[inline]
    pub fn table<T>(
        &mut self,
        section: usize,
        stride: usize,
        unowned: &[T],
        write: impl FnMut(&T, usize, &mut Self) -> Result<()>,
    ) -> Result<Span> {
        self.pieces(section, unowned, write)?;
        let table = self.section(section);
        Ok(Span { count: table.size.checked_div(stride as i64).unwrap_or(0), ..table })
    }

    /// Writes the records of the pool in `section`.
    pub fn pool<T>(
        &mut self,
        section: usize,
        records: &[T],
        mut write: impl FnMut(&T, usize, &mut Self) -> Result<()>,
    ) -> Result<Span> {
        self.has_pool = true;
        self.pieces(section, records, |record, index, out| {
            if out.is_measuring() {
                out.pool.push(PoolRecord { piece: out.met - 1, is_listed: false });
            }
            write(record, index, out)
        })?;
        Ok(self.section(section))
    }

    /// Finds the list of the pool that starts at its record `first`.
    pub fn pooled<T>(&mut self, pool: &[T], first: usize, mut is_last: impl FnMut(&T) -> Result<bool>) -> Result<Span> {
        let refuse =
            |why| Err(Error::new(ErrorKind::DoesNotFit, format_args!("the list at record {first} of the pool {why}")));
        if self.is_measuring() {
            return Ok(Span::default());
        }
        let Some(start) = self.pool.get(first).map(|record| self.placement.pieces[record.piece].offset as i64) else {
            return refuse("is past its end");
        };
        let mut list = Span { start, ..Span::default() };
        for (index, record) in pool.iter().enumerate().take(self.pool.len()).skip(first) {
            let piece = self.placement.pieces[self.pool[index].piece];
            // In a stored placement, another list's record may start inside one of this list.
            if (piece.offset as i64) < list.end() {
                continue;
            }
            self.expect_at(Span { start: piece.offset as i64, size: piece.len as i64, count: 1 }, list.end())?;
            self.pool[index].is_listed = true;
            list.size += piece.len as i64;
            if is_last(record)? {
                return Ok(list);
            }
        }
        refuse("has no last record")
    }

    /// Writes records into the table in `section`, and their indices, of `bits` each, at the cursor.
    #[inline]
    pub fn owned<I: Int, T>(
        &mut self,
        section: usize,
        bits: i64,
        records: &[T],
        dangling: &[(usize, i64)],
        mut write: impl FnMut(&T, usize, &mut Self) -> Result<()>,
    ) -> Result<usize> {
        // Once the table is rebuilt, an index that named nothing might name something.
        let mut dangling = if self.in_place { dangling } else { &[] }.iter().peekable();
        let mut records = records.iter().enumerate();
        let mut count = 0;
        loop {
            let index = if let Some((_, index)) = dangling.next_if(|(position, _)| *position == count) {
                *index
            } else if let Some((nth, record)) = records.next() {
                let span = self.piece(section, PieceRule::NEXT, |out| write(record, nth, out).map(|()| 1)).item(nth)?;
                self.index_at(section, span.start, span.size as usize)
            } else {
                return Ok(count);
            };
            let offset = self.reserve(written_width(bits, I::SIZE)?);
            self.put_narrow::<I>(offset, bits, index).item(count)?;
            count += 1;
        }
    }

    /// Writes records of `stride` bytes into the table in `section`. The span that it gives is counted in records.
    #[inline]
    pub fn range<T>(
        &mut self,
        section: usize,
        stride: usize,
        records: &[T],
        (kept, name): (&Kept, &str),
        write: impl FnMut(&T, usize, &mut Self) -> Result<()>,
    ) -> Result<Span> {
        let first = self.piece(section, PieceRule::NEXT, |_| Ok(0))?;
        let len = self.pieces(section, records, write)? as i64;
        // A count that ran past its table stays only while the table is not rebuilt.
        let count = if self.in_place { kept.number(name, Ok(len))? } else { len };
        Ok(Span { start: self.index_at(section, first.start, stride), size: count, count })
    }

    #[inline]
    fn index_at(&self, section: usize, offset: i64, stride: usize) -> i64 {
        if self.is_measuring() {
            return 0;
        }
        offset.wrapping_sub(self.section(section).start).checked_div(stride as i64).unwrap_or(0)
    }
}
