//! The commands that work on schemas alone, run as a user runs them.

use std::fs;
use std::path::Path;
use std::process::{Command, Stdio};

const SCHEMA: &str = "\
layoutc: 1
name: pens
root: header
records:
  header:
    fields:
      - { offset: 0, size: 4, type: u32, field: width, confidence: proven }
      - { offset: 4, size: 1, type: u8, field: kind, confidence: inferred }
    links:
      tip: { size: 4, cases: { round: { of: u32, when: kind == 0 } } }
";

fn command(dir: &Path, arguments: &[&str]) -> Command {
    let mut command = Command::new(env!("CARGO_BIN_EXE_layoutc"));
    command.current_dir(dir).args(arguments).env_remove("CLICOLOR_FORCE").env_remove("NO_COLOR");
    command
}

/// The exit code, standard output and standard error.
fn outcome(command: &mut Command) -> (i32, String, String) {
    let output = command.output().unwrap();
    (
        output.status.code().unwrap(),
        String::from_utf8(output.stdout).unwrap(),
        String::from_utf8(output.stderr).unwrap(),
    )
}

fn run(dir: &Path, arguments: &[&str]) -> (i32, String, String) {
    outcome(&mut command(dir, arguments))
}

fn folder_with(schemas: &[(&str, &str)]) -> tempfile::TempDir {
    let dir = tempfile::tempdir().unwrap();
    for (name, yaml) in schemas {
        fs::create_dir_all(dir.path().join(name)).unwrap();
        fs::write(dir.path().join(name).join("format.yaml"), yaml).unwrap();
    }
    dir
}

#[test]
fn check_says_which_schemas_it_uses() {
    let (code, out, err) = run(folder_with(&[]).path(), &["check"]);
    assert_eq!((code, &*err), (0, "Using the built-in schemas\n"));
    assert!(out.contains("flver2: ok"), "{out}");

    let local = run(folder_with(&[("schema", SCHEMA)]).path(), &["check"]);
    assert_eq!(local, (0, "pens: ok (1 record, 2 fields, 0 claims)\n".into(), "Using the schemas in schema\n".into()));
}

#[test]
fn check_reports_the_errors_of_every_format() {
    let dir =
        folder_with(&[("schema/a", &SCHEMA.replace("u8", "u9")), ("schema/b", &SCHEMA.replace("size: 1", "size: 2"))]);
    let (code, out, err) = run(dir.path(), &["check"]);
    assert_eq!((code, &*out), (1, ""));
    assert!(err.contains("error[unknown-name]") && err.contains("error[size-mismatch]"), "{err}");

    let (code, _, err) = run(folder_with(&[("schema/a", SCHEMA), ("schema/b", SCHEMA)]).path(), &["check"]);
    assert!(code == 1 && err.contains("two formats are called `pens`"), "{err}");
}

#[test]
fn wrong_usage_is_exit_code_two() {
    let dir = folder_with(&[]);
    for arguments in
        [&["chekc"][..], &["check", "--schema", "nowhere"], &["check", "--schema", "."], &["new", "3d"], &["new", "fn"]]
    {
        assert_eq!(run(dir.path(), arguments).0, 2, "{arguments:?}");
    }
}

#[test]
fn the_terminal_gets_colour_only_from_layoutc_and_only_when_wanted() {
    let dir = folder_with(&[("schema", &SCHEMA.replace("type: u8", r#"type: "\e]0;x\a\x9b2J""#))]);
    let coloured = || {
        let mut command = command(dir.path(), &["check"]);
        command.env("CLICOLOR_FORCE", "1");
        command
    };
    let (_, _, err) = outcome(&mut coloured());
    assert!(err.contains("\x1b[") && err.contains("␛]0;x␇") && !err.contains(['\x07', '\u{9b}']), "{err:?}");
    assert!(!outcome(coloured().env("NO_COLOR", "1")).2.contains('\x1b'));
}

#[test]
fn a_closed_pipe_is_no_error() {
    for arguments in [&["json-schema"][..], &["completions", "bash"]] {
        let (reader, writer) = std::io::pipe().unwrap();
        drop(reader);
        let (code, _, err) = outcome(command(Path::new("."), arguments).stdout(Stdio::from(writer)));
        assert_eq!((code, &*err), (0, ""), "{arguments:?}");
    }
}

#[test]
fn a_closed_pipe_does_not_hide_a_failure() {
    let dir = folder_with(&[("old", SCHEMA), ("new", &SCHEMA.replace("width", "height"))]);
    fs::write(dir.path().join("short"), [0; 2]).unwrap();
    for arguments in [&["diff", "old", "new"][..], &["inspect", "short", "--schema", "old", "--format", "pens"]] {
        let (reader, writer) = std::io::pipe().unwrap();
        drop(reader);
        let (code, _, err) = outcome(command(dir.path(), arguments).stdout(Stdio::from(writer)));
        assert!(code == 1 && !err.contains("pipe"), "{arguments:?}: {code} {err}");
    }
}

#[test]
fn the_committed_json_schema_is_current() {
    let committed = fs::read_to_string(Path::new(layoutc_schemas::DIR).join("layoutc.schema.json")).unwrap();
    let (_, current, _) = run(Path::new("."), &["json-schema"]);
    assert!(committed.lines().eq(current.lines()), "run `cargo run -- json-schema > schema/layoutc.schema.json`");
}

#[test]
fn diff_tells_breaking_changes_from_others() {
    let diff = |from: &str, to: &str| {
        let dir = folder_with(&[("old", SCHEMA), ("new", &SCHEMA.replace(from, to))]);
        let (code, out, _) = run(dir.path(), &["diff", "old", "new"]);
        (code, out)
    };
    assert_eq!(diff("name: pens", "name: pens\ndoc: Pens."), (0, "0 breaking, 0 compatible\n".into()));
    for (from, to, code, line) in [
        ("proven", "observed", 1, "breaking    pens: `View::width()` is lowered from Proven to Observed"),
        ("inferred", "observed", 0, "compatible  pens: `View::kind()` is raised from Inferred to Observed"),
        ("width", "height", 1, "breaking    pens: `Model.width` is renamed to `Model.height`"),
        ("type: u32", "type: f32", 1, "breaking    pens: `Model.width` is retyped from `u32` to `f32`"),
        ("proven", "proven, value: 0", 1, "breaking    pens: `Model.width` is removed"),
        (
            "0 } }",
            "0 }, flat: { of: f32 } }",
            1,
            "breaking    pens: `HeaderTip::Flat` is added, which a `match` must now name",
        ),
        (
            "    links:",
            "    let: { is_wide: width > 9 }\n    links:",
            0,
            "compatible  pens: `View::is_wide()` is added",
        ),
    ] {
        let (found, out) = diff(from, to);
        assert!(found == code && out.lines().any(|found| found == line), "{to}: {found}\n{out}");
    }
}

#[test]
fn new_makes_a_schema_and_a_crate_that_work() {
    let dir = folder_with(&[]);
    assert_eq!(run(dir.path(), &["new", "my-format"]).0, 0);
    let made = dir.path().join("my-format");
    assert!(run(&made, &["check"]).1.starts_with("my-format: ok"));
    assert_eq!(run(dir.path(), &["new", "my-format"]).0, 1);
    assert_eq!(fs::read_dir(dir.path()).unwrap().count(), 1);

    // The workspace's versions are the ones that are at hand offline.
    fs::copy(Path::new(env!("CARGO_MANIFEST_DIR")).join("../../Cargo.lock"), made.join("Cargo.lock")).unwrap();
    let target = Path::new(env!("CARGO_TARGET_TMPDIR")).join("starter");
    let mut cargo = Command::new(env!("CARGO"));
    let (code, out, err) = outcome(cargo.args(["test", "--offline"]).current_dir(made).env("CARGO_TARGET_DIR", target));
    assert!(code == 0 && out.contains("a_new_model_reads_back ... ok"), "{out}{err}");
}
