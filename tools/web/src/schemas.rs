//! The schemas that the page has sent.

use std::collections::{BTreeMap, BTreeSet};

use layoutc_interpreter::Interpreter;
use layoutc_interpreter::container::Walker;
use layoutc_spec::{Diagnostic, Schema, SchemaFile};
use serde::Deserialize;
use serde_json::{Value, json};

/// The text of a schema. One with no files has been deleted.
#[derive(Deserialize)]
pub struct Draft {
    pub folder: String,
    files: BTreeMap<String, String>,
}

impl Draft {
    pub fn schema(&self) -> Schema {
        Schema::from_files(&self.folder, &self.files)
    }
}

/// The schemas, by their folders.
#[derive(Default)]
pub struct Schemas {
    sources: BTreeMap<String, Schema>,
    /// Each as it last passed the checker, so that a file stays on screen while a row is half typed.
    pub interpreters: BTreeMap<String, Interpreter>,
    /// Those that have errors now.
    pub broken: BTreeSet<String>,
}

impl Schemas {
    /// Takes in some schemas, and checks them and those that may import them. The answer has each one's format, games,
    /// ending of companion files and errors, by its folder.
    pub fn check(&mut self, drafts: Vec<Draft>) -> BTreeMap<String, Value> {
        let mut changed = BTreeSet::new();
        for draft in drafts {
            if draft.files.is_empty() {
                self.sources.remove(&draft.folder);
                self.interpreters.remove(&draft.folder);
            } else {
                self.sources.insert(draft.folder.clone(), draft.schema());
            }
            changed.insert(draft.folder);
        }
        let is_changed = |file: &SchemaFile| file.import().is_some_and(|import| changed.contains(import));
        let importers = self.interpreters.iter().filter(|(_, known)| known.format().files.iter().any(is_changed));
        let mut stale = BTreeSet::from_iter(importers.map(|(folder, _)| folder.clone()));
        stale.append(&mut self.broken);
        stale.extend(changed);
        stale.into_iter().map(|folder| (folder.clone(), self.load(&folder))).collect()
    }

    fn load(&mut self, folder: &str) -> Value {
        let find = |name: &str| self.sources.get(name).cloned();
        let mut problems = Vec::new();
        match find(folder).map(|schema| schema.importing(find).load()) {
            Some(Ok(format)) => drop(self.interpreters.insert(folder.into(), Interpreter::new(format))),
            Some(Err(errors)) => {
                problems.extend(errors.iter().map(|error| problem(folder, error)));
                self.broken.insert(folder.into());
            }
            None => {}
        }
        let format = self.interpreters.get(folder).map(Interpreter::format);
        let games = BTreeMap::from_iter(format.iter().flat_map(|format| &format.games));
        let companion = format.and_then(|format| format.companion.as_ref()).map(|(_, ending)| ending);
        json!({ "format": format.map(|it| &it.name), "games": games, "companion": companion, "problems": problems })
    }

    /// A walker that knows all of them.
    pub fn walker(&self) -> Walker {
        Walker::new(self.interpreters.values().map(|known| Interpreter::new(known.format().clone())).collect())
    }
}

fn problem(folder: &str, Diagnostic { file, line, column, message, help, .. }: &Diagnostic) -> Value {
    let file = file.strip_prefix(folder).unwrap_or(file).to_string_lossy();
    json!({ "file": file, "line": line, "column": column, "message": message, "help": help })
}
