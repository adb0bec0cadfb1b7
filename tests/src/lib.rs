//! What the cross-crate tests share.

#[cfg(target_os = "linux")]
pub mod confined;
pub mod hostile;
pub mod programs;

use std::path::{Path, PathBuf};

pub use layoutc_differential::hex;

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
///
/// # Panics
/// If none is a model or a container, since a test of such a folder would pass without testing anything.
pub fn corpus_files(folder: &str) -> impl Iterator<Item = (PathBuf, Vec<u8>)> + use<> {
    let entries = walkdir::WalkDir::new(corpus().join(folder)).sort_by_file_name().into_iter().map(Result::unwrap);
    let paths: Vec<PathBuf> =
        entries.filter(|entry| entry.file_type().is_file()).map(|entry| entry.into_path()).collect();
    let read = |path: &PathBuf| std::fs::read(path).unwrap();
    let is_known = |bytes: Vec<u8>| {
        [flver2::is_match, dcx::is_match, bnd::bnd3::is_match, bnd::bnd4::is_match].iter().any(|is| is(&bytes))
    };
    assert!(paths.iter().map(read).any(is_known), "{} has no model", corpus().join(folder).display());
    paths.into_iter().map(move |path| (path.clone(), read(&path)))
}

/// The examples of these pages compile.
#[cfg(doctest)]
#[doc = include_str!("../../README.md")]
#[doc = include_str!("../../docs-site/guide/generated-code.md")]
struct Pages;
