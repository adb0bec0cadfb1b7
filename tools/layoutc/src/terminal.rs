//! What this command adds to [`layoutc_files::terminal`]: text of several lines, and the errors of schemas.

use std::io::Write;
use std::process::ExitCode;

use layoutc_files::terminal::{self, lines};
pub use layoutc_files::terminal::{Usage, unless_closed};
use layoutc_spec::Diagnostics;

/// Writes lines of a result to standard output, with their control characters made visible.
pub fn print(text: &str) -> anyhow::Result<()> {
    terminal::print(inert(text))
}

/// Writes lines of progress to standard error, with their control characters made visible.
pub fn note(text: &str) {
    styled_note(&inert(text));
}

/// Shows a failure, and gives its exit code.
pub fn report(error: &anyhow::Error) -> ExitCode {
    let Some(diagnostics) = error.downcast_ref::<Diagnostics>() else { return terminal::failure(error) };
    styled_note(&format!("{}\n\n", diagnostics.render(true)));
    ExitCode::FAILURE
}

/// anstream drops the colours where they are not wanted. If this write fails there is nowhere left to say so.
fn styled_note(text: &str) {
    let _ = write!(anstream::stderr(), "{text}");
}

fn inert(text: &str) -> String {
    if text.is_empty() { "\n".into() } else { lines(text.lines()) }
}
