//! The base of `layoutc.List`, which makes each stored record when that is first asked for.

use std::sync::{Arc, Mutex, MutexGuard, OnceLock, PoisonError};

use foldhash::HashMap;
use pyo3::exceptions::PyIndexError;
use pyo3::prelude::*;
use pyo3::types::{PyIterator, PyList};
use pyo3::{PyTraverseError, PyVisit};

use crate::place::Branch;

/// The records of a link.
#[pyclass(frozen, subclass, sequence, module = "layoutc._native")]
pub struct List {
    #[pyo3(get, name = "_class")]
    class: Py<PyAny>,
    /// Where the records are stored, and how many there are. A new list has no such place.
    pub stored: OnceLock<(Arc<Branch>, usize)>,
    /// The records that were asked for one by one, by their indices.
    singles: Mutex<HashMap<usize, Py<PyAny>>>,
    /// All records, from the first time that the list is iterated or edited.
    all: OnceLock<Py<PyList>>,
}

impl List {
    /// No Python code may run while this is held, since it could hand the GIL to a thread that waits here.
    fn singles(&self) -> MutexGuard<'_, HashMap<usize, Py<PyAny>>> {
        self.singles.lock().unwrap_or_else(PoisonError::into_inner)
    }
}

#[pymethods]
impl List {
    #[new]
    fn new(class: Py<PyAny>) -> Self {
        Self { class, stored: OnceLock::new(), singles: Mutex::default(), all: OnceLock::new() }
    }

    fn __len__(&self, py: Python) -> usize {
        self.all.get().map_or_else(|| self.stored.get().map_or(0, |(_, len)| *len), |all| all.bind(py).len())
    }

    fn __iter__<'py>(&self, py: Python<'py>) -> PyResult<Bound<'py, PyIterator>> {
        self._all(py)?.try_iter()
    }

    fn __getitem__<'py>(&self, index: &Bound<'py, PyAny>) -> PyResult<Bound<'py, PyAny>> {
        let py = index.py();
        let (None, Some((branch, len)), Ok(index)) = (self.all.get(), self.stored.get(), index.extract::<isize>())
        else {
            return self._all(py)?.as_any().get_item(index);
        };
        let from_start = if index < 0 { len.checked_add_signed(index) } else { Some(index.unsigned_abs()) };
        let index = from_start.filter(|index| index < len);
        let index = index.ok_or_else(|| PyIndexError::new_err("list index out of range"))?;
        let record = branch.place(index).into_record(py)?;
        match self.all.get() {
            // Another thread has made the whole list meanwhile.
            Some(all) => all.bind(py).get_item(index),
            None => Ok(self.singles().entry(index).or_insert_with(|| record.clone().unbind()).bind(py).clone()),
        }
    }

    /// The records as a `list`, which is the same at each call. An edit of it is an edit of this list.
    fn _all<'py>(&self, py: Python<'py>) -> PyResult<Bound<'py, PyList>> {
        if let Some(all) = self.all.get() {
            return Ok(all.bind(py).clone());
        }
        let all = PyList::empty(py);
        if let Some((branch, len)) = self.stored.get() {
            (0..*len).try_for_each(|index| all.append(branch.place(index).into_record(py)?))?;
        }
        let singles = std::mem::take(&mut *self.singles());
        singles.into_iter().try_for_each(|(index, record)| all.set_item(index, record))?;
        Ok(self.all.get_or_init(|| all.unbind()).bind(py).clone())
    }

    /// Whether any of its records has been made, and so may have edits.
    fn _is_touched(&self) -> bool {
        self.all.get().is_some() || !self.singles().is_empty()
    }

    /// Takes the stored records of another list.
    fn _follow(&self, other: &Self) {
        other.stored.get().map(|stored| self.stored.get_or_init(|| stored.clone()));
    }

    /// Fails unless records may be added, removed and replaced.
    fn _check_editable(&self) -> PyResult<()> {
        self.stored.get().map_or(Ok(()), |(branch, _)| branch.check_editable())
    }

    fn __traverse__(&self, visit: PyVisit) -> Result<(), PyTraverseError> {
        visit.call(&self.class)?;
        visit.call(self.all.get())?;
        self.singles().values().try_for_each(|record| visit.call(record))
    }
}
