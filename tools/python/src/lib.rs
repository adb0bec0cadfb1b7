//! The extension module of the Python package, `layoutc._native`. The package's Python files give it its public shape.
//!
//! A Python record starts as a [`Place`](place::Place) in a parsed file. What is read from there goes into the record's
//! `__dict__`, and so do edits. To write, the edits are laid over the interpreter's model of that file.

mod census;
mod containers;
mod describe;
mod edit;
mod error;
mod file;
mod geometry;
mod list;
mod place;
mod query;
mod read;
mod record;
mod schema;
mod text;
mod values;

#[pyo3::pymodule(gil_used = true)]
mod _native {
    #[pymodule_export]
    use crate::{
        census::census,
        containers::Walker,
        geometry::Geometry,
        list::List,
        query::query,
        record::{Attribute, Record},
        schema::{Schema, built_in_names},
    };

    /// The module has its own copy of Rust's standard library, so this hook is no one else's.
    #[pymodule_init]
    fn init(_module: &pyo3::Bound<pyo3::types::PyModule>) -> pyo3::PyResult<()> {
        layoutc_files::hide_caught_panics(layoutc_runtime::is_panic_of_decoder);
        Ok(())
    }
}
