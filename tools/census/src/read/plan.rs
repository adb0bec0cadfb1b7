//! What is worked out once for a format, so that no file has to.

use foldhash::HashSet;
use layoutc_spec::{Element, Expr, ExprKind, Field, FieldId, FieldType, Format, Formula, LinkId, RecordId, Scalar};

use super::Slot;

pub struct Plan<'f> {
    pub format: &'f Format,
    /// The offset and the bytes of the magic, which are none in a format without one.
    pub magic: (usize, &'f [u8]),
    pub records: Vec<RecordPlan>,
    /// How many [`Placed::PerFile`] fields there are.
    pub file_slots: usize,
    /// The links whose bytes are files.
    pub holders: Vec<LinkId>,
    /// The addresses of the folds that have one value in a whole file.
    invariant: HashSet<usize>,
}

pub struct RecordPlan {
    pub fields: Vec<Placed>,
    /// How each field is read as an integer.
    pub ints: Vec<Option<Scalar>>,
    /// The numbers of its first link and its first let among all of the format.
    pub first_link: usize,
    pub first_let: usize,
    pub is_uniform: bool,
    /// It has required values.
    pub requires: bool,
    /// It has nothing that could make a file unreadable.
    pub is_leaf: bool,
    pub checksums: Vec<FieldId>,
}

/// What decides where a field is, and whether it is there.
#[derive(Clone, Copy)]
pub enum Placed {
    Fixed(Slot),
    /// The file does. The number is its place in the reader's cache.
    PerFile(usize),
    PerRecord,
}

impl<'f> Plan<'f> {
    pub fn new(format: &'f Format) -> Self {
        let mut file_slots = 0;
        let records = format.record_ids().map(|id| RecordPlan::new(format, id, &mut file_slots)).collect();
        let links = || format.record_ids().flat_map(|record| record.links(format));
        let mut invariant = HashSet::default();
        for claim in &format.claims {
            let test = match &claim.test {
                layoutc_spec::Test::Holds(test) => Some(test),
                _ => None,
            };
            let bound = usize::from(claim.over.is_some());
            claim.over.iter().for_each(|over| find_invariant(&over.expr, 0, &mut invariant));
            claim.when.iter().chain(test).for_each(|formula| find_invariant(&formula.expr, bound, &mut invariant));
        }
        for named in format.records.iter().flat_map(|record| &record.lets) {
            find_invariant(&named.value.expr, 0, &mut invariant);
        }
        Self {
            format,
            magic: format.magic().map_or((0, &[]), |(offset, magic)| (offset as usize, magic)),
            records,
            file_slots,
            holders: links().filter(|(_, link)| link.holds_file).map(|(id, _)| id).collect(),
            invariant,
        }
    }

    #[inline]
    pub fn placed(&self, field: FieldId) -> Placed {
        self.records[field.record.0].fields[field.index]
    }

    pub fn is_invariant(&self, fold: &Expr) -> bool {
        self.invariant.contains(&address(fold))
    }
}

impl RecordPlan {
    fn new(format: &Format, id: RecordId, file_slots: &mut usize) -> Self {
        let record = &format[id];
        let mut fields: Vec<Placed> = Vec::new();
        for field in &record.fields {
            let formulas = || field.when.iter().chain(&field.width);
            let own = formulas().any(|formula: &Formula| formula.expr.uses_this());
            fields.push(match (field.offset, fields.last()) {
                (Some(offset), _) if formulas().next().is_none() => {
                    Placed::Fixed(Slot { offset: offset as usize, size: field.size as usize, present: true })
                }
                _ if field.after.is_some() => Placed::PerRecord,
                (None, Some(Placed::PerRecord)) => Placed::PerRecord,
                _ if own => Placed::PerRecord,
                _ => {
                    *file_slots += 1;
                    Placed::PerFile(*file_slots - 1)
                }
            });
        }
        let int = |field: &Field| match field.ty {
            FieldType::Scalar(scalar) if field.width.is_none() => Some(scalar),
            FieldType::Bool => Some(Scalar::U8),
            _ => None,
        };
        let requires = record.fields.iter().any(|field| field.required);
        let checksums: Vec<_> = id.fields(format).filter(|(_, field)| field.is_checksum()).map(|(id, _)| id).collect();
        Self {
            fields,
            ints: record.fields.iter().map(int).collect(),
            first_link: format.records[..id.0].iter().map(|record| record.links.len()).sum(),
            first_let: format.records[..id.0].iter().map(|record| record.lets.len()).sum(),
            is_uniform: id.is_uniform(format),
            requires,
            is_leaf: !requires && checksums.is_empty() && record.links.is_empty() && record.refusals.is_empty(),
            checksums,
        }
    }
}

pub fn address(expr: &Expr) -> usize {
    std::ptr::from_ref(expr).addr()
}

/// Notes the folds that read neither their record nor one of the `bound` values around them.
fn find_invariant(expr: &Expr, bound: usize, found: &mut HashSet<usize>) {
    let ExprKind::Fold(_, list, body) = &expr.kind else {
        return expr.operands().into_iter().for_each(|operand| find_invariant(operand, bound, found));
    };
    if !expr.uses_this() && !expr.contains(&|inner| matches!(inner.kind, ExprKind::Bound(outer) if outer < bound)) {
        found.insert(address(expr));
    }
    find_invariant(list, bound, found);
    find_invariant(body, bound + 1, found);
}

/// The size of an element that is a number or an array of them.
pub fn plain_size(element: &Element) -> Option<usize> {
    match element {
        Element::Scalar(scalar) => Some(scalar.size() as usize),
        Element::Array(scalar, lanes) => Some((scalar.size() * lanes) as usize),
        Element::Bytes | Element::Padding => Some(1),
        _ => None,
    }
}
