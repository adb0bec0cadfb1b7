//! The census.

use std::path::PathBuf;

use layoutc_census::{Census, Corpus, Overrides, Probes};
use pyo3::exceptions::PyValueError;
use pyo3::prelude::*;

use crate::schema::Schema;

/// The report on the files at and below some paths, as the JSON that `layoutc census` stores.
#[pyfunction]
pub fn census(py: Python, schemas: Vec<Py<Schema>>, paths: Vec<PathBuf>) -> PyResult<String> {
    py.detach(|| {
        let formats = Vec::from_iter(schemas.iter().map(|schema| schema.get().format().clone()));
        let corpus = corpus(&paths)?;
        let probes = layoutc_schemas::format(flver2::View::FORMAT)
            .map(|format| Probes::of_format(format, &flver::probes::NAMES, flver::probes::run));
        Ok(Census::new(&formats).with_probes(probes).of_corpus(&corpus, |_| {}).to_json(&formats))
    })
}

/// The files at and below some paths.
pub fn corpus(paths: &[PathBuf]) -> PyResult<Corpus> {
    Corpus::open(paths, &Overrides::default()).map_err(|error| PyValueError::new_err(error.to_string()))
}
