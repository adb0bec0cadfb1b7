//! The expressions that only claims may use, and what a counterexample says.

use layoutc_census::Tally;
use proptest::prelude::*;
use proptest::test_runner::{Config, RngSeed};

use crate::{count, load, widths, with_claims};

fn tally(keys: &str, holds: &str, file: Vec<u8>) -> Tally {
    let format = with_claims(&[&format!("c: {{ says: C., {keys} holds: '{holds}', confidence: observed }}")]);
    count(&format, &[file]).checks["c"].clone()
}

#[test]
fn lists() {
    for truth in [
        "map(shapes, it.width) == [5, 7, 5, 9]",
        "map(shapes, it.width) != [5, 7, 5]",
        "distinct(map(shapes, it.width)) == [5, 7, 9]",
        "map(filter(shapes, it.width > 5), position(it)) == [1, 3]",
        "map(skip(shapes, 2), nth(it)) == [2, 3]",
        "len(skip(shapes, 9)) == 0",
        "len(flat(map(shapes, a => filter(shapes, b => b.width == a.width)))) == 6",
        "map(shapes, a => count(shapes, b => b.width < a.width)) == [0, 2, 0, 3]",
        "shapes[3].width / 2.0 == 4.5",
        "placed() && uncovered() == 0 && end(shapes) == file_size() && start(shapes) == 8",
    ] {
        assert_eq!(tally("", truth, widths(&[5, 7, 5, 9])).holds, 1, "{truth}");
        assert_eq!(tally("", &format!("!({truth})"), widths(&[5, 7, 5, 9])).holds, 0, "{truth}");
    }
    assert_eq!(tally("", "!placed() && uncovered() == 2", [widths(&[1]), vec![1, 0, 1]].concat()).holds, 1);
}

#[test]
fn over_and_when_pick_the_cases() {
    let tally = tally("over: shapes, when: it.width > 1,", "it.width < 9", widths(&[1, 2, 3, 9]));
    assert_eq!((tally.holds, tally.of, tally.files), (2, 3, 1));
}

#[test]
fn a_counterexample_names_the_value() {
    let said = |holds| {
        let tally = tally("", holds, widths(&[5, 7]));
        let example = tally.counterexamples.iter().next().unwrap();
        format!("{:#X}: {}", example.offset, example.value)
    };
    assert_eq!(said("mood == 0 && version > 1"), "0x4: version is 1, expected above 1");
    assert_eq!(said("all(shapes, it.width < 6)"), "0x10: shapes[1]: width is 7, expected below 6");
    assert_eq!(said("version in [2, 3]"), "0x4: version is 1, expected one of 2, 3");
    assert_eq!(said("mood == len(shapes)"), "0x5: mood is 0, expected 2 as in len(shapes)");
    assert_eq!(said("shapes[2].width == 0"), "0x0: the test cannot be evaluated: a list has no element 2");
}

#[test]
fn a_test_that_cannot_be_evaluated_does_not_hold() {
    let tally = tally("each: shape,", "10 / width > 0", widths(&[5, 0]));
    assert_eq!((tally.holds, tally.of, tally.errors), (1, 2, 1));
}

/// `width + 0` is no field, so its conditions are tested one by one.
#[test]
fn a_chain_of_ifs_on_one_field_is_the_same_by_table() {
    let file = widths(&Vec::from_iter(-3..70));
    for chain in [
        "if W == 1 then 10 else if W in [2, 63, 64, -1] then 20 else if W == 2 then 30 else 40",
        "if W == 1 && position == 0 then 10 else if W == 1 then position else if W == 3 && position > 0 then 5 else 6",
        "if W == 5 then 10 else if mystery == 1 then 20 else if W > 60 then 30 else if W == 7 then 40 else position",
    ] {
        let same = format!(
            "({}) == ({})",
            chain.replace('W', "width"),
            chain.replace('W', "width + 0").replace("width + 0 in", "(width + 0) in")
        );
        let tally = tally("each: shape,", &same, file.clone());
        assert_eq!((tally.holds, tally.of), (73, 73), "{chain}");
    }
}

#[test]
fn what_is_the_same_in_a_whole_file_is_computed_once_and_only_for_that_file() {
    let holds = "width * len(file.shapes) == sum(file.shapes, it.width)";
    let format = with_claims(&[&format!("c: {{ says: C., each: shape, holds: '{holds}', confidence: observed }}")]);
    // For each shape anew, the sum would take more steps than a file may.
    let tally = &count(&format, &[widths(&[3; 20_000]), widths(&[4, 5, 6])]).checks["c"];
    assert_eq!((tally.holds, tally.of), (20_001, 20_003));
}

proptest! {
    #![proptest_config(Config { cases: 48, rng_seed: RngSeed::Fixed(1), failure_persistence: None, ..Config::default() })]

    /// `it + 0` is evaluated an element at a time.
    #[test]
    fn the_tight_loop_counts_as_the_plain_one_does(
        ty in prop::sample::select(&["u8", "i8", "u16", "i16", "u32", "i32", "u64", "i64"]),
        order in prop::sample::select(&["little", "big"]),
        bound in prop::sample::select(&[-70_000i64, -1, 0, 1, 127, 255, 256, 65_535, 1 << 40]),
        bytes in prop::collection::vec(prop::sample::select(&[0u8, 0, 1, 0x7F, 0xFF]), 64),
    ) {
        let same = ["==", "!=", "<", "<=", ">", ">="].map(|sign| format!("count(all, it {sign} {bound}) == count(all, it + 0 {sign} {bound})"));
        let format = load(&format!("
layoutc: 1
name: numbers
root: header
byte_order: {order}
records:
  header:
    fields: [{{ offset: 0, size: 8, type: u64, field: first, confidence: proven }}]
    links: {{ all: {{ size: rest, of: {ty}, confidence: proven }} }}
claims:
  c: {{ says: C., holds: '{}', confidence: observed }}
", same.join(" && ")));
        prop_assert_eq!(count(&format, &[bytes]).checks["c"].holds, 1);
    }
}

#[test]
fn a_stored_value_compares_as_the_number_that_it_is() {
    let file = [&u64::MAX.to_le_bytes()[..], &0.1f32.to_le_bytes()].concat();
    for (claim, holds) in
        [("big < 100", 0), ("big > 100", 1), ("tenth == 0.1", 1), ("tenth > 0.1", 0), ("tenth == k", 1)]
    {
        let format = load(&format!(
            "{{ layoutc: 1, name: numbers, root: pair, games: {{ new: New }},
               claims: {{ c: {{ says: C., holds: {claim}, confidence: observed }} }},
               records: {{ pair: {{ let: {{ k: 0.1 }}, fields: [
                 {{ offset: 0, size: 8, type: u64, field: big,   confidence: observed }},
                 {{ offset: 8, size: 4, type: f32, field: tenth, confidence: observed }} ] }} }} }}"
        ));
        let tally = &count(&format, std::slice::from_ref(&file)).checks["c"];
        assert_eq!((tally.holds, tally.of), (holds, 1), "{claim}");
    }
}
