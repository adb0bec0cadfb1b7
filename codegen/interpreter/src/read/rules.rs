//! What refuses a record, and the constraints on fields and on indices.

use layoutc_runtime::{Ints, Result, Walk, Window};
use layoutc_spec::plan::{Content, Guard, Item, RuleTest};
use layoutc_spec::{FieldId, LinkId, RecordId};

use super::{Reader, RecordView};
use crate::Code;

/// Whether an index is the one that means `none`, or names one of `len` records.
pub fn names_record(index: i64, none: Option<i64>, len: usize) -> bool {
    Some(index) == none || (0..len as i64).contains(&index)
}

impl<'a> Reader<'a> {
    /// Whether a field is there, and its rules apply.
    #[inline]
    pub fn is_checked(&self, id: FieldId, record: &RecordView<'a>) -> bool {
        self.applies(&self.interpreter[id].checked, record)
    }

    /// Whether one of a field's rules holds.
    ///
    /// # Errors
    /// If its test cannot be evaluated.
    #[inline]
    pub fn obeys(&self, id: FieldId, rule: usize, record: &RecordView<'a>) -> Result<bool> {
        Ok(self.eval(&self.interpreter[id].rules[rule].holds, record)? != 0)
    }

    /// The length of the list that a link's integers are indices into.
    pub fn indexed_len(&self, id: LinkId, owner: &RecordView<'a>) -> usize {
        match &self.interpreter[id].content {
            Content::Owned { table, .. } | Content::Range { table, .. } => self.table(table).len(),
            _ => self.value(&self.interpreter[id].index_len, owner) as usize,
        }
    }

    /// Refuses a record by name, or for a required value.
    pub(super) fn guard(&self, guards: &[Guard], refuses: &[Code], record: &RecordView<'a>) -> Result<()> {
        for (guard, refuses) in guards.iter().zip(refuses) {
            match *guard {
                _ if self.eval(refuses, record)? == 0 => {}
                Guard::Refusal { blamed, ref says, other_format, .. } => {
                    let spot = blamed.map_or(record.window.spot("", 0), |field| self.spot(field, record));
                    spot.refuse(true, other_format, blamed.map(|field| self.found(field, record)), says)?;
                }
                Guard::Required(field, rule) => {
                    let RuleTest::OneOf(_, expected) = &self.plan[field].rules[rule].test else {
                        unreachable!("only values are required")
                    };
                    self.broken_rule.set(Some((field, rule)));
                    self.spot(field, record).require(false, self.found(field, record), expected)?;
                }
            }
        }
        Ok(())
    }

    /// Gives the walk the findings of a link of indices.
    pub(super) fn report_indices<const SURVEY: bool>(
        &self,
        id: LinkId,
        item: &Item<Code>,
        owner: &RecordView<'a>,
        window: Window<'a>,
        walk: &mut Walk<'a, SURVEY>,
    ) -> Result<()> {
        let Some(index) = &self.plan[id].index else { return Ok(()) };
        let (level, len) = (self.format[id].rating.level, self.indexed_len(id, owner));
        let check = |window: Window<'a>, walk: &mut Walk<'a, SURVEY>| {
            let value = self.item(item, owner, window).as_int();
            walk.index(window.spot("", 0), level, value, index.none, &self.format[index.table].name, len);
            Ok(())
        };
        match self.plan[id].content {
            Content::One(_) => check(window, walk),
            _ => walk.each(Ints::<u64>::new(window, self.width(item, owner).0).windows(), check),
        }
    }

    /// Gives the walk the findings of a record's fields.
    pub(super) fn report_all<const SURVEY: bool>(
        &self,
        id: RecordId,
        record: &RecordView<'a>,
        walk: &mut Walk<'a, SURVEY>,
    ) {
        for (id, field) in
            id.fields(self.format).filter(|(id, field)| !field.rules.is_empty() && self.is_checked(*id, record))
        {
            (0..field.rules.len()).for_each(|rule| self.report(id, rule, record, walk));
        }
    }

    /// Tests a rule, and gives the walk its finding.
    pub fn report<const SURVEY: bool>(
        &self,
        id: FieldId,
        rule: usize,
        record: &RecordView<'a>,
        walk: &mut Walk<'a, SURVEY>,
    ) {
        if self.obeys(id, rule, record) == Ok(true) {
            return;
        }
        let (spot, level) = (self.spot(id, record), self.format[id].rating.level);
        let operand = self.eval(&self.interpreter[id].rules[rule].operand, record);
        match &self.plan[id].rules[rule].test {
            RuleTest::Equals(_) => walk.computed(spot, level, self.stored_int(id, record), operand),
            RuleTest::Index(index) => {
                let (table, len) = (&self.format[index.table].name, operand.unwrap_or(0) as usize);
                walk.index(spot, level, self.stored_int(id, record), index.none, table, len);
            }
            RuleTest::OneOf(_, expected) | RuleTest::Holds(_, expected) => {
                walk.rule(spot, level, false, self.found(id, record), expected)
            }
        }
    }
}
