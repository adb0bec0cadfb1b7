//! Pools: one run of records, into which many links point.

use super::survey::Sweep;
use crate::{PieceRule, Result, Walk, Window, placement::round_up};

impl<'a, const SURVEY: bool> Walk<'a, SURVEY> {
    /// Notes one list of the pool in `section`, in place of [`piece`](Self::piece). Only a validating walk
    /// visits its records here, if that `is_wanted`. A survey, which comes after one, leaves them to [`pool`](Self::pool) so as to
    /// meet each once.
    #[inline(always)]
    pub fn pooled(
        &mut self,
        section: usize,
        list: Window<'a>,
        is_wanted: bool,
        mut read: impl FnMut(Window<'a>) -> Result<Window<'a>>,
        visit: impl FnMut(Window<'a>, &mut Self) -> Result<()>,
    ) -> Result<()> {
        self.charge(list.len())?;
        let mut rest = list;
        let records = std::iter::from_fn(|| next_record(&mut rest, &mut read));
        if SURVEY {
            self.loose.of_mut(section).extend(records);
            return Ok(());
        }
        if is_wanted { self.each(records, visit) } else { Ok(()) }
    }

    /// Visits every record of a pool, after all other links: those of its lists, and those that fill the
    /// gaps beside them and that `is_valid` accepts. A validating walk has no need to.
    #[inline]
    pub fn pool(
        &mut self,
        section: usize,
        mut read: impl FnMut(Window<'a>) -> Result<Window<'a>>,
        mut is_valid: impl FnMut(Window<'a>) -> bool,
        mut visit: impl FnMut(Window<'a>, &mut Self) -> Result<()>,
    ) -> Result<()> {
        if !SURVEY {
            return Ok(());
        }
        let mut records = std::mem::take(self.loose.of_mut(section));
        records.sort_unstable_by_key(Window::offset);
        records.dedup_by_key(|record| record.offset());
        for mut gap in self.gaps_beside(section, &records) {
            let content =
                gap.offset() + gap.bytes().iter().rposition(|&byte| byte != 0).map_or(0, |last| last as u64 + 1);
            while gap.offset() < content
                && let Some(record) = next_record(&mut gap, &mut read).filter(|record| is_valid(*record))
            {
                records.push(record);
            }
        }
        records.sort_unstable_by_key(Window::offset);
        for (index, record) in records.iter_mut().enumerate() {
            *record = record.with_index(index);
            self.note(section, record.offset(), record.len(), PieceRule::NEXT);
            self.item(index, |walk| visit(*record, walk))?;
        }
        self.confirm_pool(&records)?;
        *self.loose.of_mut(section) = records;
        Ok(())
    }

    /// The uncovered stretches that touch a named record; if there is none, the one where the pool belongs.
    fn gaps_beside(&self, section: usize, named: &[Window<'a>]) -> Vec<Window<'a>> {
        let (placement, mut covered) = (&self.placement, Vec::with_capacity(self.placement.pieces.len() + named.len()));
        // In most files this order is sorted already.
        placement.covered(0..section + 1).for_each(|piece| covered.push(piece));
        covered.extend(named.iter().map(|record| (record.offset(), record.end(), section)));
        placement.covered(section + 1..placement.sections.len()).for_each(|piece| covered.push(piece));
        covered.sort_unstable();
        let expected = covered.iter().filter(|piece| piece.2 < section).map(|piece| piece.1).max();
        let is_named = |offset| named.binary_search_by_key(&offset, Window::offset).is_ok();
        let gaps = Sweep::new(self.file).gaps(&covered).filter_map(|(gap, before)| {
            if before == section {
                return Some(gap);
            }
            let padding = (round_up(gap.offset(), placement.sections[section].rule.align) - gap.offset()) as usize;
            let is_padded = gap.bytes().iter().take(padding).all(|&byte| byte == 0);
            let belongs = if named.is_empty() { Some(gap.offset()) == expected } else { is_named(gap.end()) };
            belongs.then(|| gap.skip(if is_padded { padding } else { 0 }))
        });
        gaps.collect()
    }
}

#[inline(always)]
fn next_record<'a>(rest: &mut Window<'a>, read: impl FnOnce(Window<'a>) -> Result<Window<'a>>) -> Option<Window<'a>> {
    if rest.is_empty() { None } else { rest.pop(read(*rest).ok()?.len()) }
}
