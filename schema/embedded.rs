//! The built-in schemas inside a program.

use std::path::Path;
use std::sync::LazyLock;

use layoutc_spec::{LazyFormat, MANIFEST, Schema};

/// A copy of the folder [`DIR`](crate::DIR).
pub static EMBEDDED: include_dir::Dir = include_dir::include_dir!("$CARGO_MANIFEST_DIR");

/// The signature and the format of each, as the build script encoded them.
static STORED: &[(&[u8], &[u8])] = include!(concat!(env!("OUT_DIR"), "/stored.rs"));

static FORMATS: LazyLock<Vec<LazyFormat>> = LazyLock::new(|| {
    const SAME_TYPES: &str = "the build script encoded it with the same types";
    let lazy = |&(signature, format): &(&[u8], &'static [u8])| {
        let signature = postcard::from_bytes(signature).expect(SAME_TYPES);
        LazyFormat::new(signature, || postcard::from_bytes(format).expect(SAME_TYPES))
    };
    STORED.iter().map(lazy).collect()
});

/// The built-in formats, by name. They were checked when this crate was built, and each is decoded when it is first used.
pub fn formats() -> &'static [LazyFormat] {
    &FORMATS
}

/// The built-in format of this name.
pub fn format(name: &str) -> Option<&'static LazyFormat> {
    FORMATS.iter().find(|format| format.name() == name)
}

/// The files of the built-in format of this name, with those of its imports.
pub fn schema(name: &str) -> Option<Schema> {
    Some(without_imports(name)?.importing(without_imports))
}

fn without_imports(name: &str) -> Option<Schema> {
    let text = |file: &'static include_dir::File| {
        Some((file.path().strip_prefix(name).ok()?.to_str()?.replace('\\', "/"), file.contents_utf8()?))
    };
    let mut folders = Vec::from_iter(EMBEDDED.get_dir(name));
    let mut texts = Vec::new();
    while let Some(folder) = folders.pop() {
        texts.extend(folder.files().filter_map(text));
        folders.extend(folder.dirs());
    }
    Some(Schema::from_files(Path::new("schema").join(name), texts)).filter(|schema| schema.file(MANIFEST).is_some())
}
