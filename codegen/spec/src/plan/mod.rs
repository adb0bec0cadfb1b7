//! How files of a format are read and written, as plain data.
//!
//! A [`Format`] has many keys, and most combinations of them are illegal. Lowering decides once what each legal one
//! means. The generated code and the interpreter match on the closed enums here, and derive no rule themselves.
//!
//! The expressions of a plan differ from those of its format in two ways. Wherever it matters that a value is a `u64`,
//! they say so. And `present` asks only about its own field, link or case, since what leads there is spelled out.

mod compile;
mod computed;
mod content;
mod defaults;
mod expr;
mod field;
mod link;
mod offsets;
mod packing;
mod record;
mod sparse;
mod trim;

use std::ops::Index;

pub use compile::Compile;
pub use computed::*;
pub use content::*;
pub(crate) use defaults::Defaults;
pub use field::*;
pub use link::*;
pub use offsets::*;
pub use packing::*;
pub use record::*;
pub use sparse::Sparse;
pub(crate) use sparse::may_be_empty;
pub use trim::TrimPlan;

use self::expr::Lowering;
use crate::{Choice, Encoding, Expr, FieldId, Format, LetId, LinkId, RecordId, Test, graph};

/// A format, lowered.
#[derive(Clone, Debug)]
pub struct Plan {
    /// What the schema declares. Back ends take names, notes and levels from it.
    pub format: Format,
    /// What tells a file of this format.
    pub magic: Option<Magic>,
    /// Whether a file is big-endian.
    pub big_endian: Choice<bool>,
    /// How text is stored.
    pub encoding: Choice<Encoding>,
    /// The root's guards that read only its leading fields. They come before its inline links are measured, so that
    /// a file of another kind is refused by name, and not for what these would make of it.
    pub early_guards: Vec<Guard>,
    /// One for each record of the format.
    pub records: Vec<RecordPlan>,
    /// The order and alignment of a file.
    pub layout: LayoutPlan,
    /// One for each claim of the format.
    pub claims: Vec<ClaimPlan>,
    /// A field is a varint, so the writer may need several attempts.
    pub has_varints: bool,
}

/// The bytes that tell a file of a format.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Magic {
    /// The root's field that holds them.
    pub field: FieldId,
    /// Their offset.
    pub offset: usize,
    /// The bytes.
    pub bytes: Vec<u8>,
}

/// The order and alignment of a file. Its expressions are in the scope of the root.
#[derive(Clone, Debug)]
pub struct LayoutPlan {
    /// One for each section of the format.
    pub sections: Vec<SectionPlan>,
    /// What the file's size is a multiple of.
    pub pad_to: Expr,
    /// A multiple up to which a file may be padded.
    pub optional_tail: i64,
    /// When another placement is a finding.
    pub checked_when: Option<Expr>,
    /// The edges of sections that fields of the root state.
    pub edges: Vec<Edge>,
    /// An edit may move the bytes that the schema does not describe.
    pub undescribed_is_movable: bool,
}

/// How a section is placed.
#[derive(Clone, Debug)]
pub struct SectionPlan {
    /// What its start is a multiple of.
    pub align: Expr,
    /// What its end is a multiple of.
    pub pad_to: Expr,
}

/// The start or the end of a section, as a field of the root states it.
#[derive(Clone, Debug)]
pub struct Edge {
    /// The section.
    pub section: crate::SectionId,
    /// Which edge it is.
    pub is_end: bool,
    /// The field.
    pub field: FieldId,
    /// What it is multiplied by.
    pub scale: i64,
    /// The field that it is measured from, if it is a size.
    pub from: Option<FieldId>,
}

/// The expressions of a claim.
#[derive(Clone, Debug)]
pub struct ClaimPlan {
    /// The list whose elements are the cases.
    pub over: Option<Expr>,
    /// Which cases it is about.
    pub when: Option<Expr>,
    /// Its test, if that is an expression.
    pub holds: Option<Expr>,
}

impl Plan {
    /// Lowers a format that has passed its checks.
    pub fn new(format: Format) -> Self {
        let lowering = Lowering::new(&format);
        let root = lowering.scope(format.root);
        let mut records = Vec::from_iter(format.record_ids().map(|id| RecordPlan::new(lowering.scope(id))));
        let claim = |claim: &crate::Claim| {
            let holds = if let Test::Holds(test) = &claim.test { Some(&test.expr) } else { None };
            let [over, when] = [&claim.over, &claim.when].map(|formula| formula.as_ref().map(|formula| &formula.expr));
            let [over, when, holds] = lowering.scope(claim.each).claim(over, [when, holds]);
            ClaimPlan { over, when, holds }
        };
        let claims = format.claims.iter().map(claim).collect();
        let magic = format.magic_field().zip(format.magic());
        let magic = magic.map(|(field, (offset, bytes))| Magic { field, offset: offset as usize, bytes: bytes.into() });
        let big_endian = root.choice(&format.big_endian);
        let encoding = root.choice(&format.encoding);
        let layout = LayoutPlan::new(root);
        record::complete(&format, &mut records, lowering.into_demands());
        let early_guards = record::take_early_guards(&format, &mut records[format.root.0]);
        let has_varints = records
            .iter()
            .flat_map(|record| &record.fields)
            .any(|field| matches!(field.storage, Storage::Varint { .. }));
        Self { magic, big_endian, encoding, early_guards, records, layout, claims, has_varints, format }
    }

    /// Lowers an expression about `record` that may use all that a claim may. `over` is the list whose element is bound.
    pub fn lower(&self, record: RecordId, over: Option<&Expr>, expr: &Expr) -> Expr {
        let [_, lowered, _] = Lowering::new(&self.format).scope(record).claim(over, [Some(expr), None]);
        lowered.expect("an expression was given")
    }
}

impl LayoutPlan {
    fn new(root: expr::Scope) -> Self {
        let layout = &root.format().layout;
        let multiple = |formula| root.optional(formula).unwrap_or(Expr::int(1));
        let mut edges = Vec::new();
        for (index, section) in layout.sections.iter().enumerate() {
            let stated = [(section.start, false, None), (section.size, true, section.start), (section.end, true, None)];
            let edge = |(field, is_end, from): (Option<_>, _, Option<_>)| {
                let scale = if from.is_some() { section.size_scale } else { 1 };
                Some(Edge { section: crate::SectionId(index), is_end, field: field?, scale, from })
            };
            edges.extend(stated.into_iter().filter_map(edge));
        }
        let sections = layout.sections.iter();
        Self {
            sections: sections
                .map(|it| SectionPlan { align: multiple(&it.align), pad_to: multiple(&it.pad_to) })
                .collect(),
            pad_to: multiple(&layout.pad_to),
            optional_tail: layout.optional_tail.unwrap_or(1) as i64,
            checked_when: root.optional(&layout.checked_when),
            edges,
            undescribed_is_movable: layout.undescribed_is_movable,
        }
    }

    /// The alignments of the sections and of the file.
    pub fn multiples(&self) -> impl Iterator<Item = &Expr> {
        self.sections.iter().flat_map(|section| [&section.align, &section.pad_to]).chain([&self.pad_to])
    }
}

/// For each record, whether `own` holds for it or for any record that it leads to.
fn at_or_below(format: &Format, mut own: Vec<bool>) -> Vec<bool> {
    let inner = |record: RecordId| Vec::from_iter(format[record].links.iter().flat_map(|link| link.records(format)));
    let (order, _) = graph::sort(format.record_ids(), inner);
    let mut is_settled = false;
    while !std::mem::replace(&mut is_settled, true) {
        for &record in &order {
            if !own[record.0] && inner(record).iter().any(|below| own[below.0]) {
                own[record.0] = true;
                is_settled = false;
            }
        }
    }
    own
}

impl Index<RecordId> for Plan {
    type Output = RecordPlan;

    #[inline]
    fn index(&self, id: RecordId) -> &RecordPlan {
        &self.records[id.0]
    }
}

macro_rules! members {
    ($($id:ty => $list:ident: $item:ty;)*) => {$(
        impl Index<$id> for Plan {
            type Output = $item;

            #[inline]
            fn index(&self, id: $id) -> &$item {
                &self[id.record].$list[id.index]
            }
        }
    )*};
}

members! {
    FieldId => fields: FieldPlan;
    LinkId => links: LinkPlan;
    LetId => lets: LetPlan;
}
