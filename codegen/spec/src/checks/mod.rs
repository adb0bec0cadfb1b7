//! What must hold of a [`Format`] beyond its names and types.

mod prose_references_exist;

use crate::Format;
use crate::diagnostic::Report;

pub(crate) fn run(format: &Format, report: &Report) {
    prose_references_exist::check(format, report);
}
