//! The walk through containers.

use layoutc_interpreter::Interpreter;
use layoutc_interpreter::container::{self, Content};
use pyo3::prelude::*;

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
    /// Its bytes, unless they cannot be decoded.
    data: Option<Vec<u8>>,
    /// Why it cannot be decoded or read, or why its members cannot.
    error: Option<PyErr>,
}

#[pymethods]
impl Walker {
    #[new]
    fn new(py: Python, schemas: Vec<Py<Schema>>) -> Self {
        let interpreter = |schema: &Py<Schema>| Interpreter::new(schema.get().format().clone());
        py.detach(|| Self(container::Walker::new(schemas.iter().map(interpreter).collect())))
    }

    fn formats(&self) -> Vec<&str> {
        self.0.interpreters().iter().map(|it| it.format().name.as_str()).collect()
    }

    fn walk(&self, py: Python, name: &str, data: &[u8]) -> Vec<Found> {
        let mut found = Vec::new();
        let visit = |container::File { trail, content, .. }: container::File| {
            let (format, data, error) = match content {
                Content::Valid(by, data) => (Some(by.format().name.clone()), Some(data.into()), None),
                Content::Refused(by, data, error) => {
                    (Some(by.format().name.clone()), Some(data.into()), Some(raise(error)))
                }
                Content::Unknown(data) => (None, Some(data.into()), None),
                Content::Failed(error) | Content::Unopened(error) => (None, None, Some(raise(error))),
            };
            found.push(Found {
                route: trail.route(),
                names: trail.names(),
                name: trail.file_name(),
                format,
                data,
                error,
            });
        };
        py.detach(|| self.0.walk(name, data, visit));
        found
    }

    /// A container with new content for one of its own members.
    fn replace(&self, py: Python, name: &str, data: &[u8], position: usize, content: &[u8]) -> PyResult<Vec<u8>> {
        let mut notices = Vec::new();
        let written = py.detach(|| self.0.replace(name, data, &[position], content.into(), &mut notices));
        notices.iter().try_for_each(|notice| warn(py, notice))?;
        written.map_err(raise)
    }
}
