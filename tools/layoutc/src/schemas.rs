//! The schemas that a command works on.

use std::collections::HashSet;
use std::path::{Path, PathBuf};
use std::sync::Once;

use anyhow::{Result, bail};
use layoutc_spec::{Code, Diagnostic, Diagnostics, Format, LazyFormat, MANIFEST, Schema, did_you_mean};
use rayon::prelude::*;
use walkdir::WalkDir;

use crate::terminal::{self, Usage};

/// The name of a folder whose formats are used only when it is named itself.
const EXAMPLES: &str = "examples";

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
        Ok(self.lazy()?.par_iter().map(LazyFormat::to_format).collect())
    }

    /// The same, where the built-in ones and unchanged copies of them are not decoded until they are used.
    pub fn lazy(&self) -> Result<Vec<LazyFormat>> {
        let (formats, source) = if self.dirs.is_empty() {
            (Ok(layoutc_schemas::formats().to_vec()), "built-in schemas".into())
        } else {
            let dirs = Vec::from_iter(self.dirs.iter().map(|dir| dir.display().to_string()));
            (load_lazily(&self.dirs), format!("schemas in {}", dirs.join(", ")))
        };
        if !formats.as_ref().is_err_and(|error| error.is::<Usage>()) {
            self.announced.call_once(|| terminal::note(&format!("Using the {source}")));
        }
        formats
    }

    /// The format of this name, which may be a built-in one.
    pub fn format(&self, name: &str) -> Result<Format> {
        let formats = with_built_in(self.lazy()?);
        Ok(formats[position(&formats, name)?].to_format())
    }
}

/// Some formats, followed by each built-in one whose name they leave free.
pub fn with_built_in(formats: Vec<impl Into<LazyFormat>>) -> Vec<LazyFormat> {
    let mut formats = Vec::from_iter(formats.into_iter().map(Into::into));
    for built_in in layoutc_schemas::formats() {
        if !formats.iter().any(|format| format.name().eq_ignore_ascii_case(built_in.name())) {
            formats.push(built_in.clone());
        }
    }
    formats
}

/// Fails if a format would take every file of a later one.
pub fn check_magics(formats: &[LazyFormat]) -> Result<(), Diagnostics> {
    let hands_on = |format: &Format| format.records.iter().flat_map(|it| &it.refusals).any(|it| it.other_format);
    let clash = |(position, later): (usize, &LazyFormat)| {
        let own = later.signature();
        let is_alike = |other: &&LazyFormat| {
            let other = other.signature();
            let has_its_names = other.file_names.is_empty() == own.file_names.is_empty()
                && own.file_names.iter().all(|pattern| other.matches_name(pattern));
            own.magic.is_some() && other.magic == own.magic && has_its_names
        };
        let first = formats[..position].iter().filter(is_alike).map(LazyFormat::get).find(|first| !hands_on(first))?;
        let later = later.get();
        let origin = &later[later.magic_field()?].origin;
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
pub fn position(formats: &[LazyFormat], name: &str) -> Result<usize, Usage> {
    formats.iter().position(|format| format.name() == name).ok_or_else(|| {
        Usage(format!("there is no format `{name}`; {}", did_you_mean(name, formats.iter().map(LazyFormat::name))))
    })
}

/// The formats in and below some folders.
pub fn load_dirs(dirs: &[PathBuf]) -> Result<Vec<Format>> {
    Ok(load_lazily(dirs)?.iter().map(LazyFormat::to_format).collect())
}

fn load_lazily(dirs: &[PathBuf]) -> Result<Vec<LazyFormat>> {
    let dirs = format_dirs(dirs)?;
    let loaded: Vec<_> = dirs.par_iter().map(|dir| load(dir)).collect();
    let mut formats = Vec::<LazyFormat>::new();
    let mut errors = Vec::new();
    for (dir, loaded) in dirs.iter().zip(loaded) {
        match loaded {
            Ok(format) if formats.iter().any(|other| other.name().eq_ignore_ascii_case(format.name())) => {
                let message = format!("two formats are called `{}`", format.name());
                let help = "change the `name` of one";
                errors.push(Diagnostic::of_file(Code::DuplicateName, dir.join(MANIFEST), message, help));
            }
            Ok(format) => formats.push(format),
            Err(diagnostics) => errors.extend_from_slice(&diagnostics),
        }
    }
    Ok(Diagnostics::check(errors).map(|()| formats)?)
}

/// The folder of each format in and below some folders, once. Hidden folders, build caches and examples are passed over.
fn format_dirs(dirs: &[PathBuf]) -> Result<Vec<PathBuf>> {
    let mut found = Vec::new();
    for dir in dirs {
        dir.read_dir().map_err(|error| Usage(format!("cannot read the folder {}: {error}", dir.display())))?;
        let found_before = found.len();
        let mut passed_over = Vec::new();
        let mut entries = WalkDir::new(dir).follow_links(true).sort_by_file_name().into_iter();
        while let Some(entry) = entries.next() {
            let entry = match entry {
                Ok(entry) if entry.file_type().is_dir() => entry,
                Ok(_) => continue,
                Err(error) => {
                    passed_over.extend(error.path().map(Path::to_owned));
                    continue;
                }
            };
            let is_format = entry.path().join(MANIFEST).is_file();
            let is_hidden = entry.file_name().as_encoded_bytes().starts_with(b".");
            let is_examples = entry.file_name() == EXAMPLES && !is_format;
            if entry.depth() > 0 && (is_hidden || is_examples || entry.path().join("CACHEDIR.TAG").exists()) {
                entries.skip_current_dir();
                passed_over.push(entry.into_path());
            } else if is_format {
                entries.skip_current_dir();
                found.push(entry.into_path());
            }
        }
        if found.len() == found_before {
            let unsearched = Vec::from_iter(passed_over.iter().map(|dir| dir.display().to_string())).join(", ");
            let note =
                format!(", unless it is where the search does not go: {unsearched}; name such a folder with --schema");
            let note = if passed_over.is_empty() { "" } else { &note };
            bail!(Usage(format!("there is no {MANIFEST} in or below {}{note}", dir.display())));
        }
    }
    let mut seen = HashSet::new();
    found.retain(|dir| seen.insert(dir.canonicalize().ok()));
    Ok(found)
}

/// The format in a folder. An unchanged copy of a built-in one was checked when this command was built.
fn load(dir: &Path) -> Result<LazyFormat, Diagnostics> {
    let schema = read(dir)?;
    let name = dir.file_name().and_then(|name| name.to_str()).unwrap_or_default();
    let is_copy = |_: &&LazyFormat| layoutc_schemas::schema(name).is_some_and(|it| it.files() == schema.files());
    layoutc_schemas::format(name).filter(is_copy).cloned().map_or_else(|| schema.load().map(Into::into), Ok)
}

/// The schema in a folder. What it imports may be built in.
fn read(dir: &Path) -> Result<Schema, Diagnostics> {
    Ok(Schema::read(dir)?.importing(layoutc_schemas::schema))
}
