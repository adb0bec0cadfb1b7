use flver::{
    faces,
    flver2::{MemberType, Model, Semantic},
    glam::Vec3,
    gltf, samples,
};
use serde_json::{Value, json};

use crate::{assert_near, assert_says, vertices_of};

struct Glb {
    json: Value,
    binary: Vec<u8>,
    warnings: Vec<String>,
}

impl Glb {
    fn of(model: &Model, level: u32) -> Self {
        let gltf::Export { glb, warnings } = gltf::export(model, level).unwrap();
        let end = 20 + u32::from_le_bytes(glb[12..16].try_into().unwrap()) as usize;
        Self {
            json: serde_json::from_slice(&glb[20..end]).unwrap(),
            binary: glb.get(end + 8..).unwrap_or_default().to_vec(),
            warnings,
        }
    }

    /// The numbers of a mesh's attribute, or its indices.
    fn numbers(&self, mesh: usize, name: &str) -> Vec<f32> {
        let primitive = &self.json["meshes"][mesh]["primitives"][0];
        let accessor = primitive.get(name).unwrap_or(&primitive["attributes"][name]).as_u64().unwrap() as usize;
        let [start, len] =
            ["byteOffset", "byteLength"].map(|key| self.json["bufferViews"][accessor][key].as_u64().unwrap() as usize);
        let bytes = &self.binary[start..start + len];
        match self.json["accessors"][accessor]["componentType"].as_u64() {
            Some(5123) => bytes.as_chunks().0.iter().map(|&it| u16::from_le_bytes(it).into()).collect(),
            _ => bytes.as_chunks().0.iter().map(|&it| f32::from_le_bytes(it)).collect(),
        }
    }

    fn mesh_count(&self) -> usize {
        self.json["meshes"].as_array().map_or(0, Vec::len)
    }
}

/// A banner with every kind of bad number, which the validator is also given.
pub fn spoiled() -> Model {
    let mut model = samples::skinned();
    let mut vertices = vertices_of(&model, 0).with(Semantic::UV, MemberType::FLOAT3, vec![[f32::NAN; 3]; 18]);
    vertices = vertices.with(Semantic::COLOUR, MemberType::FLOAT4, vec![[2.0f32; 4]; 18]);
    vertices.first_mut(Semantic::POSITION).unwrap().floats_mut().unwrap()[0] = [f32::NAN, f32::INFINITY, 0.0];
    vertices.first_mut(Semantic::NORMAL).unwrap().floats_mut().unwrap()[1] = [0.0; 4];
    let weights = vertices.first_mut(Semantic::BONE_WEIGHTS).unwrap().floats_mut().unwrap();
    weights[1..4].copy_from_slice(&[[0.0; 4], [0.2, 0.2, 0.2, 0.2], [1.0, 1.0, 0.0, 0.0]]);
    vertices.first_mut(Semantic::BONE_INDICES).unwrap().integers_mut().unwrap()[12] = 99;
    vertices.store(&mut model, 0).unwrap();
    model.meshes[0].face_sets[0].indices[10] = 999;
    model.meshes[1].vertex_buffers[0].layout_index = 9;
    model.meshes[0].material_index = 9;
    model.nodes.push(flver::flver2::Node { rotation: [f32::NAN; 3], ..Default::default() });
    model.nodes.push(flver::flver2::Node { scale: [0.0; 3], ..Default::default() });
    model.dummies[0].position[0] = f32::NAN;
    model
}

#[test]
fn a_static_mesh_is_posed_reflected_and_counter_clockwise() {
    let glb = Glb::of(&samples::plain(), 0);
    let [positions, normals] =
        ["POSITION", "NORMAL"].map(|name| Vec::from_iter(glb.numbers(0, name).chunks(3).map(Vec3::from_slice)));
    assert_eq!((positions[1], normals[1]), (Vec3::new(1.0, 0.0, -2.25), Vec3::NEG_Z));
    for triangle in glb.numbers(0, "indices").chunks(3) {
        let [a, b, c] = [0, 1, 2].map(|corner| positions[triangle[corner] as usize]);
        assert!((b - a).cross(c - a).dot(normals[triangle[0] as usize]) > 0.0);
    }
    assert_eq!((glb.numbers(0, "COLOR_0")[0], glb.numbers(0, "TEXCOORD_0")[2]), (1.0, 0.25));
    assert_eq!(glb.json["materials"][0]["extras"]["textures"][0]["path"], "textures\\post_a.tif");
    assert!(glb.warnings.is_empty() && glb.json.get("skins").is_none());
}

#[test]
fn the_tangent_runs_along_u_and_the_bitangent_against_v() {
    // At the post's first vertex U grows towards the second, which is along -Z here, and V grows upwards.
    let glb = Glb::of(&samples::plain(), 0);
    let (normal, tangent) = (Vec3::from_slice(&glb.numbers(0, "NORMAL")), glb.numbers(0, "TANGENT"));
    assert_near(&tangent[..3], &[0.0, 0.0, -1.0]);
    assert_near(&(normal.cross(Vec3::from_slice(&tangent)) * tangent[3]).to_array(), &[0.0, -1.0, 0.0]);
    assert_near(&glb.numbers(0, "_TANGENT_0")[..4], &[0.0, 1.0, 0.0, 1.0]);
}

#[test]
fn a_level_has_its_own_meshes_and_no_motion_blur() {
    let model = samples::skinned();
    let triangles = |level| {
        let glb = Glb::of(&model, level);
        (Vec::from_iter((0..glb.mesh_count()).map(|mesh| glb.numbers(mesh, "indices").len() / 3)), glb.warnings.len())
    };
    assert_eq!([0, 1, 2, 4].map(triangles), [(vec![24, 16], 0), (vec![12, 8], 0), (vec![6], 0), (vec![6], 1)]);
    assert_eq!(Glb::of(&samples::speedtree(), 1).numbers(0, "POSITION")[..3], [0.25, 0.0, 0.0]);
}

#[test]
fn skins_dummies_and_both_sides_of_one_material_are_exported() {
    let mut model = samples::skinned();
    model.meshes[1].material_index = 0;
    let glb = Glb::of(&model, 0);
    assert_eq!(glb.json["skins"][0]["joints"], json!([0, 1, 2, 3]));
    assert_eq!(glb.numbers(0, "JOINTS_0")[24..28], [1.0, 2.0, 0.0, 0.0]);
    assert_near(&glb.numbers(0, "WEIGHTS_0")[24..28], &[0.5, 0.5, 0.0, 0.0]);
    assert_eq!(
        (&glb.json["nodes"][2]["children"], &glb.json["nodes"][5]["name"]),
        (&json!([4, 5]), &json!("dummy 101"))
    );
    let materials = glb.json["materials"].as_array().unwrap().iter().map(|it| json!([it["name"], it["doubleSided"]]));
    assert_eq!(Value::from_iter(materials), json!([["cloth", true], ["cloth", false], ["wood", false]]));
}

#[test]
fn bad_numbers_are_reported_and_do_not_sink_the_export() {
    let glb = Glb::of(&spoiled(), 0);
    for part in [
        "nodes[3]",
        "dummies[0]",
        "meshes[0]: 4 triangles",
        "1 positions",
        "18 texture coordinates",
        "18 colours",
        "meshes[1]: left out",
    ] {
        assert!(glb.warnings.iter().any(|warning| warning.contains(part)), "{part} in {:#?}", glb.warnings);
    }
    assert!(
        ["POSITION", "NORMAL", "TEXCOORD_1", "TEXCOORD_2"]
            .iter()
            .flat_map(|name| glb.numbers(0, name))
            .all(f32::is_finite)
    );
    assert_eq!(glb.numbers(0, "JOINTS_0")[4..16], [5.0, 0.0, 0.0, 0.0, 1.0, 2.0, 0.0, 0.0, 5.0, 2.0, 0.0, 0.0]);
    assert_near(&glb.numbers(0, "WEIGHTS_0")[4..12], &[1.0, 0.0, 0.0, 0.0, 0.25, 0.25, 0.5, 0.0]);
}

#[test]
fn empty_meshes_are_skipped_and_a_cycle_is_an_error() {
    let mut model = samples::plain();
    model.meshes[0].face_sets = vec![faces::list(Vec::new())];
    model.meshes.push(Default::default());
    let glb = Glb::of(&model, 0);
    assert_eq!((glb.mesh_count(), glb.warnings.len()), (0, 0));
    model.nodes[0].parent = 0;
    assert_says(gltf::export(&model, 0), &["ancestor"]);
}
