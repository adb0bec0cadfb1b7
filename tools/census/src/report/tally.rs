use std::fmt;

use serde::{Deserialize, Serialize};

use super::{add, is_zero};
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
    /// The distinct files with a case. For a universal check, only those known to have a case that could have failed.
    #[serde(default, skip_serializing_if = "is_zero")]
    pub distinct: u64,
    /// For a universal check, the files in which no case could have failed, as when a list is empty.
    #[serde(default, skip_serializing_if = "is_zero")]
    pub vacuous_files: u64,
    /// For a rate, the sum of the squares of each file's number of cases, which tells how unevenly files weigh.
    #[serde(default, skip_serializing_if = "is_zero")]
    pub squares: u64,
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

    /// Whether it has no case that could have failed.
    pub fn is_vacuous(&self) -> bool {
        self.vacuous_files >= self.files && self.failures() == 0
    }

    /// Counts the cases of one file.
    pub(crate) fn add_file(&mut self, holds: u64, of: u64, errors: u64) {
        add(&mut self.holds, holds);
        add(&mut self.of, of);
        add(&mut self.files, 1);
        add(&mut self.failing_files, (holds < of).into());
        add(&mut self.errors, errors);
    }

    /// Adds the tally of other files, none of which is a copy of one that is counted as distinct here.
    pub fn add(&mut self, other: Self) {
        add(&mut self.holds, other.holds);
        add(&mut self.of, other.of);
        add(&mut self.files, other.files);
        add(&mut self.failing_files, other.failing_files);
        add(&mut self.errors, other.errors);
        add(&mut self.distinct, other.distinct);
        add(&mut self.vacuous_files, other.vacuous_files);
        add(&mut self.squares, other.squares);
        self.counterexamples.extend(other.counterexamples);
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
        f.write_str(&crate::printable(&self.file))?;
        self.members.iter().try_for_each(|member| write!(f, " > {}", crate::printable(member)))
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
