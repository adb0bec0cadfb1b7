//! FXR effects.

use std::collections::BTreeSet;

use crate::bytes::{long, word};
use crate::schema::Schema;

mod generated {
    layoutc_macros::include_format!("../schema/examples/fxr", serde);
}

/// The sections, in the order of the header.
#[derive(Clone, Copy, PartialEq)]
enum Section {
    Machine,
    State,
    Condition,
    Node,
    Config,
    Action,
    Property,
    Modifier,
    Conditional,
    FieldList,
    Field,
}

/// A run of records: the position of its offset, the positions of the counts that add up to its length, and its section.
type Run = (usize, &'static [usize], Section);

/// The size of a section's records, and the runs that each points to.
fn shape(section: Section) -> (usize, &'static [Run]) {
    use Section::*;
    match section {
        Machine => (16, &[(8, &[4], State)]),
        State => (16, &[(8, &[4], Condition)]),
        Condition => (96, &[(32, &[24], Field), (72, &[64], Field)]),
        Node => (48, &[(40, &[16], Node), (24, &[8], Config), (32, &[12], Action)]),
        Config => (32, &[(24, &[12], Action)]),
        Action => (64, &[(32, &[8, 20], Field), (40, &[12], FieldList), (48, &[16, 28], Property)]),
        Property => (40, &[(16, &[8], Field), (24, &[32], Modifier)]),
        Modifier => (32, &[(16, &[8], Field), (24, &[12], Conditional)]),
        Conditional => (24, &[(16, &[8], Field)]),
        FieldList => (16, &[(0, &[8], Field)]),
        Field => (4, &[]),
    }
}

/// A record with its offsets cleared, and the runs that it points to.
#[derive(Clone, Debug, PartialEq)]
struct Tree {
    fields: Vec<u8>,
    runs: Vec<Vec<Tree>>,
}

/// The record at an offset, which must be one of its section. `met` gets the offsets of each section's records.
fn tree(file: &[u8], section: Section, at: usize, met: &mut [BTreeSet<usize>]) -> Tree {
    let (size, runs) = shape(section);
    let within = at - word(file, 16 + 8 * section as usize);
    assert!(within.is_multiple_of(size) && within / size < word(file, 20 + 8 * section as usize));
    met[section as usize].insert(at);
    let mut fields = file[at..at + size].to_vec();
    runs.iter().for_each(|(pointer, ..)| fields[*pointer..][..8].fill(0));
    let run = |&(pointer, counts, section): &Run| {
        let count: usize = counts.iter().map(|count| word(file, at + count)).sum();
        (0..count).map(|it| tree(file, section, long(file, at + pointer) + it * shape(section).0, met)).collect()
    };
    Tree { fields, runs: runs.iter().map(run).collect() }
}

/// The state machine, the root node and the lists of IDs.
fn read(file: &[u8]) -> (Tree, Tree, Vec<&[u8]>) {
    let mut met = vec![BTreeSet::new(); Section::Field as usize + 1];
    let machine = tree(file, Section::Machine, word(file, 16), &mut met);
    let root = tree(file, Section::Node, word(file, 40), &mut met);
    for (section, records) in met.iter().enumerate() {
        assert!(word(file, 16 + 8 * section).is_multiple_of(16));
        // The games keep field words that no record names.
        assert!(section == Section::Field as usize || records.len() == word(file, 20 + 8 * section));
    }
    let lists = [112, 120, 128].into_iter().filter(|_| file[6] == 5);
    (machine, root, lists.map(|at| &file[word(file, at)..][..4 * word(file, at + 4)]).collect())
}

/// Puts a copy of the whole tree in front of the root's children, which adds to nearly every section.
fn takes_an_edit(schema: &Schema, name: &str, file: &[u8]) -> Vec<u8> {
    assert!(generated::Model::parse(file).expect(name).to_bytes().unwrap() == file, "{name}");
    let edited = schema.edit(name, file, |effect| {
        let copy = effect.at("root").clone();
        effect.list("root.children").insert(0, copy);
    });
    let (machine, mut root, lists) = read(file);
    let copy = root.clone();
    root.runs[0].insert(0, copy);
    root.fields[16] += 1;
    assert!(read(&edited) == (machine, root, lists), "{name}");
    edited
}

#[test]
fn a_new_effect_takes_a_node() {
    use generated::{Action, Model, Modifier, Node, Property};
    let modifiers = vec![Modifier { fields: vec![4], ..Default::default() }];
    let second_properties = vec![Property { fields: vec![3], modifiers, ..Default::default() }];
    let actions = vec![Action { fields: vec![1], second_fields: vec![2], second_properties, ..Default::default() }];
    let root = Node { children: vec![Node { actions, ..Default::default() }], ..Default::default() };
    let file = Model { root, spawned: vec![5], ..Default::default() }.to_bytes().unwrap();
    assert_eq!([44, 60, 68, 76, 100].map(|count| word(&file, count)), [2, 1, 1, 1, 4]);
    takes_an_edit(&Schema::load("examples/fxr"), "new", &file);
}

#[test]
#[ignore = "needs LAYOUTC_CORPUS"]
fn every_expected_effect_writes_back_and_takes_a_node() {
    assert_eq!(Schema::load("examples/fxr").check_real_files(takes_an_edit), 60);
}
