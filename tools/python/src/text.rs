//! Text between Python and a model. Stored bytes that a `str` cannot hold go along in a `StoredText`.

use layoutc_interpreter::View;
use layoutc_runtime::{Encoding, Text};
use pyo3::exceptions::PyValueError;
use pyo3::prelude::*;
use pyo3::sync::PyOnceLock;
use pyo3::types::{PyString, PyType};

/// The encodings in which text can be invalid or have two spellings. A `StoredText` names one by its index here.
const LOSSY: [Encoding; 3] = [Encoding::Utf8, Encoding::Utf16, Encoding::ShiftJis];

fn stored_text(py: Python<'_>) -> PyResult<&Bound<'_, PyType>> {
    static CLASS: PyOnceLock<Py<PyType>> = PyOnceLock::new();
    CLASS.import(py, "layoutc._records", "StoredText")
}

/// The text of a file.
pub fn of_view<'py>(py: Python<'py>, view: &View) -> PyResult<Bound<'py, PyAny>> {
    let characters = view.as_text().unwrap_or_default();
    match view {
        View::Text(stored) if !characters.is_ascii() => to_python(py, &stored.to_text()),
        _ => Ok(PyString::new(py, &characters).into_any()),
    }
}

/// The text of a model.
pub fn to_python<'py>(py: Python<'py>, text: &Text) -> PyResult<Bound<'py, PyAny>> {
    let Some((encoding, bytes)) = text.kept_bytes() else { return Ok(PyString::new(py, text).into_any()) };
    let string = stored_text(py)?.call1((text.as_str(),))?;
    string.setattr("_stored", (LOSSY.iter().position(|lossy| *lossy == encoding), bytes))?;
    Ok(string)
}

/// The text that Python assigns.
pub fn from_python(value: &Bound<PyAny>) -> PyResult<Text> {
    if !value.is_instance(stored_text(value.py())?)? {
        return Ok(value.extract::<String>()?.into());
    }
    let (encoding, bytes): (usize, Vec<u8>) = value.getattr("_stored")?.extract()?;
    let encoding = LOSSY.get(encoding).ok_or_else(|| PyValueError::new_err("the text has no known encoding"))?;
    Ok(Text::from_bytes(*encoding, &bytes))
}
