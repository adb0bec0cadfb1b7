use std::fmt;

use serde::{Deserialize, Serialize};

use super::{add, serde_as_text};
use crate::{Digest, Smallest};

/// How often one check held.
#[derive(Clone, Debug, Default, PartialEq, Eq, PartialOrd, Ord, Serialize, Deserialize)]
pub struct Tally {
    /// The [`Check::fingerprint`](crate::Check::fingerprint) when it was counted.
    pub fingerprint: Digest,
    /// The cases in which it held.
    pub holds: u64,
    /// All cases.
    pub of: u64,
    /// The files with a case.
    pub files: u64,
    /// The files with a case in which it did not hold.
    pub failing_files: u64,
    /// The cases whose test could not be evaluated, as on overflow. They count as not holding.
    #[serde(default, skip_serializing_if = "is_zero")]
    pub errors: u64,
    /// For a universal check, the first counterexamples by file: at most [`Tally::EXAMPLES_PER_FILE`] from each.
    #[serde(default, skip_serializing_if = "Smallest::is_empty")]
    pub counterexamples: Smallest<Counterexample, 20>,
    /// For a rate, the counts of each distinct file. Past the bound, those with the smallest hashes are a fair sample.
    #[serde(default, skip_serializing_if = "Smallest::is_empty")]
    pub sample: Smallest<Unit, 2000>,
}

fn is_zero(count: &u64) -> bool {
    *count == 0
}

impl Tally {
    /// How many counterexamples one file may give.
    pub const EXAMPLES_PER_FILE: usize = 3;

    pub(crate) fn new(fingerprint: Digest) -> Self {
        Self { fingerprint, ..Self::default() }
    }

    /// The cases in which it did not hold.
    pub fn failures(&self) -> u64 {
        self.of.saturating_sub(self.holds)
    }

    /// Counts the cases of one file.
    pub(crate) fn add_file(&mut self, holds: u64, of: u64, errors: u64) {
        self.add_counts([holds, of, 1, (holds < of).into(), errors]);
    }

    fn add_counts(&mut self, counts: [u64; 5]) {
        let totals = [&mut self.holds, &mut self.of, &mut self.files, &mut self.failing_files, &mut self.errors];
        totals.into_iter().zip(counts).for_each(|(total, count)| add(total, count));
    }

    pub(crate) fn add(&mut self, other: Self) {
        self.add_counts([other.holds, other.of, other.files, other.failing_files, other.errors]);
        self.counterexamples.extend(other.counterexamples);
        self.sample.extend(other.sample);
    }
}

/// A file, or a file inside one.
#[derive(Clone, Debug, Default, PartialEq, Eq, PartialOrd, Ord, Serialize, Deserialize)]
pub struct Location {
    /// Its path from its `corpus.yaml`, or else from the folder above the path that was named.
    pub file: String,
    /// The members that lead to it, outermost first. Each is its name or, with none, the path of its link.
    #[serde(default, skip_serializing_if = "Vec::is_empty")]
    pub members: Vec<String>,
}

impl fmt::Display for Location {
    fn fmt(&self, f: &mut fmt::Formatter) -> fmt::Result {
        f.write_str(&self.file)?;
        self.members.iter().try_for_each(|member| write!(f, " > {member}"))
    }
}

/// A case in which a universal check does not hold.
#[derive(Clone, Debug, PartialEq, Eq, PartialOrd, Ord, Serialize, Deserialize)]
pub struct Counterexample {
    /// The file.
    #[serde(flatten)]
    pub location: Location,
    /// The offset in it.
    pub offset: u64,
    /// The record or field, such as `shapes[4].width`.
    pub path: String,
    /// What was found.
    pub value: String,
}

impl fmt::Display for Counterexample {
    fn fmt(&self, f: &mut fmt::Formatter) -> fmt::Result {
        write!(f, "{}: {} at {:#X}: {}", self.location, self.path, self.offset, self.value)
    }
}

/// One distinct file's part in a rate.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub struct Unit {
    /// The file.
    pub file: Digest,
    /// Its cases in which the test held.
    pub holds: u64,
    /// All its cases.
    pub of: u64,
}

serde_as_text!(Unit, |unit| format!("{} {}/{}", unit.file, unit.holds, unit.of), |text| {
    let (file, counts) = text.split_once(' ')?;
    let (holds, of) = counts.split_once('/')?;
    Some(Unit { file: Digest::parse(file)?, holds: holds.parse().ok()?, of: of.parse().ok()? })
});
