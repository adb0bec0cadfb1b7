//! The published figures agree with their levels and with each other. No file is read.

use layoutc_spec::{Claim, Figure, Level};

use crate::{FORMATS, format};

const SUBJECTS: [&str; 2] = ["sekiro", "elden-ring"];

fn claim(name: &str) -> &'static Claim {
    format("flver2").claims.iter().find(|claim| claim.name == name).unwrap_or_else(|| panic!("no claim {name}"))
}

fn figure(name: &str, game: &str) -> Figure {
    claim(name).published[game]
}

fn population(record: &str, game: &str) -> u64 {
    format("flver2").records.iter().find(|it| it.name == record).unwrap().population[game]
}

#[test]
fn a_universal_claim_has_no_published_exception() {
    let claims = FORMATS.iter().flat_map(|format| &format.claims).filter(|claim| !claim.rate);
    let figures: Vec<_> = claims.flat_map(|claim| claim.published.iter().map(move |it| (claim, it))).collect();
    assert!(!figures.is_empty());
    for (claim, (game, figure)) in figures {
        assert!(claim.rating.games[game] >= Level::Observed, "{} was measured in {game}", claim.name);
        assert_eq!(figure.holds, figure.of, "{} in {game}", claim.name);
    }
}

#[test]
fn a_proven_claim_about_every_record_counts_the_whole_population() {
    let mut compared = 0;
    for format in FORMATS.iter() {
        for claim in format.claims.iter().filter(|claim| claim.when.is_none() && claim.over.is_none()) {
            for (game, figure) in claim.published.iter().filter(|(game, _)| claim.rating.games[*game] == Level::Proven)
            {
                if let Some(&population) = format[claim.each].population.get(game) {
                    assert_eq!(figure.of, population, "{} in {game}", claim.name);
                    compared += 1;
                }
            }
        }
    }
    assert!(compared > 0);
}

#[test]
fn parts_add_up_to_their_populations() {
    let wholes = [
        ("versions", [14_459, 22_050]),
        ("mesh_kinds", [44_974, 89_029]),
        ("index_widths", [110_365, 277_113]),
        ("tiling_groups", [241_231, 570_781]),
    ];
    let claims = &format("flver2").claims;
    for (group, totals) in wholes {
        for (game, total) in SUBJECTS.into_iter().zip(totals) {
            let parts = claims.iter().filter(|claim| claim.part_of.as_deref() == Some(group));
            assert_eq!(parts.map(|claim| claim.published[game].holds).sum::<u64>(), total, "{group} in {game}");
        }
    }
    for group in claims.iter().filter_map(|claim| claim.part_of.as_deref()) {
        assert!(wholes.iter().any(|(known, _)| *known == group), "give the population of {group} here");
    }
}

#[test]
fn a_claim_about_some_records_counts_as_many_as_another_found() {
    for game in SUBJECTS {
        let (holds, of) = (|name| figure(name, game).holds, |name| figure(name, game).of);
        for name in ["header_5d_is_2", "base_skeleton_is_the_tree", "skeleton_lists_are_equal"] {
            assert_eq!(of(name), holds("version_2001a"), "{name} in {game}");
        }
        assert_eq!(of("header_5d_is_2") + of("header_5d_is_0_earlier"), population("header", game));
        assert_eq!(of("empty_palette_offset"), holds("mesh_has_no_palette"));
        assert_eq!(of("wide_sets_use_ffff"), holds("wide_indices"));
        assert_eq!(
            of("other_material_index_is_zero") + holds("material_index_is_position"),
            population("material", game)
        );
        assert_eq!(holds("binding_has_path"), holds("bound_and_tiled") + holds("bound_and_untiled"));
        assert_eq!(of("gx00_share"), of("gx_identifiers"));
    }
}

#[test]
fn elden_rings_exceptions_make_up_the_rest_of_its_files() {
    let game = "elden-ring";
    let (holds, of) = (|name| figure(name, game).holds, |name| figure(name, game).of);
    assert_eq!(of("version_2001a") + holds("speedtree_models"), population("header", game));
    assert_eq!(of("total_face_count_20014"), holds("version_20014") + holds("speedtree_models"));
    assert_eq!(of("total_face_count_elden_ring") + of("total_face_count_20014"), population("header", game));
    assert_eq!(of("visible_face_count"), holds("total_face_count_elden_ring"));
    assert_eq!(of("string_byte_count_elden_ring") + of("string_byte_count_20014"), population("material", game));
}
