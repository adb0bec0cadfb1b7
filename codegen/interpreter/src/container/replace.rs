//! Putting a changed member back, through the containers around it.

use std::collections::BTreeMap;

use layoutc_runtime::{Context, Error, ErrorKind, Packed, Recoded, Result};
use layoutc_spec::plan::Content;

use super::companion::Siblings;
use super::member::add_companion_members;
use super::placement::{Piece, place};
use super::{Companion, Holder, Member, Name, Trail, Walker, members};
use crate::{Interpreter, Model, Reader, Record, Stored, Value};

impl Walker {
    /// The file `name` with new `content` for the member at a [`Trail::route`]. Every other member keeps its stored
    /// bytes, and the whole file does if the content is the same. A change of codec is added to `notices`.
    ///
    /// # Errors
    /// If the route leads to no member, or a container cannot be read or written.
    pub fn replace(
        &self,
        name: &str,
        file: &[u8],
        route: &[usize],
        content: Vec<u8>,
        notices: &mut Vec<Recoded>,
    ) -> Result<Vec<u8>> {
        Ok(self.replace_from(&Trail::outermost(name), file, route, content, notices)?.0)
    }

    /// The same, from a trail that may know what lies [beside](Trail::with_beside) the file. If the route leads into a
    /// companion file there, that comes back too.
    ///
    /// # Errors
    /// Those of [`replace`](Self::replace).
    pub fn replace_from(
        &self,
        trail: &Trail,
        file: &[u8],
        route: &[usize],
        content: Vec<u8>,
        notices: &mut Vec<Recoded>,
    ) -> Result<(Vec<u8>, Option<Companion<'static>>)> {
        self.replace_each(trail, file, vec![(route, content)], notices)
    }

    /// The same for several members, each with its route. Every container is written once. An edit of a container as a
    /// whole wins over those inside it.
    ///
    /// # Errors
    /// Those of [`replace`](Self::replace).
    pub fn replace_each(
        &self,
        trail: &Trail,
        file: &[u8],
        edits: Vec<(&[usize], Vec<u8>)>,
        notices: &mut Vec<Recoded>,
    ) -> Result<(Vec<u8>, Option<Companion<'static>>)> {
        let mut by_member = BTreeMap::<usize, Vec<_>>::new();
        for (route, content) in edits {
            let Some((&position, inner_route)) = route.split_first() else { return Ok((content, None)) };
            by_member.entry(position).or_default().push((inner_route, content));
        }
        let (reader, stored) = self
            .read_container(trail, file)?
            .ok_or_else(|| invalid("the route leads into a file that is not a container"))?;
        let companion = trail.companion(reader.format, self.limits.decoded)?;
        let mut members = members(&reader, &stored);
        if let Some(companion) = &companion {
            add_companion_members(&mut members, &reader, &stored, &companion.bytes, false)?;
        }
        let siblings = Siblings::new(reader.format, &members);
        let mut changes = Vec::new();
        let mut outside = None;
        let mut enters_companion = false;
        for (position, edits) in by_member {
            let member = members.get(position).ok_or_else(|| {
                invalid(&format!("the route leads to member {position}, and there are {}", members.len()))
            })?;
            enters_companion |= matches!(member.link, Holder::Companion(_));
            let old = member.packed.into_content(self.limits.decoded).within(&member.path(&reader, &stored))?;
            let (new, its_companion) = self.replace_each(&trail.enter(&siblings, member), &old, edits, notices)?;
            changes.extend((new != *old).then_some((member, new)));
            match its_companion {
                // The member is an index, and its companion is another member of this binder.
                Some(Companion { position: Some(position), bytes, .. }) if !matches!(member.name, Name::Alone) => {
                    let companion = &members[position];
                    if !companion.packed.content().is_ok_and(|old| old == bytes) {
                        changes.push((companion, bytes.into_owned()));
                    }
                }
                other => outside = outside.or(other),
            }
        }
        if changes.is_empty() && !enters_companion {
            return Ok((file.into(), outside));
        }

        let mut model = reader.to_model()?;
        let is_changed = !changes.is_empty();
        let mut in_companion = BTreeMap::new();
        for (member, content) in changes {
            let path = member.path(&reader, &stored);
            match member.link {
                Holder::Own(link) => {
                    let record = holder(reader.interpreter, &mut model, member, &path)?;
                    notices.extend(reader.interpreter.set_content(record, link, content).within(&path)?);
                }
                Holder::Companion(_) => {
                    let mut packed = member.packed.into_owned();
                    notices.extend(packed.replace(content, packed.method(), None, None).within(&path)?);
                    in_companion.insert(path, packed);
                }
            }
        }
        if let Some(companion) = companion.as_ref().filter(|_| enters_companion) {
            if outside.is_some() {
                return Err(invalid("a member cannot be replaced through two companion files"));
            }
            let bytes = edited_companion(&reader, &stored, &mut model, &companion.bytes, &in_companion)?;
            outside = Some(Companion { name: companion.name.clone(), bytes: bytes.into(), ..*companion });
        }
        Ok((if is_changed { reader.interpreter.write(&model)? } else { file.into() }, outside))
    }
}

/// A companion file with `changed` data at some paths. The records of the model then point into it.
fn edited_companion<'a>(
    reader: &Reader<'a>,
    stored: &Stored<'a>,
    model: &mut Model,
    old: &'a [u8],
    changed: &BTreeMap<String, Packed>,
) -> Result<Vec<u8>> {
    if changed.is_empty() {
        return Ok(old.into());
    }
    let mut members = Vec::new();
    add_companion_members(&mut members, reader, stored, old, true)?;
    let range = |member: &Member| member.offset as usize..member.offset as usize + member.packed.stored().len();
    let mut links = Vec::new();
    let mut pieces = Vec::new();
    for member in &members {
        let Holder::Companion(link) = member.link else { continue };
        let path = member.path(reader, stored);
        let new = changed.get(&path);
        let stored = new.map_or(member.packed.stored(), Packed::stored);
        pieces.push(Piece { old: Some(range(member)), stored, align: reader.format[link].align });
        links.push((member, link, path, new));
    }
    let (companion, offsets) = place(old, &Vec::from_iter(members.iter().map(range)), &pieces);
    for ((member, link, path, new), offset) in links.into_iter().zip(offsets) {
        if new.is_some() || offset as u64 != member.offset {
            let record = holder(reader.interpreter, model, member, &path)?;
            reader.interpreter.point_into_companion(record, link, offset, new.map_or(member.packed, Packed::as_ref));
        }
    }
    Ok(companion)
}

/// The record of a model that holds a member, whose link is at `path`.
fn holder<'m>(interpreter: &Interpreter, model: &'m mut Model, member: &Member, path: &str) -> Result<&'m mut Record> {
    let holds_member = |record: &&mut Record| match member.link {
        Holder::Own(link) if record.kind == link.record => match &record.links[link.index] {
            Value::Packed(packed) => Packed::as_ref(packed) == member.packed,
            value => matches!(value, Value::Bytes(bytes) if bytes == member.packed.stored()),
        },
        Holder::Companion(link) if record.kind == link.record => {
            record.fields[interpreter.format()[link].offset.index] == Value::Int(member.offset.into())
        }
        _ => false,
    };
    let record = owner(interpreter, &mut model.root, path).filter(holds_member);
    record.ok_or_else(|| invalid("the model has no such member to replace")).within(path)
}

/// The record of a model that has the link at a path such as `members[3].data`.
pub fn owner<'m>(interpreter: &Interpreter, root: &'m mut Record, path: &str) -> Option<&'m mut Record> {
    let mut steps = Vec::from_iter(path.split(['.', '[', ']']).filter(|step| !step.is_empty()));
    steps.pop();
    // A model keeps the records of the pool in the root, so a step into the pool starts again from there.
    let mut first_in_pool = None;
    let mut steps = &steps[..];
    loop {
        match follow(interpreter, root, first_in_pool, steps)? {
            Reached::Record(_) => break,
            Reached::Pool(start, rest) => (first_in_pool, steps) = (Some(start), rest),
        }
    }
    match follow(interpreter, root, first_in_pool, steps)? {
        Reached::Record(record) => Some(record),
        Reached::Pool(..) => None,
    }
}

/// Where some steps through a model end.
enum Reached<'m, 's> {
    Record(&'m mut Record),
    /// At a record of the pool, by the position of the pool among the root's links and its own position in the pool.
    /// These steps are left.
    Pool((usize, usize), &'s [&'s str]),
}

/// Follows steps from the root, or from a record of its pool.
fn follow<'m, 's>(
    interpreter: &Interpreter,
    root: &'m mut Record,
    in_pool: Option<(usize, usize)>,
    steps: &'s [&'s str],
) -> Option<Reached<'m, 's>> {
    let mut record = match in_pool {
        Some((pool, index)) => record_in(element(&mut root.links[pool], index)?)?,
        None => root,
    };
    let mut steps = steps.iter();
    while let Some(name) = steps.next() {
        let (id, _) = record.kind.links(interpreter.format()).find(|(_, link)| link.name == *name)?;
        let mut value = &mut record.links[id.index];
        if let (Content::Pooled(pool), Value::Int(first)) = (&interpreter.plan()[id].content, &*value) {
            let index = *first as usize + steps.next()?.parse::<usize>().ok()?;
            return Some(Reached::Pool((pool.link.index, index), steps.as_slice()));
        }
        if let Value::Case(_, held) = value {
            steps.next();
            value = held;
        }
        if matches!(value, Value::List(_)) {
            value = element(value, steps.next()?.parse().ok()?)?;
        }
        record = record_in(value)?;
    }
    Some(Reached::Record(record))
}

fn element(list: &mut Value, index: usize) -> Option<&mut Value> {
    if let Value::List(items) = list { items.get_mut(index) } else { None }
}

fn record_in(value: &mut Value) -> Option<&mut Record> {
    if let Value::Record(record) = value { Some(record) } else { None }
}

fn invalid(message: &str) -> Error {
    Error::new(ErrorKind::Invalid, message)
}
