//! The bytes of one file, each with its field, value and level.

mod node;
mod values;

use std::ops::Range;

use foldhash::HashSet;
use layoutc_runtime::{Error, Finding, Window};
use layoutc_spec::{Format, Level, LinkId, Position, RecordId, Role};

pub use self::node::{Item, Node};
use self::values::{field_value, link_value};
use crate::read::Identity;
use crate::{Interpreter, Observer, Reader, RecordView, counted};

/// All that was read of one file.
#[derive(Clone, Debug, PartialEq)]
pub struct Inspection {
    /// The root record.
    pub root: Node,
    /// What stopped the reading.
    pub error: Option<Error>,
    /// The rules that a readable file breaks.
    pub findings: Vec<Finding>,
    /// The stretches that nothing points to, zeros included.
    pub uncovered: Vec<Range<usize>>,
}

impl Interpreter {
    /// Reads a file as far as it can be read, and says what each of its bytes is.
    pub fn inspect(&self, bytes: &[u8]) -> Inspection {
        inspect(self, bytes)
    }
}

fn inspect(interpreter: &Interpreter, bytes: &[u8]) -> Inspection {
    let format = interpreter.format();
    let mut tree = Tree::default();
    let outcome = Reader::open(interpreter, bytes).and_then(|reader| match reader.validate(&mut ()) {
        Ok(()) => reader.findings(&mut tree),
        Err(error) => {
            // The same walk again, for what comes before the fault.
            _ = reader.validate(&mut tree);
            Err(error)
        }
    });
    while tree.open.len() > 1 {
        tree.leave_record();
    }
    let root = tree.open.pop().unwrap_or_else(|| Node::record(format, format.root, 0, 0));
    let mut covered: Vec<_> = root.descendants().filter(|node| node.has_bytes(format)).map(Node::range).collect();
    covered.sort_unstable_by_key(|range| range.start);
    let (mut uncovered, mut reached) = (Vec::new(), 0);
    for range in covered.into_iter().chain(std::iter::once(bytes.len()..bytes.len())) {
        uncovered.extend(Some(reached..range.start).filter(|gap| !gap.is_empty()));
        reached = reached.max(range.end);
    }
    Inspection { root, error: outcome.clone().err(), findings: outcome.unwrap_or_default(), uncovered }
}

/// Builds the nodes as a walk goes.
#[derive(Default)]
struct Tree {
    /// The records that the walk is in, each with the link that led to it.
    open: Vec<Node>,
    via: Vec<LinkId>,
    seen: HashSet<(RecordId, Identity)>,
    /// How deep the walk is in a record that is shown already.
    repeated: usize,
}

impl Node {
    fn record(format: &Format, id: RecordId, offset: usize, size: usize) -> Self {
        let rows = format[id].links.iter().filter(|link| link.row.is_some()).map(|link| &link.rating);
        let ratings = format[id].fields.iter().map(|field| &field.rating).chain(rows);
        let level = ratings.map(|rating| rating.level).max().unwrap_or(Level::Unknown);
        let value = format[id].name.clone();
        Self { item: Item::Record(id), nth: None, case: None, offset, size, value, level, children: Vec::new() }
    }

    fn push(&mut self, item: Item, case: Option<usize>, window: Window, value: String, level: Level) {
        // An empty link may claim to be anywhere.
        let (offset, size) = (window.offset().min(window.root().end()) as usize, window.len());
        self.children.push(Self { item, nth: None, case, offset, size, value, level, children: Vec::new() });
    }

    fn link_mut(&mut self, link: LinkId) -> &mut Self {
        let found = self.children.iter_mut().rfind(|child| child.item == Item::Link(link));
        found.expect("a link is located before its records are visited")
    }
}

impl<'a> Observer<'a> for Tree {
    const WATCHES: bool = true;

    fn enter_record(&mut self, reader: &Reader<'a>, kind: RecordId, via: Option<LinkId>, record: &RecordView<'a>) {
        if self.repeated > 0 {
            self.repeated += 1;
            return;
        }
        let (format, window) = (reader.format, record.window);
        let has_variable_row = kind != format.root && kind.inline_links(format).any(|(_, link)| link.row.is_some());
        let size = if has_variable_row { window.len() } else { reader.fields_size(kind, record).min(window.len()) };
        let mut node = Node::record(format, kind, window.offset() as usize, size);
        if let Some((via, owner)) = via.zip(self.open.last_mut()) {
            let link = owner.link_mut(via);
            let content = &reader.plan[via].content;
            let content = link.case.map_or(content, |case| &content.cases()[case].content);
            node.nth = content.single().is_none().then_some(record.nth);
            if format[via].position == Position::Pool {
                link.offset = link.children.first().unwrap_or(&node).offset;
                link.size = (window.end() as usize).saturating_sub(link.offset);
                link.value = counted(record.nth as u64 + 1, "record");
            }
            if format[via].owns.is_some() {
                node.value += &format!(" {}", window.index());
            }
            if record.identity().is_some_and(|identity| !self.seen.insert((kind, identity))) {
                node.value += ", shown above";
                link.children.push(node);
                self.repeated = 1;
                return;
            }
            self.via.push(via);
        }
        node.children.reserve_exact(format[kind].fields.len() + format[kind].links.len());
        for (id, field) in kind.fields(format).filter(|(_, field)| !matches!(field.role, Role::Link(_))) {
            let slot = reader.slot(id, record);
            if let Some(bytes) = window.skip(slot.offset).take(slot.size as i64).ok().filter(|_| slot.present) {
                node.push(Item::Field(id), None, bytes, field_value(reader, id, record), field.rating.level);
            }
        }
        self.open.push(node);
    }

    fn leave_record(&mut self) {
        if self.repeated > 0 {
            self.repeated -= 1;
        } else if let Some(via) = self.via.pop()
            && let Some((node, owner)) = self.open.pop().zip(self.open.last_mut())
        {
            owner.link_mut(via).children.push(node);
        }
    }

    fn link(&mut self, reader: &Reader<'a>, id: LinkId, record: &RecordView<'a>, window: Window<'a>) {
        if let Some(node) = self.open.last_mut().filter(|_| self.repeated == 0) {
            let link = &reader.format[id];
            let case = reader.case(id, record);
            node.push(Item::Link(id), case, window, link_value(reader, id, case, record, window), link.rating.level);
            // The link goes before the fields that are stored behind it.
            let is_later = |child: &Node| match (child.item, &link.position) {
                (Item::Field(field), Position::Field(own)) => field > *own,
                (Item::Field(field), _) => reader.format[field].after >= Some(id),
                _ => false,
            };
            let later = node.children.iter().rev().skip(1).take_while(|child| is_later(child)).count();
            let first = node.children.len() - 1 - later;
            node.children[first..].rotate_right(1);
        }
    }
}
