//! Links that the writer works out.

use super::formula::Scope;
use super::words::snake_case;
use super::{Resolver, each, given};
use crate::raw::{self, Either};
use crate::{Cell, Code, Computed, ComputedTable, Element, ExprKind, LinkId, Origin, RecordId, Type};

impl Resolver<'_> {
    pub(super) fn computed(&self, id: LinkId, element: &Element) -> Option<Computed> {
        let link = self.declared_link(id);
        let at = link.at.key("computed");
        let written = link.raw.computed.as_ref()?;
        let excluded = given!(link.raw; absent, pad_with, owns, pool, in_pool, until, single, shared);
        self.forbid(&link.at, excluded, "not for a computed link");
        match (written, element) {
            (Either::Short(text), Element::Text(_)) => {
                let original = self.checked(&Scope::of(id.record), &at, text, Some(&Type::Text), 0)?.formula;
                match original.expr.kind {
                    ExprKind::Link(..) => Some(Computed::Copy(original)),
                    _ => self.fail(Code::BadLink, &at, "computed text is a copy of other text", "name that text"),
                }
            }
            (Either::Long(table), Element::Record(record)) if link.raw.count.is_some() || link.raw.size.is_some() => {
                self.computed_table(id.record, *record, table, &at).map(Computed::Table)
            }
            _ => {
                let help = "for text, name the text that it copies; for a list of records, give `over` and `set`";
                self.fail(Code::BadLink, &at, "`computed` does not fit what this link holds", help)
            }
        }
    }

    fn computed_table(
        &self,
        owner: RecordId,
        record: RecordId,
        raw: &raw::ComputedTable,
        at: &Origin,
    ) -> Option<ComputedTable> {
        self.plain_sizes(record, at)?;
        self.forbid(
            &self.records[record.0].at,
            given!(self.records[record.0].raw; byte_order),
            "not for a computed table",
        );
        let over = self.checked(&Scope::of(owner), &at.key("over"), &raw.over, None, 0)?.formula;
        let Type::List(element) = &over.expr.ty else {
            return self.fail(Code::TypeMismatch, &at.key("over"), "this is not a list", "name a link with a `count`");
        };
        let scope = Scope::of(owner).with_it((**element).clone(), None);
        self.at_most_one(at, given!(raw; group_by, sort_by));
        if raw.group_by.is_some() || raw.groups.is_some() {
            self.needed(at, "group_by", &raw.group_by).and(self.needed(at, "groups", &raw.groups))?;
        }
        let sort_keys = raw.sort_by.iter().flat_map(|keys| each(keys, &at.key("sort_by")));
        let mut values = Vec::from_iter(sort_keys.map(|(at, key)| self.formula(&scope, &at, key, &Type::Int)));
        values.extend(self.quantity(&scope, at, "group_by", &raw.group_by));
        let keys = values.len();

        let mut cells =
            Vec::from_iter((0..self.records[record.0].rows.len()).map(|index| self.constant_cell(record, index)));
        for (name, text) in &raw.set {
            let at = at.key("set").key(name);
            let field = self.field_named(record, name, &at)?;
            cells[field.index] = Some(match snake_case(text).as_str() {
                _ if raw.groups.is_some() => self.word(
                    &[("count", Cell::Count), ("first", Cell::First), ("position", Cell::Position)],
                    text,
                    &at,
                )?,
                "position" => Cell::Position,
                _ => {
                    values.push(self.formula(&scope, &at, text, &Type::Int));
                    Cell::Value(values.len() - 1)
                }
            });
        }
        let needed =
            |(cell, row): (Option<Cell>, &super::declare::Row)| self.needed(&at.key("set"), &row.name, &cell).copied();
        let cells = cells.into_iter().zip(&self.records[record.0].rows).map(needed).collect::<Option<_>>()?;
        let groups = self.quantity(&Scope::of(owner), at, "groups", &raw.groups);
        Some(ComputedTable { over, values, keys, groups, cells })
    }

    /// The cell of a field that has a `value`.
    fn constant_cell(&self, record: RecordId, index: usize) -> Option<Cell> {
        let declared = &self.records[record.0];
        let row = &declared.rows[index];
        let value = declared.raw.fields.get(index)?.value.as_ref()?;
        Some(Cell::Constant(self.literal(value, row.stored?, &row.at.key("value"))?.as_int()))
    }
}
