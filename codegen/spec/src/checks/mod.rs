//! What must hold of a [`Format`] beyond its names and types.

use crate::Format;
use crate::diagnostic::Report;

pub(crate) fn run(_: &Format, _: &Report) {}
