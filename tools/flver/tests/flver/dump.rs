use flver::{
    dump::{Mistake, apply, apply_named, dump, dump_named},
    flver2::Model,
    materials::gx_items,
    samples,
};

use serde_yaml::Value;

use crate::{assert_says, reread};

fn edited(model: &Model, from: &str, to: &str) -> Result<Model, Mistake> {
    let yaml = dump(model).unwrap();
    assert!(yaml.contains(from), "{yaml}");
    Ok(Model::parse(&apply(model.clone(), &yaml.replacen(from, to, 1))?).unwrap())
}

#[test]
fn what_yaml_cannot_show_survives_an_edit_beside_it() {
    let mut model = samples::skinned();
    model.nodes[0].minimum_bounds = [f32::from_bits(0xFFC0_1234), -0.0, 1e-45];
    model.nodes[1].maximum_bounds = [f32::INFINITY, f32::NEG_INFINITY, 7.038531e-26];
    let names = ["it's: #1 \"\\\u{1B}[2J\n\t\u{85}\u{2028}\u{FEFF}é 日本\u{3000}𝄞 ", "null", "1.0", ""];
    model.materials[0]
        .textures
        .iter_mut()
        .zip(names.chunks(2))
        .for_each(|(it, names)| (it.kind, it.path) = (names[0].into(), names[1].into()));
    let mut file = model.to_bytes().unwrap();
    let name = flver::flver2::View::parse(&file).unwrap().nodes().first().unwrap().name_offset().get();
    file[name as usize + 1] = 0xD8;
    let model = Model::parse(&file).unwrap();

    let yaml = dump(&model).unwrap();
    assert!(!yaml.contains(|character: char| character.is_control() && character != '\n'));
    for saved in [yaml.clone(), format!("\u{FEFF}# A note.\r\n{}", yaml.replace('\n', "\r\n"))] {
        assert!(apply(model.clone(), &saved).unwrap() == file);
    }
    let changed = apply(model, &yaml.replacen("flags: 4", "flags: 6", 1)).unwrap();
    assert_eq!(changed.iter().zip(&file).filter(|(a, b)| a != b).count(), 1);
}

#[test]
fn paths_gx_values_and_dummies_are_edited() {
    let model = samples::skinned();
    let mut expected = model.clone();
    expected.materials[0].textures[0].path = "a\\much\\longer\\path.tif".into();
    assert_eq!(edited(&model, "'textures\\banner_a.tif'", "a\\much\\longer\\path.tif"), Ok(expected));
    assert_eq!(edited(&model, "reference_id: 101", "reference_id: 7").unwrap().dummies[1].reference_id, 7);
    let tinted = edited(&model, "float: 0.5", "float: 0.75").unwrap();
    assert_eq!(flver::materials::gxmd_value(gx_items(&tinted, &tinted.materials[0]), 237), Some(&[0.75][..]));
    assert_eq!(tinted.gx_items.len(), model.gx_items.len());
}

#[test]
fn editing_a_shared_gx_list_changes_one_material() {
    let mut model = samples::skinned();
    model.materials[1].gx_list = Some(1);
    let changed = edited(&model, "intensity: 1.0", "intensity: 3.0").unwrap();
    assert_ne!(gx_items(&changed, &changed.materials[0]), gx_items(&model, &model.materials[0]));
    assert_eq!(gx_items(&changed, &changed.materials[1]), gx_items(&model, &model.materials[1]));
}

#[test]
fn moving_a_node_moves_the_bounds_and_a_new_parent_relinks_it() {
    let moved = edited(&samples::plain(), "translation: [1.0, 0.0, 2.0]", "translation: [1, 5, 2]").unwrap();
    assert_eq!(reread(&moved).maximum_bounds, [1.25, 7.0, 2.25]);
    let flat = edited(&samples::skinned(), "parent: 1", "parent: 0").unwrap();
    assert_eq!((flat.nodes[1].first_child, flat.nodes[1].next_sibling, flat.skeleton.all[2].parent), (-1, 2, 0));
}

#[test]
fn meshes_keep_their_materials_when_one_is_inserted() {
    let new = "materials:\n  - { name: new, definition: x, textures: [], gx_items: [] }\n";
    let model = reread(&edited(&samples::skinned(), "materials:\n", new).unwrap());
    let names = model.meshes.iter().map(|mesh| &*model.materials[mesh.material_index as usize].name);
    assert_eq!((Vec::from_iter(names), &*model.materials[0].name), (vec!["cloth", "wood", "wood"], "new"));
}

#[test]
fn a_mistake_names_its_line() {
    let model = samples::skinned();
    let yaml = dump(&model).unwrap();
    for (from, to, says) in [
        ("flver_dump: 2", "flver_dump: 3", "reads versions 1 to 2"),
        ("flver_dump: 2", "flver_dump: 1", "its version is 2"),
        ("'textures\\pole_a.tif'", "\"N:\\tex\\new.tif\"", "single quotes"),
        ("'textures\\pole_a.tif'", "‘pole_a.tif’", "curly"),
        ("'textures\\pole_a.tif'", "'\"N:\\new.tif\"'", "textures[0].path: a quote or a space"),
        ("'textures\\pole_a.tif'", "'‘pole_a.tif’'", "a quote or a space"),
        ("'materials\\Wood.matxml'", "'Oak.matxml '", "materials[1].definition: a quote or a space"),
        ("name: 'wood'", "name: #00#blade", "starts a comment"),
        ("u_tiling: 1", "u_tiling: 7", "7 is no tiling code"),
        ("material: 1", "material: 2", "no material has index 2"),
        ("index: 2\n    material", "index: 0\n    material", "not added, copied or reordered"),
        ("name: 'wood'", "nmae: 'wood'", "unknown field `nmae`"),
        ("name: 'wood'", "name: \"wo\\u0000od\"", "materials[1].name"),
        ("'textures\\pole_a.tif'", "\"\\u0000\"", "materials[1].textures[0].path"),
        ("name: 'hem'", "name: a: b", "not allowed"),
        ("reference_id: 101", "reference_id: 40000", "i16"),
        ("rotation: [0.0, 0.5, 0.25]", "rotation: [0.0, 0.5]", "length 2"),
        ("rotation: [0.0, 0.5, 0.25]", "rotation: [0.0, 0.5, 1e60]", "too large"),
        ("intensity: 1.0", "intensity: -1e39", "too large"),
        ("float2: [2.0, 4.0]", "float2: [2.0, 4.0e60]", "too large"),
        ("parent: 1", "parent: 9", "node 9 does not exist"),
        ("parent: -1", "parent: 2", "own ancestor"),
        ("attach_node_index: 2", "attach_node_index: 3", "node 3 does not exist"),
        ("index: 1", "index: 0", "two materials have index 0"),
        ("index: 2\n    name", "index: 1\n    name", "only be added at the end"),
        ("identifier: 'GX03'", "identifier: 'GX3'", "four bytes"),
        ("emissive:\n            intensity", "translucency:\n            scale", "materials[0].gx_items[1].payload"),
        ("float2: [2.0, 4.0]", "float3: [2.0, 4.0, 1.0]", "entries[2].value"),
    ] {
        let mistake = edited(&model, from, to).expect_err(to);
        let line = yaml[..yaml.find(from).unwrap()].matches('\n').count() + 1;
        assert!(mistake.line == line && mistake.message.contains(says), "{to} on line {line}: {mistake}");
    }
    assert_eq!(edited(&model, "name: 'wood'", "name: '1e60'").unwrap().materials[1].name, "1e60");
    assert_says(edited(&model, "scale: [1.0, 1.0, 1.0]", "scale: [1.0, .nan, 1.0]"), &["nodes[0]", "finite"]);
    let disabled =
        "parent: -1\n    translation: [0, 0, 0]\n    rotation: [0, 0, 0]\n    scale: [1, 1, 1]\n    flags: 1\n";
    let with_dummy = yaml
        .replace("dummies:", &format!("  - name: off\n    {disabled}dummies:"))
        .replace("attach_node_index: 2", "attach_node_index: 3");
    assert_says(apply(model.clone(), &with_dummy), &["dummies[0].attach_node_index", "node 3 is disabled"]);
    assert!(apply(model, "").is_err());
}

proptest::proptest! {
    #![proptest_config(crate::seeded())]
    #[test]
    fn a_damaged_model_is_refused_or_dumped_applied_exported_and_probed(
        sample in 0..3usize,
        damage in proptest::collection::vec((0.0..1.0, proptest::num::u8::ANY), 1..6),
    ) {
        let mut file = [samples::plain, samples::skinned, samples::speedtree][sample]().to_bytes().unwrap();
        let len = file.len() as f64;
        damage.into_iter().for_each(|(at, byte)| file[(at * len) as usize] = byte);
        let Ok(model) = Model::parse(&file) else { return Ok(()) };
        let has_cycle = flver::check::faults(&model).iter().any(|fault| fault.path().starts_with("nodes"));
        assert_eq!(flver::gltf::export(&model, 0).is_err(), has_cycle);
        flver::probes::run(&file).unwrap();
        assert!(apply(model.clone(), &dump(&model).unwrap()).unwrap() == file);
    }
}

/// A dump as the first release printed it: with the bounds of nodes, and with no meshes, identity or last line.
fn version_1(model: &Model) -> String {
    let mut document: Value = serde_yaml::from_str(&dump(model).unwrap()).unwrap();
    document["flver_dump"] = 1.into();
    for (index, node) in model.nodes.iter().enumerate() {
        document["nodes"][index]["minimum_bounds"] = serde_yaml::to_value(node.minimum_bounds).unwrap();
        document["nodes"][index]["maximum_bounds"] = serde_yaml::to_value(node.maximum_bounds).unwrap();
    }
    document
        .as_mapping_mut()
        .unwrap()
        .retain(|key, _| !["meshes", "model", "end_of_dump"].contains(&key.as_str().unwrap()));
    layoutc_files::yaml::print(&document)
}

/// A dump after a script has changed it.
fn scripted(yaml: &str, edit: impl FnOnce(&mut Value)) -> String {
    let mut document: Value = serde_yaml::from_str(yaml).unwrap();
    edit(&mut document);
    serde_yaml::to_string(&document).unwrap()
}

fn list<'v>(document: &'v mut Value, key: &str) -> &'v mut Vec<Value> {
    document[key].as_sequence_mut().unwrap()
}

/// Applies a dump, and holds that applying it to the result changes nothing.
#[track_caller]
fn applied_twice(model: &Model, yaml: &str) -> (Model, Vec<String>) {
    let once = apply_named(model.clone(), "", yaml).unwrap();
    let twice = apply_named(Model::parse(&once.file).unwrap(), "", yaml).unwrap();
    assert!(twice.file == once.file && twice.changes.is_empty(), "{:?}", twice.changes);
    (Model::parse(&once.file).unwrap(), once.changes)
}

fn material_names(model: &Model) -> Vec<&str> {
    model.meshes.iter().map(|mesh| &*model.materials[mesh.material_index as usize].name).collect()
}

#[test]
fn a_dump_of_either_version_gives_the_same_result_a_second_time() {
    let model = samples::skinned();
    for yaml in [dump(&model).unwrap(), version_1(&model)] {
        assert_eq!(applied_twice(&model, &yaml), (model.clone(), Vec::new()));
        let (swapped, changes) = applied_twice(&model, &scripted(&yaml, |it| list(it, "materials").swap(0, 1)));
        assert_eq!(
            (material_names(&swapped), &*changes.concat()),
            (vec!["cloth", "wood", "wood"], "materials: reordered")
        );

        let grown = scripted(&yaml, |document| {
            for (key, at) in [("materials", 0), ("nodes", 3)] {
                let mut new = document[key][1].clone();
                new.as_mapping_mut().unwrap().remove("index");
                new["name"] = "new".into();
                list(document, key).insert(at, new);
            }
            document["nodes"][1]["translation"][0] = 3.into();
        });
        let (grown, _) = applied_twice(&model, &grown);
        assert_eq!(
            (material_names(&grown), grown.materials.len(), grown.nodes.len()),
            (vec!["cloth", "wood", "wood"], 3, 4)
        );
    }
}

#[test]
fn a_mesh_is_removed_given_another_material_or_made_double_sided() {
    let model = samples::skinned();
    let yaml = scripted(&dump(&model).unwrap(), |document| {
        list(document, "meshes").remove(0);
        document["materials"][0]["index"] = 7.into();
        document["meshes"][0]["cull_backfaces"] = false.into();
        document["meshes"][1]["material"] = 7.into();
    });
    let (edited, changes) = applied_twice(&model, &yaml);
    assert_eq!((material_names(&reread(&edited)), edited.total_face_count), (vec!["wood", "cloth"], 30));
    assert!(edited.meshes[0].face_sets.iter().all(|set| !set.cull_backfaces));
    assert_eq!(
        changes,
        ["meshes[0] (index 0): removed", "meshes[0].cull_backfaces: true -> false", "meshes[1].material: 1 -> 0"]
    );
    assert_says(apply(edited, &dump(&model).unwrap()), &["meshes[0].index", "does not have that mesh"]);
}

#[test]
fn a_meshs_other_material_is_reported_wherever_the_materials_move() {
    let mut model = samples::skinned();
    model.materials[1].name = model.materials[0].name.clone();
    let changes = |edit: fn(&mut Value)| applied_twice(&model, &scripted(&dump(&model).unwrap(), edit)).1;
    assert_eq!(changes(|document| list(document, "materials").reverse()), ["materials: reordered"]);
    let reassigned = changes(|document| {
        list(document, "materials").reverse();
        document["meshes"][0]["material"] = 1.into();
    });
    assert_eq!(reassigned, ["materials: reordered", "meshes[0].material: 0 -> 1"]);
    let added = changes(|document| {
        let new = "{ index: 9, name: silk, definition: x, textures: [], gx_items: [] }";
        list(document, "materials").insert(0, serde_yaml::from_str(new).unwrap());
        document["meshes"][0]["material"] = 9.into();
    });
    assert_eq!(added, ["materials[0] (name 'silk'): added", "meshes[0].material: 0 -> 'the added materials[0]'"]);
}

#[test]
fn another_model_refuses_a_dump_and_the_same_one_takes_further_edits() {
    let model = samples::plain();
    let yaml = dump_named(&model, "post").unwrap();
    let painted = edited(&model, "'wood'", "'paint'").unwrap();
    let further = yaml.replace("'wood'", "'oak'");
    assert_eq!(
        apply_named(painted.clone(), "POST", &further).unwrap().changes,
        ["materials[0].name: 'paint' -> 'oak'"]
    );
    assert_says(apply_named(painted.clone(), "post_1", &further), &["another model, post", "another name"]);
    assert!(apply_named(model.clone(), "renamed", &further).is_ok());
    assert_says(apply_named(samples::speedtree(), "post", &yaml), &["another model", "other meshes"]);

    assert!(apply(painted, &version_1(&model)).is_ok());
    assert_says(
        apply(samples::speedtree(), &version_1(&samples::skinned()).replace("0.25", "0.5")),
        &["another model"],
    );
    let wider = scripted(&version_1(&model), |document| document["nodes"][0]["maximum_bounds"][0] = 9.into());
    assert_eq!(applied_twice(&model, &wider).1, ["nodes[0].maximum_bounds: [0.25, 2.0, 0.25] -> [9.0, 2.0, 0.25]"]);
}

#[test]
fn a_dump_that_is_cut_short_anywhere_is_refused() {
    let model = samples::skinned();
    let yaml = dump(&model).unwrap();
    for (at, _) in yaml.trim_end().match_indices('\n') {
        assert!(apply(model.clone(), &yaml[..=at]).is_err(), "{}", &yaml[..at]);
    }
    let released = version_1(&model);
    for (at, _) in released.trim_end().match_indices('\n') {
        assert!(apply(model.clone(), &released[..=at]).is_err(), "{}", &released[..at]);
    }
}

#[test]
fn a_dump_of_version_1_removes_its_last_dummy_only_with_an_end_line() {
    let model = samples::skinned();
    let without = |dummy| scripted(&version_1(&model), |document| drop(list(document, "dummies").remove(dummy)));
    assert_eq!(applied_twice(&model, &without(0)).0.dummies, model.dummies[1..]);
    assert_says(apply(model.clone(), &without(1)), &["cut short", "1 of 2 dummies", "end_of_dump: true"]);
    assert_eq!(applied_twice(&model, &(without(1) + "end_of_dump: true\n")).0.dummies, model.dummies[..1]);
}

#[test]
fn a_dump_of_version_1_is_refused_by_a_model_that_shares_only_some_of_its_nodes() {
    let mut model = samples::skinned();
    (model.nodes[0].minimum_bounds, model.nodes[0].maximum_bounds) = ([0.0; 3], [0.0; 3]);
    (model.nodes[1].minimum_bounds, model.nodes[1].maximum_bounds) = ([0.0; 3], [1.0; 3]);
    (model.nodes[2].minimum_bounds, model.nodes[2].maximum_bounds) = ([0.0; 3], [1.0; 3]);
    let differences: [fn(&mut Model); 3] = [
        |other| other.nodes[0].name = "other".into(),
        |other| other.nodes[2].translation[0] += 1.0,
        |other| other.materials[0].name = "other".into(),
    ];
    for differ in differences {
        let mut other = model.clone();
        differ(&mut other);
        assert!(apply(model.clone(), &version_1(&other)).is_ok());
        other.nodes[2].maximum_bounds = [2.0; 3];
        assert_says(apply(model.clone(), &version_1(&other)), &["another model"]);
    }
}

#[test]
fn a_skeleton_refuses_the_dump_of_another_of_its_name() {
    let mut model = samples::skinned();
    model.meshes.clear();
    let mut other = model.clone();
    other.nodes.iter_mut().for_each(|node| node.name = "other".into());
    assert_says(apply_named(other, "c0000", &dump_named(&model, "c0000").unwrap()), &["other nodes"]);
}

#[test]
fn a_new_node_can_be_renamed_after_it_was_applied_but_cannot_replace_an_old_one() {
    let model = samples::plain();
    let yaml = dump_named(&model, "post").unwrap();
    let with_node = |name: &str, position: usize| {
        scripted(&yaml, |document| {
            let mut new = document["nodes"][0].clone();
            new.as_mapping_mut().unwrap().remove("index");
            new["name"] = name.into();
            list(document, "nodes").truncate(position);
            list(document, "nodes").push(new);
        })
    };
    let end = model.nodes.len();
    let once = Model::parse(&apply_named(model.clone(), "post", &with_node("tpi", end)).unwrap().file).unwrap();
    let changes = apply_named(once, "post", &with_node("tip", end)).unwrap().changes;
    assert_eq!(changes, [format!("nodes[{end}].name: 'tpi' -> 'tip'")]);
    assert_says(apply_named(model, "post", &with_node("tip", end - 1)), &["after all the others"]);
}

#[test]
fn a_japanese_name_is_dumped_as_ascii_and_refused_when_it_is_garbled() {
    let mut model = samples::plain();
    model.materials[0].name = "火炎壺".into();
    let escaped = r#""\u706B\u708E\u58FA""#;
    assert!(dump(&model).unwrap().is_ascii());
    assert_eq!(edited(&model, escaped, "'火炎壺'").as_ref(), Ok(&model));
    assert_says(apply(model.clone(), &version_1(&model).replace(escaped, "'τü½τéÄσú║'")), &["line 4", "code page"]);
}
