//! Errors are those of the derived crates: a kind, a path into the model, and a message.

use std::fmt::Display;

pub use layoutc_runtime::{Error, ErrorKind, Result};

pub(crate) fn invalid(message: impl Display) -> Error {
    Error::new(ErrorKind::Invalid, message)
}

pub(crate) fn unsupported(message: impl Display) -> Error {
    Error::new(ErrorKind::Unsupported, message)
}

pub(crate) fn does_not_fit(message: impl Display) -> Error {
    Error::new(ErrorKind::DoesNotFit, message)
}

pub(crate) fn over_limit(message: impl Display) -> Error {
    Error::new(ErrorKind::Limit, message)
}

/// The element of a table that a stored index names, if there is one.
pub(crate) fn named<T>(table: &[T], index: impl TryInto<usize>) -> Option<&T> {
    table.get(index.try_into().ok()?)
}

/// An index that a caller gave, if it is within a table of `len` `things`.
pub(crate) fn existing(index: usize, len: usize, things: &str) -> Result<usize> {
    if index < len {
        Ok(index)
    } else {
        Err(invalid(format_args!("{things}[{index}] does not exist: there are {len}")))
    }
}
