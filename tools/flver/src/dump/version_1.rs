//! The checks on a dump of version 1, which does not say whose it is or where it ends.

use std::collections::HashSet;

use flver2::{Dummy, Model, Node};
use layoutc_files::yaml::END_KEY;
use layoutc_runtime::Context;

use super::{
    document::{Document, DummyEntry, NodeEntry, restored},
    identity::has_most_names,
};
use crate::{Result, error::invalid};

/// Refuses a dump that seems to be of another model.
///
/// The bounds of nodes tell models apart best, and are seldom edited. So a dump with the model's bounds may differ in
/// anything else, and a dump with other bounds in little else.
pub(super) fn check_model(document: &Document, model: &Model) -> Result<()> {
    let pairs = || document.nodes.iter().zip(&model.nodes);
    let boxed = Vec::from_iter(
        pairs().filter(|(entry, node)| has_extent(stated_box(entry, node)) || has_extent(stored_box(node))),
    );
    let resized =
        Vec::from_iter(boxed.iter().filter(|(entry, node)| bits(stated_box(entry, node)) != bits(stored_box(node))));
    let is_this_model = if boxed.is_empty() {
        has_most_names(document, model)
    } else if resized.is_empty() {
        true
    } else {
        let material_names: HashSet<&str> = document.materials.iter().map(|entry| entry.name.as_str()).collect();
        pairs().all(|(entry, node)| node.name == entry.name.as_str())
            && resized.iter().all(|(entry, node)| has_same_transform(entry, node))
            && model.materials.iter().all(|material| material_names.contains(&*material.name))
    };
    if is_this_model {
        return Ok(());
    }
    let error =
        invalid("the dump seems to be of another model, whose nodes differ; dump this one, and copy the edits there");
    Err(error).within("nodes")
}

/// Refuses a dump that may be cut short between two dummies, which come last. Removing the last dummies on purpose
/// looks the same, so that takes the last line of a newer dump.
pub(super) fn check_end(document: &Document, model: &Model) -> Result<()> {
    let (entries, dummies) = (&document.dummies, &model.dummies);
    let (Some(last_entry), Some(last_dummy)) = (entries.last(), dummies.last()) else { return Ok(()) };
    let shows = |entry: &DummyEntry, dummy: &Dummy| restored(entry, Some(dummy)) == *dummy;
    let stops_early =
        !shows(last_entry, last_dummy) || entries.iter().zip(dummies).all(|(entry, dummy)| shows(entry, dummy));
    if document.end_of_dump.is_none() && entries.len() < dummies.len() && stops_early {
        let error = invalid(format_args!(
            "the file may be cut short, since it ends after {} of {} dummies; to remove the others, add the last line \
             `{END_KEY}: true`",
            entries.len(),
            dummies.len()
        ));
        return Err(error).item(entries.len() - 1).within("dummies");
    }
    Ok(())
}

/// The minimum and the maximum corner.
type Corners = [[f32; 3]; 2];

fn stored_box(node: &Node) -> Corners {
    [node.minimum_bounds, node.maximum_bounds]
}

fn stated_box(entry: &NodeEntry, node: &Node) -> Corners {
    [entry.minimum_bounds.unwrap_or(node.minimum_bounds), entry.maximum_bounds.unwrap_or(node.maximum_bounds)]
}

/// Nodes with no vertices have an empty box or a point, which is the same in every model.
fn has_extent([minimum, maximum]: Corners) -> bool {
    minimum.iter().zip(&maximum).any(|(low, high)| low < high)
}

fn has_same_transform(entry: &NodeEntry, node: &Node) -> bool {
    bits([entry.translation, entry.rotation, entry.scale]) == bits([node.translation, node.rotation, node.scale])
}

/// Unlike floats, their bits are always equal to themselves.
fn bits<const N: usize>(vectors: [[f32; 3]; N]) -> [[u32; 3]; N] {
    vectors.map(|vector| vector.map(f32::to_bits))
}
