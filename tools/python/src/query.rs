//! One expression over every such record of a corpus.

use std::path::PathBuf;
use std::sync::{Mutex, PoisonError};

use layoutc_census::{Content, Met, Overrides, Traversal, Unread};
use layoutc_interpreter::container::is_container;
use layoutc_interpreter::query::Query;
use layoutc_spec::{Format, RecordId, Type};
use pyo3::IntoPyObjectExt;
use pyo3::exceptions::PyValueError;
use pyo3::prelude::*;
use pyo3::types::{PyDict, PyList};
use serde_yaml::Value;

use crate::census::corpus;
use crate::error::SchemaError;
use crate::schema::Schema;

/// The file, the members on the way, the record's path, an offset and the value.
type Row = (String, Vec<String>, String, u64, Answer);

pub struct Answer(Value);

/// The rows of one kind of record, in no fixed order, and why each file or record that has none failed.
#[pyfunction]
pub fn query(
    py: Python,
    each: (Py<Schema>, usize),
    expression: &str,
    condition: Option<&str>,
    others: Vec<Py<Schema>>,
    paths: Vec<PathBuf>,
) -> PyResult<(Vec<Row>, Vec<String>)> {
    py.detach(|| {
        let mut format = each.0.get().format().clone();
        let query = add(&mut format, RecordId(each.1), expression, condition)?;
        let name = format.name.clone();
        let others = others.iter().map(|schema| schema.get().format());
        let containers = others.filter(|other| other.name != name && is_container(other)).cloned();
        let formats = Vec::from_iter([format].into_iter().chain(containers));
        let found = Mutex::new((Vec::new(), Vec::new()));
        let visit = |met: Met| {
            let outcomes = match &met.content {
                Content::Valid(format, _) if format.name == name => rows(query, &met),
                Content::Refused(_, _, error) => vec![Err(error.to_string())],
                Content::Unread(Unread::Failed(why)) => vec![Err(why.clone())],
                _ => return,
            };
            let (rows, failures) = &mut *found.lock().unwrap_or_else(PoisonError::into_inner);
            failures.extend(
                outcomes.iter().find_map(|it| it.as_ref().err()).map(|why| format!("{}: {why}", met.location())),
            );
            rows.extend(outcomes.into_iter().flatten());
        };
        Traversal::new(&formats).surveying().corpus(&corpus(&paths, &Overrides::default())?, visit, |_| {});
        Ok(found.into_inner().unwrap_or_else(PoisonError::into_inner))
    })
}

fn add(format: &mut Format, each: RecordId, expression: &str, condition: Option<&str>) -> PyResult<Query> {
    let formula = |text| format.formula(each, text).map_err(|errors| SchemaError::new_err(errors.to_string()));
    let value = formula(expression)?;
    let condition = condition.map(formula).transpose()?;
    if condition.as_ref().is_some_and(|condition| condition.expr.ty != Type::Bool) {
        return Err(PyValueError::new_err("`where` must be true or false; compare the value with something"));
    }
    Ok(Query::add(format, each, value, condition))
}

fn rows(query: Query, met: &Met) -> Vec<Result<Row, String>> {
    let (reader, stored) = met.reader.zip(met.stored).expect("a valid file comes with its records");
    let location = met.location();
    let complete = |row: layoutc_interpreter::query::Row| {
        let path = query.path(reader, stored, row.record);
        (location.file.clone(), location.members.clone(), path, row.offset, Answer(row.value))
    };
    query.rows(reader, stored).map(|row| row.map(complete).map_err(|error| error.to_string())).collect()
}

impl<'py> IntoPyObject<'py> for Answer {
    type Target = PyAny;
    type Output = Bound<'py, PyAny>;
    type Error = PyErr;

    fn into_pyobject(self, py: Python<'py>) -> PyResult<Self::Output> {
        match self.0 {
            Value::Null => Ok(py.None().into_bound(py)),
            Value::Bool(value) => value.into_bound_py_any(py),
            Value::Number(number) if number.is_f64() => number.as_f64().into_bound_py_any(py),
            Value::Number(number) if number.is_i64() => number.as_i64().into_bound_py_any(py),
            Value::Number(number) => number.as_u64().into_bound_py_any(py),
            Value::String(text) => text.into_bound_py_any(py),
            Value::Sequence(items) => PyList::new(py, items.into_iter().map(Self)).map(Bound::into_any),
            Value::Mapping(entries) => {
                let values = PyDict::new(py);
                entries.into_iter().try_for_each(|(key, value)| values.set_item(Self(key), Self(value)))?;
                Ok(values.into_any())
            }
            Value::Tagged(tagged) => Self(tagged.value).into_pyobject(py),
        }
    }
}
