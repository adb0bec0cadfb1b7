//! The schemas that come with layoutc. This crate says where their files are, so that derived crates find them in a
//! checkout and in a package alike. With the feature `embedded` it holds the files too, and each checked format.

#[cfg(feature = "embedded")]
mod embedded;

#[cfg(feature = "embedded")]
pub use embedded::*;

/// The folder that holds one subfolder for each format.
pub const DIR: &str = env!("CARGO_MANIFEST_DIR");
