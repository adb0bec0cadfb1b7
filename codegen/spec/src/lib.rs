//! Turns a schema's YAML into a checked [`Format`], and lowers that into a [`Plan`](plan::Plan).
//!
//! The format is what the schema declares, with its notes and levels. The plan is how a file is read and written. Each
//! rule of the language is decided there, and the generated code and the interpreter only carry it out.

mod checks;
mod diagnostic;
mod expr;
mod format;
mod graph;
mod imports;
mod lazy;
pub mod names;
pub mod plan;
pub mod prose;
mod raw;
mod resolve;
mod schema;
mod syntax;
mod yaml;

pub use diagnostic::{Code, Diagnostic, Diagnostics, MAX_ERRORS, did_you_mean};
pub use expr::*;
pub use format::*;
pub use layoutc_runtime::computed::Cell;
pub use layoutc_runtime::{BelongsTo, Checksum, Codec, Encoding, Level, Varint, printable};
pub use lazy::{LazyFormat, Signature};
pub use resolve::words::snake_case;
pub use schema::{MANIFEST, Schema, format_dirs, load, load_str};

/// The version of the schema language, which a schema gives under `layoutc`.
pub const LANGUAGE_VERSION: u64 = 1;

/// Whether it can be the id of a format, a game or a source, which become parts of paths and URLs.
pub fn is_id(id: &str) -> bool {
    let allowed = |byte: u8| byte.is_ascii_alphanumeric() || byte == b'-' || byte == b'_';
    id.len() <= 64 && id.starts_with(|first: char| first.is_ascii_alphanumeric()) && id.bytes().all(allowed)
}

/// The JSON Schema of a schema's YAML files, which gives editors completion and hover help.
#[cfg(feature = "json-schema")]
pub fn json_schema() -> schemars::Schema {
    schemars::generate::SchemaSettings::draft07().into_generator().into_root_schema_for::<raw::Document>()
}
