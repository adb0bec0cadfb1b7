//! Expressions: small, typed and total.

mod analysis;
mod build;
mod linear;
mod tree;

pub use analysis::*;
pub use linear::Linear;
pub use tree::*;
