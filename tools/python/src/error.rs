//! The exceptions, which `_errors.py` defines.

use layoutc_runtime::Error;
use pyo3::{PyErr, import_exception};

import_exception!(layoutc._errors, DataError);
import_exception!(layoutc._errors, LevelError);
import_exception!(layoutc._errors, SchemaError);

/// The exception for a file that cannot be read, or a value that cannot be written.
pub fn raise(error: Error) -> PyErr {
    let kind = format!("{:?}", error.kind());
    DataError::new_err((error.to_string(), kind, error.path().to_owned(), error.offset()))
}
