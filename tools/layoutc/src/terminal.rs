//! What reaches the terminal, and the exit code of each kind of failure.

use std::io::{self, Write};
use std::process::ExitCode;

use clap::builder::styling::AnsiColor;
use layoutc_spec::{Diagnostics, printable};

/// A mistake in the command line that clap cannot see. Its exit code is 2.
#[derive(Debug, thiserror::Error)]
#[error("{0}")]
pub struct Usage(pub String);

/// Writes lines of a result to standard output, with their control characters made visible.
pub fn print(text: &str) -> io::Result<()> {
    unless_closed(writeln!(io::stdout().lock(), "{}", inert(text)))
}

/// A reader that has closed the pipe has all that it wants. The command goes on, so its exit code stays true.
pub fn unless_closed(written: io::Result<()>) -> io::Result<()> {
    written.or_else(|error| if error.kind() == io::ErrorKind::BrokenPipe { Ok(()) } else { Err(error) })
}

/// Writes lines of progress to standard error, with their control characters made visible.
pub fn note(text: &str) {
    styled_note(&inert(text));
}

/// Shows a failure, and gives its exit code.
pub fn report(error: &anyhow::Error) -> ExitCode {
    if let Some(diagnostics) = error.downcast_ref::<Diagnostics>() {
        styled_note(&format!("{}\n", diagnostics.render(true)));
    } else {
        let red = AnsiColor::BrightRed.on_default().bold();
        styled_note(&format!("{red}error{red:#}: {}", inert(&format!("{error:#}"))));
    }
    ExitCode::from(if error.is::<Usage>() { 2 } else { 1 })
}

/// anstream drops the colours where they are not wanted. If this write fails there is nowhere left to say so.
fn styled_note(text: &str) {
    let _ = writeln!(anstream::stderr(), "{text}");
}

fn inert(text: &str) -> String {
    text.lines().map(printable).collect::<Vec<_>>().join("\n")
}
