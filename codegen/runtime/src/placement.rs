//! Where the pieces of a file go. The survey of a file and the writer share this one account of it.

use std::{collections::BTreeMap, fmt, ops::Range};

use crate::{Error, ErrorKind, Grouped, Result};

/// Files of this size or more, 4 GiB, are neither read nor written.
pub const FILE_LIMIT: u64 = 1 << 32;

/// How a link's target is placed within its section.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct PieceRule {
    /// What its offset is a multiple of.
    pub align: i64,
    /// How many zero bytes follow it.
    pub pad: i64,
    /// When it is empty, its offset is that of its section.
    pub empty_at_start: bool,
    /// How a reader finds it.
    pub start: Start,
}

/// How a reader finds a piece, which decides where the writer may put it.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Start {
    /// Behind another piece, or with another piece behind it.
    Adjacent,
    /// Through an offset that the writer fills in, so it can go anywhere.
    Free,
    /// Through an expression that the writer cannot invert. It has this value, if the model tells.
    Pinned(Option<i64>),
}

impl PieceRule {
    /// At the next free byte.
    pub const NEXT: Self = Self { align: 1, pad: 0, empty_at_start: false, start: Start::Adjacent };
    /// The same, for a piece that could also go anywhere else.
    pub const FREE: Self = Self { start: Start::Free, ..Self::NEXT };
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
    pub rule: PieceRule,
    /// The next piece of its section.
    next: u32,
    /// An earlier piece with the same content, whose bytes it shares.
    twin: u32,
}

impl Piece {
    #[inline]
    pub fn end(&self) -> u64 {
        self.offset.wrapping_add(self.len)
    }
}

/// Stands for no piece.
const NONE: u32 = u32::MAX;

#[derive(Clone, Copy, Debug)]
pub(crate) struct Section {
    pub rule: SectionRule,
    /// Its edges; in a survey, only those that the file states.
    pub start: Option<u64>,
    pub end: Option<u64>,
    first: u32,
    last: u32,
}

/// The sections of a file, and their pieces.
#[derive(Default)]
pub(crate) struct Placement {
    pub sections: Vec<Section>,
    /// In the order of a walk. One list for all sections takes one allocation.
    pub pieces: Vec<Piece>,
    /// For links that store equal content once: the first piece of each section with each content. Most formats
    /// have none, and even an empty map takes a call to drop.
    contents: Option<BTreeMap<(usize, Vec<u8>), usize>>,
}

impl Placement {
    #[inline]
    pub fn new(rules: &[SectionRule]) -> Self {
        let section = |&rule| Section { rule, start: None, end: None, first: NONE, last: NONE };
        Self {
            sections: rules.iter().map(section).collect(),
            pieces: Vec::with_capacity(rules.len().min(8) * 16),
            contents: None,
        }
    }

    /// Forgets the pieces.
    pub fn clear(&mut self) {
        self.pieces.clear();
        self.contents = None;
        self.sections.iter_mut().for_each(|section| (section.first, section.last) = (NONE, NONE));
    }

    #[inline(always)]
    pub fn push(&mut self, section: usize, offset: u64, len: u64, rule: PieceRule) {
        let section = &mut self.sections[section];
        let index = self.pieces.len() as u32;
        let before = self.pieces.get_mut(std::mem::replace(&mut section.last, index) as usize);
        *before.map_or(&mut section.first, |before| &mut before.next) = index;
        self.pieces.push(Piece { offset, len, rule, next: NONE, twin: NONE });
    }

    /// Has the piece at `index` share the bytes of the first one in its section that has the same content.
    pub fn share(&mut self, section: usize, index: usize, content: Vec<u8>) {
        let first = *self.contents.get_or_insert_default().entry((section, content)).or_insert(index);
        if first != index {
            self.pieces[index].twin = first as u32;
        }
    }

    /// The positions in [`Self::pieces`] of those of a section.
    #[inline]
    pub fn indices_of(&self, section: usize) -> impl Iterator<Item = usize> {
        std::iter::successors(self.existing(self.sections[section].first), |index| self.index_after(*index))
    }

    /// The position of the next piece in the same section.
    #[inline]
    pub fn index_after(&self, index: usize) -> Option<usize> {
        self.existing(self.pieces[index].next)
    }

    #[inline]
    fn existing(&self, index: u32) -> Option<usize> {
        Some(index as usize).filter(|index| *index < self.pieces.len())
    }

    #[inline]
    pub fn pieces_of(&self, section: usize) -> impl Iterator<Item = &Piece> {
        self.indices_of(section).map(|index| &self.pieces[index])
    }

    /// Whether any piece shares the bytes of its twin.
    pub fn has_twins(&self) -> bool {
        self.contents.is_some() && self.pieces.iter().any(|piece| piece.twin != NONE)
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
        let pieces = &mut self.pieces[..];
        while let Some(piece) = pieces.get(next as usize) {
            let Piece { len, ref rule, twin, next: after, .. } = *piece;
            let before = cursor;
            let mut follow = |offset: u64| {
                cursor = offset.saturating_add(len).saturating_add(rule.pad.max(0) as u64);
                offset
            };
            let offset = match rule.start {
                _ if twin != NONE => pieces[twin as usize].offset,
                Start::Pinned(Some(offset)) if len == 0 => offset as u64,
                _ if len == 0 && rule.empty_at_start => start,
                Start::Pinned(Some(offset)) => follow(before.max(offset as u64)),
                Start::Pinned(None) | Start::Adjacent | Start::Free => follow(round_up(before, rule.align)),
            };
            found(&mut pieces[next as usize], offset);
            next = after;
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
    match multiple as u64 {
        _ if multiple <= 1 => offset,
        power if power.is_power_of_two() => offset.saturating_add(offset.wrapping_neg() & (power - 1)),
        other => offset.checked_next_multiple_of(other).unwrap_or(u64::MAX),
    }
}

/// Whether one of some sorted offsets lies in the `len` bytes at `offset`.
pub(crate) fn is_pinned(pins: &[Range<u64>], offset: u64, len: u64) -> bool {
    let next = pins.get(pins.partition_point(|pin| pin.end <= offset));
    next.is_some_and(|pin| pin.start.saturating_sub(offset) < len)
}

#[inline]
pub(crate) fn check_file_size(len: u64) -> Result<()> {
    if len < FILE_LIMIT {
        return Ok(());
    }
    Err(Error::new(ErrorKind::Limit, format_args!("a file of {} bytes is not under the limit of 4 GiB", Grouped(len))))
}

/// How a file's placement differed from the schema's, and the bytes that the schema does not describe. The writer
/// needs these to give the same bytes again. All `Departures` compare equal.
#[derive(Clone, Default)]
#[cfg_attr(feature = "serde", derive(serde::Serialize, serde::Deserialize), serde(default))]
pub struct Departures {
    /// The CRC-32 of the file, if it has a stale table. Only that very file is written with the table as it was.
    #[cfg_attr(feature = "serde", serde(default, skip_serializing_if = "Option::is_none"))]
    pub(crate) file_crc: Option<u32>,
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
    /// Something that the schema does not describe depends on where the pieces are, so an edit must leave them there.
    #[cfg_attr(feature = "serde", serde(default))]
    pub is_fixed: bool,
    /// The offsets that fields point to and that no link follows, in order.
    #[cfg_attr(feature = "serde", serde(default))]
    pub pins: Vec<Range<u64>>,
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
