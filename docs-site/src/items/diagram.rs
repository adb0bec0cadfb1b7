//! How the records refer to each other: a tree of what holds what, with wires for indices and shared records.

use std::collections::{BTreeMap, BTreeSet};

use layoutc_spec::prose::Block;
use layoutc_spec::{Element, Format, Link, RecordId, Rule, Shape};
use tera::Value;

use super::card::Card;
use crate::book::Book;
use crate::html::{Html, list};
use crate::{templates, url};

const LINE_HEIGHT: usize = 32;
const INDENT: usize = 28;
const LETTER_WIDTH: usize = 7;
const WIRE_GAP: usize = 16;
const MIN_WIDTH: usize = 720;
/// How many cases of a union share a line, when they refer to nothing and nothing refers to them.
const PER_LINE: usize = 4;

/// A record's place in the tree.
struct Node {
    record: RecordId,
    /// The parent's position among the nodes.
    parent: Option<usize>,
    depth: usize,
    /// The name of the link that leads to the record.
    via: String,
    /// Whether the record is one of many cases of a union.
    crowded: bool,
}

struct Tree<'f> {
    format: &'f Format,
    nodes: Vec<Node>,
    /// The position among the nodes of each record.
    positions: BTreeMap<RecordId, usize>,
    /// The other records that each one refers to.
    refers: BTreeMap<RecordId, BTreeSet<RecordId>>,
}

/// The records that a link holds itself.
pub fn held(link: &Link) -> Vec<RecordId> {
    let record = |element: &Element| if let Element::Record(id) = element { Some(*id) } else { None };
    match &link.element {
        Element::Union(cases) => cases.iter().filter_map(|case| record(&case.element)).collect(),
        element => record(element).into_iter().collect(),
    }
}

impl<'f> Tree<'f> {
    fn new(format: &'f Format) -> Self {
        let mut tree = Self { format, nodes: Vec::new(), positions: BTreeMap::new(), refers: BTreeMap::new() };
        for record in [format.root].into_iter().chain(format.record_ids()) {
            if !tree.positions.contains_key(&record) {
                tree.insert(Node { record, parent: None, depth: 0, via: String::new(), crowded: false });
            }
        }
        tree
    }

    fn insert(&mut self, node: Node) {
        let format = self.format;
        let id = node.record;
        let depth = node.depth;
        let position = self.nodes.len();
        self.positions.insert(id, position);
        self.nodes.push(node);
        let indices = format[id].fields.iter().flat_map(|field| &field.rules);
        let mut tables: Vec<_> =
            indices.filter_map(|rule| if let Rule::Index(index) = rule { Some(index.table) } else { None }).collect();
        for link in &format[id].links {
            let pool = if let Shape::Pooled(pool) = link.shape { Some(pool) } else { None };
            if let Some(table) = link.owns.or(pool).or(link.index.as_ref().map(|index| index.table)) {
                tables.push(table);
                continue;
            }
            let records = held(link);
            for &record in &records {
                if let Some(&earlier) = self.positions.get(&record) {
                    if self.nodes[earlier].parent != Some(position) {
                        self.refers.entry(id).or_default().insert(record);
                    }
                    continue;
                }
                let via = format!("{}{}", link.name, if link.is_list() { "[]" } else { "" });
                self.insert(Node {
                    record,
                    parent: Some(position),
                    depth: depth + 1,
                    via,
                    crowded: records.len() > PER_LINE,
                });
            }
        }
        self.refers.entry(id).or_default().extend(tables.into_iter().filter_map(|table| format[table].record(format)));
    }

    /// The nodes of each line.
    fn lines(&self) -> Vec<Vec<usize>> {
        let parents: BTreeSet<_> = self.nodes.iter().filter_map(|node| node.parent).collect();
        let targets: BTreeSet<_> = self.refers.values().flatten().collect();
        let is_leaf_case = |at: usize| {
            let Node { record, crowded, .. } = &self.nodes[at];
            *crowded && !parents.contains(&at) && !targets.contains(record) && self.refers[record].is_empty()
        };
        let all: Vec<_> = (0..self.nodes.len()).collect();
        let runs =
            all.chunk_by(|&a, &b| is_leaf_case(a) && is_leaf_case(b) && self.nodes[a].parent == self.nodes[b].parent);
        runs.flat_map(|run| run.chunks(PER_LINE)).map(<[usize]>::to_vec).collect()
    }

    fn arrows(&self, node: &Node) -> String {
        let names: Vec<_> = self.refers[&node.record].iter().map(|id| self.format[*id].name.as_str()).collect();
        names.join(", ")
    }
}

pub fn card(book: &Book) -> Html {
    let format = book.format;
    let tree = Tree::new(book.format);
    let lines = tree.lines();
    let needs = |line: &Vec<usize>| {
        let letters = |node: &Node| {
            format[node.record].name.len()
                + if line.len() > 1 { 4 } else { node.via.len() + tree.arrows(node).len() + 10 }
        };
        let widest = line.iter().map(|&at| letters(&tree.nodes[at])).max().unwrap_or(0);
        tree.nodes[line[0]].depth * INDENT + widest * LETTER_WIDTH * if line.len() > 1 { PER_LINE } else { 1 }
    };
    let right = lines.iter().map(needs).fold(MIN_WIDTH, usize::max);
    let mut top = Vec::new();
    let mut boxes = Vec::new();
    for (line, nodes) in lines.iter().enumerate() {
        for (column, node) in nodes.iter().map(|&at| &tree.nodes[at]).enumerate() {
            let left = node.depth * INDENT;
            let y = line * LINE_HEIGHT;
            let pitch = (right - left + 6) / if nodes.len() > 1 { PER_LINE } else { 1 };
            let branch = node
                .parent
                .filter(|_| column == 0)
                .map(|parent| format!("M{} {}V{}h16", left - 16, top[parent] + 26, y + 13));
            let ties = [node.record].into_iter().chain(tree.refers[&node.record].iter().copied());
            top.push(y);
            boxes.push(object! {
                name: &format[node.record].name, href: url::record(format, node.record), branch, depth: node.depth,
                via: (nodes.len() == 1).then_some(&node.via), arrows: tree.arrows(node),
                tie: Html::join(ties.map(|id| html!("box:{}", format[id].name)), " "),
                x: left + column * pitch, y, width: pitch - 6,
            });
        }
    }
    let wires = wires(&tree, &top, right);
    let diagram = object! { width: right + wires.len() * WIRE_GAP + 12, height: lines.len() * LINE_HEIGHT - 4, boxes, wires: list(wires) };
    let fact = html!(
        "Each record hangs below the one that leads to it, with the name of that link; <code>[]</code> marks a list. Arrows are indices and shared records."
    );
    let body = templates::render("diagram.html", diagram);
    Card { name: "Records", facts: vec![fact], body, ..Card::default() }.render(book, Block::Diagram)
}

/// One wire for each record that others refer to, the shortest nearest to the boxes.
fn wires(tree: &Tree, top: &[usize], right: usize) -> Vec<Value> {
    let mut sources = BTreeMap::<_, Vec<_>>::new();
    for (source, targets) in &tree.refers {
        targets.iter().for_each(|target| sources.entry(*target).or_default().push(top[tree.positions[source]] + 19));
    }
    let mut wires: Vec<_> =
        sources.into_iter().map(|(target, from)| (target, top[tree.positions[&target]] + 8, from)).collect();
    wires.sort_by_key(|(_, to, from)| from.iter().map(|from| from.abs_diff(*to)).max());
    let drawn = wires.into_iter().enumerate().map(|(index, (target, to, from))| {
        let x = right + (index + 1) * WIRE_GAP + 4;
        let path = from.into_iter().map(|from| {
            let (turn, end) = if from < to { (5, to - 5) } else { (-5, to + 5) };
            format!("M{right} {from}H{x}q5 0 5 {turn}V{end}q0 {turn} -5 {turn}H{right}")
        });
        object! { target: &tree.format[target].name, path: path.collect::<String>(), head: format!("M{right} {to}l7 -3v6z") }
    });
    drawn.collect()
}
