//! What a census measured. It holds statistics and no content of any file, and merges in any order.

mod distribution;
mod field;
mod number;
mod set;
mod smallest;
mod tally;

use std::collections::BTreeMap;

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
    #[error("the report is of version {0}, and this layoutc reads version {known}", known = Report::VERSION)]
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
    pub const VERSION: u64 = 1;

    /// Reads a report.
    pub fn from_json(text: &str) -> Result<Self, ReportError> {
        #[derive(Deserialize)]
        struct Anything {}

        let text = text.trim_start_matches('\u{FEFF}');
        match serde_json::from_str::<Versioned<Anything>>(text)?.layoutc_census {
            Self::VERSION => Ok(serde_json::from_str(text)?),
            other => Err(ReportError::Version(other)),
        }
    }

    /// The report as versioned JSON, with the verdicts that `formats` give it. [`Self::from_json`] leaves those out.
    pub fn to_json(&self, formats: &[Format]) -> String {
        #[derive(Serialize)]
        struct Judged<'a> {
            #[serde(flatten)]
            report: &'a Report,
            verdicts: BTreeMap<&'a str, crate::Assessment>,
        }

        let met = formats.iter().filter(|format| self.formats.contains_key(&format.name));
        let verdicts = met.map(|format| (format.name.as_str(), crate::assess(format, self))).collect();
        let versioned = Versioned { layoutc_census: Self::VERSION, content: Judged { report: self, verdicts } };
        serde_json::to_string_pretty(&versioned).expect("a report's keys are strings") + "\n"
    }

    /// Adds another report. Sets add up, except that each complete one stays a census of its own, and so
    /// does one that was taken with another schema.
    pub fn merge(&mut self, other: Self) {
        self.add(other, |set| !set.complete);
    }

    /// Adds another report, and sums its sets with ours where `summed` says so.
    pub(crate) fn add(&mut self, other: Self, summed: impl Fn(&Set) -> bool) {
        for (format, theirs) in other.formats {
            let ours = self.formats.entry(format).or_default();
            for set in theirs {
                match ours.iter_mut().find(|our| our.set == set.set && our.schema == set.schema && summed(&set.set)) {
                    Some(our) => our.add(set),
                    None => ours.push(set),
                }
            }
            ours.sort();
            ours.dedup();
        }
        add(&mut self.skipped.files, other.skipped.files);
        add(&mut self.skipped.members, other.skipped.members);
        self.skipped.odd.extend(other.skipped.odd);
        add(&mut self.unreadable.count, other.unreadable.count);
        add(&mut self.unreadable.retail, other.unreadable.retail);
        self.unreadable.listed.extend(other.unreadable.listed);
    }

    /// The sets of one format.
    pub fn sets(&self, format: &Format) -> &[SetReport] {
        self.formats.get(&format.name).map_or(&[], Vec::as_slice)
    }

    /// A check's tally over the sets that `wanted` picks, without those in which its test was another.
    pub fn tally(&self, format: &Format, check: &Check, wanted: impl Fn(&Set) -> bool) -> Tally {
        let mut total = Tally::new(check.fingerprint);
        let sets = self.sets(format).iter().filter(|set| wanted(&set.set));
        sets.filter_map(|set| set.tally(check)).for_each(|tally| total.add(tally.clone()));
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
        let (name, fingerprint) = (crate::field_name(format, field), fingerprints.of_field(field));
        let sets = self.sets(format).iter().filter(|set| wanted(&set.set));
        let current = sets.filter_map(|set| set.fields.get(&name)).filter(|stats| stats.fingerprint == fingerprint);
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
