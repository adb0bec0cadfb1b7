//! Applying the nodes and dummies of a dump.

use std::collections::HashSet;

use flver2::{Dummy, Model, Node};
use layoutc_runtime::Context;

use super::document::{Document, Mirror, NodeEntry, restored};
use crate::{
    Editor, Result,
    error::{invalid, named},
    space::Bounds,
};

pub(super) fn apply(model: &mut Model, document: &Document) -> Result<()> {
    let nodes = (0..document.nodes.len()).map(|position| node(model, document, position).item(position));
    let nodes: Vec<Node> = nodes.collect::<Result<_>>().within("nodes")?;
    let old_dummies = std::mem::take(&mut model.dummies);
    // A file may already have dummies on nodes that are missing or disabled. Those stay as they are.
    let holders = old_dummies.iter().flat_map(|dummy| [dummy.parent_node_index, dummy.attach_node_index]);
    let tolerated: HashSet<i16> = holders.filter(|&node| check_holder(&model.nodes, node).is_err()).collect();
    if format!("{nodes:?}") != format!("{:?}", model.nodes) {
        Editor::unposed(model).set_nodes(nodes)?;
    }
    for (index, entry) in document.dummies.iter().enumerate() {
        let dummy: Dummy = restored(entry, old_dummies.get(index));
        for (key, node) in
            [("parent_node_index", dummy.parent_node_index), ("attach_node_index", dummy.attach_node_index)]
        {
            if !tolerated.contains(&node) {
                check_holder(&model.nodes, node).within(key).item(index).within("dummies")?;
            }
        }
        model.dummies.push(dummy);
    }
    Ok(())
}

/// Gives the nodes the bounds that their entries state. The others' bounds follow the geometry.
pub(super) fn apply_bounds(model: &mut Model, entries: &[NodeEntry]) {
    for (entry, node) in entries.iter().zip(&mut model.nodes) {
        entry.minimum_bounds.inspect(|corner| corner.restore(&mut node.minimum_bounds));
        entry.maximum_bounds.inspect(|corner| corner.restore(&mut node.maximum_bounds));
    }
}

fn node(model: &Model, document: &Document, position: usize) -> Result<Node> {
    let entry = &document.nodes[position];
    let old = model.nodes.get(position);
    if let Some(index) = entry.index.filter(|&index| index != position) {
        let error =
            invalid(format_args!("node {index} is in place {position}, but nodes can only be added at the end"));
        return Err(error).within("index");
    }
    // A new node is already there when the dump is applied a second time.
    let is_place_taken = match &document.model {
        Some(identity) => position < identity.node_count,
        None => old.is_some_and(|old| old.name != entry.name.as_str()),
    };
    if entry.index.is_none() && is_place_taken {
        return Err(invalid("a new node goes after all the others"));
    }
    let Bounds { minimum, maximum } = Bounds::EMPTY;
    let new = Node { minimum_bounds: minimum.into(), maximum_bounds: maximum.into(), ..Node::default() };
    let old = old.unwrap_or(&new);
    let node = restored(entry, Some(old));
    let is_finite =
        |node: &Node| [node.translation, node.rotation, node.scale].as_flattened().iter().all(|it| it.is_finite());
    if is_finite(old) && !is_finite(&node) {
        return Err(invalid("its translation, rotation and scale must be finite"));
    }
    Ok(node)
}

/// Whether a dummy may name this node.
fn check_holder(nodes: &[Node], index: i16) -> Result<()> {
    match named(nodes, index) {
        None if index != -1 => Err(invalid(format_args!("node {index} does not exist"))),
        Some(node) if node.flags.disabled() => {
            Err(invalid(format_args!("node {index} is disabled, so it cannot have a dummy")))
        }
        _ => Ok(()),
    }
}
