//! The census of real files. The first test suits anybody's unpacked game; the others need `expected/`.

use std::{collections::BTreeMap, path::Path, sync::Mutex};

use bnd::{bnd3, bnd4};
use layoutc_census::{Content, Corpus, Judgement, Overrides, Report, Set, SetReport, Traversal, Verdict, assess};
use layoutc_tests::corpus;
use serde_json::{Value, json};
use sha2::{Digest, Sha256};

use crate::{FORMATS, census, format};

/// The claim that makes each statement of `census.json`.
const STATEMENTS: [(&str, &str); 16] = [
    ("header byte 0x5D is 2 (version 0x2001A)", "header_5d_is_2"),
    ("face set is not a strip", "no_strips"),
    ("face set word 0x06 is 1", "face_set_06_is_1"),
    ("total face count equals the triangles of all face sets", "total_face_count"),
    ("header count 0x40 equals the non-degenerate triangles outside motion-blur sets", "visible_face_count"),
    ("file is laid out in the documented order and alignment", "documented_order"),
    ("first skeleton list is the node tree", "base_skeleton_is_the_tree"),
    ("mesh has no base face set, or exactly one and it is the first", "full_detail_comes_first"),
    ("mesh has a base face set", "mesh_has_full_detail"),
    ("cull byte is equal across the face sets of a mesh", "one_cull_byte_a_mesh"),
    ("mesh has no bone palette", "mesh_has_no_palette"),
    ("string byte count equals its formula", "string_byte_count"),
    ("material index equals its position", "material_index_is_position"),
    ("material index is at most its position", "material_index_at_most_position"),
    ("U and V tiling bytes are equal", "tiling_bytes_are_equal"),
    ("binding has a path", "binding_has_path"),
];

fn report(path: &Path, overrides: &Overrides) -> Report {
    census(&FORMATS).of_corpus(&Corpus::open(&[path], overrides).unwrap(), |_| ())
}

/// The one set of a format in a folder of the corpus.
fn set(name: &str, folder: &str) -> SetReport {
    let report = report(&corpus().join(folder), &Overrides::default());
    let [set] = report.sets(format(name)) else { panic!("{folder} is not one set of {name}") };
    set.clone()
}

fn expected(name: &str) -> BTreeMap<String, Value> {
    serde_json::from_slice(&std::fs::read(corpus().join("../expected").join(name)).unwrap()).unwrap()
}

#[test]
#[ignore = "needs LAYOUTC_CORPUS"]
fn no_retail_file_refutes_a_claim() {
    let report = report(&corpus(), &Overrides::default());
    let has_evidence = report.formats.values().flatten().any(|set| set.set.is_evidence_for(set.set.game.as_deref()));
    assert!(has_evidence, "no file is evidence: give the folder a corpus.yaml with its game and `origin: retail`");
    assert!(!report.sets(format("flver2")).is_empty(), "the corpus has no model");
    assert_eq!(report.unreadable.retail, 0, "{:#?}", report.unreadable.listed);
    for format in FORMATS.iter() {
        let assessment = assess(format, &report);
        let failed = assessment.judgements.iter().filter(|it| matches!(it.verdict, Verdict::Refuted | Verdict::NotRun));
        let failed: Vec<_> = failed.map(|it| (&it.check, &it.game, &it.reason)).collect();
        assert!(failed.is_empty(), "{}: {failed:#?}", format.name);
    }
}

#[test]
#[ignore = "needs LAYOUTC_CORPUS"]
fn models_give_the_expected_counts() {
    let folders = expected("census.json");
    assert!(!folders.is_empty());
    for (folder, expected) in folders {
        let set = set("flver2", &folder);
        let tally = |claim: &str| json!({ "holds": set.checks[claim].holds, "of": set.checks[claim].of });
        let found = json!({
            "versions": { "0x2001a": set.checks["version_2001a"].holds },
            "records": {
                "files": set.files,
                "dummies": set.records["dummy"],
                "materials": set.records["material"],
                "nodes": set.records["node"],
                "meshes": set.records["mesh"],
                "face_sets": set.records["face_set"],
                "vertex_buffers": set.records["vertex_buffer"],
                "texture_bindings": set.records["texture_binding"],
            },
            "statements": BTreeMap::from(STATEMENTS.map(|(statement, claim)| (statement, tally(claim)))),
        });
        assert_eq!(found, expected, "{folder}");
    }
}

#[test]
#[ignore = "needs LAYOUTC_CORPUS"]
fn the_expected_claims_are_unexercised() {
    let assessment = assess(format("flver2"), &report(&corpus().join("retail"), &Overrides::default()));
    assert_eq!(assessment.get("strip_rule", Some("elden-ring")).unwrap().verdict, Verdict::Unexercised);
    assert_eq!(assessment.get("no_strips", Some("elden-ring")).unwrap().verdict, Verdict::Agrees);
    for judgement in assessment.judgements.iter().filter(|it| it.game.as_deref() == Some("sekiro")) {
        assert!(matches!(judgement.verdict, Verdict::Unexercised | Verdict::Uncheckable), "{judgement:?}");
    }
}

#[test]
#[ignore = "needs LAYOUTC_CORPUS"]
fn mods_taken_for_retail_refute_the_expected_claims() {
    let overrides = Overrides { origin: Some(layoutc_census::Origin::Retail), ..Overrides::default() };
    let assessment = assess(format("flver2"), &report(&corpus().join("mods/elden-ring"), &overrides));
    for claim in ["documented_order", "base_skeleton_is_the_tree", "string_byte_count_elden_ring"] {
        let judgement = assessment.get(claim, Some("elden-ring")).unwrap();
        assert_eq!(judgement.verdict, Verdict::Refuted, "{claim}");
        assert!(!judgement.measured.counterexamples.is_empty(), "{claim}");
    }
}

#[test]
#[ignore = "needs LAYOUTC_CORPUS"]
fn material_definitions_give_the_expected_counts() {
    let set = set("matbin", "materials");
    assert_eq!([set.files, set.records["parameter"], set.records["sampler"]], [15_103, 470_872, 113_923]);
    let claims = ["in_order", "has_tail", "long_float3", "short_float3", "value_cut_short"];
    assert_eq!(claims.map(|claim| set.checks[claim].holds), [15_103, 1_869, 15_083, 2_037, 1]);
}

#[test]
#[ignore = "needs LAYOUTC_CORPUS"]
fn the_released_report_has_the_expected_counts_of_every_unchanged_check() {
    let released = std::fs::read_to_string(corpus().join("../released/census.json")).unwrap();
    let released = Report::merged([Report::from_json(&released).unwrap()]);
    let today = report(&corpus().join("retail"), &Overrides::default());
    let format = format("flver2");
    let (old, new) = (assess(format, &released), assess(format, &today));
    let changed = Vec::from_iter(old.left_out.iter().map(|left_out| &*left_out.what));
    assert_eq!(changed, ["attribute_limits", "header_bounds", "header_bounds_when_scaled", "mesh_names_a_node"]);

    let counts = |it: &Judgement| (it.measured.holds, it.measured.of, it.measured.files);
    for (old, new) in old.judgements.iter().zip(&new.judgements).filter(|(it, _)| !changed.contains(&&*it.check)) {
        assert_eq!(counts(old), counts(new), "{}", old.check);
        assert!(old.verdict == new.verdict || new.measured.is_vacuous(), "{old:?} {new:?}");
        assert!(old.measured.distinct <= new.measured.distinct && old.measured.squares >= new.measured.squares);
    }
    assert!(old.judgements.iter().any(|it| it.verdict == Verdict::Agrees));

    // Today's census of the same files fills in what changed, and nothing counts twice.
    let both = assess(format, &Report::merged([released, today]));
    assert_eq!(both.left_out, []);
    assert!(both.judgements.iter().map(counts).eq(new.judgements.iter().map(counts)));
}

fn sha256(bytes: &[u8]) -> String {
    Sha256::digest(bytes).iter().map(|byte| format!("{byte:02x}")).collect()
}

/// A container as `containers.json` describes it.
fn describe(file: &[u8]) -> Value {
    let (found, models) = (Mutex::new(json!({})), Mutex::new(BTreeMap::new()));
    let envelope = dcx::View::parse(file).ok();
    Traversal::new(&FORMATS).bytes(&Set::default(), "container", file, |met| {
        let Content::Valid(format, bytes) = met.content else { return };
        match (format.name.as_str(), met.depth() - usize::from(envelope.is_some() && met.depth() > 0)) {
            ("bnd3" | "bnd4", 0) => {
                let (names, mut found) = (member_names(bytes), found.lock().unwrap());
                found["binder"] = format.name.to_uppercase().into();
                found["members"] = names.len().into();
                found["first_member"] = names[0].as_str().into();
            }
            ("flver2", 1) => _ = models.lock().unwrap().insert(met.location().members.pop().unwrap(), sha256(bytes)),
            _ => {}
        }
    });
    let mut found = found.into_inner().unwrap();
    if found.get("binder").is_some() {
        found["flver2_members"] = json!(models.into_inner().unwrap());
    }
    if let Some(envelope) = envelope {
        let content = envelope.payload().into_content(layoutc_runtime::DECODED_LIMIT).unwrap();
        found["codec"] = str::from_utf8(&envelope.codec().get()).unwrap().into();
        found["decoded_bytes"] = content.len().into();
        found["decoded_sha256"] = sha256(&content).into();
    }
    found
}

fn member_names(binder: &[u8]) -> Vec<String> {
    match bnd4::View::parse(binder) {
        Ok(view) => view.to_model().members.iter().map(|it| it.name.to_string()).collect(),
        Err(_) => bnd3::View::parse(binder).unwrap().to_model().members.iter().map(|it| it.name.to_string()).collect(),
    }
}

#[test]
#[ignore = "needs LAYOUTC_CORPUS"]
fn containers_hold_what_is_expected() {
    let containers = expected("containers.json");
    assert!(!containers.is_empty());
    for (name, expected) in containers {
        assert_eq!(describe(&std::fs::read(corpus().join(&name)).unwrap()), expected, "{name}");
    }
}
