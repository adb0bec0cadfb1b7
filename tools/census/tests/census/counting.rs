use layoutc_census::{Census, Distribution, Probed, Probes, Set, Verdict, assess};
use layoutc_spec::Schema;

use crate::{DRAWING, count, drawing, load, named, take, widths, with_claims};

#[test]
fn every_copy_counts_and_distinct_files_are_given() {
    let set = count(&load(DRAWING), &[widths(&[1, 2]), widths(&[1, 2]), widths(&[-3])]);
    assert_eq!((set.files, set.distinct.len(), set.bytes, set.records["shape"]), (3, 2, 64, 5));
    let tally = &set.checks["shape.width:holds"];
    assert_eq!((tally.holds, tally.of, tally.files, tally.failing_files), (4, 5, 3, 1));
    let example = tally.counterexamples.iter().next().unwrap();
    assert_eq!(example.to_string(), "002: shapes[0].width at 0x8: found -3, expected `width >= 0`");
}

#[test]
fn a_shared_record_is_one_case() {
    let format = load(
        "
layoutc: 1
name: shared
root: header
records:
  header:
    fields:
      - { offset: 0, size: 1, type: u8, field: a at, confidence: proven }
      - { offset: 1, size: 1, type: u8, field: b at, confidence: proven }
      - { offset: 2, size: 1, type: u8, field: c at, confidence: proven }
    links:
      a: { at: a_at, of: cell, section: cells }
      b: { at: b_at, of: cell, section: cells }
      c: { at: c_at, of: cell, section: cells }
  cell:
    fields: [{ offset: 0, size: 1, type: bool, field: lit, confidence: proven }]
layout: { confidence: inferred, sections: { cells: {} } }
",
    );
    let set = count(&format, &[vec![4, 3, 4, 1, 9]]);
    let tally = &set.checks["cell.lit:boolean"];
    assert_eq!((set.records["cell"], tally.holds, tally.of), (2, 1, 2));
    assert_eq!(tally.counterexamples.iter().next().unwrap().path, "a.lit");
}

#[test]
fn counterexamples_are_bounded_and_spread_over_files() {
    let set = count(&load(DRAWING), &vec![widths(&[-1; 50]); 40]);
    let tally = &set.checks["shape.width:holds"];
    assert_eq!((tally.failures(), tally.counterexamples.len()), (2000, 20));
    assert_eq!(tally.counterexamples.iter().last().unwrap().location.file, "006");
}

#[test]
fn a_distribution_is_exact_until_it_is_grouped() {
    let bins = |values: &[i16]| {
        let Distribution { grouped, bins } =
            count(&load(DRAWING), &[widths(values)]).fields["shape.width"].lanes[0].values.clone();
        (grouped, bins.iter().map(|(span, count)| format!("{span}: {count}")).collect::<Vec<_>>().join(", "))
    };
    assert_eq!(bins(&[7, -1, 7, 7]), (false, "-1: 1, 7: 3".into()));
    assert!(!bins(&Vec::from_iter(0..100)).0);
    let grouped = "-1: 1, 0: 1, 1: 1, 2 to 3: 2, 4 to 7: 4, 8 to 15: 8, 16 to 31: 16, 32 to 63: 32, 64 to 99: 36";
    assert_eq!(bins(&Vec::from_iter(-1..100)), (true, grouped.into()));
}

#[test]
fn unknown_fields_get_leads() {
    let leads = |files: &[Vec<u8>]| count(&load(DRAWING), files).fields["shape.mystery"].leads();
    let one = |version, mystery| drawing(version, 9, &[(100, mystery)]);
    assert_eq!(leads(&[one(1, 5), one(2, 5)]), ["always 5"]);
    assert_eq!(leads(&[one(1, 5), one(2, 7), one(2, 7)]), ["fixed by the version"]);
    assert_eq!(leads(&[drawing(1, 0, &[(3, 3), (900, 900)])]), ["equals width"]);
    assert_eq!(leads(&[drawing(1, 0, &[(3, 0), (3, 1), (3, 2)])]), ["equals position"]);
    assert_eq!(leads(&[one(1, 1), drawing(1, 0, &[(0, 2); 2])]), ["equals file.shape_count"]);
    assert_eq!(leads(&[drawing(1, 0, &[(1, 24), (1, 30), (1, 0)])]), ["looks like an offset"]);
    assert_eq!(leads(&[one(1, 0.5f32.to_bits()), one(1, (-20f32).to_bits())]), ["looks like a float"]);
    assert_eq!(leads(&[one(1, 5), one(1, 70_000)]), [""; 0]);
    assert!(count(&load(DRAWING), &[one(1, 5)]).fields["shape.width"].leads().is_empty());
}

#[test]
fn a_report_holds_no_text_or_run_of_bytes() {
    let format = load(
        r#"
layoutc: 1
name: note
root: header
records:
  header:
    fields: [{ offset: 0, size: 8, type: char, field: title, confidence: unknown }]
    links: { body: { of: text, confidence: proven } }
claims:
  no_body: { says: It is empty., holds: body == "", confidence: observed }
"#,
    );
    let json = take(&format, &Set::retail("any"), &[b"SECRETLYhidden words\0".into()]).to_json(&[format]);
    assert!(json.contains("text of 12 characters") && !json.contains("SECR") && !json.contains("hidden"), "{json}");
}

const PROBED: &str =
    "claims:\n  even: { says: Widths are even., each: shape, when: width > 1, probe: even, confidence: observed }\n";

type Judged = (layoutc_census::Report, layoutc_census::Judgement);

fn probed(yaml: &str, files: &[Vec<u8>]) -> Judged {
    probed_with(yaml, yaml, files)
}

/// The verdict on an odd width, where the schema was edited after its probe was compiled.
fn probed_after(old: &str, new: &str) -> layoutc_census::Judgement {
    let constants = "constants:\n  tolerance: { value: 0.5, confidence: observed }\n";
    let enums = "enums: { moods: { type: u8, values: [{ value: 1, name: sad, confidence: observed }] } }\n";
    let yaml = format!("{DRAWING}{enums}{constants}{PROBED}");
    assert!(yaml.contains(old), "{old}");
    probed_with(&yaml, &yaml.replace(old, new), &[widths(&[3])]).1
}

fn probed_with(compiled_from: &str, in_use: &str, files: &[Vec<u8>]) -> Judged {
    let formats = [load(in_use)];
    let schema = Schema::from_files("", [("format.yaml", compiled_from)]);
    let probes = Probes::new("drawing", schema, &["even"], |bytes| {
        assert!(bytes[5] != 13, "unlucky");
        let shapes = bytes[8..].chunks(8).enumerate();
        Ok(vec![(
            "even",
            shapes
                .map(|(at, shape)| Probed { position: at, fault: (shape[0] % 2 != 0).then(|| "odd".into()) })
                .collect(),
        )])
    });
    let report = Census::new(&formats).with_probes([probes]).of_bytes(&Set::retail("new"), &named(files));
    let judgement = assess(&formats[0], &report).get("even", Some("new")).unwrap().clone();
    (report, judgement)
}

#[test]
fn a_probe_gives_the_cases_of_its_claim() {
    let (_, judgement) = probed(&format!("{DRAWING}{PROBED}"), &[widths(&[1, 2, 3])]);
    assert_eq!((judgement.verdict, judgement.measured.holds, judgement.measured.of), (Verdict::Refuted, 1, 2));
    assert_eq!(judgement.measured.counterexamples.iter().next().unwrap().to_string(), "000: shapes[2] at 0x18: odd");
}

#[test]
fn a_probe_runs_after_an_edit_that_leaves_the_layout_alone() {
    let edits = [
        ("name: drawing", "name: drawing # A comment.\ntitle: Drawings"),
        ("confidence: unknown", "confidence: inferred, doc: A guess."),
        (", holds: width >= 0", ""),
        ("field: mystery, ", "field: colour, allowed: [1, 2],"),
        ("field: mystery, ", "field: mystery, value: 1,"),
        ("field: mood, ", "field: temper,"),
        ("claims:", "claims:\n  more: { says: C., holds: mood < 9, confidence: observed }"),
        ("constants:", "constants:\n  added: { value: 1, confidence: observed }"),
        ("    links:", "    let: { is_sad: { value: mood == 0 } }\n    links:"),
    ];
    for (old, new) in edits {
        assert_eq!(probed_after(old, new).verdict, Verdict::Refuted, "{new}");
    }
}

#[test]
fn a_probe_of_another_layout_or_a_missing_one_is_not_run() {
    let edits = [
        ("type: i16", "type: u16"),
        ("count: shape_count", "count: shape_count / 2"),
        ("allowed: [1, 2]", "allowed: [1]"),
        ("version: version", "version: version\nbyte_order: [{ when: mood == 9, use: big }, { use: little }]"),
        ("value: 0.5", "value: 0.25"),
        ("value: 1, name: sad", "value: 2, name: sad"),
    ];
    for (old, new) in edits {
        let judgement = probed_after(old, new);
        assert_eq!(
            (judgement.verdict, &*judgement.reason),
            (Verdict::NotRun, "its probe was compiled for another layout"),
            "{new}"
        );
    }
    let format = load(&format!("{DRAWING}{PROBED}"));
    let report = take(&format, &Set::retail("new"), &[widths(&[3])]);
    assert_eq!(assess(&format, &report).get("even", Some("new")).unwrap().verdict, Verdict::NotRun);
}

#[test]
fn a_panic_is_the_error_of_one_file_which_leaves_no_trace() {
    let (report, judgement) = probed(&format!("{DRAWING}{PROBED}"), &[widths(&[2]), drawing(1, 13, &[(3, 0)])]);
    let fault = report.unreadable.listed.iter().next().unwrap();
    assert_eq!((&*fault.location.file, &*fault.error), ("001", "reading it caused a panic: unlucky"));
    assert_eq!((judgement.verdict, report.formats["drawing"][0].files), (Verdict::Agrees, 1));
}

#[test]
fn a_quadratic_claim_ends_and_one_that_need_not_be_is_not() {
    let file = [widths(&[1; 40_000])];
    let hoisted = with_claims(&[
        "c: { says: C., each: shape, holds: 'width <= sum(file.shapes, it.width)', confidence: observed }",
    ]);
    assert_eq!(count(&hoisted, &file).checks["c"].holds, 40_000);

    let holds = "len(map(file.shapes, width)) > 0";
    let quadratic = with_claims(&[&format!("c: {{ says: C., each: shape, holds: '{holds}', confidence: observed }}")]);
    let report = take(&quadratic, &Set::default(), &file);
    assert!(report.unreadable.listed.iter().next().unwrap().error.contains("c: it takes more than"));
    assert!(report.formats.is_empty());
}

#[test]
fn records_at_one_offset_are_apart_if_they_are_empty_or_read_differently() {
    let format = load(
        "
layoutc: 1
name: slots
root: header
records:
  header:
    fields: [{ offset: 0, size: 1, type: u8, field: start, confidence: proven }]
    links:
      items: { count: 4, of: item, with: { gap: false, most: 9 } }
      again: { at: start, of: item, with: { gap: false, most: 4 }, section: rest }
  item:
    parameters: { gap: bool, most: int }
    next: { gap: value == 5 || most == 9 && gap, most: if gap then 8 else most }
    fields: [{ offset: 0, size: 1, type: u8, field: value, confidence: proven, when: '!gap', holds: value <= most }]
layout: { sections: { rest: {} } }
",
    );
    let set = count(&format, &[vec![1, 5, 99]]);
    let tally = &set.checks["item.value:holds"];
    assert_eq!((set.records["item"], tally.holds, tally.of), (5, 1, 3));
    let inspection = layoutc_interpreter::Interpreter::new(format).inspect(&[1, 5, 99]);
    assert_eq!(inspection.uncovered, []);
    assert!(inspection.root.descendants().all(|node| !node.value.contains("shown above")));
}
