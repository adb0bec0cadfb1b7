//! Taking a census.

use std::path::PathBuf;

use layoutc_spec::Format;

use crate::{Probes, Report, Set};

/// Reads files by some formats, and counts.
pub struct Census<'f> {
    _formats: &'f [Format],
    probes: Vec<Probes>,
}

impl<'f> Census<'f> {
    /// A census of these formats.
    pub fn new(formats: &'f [Format]) -> Self {
        Self { _formats: formats, probes: Vec::new() }
    }

    /// Registers probes.
    pub fn with_probes(mut self, probes: impl IntoIterator<Item = Probes>) -> Self {
        self.probes.extend(probes);
        self
    }

    /// Counts files in memory, each with its name, as one set.
    pub fn of_bytes(&self, _set: &Set, _files: &[(impl AsRef<str> + Sync, impl AsRef<[u8]> + Sync)]) -> Report {
        todo!()
    }

    /// Counts the files of a corpus. `progress` is told of each one when it is done.
    pub fn of_corpus(&self, _corpus: &Corpus, _progress: impl Fn(&Entry) + Sync) -> Report {
        todo!()
    }
}

/// What flags say about files, over what `corpus.yaml` says.
#[derive(Clone, Debug, Default)]
pub struct Overrides {
    /// Their game.
    pub game: Option<String>,
    /// Where they come from.
    pub origin: Option<crate::Origin>,
    /// They are all the files of their game.
    pub complete: bool,
}

/// A file of a corpus.
pub struct Entry;

/// The files at and below some paths.
pub struct Corpus;

impl Corpus {
    /// Lists the files, each with the set that the nearest `corpus.yaml` gives it.
    pub fn open(_paths: &[PathBuf], _overrides: &Overrides) -> Result<Self, std::io::Error> {
        todo!()
    }
}
