//! The retail evidence in a report that the verdicts could not use.

use std::collections::BTreeMap;

use layoutc_spec::Format;
use serde::Serialize;

use crate::{Assessment, Check, Origin, Report, SetReport, counted, thousands};

/// A check or a set of retail files that is missing from the verdicts, wholly or in part.
#[derive(Clone, Debug, PartialEq, Eq, Serialize)]
pub struct LeftOut {
    /// The name of the check, or the files in words.
    pub what: String,
    /// Why, in plain text.
    pub why: String,
    /// Whether the report has counterexamples there.
    pub has_counterexamples: bool,
}

/// Why a check was not counted on some of its `evidence`, unless another set counted it on all the same files.
pub(super) fn of_check(check: &Check, evidence: &[&SetReport]) -> Option<LeftOut> {
    let (current, others): (Vec<&SetReport>, Vec<_>) = evidence.iter().partition(|set| set.tally(check).is_some());
    let failed = |set: &SetReport| set.checks.get(&check.name).is_some_and(|old| !old.counterexamples.is_empty());
    let set = others.into_iter().filter(|set| !set.is_within(&current)).max_by_key(|set| failed(set))?;
    let why = match (set.not_run.get(&check.name), set.checks.get(&check.name)) {
        (Some(reason), _) => reason.clone(),
        (None, Some(old)) if failed(set) => {
            let (failures, cases) = (thousands(old.failures()), counted(old.of, "case"));
            format!(
                "the report was taken before its test changed, and the earlier test failed in {failures} of {cases}"
            )
        }
        (None, _) => "the report was taken before its test was written as it is now".into(),
    };
    Some(LeftOut { what: check.name.clone(), why, has_counterexamples: failed(set) })
}

/// All that is left out of an assessment, with counterexamples first.
pub(super) fn all(format: &Format, report: &Report, assessment: &Assessment) -> Vec<LeftOut> {
    let mut found = Vec::from_iter(assessment.judgements.iter().filter_map(|judgement| judgement.left_out.clone()));
    let counted_sets = report.counted_sets(format, |set| set.origin == Origin::Retail);
    for set in report.sets(format).iter().filter(|set| set.set.origin == Origin::Retail) {
        let mut failed = set.checks.iter().filter(|(_, tally)| !tally.counterexamples.is_empty()).peekable();
        let files = |why: &str, has_counterexamples: bool| LeftOut {
            what: counted(set.files, &format!("{} file", set.set)),
            why: why.into(),
            has_counterexamples,
        };
        let is_rated = format.games.is_empty() || format.games.keys().any(|game| set.set.is_evidence_for(Some(game)));
        if !is_rated {
            found.extend(failed.peek().map(|_| files("they are of no game that the schema declares", true)));
            continue;
        }
        if !set.distinct.is_empty() && !set.is_within(&counted_sets) {
            found.push(files("some are also in another report, so the counts cannot be added", false));
        }
        let removed = failed.filter(|(name, _)| !assessment.checks.iter().any(|check| check.name == **name));
        found.extend(removed.map(|(name, _)| LeftOut {
            what: name.clone(),
            why: "it failed when the report was taken, and the schema no longer has it".into(),
            has_counterexamples: true,
        }));
    }
    found.sort_by_key(|left_out| left_out.has_counterexamples);
    let once: BTreeMap<String, LeftOut> = found.into_iter().map(|left_out| (left_out.what.clone(), left_out)).collect();
    let mut found = Vec::from_iter(once.into_values());
    found.sort_by_key(|left_out| !left_out.has_counterexamples);
    found
}
