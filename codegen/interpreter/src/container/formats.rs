//! The formats that a walk looks for, and which of them a file may be of.

use std::cell::LazyCell;
use std::cmp::Reverse;
use std::sync::LazyLock;

use layoutc_spec::{LazyFormat, Signature};

use super::Trail;
use crate::Interpreter;

/// A format whose interpreter is made when it is first needed.
pub struct Known {
    pub signature: Signature,
    pub interpreter: LazyLock<Interpreter, Box<dyn FnOnce() -> Interpreter + Send>>,
}

impl From<Interpreter> for Known {
    fn from(interpreter: Interpreter) -> Self {
        Self { signature: Signature::of(interpreter.format()), interpreter: LazyLock::new(Box::new(|| interpreter)) }
    }
}

impl From<LazyFormat> for Known {
    fn from(format: LazyFormat) -> Self {
        let signature = format.signature().clone();
        Self { signature, interpreter: LazyLock::new(Box::new(move || Interpreter::new(format.to_format()))) }
    }
}

/// Some formats, in the order in which they are tried.
pub struct Formats {
    known: Vec<Known>,
    /// The position of the one that takes every file that no other does.
    fallback: Option<usize>,
}

impl Formats {
    pub fn new(known: Vec<Known>) -> Self {
        let is_alone =
            |own: &Signature| known.iter().all(|it| it.signature.name == own.name || it.signature.is_container);
        let fallback = known.iter().position(|it| it.signature.is_bare() && is_alone(&it.signature));
        Self { known, fallback }
    }

    pub fn all(&self) -> &[Known] {
        &self.known
    }

    /// Those that a file may be of, likeliest first. One with no magic may be `assumed` for the outermost file.
    pub fn fitting(&self, trail: &Trail, bytes: &[u8], assumed: Option<&str>) -> Vec<&Known> {
        let name = LazyCell::new(|| trail.file_name());
        let has_names = |it: &Known| !it.signature.file_names.is_empty();
        let fits_name = |it: &Known| has_names(it) && it.signature.matches_name(&name);
        let magic_len = |it: &Known| it.signature.magic.as_ref().map(|(_, bytes)| bytes.len());
        let mut fitting = Vec::from_iter(self.known.iter().filter(|it| it.signature.has_magic(bytes)));
        fitting.sort_by_key(|it| (Reverse(magic_len(it)), !fits_name(it), has_names(it)));

        let without_magic = || self.known.iter().filter(|it| it.signature.magic.is_none());
        let called = |name: Option<&str>| without_magic().find(|it| name == Some(&it.signature.name));
        fitting.extend(called(trail.held_format()));
        fitting.extend(without_magic().filter(|it| fits_name(it)));
        fitting.extend(called(assumed.filter(|_| trail.in_binder().is_none())));
        fitting.extend(self.fallback.map(|position| &self.known[position]));
        fitting
    }
}
