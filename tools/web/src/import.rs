//! Schemas from other descriptions of a format.

use std::cell::RefCell;
use std::collections::{BTreeMap, BTreeSet};

use layoutc_convert::{Converted, File, kaitai};
use serde_json::{Value, json};

use crate::Result;

/// The schema of a page of Markdown tables, or of a `.ksy` file and those that it imports. `texts` has them by their
/// names. The answer is the schema's name, its files, and notes on what was left out.
pub fn import(texts: &BTreeMap<String, String>) -> Result<Value> {
    let files = Vec::from_iter(texts.iter().map(|(name, text)| File::new(name, text)));
    let converted = match &files[..] {
        _ if files.iter().all(|file| file.name.to_lowercase().ends_with(".ksy")) => from_kaitai(&files)?,
        [page] => layoutc_convert::import_page(page)?,
        _ => return Err("Pick one Markdown page, or a .ksy file with those that it imports.".into()),
    };
    let files = BTreeMap::from_iter(converted.files.iter().map(|file| (&file.name, &file.text)));
    let notes = Vec::from_iter(converted.notes.iter().map(ToString::to_string));
    Ok(json!({ "name": converted.name, "files": files, "notes": notes }))
}

/// Converts the one file that no other imports. A browser tells no folders, so an import is found by its last name.
fn from_kaitai(files: &[File]) -> Result<Converted> {
    let imported = RefCell::new(BTreeSet::new());
    let read = |path: &str| {
        let file = files.iter().find(|file| path.rsplit('/').next() == Some(&file.name))?;
        imported.borrow_mut().insert(&file.name);
        Some(file.text.clone())
    };
    let mut outcomes = Vec::from_iter(files.iter().map(|file| (&file.name, kaitai::import(file, &read))));
    outcomes.retain(|(name, _)| files.len() == 1 || !imported.borrow().contains(name));
    match outcomes.pop() {
        Some((_, outcome)) if outcomes.is_empty() => Ok(outcome?),
        _ => Err("Pick one .ksy file, and only those that it imports.".into()),
    }
}
