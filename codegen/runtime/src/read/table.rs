//! Tables of the root whose records belong to other records.

use crate::{Element, Int, Ints, Level, Place, Placing, Result, Spot, Walk, math};

/// Few formats have more, so a validating walk allocates nothing.
pub(super) type Tables = smallvec::SmallVec<[Table; 4]>;

/// An owned table, and which of its records have been visited.
pub(super) struct Table {
    section: usize,
    records: Records,
    /// All records before this one have. That says it all while owners name them in order.
    next: usize,
    out_of_order: Vec<bool>,
}

#[derive(Clone, Copy)]
struct Records {
    offset: usize,
    stride: usize,
    len: usize,
}

impl Records {
    #[inline(always)]
    fn at<'a>(self, file: Place<'a>, index: usize) -> Place<'a> {
        file.part(self.offset + index * self.stride, self.stride).with_index(index)
    }
}

impl Table {
    #[inline(always)]
    fn visit(&mut self, index: usize) {
        if index == self.next { self.next += 1 } else { self.visit_out_of_order(index) }
    }

    #[cold]
    fn visit_out_of_order(&mut self, index: usize) {
        self.out_of_order.resize(self.records.len, false);
        self.out_of_order[index] = true;
    }
}

impl<'a, const SURVEY: bool> Walk<'a, SURVEY> {
    /// Declares an owned table, in place of [`piece`](Self::piece) and before any link is visited.
    #[inline(always)]
    pub fn table(&mut self, section: usize, place: Place<'a>, stride: usize) {
        let records =
            Records { offset: place.offset() as usize, stride, len: place.len().checked_div(stride).unwrap_or(0) };
        self.tables.push(Table { section, records, next: 0, out_of_order: Vec::new() });
        if SURVEY {
            self.placement.sections[section].start = Some(place.offset());
            self.placement.sections[section].end = Some(place.end());
        }
    }

    /// Visits the records that a list of indices owns.
    #[inline(always)]
    pub fn owned<I: Int, T: Element<'a>>(
        &mut self,
        section: usize,
        level: Level,
        indices: Ints<'a, I>,
        mut visit: impl FnMut(T, &mut Self) -> Result<()>,
    ) -> Result<()> {
        let Some((table, records)) = self.find_table(section) else { return Ok(()) };
        let mut nth = 0;
        for (position, index) in indices.iter().map(I::widen).enumerate() {
            if (0..records.len as i64).contains(&index) {
                self.item(nth, |walk| visit(walk.own(table, section, records, index as usize)?, walk))?;
                nth += 1;
            } else if SURVEY {
                self.dangle(indices.place().spot("", position * indices.stride()), level, index, records.len);
            }
        }
        Ok(())
    }

    /// Visits the records that a range owns. `first_at` is the offset of the field that holds `first`.
    #[inline(always)]
    pub fn range<T: Element<'a>>(
        &mut self,
        section: usize,
        level: Level,
        first_at: u64,
        (first, count): (i64, i64),
        mut visit: impl FnMut(T, &mut Self) -> Result<()>,
    ) -> Result<()> {
        let Some((table, records)) = self.find_table(section) else { return Ok(()) };
        // An empty piece stands for `first`, which an empty range has too.
        let start = math::add(records.offset as i64, math::mul(first, records.stride as i64)?)?;
        self.note(section, start as u64, 0, Placing::NEXT);
        let there = usize::try_from(first).map_or(0, |first| records.len.saturating_sub(first));
        let len = count.clamp(0, there as i64);
        if SURVEY && len != count {
            self.dangle(Spot { name: "", offset: first_at }, level, first.saturating_add(len), records.len);
        }
        self.each(first..first + len, |index, walk| visit(walk.own(table, section, records, index as usize)?, walk))
    }

    /// Visits the records of an owned table that nothing has owned.
    #[inline]
    pub fn unowned<T: Element<'a>>(
        &mut self,
        section: usize,
        mut visit: impl FnMut(T, &mut Self) -> Result<()>,
    ) -> Result<()> {
        let Some((table, records)) = self.find_table(section) else { return Ok(()) };
        for index in self.tables[table].next..records.len {
            if self.tables[table].out_of_order.get(index) != Some(&true) {
                if SURVEY {
                    self.loose.of_mut(section).push(records.at(self.file, index));
                }
                self.item(index, |walk| visit(walk.own(table, section, records, index)?, walk))?;
            }
        }
        Ok(())
    }

    #[inline(always)]
    fn find_table(&self, section: usize) -> Option<(usize, Records)> {
        self.tables
            .iter()
            .enumerate()
            .find(|(_, table)| table.section == section)
            .map(|(index, table)| (index, table.records))
    }

    #[inline(always)]
    fn own<T: Element<'a>>(&mut self, table: usize, section: usize, records: Records, index: usize) -> Result<T> {
        let record = records.at(self.file, index);
        self.tables[table].visit(index);
        self.piece(section, record, Placing::NEXT)?;
        Ok(T::at(record))
    }

    #[cold]
    fn dangle(&mut self, spot: Spot<'_>, level: Level, index: i64, len: usize) {
        self.dangling = true;
        self.finding(spot, level, &format_args!("names record {index} of a table that has {len}"));
    }
}
