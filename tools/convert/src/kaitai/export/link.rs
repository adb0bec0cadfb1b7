//! The attributes that stand for links.

use layoutc_spec::*;

use super::expression::{Place, Scope};
use super::{Asked, Carried, Exporter, id, joined, marker};
use crate::yaml::{Map, Yaml};

/// What a link or one of its cases holds.
#[derive(Clone, Copy)]
struct Held<'f> {
    link: LinkId,
    shape: &'f Shape,
    element: &'f Element,
    arguments: &'f [Formula],
}

impl<'f> Exporter<'f> {
    fn held(&self, link: LinkId) -> Held<'f> {
        let Link { shape, element, arguments, .. } = &self.format[link];
        Held { link, shape, element, arguments }
    }

    /// The attributes of an inline link: itself, and the padding around it.
    pub(super) fn inline(&self, link: LinkId, scope: Scope, instances: &mut Map) -> Carried<Vec<Yaml>> {
        let declared = &self.format[link];
        let when = self.presence(link, scope)?;
        let padding = |size: String| Yaml::from(Map::new().with("size", size).with_some("if", when.clone()));
        let align = declared.align.as_ref().map(|align| self.bracketed(align, scope)).transpose()?;
        let pad = declared.pad.as_ref().map(|pad| self.formula(pad, scope)).transpose()?;
        let own = joined(Map::new().with("id", id(&declared.name)), self.content(link, scope, instances)?);
        let own = own.with_some("if", when.clone()).with("doc", self.doc(&declared.doc, Some(&declared.rating)));
        let before = align.map(|align| padding(format!("({align} - _io.pos % {align}) % {align}")));
        let is_measured = self.is_asked(Asked::Bounds(link));
        let [start, end] = self.bounds(link).map(|name| is_measured.then(|| marker(&name, instances).into()));
        Ok([before, start, Some(own.into()), end, pad.map(padding)].into_iter().flatten().collect())
    }

    /// The names of the instances that hold where an inline link starts and ends in its stream.
    pub(super) fn bounds(&self, link: LinkId) -> [String; 2] {
        ["start", "end"].map(|side| format!("{}_{side}_in_stream", id(&self.format[link].name)))
    }

    /// The instance of a link that is not inline.
    pub(super) fn pointed(&self, link: LinkId, scope: Scope, instances: &mut Map) -> Carried<Map> {
        let declared = &self.format[link];
        let place = Map::new().with("io", "_root._io").with("pos", self.start(link, scope)?);
        let when = self.presence(link, scope)?;
        let doc = self.doc(&declared.doc, Some(&declared.rating));
        Ok(joined(place, self.content(link, scope, instances)?).with_some("if", when).with("doc", doc))
    }

    /// The offset of a link, or of the one that it is `after`.
    fn start(&self, link: LinkId, scope: Scope) -> Carried<String> {
        let format = self.format;
        match &format[link].position {
            Position::At { field, base, scale, .. } => {
                let base = match base {
                    Base::File => None,
                    Base::Record => Some(self.record_start(link.record, scope.this)?),
                    Base::Section(section) => {
                        format[*section].start.map(|start| self.own_field(start, scope)).transpose()?
                    }
                    Base::Other(base) => Some(self.bracketed(base, scope)?),
                };
                let scale = if *scale == 1 { String::new() } else { format!(" * {scale}") };
                Ok(format!(
                    "{}{}{scale}",
                    base.map(|base| base + " + ").unwrap_or_default(),
                    self.own_field(*field, scope)?
                ))
            }
            Position::Pinned(start) => self.formula(start, scope),
            Position::After(before) if matches!(format[*before].position, Position::At { absent: None, .. }) => {
                let is_plain =
                    format[*before].when.is_none() && format[*before].pad.is_none() && format[link].align.is_none();
                if is_plain { self.start(*before, scope) } else { Err(AFTER.into()) }
            }
            Position::Range(_) => Err("it is a range of a list of the root, which has its records".into()),
            Position::Pool => Err("it is a pool, whose lists are read through the links into it".into()),
            Position::After(_) | Position::Inline | Position::Field(_) => Err(AFTER.into()),
        }
    }

    /// When a link is there, unless it always is.
    pub(super) fn presence(&self, link: LinkId, scope: Scope) -> Carried<Option<String>> {
        let declared = &self.format[link];
        let mut tests = Vec::from_iter(declared.when.as_ref().map(|when| self.bracketed(when, scope)).transpose()?);
        if let Position::At { field, absent: Some(absent), .. } = declared.position {
            tests.push(format!("{} != {absent}", self.own_field(field, scope)?));
        }
        Ok(Some(tests.join(" and ")).filter(|test| !test.is_empty()))
    }

    /// Whether the link's attribute is a helper type, whose `value` is what the link holds.
    pub(super) fn is_boxed(&self, link: LinkId) -> bool {
        let declared = &self.format[link];
        let is_numbers = matches!(declared.element, Element::Scalar(_) | Element::Narrow(..) | Element::Array(..));
        let is_top =
            link.record == self.format.root && self.is_split() && !matches!(declared.position, Position::Field(_));
        matches!(declared.position, Position::After(_))
            || is_numbers && is_top
            || declared.is_list() && matches!(declared.shape, Shape::Size(_))
    }

    /// The keys that say what a link holds, and how far it runs.
    pub(super) fn content(&self, link: LinkId, scope: Scope, instances: &mut Map) -> Carried<Map> {
        let declared = &self.format[link];
        let name = format!("{}_{}", self.format[link.record].name, declared.name);
        match (&declared.element, &declared.position) {
            (Element::Union(_), Position::After(_)) => Err(AFTER.into()),
            (Element::Union(cases), _) => self.union(link, cases, scope, instances),
            (_, Position::After(before)) => {
                let inner = scope.in_helper();
                let skipped = joined(Map::new().with("id", "skipped"), self.keys(self.held(*before), inner)?);
                let value = joined(Map::new().with("id", "value"), self.keys(self.held(link), inner)?);
                Ok(Map::new().with("type", self.helper(&name, self.body(link, vec![skipped, value])?)))
            }
            _ if self.is_boxed(link) => self.boxed(&name, self.held(link), scope),
            _ => self.keys(self.held(link), scope),
        }
    }

    /// A helper type with these attributes, in the byte order of a link.
    fn body(&self, link: LinkId, seq: Vec<Map>) -> Carried<Map> {
        Ok(Map::new().with_filled("meta", self.meta(self.order(link))?).with("seq", seq))
    }

    fn order(&self, link: LinkId) -> Option<bool> {
        self.format[link].big_endian.or(self.orders[link.record.0])
    }

    /// The keys of a helper type that holds something as its `value`.
    fn boxed(&self, name: &str, held: Held, scope: Scope) -> Carried<Map> {
        let (size, shape) = match held.shape {
            Shape::Size(size) if held.shape.is_list_of(held.element) => {
                (Some(self.formula(size, scope)?), &Shape::Rest)
            }
            shape => (None, shape),
        };
        let value = joined(Map::new().with("id", "value"), self.keys(Held { shape, ..held }, scope.in_helper())?);
        Ok(Map::new().with_some("size", size).with("type", self.helper(name, self.body(held.link, vec![value])?)))
    }

    fn keys(&self, held: Held, scope: Scope) -> Carried<Map> {
        let declared = &self.format[held.link];
        let shape = if let Shape::Pooled(pool) = held.shape { &self.format[*pool].shape } else { held.shape };
        let length = shape.length().map(|length| self.formula(length, scope)).transpose()?;
        let is_list = shape.is_list_of(held.element);
        let element = match held.element {
            Element::Scalar(ty) => self.numbers(*ty, None, declared.big_endian, &declared.origin),
            Element::Narrow(ty, width) => Map::new().with("type", self.narrow(*ty, width, declared.big_endian, scope)?),
            Element::Array(ty, lanes) => {
                let array = self.numbers(*ty, Some(*lanes), declared.big_endian, &declared.origin);
                let body = self.body(held.link, vec![joined(Map::new().with("id", "value"), array.clone())])?;
                if is_list {
                    Map::new().with("type", self.helper(&format!("{}x{lanes}", ty.name()), body))
                } else {
                    array
                }
            }
            Element::Bytes | Element::Padding => tail(declared)?.with_some("process", self.process(declared)),
            Element::Text(own) => self.text(held.link, *own, shape)?,
            Element::Record(record) => {
                let needs_parent = scope.place == Place::Helper && self.is_asked(Asked::Parent(*record));
                let ty = self.call(*record, held.arguments, is_list, scope)?;
                tail(declared)?.with("type", ty).with_some("parent", needs_parent.then_some("_parent"))
            }
            Element::Union(_) => return Err("a union needs a place of its own".into()),
        };
        Ok(match shape {
            Shape::Count(_) if is_list => element.with("repeat", "expr").with_some("repeat-expr", length),
            Shape::Until(until) => element.with("repeat", "until").with("repeat-until", self.formula(until, scope)?),
            Shape::Rest if is_list => element.with("repeat", "eos"),
            Shape::Size(_) if is_list => return Err("a list with a size needs a type of its own here".into()),
            Shape::Rest | Shape::Within(None) => element.with("size-eos", true),
            _ => element.with_some("size", length),
        })
    }

    fn process(&self, link: &Link) -> Option<&'static str> {
        let packing = link.packing.as_ref()?;
        let is_plain = packing.codec.cases.is_empty() && packing.key.is_none() && packing.chunking.is_none();
        if is_plain && packing.codec.otherwise == Codec::Zlib {
            return Some("zlib");
        }
        self.report(&link.origin, format!("`{}` gives its stored bytes: only plain zlib is decoded", link.name));
        None
    }

    /// The type of a record, with its arguments.
    fn call(&self, record: RecordId, arguments: &[Formula], is_list: bool, scope: Scope) -> Carried<String> {
        if self.format[record].passes_on() {
            return Err("its records pass values on to each other".into());
        }
        let mut arguments = arguments.iter().map(|it| self.formula(it, scope)).collect::<Carried<Vec<_>>>()?;
        arguments.extend(self.is_asked(Asked::Position(record)).then(|| if is_list { "_index" } else { "0" }.into()));
        let name = id(&self.format[record].name);
        Ok(if arguments.is_empty() { name } else { format!("{name}({})", arguments.join(", ")) })
    }

    /// Each encoding that some text may have, under the condition for it. The last has none.
    pub(super) fn encodings(
        &self,
        link: LinkId,
        own: Option<Encoding>,
    ) -> Carried<Vec<(Option<String>, &'static str)>> {
        let scope = Scope::of(self.format.root).in_helper();
        let choice = own.map_or(self.format.encoding.clone(), |own| Choice { cases: Vec::new(), otherwise: own });
        let is_big =
            || self.choice(&self.format.big_endian, Scope { place: Place::Probe, ..scope }, |it| it.to_string());
        let mut all = Vec::new();
        for (when, encoding) in
            choice.cases.iter().map(|(when, it)| (Some(when), *it)).chain([(None, choice.otherwise)])
        {
            let when = when.map(|when| self.bracketed(when, scope)).transpose()?;
            let name = match (encoding, self.order(link)) {
                (Encoding::Utf8, _) => "UTF-8",
                (Encoding::ShiftJis, _) => "Shift_JIS",
                (Encoding::Latin1, _) => "ISO-8859-1",
                (Encoding::Cp437, _) => "IBM437",
                (Encoding::Utf16, Some(true)) => "UTF-16BE",
                (Encoding::Utf16, Some(false)) => "UTF-16LE",
                (Encoding::Utf16, None) => {
                    let tests = Vec::from_iter(when.clone().into_iter().chain([format!("({})", is_big()?)]));
                    all.push((Some(tests.join(" and ")), "UTF-16BE"));
                    "UTF-16LE"
                }
            };
            all.push((when, name));
        }
        Ok(all)
    }

    /// Text. An attribute has one encoding, so a helper type has one attribute for each that the file may choose.
    fn text(&self, link: LinkId, own: Option<Encoding>, shape: &Shape) -> Carried<Map> {
        let keys = |encoding: &str| {
            let ends_at_zero =
                self.format[link].tail.as_ref().map_or(*shape == Shape::One, |tail| tail.terminator == [0]);
            let mut tail = tail(&self.format[link])?;
            tail.0.retain(|(key, _)| !ends_at_zero || key != "terminator");
            Ok(joined(
                Map::new().with("type", if ends_at_zero { "strz" } else { "str" }).with("encoding", encoding),
                tail,
            ))
        };
        let encodings = self.encodings(link, own)?;
        if let [(_, only)] = encodings[..] {
            return keys(only);
        }
        let is_sized = !matches!(shape, Shape::One | Shape::Terminated);
        let mut names = super::Names::default();
        let mut seq = Vec::new();
        let mut pick = String::new();
        let mut value = String::new();
        for (index, (when, encoding)) in encodings.iter().enumerate() {
            let name = names.take(&id(encoding));
            let attribute =
                joined(Map::new().with("id", &name), keys(encoding)?).with_some("size-eos", is_sized.then_some(true));
            seq.push(attribute.with("if", format!("choice == {index}")));
            pick += &when.as_ref().map_or(index.to_string(), |when| format!("{when} ? {index} : "));
            value += &when.as_ref().map_or(name.clone(), |_| format!("choice == {index} ? {name} : "));
        }
        let instances =
            Map::new().with("choice", Map::new().with("value", pick)).with("value", Map::new().with("value", value));
        Ok(Map::new().with("type", self.helper("file_text", Map::new().with("seq", seq).with("instances", instances))))
    }

    /// A switch on an instance, which gives the position of the first case that applies.
    fn union(&self, link: LinkId, cases: &[Case], scope: Scope, instances: &mut Map) -> Carried<Map> {
        let declared = &self.format[link];
        let size = declared.shape.length().filter(|_| declared.is_sized());
        let size = size.map(|size| self.bracketed(size, scope)).transpose()?;
        let mut pick = String::new();
        let mut types = Map::new();
        for (index, case) in cases.iter().enumerate() {
            let mut tests = Vec::from_iter(case.when.as_ref().map(|when| self.bracketed(when, scope)).transpose()?);
            match (&size, self.fixed_size(case)) {
                (Some(size), Some(fixed)) => tests.push(format!("{size} == {fixed}")),
                _ if declared.is_sized() => {
                    self.report(&case.origin, format!("`{}` applies even where it does not fill the size", case.name));
                }
                _ => {}
            }
            pick += &format!("{} ? {index} : ", if tests.is_empty() { "true".into() } else { tests.join(" and ") });
            let held = Held { link, shape: &case.shape, element: &case.element, arguments: &case.arguments };
            let ty = match (&case.element, &case.shape) {
                (Element::Record(record), Shape::One) => self.call(*record, &case.arguments, false, scope)?,
                _ => {
                    let value = joined(Map::new().with("id", "value"), self.keys(held, scope.in_helper())?);
                    self.helper(&format!("{}_{}", declared.name, case.name), self.body(link, vec![value])?)
                }
            };
            types.push(index.to_string(), ty);
        }
        let name = format!("{}_case", id(&declared.name));
        instances.push(&name, Map::new().with("value", pick + "-1"));
        let keys =
            Map::new().with_some("size", size).with_some("size-eos", (declared.shape == Shape::Rest).then_some(true));
        Ok(keys.with("type", Map::new().with("switch-on", name).with("cases", types)))
    }

    /// The size of a case, if that is the same in every file.
    fn fixed_size(&self, case: &Case) -> Option<u64> {
        let Element::Record(record) = case.element else {
            return case.element.plain_size().filter(|_| case.shape == Shape::One);
        };
        let end = |field: &Field| Some(field.offset.filter(|_| !field.has_varying_size())? + field.size);
        let is_flat = case.shape == Shape::One && record.inline_links(self.format).next().is_none();
        self.format[record].fields.iter().try_fold(0, |size, field| Some(end(field)?.max(size))).filter(|_| is_flat)
    }
}

const AFTER: &str = "the export cannot tell where the link before it ends";

/// The keys for the terminator and the padding of a link.
fn tail(link: &Link) -> Carried<Map> {
    let Some(tail) = &link.tail else { return Ok(Map::new()) };
    if tail.terminator.len() > 1 {
        return Err("a terminator has one byte".into());
    }
    Ok(Map::new()
        .with_some("terminator", tail.terminator.first().map(|byte| u32::from(*byte)))
        .with_some("include", (tail.belongs_to == BelongsTo::Content).then_some(true))
        .with_some("consume", (tail.belongs_to == BelongsTo::Next).then_some(false))
        .with_some("eos-error", (tail.is_optional && !link.is_sized()).then_some(false))
        .with_some("pad-right", tail.filler.filter(|filler| tail.terminator != [*filler]).map(u32::from)))
}
