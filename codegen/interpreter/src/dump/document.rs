//! From a model to the values of its dump.

use foldhash::{HashMap, HashSet};
use layoutc_spec::plan::Source;
use layoutc_spec::{FieldId, FieldType, LinkId, RecordId};
use serde_yaml::Mapping;

use super::scalars::{characters, hex, number, placeholder};
use super::{Extract, FILE_KEY, Yaml};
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
}

/// The keys of a record, in the order of its table. What the writer works out has none.
pub fn entries(interpreter: &Interpreter, kind: RecordId) -> Vec<(&str, Entry)> {
    let format = interpreter.format();
    let plan = interpreter.plan();
    let rows = kind.fields(format).filter_map(|(id, field)| match plan[id].source {
        Source::Stored(_) => Some((field.name.as_str(), Entry::Field(id))),
        Source::Link(link) => Some((format[link].name.as_str(), Entry::Link(link))),
        _ => None,
    });
    let links = kind.links(format).map(|(id, link)| (link.name.as_str(), Entry::Link(id)));
    let is_computed = |entry| matches!(entry, Entry::Link(id) if !plan[id].is_in_model());
    let mut seen = HashSet::default();
    rows.chain(links).filter(|&(name, entry)| !is_computed(entry) && seen.insert(name)).collect()
}

/// Turns the values of a model into those of a dump.
pub struct Dumper<'m> {
    interpreter: &'m Interpreter,
    is_full: bool,
    extract: Option<Extract<'m>>,
    bulk: Bulk<'m>,
}

impl<'m> Dumper<'m> {
    pub fn new(interpreter: &'m Interpreter, is_full: bool, extract: Option<Extract<'m>>) -> Self {
        Self { interpreter, is_full, extract, bulk: Bulk::default() }
    }

    pub fn into_bulk(self) -> Bulk<'m> {
        self.bulk
    }

    /// A record as a map. A link that is absent has no key.
    pub fn record(&mut self, record: &'m Record) -> Yaml {
        let format = self.interpreter.format();
        let mut map = Mapping::new();
        for (name, entry) in entries(self.interpreter, record.kind) {
            let value = match entry {
                Entry::Field(id) => match &record.fields[id.index] {
                    Value::Bool(flag) => (*flag).into(),
                    Value::Bytes(bytes) if format[id].ty == FieldType::Char => characters(bytes),
                    value @ (Value::Bytes(_) | Value::Numbers(_)) => self.value(None, value),
                    value => number(value, format[id].names.map(|names| &format[names])),
                },
                Entry::Link(id) if format[id].holds_file => self.member(record, id),
                Entry::Link(id) => self.value(Some(id), &record.links[id.index]),
            };
            map.extend((!value.is_null()).then(|| (name.into(), value)));
        }
        map.into()
    }

    /// A value, with the link that holds it.
    fn value(&mut self, link: Option<LinkId>, value: &'m Value) -> Yaml {
        match value {
            Value::Bytes(_) | Value::Packed(_) => {
                self.bytes(value, |this, bytes| this.shows(bytes.len()).then(|| hex(bytes)))
            }
            Value::Text(text) => text.as_str().into(),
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
    fn member(&mut self, record: &'m Record, id: LinkId) -> Yaml {
        let name = match self.interpreter.format()[id].named_by.map(|name| &record.links[name.index]) {
            Some(Value::Text(name)) if !name.is_empty() => Some(name.as_str()),
            _ => None,
        };
        self.bytes(&record.links[id.index], |this, bytes| match &mut this.extract {
            Some(extract) => Some(Mapping::from_iter([(FILE_KEY.into(), extract(name, bytes).into())]).into()),
            None => this.is_full.then(|| hex(bytes)),
        })
    }

    /// Bytes as `spell` gives them once they are decoded, or else a placeholder.
    fn bytes(&mut self, value: &'m Value, spell: impl FnOnce(&mut Self, &[u8]) -> Option<Yaml>) -> Yaml {
        let bytes = match value {
            Value::Bytes(bytes) => bytes.into(),
            Value::Packed(packed) => match packed.content() {
                Ok(content) => content,
                Err(_) => {
                    return self.hide(placeholder(packed.stored().len(), "damaged bytes", packed.stored()), value);
                }
            },
            _ => return Yaml::Null,
        };
        spell(self, &bytes).unwrap_or_else(|| self.hide(placeholder(bytes.len(), "bytes", &bytes), value))
    }

    fn shows(&self, count: usize) -> bool {
        self.is_full || count <= BULK
    }

    fn hide(&mut self, placeholder: String, value: &'m Value) -> Yaml {
        self.bulk.insert(placeholder.clone(), value);
        placeholder.into()
    }
}

/// The elements of a list, if they are arrays.
fn arrays(items: &[Value]) -> impl Iterator<Item = &Numbers> {
    items.iter().map_while(|item| if let Value::Numbers(numbers) = item { Some(numbers) } else { None })
}
