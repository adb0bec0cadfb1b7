//! From what Python assigns to a model that can be written.

use layoutc_interpreter::{Record as ModelRecord, Value};
use layoutc_runtime::{Context, DEPTH_LIMIT, Error, ErrorKind};
use layoutc_spec::plan::{Content, Item, Plan};
use layoutc_spec::{FieldId, FieldType, LinkId, RecordId};
use pyo3::exceptions::{PyTypeError, PyValueError};
use pyo3::prelude::*;

use crate::error::{raise, warn};
use crate::file::File;
use crate::place::Access;
use crate::record::{Record, vars};
use crate::schema::{Member, Schema};
use crate::values;

/// Stops a record that contains itself before the stack ends. The writer's own limit counts only records that recur.
const MAX_DEPTH: usize = 4 * DEPTH_LIMIT as usize;

/// Where a record is being written.
#[derive(Clone, Copy)]
pub struct Destination<'f> {
    /// The file that the root was parsed from, unless the root is new.
    pub file: Option<&'f File>,
    /// How many records lie around it.
    pub depth: usize,
}

/// Fails if a link's records cannot be added, removed or replaced.
pub fn check_free(schema: &Schema, link: LinkId) -> PyResult<()> {
    if Access::of(&schema.plan()[link]) == Access::Free {
        return Ok(());
    }
    let error = Error::new(
        ErrorKind::Unsupported,
        "the list is read-only, since it is computed or other links share its records",
    );
    Err(error).within(&schema.format()[link].name).map_err(raise)
}

/// The value of a field for a model.
pub fn field(schema: &Schema, id: FieldId, value: &Bound<PyAny>) -> PyResult<Value> {
    if value.is_none() && schema.plan()[id].present.is_some() {
        return Ok(schema.interpreter.default_field(id));
    }
    match schema.format()[id].ty {
        FieldType::Scalar(ty) => values::number(ty, value),
        FieldType::Bool => value.extract().map(Value::Bool),
        FieldType::Array(ty, _) => values::numbers(ty, value),
        FieldType::Bytes | FieldType::Char => values::bytes(value).map(Value::Bytes),
    }
}

/// The value for a model of content that holds no record and is no union.
fn plain(content: &Content, value: &Bound<PyAny>) -> PyResult<Value> {
    match content {
        Content::Text(..) => crate::text::from_python(value).map(Value::Text),
        Content::One(Item::Number(ty) | Item::Narrow(ty, _)) => values::number(*ty, value),
        Content::One(Item::Array(ty, _)) | Content::List(Item::Number(ty) | Item::Narrow(ty, _), _) => {
            values::numbers(*ty, value)
        }
        Content::List(Item::Array(ty, _), _) => {
            value.try_iter()?.map(|array| values::numbers(*ty, &array?)).collect::<PyResult<_>>().map(Value::List)
        }
        _ => values::bytes(value).map(Value::Bytes),
    }
}

/// The case that a `Case` names, which is none for raw bytes, and its value.
fn case<'py>(union: &Content, value: &Bound<'py, PyAny>) -> PyResult<(Option<usize>, Bound<'py, PyAny>)> {
    let (name, inner): (Option<String>, Bound<PyAny>) = value.extract()?;
    let names = || union.cases().iter().map(|case| case.name.as_str());
    let position = |name: String| {
        let unknown = || format!("there is no case `{name}`; {}", layoutc_spec::did_you_mean(&name, names()));
        names().position(|known| known == name).ok_or_else(|| PyValueError::new_err(unknown()))
    };
    Ok((name.map(position).transpose()?, inner))
}

/// Checks what is assigned to a link, and gives it as reading would.
pub fn assigned<'py>(schema: &Schema, content: &Content, value: &Bound<'py, PyAny>) -> PyResult<Bound<'py, PyAny>> {
    let py = value.py();
    match (content, content.held()) {
        (_, Some(held)) if content.single().is_some() => expect(schema, held.record, value).map(|_| value.clone()),
        (_, Some(held)) => {
            let list = schema.list(py, held.record)?;
            list.call_method1("extend", (value,)).map(|_| list)
        }
        (Content::Union(_, cases), _) => {
            let (name, inner) = match case(content, value)? {
                (Some(case), inner) => (Some(&cases[case].name), assigned(schema, &cases[case].content, &inner)?),
                (None, bytes) => (None, values::buffer(py, &values::bytes(&bytes)?)?),
            };
            schema.case(name, inner)
        }
        _ => values::to_python(py, &plain(content, value)?, matches!(content, Content::One(_))),
    }
}

/// What a link of a new record holds.
pub fn default<'py>(py: Python<'py>, schema: &Schema, content: &Content, value: &Value) -> PyResult<Bound<'py, PyAny>> {
    match (value, content.held()) {
        (Value::None, _) => Ok(py.None().into_bound(py)),
        (Value::Record(record), _) => schema.class(py, record.kind).call0(),
        (_, Some(held)) => schema.list(py, held.record),
        (Value::Case(index, inner), _) => {
            let chosen = &content.cases()[*index];
            schema.case(Some(&chosen.name), default(py, schema, &chosen.content, inner)?)
        }
        (Value::Bytes(raw), _) if !content.cases().is_empty() => schema.case(None, values::buffer(py, raw)?),
        _ => values::to_python(py, value, matches!(content, Content::One(_))),
    }
}

/// A Python record, if it is of this kind and can be written.
fn expect<'v, 'py>(schema: &Schema, kind: RecordId, value: &'v Bound<'py, PyAny>) -> PyResult<&'v Bound<'py, Record>> {
    let class = schema.class(value.py(), kind);
    if !value.is_instance(class)? {
        let expected = class.getattr("__name__")?;
        return Err(PyTypeError::new_err(format!("expected a {expected} of this format, not {}", value.get_type())));
    }
    let record = value.cast::<Record>()?;
    record.get().place.get().map_or(Ok(()), |place| place.check_editable())?;
    Ok(record)
}

/// Lays a Python record's edits over the record that it was read from, or else over a new one.
pub fn record(schema: &Schema, kind: RecordId, value: &Bound<PyAny>, into: Destination) -> PyResult<ModelRecord> {
    if into.depth > MAX_DEPTH {
        return Err(raise(Error::new(ErrorKind::Limit, "a record contains itself, or records are nested too deeply")));
    }
    let py = value.py();
    let object = expect(schema, kind, value)?;
    let stored = match object.get().place.get() {
        Some(place) => {
            let stored = place.model(py)?;
            let is_own = into.file.is_some_and(|file| std::ptr::eq(file, &*place.file));
            if !is_own && names_pool(schema.plan(), stored) {
                let message = format_args!(
                    "{} of another file names records of that file's pool, which cannot come along; make a new record of its other values",
                    place.path()
                );
                return Err(raise(Error::new(ErrorKind::Unsupported, message)));
            }
            stored
        }
        None => schema.interpreter.default_record(kind),
    };
    let mut fields = stored.fields.clone();
    let mut links = vec![None; stored.links.len()];
    let mut packed = Vec::new();
    let known = vars(object)?;
    for (member, shown) in schema.members(kind) {
        let Some(value) = known.get_item(&shown.name)? else { continue };
        let is_edited = object.get().is_edited(member);
        match member {
            Member::Field(id) if is_edited => fields[id.index] = field(schema, id, &value)?,
            Member::Link(id) => match &schema.plan()[id].content {
                _ if value.is_none() => links[id.index] = is_edited.then(|| schema.interpreter.default_link(id)),
                Content::Packed(..) if is_edited => packed.push((id, values::bytes(&value)?)),
                _ if Access::of(&schema.plan()[id]) == Access::ReadOnly => {}
                content => links[id.index] = link(schema, content, &value, is_edited, into)?,
            },
            Member::Field(_) | Member::Let(_) => {}
        }
    }
    let links = links.into_iter().zip(&stored.links).map(|(new, old)| new.unwrap_or_else(|| old.clone())).collect();
    let mut record = ModelRecord { kind, fields, links, kept: stored.kept.clone() };
    for (id, content) in packed {
        let recoded = py.detach(|| schema.interpreter.set_content(&mut record, id, content));
        if let Some(notice) = recoded.within(&schema.format()[id].name).map_err(raise)? {
            warn(py, &notice)?;
        }
    }
    Ok(record)
}

/// Whether a record, or one below it, has a list of the pool. A model holds only the index of such a list.
fn names_pool(plan: &Plan, record: &ModelRecord) -> bool {
    fn is_below(plan: &Plan, value: &Value) -> bool {
        match value {
            Value::Record(record) => names_pool(plan, record),
            Value::List(items) => items.iter().any(|item| is_below(plan, item)),
            Value::Case(_, inner) => is_below(plan, inner),
            _ => false,
        }
    }
    let mut links = plan[record.kind].links.iter().zip(&record.links);
    links.any(|(link, value)| {
        matches!((&link.content, value), (Content::Pooled(_), Value::Int(_))) || is_below(plan, value)
    })
}

/// The new value of a link, unless it is sure to be the stored one. That keeps spellings which Python cannot hold.
fn link(
    schema: &Schema,
    content: &Content,
    value: &Bound<PyAny>,
    is_edited: bool,
    into: Destination,
) -> PyResult<Option<Value>> {
    let inside = Destination { depth: into.depth + 1, ..into };
    let nested = |kind, value: &Bound<PyAny>| Ok(Value::Record(record(schema, kind, value, inside)?.into()));
    match (content, content.held()) {
        (_, Some(held)) if content.single().is_some() => nested(held.record, value).map(Some),
        (_, Some(held)) => {
            let records = value.try_iter()?.map(|item| nested(held.record, &item?));
            Ok(Some(Value::List(records.collect::<PyResult<_>>()?)))
        }
        (Content::Union(_, cases), _) => match case(content, value)? {
            (Some(case), inner) => {
                let inner = link(schema, &cases[case].content, &inner, is_edited, into)?;
                Ok(inner.map(|inner| Value::Case(case, inner.into())))
            }
            (None, raw) => is_edited.then(|| values::bytes(&raw).map(Value::Bytes)).transpose(),
        },
        _ => is_edited.then(|| plain(content, value)).transpose(),
    }
}
