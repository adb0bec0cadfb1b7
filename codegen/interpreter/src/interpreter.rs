//! A plan with its expressions compiled, once for all files of its format.

use std::ops::Index;
use std::sync::{Arc, OnceLock};

use layoutc_runtime::{Encoding, Result, Window};
use layoutc_spec::plan::{
    self, Compile, Content, Guard, Landmark, Offset, Plan, RuleTest, Source, Storage, TrimPlan, Walks,
};
use layoutc_spec::{Choice, ExprKind, FieldId, Format, LinkId, RecordId};

use crate::compile::{Arms, Code, Compiler, ViewCode};
use crate::model::ComputedCode;
use crate::read::{CacheSlot, PackingCode, Slot};
use crate::{Model, Numbers, Reader, Record};

/// Reads and writes the files of one format.
pub struct Interpreter {
    pub(crate) plan: Arc<Plan>,
    pub(crate) compiler: Compiler,
    pub(crate) big_endian: Choice<bool, Code>,
    pub(crate) encoding: Choice<Encoding, Code>,
    pub(crate) early_guards: Vec<Code>,
    pub(crate) records: Vec<RecordCode>,
    pub(crate) layout: LayoutCode,
    claims: Vec<ClaimCode>,
    pub(crate) caches: Caches,
    /// A survey meets all that validation does, in its order, and needs none to come before it.
    pub(crate) survey_validates: bool,
}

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
    /// See [`plan::RecordPlan::closing_link`].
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
    /// The same, but the field is behind an anchor of a [shared frame](RecordCode::shares_frame).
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
    /// It holds no records, and choosing its case cannot fail.
    pub is_flat: bool,
    /// Validation has only to find its bytes at their offset, and count them.
    pub is_only_bounded: bool,
    /// Evaluating `align`, `pad` or `pinned_at` can be an error, so even a walk that places nothing has to.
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

/// See [`plan::Start`].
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

impl Interpreter {
    /// Prepares to read and write the files of a format.
    pub fn new(format: Format) -> Self {
        let plan = Arc::new(Plan::new(format));
        let mut builder = Builder::new(&plan);
        let compiler = &mut builder.compiler;
        let sections = plan.layout.sections.iter();
        let layout = LayoutCode {
            sections: sections.map(|it| (compiler.compile(&it.align, 0), compiler.compile(&it.pad_to, 0))).collect(),
            pad_to: compiler.compile(&plan.layout.pad_to, 0),
            checked_when: compiler.optional(&plan.layout.checked_when, 1),
        };
        let claims = plan.claims.iter().map(|claim| compiler.claim(claim)).collect();
        let big_endian = compiler.choice(&plan.big_endian);
        let encoding = compiler.choice(&plan.encoding);
        let early_guards = plan.early_guards.iter().map(|guard| builder.guard(guard)).collect();
        let mut records = Vec::from_iter(plan.format.record_ids().map(|id| builder.record(id)));
        for link in records.iter_mut().flat_map(|record| &mut record.links) {
            link.window_slot = builder.window_slot(link);
        }
        let reads_lists = |part: &layoutc_spec::Expr| matches!(part.kind, ExprKind::Fold(..) | ExprKind::Let(..));
        let has_pool = plan[plan.format.root].links.iter().any(|link| matches!(link.content, Content::Pool(_)));
        let survey_validates = !has_pool && !plan.layout.multiples().any(|multiple| multiple.contains(&reads_lists));
        let Builder { compiler, caches, .. } = builder;
        Self { plan, compiler, big_endian, encoding, early_guards, records, layout, claims, caches, survey_validates }
    }

    /// The format.
    pub fn format(&self) -> &Format {
        &self.plan.format
    }

    /// How its files are read and written.
    pub fn plan(&self) -> &Plan {
        &self.plan
    }

    /// One for each claim of the format.
    pub fn claims(&self) -> &[ClaimCode] {
        &self.claims
    }

    /// Whether `bytes` have the format's magic, or it has none.
    pub fn is_match(&self, bytes: &[u8]) -> bool {
        self.plan
            .magic
            .as_ref()
            .is_none_or(|magic| bytes.get(magic.offset..).is_some_and(|it| it.starts_with(&magic.bytes)))
    }

    /// Validates a file, and copies nothing.
    ///
    /// # Errors
    /// If the file cannot be read safely or would be misread. Whatever else is wrong is one of its findings.
    pub fn read<'a>(&'a self, bytes: &'a [u8]) -> Result<Reader<'a>> {
        let reader = Reader::open(self, bytes)?;
        reader.validate(&mut ())?;
        Ok(reader)
    }

    /// Reads a file into a model that writes back as the same bytes.
    ///
    /// # Errors
    /// Those of [`read`](Self::read).
    pub fn parse(&self, bytes: &[u8]) -> Result<Model> {
        self.read(bytes)?.to_model()
    }
}

/// Compiles the records of a plan.
struct Builder<'p> {
    plan: &'p Plan,
    compiler: Compiler,
    caches: Caches,
    /// No record or link has a byte order of its own.
    has_one_order: bool,
}

impl<'p> Builder<'p> {
    fn new(plan: &'p Arc<Plan>) -> Self {
        let has_order =
            |it: &plan::RecordPlan| it.big_endian.is_some() || it.links.iter().any(|link| link.big_endian.is_some());
        let has_one_order = !plan.records.iter().any(has_order);
        Self { plan, compiler: Compiler::new(plan.clone()), caches: Caches::default(), has_one_order }
    }

    fn is_cacheable(&self, id: RecordId) -> bool {
        let declared = &self.plan.format[id];
        let has_context = self.plan[id].context.parent.is_some() || !declared.parameters.is_empty();
        // The depth of a window matters only where it can grow.
        id == self.plan.format.root || self.has_one_order && !has_context && declared.cycle.is_none()
    }

    fn is_plain(&self, id: RecordId) -> bool {
        self.is_cacheable(id) && self.plan[id].anchors == 0
    }

    fn shares_frame(&self, id: RecordId) -> bool {
        let plan = &self.plan[id];
        let varies = |field: FieldId| {
            matches!(self.plan[field].storage, Storage::Varint { .. }) || self.plan[field].size.uses_this()
        };
        id != self.plan.format.root
            && self.is_cacheable(id)
            && plan.anchors > 0
            && plan.inline_links.is_empty()
            && !plan.leading.anchored.iter().any(|&(field, _)| varies(field))
    }

    fn is_uniform(&self, id: RecordId) -> bool {
        self.plan[id].stride.is_some() && (self.is_plain(id) || self.shares_frame(id))
    }

    fn record(&mut self, id: RecordId) -> RecordCode {
        let (plan, format) = (&self.plan[id], &self.plan.format);
        let guards = plan.guards.iter().map(|guard| self.guard(guard)).collect();
        let shares_frame = self.shares_frame(id);
        let fields = id.fields(format).map(|(field, _)| self.field(field, shares_frame)).collect();
        let links = id.links(format).map(|(link, _)| self.link(link)).collect();
        let (is_cacheable, is_plain, is_uniform) = (self.is_cacheable(id), self.is_plain(id), self.is_uniform(id));
        let has_checks = !(plan.guards.is_empty() && plan.checksums.is_empty() && plan.pins.is_empty());
        let compiler = &mut self.compiler;
        RecordCode {
            shares_frame,
            big_endian: plan.big_endian.as_ref().map(|choice| compiler.choice(choice)),
            fields_size: compiler.optional(&plan.fields_size, 0),
            stride: plan.stride.as_ref().map(|stride| compiler.compile(stride, 0)),
            lets: plan
                .lets
                .iter()
                .map(|it| if it.value.ty.is_scalar() { compiler.code(&it.value, 0) } else { Code::Constant(0) })
                .collect(),
            other_lets: plan
                .lets
                .iter()
                .map(|it| (!it.value.ty.is_scalar()).then(|| compiler.value(&it.value, 0)))
                .collect(),
            is_reordered: plan.order.as_ref().map_or(Code::Constant(0), |(when, _)| compiler.compile(when, 0)),
            checksums: plan
                .checksums
                .iter()
                .map(|(_, from, to)| (compiler.compile(from, 0), compiler.compile(to, 0)))
                .collect(),
            pins: plan
                .pins
                .iter()
                .map(|(field, base, size)| {
                    [compiler.compile(base, 0), compiler.stored(*field), compiler.compile(size, 0)]
                })
                .collect(),
            next: plan
                .next
                .iter()
                .enumerate()
                .filter_map(|(index, value)| Some((index, compiler.compile(value.as_ref()?, 0))))
                .collect(),
            companion_links: plan.companion_links.iter().map(|packing| PackingCode::new(compiler, packing)).collect(),
            is_leaf: plan.links.is_empty() && !has_checks,
            has_checks,
            closing_link: plan.closing_link(),
            default: OnceLock::new(),
            fields,
            links,
            guards,
            is_cacheable,
            is_plain,
            is_uniform,
        }
    }

    fn guard(&mut self, guard: &Guard) -> Code {
        match *guard {
            Guard::Refusal { ref when, .. } => self.compiler.compile(when, 0),
            Guard::Required(field, rule) => Code::new(move |scope| {
                Ok((scope.reader.is_checked(field, scope.this) && !scope.reader.obeys(field, rule, scope.this)?).into())
            }),
        }
    }

    fn field(&mut self, id: FieldId, shares_frame: bool) -> FieldCode {
        let plan = &self.plan[id];
        let varies = matches!(plan.storage, Storage::Varint { .. }) || plan.size.uses_this();
        let slot = match (Slot::fixed(plan), plan.offset.from) {
            (Some(slot), _) => SlotRule::Fixed(slot),
            (None, Landmark::Start) if !varies => SlotRule::PerFile(self.caches.file_slots),
            (None, Landmark::Anchor(_)) if !varies && shares_frame => SlotRule::PerFrame(self.caches.file_slots),
            (None, _) => SlotRule::PerRecord,
        };
        self.caches.file_slots += usize::from(matches!(slot, SlotRule::PerFile(_) | SlotRule::PerFrame(_)));
        let compiler = &mut self.compiler;
        FieldCode {
            slot,
            constant: OnceLock::new(),
            present: compiler.optional(&plan.present, 1),
            size: compiler.compile(&plan.size, 0),
            computed: match &plan.source {
                Source::Computed(value) | Source::Checksum(value) => compiler.compile(value, 0),
                _ => Code::Constant(0),
            },
            uses: match &plan.source {
                Source::Derived(uses) => uses.iter().map(|used| compiler.optional(&used.when, 1)).collect(),
                _ => Vec::new(),
            },
            checked: compiler.optional(&plan.checked, 1),
            rules: plan
                .rules
                .iter()
                .enumerate()
                .map(|(index, rule)| rule_code(compiler, id, index, &rule.test))
                .collect(),
        }
    }

    /// Call this when every expression has been compiled.
    fn window_slot(&mut self, link: &LinkCode) -> Option<CacheSlot> {
        let is_asked = self.compiler.asked.contains(&link.id);
        let is_quick = link.stride.is_some()
            || matches!(link.content, Content::Bytes(_) | Content::Packed(..) | Content::Text(..));
        let is_worth_it = match self.plan[link.id].start {
            plan::Start::At(..) => is_asked || !is_quick,
            plan::Start::After(_) => true,
            plan::Start::Inline { .. } | plan::Start::Field(_) | plan::Start::Part => false,
        };
        (is_worth_it && self.is_cacheable(link.id.record))
            .then(|| self.caches.windows.take(is_asked && link.id.record != self.plan.format.root))
    }

    fn stride(&self, content: &Content) -> Option<usize> {
        let of_record = |held: &plan::Held| {
            let stride = self.plan[held.record].stride.as_ref()?.as_int()?;
            (held.arguments.is_empty() && !held.is_recursive).then_some(stride as usize)
        };
        match content {
            Content::List(item, _) | Content::Owned { index: item, .. } => {
                item.held().map_or(item.fixed_size(), of_record)
            }
            Content::Table(table, _) => of_record(&table.held),
            _ => None,
        }
    }

    fn link(&mut self, id: LinkId) -> LinkCode {
        let (plan, format) = (&self.plan[id], &self.plan.format);
        let stride = self.stride(&plan.content);
        let is_listed = match &plan.content {
            Content::Owned { .. } | Content::Pool(_) => true,
            content => content.single().is_none() && content.held().is_some_and(|held| !self.is_uniform(held.record)),
        };
        self.caches.listings += usize::from(is_listed);
        let cases = plan.content.cases();
        let compiler = &mut self.compiler;
        let piece = plan.piece.as_ref();
        let (align, pad) = (piece.map(|piece| &piece.align), piece.map(|piece| &piece.pad));
        let pinned_at = piece.and_then(|piece| match &piece.mobility {
            plan::Mobility::Pinned(offset) => offset.as_ref(),
            plan::Mobility::Adjacent | plan::Mobility::Free => None,
        });
        let placing_can_fail = [align, pad, pinned_at].into_iter().flatten().any(|expr| expr.can_fail(format));
        let is_at = matches!(plan.start, plan::Start::At(..));
        let is_visited = plan.visited_by == Walks::All || matches!(plan.content, Content::Owned { .. });
        LinkCode {
            id,
            name: format[id].name.clone(),
            big_endian: plan.big_endian,
            stride,
            located_by: plan.located_by(),
            is_flat: plan.content.all_held().next().is_none() && plan.visited_by == Walks::Survey,
            placing_can_fail,
            is_only_bounded: is_at && piece.is_some() && !placing_can_fail && !is_visited,
            align: align.map_or(Code::Constant(1), |align| compiler.compile(align, 0)),
            pad: pad.map_or(Code::Constant(0), |pad| compiler.compile(pad, 0)),
            pinned_at: pinned_at.map(|offset| compiler.compile(offset, 0)),
            present: presence(compiler, plan),
            start: match &plan.start {
                &plan::Start::Inline { offset, anchor, .. } => StartCode::Inline(offset, anchor),
                plan::Start::Field(_) => StartCode::Field,
                plan::Start::At(base, offset) => StartCode::At(compiler.compile(base, 0), compiler.compile(offset, 0)),
                plan::Start::After(_) | plan::Start::Part => StartCode::Elsewhere,
            },
            content: compiler.content(&plan.content),
            trim: plan.trim.as_ref().map(|trim| compiler.trim(trim)),
            packing: if let Content::Packed(_, packing) = &plan.content {
                Some(PackingCode::new(compiler, packing))
            } else {
                None
            },
            computed: plan.computed.as_ref().map(|computed| ComputedCode::new(compiler, computed)),
            cases: compiler.arms(&Vec::from_iter(cases.iter().map(|case| case.when.as_ref())), 0),
            index_len: plan.index.as_ref().map_or(Code::Constant(0), |index| compiler.len_of(&index.list)),
            window_slot: None,
            case_slot: if cases.is_empty() {
                CacheSlot::default()
            } else {
                self.caches.cases.take(id.record != format.root)
            },
            listing: is_listed.then(|| self.caches.listings - 1),
        }
    }
}

/// Whether a record has a link.
fn presence(compiler: &mut Compiler, link: &plan::LinkPlan) -> Code {
    let when = link.when.as_ref().map_or(Code::Constant(1), |when| compiler.compile(&when.expr, 0));
    let Some((offset, none)) = link.absent.map(|(field, none)| (compiler.stored(field), none)) else { return when };
    Code::new(move |scope| Ok((when.test(scope)? && offset.run(scope)? != none).into()))
}

fn rule_code(compiler: &mut Compiler, field: FieldId, rule: usize, test: &RuleTest) -> RuleCode {
    let stored = compiler.stored(field);
    let operand = move |scope: &crate::Scope| scope.reader.interpreter[field].rules[rule].operand.run(scope);
    let (holds, operand) = match test {
        RuleTest::OneOf(values, _) => (compiler.stores(field, values), Code::Constant(0)),
        RuleTest::Holds(test, _) => (compiler.compile(test, 0), Code::Constant(0)),
        RuleTest::Equals(value) => {
            (Code::new(move |scope| Ok((operand(scope)? == stored.run(scope)?).into())), compiler.compile(value, 0))
        }
        RuleTest::Index(index) => {
            let none = index.none;
            let names = move |scope: &crate::Scope| {
                Ok(crate::names_record(stored.run(scope)?, none, operand(scope)? as usize).into())
            };
            (Code::new(names), compiler.len_of(&index.list))
        }
    };
    RuleCode { holds, operand }
}

impl Index<RecordId> for Interpreter {
    type Output = RecordCode;

    #[inline]
    fn index(&self, id: RecordId) -> &RecordCode {
        &self.records[id.0]
    }
}

impl Index<FieldId> for Interpreter {
    type Output = FieldCode;

    #[inline]
    fn index(&self, id: FieldId) -> &FieldCode {
        &self[id.record].fields[id.index]
    }
}

impl Index<LinkId> for Interpreter {
    type Output = LinkCode;

    #[inline]
    fn index(&self, id: LinkId) -> &LinkCode {
        &self[id.record].links[id.index]
    }
}
