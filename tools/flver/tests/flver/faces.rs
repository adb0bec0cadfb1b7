use flver::{
    faces::{self, FaceCounts, Faces},
    flver2::{FaceSet, FaceSetFlags, Model, View},
    gpu, samples,
};

use crate::assert_says;

fn strip(index_width: u32, indices: &[u32]) -> FaceSet {
    FaceSet { triangle_strip: true, index_width, indices: indices.to_vec(), ..FaceSet::default() }
}

fn triangles(model: &Model, set: &FaceSet) -> Vec<[u32; 3]> {
    Faces::of(model, set).unwrap().triangles().into_owned()
}

#[test]
fn a_strip_reverses_odd_triples_skips_degenerate_ones_and_restarts() {
    let (model, set) = (Model::default(), strip(16, &[0, 1, 2, 3, 3, 4, 5, 0xFFFF, 6, 7, 8, 9, 0xFFFF, 1]));
    assert_eq!(triangles(&model, &set), [[0, 1, 2], [3, 2, 1], [3, 4, 5], [6, 7, 8], [9, 8, 7]]);
    let faces = Faces::of(&model, &set).unwrap();
    assert_eq!((faces.total_count(), faces.solid_count(), faces.highest_within(10)), (7, 5, Ok(Some(9))));
}

#[test]
fn ffff_is_a_vertex_in_a_32_bit_set_whose_width_may_be_the_headers() {
    let indices = [0, 1, 0xFFFF, u32::MAX, 2, 3, 4];
    let wide = Model { default_index_width: 32, ..Model::default() };
    assert_eq!(triangles(&Model::default(), &strip(32, &indices)), [[0, 1, 0xFFFF], [2, 3, 4]]);
    assert_eq!(triangles(&wide, &strip(0, &indices)), [[0, 1, 0xFFFF], [2, 3, 4]]);
    assert!(triangles(&wide, &strip(16, &indices[..3])).is_empty());
}

#[test]
fn a_list_keeps_its_degenerate_triangles_but_does_not_count_them_as_solid() {
    let set = faces::list(vec![[0, 1, 2], [3, 3, 4]]);
    let faces = Faces::of(&Model::default(), &set).unwrap();
    assert_eq!((faces.triangles().len(), faces.total_count(), faces.solid_count()), (2, 2, 1));
}

#[test]
fn a_mesh_for_a_far_level_has_no_full_detail_set() {
    let model = samples::skinned();
    assert_eq!(Vec::from_iter(model.meshes.iter().map(|mesh| faces::full_detail(mesh).is_some())), [true, true, false]);
    assert_eq!(Vec::from_iter(model.meshes.iter().map(faces::is_double_sided)), [true, false, false]);
    let mut blurred_first = model.meshes[0].clone();
    blurred_first.face_sets.reverse();
    assert_eq!(faces::at_level(&blurred_first, 1).unwrap().flags, FaceSetFlags(0x0100_0000));
}

#[test]
fn face_counts_leave_out_motion_blur_and_speedtrees_coarser_levels() {
    // The banner has 24 and 12 triangles twice, the pole 16 and 8, and its stand-in 6.
    assert_eq!(FaceCounts::of(&samples::skinned()), Ok(FaceCounts { visible: 66, total: 102 }));
    let mut tree = samples::speedtree();
    assert_eq!(FaceCounts::of(&tree).unwrap().total, 24);
    tree.special_modifier = 0;
    assert_eq!(FaceCounts::of(&tree).unwrap().total, 30);
}

#[test]
fn edge_compression_is_kept_and_refused_by_name() {
    let mut model = samples::plain();
    let set = &mut model.meshes[0].face_sets[0];
    (set.flags, set.indices, set.edge_data) = (set.flags.with_edge_compressed(true), Vec::new(), vec![1, 2, 3]);
    model.meshes[0].vertex_buffers[0].ordinal = 0x6000_0000;
    let model = Model::parse(&model.to_bytes().unwrap()).unwrap();
    assert_eq!(model.meshes[0].face_sets[0].edge_data, [1, 2, 3]);
    assert_says(FaceCounts::of(&model), &["meshes[0].face_sets[0]", "Edge-compressed"]);
    assert_says(flver::vertices::Vertices::of(&model, &model.meshes[0]), &["Edge-compressed"]);
}

#[test]
fn draws_and_ranges_address_the_data_block() {
    let model = samples::skinned();
    let file = model.to_bytes().unwrap();
    let view = View::parse(&file).unwrap();
    let range = gpu::data_block(&view);
    let block = &file[range.start as usize..range.end as usize];
    for (mesh, owned) in view.meshes().iter().zip(&model.meshes) {
        for (set, owned) in mesh.face_sets().iter().zip(&owned.face_sets) {
            let draw = gpu::draw(&set).unwrap();
            let indices = &block.as_chunks().0[draw.first_index as usize..][..draw.index_count as usize];
            assert!(
                indices.iter().map(|&index| u32::from(u16::from_le_bytes(index))).eq(owned.indices.iter().copied())
            );
            assert_eq!(Faces::of_view(&set).unwrap().indices(), owned.indices);
        }
        let range = gpu::vertex_range(&mesh.vertex_buffers().first().unwrap());
        assert_eq!(block[range.start as usize..range.end as usize], owned.vertex_buffers[0].data);
    }
    assert!(!block.len().is_multiple_of(256));
    let sizes = ["sekiro", "elden-ring", "bloodborne"].map(|game| gpu::buffer_size(&view, game));
    assert_eq!(sizes, [Some(block.len() as u64), Some(block.len().next_multiple_of(256) as u64), None]);
}
