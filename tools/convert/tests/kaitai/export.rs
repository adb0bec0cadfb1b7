//! Exports, read by our own importer and by Kaitai Struct's compiler.

use std::fs;
use std::path::{Path, PathBuf};

use layoutc_convert::kaitai;
use layoutc_interpreter::Interpreter;
use layoutc_interpreter::container::{Content, Walker};
use layoutc_spec::{Format, load, load_str};

use crate::{oracle, values};

const SAMPLE: &str = r#"
layoutc: 1
name: sample
root: header
byte_order: big
records:
  header:
    fields:
      - { offset: 0, size: 2, type: char, field: magic, confidence: proven, value: SM, required: true }
      - { offset: 2, size: 1, type: u8, field: count, confidence: observed, doc: "Ends */ no comment." }
      - { offset: 3, size: 1, type: i8, field: bias, confidence: inferred }
      - { offset: 4, size: 3 bits, type: u8, field: high, confidence: unknown }
      - { offset: next, size: 5 bits, type: u8, field: low, confidence: unknown }
      - { offset: next, size: varies, type: "item[count]", field: items, confidence: observed }
    let: { half: bias / 2 }
  item:
    fields:
      - { offset: 0, size: 1, type: u8, field: kind, confidence: observed, enum: kind }
      - { offset: 1, size: 1, type: u8, field: name offset, confidence: observed }
      - { offset: 2, size: 2, type: u16, field: extra, confidence: observed, when: kind == kind::long }
    let: { total: extra + position, letters: "count(file.items, it.kind == kind)" }
    links:
      name: { at: name_offset, from: record, absent: 0, of: text, section: names }
enums:
  kind: { type: u8, values: [{ value: 1, name: long, confidence: observed }] }
layout: { sections: { names: {} } }
"#;
const FILE: &[u8] = b"SM\x02\xFD\xA3\x00\x00\x01\x04\x01\x02hi\0";

fn built_in(name: &str) -> Format {
    load(Path::new(env!("CARGO_MANIFEST_DIR")).join("../../schema").join(name)).unwrap()
}

/// Exports a format, and compares the values of some files.
fn compare(format: Format, others: &[&str], files: &[Vec<u8>]) -> oracle::Tally {
    let folder = tempfile::tempdir().unwrap();
    let write =
        |name: &str, bytes: &[u8]| Some(folder.path().join(name)).inspect(|path| fs::write(path, bytes).unwrap());
    let exported = kaitai::export(&format).unwrap();
    let ksy = write(&exported.files[0].name, exported.files[0].text.as_bytes()).unwrap();
    let files = Vec::from_iter(files.iter().enumerate().filter_map(|(index, bytes)| write(&index.to_string(), bytes)));
    oracle::compare(&ksy, Path::new(""), others, &Interpreter::new(format), &files)
}

#[test]
fn an_export_has_confidence_in_its_docs_and_names_what_it_lacks() {
    let exported = kaitai::export(&load_str(SAMPLE).unwrap()).unwrap();
    assert!(
        exported.files[0].text.contains("Ends * / no comment.\n\n      Confidence: observed."),
        "{}",
        exported.files[0].text
    );
    let notes = Vec::from_iter(exported.notes.iter().map(ToString::to_string));
    assert_eq!(
        notes,
        ["format.yaml:21: `letters` is left out: the export cannot translate `count(file.items, it.kind == kind)`"]
    );
}

#[test]
fn an_export_imports_again_to_the_same_values() {
    let format = load_str(&SAMPLE.replace("from: record, ", "")).unwrap();
    let imported = kaitai::import(&kaitai::export(&format).unwrap().files[0], &|_| None).unwrap();
    let file = b"SM\x02\xFD\xA3\x00\x00\x01\x0B\x01\x02hi\0";
    let [before, after] = [format, imported.load().unwrap()].map(|format| {
        let interpreter = Interpreter::new(format);
        let reader = interpreter.read(file).unwrap();
        let root = values::record(&reader, reader.format.root, &reader.root);
        ["/half", "/high", "/low", "/items/0/name", "/items/1/name", "/items/1/total"]
            .map(|path| root.pointer(path).unwrap().clone())
    });
    assert_eq!(before, after);
}

#[test]
fn what_kaitai_struct_would_misread_is_an_error() {
    let format =
        load_str(&SAMPLE.replace("size: 2, type: u16, field: extra", "size: varies, type: uleb128, field: extra"));
    let error = kaitai::export(&format.unwrap()).unwrap_err();
    assert_eq!(error.to_string(), "format.yaml:20: `extra` cannot be exported: the export cannot translate a varint");
}

/// Enums that expressions read, the size of a row, functions of text and lists, and a field for another game.
const EXPRESSIONS: &str = r#"
layoutc: 1
name: sample
root: header
games: { one: One, two: Two }
records:
  header:
    fields:
      - { offset: 0, size: 1, type: u8, field: kind, confidence: observed, enum: kind, allowed: [1, 2], required: true }
      - { offset: 1, size: 1, type: u8, field: weight, confidence: observed, games: [one], enum: kind }
      - { offset: 1, size: 1, type: u8, field: price, confidence: observed, games: [two] }
      - { offset: 2, size: 1, type: u8, field: extra, confidence: observed, when: kind == kind::long && weight > 1 }
      - { offset: next, size: varies, type: text, field: name, confidence: observed }
      - { offset: next, size: "align(size(name), 4) - size(name)", type: padding, field: gap, confidence: observed }
      - { offset: next, size: varies, type: "u8[extra]", field: list, confidence: observed }
    let: { initial: "slice(name, 0, 1)", spread: "greatest(list, it) - least(list, it)" }
enums:
  kind: { type: u8, values: [{ value: 1, name: big, confidence: observed }, { value: 2, name: long, confidence: observed }] }
"#;

#[test]
fn an_export_keeps_the_enums_that_expressions_read() {
    let exported = kaitai::export(&load_str(EXPRESSIONS).unwrap()).unwrap();
    let text = &exported.files[0].text;
    assert_eq!(text.matches("enum: kind").count(), 2, "{text}");
    for part in ["(kind == kind::long_value) and (weight.to_i > 1)", "name.substring(0, 1)", "list.max - list.min"] {
        assert!(text.contains(part), "{part} in {text}");
    }
    let notes = Vec::from_iter(exported.notes.iter().map(ToString::to_string));
    assert_eq!(notes, ["format.yaml:11: `price` is left out: an earlier field has the same bytes"]);
    assert!(!text.contains("price"));
}

#[test]
#[ignore = "needs oracle/install"]
fn the_compiler_reads_exported_expressions() {
    let file = b"\x02\x09\x02hi\0\0\x07\x03";
    assert_eq!(compare(load_str(EXPRESSIONS).unwrap(), &["csharp", "java", "cpp_stl"], &[file.into()]).same, 8);
}

#[test]
#[ignore = "needs oracle/install"]
fn the_compiler_reads_an_export() {
    assert_eq!(compare(load_str(SAMPLE).unwrap(), &[], &[FILE.into()]).same, 15);
}

#[test]
#[ignore = "needs oracle/install and LAYOUTC_CORPUS"]
fn python_from_exports_gives_our_values_on_the_corpus() {
    /// Python takes long over larger files, and over all materials.
    const LARGEST: usize = 200_000;
    const MOST: usize = 500;
    let corpus = PathBuf::from(std::env::var_os("LAYOUTC_CORPUS").expect("LAYOUTC_CORPUS names a folder"));
    let walker = Walker::new(
        ["dcx", "bnd3", "bnd4", "flver2", "matbin", "tpf"].map(|name| Interpreter::new(built_in(name))).into(),
    );
    let mut found = ["flver2", "matbin", "tpf"].map(|name| (name, Vec::new()));
    for entry in walkdir::WalkDir::new(corpus).sort_by_file_name().into_iter().map(Result::unwrap) {
        let is_binder_of_materials = entry.path().components().any(|part| part.as_os_str() == "materials");
        let is_small = entry.metadata().unwrap().len() <= 5 * LARGEST as u64;
        let Some(bytes) = (is_small || is_binder_of_materials).then(|| fs::read(entry.path()).ok()).flatten() else {
            continue;
        };
        walker.walk("", &bytes, |file| {
            let Content::Valid(interpreter, bytes) = file.content else { return };
            let list = found.iter_mut().find(|(name, _)| *name == interpreter.format().name);
            list.into_iter().filter(|_| bytes.len() <= LARGEST).for_each(|(_, files)| files.push(bytes.to_vec()));
        });
    }
    for (name, files) in found {
        let files = Vec::from_iter(files.iter().step_by(files.len().div_ceil(MOST)).cloned());
        println!(
            "{name}: {} files, {:?}",
            files.len(),
            compare(built_in(name), &["csharp", "java", "cpp_stl"], &files)
        );
    }
}
