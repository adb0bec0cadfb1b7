//! The examples of open formats, through the interpreter, on files that Debian ships or that their usual tools make.
//!
//! Each file must have no finding, bear out the schema's claims and write back exactly. After an edit, a reader that
//! knows nothing of layoutc must accept it and show the edit. `.ci/run` lists the packages.

mod elf;
mod gif;
mod midi;
mod protobuf;
mod zip;

use std::path::Path;

use layoutc_census::{Census, Origin, Set, Verdict, assess};
use layoutc_interpreter::{Interpreter, Model, Record, Value};
use layoutc_tests::programs::{checked_by, run};

/// The path and the bytes of a file.
type File = (String, Vec<u8>);

/// The files below a folder that have an extension.
fn files(folder: impl AsRef<Path>, extension: &str) -> Vec<File> {
    let entries = walkdir::WalkDir::new(&folder).sort_by_file_name().into_iter().map(Result::unwrap);
    let found: Vec<_> = entries
        .filter(|entry| entry.file_type().is_file() && entry.path().extension() == Some(extension.as_ref()))
        .map(|entry| (entry.path().display().to_string(), std::fs::read(entry.path()).unwrap()))
        .collect();
    assert!(!found.is_empty(), "there is no {extension} file in {}", folder.as_ref().display());
    found
}

/// The files with an extension that a shell script makes in an empty folder.
fn made_by(script: &str, extension: &str) -> Vec<File> {
    let dir = tempfile::tempdir().unwrap();
    run(&["bash", "-euo", "pipefail", "-c", script], dir.path());
    files(dir.path(), extension)
}

/// What a shell command prints for each file, whose name is `$file`. It must succeed and complain of nothing.
fn printed_by(command: &str, files: &[Vec<u8>]) -> Vec<String> {
    let script = format!(
        "for file; do {{ {command}; }} 2>errors; [ ! -s errors ] || {{ cat errors; exit 1; }}; echo @end@; done"
    );
    let printed = checked_by(&["bash", "-euo", "pipefail", "-c", &script, "bash"], files);
    let each = Vec::from_iter(printed.split_terminator("@end@\n").map(String::from));
    assert_eq!(each.len(), files.len());
    each
}

/// One of the example schemas.
struct Example(Interpreter);

impl Example {
    fn new(name: &str) -> Self {
        Self(Interpreter::new(
            layoutc_spec::load(layoutc_tests::workspace().join("schema/examples").join(name)).unwrap(),
        ))
    }

    /// Checks that the files are read with no finding, and are written back exactly.
    fn check(&self, files: &[File], at_least: usize) {
        assert!(files.len() >= at_least, "there are only {} files", files.len());
        for (name, bytes) in files {
            let reader = self.0.read(bytes).unwrap_or_else(|error| panic!("{name}: {error}"));
            assert_eq!(reader.findings(&mut ()).unwrap(), [], "{name}");
            let written = self.0.write(&reader.to_model().unwrap()).unwrap_or_else(|error| panic!("{name}: {error}"));
            assert!(written == *bytes, "{name} is written differently");
        }
        println!("{} {} files", files.len(), self.0.format().name);
    }

    /// Checks that a census of the files refutes none of the schema's claims.
    fn check_claims(&self, files: &[File]) {
        let format = self.0.format();
        let set = Set { origin: Origin::Retail, ..Default::default() };
        let report = Census::new(std::slice::from_ref(format)).of_bytes(&set, files);
        let assessment = assess(format, &report);
        assert_eq!((report.unreadable.count, report.skipped.files, assessment.refuted().count()), (0, 0, 0));
        assert!(assessment.judgements.iter().any(|judgement| judgement.verdict == Verdict::Agrees));
    }

    /// Each file as it is written after an edit of its root.
    fn edited(&self, files: &[File], edit: impl Fn(&mut Record)) -> Vec<Vec<u8>> {
        let one = |(name, bytes): &File| {
            let mut model: Model = self.0.parse(bytes).unwrap();
            edit(&mut model.root);
            self.0.write(&model).unwrap_or_else(|error| panic!("{name}: {error}"))
        };
        files.iter().map(one).collect()
    }

    /// The value at a path such as `blocks.0.body`. A step to a union or a record goes on inside it.
    fn at<'r>(&self, record: &'r mut Record, path: &str) -> &'r mut Value {
        let mut steps = path.split('.');
        let first = record.get_mut(self.0.format(), steps.next().unwrap()).expect(path);
        steps.fold(first, |value, step| match step.parse::<usize>() {
            Ok(index) => &mut list(value)[index],
            Err(_) => inner(value).get_mut(self.0.format(), step).expect(path),
        })
    }

    /// A new record of a kind, with some values.
    fn record<const N: usize>(&self, kind: &str, values: [(&str, Value); N]) -> Value {
        let format = self.0.format();
        let mut record =
            self.0.default_record(format.record_ids().find(|id| format[*id].name == kind).unwrap()).clone();
        for (path, value) in values {
            *self.at(&mut record, path) = value;
        }
        Value::Record(record.into())
    }
}

/// The list that a value, or its case, holds.
fn list(value: &mut Value) -> &mut Vec<Value> {
    match value {
        Value::List(items) => items,
        Value::Case(_, content) => list(content),
        other => panic!("{other:?} is no list"),
    }
}

/// The record that a value, or its case, holds.
fn inner(value: &mut Value) -> &mut Record {
    match value {
        Value::Record(record) => record,
        Value::Case(_, content) => inner(content),
        other => panic!("{other:?} is no record"),
    }
}

fn bytes_of(files: &[File]) -> Vec<Vec<u8>> {
    files.iter().map(|(_, bytes)| bytes.clone()).collect()
}
