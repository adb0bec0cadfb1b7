//! What the cross-crate tests share.

#[cfg(target_os = "linux")]
pub mod confined;
pub mod hostile;

use std::path::{Path, PathBuf};

/// The folder of real files that `LAYOUTC_CORPUS` names.
pub fn corpus() -> PathBuf {
    let named = std::env::var_os("LAYOUTC_CORPUS").expect("LAYOUTC_CORPUS names a folder of real files");
    workspace().join(named)
}

/// The top of the checkout.
pub fn workspace() -> PathBuf {
    Path::new(env!("CARGO_MANIFEST_DIR")).join("..")
}

/// Every file below a folder of the corpus, with its bytes, in the order of their paths.
pub fn corpus_files(folder: &str) -> impl Iterator<Item = (PathBuf, Vec<u8>)> + use<> {
    let entries = walkdir::WalkDir::new(corpus().join(folder)).sort_by_file_name().into_iter().map(Result::unwrap);
    entries
        .filter(|entry| entry.file_type().is_file())
        .map(|entry| (entry.path().into(), std::fs::read(entry.path()).unwrap()))
}

/// Bytes from hexadecimal pairs and `'quoted'` ASCII, with spaces anywhere between them.
pub fn hex(text: &str) -> Vec<u8> {
    let part = |(index, part): (usize, &str)| -> Vec<u8> {
        if index % 2 == 1 {
            return part.into();
        }
        let digits: String = part.split_whitespace().collect();
        (0..digits.len()).step_by(2).map(|at| u8::from_str_radix(&digits[at..at + 2], 16).unwrap()).collect()
    };
    text.split('\'').enumerate().flat_map(part).collect()
}

/// The examples of these pages compile.
#[cfg(doctest)]
#[doc = include_str!("../../README.md")]
#[doc = include_str!("../../docs-site/guide/generated-code.md")]
struct Pages;
