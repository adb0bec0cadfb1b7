//! From a model to the values of its dump.

use foldhash::{HashMap, HashSet};
use layoutc_runtime::Packed;
use layoutc_spec::plan::Source;
use layoutc_spec::{CompanionLinkId, FieldId, FieldType, LinkId, Position, RecordId};
use serde_yaml::Mapping;

use super::draft::{Payload, companion_slot};
use super::scalars::{characters, hex, number, placeholder, text};
use super::{FILE_KEY, Yaml};
use crate::{Interpreter, Numbers, Record, Value};

/// The most bytes or numbers of one link that are written out.
const BULK: usize = 256;

/// What each placeholder stands for.
pub type Bulk<'m> = HashMap<String, &'m Value>;

/// What one key of a record stands for.
#[derive(Clone, Copy)]
pub enum Entry {
    Field(FieldId),
    Link(LinkId),
    Companion(CompanionLinkId),
}

/// The keys of each record of a format.
pub struct Keys<'i> {
    pub interpreter: &'i Interpreter,
    records: Vec<Vec<(&'i str, Entry)>>,
}

impl<'i> Keys<'i> {
    /// With the companion file, each link into it has a key, and the fields that locate its data have none.
    pub fn new(interpreter: &'i Interpreter, has_companion: bool) -> Self {
        let records = interpreter.format().record_ids().map(|kind| entries(interpreter, kind, has_companion)).collect();
        Self { interpreter, records }
    }

    pub fn of(&self, kind: RecordId) -> &[(&'i str, Entry)] {
        &self.records[kind.0]
    }
}

/// The keys of a record: the rows of its table in their order, and then its other links. What the writer works out has none.
fn entries(interpreter: &Interpreter, kind: RecordId, has_companion: bool) -> Vec<(&str, Entry)> {
    let format = interpreter.format();
    let plan = interpreter.plan();
    let outside = || kind.companion_links(format).filter(move |_| has_companion);
    let locators = outside().flat_map(|(_, link)| [Some(link.offset), Some(link.size), link.packing.decoded_size]);
    let locators = HashSet::from_iter(locators.flatten());
    let link_entry = |id: LinkId| (format[id].name.as_str(), Entry::Link(id));

    let mut inline = kind.links(format).filter(|(_, link)| link.position == Position::Inline).peekable();
    let mut entries = Vec::new();
    for (id, field) in kind.fields(format) {
        while let Some((link, _)) = inline.next_if(|(link, _)| Some(*link) <= field.after) {
            entries.push(link_entry(link));
        }
        match plan[id].source {
            Source::Stored(_) if !locators.contains(&id) => entries.push((field.name.as_str(), Entry::Field(id))),
            Source::Link(link) => entries.push(link_entry(link)),
            _ => {}
        }
    }
    entries.extend(inline.filter(|(_, link)| link.row.is_some()).map(|(id, _)| link_entry(id)));
    entries.extend(kind.links(format).map(|(id, _)| link_entry(id)));
    entries.extend(outside().map(|(id, link)| (link.name.as_str(), Entry::Companion(id))));
    let mut seen = HashSet::default();
    entries.retain(|&(name, entry)| !matches!(entry, Entry::Link(id) if !plan[id].is_in_model()) && seen.insert(name));
    entries
}

/// Turns the values of a draft into those of a dump.
pub struct Dumper<'m> {
    keys: &'m Keys<'m>,
    interpreter: &'m Interpreter,
    is_full: bool,
    /// The payloads that the draft has not copied, and the path of each that is in a file of its own.
    payloads: (&'m [Payload<'m>], &'m [Option<String>]),
    bulk: Bulk<'m>,
}

impl<'m> Dumper<'m> {
    pub fn new(keys: &'m Keys<'m>, is_full: bool) -> Self {
        Self { keys, interpreter: keys.interpreter, is_full, payloads: (&[], &[]), bulk: Bulk::default() }
    }

    pub fn with_payloads(self, payloads: &'m [Payload<'m>], paths: &'m [Option<String>]) -> Self {
        Self { payloads: (payloads, paths), ..self }
    }

    pub fn into_bulk(self) -> Bulk<'m> {
        self.bulk
    }

    /// A record as a map. What is absent has no key.
    pub fn record(&mut self, record: &'m Record) -> Yaml {
        let format = self.interpreter.format();
        let entries = self.keys.of(record.kind);
        let mut map = Mapping::with_capacity(entries.len());
        for &(name, entry) in entries {
            let value = match entry {
                Entry::Field(id) => match &record.fields[id.index] {
                    Value::Bool(flag) => (*flag).into(),
                    Value::Bytes(bytes) if format[id].ty == FieldType::Char => characters(bytes),
                    value @ (Value::Bytes(_) | Value::Numbers(_)) => self.value(None, value),
                    value => number(value, format[id].names.map(|names| &format[names])),
                },
                Entry::Link(id) if format[id].holds_file => self.member(&record.links[id.index]),
                Entry::Link(id) => self.value(Some(id), &record.links[id.index]),
                Entry::Companion(id) => {
                    record.links.get(companion_slot(format, id)).map_or(Yaml::Null, |value| self.member(value))
                }
            };
            if !value.is_null() {
                map.insert(name.into(), value);
            }
        }
        map.into()
    }

    /// A value, with the link that holds it.
    fn value(&mut self, link: Option<LinkId>, value: &'m Value) -> Yaml {
        match value {
            Value::Bytes(bytes) => self.bytes(value, stored(bytes), BULK + 1),
            Value::Packed(packed) => self.bytes(value, Packed::as_ref(packed), BULK + 1),
            Value::Text(value) => text(value),
            Value::Numbers(numbers) if self.shows(numbers.len()) => {
                numbers.iter().map(|it| number(&it, None)).collect()
            }
            Value::Numbers(numbers) => {
                self.hide(placeholder(numbers.len(), numbers.ty().name(), numbers.as_bytes()), value)
            }
            Value::List(items) if !self.shows(arrays(items).map(Numbers::len).sum()) => {
                let bytes = Vec::from_iter(arrays(items).flat_map(Numbers::as_bytes).copied());
                self.hide(placeholder(items.len(), "arrays", &bytes), value)
            }
            Value::List(items) => items.iter().map(|item| self.value(None, item)).collect(),
            Value::Record(record) => self.record(record),
            Value::Case(case, held) => {
                let link = link.expect("only a link holds a union");
                let name = self.interpreter.plan()[link].content.cases()[*case].name.as_str();
                Mapping::from_iter([(name.into(), self.value(None, held))]).into()
            }
            value => number(value, None),
        }
    }

    /// A file that a record holds, which is bulk data however small it is.
    fn member(&mut self, value: &'m Value) -> Yaml {
        let (payloads, paths) = self.payloads;
        let packed = match value {
            Value::Int(position) if let Some(Some(path)) = paths.get(*position as usize) => {
                return Mapping::from_iter([(FILE_KEY.into(), path.as_str().into())]).into();
            }
            Value::Int(position) => payloads[*position as usize].packed,
            Value::Bytes(bytes) => stored(bytes),
            Value::Packed(packed) => Packed::as_ref(packed),
            _ => return Yaml::Null,
        };
        self.bytes(value, packed, 0)
    }

    /// The content of some bytes, or a placeholder if it is at least `bulk` bytes long.
    fn bytes(&mut self, value: &'m Value, packed: Packed<&[u8]>, bulk: usize) -> Yaml {
        match packed.content() {
            Ok(bytes) if self.is_full || bytes.len() < bulk => hex(&bytes),
            Ok(bytes) => self.hide(placeholder(bytes.len(), "bytes", &bytes), value),
            Err(_) => self.hide(placeholder(packed.stored().len(), "damaged bytes", packed.stored()), value),
        }
    }

    fn shows(&self, count: usize) -> bool {
        self.is_full || count <= BULK
    }

    fn hide(&mut self, placeholder: String, value: &'m Value) -> Yaml {
        self.bulk.insert(placeholder.clone(), value);
        placeholder.into()
    }
}

fn stored(bytes: &[u8]) -> Packed<&[u8]> {
    Packed::from_stored(layoutc_runtime::Codec::Stored, bytes, None)
}

/// The elements of a list, if they are arrays.
fn arrays(items: &[Value]) -> impl Iterator<Item = &Numbers> {
    items.iter().map_while(|item| if let Value::Numbers(numbers) = item { Some(numbers) } else { None })
}
