//! Walks any file by its [`Format`](layoutc_spec::Format), and holds the schema's confidence levels to account.
//!
//! A [`Census`] reads files and gives a [`Report`], which holds only statistics and merges with others.
//! [`assess`] sets a report beside a schema, and gives each of its [`checks`] a [`Verdict`] for each game.
//! [`inspect`] annotates the bytes of one file.

mod census;
mod check;
mod corpus;
mod count;
mod fingerprint;
mod inspect;
mod probe;
mod read;
mod report;
mod show;
mod traversal;
mod verdict;

pub use census::*;
pub use check::*;
pub use corpus::*;
pub use fingerprint::Fingerprints;
pub use inspect::*;
pub use probe::*;
pub use report::*;
pub use show::*;
pub use traversal::*;
pub use verdict::*;
