//! Holds the two back ends, generated code and the interpreter, to their promises and to each other.
//!
//! A [`random_schema`] grows from the rules in `grammar.txt`. [`BackEnds::explore`] tries random files and random edits
//! on a schema, and [`check_examples`] tries hand-written ones whose results are known.

mod back_ends;
mod edit;
mod examples;
mod explore;
mod fault;
mod grammar;
mod hex;
pub mod json;
mod schemas;

pub use back_ends::{BackEnds, Generated, Reading};
pub use edit::edit;
pub use examples::{check_examples, example_files, feature_cases, feature_folder};
pub use explore::Tally;
pub use fault::{Fault, catch};
pub use hex::hex;
pub use schemas::{RandomSchema, random_schema};
#[doc(hidden)]
pub use {layoutc_spec, serde_json};
