//! What a link holds.

use super::formula::Scope;
use super::words::{self, snake_case};
use super::{Resolver, doc, given, optional};
use crate::diagnostic::Focus;
use crate::raw::{self, Value};
use crate::{
    Case, Code, Element, Field, FieldId, FieldType, Formula, Link, LinkId, Origin, Packing, Position, Rating, Rewrite,
    Shape, Type,
};

impl Resolver<'_> {
    /// `fields` are those of its record, and `earlier` the links before it.
    pub(super) fn link(&self, id: LinkId, fields: &[Field], earlier: &[Link]) -> Link {
        let declared = self.declared_link(id);
        let (at, raw, scope) = (&declared.at, declared.raw, Scope::of(id.record));
        let (position, shape, element) = (self.link_position(id), self.shape(id), self.element(id));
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
        }
        Link {
            name: declared.name.clone(),
            doc: doc(&raw.doc),
            when: self.condition(&scope, at, "when", &raw.when),
            rating: self.own_rating(raw.rated(), at).or_else(inherited).unwrap_or_else(|| self.unrated()),
            position,
            shape,
            element: element.unwrap_or(Element::Bytes),
            section: self.link_section(id),
            align: self.quantity(&scope, at, "align", &raw.align),
            pad: self.quantity(&scope, at, "pad", &raw.pad),
            empty_at_section_start: optional(at, "empty", &raw.empty, |word, at| {
                self.word(&[("section_start", ())], word, at)
            })
            .is_some(),
            owns: self.root_link(at, "owns", &raw.owns),
            is_owned_table: false,
            index: integer.and_then(|ty| self.table_index(at, &raw.index, &raw.none, ty)),
            packing: self.packing(id),
            holds_file: optional(at, "holds", &raw.holds, |word, at| self.word(&[("file", ())], word, at)).is_some(),
            named_by: optional(at, "named_by", &raw.named_by, |name, at| self.link_named(id.record, name, at)),
            origin: at.clone(),
        }
    }

    /// Reports the keys that do not go with what the link holds.
    fn forbid_for(&self, element: &Element, integers: bool, raw: &raw::Link, at: &Origin) {
        let rules: [(bool, &[_], _); 7] = [
            (integers, given!(raw; index, none, width), "only for integers"),
            (integers || raw.first.is_some(), given!(raw; owns), "only for integers, or with `first`"),
            (matches!(element, Element::Text(_)), given!(raw; encoding), "only for `text`"),
            (matches!(element, Element::Union(_)), given!(raw; on), "only for `cases`"),
            (*element == Element::Bytes, given!(raw; codec, holds), "only for `bytes`"),
            (raw.codec.is_some(), given!(raw; decoded_size, rewrite), "only for a link with a `codec`"),
            (raw.holds.is_some(), given!(raw; named_by), "only for a link that `holds: file`"),
        ];
        rules.into_iter().filter(|(allowed, ..)| !allowed).for_each(|(_, keys, unless)| self.forbid(at, keys, unless));
        self.at_most_one(at, given!(raw; owns, index));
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

    /// What a link holds, as far as that can be told without reading an expression.
    pub(super) fn plain_element(&self, id: LinkId) -> Option<&Element> {
        let link = self.declared_link(id);
        let (at, raw) = (&link.at, link.raw);
        let resolve = || {
            self.at_most_one(at, given!(raw; first, in_pool, of, cases));
            match (self.whole_of(id), &raw.cases) {
                (Some(whole), _) if self.whole_of(whole?).is_some() => {
                    self.fail(Code::BadTable, at, "this is a part of a part", "name the table or the pool itself")
                }
                (Some(whole), _) => match self.plain_element(whole?)? {
                    Element::Record(record) => Some(Element::Record(*record)),
                    _ => self.fail(
                        Code::BadTable,
                        at,
                        "this is a part of a link that holds no records",
                        "name a table or a pool",
                    ),
                },
                (None, Some(cases)) => {
                    let case = |(name, (origin, raw)): (String, (Origin, &raw::Case))| {
                        let element = self.of(&raw.of, &origin.key("of"))?;
                        Some(Case { name, doc: doc(&raw.doc), when: None, element, origin })
                    };
                    let cases: Vec<_> = self.by_name([(at.key("cases"), cases)]).into_iter().map(case).collect();
                    cases.into_iter().collect::<Option<_>>().map(Element::Union)
                }
                (None, None) => self.of(self.needed(at, "of", &raw.of)?, &at.key("of")),
            }
        };
        link.element.get_or_init(resolve).as_ref()
    }

    fn of(&self, text: &str, at: &Origin) -> Option<Element> {
        let name = snake_case(text);
        match (words::field_type(text), name.as_str()) {
            (Some(FieldType::Scalar(ty)), _) => Some(Element::Scalar(ty)),
            (Some(FieldType::Array(ty, lanes)), _) => Some(Element::Array(ty, lanes)),
            (Some(FieldType::Bytes), _) => Some(Element::Bytes),
            (Some(_), _) => {
                self.fail(Code::BadLink, at, format!("a link cannot hold `{text}`"), "use `u8`, `bytes` or `text`")
            }
            (None, "text") => Some(Element::Text(None)),
            (None, "padding") => Some(Element::Padding),
            (None, _) if self.records.contains_key(&name) => self.record_named(&name, at).map(Element::Record),
            (None, _) => {
                let types = words::field_types().map(|(name, _)| name).chain(["text", "padding"]);
                let known = self.records.keys().map(String::as_str).chain(types.collect::<Vec<&str>>());
                self.report.unknown(Focus::Value, at, "record or type", text, known);
                None
            }
        }
    }

    fn element(&self, id: LinkId) -> Option<Element> {
        let link = self.declared_link(id);
        let (at, raw, scope) = (&link.at, link.raw, Scope::of(id.record));
        Some(match self.plain_element(id)?.clone() {
            Element::Scalar(ty) => self
                .quantity(&scope, at, "width", &raw.width)
                .map_or(Element::Scalar(ty), |bits| Element::Narrow(ty, bits)),
            Element::Text(_) => Element::Text(optional(at, "encoding", &raw.encoding, |word, at| {
                self.word(&words::ENCODINGS, word, at)
            })),
            Element::Union(mut cases) => {
                let on = raw.on.as_ref().map(|text| self.checked(&scope, &at.key("on"), text, None, 0));
                let on = on.map_or(Some(None), |on| Some(Some(on?.formula)))?;
                for case in &mut cases {
                    let raw = &raw.cases.as_ref()?[case.origin.path.last()?];
                    case.when = self.case_condition(&scope, on.as_ref(), raw, &case.origin);
                }
                Element::Union(cases)
            }
            element => element,
        })
    }

    fn case_condition(&self, scope: &Scope, on: Option<&Formula>, raw: &raw::Case, at: &Origin) -> Option<Formula> {
        self.at_most_one(at, given!(raw; when, is));
        match (on, &raw.is) {
            (Some(on), Some(Value::List(values))) => self.one_of(on, values, &at.key("is")),
            (Some(on), Some(value)) => self.one_of(on, std::slice::from_ref(value), &at.key("is")),
            _ => {
                self.forbid(at, given!(raw; is), "only for a link with `on`");
                self.condition(scope, at, "when", &raw.when)
            }
        }
    }

    fn packing(&self, id: LinkId) -> Option<Packing> {
        let link = self.declared_link(id);
        let (at, raw) = (&link.at, link.raw);
        raw.codec.as_ref()?;
        let rewrite = |raw: &raw::Rewrite, at: &Origin| {
            let set = |(name, value): (&String, _)| {
                let at = at.key("set").key(name);
                let field = self.field_named(id.record, name, &at)?;
                Some((field, self.literal(value, self.declared_row(field).stored?, &at)?))
            };
            let fields = raw.set.iter().filter_map(set).collect();
            Some(Rewrite { codec: self.word(&words::CODECS, &raw.r#use, &at.key("use"))?, fields })
        };
        Some(Packing {
            codec: self.choice(id.record, &at.key("codec"), &raw.codec, &words::CODECS),
            decoded_size: optional(at, "decoded_size", &raw.decoded_size, |name, at| {
                self.integer_field(id.record, name, at)
            }),
            rewrite: optional(at, "rewrite", &raw.rewrite, rewrite),
        })
    }

    /// The type that a link has in expressions.
    pub(super) fn link_type(&self, id: LinkId) -> Option<Type> {
        let link = self.declared_link(id);
        let raw = link.raw;
        let holder = if raw.owns.is_some() { self.root_link(&link.at, "owns", &raw.owns)? } else { id };
        let many = given!(raw; count, size, until, in_pool, owns).iter().any(|(_, given)| *given);
        Some(match element_type(self.plain_element(holder)?, holder) {
            whole @ (Type::Bytes | Type::Text | Type::Union(_)) => whole,
            element if many => Type::List(element.into()),
            element => element,
        })
    }
}

/// The type of one element of `link`.
pub(super) fn element_type(element: &Element, link: LinkId) -> Type {
    match element {
        Element::Scalar(ty) | Element::Narrow(ty, _) => FieldType::Scalar(*ty).value_type(),
        Element::Array(ty, lanes) => FieldType::Array(*ty, *lanes).value_type(),
        Element::Bytes | Element::Padding => Type::Bytes,
        Element::Text(_) => Type::Text,
        Element::Record(record) => Type::Record(*record),
        Element::Union(_) => Type::Union(link),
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
    let counted = match shape {
        Shape::Count(extent) | Shape::Size(extent) => {
            extent.expr.descendants().filter_map(|expr| own(expr.as_field()?)).min_by_key(|rating| rating.level)
        }
        _ => None,
    };
    match position {
        Position::At { field, .. } | Position::Range(field) => own(*field),
        Position::After(link) => counted.or(earlier.get(link.index).map(|link| &link.rating)),
        Position::Inline | Position::Pool => counted,
    }
}
