//! Putting reports together, so that no file counts twice. A report holds totals, from which one file cannot be taken
//! out, so two sets are only added if they have no file in common.

use std::cmp::Reverse;
use std::collections::BTreeMap;

use layoutc_spec::Format;

use super::add;
use crate::{Report, SetReport};

impl Report {
    /// The report of all that is in some reports, whatever their order.
    ///
    /// A set whose files are all in another is dropped. A set stays apart if it is complete, was taken with another
    /// schema, or shares only some of its files with another. All other sets of one game and origin are added up.
    pub fn merged(reports: impl IntoIterator<Item = Self>) -> Self {
        let mut merged = Self::default();
        let mut sets: BTreeMap<String, Vec<SetReport>> = BTreeMap::new();
        let mut seen = Vec::new();
        for report in reports {
            if !seen.contains(&report) {
                seen.push(report);
            }
        }
        for report in seen {
            report.formats.into_iter().for_each(|(format, theirs)| sets.entry(format).or_default().extend(theirs));
            merged.skipped.add(report.skipped);
            merged.unreadable.add(report.unreadable);
        }
        merged.formats = sets.into_iter().map(|(format, sets)| (format, merge_sets(sets))).collect();
        merged
    }

    /// Merges another report into this one, as [`Self::merged`] does.
    pub fn merge(&mut self, other: Self) {
        *self = Self::merged([std::mem::take(self), other]);
    }

    /// Adds what another thread of the same census has counted.
    pub(crate) fn add(&mut self, other: Self) {
        for (format, theirs) in other.formats {
            let ours = self.formats.entry(format).or_default();
            for set in theirs {
                match ours.iter_mut().find(|our| our.set == set.set) {
                    Some(our) => our.add(set),
                    None => ours.push(set),
                }
            }
            ours.sort();
        }
        self.skipped.add(other.skipped);
        self.unreadable.add(other.unreadable);
    }
}

impl super::Skipped {
    fn add(&mut self, other: Self) {
        add(&mut self.files, other.files);
        add(&mut self.members, other.members);
        self.odd.extend(other.odd);
    }
}

impl super::Unreadable {
    fn add(&mut self, other: Self) {
        add(&mut self.count, other.count);
        add(&mut self.retail, other.retail);
        self.listed.extend(other.listed);
    }
}

fn merge_sets(mut sets: Vec<SetReport>) -> Vec<SetReport> {
    sets.sort_by(|a, b| (Reverse(a.files), a).cmp(&(Reverse(b.files), b)));
    let mut merged: Vec<SetReport> = Vec::new();
    for set in sets {
        let is_alike = |other: &SetReport| other.set == set.set && other.schema == set.schema;
        if merged.iter().any(|other| is_alike(other) && repeats(&set, other)) {
            continue;
        }
        match merged.iter_mut().find(|other| is_alike(other) && other.distinct.is_disjoint(&set.distinct)) {
            Some(other) if !set.set.complete => other.add(set),
            _ => merged.push(set),
        }
    }
    merged.sort();
    merged
}

/// Whether a set tells nothing that a larger one does not.
fn repeats(set: &SetReport, larger: &SetReport) -> bool {
    // A file that was refused has no hash in `distinct`, but it may be a counterexample.
    let has_no_other_failure = set
        .checks
        .iter()
        .all(|(name, tally)| larger.checks.get(name).is_some_and(|other| tally.failures() <= other.failures()));
    let is_part = set.is_within(&[larger]) && has_no_other_failure;
    set == larger || is_part && (!set.set.complete || set.files == larger.files)
}

/// Some sets of a format, without each one that would count a file of an earlier one again.
pub(super) fn without_overlap<'r>(format: &Format, sets: Vec<&'r SetReport>) -> Vec<&'r SetReport> {
    let overlap = |earlier: &SetReport, set: &SetReport| match earlier.set.game == set.set.game {
        _ if earlier.set.origin != set.set.origin => false,
        true => !earlier.distinct.is_disjoint(&set.distinct),
        // Two games may ship one file. But where games mean nothing, a set may be another under a new name.
        false => format.games.is_empty() && set.is_within(&[earlier]),
    };
    let mut kept: Vec<&SetReport> = Vec::new();
    for set in sets {
        if !kept.iter().any(|earlier| overlap(earlier, set)) {
            kept.push(set);
        }
    }
    kept
}
