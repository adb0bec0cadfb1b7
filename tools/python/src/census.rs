//! The census.

use std::collections::BTreeSet;
use std::fmt::Display;
use std::path::PathBuf;

use layoutc_census::{Census, Corpus, Origin, Overrides, Probes};
use layoutc_spec::did_you_mean;
use pyo3::exceptions::PyValueError;
use pyo3::prelude::*;

use crate::schema::Schema;

/// The report on the files at and below some paths, as the JSON that `layoutc census` stores.
#[pyfunction]
pub fn census(
    py: Python,
    schemas: Vec<Py<Schema>>,
    paths: Vec<PathBuf>,
    game: Option<String>,
    origin: Option<&str>,
    complete: bool,
) -> PyResult<String> {
    let origin = origin.map(str::parse::<Origin>).transpose().map_err(invalid)?;
    py.detach(|| {
        let formats = Vec::from_iter(schemas.iter().map(|schema| schema.get().format().clone()));
        let games = BTreeSet::from_iter(formats.iter().flat_map(|format| format.games.keys()).map(String::as_str));
        if let Some(game) = game.as_deref().filter(|game| !games.contains(game)) {
            return Err(invalid(format_args!("no schema has the game `{game}`; {}", did_you_mean(game, games))));
        }
        let corpus = corpus(&paths, &Overrides { game, origin, complete })?;
        corpus.check_games(&games).map_err(invalid)?;
        let probes = layoutc_schemas::format(flver2::View::FORMAT)
            .map(|format| Probes::of_format(format, &flver::probes::NAMES, flver::probes::run));
        let mut counter = Census::new(&formats).with_probes(probes).start();
        counter.add_corpus(&corpus, |_| {});
        let report = counter.take_report();
        Ok(report.to_json_with(&counter.assess(&report)))
    })
}

/// The files at and below some paths.
pub fn corpus(paths: &[PathBuf], overrides: &Overrides) -> PyResult<Corpus> {
    Corpus::open(paths, overrides).map_err(invalid)
}

fn invalid(why: impl Display) -> PyErr {
    PyValueError::new_err(why.to_string())
}
