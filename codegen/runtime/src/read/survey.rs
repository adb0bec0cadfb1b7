//! Compares where a file's pieces are with where the layout puts them.

use super::walk::Findings;
use crate::{
    Departures, Finding, Grouped, Level, Place, Result, Spot, Walk,
    placement::{Section, Stored, StoredSection, Unreferenced, round_up},
};

/// What a surveying [`Walk`] learned about a file.
#[derive(Default)]
pub struct Survey<'a> {
    file: Place<'a>,
    sections: Vec<Section>,
    loose: Vec<Vec<Place<'a>>>,
    findings: Findings,
    /// The gaps that are not all zeros.
    unreferenced: Vec<Place<'a>>,
    misplaced: Option<Misplaced>,
    dangling: bool,
    overlapping: bool,
    tail: bool,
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
        let Self { file, sections, loose, findings, dangling, .. } = self;
        let mut covered: Vec<_> = covered(&sections).collect();
        covered.sort();
        let overlapping = covered.windows(2).any(|pair| pair[1].0 < pair[0].1);
        let unreferenced =
            gaps(&covered, file).map(|(gap, _)| gap).filter(|gap| gap.bytes().iter().any(|&byte| byte != 0)).collect();

        let (mut misplaced, expected_end) = compare(&sections);
        let found_end =
            covered.iter().map(|piece| piece.1).chain(sections.iter().filter_map(|section| section.end)).max();
        let end = round_up(if misplaced.is_none() { expected_end } else { found_end.unwrap_or(0) }, pad_to);
        let len = file.len() as u64;
        let tail = len != end && len == round_up(end, optional_tail);
        if len != end && !tail {
            misplaced.get_or_insert(Misplaced { what: "the end", section: None, found: len, expected: end });
        }
        Survey { file, sections, loose, findings, unreferenced, misplaced, dangling, overlapping, tail }
    }
}

impl<'a> Survey<'a> {
    /// Adds the findings about placement, at the layout's level. `names` are those of the sections.
    pub fn check_placement(&mut self, level: Level, names: &[impl AsRef<str>]) {
        let mut note = |offset, message: String| self.findings.push(Spot { name: "", offset }, level, &message);
        if let Some(Misplaced { what, section, found, expected }) = self.misplaced {
            let whose =
                section.map_or("the file".into(), |section| format!("the section `{}`", names[section].as_ref()));
            note(found, format!("found {what} of {whose} here, expected it at {expected:#X}"));
        }
        for gap in &self.unreferenced {
            note(
                gap.offset(),
                format!("nothing points to these {} bytes, which are not all zero", Grouped(gap.len() as u64)),
            );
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
    pub fn uncovered(&self) -> impl Iterator<Item = Place<'a>> {
        self.unreferenced.iter().copied()
    }

    /// Where a section starts: as the file states, or else at its first byte. If it has none, where the
    /// layout would start it after the sections before.
    pub fn section_start(&self, section: usize) -> u64 {
        let this = &self.sections[section];
        let first = || covered(std::slice::from_ref(this)).map(|piece| piece.0).min();
        let after = || covered(&self.sections[..section]).map(|piece| piece.1).max().unwrap_or(0);
        this.start.or_else(first).unwrap_or_else(|| round_up(after(), this.rule.align))
    }

    /// The records of the pool in `section`, or those of the owned table there that nothing owns.
    pub fn loose(&self, section: usize) -> &[Place<'a>] {
        self.loose.get(section).map_or(&[], Vec::as_slice)
    }

    /// Whether any byte belongs to more than one piece.
    pub fn is_overlapping(&self) -> bool {
        self.overlapping
    }

    /// What a model must remember to write the same file again.
    pub fn departures(&self) -> Departures {
        let store = |section: &Section| StoredSection {
            pieces: section.pieces.iter().map(|piece| (piece.offset, piece.len)).collect(),
            start: section.start,
            end: section.end,
        };
        let stored = (self.misplaced.is_some() || self.dangling || !self.unreferenced.is_empty()).then(|| Stored {
            sections: self.sections.iter().map(store).collect(),
            len: self.file.len() as u64,
            overlapping: self.overlapping,
        });
        let keep = |gap: &Place<'_>| Unreferenced { offset: gap.offset(), bytes: gap.bytes().into() };
        Departures { stored, unreferenced: self.unreferenced.iter().map(keep).collect(), tail: self.tail }
    }
}

/// The first difference from the layout, and where the layout ends the last section.
fn compare(sections: &[Section]) -> (Option<Misplaced>, u64) {
    let mut cursor = 0;
    for (index, section) in sections.iter().enumerate() {
        let differs = |what, found: Option<u64>, expected| {
            found.filter(|&found| found != expected).map(|found| Misplaced {
                what,
                section: Some(index),
                found,
                expected,
            })
        };
        let mut piece = None;
        let (start, end) = section.lay_out(cursor, |nth, expected| {
            piece = piece.take().or_else(|| differs("a part", Some(section.pieces[nth].offset), expected));
        });
        let misplaced = differs("the start", section.start, start).or(piece).or(differs("the end", section.end, end));
        if misplaced.is_some() {
            return (misplaced, end);
        }
        cursor = end;
    }
    (None, cursor)
}

/// The start, end and section of every piece that has bytes.
pub(super) fn covered(sections: &[Section]) -> impl Iterator<Item = (u64, u64, usize)> {
    sections.iter().enumerate().flat_map(|(index, section)| {
        section.pieces.iter().filter(|piece| piece.len > 0).map(move |piece| (piece.offset, piece.end(), index))
    })
}

/// What sorted pieces leave of a file, each stretch with the section of the piece before it.
pub(super) fn gaps<'a>(covered: &[(u64, u64, usize)], file: Place<'a>) -> impl Iterator<Item = (Place<'a>, usize)> {
    let (mut reached, mut before) = (0, 0);
    let last = (file.len() as u64, 0, 0);
    covered.iter().copied().chain([last]).filter_map(move |(start, end, section)| {
        let gap = (start > reached)
            .then(|| (file.jump(0, reached as i64).take((start - reached) as i64).unwrap_or_default(), before));
        if end > reached {
            (reached, before) = (end, section);
        }
        gap
    })
}
