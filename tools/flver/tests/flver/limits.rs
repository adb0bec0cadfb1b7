//! The command on hostile input and a hostile disk, under a cap on memory and time.

use std::fs;

use flver::{flver2::*, samples};
use layoutc_tests::{confined::Confined, hostile};

fn flver() -> Confined {
    Confined::new(env!("CARGO_BIN_EXE_flver"))
}

#[track_caller]
fn assert_refused((code, text): (i32, String), says: &str) {
    assert!(code == 1 && text.contains(says), "{code}: {text:.500}");
}

#[test]
fn every_command_ends_on_every_hostile_file() {
    let flver = flver();
    for (name, bytes) in hostile::files() {
        flver.write(name, bytes);
        for command in ["info", "validate", "export -o out.glb", "dump"] {
            let (code, text) = flver.run(&format!("{command} {name}"));
            assert!(code == 1 || code == 0 && !name.starts_with("past"), "{command} {name}: {code}");
            assert!(text.len() < 16 << 20, "{command} {name}: {} bytes", text.len());
        }
    }
    assert_refused(flver.run("info past-nesting"), "expands to over 16,384 times its size");
    assert_refused(flver.run("export node-cycle -o out.glb"), "its own ancestor");
    assert_refused(flver.run("validate per-instance-members"), "more than 64 attributes");
    assert_refused(
        flver.run("info corrupt-kraken"),
        "corrupt-kraken: cannot decode the kraken data: the decoder gave up",
    );
    assert!(flver.run("validate dangling-indices").1.contains("not listed: 2,990,"));
    assert_eq!(flver.run("export long-material-name -o out.glb").0, 0);
    assert!(flver.path("out.glb").metadata().unwrap().len() < 4 << 20);
}

#[test]
fn shared_buffers_cannot_make_an_export_huge() {
    let flver = flver();
    flver.write("model", hostile::many_arrays());
    assert_refused(flver.run("export model -o out.glb"), "more than 100000 attributes");
}

#[test]
fn a_file_of_four_gibibytes_is_refused_unread() {
    let flver = flver();
    fs::File::create(flver.path("huge")).unwrap().set_len(1 << 32).unwrap();
    assert_refused(flver.run("info huge"), "4 GiB or more");
}

#[test]
fn small_yaml_cannot_stand_for_a_huge_edit() {
    let (flver, mut model) = (flver(), samples::empty(0x20014));
    model.materials = vec![Material { textures: vec![TextureBinding::default(); 5_000], ..Default::default() }];
    flver.write("model", model.to_bytes().unwrap());
    let entry = |name: &str| format!("- {{ index: 0, name: {name}, definition: d, textures: [], gx_items: [] }}\n");
    let document = |entries: String| format!("flver_dump: 1\nnodes: []\ndummies: []\nmaterials:\n{entries}");
    let anchor = entry(&format!("&a {}", "x".repeat(500_000)));
    for (yaml, says) in [
        (document(" [".repeat(250_000)), "edit.yaml:5:"),
        (document("- ".repeat(500_000)), "edit.yaml:5: this is nested more than 127 deep"),
        (document(anchor + &entry("*a").repeat(5_000)), "the aliases stand for more than 16 MiB"),
        (document("  &a [*a]".into()), "this alias is inside its own anchor"),
        (document(entry("copy").repeat(5_000)), "over 262,144 entries"),
    ] {
        flver.write("edit.yaml", yaml);
        assert_refused(flver.run("apply model edit.yaml -o out"), says);
    }
    flver.write("edit.yaml", document(entry("&a shared") + &entry("*a")));
    assert_eq!(flver.run("apply model edit.yaml -o out").0, 0);
}

#[test]
fn a_kill_or_a_read_only_folder_leaves_the_old_output() {
    let flver = flver();
    flver.write("model", samples::plain().to_bytes().unwrap());
    flver.write("edit.yaml", flver.run("dump model").1);
    flver.write("out", "old");
    for command in ["apply model edit.yaml -o out", "export model -o out"] {
        flver.kill_while_writing(command);
        assert_refused(flver.run_in_read_only_folder(command), "cannot write out");
        assert_eq!(fs::read(flver.path("out")).unwrap(), b"old");
    }
}

#[test]
fn a_members_name_is_never_a_path() {
    let (flver, model) = (flver(), samples::plain().to_bytes().unwrap());
    for name in ["named.flver", "./named.flver", flver.path("named.flver").to_str().unwrap()] {
        flver.write("binder", samples::bnd4(&[(name, &model)]));
        flver.write("edit.yaml", flver.run("dump binder").1);
        for command in ["apply binder edit.yaml -o out", "export binder -o out.glb"] {
            assert_eq!(flver.run(command).0, 0);
        }
        assert_eq!(fs::read_dir(flver.path("")).unwrap().count(), 4);
    }
}
