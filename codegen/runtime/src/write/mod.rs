//! Writing: measuring the pieces of a model, placing them, and filling them in.

mod checks;
mod checksums;
mod fields;
mod links;
mod passes;
mod text;
mod trimmed;
mod values;
mod varints;
mod writer;
mod written;

pub use checks::Derived;
pub use fields::Fields;
pub use writer::{Span, Writer};
pub use written::Written;
