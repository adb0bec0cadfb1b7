//! The schemas that a command works on.

use std::collections::HashSet;
use std::path::{Path, PathBuf};
use std::sync::Once;

use anyhow::{Result, bail};
use layoutc_spec::{Code, Diagnostic, Diagnostics, Format, MANIFEST, Schema, did_you_mean};
use rayon::prelude::*;
use walkdir::WalkDir;

use crate::terminal::{self, Usage};

/// The user's folders of schemas, if any. The first use names them on standard error.
pub struct Schemas {
    dirs: Vec<PathBuf>,
    announced: Once,
}

impl Schemas {
    /// Those in `dirs`, else those in `./schema`, else the built-in ones.
    pub fn new(mut dirs: Vec<PathBuf>) -> Self {
        if dirs.is_empty() && Path::new("schema").is_dir() {
            dirs.push("schema".into());
        }
        Self { dirs, announced: Once::new() }
    }

    /// The user's folders.
    pub fn dirs(&self) -> &[PathBuf] {
        &self.dirs
    }

    /// The files of each of the user's formats, as they are on disk now.
    pub fn sources(&self) -> Result<Vec<Schema>> {
        Ok(format_dirs(&self.dirs)?.iter().map(|dir| read(dir)).collect::<Result<_, _>>()?)
    }

    /// The user's formats as they are on disk now, or the built-in ones if the user has no folder. Fails with the
    /// [`Diagnostics`] of all that have errors.
    pub fn load(&self) -> Result<Vec<Format>> {
        let (formats, source) = if self.dirs.is_empty() {
            (Ok(load_all(built_in().into_par_iter().map(Ok))?), "built-in schemas".into())
        } else {
            let dirs = Vec::from_iter(self.dirs.iter().map(|dir| dir.display().to_string()));
            (load_dirs(&self.dirs), format!("schemas in {}", dirs.join(", ")))
        };
        if !formats.as_ref().is_err_and(|error| error.is::<Usage>()) {
            self.announced.call_once(|| terminal::note(&format!("Using the {source}")));
        }
        formats
    }

    /// The format of this name, which may be a built-in one.
    pub fn format(&self, name: &str) -> Result<Format> {
        let mut formats = with_built_in(self.load()?);
        Ok(formats.swap_remove(position(&formats, name)?))
    }
}

/// Some formats, followed by each built-in one whose name they leave free.
pub fn with_built_in(mut formats: Vec<Format>) -> Vec<Format> {
    let is_free = |schema: &Schema| !formats.iter().any(|format| schema.dir().ends_with(format.name.to_lowercase()));
    let added = load_all(built_in().into_par_iter().filter(is_free).map(Ok));
    formats.extend(added.expect("the tests load every built-in schema"));
    formats
}

/// Fails if a format would take every file of a later one.
pub fn check_magics(formats: &[Format]) -> Result<(), Diagnostics> {
    let hands_on = |format: &Format| format.records.iter().flat_map(|it| &it.refusals).any(|it| it.other_format);
    let clash = |(position, later): (usize, &Format)| {
        let origin = &later[later.magic_field()?].origin;
        let first = formats[..position]
            .iter()
            .find(|first| first.magic() == later.magic() && first.file_names == later.file_names && !hands_on(first))?;
        let text = &later.files.iter().find(|file| file.name == origin.file)?.text;
        let line_start = text.split_inclusive('\n').take(origin.line.saturating_sub(1)).map(str::len).sum();
        let message = format!("`{}` has the same magic as `{}`, and would take all its files", first.name, later.name);
        let help =
            format!("give `{}` a `refuse` rule with `other_format: true`, or `file_names` of its own", first.name);
        let file = Path::new(&later.name).join(&origin.file);
        Some(Diagnostic::new(Code::DuplicateName, file, text, line_start..text.len(), message, help))
    };
    Diagnostics::check(formats.iter().enumerate().filter_map(clash).collect())
}

/// Where the format of this name is.
pub fn position(formats: &[Format], name: &str) -> Result<usize, Usage> {
    formats.iter().position(|format| format.name == name).ok_or_else(|| {
        let help = did_you_mean(name, formats.iter().map(|format| format.name.as_str()));
        Usage(format!("there is no format `{name}`; {help}"))
    })
}

/// The formats in and below some folders.
pub fn load_dirs(dirs: &[PathBuf]) -> Result<Vec<Format>> {
    Ok(load_all(format_dirs(dirs)?.par_iter().map(|dir| read(dir)))?)
}

/// The folder of each format in and below some folders, once. Hidden folders and build caches are passed over.
fn format_dirs(dirs: &[PathBuf]) -> Result<Vec<PathBuf>> {
    let mut found = Vec::new();
    for dir in dirs {
        dir.read_dir().map_err(|error| Usage(format!("cannot read the folder {}: {error}", dir.display())))?;
        let found_before = found.len();
        let mut entries = WalkDir::new(dir).follow_links(true).sort_by_file_name().into_iter();
        while let Some(entry) = entries.next() {
            let Some(entry) = entry.ok().filter(|entry| entry.file_type().is_dir()) else { continue };
            let is_hidden = entry.file_name().as_encoded_bytes().starts_with(b".");
            if entry.depth() > 0 && (is_hidden || entry.path().join("CACHEDIR.TAG").exists()) {
                entries.skip_current_dir();
            } else if entry.path().join(MANIFEST).is_file() {
                entries.skip_current_dir();
                found.push(entry.into_path());
            }
        }
        if found.len() == found_before {
            bail!(Usage(format!("there is no {MANIFEST} in or below {}", dir.display())));
        }
    }
    let mut seen = HashSet::new();
    found.retain(|dir| seen.insert(dir.canonicalize().ok()));
    Ok(found)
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
    layoutc_schemas::names().filter_map(built_in_schema).map(|schema| schema.importing(built_in_schema)).collect()
}

fn built_in_schema(name: &str) -> Option<Schema> {
    let schema = Schema::from_files(Path::new("schema").join(name), layoutc_schemas::texts(name));
    schema.file(MANIFEST).is_some().then_some(schema)
}

/// The schema in a folder. What it imports may be built in.
fn read(dir: &Path) -> Result<Schema, Diagnostics> {
    Ok(Schema::read(dir)?.importing(built_in_schema))
}
