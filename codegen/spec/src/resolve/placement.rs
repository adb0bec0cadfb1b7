//! Where a link starts, how far it runs and where the writer puts it.

use super::formula::Scope;
use super::words::snake_case;
use super::{Resolver, given, optional};
use crate::{Base, Code, Element, FieldId, LinkId, Origin, Position, RecordId, SectionId, Shape, Type, raw};

impl raw::Link {
    fn is_pool(&self) -> bool {
        self.pool == Some(true)
    }

    pub(super) fn is_inline(&self) -> bool {
        self.at.is_none() && self.after.is_none() && self.first.is_none() && !self.is_pool()
    }
}

impl Resolver<'_> {
    pub(super) fn link_position(&self, id: LinkId) -> Option<Position> {
        let link = self.declared_link(id);
        let (at, raw) = (&link.at, link.raw);
        self.at_most_one(at, &[given!(raw; at, after, first).as_slice(), &[("pool", raw.is_pool())]].concat());
        if let Some(name) = &raw.at {
            let field = self.integer_field(id.record, name, &at.key("at"))?;
            let ty = self.declared_row(field).stored?.ty.integer()?;
            let base = raw.from.as_ref().map_or(Some(Base::File), |name| self.base(name, &at.key("from")))?;
            let absent = optional(at, "absent", &raw.absent, |value, at| self.integer(value, ty, at));
            return Some(Position::At { field, base, absent });
        }
        self.forbid(at, given!(raw; from, absent, in_pool, empty), "only for a link with `at`");
        if let Some(name) = &raw.after {
            let before = self.link_named(id.record, name, &at.key("after"))?;
            if before >= id {
                return self.fail(
                    Code::BadLink,
                    &at.key("after"),
                    format!("`{name}` is not an earlier link"),
                    "move it up",
                );
            }
            Some(Position::After(before))
        } else if let Some(name) = &raw.first {
            self.needed(at, "count", &raw.count)?;
            self.integer_field(id.record, name, &at.key("first")).map(Position::Range)
        } else if raw.is_pool() {
            self.needed(at, "until", &raw.until).map(|_| Position::Pool)
        } else {
            Some(Position::Inline)
        }
    }

    fn base(&self, name: &str, at: &Origin) -> Option<Base> {
        match snake_case(name).as_str() {
            "file" => Some(Base::File),
            "record" => Some(Base::Record),
            _ => {
                let index = self.position(&self.sections, "section", name, at)?;
                if self.sections[index].1.start.is_none() {
                    let help = "give the section a `start`, or measure from `file` or `record`";
                    return self.fail(Code::BadLink, at, format!("no field says where `{name}` starts"), help);
                }
                Some(Base::Section(self.listed_section(index)))
            }
        }
    }

    pub(super) fn shape(&self, id: LinkId) -> Option<Shape> {
        let link = self.declared_link(id);
        let (at, raw, scope) = (&link.at, link.raw, Scope::of(id.record));
        self.at_most_one(at, given!(raw; count, size, until, in_pool));
        if raw.size.as_ref().is_some_and(|size| size.trim().eq_ignore_ascii_case("rest")) {
            Some(Shape::Rest)
        } else if let Some(until) = &raw.until {
            let at = at.key("until");
            let Element::Record(record) = self.plain_element(id)? else {
                return self.fail(
                    Code::BadLink,
                    &at,
                    "only a list of records can end at a condition",
                    "put the value in a record",
                );
            };
            Some(Shape::Until(self.formula(&scope.with_it(Type::Record(*record)), &at, until, &Type::Bool)))
        } else if raw.in_pool.is_some() {
            self.root_link(at, "in_pool", &raw.in_pool).map(Shape::Pooled)
        } else {
            let count = self.quantity(&scope, at, "count", &raw.count).map(Shape::Count);
            count.or_else(|| self.quantity(&scope, at, "size", &raw.size).map(Shape::Size)).or(Some(Shape::One))
        }
    }

    pub(super) fn link_section(&self, id: LinkId) -> Option<SectionId> {
        let link = self.declared_link(id);
        let (at, raw) = (&link.at, link.raw);
        if let Some(whole) = self.whole_of(id) {
            self.forbid(at, given!(raw; section, align, pad, empty), "not for a part of a table or a pool");
            return whole.filter(|whole| self.whole_of(*whole).is_none()).and_then(|whole| self.link_section(whole));
        }
        if !raw.is_inline() {
            let name = self.needed(at, "section", &raw.section)?;
            return self
                .position(&self.sections, "section", name, &at.key("section"))
                .map(|index| self.listed_section(index));
        }
        self.forbid(at, given!(raw; section), "only for a link with `at`, `after` or `pool`");
        if id.record != self.root {
            self.forbid(at, given!(raw; align, pad), "not for an inline link of this record; add a link of `padding`");
            return None;
        }
        Some(SectionId(1 + self.inline_root_links.partition_point(|index| *index < id.index)))
    }

    pub(super) fn listed_section(&self, index: usize) -> SectionId {
        SectionId(1 + self.inline_root_links.len() + index)
    }

    /// A field that holds an offset, an index or a size.
    pub(super) fn integer_field(&self, record: RecordId, name: &str, at: &Origin) -> Option<FieldId> {
        let field = self.field_named(record, name, at)?;
        if self.declared_row(field).stored?.ty.integer().is_none() {
            return self.fail(
                Code::TypeMismatch,
                at,
                format!("`{name}` is not an integer"),
                "give it a type such as `u32`",
            );
        }
        Some(field)
    }
}
