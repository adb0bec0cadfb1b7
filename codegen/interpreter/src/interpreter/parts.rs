//! The compiled form of each part of a plan.

use std::sync::OnceLock;

use layoutc_runtime::Window;
use layoutc_spec::plan::{Content, Offset, TrimPlan, Walks};
use layoutc_spec::{Choice, LinkId};

use crate::compile::{Arms, Code, ViewCode};
use crate::model::ComputedCode;
use crate::read::{CacheSlot, PackingCode, Slot};
use crate::{Numbers, Record};

/// How many a reader has of each thing that it remembers.
#[derive(Default)]
pub(crate) struct Caches {
    /// The fields whose [`Slot`] is the same throughout a file.
    pub file_slots: usize,
    pub windows: CacheSlot,
    pub cases: CacheSlot,
    /// The links whose records have to be read one by one.
    pub listings: usize,
}

pub struct RecordCode {
    pub big_endian: Option<Choice<bool, Code>>,
    pub fields_size: Code,
    pub stride: Option<Code>,
    pub fields: Vec<FieldCode>,
    pub links: Vec<LinkCode>,
    pub lets: Vec<Code>,
    /// The code of each `let` that is no number.
    pub other_lets: Vec<Option<ViewCode>>,
    pub is_reordered: Code,
    /// For each guard, whether it refuses the record.
    pub guards: Vec<Code>,
    /// The offsets from and to which each checksum runs.
    pub checksums: Vec<(Code, Code)>,
    /// The base, the offset and the size of each pin.
    pub pins: Vec<[Code; 3]>,
    /// Each parameter that it gives the next record of a list, by position, with its value.
    pub next: Vec<(usize, Code)>,
    pub companion_links: Vec<PackingCode>,
    /// Its window alone decides everything about it, so what is found out about it can be cached by that.
    pub is_cacheable: bool,
    /// It is cacheable and has no anchors, so a view of it is nothing but a window.
    pub is_plain: bool,
    /// It is cacheable, and its anchors are the same throughout a file, so all its views share one frame.
    pub shares_frame: bool,
    /// The records of a list have one size and at most one frame, so each is found by a multiplication.
    pub is_uniform: bool,
    /// It has no links, and nothing that could make a file unreadable.
    pub is_leaf: bool,
    /// It has guards, checksums or pins.
    pub has_checks: bool,
    /// See [`layoutc_spec::plan::RecordPlan::closing_link`].
    pub closing_link: Option<(LinkId, usize)>,
    /// A new record of its kind, which is also what a model reads in place of an absent one.
    pub default: OnceLock<Record>,
}

pub struct FieldCode {
    pub slot: SlotRule,
    pub present: Code,
    pub size: Code,
    /// Its value, if it is a constant.
    pub constant: OnceLock<Numbers>,
    /// Its value, if it is computed.
    pub computed: Code,
    /// When each of its uses applies, if it is derived.
    pub uses: Vec<Code>,
    pub checked: Code,
    pub rules: Vec<RuleCode>,
}

/// What decides where a field is, and whether it is there.
#[derive(Clone, Copy)]
pub enum SlotRule {
    Fixed(Slot),
    /// The file does. The number is its place in the reader's cache.
    PerFile(usize),
    /// Like `PerFile`, but the field is behind an anchor of a [shared frame](RecordCode::shares_frame).
    PerFrame(usize),
    PerRecord,
}

pub struct RuleCode {
    pub holds: Code,
    /// The value that the field should have, or the length of the list that it is an index into.
    pub operand: Code,
}

pub struct LinkCode {
    pub id: LinkId,
    pub name: String,
    pub present: Code,
    pub start: StartCode,
    pub big_endian: Option<bool>,
    pub content: Content<Code>,
    /// The size of each of its items, if the schema alone decides that.
    pub stride: Option<usize>,
    pub located_by: Walks,
    /// The link holds no records, and choosing its case cannot fail.
    pub is_flat: bool,
    /// Validation needs only to check the bounds of the link's bytes, and to count those bytes.
    pub is_only_bounded: bool,
    /// Evaluating `align`, `pad` or `pinned_at` can be an error, so even a walk that places nothing evaluates them.
    pub placing_can_fail: bool,
    pub trim: Option<TrimPlan<Code>>,
    pub cases: Arms,
    pub packing: Option<PackingCode>,
    pub computed: Option<ComputedCode>,
    pub align: Code,
    pub pad: Code,
    pub pinned_at: Option<Code>,
    /// The length of the list that its integers are indices into.
    pub index_len: Code,
    /// Where a reader remembers its window, if that is asked for again or is costly to find.
    pub window_slot: Option<CacheSlot>,
    pub case_slot: CacheSlot,
    /// Where a reader keeps its records, if they cannot be reached by a multiplication.
    pub listing: Option<usize>,
}

/// See [`layoutc_spec::plan::Start`].
pub enum StartCode {
    /// Its offset in the record, and the anchor at which it ends.
    Inline(Offset, usize),
    Field,
    /// The base and the offset.
    At(Code, Code),
    Elsewhere,
}

impl LinkCode {
    /// A window in the link's byte order.
    #[inline(always)]
    pub fn ordered<'a>(&self, window: Window<'a>) -> Window<'a> {
        window.with_big_endian(self.big_endian.unwrap_or(window.is_big_endian()))
    }
}

pub(crate) struct LayoutCode {
    /// The `align` and the `pad_to` of each section.
    pub sections: Vec<(Code, Code)>,
    pub pad_to: Code,
    pub checked_when: Code,
}

/// The expressions of a claim. With `over`, the others take its element as a bound value.
pub struct ClaimCode {
    /// The list whose elements are the cases.
    pub over: Option<ViewCode>,
    /// Whether it is about a case.
    pub when: Code,
    /// Its test, if that is an expression.
    pub holds: Code,
}
