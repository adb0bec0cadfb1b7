//! Small files that stand for far more than their size, for the tests of limits.

use bnd::bnd4;
use flver2::*;
use layoutc_runtime::{FieldInfo, Record};

/// Each file's name, and its bytes. Those whose name starts with `past` are past a limit of every command.
pub fn files() -> Vec<(&'static str, Vec<u8>)> {
    let triangle = || drawn(vec![member(Semantic::POSITION, MemberType::FLOAT3)]);
    vec![
        ("past-sharing", one_name(2_000, 100_000)),
        ("past-counts", four_billion_meshes()),
        ("past-nesting", binder_of_itself()),
        ("one-name", one_name(100, 10_000)),
        ("dangling-indices", dangling_indices()),
        ("long-material-name", with_meshes(long_material_name(triangle()), 2_000)),
        ("many-nodes-and-meshes", with_meshes(chain(triangle(), 20_000), 2_000)),
        ("per-instance-members", with_meshes(per_instance_members(triangle()), 4_000)),
        ("no-stride", bytes(&no_stride(triangle()))),
        ("node-cycle", bytes(&cycle(triangle()))),
        ("long-member-name", long_member_name()),
        ("corrupt-kraken", corrupt_kraken()),
    ]
}

fn bytes(model: &Model) -> Vec<u8> {
    model.to_bytes().unwrap()
}

fn offset_of(fields: &[FieldInfo], name: &str) -> usize {
    fields.iter().find(|field| field.name == name).unwrap().offset.unwrap() as usize
}

/// Gives every record the first one's value of each of these 32-bit fields.
fn share<'a, R: Record<'a>>(file: &mut [u8], records: impl Iterator<Item = R>, fields: &[FieldInfo], names: &[&str]) {
    let starts = Vec::from_iter(records.map(|record| record.window().offset() as usize));
    for offset in names.iter().map(|name| offset_of(fields, name)) {
        let first = starts[0] + offset;
        starts.iter().for_each(|start| file.copy_within(first..first + 4, start + offset));
    }
}

fn member(semantic: Semantic, member_type: MemberType) -> LayoutMember {
    LayoutMember { semantic, member_type, ..Default::default() }
}

/// One skinned triangle with these attributes.
fn drawn(members: Vec<LayoutMember>) -> Model {
    let stride: i64 = members.iter().map(|member| member.member_type.bytes().unwrap()).sum();
    let data = vec![1; 3 * stride as usize];
    let buffer = VertexBuffer { vertex_stride: stride as u32, vertex_count: 3, data, ..Default::default() };
    let set = FaceSet { index_width: 16, indices: vec![0, 1, 2], ..Default::default() };
    Model {
        meshes: vec![Mesh { dynamic: true, face_sets: vec![set], vertex_buffers: vec![buffer], ..Default::default() }],
        materials: vec![Material::default()],
        buffer_layouts: vec![BufferLayout { members, ..Default::default() }],
        ..Default::default()
    }
}

/// The model with `count` meshes that share all that its first one has.
fn with_meshes(mut model: Model, count: usize) -> Vec<u8> {
    model.meshes.resize(count, Mesh { dynamic: true, ..Default::default() });
    let (original, mut file) = (bytes(&model), bytes(&model));
    let names = [
        ["bone_palette_count", "bone_palette_offset"],
        ["face_set_reference_count", "face_set_references_offset"],
        ["vertex_buffer_reference_count", "vertex_buffer_references_offset"],
    ];
    share(&mut file, View::parse(&original).unwrap().meshes().iter(), MeshView::FIELDS, names.as_flattened());
    file
}

/// Nodes that all have one name.
fn one_name(nodes: usize, letters: usize) -> Vec<u8> {
    let mut model = Model { nodes: vec![Node::default(); nodes], ..Default::default() };
    model.nodes[0].name = "x".repeat(letters).into();
    let (original, mut file) = (bytes(&model), bytes(&model));
    share(&mut file, View::parse(&original).unwrap().nodes().iter(), NodeView::FIELDS, &["name_offset"]);
    file
}

fn four_billion_meshes() -> Vec<u8> {
    let mut file = bytes(&Model::default());
    file[offset_of(View::FIELDS, "mesh_count")..][..4].fill(0xFF);
    file
}

/// Three million uses of a bone that does not exist, in 64 KB.
pub fn dangling_indices() -> Vec<u8> {
    let mesh = Mesh { bone_palette: vec![7; 6_000], ..Default::default() };
    with_meshes(Model { meshes: vec![mesh], materials: vec![Material::default()], ..Default::default() }, 500)
}

/// Meshes that share one buffer of many attributes.
pub fn many_arrays() -> Vec<u8> {
    let uvs = vec![member(Semantic::UV, MemberType::SHORT4); 60];
    with_meshes(drawn([vec![member(Semantic::POSITION, MemberType::FLOAT3)], uvs].concat()), 8_000)
}

fn long_material_name(mut model: Model) -> Model {
    model.materials[0].name = "x".repeat(500_000).into();
    model
}

/// Each node is the child of the next.
fn chain(mut model: Model, nodes: i16) -> Model {
    model.nodes = (1..nodes).chain([-1]).map(|parent| Node { parent, ..Default::default() }).collect();
    model
}

fn cycle(model: Model) -> Model {
    let mut model = chain(model, 1_000);
    model.nodes[999].parent = 0;
    model
}

fn per_instance_members(mut model: Model) -> Model {
    (model.version, model.special_modifier, model.unknown_68) = (0x20014, 0x8000, 5);
    let member = LayoutMember { modifier: 0x8000, ..member(Semantic::UV, MemberType::FLOAT4) };
    model.buffer_layouts[0].members.resize(20_000, member);
    model
}

/// Four billion vertices of no bytes.
fn no_stride(mut model: Model) -> Model {
    model.buffer_layouts[0].members.clear();
    model.meshes[0].vertex_buffers = vec![VertexBuffer { vertex_count: u32::MAX, ..Default::default() }];
    model
}

fn binder(members: Vec<(String, Vec<u8>)>) -> Vec<u8> {
    let member = |(name, content): (String, Vec<u8>)| {
        let mut member = bnd4::Member { name: name.into(), ..Default::default() };
        member.set_data(content).unwrap();
        member
    };
    bnd4::Model { members: members.into_iter().map(member).collect(), ..Default::default() }.to_bytes().unwrap()
}

/// Every member is the whole binder.
fn binder_of_itself() -> Vec<u8> {
    let original = binder(vec![Default::default(); 16]);
    let (mut file, fields) = (original.clone(), bnd4::MemberView::FIELDS);
    for member in bnd4::View::parse(&original).unwrap().members() {
        let record = &mut file[member.window().offset() as usize..];
        let sizes = [original.len() as u64; 2].map(u64::to_le_bytes);
        // The stored size, the decoded size and the offset follow one another.
        let values = [sizes.as_flattened(), &0_u32.to_le_bytes()].concat();
        record[offset_of(fields, "stored_size")..][..values.len()].copy_from_slice(&values);
    }
    file
}

/// A name that each of many findings would repeat.
fn long_member_name() -> Vec<u8> {
    let mesh = Mesh { bone_palette: vec![7; 5_000], ..Default::default() };
    binder(vec![("x".repeat(500_000), bytes(&Model { meshes: vec![mesh], ..Default::default() }))])
}

/// A stream on which the Kraken decoder panics.
fn corrupt_kraken() -> Vec<u8> {
    let payload = Packed::from_stored(Codec::Kraken, crate::hex("8C05 0005 00001A000000"), Some(1));
    dcx::Model { codec: *b"KRAK", payload, ..Default::default() }.to_bytes().unwrap()
}
