//! Any schema that the checker accepts yields Rust that compiles, and that does not panic.
//!
//! `LAYOUTC_SCHEMAS=FIRST..END` tries other seeds than the usual batch.

use std::fs;
use std::path::Path;
use std::process::Command;

use layoutc_spec::Schema;

use crate::{generator, guide};

/// Reads some files, writes back those that it accepts, and counts them.
const EXERCISE: &str = r#"
pub fn exercise() -> usize {
    let mut accepted = 0;
    let new = Model::default().to_bytes().unwrap_or_default();
    let patterns = (1..40usize).map(|step| (0..400).map(|at| if at % step == 0 { (at / step % 5) as u8 } else { 0 }).collect());
    for bytes in patterns.chain([new, vec![0; 400], vec![255; 400], Vec::new()]) {
        if let Ok(view) = View::parse(&bytes) {
            let _ = format!("{view:?} {:?}", view.findings());
            assert_eq!(view.to_model().to_bytes().as_ref(), Ok(&bytes), "{}", View::FORMAT);
            accepted += 1;
        }
    }
    accepted
}"#;

#[test]
fn generated_schemas_compile_and_round_trip() {
    let seeds = std::env::var("LAYOUTC_SCHEMAS").unwrap_or("0..12".into());
    let (first, end) = seeds.split_once("..").expect("LAYOUTC_SCHEMAS is a range");
    let generated = (first.parse().unwrap()..end.parse().unwrap())
        .map(|seed| (format!("seed_{seed}"), Schema::from_files("", [("format.yaml", generator::schema(seed))])));

    let top = Path::new(env!("CARGO_TARGET_TMPDIR")).join("accepted");
    let (mut modules, mut calls) = (String::new(), String::new());
    for (name, schema) in generated.chain([("guide".into(), guide::schema())]) {
        let dir = top.join(&name);
        fs::create_dir_all(&dir).unwrap();
        schema.files().iter().for_each(|file| fs::write(dir.join(&file.name), &file.text).unwrap());
        modules += &format!("mod {name} {{ layoutc_macros::include_format!({dir:?}, serde); {EXERCISE} }}\n");
        calls += &format!("{name}::exercise as fn() -> usize, ");
    }
    let main = format!(
        "fn main() {{
            let runs = [{calls}].map(|run| std::panic::catch_unwind(run).ok());
            assert!(runs.iter().all(Option::is_some) && runs.iter().any(|accepted| *accepted > Some(0)), \"{{runs:?}}\");
        }}"
    );
    fs::write(top.join("batch.rs"), modules + &main).unwrap();

    // A crate of its own, since trybuild would first build every dependency of these tests again.
    let workspace = layoutc_tests::workspace();
    let (macros, runtime) = (workspace.join("codegen/macros"), workspace.join("codegen/runtime"));
    let manifest = format!(
        "package = {{ name = 'batch', edition = '2024' }}
        bin = [{{ name = 'batch', path = 'batch.rs' }}]
        workspace = {{}}
        profile.dev.debug = false
        features = {{ default = ['serde'], serde = [] }}
        [dependencies]
        layoutc-macros.path = {macros:?}
        layoutc-runtime = {{ path = {runtime:?}, features = ['serde', 'zlib'] }}
        serde = {{ version = '1', features = ['derive'] }}"
    );
    fs::write(top.join("Cargo.toml"), manifest).unwrap();
    fs::copy(workspace.join("Cargo.lock"), top.join("Cargo.lock")).unwrap();
    let mut cargo = Command::new(env!("CARGO"));
    let run = cargo.args(["run", "--offline", "--target-dir", "target"]).current_dir(&top).output().unwrap();
    assert!(run.status.success(), "{}", String::from_utf8_lossy(&run.stderr));
}
