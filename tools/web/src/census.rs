//! A census of the host's files.

use std::collections::{BTreeMap, BTreeSet};

use layoutc_census::{Assessment, Census, Corpus, Judgement, Origin, Overrides, Report, Set, assess};
use layoutc_interpreter::container::is_container;
use layoutc_spec::Format;
use serde::Deserialize;
use serde_json::{Value, json};

use crate::Result;
use crate::host::Files;
use crate::probes::probes;
use crate::schemas::{Draft, Schemas};

/// The flags of a census.
#[derive(Deserialize)]
pub struct Order {
    game: Option<String>,
    origin: Option<Origin>,
    complete: bool,
    /// The folder of the one schema to look for, besides containers.
    only: Option<String>,
    /// The site's schemas, without the user's edits.
    bundled: Vec<Draft>,
}

impl Order {
    /// Takes the census, and gives its summary and its report.
    pub fn take(&self, schemas: &Schemas, files: &Files) -> Result<(Value, String)> {
        let formats = self.formats(schemas)?;
        let overrides = Overrides { game: self.game.clone(), origin: self.origin, complete: self.complete };
        let corpus = Corpus::of_listing(files, &overrides)?;
        if formats.iter().any(|format| !format.games.is_empty()) {
            let games = schemas.interpreters.values().flat_map(|known| known.format().games.keys());
            corpus.check_games(&BTreeSet::from_iter(games.map(String::as_str)))?;
        }
        let mut done = 0;
        let report = Census::new(&formats).with_probes(probes(&self.bundled)).of_listing(&corpus, files, |_| {
            done += 1;
            files.host.progress(done);
        });
        Ok((summary(&formats, &report), report.to_json(&formats)))
    }

    fn formats(&self, schemas: &Schemas) -> Result<Vec<Format>> {
        let is_wanted = |folder: &String| self.only.as_ref().is_none_or(|only| only == folder);
        if let Some(folder) = schemas.broken.iter().find(|folder| is_wanted(folder)) {
            return Err(format!("The schema {folder} has errors. Mend it, or discard it.").into());
        }
        let mut formats: Vec<Format> = Vec::new();
        for (folder, interpreter) in &schemas.interpreters {
            let format = interpreter.format();
            if formats.iter().any(|other| other.name == format.name) {
                return Err(format!("Two formats are called `{}`. Change the `name` of one.", format.name).into());
            }
            if is_wanted(folder) || is_container(format) {
                formats.push(format.clone());
            }
        }
        Ok(formats)
    }
}

/// The verdicts for the games of which there are retail files, and the faults.
fn summary(formats: &[Format], report: &Report) -> Value {
    let assessed = formats.iter().filter(|format| !report.sets(format).is_empty()).map(|format| {
        let is_evidence =
            |set: &Set, game: &Option<String>| set.origin == Origin::Retail && (game.is_none() || *game == set.game);
        let Assessment { checks, mut judgements, .. } = assess(format, report);
        judgements.retain(|it| report.sets(format).iter().any(|counted| is_evidence(&counted.set, &it.game)));
        judgements.sort_by_key(|judgement| judgement.verdict);
        let says = BTreeMap::from_iter(checks.iter().map(|check| (&check.name, &check.says)));
        let shown = |judgement: &Judgement| {
            let counterexamples = Vec::from_iter(judgement.measured.counterexamples.iter().map(ToString::to_string));
            json!({ "judgement": judgement, "says": says[&judgement.check], "counterexamples": counterexamples })
        };
        let rows = Vec::from_iter(judgements.iter().map(shown));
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
