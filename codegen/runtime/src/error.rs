//! Errors and findings, and the paths that they gather on their way out.

use std::fmt;

use crate::Level;

/// The result of reading or writing.
pub type Result<T, E = Error> = std::result::Result<T, E>;

/// Why a file cannot be read, or a model cannot be written, and where.
#[derive(Clone, PartialEq, Eq)]
pub struct Error(Box<Details>);

#[derive(Clone, PartialEq, Eq)]
struct Details {
    kind: ErrorKind,
    path: String,
    offset: Option<u64>,
    message: String,
}

/// What kind of thing went wrong.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
#[non_exhaustive]
pub enum ErrorKind {
    /// The bytes are not of this format.
    OtherFormat,
    /// They are a variant of it that the schema does not describe, or need a codec that is not there.
    Unsupported,
    /// Something runs past the end of the file, or of what holds it.
    OutOfRange,
    /// A value is one that the format does not allow, or a payload is corrupt.
    Invalid,
    /// The input is past one of the stated limits.
    Limit,
    /// A model's value does not fit where it must be stored, or contradicts another.
    DoesNotFit,
    /// Strict parsing met a [`Finding`].
    Finding,
}

impl Error {
    /// An error that has no place yet.
    #[cold]
    pub fn new(kind: ErrorKind, message: impl fmt::Display) -> Self {
        Self(Box::new(Details { kind, path: String::new(), offset: None, message: message.to_string() }))
    }

    /// What kind of thing went wrong.
    pub fn kind(&self) -> ErrorKind {
        self.0.kind
    }

    /// Where, such as `items[4].name_offset`. Empty for the file as a whole.
    pub fn path(&self) -> &str {
        &self.0.path
    }

    /// Where in the file, for an error in reading.
    pub fn offset(&self) -> Option<u64> {
        self.0.offset
    }

    /// What was expected and what was found.
    pub fn message(&self) -> &str {
        &self.0.message
    }

    pub(crate) fn extended(mut self, more: &str) -> Self {
        self.0.message += more;
        self
    }

    #[cold]
    fn blamed(self, link: &str, name: &str, offset: u64) -> Self {
        let step = Step::Name(if self.path().is_empty() { name } else { link });
        self.under(step, Some(offset))
    }

    #[cold]
    fn under(mut self, step: Step<'_>, offset: Option<u64>) -> Self {
        prefix(&mut self.0.path, step);
        self.0.offset = self.0.offset.or(offset);
        self
    }
}

impl fmt::Display for Error {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        describe(f, self.path(), self.offset(), self.message())
    }
}

impl fmt::Debug for Error {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(f, "{:?}: {self}", self.kind())
    }
}

impl std::error::Error for Error {}

/// Gives an error its place, innermost step first.
pub trait Context: Sized {
    /// It is inside the field or link `name`.
    fn within(self, name: &str) -> Self;

    /// It is at this offset of the file, unless it has one already.
    fn at(self, offset: u64) -> Self;
    /// It is inside an element of a list.
    fn item(self, index: usize) -> Self;

    /// It is the fault of `name`, at this offset of the file, unless it already has a place of its own
    /// inside the link `link`.
    fn blame(self, link: &str, name: &str, offset: u64) -> Self;
}

impl<T> Context for Result<T> {
    #[inline(always)]
    fn within(self, name: &str) -> Self {
        self.map_err(|error| error.under(Step::Name(name), None))
    }

    #[inline(always)]
    fn at(self, offset: u64) -> Self {
        self.map_err(|mut error| {
            error.0.offset.get_or_insert(offset);
            error
        })
    }

    #[inline(always)]
    fn item(self, index: usize) -> Self {
        self.map_err(|error| error.under(Step::Item(index), None))
    }

    #[inline(always)]
    fn blame(self, link: &str, name: &str, offset: u64) -> Self {
        self.map_err(|error| error.blamed(link, name, offset))
    }
}

/// A rule that a file breaks and can still be read.
#[derive(Clone, Debug, PartialEq, Eq)]
#[cfg_attr(feature = "serde", derive(serde::Serialize, serde::Deserialize))]
pub struct Finding {
    /// Where, such as `items[4].reserved`. Empty for the file as a whole.
    pub path: String,
    /// Where in the file.
    pub offset: u64,
    /// How well the rule is known.
    pub level: Level,
    /// What was expected and what was found.
    pub message: String,
}

impl fmt::Display for Finding {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        describe(f, &self.path, Some(self.offset), &self.message)?;
        write!(f, " ({} rule)", self.level)
    }
}

impl From<Finding> for Error {
    fn from(Finding { path, offset, level, message }: Finding) -> Self {
        let message = format!("{message} ({level} rule)");
        Self(Box::new(Details { kind: ErrorKind::Finding, path, offset: Some(offset), message }))
    }
}

/// One step of a path.
#[derive(Clone, Copy)]
pub(crate) enum Step<'n> {
    Name(&'n str),
    Item(usize),
}

#[cold]
pub(crate) fn prefix(path: &mut String, step: Step<'_>) {
    let dot = if path.is_empty() || path.starts_with('[') { "" } else { "." };
    *path = match step {
        Step::Name(name) => format!("{name}{dot}{path}"),
        Step::Item(index) => format!("[{index}]{dot}{path}"),
    };
}

/// A path, without the middle of a very long one.
fn shortened(path: &str) -> std::borrow::Cow<'_, str> {
    const KEPT: usize = 6;
    let first = path.match_indices('.').nth(KEPT);
    match first.zip(path.rmatch_indices('.').nth(KEPT)) {
        Some(((head, _), (tail, _))) if head < tail => format!("{}.….{}", &path[..head], &path[tail + 1..]).into(),
        _ => path.into(),
    }
}

fn describe(f: &mut fmt::Formatter<'_>, path: &str, offset: Option<u64>, message: &str) -> fmt::Result {
    let path = &*shortened(path);
    match (path, offset) {
        ("", None) => write!(f, "{message}"),
        ("", Some(offset)) => write!(f, "at {offset:#X}: {message}"),
        (_, None) => write!(f, "{path}: {message}"),
        (_, Some(offset)) => write!(f, "{path} at {offset:#X}: {message}"),
    }
}
