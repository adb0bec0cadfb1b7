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
        for (name, outcomes) in probes::run(&file).unwrap() {
            assert_eq!(outcomes.is_empty(), name == "header_bounds" && model.is_speedtree(), "{name}");
        }
    }
}

#[test]
fn the_winding_of_most_triangles_decides_wherever_they_are() {
    let fails = |first: usize, then: usize, reversed_first: bool| {
        let mut model = samples::skinned();
        let indices = &mut model.meshes[1].face_sets[0].indices;
        let mut ways = [[indices[0], indices[1], indices[2]], [indices[2], indices[1], indices[0]]];
        ways.rotate_left(reversed_first.into());
        *indices = [ways[0].repeat(first), ways[1].repeat(then)].concat();
        failures(&model.to_bytes().unwrap()).contains(&("winding", 4))
    };
    assert_eq!([fails(128, 127, false), fails(128, 128, false), fails(128, 129, true)], [false, true, false]);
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
