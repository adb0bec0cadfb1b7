//! What ties a dump to its model, so that another model refuses it.

use std::collections::HashSet;

use flver2::{Mesh, Model, Semantic};
use layoutc_runtime::Context;
use serde::{Deserialize, Serialize};
use twox_hash::XxHash3_64;

use super::document::{Document, MeshEntry};
use crate::{Result, error::invalid, vertices::Streams};

/// The model that a dump was made from.
#[derive(Serialize, Deserialize)]
#[serde(deny_unknown_fields)]
pub(super) struct Identity {
    /// Its file name with no extension, which may be empty.
    pub name: String,
    /// Of the whole file.
    pub hash: String,
    /// The nodes past these were added by an earlier `apply`.
    pub node_count: usize,
    /// Of each mesh's shape, which no edit of a dump changes.
    pub mesh_hashes: Vec<String>,
}

impl Identity {
    pub fn of(model: &Model, name: &str, file: &[u8]) -> Self {
        let mesh_hashes = model.meshes.iter().map(|mesh| mesh_hash(model, mesh)).collect();
        Self { name: name.to_owned(), hash: hash(file), node_count: model.nodes.len(), mesh_hashes }
    }

    /// Checks that the `current` model is the very file that was dumped, or is that model after an edit.
    pub fn check_same_model(&self, document: &Document, model: &Model, current: &Self) -> Result<()> {
        let why = if self.hash == current.hash {
            return Ok(());
        } else if self.name.is_empty() || self.name.to_lowercase() != current.name.to_lowercase() {
            "this one has another name and other content"
        } else if model.meshes.is_empty() && !has_most_names(document, model) {
            // Every game has a skeleton called c0000, with no mesh to tell it by.
            "this one has other nodes"
        } else {
            return Ok(());
        };
        Err(self.mismatch(why)).within("model")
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

    fn mismatch(&self, why: &str) -> crate::Error {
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

/// Whether at least half of the model's nodes have their names in the dump.
pub(super) fn has_most_names(document: &Document, model: &Model) -> bool {
    let pairs = document.nodes.iter().zip(&model.nodes);
    pairs.filter(|(entry, node)| node.name == entry.name.as_str()).count() >= model.nodes.len().div_ceil(2)
}
