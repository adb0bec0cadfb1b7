use std::collections::HashMap;

use flver2::{Model, Node, NodeFlags};

use super::{
    Editor,
    links::NONE,
    meshes::widen_default,
    nodes::{placement, renumber_nodes},
};
use crate::{
    Result,
    check::has_stale_palette,
    error::{invalid, named},
    space::parents_first,
    vertices::layout_index,
};

impl Editor<'_> {
    /// Adds everything that another model has, so that each of its material, layout and node indices still names
    /// the same thing.
    ///
    /// A node with the same name, transform and parent in both is one node afterwards, so parts made for one
    /// skeleton share it. Bone indices widen to 16 bits when they must.
    ///
    /// # Errors
    /// If the models differ in version, byte order or kind, or a static vertex's node no longer fits its normal's W.
    pub fn merge(&mut self, mut other: Model) -> Result<()> {
        let kind = |model: &Model| {
            let order = if model.is_big_endian() { "big-endian" } else { "little-endian" };
            format!("{order} version {:#X}{}", model.version, if model.is_speedtree() { " SpeedTree" } else { "" })
        };
        if kind(self.model) != kind(&other) {
            return Err(invalid(format_args!(
                "a {} model cannot be merged into a {} one",
                kind(&other),
                kind(self.model)
            )));
        }
        let (nodes, new_index) = joined_nodes(&self.model.nodes, &other.nodes)?;
        for mesh in 0..other.meshes.len() {
            if has_stale_palette(&other, &other.meshes[mesh]) {
                other.meshes[mesh].bone_palette.clear();
            }
        }
        renumber_nodes(&mut other, &|node| new_index.get(node).copied().unwrap_or(node.max(nodes.len())))?;
        self.replace_nodes(nodes)?;
        self.before_geometry_changes();

        let model = &mut *self.model;
        widen_default(model, other.default_index_width.into());
        widen_default(&mut other, model.default_index_width.into());
        let (first_material, first_gx_item) = (model.materials.len() as u32, model.gx_items.len());
        let materials = first_material + other.materials.len() as u32;
        for mesh in model.meshes.iter_mut().filter(|mesh| mesh.material_index >= first_material) {
            mesh.material_index = mesh.material_index.max(materials);
        }
        let layouts: Vec<u32> = other.buffer_layouts.into_iter().map(|layout| layout_index(model, layout)).collect();
        for mut mesh in other.meshes {
            mesh.material_index = mesh.material_index.saturating_add(first_material);
            for buffer in &mut mesh.vertex_buffers {
                buffer.layout_index = named(&layouts, buffer.layout_index).copied().unwrap_or(u32::MAX);
            }
            model.meshes.push(mesh);
        }
        for mut material in other.materials {
            material.material_index = material.material_index.saturating_add(first_material);
            material.gx_list = material.gx_list.map(|start| start + first_gx_item);
            model.materials.push(material);
        }
        model.gx_items.append(&mut other.gx_items);
        model.dummies.append(&mut other.dummies);
        Ok(())
    }
}

/// `ours` and then those of `theirs` that it lacks, and the index there of each of `theirs`.
fn joined_nodes(ours: &[Node], theirs: &[Node]) -> Result<(Vec<Node>, Vec<usize>)> {
    let identity = |node: &Node, parent: i16| (node.name.clone(), parent, placement(node));
    let mut unmatched: HashMap<_, _> =
        ours.iter().enumerate().rev().map(|(index, node)| (identity(node, node.parent), index)).collect();
    let (mut nodes, mut new_index) = (ours.to_vec(), vec![0; theirs.len()]);
    for index in parents_first(theirs)? {
        let node = &theirs[index];
        let parent = named(&new_index, node.parent).map_or(NONE, |&parent| parent as i16);
        new_index[index] = unmatched.remove(&identity(node, parent)).unwrap_or(nodes.len());
        match nodes.get_mut(new_index[index]) {
            Some(same) => {
                let is_disabled = same.flags.disabled() && node.flags.disabled();
                same.flags = NodeFlags(same.flags.0 | node.flags.0).with_disabled(is_disabled);
            }
            None => nodes.push(Node { parent, ..node.clone() }),
        }
    }
    Ok((nodes, new_index))
}
