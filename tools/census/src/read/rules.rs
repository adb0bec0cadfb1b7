//! The constraints on fields and on indices.

use layoutc_runtime::{Place, Result, Walk};
use layoutc_spec::{FieldId, Format, LinkId, RecordId, Role, Rule, TableIndex};

use super::compile::{Code, Compiler};
use super::reader::remembered;
use super::{LinkPlan, Reader, Record};

/// Whether a rule of a field holds.
pub fn compile<'f>(format: &'f Format, id: FieldId, rule: &'f Rule, compiler: &mut Compiler<'f>) -> Code {
    let stored = compiler.stored(id);
    match (rule, &format[id].role) {
        (Rule::Constant, Role::Constant(value)) => compiler.stores(id, std::slice::from_ref(value)),
        (Rule::Computed, Role::Computed(_)) => {
            Code::new(move |scope| Ok((scope.reader.plan[id].computed.run(scope)? == stored.run(scope)?).into()))
        }
        (Rule::Constant | Rule::Computed, _) => unreachable!("these rules come from the field's role"),
        (Rule::Boolean, _) => Code::new(move |scope| Ok((stored.run(scope)? <= 1).into())),
        (Rule::Allowed(values), _) => compiler.stores(id, values),
        (&Rule::Index(index), _) => {
            Code::new(move |scope| Ok(names(index, scope.reader.table_len(index.table), stored.run(scope)?).into()))
        }
        (Rule::Holds(formula), _) => compiler.formula(formula, 0),
    }
}

impl<'a> Reader<'a> {
    /// Whether a field is there, and its rules apply.
    #[inline]
    pub fn is_checked(&self, id: FieldId, record: &Record<'a>) -> bool {
        self.slot(id, record).present && self.applies(&self.plan[id].checked_when, record)
    }

    /// Whether one of a field's rules holds.
    #[inline]
    pub fn obeys(&self, id: FieldId, rule: usize, record: &Record<'a>) -> Result<bool> {
        Ok(self.eval(&self.plan[id].rules[rule], record)? != 0)
    }

    #[inline]
    pub fn table_len(&self, table: LinkId) -> usize {
        remembered(&self.table_lens[table.index], || self.link(&self.plan[table], &self.root).len())
    }

    /// Gives the walk the findings of a link of indices.
    pub fn report_indices<const SURVEY: bool>(
        &self,
        link: &LinkPlan,
        TableIndex { table, none }: TableIndex,
        record: &Record<'a>,
        place: Place<'a>,
        walk: &mut Walk<'a, SURVEY>,
    ) -> Result<()> {
        let numbers = self.numbers(link, record, place);
        let check = |nth: usize, walk: &mut Walk<'a, SURVEY>| {
            let (spot, index) = (place.spot("", place.len() / numbers.len() * nth), numbers.at(nth).as_int());
            walk.index(spot, link.rating.level, index, none, &self.format[table].name, self.table_len(table));
            Ok(())
        };
        if link.is_list() { walk.each(0..numbers.len(), check) } else { check(0, walk) }
    }

    /// Gives the walk the findings of a record's fields.
    pub fn report_all<const SURVEY: bool>(&self, id: RecordId, record: &Record<'a>, walk: &mut Walk<'a, SURVEY>) {
        for (id, field) in id.fields(self.format).filter(|(id, _)| self.is_checked(*id, record)) {
            (0..field.rules.len()).for_each(|rule| self.report(id, rule, record, walk));
        }
    }

    /// Tests a rule, and gives the walk its finding.
    pub fn report<const SURVEY: bool>(
        &self,
        id: FieldId,
        rule: usize,
        record: &Record<'a>,
        walk: &mut Walk<'a, SURVEY>,
    ) {
        if self.obeys(id, rule, record) == Ok(true) {
            return;
        }
        let (field, spot) = (&self.format[id], self.spot(id, record));
        let (level, stored) = (field.rating.level, || self.stored_int(id, record));
        match &field.rules[rule] {
            Rule::Computed => walk.computed(spot, level, stored(), self.eval(&self.plan[id].computed, record)),
            Rule::Index(TableIndex { table, none }) => {
                walk.index(spot, level, stored(), *none, &self.format[*table].name, self.table_len(*table));
            }
            rule => walk.rule(spot, level, false, self.found(id, record), &id.expectation(self.format, rule)),
        }
    }
}

/// Whether an index is the one that means none, or names one of a table's `len` records.
pub fn names(index: TableIndex, len: usize, value: i64) -> bool {
    Some(value) == index.none || (0..len as i64).contains(&value)
}
