//! Writing: measuring the pieces of a model, placing them, and filling them in.

mod checks;
mod checksums;
mod links;
mod values;
mod writer;

pub use checks::Derived;
pub use writer::{Span, Writer};
