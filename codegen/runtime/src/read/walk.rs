use std::{cell::Cell, fmt::Display, ops::Range};

use super::table::Tables;
use crate::{
    Checksum, Context, Error, ErrorKind, Finding, Found, Grouped, Level, Packed, PieceRule, Result, SectionRule, Spot,
    Start, Window, Written,
    error::{Step, prefix},
    placement::{BySection, Placement},
};

/// Links may lead to this many times the size of the file, counting a shared target once for each link…
const SHARING_FACTOR: u64 = 16;
/// …and to this many bytes more, so that small files may share freely.
const SHARING_ALLOWANCE: u64 = 16 << 20;

/// The most findings that are put into words. A last one counts the others.
pub const FINDING_LIMIT: usize = 10_000;

/// The findings of one file.
#[derive(Default)]
pub(super) struct Findings {
    listed: Vec<Finding>,
    /// How many more there are, where the first of them is, and their highest level.
    unlisted: Option<(u64, u64, Level)>,
}

impl Findings {
    pub fn push(&mut self, Spot { name, offset }: Spot<'_>, level: Level, message: &dyn Display) {
        if self.listed.len() < FINDING_LIMIT {
            self.listed.push(Finding { path: name.into(), offset, level, message: message.to_string() });
        } else {
            let (count, _, highest) = self.unlisted.get_or_insert((0, offset, level));
            (*count, *highest) = (*count + 1, level.max(*highest));
        }
    }

    pub fn into_vec(mut self) -> Vec<Finding> {
        self.listed.extend(self.unlisted.map(|(count, offset, level)| {
            let message = format!("the findings from here on are not listed: {} more", Grouped(count));
            Finding { path: String::new(), offset, level, message }
        }));
        self.listed
    }
}

/// How a link is read: which it is, and where its bytes are.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub(crate) struct Reading {
    /// The offset of the record that has the link.
    pub owner: u64,
    /// The link's number in its format.
    pub link: u32,
    /// Its offset, or the first index of a range.
    pub start: i64,
    /// Its size, or the count of a range.
    pub size: i64,
    /// The case of a union, unless its bytes stay raw.
    pub case: Option<usize>,
}

/// One depth-first visit of everything in a file. Without `SURVEY` it only validates, and keeps nothing.
///
/// Sections are numbered as in the format's layout. A record's visit checks its refusals and required
/// values, then its other rules, and then takes each link that is present: it locates it, calls
/// [`piece`](Self::piece) if the link has a section, and visits its records inside [`within`](Self::within).
pub struct Walk<'a, const SURVEY: bool> {
    pub(super) file: Window<'a>,
    budget: u64,
    pub(super) tables: Tables,
    pub(super) placement: Placement,
    /// The records that the root holds: those of a pool, or those that nothing owns.
    pub(super) loose: BySection<Window<'a>>,
    pub(super) findings: Findings,
    is_quiet: bool,
    /// A record that is named, or padding, is not there, which only the stored placement can express.
    pub(super) dangling: bool,
    /// The offsets that fields point to and that no link follows.
    pub(super) pins: Vec<std::ops::Range<u64>>,
    /// A piece is found through an expression that the writer cannot invert.
    pub(super) has_pinned_piece: bool,
    /// How the writer meant the file to be read, if it has just been written.
    written: Option<&'a Written>,
    next_intent: Cell<usize>,
    /// The section and the offset of the piece whose path is wanted.
    sought: Option<(usize, u64)>,
}

impl<'a> Walk<'a, false> {
    /// A walk that validates, and that confirms that a file reads back as it was `written`.
    #[inline(always)]
    pub fn validate(file: Window<'a>, written: Option<&'a Written>) -> Self {
        Self::new(file, &[], written)
    }
}

impl<'a> Walk<'a, true> {
    /// A walk that also notes findings and placement, for [`finish`](Self::finish).
    #[inline]
    pub fn survey(file: Window<'a>, sections: &[SectionRule]) -> Self {
        Self::new(file, sections, None)
    }

    /// The same walk, which also confirms that a file reads back as it was `written`.
    #[inline]
    pub fn confirming(self, written: Option<&'a Written>) -> Self {
        Self { written, ..self }
    }

    /// The same walk with no findings, if it is only for the placement.
    #[inline]
    pub fn quiet(self, is_quiet: bool) -> Self {
        Self { is_quiet, ..self }
    }

    /// The same walk, with a finding at whatever leads to this offset of a section.
    #[inline]
    pub fn seeking(self, sought: Option<(usize, u64)>) -> Self {
        Self { sought, ..self }
    }
}

impl<'a, const SURVEY: bool> Walk<'a, SURVEY> {
    #[inline(always)]
    fn new(file: Window<'a>, sections: &[SectionRule], written: Option<&'a Written>) -> Self {
        Self {
            file,
            budget: file.len() as u64 * SHARING_FACTOR + SHARING_ALLOWANCE,
            tables: Tables::default(),
            placement: if SURVEY { Placement::new(sections) } else { Placement::default() },
            loose: BySection::default(),
            findings: Findings::default(),
            is_quiet: false,
            dangling: false,
            pins: Vec::new(),
            has_pinned_piece: false,
            written,
            next_intent: Cell::new(0),
            sought: None,
        }
    }

    /// Whether it must also visit the records that cannot make a file unreadable.
    #[inline(always)]
    pub fn visits_all(&self) -> bool {
        SURVEY || self.confirms()
    }

    /// Whether there is anything to [`confirm`](Self::confirm).
    #[inline(always)]
    pub fn confirms(&self) -> bool {
        self.written.is_some()
    }

    /// Refuses a file that has just been written, if one of its links reads back as something else.
    #[inline]
    pub fn confirm(&self, owner: Window<'a>, link: u32, (start, size): (i64, i64), case: Option<usize>) -> Result<()> {
        let found = Reading { owner: owner.offset(), link, start, size, case };
        self.written.map_or(Ok(()), |written| written.confirm(found, &self.next_intent))
    }

    pub(super) fn confirm_pool(&self, found: &[Window<'a>]) -> Result<()> {
        self.written.map_or(Ok(()), |written| written.confirm_pool(found))
    }

    /// Notes the value of a field that points to `size` bytes at `base + offset`, where no link follows it. With no
    /// size, zero points nowhere.
    #[inline]
    pub fn pin(&mut self, base: i64, offset: i64, size: i64) {
        let run = |start: i64, size: i64| start as u64..(start as u64).saturating_add(size.max(1) as u64);
        if SURVEY && (offset != 0 || size > 0) {
            self.pins.push(run(base.wrapping_add(offset), size));
            self.pins.extend((base != 0).then(|| run(base, 1)));
        }
    }

    /// Notes that the piece which was noted last is stored once for all links that hold the same `content`.
    #[inline]
    pub fn share(&mut self, section: usize, content: Window<'a>) {
        if SURVEY {
            self.placement.share(section, self.placement.pieces.len() - 1, content.bytes().to_vec());
        }
    }

    /// Notes a finding if a compressed stream breaks the rules of its codec in a way that is tolerated.
    pub fn packed(&mut self, spot: Spot<'_>, level: Level, packed: Packed<&[u8]>) {
        if let Some(flaw) = self.reports().then(|| packed.flaw()).flatten() {
            self.finding(spot, level, &flaw);
        }
    }

    /// Whether it notes findings, so that rules are worth testing.
    #[inline(always)]
    pub fn reports(&self) -> bool {
        SURVEY && !self.is_quiet
    }

    /// Notes a link's target, or the root's fields as section 0.
    #[inline(always)]
    pub fn piece(&mut self, section: usize, window: Window<'a>, rule: PieceRule) -> Result<()> {
        self.note(section, window.offset(), window.len(), rule);
        self.has_pinned_piece |= SURVEY && matches!(rule.start, Start::Pinned(_));
        // An empty target costs a byte too, so that a tree of them cannot be endless.
        self.charge(window.len().max(1))
    }

    /// Notes that a link, or a field that states an edge, leads to an offset of a section.
    #[inline(always)]
    pub fn name(&mut self, section: usize, name: &str, offset: u64) {
        if SURVEY && self.sought == Some((section, offset)) {
            self.findings.push(Spot { name, offset }, Level::Unknown, &"");
        }
    }

    /// Counts the bytes that a checksum covers as a shared target. A range that is at fault is only a finding.
    pub fn checksum(&mut self, covered: Result<Range<i64>>) -> Result<()> {
        self.charge(covered.and_then(|covered| Checksum::bytes(self.file, &covered)).map_or(0, <[u8]>::len))
    }

    /// Notes an edge of a section that a field of the root states.
    #[inline]
    pub fn edge(&mut self, section: usize, is_end: bool, offset: i64, spot: Spot<'_>, level: Level) {
        self.name(section, spot.name, offset as u64);
        if SURVEY {
            let section = &mut self.placement.sections[section];
            *if is_end { &mut section.end } else { &mut section.start } = Some(offset as u64);
            let size = self.file.len() as u64;
            if offset as u64 > size {
                self.finding(
                    spot,
                    level,
                    &format_args!("{offset:#X} is past the end of the file ({} bytes)", Grouped(size)),
                );
            }
        }
    }

    /// Visits what is inside the link `name`.
    #[inline(always)]
    pub fn within<T>(&mut self, name: &str, visit: impl FnOnce(&mut Self) -> Result<T>) -> Result<T> {
        self.scope(Step::Name(name), visit).within(name)
    }

    /// Visits each element of a list.
    #[inline(always)]
    pub fn each<T>(
        &mut self,
        list: impl IntoIterator<Item = T>,
        mut visit: impl FnMut(T, &mut Self) -> Result<()>,
    ) -> Result<()> {
        for (index, element) in list.into_iter().enumerate() {
            self.item(index, |walk| visit(element, walk))?;
        }
        Ok(())
    }

    /// Visits one element of a list.
    #[inline(always)]
    pub fn item<T>(&mut self, index: usize, visit: impl FnOnce(&mut Self) -> Result<T>) -> Result<T> {
        self.scope(Step::Item(index), visit).item(index)
    }

    /// Notes a finding unless a rule holds.
    #[inline]
    pub fn rule(&mut self, spot: Spot<'_>, level: Level, holds: bool, found: Found<'_>, expected: &str) {
        if SURVEY && !holds {
            self.finding(spot, level, &format_args!("found {found}, expected {expected}"));
        }
    }

    /// Notes a finding unless a stored number is the computed one.
    #[inline]
    pub fn computed(&mut self, spot: Spot<'_>, level: Level, stored: i64, computed: Result<i64>) {
        match computed {
            Ok(computed) if computed == stored => {}
            Ok(computed) => self.rule(spot, level, false, Found::Int(stored), &Found::Int(computed).to_string()),
            Err(error) => self.finding(spot, level, &error.message()),
        }
    }

    /// Notes a finding if a computed link is stale. `keep` compares it as loading a model does.
    pub fn computed_link(&mut self, spot: Spot<'_>, level: Level, keep: impl FnOnce(&mut crate::Kept)) {
        let mut kept = crate::Kept::default();
        if self.reports() {
            keep(&mut kept);
        }
        if kept.has_stale_link() {
            self.finding(spot, level, &"this is stale: it is not what follows from the rest of the file");
        }
    }

    /// Notes a finding unless an index is `none` or names one of the `len` records of `table`.
    #[inline]
    pub fn index(&mut self, spot: Spot<'_>, level: Level, index: i64, none: Option<i64>, table: &str, len: usize) {
        if SURVEY && Some(index) != none && !(0..len as i64).contains(&index) {
            self.finding(spot, level, &format_args!("found {}, but `{table}` has {len} records", Found::Int(index)));
        }
    }

    /// Notes a finding unless the link `name` is `len` zeros.
    pub fn padding(&mut self, name: &str, level: Level, window: Window<'a>, len: Result<i64>) {
        if len == Ok(window.len() as i64) {
            self.rule(window.spot(name, 0), level, window.is_padding(len), Found::Bytes(window.bytes()), "zeros");
        } else {
            self.dangling = true;
            self.finding(window.spot(name, 0), level, &"the file ends before this padding does");
        }
    }

    #[cold]
    pub(super) fn finding(&mut self, spot: Spot<'_>, level: Level, message: &dyn Display) {
        if self.reports() {
            self.findings.push(spot, level, message);
        }
    }

    #[inline(always)]
    pub(super) fn note(&mut self, section: usize, offset: u64, len: usize, rule: PieceRule) {
        if SURVEY {
            self.placement.push(section, offset, len as u64, rule);
        }
    }

    /// How many more bytes can be [charged](Self::charge).
    #[inline]
    pub fn budget(&self) -> u64 {
        self.budget
    }

    /// Counts bytes against the limit that keeps shared targets from making time or memory quadratic.
    #[inline]
    pub fn charge(&mut self, len: usize) -> Result<()> {
        self.budget = self.budget.checked_sub(len as u64).ok_or_else(over_budget)?;
        Ok(())
    }

    #[inline(always)]
    fn scope<T>(&mut self, step: Step<'_>, visit: impl FnOnce(&mut Self) -> Result<T>) -> Result<T> {
        let before = self.findings.listed.len();
        let outcome = visit(self);
        if SURVEY && self.findings.listed.len() > before {
            self.findings.listed[before..].iter_mut().for_each(|finding| prefix(&mut finding.path, step));
        }
        outcome
    }
}

#[cold]
fn over_budget() -> Error {
    let message = format_args!(
        "so many records share their targets that they add up to over {SHARING_FACTOR} times the file plus {} MiB",
        SHARING_ALLOWANCE >> 20
    );
    Error::new(ErrorKind::Limit, message)
}
