//! Numbers, bytes and text, between Python and a model.

use layoutc_interpreter::{Numbers, Value};
use layoutc_runtime::{Error, ErrorKind};
use layoutc_spec::Scalar;
use pyo3::exceptions::PyTypeError;
use pyo3::prelude::*;
use pyo3::types::{PyByteArray, PyBytes, PyMemoryView, PyTuple};
use pyo3::{IntoPyObjectExt, intern};

use crate::error::raise;
use crate::schema::Shown;

/// An array of up to this many numbers is a tuple, and a longer one a memoryview.
pub const TUPLE_LANES: usize = 16;

/// A read-only memoryview of a copy of some bytes.
pub fn buffer<'py>(py: Python<'py>, bytes: &[u8]) -> PyResult<Bound<'py, PyAny>> {
    Ok(PyMemoryView::from(&PyBytes::new(py, bytes))?.into_any())
}

/// A memoryview of bytes as one of numbers.
pub fn typed<'py>(bytes: Bound<'py, PyAny>, ty: Scalar) -> PyResult<Bound<'py, PyAny>> {
    let code = match ty {
        Scalar::U8 => return Ok(bytes),
        Scalar::U16 => "H",
        Scalar::U32 => "I",
        Scalar::U64 => "Q",
        Scalar::I8 => "b",
        Scalar::I16 => "h",
        Scalar::I32 => "i",
        Scalar::I64 => "q",
        Scalar::F16 => "e",
        Scalar::F32 => "f",
        Scalar::F64 => "d",
    };
    bytes.call_method1(intern!(bytes.py(), "cast"), (code,))
}

/// A field's integer as the member of its enum, if it has one.
pub fn named<'py>(shown: &Shown, value: Bound<'py, PyAny>) -> PyResult<Bound<'py, PyAny>> {
    match &shown.members {
        Some(members) if !value.is_none() => members.bind(value.py()).get_item(value),
        _ => Ok(value),
    }
}

/// A value that holds no record. With `is_array` its numbers are a fixed array, and not a list.
pub fn to_python<'py>(py: Python<'py>, value: &Value, is_array: bool) -> PyResult<Bound<'py, PyAny>> {
    let tuple = |items: &mut dyn Iterator<Item = Value>| {
        let items = items.map(|item| to_python(py, &item, true)).collect::<PyResult<Vec<_>>>()?;
        Ok(PyTuple::new(py, items)?.into_any())
    };
    match value {
        Value::Bool(value) => value.into_bound_py_any(py),
        Value::Int(value) => value.into_bound_py_any(py),
        Value::F16(value) => f64::from(*value).into_bound_py_any(py),
        Value::F32(value) => value.into_bound_py_any(py),
        Value::F64(value) => value.into_bound_py_any(py),
        Value::Text(text) => crate::text::to_python(py, text),
        Value::Bytes(bytes) if is_array => Ok(PyBytes::new(py, bytes).into_any()),
        Value::Bytes(bytes) => buffer(py, bytes),
        Value::Packed(packed) if packed.stored().is_empty() => buffer(py, &[]),
        Value::Packed(packed) => buffer(py, &packed.content().map_err(raise)?),
        Value::Numbers(numbers) if is_array && numbers.len() <= TUPLE_LANES => tuple(&mut numbers.iter()),
        Value::Numbers(numbers) => list(py, numbers),
        Value::List(arrays) => tuple(&mut arrays.iter().cloned()),
        _ => Ok(py.None().into_bound(py)),
    }
}

fn list<'py>(py: Python<'py>, numbers: &Numbers) -> PyResult<Bound<'py, PyAny>> {
    if numbers.ty() == Scalar::F16 {
        let widen = |number| if let Value::F16(half) = number { f64::from(half) as f32 } else { 0.0 };
        return typed(buffer(py, bytemuck::cast_slice(&Vec::from_iter(numbers.iter().map(widen))))?, Scalar::F32);
    }
    let mut bytes = numbers.as_bytes().to_vec();
    if cfg!(target_endian = "big") {
        bytes.chunks_exact_mut(numbers.ty().size() as usize).for_each(<[u8]>::reverse);
    }
    typed(buffer(py, &bytes)?, numbers.ty())
}

/// The bytes of anything that has the buffer protocol.
pub fn bytes(value: &Bound<PyAny>) -> PyResult<Vec<u8>> {
    Ok(PyMemoryView::from(value)?.call_method0("tobytes")?.cast::<PyBytes>()?.as_bytes().into())
}

/// A number that fits a type.
pub fn number(ty: Scalar, value: &Bound<PyAny>) -> PyResult<Value> {
    let numbers = collect(ty, [Ok(value.clone())])?;
    Ok(numbers.get(0).expect("it was just added"))
}

/// The numbers of an iterable, each of which fits a type.
pub fn numbers(ty: Scalar, values: &Bound<PyAny>) -> PyResult<Value> {
    if ty.size() > 1 && (values.is_instance_of::<PyBytes>() || values.is_instance_of::<PyByteArray>()) {
        return Err(PyTypeError::new_err(format!("expected numbers of type {}, not bytes", ty.name())));
    }
    collect(ty, values.try_iter()?).map(Value::Numbers)
}

fn collect<'py>(ty: Scalar, values: impl IntoIterator<Item = PyResult<Bound<'py, PyAny>>>) -> PyResult<Numbers> {
    let mut numbers = Numbers::new(ty);
    for value in values {
        let number = if ty.is_float() { float(ty, value?.extract()?)? } else { Value::Int(value?.extract()?) };
        numbers.push(&number).map_err(raise)?;
    }
    Ok(numbers)
}

fn float(ty: Scalar, value: f64) -> PyResult<Value> {
    let nearest = Value::float(ty, value);
    if value.is_finite() && nearest == Value::float(ty, f64::INFINITY.copysign(value)) {
        let message = format_args!("{value:e} does not fit in a field of type {}", ty.name());
        return Err(raise(Error::new(ErrorKind::DoesNotFit, message)));
    }
    Ok(nearest)
}
