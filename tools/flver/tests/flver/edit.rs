//! Building and editing, with the cases that people who do this work run into.

use flver::{
    Editor, NewMesh,
    faces::{self, Faces},
    flver2::{FaceSet, MemberType, Mesh, Model, Node, Semantic, View},
    materials::gx_items,
    probes, samples,
    space::Pose,
    vertices::Vertices,
};

use crate::{assert_says, model_of, reread, row, vertices_of};

fn editor(model: &mut Model) -> Editor<'_> {
    Editor::new(model).unwrap()
}

/// Reads a model back, and holds its bounds and counts to the probes.
fn consistent(model: &Model) -> Model {
    for (name, outcomes) in probes::run(&model.to_bytes().unwrap()).unwrap() {
        assert!(outcomes.iter().all(|outcome| outcome.fault.is_none()), "{name}: {outcomes:?}");
    }
    reread(model)
}

#[test]
fn indices_widen_when_a_mesh_grows_past_65535_vertices() {
    let strip = |indices: &[u32]| FaceSet { triangle_strip: true, indices: indices.to_vec(), ..FaceSet::default() };
    for version in [0x20005, 0x2000C, 0x2001A] {
        let mut model = model_of(version, row(65_535), vec![faces::list(vec![[0, 1, 65_534]])]);
        let face_sets = vec![strip(&[0, 1, 2, u32::MAX, 2, 1, 3])];
        editor(&mut model).add_mesh(NewMesh { vertices: row(4), face_sets, ..NewMesh::default() }).unwrap();
        assert_eq!(reread(&model).meshes[0].face_sets[0].index_bits(&model), 16);

        let mut sets = model.meshes[0].face_sets.clone();
        sets[0].indices.extend([0, 65_535, 69_999]);
        let mut raw = model.clone();
        raw.meshes[0].face_sets = sets.clone();
        assert_says(raw.to_bytes(), &["indices"]);

        editor(&mut model).replace_geometry(0, &row(70_000), sets).unwrap();
        let model = consistent(&model);
        let triangles =
            |mesh: usize| Faces::of(&model, &model.meshes[mesh].face_sets[0]).unwrap().triangles().into_owned();
        assert_eq!([triangles(0), triangles(1)], [[[0, 1, 65_534], [0, 65_535, 69_999]], [[0, 1, 2], [2, 1, 3]]]);
        assert_eq!((model.total_face_count, model.maximum_bounds[0]), (4, 69_999.0));
    }
}

#[test]
fn numbers_that_are_not_finite_and_meshes_with_no_buffers_survive_and_spoil_no_bounds() {
    let odd_nan = f32::from_bits(0xFF80_0001);
    let positions = vec![[1.0; 3], [odd_nan, 0.0, 0.0], [0.0, f32::INFINITY, 0.0], [2.0; 3]];
    let vertices =
        Vertices::new(positions).with(Semantic::NORMAL, MemberType::FLOAT3, vec![[odd_nan, f32::NEG_INFINITY, 0.0]; 4]);
    let mut model = model_of(0x2001A, vertices, vec![faces::list(vec![[0, 1, 2]])]);
    assert_eq!((model.minimum_bounds, model.maximum_bounds), ([1.0; 3], [2.0; 3]));
    let bounds =
        flver::flver2::OrientedBox { half_extents: [f32::NEG_INFINITY; 3], centre: [odd_nan; 3], ..Default::default() };
    model.meshes.push(Mesh { bounds: Some(flver::flver2::MeshBounds::Oriented(bounds)), ..Mesh::default() });

    let file = model.to_bytes().unwrap();
    let mut model = Model::parse(&file).unwrap();
    for mesh in 0..2 {
        let vertices = vertices_of(&model, mesh);
        editor(&mut model).replace_vertices(mesh, &vertices).unwrap();
    }
    assert!(model.to_bytes().unwrap() == file);
    assert_eq!(flver::check::faults(&model)[0].to_string(), "meshes[0]: the position of vertex 1 is not finite");
}

#[test]
fn a_number_that_an_integer_lane_cannot_hold_is_an_error_that_changes_nothing() {
    let mut model = samples::plain();
    for (semantic, bad, says) in
        [(Semantic::UV, 16.0, "uv 0"), (Semantic::UV, -16.001, "uv 0"), (Semantic::NORMAL, f32::NAN, "normal 0")]
    {
        let mut vertices = vertices_of(&model, 0);
        let values = vertices.first_mut(semantic).unwrap();
        match semantic {
            Semantic::UV => values.floats_mut::<2>().unwrap()[3][1] = bad,
            _ => values.floats_mut::<4>().unwrap()[3][1] = bad,
        }
        assert_says(
            editor(&mut model).replace_vertices(0, &vertices),
            &["meshes[0]", &format!("vertex 3: Y is {bad}"), says],
        );
        assert!(editor(&mut model).add_mesh(NewMesh { vertices, ..NewMesh::default() }).is_err());
        assert_eq!(model, samples::plain());
    }
    let edge = model_of(0x2001A, row(1).with_uvs(vec![[-16.0, 15.9995]]), Vec::new());
    assert_eq!(vertices_of(&edge, 0).first(Semantic::UV).unwrap().get(0), [-16.0, 32767.0 / 2048.0]);
}

#[test]
fn arrays_and_indices_that_do_not_go_together_are_refused() {
    let mut model = samples::plain();
    let mut replace =
        |vertices: Vertices, triangles| editor(&mut model).replace_geometry(0, &vertices, vec![faces::list(triangles)]);
    assert_says(replace(row(3), vec![[0, 1, 3]]), &["meshes[0].face_sets[0]", "index 3 is past the 3 vertices"]);
    assert_says(replace(row(3).with_uvs(vec![[0.0; 2]]), vec![]), &["1 values for 3 vertices"]);
    assert_says(replace(row(1).with(Semantic::UV, MemberType::SHORT4, vec![[0f32; 2]]), vec![]), &["takes 4 floats"]);
    assert_says(
        editor(&mut model).add_mesh(NewMesh { material: 1, ..NewMesh::default() }),
        &["materials[1] does not exist"],
    );
    assert_eq!(model, samples::plain());
}

/// A file whose second mesh names the face set and the buffer of the first.
fn sharing() -> Model {
    let mut model = samples::plain();
    model.meshes.push(model.meshes[0].clone());
    editor(&mut model).refresh();
    let mut file = model.to_bytes().unwrap();
    let mesh = View::parse(&file).unwrap().meshes().get(1).unwrap();
    for offset in [mesh.face_set_references_offset().get(), mesh.vertex_buffer_references_offset().get()] {
        file[offset as usize] = 0;
    }
    let model = Model::parse(&file).unwrap();
    assert!(model.to_bytes().unwrap() == file);
    model
}

#[test]
fn editing_or_removing_a_mesh_leaves_the_one_that_shared_its_data() {
    let original = samples::plain().meshes.remove(0);
    for (changed, other) in [(0, 1), (1, 0)] {
        let mut model = sharing();
        editor(&mut model).replace_geometry(changed, &row(3), vec![faces::list(vec![[0, 1, 2]])]).unwrap();
        let model = Model::parse(&model.to_bytes().unwrap()).unwrap();
        assert_eq!((&model.meshes[other], vertices_of(&model, changed)), (&original, row(3)));
        assert_eq!(model.meshes[changed].face_sets[0].indices, [0, 1, 2]);

        let mut model = sharing();
        editor(&mut model).remove_mesh(changed).unwrap();
        let model = Model::parse(&model.to_bytes().unwrap()).unwrap();
        assert_eq!((&model.meshes[..], model.total_face_count), (std::slice::from_ref(&original), 8));
    }
}

#[test]
fn a_buffer_is_converted_to_a_layout_of_another_size_and_never_misread() {
    let mut model = samples::skinned();
    let mut raw = model.clone();
    raw.meshes[1].vertex_buffers[0].layout_index = 0;
    let raw = Model::parse(&raw.to_bytes().unwrap()).unwrap();
    assert_eq!(
        flver::check::faults(&raw)[0].to_string(),
        "meshes[1].vertex_buffers[0]: its stride is 24 bytes, but layout 0 describes 32"
    );

    let before = vertices_of(&model, 1);
    editor(&mut model).set_layout(1, 0, 0).unwrap();
    let (mut model, buffer) = (consistent(&model), &model.meshes[1].vertex_buffers[0]);
    assert_eq!((buffer.layout_index, buffer.vertex_stride, model.buffer_layouts.len()), (0, 32, 2));
    assert_eq!(vertices_of(&model, 1).first(Semantic::UV), before.first(Semantic::UV));
    editor(&mut model).set_layout(1, 0, 1).unwrap();
    assert_eq!(model, samples::skinned());
}

#[test]
fn materials_come_and_go_and_meshes_keep_theirs() {
    let mut model = samples::skinned();
    assert_says(editor(&mut model).remove_material(0), &["meshes[0]", "\"cloth\""]);
    editor(&mut model).remove_mesh(0).unwrap();
    assert_eq!(editor(&mut model).remove_material(0).unwrap().name, "cloth");
    let model = consistent(&model);
    assert_eq!((model.materials[0].material_index, model.meshes[0].material_index, model.total_face_count), (0, 0, 30));
    assert_eq!(gx_items(&model, &model.materials[0]).len(), 1);
}

#[test]
fn gx_lists_are_ended_as_each_version_ends_them() {
    let banner = samples::skinned();
    let item = gx_items(&banner, &banner.materials[1]);
    for (version, byte_order) in [(0x2000C, *b"L\0"), (0x20010, *b"L\0"), (0x20014, *b"B\0")] {
        let mut model = samples::post(Model { byte_order, ..samples::empty(version) });
        editor(&mut model).set_gx_items(0, item.to_vec()).unwrap();
        let mut model = reread(&model);
        assert_eq!(gx_items(&model, &model.materials[0]), item);
        assert_eq!(editor(&mut model).set_gx_items(0, [item, item].concat()).is_ok(), version >= 0x20010);
    }
}

/// Every parent, child and sibling link of the nodes and of both skeleton lists agrees with the others.
fn assert_linked(model: &Model) {
    let links: Vec<_> =
        model.nodes.iter().map(|it| [it.parent, it.first_child, it.next_sibling, it.previous_sibling]).collect();
    for parent in -1..links.len() as i16 {
        let children = Vec::from_iter((0..links.len() as i16).filter(|&node| links[node as usize][0] == parent));
        let eldest = children.iter().copied().find(|&child| links[child as usize][3] == -1);
        assert!(parent == -1 || links[parent as usize][1] == eldest.unwrap_or(-1));
        let mut chain = Vec::from_iter(std::iter::successors(eldest, |&node| {
            Some(links[node as usize][2]).filter(|&next| next != -1)
        }));
        assert!(chain.windows(2).all(|pair| links[pair[1] as usize][3] == pair[0]));
        chain.sort();
        assert_eq!(chain, children);
    }
    for list in [&model.skeleton.base, &model.skeleton.all] {
        assert_eq!(
            Vec::from_iter(list.iter().map(|it| [it.parent, it.first_child, it.next_sibling, it.previous_sibling])),
            links
        );
    }
}

proptest::proptest! {
    #![proptest_config(crate::seeded())]
    #[test]
    fn links_follow_any_change_of_parents(rounds in proptest::collection::vec(proptest::collection::vec(-1..6i16, 6), 1..6)) {
        let mut model = samples::empty(0x2001A);
        for parents in rounds {
            let (before, nodes) = (model.clone(), parents.into_iter().map(|parent| Node { parent, ..Node::default() }));
            let outcome = editor(&mut model).set_nodes(nodes.collect());
            assert!(outcome.is_ok() || model == before);
            assert_linked(&model);
        }
    }
}

#[test]
fn an_index_that_named_no_node_does_not_come_to_name_a_new_one() {
    let mut model = model_of(0x2001A, row(1).with_normals(&[[0.0, 1.0, 0.0]], 0), Vec::new());
    model.meshes[0].node_index = 1;
    editor(&mut model).add_nodes(vec![Node { translation: [5.0; 3], ..Node::default() }; 2]).unwrap();
    assert_eq!(Pose::of(&model).unwrap().mesh_positions(&model, &model.meshes[0]), Ok(vec![[0.0; 3]]));
    assert_eq!(model.meshes[0].node_index, 2);
}

/// What each mesh and dummy refers to, by name and not by index.
fn meaning(model: &Model) -> (Vec<String>, Vec<String>) {
    let pose = Pose::of(model).unwrap();
    let name = |node: usize| &model.nodes[node].name;
    let mesh = |(index, mesh): (usize, &Mesh)| {
        let (vertices, material) = (vertices_of(model, index), &model.materials[mesh.material_index as usize]);
        let bones = vertices.all(Semantic::BONE_INDICES).flat_map(|bones| bones.iter::<4>().flatten());
        let bones = Vec::from_iter(bones.map(|bone| name(flver::space::bone_node(mesh, bone as usize).unwrap())));
        let (positions, uvs) = (pose.positions(model, mesh, &vertices), vertices.first(Semantic::UV));
        let (node, items) = (name(mesh.node_index as usize), gx_items(model, material));
        format!(
            "{} {:?} {items:?} {node} {bones:?} {positions:?} {uvs:?} {:?}",
            material.name, material.textures, mesh.face_sets
        )
    };
    let dummies =
        model.dummies.iter().map(|it| format!("{} {}", name(it.attach_node_index as usize), pose.dummy_position(it)));
    (model.meshes.iter().enumerate().map(mesh).collect(), dummies.collect())
}

#[test]
fn ten_models_merge_and_every_index_still_names_the_same_thing() {
    let part = |number: usize| {
        let mut part = if number % 3 == 1 { samples::plain() } else { samples::skinned() };
        // Two parts keep their nodes' names, and so share a skeleton.
        for node in part.nodes.iter_mut().filter(|_| ![0, 9].contains(&number)) {
            (node.name, node.translation[2]) = (format!("{} {number}", node.name).into(), number as f32);
        }
        part.materials.iter_mut().for_each(|material| material.name = format!("{} {number}", material.name).into());
        if number == 5 {
            part.meshes[0].bone_palette = vec![2, 0, 1];
        }
        editor(&mut part).refresh();
        reread(&part)
    };
    let (mut merged, mut expected) = (samples::empty(0x2001A), (Vec::new(), Vec::new()));
    for part in (0..10).map(part) {
        let (meshes, dummies) = meaning(&part);
        expected.0.extend(meshes);
        expected.1.extend(dummies);
        editor(&mut merged).merge(part).unwrap();
    }
    let merged = consistent(&merged);
    assert_eq!(meaning(&merged), expected);
    assert_eq!((merged.nodes.len(), merged.materials.len(), merged.buffer_layouts.len()), (6 * 3 + 3, 7 * 2 + 3, 3));
    assert_linked(&merged);
}

#[test]
fn merging_past_256_nodes_widens_bone_indices_and_never_wraps_a_normals_w() {
    let mut crowd = samples::empty(0x2001A);
    editor(&mut crowd).add_nodes(vec![Node::default(); 300]).unwrap();
    let before = crowd.clone();
    assert_says(editor(&mut crowd).merge(samples::plain()), &["W is 300", "normal"]);
    assert_says(editor(&mut crowd).merge(samples::speedtree()), &["0x20014 SpeedTree", "0x2001A"]);
    assert_eq!(crowd, before);

    let mut banner = samples::skinned();
    banner.meshes.truncate(1);
    editor(&mut crowd).merge(banner.clone()).unwrap();
    assert_eq!(meaning(&consistent(&crowd)), meaning(&banner));
}

#[test]
fn a_new_strip_of_a_large_mesh_has_0xffff_as_a_vertex() {
    let strip = FaceSet { triangle_strip: true, indices: vec![0, 1, 65_535], ..FaceSet::default() };
    let model = reread(&model_of(0x2001A, row(70_000), vec![strip]));
    assert_eq!(*Faces::of(&model, &model.meshes[0].face_sets[0]).unwrap().triangles(), [[0, 1, 65_535]]);
}

#[test]
fn converting_to_a_layout_that_lists_its_members_out_of_order_keeps_every_value() {
    let mut model = samples::plain();
    let (before, mut reversed) = (vertices_of(&model, 0), model.buffer_layouts[0].clone());
    reversed.members.reverse();
    model.buffer_layouts.extend([reversed, Default::default()]);
    editor(&mut model).set_layout(0, 0, 1).unwrap();
    assert_eq!(vertices_of(&reread(&model), 0), before);
    assert_says(editor(&mut model).set_layout(0, 0, 2), &["buffer_layouts[2]", "stores nothing"]);
}

#[test]
fn static_vertices_that_gain_a_lane_for_their_node_stay_where_they_were() {
    for (version, node) in [(0x2000C, Some(1)), (0x2001A, Some(1)), (0x2001A, None)] {
        let mut model = samples::post(samples::empty(version));
        let mut edit = editor(&mut model);
        edit.add_nodes(vec![Node { translation: [5.0; 3], ..Node::default() }]).unwrap();
        edit.add_mesh(NewMesh { node, vertices: row(2), ..NewMesh::default() }).unwrap();
        let with_lane = row(1).with_normals(&[[0.0; 3]], 0).with_skin(vec![[0; 4]], vec![[0.0; 4]]);
        edit.add_mesh(NewMesh { vertices: with_lane, ..NewMesh::default() }).unwrap();
        drop(edit);
        let posed = |model: &Model| Pose::of(model).unwrap().mesh_positions(model, &model.meshes[1]).unwrap();
        let before = posed(&model);
        editor(&mut model).set_layout(1, 0, 2).unwrap();
        assert_eq!(posed(&model), before);
    }
}

#[test]
fn moving_a_node_keeps_the_bounds_of_what_does_not_move() {
    let mut model = samples::skinned();
    model.maximum_bounds = [9.0; 3];
    model.meshes.iter_mut().for_each(|mesh| mesh.bounds = samples::plain().meshes.remove(0).bounds);
    let (before, mut nodes) = (model.clone(), model.nodes.clone());
    nodes[2].translation[1] += 1.0;
    editor(&mut model).set_nodes(nodes.clone()).unwrap();
    // The node's own box is in its own space, where the skinned vertices have moved.
    assert_ne!(model.nodes[2].minimum_bounds, nodes[2].minimum_bounds);
    nodes[2] = model.nodes[2].clone();
    assert_eq!(model, Model { nodes, ..before });
}

#[test]
fn nodes_that_cannot_be_added_change_no_mesh() {
    let mut model = model_of(0x2001A, row(1), Vec::new());
    let vertices = row(1).with_normals(&[[0.0, 1.0, 0.0]], 0);
    editor(&mut model).add_mesh(NewMesh { vertices, ..NewMesh::default() }).unwrap();
    model.meshes[0].node_index = 1;
    let before = model.clone();
    assert_says(editor(&mut model).add_nodes(vec![Node::default(); 300]), &["meshes[1]", "W is 300"]);
    assert_eq!(model, before);
}
