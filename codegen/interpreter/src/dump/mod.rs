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
//! let model = notes.parse(b"\x02hi")?;
//! let text = dump::print(&dump::dump(&notes, &model, dump::Header::new(&notes, b"\x02hi"), None));
//! let applied = dump::apply(&notes, b"\x02hi", &text.replace("'hi'", "'hello'"), &mut |_| Err("no files".into()))?;
//! assert_eq!(applied.bytes, b"\x05hello");
//! assert_eq!(applied.changes, ["body: 'hi' -> 'hello'"]);
//! # Ok::<(), Box<dyn std::error::Error>>(())
//! ```

mod document;
mod header;
mod merge;
pub(crate) mod scalars;

use layoutc_files::yaml::{self, END_KEY, Edited};
pub use layoutc_files::yaml::{Mistake, Value as Yaml, print};
use layoutc_runtime::{Error, Recoded};

use self::document::Dumper;
pub use self::header::Header;
use self::merge::Merger;
use crate::{Interpreter, Model};

/// The key of the root record in a dump.
const CONTENT_KEY: &str = "content";

/// The only key of a map that stands for the bytes of another file. No field has a space in its name.
pub const FILE_KEY: &str = "from file";

/// Stores a member, given its name if it has one, and gives the path by which the dump refers to it.
pub type Extract<'e> = &'e mut dyn FnMut(Option<&str>, &[u8]) -> String;

/// Gives the bytes at a path that a dump refers to, or says why not.
pub type Load<'l> = &'l mut dyn FnMut(&str) -> Result<Vec<u8>, String>;

/// The dump of a model. With `extract`, each file that the model holds is handed to that.
pub fn dump<'m>(interpreter: &'m Interpreter, model: &'m Model, header: Header, extract: Option<Extract<'m>>) -> Yaml {
    let content = Dumper::new(interpreter, header.is_full, extract).record(&model.root);
    let mut document = header.into_mapping();
    document.insert(CONTENT_KEY.into(), content);
    document.insert(END_KEY.into(), true.into());
    document.into()
}

/// A file after an edit.
#[derive(Clone, Debug)]
pub struct Applied {
    /// The new file.
    pub bytes: Vec<u8>,
    /// A line for each change. With none, the bytes are the old ones.
    pub changes: Vec<String>,
    /// The payloads that had to be compressed with another codec.
    pub notices: Vec<Recoded>,
}

/// Writes an edited dump, in YAML or JSON, back into the file that it was made from.
///
/// # Errors
/// The line of the first mistake, or of the value that cannot be written.
pub fn apply(interpreter: &Interpreter, file: &[u8], text: &str, load: Load) -> Result<Applied, Mistake> {
    let header = Header::read(text)?;
    let text = &yaml::of_json(text);
    let model = interpreter.parse(file).map_err(|error| Mistake { line: 1, message: error.to_string() })?;
    let mut dumper = Dumper::new(interpreter, header.is_full, None);
    let old = dumper.record(&model.root);
    let edited = Edited::check(text, &old)?;
    if !header.is_of(interpreter, file) {
        let message = "this is the dump of another file, or of this one before it changed; dump it again".into();
        return Err(Mistake { line: edited.line("hash"), message });
    }
    edited.require_end()?;
    let located = |error: Error| Mistake {
        line: edited.line(&format!("{CONTENT_KEY}.{}", error.path())),
        message: error.to_string(),
    };

    let mut new = edited.deserialize::<Yaml>()?.get_mut(CONTENT_KEY).map(std::mem::take).unwrap_or_default();
    let mut merger = Merger::new(interpreter, dumper.into_bulk());
    merger.load_files(&mut new, load).map_err(located)?;
    let root = merger.record(model.root.kind, &new, Some((&model.root, &old))).map_err(located)?;
    let changes = yaml::changes(&old, &Dumper::new(interpreter, header.is_full, None).record(&root));
    let notices = merger.into_notices();
    if changes.is_empty() {
        return Ok(Applied { bytes: file.into(), changes, notices });
    }
    let bytes = interpreter.write(&Model { root, departures: model.departures }).map_err(located)?;
    Ok(Applied { bytes, changes, notices })
}
