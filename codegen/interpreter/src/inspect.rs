//! The bytes of one file, each with its field, value and level.

use std::ops::Range;

use foldhash::HashSet;
use layoutc_runtime::{Codec, Error, Finding, Window};
use layoutc_spec::plan::Content;
use layoutc_spec::{FieldId, FieldType, Format, Level, Link, LinkId, Position, RecordId, Role, Shape};

use crate::read::Identity;
use crate::show::show_int;
use crate::{Interpreter, Observer, Reader, RecordView, View, counted, join_path};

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

/// A record, a field or the target of a link.
#[derive(Clone, Debug, PartialEq)]
pub struct Node {
    /// The last step of its path: a field's or link's name, or `[3]`.
    pub name: String,
    /// Its path from the root, such as `shapes[3].width`.
    pub path: String,
    /// What it is in the schema.
    pub item: Item,
    /// Its offset in the file.
    pub offset: usize,
    /// Its size. That of a record is the size of its leading fields.
    pub size: usize,
    /// Its value, as short plain text.
    pub value: String,
    /// How well it is known.
    pub level: Level,
    /// A record's fields and then its links, or the records of a link. A record that an earlier link has led to has none.
    pub children: Vec<Node>,
}

/// What a [`Node`] is in the schema.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Item {
    /// A record.
    Record(RecordId),
    /// A field.
    Field(FieldId),
    /// What a link holds.
    Link(LinkId),
}

impl Node {
    /// Whether its bytes are its own, and not those of records that other nodes show.
    pub fn has_bytes(&self, format: &Format) -> bool {
        self.size > 0
            && match self.item {
                Item::Record(_) => false,
                Item::Field(id) => format[id].role != Role::Overlay,
                Item::Link(id) => match &format[id] {
                    link if matches!(link.position, Position::Range(_)) => false,
                    link => match link.element {
                        layoutc_spec::Element::Record(_) => false,
                        layoutc_spec::Element::Union(_) => self.children.is_empty(),
                        _ => !matches!(link.shape, Shape::Pooled(_)),
                    },
                },
            }
    }

    /// This node and all below it, depth first.
    pub fn descendants(&self) -> impl Iterator<Item = &Self> {
        let mut stack = vec![self];
        std::iter::from_fn(move || stack.pop().inspect(|node| stack.extend(node.children.iter().rev())))
    }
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
    let root = tree.open.pop().unwrap_or_else(|| Node::record(format, format.root, String::new(), 0, 0));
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
    /// For each of those records, the case of the link that the walk is at.
    cases: Vec<Option<usize>>,
    seen: HashSet<(RecordId, Identity)>,
    /// How deep the walk is in a record that is shown already.
    repeated: usize,
}

impl Node {
    /// Its bytes in the file.
    pub fn range(&self) -> Range<usize> {
        self.offset..self.offset + self.size
    }

    fn record(format: &Format, id: RecordId, path: String, offset: usize, size: usize) -> Self {
        let name = format[id].name.clone();
        let rows = format[id].links.iter().filter(|link| link.row.is_some()).map(|link| &link.rating);
        let ratings = format[id].fields.iter().map(|field| &field.rating).chain(rows);
        let level = ratings.map(|rating| rating.level).max().unwrap_or(Level::Unknown);
        Self { value: name.clone(), name, path, item: Item::Record(id), offset, size, level, children: Vec::new() }
    }

    fn push(&mut self, name: &str, item: Item, window: Window, value: String, level: Level) {
        // An empty link may claim to be anywhere.
        let (offset, size) = (window.offset().min(window.root().end()) as usize, window.len());
        let mut path = String::with_capacity(self.path.len() + 1 + name.len());
        path.extend([self.path.as_str(), if self.path.is_empty() { "" } else { "." }, name]);
        self.children.push(Self { name: name.into(), path, item, offset, size, value, level, children: Vec::new() });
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
        let mut node = Node::record(format, kind, String::new(), window.offset() as usize, size);
        if let Some((via, owner)) = via.zip(self.open.last_mut()) {
            let link = owner.link_mut(via);
            node.path = link.path.clone();
            let mut content = &reader.plan[via].content;
            if let Some(case) = self.cases.last().and_then(|case| content.cases().get((*case)?)) {
                node.path = join_path(&link.path, &case.name);
                content = &case.content;
            }
            if content.single().is_none() {
                node.name = format!("[{}]", record.nth);
                node.path += &node.name;
            }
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
                node.push(&field.name, Item::Field(id), bytes, field_value(reader, id, record), field.rating.level);
            }
        }
        self.open.push(node);
        self.cases.push(None);
    }

    fn leave_record(&mut self) {
        if self.repeated > 0 {
            self.repeated -= 1;
        } else if let Some(via) = self.via.pop()
            && let Some((node, owner)) = self.open.pop().zip(self.open.last_mut())
        {
            self.cases.pop();
            owner.link_mut(via).children.push(node);
        }
    }

    fn link(&mut self, reader: &Reader<'a>, id: LinkId, record: &RecordView<'a>, window: Window<'a>) {
        if let Some(node) = self.open.last_mut().filter(|_| self.repeated == 0) {
            let link = &reader.format[id];
            node.push(&link.name, Item::Link(id), window, link_value(reader, id, record, window), link.rating.level);
            self.cases.last_mut().into_iter().for_each(|case| *case = reader.case(id, record));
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

fn field_value<'a>(reader: &Reader<'a>, id: FieldId, record: &RecordView<'a>) -> String {
    let (field, stored) = (&reader.format[id], reader.stored_int(id, record));
    let locates = |link: &Link| matches!(link.position, Position::At { field, .. } if field == id);
    let value = match field.ty {
        _ if stored > 9 && reader.format[id.record].links.iter().any(locates) => format!("{stored} ({stored:#X})"),
        FieldType::Bool if stored > 1 => stored.to_string(),
        FieldType::Scalar(scalar) if scalar.is_unsigned() => show_int((stored as u64).into()),
        _ => reader.field(id, record).show(),
    };
    let Some(names) = field.names.map(|names| &reader.format[names]) else { return value };
    let named = names.values.iter().filter_map(|named| match (names.bits, stored & named.value) {
        (false, _) => (named.value == stored).then(|| named.label.clone()),
        (true, 0) => None,
        (true, _) if named.value.count_ones() == 1 => Some(named.label.clone()),
        (true, bits) => Some(format!("{} {}", named.label, bits as u64 >> named.value.trailing_zeros())),
    });
    named.fold(value, |value, name| format!("{value}, {name}"))
}

fn link_value<'a>(reader: &Reader<'a>, id: LinkId, record: &RecordView<'a>, window: Window<'a>) -> String {
    let records = |list: View| counted(list.into_list().len() as u64, "record");
    match &reader.plan[id].content {
        Content::Pool(_) => "0 records".into(),
        Content::Union(_, cases) => match reader.case(id, record).map(|index| (index, &cases[index])) {
            Some((_, case)) if case.content.held().is_some() => case.name.clone(),
            Some((index, case)) => format!("{} {}", case.name, shown(reader.case_content(id, index, record))),
            None if window.is_empty() => "empty".into(),
            None => format!("no case applies; {}", shown(View::Bytes(window.bytes()))),
        },
        content if let Some(held) = content.single() => reader.format[held.record].name.clone(),
        Content::Owned { .. } => reader.indices(id, record).map(View::List).map_or(String::new(), |list| list.show()),
        Content::Table(..) if !window.is_empty() => {
            records(reader.link(id, record)) + "; those that have owners are shown there"
        }
        content if content.held().is_some() => records(reader.link(id, record)),
        Content::Packed(..)
            if let packed = reader.packed(id, record)
                && packed.codec() != Codec::Stored =>
        {
            let decoded = packed.decoded_len().map(|len| format!(" that decode to {}", crate::thousands(len)));
            format!(
                "{} of {}{}",
                counted(window.len() as u64, "byte"),
                packed.codec().name(),
                decoded.unwrap_or_default()
            )
        }
        _ => shown(reader.link(id, record)),
    }
}

/// Anything that holds no records, as short text.
fn shown(value: View) -> String {
    const SHOWN_CHARACTERS: usize = 300;
    match value {
        View::Text(text) => {
            let text = text.to_str();
            if text.len() <= SHOWN_CHARACTERS && text.bytes().all(|byte| matches!(byte, b' '..=b'~')) {
                return ["\"", &text, "\""].concat();
            }
            let shown: String = text.chars().take(SHOWN_CHARACTERS).collect();
            format!("\"{}\"{}", crate::printable(&shown), if shown.len() < text.len() { " …" } else { "" })
        }
        View::Bytes([]) => "empty".into(),
        View::Bytes(bytes) => format!("{}: {}", counted(bytes.len() as u64, "byte"), crate::show_bytes(bytes)),
        View::List(list) if list.len() > 8 => {
            format!("{}: {}", counted(list.len() as u64, "value"), View::List(list).show())
        }
        value => value.show(),
    }
}
