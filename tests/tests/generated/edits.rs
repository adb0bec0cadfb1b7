//! Models built from nothing, and edited.

use flver2::{Material, Model, TextureBinding, View};

use crate::sample;

/// Each edit applies to any model.
const EDITS: [fn(&mut Model); 6] = [
    |model| model.nodes.iter_mut().for_each(|node| node.name = format!("{} and more", node.name).into()),
    |model| {
        let texture = TextureBinding { path: "moss.tif".into(), kind: "albedo".into(), ..Default::default() };
        model.materials.iter_mut().for_each(|material| material.textures.push(texture.clone()));
    },
    |model| model.materials.push(Material { name: "moss".into(), ..Default::default() }),
    |model| model.meshes.extend(model.meshes.first().cloned()),
    |model| drop(model.meshes.pop()),
    |model| {
        model.materials.pop();
        model.meshes.retain(|mesh| (mesh.material_index as usize) < model.materials.len());
    },
];

fn check_edits(bytes: &[u8], name: &dyn std::fmt::Debug) {
    let (original, was_strict) = (Model::parse(bytes).unwrap(), View::parse_strict(bytes).is_ok());
    for (index, edit) in EDITS.iter().enumerate() {
        let mut model = original.clone();
        edit(&mut model);
        let written = model.to_bytes().unwrap();
        let view = View::parse(&written).unwrap();
        assert!(!was_strict || view.findings().is_empty(), "{name:?}, edit {index}: {:?}", view.findings());
        let again = view.to_model();
        // A NaN is equal to itself only as text.
        assert!(again == model || values(again) == values(model), "{name:?}, edit {index}");
    }
}

fn values(model: Model) -> String {
    let text = format!("{:?}", Model { departures: Default::default(), ..model });
    text.split("kept: {").map(|part| part.split_once("} }").map_or(part, |(_, rest)| rest)).collect()
}

#[test]
fn a_model_built_from_nothing_reads_back() {
    for (version, is_speedtree) in sample::KINDS {
        for model in [sample::model(version, is_speedtree), Model { version, ..Default::default() }] {
            assert_eq!(View::parse_strict(&model.to_bytes().unwrap()).unwrap().to_model(), model);
        }
    }
}

#[test]
fn edits_read_back_and_break_no_rule() {
    for kind @ (version, is_speedtree) in sample::KINDS {
        check_edits(&sample::model(version, is_speedtree).to_bytes().unwrap(), &kind);
    }
}

#[test]
#[ignore = "needs LAYOUTC_CORPUS"]
fn edits_of_corpus_models_read_back_and_break_no_rule() {
    for (path, bytes) in
        crate::corpus::models("").filter(|(_, bytes)| bytes.len() < 1 << 20 && View::parse(bytes).is_ok())
    {
        check_edits(&bytes, &path);
    }
}

#[test]
fn every_truncation_is_an_error_or_a_finding() {
    for (version, is_speedtree) in sample::KINDS {
        let bytes = sample::model(version, is_speedtree).to_bytes().unwrap();
        assert_eq!((0..bytes.len()).find(|&len| View::parse_strict(&bytes[..len]).is_ok()), None);
    }
}

#[test]
fn a_model_survives_serde() {
    let mut bytes = sample::model(0x2001A, false).to_bytes().unwrap();
    bytes[0x5E] = 1;
    bytes.extend(b"stray");
    let json = serde_json::to_string(&Model::parse(&bytes).unwrap()).unwrap();
    assert_eq!(serde_json::from_str::<Model>(&json).unwrap().to_bytes().unwrap(), bytes);
}
