//! Collects errors by the path of the item that they are about, and finds their place in the text.

use std::cell::RefCell;
use std::collections::{HashMap, HashSet};
use std::ops::Range;
use std::sync::Arc;

use super::{Code, Diagnostic, Diagnostics, MAX_ERRORS, did_you_mean};
use crate::yaml::Node;
use crate::{Origin, Schema};

/// The part of an entry that an error marks.
pub(crate) enum Focus {
    /// Its value if that is a scalar, or else its key.
    Value,
    Key,
    /// These bytes of its scalar, as it reads once it is unquoted.
    Within(Range<usize>),
}

type Path = (String, Vec<String>);

pub(crate) struct Report<'a> {
    schema: &'a Schema,
    trees: HashMap<String, Arc<Node>>,
    errors: RefCell<Vec<Diagnostic>>,
    /// The entries that have an error, and those around them.
    faulty: RefCell<HashSet<Path>>,
    /// The entries whose value was replaced in order to read on.
    poisoned: HashSet<Path>,
    /// Where the parts of a record that extends another are written.
    aliases: HashMap<Path, Origin>,
}

impl<'a> Report<'a> {
    pub fn new(schema: &'a Schema) -> Self {
        let (trees, errors, faulty, poisoned, aliases) = Default::default();
        Self { schema, trees, errors, faulty, poisoned, aliases }
    }

    /// Takes in the report on another file.
    pub fn absorb(&mut self, other: Self) {
        self.trees.extend(other.trees);
        self.errors.get_mut().extend(other.errors.into_inner());
        self.errors.get_mut().truncate(MAX_ERRORS);
        self.faulty.get_mut().extend(other.faulty.into_inner());
        self.poisoned.extend(other.poisoned);
    }

    pub fn add_tree(&mut self, file: &str, tree: Arc<Node>) {
        self.trees.insert(file.to_owned(), tree);
    }

    /// Has [`locate`](Self::locate) give the place where an entry is `written`.
    pub fn alias(&mut self, entry: &Origin, written: Origin) {
        self.aliases.insert((entry.file.clone(), entry.path.clone()), written);
    }

    /// Drops later errors about this entry and what is in it.
    pub fn poison(&mut self, at: &Origin) {
        self.taint(at);
        self.poisoned.insert((at.file.clone(), at.path.clone()));
    }

    /// Keeps the checks away from an entry that relies on one with an error.
    pub fn taint(&self, at: &Origin) {
        self.faulty.borrow_mut().extend(around(at));
    }

    /// Whether nothing in this entry has an error yet.
    pub fn is_sound(&self, at: &Origin) -> bool {
        let faulty = self.faulty.borrow();
        faulty.is_empty() || !faulty.contains(&(at.file.clone(), at.path.clone()))
    }

    pub fn has_errors(&self) -> bool {
        !self.errors.borrow().is_empty() || !self.faulty.borrow().is_empty()
    }

    pub fn is_full(&self) -> bool {
        self.errors.borrow().len() >= MAX_ERRORS
    }

    /// The origin with its line filled in.
    pub fn locate(&self, at: &Origin) -> Origin {
        let alias = (!self.aliases.is_empty()).then(|| self.aliases.get(&(at.file.clone(), at.path.clone())));
        let at = alias.flatten().unwrap_or(at);
        let line = self.trees.get(&at.file).map_or(1, |tree| tree.line_of(&at.path));
        Origin { line, ..at.clone() }
    }

    pub fn error(&self, code: Code, at: &Origin, message: impl Into<String>, help: impl Into<String>) {
        self.error_on(Focus::Value, code, at, message, help);
    }

    pub fn error_on(&self, focus: Focus, code: Code, at: &Origin, message: impl Into<String>, help: impl Into<String>) {
        self.taint(at);
        if self.is_full() || around(at).any(|path| self.poisoned.contains(&path)) {
            return;
        }
        let span = self.trees.get(&at.file).map_or(0..0, |tree| tree.span_of(&at.path, &focus, self.text(&at.file)));
        self.error_in_text(code, &at.file, span, message, help);
    }

    /// Marks an item's name: its key, or for a row of a list the value that names it.
    pub fn error_on_name(&self, code: Code, item: &Origin, message: impl Into<String>, help: impl Into<String>) {
        match item.path.iter().nth_back(1).map(String::as_str) {
            Some("fields") => self.error(code, &item.key("field"), message, help),
            Some("values") => self.error(code, &item.key("name"), message, help),
            _ => self.error_on(Focus::Key, code, item, message, help),
        }
    }

    /// Reports that a key is not there, unless it is and has been reported as wrong.
    pub fn missing(&self, parent: &Origin, key: &str) {
        if self.is_sound(&parent.key(key)) {
            self.error(Code::MissingKey, parent, format!("the key `{key}` is missing"), format!("add `{key}: …`"));
        }
    }

    /// Reports that no `kind` of thing is called `name`.
    pub fn unknown<'k>(&self, focus: Focus, at: &Origin, kind: &str, name: &str, known: impl Iterator<Item = &'k str>) {
        let help = if self.is_full() { String::new() } else { did_you_mean(name, known) };
        self.error_on(focus, Code::UnknownName, at, format!("there is no {kind} `{name}`"), help);
    }

    pub fn error_in_text(
        &self,
        code: Code,
        file: &str,
        span: Range<usize>,
        message: impl Into<String>,
        help: impl Into<String>,
    ) {
        if self.is_full() {
            return;
        }
        let error = Diagnostic::new(code, self.schema.path(file), self.text(file), span, message, help);
        // An anchor that is used many times has its error once.
        if !self.errors.borrow().contains(&error) {
            self.errors.borrow_mut().push(error);
        }
    }

    fn text(&self, file: &str) -> &str {
        self.schema.file(file).map_or("", |file| &file.text)
    }

    pub fn finish(self) -> Result<(), Diagnostics> {
        let mut errors = self.errors.into_inner();
        debug_assert!(!errors.is_empty() || self.faulty.borrow().is_empty(), "an item went unchecked with no error");
        errors.sort_by(|a, b| (&a.file, a.line, a.column).cmp(&(&b.file, b.line, b.column)));
        Diagnostics::check(errors)
    }
}

/// An entry, and every one that it is in.
fn around(at: &Origin) -> impl Iterator<Item = Path> {
    (0..=at.path.len()).map(|depth| (at.file.clone(), at.path[..depth].to_vec()))
}

impl Origin {
    /// The top of a file.
    pub(crate) fn top(file: &str) -> Self {
        Self { file: file.to_owned(), line: 1, path: Vec::new() }
    }

    /// The entry of this key or list position.
    pub(crate) fn key(&self, key: impl ToString) -> Self {
        let mut inner = self.clone();
        inner.path.push(key.to_string());
        inner
    }
}
