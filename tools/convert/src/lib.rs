//! Makes schemas from other descriptions of binary formats, and other descriptions from schemas.
//!
//! Everything here takes text and gives text. Nothing touches the file system, so it also runs in a web page.

mod converted;
pub mod export;
mod import;
pub mod kaitai;
mod text;
pub mod yaml;

pub use converted::{Converted, Error, File, Note};
pub use import::{Image, Wiki, import_page, import_pages};
