//! Compares where a file's pieces are with where the layout puts them.

use super::walk::Findings;
use crate::{
    Departures, Finding, Grouped, Level, Result, Spot, Walk, Window,
    placement::{BySection, Placement, Section, Stored, StoredSection, Unreferenced, is_pinned, round_up},
};

/// What a surveying [`Walk`] learned about a file.
#[derive(Default)]
pub struct Survey<'a> {
    file: Window<'a>,
    placement: Placement,
    loose: BySection<Window<'a>>,
    findings: Findings,
    /// The gaps that are not all zeros.
    unreferenced: Vec<Window<'a>>,
    misplaced: Option<Misplaced>,
    dangling: bool,
    overlapping: bool,
    tail: bool,
    /// The offsets that fields point to and that no link follows, in order.
    pins: Vec<std::ops::Range<u64>>,
    has_pinned_piece: bool,
}

/// The first thing that is not where the layout puts it.
struct Misplaced {
    what: &'static str,
    section: Option<usize>,
    found: u64,
    expected: u64,
}

impl<'a> Walk<'a, true> {
    /// Ends the walk of a file whose size is to be a multiple of `pad_to`, and may be one of `optional_tail`.
    pub fn finish(self, pad_to: i64, optional_tail: i64) -> Survey<'a> {
        let Self { file, mut placement, loose, findings, dangling, mut pins, has_pinned_piece, .. } = self;
        pins.sort_unstable_by_key(|pin| pin.start);
        pins.dedup_by(|next, last| {
            let overlaps = next.start <= last.end;
            last.end = if overlaps { last.end.max(next.end) } else { last.end };
            overlaps
        });
        let (mut sweep, mut unreferenced) = (Sweep::new(file), Vec::new());
        let is_content = |(gap, _): &(Window, usize)| gap.bytes().iter().any(|&byte| byte != 0);
        // Pieces that are where the layout puts them are in order, so most files need no sorting.
        let compared = compare(&mut placement, |piece| {
            if let Some((gap, _)) = sweep.pass(piece).filter(is_content) {
                unreferenced.push(gap);
            }
        });
        let mut misplaced = None;
        let mut overlapping = placement.has_twins();
        let end = compared.unwrap_or_else(|first| {
            let mut covered: Vec<_> = placement.covered(0..placement.sections.len()).collect();
            covered.sort();
            (misplaced, overlapping) = (Some(first), covered.windows(2).any(|pair| pair[1].0 < pair[0].1));
            (sweep, unreferenced) = (Sweep::new(file), Vec::new());
            unreferenced
                .extend(covered.iter().filter_map(|&piece| sweep.pass(piece)).filter(is_content).map(|it| it.0));
            placement.sections.iter().filter_map(|section| section.end).fold(sweep.reached, u64::max)
        });
        unreferenced.extend(sweep.finish().filter(is_content).map(|(gap, _)| gap));

        let end = round_up(end, pad_to);
        let len = file.len() as u64;
        let tail = len != end && len == round_up(end, optional_tail);
        if len != end && !tail {
            misplaced.get_or_insert(Misplaced { what: "the end", section: None, found: len, expected: end });
        }
        Survey {
            file,
            placement,
            loose,
            findings,
            unreferenced,
            misplaced,
            dangling,
            overlapping,
            tail,
            pins,
            has_pinned_piece,
        }
    }
}

impl<'a> Survey<'a> {
    /// Adds the findings about placement, at the layout's level. `names` are those of the sections, and `seek` surveys
    /// the file again with a [`seeking`](Walk::seeking) walk.
    pub fn check_placement(
        &mut self,
        level: Level,
        names: &[impl AsRef<str>],
        seek: impl FnOnce((usize, u64)) -> Self,
    ) {
        if let Some(Misplaced { what, section, found, expected }) = self.misplaced {
            let whose =
                section.map_or("the file".into(), |section| format!("the section `{}`", names[section].as_ref()));
            let sought = section.and_then(|section| seek((section, found)).into_findings().into_iter().next());
            let path = sought.map(|finding| finding.path).unwrap_or_default();
            let message = format_args!("found {what} of {whose} here, expected it at {expected:#X}");
            self.findings.push(Spot { name: &path, offset: found }, level, &message);
        }
        for gap in &self.unreferenced {
            let message =
                format_args!("nothing points to these {} bytes, which are not all zero", Grouped(gap.len() as u64));
            self.findings.push(gap.spot("", 0), level, &message);
        }
    }

    /// The rules that the file breaks.
    pub fn into_findings(self) -> Vec<Finding> {
        self.findings.into_vec()
    }

    /// The first finding, as an error.
    pub fn strict(self) -> Result<()> {
        self.into_findings().into_iter().next().map_or(Ok(()), |finding| Err(finding.into()))
    }

    /// Whether every piece, and the end of the file, is where the layout puts it.
    pub fn is_placed(&self) -> bool {
        self.misplaced.is_none()
    }

    /// The gaps between pieces that are not all zeros.
    pub fn uncovered(&self) -> impl Iterator<Item = Window<'a>> {
        self.unreferenced.iter().copied()
    }

    /// Where a section starts: as the file states, or else at its first byte. If it has none, where the
    /// layout would start it after the sections before.
    pub fn section_start(&self, section: usize) -> u64 {
        let this = &self.placement.sections[section];
        let first = || self.placement.covered(section..section + 1).map(|piece| piece.0).min();
        let after = || self.placement.covered(0..section).map(|piece| piece.1).max().unwrap_or(0);
        this.start.or_else(first).unwrap_or_else(|| round_up(after(), this.rule.align))
    }

    /// The records of the pool in `section`, or those of the owned table there that nothing owns.
    #[inline]
    pub fn loose(&self, section: usize) -> &[Window<'a>] {
        self.loose.of(section)
    }

    /// Whether any byte belongs to more than one piece.
    pub fn is_overlapping(&self) -> bool {
        self.overlapping
    }

    /// Whether an edit must leave the pieces where they are. `gaps_move` is the schema's word that nothing points to
    /// the bytes that it does not describe.
    pub(super) fn is_fixed(&self, gaps_move: bool) -> bool {
        !gaps_move && !self.unreferenced.is_empty()
            || !self.pins.is_empty()
            || self.has_pinned_piece && self.misplaced.is_some()
    }

    /// Whether undescribed bytes follow a record and may be part of it, or an offset that is not followed leads to it.
    pub(super) fn holds_in_place(&self, record: Window<'_>) -> bool {
        self.unreferenced.binary_search_by_key(&record.end(), Window::offset).is_ok()
            || is_pinned(&self.pins, record.offset(), record.len() as u64)
    }

    /// What a model must remember to write the same file again.
    pub(super) fn departures(&self, is_fixed: bool, has_stale_link: bool) -> Departures {
        let store = |(index, section): (usize, &Section)| StoredSection {
            pieces: self.placement.pieces_of(index).map(|piece| (piece.offset, piece.len)).collect(),
            start: section.start,
            end: section.end,
        };
        let departs = is_fixed || self.misplaced.is_some() || self.dangling || !self.unreferenced.is_empty();
        let stored = departs.then(|| Stored {
            sections: self.placement.sections.iter().enumerate().map(store).collect(),
            len: self.file.len() as u64,
            overlapping: self.overlapping,
            is_fixed,
            pins: self.pins.clone(),
        });
        let keep = |gap: &Window<'_>| Unreferenced { offset: gap.offset(), bytes: gap.bytes().into() };
        Departures {
            file_crc: has_stale_link.then(|| crc32fast::hash(self.file.bytes())),
            stored,
            unreferenced: self.unreferenced.iter().map(keep).collect(),
            tail: self.tail,
        }
    }
}

/// Where the layout ends the last section, or the first difference from it. Until then, `placed` hears of the start,
/// end and section of each piece that has bytes.
fn compare(placement: &mut Placement, mut placed: impl FnMut((u64, u64, usize))) -> Result<u64, Misplaced> {
    (0..placement.sections.len()).try_fold(0, |cursor, index| {
        let (section, mut part) = (placement.sections[index], None);
        let (start, end) = placement.lay_out(index, cursor, |piece, expected| {
            if piece.offset != expected {
                part.get_or_insert((piece.offset, expected));
            } else if piece.len > 0 {
                placed((piece.offset, piece.end(), index));
            }
        });
        let expect = |what, (found, expected)| match found == expected {
            true => Ok(()),
            false => Err(Misplaced { what, section: Some(index), found, expected }),
        };
        expect("the start", (section.start.unwrap_or(start), start))?;
        expect("a part", part.unwrap_or_default())?;
        expect("the end", (section.end.unwrap_or(end), end)).map(|()| end)
    })
}

/// Finds what sorted pieces leave of a file, each stretch with the section of the piece before it.
pub(super) struct Sweep<'a> {
    file: Window<'a>,
    reached: u64,
    before: usize,
}

impl<'a> Sweep<'a> {
    pub fn new(file: Window<'a>) -> Self {
        Self { file, reached: 0, before: 0 }
    }

    /// All the stretches.
    pub fn gaps(mut self, covered: &[(u64, u64, usize)]) -> impl Iterator<Item = (Window<'a>, usize)> {
        let last = (self.file.len() as u64, 0, 0);
        covered.iter().copied().chain([last]).filter_map(move |piece| self.pass(piece))
    }

    /// The stretch before the next piece.
    #[inline(always)]
    fn pass(&mut self, (start, end, section): (u64, u64, usize)) -> Option<(Window<'a>, usize)> {
        let (reached, before) = (self.reached, self.before);
        if end > reached {
            (self.reached, self.before) = (end, section);
        }
        (start > reached).then(|| (self.file.jump(0, reached as i64).part(0, (start - reached) as usize), before))
    }

    /// The stretch after the last.
    fn finish(mut self) -> Option<(Window<'a>, usize)> {
        self.pass((self.file.len() as u64, 0, 0))
    }
}
