//! What ties a dump to its model, so that another model refuses it.

use std::collections::HashSet;

use flver2::{Mesh, Model, Semantic};
use layoutc_runtime::Context;
use serde::{Deserialize, Serialize};
use twox_hash::XxHash3_64;

use super::document::{Document, MeshEntry, NodeEntry};
use crate::{Result, error::invalid, space::Bounds, vertices::Streams};

/// The model that a dump was made from.
#[derive(Serialize, Deserialize)]
#[serde(deny_unknown_fields)]
pub(super) struct Identity {
    /// Its file name with no extension, which may be empty.
    pub name: String,
    /// Of the whole file.
    pub hash: String,
    /// Of each mesh's shape, which no edit of a dump changes.
    pub mesh_hashes: Vec<String>,
}

impl Identity {
    pub fn of(model: &Model, name: &str, file: &[u8]) -> Self {
        let mesh_hashes = model.meshes.iter().map(|mesh| mesh_hash(model, mesh)).collect();
        Self { name: name.to_owned(), hash: hash(file), mesh_hashes }
    }

    /// Whether `other` is this very file, or has its name and so is the same model after an edit.
    pub fn is_same_model(&self, other: &Self) -> bool {
        self.hash == other.hash || !self.name.is_empty() && self.name.to_lowercase() == other.name.to_lowercase()
    }

    /// Where each entry's mesh is in the `current` model. An earlier `apply` may have removed others.
    ///
    /// # Errors
    /// If the current model has a mesh that this one had not, or lacks one of the entries.
    pub fn find_meshes(&self, entries: &[MeshEntry], current: &Self) -> Result<Vec<usize>> {
        let known: HashSet<&String> = self.mesh_hashes.iter().collect();
        if !current.mesh_hashes.iter().all(|hash| known.contains(hash)) {
            return Err(self.mismatch("this model has other meshes")).within("model");
        }
        let has_all = current.mesh_hashes == self.mesh_hashes;
        let mut candidates = current.mesh_hashes.iter().enumerate();
        let mut least = 0;
        let mut find = |index: usize| {
            let Some(hash) = self.mesh_hashes.get(index).filter(|_| index >= least) else {
                return Err(invalid("meshes can be removed, but not added, copied or reordered"));
            };
            least = index + 1;
            let found = candidates.find(|&(position, other)| if has_all { position == index } else { other == hash });
            found.map(|(position, _)| position).ok_or_else(|| self.mismatch("this model does not have that mesh"))
        };
        let positions = entries.iter().enumerate().map(|(nth, entry)| find(entry.index).within("index").item(nth));
        positions.collect::<Result<_>>().within("meshes")
    }

    pub fn mismatch(&self, why: &str) -> crate::Error {
        let name = if self.name.is_empty() { String::new() } else { format!(", {}", self.name) };
        invalid(format_args!("the dump is of another model{name}: {why}; dump this one, and copy the edits there"))
    }
}

fn hash(bytes: &[u8]) -> String {
    format!("{:016x}", XxHash3_64::oneshot(bytes))
}

/// The version, the indices and the stored positions. Bone indices are left out, since adding a node can change them.
fn mesh_hash(model: &Model, mesh: &Mesh) -> String {
    let vertices =
        Streams::of(model, mesh).and_then(|it| it.decode_where(|member| member.semantic == Semantic::POSITION));
    let positions = vertices.iter().flat_map(|it| it.all(Semantic::POSITION)).flat_map(|values| values.iter::<3>());
    let indices = mesh.face_sets.iter().flat_map(|set| set.indices.iter().copied());
    let words = [model.version].into_iter().chain(indices).chain(positions.flatten().map(f32::to_bits));
    hash(&Vec::from_iter(words.flat_map(u32::to_le_bytes)))
}

/// Whether a dump of version 1, which does not say whose it is, looks like one of this model.
///
/// The bounds of nodes tell models apart best, and are seldom edited. A dump that has none of the model's must have all
/// its names. In a model with no bounds, at least half of the nodes must have their names.
pub(super) fn resembles(document: &Document, model: &Model) -> bool {
    let pairs = || document.nodes.iter().zip(&model.nodes);
    let same_names = pairs().filter(|(entry, node)| node.name == entry.name.as_str()).count();
    let has_bounds =
        |(_, node): &(&NodeEntry, &flver2::Node)| !Bounds::new(node.minimum_bounds, node.maximum_bounds).is_empty();
    let mut bounded = pairs().filter(has_bounds).peekable();
    if bounded.peek().is_none() {
        return same_names >= model.nodes.len().div_ceil(2);
    }
    let texts = |name: &str, definition: &str, paths: Vec<&str>| format!("{name} {definition} {paths:?}");
    let ours = model
        .materials
        .iter()
        .map(|it| texts(&it.name, &it.definition, it.textures.iter().map(|it| &*it.path).collect()));
    let theirs = document
        .materials
        .iter()
        .map(|it| texts(&it.name, &it.definition, it.textures.iter().map(|it| &*it.path).collect()));
    bounded.any(|(entry, node)| {
        (entry.minimum_bounds, entry.maximum_bounds) == (Some(node.minimum_bounds), Some(node.maximum_bounds))
    }) || same_names == model.nodes.len() && ours.eq(theirs)
}
