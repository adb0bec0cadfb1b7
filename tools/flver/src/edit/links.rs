//! The child and sibling links of the node table and of both skeleton lists, which follow each node's parent.

use std::{collections::HashMap, iter::successors};

use flver2::{Model, Node, SkeletonEntry};

use crate::error::named;

/// The index that names no node.
pub(super) const NONE: i16 = -1;

/// The parent of an entry that is about to be attached, so that it is not taken for a root.
const DETACHED: i16 = i16::MIN;

const PARENT: usize = 0;
const FIRST_CHILD: usize = 1;
const NEXT: usize = 2;
const PREVIOUS: usize = 3;

/// A place in a tree whose links are positions in one list.
pub(super) trait Linked {
    /// Its parent, first child, next sibling and previous sibling.
    fn links(&mut self) -> [&mut i16; 4];
}

macro_rules! linked {
    ($($record:ty),*) => {$(
        impl Linked for $record {
            fn links(&mut self) -> [&mut i16; 4] {
                [&mut self.parent, &mut self.first_child, &mut self.next_sibling, &mut self.previous_sibling]
            }
        }
    )*};
}

linked!(Node, SkeletonEntry);

/// Clears the links that are past the end of their list, so that they do not come to name a new entry.
pub(super) fn clear_dangling(model: &mut Model) {
    fn clear(tree: &mut [impl Linked]) {
        let len = tree.len();
        let links = tree.iter_mut().flat_map(Linked::links);
        links.filter(|link| usize::try_from(**link).is_ok_and(|link| link >= len)).for_each(|link| *link = NONE);
    }
    clear(&mut model.nodes);
    clear(&mut model.skeleton.base);
    clear(&mut model.skeleton.all);
}

/// What it takes to attach a node in all three trees in constant time.
#[derive(Debug)]
pub(super) struct Links {
    of_nodes: LastChildren,
    /// For each skeleton list, which has an order of its own: the position of each node, and the last children.
    of_skeleton: [(HashMap<i32, i16>, LastChildren); 2],
}

impl Links {
    pub fn of(model: &Model) -> Self {
        let positions = |list: &[SkeletonEntry]| list.iter().map(|entry| entry.node_index).zip(0..=i16::MAX).collect();
        let lists = [&model.skeleton.base, &model.skeleton.all];
        Self {
            of_nodes: LastChildren::default(),
            of_skeleton: lists.map(|list| (positions(list), LastChildren::default())),
        }
    }

    /// Adds a node to the table and to both skeleton lists, detached.
    pub fn push(&mut self, model: &mut Model, mut node: Node) {
        let node_index = model.nodes.len() as i32;
        node.links().into_iter().zip([DETACHED, NONE, NONE, NONE]).for_each(|(link, to)| *link = to);
        model.nodes.push(node);
        if i64::from(model.version) >= flver2::SKELETON_VERSION {
            let lists = [&mut model.skeleton.base, &mut model.skeleton.all];
            for (list, (positions, _)) in lists.into_iter().zip(&mut self.of_skeleton) {
                let position = i16::try_from(list.len()).ok();
                positions.extend(position.map(|position| (node_index, position)));
                list.push(SkeletonEntry {
                    node_index,
                    parent: position.map_or(NONE, |_| DETACHED),
                    ..Default::default()
                });
            }
        }
    }

    /// Takes a node from among its siblings. Its children stay with it.
    pub fn detach(&mut self, model: &mut Model, node: i16) {
        detach(&mut model.nodes, node);
        self.of_nodes.0.clear();
        for (list, (positions, last)) in
            [&mut model.skeleton.base, &mut model.skeleton.all].into_iter().zip(&mut self.of_skeleton)
        {
            positions.get(&node.into()).inspect(|&&position| detach(list, position));
            last.0.clear();
        }
    }

    /// Makes a detached node the last child of `parent`. Roots are siblings too, but a disabled one is linked to
    /// nothing, as in the games' files (Observed).
    pub fn attach(&mut self, model: &mut Model, node: i16, parent: i16) {
        let Model { nodes, skeleton, .. } = model;
        self.of_nodes.attach(nodes, node, parent, |node| node.flags.disabled());
        let is_disabled =
            |entry: &SkeletonEntry| named(nodes, entry.node_index).is_none_or(|node| node.flags.disabled());
        for (list, (positions, last)) in [&mut skeleton.base, &mut skeleton.all].into_iter().zip(&mut self.of_skeleton)
        {
            if let Some(&position) = positions.get(&node.into()) {
                let parent = positions.get(&parent.into()).filter(|_| parent != NONE);
                last.attach(list, position, parent.copied().unwrap_or(NONE), is_disabled);
            }
        }
    }
}

/// The last child of each parent that was attached to, and under [`NONE`] the last root.
#[derive(Debug, Default)]
struct LastChildren(HashMap<i16, i16>);

impl LastChildren {
    fn attach<T: Linked>(&mut self, tree: &mut [T], at: i16, parent: i16, is_disabled: impl Fn(&T) -> bool) {
        let mut last = NONE;
        if parent != NONE || !is_disabled(&tree[at as usize]) {
            last = self.0.insert(parent, at).unwrap_or_else(|| last_child(tree, parent, at, is_disabled));
        }
        let [own_parent, _, next, previous] = tree[at as usize].links();
        (*own_parent, *next, *previous) = (parent, NONE, last);
        let (neighbour, which) = if last == NONE { (parent, FIRST_CHILD) } else { (last, NEXT) };
        if let Some(link) = link(tree, neighbour, which) {
            *link = at;
        }
    }
}

/// Walks to the end of a parent's children. A damaged chain may lead to `newcomer`, or in a circle.
fn last_child<T: Linked>(tree: &mut [T], parent: i16, newcomer: i16, is_disabled: impl Fn(&T) -> bool) -> i16 {
    let len = tree.len();
    // Some files do chain their disabled nodes among the roots.
    let is_chained_root =
        |entry: &mut T| *entry.links()[PARENT] == NONE && (!is_disabled(entry) || *entry.links()[NEXT] != NONE);
    let eldest = match link(tree, parent, FIRST_CHILD) {
        Some(&mut child) => child,
        None => tree.iter_mut().position(is_chained_root).and_then(|root| root.try_into().ok()).unwrap_or(NONE),
    };
    let siblings = successors(Some(eldest), |&sibling| link(tree, sibling, NEXT).copied());
    siblings.take(len).filter(|&sibling| sibling != NONE && sibling != newcomer).last().unwrap_or(NONE)
}

fn detach(tree: &mut [impl Linked], at: i16) {
    let [parent, _, next, previous] = tree[at as usize].links().map(|link| *link);
    for (neighbour, which, to) in [(parent, FIRST_CHILD, next), (previous, NEXT, next), (next, PREVIOUS, previous)] {
        if let Some(link) = link(tree, neighbour, which).filter(|link| **link == at) {
            *link = to;
        }
    }
    *tree[at as usize].links()[PARENT] = DETACHED;
}

fn link<T: Linked>(tree: &mut [T], at: i16, which: usize) -> Option<&mut i16> {
    tree.get_mut(usize::try_from(at).ok()?)?.links().into_iter().nth(which)
}
