//! A case that could not have failed is no evidence.

use layoutc_census::{Report, Set, Verdict, assess};

use crate::{load, take};

const BAG: &str = "
layoutc: 1
name: bag
root: header
records:
  header:
    fields:
      - { offset: 0, size: 2, type: char, field: magic, confidence: observed, value: BG, required: true }
      - { offset: 2, size: 1, type: u8, field: count, confidence: observed }
      - { offset: 3, size: 1, type: u8, field: first, confidence: inferred, index: items, none: 255 }
      - { offset: 4, size: 1, type: u8, field: limit, confidence: inferred, holds: 'all(items, it.weight < limit)' }
      - { offset: 5, size: 1, type: u8, field: extra, confidence: inferred, when: count > 0 }
    let:
      is_light: { value: 'all(items, it.weight < 10)' }
      total: len(items)
      is_empty: total == 0
    links:
      items: { count: count, of: item }
      label: { of: item, when: count > 0 }
      picks: { count: 1, of: u8, index: items, none: 255, confidence: inferred }
  item:
    fields:
      - { offset: 0, size: 1, type: u8, field: weight, confidence: observed }
    let:
      is_lightest: { value: 'all(file.items, it.weight >= weight)' }
";

const EMPTY: &[u8] = b"BG\x00\xFF\x09\xFF";
const FULL: &[u8] = b"BG\x01\x00\x09\x01\x02\x03\x00";

/// The verdict on a check, and the distinct files that it rests on, for an empty bag and for a full one.
fn verdicts(claim: &str, check: &str) -> [(Verdict, u64); 2] {
    let format = load(&format!("{BAG}claims:\n  c: {{ says: C., confidence: inferred, {claim} }}\n"));
    [EMPTY, FULL].map(|file| {
        let assessment = assess(&format, &take(&format, &Set::retail("any"), &[file.into(), file.into()]));
        let judgement = assessment.get(check, None).unwrap();
        assert_eq!((judgement.measured.holds, judgement.measured.of), (2, 2), "{claim} {check}");
        (judgement.verdict, judgement.measured.distinct)
    })
}

const ONLY_WHEN_FULL: [(Verdict, u64); 2] = [(Verdict::Unexercised, 0), (Verdict::Agrees, 1)];

#[test]
fn an_empty_list_an_absent_field_or_no_index_is_no_evidence() {
    for holds in [
        "all(items, it.weight < 10)",
        "!any(items, it.weight > 9)",
        "all(items, a => all(items, b => a.weight == b.weight))",
        "count(items, it.weight > 9) == 0",
        "sum(items, it.weight) <= limit",
        "len(filter(items, it.weight > 9)) == 0",
        "len(distinct(map(items, it.weight))) <= 1",
        "len(distinct(map(items, it.weight))) == len(items)",
        "count(items, it.weight < 10) == total",
        "sum(items, it.weight) == 2 * count",
        "total == 0 || items[0].weight == 2",
        "is_empty || items[0].weight == 2",
        "is_light",
        "all([1, 2], n => is_light)",
        "all(items, it.is_lightest)",
        "extra < 10",
        "extra in [0, 1]",
        "extra <= limit",
        "label.weight != 7",
        "extra < 10 && is_light",
        "!present(extra) || limit == 9",
        "len(items) == 0 || items[0].weight == 2",
        "!(count > 0 && limit == 1)",
        "first == 255 || items[first].weight < 10",
        "len(items) < 1 || items[0].weight == 2",
        "count <= 0 || items[0].weight == 2",
        "first > 254 || items[first].weight < 10",
        "first >= len(items) || items[first].weight < 10",
        "(if present(extra) then extra else 0) < 10",
        "if first == 255 then true else items[first].weight < 10",
    ] {
        assert_eq!(verdicts(&format!("holds: '{holds}'"), "c"), ONLY_WHEN_FULL, "{holds}");
    }
    assert_eq!(verdicts("over: '[1, 2]', when: it == 1, holds: extra <= it", "c"), ONLY_WHEN_FULL);
    for rule in ["header.first:index", "header.limit:holds", "header.picks:index"] {
        assert_eq!(verdicts("holds: count < 9", rule), ONLY_WHEN_FULL, "{rule}");
    }
}

#[test]
fn what_another_stored_value_would_break_is_evidence() {
    for holds in [
        "len(items) < 5",
        "count in [0, 1]",
        "limit == 9 && is_light",
        "limit == 9 || limit == 8",
        "len(items) < limit",
        "present(extra) == (count > 0)",
    ] {
        assert_eq!(verdicts(&format!("holds: '{holds}'"), "c"), [(Verdict::Agrees, 1); 2], "{holds}");
    }
}

#[test]
fn a_report_that_does_not_record_vacuous_cases_shows_them_by_its_fields() {
    let format =
        load(&format!("{BAG}claims:\n  c: {{ says: C., confidence: inferred, holds: extra < 10 && is_light }}\n"));
    for (file, verdict) in [(EMPTY, Verdict::Unexercised), (FULL, Verdict::Agrees)] {
        let json = take(&format, &Set::retail("any"), &[file.into()]).to_json(&[]);
        let json = json.replace("census\": 2", "census\": 1").replace("\"vacuous_files\":", "\"x\":");
        let report = Report::from_json(&json.replace("\"distinct\": 1", "\"y\": 1")).unwrap();
        for check in ["c", "header.first:index", "header.limit:holds"] {
            let judgement = assess(&format, &report).get(check, None).unwrap().clone();
            assert_eq!(
                (judgement.verdict, judgement.measured.distinct, judgement.measured.vacuous_files),
                (verdict, 0, 0),
                "{check}"
            );
        }
    }
}

#[test]
fn an_index_that_is_always_none_gets_no_advice_however_many_files_there_are() {
    let format = load(BAG);
    let files = Vec::from_iter((10..50).map(|limit| [b"BG\x01\xFF", &[limit][..], b"\x01\x02\x03\xFF"].concat()));
    let rises = assess(&format, &take(&format, &Set::retail("any"), &files)).rises;
    let items = Vec::from_iter(rises.iter().map(|rise| &*rise.item));
    assert!(items.contains(&"header.limit") && !items.contains(&"header.first") && !items.contains(&"header.picks"));
}
