//! Turns a schema's YAML into a checked [`Format`], the one plan that the generated code, the census
//! and the site all follow.

mod expr;
mod format;
pub mod names;
pub mod prose;

pub use expr::*;
pub use format::*;
pub use layoutc_runtime::{Codec, Encoding, Level};
