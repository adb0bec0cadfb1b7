//! Nothing has to be read in order to find itself, or so often that reading would never end.

use std::collections::HashMap;

use crate::diagnostic::Report;
use crate::plan::{Content, Extent, Held, Item, Landmark, Offset, Plan, Size, Start, Storage, TextEnd};
use crate::{Code, Expr, ExprKind, FieldId, LetId, LinkId, Origin, RecordId, graph};

/// How many reads it may take to tell whether a field is there. The generated writer spells these reads out.
const MAX_FIELD_READS: u64 = 2000;

/// How many reads it may take to find anything else.
const MAX_READS: u64 = 10_000_000;

/// How long a chain of things may be in which each is found through the next. A reader recurses along it.
const MAX_CHAIN: u64 = 256;

/// Something that a reader works out.
#[derive(Clone, Copy, PartialEq, Eq, Hash)]
enum Fact {
    Field(FieldId),
    Let(LetId),
    /// An anchor of a record, which a reader finds once and keeps.
    Anchor(RecordId, usize),
    /// Where a record ends.
    Record(RecordId),
    /// Where a link starts and ends.
    Window(LinkId),
    /// What a link holds.
    Value(LinkId),
}

/// A fact that another depends on.
#[derive(Clone, Copy)]
struct Input {
    fact: Fact,
    direction: Direction,
}

#[derive(Clone, Copy, PartialEq, Eq)]
enum Direction {
    Level,
    /// Into a record that can contain this one. The limit on depth ends a cycle that goes only down.
    Down,
    /// To the parent or to the root.
    Up,
}

/// What ends at an anchor.
#[derive(Clone, Copy)]
enum Anchored {
    Field(FieldId),
    Link(LinkId),
}

struct Dependencies<'p> {
    plan: &'p Plan,
    anchors: Vec<Vec<Anchored>>,
}

pub(super) fn check(plan: &Plan, report: &Report) {
    let format = &plan.format;
    let all = Dependencies { plan, anchors: format.record_ids().map(|id| anchored(plan, id)).collect() };
    let fields = format.record_ids().flat_map(|record| record.fields(format)).map(|(id, _)| Fact::Field(id));
    let facts =
        Vec::from_iter(fields.chain(format.links().map(|(id, _)| Fact::Value(id))).chain([Fact::Record(format.root)]));
    let inputs = |fact, with_recursion: bool| {
        let inputs = all.inputs(fact).into_iter().filter(|input| with_recursion || input.direction != Direction::Down);
        Vec::from_iter(inputs.map(|input| input.fact))
    };
    let (order, mut cycles) = graph::sort(facts.iter().copied(), |fact| inputs(fact, false));
    if cycles.is_empty() && format.records.iter().any(|record| record.cycle.is_some()) {
        let components = graph::components(facts.iter().copied(), |fact| inputs(fact, true));
        for &fact in &order {
            let is_circular =
                |input: &Input| input.direction == Direction::Up && components[&input.fact] == components[&fact];
            cycles.extend(all.inputs(fact).into_iter().find(is_circular).map(|input| vec![fact, input.fact]));
        }
    }
    if cycles.is_empty() {
        all.check_costs(order, report);
    }
    for cycle in cycles {
        let mut items = Vec::from_iter(cycle.iter().filter_map(|fact| all.item(*fact)));
        items.dedup();
        if items.len() > 1 && items.first() == items.last() {
            items.pop();
        }
        if items.iter().all(|(_, origin)| report.is_sound(origin)) {
            let names = Vec::from_iter(items.iter().chain(&items[..1]).map(|(name, _)| *name));
            let message = format!("`{}` depends on itself: {}", names[0], names.join(" → "));
            let help = "the position or size of each needs the next; an inline row or link starts where the one before it ends, so list them in stored order";
            report.error(Code::Cycle, items[0].1, message, help);
        }
    }
}

/// What ends at each anchor of a record.
fn anchored(plan: &Plan, id: RecordId) -> Vec<Anchored> {
    let of_run = |run: &crate::plan::Run| Vec::from_iter(run.anchored.iter().map(|(field, _)| Anchored::Field(*field)));
    let mut all = of_run(&plan[id].leading);
    for &link in &plan[id].inline_links {
        all.push(Anchored::Link(link));
        all.extend(plan[link].trailer().into_iter().flat_map(of_run));
    }
    all
}

impl Dependencies<'_> {
    fn check_costs(&self, order: Vec<Fact>, report: &Report) {
        let mut costs = HashMap::<Fact, (u64, u64)>::new();
        for fact in order {
            let inputs = self.inputs(fact).into_iter().filter(|input| input.direction != Direction::Down);
            // Measuring a record finds its anchors, and everything else only looks them up.
            let is_kept = |input: Fact| matches!(input, Fact::Anchor(..)) && !matches!(fact, Fact::Record(_));
            let each = inputs.map(|input| if is_kept(input.fact) { (1, 0) } else { costs[&input.fact] });
            let (reads, chain) =
                each.fold((1u64, 1), |(reads, chain), (more, long)| (reads.saturating_add(more), chain.max(long + 1)));
            let most = if matches!(fact, Fact::Field(_)) { MAX_FIELD_READS } else { MAX_READS };
            if let Some((name, at)) = self.item(fact).filter(|_| reads > most || chain > MAX_CHAIN) {
                let message = format!("locating `{name}` takes over {most} reads, or a chain of over {MAX_CHAIN}");
                let help = "base its `when`, `count` and `size` on fields that have no `when`";
                return report.error(Code::Limit, at, message, help);
            }
            costs.insert(fact, (reads, chain));
        }
    }

    fn item(&self, fact: Fact) -> Option<(&str, &Origin)> {
        let format = &self.plan.format;
        match fact {
            Fact::Field(id) => Some((&format[id].name, &format[id].origin)),
            Fact::Let(id) => Some((&format[id].name, &format[id].origin)),
            Fact::Window(id) | Fact::Value(id) => Some((&format[id].name, &format[id].origin)),
            Fact::Anchor(record, anchor) => match self.anchors[record.0][anchor] {
                Anchored::Field(id) => self.item(Fact::Field(id)),
                Anchored::Link(id) => self.item(Fact::Window(id)),
            },
            Fact::Record(_) => None,
        }
    }

    /// What must be known first.
    fn inputs(&self, fact: Fact) -> Vec<Input> {
        let plan = self.plan;
        let record = match fact {
            Fact::Field(FieldId { record, .. }) | Fact::Let(LetId { record, .. }) => record,
            Fact::Window(LinkId { record, .. }) | Fact::Value(LinkId { record, .. }) => record,
            Fact::Anchor(record, _) | Fact::Record(record) => record,
        };
        let mut inputs = Inputs { plan, record, found: Vec::new() };
        match fact {
            Fact::Field(id) => inputs.field(id),
            Fact::Let(id) => inputs.reads([&plan[id].value]),
            Fact::Record(id) => {
                inputs.reads(&plan[id].fields_size);
                inputs.reads(plan[id].big_endian.iter().flat_map(|choice| &choice.cases).map(|(when, _)| &when.expr));
                (0..plan[id].anchors).for_each(|anchor| inputs.fact(Fact::Anchor(id, anchor)));
            }
            Fact::Anchor(_, anchor) => {
                anchor.checked_sub(1).into_iter().for_each(|before| inputs.fact(Fact::Anchor(record, before)));
                match self.anchors[record.0][anchor] {
                    Anchored::Field(id) => inputs.field(id),
                    Anchored::Link(id) => inputs.locate(id),
                }
            }
            Fact::Window(id) => match plan[id].start {
                Start::Inline { anchor, .. } => inputs.fact(Fact::Anchor(record, anchor)),
                Start::Field(_) | Start::After(_) | Start::At(..) | Start::Part => inputs.locate(id),
            },
            Fact::Value(id) => {
                inputs.fact(Fact::Window(id));
                inputs.presence(id);
                inputs.content(&plan[id].content, true);
            }
        }
        inputs.found
    }
}

/// Gathers the inputs of a fact about one record.
struct Inputs<'p> {
    plan: &'p Plan,
    record: RecordId,
    found: Vec<Input>,
}

impl Inputs<'_> {
    fn fact(&mut self, fact: Fact) {
        self.found.push(Input { fact, direction: Direction::Level });
    }

    fn reads<'e>(&mut self, exprs: impl IntoIterator<Item = &'e Expr>) {
        for part in exprs.into_iter().flat_map(Expr::descendants) {
            let (owner, fact) = match &part.kind {
                ExprKind::Field(owner, id) | ExprKind::MeasureField(_, owner, id) => (owner, Fact::Field(*id)),
                ExprKind::Let(owner, id) => (owner, Fact::Let(*id)),
                ExprKind::Link(owner, id) => (owner, Fact::Value(*id)),
                ExprKind::Measure(_, owner, id) => (owner, Fact::Window(*id)),
                _ => continue,
            };
            let is_up =
                self.record != self.plan.format.root && matches!(owner.kind, ExprKind::File | ExprKind::Parent(_));
            self.found.push(Input { fact, direction: if is_up { Direction::Up } else { Direction::Level } });
        }
    }

    fn offset(&mut self, offset: Offset) {
        match offset.from {
            Landmark::Start => {}
            Landmark::FieldsSize => self.reads(&self.plan[self.record].fields_size),
            Landmark::Anchor(anchor) => self.fact(Fact::Anchor(self.record, anchor)),
        }
    }

    fn field(&mut self, id: FieldId) {
        let field = &self.plan[id];
        self.offset(field.offset);
        self.reads(&field.present);
        if let Storage::Narrow(_, bits) = &field.storage {
            self.reads([bits]);
        }
    }

    fn presence(&mut self, id: LinkId) {
        let link = &self.plan[id];
        self.reads(link.when.iter().map(|when| &when.expr));
        link.absent.into_iter().for_each(|(field, _)| self.fact(Fact::Field(field)));
    }

    fn locate(&mut self, id: LinkId) {
        let link = &self.plan[id];
        self.presence(id);
        match &link.start {
            Start::Inline { offset, .. } => self.offset(*offset),
            Start::Field(field) => self.fact(Fact::Field(*field)),
            Start::After(earlier) => self.fact(Fact::Window(*earlier)),
            Start::At(base, offset) => self.reads([base, offset]),
            Start::Part => {}
        }
        link.trim.iter().flat_map(|trim| &trim.size).for_each(|size| self.size(size, false));
        self.content(&link.content, false);
    }

    /// What it takes to find where some content ends, and if it `is_read`, also to read it.
    fn content(&mut self, content: &Content, is_read: bool) {
        match content {
            Content::Text(TextEnd::Zero, _) => {}
            Content::Bytes(size) | Content::Packed(size, _) | Content::Text(TextEnd::Size(size), _) => {
                self.size(size, is_read)
            }
            Content::Padding(size) => self.reads([size].into_iter().filter(|_| !is_read)),
            Content::One(item) => self.item(item),
            Content::Within(size, held) => {
                self.size(size, is_read);
                self.held(held);
            }
            Content::List(item, extent) => self.list(item, extent, is_read),
            Content::Union(Some(size), _) if !is_read => self.size(size, false),
            Content::Union(size, cases) => {
                for case in cases {
                    self.reads(&case.when);
                    self.content(&case.content, is_read && size.is_none());
                }
            }
            Content::Owned { index, extent, table } => {
                self.list(index, extent, is_read);
                self.found.extend(is_read.then_some(Input { fact: Fact::Value(table.link), direction: Direction::Up }));
            }
            Content::Range { first, count, table } => {
                self.fact(Fact::Field(*first));
                self.reads([count]);
                self.found.push(Input { fact: Fact::Value(table.link), direction: Direction::Up });
            }
            Content::Table(table, count) => {
                self.reads([count].into_iter().filter(|_| !is_read));
                self.held(&table.held);
            }
            Content::Pool(pool) | Content::Pooled(pool) => {
                self.reads([&pool.is_last.expr]);
                self.held(&pool.held);
            }
        }
    }

    /// A link that is read has been located, so its extent is not worked out again.
    fn size(&mut self, size: &Size, is_read: bool) {
        if let (Size::Bytes(size), false) = (size, is_read) {
            self.reads([size]);
        }
    }

    fn list(&mut self, item: &Item, extent: &Extent, is_read: bool) {
        self.item(item);
        match extent {
            _ if is_read => {}
            Extent::Count(count) => self.reads([count]),
            Extent::Size(size) => self.size(size, false),
            Extent::Until(is_last) => self.reads([&is_last.expr]),
        }
    }

    fn item(&mut self, item: &Item) {
        match item {
            Item::Number(_) | Item::Array(..) => {}
            Item::Narrow(_, bits) => self.reads([bits]),
            Item::Record(held) => self.held(held),
        }
    }

    fn held(&mut self, held: &Held) {
        self.reads(&held.arguments);
        self.reads(held.sparse.iter().map(|sparse| &sparse.count));
        let direction = if held.is_recursive { Direction::Down } else { Direction::Level };
        self.found.push(Input { fact: Fact::Record(held.record), direction });
    }
}
