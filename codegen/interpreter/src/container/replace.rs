//! Putting a changed member back, through the containers around it.

use layoutc_runtime::{Context, Error, ErrorKind, Packed, Recoded, Result};
use layoutc_spec::plan::Content;

use super::{Trail, Walker, members};
use crate::{Interpreter, Reader, Record, Stored, Value};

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
        self.replace_in(&Trail::outermost(name), file, route, content, notices)
    }

    fn replace_in(
        &self,
        trail: &Trail,
        file: &[u8],
        route: &[usize],
        content: Vec<u8>,
        notices: &mut Vec<Recoded>,
    ) -> Result<Vec<u8>> {
        let Some((&position, inner_route)) = route.split_first() else { return Ok(content) };
        let (reader, stored) = self.read_container(trail, file)?;
        let members = members(&reader, &stored);
        let member = members.get(position).ok_or_else(|| {
            invalid(&format!("the route leads to member {position}, and there are {}", members.len()))
        })?;
        let path = member.path(&reader, &stored);
        let old = member.packed.into_content(self.limits.decoded).within(&path)?;
        let new = self.replace_in(&trail.enter(reader.format, member), &old, inner_route, content, notices)?;
        if new == *old {
            return Ok(file.into());
        }

        let mut model = reader.to_model()?;
        let holds_member = |record: &&mut Record| {
            record.kind == member.link.record
                && match &record.links[member.link.index] {
                    Value::Packed(packed) => Packed::as_ref(packed) == member.packed,
                    value => matches!(value, Value::Bytes(bytes) if bytes == member.packed.stored()),
                }
        };
        let record = owner(reader.interpreter, &mut model.root, &path).filter(holds_member);
        let record = record.ok_or_else(|| invalid("the model has no such member to replace")).within(&path)?;
        notices.extend(reader.interpreter.set_content(record, member.link, new).within(&path)?);
        reader.interpreter.write(&model)
    }

    fn read_container<'a>(&'a self, trail: &Trail, file: &'a [u8]) -> Result<(Reader<'a>, Stored<'a>)> {
        let read = |interpreter| {
            let reader = Reader::open(interpreter, file)?;
            let mut stored = Stored::new(&reader);
            reader.validate(&mut stored).map(|()| (reader, stored))
        };
        let mut outcomes = self.candidates(trail, file).into_iter().map(read);
        outcomes
            .find(|outcome| !outcome.as_ref().is_err_and(|error| error.kind() == ErrorKind::OtherFormat))
            .unwrap_or_else(|| Err(invalid("the route leads into a file that is not a container")))
    }
}

/// The record of a model that has the link at a path such as `members[3].data`.
fn owner<'m>(interpreter: &Interpreter, root: &'m mut Record, path: &str) -> Option<&'m mut Record> {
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
