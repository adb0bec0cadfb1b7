use std::collections::{BTreeMap, BTreeSet};
use std::fmt;
use std::str::FromStr;

use serde::{Deserialize, Serialize};

use super::{add, add_map, is_zero, serde_as_text};
use crate::{Check, FieldStats, Tally};

/// Where a set of files comes from.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, PartialOrd, Ord, Hash, Serialize, Deserialize)]
#[serde(rename_all = "lowercase")]
pub enum Origin {
    /// As shipped. Only these files are evidence.
    Retail,
    /// From mods, or from nobody knows where.
    #[default]
    Unverified,
    /// Made for a test.
    Synthetic,
}

impl Origin {
    /// Every origin.
    pub const ALL: [Self; 3] = [Self::Retail, Self::Unverified, Self::Synthetic];

    /// Its name in `corpus.yaml` and on the command line.
    pub const fn name(self) -> &'static str {
        ["retail", "unverified", "synthetic"][self as usize]
    }
}

impl FromStr for Origin {
    type Err = &'static str;

    fn from_str(name: &str) -> Result<Self, Self::Err> {
        Self::ALL.into_iter().find(|origin| origin.name() == name).ok_or("expected retail, unverified or synthetic")
    }
}

/// What is declared about some files.
#[derive(Clone, Debug, Default, PartialEq, Eq, PartialOrd, Ord, Hash, Serialize, Deserialize)]
pub struct Set {
    /// Where they come from.
    pub origin: Origin,
    /// The id of their game.
    pub game: Option<String>,
    /// They are all the files of that game.
    pub complete: bool,
}

impl Set {
    /// Some retail files of a game.
    pub fn retail(game: &str) -> Self {
        Self { origin: Origin::Retail, game: Some(game.to_owned()), complete: false }
    }

    /// Whether its files are evidence about `game`. `None` stands for a format that declares no games.
    pub fn is_evidence_for(&self, game: Option<&str>) -> bool {
        self.origin == Origin::Retail && (game.is_none() || game == self.game.as_deref())
    }
}

impl fmt::Display for Set {
    fn fmt(&self, f: &mut fmt::Formatter) -> fmt::Result {
        let complete = if self.complete { "complete " } else { "" };
        write!(f, "{complete}{}", self.origin.name())?;
        self.game.iter().try_for_each(|game| write!(f, " {game}"))
    }
}

/// A 64-bit hash, of a file or of part of a schema.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub struct Digest(pub u64);

impl Digest {
    /// The hash of some bytes.
    pub fn of(bytes: &[u8]) -> Self {
        Self(twox_hash::XxHash3_64::oneshot(bytes))
    }

    fn parse(text: &str) -> Option<Self> {
        u64::from_str_radix(text, 16).ok().map(Self)
    }
}

impl fmt::Display for Digest {
    fn fmt(&self, f: &mut fmt::Formatter) -> fmt::Result {
        write!(f, "{:016x}", self.0)
    }
}

serde_as_text!(Digest, Digest::to_string, Digest::parse);

/// What was measured on the readable files of one format in one set.
#[derive(Clone, Debug, Default, PartialEq, Eq, PartialOrd, Ord, Serialize, Deserialize)]
pub struct SetReport {
    /// The set.
    #[serde(flatten)]
    pub set: Set,
    /// Stands for every test and field of the schema that it was taken with.
    pub schema: Digest,
    /// The files, loose or inside others, with every copy.
    pub files: u64,
    /// Their sizes.
    pub bytes: u64,
    /// In a complete set, how many files could not be read. They are of any format, since one may have held others.
    #[serde(default, skip_serializing_if = "is_zero")]
    pub unreadable: u64,
    /// How many of each record the files store.
    pub records: BTreeMap<String, u64>,
    /// The tally of each [`Check`] that was run, by name.
    pub checks: BTreeMap<String, Tally>,
    /// Why each of the others was not.
    pub not_run: BTreeMap<String, String>,
    /// The values of each field that was met, by [`field_name`](crate::field_name).
    pub fields: BTreeMap<String, FieldStats>,
    /// The hash of each distinct file.
    pub distinct: BTreeSet<Digest>,
}

impl SetReport {
    /// A check's tally, unless it was not run or its test has changed since.
    pub fn tally(&self, check: &Check) -> Option<&Tally> {
        self.checks.get(&check.name).filter(|tally| tally.fingerprint == check.fingerprint)
    }

    /// Whether it has files, and each of them is in one of the `others` too.
    pub(crate) fn is_within(&self, others: &[&Self]) -> bool {
        let is_shared = |file: &Digest| others.iter().any(|other| other.distinct.contains(file));
        !self.distinct.is_empty() && self.distinct.iter().all(is_shared)
    }

    pub(super) fn add(&mut self, other: Self) {
        add(&mut self.files, other.files);
        add(&mut self.bytes, other.bytes);
        add_map(&mut self.records, other.records, add);
        add_map(&mut self.checks, other.checks, Tally::add);
        add_map(&mut self.fields, other.fields, FieldStats::add);
        self.distinct.extend(other.distinct);
    }
}
