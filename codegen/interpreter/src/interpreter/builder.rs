//! Compiling the records of a plan, with all that can be decided before a file is read.

use std::sync::{Arc, OnceLock};

use layoutc_spec::plan::{self, Compile, Content, Guard, Landmark, Plan, RuleTest, Source, Storage, Walks};
use layoutc_spec::{FieldId, LinkId, RecordId};

use super::parts::{Caches, FieldCode, LinkCode, RecordCode, RuleCode, SlotRule, StartCode};
use crate::compile::{Code, Compiler};
use crate::model::ComputedCode;
use crate::read::{CacheSlot, PackingCode, Slot};

/// Compiles the records of a plan.
pub struct Builder<'p> {
    plan: &'p Plan,
    pub compiler: Compiler,
    pub caches: Caches,
    /// No record or link has a byte order of its own.
    has_one_order: bool,
}

impl<'p> Builder<'p> {
    pub fn new(plan: &'p Arc<Plan>) -> Self {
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

    /// Whether the size of a field can differ between the records of one file.
    fn size_varies(&self, id: FieldId) -> bool {
        matches!(self.plan[id].storage, Storage::Varint { .. }) || self.plan[id].size.uses_this()
    }

    fn shares_frame(&self, id: RecordId) -> bool {
        let plan = &self.plan[id];
        id != self.plan.format.root
            && self.is_cacheable(id)
            && plan.anchors > 0
            && plan.inline_links.is_empty()
            && !plan.leading.anchored.iter().any(|&(field, _)| self.size_varies(field))
    }

    fn is_uniform(&self, id: RecordId) -> bool {
        self.plan[id].stride.is_some() && (self.is_plain(id) || self.shares_frame(id))
    }

    pub fn record(&mut self, id: RecordId) -> RecordCode {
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

    pub fn guard(&mut self, guard: &Guard) -> Code {
        match *guard {
            Guard::Refusal { ref when, .. } => self.compiler.compile(when, 0),
            Guard::Required(field, rule) => Code::new(move |scope| {
                Ok((scope.reader.is_checked(field, scope.this) && !scope.reader.obeys(field, rule, scope.this)?).into())
            }),
        }
    }

    fn field(&mut self, id: FieldId, shares_frame: bool) -> FieldCode {
        let plan = &self.plan[id];
        let varies = self.size_varies(id);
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

    /// Where a reader caches the window of a link, if that pays. Call this when every expression has been compiled.
    pub fn window_slot(&mut self, link: &LinkCode) -> Option<CacheSlot> {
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
