//! Expressions: small, typed and total.

mod analysis;
mod tree;

pub use analysis::*;
pub use tree::*;
