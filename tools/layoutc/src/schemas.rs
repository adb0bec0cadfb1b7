//! The schemas that a command works on.

use std::path::{Path, PathBuf};
use std::sync::Once;

use anyhow::{Result, bail};
use include_dir::Dir;
use layoutc_spec::{Code, Diagnostic, Diagnostics, Format, MANIFEST, Schema, did_you_mean, format_dirs};
use rayon::prelude::*;

use crate::terminal::{self, Usage};

/// A folder of schemas, or the built-in ones. The first use says which on standard error.
pub struct Schemas {
    dir: Option<PathBuf>,
    announced: Once,
}

impl Schemas {
    /// Those in `dir`, else those in `./schema`, else the built-in ones.
    pub fn new(dir: Option<PathBuf>) -> Self {
        let local = || Some(PathBuf::from("schema")).filter(|dir| dir.is_dir());
        Self { dir: dir.or_else(local), announced: Once::new() }
    }

    /// The folder, unless they are built in.
    pub fn dir(&self) -> Option<&Path> {
        self.dir.as_deref()
    }

    /// Every format, as it is on disk now. Fails with the [`Diagnostics`] of all that have errors.
    pub fn load(&self) -> Result<Vec<Format>> {
        let formats = match self.dir() {
            Some(dir) => load_dir(dir),
            None => Ok(load_all(built_in().into_par_iter().map(Ok))?),
        };
        let source = self.dir().map_or("built-in schemas".into(), |dir| format!("schemas in {}", dir.display()));
        if !formats.as_ref().is_err_and(|error| error.is::<Usage>()) {
            self.announced.call_once(|| terminal::note(&format!("Using the {source}")));
        }
        formats
    }

    /// The format of this name.
    pub fn format(&self, name: &str) -> Result<Format> {
        let mut formats = self.load()?;
        Ok(formats.swap_remove(position(&formats, name)?))
    }
}

/// Where the format of this name is.
pub fn position(formats: &[Format], name: &str) -> Result<usize, Usage> {
    formats.iter().position(|format| format.name == name).ok_or_else(|| {
        let help = did_you_mean(name, formats.iter().map(|format| format.name.as_str()));
        Usage(format!("there is no format `{name}`; {help}"))
    })
}

/// The format in a folder, or those in its subfolders.
pub fn load_dir(dir: &Path) -> Result<Vec<Format>> {
    let dirs = format_dirs(dir).map_err(|error| Usage(format!("cannot read the folder {}: {error}", dir.display())))?;
    if dirs.is_empty() {
        bail!(Usage(format!("there is no {MANIFEST} in {} or in its subfolders", dir.display())));
    }
    Ok(load_all(dirs.par_iter().map(Schema::read))?)
}

fn load_all(schemas: impl ParallelIterator<Item = Result<Schema, Diagnostics>>) -> Result<Vec<Format>, Diagnostics> {
    let (mut formats, mut errors) = (Vec::<Format>::new(), Vec::new());
    let loaded: Vec<_> = schemas.map(|schema| schema.and_then(|schema| Ok((schema.load()?, schema)))).collect();
    for schema in loaded {
        match schema {
            Ok((format, schema)) if formats.iter().any(|other| other.name.eq_ignore_ascii_case(&format.name)) => {
                let (file, message) =
                    (schema.dir().join(MANIFEST), format!("two formats are called `{}`", format.name));
                errors.push(Diagnostic::of_file(Code::DuplicateName, file, message, "change the `name` of one"));
            }
            Ok((format, _)) => formats.push(format),
            Err(diagnostics) => errors.extend_from_slice(&diagnostics),
        }
    }
    Diagnostics::check(errors).map(|()| formats)
}

/// The schemas that this command was compiled with.
pub fn built_in() -> Vec<Schema> {
    let formats = layoutc_schemas::EMBEDDED.dirs().filter(|dir| dir.contains(dir.path().join(MANIFEST)));
    formats.map(|dir| Schema::from_files(Path::new("schema").join(dir.path()), texts(dir, dir.path()))).collect()
}

/// The text files in and below `dir`, by their paths from `top`.
fn texts(dir: &'static Dir, top: &Path) -> Vec<(String, &'static str)> {
    let text = |file: &'static include_dir::File| {
        Some((file.path().strip_prefix(top).ok()?.to_str()?.replace('\\', "/"), file.contents_utf8()?))
    };
    dir.files().filter_map(text).chain(dir.dirs().flat_map(|dir| texts(dir, top))).collect()
}
