//! A parsed file, which any thread may read.
//!
//! A [`Reader`] and its views cannot leave their thread, but Python objects can. So each thread opens a reader of its
//! own for each file that it touches.

use std::cell::RefCell;
use std::rc::Rc;
use std::sync::atomic::{AtomicUsize, Ordering};
use std::sync::{Arc, OnceLock, Weak};

use foldhash::HashMap;
use layoutc_interpreter::{Interpreter, Model, Reader, View};
use layoutc_runtime::Result;
use pyo3::IntoPyObjectExt;
use pyo3::prelude::*;
use pyo3::pybacked::PyBackedBytes;
use pyo3::types::PyMemoryView;

use crate::error::raise;
use crate::schema::Schema;

/// The bytes of a file, with the format that reads them.
pub struct File {
    pub schema: Py<Schema>,
    pub bytes: Arc<PyBackedBytes>,
    memory: OnceLock<Py<PyMemoryView>>,
    model: OnceLock<Model>,
    branches: AtomicUsize,
}

/// What one thread has of a file.
pub struct Reading<'a> {
    pub reader: Reader<'a>,
    /// What each [`Branch`](crate::place::Branch) holds, by its number. Finding that again may take a whole list.
    pub branches: RefCell<HashMap<usize, View<'a>>>,
}

self_cell::self_cell!(
    struct Opened {
        owner: (Arc<Interpreter>, Arc<PyBackedBytes>),
        #[not_covariant]
        dependent: Reading,
    }
);

/// The files that a thread has opened, by address. The `Weak` keeps another file from getting the same one.
type OpenedFiles = HashMap<*const File, (Weak<File>, Rc<Opened>)>;

thread_local! {
    static OPENED: RefCell<OpenedFiles> = RefCell::default();
}

impl File {
    pub fn new(schema: Py<Schema>, bytes: PyBackedBytes) -> Arc<Self> {
        Arc::new(Self {
            schema,
            bytes: bytes.into(),
            memory: OnceLock::new(),
            model: OnceLock::new(),
            branches: AtomicUsize::new(0),
        })
    }

    /// A number that no other branch of this file has.
    pub fn next_branch(&self) -> usize {
        self.branches.fetch_add(1, Ordering::Relaxed)
    }

    pub fn validate(self: &Arc<Self>) -> Result<()> {
        self.opened().map(drop)
    }

    /// Calls `read` with this thread's reader.
    pub fn read<T>(self: &Arc<Self>, read: impl for<'a> FnOnce(&Reading<'a>) -> T) -> T {
        self.opened().expect("the file was valid when it was parsed").with_dependent(|_, reading| read(reading))
    }

    /// A memoryview of the whole file.
    pub fn memory<'py>(&self, py: Python<'py>) -> PyResult<&Bound<'py, PyMemoryView>> {
        if let Some(memory) = self.memory.get() {
            return Ok(memory.bind(py));
        }
        let memory = PyMemoryView::from(&(&*self.bytes).into_bound_py_any(py)?)?;
        Ok(self.memory.get_or_init(|| memory.unbind()).bind(py))
    }

    /// The model of the file as it was parsed.
    pub fn model(self: &Arc<Self>, py: Python) -> PyResult<&Model> {
        if let Some(model) = self.model.get() {
            return Ok(model);
        }
        let model = py.detach(|| self.read(|reading| reading.reader.to_model())).map_err(raise)?;
        Ok(self.model.get_or_init(|| model))
    }

    fn opened(self: &Arc<Self>) -> Result<Rc<Opened>> {
        if let Some(opened) = OPENED.with_borrow(|all| all.get(&Arc::as_ptr(self)).map(|(_, opened)| opened.clone())) {
            return Ok(opened);
        }
        let owner = (self.schema.get().interpreter.clone(), self.bytes.clone());
        let opened = Rc::new(Opened::try_new(owner, |(interpreter, bytes)| {
            interpreter.read(bytes).map(|reader| Reading { reader, branches: RefCell::default() })
        })?);
        OPENED.with_borrow_mut(|all| {
            // Files that another thread dropped are forgotten whenever the map is full.
            if all.len() == all.capacity() {
                all.retain(|_, (file, _)| file.strong_count() > 0);
                all.reserve(all.len());
            }
            all.insert(Arc::as_ptr(self), (Arc::downgrade(self), opened.clone()));
        });
        Ok(opened)
    }
}

impl Drop for File {
    fn drop(&mut self) {
        // A thread that is ending has no map any more.
        _ = OPENED.try_with(|all| all.borrow_mut().remove(&std::ptr::from_ref(self)));
    }
}
