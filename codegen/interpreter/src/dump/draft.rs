//! A model as its dump sees it, and the way back from that to a file.
//!
//! A draft differs from a model in three ways. An absent field or link is [`Value::None`]. If the companion file is at
//! hand, each record has a further value for each of its links into that. And until [`Draft::into_owned`], a member
//! is not copied: its value is its position in [`Draft::payloads`].

use std::ops::Range;

use layoutc_runtime::{Context, Error, ErrorKind, Packed, Recoded, Result};
use layoutc_spec::plan::Content;
use layoutc_spec::{CompanionLinkId, Format, LinkId};

use crate::container::{Piece, place};
use crate::{Interpreter, Model, Reader, Record, RecordView, Value};

/// The values of a file, without the bytes of the files that it holds.
pub struct Draft<'a> {
    pub(super) interpreter: &'a Interpreter,
    pub(super) model: Model,
    pub(super) has_companion: bool,
    /// The files that it holds, and all that it has in its companion file, in the order of the dump.
    pub payloads: Vec<Payload<'a>>,
}

/// Bytes that a dump refers to.
pub struct Payload<'a> {
    /// The name that the file stores for them. It is only a label, and may be any text.
    pub name: Option<String>,
    /// The bytes as they are stored, with their codec.
    pub packed: Packed<&'a [u8]>,
}

impl<'a> Draft<'a> {
    /// The draft of a valid file. With its `companion`, the data there stands in place of its offsets and sizes.
    ///
    /// # Errors
    /// If the file is not valid, or points past the end of the companion.
    pub fn new(reader: &Reader<'a>, companion: Option<&'a [u8]>) -> Result<Self> {
        let format = reader.format;
        let (mut model, views) = reader.to_outline()?;
        let mut views = views.into_iter();
        let mut payloads = Vec::new();
        for_each_record(&mut model.root, &mut |record| {
            let view = views.next().expect("each record was loaded from a view");
            clear_absent(reader, &view, record);
            let mut add = |record: &Record, named_by: Option<LinkId>, packed| {
                let name = match named_by.map(|name| &record.links[name.index]) {
                    Some(Value::Text(name)) if !name.is_empty() => Some(name.as_str().to_owned()),
                    _ => None,
                };
                payloads.push(Payload { name, packed });
                Value::Int(payloads.len() as i128 - 1)
            };
            for (id, link) in record.kind.links(format).filter(|(id, link)| link.holds_file && reader.has(*id, &view)) {
                record.links[id.index] = add(record, link.named_by, reader.packed(id, &view));
            }
            for ((id, link), data) in record.kind.companion_links(format).zip(companion.into_iter().cycle()) {
                let position = add(record, link.named_by, reader.companion_data(id, &view, data)?);
                record.links.push(position);
            }
            Ok(())
        })?;
        Ok(Self { interpreter: reader.interpreter, model, has_companion: companion.is_some(), payloads })
    }

    /// What read it.
    pub fn interpreter(&self) -> &'a Interpreter {
        self.interpreter
    }

    /// The model with a copy of each payload, and the ranges that it describes in its companion file.
    pub(super) fn into_owned(mut self) -> Result<(Model, Vec<Range<usize>>)> {
        let (format, plan) = (self.interpreter.format(), self.interpreter.plan());
        let mut described = Vec::new();
        for_each_record(&mut self.model.root, &mut |record| {
            for (index, value) in record.links.iter_mut().enumerate() {
                let own = format[record.kind].links.get(index);
                let (Value::Int(position), true) = (&value, own.is_none_or(|link| link.holds_file)) else { continue };
                let packed = self.payloads[*position as usize].packed;
                *value = match plan[record.kind].links.get(index).map(|link| &link.content) {
                    None | Some(Content::Packed(..)) => Value::Packed(packed.into_owned().into()),
                    Some(_) => Value::Bytes(packed.stored().into()),
                };
            }
            let links = record.kind.companion_links(format).filter(|_| self.has_companion);
            described.extend(links.map(|(id, _)| stated_range(format, record, id)));
            Ok(())
        })?;
        Ok((self.model, described))
    }
}

/// The position in a draft's [`Record::links`] of a link into the companion file.
pub(super) fn companion_slot(format: &Format, id: CompanionLinkId) -> usize {
    format[id.record].links.len() + id.index
}

/// Makes an edited draft a model again, but for its links into the companion file. What is absent gets its default,
/// and each payload is stored as the values around it now say.
pub(super) fn complete(interpreter: &Interpreter, root: &mut Record, notices: &mut Vec<Recoded>) -> Result<()> {
    let format = interpreter.format();
    // Expressions are evaluated on plain records, so the data of the companion file is set aside meanwhile.
    let mut set_aside = Vec::new();
    for_each_record(root, &mut |record| {
        set_aside.push(record.links.split_off(format[record.kind].links.len()));
        for ((id, _), value) in record.kind.fields(format).zip(&mut record.fields).filter(|it| *it.1 == Value::None) {
            *value = interpreter.default_field(id);
        }
        for ((id, _), value) in record.kind.links(format).zip(&mut record.links).filter(|it| *it.1 == Value::None) {
            *value = interpreter.default_link(id);
        }
        Ok(())
    })?;

    // A method may follow from the root, so all are worked out before any record changes.
    let mut methods = Vec::new();
    let mut records = vec![&*root];
    while let Some(record) = records.pop() {
        methods.push(interpreter.methods(root, record));
        records.extend(record.links.iter().rev().flat_map(|value| held(value).iter().rev()).filter_map(as_record));
    }
    let mut methods = methods.into_iter().zip(set_aside);
    for_each_record(root, &mut |record| {
        let (methods, in_companion) = methods.next().unwrap_or_default();
        record.links.extend(in_companion);
        for (slot, method, level) in methods {
            let Some(value) = record.links.get_mut(slot) else { continue };
            let (mut packed, content) = match std::mem::take(value) {
                Value::Packed(packed) if packed.method() != method => (Box::default(), packed.content()?.into_owned()),
                // Only a link into the companion file has content that is not yet packed.
                Value::Bytes(content) => (Box::<Packed>::default(), content),
                other => {
                    *value = other;
                    continue;
                }
            };
            notices.extend(packed.replace(content, method, None, level)?);
            *value = Value::Packed(packed);
        }
        Ok(())
    })
}

/// Takes the data of the companion file out of a completed draft, and gives that file. The records then point into it.
pub(super) fn take_companion(
    interpreter: &Interpreter,
    root: &mut Record,
    old: &[u8],
    described: &[Range<usize>],
) -> Result<(Vec<u8>, Vec<Packed>)> {
    let format = interpreter.format();
    let mut places = Vec::new();
    let mut payloads = Vec::new();
    for_each_record(root, &mut |record| {
        let mut values = record.links.split_off(format[record.kind].links.len()).into_iter();
        for (id, link) in record.kind.companion_links(format) {
            let packed = match values.next() {
                Some(Value::Packed(packed)) => *packed,
                Some(Value::Bytes(content)) => Packed::new(layoutc_runtime::Codec::Stored, content)?,
                _ => Packed::default(),
            };
            // A new record points nowhere yet.
            let range = Some(stated_range(format, record, id)).filter(|it| it.end > 0 || packed.stored().is_empty());
            places.push((range, link.align));
            payloads.push(packed);
        }
        Ok(())
    })?;
    let pieces = places.into_iter().zip(&payloads).map(|((old, align), it)| Piece { old, stored: it.stored(), align });
    let (companion, offsets) = place(old, described, &Vec::from_iter(pieces));
    let mut placed = offsets.into_iter().zip(&payloads);
    for_each_record(root, &mut |record| {
        for ((id, _), (offset, packed)) in record.kind.companion_links(format).zip(&mut placed) {
            interpreter.point_into_companion(record, id, offset, packed.as_ref());
        }
        Ok(())
    })?;
    Ok((companion, payloads))
}

/// Fails unless a written index reads its companion as the `payloads` that were put there.
pub(super) fn confirm_companion(
    interpreter: &Interpreter,
    index: &[u8],
    companion: &[u8],
    payloads: &[Packed],
) -> Result<()> {
    let format = interpreter.format();
    let reader = interpreter.read(index)?;
    let (mut model, views) = reader.to_outline()?;
    let (mut views, mut payloads) = (views.into_iter(), payloads.iter());
    for_each_record(&mut model.root, &mut |record| {
        let view = views.next().expect("each record was loaded from a view");
        clear_absent(&reader, &view, record);
        for ((id, link), meant) in record.kind.companion_links(format).zip(&mut payloads) {
            if reader.companion_data(id, &view, companion)? != meant.as_ref() {
                let message = "the record's other values say that its data is stored in another way";
                return Err(Error::new(ErrorKind::Invalid, message)).within(&link.name);
            }
        }
        Ok(())
    })
}

/// The bytes of the companion file that a record's fields locate.
fn stated_range(format: &Format, record: &Record, id: CompanionLinkId) -> Range<usize> {
    let [offset, size] = [format[id].offset, format[id].size].map(|field| match record.fields[field.index] {
        Value::Int(value) => value as usize,
        _ => 0,
    });
    offset..offset.saturating_add(size)
}

/// Clears what a file does not have. A list that is absent only because it is empty stays, for items to be added to.
fn clear_absent<'a>(reader: &Reader<'a>, view: &RecordView<'a>, record: &mut Record) {
    for (id, _) in record.kind.fields(reader.format).filter(|(id, _)| !reader.slot(*id, view).present) {
        record.fields[id.index] = Value::None;
    }
    for (id, link) in record.kind.links(reader.format).filter(|(id, _)| !reader.has(*id, view)) {
        if link.when.is_some() || !link.is_list() {
            record.links[id.index] = Value::None;
        }
    }
}

/// Visits a record, and then those that it holds after the visit, in the order in which a reader loads them.
fn for_each_record(record: &mut Record, visit: &mut dyn FnMut(&mut Record) -> Result<()>) -> Result<()> {
    fn below(value: &mut Value, visit: &mut dyn FnMut(&mut Record) -> Result<()>) -> Result<()> {
        match value {
            Value::Record(record) => for_each_record(record, visit),
            Value::List(items) => items.iter_mut().try_for_each(|item| below(item, visit)),
            Value::Case(_, held) => below(held, visit),
            _ => Ok(()),
        }
    }
    visit(record)?;
    record.links.iter_mut().try_for_each(|value| below(value, visit))
}

/// The values that may be the records of a link.
fn held(value: &Value) -> &[Value] {
    match value {
        Value::List(items) => items,
        Value::Case(_, value) => held(value),
        value => std::slice::from_ref(value),
    }
}

fn as_record(value: &Value) -> Option<&Record> {
    if let Value::Record(record) = value { Some(record) } else { None }
}
