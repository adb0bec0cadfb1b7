//! From a format to a `.ksy` file.
//!
//! A record becomes a type: what is inline is its `seq`, and what has an offset is an instance. Where a link holds more
//! than one attribute can say, a helper type holds that as its `value`.

mod expression;
mod link;

use std::cell::RefCell;
use std::collections::{BTreeSet, HashSet};

use layoutc_spec::*;

use self::expression::{Place, Scope, untranslated};
use super::Carried;
use super::names::Names;
use super::storage::hex_list;
use crate::yaml::{Map, Yaml};
use crate::{Converted, Error, File, Note};

/// Words that the languages which Kaitai Struct compiles to keep for themselves.
const KEYWORDS: &str = "and as assert boolean break byte case catch char class const continue def default del do \
    double else enum except false final float for from global if import in int is lambda long native new not null or \
    package pass private public raise return short static super switch this throw true try void while with yield";

/// Writes a format as a `.ksy` file for Kaitai Struct 0.11. Each part that is not carried over has a note.
///
/// # Errors
/// If the export cannot translate something that is stored inline, since all that follows would be misread.
pub fn export(format: &Format) -> Result<Converted, Error> {
    let mut exporter = Exporter {
        format,
        orders: byte_orders(format)?,
        asked: RefCell::default(),
        helpers: RefCell::default(),
        notes: RefCell::default(),
    };
    // The first pass finds out what the expressions ask of each record, and the second provides it.
    exporter.top()?;
    exporter.helpers = RefCell::default();
    let text = exporter.top()?.print();
    let files = vec![File::new(format!("{}.ksy", id(&format.name)), text)];
    Ok(Converted { name: format.name.clone(), files, notes: exporter.notes.take().into_iter().collect() })
}

/// What an expression needs that a type does not have by itself.
#[derive(PartialEq, Eq, Hash)]
enum Asked {
    /// The numbers in a field. An array then has no `enum`.
    Number(FieldId),
    /// A field of the root before the byte order is known.
    Probe(FieldId),
    Position(RecordId),
    Start(RecordId),
    Parent(RecordId),
    /// Where an inline link starts and ends.
    Bounds(LinkId),
}

struct Exporter<'f> {
    format: &'f Format,
    /// Whether each record is big-endian, or `None` if the file chooses that.
    orders: Vec<Option<bool>>,
    asked: RefCell<HashSet<Asked>>,
    helpers: RefCell<Map>,
    notes: RefCell<BTreeSet<Note>>,
}

/// A name as Kaitai Struct allows it.
fn id(name: &str) -> String {
    let spell = |letter: char| if letter.is_ascii() { letter.into() } else { format!("u{:x}", u32::from(letter)) };
    match String::from_iter(snake_case(name).chars().map(spell)) {
        name if KEYWORDS.split(' ').any(|word| word == name) => format!("{name}_value"),
        name if name.starts_with(|first: char| first.is_ascii_lowercase()) => name,
        name => format!("n{name}"),
    }
}

fn order_word(is_big: bool) -> &'static str {
    if is_big { "be" } else { "le" }
}

/// A number type, with its byte order if it has one of its own.
fn number(ty: Scalar, is_big: Option<bool>) -> String {
    let class = match ty {
        _ if ty.is_unsigned() || ty == Scalar::F16 => 'u',
        _ if ty.is_float() => 'f',
        _ => 's',
    };
    format!("{class}{}{}", ty.size(), is_big.filter(|_| ty.size() > 1).map_or("", order_word))
}

fn note(origin: &Origin, message: String) -> Note {
    Note::new(&origin.file, origin.line, message)
}

/// A type has one byte order wherever it is used, and a record has that of what leads to it.
fn byte_orders(format: &Format) -> Result<Vec<Option<bool>>, Error> {
    let of_file = format.big_endian.cases.is_empty().then_some(format.big_endian.otherwise);
    let mut orders = vec![None; format.records.len()];
    let mut waiting = vec![(format.root, of_file)];
    while let Some((record, given)) = waiting.pop() {
        let Record { name, origin, big_endian, links, .. } = &format[record];
        let order = big_endian.as_ref().map_or(given, |own| Some(own.otherwise));
        let known = orders[record.0].replace(order);
        if let Some((when, _)) = big_endian.as_ref().and_then(|own| own.cases.first()) {
            let reason = "it takes a choice of byte order only for the whole file";
            return Err(cannot_export(name, origin, &untranslated(when, reason.into())));
        }
        if known.is_some_and(|known| known != order) {
            return Err(cannot_export(
                name,
                origin,
                "the export cannot translate a record that is used in two byte orders",
            ));
        }
        for link in links.iter().filter(|_| known.is_none()) {
            waiting.extend(link.records(format).into_iter().map(|inner| (inner, link.big_endian.or(order))));
        }
    }
    Ok(orders.into_iter().map(|order| order.unwrap_or(of_file)).collect())
}

impl Exporter<'_> {
    fn ask(&self, asked: Asked) {
        self.asked.borrow_mut().insert(asked);
    }

    fn is_asked(&self, asked: Asked) -> bool {
        self.asked.borrow().contains(&asked)
    }

    fn report(&self, origin: &Origin, message: String) {
        self.notes.borrow_mut().insert(note(origin, message));
    }

    /// The value, or else `None` and a note that the item is left out.
    fn or_left_out<T>(&self, name: &str, origin: &Origin, value: Carried<T>) -> Option<T> {
        value.inspect_err(|reason| self.report(origin, format!("`{name}` is left out: {reason}"))).ok()
    }

    /// Whether the root's fields are in a type of their own, since the top level cannot choose its byte order.
    fn is_split(&self) -> bool {
        self.orders[self.format.root.0].is_none()
    }

    /// A note, and then the confidence.
    fn doc(&self, text: &str, rating: Option<&Rating>) -> String {
        let confidence = rating.map(|rating| {
            let games = rating.games.iter().map(|(game, level)| format!("{game} {}", level.name()));
            let games = Some(Vec::from_iter(games).join(", ")).filter(|games| !games.is_empty());
            let sources = rating.sources.iter().map(|source| format!(" Source: {}.", self.format.sources[source].name));
            let games = games.map(|games| format!(" ({games})")).unwrap_or_default();
            format!("Confidence: {}{games}.{}", rating.level.name(), String::from_iter(sources))
        });
        let text = format!("{}\n\n{}", prose::text(self.format, text), confidence.unwrap_or_default());
        // Kaitai Struct's compiler copies a doc into a comment or a string of its output.
        text.trim().replace("*/", "* /").replace('"', "'").replace('\\', "\u{FF3C}")
    }

    fn top(&self) -> Result<Map, Error> {
        let format = self.format;
        let mut types = Map::new();
        let root = self.record(format.root)?;
        for record in format.record_ids().filter(|record| *record != format.root) {
            let meta = self.meta(self.orders[record.0]).map_err(|why| Error(note(&format[record].origin, why)))?;
            let head = Map::new().with_filled("doc", self.doc(&format[record].doc, None)).with_filled("meta", meta);
            types.push(id(&format[record].name), joined(head, self.record(record)?));
        }
        let meta = Map::new()
            .with("id", id(&format.name))
            .with("title", &format.title)
            .with("ks-version", "0.11")
            .with_some("endian", self.orders[format.root.0].map(order_word));
        let head = Map::new().with("meta", meta).with_filled("doc", self.doc(&format.doc, None));
        Ok(joined(head, root)
            .with_filled("types", joined(types, self.helpers.take()))
            .with_filled("enums", self.enums()))
    }

    /// The `meta` of a type with this byte order.
    fn meta(&self, order: Option<bool>) -> Carried<Map> {
        let Some(is_big) = order else {
            let scope = Scope { place: Place::Probe, ..Scope::of(self.format.root) };
            let on = self.choice(&self.format.big_endian, scope, |is_big| is_big.to_string())?;
            let cases = Map::new().with("true", "be").with("false", "le");
            return Ok(Map::new().with("endian", Map::new().with("switch-on", on).with("cases", cases)));
        };
        Ok(Map::new().with_some("endian", (order != self.orders[self.format.root.0]).then(|| order_word(is_big))))
    }

    /// Adds a type that no record stands for, unless there is one like it, and returns its name.
    fn helper(&self, name: &str, body: Map) -> String {
        let mut helpers = self.helpers.borrow_mut();
        let body = Yaml::from(body);
        // One that reads its parent belongs to that parent.
        let is_shared = !format!("{body:?}").contains("_parent");
        if let Some((name, _)) = helpers.0.iter().find(|(_, other)| is_shared && *other == body) {
            return name.clone();
        }
        let records = self.format.records.iter().map(|record| record.name.as_str());
        let enums = self.format.enums.iter().map(|item| item.name.as_str());
        let name = Names::reserving(records.chain(enums).chain(helpers.0.iter().map(|(name, _)| name.as_str())))
            .take(&id(name));
        helpers.push(&name, body);
        name
    }

    fn record(&self, record: RecordId) -> Result<Map, Error> {
        let format = self.format;
        let declared = &format[record];
        let scope = Scope::of(record);
        let is_split = record == format.root && self.is_split();
        let mut seq = Vec::new();
        let mut instances = Map::new();
        if self.is_asked(Asked::Start(record)) {
            seq.push(joined(Map::new().with("id", "record_marker"), marker("record_start", &mut instances)).into());
        }
        let mut leading = Vec::from_iter(record.fields(format).filter(|(_, field)| field.after.is_none()));
        for (_, field) in leading.extract_if(.., |(_, field)| field.role == Role::Overlay) {
            self.report(&field.origin, format!("`{}` is left out: an earlier field has the same bytes", field.name));
        }
        leading.sort_by_key(|(_, field)| field.offset.unwrap_or(u64::MAX));
        let place = if is_split { Place::RootFields } else { Place::Anywhere };
        let fields = leading.iter().map(|(field, _)| self.field(*field, Scope { place, ..scope }));
        let fields = fields.collect::<Result<Vec<_>, _>>()?;
        if is_split {
            let meta = self.meta(None).map_err(|why| Error(note(&declared.origin, why)))?;
            let ty =
                self.helper(&format!("{}_fields", declared.name), Map::new().with("meta", meta).with("seq", fields));
            seq.push(Map::new().with("id", "fields").with("type", ty).into());
            self.probes(&mut instances);
        } else {
            seq.extend(fields);
        }
        let reads_link = |it: &&Refusal| it.when.expr.reaches(format, |part| matches!(part.kind, ExprKind::Link(..)));
        let (late, early): (Vec<_>, Vec<_>) = declared.refusals.iter().partition(reads_link);
        seq.extend(early.into_iter().filter_map(|refusal| self.refusal(refusal, scope)));
        for (link, Link { name, origin, position, .. }) in record.links(format) {
            match position {
                Position::Inline => {
                    seq.extend(
                        self.inline(link, scope, &mut instances).map_err(|why| cannot_export(name, origin, &why))?,
                    );
                    for field in link.trailer(format) {
                        seq.push(self.field(field, scope)?);
                    }
                }
                Position::Field(_) => {}
                _ => {
                    let instance = self.or_left_out(name, origin, self.pointed(link, scope, &mut instances));
                    instances = instances.with_some(id(name), instance);
                }
            }
        }
        seq.extend(late.into_iter().filter_map(|refusal| self.refusal(refusal, scope)));
        for link in &declared.companion_links {
            self.report(&link.origin, format!("`{}` is left out: it is in another file", link.name));
        }
        for item in &declared.lets {
            let value = self.or_left_out(&item.name, &item.origin, self.formula(&item.value, scope));
            let doc = self.doc(&item.doc, item.rating.as_ref());
            instances = instances
                .with_some(id(&item.name), value.map(|it| Map::new().with("value", it).with_filled("doc", doc)));
        }
        Ok(Map::new()
            .with_filled("params", self.params(record))
            .with_filled("seq", seq)
            .with_filled("instances", instances))
    }

    fn params(&self, record: RecordId) -> Vec<Yaml> {
        let own = self.format[record]
            .parameters
            .iter()
            .map(|it| (id(&it.name), if it.ty == Type::Bool { "bool" } else { "s8" }));
        let position = self.is_asked(Asked::Position(record)).then(|| ("record_index".into(), "s4"));
        own.chain(position).map(|(name, ty)| Map::new().with("id", name).with("type", ty).into()).collect()
    }

    /// Adds an instance for each field that decides the byte order.
    fn probes(&self, instances: &mut Map) {
        for (_, field) in self.format.root.fields(self.format).filter(|(field, _)| self.is_asked(Asked::Probe(*field)))
        {
            let probe = Map::new().with_some("pos", field.offset);
            let probe = match field.ty {
                FieldType::Bytes | FieldType::Char => probe.with("size", field.size),
                ty => probe.with("type", number(ty.integer().unwrap_or(Scalar::U8), None)),
            };
            instances.push(format!("{}_probe", id(&field.name)), probe);
        }
    }

    fn refusal(&self, refusal: &Refusal, scope: Scope) -> Option<Yaml> {
        let when = self.or_left_out("refuse", &refusal.origin, self.formula(&refusal.when, scope))?;
        let valid = Map::new().with("expr", format!("not ({when})"));
        Some(Map::new().with("size", 0).with("valid", valid).with("doc", self.doc(&refusal.says, None)).into())
    }

    fn field(&self, field: FieldId, scope: Scope) -> Result<Yaml, Error> {
        let Field { name, origin, when, doc, rating, .. } = &self.format[field];
        let attribute = || {
            let when = when.as_ref().map(|when| self.formula(when, scope)).transpose()?;
            let keys = joined(Map::new().with("id", id(name)), self.field_keys(field, scope)?);
            Ok(keys.with_some("if", when).with("doc", self.doc(doc, Some(rating))).into())
        };
        attribute().map_err(|why: String| cannot_export(name, origin, &why))
    }

    fn field_keys(&self, at: FieldId, scope: Scope) -> Carried<Map> {
        let format = self.format;
        let field = &format[at];
        let order = field.big_endian.or(self.orders[at.record.0]);
        if field.after.is_some() && at.record == format.root && self.is_split() {
            return Err("the top level cannot choose its byte order".into());
        }
        let keys = match (&field.role, field.ty, field.coding, &field.width) {
            (Role::Link(link), ..) if format[*link].element.cases().is_empty() => {
                return self.content(*link, scope, &mut Map::new());
            }
            (Role::Link(_), ..) => {
                self.report(&field.origin, format!("`{}` is raw bytes: it is a union of a fixed size", field.name));
                Map::new().with("size", field.size)
            }
            (Role::Constant(Literal::Bytes(bytes)), ..) if field.required && field.checked_when.is_none() => {
                return Ok(Map::new().with("contents", hex_list(bytes)));
            }
            (_, _, Coding::Varint(_), _) => return Err("the export cannot translate a varint".into()),
            (_, ty, Coding::Bits { len, high_first, .. }, _) => {
                let order = high_first.or(order).filter(|_| ty.integer().is_none_or(Scalar::is_unsigned));
                let order =
                    order.ok_or("the export cannot translate bits with a sign, or whose order the file chooses")?;
                Map::new().with("type", format!("b{len}{}", order_word(order)))
            }
            (_, FieldType::Scalar(ty), _, Some(width)) => {
                Map::new().with("type", self.narrow(ty, width, field.big_endian, scope)?)
            }
            (_, FieldType::Scalar(ty), ..) => self.numbers(ty, None, field.big_endian, &field.origin),
            (_, FieldType::Array(ty, lanes), ..) => self.numbers(ty, Some(lanes), field.big_endian, &field.origin),
            (_, FieldType::Bool, ..) => Map::new().with("type", "u1"),
            (_, FieldType::Bytes | FieldType::Char, ..) => Map::new().with("size", field.size),
        };
        let names = self.enum_of(at);
        if let Some(lost) = field.names.map(|names| &format[names]).filter(|it| !it.bits && names.is_none()) {
            let message =
                format!("`{}` is a plain number: the export cannot give it the enum `{}`", field.name, lost.name);
            self.report(&field.origin, message);
        }
        Ok(keys.with_some("enum", names.map(|names| id(&names.name))).with_some("valid", self.valid(at, scope)))
    }

    /// The enum that the attribute of a field has.
    fn enum_of(&self, at: FieldId) -> Option<&Enum> {
        let field = &self.format[at];
        let is_read_as_list = matches!(field.ty, FieldType::Array(..)) && self.is_asked(Asked::Number(at));
        let names = field.names.map(|names| &self.format[names]);
        names.filter(|names| !names.bits && !names.values.is_empty() && field.width.is_none() && !is_read_as_list)
    }

    /// The values without which a file is refused.
    fn valid(&self, at: FieldId, scope: Scope) -> Option<Map> {
        let field = Some(&self.format[at]).filter(|field| field.required)?;
        let allowed = field.rules.iter().find_map(|rule| match (rule, &field.role) {
            (Rule::Allowed(values), _) => Some(values.as_slice()),
            (Rule::Constant, Role::Constant(value)) => Some(std::slice::from_ref(value)),
            _ => None,
        })?;
        let test = || {
            let has_enum = self.enum_of(at).is_some();
            let own = if has_enum { "_.to_i" } else { "_" };
            let is_flag = matches!(field.coding, Coding::Bits { len: 1, .. }) && !has_enum;
            let equals = |value: &Literal| match value {
                Literal::Bool(_) | Literal::Int(_) if is_flag => Ok(format!("_ == {}", value.as_int() != 0)),
                Literal::Bool(_) => Ok(format!("_ == {}", value.as_int())),
                Literal::Int(bits) if field.ty == FieldType::Scalar(Scalar::U64) => {
                    Ok(format!("{own} == {}", *bits as u64))
                }
                _ => expression::literal(value).map(|value| format!("{own} == {value}")),
            };
            let mut tests = allowed.iter().map(equals).collect::<Carried<Vec<_>>>()?;
            if let Some(when) = &field.checked_when {
                tests.push(format!("not ({})", self.formula(when, scope)?));
            }
            Ok(Map::new().with("expr", tests.join(" or ")))
        };
        self.or_left_out("required", &field.origin, test())
    }

    /// One number, or an array of them.
    fn numbers(&self, ty: Scalar, lanes: Option<u64>, is_big: Option<bool>, origin: &Origin) -> Map {
        if ty == Scalar::F16 {
            self.report(origin, "Kaitai Struct has no `f16`, so this gives the bits of one".into());
        }
        let keys = Map::new().with("type", number(ty, is_big));
        keys.with_some("repeat", lanes.map(|_| "expr")).with_some("repeat-expr", lanes)
    }

    /// The type of an integer whose width the file decides.
    fn narrow(&self, ty: Scalar, width: &Formula, is_big: Option<bool>, scope: Scope) -> Carried<Map> {
        if width.expr.as_int() == Some(24) {
            return Err("the export cannot translate an integer of three bytes".into());
        }
        let fits =
            |other: &Scalar| !other.is_float() && other.is_unsigned() == ty.is_unsigned() && other.size() <= ty.size();
        let cases =
            Scalar::ALL.into_iter().filter(fits).map(|ty| ((8 * ty.size()).to_string(), number(ty, is_big).into()));
        Ok(Map::new().with("switch-on", self.formula(width, scope)?).with("cases", Map(cases.collect())))
    }

    fn enums(&self) -> Map {
        let entry = |item: &Enum| {
            let mut seen = HashSet::new();
            let values = item.values.iter().filter(|value| seen.insert(value.value)).map(|value| {
                let key =
                    if item.ty == Scalar::U64 { (value.value as u64).to_string() } else { value.value.to_string() };
                (
                    key,
                    Map::new()
                        .with("id", id(&value.name))
                        .with("doc", self.doc(&value.doc, Some(&value.rating)))
                        .into(),
                )
            });
            (id(&item.name), Map(values.collect()).into())
        };
        Map(self.format.enums.iter().filter(|item| !item.values.is_empty()).map(entry).collect())
    }
}

fn cannot_export(name: &str, origin: &Origin, reason: &str) -> Error {
    Error(note(origin, format!("`{name}` cannot be exported: {reason}")))
}

/// An attribute with no bytes that notes its position in an instance, which keeps the value of its first reading.
fn marker(instance: &str, instances: &mut Map) -> Map {
    instances.push(instance, Map::new().with("value", "_io.pos"));
    Map::new().with("size", 0).with("if", format!("{instance} < 0"))
}

fn joined(first: Map, second: Map) -> Map {
    Map([first.0, second.0].concat())
}
