use std::f32::consts::FRAC_PI_2;

use flver::{
    flver2::{Dummy, MemberType, MeshBounds, Model, Node, Semantic},
    glam::Vec3,
    samples,
    space::{self, Pose},
    vertices::Vertices,
};

use crate::{assert_near, assert_says, model_of};

fn node(parent: i16, translation: [f32; 3]) -> Node {
    Node { parent, translation, ..Node::default() }
}

#[test]
fn a_node_scales_then_turns_about_x_z_and_y_then_moves() {
    let node = Node { scale: [1.0, 2.0, 3.0], rotation: [FRAC_PI_2; 3], ..node(-1, [10.0, 0.0, 0.0]) };
    // (1, 2, 3) turns to (1, -3, 2), to (3, 1, 2) and to (2, 1, -3).
    assert_near(&space::local_transform(&node).transform_point3(Vec3::ONE).to_array(), &[12.0, 1.0, -3.0]);
}

#[test]
fn a_parent_scales_its_children_wherever_it_is_listed() {
    let nodes =
        vec![node(2, [1.0, 0.0, 0.0]), node(99, [5.0; 3]), Node { scale: [2.0; 3], ..node(-1, [0.0, 1.0, 0.0]) }];
    let pose = Pose::of(&Model { nodes, ..Model::default() }).unwrap();
    assert_eq!([0, 1].map(|node| pose.world()[node].translation.to_array()), [[2.0, 1.0, 0.0], [5.0; 3]]);
    let dummy = Dummy { position: [0.0, 0.0, 1.0], parent_node_index: 0, ..Dummy::default() };
    assert_eq!(pose.dummy_position(&dummy), Vec3::new(2.0, 1.0, 2.0));
}

#[test]
fn a_cycle_is_an_error_and_a_long_chain_is_not() {
    let mut model =
        Model { nodes: (1..=30_000).map(|parent| node(parent, [1.0, 0.0, 0.0])).collect(), ..Model::default() };
    assert_eq!(Pose::of(&model).unwrap().world()[0].translation.x, 30_000.0);
    model.nodes[29_999].parent = 5;
    assert_says(Pose::of(&model), &["nodes[5].parent", "its own ancestor"]);
}

#[test]
fn a_static_vertex_is_posed_by_the_node_that_it_or_its_mesh_names() {
    let origins = || Vertices::new(vec![[0.0; 3]; 3]);
    let by_w =
        origins().with(Semantic::NORMAL, MemberType::UBYTE4, Vec::from([0.0f32, 1.0, 9.0].map(|w| [0.0, 1.0, 0.0, w])));
    let by_both = by_w.clone().with(Semantic::BONE_INDICES, MemberType::UBYTE4, vec![[1u16, 0, 0, 0]; 3]);
    let xs = |version, vertices: &Vertices, change: fn(&mut flver::flver2::Mesh)| {
        let mut model = model_of(version, vertices.clone(), Vec::new());
        model.nodes = vec![node(-1, [1.0, 0.0, 0.0]), node(-1, [2.0, 0.0, 0.0]), node(-1, [3.0, 0.0, 0.0])];
        model.meshes[0].node_index = 2;
        change(&mut model.meshes[0]);
        Vec::from_iter(
            Pose::of(&model).unwrap().mesh_positions(&model, &model.meshes[0]).unwrap().iter().map(|it| it[0]),
        )
    };
    assert_eq!(xs(0x2001A, &by_both, |_| ()), [1.0, 2.0, 0.0]);
    assert_eq!(xs(0x20010, &by_w, |mesh| mesh.bone_palette = vec![2, 0]), [3.0, 1.0, 0.0]);
    assert_eq!(xs(0x2000C, &by_both, |_| ()), [2.0; 3]);
    assert_eq!(xs(0x2001A, &origins(), |_| ()), [3.0; 3]);
    assert_eq!(xs(0x2001A, &origins(), |mesh| mesh.node_index = 7), [0.0; 3]);
    assert_eq!(xs(0x2001A, &by_w, |mesh| mesh.dynamic = true), [0.0; 3]);
}

#[test]
fn header_bounds_are_around_the_posed_vertices() {
    let model = samples::plain();
    let bounds = space::header_bounds(&model, &Pose::of(&model).unwrap()).unwrap();
    assert_eq!((bounds.minimum.to_array(), bounds.maximum.to_array()), ([0.75, 0.0, 1.75], [1.25, 2.0, 2.25]));
}

#[test]
fn an_oriented_box_turns_about_z_then_x_then_y() {
    // Its X goes to Y, to Z and back to X. Its Y goes to -X, stays, and goes to Z.
    let corners = [[0.0; 3], [2.0, 4.0, 6.0]];
    let Some(MeshBounds::Oriented(bounds)) = space::mesh_bounds(&Model::default(), &corners, [FRAC_PI_2; 3]) else {
        panic!()
    };
    assert_near(&[bounds.half_extents, bounds.centre].concat(), &[1.0, 3.0, 2.0, 1.0, 2.0, 3.0]);
    let Some(MeshBounds::Aligned(bounds)) = space::mesh_bounds(&samples::empty(0x20014), &corners, [1.0; 3]) else {
        panic!()
    };
    assert_eq!([bounds.minimum, bounds.maximum], corners);
}

#[test]
fn the_right_handed_frame_makes_the_front_counter_clockwise() {
    let corners = [[0.0; 3], [1.0, 0.0, 0.0], [0.0, 1.0, 0.0]];
    let front = space::right_handed(space::front(corners.map(Into::into)).into());
    let [a, b, c] = corners.map(|corner| Vec3::from(space::right_handed(corner)));
    assert_eq!((b - a).cross(c - a).to_array(), front);

    let node = Node { rotation: [0.3, 0.7, 1.1], ..Node::default() };
    let turned = space::right_handed(space::local_transform(&node).transform_point3(Vec3::new(1.0, 2.0, 3.0)).into());
    assert_near(
        &(space::right_handed_rotation(space::rotation(&node)) * Vec3::new(1.0, 2.0, -3.0)).to_array(),
        &turned,
    );
}
