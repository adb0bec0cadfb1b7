//! Kaitai Struct's own compiler, and the Python that it writes. `oracle/install` fetches both.

use std::ffi::OsStr;
use std::path::{Path, PathBuf};
use std::process::Command;

use layoutc_interpreter::Interpreter;
use serde_json::Value;

use crate::values;

fn run(program: &str, script: &str, arguments: &[&OsStr]) -> String {
    let folder = Path::new(env!("CARGO_MANIFEST_DIR")).join("tests/kaitai/oracle");
    let mut command = Command::new(program);
    command.env("PYTHONPATH", folder.join("node_modules/.python")).arg(folder.join(script)).args(arguments);
    let output = command.output().unwrap();
    assert!(output.status.success(), "{arguments:?}: {}", String::from_utf8_lossy(&output.stderr));
    String::from_utf8(output.stdout).unwrap()
}

/// Compiles `ksy` for Python and for `others`, and holds our values of each file to those of the Python. Returns how
/// many values were compared, and how many of the Python's we do not have.
pub fn compare(ksy: &Path, imports: &Path, others: &[&str], ours: &Interpreter, files: &[PathBuf]) -> Tally {
    let out = tempfile::tempdir().unwrap();
    let languages = others.iter().chain(&["python"]).map(OsStr::new);
    run(
        "node",
        "compile.js",
        &Vec::from_iter([ksy, imports, out.path()].map(Path::as_os_str).into_iter().chain(languages)),
    );
    let arguments =
        [out.path().as_os_str(), ksy.file_stem().unwrap()].into_iter().chain(files.iter().map(|it| it.as_os_str()));
    let dumps = run("python3", "dump.py", &Vec::from_iter(arguments));
    assert_eq!(dumps.lines().count(), files.len());
    let mut tally = Tally::default();
    for (file, dump) in files.iter().zip(dumps.lines()) {
        let bytes = std::fs::read(file).unwrap();
        let reader = ours.read(&bytes).unwrap_or_else(|error| panic!("{}: {error}", file.display()));
        let root = values::record(&reader, reader.format.root, &reader.root);
        tally.add(&root, &serde_json::from_str(dump).unwrap(), &file.display().to_string());
        assert!(
            ours.write(&reader.to_model().unwrap()).unwrap() == bytes,
            "{} writes back differently",
            file.display()
        );
    }
    assert!(tally.same > 0);
    tally
}

#[derive(Debug, Default)]
pub struct Tally {
    /// How many values are the same. Bytes and a list of numbers count as one.
    pub same: usize,
    /// The names that only the Python has.
    pub missing: std::collections::BTreeSet<String>,
}

impl Tally {
    fn add(&mut self, ours: &Value, theirs: &Value, path: &str) {
        match (ours, theirs) {
            (Value::Object(_), Value::Object(members)) => {
                for (name, value) in members {
                    let found =
                        values::member(ours, name).or(name.strip_suffix("_value").and_then(|name| ours.get(name)));
                    match found {
                        Some(own) => self.add(own, value, &format!("{path}.{name}")),
                        None if name == "fields" && value.is_object() => self.add(ours, value, path),
                        None => _ = self.missing.insert(name.clone()),
                    }
                }
            }
            (_, Value::Object(helper)) if helper.contains_key("value") => self.add(ours, &helper["value"], path),
            (Value::Array(own), Value::Object(_)) if own.len() == 1 => self.add(&own[0], theirs, path),
            (Value::Array(own), Value::Array(items))
                if items.iter().any(Value::is_object) && own.len() == items.len() =>
            {
                for (index, (own, item)) in own.iter().zip(items).enumerate() {
                    self.add(own, item, &format!("{path}[{index}]"));
                }
            }
            (Value::Bool(own), Value::Number(number)) if *own == (number.as_u64() != Some(0)) => self.same += 1,
            _ => {
                assert!(
                    values::is_same(ours, theirs),
                    "{path}: {:.200} is not {:.200}",
                    ours.to_string(),
                    theirs.to_string()
                );
                self.same += 1;
            }
        }
    }
}
