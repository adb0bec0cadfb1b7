//! The constraints on fields and on indices.

use layoutc_runtime::{Place, Result, Walk};
use layoutc_spec::{FieldId, FieldType, Link, LinkId, Literal, Role, Rule, Scalar, TableIndex};

use super::{Reader, Record, Value};

impl<'a> Reader<'a> {
    /// Whether a field is there, and its rules apply.
    #[inline]
    pub fn is_checked(&self, id: FieldId, record: &Record<'a>) -> bool {
        self.slot(id, record).present && self.applies(&self.format[id].checked_when, record)
    }

    #[inline]
    pub fn obeys(&self, id: FieldId, rule: &'a Rule, record: &Record<'a>) -> Result<bool> {
        let stored = || self.stored_int(id, record);
        Ok(match (rule, &self.format[id].role) {
            (Rule::Constant, Role::Constant(value)) => self.stores(id, value, record),
            (Rule::Computed, Role::Computed(formula)) => self.eval(formula, record)? == stored(),
            (Rule::Constant | Rule::Computed, _) => unreachable!("these rules come from the field's role"),
            (Rule::Boolean, _) => stored() <= 1,
            (Rule::Allowed(values), _) => values.iter().any(|value| self.stores(id, value, record)),
            (Rule::Index(index), _) => names(*index, self.table_len(index.table), stored()),
            (Rule::Holds(formula), _) => self.eval(formula, record)? != 0,
        })
    }

    fn stores(&self, id: FieldId, literal: &Literal, record: &Record<'a>) -> bool {
        match literal {
            Literal::Bytes(bytes) => self.slot(id, record).bytes(&record.place) == bytes,
            Literal::Int(value) if !matches!(self.format[id].ty, FieldType::Scalar(Scalar::F32 | Scalar::F64)) => {
                self.stored_int(id, record) == *value
            }
            Literal::Bool(value) => self.stored_int(id, record) == i64::from(*value),
            _ => same_bits(&self.field(id, record), &Value::literal(literal), self.format[id].ty),
        }
    }

    pub fn table_len(&self, table: LinkId) -> usize {
        self.link(table, &self.root).len()
    }

    /// Gives the walk the findings of a link of indices.
    pub fn report_indices<const SURVEY: bool>(
        &self,
        link: &'a Link,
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

    /// Tests a rule, and gives the walk its finding.
    pub fn report<const SURVEY: bool>(
        &self,
        id: FieldId,
        rule: &'a Rule,
        record: &Record<'a>,
        walk: &mut Walk<'a, SURVEY>,
    ) {
        if self.obeys(id, rule, record) == Ok(true) {
            return;
        }
        let (field, spot) = (&self.format[id], self.spot(id, record));
        let (level, stored) = (field.rating.level, || self.stored_int(id, record));
        match (rule, &field.role) {
            (Rule::Computed, Role::Computed(formula)) => {
                walk.computed(spot, level, stored(), self.eval(formula, record))
            }
            (Rule::Index(TableIndex { table, none }), _) => {
                walk.index(spot, level, stored(), *none, &self.format[*table].name, self.table_len(*table));
            }
            _ => walk.rule(spot, level, false, self.found(id, record), &id.expectation(self.format, rule)),
        }
    }
}

/// Whether an index is the one that means none, or names one of a table's `len` records.
pub fn names(index: TableIndex, len: usize, value: i64) -> bool {
    Some(value) == index.none || (0..len as i64).contains(&value)
}

/// Whether a field of floats stores a literal, as it would be written.
fn same_bits(stored: &Value, literal: &Value, ty: FieldType) -> bool {
    match (stored, literal, ty) {
        (Value::List(a), Value::List(b), _) => a.iter().zip(b.iter()).all(|(a, b)| same_bits(&a, &b, ty)),
        (Value::Float(a), b, FieldType::Scalar(Scalar::F32) | FieldType::Array(Scalar::F32, _)) => {
            (*a as f32).to_bits() == (b.as_float() as f32).to_bits()
        }
        (Value::Float(a), b, _) => a.to_bits() == b.as_float().to_bits(),
        (a, b, _) => a == b,
    }
}
