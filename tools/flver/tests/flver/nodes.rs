//! Disabled nodes, dangling indices, and the bounds of nodes.

use flver::{
    Editor, NewMesh,
    flver2::{Model, Node, NodeFlags, Semantic},
    samples,
};

use crate::{assert_says, reread, row, vertices_of};

fn node(parent: i16, is_disabled: bool) -> Node {
    Node { parent, flags: NodeFlags::default().with_disabled(is_disabled), ..Node::default() }
}

fn add(model: &mut Model, nodes: &[Node]) -> flver::Result<usize> {
    Editor::new(model)?.add_nodes(nodes.into())
}

/// The next and previous sibling of each node, which both skeleton lists must have too.
fn siblings(model: &Model) -> Vec<[i16; 2]> {
    let of_nodes = Vec::from_iter(model.nodes.iter().map(|it| [it.next_sibling, it.previous_sibling]));
    for list in [&model.skeleton.base, &model.skeleton.all] {
        assert_eq!(Vec::from_iter(list.iter().map(|it| [it.next_sibling, it.previous_sibling])), of_nodes);
    }
    of_nodes
}

#[test]
fn disabled_nodes_stay_out_of_the_tree() {
    let mut model = samples::empty(0x2001A);
    for is_disabled in [true, false, true, false] {
        add(&mut model, &[node(-1, is_disabled)]).unwrap();
    }
    assert_eq!(siblings(&model), [[-1, -1], [3, -1], [-1, -1], [-1, 1]]);
    assert_says(add(&mut model, &[node(2, false)]), &["nodes[4].parent", "node 2 is disabled"]);
    assert_says(add(&mut model, &[node(1, true)]), &["nodes[4].parent", "cannot have a parent"]);

    Editor::new(&mut model).unwrap().set_nodes([false, true, true, false].map(|it| node(-1, it)).into()).unwrap();
    assert_eq!(siblings(&model), [[-1, 3], [-1, -1], [-1, -1], [0, -1]]);
    model.dummies.push(flver::flver2::Dummy { attach_node_index: 3, ..Default::default() });
    assert_says(Editor::new(&mut model).unwrap().set_nodes(vec![node(-1, true); 4]), &["nodes[3].flags", "a dummy"]);
}

#[test]
fn a_dangling_skeleton_entry_does_not_come_to_name_a_new_node() {
    let mut model = samples::plain();
    model.skeleton.all[0].node_index = 1;
    model.skeleton.base[0].first_child = 1;
    let mut editor = Editor::new(&mut model).unwrap();
    for _ in 0..2 {
        editor.add_nodes(vec![node(-1, false)]).unwrap();
    }
    drop(editor);
    assert_eq!(Vec::from_iter(model.skeleton.all.iter().map(|entry| entry.node_index)), [3, 1, 2]);
    assert_eq!(model.skeleton.base[0].first_child, -1);
}

#[test]
fn the_most_nodes_are_added_one_by_one_or_at_once_with_the_same_result() {
    let nodes = Vec::from_iter((1..i16::MAX).map(|nth| node(nth % 2 - 1, false)));
    let [mut singly, mut at_once] = [samples::plain(), samples::plain()];
    let mut editor = Editor::new(&mut singly).unwrap();
    for node in &nodes {
        editor.add_nodes(vec![node.clone()]).unwrap();
    }
    assert_says(editor.add_nodes(vec![node(-1, false)]), &["more than an index can name"]);
    drop(editor);
    let all = [at_once.nodes.clone(), nodes].concat();
    Editor::new(&mut at_once).unwrap().set_nodes(all).unwrap();
    assert!(singly == at_once && siblings(&singly)[32_765] == [-1, 32_763]);
}

#[test]
fn the_bounds_of_a_node_follow_its_vertices_and_no_others() {
    let bounds = |node: &Node| [node.minimum_bounds, node.maximum_bounds];
    let mut model = samples::plain();
    assert_eq!(bounds(&model.nodes[0]), [[-0.25, 0.0, -0.25], [0.25, 2.0, 0.25]]);
    let mut editor = Editor::new(&mut model).unwrap();
    editor.add_nodes(vec![Node { translation: [5.0; 3], ..Node::default() }]).unwrap();
    editor.add_mesh(NewMesh { node: Some(1), vertices: row(3), ..NewMesh::default() }).unwrap();
    drop(editor);
    assert_eq!(bounds(&model.nodes[1]), [[0.0; 3], [2.0, 0.0, 0.0]]);

    model.nodes[1].maximum_bounds = [9.0; 3];
    let mut vertices = vertices_of(&model, 0);
    vertices.first_mut(Semantic::POSITION).unwrap().floats_mut::<3>().unwrap()[0][1] = 7.0;
    Editor::new(&mut model).unwrap().replace_vertices(0, &vertices).unwrap();
    assert_eq!(reread(&model).nodes.iter().map(|node| node.maximum_bounds[1]).collect::<Vec<_>>(), [7.0, 9.0]);
    Editor::new(&mut model).unwrap().remove_mesh(1).unwrap();
    assert_eq!(bounds(&model.nodes[1]), [[f32::MAX; 3], [f32::MIN; 3]]);
}

#[test]
fn a_speedtree_model_keeps_its_header_bounds() {
    let mut model = Model { maximum_bounds: [40.0; 3], ..samples::speedtree() };
    let mut editor = Editor::new(&mut model).unwrap();
    editor.remove_mesh(1).unwrap();
    editor.refresh();
    drop(editor);
    assert_eq!((model.maximum_bounds, model.visible_face_count), ([40.0; 3], 24));
}
