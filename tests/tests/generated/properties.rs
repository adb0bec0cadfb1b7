//! What holds for every model and every file. The cases come from a fixed seed.

use flver2::*;
use proptest::{
    collection::vec,
    prelude::*,
    sample::Index,
    test_runner::{Config, RngSeed},
};

use crate::{containers, readers::readers, sample};

fn config(cases: u32) -> Config {
    Config { cases, rng_seed: RngSeed::Fixed(2027), failure_persistence: None, ..Config::default() }
}

fn text() -> impl Strategy<Value = Text> {
    "[a-z \\\\あ-んｱ-ﾝ]{0,9}".prop_map(Text::from)
}

fn material() -> impl Strategy<Value = Material> {
    let texture = (text(), text(), any::<u8>()).prop_map(|(path, kind, tiling)| TextureBinding {
        path,
        kind,
        u_tiling: Tiling(tiling),
        ..Default::default()
    });
    (text(), text(), vec(texture, 0..3), proptest::option::of(0..2_usize)).prop_map(
        |(name, definition, textures, gx_list)| Material { name, definition, textures, gx_list, ..Default::default() },
    )
}

fn mesh() -> impl Strategy<Value = Mesh> {
    let face_set =
        (vec(any::<u32>(), 0..7), any::<bool>(), any::<bool>()).prop_map(|(indices, wide, triangle_strip)| FaceSet {
            indices: indices.into_iter().map(|index| if wide { index } else { index >> 16 }).collect(),
            index_width: if wide { 32 } else { 16 },
            triangle_strip,
            ..Default::default()
        });
    let buffer = (0..9_u32, 0..5_u32, any::<u8>()).prop_map(|(vertex_stride, vertex_count, byte)| VertexBuffer {
        vertex_stride,
        vertex_count,
        data: vec![byte; (vertex_stride * vertex_count) as usize],
        ..Default::default()
    });
    (vec(face_set, 0..4), vec(buffer, 0..3), 0..3_usize, any::<bool>()).prop_map(
        |(face_sets, vertex_buffers, bones, dynamic)| Mesh {
            face_sets,
            vertex_buffers,
            bone_palette: vec![0; bones],
            dynamic,
            ..Default::default()
        },
    )
}

prop_compose! {
    fn model()(
        (version, is_speedtree) in proptest::sample::select(&sample::KINDS[..]),
        (big_endian, utf_16_strings) in any::<(bool, bool)>(),
        materials in vec(material(), 1..4),
        meshes in vec(mesh(), 0..4),
        names in vec(text(), 0..3),
        payload in vec(any::<u8>(), 0..9),
    ) -> Model {
        let mut model = Model { materials, utf_16_strings, ..sample::model(version, is_speedtree) };
        model.meshes.extend(meshes);
        model.nodes.extend(names.into_iter().map(|name| Node { name, ..Default::default() }));
        model.gx_items.insert(0, GxItem { identifier: *b"GXUD", payload: GxItemPayload::Other(payload), ..Default::default() });
        if big_endian {
            model.byte_order = *b"B\0";
            model.gx_items[2].identifier.reverse();
        }
        model
    }
}

/// Changes to a file, biased to the small numbers that counts and offsets are made of.
fn mutations() -> impl Strategy<Value = Vec<(Index, u8, bool)>> {
    vec((any::<Index>(), prop_oneof![any::<u8>(), 0..4_u8, Just(0xFF), Just(0x10)], any::<bool>()), 1..6)
}

fn mutate(mut bytes: Vec<u8>, mutations: &[(Index, u8, bool)]) -> Vec<u8> {
    for (at, value, at_word_start) in mutations {
        let at = at.index(bytes.len().min(1200));
        bytes[if *at_word_start { at & !3 } else { at }] = *value;
    }
    bytes
}

#[test]
fn any_model_writes_parses_strictly_and_reads_back() {
    proptest!(config(500), |(model in model())| {
        prop_assert_eq!(View::parse_strict(&model.to_bytes()?)?.to_model(), model);
    });
}

#[test]
fn any_mutation_of_a_model_is_refused_or_written_back() {
    let readers = readers!(flver2, "schema/flver2");
    proptest!(config(1500), |(model in model(), mutations in mutations())| readers.agree(&mutate(model.to_bytes()?, &mutations)));
}

#[test]
fn any_mutation_of_a_container_is_refused_or_written_back() {
    let formats = [
        (readers!(bnd::bnd3, "schema/bnd3"), containers::binder3()),
        (readers!(bnd::bnd4, "schema/bnd4"), containers::binder4()),
        (readers!(matbin, "schema/matbin"), containers::definition()),
    ];
    for (readers, sample) in formats {
        proptest!(config(1000), |(mutations in mutations())| readers.agree(&mutate(sample.clone(), &mutations)));
    }
}
