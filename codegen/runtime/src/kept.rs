//! Stored values that a model has no field for.

use std::fmt;

use crate::{Plain, Result, Room, TextView, Trim, Window};

/// The stored values of one record that differ from what the writer would compute: a reserved byte
/// that is not zero, a stale count. It is empty for most records, and all `Kept` values compare equal.
#[derive(Clone, Default)]
#[cfg_attr(feature = "serde", derive(serde::Serialize, serde::Deserialize))]
pub struct Kept(Option<Box<Entries>>);

/// Boxed, because every record has them and nearly all are empty.
type Entries = Vec<(Box<str>, Entry)>;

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
    /// The bytes of a computed link, which are written for as long as the writer arrives at `computed`.
    Stale {
        computed: Option<Vec<u8>>,
        stored: Vec<u8>,
        /// It says something else, and is not only spelled in another way.
        differs: bool,
    },
    /// A varint had `stored` bytes, where its value needed `shortest`.
    Varint {
        shortest: u8,
        stored: u8,
    },
    /// The terminator and the padding that followed `content` bytes.
    Tail {
        content: usize,
        bytes: Vec<u8>,
    },
    /// The offset at which the record must stay.
    FixedOffset(u64),
}

impl Entry {
    /// Whether it only spares the writer a search, and the writer would arrive at the same without it.
    fn is_hint(&self) -> bool {
        match *self {
            Self::Number { computed, stored } => computed == Some(stored),
            Self::Varint { shortest, stored } => shortest == stored,
            _ => false,
        }
    }
}

impl Kept {
    /// Whether the record is stored just as the writer would store it.
    pub fn is_empty(&self) -> bool {
        self.all().iter().all(|(_, entry)| entry.is_hint())
    }

    /// Keeps some bytes, unless they are as expected.
    #[doc(hidden)]
    #[inline]
    pub fn keep_bytes(&mut self, name: &str, as_expected: bool, stored: &[u8]) {
        if !as_expected {
            self.push(name, Entry::Bytes(stored.to_vec()));
        }
    }

    /// Keeps the value of a constant, unless it is the expected one.
    #[doc(hidden)]
    #[inline]
    pub fn keep_constant<T: Plain>(&mut self, name: &str, expected: T, stored: T) {
        if !stored.same_bits(expected) {
            let mut bytes = vec![0; T::SIZE];
            stored.write(&mut bytes, false);
            self.push(name, Entry::Bytes(bytes));
        }
    }

    /// Keeps padding, unless it is `len` zeros.
    #[doc(hidden)]
    pub fn keep_padding(&mut self, name: &str, window: Window<'_>, len: Result<i64>) {
        self.keep_bytes(name, window.is_padding(len), window.bytes());
    }

    /// Keeps the tail among the `stored` bytes of a link, unless the writer would give it the same.
    #[doc(hidden)]
    pub fn keep_tail(&mut self, name: &str, trim: &Trim<impl AsRef<[u8]>>, stored: Window<'_>) {
        let content = trim.content(stored).len();
        let tail = &stored.bytes()[content..];
        let spare = (trim.room == Room::Stated).then_some(tail.len());
        if trim.room == Room::AsRead || tail != trim.tail(spare, stored.encoding()) {
            self.push(name, Entry::Tail { content, bytes: tail.to_vec() });
        }
    }

    /// Keeps a checksum, even a right one. The writer starts from it, since checksums that cover each other may have
    /// several solutions.
    #[doc(hidden)]
    pub fn keep_checksum(&mut self, name: &str, computed: Result<i64>, stored: i64) {
        self.push(name, Entry::Number { computed: computed.ok(), stored });
    }

    /// Keeps a number, unless it is the computed one.
    #[doc(hidden)]
    #[inline]
    pub fn keep_number(&mut self, name: &str, computed: Result<i64>, stored: i64) {
        let computed = computed.ok();
        if computed != Some(stored) {
            self.push(name, Entry::Number { computed, stored });
        }
    }

    /// Keeps the bytes of a computed table, unless they are the computed ones.
    #[doc(hidden)]
    pub fn keep_table(&mut self, name: &str, computed: Result<Vec<u8>>, stored: &[u8]) {
        if computed.as_deref() != Ok(stored) {
            self.push(name, Entry::Stale { computed: computed.ok(), stored: stored.to_vec(), differs: true });
        }
    }

    /// Keeps the bytes of a `copy` of some text, with its terminator, unless it is stored as the original is.
    #[doc(hidden)]
    pub fn keep_copy(&mut self, name: &str, original: TextView<'_>, copy: TextView<'_>, stored: &[u8]) {
        let text = original.to_str();
        let differs = text != copy.to_str();
        if differs || original.as_bytes() != copy.as_bytes() {
            self.push(name, Entry::Stale { computed: Some(text.as_bytes().into()), stored: stored.to_vec(), differs });
        }
    }

    /// Whether a computed link says something else than what the writer would compute.
    #[doc(hidden)]
    pub fn has_stale_link(&self) -> bool {
        self.all().iter().any(|(_, entry)| matches!(entry, Entry::Stale { differs: true, .. }))
    }

    /// The bytes to write for a computed link, if they are not those that the writer computes `now`.
    #[doc(hidden)]
    pub fn stale_bytes(&self, name: &str, now: Option<&[u8]>) -> Option<&[u8]> {
        match self.find(name)? {
            Entry::Stale { computed, stored, .. } if computed.as_deref() == now => Some(stored),
            _ => None,
        }
    }

    /// Keeps the indices of a list that name nothing.
    #[doc(hidden)]
    #[inline]
    pub fn keep_dangling(&mut self, name: &str, dangling: Vec<(usize, i64)>) {
        if !dangling.is_empty() {
            self.push(name, Entry::Dangling(dangling));
        }
    }

    /// Keeps the size of a varint that is overlong, so that it stays so. One whose value the writer `works_out` keeps
    /// any size above one byte, which spares the writer a search.
    #[doc(hidden)]
    #[inline]
    pub fn keep_varint(&mut self, name: &str, shortest: usize, stored: usize, works_out: bool) {
        if stored > if works_out { 1 } else { shortest } {
            self.push(name, Entry::Varint { shortest: shortest as u8, stored: stored as u8 });
        }
    }

    /// Notes that the record must stay at this offset.
    pub(crate) fn keep_fixed_offset(&mut self, offset: u64) {
        self.push("", Entry::FixedOffset(offset));
    }

    /// The offset at which the record must stay.
    pub(crate) fn fixed_offset(&self) -> Option<u64> {
        self.entries("").find_map(|entry| if let Entry::FixedOffset(offset) = entry { Some(*offset) } else { None })
    }

    /// The size that the content of a trimmed link had, and the tail behind it.
    pub(crate) fn tail(&self, name: &str) -> Option<(usize, &[u8])> {
        self.entries(name).find_map(|entry| match entry {
            Entry::Tail { content, bytes } => Some((*content, &bytes[..])),
            _ => None,
        })
    }

    /// The bytes that a varint's value needed, and those that it had.
    #[inline]
    pub(crate) fn varint(&self, name: &str) -> Option<(usize, usize)> {
        self.entries(name).find_map(|entry| match entry {
            Entry::Varint { shortest, stored } => Some((usize::from(*shortest), usize::from(*stored))),
            _ => None,
        })
    }

    /// The bytes that were kept.
    #[doc(hidden)]
    #[inline]
    pub fn bytes(&self, name: &str) -> Option<&[u8]> {
        match self.find(name)? {
            Entry::Bytes(bytes) => Some(bytes),
            _ => None,
        }
    }

    /// The number to write when the writer computes `now`.
    #[doc(hidden)]
    #[inline]
    pub fn number(&self, name: &str, now: Result<i64>) -> Result<i64> {
        match self.find(name) {
            Some(Entry::Number { computed, stored }) if computed.as_ref() == now.as_ref().ok() => Ok(*stored),
            _ => now,
        }
    }

    /// The number to write for a constant.
    #[doc(hidden)]
    #[inline]
    pub fn constant(&self, name: &str, value: i64) -> i64 {
        self.stale(name).unwrap_or(value)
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
    #[doc(hidden)]
    #[inline]
    pub fn dangling(&self, name: &str) -> &[(usize, i64)] {
        match self.find(name) {
            Some(Entry::Dangling(dangling)) => dangling,
            _ => &[],
        }
    }

    #[cold]
    fn push(&mut self, name: &str, entry: Entry) {
        self.0.get_or_insert_default().push((name.into(), entry));
    }

    #[inline]
    fn find(&self, name: &str) -> Option<&Entry> {
        self.0.as_ref()?;
        self.entries(name).find(|entry| !matches!(entry, Entry::Varint { .. } | Entry::Tail { .. }))
    }

    #[inline]
    fn entries(&self, name: &str) -> impl Iterator<Item = &Entry> {
        self.all().iter().filter(move |(key, _)| **key == *name).map(|(_, entry)| entry)
    }

    #[inline]
    fn all(&self) -> &[(Box<str>, Entry)] {
        self.0.as_deref().map_or(&[], Vec::as_slice)
    }
}

impl PartialEq for Kept {
    fn eq(&self, _: &Self) -> bool {
        true
    }
}

impl fmt::Debug for Kept {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.debug_map().entries(self.all().iter().map(|(name, entry)| (name, entry))).finish()
    }
}
