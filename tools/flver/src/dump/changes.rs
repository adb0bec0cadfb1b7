//! What an edit changed, in lines for a person.

use layoutc_files::yaml::{self, Value};

use super::{document::Document, to_value};

/// Compares the dumps of a model from before and after an edit. `kept_meshes` has each mesh's old index.
///
/// Meshes and their materials go by their old numbers, so that a move within a list is no change to a mesh.
pub(super) fn between(mut before: Document, mut after: Document, kept_meshes: &[usize]) -> Vec<String> {
    // A material's index is only its position, and would hide which material it is.
    before.materials.iter_mut().chain(&mut after.materials).for_each(|entry| entry.index = None);
    let materials = |document: &Document| Vec::from_iter(document.materials.iter().map(to_value));
    let origins = yaml::origins(&materials(&before), &materials(&after));
    let mut renumbered = to_value(&after);
    for (position, (mesh, &old_index)) in after.meshes.iter().flatten().zip(kept_meshes).enumerate() {
        let entry = &mut renumbered["meshes"][position];
        entry["index"] = old_index.into();
        entry["material"] = match origins.get(mesh.material) {
            Some(&Some(old_material)) => Value::from(old_material),
            Some(None) => format!("the added materials[{}]", mesh.material).into(),
            None => mesh.material.into(),
        };
    }
    yaml::changes(&to_value(&before), &renumbered)
}
