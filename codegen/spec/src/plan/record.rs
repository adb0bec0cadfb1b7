//! How a record is measured, visited and written.

use super::Defaults;
use super::expr::{Demands, Scope};
use super::link::{Neighbours, first_field};
use super::offsets::{Offsets, stride};
use super::{Content, Derivation, FieldPlan, LinkPlan, Offset, Run, Source, Start, Walks, at_or_below, field};
use crate::{Base, Choice, Expr, ExprKind, FieldId, Format, LinkId, Needs, Position, RecordId};

/// One record.
///
/// A reader measures it first: the anchors of its `leading` fields, and then each of its `inline_links` with the
/// fields behind that. A visit then takes its `guards`, its `checksums`, its rules and its `pins`, and last its links.
#[derive(Clone, Debug)]
pub struct RecordPlan {
    /// What it is told by the record that leads to it.
    pub context: Context,
    /// Its byte order, unless it has that of what leads to it.
    pub big_endian: Option<Choice<bool>>,
    /// How many anchors it has.
    pub anchors: usize,
    /// The size of its leading fields, where that is neither a number nor an anchor.
    pub fields_size: Option<Expr>,
    /// The fields before its inline links.
    pub leading: Run,
    /// Its inline links, in order.
    pub inline_links: Vec<LinkId>,
    /// Where it ends.
    pub end: Offset,
    /// Its size, if all records of one list have the same. It reads only the root and the record's context.
    pub stride: Option<Expr>,
    /// One for each field.
    pub fields: Vec<FieldPlan>,
    /// One for each link.
    pub links: Vec<LinkPlan>,
    /// One for each `let`.
    pub lets: Vec<LetPlan>,
    /// Another order in which its links are visited and written, and when it applies.
    pub order: Option<(Expr, Vec<LinkId>)>,
    /// What makes it unreadable, in the order of testing.
    pub guards: Vec<Guard>,
    /// Each checksum, with the offsets from and to which it runs.
    pub checksums: Vec<(FieldId, Expr, Expr)>,
    /// Each offset that no link follows, with what it is measured from and how many bytes it points to.
    pub pins: Vec<(FieldId, Expr, Expr)>,
    /// For each parameter, its value for the next record of a list, if that differs.
    pub next: Vec<Option<Expr>>,
    /// How the bytes of each link into the companion file are compressed.
    pub companion_links: Vec<super::PackingPlan>,
    /// Its derived and computed fields, in the order in which the writer works them out.
    pub worked_out: Vec<FieldId>,
    /// A file may have it with no bytes.
    pub may_be_empty: bool,
    /// An expression can reach it through a link that is absent.
    pub may_be_absent: bool,
    /// Which walks have to visit it.
    pub visited_by: Walks,
}

/// What a record is told by the one that leads to it, beside its parameters.
#[derive(Clone, Copy, Debug, Default)]
pub struct Context {
    /// That record itself.
    pub parent: Option<RecordId>,
    /// The root's anchors, so that a reader finds the root's links at once.
    pub root_anchors: bool,
    /// Its position in its list, which the writer would not know otherwise.
    pub position: bool,
}

/// A named expression.
#[derive(Clone, Debug)]
pub struct LetPlan {
    /// Its value.
    pub value: Expr,
    /// What must be at hand to evaluate it.
    pub needs: Needs,
}

/// A reason to refuse a record.
#[derive(Clone, Debug)]
pub enum Guard {
    /// One of its `refuse` entries.
    Refusal {
        /// The condition.
        when: Expr,
        /// The field at which it is reported.
        blamed: Option<FieldId>,
        /// The text of the error.
        says: String,
        /// The file is of another format.
        other_format: bool,
    },
    /// One of the rules of a field.
    Required(FieldId, usize),
}

impl RecordPlan {
    /// The inline link that ends the record and holds other records, with its anchor. In a window that the record is
    /// known to fill, that link ends with the window, so its records need not be read.
    pub fn closing_link(&self) -> Option<(LinkId, usize)> {
        let id = *self.inline_links.last()?;
        let link = &self.links[id.index];
        let super::Start::Inline { anchor, .. } = link.start else { unreachable!("an inline link has an anchor") };
        (link.trailer().is_none() && link.content.all_held().next().is_some()).then_some((id, anchor))
    }

    pub(super) fn new(scope: Scope) -> Self {
        let format = scope.format();
        let id = scope.record;
        let record = &format[id];
        let offsets = Offsets::new(scope);
        let placed = record.fields.iter().zip(&offsets.fields).zip(field::uses(scope));
        let fields = Vec::from_iter(placed.map(|((field, offset), uses)| FieldPlan::new(scope, field, *offset, uses)));
        let checksums = id
            .fields(format)
            .flat_map(|(id, field)| field.checksums().map(move |(from, to)| (id, scope.expr(from), scope.expr(to))));
        let pins = id.fields(format).filter_map(|(id, field)| {
            let size = scope.optional(&field.pinned_size).unwrap_or(Expr::int(0));
            Some((id, field::base_offset(scope, field.pins.as_ref()?), size))
        });
        let named =
            |named: &crate::Let| LetPlan { value: scope.expr(&named.value.expr), needs: scope.needs(&named.value) };
        Self {
            context: Context::default(),
            big_endian: record.big_endian.as_ref().map(|choice| scope.choice(choice)),
            anchors: offsets.anchors,
            stride: stride(scope, &offsets),
            links: links(scope, &offsets),
            inline_links: offsets.inline.iter().map(|(link, ..)| *link).collect(),
            fields_size: offsets.fields_size,
            leading: offsets.leading,
            end: offsets.end,
            lets: record.lets.iter().map(named).collect(),
            order: record.reorder.as_ref().map(|order| (scope.expr(&order.when.expr), order.links.clone())),
            guards: guards(scope, &fields),
            checksums: checksums.collect(),
            pins: pins.collect(),
            next: record.parameters.iter().map(|parameter| scope.optional(&parameter.next)).collect(),
            companion_links: record
                .companion_links
                .iter()
                .map(|link| super::PackingPlan::new(scope, &link.packing))
                .collect(),
            worked_out: worked_out(scope, &fields),
            fields,
            may_be_empty: super::may_be_empty(format, id),
            may_be_absent: false,
            visited_by: Walks::All,
        }
    }
}

fn links(scope: Scope, offsets: &Offsets) -> Vec<LinkPlan> {
    let format = scope.format();
    let record = &format[scope.record];
    let mut neighbours =
        Neighbours { is_followed: vec![false; record.links.len()], has_gaps: false, has_loose_offset: false };
    for link in &record.links {
        match link.position {
            Position::After(earlier) => {
                neighbours.is_followed[earlier.index] = true;
                neighbours.has_loose_offset |= match format[earlier].position {
                    Position::At { .. } => {
                        earlier.offset_field(format).is_none_or(|field| format[field].when.is_some())
                    }
                    Position::Pinned(_) => true,
                    _ => false,
                };
            }
            Position::Inline => neighbours.has_gaps |= link.align.is_some() || link.pad.is_some(),
            _ => {}
        }
    }
    let mut inline = offsets.inline.iter().cloned().peekable();
    let lower = |(id, _)| {
        let start = inline.next_if(|(link, ..)| *link == id);
        let start = start.map(|(_, offset, anchor, trailer)| Start::Inline { offset, anchor, trailer });
        LinkPlan::new(scope, id, start, &neighbours)
    };
    scope.record.links(scope.format()).map(lower).collect()
}

fn guards(scope: Scope, fields: &[FieldPlan]) -> Vec<Guard> {
    let format = scope.format();
    let refusals = format[scope.record].refusals.iter().map(|refusal| Guard::Refusal {
        when: scope.expr(&refusal.when.expr),
        blamed: first_field(&refusal.when.expr, scope.record),
        says: refusal.says.clone(),
        other_format: refusal.other_format,
    });
    let magic = (scope.record == format.root).then(|| format.magic_field()).flatten();
    let ids = scope.record.fields(format).map(|(id, _)| id).filter(|id| Some(*id) != magic);
    let required = ids.flat_map(|id| {
        let rules = fields[id.index].rules.iter().enumerate();
        rules.filter(|(_, rule)| rule.is_required).map(move |(index, _)| Guard::Required(id, index))
    });
    refusals.chain(required).collect()
}

/// Takes those guards from the root that read no link, and no field behind one.
pub(super) fn take_early_guards(format: &Format, root: &mut RecordPlan) -> Vec<Guard> {
    let is_late = |part: &Expr| match part.kind {
        ExprKind::Field(_, id) | ExprKind::MeasureField(_, _, id) => format[id].after.is_some(),
        _ => matches!(part.kind, ExprKind::Link(..) | ExprKind::Measure(..)),
    };
    let is_early = |guard: &Guard| match guard {
        Guard::Refusal { when, .. } => !when.reaches(format, is_late),
        Guard::Required(id, _) => {
            let checked = &root.fields[id.index].checked;
            format[*id].after.is_none() && !checked.as_ref().is_some_and(|when| when.reaches(format, is_late))
        }
    };
    // The guards keep their order, since a refusal explains better than a required value does.
    let early = root.guards.iter().take_while(|guard| is_early(guard)).count();
    root.guards.drain(..early).collect()
}

/// A base may read a derived field that has none, and a computed field any that is derived.
fn worked_out(scope: Scope, fields: &[FieldPlan]) -> Vec<FieldId> {
    let has_other_base =
        |link: LinkId| matches!(scope.format()[link].position, Position::At { base: Base::Other(_), .. });
    let turn = |id: FieldId| match &fields[id.index].source {
        Source::Derived(uses) => Some(u8::from(
            uses.iter().any(|it| matches!(it.value, Derivation::Offset { link, .. } if has_other_base(link))),
        )),
        Source::Computed(_) => Some(2),
        Source::Stored(_) | Source::Constant(_) | Source::Checksum(_) | Source::Link(_) | Source::Overlay => None,
    };
    let mut ids =
        Vec::from_iter(scope.record.fields(scope.format()).map(|(id, _)| id).filter(|id| turn(*id).is_some()));
    ids.sort_by_key(|id| turn(*id));
    ids
}

/// Works out what depends on all the records of a format.
pub(super) fn complete(format: &Format, records: &mut [RecordPlan], demands: Vec<Demands>) {
    let root_has_anchors = records[format.root.0].anchors > 0;
    let root_anchors = at_or_below(format, demands.iter().map(|it| it.root_anchors && root_has_anchors).collect());
    for (id, record) in format.record_ids().zip(&mut *records).filter(|(id, _)| *id != format.root) {
        record.context.root_anchors = root_anchors[id.0];
        record.context.position = demands[id.0].position;
    }
    let mut may_be_absent = vec![false; records.len()];
    for (number, (id, link)) in format.links().enumerate() {
        let plan = &mut records[id.record.0].links[id.index];
        plan.number = number as u32;
        let is_optional = plan.is_optional() || !plan.content.cases().is_empty();
        for inner in link.records(format) {
            // The records inside an absent one are absent too, and so is one whose link is at fault.
            may_be_absent[inner.0] |= is_optional || !link.is_list();
            records[inner.0].context.parent = demands[inner.0].parent.then_some(id.record);
        }
    }
    records.iter_mut().zip(may_be_absent).for_each(|(record, may_be_absent)| record.may_be_absent = may_be_absent);
    choose_walks(format, records);
    for (link, case) in Defaults::new(format).cases {
        records[link.record.0].links[link.index].default_case = Some(case);
    }
}

fn choose_walks(format: &Format, records: &mut [RecordPlan]) {
    let may_fail = |link: &LinkPlan| {
        let conditions = link.content.cases().iter().flat_map(|case| &case.when);
        conditions.into_iter().any(|when| when.can_fail(format)) || matches!(link.content, Content::Owned { .. })
    };
    let can_refuse = |record: &RecordPlan| {
        let is_apart = |link: &LinkPlan| !matches!(link.start, Start::Inline { .. }) || link.section.is_some();
        !record.guards.is_empty()
            || !record.checksums.is_empty()
            || record.links.iter().any(|link| is_apart(link) || may_fail(link))
    };
    let refusing = at_or_below(format, records.iter().map(can_refuse).collect());
    let is_confirmed = |record: &RecordPlan| record.links.iter().any(|link| link.is_confirmed);
    let confirming = at_or_below(format, records.iter().map(is_confirmed).collect());
    let walks = |record: RecordId| match (refusing[record.0], confirming[record.0]) {
        (true, _) => Walks::All,
        (false, true) => Walks::Confirming,
        (false, false) => Walks::Survey,
    };
    for (id, record) in format.record_ids().zip(records) {
        record.visited_by = walks(id);
        for link in &mut record.links {
            let below = link.content.all_held().map(|held| walks(held.record)).max().unwrap_or(Walks::Survey);
            link.visited_by = if may_fail(link) { Walks::All } else { below };
        }
    }
}
