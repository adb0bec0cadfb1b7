//! What reaches the terminal. Names from files are text there, never control sequences.

use std::{
    fmt::{self, Display},
    io::{self, Write},
    process::ExitCode,
    time::Duration,
};

use anstyle::AnsiColor;
use anyhow::Context;
pub use indicatif::ProgressBar;
use indicatif::{ProgressFinish, ProgressStyle};
use layoutc_runtime::printable;
use serde::Serialize;

/// A mistake in the command line that the argument parser cannot see. Its exit code is 2.
#[derive(Debug)]
pub struct Usage(pub String);

impl Display for Usage {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.write_str(&self.0)
    }
}

impl std::error::Error for Usage {}

/// Writes a result to standard output as it is.
pub fn print(text: impl AsRef<str>) -> anyhow::Result<()> {
    let mut out = io::stdout().lock();
    unless_closed(out.write_all(text.as_ref().as_bytes()).and_then(|()| out.flush())).context("standard output")
}

/// A reader that has closed the pipe has all that it wants. The command goes on, so its exit code stays true.
pub fn unless_closed(written: io::Result<()>) -> io::Result<()> {
    written.or_else(|error| if error.kind() == io::ErrorKind::BrokenPipe { Ok(()) } else { Err(error) })
}

/// Lines for [`print()`], with their control characters made visible.
pub fn lines(lines: impl IntoIterator<Item = impl Display>) -> String {
    lines.into_iter().map(|line| printable(&line.to_string()) + "\n").collect()
}

/// JSON for [`print()`]. It is printable ASCII, so a shell that redirects it through any code page leaves it whole.
pub fn json(value: &impl Serialize) -> anyhow::Result<String> {
    Ok(ascii_json(&serde_json::to_string_pretty(value)?))
}

/// The same as [`json`], on one line.
pub fn json_line(value: &impl Serialize) -> anyhow::Result<String> {
    Ok(ascii_json(&serde_json::to_string(value)?))
}

fn ascii_json(json: &str) -> String {
    let mut ascii = String::new();
    for unit in json.encode_utf16() {
        match u8::try_from(unit) {
            Ok(byte @ (b'\n' | b' '..=b'~')) => ascii.push(byte.into()),
            _ => ascii += &format!("\\u{unit:04x}"),
        }
    }
    ascii + "\n"
}

/// Shows a warning of one line on standard error.
pub fn warn(message: impl Display) {
    labelled("warning", AnsiColor::BrightYellow, &printable(&message.to_string()));
}

/// Shows an error on standard error, with its own line breaks, and gives its exit code.
pub fn failure(error: &anyhow::Error) -> ExitCode {
    labelled("error", AnsiColor::BrightRed, lines(format!("{error:#}").lines()).trim_end());
    ExitCode::from(if error.is::<Usage>() { 2 } else { 1 })
}

/// A bar that counts up to `files`, where standard error is a terminal. It clears itself when it is dropped.
pub fn progress(files: usize) -> ProgressBar {
    let style = ProgressStyle::with_template("{wide_bar} {human_pos}/{human_len} files, {eta} left");
    let bar = ProgressBar::new(files as u64).with_style(style.expect("the template is valid"));
    bar.enable_steady_tick(Duration::from_millis(200));
    bar.with_finish(ProgressFinish::AndClear)
}

/// anstream drops the colour where it is not wanted. If this write fails there is nowhere left to say so.
fn labelled(label: &str, colour: AnsiColor, message: &str) {
    let style = colour.on_default().bold();
    let _ = writeln!(anstream::stderr(), "{style}{label}{style:#}: {message}");
}

/// Keeps the panics that `is_caught` picks off the terminal, since each becomes the error of one file.
pub fn hide_caught_panics(is_caught: fn() -> bool) {
    let report = std::panic::take_hook();
    std::panic::set_hook(Box::new(move |panic| {
        if !is_caught() {
            report(panic);
        }
    }));
}
