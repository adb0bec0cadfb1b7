use flver::{
    flver2::{MemberType, Model, Semantic, View},
    samples,
    vertices::{Streams, Vertices},
};
use layoutc_runtime::lanes::{self, Coder, Slot};

use crate::{assert_near, assert_says, model_of, reread, row, vertices_of};

fn decoded(coder: Coder, bytes: &[u8]) -> lanes::Values {
    lanes::decode(bytes, coder.size(), &[Slot { offset: 0, coder }]).remove(0)
}

fn in_both_orders(version: u32) -> [Model; 2] {
    [*b"L\0", *b"B\0"].map(|byte_order| Model { byte_order, ..samples::empty(version) })
}

/// The expected numbers are worked out from the documents, not taken from the schema.
#[test]
fn every_documented_pair_decodes_as_documented_and_no_other_does() {
    let r = f32::from_bits(0x3C01_0204);
    let words = |words: &[i32]| Vec::from_iter(words.iter().flat_map(|&word| (word as u16).to_le_bytes()));
    let floats = |count: usize| {
        (
            Vec::from_iter([1.5f32, -2.0, 3.0, 4.0][..count].iter().flat_map(|it| it.to_le_bytes())),
            [1.5, -2.0, 3.0, 4.0][..count].to_vec(),
        )
    };
    let bytes = vec![0, 127, 254, 200];
    let shorts = words(&[32767, -32767, 0, -5]);
    type Case = (&'static [u32], &'static [u32], (Vec<u8>, Vec<f32>));
    let cases: Vec<Case> = vec![
        (&[0, 3, 5], &[0x02], floats(3)),
        (&[0, 3, 5, 6, 10], &[0x03], floats(4)),
        (&[5], &[0x01], floats(2)),
        (&[3], &[0x10, 0x11, 0x13, 0x2F], (bytes.clone(), vec![-127.0 * r, 0.0, 127.0 * r, 200.0])),
        (&[3], &[0x12], (vec![200, 0x81, 0, 127], vec![1.0, 0.0, -1.0, 200.0])),
        (&[3], &[0x1A], (shorts.clone(), vec![1.0, -1.0, 0.0, -5.0])),
        (&[3], &[0x2E], (words(&[65534, 0, 32767, -5]), vec![1.0, -1.0, 0.0, -5.0])),
        (&[3], &[0x18], (words(&[254, 0, 127, -5]), vec![1.0, -1.0, 0.0, -5.0])),
        (&[6, 7], &[0x10, 0x11, 0x13, 0x2F], (bytes.clone(), vec![-127.0 * r, 0.0, 127.0 * r, 73.0 * r])),
        (&[6], &[0x1A], (shorts.clone(), vec![1.0, -1.0, 0.0, -5.0 / 32767.0])),
        (&[6], &[0x14], (vec![0x81, 0, 1, 127], vec![1.0, 1.0 / 127.0, 0.0, -1.0])),
        (&[5], &[0x10, 0x11, 0x12, 0x15], (words(&[2048, -1024]), vec![1.0, -0.5])),
        (&[5], &[0x16], (words(&[2048, -1024, 1, -32768]), vec![1.0, -0.5, 1.0 / 2048.0, -16.0])),
        (&[5, 10, 1], &[0x13], (bytes.clone(), vec![0.0, 127.0 / 255.0, 254.0 / 255.0, 200.0 / 255.0])),
        (&[10], &[0x10], (bytes.clone(), vec![0.0, 127.0 / 255.0, 254.0 / 255.0, 200.0 / 255.0])),
        (&[5], &[0x2D], (words(&[0x3C00, 0xC100]), vec![1.0, -2.5])),
        (&[5], &[0x2E], (words(&[0x3C00, 0xC100, 0, 0x7BFF]), vec![1.0, -2.5, 0.0, 65504.0])),
        (&[2], &[0x11, 0x12, 0x2F], (bytes.clone(), vec![0.0, 127.0, 254.0, 200.0])),
        (&[2], &[0x18], (words(&[1, 2, 300, 65535]), vec![1.0, 2.0, 300.0, 65535.0])),
        (&[2], &[0x17], (words(&[300, 65535]), vec![300.0, 65535.0])),
        (&[1], &[0x10], (vec![127, 0x81, 0, 1], vec![1.0, -1.0, 0.0, 1.0 / 127.0])),
        (&[1], &[0x16, 0x1A], (shorts, vec![1.0, -1.0, 0.0, -5.0 / 32767.0])),
    ];
    let model = Model::default();
    for (semantic, member_type) in (0..16).flat_map(|semantic| (0..0x100).map(move |ty| (semantic, ty))) {
        let case =
            cases.iter().find(|(semantics, types, _)| semantics.contains(&semantic) && types.contains(&member_type));
        let coder = model.vertex_encoding(Semantic(semantic), MemberType(member_type));
        let found = coder
            .zip(case)
            .map(|(coder, (.., (bytes, _)))| decoded(coder, bytes).get::<4>(0)[..coder.lanes()].to_vec());
        assert_eq!(coder.is_some(), case.is_some(), "semantic {semantic}, type {member_type:#X}");
        assert_eq!(
            found.as_ref(),
            case.map(|(.., (_, numbers))| numbers),
            "semantic {semantic}, type {member_type:#X}"
        );
    }
}

#[test]
fn every_value_of_every_8_and_16_bit_encoding_is_encoded_again_exactly() {
    let mut tested = 0;
    for model in in_both_orders(0x2001A).iter().chain(&[samples::empty(0x2000C)]) {
        for (&(semantic, ..), &(member_type, ..)) in
            Semantic::known().iter().flat_map(|a| MemberType::known().iter().map(move |b| (a, b)))
        {
            let Some(coder) = model.vertex_encoding(semantic, member_type) else { continue };
            let lane_size = coder.size() / coder.lanes();
            if lane_size > 2 {
                continue;
            }
            // Each lane takes every value, and never the one that its neighbours have.
            let lanes =
                (0..1usize << (8 * lane_size)).flat_map(|value| (0..coder.lanes()).map(move |lane| value + 77 * lane));
            let stored = Vec::from_iter(lanes.flat_map(|value| value.to_le_bytes().into_iter().take(lane_size)));
            let mut again = vec![0; stored.len()];
            lanes::encode(&mut again, coder.size(), &[Slot { offset: 0, coder }], &[&decoded(coder, &stored)]).unwrap();
            assert!(again == stored, "{semantic:?} as {member_type:?}");
            tested += 1;
        }
    }
    assert_eq!(tested, 3 * 37);
}

#[test]
fn uvs_have_half_the_steps_in_early_versions_and_follow_the_byte_order() {
    let uv = |model: &Model| {
        decoded(model.vertex_encoding(Semantic::UV, MemberType::SHORT2).unwrap(), &[0, 4, 8, 0]).get::<2>(0)
    };
    assert_eq!(in_both_orders(0x2000D).each_ref().map(uv), [[1.0, 8.0 / 1024.0], [4.0 / 1024.0, 2.0]]);
    assert_eq!(uv(&samples::empty(0x2000E)), [0.5, 8.0 / 2048.0]);
}

#[test]
fn a_view_and_a_model_decode_alike_in_every_version_and_byte_order() {
    let posts =
        [0x20005, 0x2000C, 0x20010, 0x20013, 0x20016, 0x20021].into_iter().flat_map(in_both_orders).map(samples::post);
    for model in posts.chain([samples::skinned(), samples::speedtree()]) {
        let file = reread(&model).to_bytes().unwrap();
        let view = View::parse(&file).unwrap();
        for (index, mesh) in view.meshes().iter().enumerate() {
            assert_eq!(Vertices::of_view(&view, &mesh).unwrap(), vertices_of(&model, index));
        }
    }
}

#[test]
fn semantics_repeat_within_and_across_buffers() {
    let mut vertices = row(2).with_uvs(vec![[0.5; 2]; 2]).with_uvs(vec![[0.25; 2]; 2]).with(
        Semantic::POSITION,
        MemberType::FLOAT3,
        vec![[7f32; 3]; 2],
    );
    vertices.attributes[3].buffer = 1;
    vertices.attributes[2].member.index = 5;
    let model = reread(&model_of(0x2001A, vertices.clone(), Vec::new()));
    assert_eq!(
        Vec::from_iter(model.meshes[0].vertex_buffers.iter().map(|it| (it.ordinal, it.vertex_stride))),
        [(0, 20), (1, 12)]
    );
    assert_eq!(vertices_of(&model, 0), vertices);
}

#[test]
fn members_are_found_at_their_offsets_in_whatever_order_they_are_listed() {
    let mut model = samples::plain();
    model.buffer_layouts[0].members.reverse();
    assert_eq!(vertices_of(&model, 0), vertices_of(&samples::plain(), 0));
}

#[test]
fn an_unlisted_pair_is_named_and_the_rest_stays_usable() {
    let mut model = samples::plain();
    model.buffer_layouts[0].members[3].member_type = MemberType::SHORT2;
    let streams = Streams::of(&model, &model.meshes[0]).unwrap();
    assert_says(streams.decode(), &["vertex_buffers[0]", "colour 0 as short2 (0x15) has no known encoding"]);
    let rest = streams.decode_where(|member| member.semantic != Semantic::COLOUR).unwrap();
    assert_eq!(rest.first(Semantic::UV), vertices_of(&samples::plain(), 0).first(Semantic::UV));
}

#[test]
fn a_dark_souls_stride_may_differ_from_its_layout_by_a_tangent() {
    let bare = || row(2).with_normals(&[[0.0, 1.0, 0.0]; 2], 0);
    let with_tangents = bare().with(Semantic::TANGENT, MemberType::UBYTE4_NORM, vec![[0f32; 4]; 2]);
    for (stored, listed) in [(with_tangents.clone(), bare()), (bare(), with_tangents)] {
        let [mut model, other] =
            [stored, listed].map(|it| model_of(0x2000C, it.with_uvs(vec![[0.5; 2]; 2]), Vec::new()));
        let expected = vertices_of(&model, 0);
        model.buffer_layouts = other.buffer_layouts;
        assert_eq!(vertices_of(&model, 0), expected);
        let before = model.clone();
        expected.store(&mut model, 0).unwrap();
        assert_eq!(model, before);
        model.version = 0x2001A;
        assert_says(Vertices::of(&model, &model.meshes[0]), &["stride"]);
    }
}

#[test]
fn speedtree_keeps_its_surface_in_uv_members_and_stores_no_instance_member() {
    let model = reread(&samples::speedtree());
    let stored = vertices_of(&model, 0);
    assert_eq!((model.buffer_layouts[0].members.len(), stored.attributes.len()), (5, 4));
    let surface = stored.into_surface(&model);
    let lanes = |semantic| surface.first(semantic).unwrap().get::<3>(6);
    assert_near(&lanes(Semantic::POSITION), &[0.25, 1.0, 0.0]);
    assert_near(&lanes(Semantic::UV), &[0.0, 0.5, 0.0]);
    assert_near(&lanes(Semantic::NORMAL), &[1.0, 1.0 / 255.0, 1.0 / 255.0]);
    assert_near(&lanes(Semantic::TANGENT), &[1.0 / 255.0, 1.0 / 255.0, 1.0]);
}

#[test]
fn buffers_that_disagree_or_have_too_many_members_are_refused() {
    let mut model = samples::plain();
    let mut second = model.meshes[0].vertex_buffers[0].clone();
    (second.vertex_count, second.data) = (0, Vec::new());
    model.meshes[0].vertex_buffers.push(second);
    assert_says(Vertices::of(&model, &model.meshes[0]), &["vertex_buffers[1]", "0 vertices"]);
    let member = model.buffer_layouts[0].members[0].clone();
    model.buffer_layouts[0].members.resize(65, member);
    assert_says(Vertices::of(&model, &model.meshes[0]), &["more than 64"]);
}
