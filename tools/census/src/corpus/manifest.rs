//! `corpus.yaml`, which says what the files beside and below it are.

use std::collections::{BTreeSet, HashMap};
use std::ffi::OsString;
use std::fs::{self, File};
use std::io::{self, Read};
use std::path::{Component, Path, PathBuf};

use layoutc_files::yaml::Edited;
use layoutc_spec::did_you_mean;
use serde::Deserialize;

use crate::{CorpusError, Origin, Set, printable};

pub const NAME: &str = "corpus.yaml";
const VERSION: u64 = 1;
const MAX_BYTES: u64 = 256 << 10;

#[derive(Deserialize)]
struct Version {
    #[serde(alias = "version")]
    layoutc: Option<u64>,
}

#[derive(Deserialize)]
#[serde(deny_unknown_fields)]
struct Written {
    #[serde(rename = "layoutc", alias = "version")]
    _version: Option<u64>,
    sets: Vec<Declared>,
}

#[derive(Deserialize)]
#[serde(deny_unknown_fields)]
struct Declared {
    path: String,
    game: Option<String>,
    #[serde(default)]
    origin: Origin,
    #[serde(default)]
    complete: bool,
}

/// A game, and where a manifest names it.
#[derive(Clone, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub struct NamedGame {
    pub manifest: PathBuf,
    pub line: usize,
    pub game: String,
}

/// Where manifests, and the files that they name, are looked up.
pub trait Folders {
    /// The first `most` bytes of a file, if there is one at that path.
    fn read(&self, path: &Path, most: u64) -> Option<Result<Vec<u8>, String>>;

    /// The names of the files and folders in a folder.
    fn names(&self, folder: &Path) -> BTreeSet<OsString>;
}

pub struct Disk;

impl Folders for Disk {
    fn read(&self, path: &Path, most: u64) -> Option<Result<Vec<u8>, String>> {
        let mut bytes = Vec::new();
        let read = path.is_file().then(|| File::open(path)?.take(most).read_to_end(&mut bytes))?;
        Some(read.map(|_| bytes).map_err(|error| error.to_string()))
    }

    fn names(&self, folder: &Path) -> BTreeSet<OsString> {
        fs::read_dir(folder).into_iter().flatten().flatten().map(|entry| entry.file_name()).collect()
    }
}

pub struct Manifest {
    pub folder: PathBuf,
    pub games: Vec<NamedGame>,
    sets: Vec<(PathBuf, Set)>,
}

impl Manifest {
    /// Reads the manifest of a folder, if it has one. A set stays complete only if all of it is under `roots`.
    pub fn read(folders: &dyn Folders, folder: &Path, roots: &[PathBuf]) -> Result<Option<Self>, CorpusError> {
        let path = folder.join(NAME);
        let Some(bytes) = folders.read(&path, MAX_BYTES + 1) else { return Ok(None) };
        let parsed = bytes.and_then(|bytes| Self::parse(folders, folder, &text_of(&bytes)?));
        let mut this = parsed.map_err(|problem| CorpusError { path, problem })?;

        let outside = this.sets.iter().filter(|(path, _)| !roots.iter().any(|root| path.starts_with(root)));
        let partial: Vec<Set> = outside.map(|(_, set)| set.clone()).collect();
        this.sets.iter_mut().filter(|(_, set)| partial.contains(set)).for_each(|(_, set)| set.complete = false);
        Ok(Some(this))
    }

    fn parse(folders: &dyn Folders, folder: &Path, text: &str) -> Result<Self, String> {
        let yaml = Edited::within_limits(text).map_err(|mistake| mistake.to_string())?;
        if let Ok(Version { layoutc: Some(version) }) = yaml.deserialize()
            && version != VERSION
        {
            return Err(format!("it is of version {version}, and this layoutc reads version {VERSION}"));
        }
        let written: Written = yaml.deserialize().map_err(|mistake| mistake.message)?;
        let mut listings = Listings::new();
        let mut this = Self { folder: folder.into(), games: Vec::new(), sets: Vec::new() };
        for (index, Declared { path: text, game, origin, complete }) in written.sets.into_iter().enumerate() {
            let line = |key: &str| yaml.line(&format!("sets[{index}].{key}"));
            let fault = |problem: &str| format!("line {}: the path {text:?} {problem}", line("path"));
            let path = find(folders, folder, &text, &mut listings).map_err(|problem| fault(&problem))?;
            if this.sets.iter().any(|(other, _)| *other == path) {
                return Err(fault("is listed twice"));
            }
            if let Some(game) = game.clone() {
                this.games.push(NamedGame { manifest: folder.join(NAME), line: line("game"), game });
            }
            this.sets.push((path, Set { origin, game, complete }));
        }
        Ok(this)
    }

    /// The set with the longest path that holds a file.
    pub fn set_of(&self, file: &Path) -> Option<&Set> {
        let holding = self.sets.iter().filter(|(path, _)| file.starts_with(path));
        holding.max_by_key(|(path, _)| path.components().count()).map(|(_, set)| set)
    }
}

fn text_of(bytes: &[u8]) -> Result<String, String> {
    if bytes.len() as u64 > MAX_BYTES {
        return Err(format!("it is larger than {} KiB; give some folders a {NAME} of their own", MAX_BYTES >> 10));
    }
    io::read_to_string(bytes).map_err(|error| error.to_string())
}

/// The names in each folder that has been listed.
type Listings = HashMap<PathBuf, BTreeSet<OsString>>;

/// The file or folder that a set's `path` names. Each step is looked up in a listing, since a file system that ignores
/// case would accept a path that matches none of the files.
fn find(folders: &dyn Folders, folder: &Path, written: &str, listings: &mut Listings) -> Result<PathBuf, String> {
    let mut found = folder.to_owned();
    for part in Path::new(&written.replace('\\', "/")).components().filter(|part| *part != Component::CurDir) {
        let Component::Normal(name) = part else {
            return Err(format!("does not lie below it; give that folder a {NAME} of its own"));
        };
        let names = listings.entry(found.clone()).or_insert_with(|| folders.names(&found));
        if !names.contains(name) {
            let others: Vec<&str> =
                names.iter().filter_map(|name| name.to_str()).filter(|name| *name != NAME).collect();
            let help =
                if others.is_empty() { "remove it".into() } else { did_you_mean(&name.to_string_lossy(), others) };
            return Err(format!("matches nothing, as there is no {name:?}; {}", printable(&help)));
        }
        found.push(name);
    }
    Ok(found)
}
