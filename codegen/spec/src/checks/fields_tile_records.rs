//! In every file, each byte of a record belongs to exactly one field.

use std::collections::{BTreeSet, HashSet};

use super::Checker;
use super::cases::{Cases, MAX_CASES, Term, TooManyCases, outcomes};
use crate::resolve::MAX_RECORD_BYTES;
use crate::{Code, Coding, Field, Operator, Record, Role};

/// How many different conditions the fields of one record may have.
const MAX_CONDITIONS: usize = 128;

pub(super) fn check(checker: &Checker) {
    for record in checker.format.records.iter().filter(|record| is_checkable(checker, record)) {
        let conditions: HashSet<_> =
            record.fields.iter().flat_map(|field| &field.when).map(|when| &when.text).collect();
        if conditions.len() > MAX_CONDITIONS || Tiling::new(checker, record).check().is_err() {
            let message =
                format!("the fields have over {MAX_CONDITIONS} conditions, or some bytes over {MAX_CASES} cases");
            checker.error(
                Code::Limit,
                &record.origin,
                message,
                "split the record, or use `offset: next` and no `size`",
            );
        }
    }
}

fn is_checkable(checker: &Checker, record: &Record) -> bool {
    if !checker.are_sound(&record.origin, &["size", "partial"]) {
        return false;
    }
    if let Some(size) = &record.size {
        if let Some(varint) = record.leading_fields().iter().find(|field| matches!(field.coding, Coding::Varint(_))) {
            let message = format!("`{}` is a varint, so the record has no fixed size", varint.name);
            checker.error(Code::SizeMismatch, &record.origin.key("size"), message, "remove `size` and `partial`");
            return false;
        }
        let (at, sizes) = (record.origin.key("size"), outcomes(checker.format, &size.expr));
        let Some(sizes) = sizes else {
            let help = "write a number or `if c then 8 else 16`; for rows of varying size, remove the record's `size`";
            checker.error(
                Code::SizeMismatch,
                &at,
                "the size of a record must be a number or a choice of numbers",
                help,
            );
            return false;
        };
        if !sizes.iter().all(|size| (0..=MAX_RECORD_BYTES as i64).contains(size)) {
            let message = format!("a record has 0 to {MAX_RECORD_BYTES} bytes");
            checker.error(Code::Limit, &at, message, "describe long data as a link");
            return false;
        }
    }
    let placed = |field: &Field| {
        field.filler || checker.are_sound(&field.origin, &["offset", "size", "type", "enum", "when", "width"])
    };
    record.fields.iter().all(placed) && (!record.fields.is_empty() || checker.is_sound(&record.origin.key("fields")))
}

/// Bytes at a fixed offset that a field has under a condition. A field with a `width` has several such runs.
struct Run<'f> {
    field: &'f Field,
    start: u64,
    end: u64,
    when: Term,
}

struct Tiling<'f> {
    checker: &'f Checker<'f>,
    record: &'f Record,
    cases: Cases<'f>,
    size: Option<Term>,
    runs: Vec<Run<'f>>,
    /// The bytes of the fields that have no fixed offset, and of the one before them.
    chain: Vec<Term>,
    /// That one field.
    anchor: Option<&'f Field>,
}

type Checked = Result<(), TooManyCases>;

fn number(bytes: u64) -> Term {
    Term::Number(bytes as i64)
}

impl<'f> Tiling<'f> {
    fn new(checker: &'f Checker, record: &'f Record) -> Self {
        let mut cases = Cases::new(checker.format);
        let size = record.size.as_ref().map(|size| cases.term(&size.expr));
        let (mut runs, mut chain) = (Vec::new(), Vec::new());
        let is_varint = |index: usize| matches!(record.fields[index].coding, Coding::Varint(_));
        let moving = (0..record.leading_fields().len())
            .find(|&index| record.fields[index].offset.is_none() || index > 0 && is_varint(index - 1));
        let anchor = moving.and_then(|first| first.checked_sub(1));
        for (index, field) in record.leading_fields().iter().enumerate().filter(|(_, it)| it.role != Role::Overlay) {
            let present = field.when.as_ref().map_or(Term::TRUE, |when| cases.term(&when.expr));
            let parts = match &field.width {
                None => vec![(0, field.size, present)],
                Some(width) => {
                    let wider =
                        |bytes| present.clone().and(cases.term(&width.expr).with(Operator::Gt, number(8 * bytes)));
                    let starts = [0, 1, 2, 4].into_iter().filter(|start| *start < field.size);
                    starts
                        .clone()
                        .zip(starts.map(wider))
                        .map(|(start, when)| (start, (2 * start).max(1), when))
                        .collect()
                }
            };
            // A bit field that completes no byte leaves that to a later one.
            for (start, end, when) in parts.into_iter().filter(|(start, end, _)| start < end) {
                match field.offset.filter(|_| Some(index) != anchor) {
                    Some(offset) => runs.push(Run { field, start: offset + start, end: offset + end, when }),
                    None => chain.push(Term::If([when, number(end - start), number(0)].into())),
                }
            }
        }
        Self { checker, record, cases, size, runs, chain, anchor: anchor.map(|index| &record.leading_fields()[index]) }
    }

    fn check(&self) -> Checked {
        if let Some(anchor) = self.anchor
            && !self.check_chain(anchor)?
        {
            return Ok(());
        }
        self.check_ends()?;
        let edges = self.runs.iter().enumerate().flat_map(|(index, run)| [(run.start, index), (run.end, index)]);
        let mut edges: Vec<_> = edges.collect();
        edges.sort_unstable();
        let (mut start, mut open) = (0, BTreeSet::new());
        let mut holes = Vec::new();
        for (end, index) in edges {
            if start < end {
                self.find_hole(start, end, &open, &mut holes)?;
            }
            start = end;
            if !open.remove(&index) {
                self.check_overlaps(&self.runs[index], &open)?;
                open.insert(index);
            }
        }
        let largest =
            self.record.size.iter().flat_map(|size| outcomes(self.checker.format, &size.expr)).flatten().max();
        let end = self.anchor.map_or(largest.map(|size| size as u64), |anchor| anchor.offset);
        if let Some(end) = end.filter(|end| start < *end) {
            self.find_hole(start, end, &open, &mut holes)?;
        }
        holes.into_iter().for_each(|(start, end, case)| self.report_hole(start, end, &case));
        Ok(())
    }

    /// Fields that move come last, after all the others end, and fill the record. Returns whether they do.
    fn check_chain(&self, anchor: &Field) -> Result<bool, TooManyCases> {
        let start = anchor.offset.unwrap_or_default();
        let mut moving = self.record.leading_fields().iter().skip_while(|field| !std::ptr::eq(*field, anchor)).skip(1);
        let first = moving.clone().next().expect("an anchor has a field after it");
        if let Some(fixed) = moving.find(|field| field.offset.is_some()) {
            let message =
                format!("the size of `{}` depends on the file, so a later row cannot have a fixed offset", anchor.name);
            self.checker.error(Code::Overlap, &fixed.origin.key("offset"), message, "write `offset: next`");
        } else if let Some(run) = self.runs.iter().find(|run| run.end > start) {
            let message = format!("this follows `{}`, and may overlap `{}`", anchor.name, run.field.name);
            let help = "give it a fixed offset, or give both of those `offset: next`";
            self.checker.error(Code::Overlap, &first.origin.key("offset"), message, help);
        } else if let Some(size) = &self.size
            && let end = number(start).with(Operator::Add, Term::join(Operator::Add, &self.chain))
            && let Some(case) = self.cases.find(&end.with(Operator::Ne, size.clone()))?
        {
            let (at, message) = (self.record.origin.key("size"), format!("the fields do not end at this size{case}"));
            self.checker.error(
                Code::SizeMismatch,
                &at,
                message,
                "remove `size`, and the record ends with its last field",
            );
        } else {
            return Ok(true);
        }
        Ok(false)
    }

    fn check_ends(&self) -> Checked {
        let Some(size) = &self.size else { return self.check_order() };
        for run in &self.runs {
            if let Some(case) =
                self.cases.find(&run.when.clone().and(size.clone().with(Operator::Lt, number(run.end))))?
            {
                let message = format!("`{}` ends at {:#04X}, past the record's size{case}", run.field.name, run.end);
                let help = "correct the offset or the record's `size`, or give the field a `when`";
                self.checker.error(Code::SizeMismatch, &run.field.origin.key("offset"), message, help);
            }
        }
        Ok(())
    }

    /// A record with no `size` ends with the last field that is there, which must then be the furthest.
    fn check_order(&self) -> Checked {
        let mut furthest = 0;
        for (index, run) in self.runs.iter().enumerate() {
            let earlier = if run.start < furthest { &self.runs[..index] } else { &[] };
            furthest = furthest.max(run.start);
            for further in earlier.iter().filter(|earlier| earlier.start >= run.end) {
                if self.cases.find(&run.when.clone().and(further.when.clone()))?.is_some() {
                    let message = format!("`{}` is stored before `{}`", run.field.name, further.field.name);
                    let help = "list the fields by offset, or give the record a `size`";
                    self.checker.error(Code::SizeMismatch, &run.field.origin.key("offset"), message, help);
                    return Ok(());
                }
            }
        }
        Ok(())
    }

    fn check_overlaps(&self, run: &Run, open: &BTreeSet<usize>) -> Checked {
        for other in open.iter().map(|index| &self.runs[*index]).filter(|other| other.end > run.start) {
            if let Some(case) = self.cases.find(&run.when.clone().and(other.when.clone()))? {
                let message = format!("`{}` overlaps `{}`{case}", run.field.name, other.field.name);
                let help = format!(
                    "the earlier field ends at {:#04X}: correct an offset, or give the two `when`s or `games` that exclude each other",
                    other.end
                );
                self.checker.error(Code::Overlap, &run.field.origin.key("offset"), message, help);
                break;
            }
        }
        Ok(())
    }

    /// Notes the stretch if in some file it is within the record and none of the `open` runs is there.
    fn find_hole(&self, start: u64, end: u64, open: &BTreeSet<usize>, holes: &mut Vec<(u64, u64, String)>) -> Checked {
        if open.iter().any(|index| self.runs[*index].when == Term::TRUE) {
            return Ok(());
        }
        let covers: Vec<_> = open.iter().map(|index| self.runs[*index].when.clone()).collect();
        let uncovered = Term::join(Operator::Or, &covers).not();
        let mut within = match &self.size {
            _ if self.anchor.is_some() => vec![Term::TRUE],
            Some(size) => vec![size.clone().with(Operator::Gt, number(start))],
            None => self.runs.iter().filter(|run| run.start >= end).map(|run| run.when.clone()).collect(),
        };
        within.dedup();
        for within in within {
            if let Some(case) = self.cases.find(&uncovered.clone().and(within))? {
                match holes.last_mut() {
                    Some((_, last, known)) if *last == start && *known == case => *last = end,
                    _ => holes.push((start, end, case)),
                }
                break;
            }
        }
        Ok(())
    }

    fn report_hole(&self, start: u64, end: u64, case: &str) {
        let after = self
            .record
            .leading_fields()
            .iter()
            .filter(|field| field.offset >= Some(end))
            .min_by_key(|field| field.offset);
        let at = after.map_or(self.record.origin.key("size"), |field| field.origin.key("offset"));
        let size = end - start;
        let message = format!("no field of `{}` covers {start:#04X} to {:#04X}{case}", self.record.name, end - 1);
        let row = format!(
            "{{ offset: {start:#04X}, size: {size}, type: bytes, field: unknown {start:02X}, confidence: unknown }}"
        );
        let help = match case {
            "" => format!("add `{row}`, or mark the record `partial: true`"),
            _ => format!("add `{row}`, with the `when` that is missing"),
        };
        self.checker.error(Code::Hole, &at, message, help);
    }
}
