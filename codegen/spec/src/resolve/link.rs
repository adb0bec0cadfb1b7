//! A link, put together from where it is and what it holds.

use super::formula::Scope;
use super::{Resolver, doc, given, optional};
use crate::raw;
use crate::{Element, Field, FieldId, Link, LinkId, Origin, Position, Rating, Shape};

impl Resolver<'_> {
    /// `fields` are those of its record, and `earlier` the links before it.
    pub(super) fn link(&self, id: LinkId, fields: &[Field], earlier: &[Link]) -> Link {
        let declared = self.declared_link(id);
        let (at, raw, scope) = (&declared.at, declared.raw, Scope::of(id.record));
        let position = self.link_position(id);
        let shape = self.shape(id, position.as_ref());
        let element = self.element(id, shape.as_ref().unwrap_or(&Shape::One));
        if position.is_none() || shape.is_none() || element.is_none() {
            self.report.taint(at);
        }
        let (position, shape) = (position.unwrap_or(Position::Inline), shape.unwrap_or(Shape::One));
        let inherited = || inherited_rating(id, &position, &shape, fields, earlier).cloned();
        let integer = match element {
            Some(Element::Scalar(ty) | Element::Narrow(ty, _)) => Some(ty).filter(|ty| !ty.is_float()),
            _ => None,
        };
        if let Some(element) = &element {
            self.forbid_for(element, integer.is_some(), raw, at);
            self.check_argument_names(element, at, &raw.with);
        }
        let computed = element.as_ref().and_then(|element| self.computed(id, element));
        let element = element.unwrap_or(Element::Bytes);
        Link {
            name: declared.name.clone(),
            doc: doc(&raw.doc),
            when: self.condition(&scope, at, "when", &raw.when),
            rating: self.own_rating(raw.rated(), at).or_else(inherited).unwrap_or_else(|| self.unrated()),
            position,
            tail: self.tail(at, raw, &shape, &element),
            shape,
            row: declared.row.clone(),
            arguments: self.arguments(id.record, &element, &[(at, &raw.with)]),
            element,
            big_endian: self.byte_order(at, &raw.byte_order),
            is_shared: raw.shared == Some(true),
            section: self.link_section(id),
            align: self.quantity(&scope, at, "align", &raw.align),
            pad: self.quantity(&scope, at, "pad", &raw.pad),
            empty_at_section_start: optional(at, "empty", &raw.empty, |word, at| {
                self.word(&[("section_start", ())], word, at)
            })
            .is_some(),
            owns: self.root_link(at, "owns", &raw.owns),
            is_owned_table: false,
            index: integer.and_then(|ty| self.table_index(id.record, at, &raw.index, &raw.none, ty)),
            packing: raw.is_packed().then(|| self.packing(id.record, at, raw)),
            computed,
            held_format: self.held_format(at, raw),
            holds_file: raw.holds.is_some(),
            named_by: optional(at, "named_by", &raw.named_by, |name, at| self.link_named(id.record, name, at)),
            origin: at.clone(),
        }
    }

    /// Reports the keys that do not go with what the link holds.
    fn forbid_for(&self, element: &Element, integers: bool, raw: &raw::Link, at: &Origin) {
        let rules: [(bool, &[_], _); 12] = [
            (
                matches!(element, Element::Record(_)) && (raw.size.is_some() || raw.end.is_some()),
                given!(raw; single),
                "only for a record with a `size`",
            ),
            (
                matches!(element, Element::Text(_) | Element::Bytes | Element::Record(_)),
                given!(raw; terminator, pad_with),
                "only for `text`, `bytes` or one record",
            ),
            (raw.size.is_some() || raw.end.is_some(), given!(raw; pad_with), "only for a link with a `size`"),
            (raw.terminator.is_some(), given!(raw; terminator_is), "only for a link with a `terminator`"),
            (integers, given!(raw; index, none, width), "only for integers"),
            (integers || raw.first.is_some(), given!(raw; owns), "only for integers, or with `first`"),
            (matches!(element, Element::Text(_)), given!(raw; encoding), "only for `text`"),
            (matches!(element, Element::Union(_)), given!(raw; on), "only for `cases`"),
            (*element == Element::Bytes, given!(raw; codec, xor, chunks, holds), "only for `bytes`"),
            (raw.is_packed(), given!(raw; decoded_size), "only for a link with a `codec`"),
            (raw.codec.is_some(), given!(raw; level, rewrite), "only for a link with a `codec`"),
            (raw.holds.is_some(), given!(raw; named_by), "only for a link that `holds: file`"),
        ];
        rules.into_iter().filter(|(allowed, ..)| !allowed).for_each(|(_, keys, unless)| self.forbid(at, keys, unless));
        self.at_most_one(at, given!(raw; owns, index));
    }

    /// The format that `holds` names.
    pub(super) fn held_format(&self, at: &Origin, raw: &raw::Link) -> Option<String> {
        let name = raw.holds.as_deref().map(str::trim).filter(|name| !name.eq_ignore_ascii_case("file"))?;
        self.check_id(name, &at.key("holds"));
        Some(name.to_owned())
    }

    pub(super) fn root_link(&self, at: &Origin, key: &str, name: &Option<raw::Text>) -> Option<LinkId> {
        optional(at, key, name, |name, at| self.link_named(self.root, name, at))
    }

    /// The table or the pool that a link is a part of, if it says so.
    pub(super) fn whole_of(&self, id: LinkId) -> Option<Option<LinkId>> {
        let link = self.declared_link(id);
        match link.raw {
            raw::Link { first: Some(_), owns, .. } => {
                Some(self.needed(&link.at, "owns", owns).and_then(|_| self.root_link(&link.at, "owns", owns)))
            }
            raw::Link { in_pool: pool @ Some(_), .. } => Some(self.root_link(&link.at, "in_pool", pool)),
            _ => None,
        }
    }
}

/// The rating of the field that locates or counts a link, or else of the link that it follows.
fn inherited_rating<'r>(
    id: LinkId,
    position: &Position,
    shape: &Shape,
    fields: &'r [Field],
    earlier: &'r [Link],
) -> Option<&'r Rating> {
    let own = |field: FieldId| (field.record == id.record).then(|| &fields[field.index].rating);
    let lowest = |formula: &crate::Formula| {
        formula.expr.descendants().filter_map(|expr| own(expr.as_field()?)).min_by_key(|rating| rating.level)
    };
    let counted = shape.length().and_then(lowest);
    match position {
        Position::At { field, .. } | Position::Range(field) | Position::Field(field) => own(*field),
        Position::Pinned(start) => lowest(start).or(counted),
        Position::After(link) => counted.or(earlier.get(link.index).map(|link| &link.rating)),
        Position::Inline | Position::Pool => counted,
    }
}
