//! Hand-written files and edits with their right results: `cases/NAME.yaml`, for the feature case of that name.

use std::collections::BTreeMap;
use std::fs;
use std::path::{Path, PathBuf};

use layoutc_interpreter::{Model, Value};
use serde::Deserialize;
use serde_json::{Map, Value as Json};

use crate::hex::show;
use crate::{BackEnds, Fault, Generated, catch, hex, json};

/// A file, with either its model or its error. Expected errors and findings are parts of the real ones.
#[derive(Deserialize)]
#[serde(deny_unknown_fields)]
struct Example {
    file: String,
    /// The values of the model, or some of its members.
    model: Option<Map<String, Json>>,
    error: Option<String>,
    #[serde(default)]
    findings: Vec<String>,
    /// What compressed links of the root decode to, or `error: ` and why they do not.
    #[serde(default)]
    contents: BTreeMap<String, String>,
    #[serde(default)]
    edits: Vec<Edit>,
}

/// New values by their JSON pointers, with either the file that they give or the error.
#[derive(Deserialize)]
#[serde(deny_unknown_fields)]
struct Edit {
    #[serde(default)]
    set: Map<String, Json>,
    /// New content for compressed links of the root.
    #[serde(default)]
    contents: BTreeMap<String, String>,
    file: Option<String>,
    error: Option<String>,
}

/// The folder of a feature case's schema.
pub fn feature_folder(name: &str) -> PathBuf {
    Path::new(env!("CARGO_MANIFEST_DIR")).join("../cases/features").join(name)
}

fn examples_file(name: &str) -> PathBuf {
    Path::new(env!("CARGO_MANIFEST_DIR")).join(format!("cases/{name}.yaml"))
}

/// The name of each feature case, and whether it has examples here.
pub fn feature_cases() -> Vec<(String, bool)> {
    let names =
        fs::read_dir(feature_folder("")).unwrap().map(|entry| entry.unwrap().file_name().into_string().unwrap());
    let mut cases = Vec::from_iter(names.map(|name| (name.clone(), examples_file(&name).exists())));
    cases.sort();
    cases
}

fn examples(name: &str) -> Vec<Example> {
    let text = fs::read_to_string(examples_file(name)).unwrap_or("[]".into());
    serde_yaml::from_str(&text).unwrap_or_else(|error| panic!("{name}: {error}"))
}

/// The files in the examples of a feature case, valid or not.
pub fn example_files(name: &str) -> Vec<Vec<u8>> {
    examples(name).iter().map(|example| hex(&example.file)).collect()
}

/// Tries the examples of a feature case, and then random files and edits that start from them.
pub fn check_examples(name: &str, generated: Option<Generated>) -> Vec<Fault> {
    let load = || layoutc_spec::load(feature_folder(name)).unwrap_or_else(|errors| panic!("{errors}"));
    let back_ends = match catch(|| BackEnds::new(load(), generated)) {
        Ok(back_ends) => back_ends,
        Err(fault) => return vec![fault],
    };
    let mut faults = Vec::new();
    let mut samples = Vec::new();
    for example in &examples(name) {
        match catch(|| example.check(&back_ends)) {
            Ok(None) => {}
            Ok(Some(model)) => {
                samples.extend(Some(hex(&example.file)).filter(|file| file.len() < 100));
                for edit in &example.edits {
                    let outcome = catch(|| edit.check(&back_ends, &model));
                    faults.extend(outcome.err().map(|fault| fault.on(Json::from(edit.set.clone()))));
                }
            }
            Err(fault) => faults.push(fault.on(&example.file)),
        }
    }
    faults.extend(back_ends.explore(samples, 0, 200).err());
    faults
}

impl Example {
    fn check(&self, back_ends: &BackEnds) -> Option<Model> {
        let read = back_ends.read(&hex(&self.file));
        let (model, findings) = expect(read, &self.error)?;
        let values = json::values(back_ends.interpreter.plan(), &model);
        for (name, expected) in self.model.as_ref().expect("an example has a model or an error") {
            assert!(values.get(name) == Some(expected), "`{name}` is not {expected} in {values}");
        }
        for (link, expected) in &self.contents {
            let value = model.root.get(back_ends.interpreter.format(), link);
            let Some(Value::Packed(packed)) = value else { panic!("`{link}` is not compressed") };
            match (packed.content(), expected.strip_prefix("error: ")) {
                (Err(error), Some(expected)) if error.to_string().contains(expected) => {}
                (Ok(content), None) if content == hex(expected) => {}
                (found, _) => panic!("`{link}` decodes to {found:X?}"),
            }
        }
        let findings = Vec::from_iter(findings.iter().map(ToString::to_string));
        let are_alike = findings.iter().zip(&self.findings).all(|(found, expected)| found.contains(expected));
        assert!(are_alike && findings.len() == self.findings.len(), "the findings are {findings:?}");
        Some(model)
    }
}

impl Edit {
    fn check(&self, back_ends: &BackEnds, model: &Model) {
        let mut edited = json::of_model(back_ends.interpreter.plan(), model);
        for (pointer, value) in &self.set {
            *edited.pointer_mut(pointer).expect("an edit names a value of the model") = value.clone();
        }
        let format = back_ends.interpreter.format();
        let mut edited = json::to_model(&back_ends.interpreter, &edited);
        for (name, content) in &self.contents {
            let (link, _) = format.root.links(format).find(|(_, link)| link.name == *name).unwrap();
            back_ends.interpreter.set_content(&mut edited.root, link, hex(content)).unwrap();
        }
        if let Some(file) = expect(back_ends.write(&edited), &self.error) {
            let expected = hex(self.file.as_ref().expect("an edit has a file or an error"));
            assert!(file == expected, "the edit gives {}", show(&file));
        }
    }
}

/// The value, unless an error is expected. Then it must be that error.
fn expect<T: std::fmt::Debug>(outcome: layoutc_runtime::Result<T>, error: &Option<String>) -> Option<T> {
    match (outcome, error) {
        (Ok(value), None) => Some(value),
        (Err(found), Some(expected)) if found.to_string().contains(expected) => None,
        (Err(found), _) => panic!("the error is: {found}"),
        (Ok(value), Some(expected)) => panic!("expected \"{expected}\", but got {value:X?}"),
    }
}
