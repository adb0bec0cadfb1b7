//! From an edited dump to a model. Each value that is as it was dumped comes from the old model, with all that a dump
//! does not show: reserved bytes, and the bits of a NaN.

use foldhash::HashMap;
use layoutc_files::yaml::{lookalikes, origins};
use layoutc_runtime::{Context, Error, ErrorKind, Recoded, Result};
use layoutc_spec::plan::{CasePlan, Content, Item, Storage};
use layoutc_spec::{FieldId, FieldType, LinkId, RecordId, Scalar, did_you_mean};

use super::document::{Bulk, Entry, Keys};
use super::draft::companion_slot;
use super::scalars::{expected, of_characters, of_hex, of_number, of_text, placeholder};
use super::{FILE_KEY, Load, Yaml};
use crate::{Interpreter, Numbers, Record, Value};

/// A part of the old model with its dump, unless the edited part is new.
type Old<'o, T = Value> = Option<(&'o T, &'o Yaml)>;

/// Builds the new model.
pub struct Merger<'m> {
    keys: &'m Keys<'m>,
    interpreter: &'m Interpreter,
    bulk: Bulk<'m>,
    /// The files that the dump refers to, by their placeholders.
    files: HashMap<String, Value>,
    notices: Vec<Recoded>,
}

impl<'m> Merger<'m> {
    pub fn new(keys: &'m Keys<'m>, bulk: Bulk<'m>) -> Self {
        Self { keys, interpreter: keys.interpreter, bulk, files: HashMap::default(), notices: Vec::new() }
    }

    pub fn into_notices(self) -> Vec<Recoded> {
        self.notices
    }

    /// Replaces each reference to a file with the placeholder of its bytes, so that one with the old content is no edit.
    pub fn load_files(&mut self, yaml: &mut Yaml, load: Load) -> Result<()> {
        if let Some(path) = yaml.get(FILE_KEY) {
            let path = path.as_str().filter(|_| yaml.as_mapping().is_some_and(|map| map.len() == 1));
            let path = path.ok_or_else(|| expected(&format!("only `{FILE_KEY}` here, with a path in quotes")))?;
            let bytes = load(path).map_err(|why| Error::new(ErrorKind::Invalid, why))?;
            let placeholder = placeholder(bytes.len(), "bytes", &bytes);
            if !self.bulk.contains_key(&placeholder) {
                self.files.insert(placeholder.clone(), Value::Bytes(bytes));
            }
            *yaml = placeholder.into();
        }
        match yaml {
            Yaml::Sequence(items) => {
                items.iter_mut().enumerate().try_for_each(|(index, item)| self.load_files(item, load).item(index))
            }
            Yaml::Mapping(map) => map
                .iter_mut()
                .try_for_each(|(key, item)| self.load_files(item, load).within(key.as_str().unwrap_or("?"))),
            _ => Ok(()),
        }
    }

    /// A record. A new one has defaults for the keys that are left out.
    pub fn record(&mut self, kind: RecordId, new: &Yaml, old: Old<Record>) -> Result<Record> {
        let interpreter = self.interpreter;
        let entries = self.keys.of(kind);
        let map = new
            .as_mapping()
            .ok_or_else(|| expected(&format!("the keys of a `{}`", interpreter.format()[kind].name)))?;
        let names = || entries.iter().map(|(name, _)| *name);
        if let Some(key) =
            map.keys().map(|key| key.as_str().unwrap_or("?")).find(|key| !names().any(|name| name == *key))
        {
            let is_worked_out = kind.fields(interpreter.format()).any(|(_, field)| field.name == key);
            let worked_out = || Error::new(ErrorKind::Invalid, "the writer works this field out; remove its key");
            return Err(if is_worked_out { worked_out() } else { unknown("key", key, names()) }).within(key);
        }

        let mut record = old.map_or(interpreter.default_record(kind), |(record, _)| record).clone();
        for &(name, entry) in entries {
            let dumped = old.map(|(_, dumped)| &dumped[name]);
            match (entry, &new[name]) {
                (_, new) if dumped.map_or(new.is_null(), |dumped| dumped == new) => {}
                (Entry::Link(id), Yaml::Null) if interpreter.plan()[id].is_option => {
                    record.links[id.index] = Value::None
                }
                (_, Yaml::Null) => return Err(Error::new(ErrorKind::Invalid, format_args!("`{name}` is missing"))),
                (Entry::Companion(id), new) => {
                    let slot = companion_slot(interpreter.format(), id);
                    record.links.resize(record.links.len().max(slot + 1), Value::None);
                    record.links[slot] = Value::Bytes(self.bytes(new).within(name)?);
                }
                (Entry::Field(id), new) => {
                    let old = old.map(|(record, _)| &record.fields[id.index]).zip(dumped);
                    record.fields[id.index] = self.field(id, new, old).within(name)?;
                }
                (Entry::Link(id), _) if matches!(interpreter.plan()[id].content, Content::Packed(..)) => {}
                (Entry::Link(id), new) => {
                    let old = old.map(|(record, _)| &record.links[id.index]).zip(dumped);
                    record.links[id.index] = self.content(&interpreter.plan()[id].content, new, old).within(name)?;
                }
            }
        }
        // Payloads come last, since the fields choose their codec.
        for &(name, entry) in entries.iter().filter(|(name, _)| !new[*name].is_null()) {
            if let Entry::Link(id) = entry
                && matches!(interpreter.plan()[id].content, Content::Packed(..))
            {
                let is_edited = old.is_none_or(|(_, dumped)| dumped[name] != new[name]);
                self.pack(&mut record, id, is_edited.then_some(&new[name])).within(name)?;
            }
        }
        Ok(record)
    }

    /// Compresses a payload as its record now says, with `new` content if it has any.
    fn pack(&mut self, record: &mut Record, id: LinkId, new: Option<&Yaml>) -> Result<()> {
        let content = match (new, &record.links[id.index]) {
            (Some(new), _) => self.bytes(new)?,
            (None, Value::Packed(packed)) if let Ok(content) = packed.content() => content.into_owned(),
            (None, _) => return Ok(()),
        };
        let in_companion = record.links.split_off(self.interpreter.format()[id.record].links.len());
        self.notices.extend(self.interpreter.set_content(record, id, content)?);
        record.links.extend(in_companion);
        Ok(())
    }

    fn field(&mut self, id: FieldId, new: &Yaml, old: Old) -> Result<Value> {
        let format = self.interpreter.format();
        match (format[id].ty, &self.interpreter.plan()[id].storage) {
            (FieldType::Bool, _) => new.as_bool().map(Value::Bool).ok_or_else(|| expected("true or false")),
            (FieldType::Char, Storage::Bytes(len)) => of_characters(new, *len).map(Value::Bytes),
            (_, Storage::Bytes(_)) => self.bytes(new).map(Value::Bytes),
            (_, Storage::Array(ty, _)) => self.numbers(*ty, new, old),
            (
                _,
                Storage::Number(ty) | Storage::Narrow(ty, _) | Storage::Bits { ty, .. } | Storage::Varint { ty, .. },
            ) => of_number(new, *ty, format[id].names.map(|names| &format[names])),
        }
    }

    fn content(&mut self, content: &Content, new: &Yaml, old: Old) -> Result<Value> {
        match content {
            Content::Padding(_) => Ok(Value::None),
            Content::Bytes(_) | Content::Packed(..) => self.bytes(new).map(Value::Bytes),
            Content::Text(..) => of_text(new).map(Value::Text),
            Content::One(item) => self.item(item, new, old),
            Content::Within(_, held) => self.item(&Item::Record(held.clone()), new, old),
            Content::List(Item::Number(ty) | Item::Narrow(ty, _), _) => self.numbers(*ty, new, old),
            Content::List(item, _) => self.list(item, new, old),
            Content::Owned { table, .. } | Content::Range { table, .. } | Content::Table(table, _) => {
                self.list(&Item::Record(table.held.clone()), new, old)
            }
            Content::Pool(pool) => self.list(&Item::Record(pool.held.clone()), new, old),
            Content::Pooled(_) => of_number(new, Scalar::U32, None),
            Content::Union(_, cases) => self.union(cases, new, old),
        }
    }

    /// A union is a map with its case as the only key, or the bytes that no case fits.
    fn union(&mut self, cases: &[CasePlan], new: &Yaml, old: Old) -> Result<Value> {
        let Some(map) = new.as_mapping() else { return self.bytes(new).map(Value::Bytes) };
        let only = map.iter().next().filter(|_| map.len() == 1).and_then(|(key, held)| Some((key.as_str()?, held)));
        let (name, new) = only.ok_or_else(|| expected("one key, which names the case"))?;
        let names = || cases.iter().map(|case| case.name.as_str());
        let case =
            names().position(|known| known == name).ok_or_else(|| unknown("case", name, names())).within(name)?;
        let old = match old {
            Some((Value::Case(old_case, held), dumped)) if *old_case == case => Some((&**held, &dumped[name])),
            _ => None,
        };
        Ok(Value::Case(case, self.content(&cases[case].content, new, old).within(name)?.into()))
    }

    fn item(&mut self, item: &Item, new: &Yaml, old: Old) -> Result<Value> {
        match (item, old) {
            (_, Some((value, dumped))) if dumped == new => Ok(value.clone()),
            (Item::Number(ty) | Item::Narrow(ty, _), _) => of_number(new, *ty, None),
            (Item::Array(ty, _), _) => self.numbers(*ty, new, old),
            (Item::Record(held), Some((Value::Record(record), dumped))) => {
                Ok(Value::Record(self.record(held.record, new, Some((record, dumped)))?.into()))
            }
            (Item::Record(held), _) => Ok(Value::Record(self.record(held.record, new, None)?.into())),
        }
    }

    fn list(&mut self, item: &Item, new: &Yaml, old: Old) -> Result<Value> {
        match (self.hidden(new), old) {
            (Some(list @ Value::List(_)), _) => Ok(list.clone()),
            (_, Some((Value::List(values), dumped))) => self.items(item, new, values, dumped).map(Value::List),
            _ => self.items(item, new, &[], &Yaml::Null).map(Value::List),
        }
    }

    fn numbers(&mut self, ty: Scalar, new: &Yaml, old: Old) -> Result<Value> {
        let items = match (self.hidden(new), old) {
            (Some(numbers @ Value::Numbers(_)), _) => return Ok(numbers.clone()),
            (_, Some((Value::Numbers(values), dumped @ Yaml::Sequence(_)))) => {
                self.items(&Item::Number(ty), new, &Vec::from_iter(values.iter()), dumped)?
            }
            _ => self.items(&Item::Number(ty), new, &[], &Yaml::Null)?,
        };
        let mut numbers = Numbers::new(ty);
        items.iter().try_for_each(|number| numbers.push(number))?;
        Ok(Value::Numbers(numbers))
    }

    /// The elements of a list, each from the one of the `old` elements that it is an edit of.
    fn items(&mut self, item: &Item, new: &Yaml, old: &[Value], dumped: &Yaml) -> Result<Vec<Value>> {
        let new = new.as_sequence().ok_or_else(|| expected("a list, or a placeholder as it was dumped"))?;
        let dumped = dumped.as_sequence().map_or(&[][..], Vec::as_slice);
        // A record that has lost one key is a slip, but one that lacks several was written afresh.
        let keys = |item: &Yaml| item.as_mapping().map_or(0, |map| map.len());
        let origins = origins(dumped, new);
        let is_in_place = dumped.len() == new.len() && origins.iter().enumerate().all(|(index, it)| *it == Some(index));
        let lookalikes = if is_in_place { origins.clone() } else { lookalikes(dumped, new) };
        let mut merge = |index: usize| {
            let new = &new[index];
            let mut from = |origin: Option<usize>| {
                let origin = origin.filter(|&at| keys(&dumped[at]) <= keys(new) + 1);
                self.item(item, new, origin.map(|at| (&old[at], &dumped[at])))
            };
            match (origins[index], lookalikes[index]) {
                (Some(origin), Some(other)) if origin != other && dumped[origin] != *new => {
                    let (value, rival) = (from(Some(origin))?, from(Some(other))?);
                    // `==` leaves out the stored values that a record keeps, and `Debug` has them.
                    let is_same = value == rival && format!("{value:?}") == format!("{rival:?}");
                    if is_same { Ok(value) } else { Err(ambiguous(origin, other)) }
                }
                (origin, other) => from(origin.or(other)),
            }
        };
        (0..new.len()).map(|index| merge(index).item(index)).collect()
    }

    fn bytes(&self, new: &Yaml) -> Result<Vec<u8>> {
        match self.hidden(new) {
            Some(Value::Bytes(bytes)) => Ok(bytes.clone()),
            Some(Value::Packed(packed)) => Ok(packed.content()?.into_owned()),
            _ => of_hex(new),
        }
    }

    /// What a value stands for, if it is a placeholder.
    fn hidden(&self, yaml: &Yaml) -> Option<&Value> {
        let text = yaml.as_str()?;
        self.files.get(text).or(self.bulk.get(text).copied())
    }
}

fn ambiguous(first: usize, second: usize) -> Error {
    let message = format_args!(
        "this could be an edit of item {first} or of item {second} of the dump, which differ in bytes that it does not \
         show; add, remove and move items in one `apply`, and change their values in another"
    );
    Error::new(ErrorKind::Invalid, message)
}

fn unknown<'k>(what: &str, name: &str, known: impl Iterator<Item = &'k str>) -> Error {
    Error::new(ErrorKind::Invalid, format_args!("there is no such {what}; {}", did_you_mean(name, known)))
}
