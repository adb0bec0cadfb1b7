//! The workbench's folder. Its program is built apart from this crate, since it needs Rust's WebAssembly target.

use std::collections::BTreeMap;
use std::path::Path;
use std::{fs, io};

use layoutc_spec::{Format, RecordId, SchemaFile};
use serde::Serialize;

use crate::url;

/// A file that only a built workbench has.
const PROGRAM: &str = "layoutc.wasm.xz";

/// The files of a built workbench.
#[derive(Clone, Debug)]
pub struct Workbench {
    files: Vec<(String, Vec<u8>)>,
}

/// A schema, as the workbench starts from it.
#[derive(Serialize)]
struct Bundled<'a> {
    folder: &'a str,
    files: BTreeMap<&'a str, &'a str>,
    /// The URL of each record's page, from the top of the site.
    pages: BTreeMap<&'a str, String>,
}

impl Workbench {
    /// Reads the folder that the workbench was built into.
    ///
    /// # Errors
    /// If it cannot be read, or holds no workbench.
    pub fn read(dir: &Path) -> io::Result<Self> {
        if !dir.join(PROGRAM).is_file() {
            return Err(io::Error::new(io::ErrorKind::NotFound, format!("it has no {PROGRAM}")));
        }
        let read = |entry: fs::DirEntry| Ok((entry.file_name().to_string_lossy().into(), fs::read(entry.path())?));
        Ok(Self { files: fs::read_dir(dir)?.map(|entry| read(entry?)).collect::<io::Result<_>>()? })
    }

    /// Its files by their paths in the site, with the schemas of `formats`.
    pub(crate) fn files(&self, formats: &[&Format]) -> Vec<(String, Vec<u8>)> {
        let schemas = Vec::from_iter(formats.iter().map(|format| bundled(format, formats)));
        let schemas = serde_json::to_vec(&schemas).expect("maps of text are JSON");
        let files = self.files.iter().cloned().chain([("schemas.json".into(), schemas)]);
        files.map(|(name, content)| (format!("{}{name}", url::WORKBENCH), content)).collect()
    }
}

fn bundled<'a>(format: &'a Format, all: &[&Format]) -> Bundled<'a> {
    // The workbench imports from its own copy of a format, which the user can edit.
    let is_needed = |file: &&SchemaFile| all.iter().all(|other| file.import() != Some(&other.name));
    let page = |id: RecordId| (format[id].name.as_str(), url::folder(format) + &url::record(format, id));
    Bundled {
        folder: &format.name,
        files: format
            .files
            .iter()
            .filter(is_needed)
            .chain(&format.pages)
            .map(|file| (&*file.name, &*file.text))
            .collect(),
        pages: format.record_ids().map(page).collect(),
    }
}
