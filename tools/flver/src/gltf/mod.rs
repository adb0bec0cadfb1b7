//! Export as binary glTF 2.0.

mod buffer;
mod primitive;
mod skin;

use std::collections::HashMap;

use flver2::{Dummy, Material, Model, Node};
use glam::{Quat, Vec3};
use serde_json::{Value, json};

use crate::{
    Result,
    error::{named, over_limit},
    lod,
    space::{Pose, right_handed, right_handed_rotation, rotation},
};
use buffer::Buffer;
use skin::Skin;

/// The most arrays in an export. Meshes can share their buffers, and each is written out for itself.
pub const ARRAY_LIMIT: usize = 100_000;

/// An exported model.
#[derive(Clone, Debug)]
pub struct Export {
    /// The `.glb` file.
    pub glb: Vec<u8>,
    /// What was left out or mended, a line each.
    pub warnings: Vec<String>,
}

/// Exports the meshes that a model draws at a level of detail, with its nodes, dummies and materials.
///
/// The frame is right-handed. Static meshes are posed, and dynamic ones skinned to the nodes. Textures are named in
/// each material's extras. A mesh that cannot be decoded is left out and bad numbers are mended, with a warning.
///
/// # Errors
/// If the nodes have a cycle, or the result is too large for the format or for [`ARRAY_LIMIT`].
pub fn export(model: &Model, level: u32) -> Result<Export> {
    let pose = Pose::of(model)?;
    let mut scene = Scene {
        model,
        skin: Skin::of(&pose),
        pose,
        buffer: Buffer::default(),
        materials: Materials::default(),
        warnings: Vec::new(),
    };
    let drawn = lod::drawn_level(model, level).unwrap_or(level);
    if drawn != level {
        scene.warnings.push(format!("the model has no level {level}, so this is level {drawn}, its coarsest"));
    }
    let mut nodes = scene.tree();
    let (root, mut meshes, mut is_skinned) = (model.nodes.len(), Vec::new(), false);
    let mut scene_nodes = vec![root];
    for (index, mesh) in model.meshes.iter().enumerate() {
        let Some(primitive) = scene.primitive(index, mesh, drawn) else { continue };
        if scene.buffer.accessors.len() > ARRAY_LIMIT {
            return Err(over_limit(format_args!("its meshes have more than {ARRAY_LIMIT} attributes and index lists")));
        }
        // Any number of meshes can share a material, so only the start of its name is repeated.
        let material = named(&model.materials, mesh.material_index);
        let name = material
            .map_or_else(|| format!("mesh {index}"), |material| format!("mesh {index} {:.100}", &*material.name));
        let mut node = json!({ "name": name, "mesh": meshes.len() });
        if primitive["attributes"].get("JOINTS_0").is_some() {
            (node["skin"], is_skinned) = (json!(0), true);
        }
        meshes.push(json!({ "name": name, "primitives": [primitive] }));
        scene_nodes.push(nodes.len());
        nodes.push(node);
    }
    let skins = Vec::from_iter(is_skinned.then(|| scene.skin.write(&mut scene.buffer)));
    let Scene { buffer, materials, warnings, .. } = scene;
    let document = json!({
        "asset": { "version": "2.0", "generator": concat!("flver ", env!("CARGO_PKG_VERSION")) },
        "scene": 0,
        "scenes": [{ "nodes": scene_nodes }],
    });
    let lists = [("nodes", nodes), ("meshes", meshes), ("skins", skins), ("materials", materials.finish(model))];
    Ok(Export { glb: buffer.into_glb(document, lists)?, warnings })
}

struct Scene<'m> {
    model: &'m Model,
    pose: Pose,
    skin: Skin,
    buffer: Buffer,
    materials: Materials,
    warnings: Vec<String>,
}

impl Scene<'_> {
    /// The model's nodes under their own indices, then one root above them all, then the dummies.
    fn tree(&mut self) -> Vec<Value> {
        let Model { nodes, dummies, .. } = self.model;
        let root = nodes.len();
        let mut children = vec![Vec::new(); root + 1];
        let parents = nodes.iter().map(|node| node.parent).zip(0..);
        for (parent, child) in parents.chain(dummies.iter().map(|dummy| dummy.parent_node_index).zip(root + 1..)) {
            children[usize::try_from(parent).map_or(root, |parent| parent.min(root))].push(child);
        }
        let mut tree: Vec<Value> = nodes.iter().enumerate().map(|(index, node)| self.node(index, node)).collect();
        tree.push(json!({ "name": "model" }));
        for (node, children) in tree.iter_mut().zip(children).filter(|(_, children)| !children.is_empty()) {
            node["children"] = json!(children);
        }
        tree.extend(dummies.iter().enumerate().map(|(index, dummy)| self.dummy(index, dummy)));
        tree
    }

    fn node(&mut self, index: usize, node: &Node) -> Value {
        if ![node.translation, node.rotation, node.scale].as_flattened().iter().all(|number| number.is_finite()) {
            self.warnings.push(format!("nodes[{index}]: its transform is not finite, and is left out"));
            return json!({ "name": &*node.name });
        }
        json!({
            "name": &*node.name,
            "translation": right_handed(node.translation),
            "rotation": right_handed_rotation(rotation(node)).normalize().to_array(),
            "scale": node.scale,
        })
    }

    /// A dummy is an empty node whose -Z is its forward direction.
    fn dummy(&mut self, index: usize, dummy: &Dummy) -> Value {
        let mut node = json!({
            "name": format!("dummy {}", dummy.reference_id),
            "extras": { "reference_id": dummy.reference_id, "attach_node": dummy.attach_node_index },
        });
        let [position, forward, upward] =
            [dummy.position, dummy.forward, dummy.upward].map(|it| Vec3::from(right_handed(it)));
        if position.is_finite() {
            node["translation"] = json!(position.to_array());
        } else {
            self.warnings.push(format!("dummies[{index}]: its position is not finite, and is left out"));
        }
        if let Some(back) = (-forward).try_normalize() {
            let right = upward.cross(back).try_normalize().filter(|_| dummy.use_upward);
            let upright = right.map(|right| Quat::from_mat3(&glam::Mat3::from_cols(right, back.cross(right), back)));
            node["rotation"] = json!(upright.unwrap_or(Quat::from_rotation_arc(Vec3::Z, back)).normalize().to_array());
        }
        node
    }
}

/// Sidedness belongs to a mesh here and to a material in glTF, so a material that is used both ways is written twice.
#[derive(Default)]
struct Materials {
    /// Each material and sidedness, with its index in the export.
    written: HashMap<(u32, bool), usize>,
}

impl Materials {
    fn index(&mut self, material: u32, is_double_sided: bool) -> usize {
        let next = self.written.len();
        *self.written.entry((material, is_double_sided)).or_insert(next)
    }

    /// Those in use, and then the others, so that every texture path is in the export.
    fn finish(mut self, model: &Model) -> Vec<Value> {
        for material in 0..model.materials.len() as u32 {
            if !self.written.contains_key(&(material, true)) {
                self.index(material, false);
            }
        }
        let mut written = Vec::from_iter(self.written);
        written.sort_by_key(|&(_, index)| index);
        written.into_iter().map(|((index, both), _)| material(named(&model.materials, index), both)).collect()
    }
}

fn material(material: Option<&Material>, is_double_sided: bool) -> Value {
    let mut value = json!({ "doubleSided": is_double_sided, "pbrMetallicRoughness": { "metallicFactor": 0 } });
    if let Some(material) = material {
        let textures =
            material.textures.iter().map(|texture| json!({ "kind": &*texture.kind, "path": &*texture.path }));
        value["name"] = json!(&*material.name);
        value["extras"] = json!({ "definition": &*material.definition, "textures": Vec::from_iter(textures) });
    }
    value
}
