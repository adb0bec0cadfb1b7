//! What a link holds.

use super::formula::Scope;
use super::placement::Extent;
use super::words::{self, snake_case};
use super::{Resolver, doc, given, optional};
use crate::diagnostic::Focus;
use crate::raw::{self, Value};
use crate::{Case, Code, Coding, Element, Expr, FieldType, Formula, LinkId, Origin, Shape, Type};

impl Resolver<'_> {
    /// What a link holds, as far as that can be told without reading an expression.
    pub(super) fn plain_element(&self, id: LinkId) -> Option<&Element> {
        let link = self.declared_link(id);
        let (at, raw) = (&link.at, link.raw);
        let resolve = || {
            self.at_most_one(at, given!(raw; first, in_pool, of, cases));
            match (self.whole_of(id), &raw.cases) {
                (Some(whole), _) if self.whole_of(whole?).is_some() => self.fail(
                    Code::BadTable,
                    at,
                    "this link names a link that is itself part of a table or a pool",
                    "name the table or the pool itself",
                ),
                (Some(whole), _) => match self.plain_element(whole?)? {
                    Element::Record(record) => Some(Element::Record(*record)),
                    _ => self.fail(
                        Code::BadTable,
                        at,
                        "this link names a table or a pool that holds no records",
                        "name a table or a pool",
                    ),
                },
                (None, Some(cases)) => {
                    let case = |(name, (origin, raw)): (String, (Origin, &raw::Case))| {
                        let element = self.of(&raw.of, &origin.key("of"))?;
                        Some(Case {
                            name,
                            doc: doc(&raw.doc),
                            when: None,
                            shape: Shape::One,
                            element,
                            arguments: Vec::new(),
                            origin,
                        })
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
            (None, _) if let Some((ty, coding)) = words::coded_type(text) => match coding {
                Coding::Bits { len, .. } => {
                    Some(Element::Narrow(ty, Formula { expr: Expr::int(len.into()), text: len.to_string() }))
                }
                _ => self.fail(
                    Code::BadLink,
                    at,
                    "a link or a list cannot hold a varint directly",
                    "put the varint in a record, and use that record as the type",
                ),
            },
            (None, _) if text.contains(['[', ']']) => {
                let help = "name one element, and give the list a `count`, a `size` or an `until`";
                self.fail(Code::BadLink, at, format!("`{text}` is not the type of an element"), help)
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

    /// What a link of this `shape` holds, with its expressions.
    pub(super) fn element(&self, id: LinkId, shape: &Shape) -> Option<Element> {
        let link = self.declared_link(id);
        let (at, raw, scope) = (&link.at, link.raw, Scope::of(id.record));
        Some(match self.plain_element(id)?.clone() {
            Element::Scalar(ty) => self
                .quantity(&scope, at, "width", &raw.width)
                .map_or(Element::Scalar(ty), |bits| Element::Narrow(ty, bits)),
            Element::Text(_) => self.text(at, &raw.encoding),
            Element::Union(mut cases) => {
                let on = raw.on.as_ref().map(|text| self.checked(&scope, &at.key("on"), text, None, 0));
                let on = on.map_or(Some(None), |on| Some(Some(on?.formula)))?;
                for case in &mut cases {
                    let written = &raw.cases.as_ref()?[case.origin.path.last()?];
                    case.when = self.case_condition(&scope, on.as_ref(), written, &case.origin);
                    case.shape = self.case_shape(id, shape, case, written)?;
                    case.arguments =
                        self.arguments(id.record, &case.element, &[(&case.origin, &written.with), (at, &raw.with)]);
                    self.check_argument_names(&case.element, &case.origin, &written.with);
                    match case.element {
                        Element::Text(_) => case.element = self.text(&case.origin, &written.encoding),
                        _ => self.forbid(&case.origin, given!(written; encoding), "only for `text`"),
                    }
                }
                Element::Union(cases)
            }
            element => element,
        })
    }

    fn text(&self, at: &Origin, encoding: &Option<raw::Text>) -> Element {
        Element::Text(optional(at, "encoding", encoding, |word, at| self.word(&words::ENCODINGS, word, at)))
    }

    /// How far a case runs. It has the count of its link, and text or bytes fill a link that has a size.
    fn case_shape(&self, id: LinkId, outer: &Shape, case: &Case, raw: &raw::Case) -> Option<Shape> {
        let at = &case.origin;
        self.at_most_one(at, given!(raw; count, size, until));
        let own =
            self.extent_of(id, at, &case.element, Extent { count: &raw.count, size: &raw.size, until: &raw.until })?;
        Some(match (outer, own, &case.element) {
            (Shape::Count(count), _, element) => {
                self.forbid(at, given!(raw; count, size, until), "not for a case of a union that has a `count`");
                if let Element::Text(_) = element { Shape::Size(count.clone()) } else { outer.clone() }
            }
            (Shape::Size(_) | Shape::Rest, Shape::One, Element::Bytes | Element::Text(_)) => Shape::Rest,
            (_, own, _) => own,
        })
    }

    /// Whether a case of a union has a count, a size or an `until`.
    pub(super) fn case_is_many(&self, id: LinkId, index: usize) -> bool {
        let raw = self.declared_link(id).raw;
        let case = raw.cases.iter().flat_map(|cases| cases.values()).nth(index);
        raw.count.is_some() || case.is_some_and(|case| given!(case; count, size, until).iter().any(|(_, given)| *given))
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

    /// The type that a link has in expressions.
    pub(super) fn link_type(&self, id: LinkId) -> Option<Type> {
        let link = self.declared_link(id);
        let raw = link.raw;
        let holder = if raw.owns.is_some() { self.root_link(&link.at, "owns", &raw.owns)? } else { id };
        let has_extent = given!(raw; count, size, end, until, in_pool, owns).iter().any(|(_, given)| *given);
        Some(content_type(
            self.plain_element(holder)?,
            holder,
            has_extent && raw.single != Some(true) && !raw.has_tail(),
        ))
    }
}

/// The type of what `link` or one of its cases holds, which `is_many` of the element.
pub(super) fn content_type(element: &Element, link: LinkId, is_many: bool) -> Type {
    match element_type(element, link) {
        whole @ (Type::Bytes | Type::Text | Type::Union(_)) => whole,
        element if is_many => Type::List(element.into()),
        element => element,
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
