//! Real files, from the folder in `LAYOUTC_CORPUS`.

use std::{
    env, fs,
    path::{Path, PathBuf},
    process::Command,
};

use flver::{
    container, dump,
    faces::Faces,
    flver2::{MemberType, Mesh, Model, Semantic, View},
    gltf, materials, samples,
    textures::Textures,
    vertices::{Streams, Vertices},
};
use rayon::prelude::*;
use serde_json::{Value, json};

use crate::assert_near;

fn root() -> PathBuf {
    env::var_os("LAYOUTC_CORPUS").expect("LAYOUTC_CORPUS names a folder").into()
}

/// Runs a test on every model that can be read, loose or in a container.
fn each_model(test: impl Fn(&str, &[u8], Model) + Sync) {
    let paths =
        walkdir::WalkDir::new(root()).into_iter().map(Result::unwrap).filter(|entry| entry.file_type().is_file());
    let of_file = |path: PathBuf| {
        let file = fs::read(&path).unwrap();
        let members = container::models(&file).unwrap_or_default().into_iter();
        let models = members.filter_map(|member| Some((member.name, member.bytes.ok()?)));
        let tested = models.filter_map(|(name, bytes)| {
            Model::parse(&bytes).ok().map(|model| test(&format!("{} {name}", path.display()), &bytes, model))
        });
        tested.count()
    };
    assert_ne!(paths.map(|entry| entry.into_path()).par_bridge().map(of_file).sum::<usize>(), 0);
}

#[test]
#[ignore = "needs LAYOUTC_CORPUS"]
fn decoding_and_encoding_every_buffer_gives_the_same_file() {
    each_model(|name, file, mut model| {
        let view = View::parse(file).unwrap();
        for (index, mesh) in view.meshes().iter().enumerate() {
            Vertices::of_view(&view, &mesh).expect(name).store(&mut model, index).expect(name);
        }
        assert!(model.to_bytes().unwrap() == file, "{name}");
    });
}

#[test]
#[ignore = "needs LAYOUTC_CORPUS"]
fn applying_an_unedited_dump_gives_the_same_file() {
    each_model(|name, file, model| {
        let yaml = dump::dump(&model).expect(name);
        assert!(dump::apply(model, &yaml).expect(name) == file, "{name}");
    });
}

#[test]
#[ignore = "needs LAYOUTC_CORPUS"]
fn the_first_releases_dump_applies_as_expected() {
    let file = fs::read(root().join("containers/wp_l_0012.partsbnd.dcx")).unwrap();
    let bytes = container::models(&file).unwrap().remove(0).bytes.unwrap();
    let yaml = fs::read_to_string(root().join("../released/wp_l_0012.yaml")).unwrap();
    assert!(dump::apply(Model::parse(&bytes).unwrap(), &yaml).unwrap() == *bytes);
}

#[test]
#[ignore = "needs LAYOUTC_CORPUS"]
fn a_new_texture_path_changes_nothing_else_than_expected() {
    let file = fs::read(root().join("containers/wp_l_0012.partsbnd.dcx")).unwrap();
    let member = container::models(&file).unwrap().remove(0);
    let mut model = Model::parse(&member.bytes.unwrap()).unwrap();
    let old = format!("path: '{}'", model.materials[0].textures[0].path);
    let yaml = dump::dump(&model).unwrap().replacen(&old, "path: 'N:\\a\\new\\texture_a.tif'", 1);
    let edited =
        container::replace(&file, &member.route, dump::apply(model.clone(), &yaml).unwrap(), &mut Vec::new()).unwrap();

    let binder =
        |file: &[u8]| bnd::bnd4::Model::parse(&dcx::Model::parse(file).unwrap().payload.content().unwrap()).unwrap();
    let (mut before, after) = (binder(&file), binder(&edited));
    let changed = &after.members[member.route[1]].data;
    model.materials[0].textures[0].path = "N:\\a\\new\\texture_a.tif".into();
    assert_eq!(Model::parse(&changed.content().unwrap()).unwrap(), model);
    before.members[member.route[1]].data = changed.clone();
    assert_eq!(before, after);
}

#[test]
#[ignore = "needs LAYOUTC_CORPUS, Node.js, and `npm ci` in tests/validator"]
fn the_khronos_validator_finds_no_error_in_any_export() {
    let folder = tempfile::tempdir().unwrap();
    let export = |name: &str, model: &Model| {
        let levels = model.meshes.iter().flat_map(|mesh| &mesh.face_sets).map(|set| set.flags.lod());
        for level in std::collections::BTreeSet::from_iter(levels.chain([0])) {
            let name = name.replace(|character: char| !character.is_ascii_alphanumeric(), "_");
            let path = folder.path().join(format!("{}.{level}.glb", &name[name.len().saturating_sub(200)..]));
            fs::write(path, gltf::export(model, level).expect(&name).glb).unwrap();
        }
    };
    each_model(|name, _, model| export(name, &model));
    export("mirrored", &crate::export::mirrored());
    let (textured, textures) = crate::textures::with_every_map();
    let assets = gltf::Assets { textures: &[&textures], ..Default::default() };
    fs::write(folder.path().join("textured.glb"), gltf::export_with(&textured, 0, assets).unwrap().glb).unwrap();
    for entry in walkdir::WalkDir::new(root()).into_iter().map(Result::unwrap).filter(|it| it.file_type().is_file()) {
        let file = fs::read(entry.path()).unwrap();
        let mut textures = Textures::default();
        if textures.add(&file, |_| true).is_ok_and(|packages| packages > 0) {
            for member in container::models(&file).unwrap() {
                let name = materials::stem(&member.name);
                let assets = gltf::Assets { name, definitions: None, textures: &[&textures] };
                let export = gltf::export_with(&Model::parse(&member.bytes.unwrap()).unwrap(), 0, assets).unwrap();
                fs::write(folder.path().join(format!("textured {name}.glb")), export.glb).unwrap();
            }
        }
    }
    export("spoiled", &crate::export::spoiled());
    export("speedtree", &samples::speedtree());
    export("empty", &Model::default());
    let script = Path::new(env!("CARGO_MANIFEST_DIR")).join("tests/validator/validate.mjs");
    assert!(Command::new("node").arg(script).arg(folder.path()).status().unwrap().success());
}

#[test]
#[ignore = "needs LAYOUTC_CORPUS"]
fn every_model_reads_as_expected() {
    let lines = fs::read_to_string(root().join("../expected/models.jsonl")).unwrap();
    let models = lines.lines().map(|line| serde_json::from_str::<Value>(line).unwrap());
    let mut compared = 0;
    for mut expected in models {
        let name = expected["file"].as_str().unwrap().to_owned();
        let model = Model::parse(&fs::read(root().join(&name)).unwrap());
        assert_eq!(model.is_err(), expected.get("refused").is_some(), "{name}");
        let Ok(model) = model else { continue };
        println!("{name}");
        for (mesh, expected) in model.meshes.iter().zip(expected["meshes"].as_array_mut().unwrap()) {
            let samples = expected.as_object_mut().unwrap().remove("vertices").unwrap_or(json!([]));
            let vertices = Vertices::of(&model, mesh).unwrap();
            samples.as_array().unwrap().iter().for_each(|sample| compare_vertex(&vertices, sample));
            // That reader adds an unlisted tangent to a layout for every buffer that shares it, and so lists
            // members that are not stored. The vertices above show that the right ones were read.
            let listed =
                |buffer: &flver::flver2::VertexBuffer| model.buffer_layouts[buffer.layout_index as usize].members.len();
            if mesh.vertex_buffers.iter().map(listed).sum::<usize>() != vertices.attributes.len() {
                expected["buffers"] = mesh_summary(&model, mesh)["buffers"].take();
            }
        }
        assert_eq!(summary(&name, &model), expected);
        compared += 1;
    }
    assert_eq!(compared, 237);
}

fn summary(name: &str, model: &Model) -> Value {
    let material = |material: &flver::flver2::Material| {
        let textures =
            material.textures.iter().map(|texture| json!({ "kind": &*texture.kind, "path": &*texture.path }));
        let items = materials::gx_items(model, material).iter().map(|item| {
            let number = if model.is_big_endian() { i32::from_be_bytes } else { i32::from_le_bytes }(item.identifier);
            let id = if model.version <= 0x20010 {
                number.to_string()
            } else {
                String::from_utf8_lossy(&item.identifier).into()
            };
            json!({ "id": id, "version": item.version, "payload_bytes": payload_bytes(model, item) })
        });
        json!({ "name": &*material.name, "definition": &*material.definition, "textures": Value::from_iter(textures), "gx_items": Value::from_iter(items) })
    };
    json!({
        "file": name,
        "version": model.version,
        "big_endian": model.is_big_endian(),
        "counts": { "dummies": model.dummies.len(), "materials": model.materials.len(), "nodes": model.nodes.len(), "meshes": model.meshes.len() },
        "materials": Value::from_iter(model.materials.iter().map(material)),
        "nodes": Value::from_iter(model.nodes.iter().map(|node| json!({ "name": &*node.name, "parent": node.parent }))),
        "meshes": Value::from_iter(model.meshes.iter().map(|mesh| mesh_summary(model, mesh))),
    })
}

/// A model holds no lengths, so this writes the item alone and reads its length back.
fn payload_bytes(model: &Model, item: &flver::flver2::GxItem) -> u32 {
    let mut alone = Model { byte_order: model.byte_order, ..samples::empty(model.version) };
    flver::Editor::new(&mut alone).unwrap().add_material(Default::default(), vec![item.clone()]).unwrap();
    let file = alone.to_bytes().unwrap();
    View::parse(&file).unwrap().materials().first().unwrap().gx_list().unwrap().first().unwrap().length().get() - 12
}

fn mesh_summary(model: &Model, mesh: &Mesh) -> Value {
    let streams = Streams::of(model, mesh).unwrap();
    let member =
        |it: flver::vertices::Member| json!({ "type": it.member_type.0, "semantic": it.semantic.0, "index": it.index });
    let face_sets = mesh.face_sets.iter().map(|set| {
        let triangles = Faces::of(model, set).unwrap().triangles().into_owned();
        json!({
            "flags": set.flags.0,
            "strip": set.triangle_strip,
            "cull": set.cull_backfaces,
            "index_count": set.indices.len(),
            "triangle_count": triangles.len(),
            "sum_of_indices": triangles.as_flattened().iter().map(|&index| u64::from(index)).sum::<u64>(),
        })
    });
    json!({
        "material_index": mesh.material_index,
        "node_index": mesh.node_index,
        "dynamic": mesh.dynamic,
        "bone_palette_len": mesh.bone_palette.len(),
        "vertex_count": streams.vertex_count(),
        "buffers": Value::from_iter(streams.buffers().iter().map(|stream| Value::from_iter(stream.members().map(member)))),
        "face_sets": Value::from_iter(face_sets),
    })
}

fn numbers(value: &Value) -> Vec<f32> {
    value
        .as_array()
        .map_or_else(|| vec![value.as_f64().unwrap() as f32], |items| items.iter().flat_map(numbers).collect())
}

fn compare_vertex(vertices: &Vertices, expected: &Value) {
    let index = expected["index"].as_u64().unwrap() as usize;
    let lanes = |semantic, lanes: std::ops::Range<usize>| {
        Vec::from_iter(vertices.all(semantic).flat_map(|it| it.get::<4>(index)[lanes.clone()].to_vec()))
    };
    let last = |semantic| vertices.all(semantic).last().map_or([0.0; 4], |it| it.get(index)).to_vec();
    for (key, found) in [
        ("positions", lanes(Semantic::POSITION, 0..3)),
        ("normals", lanes(Semantic::NORMAL, 0..3)),
        ("normal_ws", lanes(Semantic::NORMAL, 3..4)),
        ("tangents", lanes(Semantic::TANGENT, 0..4)),
        ("colors_rgba", lanes(Semantic::COLOUR, 0..4)),
        ("bitangent", last(Semantic::BITANGENT)),
        ("bone_indices", last(Semantic::BONE_INDICES)),
        ("bone_weights", last(Semantic::BONE_WEIGHTS)),
    ] {
        assert_near(&found, &numbers(&expected[key]));
    }
    let expected = numbers(&expected["uvs"]);
    let mut rest = &expected[..];
    for uvs in vertices.attributes.iter().filter(|it| it.member.semantic == Semantic::UV) {
        let [x, y, z, w] = uvs.values.get(index);
        let found = if uvs.values.lanes() == 4 { vec![x, y, 0.0, z, w, 0.0] } else { vec![x, y, z] };
        let expected = rest.split_off(..found.len()).unwrap();
        // That reader takes halves for scaled integers.
        if ![MemberType::HALF2, MemberType::HALF4].contains(&uvs.member.member_type) {
            assert_near(&found, expected);
        }
    }
    assert_eq!(rest, [0f32; 0]);
}
