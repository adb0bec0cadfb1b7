//! Kaitai Struct's own gallery and test suite, from checkouts in the folder that `LAYOUTC_KAITAI` names.

use std::fs;
use std::path::{Path, PathBuf};

use layoutc_convert::{Converted, Error, File, kaitai};
use layoutc_interpreter::Interpreter;
use layoutc_spec::Format;
use serde_json::{Value, json};

use crate::{oracle, values};

pub fn checkout(name: &str) -> PathBuf {
    Path::new(&std::env::var_os("LAYOUTC_KAITAI").expect("LAYOUTC_KAITAI names a folder")).join(name)
}

fn files(folder: &Path, extension: &str) -> Vec<PathBuf> {
    let all = walkdir::WalkDir::new(folder).sort_by_file_name().into_iter().map(|entry| entry.unwrap().into_path());
    all.filter(|path| path.extension().is_some_and(|own| own == extension)).collect()
}

/// `base` is the folder of absolute imports.
pub fn import(path: &Path, base: &Path) -> Result<Converted, Error> {
    let read = |name: &str| {
        let within = [base, &checkout("kaitai_struct_formats")].map(|base| base.join(name.trim_start_matches('/')));
        [name.into()].iter().chain(&within).find_map(|path| fs::read_to_string(path).ok())
    };
    kaitai::import(&File::new(path.to_str().unwrap(), fs::read_to_string(path).unwrap()), &read)
}

#[test]
#[ignore = "needs LAYOUTC_KAITAI"]
fn upstream_gallery_imports() {
    let gallery = checkout("kaitai_struct_formats");
    let (mut imported, mut described, mut whole) = (0, 0, 0);
    let all = files(&gallery, "ksy");
    for path in &all {
        let Ok(converted) = import(path, &gallery).inspect_err(|error| println!("refused {error}")) else { continue };
        converted.notes.iter().for_each(|note| println!("note {} {note}", converted.name));
        imported += 1;
        described += usize::from(!converted.notes.iter().any(|note| note.message.contains("raw bytes")));
        whole += usize::from(converted.notes.is_empty());
    }
    println!("of {}: {imported} import, {described} with nothing left as raw bytes, {whole} with no note", all.len());
    assert!(imported >= 160);
}

enum Outcome {
    Passed,
    Missed(String),
    Wrong(String),
}

#[test]
#[ignore = "needs LAYOUTC_KAITAI"]
fn upstream_suite_gives_no_wrong_value() {
    let suite = checkout("kaitai_struct_tests");
    let (mut passed, mut wrong) = (0, 0);
    let all = files(&suite.join("spec/ks"), "kst");
    for path in &all {
        let name = path.file_stem().unwrap().display();
        match run(&suite, path) {
            Outcome::Passed => passed += 1,
            Outcome::Missed(why) => println!("missed {name}: {why}"),
            Outcome::Wrong(why) => {
                println!("wrong {name}: {why}");
                wrong += 1;
            }
        }
    }
    println!("of {}: {passed} pass, {wrong} give a wrong value", all.len());
    assert_eq!(wrong, 0);
    assert!(passed >= 270);
}

fn run(suite: &Path, path: &Path) -> Outcome {
    let case: serde_yaml::Value = serde_yaml::from_str(&fs::read_to_string(path).unwrap()).unwrap();
    let ksy = suite.join(format!("formats/{}.ksy", case["id"].as_str().unwrap()));
    let converted = match import(&ksy, &suite.join("formats/ks_path")) {
        Ok(converted) => converted,
        Err(error) => return Outcome::Missed(error.0.message),
    };
    let notes = Vec::from_iter(converted.notes.iter().map(|note| note.message.as_str())).join("; ");
    let missed = |what: &str| Outcome::Missed(format!("{what}; {notes}"));
    let interpreter = Interpreter::new(converted.load().unwrap());
    let bytes = fs::read(suite.join("src").join(case["data"].as_str().unwrap())).unwrap();
    let reader = match (interpreter.read(&bytes), case.get("exception")) {
        (Ok(reader), None) => reader,
        (Err(_), Some(_)) => return Outcome::Passed,
        (Err(error), None) => return missed(&format!("refused: {error}")),
        (Ok(_), Some(_)) if notes.is_empty() => return Outcome::Wrong("the file is accepted".into()),
        (Ok(_), Some(_)) => return missed("the file is accepted"),
    };
    let root = values::record(&reader, reader.format.root, &reader.root);
    let mut outcome = Outcome::Passed;
    for assertion in case["asserts"].as_sequence().into_iter().flatten() {
        let actual = assertion["actual"].as_str().unwrap();
        let is_raw = |name: &str| notes.contains(&format!("`{name}` is raw bytes"));
        let expected = assertion.get("expected").and_then(|expected| literal(reader.format, expected));
        match (select(&root, actual), expected) {
            (Some(ours), Some(theirs)) if theirs.iter().any(|theirs| values::is_same(&ours, theirs)) => {}
            (Some(ours), Some(theirs)) if !actual.split(['.', '[']).any(is_raw) => {
                return Outcome::Wrong(format!("{actual} is {ours}, not {}", theirs[0]));
            }
            (None, _) if assertion.get("exception").is_some() && notes.is_empty() => {}
            _ => outcome = missed(&format!("no value for {actual}")),
        }
    }
    match reader.to_model().and_then(|model| interpreter.write(&model)) {
        Ok(written) if written == bytes => outcome,
        Ok(_) => Outcome::Wrong("it writes back as other bytes".into()),
        Err(error) => missed(&format!("not written: {error}")),
    }
}

/// The value at a path such as `items[2].body.as<text>.size`.
fn select(root: &Value, path: &str) -> Option<Value> {
    path.split(['.', '[']).filter(|step| !step.starts_with("as<")).try_fold(root.clone(), |value, step| {
        match (step.strip_suffix(']'), &value, step) {
            (Some(index), ..) => value.get(index.parse::<usize>().ok()?).cloned(),
            (_, Value::Array(items), _) if items.len() == 1 && values::member(&items[0], step).is_some() => {
                values::member(&items[0], step).cloned()
            }
            (_, Value::Array(items), "size" | "length") => Some(json!(items.len())),
            (_, Value::String(text), "length") => Some(json!(text.chars().count())),
            (_, Value::Array(items), "first") => items.first().cloned(),
            (_, Value::Array(items), "last") => items.last().cloned(),
            (_, Value::Number(number), "to_s") => Some(json!(number.to_string())),
            (_, Value::Number(_), "to_i") => Some(value.clone()),
            _ => values::member(&value, step).cloned(),
        }
    })
}

/// What an expected value may be. The name of an enum's value has one number in each enum that has it.
fn literal(format: &Format, expected: &serde_yaml::Value) -> Option<Vec<Value>> {
    let Some(text) = expected.as_str() else { return Some(vec![summed(serde_json::to_value(expected).ok()?)]) };
    let text = text.split(".as<").next()?.trim();
    if let Some((owner, name)) = text.rsplit_once("::") {
        let owner = owner.rsplit("::").next()?;
        let values = format.enums.iter().filter(|item| item.name.contains(owner)).flat_map(|item| &item.values);
        let signs = values.filter(|value| value.name == name).map(|value| json!(value.value));
        let all = signs.flat_map(|value| [json!(value.as_i64().map(|bits| bits as u64)), value]);
        return Some(Vec::from_iter(all)).filter(|all| !all.is_empty());
    }
    let text = if text.contains('"') { text.to_owned() } else { text.replace('_', "") };
    Some(vec![summed(serde_yaml::from_str(&text).ok()?)])
}

/// A value in which each sum of numbers is worked out.
fn summed(value: Value) -> Value {
    let sum = |text: &str| text.split(" + ").map(|term| term.parse::<i64>().ok()).sum::<Option<i64>>();
    match value {
        Value::String(text) if text.contains(" + ") && sum(&text).is_some() => json!(sum(&text)),
        Value::Array(items) => items.into_iter().map(summed).collect(),
        other => other,
    }
}

/// `LAYOUTC_KAITAI/samples/FORMAT` holds real files of a format of the gallery.
#[test]
#[ignore = "needs LAYOUTC_KAITAI and oracle/install"]
fn upstream_python_gives_our_values_on_real_files() {
    let gallery = checkout("kaitai_struct_formats");
    let mut formats = 0;
    for ksy in files(&gallery, "ksy") {
        let Ok(samples) = fs::read_dir(checkout("samples").join(ksy.file_stem().unwrap())) else { continue };
        let samples = Vec::from_iter(samples.map(|entry| entry.unwrap().path()));
        let ours = Interpreter::new(import(&ksy, &gallery).unwrap().load().unwrap());
        println!(
            "{}: {} files, {:?}",
            ksy.display(),
            samples.len(),
            oracle::compare(&ksy, &gallery, &[], &ours, &samples)
        );
        formats += 1;
    }
    assert!(formats > 0);
}
