//! Walks any file by its [`Format`](layoutc_spec::Format), and holds the schema's confidence levels to account.
//!
//! A [`Census`] reads files and gives a [`Report`], which holds only statistics and merges with others.
//! [`assess`] sets a report beside a schema, and gives each of its [`checks`] a [`Verdict`] for each game.

mod census;
mod check;
mod corpus;
mod count;
mod counter;
mod fingerprint;
mod probe;
mod report;
mod traversal;
mod verdict;

pub use census::*;
pub use check::*;
pub use corpus::*;
pub use counter::Counter;
pub use fingerprint::Fingerprints;
pub use layoutc_interpreter::{counted, join_path, printable, show_bytes, show_literal, thousands};
pub use probe::{Cases, Probed, Probes};
pub use report::*;
pub use traversal::*;
pub use verdict::*;
