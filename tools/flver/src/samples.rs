//! Small models and containers that are made up, for examples, tests and fuzzing. They hold no game data, and are
//! never evidence.

use std::f32::consts::TAU;

use bnd::{bnd3, bnd4};
use flver2::*;

use crate::{
    Editor, NewMesh, Result, faces,
    space::{Bounds, Pose, header_bounds},
    vertices::Vertices,
};

/// Every sample as a file, with a name for it.
pub fn files() -> Vec<(&'static str, Vec<u8>)> {
    let [plain, skinned, speedtree] = [plain(), skinned(), speedtree()].map(|model| valid(model.to_bytes()));
    let definition = valid(matbin().to_bytes());
    let parts = dcx(bnd4(&[("parts\\banner.flver", &skinned), ("parts\\Cloth.matbin", &definition)]));
    let object = bnd3(&[("obj\\post.flver", &plain), ("obj\\notes.txt", b"A wooden post.")]);
    vec![
        ("banner.flver", skinned),
        ("post.flver", plain),
        ("tree.flver", speedtree),
        ("Cloth.matbin", definition),
        ("banner.partsbnd.dcx", parts),
        ("post.objbnd", object),
    ]
}

/// A model of a version with nothing in it, and the header values that the games' files of that version have.
pub fn empty(version: u32) -> Model {
    let mut model = Model { version, ..Model::default() };
    if version >= 0x20014 {
        model.unknown_68 = 4;
    }
    if version >= 0x2001A {
        model.unknown_5c = [0, 2];
    }
    (model.minimum_bounds, model.maximum_bounds) = (Bounds::EMPTY.minimum.into(), Bounds::EMPTY.maximum.into());
    model
}

/// A post: one static mesh on one node, with one material.
pub fn plain() -> Model {
    post(empty(Model::default().version))
}

/// That post, added to an empty model of any version or byte order.
pub fn post(model: Model) -> Model {
    build(model, |editor| {
        editor.add_nodes(vec![node("post", -1, [1.0, 0.0, 2.0], NodeFlags::default().with_mesh(true))])?;
        let material = editor.add_material(material("wood", "Wood", "post"), Vec::new())?;
        let tube = Tube::new(4, 1);
        let vertices = tube.vertices().with_colours(vec![[1.0; 4]; tube.positions.len()]).with_uvs(tube.uvs.clone());
        let face_sets = vec![faces::list(tube.triangles(1))];
        editor.add_mesh(NewMesh { material, node: Some(0), vertices, face_sets, ..NewMesh::default() }).map(drop)
    })
}

/// A banner on a pole: a skinned, double-sided mesh with two levels and their motion-blur twins, a static mesh, a
/// mesh for a far level only, GX items and dummies.
pub fn skinned() -> Model {
    let mut model = build(empty(Model::default().version), |editor| {
        let (bone, holder) = (NodeFlags::default().with_bone(true), NodeFlags::default().with_mesh(true));
        editor.add_nodes(vec![
            node("pole", -1, [0.0; 3], holder),
            Node { rotation: [0.0, 0.5, 0.25], ..node("hem", 0, [0.0, 1.0, 0.0], bone) },
            node("tip", 1, [0.0, 1.0, 0.0], bone.with_owns_dummy(true)),
        ])?;
        let cloth = editor.add_material(material("cloth", "Cloth", "banner"), gx_items())?;
        let wood = editor.add_material(material("wood", "Wood", "pole"), gx_items().split_off(2))?;

        let tube = Tube::new(6, 2);
        let weights = tube.positions.iter().map(|&[_, y, _]| [1.0 - y / HEIGHT, y / HEIGHT, 0.0, 0.0]).collect();
        let vertices =
            tube.vertices().with_skin(vec![[1, 2, 0, 0]; tube.positions.len()], weights).with_uvs(tube.uvs.clone());
        let set = |level, motion_blur| FaceSet { cull_backfaces: false, ..tube.face_set(level, motion_blur) };
        let face_sets = vec![set(0, false), set(1, false), set(0, true), set(1, true)];
        editor.add_mesh(NewMesh {
            material: cloth,
            node: Some(0),
            dynamic: true,
            vertices,
            face_sets,
            ..NewMesh::default()
        })?;

        for (tube, levels) in [(Tube::new(4, 2), 0..2), (Tube::new(3, 4), 2..3)] {
            let (vertices, face_sets) =
                (tube.vertices().with_uvs(tube.uvs.clone()), levels.map(|level| tube.face_set(level, false)));
            editor.add_mesh(NewMesh {
                material: wood,
                node: Some(0),
                vertices,
                face_sets: face_sets.collect(),
                ..NewMesh::default()
            })?;
        }
        Ok(())
    });
    model.dummies.extend([(100, 0.0), (101, 0.5)].map(|(reference_id, height)| Dummy {
        reference_id,
        position: [0.0, height, 0.0],
        forward: [0.0, 0.0, 0.1],
        upward: [0.0, 0.1, 0.0],
        parent_node_index: 2,
        attach_node_index: 2,
        ..Dummy::default()
    }));
    model
}

/// A tree as SpeedTree stores it: everything in UV members, one more supplied per instance, and a mesh for each level.
pub fn speedtree() -> Model {
    let special_modifier = SPEEDTREE_MODIFIER as u16;
    let header = Model { special_modifier, unknown_68: 5, default_index_width: 16, ..empty(0x20014) };
    let mut model = build(header, |editor| {
        editor.add_nodes(vec![node("tree", -1, [0.0; 3], NodeFlags::default().with_mesh(true))])?;
        let material = editor.add_material(material("bark", "Bark", "tree"), gx_items().split_off(2))?;
        for (level, tube) in [(0, Tube::new(6, 2)), (1, Tube::new(3, 2))] {
            let packed = |directions: Vec<[f32; 3]>| {
                Vec::from_iter(directions.iter().map(|&[x, y, z]| [x, y, z, 1.0].map(|lane| (lane + 1.0) / 2.0)))
            };
            let vertices = Vertices::default()
                .with(Semantic::UV, MemberType::UBYTE4_NORM, packed(tube.normals.clone()))
                .with(
                    Semantic::UV,
                    MemberType::UBYTE4_NORM,
                    packed(tube.normals.iter().map(|&[x, y, z]| [-z, y, x]).collect()),
                )
                .with(
                    Semantic::UV,
                    MemberType::HALF4,
                    Vec::from_iter(tube.positions.iter().map(|&[x, y, z]| [x, y, z, 0.0])),
                )
                .with(Semantic::UV, MemberType::HALF4, Vec::from_iter(tube.uvs.iter().map(|&[u, v]| [u, v, 0.0, 0.0])));
            let face_sets = vec![tube.face_set(level, false)];
            editor.add_mesh(NewMesh { material, node: Some(0), vertices, face_sets, ..NewMesh::default() })?;
        }
        Ok(())
    });
    let (semantic, member_type) = (Semantic::UV, MemberType::FLOAT4);
    let per_instance = LayoutMember {
        speedtree_stream: 1,
        modifier: PER_INSTANCE_MODIFIER as u16,
        semantic,
        member_type,
        semantic_index: 4,
        ..Default::default()
    };
    model.buffer_layouts[0].members.push(per_instance);
    let bounds = valid(Pose::of(&model).and_then(|pose| header_bounds(&model, &pose)));
    model.minimum_bounds = bounds.minimum.into();
    model.maximum_bounds = bounds.maximum.into();
    model
}

/// The definition of the banner's cloth.
pub fn matbin() -> matbin::Model {
    use matbin::{Parameter, ParameterValue, Sampler, ValueType};
    let parameter =
        |name: &str, value_type, value| Parameter { name: name.into(), value_type, value, ..Parameter::default() };
    let sampler = |kind: &str, path: &str| Sampler {
        kind: kind.into(),
        path: path.into(),
        scale: [1.0; 2],
        ..Sampler::default()
    };
    matbin::Model {
        shader_path: "shaders\\Cloth.spx".into(),
        source_path: "materials\\Cloth.matxml".into(),
        parameters: vec![
            parameter("g_Roughness", ValueType::FLOAT, ParameterValue::Float(0.8)),
            parameter("g_CastsShadow", ValueType::BOOLEAN, ParameterValue::Boolean(1)),
            parameter("g_Tint", ValueType::FLOAT3, ParameterValue::LongFloat3([0.9, 0.2, 0.2, 1.0, 1.0])),
        ],
        samplers: vec![
            sampler("Cloth_snp_Texture2D_2_AlbedoMap", "textures\\weave_a.tif"),
            sampler("Cloth_snp_Texture2D_0_NormalMap", "textures\\weave_n.tif"),
            sampler("Cloth_snp_Texture2D_1_MetallicMap", ""),
        ],
        ..matbin::Model::default()
    }
}

/// The definition of the post's wood, which alpha cuts out.
pub fn mtd() -> mtd::Model {
    use mtd::{FixedTexture, Parameter, Texture, Value, ValueKind};
    let parameter = |name: &str, type_name: &str, value| Parameter {
        name: name.into(),
        type_name: type_name.into(),
        value,
        ..Parameter::default()
    };
    let integer = |number| Value { kind: ValueKind::INTEGER, integers: vec![number], ..Value::default() };
    let texture = |kind: &str, path: &str| Texture {
        version: 5,
        kind: kind.into(),
        fixed: FixedTexture { path: path.into(), floats: vec![1.0; 2], ..FixedTexture::default() },
        ..Texture::default()
    };
    mtd::Model {
        shader_path: "shaders\\Wood.spx".into(),
        description: "木".into(),
        parameters: vec![
            parameter("g_BlendMode", "int", integer(mtd::BlendMode::OPAQUE.0)),
            parameter("g_AlphaRef", "int", integer(51)),
            parameter("g_CastsShadow", "bool", Value { booleans: vec![1], ..Value::default() }),
            parameter("g_Tint", "float3", Value { kind: ValueKind::FLOAT, floats: vec![0.5; 3], ..Value::default() }),
        ],
        textures: vec![
            texture("Wood_snp_Texture2D_2_AlbedoMap", "textures\\grain_a.tif"),
            texture("Wood_snp_Texture2D_0_NormalMap", "textures\\grain_n.tif"),
        ],
        ..mtd::Model::default()
    }
}

/// A texture package of these names and DDS files.
pub fn tpf(files: &[(&str, &[u8])]) -> Vec<u8> {
    let texture =
        |&(name, data): &(&str, &[u8])| tpf::Texture { name: name.into(), data: data.into(), ..Default::default() };
    valid(tpf::Model { textures: files.iter().map(texture).collect(), ..Default::default() }.to_bytes())
}

/// A DFLT envelope around a file.
pub fn dcx(content: Vec<u8>) -> Vec<u8> {
    let payload = valid(layoutc_runtime::Packed::new(layoutc_runtime::Codec::Zlib, content));
    valid(dcx::Model { payload, ..dcx::Model::default() }.to_bytes())
}

macro_rules! binder {
    ($binder:ident) => {
        #[doc = concat!("A ", stringify!($binder), " binder of these names and files.")]
        pub fn $binder(files: &[(&str, &[u8])]) -> Vec<u8> {
            let member = |(&(name, content), id): (&(&str, &[u8]), i32)| {
                let mut member = $binder::Member { id, name: name.into(), ..Default::default() };
                valid(member.set_data(content.to_vec()));
                member
            };
            valid(
                $binder::Model { members: files.iter().zip(0..).map(member).collect(), ..Default::default() }
                    .to_bytes(),
            )
        }
    };
}

binder!(bnd3);
binder!(bnd4);

fn valid<T>(outcome: Result<T>) -> T {
    outcome.expect("samples are valid")
}

fn build(mut model: Model, edit: impl FnOnce(&mut Editor<'_>) -> Result<()>) -> Model {
    valid(Editor::new(&mut model).and_then(|mut editor| edit(&mut editor)));
    model
}

fn node(name: &str, parent: i16, translation: [f32; 3], flags: NodeFlags) -> Node {
    let (minimum_bounds, maximum_bounds) = (Bounds::EMPTY.minimum.into(), Bounds::EMPTY.maximum.into());
    Node { name: name.into(), parent, translation, flags, minimum_bounds, maximum_bounds, ..Node::default() }
}

fn material(name: &str, family: &str, texture: &str) -> Material {
    let binding = |slot: &str, path: String, tiling| TextureBinding {
        kind: format!("{family}_snp_Texture2D_{slot}").into(),
        path: path.into(),
        u_tiling: tiling,
        v_tiling: tiling,
        ..TextureBinding::default()
    };
    let albedo = binding("2_AlbedoMap", format!("textures\\{texture}_a.tif"), Tiling::REPEAT);
    let textures = vec![albedo, binding("0_NormalMap", String::new(), Tiling::NONE)];
    Material {
        name: name.into(),
        definition: format!("materials\\{family}.matxml").into(),
        textures,
        ..Material::default()
    }
}

fn gx_items() -> Vec<GxItem> {
    let entry = |item_id, value_type, value| GxmdEntry { item_id, value_type, value, ..GxmdEntry::default() };
    let entries = vec![
        entry(237, GxmdType::FLOAT, GxmdEntryValue::Float(0.5)),
        entry(237, GxmdType::FLAG, GxmdEntryValue::Flag(1)),
        entry(12, GxmdType::FLOAT2, GxmdEntryValue::Float2([2.0, 4.0])),
    ];
    let item = |identifier: &[u8; 4], version, payload| GxItem {
        identifier: *identifier,
        version,
        payload,
        ..GxItem::default()
    };
    vec![
        item(b"GXMD", 123, GxItemPayload::Gxmd(Gxmd { entries, ..Gxmd::default() })),
        item(b"GX03", 100, GxItemPayload::Emissive(GxEmissive { intensity: 1.0, ..GxEmissive::default() })),
        item(b"GX00", 102, GxItemPayload::Gx00102(Default::default())),
    ]
}

const HEIGHT: f32 = 2.0;

/// An upright tube, as rings of vertices.
struct Tube {
    sides: u32,
    storeys: u32,
    positions: Vec<[f32; 3]>,
    normals: Vec<[f32; 3]>,
    uvs: Vec<[f32; 2]>,
}

impl Tube {
    fn new(sides: u32, storeys: u32) -> Self {
        let grid = (0..=storeys)
            .flat_map(|ring| (0..sides).map(move |side| [side as f32 / sides as f32, ring as f32 / storeys as f32]));
        let uvs = Vec::from_iter(grid);
        // Rounding keeps the samples' bytes the same with any library's sine.
        let rounded = |lane: f32| (lane * 256.0).round() / 256.0 + 0.0;
        let normals = Vec::from_iter(uvs.iter().map(|&[u, _]| [(u * TAU).cos(), 0.0, (u * TAU).sin()].map(rounded)));
        let positions = normals.iter().zip(&uvs).map(|(&[x, _, z], &[_, v])| [x / 4.0, v * HEIGHT, z / 4.0]).collect();
        Self { sides, storeys, positions, normals, uvs }
    }

    fn vertices(&self) -> Vertices {
        let tangents = vec![[0.0, 1.0, 0.0, 1.0]; self.normals.len()];
        Vertices::new(self.positions.clone()).with_normals(&self.normals, 0).with_tangents(tangents)
    }

    /// The triangles between every `step`th ring.
    fn triangles(&self, step: u32) -> Vec<[u32; 3]> {
        let at = |ring, side| ring * self.sides + side % self.sides;
        let quad = |ring, side| {
            [
                [at(ring, side), at(ring, side + 1), at(ring + step, side)],
                [at(ring, side + 1), at(ring + step, side + 1), at(ring + step, side)],
            ]
        };
        (0..self.storeys)
            .step_by(step as usize)
            .flat_map(|ring| (0..self.sides).flat_map(move |side| quad(ring, side)))
            .collect()
    }

    fn face_set(&self, level: u32, motion_blur: bool) -> FaceSet {
        let flags = FaceSetFlags::default().with_lod(level).expect("the level fits").with_motion_blur(motion_blur);
        FaceSet { flags, unknown_06: 1, ..faces::list(self.triangles(1 << level)) }
    }
}
