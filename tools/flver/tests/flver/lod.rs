//! A test for each statement that the engine wiki makes about the rule.

use flver::{
    faces,
    lod::{Boundary, DrawParams, Level, Sight, drawn_level},
    samples,
    space::Bounds,
};

/// Borders at 10, 20, 30, 40 and 50, each with a play of 2.
fn params(cross_fade: bool) -> DrawParams {
    DrawParams {
        boundaries: [10.0, 20.0, 30.0, 40.0, 50.0].map(|border| Boundary { border, play: 2.0 }),
        cross_fade,
        ..Default::default()
    }
}

fn levels<const N: usize>(params: DrawParams, scale: f32, remembered: u32, distances: [f32; N]) -> [u32; N] {
    distances.map(|distance| params.level(Sight { scale, remembered, ..Sight::at(distance) }).level)
}

#[test]
fn a_row_holds_five_borders_and_plays_a_flag_a_type_and_a_signed_offset() {
    let mut row = Vec::from_iter((1..=10).flat_map(|number| (number as f32).to_le_bytes()));
    row.resize(144, 0);
    (row[48], row[80], row[81]) = (0b11, 7, 0xFE);
    let boundaries = [1.0, 3.0, 5.0, 7.0, 9.0].map(|border| Boundary { border, play: border + 1.0 });
    assert_eq!(
        DrawParams::parse(&row),
        Ok(DrawParams { boundaries, cross_fade: true, lod_type: 7, shadow_offset: -2 })
    );
    row[48] = 0b10;
    assert!(!DrawParams::parse(&row).unwrap().cross_fade);
    assert!(DrawParams::parse(&row[..81]).is_err());
}

#[test]
fn the_scale_is_one_by_default_and_scales_every_border_but_no_play() {
    assert_eq!(Sight::at(0.0).scale, 1.0);
    assert_eq!(levels(params(true), 2.0, 0, [21.9, 22.0, 101.9, 102.0]), [0, 1, 4, 5]);
    assert_eq!(levels(params(false), 2.0, 1, [17.9, 18.0, 41.9, 42.0, 59.9, 60.0]), [0, 1, 1, 2, 2, 3]);
}

#[test]
fn the_distance_is_to_the_box_and_times_a_view_factor_that_is_one_by_default() {
    let bounds = Bounds::new([-1.0; 3], [1.0; 3]);
    assert_eq!([[0.5; 3], [4.0, -5.0, 0.0]].map(|eye| bounds.distance(eye)), [0.0, 5.0]);
    assert_eq!(Sight::at(0.0).view_factor, 1.0);
    assert_eq!(params(true).level(Sight { view_factor: 3.0, ..Sight::at(8.0) }).level, 2);
}

#[test]
fn with_cross_fade_the_level_is_the_largest_whose_border_and_play_are_passed() {
    assert_eq!(levels(params(true), 1.0, 0, [0.0, 11.9, 12.0, 32.0, 52.0, 1e9]), [0, 0, 1, 3, 5, 5]);
    let mut unordered = params(true);
    unordered.boundaries[0].border = 100.0;
    assert_eq!(levels(unordered, 1.0, 0, [15.0, 25.0]), [0, 2]);
}

#[test]
fn within_the_play_it_fades_towards_the_next_level() {
    let fades = [19.0, 20.0, 20.5, 21.5, 22.0, 60.0].map(|distance| params(true).level(Sight::at(distance)).fade);
    assert_eq!(fades, [0.0, 0.0, 0.25, 0.75, 0.0, 0.0]);
    let sharp = DrawParams { boundaries: [Boundary { border: 10.0, play: 0.0 }; 5], ..params(true) };
    assert_eq!([9.0, 10.0].map(|distance| sharp.level(Sight::at(distance)).fade), [0.0; 2]);
}

#[test]
fn a_fade_is_two_draws_whose_alphas_add_up_to_one_and_any_other_draw_is_opaque() {
    let draws = |params: DrawParams, distance| Vec::from_iter(params.level(Sight::at(distance)).draws());
    assert_eq!(draws(params(true), 21.5), [(1, 0.25), (2, 0.75)]);
    assert_eq!(draws(params(true), 25.0), [(2, 1.0)]);
    assert_eq!(draws(params(false), 11.0), [(0, 1.0)]);
}

#[test]
fn with_cross_fade_no_earlier_level_is_involved() {
    assert!((0..=5).all(|remembered| levels(params(true), 1.0, remembered, [19.0, 21.0, 31.0]) == [1, 1, 2]));
}

#[test]
fn hysteresis_moves_the_two_boundaries_of_the_current_level_and_no_other() {
    assert_eq!(levels(params(false), 1.0, 2, [31.9, 32.0]), [2, 3]);
    assert_eq!(levels(params(false), 1.0, 2, [18.0, 17.9]), [2, 1]);
    assert_eq!(levels(params(false), 1.0, 2, [9.9, 10.0, 39.9, 40.0]), [0, 1, 3, 4]);
}

#[test]
fn from_level_four_the_first_border_is_not_scaled() {
    assert_eq!(levels(params(false), 1.5, 4, [9.9, 10.0, 29.9]), [0, 1, 1]);
    assert_eq!([3, 5].map(|remembered| levels(params(false), 1.5, remembered, [10.0, 15.0])), [[0, 1]; 2]);
}

#[test]
fn only_two_bits_are_remembered_so_levels_four_and_five_go_on_from_zero_and_one() {
    assert_eq!([0, 1, 2, 3, 4, 5].map(|level| Level { level, fade: 0.0 }.remembered()), [0, 1, 2, 3, 0, 1]);
    let far = params(false).level(Sight::at(45.0));
    assert_eq!((far.level, levels(params(false), 1.0, far.remembered(), [39.0])), (4, [3]));
}

#[test]
fn shadows_add_their_offset_floored_at_zero_at_their_own_distance() {
    let shadow =
        |shadow_offset, distance| DrawParams { shadow_offset, ..params(false) }.shadow_level(Sight::at(distance));
    assert_eq!([shadow(1, 25.0), shadow(-1, 25.0), shadow(-5, 25.0), shadow(1, 5.0)], [3, 1, 0, 1]);
}

#[test]
fn a_model_without_the_level_draws_its_coarsest() {
    assert_eq!([0, 1, 2, 3, 5].map(|level| drawn_level(&samples::skinned(), level)), [0, 1, 2, 2, 2].map(Some));
    assert_eq!(drawn_level(&samples::plain(), 2), Some(0));
    assert_eq!(drawn_level(&samples::empty(0x2001A), 0), None);
}

#[test]
fn a_mesh_draws_only_its_set_of_that_level_and_never_one_for_motion_blur() {
    let mut model = samples::skinned();
    assert_eq!(
        Vec::from_iter(model.meshes.iter().map(|mesh| faces::at_level(mesh, 2).is_some())),
        [false, false, true]
    );
    let far = &mut model.meshes[2].face_sets[0].flags;
    *far = far.with_motion_blur(true);
    assert_eq!((faces::at_level(&model.meshes[2], 2), drawn_level(&model, 2)), (None, Some(1)));
}
