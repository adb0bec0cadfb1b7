//! Where a link starts, how far it runs and where the writer puts it.

use super::content::element_type;
use super::declare::Member;
use super::formula::Scope;
use super::words::snake_case;
use super::{Resolver, given, optional};
use crate::raw::{self, Text};
use crate::{
    Base, Code, Element, Expr, ExprKind, FieldId, Formula, Function, Linear, LinkId, Operator, Origin, Position,
    RecordId, SectionId, Shape, Type, syntax,
};

impl raw::Link {
    fn is_pool(&self) -> bool {
        self.pool == Some(true)
    }

    /// Whether a key puts it outside its record.
    pub(super) fn is_elsewhere(&self) -> bool {
        self.at.is_some() || self.after.is_some() || self.first.is_some() || self.is_pool()
    }
}

/// The keys that say how far a link, or a case of one, runs.
pub(super) struct Extent<'k> {
    pub count: &'k Option<Text>,
    pub size: &'k Option<Text>,
    pub until: &'k Option<Text>,
}

impl Resolver<'_> {
    pub(super) fn link_position(&self, id: LinkId) -> Option<Position> {
        let link = self.declared_link(id);
        let (at, raw) = (&link.at, link.raw);
        if let Some(index) = link.field {
            return Some(Position::Field(FieldId { record: id.record, index }));
        }
        self.at_most_one(at, &[given!(raw; at, after, first).as_slice(), &[("pool", raw.is_pool())]].concat());
        if let Some(text) = &raw.at {
            return self.pointed_position(id, text);
        }
        self.forbid(at, given!(raw; from, absent, in_pool, empty, end, shared), "only for a link with `at`");
        if let Some(name) = &raw.after {
            let before = self.link_named(id.record, name, &at.key("after"))?;
            if before >= id {
                return self.fail(
                    Code::BadLink,
                    &at.key("after"),
                    format!("`{name}` is not an earlier link"),
                    "list that link before this one",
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

    /// The position of a link with `at`.
    fn pointed_position(&self, id: LinkId, text: &str) -> Option<Position> {
        let link = self.declared_link(id);
        let (at, raw) = (&link.at, link.raw);
        let base = raw.from.as_ref().map_or(Some(Base::File), |from| self.base(id.record, from, &at.key("from")))?;
        let Linear { field, scale, bias } = if self.is_expression(id.record, text) {
            let offset = self.checked(&Scope::of(id.record), &at.key("at"), text, Some(&Type::Int), 0)?.formula;
            let is_free = |linear: &Linear| match self.declared_row(linear.field).written {
                super::declare::Written::Field(row) => row.value.is_none() && row.computed.is_none(),
                _ => false,
            };
            let Some(linear) = offset.expr.linear(id.record).filter(is_free) else {
                self.forbid(at, given!(raw; absent, in_pool, empty, shared), "only for an offset that one field holds");
                let text = raw.from.as_ref().map_or(offset.text.clone(), |from| format!("{from} + {}", offset.text));
                return Some(Position::Pinned(Formula {
                    expr: self.base_offset(id.record, &base).plus(offset.expr),
                    text,
                }));
            };
            linear
        } else {
            Linear { field: self.integer_field(id.record, text, &at.key("at"))?, scale: 1, bias: None }
        };
        let biased = |bias: Expr| {
            let text = format!("the offset `{}` without `{}`", text.trim(), self.declared_row(field).name);
            Base::Other(Formula {
                text: bias.as_int().filter(|_| base == Base::File).map_or(text, |bias| bias.to_string()),
                expr: self.base_offset(id.record, &base).plus(bias),
            })
        };
        let base = bias.map_or(base.clone(), biased);
        let ty = self.declared_row(field).stored?.ty.integer()?;
        let absent = optional(at, "absent", &raw.absent, |value, at| self.integer(value, ty, at));
        Some(Position::At { field, base, scale, absent })
    }

    /// Whether the text of a key that takes a name or an expression is more than the label of a field or a section.
    fn is_expression(&self, record: RecordId, text: &str) -> bool {
        let name = snake_case(text);
        match self.records[record.0].members.get(&name) {
            Some(Member::Field(_)) if !text.contains(['+', '*', '(', '.', '[']) => false,
            Some(_) => true,
            None => {
                let is_label = text.chars().all(|letter| letter.is_alphanumeric() || [' ', '_'].contains(&letter));
                !is_label
                    || text.contains(" then ")
                    || syntax::integer(text).is_some()
                    || self.constants.contains_key(&name)
            }
        }
    }

    fn base(&self, record: RecordId, text: &str, at: &Origin) -> Option<Base> {
        let name = snake_case(text);
        let other =
            |text: &str| Some(Base::Other(self.checked(&Scope::of(record), at, text, Some(&Type::Int), 0)?.formula));
        match name.as_str() {
            "file" => Some(Base::File),
            "record" => Some(Base::Record),
            _ if let Some((index, _, (_, section))) = self.sections.get_full(&name) => match section.start {
                Some(_) => Some(Base::Section(self.listed_section(index))),
                None => {
                    let help = "give the section a `start`, or measure from `file` or `record`";
                    self.fail(Code::BadLink, at, format!("no field says where `{text}` starts"), help)
                }
            },
            "parent" => match self.parent_of(self.this(record)) {
                Ok(parent) => {
                    let expr = Expr::call(Function::Start, [parent], Type::Int);
                    Some(Base::Other(Formula { expr, text: "start(parent)".into() }))
                }
                Err(why) => self.fail(Code::BadLink, at, why, "measure from `file`, `record` or a section"),
            },
            _ if self.is_expression(record, text) => other(text),
            _ if self.records[record.0].members.contains_key(&name) => other(&name),
            _ => self.position(&self.sections, "entry of `layout.sections` called", text, at).and(None),
        }
    }

    /// The record in scope.
    pub(super) fn this(&self, record: RecordId) -> Expr {
        Expr::new(if record == self.root { ExprKind::File } else { ExprKind::This }, Type::Record(record))
    }

    /// The offset of a base in the file.
    fn base_offset(&self, record: RecordId, base: &Base) -> Expr {
        match base {
            Base::File => Expr::int(0),
            Base::Record => Expr::call(Function::Start, [self.this(record)], Type::Int),
            Base::Other(offset) => offset.expr.clone(),
            Base::Section(section) => {
                let (at, raw) = &self.sections[section.0 - self.listed_section(0).0];
                let start = raw.start.as_ref().and_then(|name| self.integer_field(self.root, name, &at.key("start")));
                start.map_or(Expr::int(0), |start| self.this(self.root).integer_field(start))
            }
        }
    }

    pub(super) fn shape(&self, id: LinkId, position: Option<&Position>) -> Option<Shape> {
        let link = self.declared_link(id);
        let (at, raw) = (&link.at, link.raw);
        let is_to_next = raw.size.as_ref().is_some_and(|size| snake_case(size) == "to_next");
        let end = [("end", raw.end.is_some() && !is_to_next)];
        self.at_most_one(at, &[given!(raw; count, size, until, in_pool).as_slice(), &end].concat());
        if raw.has_tail() {
            self.forbid(at, given!(raw; count, until, in_pool), "not for a link with a `terminator` or `pad_with`");
            if raw.size.is_none() && raw.end.is_none() {
                return Some(Shape::Terminated);
            }
        }
        if raw.in_pool.is_some() {
            return self.root_link(at, "in_pool", &raw.in_pool).map(Shape::Pooled);
        }
        let shape = if is_to_next || raw.end.is_some() {
            Shape::Size(self.size_up_to(id, position?, is_to_next)?)
        } else {
            let extent = Extent { count: &raw.count, size: &raw.size, until: &raw.until };
            self.extent_of(id, at, self.plain_element(id).unwrap_or(&Element::Bytes), extent)?
        };
        let has_record = matches!(self.plain_element(id), Some(Element::Record(_)));
        let is_single = raw.single == Some(true) || raw.has_tail() && has_record;
        Some(match shape {
            Shape::Size(size) if is_single => Shape::Within(Some(size)),
            Shape::Rest if is_single => Shape::Within(None),
            shape => shape,
        })
    }

    /// The shape that `count`, `size` or `until` gives to some `element`.
    pub(super) fn extent_of(&self, id: LinkId, at: &Origin, element: &Element, keys: Extent) -> Option<Shape> {
        let scope = Scope::of(id.record);
        if keys.size.as_ref().is_some_and(|size| size.trim().eq_ignore_ascii_case("rest")) {
            return Some(Shape::Rest);
        }
        let Some(until) = keys.until else {
            let count = self.quantity(&scope, at, "count", keys.count).map(Shape::Count);
            return count
                .or_else(|| self.quantity(&scope, at, "size", keys.size).map(Shape::Size))
                .or(Some(Shape::One));
        };
        let stored = match *element {
            Element::Scalar(ty) | Element::Narrow(ty, _) | Element::Array(ty, _) => Some(ty),
            Element::Record(_) => None,
            _ if self.plain_element(id).is_none() => return None,
            _ => {
                let message = "only a list of records or numbers can end at a condition";
                return self.fail(Code::BadLink, &at.key("until"), message, "for text and bytes, use `terminator`");
            }
        };
        let scope = scope.with_it(element_type(element, id), stored.filter(|ty| ty.is_float()));
        Some(Shape::Until(self.formula(&scope, &at.key("until"), until, &Type::Bool)))
    }

    /// The size of a link that runs to its `end`, or up to where the same link of the next record starts.
    fn size_up_to(&self, id: LinkId, position: &Position, is_to_next: bool) -> Option<Formula> {
        let link = self.declared_link(id);
        let at = &link.at.key(if is_to_next { "size" } else { "end" });
        let this = self.this(id.record);
        let start = match position {
            Position::At { field, base, scale, .. } => {
                self.base_offset(id.record, base).plus(this.clone().integer_field(*field).times(*scale))
            }
            Position::Pinned(start) => start.expr.clone(),
            _ => return self.fail(Code::BadLink, at, "this needs an offset to start at", "add `at`, or give a `size`"),
        };
        let mut end = self.quantity(&Scope::of(id.record), &link.at, "end", &link.raw.end);
        if let Position::At { base, .. } = position
            && link.raw.from.is_some()
        {
            end = end.map(|end| Formula { expr: self.base_offset(id.record, base).plus(end.expr), ..end });
        }
        let end =
            end.unwrap_or(Formula { expr: Expr::call(Function::FileSize, [], Type::Int), text: "file_size()".into() });
        if !is_to_next {
            return Some(Formula {
                expr: end.expr.binary(Operator::Sub, start, Type::Int),
                text: format!("up to {}", end.text),
            });
        }
        let (&[holder], Ok(parent)) = (self.holders(id.record), self.parent_of(this.clone())) else {
            return self.fail(Code::BadLink, at, "this record is not in exactly one list", "give a `size` or an `end`");
        };
        let list_type = self.link_type(holder).filter(|ty| matches!(ty, Type::List(_)));
        let list_type =
            list_type.or_else(|| self.fail(Code::BadLink, at, "this record is in no list", "give an `end`"))?;
        let list = Expr::new(ExprKind::Link(parent.into(), holder), list_type);
        let index = Expr::call(Function::Position, [this.clone()], Type::Int).plus(Expr::int(1));
        let next = Expr::new(ExprKind::Element(list.clone().into(), index.clone().into()), this.ty);
        let next_start = start.replace(&|part| (part.kind == ExprKind::This).then(|| next.clone()));
        let has_next = index.binary(Operator::Lt, Expr::call(Function::Len, [list], Type::Int), Type::Bool);
        let expr = has_next.choose(next_start, end.expr).binary(Operator::Sub, start, Type::Int);
        Some(Formula { expr, text: format!("up to the next, or to {}", end.text) })
    }

    pub(super) fn link_section(&self, id: LinkId) -> Option<SectionId> {
        let link = self.declared_link(id);
        let (at, raw) = (&link.at, link.raw);
        if let Some(whole) = self.whole_of(id) {
            self.forbid(at, given!(raw; section, align, pad, empty), "not for a part of a table or a pool");
            return whole.filter(|whole| self.whole_of(*whole).is_none()).and_then(|whole| self.link_section(whole));
        }
        if raw.is_elsewhere() {
            let name = self.needed(at, "section", &raw.section)?;
            return self
                .position(&self.sections, "entry of `layout.sections` called", name, &at.key("section"))
                .map(|index| self.listed_section(index));
        }
        self.forbid(at, given!(raw; section), "only for a link with `at`, `after` or `pool`");
        if id.record != self.root || link.field.is_some() {
            self.forbid(
                at,
                given!(raw; align, pad),
                "not for inline data outside the root; add a row of `padding` instead",
            );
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
