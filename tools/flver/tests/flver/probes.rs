use flver::{
    flver2::{MemberType, MeshBounds, Model, View},
    probes, samples,
};

/// Each probe that fails, with the record's position.
fn failures(file: &[u8]) -> Vec<(&'static str, usize)> {
    let outcomes = probes::run(file)
        .unwrap()
        .into_iter()
        .flat_map(|(name, outcomes)| outcomes.into_iter().map(move |it| (name, it)));
    outcomes.filter(|(_, outcome)| outcome.fault.is_some()).map(|(name, outcome)| (name, outcome.position)).collect()
}

#[test]
fn the_samples_break_no_rule_and_exercise_every_probe() {
    for model in [samples::plain(), samples::skinned(), samples::speedtree()] {
        let file = model.to_bytes().unwrap();
        View::parse_strict(&file).unwrap();
        assert_eq!(failures(&file), []);
        assert!(probes::run(&file).unwrap().iter().all(|(_, outcomes)| !outcomes.is_empty()));
    }
}

#[test]
fn each_probe_can_fail() {
    let spoiled = |spoil: fn(&mut Model)| {
        let mut model = samples::skinned();
        spoil(&mut model);
        failures(&model.to_bytes().unwrap())
    };
    assert_eq!(spoiled(|model| model.maximum_bounds[1] += 0.01), [("header_bounds", 0)]);
    assert_eq!(spoiled(|model| model.minimum_bounds[0] = f32::NAN), [("header_bounds", 0)]);
    assert_eq!(spoiled(|model| model.visible_face_count += 1), [("visible_face_count", 0)]);
    assert_eq!(spoiled(|model| model.meshes[1].face_sets[0].indices.reverse()), [("winding", 4)]);
    assert_eq!(spoiled(|model| model.buffer_layouts[0].members[2].member_type = MemberType::SHORT2), [("reencode", 0)]);
    let turned = |model: &mut Model| {
        let Some(MeshBounds::Oriented(bounds)) = &mut model.meshes[2].bounds else { panic!() };
        bounds.rotation[0] = 0.5;
    };
    assert_eq!(spoiled(turned), [("mesh_bounds", 2)]);
    assert_eq!(failures(&[samples::plain().to_bytes().unwrap(), vec![1]].concat()), [("rebuild", 0)]);
}
