//! Writing lists of records: plain, owned and pooled.

use crate::{Context, Error, ErrorKind, Int, Kept, Placing, Result, Span, Writer, number::width};

impl Writer {
    /// Writes records at the cursor.
    #[inline]
    pub fn each<T>(&mut self, records: &[T], mut write: impl FnMut(&T, &mut Self) -> Result<()>) -> Result<()> {
        records.iter().enumerate().try_for_each(|(index, record)| write(record, self).item(index))
    }

    /// Writes records as pieces of `section`: those of a table.
    #[inline]
    pub fn pieces<T>(
        &mut self,
        section: usize,
        records: &[T],
        mut write: impl FnMut(&T, &mut Self) -> Result<()>,
    ) -> Result<()> {
        self.each(records, |record, out| out.piece(section, Placing::NEXT, |out| write(record, out)).map(drop))
    }

    /// Writes the records of the pool in `section`.
    pub fn pool<T>(
        &mut self,
        section: usize,
        records: &[T],
        mut write: impl FnMut(&T, &mut Self) -> Result<()>,
    ) -> Result<()> {
        self.pieces(section, records, |record, out| {
            if out.is_measuring() {
                out.pools.of_mut(section).push(out.met - 1);
            }
            write(record, out)
        })
    }

    /// Finds the list of a pool that starts at its record `first`.
    pub fn pooled<T>(
        &self,
        section: usize,
        pool: &[T],
        first: usize,
        mut is_last: impl FnMut(&T) -> Result<bool>,
    ) -> Result<Span> {
        let refuse =
            |why| Err(Error::new(ErrorKind::DoesNotFit, format_args!("the list at record {first} of the pool {why}")));
        if self.is_measuring() {
            return Ok(Span::default());
        }
        let pieces = self.pools.of(section).get(first..).unwrap_or_default();
        let mut pieces = pieces.iter().map(|&nth| &self.placement.pieces[nth]).peekable();
        let Some(start) = pieces.peek().map(|piece| piece.offset as i64) else { return refuse("is past its end") };
        let mut list = Span { start, size: 0 };
        for (record, piece) in pool.iter().skip(first).zip(pieces) {
            // In a stored placement, another list's record may start inside one of this list.
            if (piece.offset as i64) < list.end() {
                continue;
            }
            self.expect_at(piece.len as i64, piece.offset as i64, list.end())?;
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
        mut write: impl FnMut(&T, &mut Self) -> Result<()>,
    ) -> Result<()> {
        // Once the table is rebuilt, an index that named nothing might name something.
        let mut dangling = if self.in_place { dangling } else { &[] }.iter().peekable();
        let mut records = records.iter().enumerate();
        for position in 0.. {
            let index = if let Some((_, index)) = dangling.next_if(|(at, _)| *at == position) {
                *index
            } else if let Some((nth, record)) = records.next() {
                let span = self.piece(section, Placing::NEXT, |out| write(record, out)).item(nth)?;
                self.index_at(section, span.start, span.size as usize)
            } else {
                break;
            };
            let offset = self.reserve(width(bits, I::SIZE)?);
            self.put_narrow::<I>(offset, bits, index).item(position)?;
        }
        Ok(())
    }

    /// Writes records of `stride` bytes into the table in `section`, and gives their span, in records.
    #[inline]
    pub fn range<T>(
        &mut self,
        section: usize,
        stride: usize,
        records: &[T],
        write: impl FnMut(&T, &mut Self) -> Result<()>,
    ) -> Result<Span> {
        let first = self.piece(section, Placing::NEXT, |_| Ok(()))?;
        self.pieces(section, records, write)?;
        Ok(Span { start: self.index_at(section, first.start, stride), size: records.len() as i64 })
    }

    /// The count to write for a range of `len` records. One that ran past its table stays only in place.
    #[inline]
    pub fn range_count(&self, len: usize, kept: &Kept, name: &str) -> Result<i64> {
        if self.in_place { kept.number(name, Ok(len as i64)) } else { Ok(len as i64) }
    }

    #[inline]
    fn index_at(&self, section: usize, offset: i64, stride: usize) -> i64 {
        if self.is_measuring() {
            return 0;
        }
        offset.wrapping_sub(self.section(section).start).checked_div(stride as i64).unwrap_or(0)
    }
}

impl Span {
    /// How many elements of `stride` bytes it holds.
    #[inline]
    pub fn count(self, stride: usize) -> i64 {
        self.size.checked_div(stride as i64).unwrap_or(0)
    }
}
