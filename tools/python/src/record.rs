//! The base of every record class, and the descriptor that reads an attribute when it is first asked for.

use std::sync::{Mutex, MutexGuard, OnceLock, PoisonError};

use layoutc_interpreter::{Model, join_path};
use layoutc_runtime::Finding;
use layoutc_spec::RecordId;
use pyo3::exceptions::PyTypeError;
use pyo3::intern;
use pyo3::prelude::*;
use pyo3::types::{PyBytes, PyDict, PyTuple};

use crate::error::{raise, warn};
use crate::place::{Access, Place};
use crate::read::Converter;
use crate::schema::{Member, Schema, Shown, may_be_none};
use crate::{edit, values};

/// A record of a file, or a new one.
#[pyclass(frozen, subclass, module = "layoutc._native")]
#[derive(Default)]
pub struct Record {
    /// Where it was read from. A new record has no place.
    pub place: OnceLock<Place>,
    edited: Mutex<Vec<Member>>,
}

/// The attributes that were read or assigned so far.
pub fn vars<'py>(record: &Bound<'py, Record>) -> PyResult<Bound<'py, PyDict>> {
    Ok(record.getattr(intern!(record.py(), "__dict__"))?.cast_into()?)
}

/// The format and the kind of a record, which its class tells.
fn kind<'py>(record: &Bound<'py, Record>) -> PyResult<(Bound<'py, Schema>, RecordId)> {
    let (schema, kind) = record.getattr(intern!(record.py(), "_kind"))?.extract()?;
    Ok((schema, RecordId(kind)))
}

impl Record {
    fn edited(&self) -> MutexGuard<'_, Vec<Member>> {
        self.edited.lock().unwrap_or_else(PoisonError::into_inner)
    }

    pub fn is_edited(&self, member: Member) -> bool {
        self.edited().contains(&member)
    }
}

#[pymethods]
impl Record {
    #[new]
    #[pyo3(signature = (*_arguments, **_values))]
    fn new(_arguments: &Bound<PyTuple>, _values: Option<&Bound<PyDict>>) -> Self {
        Self::default()
    }

    /// Takes the place of another record, and its list of edits.
    fn _follow(&self, other: &Self) {
        other.place.get().map(|place| self.place.get_or_init(|| place.clone()));
        let edited = other.edited().clone();
        *self.edited() = edited;
    }

    fn _assign(this: &Bound<Self>, index: usize, value: &Bound<PyAny>) -> PyResult<()> {
        let (schema, kind) = kind(this)?;
        let schema = schema.get();
        let (member, shown) = schema.member(kind, index);
        this.get()._check_editable()?;
        let value = match member {
            Member::Field(id) => {
                values::named(shown, values::to_python(this.py(), &edit::field(schema, id, value)?, true)?)?
            }
            Member::Link(id) if value.is_none() && may_be_none(schema.plan(), id) => value.clone(),
            Member::Link(id) => edit::assigned(schema, &schema.plan()[id].content, value)?,
            Member::Let(_) => return Err(PyTypeError::new_err("a `let` cannot be assigned")),
        };
        if !this.get().is_edited(member) {
            this.get().edited().push(member);
        }
        vars(this)?.set_item(&shown.name, value)
    }

    fn _check_editable(&self) -> PyResult<()> {
        self.place.get().map_or(Ok(()), Place::check_editable)
    }

    fn _path(&self) -> Option<String> {
        self.place.get().map(Place::path)
    }

    /// The path, the offset and the size of a member in the parsed file.
    fn _locate(&self, index: usize) -> Option<(String, u64, u64)> {
        let place = self.place.get()?;
        let (member, _) = place.schema().member(place.kind, index);
        let window = place.read(|reading, record| {
            let reader = &reading.reader;
            let window = match member {
                Member::Field(id) => reader.slot(id, record).present.then(|| reader.field_window(id, record)),
                Member::Link(id) => reader.has(id, record).then(|| reader.window(id, record)),
                Member::Let(_) => None,
            };
            window.map(|window| (window.offset(), window.len() as u64))
        });
        window.map(|(offset, size)| (join_path(&place.path(), member.name(place.schema().format())), offset, size))
    }

    /// Everything in and below the record as it is stored, or `None` for a new record.
    fn _stored_dict<'py>(&self, py: Python<'py>) -> PyResult<Option<Bound<'py, PyAny>>> {
        let read = |place: &Place| {
            place
                .read(|reading, record| Converter { py, reading, place, is_eager: true }.dictionary(place.kind, record))
        };
        self.place.get().map(read).transpose()
    }

    fn _findings(&self, py: Python) -> PyResult<Vec<(String, u64, &'static str, String)>> {
        let Some(Place { file, .. }) = self.place.get() else { return Ok(Vec::new()) };
        let findings = py.detach(|| file.read(|reading| reading.reader.findings(&mut ()))).map_err(raise)?;
        let row = |Finding { path, offset, level, message }| (path, offset, level.name(), message);
        Ok(findings.into_iter().map(row).collect())
    }

    fn _write<'py>(this: &Bound<'py, Self>) -> PyResult<Bound<'py, PyBytes>> {
        let py = this.py();
        let (schema, kind) = kind(this)?;
        let schema = schema.get();
        let place = this.get().place.get().filter(|place| place.is_root());
        let into = edit::Destination { file: place.map(|place| &*place.file), depth: 0 };
        let departures = match place {
            Some(place) => place.file.model(py)?.departures.clone(),
            None => Default::default(),
        };
        let mut model = Model { root: edit::record(schema, kind, this, into)?, departures };
        let notices = py.detach(|| schema.interpreter.repack(&mut model)).map_err(raise)?;
        notices.iter().try_for_each(|notice| warn(py, notice))?;
        Ok(PyBytes::new(py, &py.detach(move || schema.interpreter.write(&model)).map_err(raise)?))
    }
}

/// Reads one member of a record, and leaves it in the record's `__dict__`, where Python then finds it by itself.
#[pyclass(frozen, subclass, module = "layoutc._native")]
pub struct Attribute {
    #[pyo3(get, name = "_index")]
    index: usize,
}

#[pymethods]
impl Attribute {
    #[new]
    fn new(index: usize) -> Self {
        Self { index }
    }

    fn __get__<'py>(
        this: Bound<'py, Self>,
        record: &Bound<'py, PyAny>,
        _class: &Bound<'py, PyAny>,
    ) -> PyResult<Bound<'py, PyAny>> {
        let Ok(record) = record.cast::<Record>() else { return Ok(this.into_any()) };
        match record.get().place.get() {
            Some(place) => stored(record, place, this.get().index),
            None => default(record, this.get().index),
        }
    }
}

fn stored<'py>(record: &Bound<'py, Record>, place: &Place, index: usize) -> PyResult<Bound<'py, PyAny>> {
    let schema = place.schema();
    let (member, shown) = schema.member(place.kind, index);
    shown.check_level()?;
    let known = vars(record)?;
    place.read(|reading, view| {
        let converter = Converter { py: record.py(), reading, place, is_eager: false };
        if converter.is_small(member) {
            // Whoever reads one value mostly reads more, and each call from Python costs more than a small value does.
            let edited = record.get().edited().clone();
            for (other, shown) in schema.members(place.kind) {
                if other != member && shown.refusal.is_none() && !edited.contains(&other) && converter.is_small(other) {
                    known.set_item(&shown.name, converter.member(other, shown, view)?)?;
                }
            }
        }
        remember(&known, shown, converter.member(member, shown, view)?)
    })
}

fn default<'py>(record: &Bound<'py, Record>, index: usize) -> PyResult<Bound<'py, PyAny>> {
    let py = record.py();
    let (schema, kind) = kind(record)?;
    let schema = schema.get();
    let (member, shown) = schema.member(kind, index);
    shown.check_level()?;
    let new = schema.interpreter.default_record(kind);
    let value = match member {
        Member::Field(id) => values::named(shown, values::to_python(py, &new.fields[id.index], true)?)?,
        Member::Link(id) if Access::of(&schema.plan()[id]) == Access::ReadOnly => py.None().into_bound(py),
        Member::Link(id) => edit::default(py, schema, &schema.plan()[id].content, &new.links[id.index])?,
        Member::Let(_) => py.None().into_bound(py),
    };
    remember(&vars(record)?, shown, value)
}

/// Stores a value, unless another thread was first: all must edit the same list.
fn remember<'py>(known: &Bound<'py, PyDict>, shown: &Shown, value: Bound<'py, PyAny>) -> PyResult<Bound<'py, PyAny>> {
    match known.get_item(&shown.name)? {
        Some(first) => Ok(first),
        None => known.set_item(&shown.name, &value).map(|()| value),
    }
}
