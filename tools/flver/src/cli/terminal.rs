//! What reaches the terminal. Names from files are text there, never control sequences.

use std::{
    fmt::Display,
    io::{self, Write},
    process::ExitCode,
};

use clap::builder::styling::AnsiColor;
use layoutc_runtime::printable;

/// Writes a result to standard output. A reader that has closed the pipe has all that it wants.
pub fn print(text: impl AsRef<str>) -> anyhow::Result<()> {
    let mut out = io::stdout().lock();
    match out.write_all(text.as_ref().as_bytes()).and_then(|()| out.flush()) {
        Err(error) if error.kind() != io::ErrorKind::BrokenPipe => {
            Err(anyhow::Error::new(error).context("standard output"))
        }
        _ => Ok(()),
    }
}

/// Lines for [`print`], with their control characters made visible.
pub fn lines(lines: impl IntoIterator<Item = impl Display>) -> String {
    lines.into_iter().map(|line| printable(&line.to_string()) + "\n").collect()
}

pub fn warn(message: impl Display) {
    note("warning", AnsiColor::BrightYellow, &printable(&message.to_string()));
}

/// Shows an error, whose own line breaks are kept, and gives the exit code.
pub fn failure(error: anyhow::Error) -> ExitCode {
    note("error", AnsiColor::BrightRed, lines(format!("{error:#}").lines()).trim_end());
    ExitCode::FAILURE
}

/// anstream drops the colour where it is not wanted. If this write fails there is nowhere left to say so.
fn note(label: &str, colour: AnsiColor, message: &str) {
    let style = colour.on_default().bold();
    let _ = writeln!(anstream::stderr(), "{style}{label}{style:#}: {message}");
}
