//! Real files, read and written back.

use flver2::{ErrorKind, Model, View};
use layoutc_tests::corpus_files;

pub fn models(folder: &str) -> impl Iterator<Item = (std::path::PathBuf, Vec<u8>)> {
    let files = corpus_files(folder);
    let mut models =
        files.filter(|(path, bytes)| flver2::is_match(bytes) && !path.iter().any(|part| part == "broken")).peekable();
    assert!(models.peek().is_some(), "the corpus has no loose model");
    models
}

fn is_normal(bytes: &[u8]) -> bool {
    let mut model = Model::parse(bytes).unwrap();
    model.normalize();
    model.to_bytes().unwrap() == bytes
}

#[test]
#[ignore = "needs LAYOUTC_CORPUS"]
fn every_model_writes_back_the_same() {
    for (path, bytes) in models("") {
        let model = Model::parse(&bytes).unwrap_or_else(|error| panic!("{}: {error}", path.display()));
        assert!(model.to_bytes().unwrap() == bytes, "{}", path.display());
    }
}

#[test]
#[ignore = "needs LAYOUTC_CORPUS"]
fn both_readers_agree_on_the_smaller_models() {
    let readers = crate::readers::readers!(flver2, "schema/flver2");
    let small = corpus_files("").filter(|(_, bytes)| bytes.len() < 200_000).inspect(|(_, bytes)| readers.agree(bytes));
    assert_ne!(small.filter(|(_, bytes)| flver2::is_match(bytes)).count(), 0, "the corpus has no small model");
}

#[test]
#[ignore = "needs LAYOUTC_CORPUS"]
fn normalizing_touches_no_value_and_leaves_no_departure() {
    for (path, bytes) in models("") {
        let mut model = Model::parse(&bytes).unwrap();
        model.normalize();
        let again = Model::parse(&model.to_bytes().unwrap()).unwrap();
        assert!(again.departures.is_empty(), "{}", path.display());
        // As JSON, in which a NaN equals itself.
        assert!(serde_json::to_string(&again).unwrap() == serde_json::to_string(&model).unwrap(), "{}", path.display());
    }
}

#[test]
#[ignore = "needs LAYOUTC_CORPUS"]
fn the_expected_files_follow_the_documented_order() {
    assert_eq!(models("").count(), 237);
    assert_eq!(models("retail/elden-ring").filter(|(_, bytes)| is_normal(bytes)).count(), 3);
    assert_eq!(models("mods/elden-ring").filter(|(_, bytes)| is_normal(bytes)).count(), 106);
    for (_, bytes) in models("retail/elden-ring") {
        View::parse_strict(&bytes).unwrap();
    }
}

#[test]
#[ignore = "needs LAYOUTC_CORPUS"]
fn the_half_written_file_is_refused_as_expected() {
    let (_, bytes) = corpus_files("broken").next().unwrap();
    let error = View::parse(&bytes).unwrap_err();
    assert_eq!(error.kind(), ErrorKind::OutOfRange);
    assert!(error.path().ends_with("_offset") && error.message().contains("0xFEFEFEFE"), "{error}");
    assert_eq!(bytes[error.offset().unwrap() as usize..][..4], [0xFE; 4]);
}
