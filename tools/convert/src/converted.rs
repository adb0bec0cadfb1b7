//! What an import or an export gives.

use std::fmt;

use layoutc_spec::{Diagnostics, Format, Schema, printable};

/// The files that an import or an export made, and what it could not carry over.
#[derive(Clone, Debug, Default, PartialEq, Eq)]
pub struct Converted {
    /// The name of the format.
    pub name: String,
    /// The files. Those of an import are a schema's folder.
    pub files: Vec<File>,
    /// What was left out or changed.
    pub notes: Vec<Note>,
}

impl Converted {
    /// Loads the files of an import as a schema.
    ///
    /// # Errors
    /// All that `layoutc check` would report.
    pub fn load(&self) -> Result<Format, Diagnostics> {
        Schema::from_files(&self.name, self.files.iter().map(|file| (file.name.as_str(), &file.text))).load()
    }
}

/// A text file in memory.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct File {
    /// Its relative path, with forward slashes.
    pub name: String,
    /// Its content.
    pub text: String,
}

impl File {
    /// A file of this name and content.
    pub fn new(name: impl Into<String>, text: impl Into<String>) -> Self {
        Self { name: name.into(), text: text.into() }
    }
}

/// A remark about one line of the input. It displays as `file:line: message`.
#[derive(Clone, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub struct Note {
    /// The name of the input file.
    pub file: String,
    /// The line, from 1.
    pub line: usize,
    /// What happened to that line.
    pub message: String,
}

impl Note {
    /// A remark about this line of this file.
    pub fn new(file: impl Into<String>, line: usize, message: impl Into<String>) -> Self {
        Self { file: file.into(), line, message: message.into() }
    }
}

impl fmt::Display for Note {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(f, "{}:{}: {}", printable(&self.file), self.line, printable(&self.message))
    }
}

/// Why an input could not be converted at all.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Error(pub Note);

impl Error {
    /// An error at this line of this file.
    pub fn new(file: impl Into<String>, line: usize, message: impl Into<String>) -> Self {
        Self(Note::new(file, line, message))
    }
}

impl fmt::Display for Error {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        self.0.fmt(f)
    }
}

impl std::error::Error for Error {}
