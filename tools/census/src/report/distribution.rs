use std::collections::BTreeMap;

use serde::{Deserialize, Serialize};

use super::{add, add_map};
use crate::Span;

/// How often each value occurs, in bounded memory.
#[derive(Clone, Debug, Default, PartialEq, Eq, PartialOrd, Ord, Serialize, Deserialize)]
pub struct Distribution {
    /// There were more than [`Distribution::EXACT`] distinct values, so a bin holds all of one power of two.
    pub grouped: bool,
    /// The count in each bin, in the order of the values.
    pub bins: BTreeMap<Span, u64>,
}

impl Distribution {
    /// How many distinct values are counted one by one.
    pub const EXACT: usize = 100;

    /// How many values there were.
    pub fn count(&self) -> u64 {
        self.bins.values().fold(0, |total, count| total.saturating_add(*count))
    }

    /// The least and the greatest value.
    pub fn span(&self) -> Option<Span> {
        self.bins.keys().copied().reduce(Span::join)
    }

    pub(crate) fn add(&mut self, other: Self) {
        add_map(&mut self.bins, other.bins, add);
        self.grouped |= other.grouped || self.bins.len() > Self::EXACT;
        if self.grouped {
            let mut classes = BTreeMap::new();
            for (&span, &count) in &self.bins {
                let (joined, total) = classes.entry(span.min.class()).or_insert((span, 0));
                *joined = joined.join(span);
                add(total, count);
            }
            self.bins = classes.into_values().collect();
        }
    }
}
