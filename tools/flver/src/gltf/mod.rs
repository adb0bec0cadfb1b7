//! Export as binary glTF 2.0.

mod buffer;
mod maps;
mod materials;
mod primitive;
mod skin;
mod tangents;

use std::collections::HashSet;

use flver2::{Dummy, Model, Node};
use glam::{Quat, Vec3};
use serde_json::{Value, json};

use crate::{
    Result,
    error::{named, over_limit},
    lod,
    materials::{Definition, Definitions, Surface},
    space::{Pose, right_handed, right_handed_rotation, rotation},
    textures::Textures,
};
use buffer::Buffer;
use materials::Materials;
use skin::{Skin, TWIN_SCALE};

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

/// The files outside a model that give it its look.
#[derive(Clone, Copy, Debug, Default)]
pub struct Assets<'a> {
    /// The model's file name with no extension, from which textures are [guessed](Definition::guess) as a last resort.
    pub name: &'a str,
    /// The definitions of its materials, which name textures and say what alpha means.
    pub definitions: Option<&'a Definitions>,
    /// Where to look for each texture, in order.
    pub textures: &'a [&'a Textures],
}

/// The [keys](Textures::key) of the textures that an export of this model may embed.
pub fn wanted_textures(model: &Model, name: &str, definitions: Option<&Definitions>) -> HashSet<String> {
    let of_material = |material| {
        let definition = definitions.and_then(|definitions| definitions.find(material).ok()?);
        let definition = definition.or_else(|| Definition::guess(material, name, |_| true));
        let surface = Surface::of(material, definition.as_ref());
        Vec::from_iter(surface.maps.iter().map(|(_, texture)| Textures::key(texture.path)))
    };
    model.materials.iter().flat_map(of_material).collect()
}

/// Exports the meshes that a model draws at a level of detail, with its nodes, dummies and materials, and no image.
///
/// The frame is right-handed. Meshes are in the model's space and skinned to the nodes. Textures are named in each
/// material's extras. A mesh that cannot be decoded is left out and bad numbers are mended, with a warning.
///
/// # Errors
/// If the nodes have a cycle, or the result is too large for the format or for [`ARRAY_LIMIT`].
pub fn export(model: &Model, level: u32) -> Result<Export> {
    export_with(model, level, Assets::default())
}

/// The same, with the textures of each material's [`Surface`] embedded. Those that are missing are one warning.
pub fn export_with(model: &Model, level: u32, assets: Assets<'_>) -> Result<Export> {
    let pose = Pose::of(model)?;
    let mut scene = Scene {
        model,
        skin: Skin::of(&pose),
        pose,
        buffer: Buffer::default(),
        materials: Materials::new(assets),
        warnings: Vec::new(),
    };
    let drawn = lod::drawn_level(model, level).unwrap_or(level);
    if drawn != level {
        scene.warnings.push(format!("the model has no level {level}, so this is level {drawn}, its coarsest"));
    }
    let mut nodes = scene.tree();
    let mut meshes = Vec::new();
    let mut has_skin = scene.skin.is_skeleton();
    let mut scene_nodes = vec![model.nodes.len()];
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
            node["skin"] = json!(0);
            has_skin = true;
        }
        meshes.push(json!({ "name": name, "primitives": [primitive] }));
        scene_nodes.push(nodes.len());
        nodes.push(node);
    }
    let skins = Vec::from_iter(has_skin.then(|| scene.skin.write(&mut scene.buffer)));
    let Scene { mut buffer, materials, mut warnings, .. } = scene;
    let of_materials = materials.write(model, &mut buffer, &mut warnings)?;
    let document = json!({
        "asset": { "version": "2.0", "generator": concat!("flver ", env!("CARGO_PKG_VERSION")) },
        "scene": 0,
        "scenes": [{ "nodes": scene_nodes }],
    });
    let lists = [("nodes", nodes), ("meshes", meshes), ("skins", skins)].into_iter().chain(of_materials);
    Ok(Export { glb: buffer.into_glb(document, lists)?, warnings })
}

struct Scene<'m> {
    model: &'m Model,
    pose: Pose,
    skin: Skin,
    buffer: Buffer,
    materials: Materials<'m>,
    warnings: Vec<String>,
}

impl Scene<'_> {
    /// The model's nodes under their own indices, then one root above them all, the skin's twins, and the dummies.
    fn tree(&mut self) -> Vec<Value> {
        let Model { nodes, dummies, .. } = self.model;
        let root = nodes.len();
        let mut tree: Vec<Value> = nodes.iter().enumerate().map(|(index, node)| self.node(index, node)).collect();
        tree.push(json!({ "name": "model" }));
        let twin = |&node: &usize| json!({ "name": format!("{} unmirrored", &*nodes[node].name), "scale": TWIN_SCALE.to_array() });
        tree.extend(self.skin.mirrored.iter().map(twin));
        tree.extend(dummies.iter().enumerate().map(|(index, dummy)| self.dummy(index, dummy)));

        let or_root = |parent: i16| usize::try_from(parent).map_or(root, |parent| parent.min(root));
        let of_nodes = nodes.iter().map(|node| or_root(node.parent));
        let of_others =
            self.skin.mirrored.iter().copied().chain(dummies.iter().map(|it| or_root(it.parent_node_index)));
        let mut children = vec![Vec::new(); root + 1];
        of_nodes.zip(0..).chain(of_others.zip(root + 1..)).for_each(|(parent, child)| children[parent].push(child));
        for (node, children) in tree.iter_mut().zip(children).filter(|(_, children)| !children.is_empty()) {
            node["children"] = json!(children);
        }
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
