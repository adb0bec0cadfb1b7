use layoutc_census::{Census, Report, ReportError, Set, Verdict, assess};
use proptest::prelude::*;
use proptest::test_runner::{Config, RngSeed};

use crate::{BOX, DRAWING, boxed, drawing, load, moods, named, take, widths, with_claims};

fn files() -> impl Strategy<Value = Vec<Vec<u8>>> {
    let shapes = prop::collection::vec((-200i16..200, prop_oneof![0u32..3, any::<u32>()]), 0..30);
    // Each has a mood of its own, since reports with a file in common are not added up.
    let file = |(mood, (version, shapes, copies)): (u8, (u8, Vec<_>, u32))| match drawing(version, mood, &shapes) {
        bytes if copies == 0 => bytes,
        bytes => boxed(&bytes, copies),
    };
    prop::collection::vec((1u8..4, shapes, 0u32..3), 3..24).prop_map(move |all| (0..).zip(all).map(file).collect())
}

proptest! {
    #![proptest_config(Config { cases: 24, rng_seed: RngSeed::Fixed(1), failure_persistence: None, ..Config::default() })]

    #[test]
    fn threads_order_and_storage_change_nothing(files in files()) {
        let rate = "wide: { says: C., each: shape, holds: width > 9, rate: true, confidence: observed }";
        let (formats, files) = ([with_claims(&[rate]), load(BOX)], named(&files));
        let take = |threads, files: &[_]| {
            let pool = rayon::ThreadPoolBuilder::new().num_threads(threads).build().unwrap();
            pool.install(|| Census::new(&formats).of_bytes(&Set::retail("new"), files))
        };
        let whole = take(1, &files).to_json(&formats);
        prop_assert_eq!(&take(5, &files).to_json(&formats), &whole);

        let parts = files.chunks(files.len() / 3).map(|part| Report::from_json(&take(2, part).to_json(&formats)).unwrap());
        let mut parts: Vec<_> = parts.collect();
        for _ in 0..2 {
            let mut merged = Report::default();
            parts.iter().for_each(|part| merged.merge(part.clone()));
            prop_assert_eq!(&merged.to_json(&formats), &whole);
            parts.reverse();
        }
    }
}

#[test]
fn floats_and_bytes_survive_json() {
    let format = load(&DRAWING.replace("type: u32", "type: f32").replace(
        "type: i16, field: width,    confidence: observed, holds: width >= 0",
        "type: bytes, field: width, confidence: unknown",
    ));
    let special = [f32::NAN, -f32::NAN, f32::INFINITY, f32::NEG_INFINITY, -0.0, 0.0, 0.1, 1e-40, 1e30];
    for more in [0, 300] {
        let values = special.into_iter().chain((0..more).map(|step| (step - 150) as f32 / 7.0));
        let report =
            take(&format, &Set::default(), &[drawing(1, 0, &Vec::from_iter((0..).zip(values.map(f32::to_bits))))]);
        assert_eq!(Report::from_json(&report.to_json(&[])).unwrap(), report);
    }
}

#[test]
fn reports_of_two_schemas_merge_and_each_test_keeps_its_own_counts() {
    let claim =
        |most| with_claims(&[&format!("c: {{ says: C., each: shape, holds: width < {most}, confidence: observed }}")]);
    let mut report = take(&claim(2), &Set::retail("new"), &[widths(&[5])]);
    report.merge(take(&claim(9), &Set::retail("new"), &[widths(&[5, 6])]));
    let assessment = assess(&claim(9), &report);
    let cases = |check| assessment.get(check, Some("new")).map(|it| (it.measured.holds, it.measured.of));
    assert_eq!((cases("c"), cases("shape.width:holds")), (Some((2, 2)), Some((3, 3))));
}

#[test]
fn other_versions_and_other_json_are_refused() {
    assert!(matches!(Report::from_json(r#"{ "layoutc_census": 3, "formats": 7 }"#), Err(ReportError::Version(3))));
    assert!(matches!(Report::from_json("{}"), Err(ReportError::Malformed(_))));
}

#[test]
fn a_file_counts_once_however_reports_overlap() {
    let (format, files) = (load(DRAWING), moods(0..10, &[1]));
    let (some, complete) = (Set::retail("new"), Set { complete: true, ..Set::retail("new") });
    let part = |set, range: std::ops::Range<usize>| take(&format, set, &files[range]);
    let merged = |parts: &[Report]| {
        let report = Report::merged(parts.to_vec());
        assert_eq!(Report::merged(parts.iter().rev().cloned()), report);
        let assessment = assess(&format, &report);
        let cases = assessment.get("shape.width:holds", Some("new")).unwrap().measured.of;
        assert_eq!(report.files(&format, |_| true), cases);
        (cases, assessment.left_out.len())
    };
    let with_unreadable = take(&format, &some, &[widths(&[1]), b"DRAW".into(), b"other".into()]);
    assert_eq!(Report::merged([with_unreadable.clone(), with_unreadable.clone()]), with_unreadable);
    assert_eq!(merged(&[part(&some, 0..4), part(&some, 4..10), part(&some, 0..4)]), (10, 0));
    assert_eq!(merged(&[part(&some, 2..4), part(&some, 0..6), part(&some, 6..10)]), (10, 0));
    assert_eq!(merged(&[part(&complete, 0..10), part(&some, 0..4), part(&complete, 0..10)]), (10, 0));
    assert_eq!(merged(&[part(&some, 0..7), part(&some, 6..10)]), (7, 1));

    // The smaller of two sets that overlap still refutes.
    let failing = take(&format, &some, &[files[0].clone(), widths(&[-1])]);
    let report = Report::merged([part(&some, 0..10), failing]);
    assert_eq!(assess(&format, &report).get("shape.width:holds", Some("new")).unwrap().verdict, Verdict::Refuted);
}

/// The released command wrote `version-1.json` from these files, as a complete retail set, with one more that is cut short.
#[test]
fn a_report_of_version_1_keeps_its_counts_and_claims_no_more_than_today() {
    let format = with_claims(&[
        "wide: { says: C., each: shape, holds: width > 9, rate: true, confidence: observed, published: { new: 40/100 } }",
        "short: { says: C., holds: 'all(shapes, it.width < 99)', confidence: inferred }",
    ]);
    let files = [moods(0..70, &[1]), moods(0..30, &[10, 10]), vec![widths(&[10, 10]); 5], moods(0..3, &[])].concat();
    let old = Report::from_json(include_str!("version-1.json")).unwrap();
    let new = take(&format, &Set { complete: true, ..Set::retail("new") }, &files);
    assert_eq!(Report::from_json(&old.to_json(&[])).unwrap(), old);
    assert_eq!(old.sets(&format)[0].unreadable, 1);

    let (old, new) = (assess(&format, &old), assess(&format, &new));
    assert_eq!((old.judgements.len(), old.left_out.len()), (new.judgements.len(), 0));
    for (old, new) in old.judgements.iter().zip(&new.judgements) {
        assert_eq!(
            (old.verdict, old.measured.holds, old.measured.of),
            (new.verdict, new.measured.holds, new.measured.of)
        );
        assert!(old.measured.distinct <= new.measured.distinct && old.measured.squares >= new.measured.squares);
        assert_eq!(old.interval.is_some(), old.check == "wide" && old.game.as_deref() == Some("new"));
    }
    assert!(old.rises.is_empty() && !new.rises.is_empty());
}
