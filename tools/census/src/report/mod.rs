//! What a census measured. It holds statistics and no content of any file, and merges in any order.

mod distribution;
mod field;
mod merge;
mod number;
mod set;
mod smallest;
mod tally;
mod version_1;

use std::cmp::Reverse;
use std::collections::{BTreeMap, BTreeSet};

use layoutc_spec::{FieldId, Format};
use serde::{Deserialize, Serialize};

pub use distribution::*;
pub use field::*;
pub use number::*;
pub use set::*;
pub use smallest::*;
pub use tally::*;

use crate::{Check, Fingerprints};

/// The result of a census, or of several merged.
#[derive(Clone, Debug, Default, PartialEq, Eq, Serialize, Deserialize)]
pub struct Report {
    /// The sets of each format that was met, in order.
    pub formats: BTreeMap<String, Vec<SetReport>>,
    /// What was of no known format.
    pub skipped: Skipped,
    /// What could not be read.
    pub unreadable: Unreadable,
}

/// How many files were of no known format.
#[derive(Clone, Debug, Default, PartialEq, Eq, Serialize, Deserialize)]
pub struct Skipped {
    /// Files on disk.
    pub files: u64,
    /// Files inside others.
    pub members: u64,
    /// The first of those that had no content: empty files, pipes, links that loop.
    pub odd: Smallest<Fault, 100>,
}

/// The files and members that could not be read.
#[derive(Clone, Debug, Default, PartialEq, Eq, Serialize, Deserialize)]
pub struct Unreadable {
    /// How many there were.
    pub count: u64,
    /// How many of them were retail.
    pub retail: u64,
    /// The first of them, retail ones before others.
    pub listed: Smallest<Fault, 1000>,
}

/// One file or member that could not be read.
#[derive(Clone, Debug, PartialEq, Eq, PartialOrd, Ord, Serialize, Deserialize)]
pub struct Fault {
    /// Where its set comes from.
    pub origin: Origin,
    /// Which file it is.
    #[serde(flatten)]
    pub location: Location,
    /// Why.
    pub error: String,
}

/// Why some text is not a report.
#[derive(Debug, thiserror::Error)]
pub enum ReportError {
    /// It is something else, or damaged.
    #[error("not a census report: {0}")]
    Malformed(#[from] serde_json::Error),
    /// It is of another version.
    #[error("the report is of version {0}, and this layoutc reads versions 1 to {known}", known = Report::VERSION)]
    Version(u64),
}

#[derive(Serialize, Deserialize)]
struct Versioned<T> {
    layoutc_census: u64,
    #[serde(flatten)]
    content: T,
}

impl Report {
    /// The version of the JSON, which it holds under `layoutc_census`.
    pub const VERSION: u64 = 2;

    /// Reads a report of this version or an earlier one.
    pub fn from_json(text: &str) -> Result<Self, ReportError> {
        #[derive(Deserialize)]
        struct Anything {}

        let text = text.trim_start_matches('\u{FEFF}');
        match serde_json::from_str::<Versioned<Anything>>(text)?.layoutc_census {
            1 => Ok(version_1::read(text)?),
            Self::VERSION => Ok(serde_json::from_str(text)?),
            other => Err(ReportError::Version(other)),
        }
    }

    /// The report as versioned JSON, with the verdicts that `formats` give it. [`Self::from_json`] leaves those out.
    pub fn to_json(&self, formats: &[Format]) -> String {
        let met = formats.iter().filter(|format| self.formats.contains_key(&format.name));
        self.to_json_with(&Vec::from_iter(met.map(|format| (format, crate::assess(format, self)))))
    }

    /// The same, for formats that are assessed already.
    pub fn to_json_with(&self, assessed: &[(&Format, crate::Assessment)]) -> String {
        #[derive(Serialize)]
        struct Judged<'a> {
            #[serde(flatten)]
            report: &'a Report,
            verdicts: BTreeMap<&'a str, &'a crate::Assessment>,
        }

        let verdicts = assessed.iter().map(|(format, assessment)| (format.name.as_str(), assessment)).collect();
        let versioned = Versioned { layoutc_census: Self::VERSION, content: Judged { report: self, verdicts } };
        serde_json::to_string_pretty(&versioned).expect("a report's keys are strings") + "\n"
    }

    /// The sets of one format.
    pub fn sets(&self, format: &Format) -> &[SetReport] {
        self.formats.get(&format.name).map_or(&[], Vec::as_slice)
    }

    /// The sets of one format that `wanted` picks, without those that would count a file a second time.
    pub fn counted_sets(&self, format: &Format, wanted: impl Fn(&Set) -> bool) -> Vec<&SetReport> {
        merge::without_overlap(format, self.largest_first(format, wanted))
    }

    /// All sets of one format that count, in order.
    pub fn listed_sets(&self, format: &Format) -> Vec<&SetReport> {
        let mut sets = self.counted_sets(format, |_| true);
        sets.sort();
        sets
    }

    fn largest_first(&self, format: &Format, wanted: impl Fn(&Set) -> bool) -> Vec<&SetReport> {
        let mut sets: Vec<&SetReport> = self.sets(format).iter().filter(|set| wanted(&set.set)).collect();
        sets.sort_by_key(|set| Reverse(set.files));
        sets
    }

    /// How many files of a format are in the sets that `wanted` picks.
    pub fn files(&self, format: &Format, wanted: impl Fn(&Set) -> bool) -> u64 {
        self.counted_sets(format, wanted).iter().fold(0, |total, set| total.saturating_add(set.files))
    }

    /// A check's tally over the sets that `wanted` picks, without those in which its test was another. Of sets that
    /// share a file only one counts: one with a counterexample, or else the largest.
    pub fn tally(&self, format: &Format, check: &Check, wanted: impl Fn(&Set) -> bool) -> Tally {
        let mut sets = self.largest_first(format, wanted);
        sets.retain(|set| set.tally(check).is_some());
        sets.sort_by_key(|set| set.tally(check).map(|tally| (tally.counterexamples.is_empty(), tally.distinct == 0)));
        let sets = merge::without_overlap(format, sets);
        let mut total = Tally::new(check.fingerprint);
        sets.iter().filter_map(|set| set.tally(check)).for_each(|tally| total.add(tally.clone()));
        if format.games.is_empty() && sets.len() > 1 {
            // The sets of several games are evidence together here, and they may have files in common.
            let files: BTreeSet<&Digest> = sets.iter().flat_map(|set| &set.distinct).collect();
            let repeated = sets.iter().map(|set| set.distinct.len()).sum::<usize>() - files.len();
            let most_in_one_set = sets.iter().filter_map(|set| Some(set.tally(check)?.distinct)).max().unwrap_or(0);
            total.distinct = total.distinct.saturating_sub(repeated as u64).max(most_in_one_set);
        }
        total
    }

    /// A field's values over the sets that `wanted` picks, without those in which it was read otherwise.
    pub fn field(
        &self,
        fingerprints: &Fingerprints,
        field: FieldId,
        wanted: impl Fn(&Set) -> bool,
    ) -> Option<FieldStats> {
        let format = fingerprints.format;
        let (name, fingerprint) = (crate::field_name(format, field), fingerprints.of_fields([field])[0]);
        let mut sets = self.largest_first(format, wanted);
        sets.retain(|set| set.fields.get(&name).is_some_and(|stats| stats.fingerprint == fingerprint));
        let current = merge::without_overlap(format, sets).into_iter().map(|set| &set.fields[&name]);
        current.cloned().reduce(|mut total, stats| {
            total.add(stats);
            total
        })
    }
}

/// Reports come from other people, so their counts may be anything.
fn add(total: &mut u64, more: u64) {
    *total = total.saturating_add(more);
}

fn is_zero(count: &u64) -> bool {
    *count == 0
}

/// Adds one map to another, joining the values of a key that both have.
fn add_map<K: Ord, V>(ours: &mut BTreeMap<K, V>, theirs: BTreeMap<K, V>, join: impl Fn(&mut V, V)) {
    for (key, value) in theirs {
        match ours.get_mut(&key) {
            Some(our) => join(our, value),
            None => _ = ours.insert(key, value),
        }
    }
}

/// Stores a type in JSON as a string.
macro_rules! serde_as_text {
    ($type:ty, $write:expr, $read:expr) => {
        impl serde::Serialize for $type {
            fn serialize<S: serde::Serializer>(&self, serializer: S) -> Result<S::Ok, S::Error> {
                let write: fn(&Self) -> String = $write;
                serializer.serialize_str(&write(self))
            }
        }

        impl<'de> serde::Deserialize<'de> for $type {
            fn deserialize<D: serde::Deserializer<'de>>(deserializer: D) -> Result<Self, D::Error> {
                let (text, read): (String, fn(&str) -> Option<Self>) =
                    (serde::Deserialize::deserialize(deserializer)?, $read);
                read(&text).ok_or_else(|| serde::de::Error::custom(format!("{text:?} is no {}", stringify!($type))))
            }
        }
    };
}
use serde_as_text;
