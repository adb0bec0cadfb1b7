//! Any schema that the checker accepts yields Rust that compiles, and that does what the interpreter
//! does. Each test compiles its schemas into one program, which stays in the target folder for a closer look.

use std::fs;
use std::path::{Path, PathBuf};
use std::process::{Command, Output};

use layoutc_differential::{feature_cases, feature_folder, random_schema};
use layoutc_spec::{Format, Schema};
use serde_json::Value;

#[test]
fn the_feature_cases_give_their_values() {
    let mut batch = Batch::new("features");
    for (name, _) in feature_cases().into_iter().filter(|(_, has_examples)| *has_examples) {
        let format = layoutc_spec::load(feature_folder(&name)).unwrap_or_else(|errors| panic!("{errors}"));
        batch.add(&name, &format, &format!("check_examples({name:?}, Some(generated))"));
    }
    batch.run();
}

#[test]
fn random_schemas_agree_with_the_interpreter() {
    let mut batch = Batch::new("random");
    for seed in crate::seeds(0..24) {
        batch.explore(&format!("seed-{seed}"), &random_schema(seed, 16).unwrap().schema());
    }
    batch.explore("guide", &crate::guide::schema());
    batch.run();
}

/// The source of one program.
struct Batch {
    folder: PathBuf,
    /// Each module's name, and the code that gives its faults.
    modules: Vec<(String, String)>,
}

impl Batch {
    fn new(name: &str) -> Self {
        let folder = Path::new(env!("CARGO_TARGET_TMPDIR")).join("differential").join(name);
        fs::create_dir_all(&folder).unwrap();
        Self { folder, modules: Vec::new() }
    }

    /// Adds a format, with an expression that finds the faults of its code, `generated`.
    fn add(&mut self, name: &str, format: &Format, faults: &str) {
        let module = name.replace('-', "_");
        let code = prettyplease::unparse(&syn::parse2(layoutc_rust::emit_with_serde(format)).unwrap());
        fs::write(self.folder.join(format!("{module}.rs")), code).unwrap();
        self.modules.push((module, faults.into()));
    }

    /// Adds a schema that gets random files and edits.
    fn explore(&mut self, name: &str, schema: &Schema) {
        let folder = self.folder.join(name);
        _ = fs::remove_dir_all(&folder);
        for file in schema.files() {
            let path = folder.join(&file.name);
            fs::create_dir_all(path.parent().unwrap()).unwrap();
            fs::write(path, &file.text).unwrap();
        }
        let back_ends = format!("BackEnds::new(layoutc_spec::load({folder:?}).unwrap(), Some(generated))");
        self.add(name, &schema.load().unwrap(), &format!("{back_ends}.explore(Vec::new(), 0, 200).err()"));
    }

    fn run(mut self) {
        let mut compiled = self.compile();
        let mut report = String::from_utf8_lossy(&compiled.stderr).into_owned();
        if !compiled.status.success() {
            // The other modules may have faults of their own.
            let errors = Vec::from_iter(report.split("\n\n").filter(|message| message.starts_with("error")));
            self.modules.retain(|(module, _)| !errors.iter().any(|error| error.contains(&format!(" {module}.rs:"))));
            compiled = self.compile();
        }
        assert!(compiled.status.success(), "{report}");
        let ran = Command::new(self.folder.join("main")).output().unwrap();
        report += &String::from_utf8_lossy(&[ran.stdout, ran.stderr].concat());
        assert!(ran.status.success() && report.is_empty(), "in {}:\n{report}", self.folder.display());
    }

    /// Calls rustc itself, since a crate of its own would build every dependency again.
    fn compile(&self) -> Output {
        let mut modules = String::new();
        let mut calls = String::new();
        for (module, faults) in &self.modules {
            modules += &format!("pub mod {module};\n");
            calls += &format!("let generated = generated!({module});\n");
            calls += &format!("for fault in {faults}.into_iter() {{ println!(\"=== {module}: {{fault}}\"); }}\n");
        }
        let main = format!("use layoutc_differential::*;\n{modules}fn main() {{\n{calls}}}\n");
        fs::write(self.folder.join("main.rs"), main).unwrap();
        let mut rustc = Command::new(Path::new(env!("CARGO")).with_file_name("rustc"));
        rustc.args(["main.rs", "--edition=2024", "--cfg=feature=\"serde\"", "-Aunused", "-Ccodegen-units=1"]);
        rustc.args(libraries()).current_dir(&self.folder).output().unwrap()
    }
}

/// The arguments that give rustc this crate and its dependencies.
fn libraries() -> Vec<String> {
    let mut cargo = Command::new(env!("CARGO"));
    let built = cargo.args(["build", "--offline", "--message-format=json"]).output().unwrap();
    assert!(built.status.success(), "{}", String::from_utf8_lossy(&built.stderr));
    let mut arguments = Vec::new();
    for message in serde_json::Deserializer::from_slice(&built.stdout).into_iter::<Value>().map(Result::unwrap) {
        let name = message["target"]["name"].as_str().unwrap_or_default();
        let Some(library) = message["filenames"][0].as_str() else { continue };
        if ["layoutc_differential", "layoutc_runtime", "serde"].contains(&name) {
            arguments.push(format!("--extern={name}={library}"));
            arguments.push(format!("-Ldependency={}", Path::new(library).parent().unwrap().display()));
        }
    }
    arguments
}
