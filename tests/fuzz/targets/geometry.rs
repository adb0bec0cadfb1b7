//! What a model means: vertex decoding, faces, checks, probes and export.
#![no_main]

use flver::{check, faces::Faces, flver2::View, gltf, vertices::Vertices};
use serde_json::Value;

/// Every number is finite, and every buffer view lies within the file.
fn check_glb(glb: &[u8]) {
    let word = |at: usize| u32::from_le_bytes(glb[at..at + 4].try_into().unwrap()) as usize;
    assert_eq!(word(8), glb.len());
    let (text, binary) = glb[20..].split_at(word(12));
    let document: Value = serde_json::from_slice(text).unwrap();
    assert!(!has_null(&document), "{document}");
    for view in document["bufferViews"].as_array().into_iter().flatten() {
        let [start, len] = ["byteOffset", "byteLength"].map(|key| view[key].as_u64().unwrap() as usize);
        assert!(len > 0 && 8 + start + len <= binary.len());
    }
}

/// JSON has no NaN or infinity, and they are written as null.
fn has_null(value: &Value) -> bool {
    match value {
        Value::Array(items) => items.iter().any(has_null),
        Value::Object(entries) => entries.values().any(has_null),
        other => other.is_null(),
    }
}

libfuzzer_sys::fuzz_target!(|bytes: &[u8]| {
    let Ok(view) = View::parse(bytes) else { return };
    let model = view.to_model();
    for (mesh, stored) in model.meshes.iter().zip(view.meshes()) {
        let count = |vertices: Vertices| (vertices.len(), vertices.attributes.len());
        assert_eq!(Vertices::of(&model, mesh).map(count), Vertices::of_view(&view, &stored).map(count));
        for (set, stored) in mesh.face_sets.iter().zip(stored.face_sets()) {
            let triangles = |faces: Faces<'_>| faces.triangles().into_owned();
            assert_eq!(Faces::of(&model, set).map(triangles), Faces::of_view(&stored).map(triangles));
        }
    }
    check::faults(&model);
    let _ = flver::probes::run(bytes);
    for export in (0..2).filter_map(|level| gltf::export(&model, level).ok()) {
        check_glb(&export.glb);
    }
});
