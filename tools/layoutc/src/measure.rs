//! What every command that takes a census, or looks inside files, shares.

use std::collections::BTreeSet;
use std::path::{Path, PathBuf};

use anyhow::{Context, Result};
use layoutc_census::{Census, Corpus, Counter, Limits, Overrides, Probes, Report};
use layoutc_files::terminal::progress;
use layoutc_spec::LazyFormat;

use crate::schemas::{self, Schemas};
use crate::terminal::Usage;

#[derive(clap::Args)]
pub struct LimitArgs {
    /// The most that one compressed payload may decode to, in MiB
    #[arg(long, value_name = "MIB", default_value_t = Limits::default().decoded >> 20)]
    max_decoded: u64,
    /// The most containers that may lie around a file
    #[arg(long, value_name = "N", default_value_t = Limits::default().depth as u8, value_parser = clap::value_parser!(u8).range(..=64))]
    max_depth: u8,
}

impl LimitArgs {
    pub fn limits(&self) -> Limits {
        Limits { decoded: self.max_decoded.saturating_mul(1 << 20), depth: self.max_depth.into() }
    }
}

/// The formats to look for: the user's and the built-in ones, or only the named one and those that may hold it.
pub fn formats(schemas: &Schemas, name: Option<&str>) -> Result<Vec<LazyFormat>> {
    only(schemas.lazy()?, name)
}

/// The same as [`formats`], where the user's are loaded already.
pub fn only(own: Vec<LazyFormat>, name: Option<&str>) -> Result<Vec<LazyFormat>> {
    let name = name.map(str::to_owned).or_else(|| match &own[..] {
        [lone] if lone.signature().is_bare() => Some(lone.name().into()),
        _ => None,
    });
    let own_names = Vec::from_iter(own.iter().map(|format| format.name().to_owned()));
    let mut formats = schemas::with_built_in(own);
    if let Some(name) = name {
        schemas::position(&formats, &name)?;
        formats.retain(|format| format.name() == name || format.signature().is_container);
    }
    schemas::check_magics(
        &formats[..formats.partition_point(|format| own_names.iter().any(|name| name == format.name()))],
    )?;
    Ok(formats)
}

/// The files at and below some paths. One that does not exist is wrong usage.
pub fn corpus(paths: &[PathBuf], overrides: &Overrides) -> Result<Corpus> {
    Corpus::open(paths, overrides).map_err(|error| match error.path.exists() {
        true => error.into(),
        false => Usage(error.to_string()).into(),
    })
}

/// The games that some formats declare.
pub fn games(formats: &[LazyFormat]) -> BTreeSet<&str> {
    formats.iter().flat_map(|format| &format.signature().games).map(String::as_str).collect()
}

/// Fails if a `corpus.yaml` names an unknown game. One corpus serves many schemas, so the games of the built-in ones
/// are known too. Where no format declares a game, every retail file is evidence and any name will do.
pub fn check_games(corpus: &Corpus, formats: &[LazyFormat]) -> Result<()> {
    let declared = games(formats);
    if declared.is_empty() || corpus.check_games(&declared).is_ok() {
        return Ok(());
    }
    Ok(corpus.check_games(&games(&schemas::with_built_in(formats.to_vec())))?)
}

/// A stored report, in UTF-8 or in the UTF-16 that some shells redirect output to.
pub fn read_report(path: &Path) -> Result<Report> {
    let bytes = std::fs::read(path).map_err(|error| Usage(format!("cannot read {}: {error}", path.display())))?;
    Report::from_json(&encoding_rs::UTF_8.decode(&bytes).0).with_context(|| path.display().to_string())
}

/// Counts a corpus, and shows the progress.
pub fn count(counter: &mut Counter, corpus: &Corpus) -> Report {
    let bar = progress(corpus.entries.len());
    counter.add_corpus(corpus, |_| bar.inc(1));
    bar.finish_and_clear();
    counter.take_report()
}

/// A census with the probes that are compiled into this command.
pub fn census(formats: &[LazyFormat]) -> Census {
    Census::new(formats).with_probes(probes())
}

#[cfg(feature = "derived")]
fn probes() -> Option<Probes> {
    Some(Probes::of_format(layoutc_schemas::format(flver2::View::FORMAT)?, &flver::probes::NAMES, flver::probes::run))
}

#[cfg(not(feature = "derived"))]
fn probes() -> Option<Probes> {
    None
}
