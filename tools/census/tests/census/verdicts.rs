use layoutc_census::{Origin, Report, Set, Verdict, assess};
use layoutc_spec::Format;

use crate::{DRAWING, drawing, load, moods, take, widths, with_claims};

const WIDTH: &str = "shape.width:holds";

fn verdict(format: &Format, check: &str, set: &Set, files: &[Vec<u8>]) -> Verdict {
    assess(format, &take(format, set, files)).get(check, Some("new")).unwrap().verdict
}

fn complete() -> Set {
    Set { complete: true, ..Set::retail("new") }
}

#[test]
fn only_retail_files_are_evidence_and_only_for_their_game() {
    let (format, bad) = (load(DRAWING), [widths(&[-1])]);
    assert_eq!(verdict(&format, WIDTH, &Set::retail("new"), &bad), Verdict::Refuted);
    assert_eq!(verdict(&format, WIDTH, &Set::retail("new"), &[widths(&[1])]), Verdict::Agrees);
    assert_eq!(verdict(&format, WIDTH, &Set::retail("new"), &[widths(&[])]), Verdict::Unexercised);
    assert_eq!(verdict(&format, WIDTH, &Set::retail("old"), &bad), Verdict::Unexercised);
    let no_game = Set { game: None, ..Set::retail("") };
    let others = [Origin::Unverified, Origin::Synthetic].map(|origin| Set { origin, ..complete() });
    for set in others.iter().chain([&no_game, &Set::retail("other")]) {
        let assessment = assess(&format, &take(&format, set, &bad));
        assert!(assessment.judgements.iter().all(|judgement| judgement.verdict == Verdict::Unexercised), "{set}");
    }
}

#[test]
fn a_level_below_observed_differs_and_is_not_refuted() {
    let mut file = widths(&[1]);
    file[10] = 1;
    assert_eq!(verdict(&load(DRAWING), "shape.reserved:constant", &Set::retail("new"), &[file]), Verdict::Differs);
}

#[test]
fn a_file_refused_for_a_required_value_refutes_that_rule() {
    let format = load(DRAWING);
    let report = take(&format, &Set::retail("new"), &[drawing(3, 0, &[])]);
    assert_eq!((report.unreadable.retail, report.sets(&format)[0].files), (1, 0));
    assert_eq!(assess(&format, &report).refuted().map(|it| &*it.check).collect::<Vec<_>>(), ["header.version:allowed"]);
}

#[test]
fn an_uncheckable_claim_stays_so() {
    let format = with_claims(&["c: { says: C., uncheckable: a captured frame, confidence: observed }"]);
    assert_eq!(verdict(&format, "c", &complete(), &[widths(&[1])]), Verdict::Uncheckable);
}

fn wide(published: &str) -> Format {
    let keys = "says: C., each: shape, holds: width > 9, rate: true, confidence: observed";
    with_claims(&[&format!("c: {{ {keys}, published: {{ {published} }} }}")])
}

#[test]
fn a_rate_is_judged_by_distinct_files() {
    let (set, files) = (
        Set::retail("new"),
        Vec::from_iter((0..100).map(|mood| drawing(1, mood, &[(i16::from(mood % 2) * 10, 0); 50]))),
    );
    assert_eq!(verdict(&wide("new: 400/1000"), "c", &set, &files), Verdict::Agrees);
    assert_eq!(verdict(&wide("new: 100/1000"), "c", &set, &files), Verdict::Differs);
    assert_eq!(verdict(&wide("new: 100/1000"), "c", &set, &files[..99]), Verdict::TooFewFiles);
    assert_eq!(verdict(&wide("new: 100/1000"), "c", &set, &[&files[..2]; 100].concat()), Verdict::TooFewFiles);
    assert_eq!(verdict(&wide(""), "c", &set, &files), Verdict::Measured);
}

#[test]
fn a_complete_set_must_give_the_published_counts() {
    let (format, files) = (wide("new: 1/3"), [10, 1, 1, 1].map(|width| widths(&[width])));
    assert_eq!(verdict(&format, "c", &complete(), &files[..3]), Verdict::Agrees);
    assert_eq!(verdict(&format, "c", &complete(), &files[1..]), Verdict::Refuted);
    assert_eq!(verdict(&format, "c", &complete(), &files), Verdict::Differs);
    assert_eq!(verdict(&format, "header:population", &complete(), &files), Verdict::Differs);

    // Two people's complete sets are two censuses of the game, and not one of twice its size.
    let mut report = take(&format, &complete(), &files[..3]);
    report.merge(take(&format, &complete(), &[files[1].clone(), files[0].clone(), files[2].clone()]));
    assert_eq!(assess(&format, &report).get("c", Some("new")).unwrap().verdict, Verdict::Agrees);
}

#[test]
fn the_interval_is_around_the_figure_that_counts_every_copy() {
    let files = [vec![widths(&[10]); 60], moods(1..41, &[0])].concat();
    let judged = |published, files: &[Vec<u8>]| {
        let keys = "says: C., holds: 'shapes[0].width > 9', rate: true, confidence: observed";
        let yaml = DRAWING.replace("new: 3 }", "new: 100 }");
        let format = load(&format!("{yaml}claims:\n  c: {{ {keys}, published: {{ {published} }} }}"));
        assess(&format, &take(&format, &Set::retail("new"), files)).get("c", Some("new")).unwrap().clone()
    };
    let right = judged("new: 60/100", &files);
    assert_eq!((right.verdict, right.measured.holds, right.measured.of), (Verdict::Agrees, 60, 100));
    assert_eq!(judged("new: 2/100", &files).verdict, Verdict::Differs);

    let (once, twice) = (right.interval.unwrap(), judged("new: 60/100", &[&files[..]; 2].concat()).interval.unwrap());
    assert!((once.low - twice.low).abs() < 1e-9 && (once.high - twice.high).abs() < 1e-9);
}

#[test]
fn levels_could_rise_on_enough_distinct_files_and_to_proven_only_on_a_complete_set() {
    let (format, files) = (load(&DRAWING.replace("new: 3 }", "new: 31 }")), moods(0..31, &[1]));
    let edits = |set: &Set, files: &[Vec<u8>]| {
        let rises = assess(&format, &take(&format, set, files)).rises;
        let of_shapes = rises.iter().filter(|rise| rise.item.starts_with("shape"));
        of_shapes.map(|it| format!("{}:{} on {}, {}", it.item, it.line, it.distinct_files, it.edit)).collect::<Vec<_>>()
    };
    let observed = |files| [format!("shape.reserved:23 on {files}, confidence: {{ old: sourced, new: observed }}")];
    assert_eq!(edits(&Set::retail("new"), &files), observed(31));
    assert_eq!(edits(&complete(), &files[..30]), observed(30));
    assert_eq!(edits(&complete(), &[&files[..], &[files[0][..9].to_vec()]].concat()), observed(31));
    let proven = [
        "shape.width:22 on 31, confidence: { old: observed, new: proven }",
        "shape.reserved:23 on 31, confidence: { old: sourced, new: proven }",
    ];
    assert_eq!(edits(&complete(), &files), proven);
    assert!(edits(&Set::default(), &files).is_empty());
    assert!(edits(&complete(), &[&files[..29], &files[..2]].concat()).is_empty());
}

#[test]
fn evidence_that_was_left_out_is_named_and_never_agrees() {
    let schema = |claim: &str| with_claims(&[&format!("{claim}, says: C., each: shape, confidence: observed }}")]);
    let (old, new) = (schema("c: { holds: width < 10"), schema("c: { holds: width <= 9"));
    let (set, wide, narrow) = (Set::retail("new"), [widths(&[50])], moods(0..40, &[1]));
    let report = Report::merged([take(&old, &set, &wide), take(&new, &set, &narrow)]);
    let left_out = |format, report| {
        Vec::from_iter(assess(format, report).left_out.into_iter().map(|it| (it.what, it.has_counterexamples)))
    };
    let assessment = assess(&new, &report);
    assert_eq!(assessment.get("c", Some("new")).unwrap().verdict, Verdict::NotRun);
    assert!(assessment.rises.iter().all(|rise| rise.item != "c"));
    assert_eq!(left_out(&new, &report), [("c".into(), true)]);
    let renamed = schema("d: { holds: width < 10");
    assert_eq!(left_out(&renamed, &report), [("c".into(), true), ("d".into(), false)]);

    // Nothing is left out once the same files have been counted again.
    let again = Report::merged([report.clone(), take(&new, &set, &wide)]);
    assert_eq!(assess(&new, &again).get("c", Some("new")).unwrap().verdict, Verdict::Refuted);
    assert_eq!(left_out(&new, &again), []);

    let misspelt = take(&new, &Set::retail("New"), &wide);
    assert_eq!(left_out(&new, &misspelt), [("1 retail New file".into(), true)]);
}

#[test]
fn a_proven_field_that_nothing_reads_cannot_fail() {
    let unfalsifiable = |format: &Format| assess(format, &Default::default()).unfalsifiable;
    assert_eq!(unfalsifiable(&load(DRAWING)), ["header.mood"]);
    assert_eq!(
        unfalsifiable(&with_claims(&["c: { says: C., holds: mood < 4, rate: true, confidence: observed }"])),
        ["header.mood"]
    );
    assert!(unfalsifiable(&with_claims(&["c: { says: C., holds: mood < 4, confidence: observed }"])).is_empty());
}

#[test]
fn a_report_lends_no_verdict_to_a_test_that_has_changed() {
    let yaml = format!(
        "{DRAWING}constants:\n  most: {{ value: 9, confidence: observed }}\nclaims:\n  c: {{ says: Narrow., each: shape, holds: width < most, confidence: inferred }}\n"
    );
    let report = take(&load(&yaml), &Set::retail("new"), &[widths(&[1])]);
    let after = |old: &str, new: &str| {
        assert!(yaml.contains(old));
        assess(&load(&yaml.replace(old, new)), &report).get("c", Some("new")).unwrap().verdict
    };
    let another_field = "field: low,  confidence: unknown }\n      - { offset: 6, size: 2, type: u16, field: high,";
    let same =
        [("Narrow.", "Slim."), ("confidence: inferred", "confidence: observed"), ("width < most", "(width<most)")];
    for (old, new) in same {
        assert_eq!(after(old, new), Verdict::Agrees, "{new}");
    }
    assert_eq!(
        after("size: 4, type: u32, field: mystery,", &format!("size: 2, type: u16, {another_field}")),
        Verdict::Agrees
    );
    let changed = [
        ("width < most", "width <= most"),
        ("value: 9", "value: 1"),
        ("type: i16", "type: u16"),
        ("count: shape_count", "count: shape_count / 2"),
    ];
    for (old, new) in changed {
        assert_eq!(after(old, new), Verdict::NotRun, "{new}");
    }
}
