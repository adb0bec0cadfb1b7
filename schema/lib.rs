//! The schemas that come with layoutc. This crate is data: it only says where its files are, so
//! that derived crates find them in a checkout and in a package alike.

/// The folder that holds one subfolder for each format.
pub const DIR: &str = env!("CARGO_MANIFEST_DIR");

/// A copy of that folder.
#[cfg(feature = "embedded")]
pub static EMBEDDED: include_dir::Dir = include_dir::include_dir!("$CARGO_MANIFEST_DIR");
