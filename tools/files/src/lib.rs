//! What layoutc's commands share. Nothing here knows a binary format.
//!
//! | Module | Job | Feature |
//! |---|---|---|
//! | [`yaml`] | Prints a dump, checks it after a person has edited it, and lists what changed. | |
//! | `disk` | Reads input files, and writes output files whole or not at all. | `command` |
//! | `terminal` | Prints results, warnings, errors and progress. | `command` |

mod beside;
#[cfg(feature = "command")]
pub mod disk;
#[cfg(feature = "command")]
pub mod terminal;
pub mod yaml;

pub use beside::read_beside;
