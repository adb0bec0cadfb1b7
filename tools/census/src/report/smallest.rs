use std::collections::{BTreeSet, btree_set};

use serde::{Deserialize, Serialize};

/// The `N` smallest items of all that were offered, which do not depend on the order of offering.
#[derive(Clone, Debug, PartialEq, Eq, PartialOrd, Ord, Serialize, Deserialize)]
#[serde(transparent)]
pub struct Smallest<T: Ord, const N: usize>(BTreeSet<T>);

impl<T: Ord, const N: usize> Smallest<T, N> {
    /// Offers an item.
    pub fn insert(&mut self, item: T) {
        if self.cutoff().is_none_or(|largest| item < *largest) {
            self.0.insert(item);
        }
        while self.0.len() > N {
            self.0.pop_last();
        }
    }

    /// Once it is full, the item that a new one must come before.
    pub fn cutoff(&self) -> Option<&T> {
        self.0.last().filter(|_| self.0.len() >= N)
    }

    /// The items, in order.
    pub fn iter(&self) -> btree_set::Iter<'_, T> {
        self.0.iter()
    }

    /// How many it holds.
    pub fn len(&self) -> usize {
        self.0.len()
    }

    /// Whether it holds none.
    pub fn is_empty(&self) -> bool {
        self.0.is_empty()
    }
}

impl<T: Ord, const N: usize> Default for Smallest<T, N> {
    fn default() -> Self {
        Self(BTreeSet::new())
    }
}

impl<T: Ord, const N: usize> Extend<T> for Smallest<T, N> {
    fn extend<I: IntoIterator<Item = T>>(&mut self, items: I) {
        items.into_iter().for_each(|item| self.insert(item));
    }
}

impl<T: Ord, const N: usize> IntoIterator for Smallest<T, N> {
    type Item = T;
    type IntoIter = btree_set::IntoIter<T>;

    fn into_iter(self) -> Self::IntoIter {
        self.0.into_iter()
    }
}
