//! What reaches the terminal. Names from files are text there, never control sequences.

use std::{
    fmt::{self, Display},
    io::{self, IsTerminal, Write},
    process::ExitCode,
    time::Duration,
};

use anstyle::AnsiColor;
use anyhow::Context;
pub use indicatif::ProgressBar;
use indicatif::{ProgressFinish, ProgressStyle};
use layoutc_runtime::printable;
use serde::Serialize;

use crate::yaml::Charset;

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
    json_in(value, Charset::Ascii)
}

/// The same as [`json`], in any character set.
pub fn json_in(value: &impl Serialize, charset: Charset) -> anyhow::Result<String> {
    Ok(escaped(serde_json::to_string_pretty(value)?, charset))
}

/// The same as [`json`], on one line.
pub fn json_line(value: &impl Serialize) -> anyhow::Result<String> {
    Ok(escaped(serde_json::to_string(value)?, Charset::Ascii))
}

fn escaped(json: String, charset: Charset) -> String {
    if json.is_ascii() && !json.contains('\x7F') {
        return json + "\n";
    }
    let mut text = String::with_capacity(json.len() + 1);
    for character in json.chars() {
        if character == '\n' || charset.has(character) {
            text.push(character);
        } else {
            text.extend(character.encode_utf16(&mut [0; 2]).iter().map(|unit| format!("\\u{unit:04x}")));
        }
    }
    text + "\n"
}

/// The characters that reach the reader of standard output whole. Windows PowerShell decodes what it redirects by a
/// code page.
pub fn charset() -> Charset {
    if cfg!(windows) && !io::stdout().is_terminal() { Charset::Ascii } else { Charset::Unicode }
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
    if !bar.is_hidden() {
        bar.enable_steady_tick(Duration::from_millis(200));
    }
    bar.with_finish(ProgressFinish::AndClear)
}

/// anstream drops the colour where it is not wanted. If this write fails there is nowhere left to say so.
fn labelled(label: &str, colour: AnsiColor, message: &str) {
    let style = colour.on_default().bold();
    let _ = writeln!(anstream::stderr(), "{style}{label}{style:#}: {message}");
}
