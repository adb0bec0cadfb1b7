//! Taking a census.

use layoutc_spec::LazyFormat;
use rayon::prelude::*;

use crate::{Corpus, Counter, Entry, Limits, Probes, Report, Set};

/// Reads files by some formats, and counts. It runs on rayon's threads, and their number changes nothing.
#[derive(Clone)]
pub struct Census {
    pub(crate) formats: Vec<LazyFormat>,
    pub(crate) limits: Limits,
    pub(crate) probes: Vec<Probes>,
}

impl Census {
    /// A census of these [`Format`](layoutc_spec::Format)s or [`LazyFormat`]s. Each is prepared when its first file is met.
    pub fn new<F: Clone + Into<LazyFormat>>(formats: &[F]) -> Self {
        Self {
            formats: formats.iter().cloned().map(Into::into).collect(),
            limits: Limits::default(),
            probes: Vec::new(),
        }
    }

    /// Registers probes.
    pub fn with_probes(mut self, probes: impl IntoIterator<Item = Probes>) -> Self {
        self.probes.extend(probes);
        self
    }

    /// Sets how far it looks into files.
    pub fn with_limits(mut self, limits: Limits) -> Self {
        self.limits = limits;
        self
    }

    /// Counts files in memory, each with its name, as one set.
    pub fn of_bytes(&self, set: &Set, files: &[(impl AsRef<str> + Sync, impl AsRef<[u8]> + Sync)]) -> Report {
        let mut counter = self.start();
        files.par_iter().for_each(|(name, bytes)| counter.add_bytes(set, name.as_ref(), bytes.as_ref()));
        counter.take_report()
    }

    /// Counts the files of a corpus. `progress` is told of each one when it is done.
    pub fn of_corpus(&self, corpus: &Corpus, progress: impl Fn(&Entry) + Sync) -> Report {
        let mut counter = self.start();
        counter.add_corpus(corpus, progress);
        counter.take_report()
    }

    /// Starts a census to which the caller gives files as they come.
    pub fn start(&self) -> Counter {
        Counter::new(self.clone())
    }
}
