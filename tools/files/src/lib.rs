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

/// Keeps the panics that `is_caught` picks off the terminal, since each becomes the error of one file.
pub fn hide_caught_panics(is_caught: fn() -> bool) {
    let report = std::panic::take_hook();
    std::panic::set_hook(Box::new(move |panic| {
        if !is_caught() {
            report(panic);
        }
    }));
}
