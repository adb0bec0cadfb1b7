//! The walk through containers.

use std::collections::HashMap;
use std::path::PathBuf;
use std::sync::{Mutex, PoisonError};

use layoutc_files::read_beside;
use layoutc_interpreter::Interpreter;
use layoutc_interpreter::container::{self, Content, Trail};
use pyo3::prelude::*;
use pyo3::pybacked::PyBackedBytes;

use crate::error::{raise, warn};
use crate::schema::Schema;

/// Tells the formats of files, and looks inside those that hold others.
#[pyclass(frozen, module = "layoutc._native")]
pub struct Walker(pub container::Walker);

/// A file that a walk has come to.
#[derive(IntoPyObject)]
struct Found {
    route: Vec<usize>,
    names: Vec<String>,
    name: String,
    format: Option<String>,
    /// Whether its members are in a companion file.
    is_index: bool,
    /// Its bytes, unless they cannot be decoded.
    data: Option<Vec<u8>>,
    /// Why it cannot be decoded or read, or why its members cannot.
    error: Option<PyErr>,
}

/// The companion files that a walk looked for on disk, by their names. One that is not there has no bytes.
type Companions = HashMap<String, Option<Vec<u8>>>;

/// A file's name and its bytes.
type Named = (String, Vec<u8>);

#[pymethods]
impl Walker {
    #[new]
    fn new(py: Python, schemas: Vec<Py<Schema>>) -> Self {
        let interpreter = |schema: &Py<Schema>| Interpreter::new(schema.get().format().clone());
        py.detach(|| Self(container::Walker::new(schemas.iter().map(interpreter).collect())))
    }

    fn formats(&self) -> Vec<&str> {
        self.0.signatures().map(|it| it.name.as_str()).collect()
    }

    fn walk(&self, py: Python, path: PathBuf, data: &[u8]) -> (Vec<Found>, Companions) {
        let companions = Mutex::new(Companions::new());
        let beside = |name: &str| {
            let bytes = read_beside(&path, name)?;
            companions.lock().unwrap_or_else(PoisonError::into_inner).insert(name.into(), bytes.clone());
            Ok(bytes)
        };
        let name = path.to_string_lossy();
        let found = py.detach(|| self.files_in(&Trail::outermost(&name).with_beside(&beside), data));
        (found, companions.into_inner().unwrap_or_else(PoisonError::into_inner))
    }

    /// Walks the file `name` of `files`. A companion file is looked for in `files`, and not on disk.
    fn walk_in_memory(&self, py: Python, files: HashMap<String, PyBackedBytes>, name: &str) -> Vec<Found> {
        let beside = |name: &str| Ok(files.get(name).map(|bytes| bytes.to_vec()));
        py.detach(|| self.files_in(&Trail::outermost(name).with_beside(&beside), &files[name]))
    }

    /// The file `name` of `files` with new content for the members at some routes, and its companion if that changes too.
    fn replace(
        &self,
        py: Python,
        files: HashMap<String, PyBackedBytes>,
        name: &str,
        edits: Vec<(Vec<usize>, PyBackedBytes)>,
    ) -> PyResult<Vec<Named>> {
        let mut notices = Vec::new();
        let beside = |name: &str| Ok(files.get(name).map(|bytes| bytes.to_vec()));
        let written = py.detach(|| {
            let trail = Trail::outermost(name).with_beside(&beside);
            let edits = edits.iter().map(|(route, content)| (&route[..], content.to_vec()));
            self.0.replace_each(&trail, &files[name], edits.collect(), &mut notices)
        });
        notices.iter().try_for_each(|notice| warn(py, notice))?;
        let (file, companion) = written.map_err(raise)?;
        let companion = companion.map(|companion| (companion.name, companion.bytes.into_owned()));
        Ok([(name.into(), file)].into_iter().chain(companion).collect())
    }
}

impl Walker {
    /// A file and all the files inside it.
    fn files_in(&self, trail: &Trail, data: &[u8]) -> Vec<Found> {
        let mut found = Vec::new();
        let visit = |container::File { trail, content, .. }: container::File| {
            let (format, data, error) = match content {
                Content::Valid(by, data) => (Some(by.format()), Some(data.into()), None),
                Content::Refused(by, data, error) => (Some(by.format()), Some(data.into()), Some(raise(error))),
                Content::Unknown(data) => (None, Some(data.into()), None),
                Content::Failed(error) | Content::Unopened(error) => (None, None, Some(raise(error))),
            };
            found.push(Found {
                route: trail.route(),
                names: trail.names(),
                name: trail.file_name(),
                format: format.map(|format| format.name.clone()),
                is_index: format.is_some_and(|format| format.companion.is_some()),
                data,
                error,
            });
        };
        self.0.walk_from(trail, data, &Mutex::new(visit));
        found
    }
}
