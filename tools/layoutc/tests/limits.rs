//! The command on hostile input and a hostile disk, under a cap on memory and time.
#![cfg(target_os = "linux")]

use std::fs;

use layoutc_tests::{confined::Confined, hostile};

fn layoutc() -> Confined {
    Confined::new(env!("CARGO_BIN_EXE_layoutc"))
}

/// The command in a folder whose schema has these lines after its one field.
fn with_schema(rest: &str) -> Confined {
    let layoutc = layoutc();
    let field = "{ offset: 0, size: 1, type: u8, field: a, confidence: unknown }";
    fs::create_dir(layoutc.path("schema")).unwrap();
    let schema = format!("layoutc: 1\nname: toy\nroot: head\nrecords:\n  head:\n    fields: [{field}]\n{rest}");
    layoutc.write("schema/format.yaml", schema);
    layoutc
}

fn ends_on_every_hostile_file(command: &str) {
    let layoutc = layoutc();
    for (name, bytes) in hostile::files() {
        layoutc.write(name, bytes);
        let (code, text) = layoutc.run(&format!("{command} {name}"));
        assert!(code == 1 || code == 0 && !name.starts_with("past"), "{name}: {code}: {text:.500}");
        assert!(text.len() < 128 << 20, "{name}: {} bytes", text.len());
    }
}

#[test]
fn a_census_ends_on_every_hostile_file() {
    ends_on_every_hostile_file("census --origin retail --game sekiro");
}

#[test]
fn an_inspection_ends_on_every_hostile_file() {
    ends_on_every_hostile_file("inspect");
}

#[test]
fn a_small_schema_cannot_stand_for_a_huge_one() {
    let lets = |step: fn(usize) -> String, count| {
        format!(
            "    let:\n      v0: a\n{}",
            (0..count).map(|n| format!("      v{}: {}\n", n + 1, step(n))).collect::<String>()
        )
    };
    let aliases: String = (0..40).map(|n| format!("k{}: &k{} [*k{n}, *k{n}]\n", n + 1, n + 1)).collect();
    for rest in [
        format!("    let: {{ deep: '{}a' }}", "(".repeat(200_000)),
        format!("    let: {{ deep: '{}a' }}", "-".repeat(200_000)),
        format!("    let: {{ long: 'a{}' }}", " + a".repeat(200_000)),
        format!("    let: {{ path: 'a{}' }}", "[0].a".repeat(200_000)),
        lets(|n| format!("v{n} + v{n}"), 60),
        lets(|n| format!("v{}", n + 2), 5_000),
        format!("k0: &k0 x\n{aliases}"),
        format!("doc: {}", "[".repeat(200_000)),
        format!("doc:\n{}", "- ".repeat(200_000)),
        "    links: { inner: { of: head, confidence: unknown } }".to_owned(),
    ] {
        let (code, text) = with_schema(&rest).run("check");
        assert!(code == 1 && text.contains("format.yaml:") && text.len() < 1 << 20, "{rest:.60}: {text:.500}");
    }
}

#[test]
fn a_read_only_folder_keeps_the_old_site() {
    let layoutc = with_schema("");
    assert_eq!(layoutc.run("build").0, 0);
    let old = fs::read(layoutc.path("out/index.html")).unwrap();
    let schema = fs::read_to_string(layoutc.path("schema/format.yaml")).unwrap();
    layoutc.write("schema/format.yaml", schema + "title: Changed");
    let (code, text) = layoutc.run_in_read_only_folder("build");
    assert!(code == 1 && text.contains("out") && text.contains("denied"), "{text}");
    assert_eq!(fs::read(layoutc.path("out/index.html")).unwrap(), old);
}
