use std::{fmt::Display, ops::Range};

use super::table::Tables;
use crate::{
    Checksum, Context, Error, ErrorKind, Finding, Found, Grouped, Level, Place, Placing, Result, SectionRule, Spot,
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

/// One depth-first visit of everything in a file. Without `SURVEY` it only validates, and keeps nothing.
///
/// Sections are numbered as in the format's layout. A record's visit checks its refusals and required
/// values, then its other rules, and then takes each link that is present: it locates it, calls
/// [`piece`](Self::piece) if the link has a section, and visits its records inside [`within`](Self::within).
pub struct Walk<'a, const SURVEY: bool> {
    pub(super) file: Place<'a>,
    budget: u64,
    pub(super) tables: Tables,
    pub(super) placement: Placement,
    /// The records that the root holds: those of a pool, or those that nothing owns.
    pub(super) loose: BySection<Place<'a>>,
    pub(super) findings: Findings,
    is_quiet: bool,
    /// A record that is named, or padding, is not there, which only the stored placement can express.
    pub(super) dangling: bool,
}

impl<'a> Walk<'a, false> {
    /// A walk that validates.
    #[inline]
    pub fn validate(file: Place<'a>) -> Self {
        Self::new(file, &[])
    }
}

impl<'a> Walk<'a, true> {
    /// A walk that also notes findings and placement, for [`finish`](Self::finish).
    #[inline]
    pub fn survey(file: Place<'a>, sections: &[SectionRule]) -> Self {
        Self::new(file, sections)
    }

    /// The same walk with no findings, if it is only for the placement.
    #[inline]
    pub fn quiet(self, is_quiet: bool) -> Self {
        Self { is_quiet, ..self }
    }
}

impl<'a, const SURVEY: bool> Walk<'a, SURVEY> {
    #[inline]
    fn new(file: Place<'a>, sections: &[SectionRule]) -> Self {
        Self {
            file,
            budget: file.len() as u64 * SHARING_FACTOR + SHARING_ALLOWANCE,
            tables: Tables::default(),
            placement: if SURVEY { Placement::new(sections) } else { Placement::default() },
            loose: BySection::default(),
            findings: Findings::default(),
            is_quiet: false,
            dangling: false,
        }
    }

    /// Whether it notes findings, so that rules are worth testing.
    #[inline(always)]
    pub fn reports(&self) -> bool {
        SURVEY && !self.is_quiet
    }

    /// Notes a link's target, or the root's fields as section 0.
    #[inline(always)]
    pub fn piece(&mut self, section: usize, place: Place<'a>, placing: Placing) -> Result<()> {
        self.note(section, place.offset(), place.len(), placing);
        self.charge(place.len())
    }

    /// Counts the bytes that a checksum covers as a shared target. A range that is at fault is only a finding.
    pub fn checksum(&mut self, covered: Result<Range<i64>>) -> Result<()> {
        self.charge(covered.and_then(|covered| Checksum::bytes(self.file, &covered)).map_or(0, <[u8]>::len))
    }

    /// Notes an edge of a section that a field of the root states.
    #[inline]
    pub fn edge(&mut self, section: usize, is_end: bool, offset: i64, spot: Spot<'_>, level: Level) {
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

    /// Notes a finding unless an index is `none` or names one of the `len` records of `table`.
    #[inline]
    pub fn index(&mut self, spot: Spot<'_>, level: Level, index: i64, none: Option<i64>, table: &str, len: usize) {
        if SURVEY && Some(index) != none && !(0..len as i64).contains(&index) {
            self.finding(spot, level, &format_args!("found {}, but `{table}` has {len} records", Found::Int(index)));
        }
    }

    /// Notes a finding unless the link `name` is `len` zeros.
    pub fn padding(&mut self, name: &str, level: Level, place: Place<'a>, len: Result<i64>) {
        if len == Ok(place.len() as i64) {
            self.rule(place.spot(name, 0), level, place.is_padding(len), Found::Bytes(place.bytes()), "zeros");
        } else {
            self.dangling = true;
            self.finding(place.spot(name, 0), level, &"the file ends before this padding does");
        }
    }

    #[cold]
    pub(super) fn finding(&mut self, spot: Spot<'_>, level: Level, message: &dyn Display) {
        if self.reports() {
            self.findings.push(spot, level, message);
        }
    }

    #[inline(always)]
    pub(super) fn note(&mut self, section: usize, offset: u64, len: usize, placing: Placing) {
        if SURVEY {
            self.placement.push(section, offset, len as u64, placing);
        }
    }

    /// Counts bytes against the limit that keeps shared targets from making time or memory quadratic.
    #[inline]
    pub(super) fn charge(&mut self, len: usize) -> Result<()> {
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
