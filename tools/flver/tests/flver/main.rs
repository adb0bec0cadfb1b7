//! The library and the command, as their users call them. Every file here is synthetic, but for those of `corpus`.

mod command;
mod corpus;
mod dump;
mod edit;
mod export;
mod faces;
#[cfg(target_os = "linux")]
mod limits;
mod lod;
mod materials;
mod nodes;
mod probes;
mod space;
mod textures;
mod vertices;

use flver::{
    Editor, NewMesh,
    flver2::{Material, Model, View},
    samples,
    vertices::Vertices,
};

/// Writes a model, which must break no rule, and reads it back.
fn reread(model: &Model) -> Model {
    let again = View::parse_strict(&model.to_bytes().unwrap()).unwrap().to_model();
    assert_eq!(flver::check::faults(&again), []);
    again
}

/// A model of a version with one material, and one mesh of these vertices and face sets.
fn model_of(version: u32, vertices: Vertices, face_sets: Vec<flver::flver2::FaceSet>) -> Model {
    let mut model = samples::empty(version);
    let mut editor = Editor::new(&mut model).unwrap();
    editor.add_material(Material::default(), Vec::new()).unwrap();
    editor.add_mesh(NewMesh { vertices, face_sets, ..NewMesh::default() }).unwrap();
    drop(editor);
    model
}

fn vertices_of(model: &Model, mesh: usize) -> Vertices {
    Vertices::of(model, &model.meshes[mesh]).unwrap()
}

/// `count` positions along the X axis.
fn row(count: u32) -> Vertices {
    Vertices::new((0..count).map(|x| [x as f32, 0.0, 0.0]).collect())
}

#[track_caller]
fn assert_near(found: &[f32], expected: &[f32]) {
    let near = found.len() == expected.len() && found.iter().zip(expected).all(|(a, b)| (a - b).abs() <= 1e-5);
    assert!(near, "{found:?} is not {expected:?}");
}

#[track_caller]
fn assert_says<T, E: ToString>(outcome: Result<T, E>, parts: &[&str]) {
    let message = outcome.err().expect("it should fail").to_string();
    assert!(parts.iter().all(|part| message.contains(part)), "{message:?} lacks one of {parts:?}");
}

fn seeded() -> proptest::test_runner::Config {
    use proptest::test_runner::{Config, RngSeed};
    Config { rng_seed: RngSeed::Fixed(1), failure_persistence: None, ..Config::default() }
}
