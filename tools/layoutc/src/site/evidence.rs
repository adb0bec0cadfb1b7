//! Where a site's measurements and example bytes come from.

use std::fs;
use std::path::PathBuf;

use anyhow::Result;
use layoutc_census::{Corpus, Limits, Origin, Overrides, Report, Set};
use layoutc_site::Sample;
use layoutc_spec::{Format, LazyFormat};

use crate::measure::{self, LimitArgs};
use crate::terminal;

/// The most files of a corpus that give example bytes, and the size of the largest.
const SAMPLES: usize = 64;
const SAMPLE_BYTES: u64 = 1 << 20;

#[derive(clap::Args)]
pub struct EvidenceArgs {
    /// Files or folders to take a census of [default: built-in synthetic samples, which are no evidence]
    #[arg(long, value_name = "PATH", num_args = 1..)]
    corpus: Vec<PathBuf>,
    /// A stored census report, in place of a corpus
    #[arg(long, value_name = "FILE", conflicts_with = "corpus")]
    report: Option<PathBuf>,
    #[command(flatten)]
    limits: LimitArgs,
}

#[derive(Clone)]
pub struct Evidence {
    source: Source,
    limits: Limits,
    built_in: Vec<Sample>,
}

#[derive(Clone)]
enum Source {
    Samples,
    Corpus(Corpus),
    Stored(Report),
}

impl EvidenceArgs {
    pub fn open(self) -> Result<Evidence> {
        let source = if let Some(path) = self.report {
            Source::Stored(measure::read_report(&path)?)
        } else if self.corpus.is_empty() {
            terminal::note("No --corpus: measuring only synthetic samples, which are no evidence");
            Source::Samples
        } else {
            Source::Corpus(measure::corpus(&self.corpus, &Overrides::default())?)
        };
        Ok(Evidence { source, limits: self.limits.limits(), built_in: built_in_samples() })
    }
}

impl Evidence {
    /// The built-in samples, and those of the corpus for the formats that have none.
    pub fn samples(&self, formats: &[Format]) -> Vec<Sample> {
        let mut samples = self.built_in.clone();
        if let Source::Corpus(corpus) = &self.source {
            let bare: Vec<_> =
                formats.iter().filter(|format| !samples.iter().any(|sample| sample.is_of(format))).collect();
            let is_wanted = |sample: &Sample| bare.iter().any(|format| sample.is_of(format));
            samples.extend(synthetic_files(corpus).filter(is_wanted).take(SAMPLES));
        }
        samples
    }

    /// Fails if the corpus names a game that no schema has.
    pub fn check_games(&self, formats: &[Format]) -> Result<()> {
        if let Source::Corpus(corpus) = &self.source { measure::check_games(corpus, &lazy(formats)) } else { Ok(()) }
    }

    pub fn is_corpus(&self) -> bool {
        matches!(self.source, Source::Corpus(_))
    }

    pub fn report(&self, formats: &[Format]) -> Report {
        match &self.source {
            Source::Stored(report) => report.clone(),
            Source::Corpus(corpus) => {
                // Built-in containers may hold the site's files, but the site has no pages about them.
                let is_shown = |name: &str| formats.iter().any(|format| format.name == name);
                let mut sought = crate::schemas::with_built_in(formats.to_vec());
                sought.retain(|format| is_shown(format.name()) || format.signature().is_container);
                let mut report = measure::count(&mut measure::census(&sought).with_limits(self.limits).start(), corpus);
                report.formats.retain(|name, _| is_shown(name));
                report
            }
            Source::Samples => {
                let files: Vec<_> = self.built_in.iter().map(|sample| (&sample.name, &sample.bytes)).collect();
                measure::census(&lazy(formats)).of_bytes(&Set { origin: Origin::Synthetic, ..Set::default() }, &files)
            }
        }
    }
}

fn lazy(formats: &[Format]) -> Vec<LazyFormat> {
    formats.iter().cloned().map(Into::into).collect()
}

#[cfg(feature = "derived")]
fn built_in_samples() -> Vec<Sample> {
    // Examples come only from loose files, and the one binder of this kind among the others is compressed.
    let binder = ("notes.bnd", flver::samples::bnd4(&[("notes\\first.txt", b"A note.")]));
    flver::samples::files()
        .into_iter()
        .chain([binder])
        .map(|(name, bytes)| Sample { name: name.into(), bytes })
        .collect()
}

#[cfg(not(feature = "derived"))]
fn built_in_samples() -> Vec<Sample> {
    Vec::new()
}

/// Example bytes are published, so only files that are declared synthetic may give them. The census reports
/// those that cannot be read.
fn synthetic_files(corpus: &Corpus) -> impl Iterator<Item = Sample> {
    let synthetic = corpus.entries.iter().filter(|entry| entry.set.origin == Origin::Synthetic);
    let small = synthetic
        .filter(|entry| fs::metadata(&entry.path).is_ok_and(|file| file.is_file() && file.len() <= SAMPLE_BYTES));
    small.filter_map(|entry| Some(Sample { name: entry.name.clone(), bytes: fs::read(&entry.path).ok()? }))
}
