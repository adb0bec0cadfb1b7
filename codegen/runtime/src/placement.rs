//! Where the pieces of a file go. The survey of a file and the writer share this one account of it.

use std::{fmt, ops::Range};

use crate::{Error, ErrorKind, Grouped, Result};

/// Files of this size or more, 4 GiB, are neither read nor written.
pub const FILE_LIMIT: u64 = 1 << 32;

/// How a link's target is placed within its section.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Placing {
    /// What its offset is a multiple of.
    pub align: i64,
    /// How many zero bytes follow it.
    pub pad: i64,
    /// When it is empty, its offset is that of its section.
    pub empty_at_start: bool,
}

impl Placing {
    /// At the next free byte.
    pub const NEXT: Self = Self { align: 1, pad: 0, empty_at_start: false };
}

/// How a section is placed.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct SectionRule {
    /// What its start is a multiple of.
    pub align: i64,
    /// What its end is a multiple of.
    pub pad_to: i64,
}

impl SectionRule {
    /// At the next free byte.
    pub const NEXT: Self = Self { align: 1, pad_to: 1 };
}

/// The target of a link, or one record of a table or a pool.
#[derive(Clone, Copy, Debug)]
pub(crate) struct Piece {
    pub offset: u64,
    pub len: u64,
    placing: Placing,
    /// The next piece of its section.
    next: usize,
}

impl Piece {
    #[inline]
    pub fn end(&self) -> u64 {
        self.offset.wrapping_add(self.len)
    }
}

/// Stands for no piece.
const NONE: usize = usize::MAX;

#[derive(Clone, Copy, Debug)]
pub(crate) struct Section {
    pub rule: SectionRule,
    /// Its edges; in a survey, only those that the file states.
    pub start: Option<u64>,
    pub end: Option<u64>,
    first: usize,
    last: usize,
}

/// The sections of a file, and their pieces.
#[derive(Default)]
pub(crate) struct Placement {
    pub sections: Vec<Section>,
    /// In the order of a walk. One list for all sections takes one allocation.
    pub pieces: Vec<Piece>,
}

impl Placement {
    #[inline]
    pub fn new(rules: &[SectionRule]) -> Self {
        let section = |&rule| Section { rule, start: None, end: None, first: NONE, last: NONE };
        Self { sections: rules.iter().map(section).collect(), pieces: Vec::with_capacity(rules.len().min(8) * 16) }
    }

    /// Forgets the pieces.
    pub fn clear(&mut self) {
        self.pieces.clear();
        self.sections.iter_mut().for_each(|section| (section.first, section.last) = (NONE, NONE));
    }

    #[inline(always)]
    pub fn push(&mut self, section: usize, offset: u64, len: u64, placing: Placing) {
        let (section, index) = (&mut self.sections[section], self.pieces.len());
        let before = self.pieces.get_mut(std::mem::replace(&mut section.last, index));
        *before.map_or(&mut section.first, |before| &mut before.next) = index;
        self.pieces.push(Piece { offset, len, placing, next: NONE });
    }

    #[inline]
    pub fn pieces_of(&self, section: usize) -> impl Iterator<Item = &Piece> {
        std::iter::successors(self.pieces.get(self.sections[section].first), |piece| self.pieces.get(piece.next))
    }

    /// The start, end and section of every piece of some sections that has bytes.
    #[inline]
    pub fn covered(&self, sections: Range<usize>) -> impl Iterator<Item = (u64, u64, usize)> {
        sections.flat_map(|section| {
            self.pieces_of(section).filter(|piece| piece.len > 0).map(move |piece| (piece.offset, piece.end(), section))
        })
    }

    /// Lays a section out from `cursor`, telling `found` each piece with its offset, and gives its edges.
    #[inline(always)]
    pub fn lay_out(&mut self, section: usize, cursor: u64, mut found: impl FnMut(&mut Piece, u64)) -> (u64, u64) {
        let Section { rule, first: mut next, .. } = self.sections[section];
        let start = round_up(cursor, rule.align);
        let mut cursor = start;
        while let Some(piece) = self.pieces.get_mut(next) {
            if piece.len == 0 && piece.placing.empty_at_start {
                found(piece, start);
            } else {
                cursor = round_up(cursor, piece.placing.align);
                found(piece, cursor);
                cursor = cursor.saturating_add(piece.len).saturating_add(piece.placing.pad.max(0) as u64);
            }
            next = piece.next;
        }
        (start, round_up(cursor, rule.pad_to))
    }
}

/// A list for each of the few sections that have one.
#[derive(Default)]
pub(crate) struct BySection<T>(Vec<(usize, Vec<T>)>);

impl<T> BySection<T> {
    #[inline]
    pub fn of(&self, section: usize) -> &[T] {
        self.0.iter().find(|(known, _)| *known == section).map_or(&[], |(_, list)| list)
    }

    pub fn of_mut(&mut self, section: usize) -> &mut Vec<T> {
        let position = self.0.iter().position(|(known, _)| *known == section).unwrap_or_else(|| {
            self.0.push((section, Vec::with_capacity(16)));
            self.0.len() - 1
        });
        &mut self.0[position].1
    }
}

/// Saturates, so that an absurd alignment ends as a file that is too large.
#[inline]
pub(crate) fn round_up(offset: u64, multiple: i64) -> u64 {
    match multiple.max(1) as u64 {
        1 => offset,
        power if power.is_power_of_two() => offset.saturating_add(offset.wrapping_neg() & (power - 1)),
        other => offset.checked_next_multiple_of(other).unwrap_or(u64::MAX),
    }
}

#[inline]
pub(crate) fn check_file_size(len: u64) -> Result<()> {
    if len < FILE_LIMIT {
        return Ok(());
    }
    Err(Error::new(ErrorKind::Limit, format_args!("a file of {} bytes is not under the limit of 4 GiB", Grouped(len))))
}

/// How a file's placement differed from the schema's. Pieces keep their offsets until an edit changes
/// the size of one; bytes that nothing points to are kept even then. All `Departures` compare equal.
#[derive(Clone, Default)]
#[cfg_attr(feature = "serde", derive(serde::Serialize, serde::Deserialize), serde(default))]
pub struct Departures {
    pub(crate) stored: Option<Stored>,
    pub(crate) unreferenced: Vec<Unreferenced>,
    /// The file has the padding that the layout allows but does not require.
    pub(crate) tail: bool,
}

/// Where everything was.
#[derive(Clone)]
#[cfg_attr(feature = "serde", derive(serde::Serialize, serde::Deserialize))]
pub(crate) struct Stored {
    pub sections: Vec<StoredSection>,
    pub len: u64,
    pub overlapping: bool,
}

#[derive(Clone)]
#[cfg_attr(feature = "serde", derive(serde::Serialize, serde::Deserialize))]
pub(crate) struct StoredSection {
    /// Each piece's offset and length.
    pub pieces: Vec<(u64, u64)>,
    pub start: Option<u64>,
    pub end: Option<u64>,
}

/// A gap between pieces that is not all zeros.
#[derive(Clone)]
#[cfg_attr(feature = "serde", derive(serde::Serialize, serde::Deserialize))]
pub(crate) struct Unreferenced {
    pub offset: u64,
    pub bytes: Vec<u8>,
}

impl Departures {
    /// Whether the file was placed just as the schema says.
    pub fn is_empty(&self) -> bool {
        self.stored.is_none() && self.unreferenced.is_empty()
    }

    /// Forgets the departures. Padding that the layout allows is not one, and stays.
    pub fn clear(&mut self) {
        *self = Self { tail: self.tail, ..Self::default() };
    }
}

impl PartialEq for Departures {
    fn eq(&self, _: &Self) -> bool {
        true
    }
}

impl fmt::Debug for Departures {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let unreferenced: usize = self.unreferenced.iter().map(|run| run.bytes.len()).sum();
        f.debug_struct("Departures")
            .field("moved", &self.stored.is_some())
            .field("unreferenced", &unreferenced)
            .finish()
    }
}
