//! The schemas that come with layoutc. This crate is data: it only says where its files are, so
//! that derived crates find them in a checkout and in a package alike.

/// The folder that holds one subfolder for each format.
pub const DIR: &str = env!("CARGO_MANIFEST_DIR");

/// A copy of that folder.
#[cfg(feature = "embedded")]
pub static EMBEDDED: include_dir::Dir = include_dir::include_dir!("$CARGO_MANIFEST_DIR");

/// The names of the built-in formats.
#[cfg(feature = "embedded")]
pub fn names() -> impl Iterator<Item = &'static str> {
    EMBEDDED.dirs().filter(|dir| dir.contains(dir.path().join("format.yaml"))).filter_map(|dir| dir.path().to_str())
}

/// The text files of a built-in format, by their paths in its folder.
#[cfg(feature = "embedded")]
pub fn texts(name: &str) -> Vec<(String, &'static str)> {
    let text = |file: &'static include_dir::File| {
        Some((file.path().strip_prefix(name).ok()?.to_str()?.replace('\\', "/"), file.contents_utf8()?))
    };
    let mut folders = Vec::from_iter(EMBEDDED.get_dir(name));
    let mut texts = Vec::new();
    while let Some(folder) = folders.pop() {
        texts.extend(folder.files().filter_map(text));
        folders.extend(folder.dirs());
    }
    texts
}
