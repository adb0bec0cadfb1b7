use flver::{
    dump::{Mistake, apply, dump},
    flver2::Model,
    materials::gx_items,
    samples,
};

use crate::reread;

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
    let changed = apply(model, &yaml.replacen("flags: 4", "flags: 5", 1)).unwrap();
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
        ("flver_dump: 1", "flver_dump: 2", "reads version 1"),
        ("name: 'wood'", "nmae: 'wood'", "unknown field `nmae`"),
        ("name: 'wood'", "name: \"wo\\0od\"", "materials[1].name"),
        ("'textures\\pole_a.tif'", "\"\\0\"", "materials[1].textures[0].path"),
        ("name: 'hem'", "name: a: b", "not allowed"),
        ("reference_id: 101", "reference_id: 40000", "i16"),
        ("rotation: [0.0, 0.5, 0.25]", "rotation: [0.0, 0.5]", "length 2"),
        ("rotation: [0.0, 0.5, 0.25]", "rotation: [0.0, 0.5, 1e60]", "too large"),
        ("intensity: 1.0", "intensity: -1e39", "too large"),
        ("float2: [2.0, 4.0]", "float2: [2.0, 4.0e60]", "too large"),
        ("parent: 1", "parent: 9", "node 9 does not exist"),
        ("parent: -1", "parent: 2", "own ancestor"),
        ("attach_node_index: 2", "attach_node_index: 3", "node 3 does not exist"),
        ("index: 1", "index: 5", "materials[5] does not exist"),
        ("index: 2", "index: 1", "only be added at the end"),
        ("identifier: 'GX03'", "identifier: 'GX3'", "four bytes"),
        ("emissive:\n            intensity", "translucency:\n            scale", "materials[0].gx_items[1].payload"),
        ("float2: [2.0, 4.0]", "float3: [2.0, 4.0, 1.0]", "entries[2].value"),
    ] {
        let mistake = edited(&model, from, to).expect_err(to);
        let line = yaml[..yaml.find(from).unwrap()].matches('\n').count() + 1;
        assert!(mistake.line == line && mistake.message.contains(says), "{to} on line {line}: {mistake}");
    }
    assert_eq!(edited(&model, "name: 'wood'", "name: '1e60'").unwrap().materials[1].name, "1e60");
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
