//! What is worked out once for a format, so that no file has to.

use std::ops::{Deref, Index};

use layoutc_runtime::{Codec, Encoding};
use layoutc_spec::{
    Element, ExprKind, FieldId, FieldType, Format, Formula, Link, LinkId, Position, RecordId, Role, Rule, Scalar,
    Shape, Test,
};

use super::compile::{Arms, Chooser, Code, Compiler, ValueCode};
use super::memo::Question;
use super::{Slot, rules};

pub struct Plan<'f> {
    pub format: &'f Format,
    pub compiler: Compiler<'f>,
    /// The offset and the bytes of the magic, which are none in a format without one.
    pub magic: (usize, &'f [u8]),
    pub magic_name: Option<&'f str>,
    pub big_endian: Chooser<bool>,
    pub encoding: Chooser<Encoding>,
    pub records: Vec<RecordPlan<'f>>,
    pub layout: LayoutPlan,
    /// One for each of the format's claims.
    pub claims: Vec<ClaimPlan>,
    pub counts: Counts,
    /// The links whose bytes are files.
    pub holders: Vec<LinkId>,
    /// A survey meets all that validation does, in its order, and needs none to come before it.
    pub survey_validates: bool,
}

/// How many a format has of each thing that a reader remembers.
#[derive(Default)]
pub struct Counts {
    /// The [`Placed::PerFile`] fields.
    pub file_slots: usize,
    pub links: Question,
    pub unions: Question,
    /// The links whose records have to be listed.
    pub listings: usize,
}

pub struct RecordPlan<'f> {
    pub fields: Vec<FieldPlan>,
    pub links: Vec<LinkPlan<'f>>,
    pub lets: Vec<Code>,
    pub size: Option<Code>,
    /// The condition of each refusal, and that of the other order.
    pub refusals: Vec<Code>,
    pub is_reordered: Code,
    pub last_inline: Option<LinkId>,
    pub is_uniform: bool,
    /// The fields that have required values.
    pub required: Vec<FieldId>,
    /// Each checksum, with the offsets from and to which it runs.
    pub checksums: Vec<(FieldId, Code, Code)>,
    /// It has something beside its links that could make a file unreadable.
    pub is_guarded: bool,
}

pub struct FieldPlan {
    pub placed: Placed,
    pub when: Code,
    pub bits: Code,
    /// How it is read as an integer.
    pub int: Option<Scalar>,
    pub checked_when: Code,
    pub computed: Code,
    /// Whether each of its rules holds.
    pub rules: Vec<Code>,
}

/// What decides where a field is, and whether it is there.
#[derive(Clone, Copy)]
pub enum Placed {
    Fixed(Slot),
    /// The file does. The number is its place in the reader's cache.
    PerFile(usize),
    PerRecord,
}

/// A link, with its formulas compiled.
pub struct LinkPlan<'f> {
    link: &'f Link,
    pub id: LinkId,
    pub is_present: Code,
    /// Its offset, or the first index of its range.
    pub start: Code,
    /// Its count, its size, or whether a record is its last.
    pub length: Code,
    pub bits: Code,
    pub alignment: Code,
    pub zeros_after: Code,
    pub cases: Arms,
    pub codec: Option<Chooser<Codec>>,
    pub of: Option<RecordId>,
    /// The inline link before it.
    pub before: Option<LinkId>,
    pub trailer: Vec<FieldId>,
    /// The section of which its bytes are one piece.
    pub piece_of: Option<usize>,
    /// Choosing its case can fail, or lead to a record.
    pub has_walked_cases: bool,
    pub located: Question,
    pub picked: Question,
    /// Where a reader keeps its records, if they do not lie in a row at one stride.
    pub listing: Option<usize>,
}

pub struct LayoutPlan {
    /// The `align` and `pad_to` of each section.
    pub sections: Vec<(Code, Code)>,
    pub pad_to: Code,
    pub checked_when: Code,
}

pub struct ClaimPlan {
    pub over: Option<ValueCode>,
    pub when: Code,
    /// Its test, if that is an expression.
    pub holds: Code,
}

impl<'f> Plan<'f> {
    pub fn new(format: &'f Format) -> Self {
        let (mut compiler, mut counts, layout) = (Compiler::new(format), Counts::default(), &format.layout);
        let links = || format.record_ids().flat_map(|record| record.links(format));
        let multiples = layout.sections.iter().flat_map(|section| [&section.align, &section.pad_to]);
        let reads_lists =
            |it: &Formula| it.expr.contains(&|it| matches!(it.kind, ExprKind::Fold(..) | ExprKind::Let(..)));
        let survey_validates = links().all(|(_, link)| link.position != Position::Pool)
            && !multiples.chain([&layout.pad_to]).flatten().any(reads_lists);
        let mut or_one = |formula: &'f Option<Formula>| compiler.formula_or(formula.as_ref(), 1);
        let layout = LayoutPlan {
            sections: layout.sections.iter().map(|section| (or_one(&section.align), or_one(&section.pad_to))).collect(),
            pad_to: or_one(&layout.pad_to),
            checked_when: or_one(&layout.checked_when),
        };
        let claims = format.claims.iter().map(|claim| {
            let depth = usize::from(claim.over.is_some());
            ClaimPlan {
                over: claim.over.as_ref().map(|over| compiler.list_formula(over)),
                when: claim.when.as_ref().map_or(Code::Constant(1), |when| compiler.formula(when, depth)),
                holds: if let Test::Holds(test) = &claim.test {
                    compiler.formula(test, depth)
                } else {
                    Code::Constant(0)
                },
            }
        });
        let mut this = Self {
            format,
            claims: claims.collect(),
            magic: format.magic().map_or((0, &[]), |(offset, magic)| (offset as usize, magic)),
            magic_name: format.magic_field().map(|field| &*format[field].name),
            big_endian: compiler.choice(&format.big_endian),
            encoding: compiler.choice(&format.encoding),
            records: format.record_ids().map(|id| RecordPlan::new(format, id, &mut compiler, &mut counts)).collect(),
            holders: links().filter(|(_, link)| link.holds_file).map(|(id, _)| id).collect(),
            layout,
            counts,
            compiler,
            survey_validates,
        };
        for link in this.records.iter_mut().flat_map(|record| &mut record.links) {
            let is_wide = link.id.record != format.root && this.compiler.asked.contains(&link.id);
            link.located = this.counts.links.take(is_wide);
        }
        this
    }
}

impl<'f> RecordPlan<'f> {
    fn new(format: &'f Format, id: RecordId, compiler: &mut Compiler<'f>, counts: &mut Counts) -> Self {
        let (record, mut fields) = (&format[id], Vec::<FieldPlan>::new());
        for (field, _) in id.fields(format) {
            fields.push(FieldPlan::new(format, field, fields.last().map(|before| before.placed), compiler, counts));
        }
        let required = Vec::from_iter(id.fields(format).filter(|(_, field)| field.required).map(|(id, _)| id));
        let covered = id.fields(format).flat_map(|(id, field)| field.checksums().map(move |(from, to)| (id, from, to)));
        let checksums =
            Vec::from_iter(covered.map(|(id, from, to)| (id, compiler.code(from, 0), compiler.code(to, 0))));
        Self {
            fields,
            lets: record.lets.iter().map(|named| compiler.code(&named.value.expr, 0)).collect(),
            links: id.links(format).map(|(link, _)| LinkPlan::new(format, link, compiler, counts)).collect(),
            size: record.size.as_ref().map(|size| compiler.formula(size, 0)),
            refusals: record.refusals.iter().map(|refusal| compiler.formula(&refusal.when, 0)).collect(),
            is_reordered: compiler.formula_or(record.reorder.as_ref().map(|order| &order.when), 0),
            last_inline: id.inline_links(format).next_back().map(|(link, _)| link),
            is_uniform: id.is_uniform(format),
            is_guarded: !(required.is_empty() && checksums.is_empty() && record.refusals.is_empty()),
            required,
            checksums,
        }
    }

    /// Whether it has nothing that could make a file unreadable.
    pub fn is_leaf(&self) -> bool {
        !self.is_guarded && self.links.is_empty()
    }
}

impl FieldPlan {
    fn new<'f>(
        format: &'f Format,
        id: FieldId,
        before: Option<Placed>,
        compiler: &mut Compiler<'f>,
        counts: &mut Counts,
    ) -> Self {
        let field = &format[id];
        let varies = field.when.iter().chain(&field.width).any(|formula| formula.expr.uses_this());
        let placed = match (Slot::fixed(field), field.offset, before) {
            (Some(slot), ..) => Placed::Fixed(slot),
            (_, None, Some(Placed::PerRecord)) => Placed::PerRecord,
            _ if varies || field.after.is_some() => Placed::PerRecord,
            _ => {
                counts.file_slots += 1;
                Placed::PerFile(counts.file_slots - 1)
            }
        };
        let computed = if let Role::Computed(formula) = &field.role { Some(formula) } else { None };
        Self {
            placed,
            when: compiler.formula_or(field.when.as_ref(), 1),
            bits: compiler.formula_or(field.width.as_ref(), field.size as i64 * 8),
            int: match field.ty {
                FieldType::Scalar(scalar) if field.width.is_none() => Some(scalar),
                FieldType::Bool => Some(Scalar::U8),
                _ => None,
            },
            checked_when: compiler.formula_or(field.checked_when.as_ref(), 1),
            computed: compiler.formula_or(computed, 0),
            rules: field.rules.iter().map(|rule: &'f Rule| rules::compile(format, id, rule, compiler)).collect(),
        }
    }
}

impl<'f> LinkPlan<'f> {
    fn new(format: &'f Format, id: LinkId, compiler: &mut Compiler<'f>, counts: &mut Counts) -> Self {
        let link = &format[id];
        let cases = link.element.cases();
        let is_range = matches!(link.position, Position::Range(_));
        let is_table = is_range || link.position == Position::Pool || link.is_owned_table;
        let of = link.record(format);
        let in_a_row = (is_range || link.owns.is_none()) && link.position != Position::Pool;
        let is_listed = of.is_some_and(|of| !in_a_row || link.is_list() && !of.is_uniform(format));
        counts.listings += usize::from(is_listed);
        Self {
            link,
            id,
            is_present: compiler.formula_or(link.when.as_ref(), 1),
            start: match link.position {
                Position::At { field, .. } | Position::Range(field) => compiler.stored(field),
                _ => Code::Constant(0),
            },
            length: match &link.shape {
                Shape::Count(length) | Shape::Size(length) => compiler.formula(length, 0),
                Shape::Until(last) => compiler.formula(last, 1),
                Shape::One | Shape::Rest | Shape::Pooled(_) => Code::Constant(0),
            },
            bits: compiler.formula_or(if let Element::Narrow(_, bits) = &link.element { Some(bits) } else { None }, 0),
            alignment: compiler.formula_or(link.align.as_ref(), 1),
            zeros_after: compiler.formula_or(link.pad.as_ref(), 0),
            cases: compiler.conditions(cases.iter().map(|case| case.when.as_ref())),
            codec: link.packing.as_ref().map(|packing| compiler.choice(&packing.codec)),
            of,
            before: id.record.inline_links(format).map(|(other, _)| other).rfind(|other| other.index < id.index),
            trailer: id.trailer(format).collect(),
            piece_of: link.section.filter(|_| !is_table && !matches!(link.shape, Shape::Pooled(_))).map(|it| it.0),
            has_walked_cases: cases.iter().any(|case| {
                matches!(case.element, Element::Record(_)) || case.when.iter().any(|when| when.expr.can_fail(format))
            }),
            located: Question::default(),
            picked: if cases.is_empty() { Question::default() } else { counts.unions.take(false) },
            listing: is_listed.then(|| counts.listings - 1),
        }
    }
}

impl Deref for LinkPlan<'_> {
    type Target = Link;

    #[inline]
    fn deref(&self) -> &Link {
        self.link
    }
}

impl<'f> Index<RecordId> for Plan<'f> {
    type Output = RecordPlan<'f>;

    #[inline]
    fn index(&self, id: RecordId) -> &Self::Output {
        &self.records[id.0]
    }
}

impl Index<FieldId> for Plan<'_> {
    type Output = FieldPlan;

    #[inline]
    fn index(&self, id: FieldId) -> &Self::Output {
        &self[id.record].fields[id.index]
    }
}

impl<'f> Index<LinkId> for Plan<'f> {
    type Output = LinkPlan<'f>;

    #[inline]
    fn index(&self, id: LinkId) -> &Self::Output {
        &self[id.record].links[id.index]
    }
}
