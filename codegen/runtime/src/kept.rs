//! Stored values that a model has no field for.

use std::{borrow::Cow, fmt};

use crate::Result;

/// The stored values of one record that differ from what the writer would compute: a reserved byte
/// that is not zero, a stale count. It is empty for most records, and all `Kept` values compare equal.
#[derive(Clone, Default)]
#[cfg_attr(feature = "serde", derive(serde::Serialize, serde::Deserialize))]
pub struct Kept(Option<Box<Entries>>);

/// Boxed, because every record has them and nearly all are empty.
type Entries = Vec<(Cow<'static, str>, Entry)>;

#[derive(Clone, Debug)]
#[cfg_attr(feature = "serde", derive(serde::Serialize, serde::Deserialize), serde(rename_all = "snake_case"))]
enum Entry {
    Bytes(Vec<u8>),
    /// `stored` is written for as long as the writer arrives at `computed`, or at an error for `None`.
    Number {
        computed: Option<i64>,
        stored: i64,
    },
    /// Indices that name nothing, each with its position in the list.
    Dangling(Vec<(usize, i64)>),
}

impl Kept {
    /// Whether the record is stored just as the writer would store it.
    pub fn is_empty(&self) -> bool {
        self.0.is_none()
    }

    /// Keeps the bytes of a constant or of padding, unless they are as expected.
    #[inline]
    pub fn keep_bytes(&mut self, name: &'static str, as_expected: bool, stored: &[u8]) {
        if !as_expected {
            self.push(name, Entry::Bytes(stored.to_vec()));
        }
    }

    /// Keeps a number, unless it is the computed one.
    #[inline]
    pub fn keep_number(&mut self, name: &'static str, computed: Result<i64>, stored: i64) {
        let computed = computed.ok();
        if computed != Some(stored) {
            self.push(name, Entry::Number { computed, stored });
        }
    }

    /// Keeps the indices of a list that name nothing.
    #[inline]
    pub fn keep_dangling(&mut self, name: &'static str, dangling: Vec<(usize, i64)>) {
        if !dangling.is_empty() {
            self.push(name, Entry::Dangling(dangling));
        }
    }

    /// The bytes that were kept.
    #[inline]
    pub fn bytes(&self, name: &str) -> Option<&[u8]> {
        match self.find(name)? {
            Entry::Bytes(bytes) => Some(bytes),
            _ => None,
        }
    }

    /// The number to write when the writer computes `now`.
    #[inline]
    pub fn number(&self, name: &str, now: Result<i64>) -> Result<i64> {
        match self.find(name) {
            Some(Entry::Number { computed, stored }) if computed.as_ref() == now.as_ref().ok() => Ok(*stored),
            _ => now,
        }
    }

    /// The number that was stored, if the writer would not have arrived at it.
    #[inline]
    pub(crate) fn stale(&self, name: &str) -> Option<i64> {
        match self.find(name)? {
            Entry::Number { stored, .. } => Some(*stored),
            _ => None,
        }
    }

    /// The dangling indices that were kept.
    #[inline]
    pub fn dangling(&self, name: &str) -> &[(usize, i64)] {
        match self.find(name) {
            Some(Entry::Dangling(dangling)) => dangling,
            _ => &[],
        }
    }

    #[cold]
    fn push(&mut self, name: &'static str, entry: Entry) {
        self.0.get_or_insert_default().push((name.into(), entry));
    }

    #[inline]
    fn find(&self, name: &str) -> Option<&Entry> {
        self.0.as_ref()?.iter().find(|(key, _)| key == name).map(|(_, entry)| entry)
    }
}

impl PartialEq for Kept {
    fn eq(&self, _: &Self) -> bool {
        true
    }
}

impl fmt::Debug for Kept {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.debug_map()
            .entries(self.0.iter().flat_map(|entries| entries.iter()).map(|(name, entry)| (name, entry)))
            .finish()
    }
}
