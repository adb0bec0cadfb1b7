use layoutc_census::{Census, Report, ReportError, Set, assess};
use proptest::prelude::*;
use proptest::test_runner::{Config, RngSeed};

use crate::{BOX, DRAWING, boxed, drawing, load, named, take, widths, with_claims};

fn files() -> impl Strategy<Value = Vec<Vec<u8>>> {
    let shapes = prop::collection::vec((-200i16..200, prop_oneof![0u32..3, any::<u32>()]), 0..30);
    let file = (1u8..4, shapes, 0u32..3).prop_map(|(version, shapes, copies)| match drawing(version, 0, &shapes) {
        bytes if copies == 0 => bytes,
        bytes => boxed(&bytes, copies),
    });
    prop::collection::vec(file, 3..24)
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
    assert!(matches!(Report::from_json(r#"{ "layoutc_census": 2, "formats": 7 }"#), Err(ReportError::Version(2))));
    assert!(matches!(Report::from_json("{}"), Err(ReportError::Malformed(_))));
}
