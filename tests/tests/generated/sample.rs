//! A small model with something in every section.

use flver2::*;

/// One mesh, material, node and dummy, in this version.
pub fn model(version: u32, is_speedtree: bool) -> Model {
    let member = LayoutMember { member_type: MemberType::FLOAT3, semantic: Semantic::POSITION, ..Default::default() };
    let face_set = FaceSet { cull_backfaces: true, index_width: 16, indices: vec![0, 1, 2], ..Default::default() };
    let buffer = VertexBuffer { vertex_stride: 12, vertex_count: 3, data: (1..=36).collect(), ..Default::default() };
    let bounds = match version {
        ..0x2001A => MeshBounds::Aligned(AlignedBox { minimum: [1.0; 3], maximum: [2.0; 3], ..Default::default() }),
        _ => MeshBounds::Oriented(OrientedBox { half_extents: [1.0; 3], centre: [2.0; 3], ..Default::default() }),
    };
    let texture = TextureBinding { path: "p".into(), kind: "k".into(), ..Default::default() };
    let emissive = GxItemPayload::Emissive(GxEmissive { intensity: 2.0, ..Default::default() });
    let mut model = Model {
        version,
        dummies: vec![Dummy { reference_id: 7, ..Default::default() }],
        materials: vec![Material {
            name: "m".into(),
            definition: "d".into(),
            textures: vec![texture],
            gx_list: Some(0),
            ..Default::default()
        }],
        nodes: vec![Node { name: "n".into(), ..Default::default() }],
        meshes: vec![Mesh {
            node_index: 0,
            bounds: Some(bounds),
            bone_palette: vec![0],
            face_sets: vec![face_set],
            vertex_buffers: vec![buffer],
            ..Default::default()
        }],
        buffer_layouts: vec![BufferLayout { members: vec![member], ..Default::default() }],
        gx_items: vec![
            GxItem { identifier: *b"GX03", payload: emissive, ..Default::default() },
            GxItem { identifier: 0x7FFF_FFFF_u32.to_le_bytes(), ..Default::default() },
        ],
        ..Default::default()
    };
    if version >= 0x2001A {
        let entry = SkeletonEntry { node_index: 0, ..Default::default() };
        (model.skeleton.base, model.skeleton.all) = (vec![entry.clone()], vec![entry]);
    }
    if is_speedtree {
        (model.special_modifier, model.unknown_68, model.default_index_width) =
            (flver2::SPEEDTREE_MODIFIER as u16, 5, 16);
    }
    model
}

/// The versions that the sample is written in, and whether as a SpeedTree model.
pub const KINDS: [(u32, bool); 5] =
    [(0x20013, false), (0x20014, false), (0x20016, false), (0x2001A, false), (0x20014, true)];
