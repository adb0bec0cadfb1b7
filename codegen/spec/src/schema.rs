//! The files of a schema folder, and the way from them to a [`Format`].

use std::fs;
use std::path::{Path, PathBuf};

use walkdir::{DirEntry, WalkDir};

use crate::diagnostic::Report;
use crate::{
    Code, Diagnostic, Diagnostics, Format, Formula, Origin, RecordId, SchemaFile, checks, imports, resolve, yaml,
};

/// The file that makes a folder a schema.
pub const MANIFEST: &str = "format.yaml";

/// The size of the largest schema file that is read.
const MAX_FILE_BYTES: u64 = 16 << 20;

/// The unparsed files of one format.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Schema {
    dir: PathBuf,
    files: Vec<SchemaFile>,
    /// The name and the folder of each import that came from elsewhere.
    imported: Vec<(String, PathBuf)>,
}

impl Schema {
    /// Reads the YAML and Markdown files in and below `dir`, but for hidden ones and those of other formats.
    /// What it imports comes from the folders beside `dir`, if it is there.
    pub fn read(dir: impl AsRef<Path>) -> Result<Self, Diagnostics> {
        let dir = dir.as_ref();
        Ok(Self::read_folder(dir)?.importing(|name| Self::read_folder(&dir.join("..").join(name)).ok()))
    }

    /// Adds the files of each format that it imports and does not have yet, as far as `find` knows them by name.
    pub fn importing(mut self, find: impl Fn(&str) -> Option<Self>) -> Self {
        let mut manifests = vec![MANIFEST.to_owned()];
        let mut seen = std::collections::HashSet::new();
        while let Some(manifest) = manifests.pop() {
            let names = self.file(&manifest).map(|manifest| yaml::imports_of(&self, manifest)).unwrap_or_default();
            for name in names.into_iter().filter(|name| crate::is_id(name) && seen.insert(name.clone())) {
                let manifest = imports::file_name(&name, MANIFEST);
                if let Some(other) = self.file(&manifest).is_none().then(|| find(&name)).flatten() {
                    let is_wanted = |file: &SchemaFile| {
                        file.import().is_none() && !file.name.ends_with(".md") && !file.name.ends_with("corpus.yaml")
                    };
                    let files = other.files.into_iter().filter(is_wanted);
                    self.files
                        .extend(files.map(|file| SchemaFile { name: imports::file_name(&name, &file.name), ..file }));
                    self.files.sort_by(|a, b| a.name.cmp(&b.name));
                    self.imported.push((name, other.dir));
                }
                manifests.push(manifest);
            }
        }
        self
    }

    /// Where the file of this name is.
    pub fn path(&self, name: &str) -> PathBuf {
        let of_import =
            |(import, dir): &(String, PathBuf)| Some(dir.join(name.strip_prefix(&imports::file_name(import, ""))?));
        self.imported.iter().find_map(of_import).unwrap_or_else(|| self.dir.join(name))
    }

    fn read_folder(dir: &Path) -> Result<Self, Diagnostics> {
        if !dir.join(MANIFEST).is_file() {
            let help = format!("name a folder that holds a {MANIFEST}");
            return Err(
                Diagnostic::of_file(Code::MissingFile, dir.join(MANIFEST), "there is no such file", help).into()
            );
        }
        let belongs = |entry: &DirEntry| {
            let hidden = entry.file_name().as_encoded_bytes().starts_with(b".");
            let foreign = [MANIFEST, "Cargo.toml", "CACHEDIR.TAG"].iter().any(|mark| entry.path().join(mark).exists());
            let is_import = entry.file_name().as_encoded_bytes().starts_with(b"@");
            !hidden && (!foreign || is_import)
        };
        let (mut files, mut faults) = (Vec::new(), Vec::new());
        for entry in WalkDir::new(dir).min_depth(1).sort_by_file_name().into_iter().filter_entry(belongs) {
            match entry {
                Ok(entry) if is_schema_file(entry.path()) && entry.path().is_file() => match read_text(entry.path()) {
                    Ok(text) => files.push((relative_name(&entry), text)),
                    Err(fault) => faults.push(*fault),
                },
                Ok(_) => {}
                Err(error) => faults.push(unreadable(error.path().unwrap_or(dir), error.to_string())),
            }
        }
        Diagnostics::check(faults).map(|()| Self::from_files(dir, files))
    }

    /// A schema of files in memory, each a path within the folder and a text. Messages name `dir` as their folder.
    pub fn from_files(
        dir: impl Into<PathBuf>,
        files: impl IntoIterator<Item = (impl Into<String>, impl AsRef<str>)>,
    ) -> Self {
        let files = files.into_iter().map(|(name, text)| {
            let text = text.as_ref();
            let text = text.strip_prefix('\u{FEFF}').unwrap_or(text).replace("\r\n", "\n").replace('\r', "\n");
            SchemaFile { name: name.into(), text }
        });
        let mut files: Vec<_> = files.filter(|file| is_schema_file(Path::new(&file.name))).collect();
        files.sort_by(|a, b| a.name.cmp(&b.name));
        Self { dir: dir.into(), files, imported: Vec::new() }
    }

    /// The folder that it came from.
    pub fn dir(&self) -> &Path {
        &self.dir
    }

    /// Its files, by name, with no byte-order mark and with line feeds for line ends.
    pub fn files(&self) -> &[SchemaFile] {
        &self.files
    }

    /// The file of this name.
    pub fn file(&self, name: &str) -> Option<&SchemaFile> {
        self.files.binary_search_by(|file| file.name.as_str().cmp(name)).ok().map(|index| &self.files[index])
    }

    /// Whether a format was loaded from the same YAML, so that code generated from one fits the other.
    pub fn is_source_of(&self, format: &Format) -> bool {
        format.files.iter().all(|file| self.file(&file.name) == Some(file))
    }

    /// Parses, resolves and checks it, and reports all that is wrong.
    pub fn load(&self) -> Result<Format, Diagnostics> {
        let mut report = Report::new(self);
        let documents = yaml::read_documents(self, &mut report);
        let format = documents.and_then(|documents| resolve::format(self, &documents, &report));
        let format = format.map(|format| checks::run(format, &report));
        report.finish()?;
        Ok(format.expect("a step that gives up reports why"))
    }
}

impl Format {
    /// Checks an expression of any type, in the scope that a claim about the record `each` has.
    ///
    /// # Errors
    /// If it is not well formed, or names something that does not exist.
    pub fn formula(&self, each: RecordId, text: &str) -> Result<Formula, Diagnostics> {
        const FILE: &str = "@expression.yaml";
        let yaml = serde_yaml::to_string(&indexmap::indexmap! { "expression" => text }).unwrap_or_default();
        let files = self.files.iter().chain(&self.pages).map(|file| (file.name.as_str(), &file.text));
        let schema = Schema::from_files("", files.chain([(FILE, &yaml)]));
        let mut report = Report::new(&schema);
        let documents = yaml::read_documents(&schema, &mut report);
        let documents = schema.file(FILE).and_then(|file| yaml::parse(file, &mut report)).and(documents);
        let written = (Origin::top(FILE).key("expression"), text);
        let formula = documents.and_then(|documents| resolve::formula(&documents, &report, each, written));
        report.finish()?;
        Ok(formula.expect("a step that gives up reports why"))
    }
}

/// Loads the schema in a folder.
pub fn load(dir: impl AsRef<Path>) -> Result<Format, Diagnostics> {
    Schema::read(dir)?.load()
}

/// Loads a schema that is all in its `format.yaml`.
pub fn load_str(yaml: &str) -> Result<Format, Diagnostics> {
    Schema::from_files("", [(MANIFEST, yaml)]).load()
}

/// The folder itself if it is a schema, or else its subfolders that are, sorted.
pub fn format_dirs(dir: impl AsRef<Path>) -> std::io::Result<Vec<PathBuf>> {
    let dir = dir.as_ref();
    if dir.join(MANIFEST).is_file() {
        return Ok(vec![dir.to_owned()]);
    }
    let mut dirs = fs::read_dir(dir)?.map(|entry| Ok(entry?.path())).collect::<std::io::Result<Vec<_>>>()?;
    dirs.retain(|dir| dir.join(MANIFEST).is_file());
    dirs.sort();
    Ok(dirs)
}

fn is_schema_file(path: &Path) -> bool {
    path.extension().is_some_and(|extension| ["yaml", "yml", "md"].iter().any(|known| extension == *known))
}

fn relative_name(entry: &DirEntry) -> String {
    let parts: Vec<_> = entry.path().iter().map(|part| part.to_string_lossy()).collect();
    parts[parts.len() - entry.depth()..].join("/")
}

fn read_text(path: &Path) -> Result<String, Box<Diagnostic>> {
    if path.metadata().is_ok_and(|metadata| metadata.len() > MAX_FILE_BYTES) {
        return Err(unreadable(path, format!("the file is larger than {} MiB", MAX_FILE_BYTES >> 20)).into());
    }
    String::from_utf8(fs::read(path).map_err(|error| unreadable(path, error.to_string()))?).map_err(|error| {
        let (text, at) = (String::from_utf8_lossy(error.as_bytes()), error.utf8_error().valid_up_to());
        let span = at..at + char::REPLACEMENT_CHARACTER.len_utf8();
        Diagnostic::new(Code::Unreadable, path, &text, span, "this is not UTF-8", "save the file as UTF-8").into()
    })
}

fn unreadable(path: &Path, why: String) -> Diagnostic {
    Diagnostic::of_file(Code::Unreadable, path, why, "a schema's files must be readable")
}
