//! A census of the host's files.

use std::collections::{BTreeMap, BTreeSet, HashMap};
use std::path::{Path, PathBuf};

use layoutc_census::{Assessment, Census, Corpus, Counter, Entry, Judgement, Listing, Origin, Overrides, Report, Set};
use layoutc_interpreter::container::is_container;
use layoutc_spec::{Format, LazyFormat};
use serde::Deserialize;
use serde_json::{Value, json};

use crate::Result;
use crate::host::{Files, Sizes};
use crate::probes::probes;
use crate::schemas::{Draft, Schemas};

/// The flags of a census.
#[derive(Deserialize)]
pub struct Order {
    /// The path of each file. Sizes come later, because a browser is slow to tell them.
    paths: Vec<PathBuf>,
    game: Option<String>,
    origin: Option<Origin>,
    complete: bool,
    /// The folder of the one schema to look for, besides containers.
    only: Option<String>,
    /// The site's schemas, without the user's edits.
    bundled: Vec<Draft>,
}

/// A census that is given its files a few at a time, so that the page can read the next ones meanwhile.
pub struct Underway {
    counter: Counter,
    entries: HashMap<PathBuf, Entry>,
    /// The sizes of the files that the page has sent so far.
    pub sizes: Sizes,
}

/// The files of a census, of which only some can be read yet.
struct Picked<'p> {
    paths: &'p [PathBuf],
    files: &'p Files<'p>,
}

impl Listing for Picked<'_> {
    fn paths(&self) -> Vec<&Path> {
        self.paths.iter().map(PathBuf::as_path).collect()
    }

    fn read(&self, path: &Path, most: u64) -> Option<std::result::Result<Vec<u8>, String>> {
        self.files.read(path, most)
    }
}

impl Order {
    pub fn start(&self, schemas: &Schemas, files: &Files, sizes: Sizes) -> Result<Underway> {
        let formats = self.formats(schemas)?;
        let overrides = Overrides { game: self.game.clone(), origin: self.origin, complete: self.complete };
        let corpus = Corpus::of_listing(&Picked { paths: &self.paths, files }, &overrides)?;
        if formats.iter().any(|format| !format.signature().games.is_empty()) {
            let games = schemas.interpreters.values().flat_map(|known| known.format().games.keys());
            corpus.check_games(&BTreeSet::from_iter(games.map(String::as_str)))?;
        }
        let counter = Census::new(&formats).with_probes(probes(&self.bundled, &formats)).start();
        let entries = corpus.entries.into_iter().map(|entry| (entry.path.clone(), entry)).collect();
        Ok(Underway { counter, entries, sizes })
    }

    fn formats(&self, schemas: &Schemas) -> Result<Vec<LazyFormat>> {
        let is_wanted = |folder: &String| self.only.as_ref().is_none_or(|only| only == folder);
        if let Some(folder) = schemas.broken.iter().find(|folder| is_wanted(folder)) {
            return Err(format!("The schema {folder} has errors. Mend it, or discard it.").into());
        }
        let mut formats: Vec<LazyFormat> = Vec::new();
        for (folder, interpreter) in &schemas.interpreters {
            let format = interpreter.format();
            if formats.iter().any(|other| other.name() == format.name) {
                return Err(format!("Two formats are called `{}`. Change the `name` of one.", format.name).into());
            }
            if is_wanted(folder) || is_container(format) {
                formats.push(format.clone().into());
            }
        }
        Ok(formats)
    }
}

impl Underway {
    pub fn count(&self, name: &Path, files: &Files) -> Result<()> {
        self.counter.add_listed(self.entries.get(name).ok_or("the census has no such file")?, files);
        Ok(())
    }

    /// Its summary and its report.
    pub fn finish(mut self) -> (Value, String) {
        let report = self.counter.take_report();
        let assessed = self.counter.assess(&report);
        (summary(&assessed, &report), report.to_json_with(&assessed))
    }
}

/// The verdicts for the games of which there are retail files, and the faults.
fn summary(assessed: &[(&Format, Assessment)], report: &Report) -> Value {
    let assessed = assessed.iter().map(|(format, Assessment { checks, judgements, .. })| {
        let is_evidence =
            |set: &Set, game: &Option<String>| set.origin == Origin::Retail && (game.is_none() || *game == set.game);
        let mut judgements = Vec::from_iter(judgements);
        judgements.retain(|it| report.sets(format).iter().any(|counted| is_evidence(&counted.set, &it.game)));
        judgements.sort_by_key(|judgement| judgement.verdict);
        let says = BTreeMap::from_iter(checks.iter().map(|check| (&check.name, &check.says)));
        let shown = |judgement: &Judgement| {
            let counterexamples = Vec::from_iter(judgement.measured.counterexamples.iter().map(ToString::to_string));
            // The judgement of a record's population is the only one that has no check.
            let says = says.get(&judgement.check).map_or("the count is the published one", |says| says);
            json!({ "judgement": judgement, "says": says, "counterexamples": counterexamples })
        };
        let rows = Vec::from_iter(judgements.into_iter().map(shown));
        json!({ "format": format.name, "files": report.files(format, |_| true), "rows": rows })
    });
    let faults = report.unreadable.listed.iter().map(|fault| format!("{}: {}", fault.location, fault.error));
    json!({
        "formats": Vec::from_iter(assessed),
        "skipped": report.skipped.files,
        "unreadable": report.unreadable.count,
        "faults": Vec::from_iter(faults),
    })
}
