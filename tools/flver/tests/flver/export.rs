use flver::{
    check, faces,
    flver2::{MemberType, Model, Semantic},
    glam::Vec3,
    gltf::{self, Assets},
    samples,
    vertices::Vertices,
};
use serde_json::{Value, json};

use crate::{assert_near, assert_says, vertices_of};

pub struct Glb {
    pub json: Value,
    binary: Vec<u8>,
    pub warnings: Vec<String>,
}

impl Glb {
    /// An export with no textures, and without the warning that they are missing.
    fn of(model: &Model, level: u32) -> Self {
        let mut glb = Self::with(model, level, Assets::default());
        glb.warnings.retain(|warning| !warning.starts_with("these textures"));
        glb
    }

    pub fn with(model: &Model, level: u32, assets: Assets<'_>) -> Self {
        let gltf::Export { glb, warnings } = gltf::export_with(model, level, assets).unwrap();
        let end = 20 + u32::from_le_bytes(glb[12..16].try_into().unwrap()) as usize;
        Self {
            json: serde_json::from_slice(&glb[20..end]).unwrap(),
            binary: glb.get(end + 8..).unwrap_or_default().to_vec(),
            warnings,
        }
    }

    /// The bytes of the buffer view with this index.
    pub fn view(&self, index: &Value) -> &[u8] {
        let view = &self.json["bufferViews"][index.as_u64().unwrap() as usize];
        let [start, len] = ["byteOffset", "byteLength"].map(|key| view[key].as_u64().unwrap() as usize);
        &self.binary[start..start + len]
    }

    /// The numbers of a mesh's attribute, or its indices.
    fn numbers(&self, mesh: usize, name: &str) -> Vec<f32> {
        let primitive = &self.json["meshes"][mesh]["primitives"][0];
        let accessor = primitive.get(name).unwrap_or(&primitive["attributes"][name]).as_u64().unwrap() as usize;
        let accessor = &self.json["accessors"][accessor];
        let bytes = self.view(&accessor["bufferView"]);
        match accessor["componentType"].as_u64() {
            Some(5123) => bytes.as_chunks().0.iter().map(|&it| u16::from_le_bytes(it).into()).collect(),
            _ => bytes.as_chunks().0.iter().map(|&it| f32::from_le_bytes(it)).collect(),
        }
    }

    fn vectors(&self, name: &str) -> Vec<Vec3> {
        self.numbers(0, name).chunks(3).map(Vec3::from_slice).collect()
    }

    fn assert_counter_clockwise(&self) {
        let [positions, normals] = ["POSITION", "NORMAL"].map(|name| self.vectors(name));
        for triangle in self.numbers(0, "indices").chunks(3) {
            let [a, b, c] = [0, 1, 2].map(|corner| positions[triangle[corner] as usize]);
            assert!((b - a).cross(c - a).dot(normals[triangle[0] as usize]) > 0.0);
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
    assert_eq!((glb.vectors("POSITION")[1], glb.vectors("NORMAL")[1]), (Vec3::new(1.0, 0.0, -2.25), Vec3::NEG_Z));
    glb.assert_counter_clockwise();
    assert!(glb.json["meshes"][0]["primitives"][0]["attributes"].get("COLOR_0").is_none());
    assert_eq!((glb.numbers(0, "_COLOR_0")[0], glb.numbers(0, "TEXCOORD_0")[2]), (1.0, 0.25));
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
    assert_eq!([0, 1, 2, 4].map(triangles), [(vec![24, 16], 0), (vec![12, 8], 0), (vec![6], 2), (vec![6], 3)]);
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
    assert_eq!((glb.mesh_count(), glb.warnings.len()), (0, 2));
    model.nodes[0].parent = 0;
    assert_says(gltf::export(&model, 0), &["ancestor"]);
}

/// A post whose node is mirrored, with a second node so that it is skinned. The validator is also given it.
pub fn mirrored() -> Model {
    let mut model = samples::plain();
    model.nodes[0].scale[0] = -1.0;
    model.nodes.push(Default::default());
    model
}

#[test]
fn a_mirrored_mesh_faces_out_and_is_bound_to_a_joint_that_is_not_mirrored() {
    let glb = Glb::of(&mirrored(), 0);
    glb.assert_counter_clockwise();
    assert_eq!(glb.numbers(0, "TANGENT")[..4], [0.0, 0.0, -1.0, 1.0]);
    assert_eq!((glb.numbers(0, "JOINTS_0")[0], &glb.json["nodes"][0]["children"]), (3.0, &json!([3])));
    assert_eq!(glb.json["nodes"][3]["scale"], json!([-1.0, 1.0, 1.0]));
}

#[test]
fn static_vertices_follow_their_nodes_and_a_skeleton_alone_is_a_skin() {
    let mut model = samples::skinned();
    let mut vertices = vertices_of(&model, 1);
    vertices.first_mut(Semantic::NORMAL).unwrap().floats_mut::<4>().unwrap()[1][3] = 2.0;
    vertices.store(&mut model, 1).unwrap();
    let glb = Glb::of(&model, 0);
    assert_eq!(glb.numbers(1, "JOINTS_0")[..8], [0.0, 0.0, 0.0, 0.0, 2.0, 0.0, 0.0, 0.0]);
    assert_eq!(glb.numbers(1, "WEIGHTS_0")[4..8], [1.0, 0.0, 0.0, 0.0]);
    model.meshes.clear();
    assert_eq!(Glb::of(&model, 0).json["skins"][0]["joints"], json!([0, 1, 2, 3]));
}

#[test]
fn a_palette_is_used_unless_it_cannot_be_the_one_meant() {
    // The middle ring of the banner has bone indices 1 and 2.
    for (version, palette, joints, is_stale) in [
        (0x2001A, vec![2, 0, 1], [0.0, 1.0], false),
        (0x2001A, vec![2, 0], [1.0, 2.0], true),
        (0x20010, vec![2, 0], [0.0, 3.0], false),
        (0x20010, vec![2], [1.0, 2.0], true),
    ] {
        let mut model = Model { version, ..samples::skinned() };
        model.meshes[0].bone_palette = palette;
        let glb = Glb::of(&model, 0);
        assert_eq!(glb.numbers(0, "JOINTS_0")[24..26], joints);
        assert_eq!([glb.warnings.len(), check::oddities(&model).len()], [usize::from(is_stale); 2]);
    }
}

#[test]
fn a_mesh_that_vanishes_is_a_warning_and_an_oddity() {
    let mut model = samples::skinned();
    model.meshes[1].face_sets.truncate(1);
    model.meshes[0].face_sets[0].indices.fill(0);
    assert_eq!(Glb::of(&model, 0).warnings, ["meshes[0]: left out: it has only degenerate triangles at level 0"]);
    assert_eq!(
        Glb::of(&model, 1).warnings,
        ["meshes[1]: left out: it has no level 1, so the game does not draw it there"]
    );
    let oddities = check::oddities(&model).into_iter().map(|oddity| (oddity.mesh, oddity.kind));
    assert_eq!(Vec::from_iter(oddities), [(0, "only degenerate triangles"), (1, "missing levels of detail")]);

    model.meshes[0].face_sets.iter_mut().for_each(|set| set.indices.clear());
    model.meshes[1].face_sets.clear();
    assert_eq!(
        Glb::of(&model, 0).warnings,
        ["meshes[0]: left out: it has no triangles at level 0", "meshes[1]: left out: it has no triangles"]
    );
    let oddities = check::oddities(&model).into_iter().map(|oddity| (oddity.mesh, oddity.kind));
    assert_eq!(Vec::from_iter(oddities), [(0, "no triangles"), (1, "no triangles")]);
}

#[test]
fn an_attribute_of_an_unknown_type_costs_only_itself() {
    let mut model = samples::plain();
    let colour = model.buffer_layouts[0].members.iter_mut().find(|member| member.semantic == Semantic::COLOUR);
    colour.unwrap().member_type = MemberType(0x77);
    let (glb, whole) = (Glb::of(&model, 0), Glb::of(&samples::plain(), 0));
    assert!(["POSITION", "NORMAL", "TEXCOORD_0"].iter().all(|name| glb.numbers(0, name) == whole.numbers(0, name)));
    assert_eq!(glb.warnings, ["meshes[0]: colour 0 as an unknown type (0x77) has no known encoding, and is left out"]);
    assert_eq!(Vec::from_iter(check::faults(&model).iter().map(flver::Error::kind)), [flver::ErrorKind::Unsupported]);
}

#[test]
fn a_speedtree_tangent_keeps_its_direction_and_its_sign() {
    let mut model = samples::speedtree();
    let mut vertices = vertices_of(&model, 0);
    vertices.attributes[1].values.floats_mut::<4>().unwrap()[1][3] = 0.0;
    vertices.store(&mut model, 0).unwrap();
    let glb = Glb::of(&model, 0);
    let (tangents, stored) = (glb.numbers(0, "TANGENT"), glb.numbers(0, "_TANGENT_0"));
    assert!(tangents[2] < -0.99);
    assert_eq!([tangents[3], tangents[7], stored[3], stored[7]], [-1.0, 1.0, 1.0, -1.0]);
}

#[test]
fn a_stored_tangent_that_does_not_fit_the_uvs_is_passed_over() {
    let flat = Vertices::new(vec![[0.0; 3], [1.0, 0.0, 0.0], [0.0, 1.0, 0.0]])
        .with_normals(&[[0.0, 0.0, -1.0]; 3], 0)
        .with_uvs(vec![[0.0; 2], [1.0, 0.0], [0.0, 1.0]])
        .with_tangents(vec![[1.0, 0.0, 0.0, 1.0]; 3]);
    let tilted = flat.clone().with(Semantic::TANGENT, MemberType::FLOAT4, vec![[0.6, 0.8, 0.0, 1.0]; 3]);
    for (vertices, expected) in [(flat, [1.0, 0.0, 0.0, -1.0]), (tilted, [0.8, -0.6, 0.0, -1.0])] {
        let glb = Glb::of(&crate::model_of(0x2001A, vertices, vec![faces::list(vec![[0, 1, 2]])]), 0);
        assert_near(&glb.numbers(0, "TANGENT")[..4], &expected);
    }
}
