//! The exceptions, which `_errors.py` defines.

use std::ffi::CString;

use layoutc_runtime::{Error, Recoded};
use pyo3::exceptions::PyUserWarning;
use pyo3::import_exception;
use pyo3::prelude::*;

import_exception!(layoutc._errors, DataError);
import_exception!(layoutc._errors, LevelError);
import_exception!(layoutc._errors, SchemaError);

/// The exception for a file that cannot be read, or a value that cannot be written.
pub fn raise(error: Error) -> PyErr {
    let kind = format!("{:?}", error.kind());
    DataError::new_err((error.to_string(), kind, error.path().to_owned(), error.offset()))
}

/// Tells that content was compressed with another codec than it had.
pub fn warn(py: Python, notice: &Recoded) -> PyResult<()> {
    PyErr::warn(py, &py.get_type::<PyUserWarning>(), &CString::new(notice.to_string())?, 2)
}
