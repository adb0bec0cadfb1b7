//! Where the fields and the inline links of a record are.
//!
//! Each part whose size depends on the file ends at an *anchor*. A reader finds all anchors in one pass, and every
//! offset is then an anchor plus a number.

use std::ops::Range;

use super::expr::Scope;
use crate::{Coding, Expr, Field, FieldId, Function, LinkId, Operator, Type};

/// An offset in a record.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Offset {
    /// What it is measured from.
    pub from: Landmark,
    /// How far behind that it is.
    pub bytes: usize,
}

/// What an [`Offset`] is measured from.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Landmark {
    /// The start of the record.
    Start,
    /// The record's [`fields_size`](super::RecordPlan::fields_size).
    FieldsSize,
    /// One of the record's anchors.
    Anchor(usize),
}

/// Fields with no link between them: the leading ones, or those behind an inline link.
#[derive(Clone, Debug)]
pub struct Run {
    /// Their positions in the record.
    pub fields: Range<usize>,
    /// Those that end at an anchor, in order, each with that anchor.
    pub anchored: Vec<(FieldId, usize)>,
    /// Where the last one ends.
    pub end: Offset,
}

/// The offsets of one record.
pub(super) struct Offsets {
    pub fields: Vec<Offset>,
    pub fields_size: Option<Expr>,
    pub leading: Run,
    /// For each inline link: where it starts, the anchor at which it ends, and the fields behind it.
    pub inline: Vec<(LinkId, Offset, usize, Run)>,
    pub anchors: usize,
    pub end: Offset,
}

impl Offset {
    fn at(from: Landmark) -> Self {
        Self { from, bytes: 0 }
    }

    fn fixed(bytes: u64) -> Self {
        Self { from: Landmark::Start, bytes: bytes as usize }
    }

    /// Its value, if that is the same in every file.
    pub fn constant(self) -> Option<usize> {
        (self.from == Landmark::Start).then_some(self.bytes)
    }
}

impl Offsets {
    pub fn new(scope: Scope) -> Self {
        let format = scope.format();
        let record = &format[scope.record];
        let start = Offset::fixed(0);
        let leading = Run { fields: 0..0, anchored: Vec::new(), end: start };
        let mut this =
            Self { fields: Vec::new(), fields_size: None, leading, inline: Vec::new(), anchors: 0, end: start };
        this.leading = this.run(scope, record.leading_fields().len());
        let has_chain = !this.leading.anchored.is_empty();
        let size = scope.optional(&record.size).or_else(|| (!has_chain).then(|| fixed_fields_end(scope)));
        match size.as_ref().map(Expr::as_int) {
            Some(Some(size)) => this.end = Offset::fixed(size as u64),
            Some(None) => (this.end, this.fields_size) = (Offset::at(Landmark::FieldsSize), size),
            None => {}
        }
        this.leading.end = this.end;
        for (id, _) in scope.record.inline_links(format) {
            let start = this.end;
            let anchor = this.anchor();
            let trailer = this.run(scope, id.trailer(format).count());
            this.inline.push((id, start, anchor, trailer));
        }
        this
    }

    /// Takes the next anchor, and goes on from there.
    fn anchor(&mut self) -> usize {
        self.end = Offset::at(Landmark::Anchor(self.anchors));
        self.anchors += 1;
        self.anchors - 1
    }

    /// Places the next `count` fields.
    fn run(&mut self, scope: Scope, count: usize) -> Run {
        let all = &scope.format()[scope.record].fields;
        let fields = self.fields.len()..self.fields.len() + count;
        let mut anchored = Vec::new();
        for index in fields.clone() {
            let field = &all[index];
            let offset = field.offset.map_or(self.end, Offset::fixed);
            self.fields.push(offset);
            let is_followed = all[index + 1..fields.end].first().is_some_and(|next| next.offset.is_none());
            let is_in_chain = is_followed || field.offset.is_none() || matches!(field.coding, Coding::Varint(_));
            if field.has_varying_size() && is_in_chain {
                anchored.push((FieldId { record: scope.record, index }, self.anchor()));
            } else {
                self.end = Offset { bytes: offset.bytes + field.size as usize, ..offset };
            }
        }
        Run { fields, anchored, end: self.end }
    }
}

/// The bytes of a field that is present and no varint.
fn present_size(scope: Scope, field: &Field) -> Expr {
    match scope.optional(&field.width) {
        Some(bits) => bits.binary(Operator::Div, Expr::int(8), Type::Int),
        None => Expr::int(field.size as i64),
    }
}

/// The bytes that a field takes, unless it is a varint.
pub(super) fn stored_size(scope: Scope, field: &Field) -> Expr {
    let size = present_size(scope, field);
    scope.optional(&field.when).map_or(size.clone(), |when| when.choose(size, Expr::int(0)))
}

fn total(parts: impl IntoIterator<Item = Expr>) -> Expr {
    let (numbers, mut parts): (Vec<_>, Vec<_>) = parts.into_iter().partition(|part| part.as_int().is_some());
    let constant = numbers.iter().filter_map(Expr::as_int).sum();
    if constant != 0 || parts.is_empty() {
        parts.insert(0, Expr::int(constant));
    }
    if parts.len() == 1 { parts.remove(0) } else { Expr::call(Function::Total, parts, Type::Int) }
}

/// Where leading fields that all have fixed offsets end: with the last one that is present.
fn fixed_fields_end(scope: Scope) -> Expr {
    let fields = scope.format()[scope.record].leading_fields();
    let mut deciding = Vec::<&Field>::new();
    for field in fields.iter().rev() {
        if deciding.iter().all(|later| later.when.is_some() && later.when != field.when) {
            deciding.push(field);
        }
    }
    deciding.into_iter().rev().fold(Expr::int(0), |otherwise, field| {
        let end = total([Expr::int(field.offset.unwrap_or(0) as i64), present_size(scope, field)]);
        scope.optional(&field.when).map_or(end.clone(), |when| when.choose(end, otherwise))
    })
}

/// The size of each record of a list, if they all have the same. It reads no field of the record.
pub(super) fn stride(scope: Scope, offsets: &Offsets) -> Option<Expr> {
    let format = scope.format();
    if !scope.record.is_uniform(format) || super::may_be_empty(format, scope.record) {
        return None;
    }
    Some(match offsets.end.from {
        Landmark::Start => Expr::int(offsets.end.bytes as i64),
        Landmark::FieldsSize => offsets.fields_size.clone()?,
        Landmark::Anchor(_) => {
            let first = offsets.leading.anchored.first()?.0.index;
            let start = Expr::int(offsets.fields[first].bytes as i64);
            let sizes = format[scope.record].fields[first..].iter().map(|field| stored_size(scope, field));
            total([start].into_iter().chain(sizes))
        }
    })
}
