//! Tables of the root whose records belong to other records.

use crate::{Int, Ints, Level, PieceRule, Result, Spot, Walk, Window, math};

/// An owned table. The caller knows all this, and the code that visits a record is shorter for being told.
#[derive(Clone, Copy)]
pub struct Table<'a> {
    /// Its section.
    pub section: usize,
    /// Any window on the file.
    pub file: Window<'a>,
    /// The size of a record.
    pub stride: usize,
}

/// Where the owned tables are, and which of their records have been visited.
#[derive(Default)]
pub(super) struct Tables {
    /// Few formats have more, so a validating walk allocates nothing.
    rows: smallvec::SmallVec<[Rows; 4]>,
    /// For each table, the records that were visited out of order.
    out_of_order: Vec<Vec<bool>>,
}

#[derive(Clone, Copy)]
struct Rows {
    section: usize,
    offset: usize,
    len: usize,
    /// All records before this one have been visited. That says it all while owners name them in order.
    next: usize,
}

impl Tables {
    #[inline(always)]
    fn find(&self, section: usize) -> Option<(usize, Rows)> {
        self.rows.iter().copied().enumerate().find(|(_, rows)| rows.section == section)
    }

    #[inline(always)]
    fn visit(&mut self, table: usize, index: usize) {
        let next = &mut self.rows[table].next;
        if index == *next { *next += 1 } else { self.visit_out_of_order(table, index) }
    }

    #[cold]
    fn visit_out_of_order(&mut self, table: usize, index: usize) {
        self.out_of_order.resize(self.rows.len(), Vec::new());
        self.out_of_order[table].resize(self.rows[table].len, false);
        self.out_of_order[table][index] = true;
    }
}

impl<'a, const SURVEY: bool> Walk<'a, SURVEY> {
    /// Declares an owned table, in place of [`piece`](Self::piece) and before any link is visited.
    #[inline(always)]
    pub fn table(&mut self, section: usize, window: Window<'a>, stride: usize) {
        let len = window.len().checked_div(stride).unwrap_or(0);
        self.tables.rows.push(Rows { section, offset: window.offset() as usize, len, next: 0 });
        if SURVEY {
            self.placement.sections[section].start = Some(window.offset());
            self.placement.sections[section].end = Some(window.end());
        }
    }

    /// Visits the records that a list of indices owns.
    #[inline(always)]
    pub fn owned<I: Int>(
        &mut self,
        table: Table<'a>,
        level: Level,
        indices: Ints<'a, I>,
        mut visit: impl FnMut(Window<'a>, &mut Self) -> Result<()>,
    ) -> Result<()> {
        let Some(found @ (_, rows)) = self.tables.find(table.section) else { return Ok(()) };
        let mut nth = 0;
        for (position, index) in indices.iter().map(I::widen).enumerate() {
            if (0..rows.len as i64).contains(&index) {
                self.item(nth, |walk| visit(walk.own(table, found, index as usize)?, walk))?;
                nth += 1;
            } else if SURVEY {
                self.dangle(indices.window().spot("", position * indices.stride()), level, index, rows.len);
            }
        }
        Ok(())
    }

    /// Visits the records that a range owns. `first_at` is the offset of the field that holds `first`.
    #[inline(always)]
    pub fn range(
        &mut self,
        table: Table<'a>,
        level: Level,
        first_at: u64,
        (first, count): (i64, i64),
        mut visit: impl FnMut(Window<'a>, &mut Self) -> Result<()>,
    ) -> Result<()> {
        let Some(found @ (_, rows)) = self.tables.find(table.section) else { return Ok(()) };
        // An empty piece stands for `first`, which an empty range has too.
        let start = math::add(rows.offset as i64, math::mul(first, table.stride as i64)?)?;
        self.note(table.section, start as u64, 0, PieceRule::NEXT);
        let there = usize::try_from(first).map_or(0, |first| rows.len.saturating_sub(first));
        let len = count.clamp(0, there as i64);
        if SURVEY && len != count {
            self.dangle(Spot { name: "", offset: first_at }, level, first.saturating_add(len), rows.len);
        }
        self.each(first..first + len, |index, walk| visit(walk.own(table, found, index as usize)?, walk))
    }

    /// Visits the records of an owned table that nothing has owned.
    #[inline]
    pub fn unowned(
        &mut self,
        table: Table<'a>,
        mut visit: impl FnMut(Window<'a>, &mut Self) -> Result<()>,
    ) -> Result<()> {
        let Some(found @ (nth, rows)) = self.tables.find(table.section) else { return Ok(()) };
        for index in rows.next..rows.len {
            if self.tables.out_of_order.get(nth).and_then(|visited| visited.get(index)) != Some(&true) {
                self.item(index, |walk| {
                    let record = walk.own(table, found, index)?;
                    if SURVEY {
                        walk.loose.of_mut(table.section).push(record);
                    }
                    visit(record, walk)
                })?;
            }
        }
        Ok(())
    }

    #[inline(always)]
    fn own(&mut self, table: Table<'a>, (nth, rows): (usize, Rows), index: usize) -> Result<Window<'a>> {
        let record = table.file.jump(0, (rows.offset + index * table.stride) as i64).take(table.stride as i64)?;
        self.tables.visit(nth, index);
        self.piece(table.section, record, PieceRule::NEXT)?;
        Ok(record.with_index(index))
    }

    #[cold]
    fn dangle(&mut self, spot: Spot<'_>, level: Level, index: i64, len: usize) {
        self.dangling = true;
        self.finding(spot, level, &format_args!("names record {index} of a table that has {len}"));
    }
}
