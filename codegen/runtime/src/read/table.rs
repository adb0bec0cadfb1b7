//! Tables of the root whose records belong to other records.

use crate::{Int, Ints, Level, List, Place, Placing, Result, Spot, Walk, math};

/// An owned table, and which of its records have been visited.
pub(super) struct Table<'a> {
    section: usize,
    records: List<'a, Place<'a>>,
    /// All records before this one have. That says it all while owners name them in order.
    next: usize,
    out_of_order: Vec<bool>,
}

impl<'a> Table<'a> {
    #[inline]
    fn visit(&mut self, record: Place<'a>) {
        if record.index() == self.next {
            self.next += 1;
        } else {
            self.out_of_order.resize(self.records.len(), false);
            self.out_of_order[record.index()] = true;
        }
    }
}

impl<'a, const SURVEY: bool> Walk<'a, SURVEY> {
    /// Declares an owned table, in place of [`piece`](Self::piece) and before any link is visited.
    #[inline]
    pub fn table(&mut self, section: usize, place: Place<'a>, stride: usize) {
        self.tables.push(Table { section, records: List::new(place, stride), next: 0, out_of_order: Vec::new() });
        if SURVEY {
            self.sections[section].start = Some(place.offset());
            self.sections[section].end = Some(place.end());
        }
    }

    /// Visits the records that a list of indices owns.
    #[inline]
    pub fn owned<I: Int>(
        &mut self,
        section: usize,
        level: Level,
        indices: Ints<'a, I>,
        mut visit: impl FnMut(Place<'a>, &mut Self) -> Result<()>,
    ) -> Result<()> {
        let Some(table) = self.find_table(section) else { return Ok(()) };
        let mut nth = 0;
        for (position, index) in indices.iter().map(I::widen).enumerate() {
            if let Some(record) = self.tables[table].records.lookup(index) {
                self.item(nth, |walk| walk.own(table, record, &mut visit))?;
                nth += 1;
            } else if SURVEY {
                self.dangle(table, indices.place().spot("", position * indices.stride()), level, index);
            }
        }
        Ok(())
    }

    /// Visits the records that a range owns. `first_at` is the offset of the field that holds `first`.
    #[inline]
    pub fn range(
        &mut self,
        section: usize,
        level: Level,
        first_at: u64,
        (first, count): (i64, i64),
        mut visit: impl FnMut(Place<'a>, &mut Self) -> Result<()>,
    ) -> Result<()> {
        let Some(table) = self.find_table(section) else { return Ok(()) };
        let all = self.tables[table].records;
        // An empty piece stands for `first`, which an empty range has too.
        let start = math::add(all.place().offset() as i64, math::mul(first, all.stride() as i64)?)?;
        self.note(section, start as u64, 0, Placing::NEXT);
        let records = all.range(first, count);
        if SURVEY && records.len() as i64 != count {
            self.dangle(table, Spot { name: "", offset: first_at }, level, first.saturating_add(records.len() as i64));
        }
        self.each(records, |record, walk| walk.own(table, record, &mut visit))
    }

    /// Visits the records of an owned table that nothing has owned.
    #[inline]
    pub fn unowned(&mut self, section: usize, mut visit: impl FnMut(Place<'a>, &mut Self) -> Result<()>) -> Result<()> {
        let Some(table) = self.find_table(section) else { return Ok(()) };
        for record in self.tables[table].records.range(self.tables[table].next as i64, i64::MAX) {
            if self.tables[table].out_of_order.get(record.index()) != Some(&true) {
                if SURVEY {
                    self.loose[section].push(record);
                }
                self.item(record.index(), |walk| walk.own(table, record, &mut visit))?;
            }
        }
        Ok(())
    }

    #[inline]
    fn find_table(&self, section: usize) -> Option<usize> {
        self.tables.iter().position(|table| table.section == section)
    }

    #[inline]
    fn own(
        &mut self,
        table: usize,
        record: Place<'a>,
        visit: impl FnOnce(Place<'a>, &mut Self) -> Result<()>,
    ) -> Result<()> {
        self.tables[table].visit(record);
        self.piece(self.tables[table].section, record, Placing::NEXT)?;
        visit(record, self)
    }

    #[cold]
    fn dangle(&mut self, table: usize, spot: Spot<'_>, level: Level, index: i64) {
        self.dangling = true;
        let len = self.tables[table].records.len();
        self.finding(spot, level, &format_args!("names record {index} of a table that has {len}"));
    }
}
