use std::collections::{BTreeMap, BTreeSet};
use std::fmt;

use serde::{Deserialize, Serialize};

use super::{add, add_map};
use crate::{Digest, Distribution, Number, Span};

/// The values of one field.
#[derive(Clone, Debug, Default, PartialEq, Eq, PartialOrd, Ord, Serialize, Deserialize)]
pub struct FieldStats {
    /// Stands for how the field was read.
    pub fingerprint: Digest,
    /// The records that have the field.
    pub count: u64,
    /// One lane for a number or for up to four bytes, and one for each element of a vector or of an array of
    /// up to [`FieldStats::LANES`]. A longer array, and more bytes, have one lane that counts all their elements.
    pub lanes: Vec<Lane>,
}

/// The values of a field, or of one of its elements.
#[derive(Clone, Debug, Default, PartialEq, Eq, PartialOrd, Ord, Serialize, Deserialize)]
pub struct Lane {
    /// How often each occurs.
    pub values: Distribution,
    /// For an Unknown field, what its [`Lead`]s come from.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub clues: Option<Clues>,
}

/// Statistics that hint at what an Unknown value is.
#[derive(Clone, Debug, Default, PartialEq, Eq, PartialOrd, Ord, Serialize, Deserialize)]
pub struct Clues {
    /// Its values in each version, for the first [`Clues::VERSIONS`] of them. Where a lane counts the elements
    /// of a long field, these are hashes of the whole field.
    pub by_version: BTreeMap<i64, Span>,
    /// Whether `by_version` holds hashes.
    pub hashed: bool,
    /// The expressions that it always equals.
    pub equals: BTreeSet<String>,
    /// The values, or in a long field the words, that are not zero.
    pub nonzero: u64,
    /// Those that, as an offset, lie after their record and inside the file.
    pub offsets: u64,
    /// Those whose bits are a float of an everyday size.
    pub floats: u64,
}

/// A guess at what an Unknown value is.
#[derive(Clone, Debug, PartialEq, Eq)]
pub enum Lead {
    /// It never changes. A long field's content is not kept, unless it is one value repeated.
    Constant(Option<Number>),
    /// Each version has one value.
    FixedByVersion,
    /// It always equals this expression.
    Equals(String),
    /// Whenever it is not zero, it could be an offset.
    Offset,
    /// Whenever it is not zero, it could be a float.
    Float,
}

impl fmt::Display for Lead {
    fn fmt(&self, f: &mut fmt::Formatter) -> fmt::Result {
        match self {
            Self::Constant(Some(value)) => write!(f, "always {value}"),
            Self::Constant(None) => f.write_str("constant"),
            Self::FixedByVersion => f.write_str("fixed by the version"),
            Self::Equals(other) => write!(f, "equals {other}"),
            Self::Offset => f.write_str("looks like an offset"),
            Self::Float => f.write_str("looks like a float"),
        }
    }
}

impl FieldStats {
    /// The most elements that are counted apart.
    pub const LANES: u64 = 16;

    /// The leads of the whole field, as sentences. Where its lanes differ, each has its index in front.
    pub fn leads(&self) -> Vec<String> {
        let leads: Vec<_> = self.lanes.iter().map(Lane::leads).collect();
        if leads.windows(2).all(|pair| pair[0] == pair[1]) {
            return leads.iter().take(1).flatten().map(Lead::to_string).collect();
        }
        let numbered = leads.iter().enumerate();
        numbered.flat_map(|(lane, leads)| leads.iter().map(move |lead| format!("[{lane}] {lead}"))).collect()
    }

    pub(crate) fn add(&mut self, other: Self) {
        add(&mut self.count, other.count);
        for (ours, theirs) in self.lanes.iter_mut().zip(other.lanes) {
            ours.values.add(theirs.values);
            ours.clues = ours.clues.take().zip(theirs.clues).map(|(ours, theirs)| ours.join(theirs));
        }
    }
}

impl Lane {
    /// What the values suggest, if the field is Unknown.
    pub fn leads(&self) -> Vec<Lead> {
        let Some(clues) = &self.clues else { return Vec::new() };
        let value = self.values.span().and_then(Span::single);
        let all_versions = clues.by_version.len() < Clues::VERSIONS;
        let overall = clues.by_version.values().copied().reduce(Span::join).filter(|_| all_versions);
        let all = |count| clues.nonzero > 0 && count == clues.nonzero;
        let mut leads = Vec::new();
        if value.is_some() || overall.and_then(Span::single).is_some() {
            leads.push(Lead::Constant(value));
        } else {
            if all_versions && clues.by_version.values().all(|span| span.single().is_some()) {
                leads.push(Lead::FixedByVersion);
            }
            leads.extend(clues.equals.iter().cloned().map(Lead::Equals));
            leads.extend(all(clues.offsets).then_some(Lead::Offset));
        }
        leads.extend(all(clues.floats).then_some(Lead::Float));
        leads
    }
}

impl Clues {
    /// The most versions that are told apart.
    pub const VERSIONS: usize = 64;

    fn join(mut self, other: Self) -> Self {
        add_map(&mut self.by_version, other.by_version, |ours, theirs| *ours = ours.join(theirs));
        while self.by_version.len() > Self::VERSIONS {
            self.by_version.pop_last();
        }
        self.equals.retain(|name| other.equals.contains(name));
        add(&mut self.nonzero, other.nonzero);
        add(&mut self.offsets, other.offsets);
        add(&mut self.floats, other.floats);
        self
    }
}
