//! A file as a document that a person edits, and the file again with those edits.
//!
//! A dump has the values of a [`Model`](crate::Model). Bulk data stays in the file, and the dump has a placeholder for
//! it. Whatever an edit leaves alone is taken from the file, so it keeps its very bytes.
//!
//! ```
//! use layoutc_interpreter::{Interpreter, dump};
//!
//! let notes = Interpreter::new(layoutc_spec::load_str(
//!     "{ layoutc: 1, name: note, root: note, records: { note: { fields: [
//!         { offset: 0,    size: 1,      type: u8,   field: length, confidence: observed },
//!         { offset: next, size: length, type: text, field: body,   confidence: observed } ] } } }",
//! )?);
//! let draft = dump::Draft::new(&notes.read(b"\x02hi")?, None)?;
//! let text = dump::print(&draft.dump(dump::Header::new(&notes, b"\x02hi"), &[]));
//! let text = text.replace("'hi'", "'hello'");
//! let applied = dump::Edit::read(&text)?.apply(&notes, b"\x02hi", None, &mut |_| Err("no files".into()))?;
//! assert_eq!(applied.bytes, b"\x05hello");
//! assert_eq!(applied.changes, ["body: 'hi' -> 'hello'"]);
//! # Ok::<(), Box<dyn std::error::Error>>(())
//! ```

mod document;
mod draft;
mod header;
mod merge;
pub(crate) mod scalars;
mod side_effects;

use std::borrow::Cow;

use layoutc_files::yaml::{self, END_KEY, Edited};
pub use layoutc_files::yaml::{Mistake, Value as Yaml, print};
use layoutc_runtime::{Error, Recoded};

use self::document::{Dumper, Keys};
pub use self::draft::{Draft, Payload};
pub use self::header::Header;
use self::merge::Merger;
use crate::{Interpreter, Model};

/// The key of the root record in a dump.
const CONTENT_KEY: &str = "content";

/// The only key of a map that stands for the bytes of another file. No field has a space in its name.
pub const FILE_KEY: &str = "from file";

/// Gives the bytes at a path that a dump refers to, or says why not.
pub type Load<'l> = &'l mut dyn FnMut(&str) -> Result<Vec<u8>, String>;

impl Draft<'_> {
    /// The dump. It refers to each of the [`payloads`](Self::payloads) by its entry of `paths`, if it has one.
    pub fn dump(&self, header: Header, paths: &[Option<String>]) -> Yaml {
        let keys = Keys::new(self.interpreter, self.has_companion);
        let content = Dumper::new(&keys, header.is_full).with_payloads(&self.payloads, paths).record(&self.model.root);
        let mut document = header.into_mapping();
        document.insert(CONTENT_KEY.into(), content);
        document.insert(END_KEY.into(), true.into());
        document.into()
    }
}

impl Interpreter {
    /// Compresses each payload again whose record now selects another codec. Gives a notice for each payload that had
    /// to use a substitute for that codec.
    ///
    /// # Errors
    /// If such a payload cannot be decoded, or this build has no encoder for its codec.
    pub fn repack(&self, model: &mut Model) -> layoutc_runtime::Result<Vec<Recoded>> {
        let mut notices = Vec::new();
        draft::complete(self, &mut model.root, &mut notices).map(|()| notices)
    }
}

/// A file after an edit.
#[derive(Clone, Debug, Default)]
pub struct Applied {
    /// The new file.
    pub bytes: Vec<u8>,
    /// The new companion file, if the old one was given.
    pub companion: Option<Vec<u8>>,
    /// A line for each change. With none, the bytes are the old ones.
    pub changes: Vec<String>,
    /// The payloads that had to be compressed with another codec.
    pub notices: Vec<Recoded>,
}

/// An edited dump.
pub struct Edit<'t> {
    /// What it says about its file.
    pub header: Header,
    text: Cow<'t, str>,
    content: Yaml,
}

impl<'t> Edit<'t> {
    /// Reads a dump in YAML or JSON.
    ///
    /// # Errors
    /// If the text is not a dump of a known version.
    pub fn read(text: &'t str) -> Result<Self, Mistake> {
        let text = yaml::of_json(text);
        let mut document = yaml::parse(&text)?;
        let header = Header::read(&document, &text)?;
        Ok(Self { header, content: document.get_mut(CONTENT_KEY).map(std::mem::take).unwrap_or_default(), text })
    }

    /// The paths that it refers to, which [`apply`](Self::apply) will load.
    pub fn files(&self) -> Vec<&str> {
        let mut paths = Vec::new();
        let mut waiting = vec![&self.content];
        while let Some(value) = waiting.pop() {
            paths.extend(value.get(FILE_KEY).and_then(Yaml::as_str));
            waiting.extend(value.as_sequence().into_iter().flatten());
            waiting.extend(value.as_mapping().into_iter().flat_map(|map| map.values()));
        }
        paths
    }

    /// Writes it back into the file that it was made from. A dump whose header names a `companion` needs that too.
    ///
    /// # Errors
    /// The line of the first mistake, or of the value that cannot be written.
    pub fn apply(
        mut self,
        interpreter: &Interpreter,
        file: &[u8],
        companion: Option<&[u8]>,
        load: Load,
    ) -> Result<Applied, Mistake> {
        let draft = interpreter.read(file).and_then(|reader| Draft::new(&reader, companion)?.into_owned());
        let (model, described) = draft.map_err(|error| Mistake { line: 1, message: error.to_string() })?;
        let keys = Keys::new(interpreter, companion.is_some());
        let mut dumper = Dumper::new(&keys, self.header.is_full);
        let old = dumper.record(&model.root);
        let edited = Edited::check_tree(&self.text, Some(&old))?;
        if !self.header.is_of(interpreter, file) {
            let message = "this is the dump of another file, or of this one before it changed; dump it again".into();
            return Err(Mistake { line: edited.line("hash"), message });
        }
        edited.require_end()?;
        let located = |error: Error| Mistake {
            line: edited.line(&format!("{CONTENT_KEY}.{}", error.path())),
            message: error.to_string(),
        };

        let mut merger = Merger::new(&keys, dumper.into_bulk());
        merger.load_files(&mut self.content, load).map_err(located)?;
        let root = merger.record(model.root.kind, &self.content, Some((&model.root, &old))).map_err(located)?;
        let changes = yaml::changes(&old, &Dumper::new(&keys, self.header.is_full).record(&root));
        let mut applied = Applied { changes, notices: merger.into_notices(), ..Applied::default() };
        if applied.changes.is_empty() {
            return Ok(Applied { bytes: file.into(), companion: companion.map(Vec::from), ..applied });
        }
        drop((model.root, old));
        let mut model = Model { root, departures: model.departures };
        let mut write = || {
            draft::complete(interpreter, &mut model.root, &mut applied.notices)?;
            let taken = companion.map(|old| draft::take_companion(interpreter, &mut model.root, old, &described));
            let taken = taken.transpose()?;
            applied.bytes = interpreter.write(&model)?;
            if let Some((companion, payloads)) = taken {
                draft::confirm_companion(interpreter, &applied.bytes, &companion, &payloads)?;
                applied.companion = Some(companion);
            }
            side_effects::check(interpreter, file, &applied.bytes, &mut model.root, &applied.changes)
        };
        write().map_err(located)?;
        Ok(applied)
    }
}
