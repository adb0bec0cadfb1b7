//! The files on disk that a command is given.

mod listing;
mod manifest;

use std::collections::{BTreeSet, HashMap, HashSet};
use std::fmt::Write;
use std::fs::{self, File, Metadata};
use std::io::{self, Read};
use std::path::{Component, Path, PathBuf};
use std::rc::Rc;

use layoutc_spec::did_you_mean;
use walkdir::{DirEntry, WalkDir};

use crate::{Origin, Set, thousands};
pub use listing::Listing;
use manifest::{Disk, Folders, Manifest, NamedGame};

/// What flags say about files, over what `corpus.yaml` says.
#[derive(Clone, Debug, Default)]
pub struct Overrides {
    /// Their game.
    pub game: Option<String>,
    /// Where they come from.
    pub origin: Option<Origin>,
    /// They are all the files of their game.
    pub complete: bool,
}

/// A path that does not exist, or a `corpus.yaml` that cannot be read or says what cannot be so.
#[derive(Debug, thiserror::Error)]
#[error("{}: {problem}", path.display())]
pub struct CorpusError {
    /// Which.
    pub path: PathBuf,
    /// What is wrong with it.
    pub problem: String,
}

/// Why a file was not read.
#[derive(Clone, Debug, PartialEq, Eq, thiserror::Error)]
pub enum Unread {
    /// It is of no known format.
    #[error("it is of no known format")]
    Unknown,
    /// It has no content to read, and nothing is lost by passing over it.
    #[error("{0}")]
    Odd(&'static str),
    /// Reading it failed.
    #[error("{0}")]
    Failed(String),
}

impl From<io::Error> for Unread {
    fn from(error: io::Error) -> Self {
        Self::Failed(error.to_string())
    }
}

/// A file of a corpus.
#[derive(Clone, Debug)]
pub struct Entry {
    /// Where it is.
    pub path: PathBuf,
    /// Its name in reports: see [`Location::file`](crate::Location::file).
    pub name: String,
    /// Its set.
    pub set: Set,
    /// What was already wrong when it was listed.
    problem: Option<Unread>,
}

/// The files at and below some paths.
#[derive(Clone, Debug, Default)]
pub struct Corpus {
    /// The files, each once, in the order of their paths.
    pub entries: Vec<Entry>,
    /// The games that the `corpus.yaml` files name, unless a flag overrides them.
    games: Vec<NamedGame>,
}

impl Corpus {
    /// Lists the files, each with the set that the nearest `corpus.yaml` gives it. Symbolic links are followed, and
    /// a file that several paths lead to is listed once for its game, in the set of the place where it really is.
    pub fn open(paths: &[impl AsRef<Path>], overrides: &Overrides) -> Result<Self, CorpusError> {
        let resolve =
            |path: &Path| absolute(path).map_err(|error| CorpusError { path: path.into(), problem: error.to_string() });
        let mut roots = paths.iter().map(|path| resolve(path.as_ref())).collect::<Result<Vec<_>, _>>()?;
        roots.sort();
        roots.dedup_by(|inner, outer| inner.starts_with(outer));

        let mut manifests = Manifests { folders: &Disk, roots: &roots, nearest: HashMap::new() };
        let mut entries: Vec<Entry> = Vec::new();
        let mut listed = HashMap::new();
        for root in &roots {
            for (path, problem) in list(root) {
                let entry = manifests.entry(root, path, problem, overrides)?;
                let key = identity(&entry.path).ok().map(|file| (file, entry.set.game.clone()));
                let position = key.map_or(entries.len(), |key| *listed.entry(key).or_insert(entries.len()));
                match entries.get_mut(position) {
                    None => entries.push(entry),
                    Some(first) if first.set != entry.set && !has_link_below(root, &entry.path) => *first = entry,
                    Some(_) => {}
                }
            }
        }
        Ok(Self { entries, games: manifests.games(overrides) })
    }

    /// Fails if a `corpus.yaml` names a game that is not `known`, since its files would be evidence for nothing.
    pub fn check_games(&self, known: &BTreeSet<&str>) -> Result<(), CorpusError> {
        let Some(NamedGame { manifest, line, game }) = self.games.iter().find(|named| !known.contains(&*named.game))
        else {
            return Ok(());
        };
        let help = did_you_mean(game, known.iter().copied());
        Err(CorpusError {
            path: manifest.clone(),
            problem: format!("line {line}: no schema has the game {game:?}; {help}"),
        })
    }
}

impl Overrides {
    fn over(&self, set: Set) -> Set {
        let same_game = self.game.is_none() || self.game == set.game;
        Set {
            origin: self.origin.unwrap_or(set.origin),
            complete: self.complete || set.complete && same_game,
            game: self.game.clone().or(set.game),
        }
    }
}

struct Manifests<'r> {
    folders: &'r dyn Folders,
    roots: &'r [PathBuf],
    nearest: HashMap<PathBuf, Option<Rc<Manifest>>>,
}

impl Manifests<'_> {
    /// A file at or below `root`, in the set that the nearest manifest gives it.
    fn entry(
        &mut self,
        root: &Path,
        path: PathBuf,
        problem: Option<Unread>,
        overrides: &Overrides,
    ) -> Result<Entry, CorpusError> {
        let manifest = self.nearest(path.parent())?;
        let base = manifest.as_ref().map_or(root.parent().unwrap_or(root), |manifest| &manifest.folder);
        let declared = manifest.as_ref().and_then(|manifest| manifest.set_of(&path));
        let set = overrides.over(declared.cloned().unwrap_or_default());
        Ok(Entry { name: name(path.strip_prefix(base).unwrap_or(&path)), path, set, problem })
    }

    /// The games that the manifests name, unless they are overridden.
    fn games(&self, overrides: &Overrides) -> Vec<NamedGame> {
        let read = self.nearest.values().flatten().filter(|_| overrides.game.is_none());
        let games: BTreeSet<&NamedGame> = read.flat_map(|manifest| &manifest.games).collect();
        games.into_iter().cloned().collect()
    }

    fn nearest(&mut self, folder: Option<&Path>) -> Result<Option<Rc<Manifest>>, CorpusError> {
        let Some(folder) = folder else { return Ok(None) };
        if let Some(known) = self.nearest.get(folder) {
            return Ok(known.clone());
        }
        let found = match Manifest::read(self.folders, folder, self.roots)? {
            Some(own) => Some(Rc::new(own)),
            None => self.nearest(folder.parent())?,
        };
        self.nearest.insert(folder.into(), found.clone());
        Ok(found)
    }
}

/// An existing path without `..`. Links after the last `..` stay, so that a corpus can be made of them.
fn absolute(path: &Path) -> io::Result<PathBuf> {
    fs::metadata(path)?;
    let mut resolved = PathBuf::new();
    for part in std::path::absolute(path)?.components() {
        resolved.push(part);
        if part == Component::ParentDir {
            resolved = resolved.canonicalize()?;
        }
    }
    Ok(resolved)
}

/// Whether the way from `root` to `path` takes a symbolic link.
fn has_link_below(root: &Path, path: &Path) -> bool {
    path.ancestors().take_while(|step| *step != root).any(Path::is_symlink)
}

/// What all paths to one file have in common, hard links too.
#[cfg(unix)]
fn identity(path: &Path) -> io::Result<(u64, u64)> {
    use std::os::unix::fs::MetadataExt;
    fs::metadata(path).map(|file| (file.dev(), file.ino()))
}

/// What all paths to one file have in common, apart from hard links.
#[cfg(not(unix))]
fn identity(path: &Path) -> io::Result<PathBuf> {
    path.canonicalize()
}

fn list(root: &Path) -> impl Iterator<Item = (PathBuf, Option<Unread>)> {
    // Links that lead to one folder again and again could multiply the work without ever making a loop.
    let mut followed = HashSet::new();
    let is_new = move |entry: &DirEntry| {
        !(entry.path_is_symlink() && entry.file_type().is_dir()) || followed.insert(entry.path().canonicalize().ok())
    };
    let walk = WalkDir::new(root).follow_links(true).sort_by_file_name().into_iter().filter_entry(is_new);
    walk.filter_map(move |entry| match entry {
        Ok(entry) if entry.file_type().is_dir() || entry.file_name() == manifest::NAME => None,
        Ok(entry) if entry.file_type().is_file() => Some((entry.into_path(), None)),
        Ok(entry) => Some((entry.into_path(), Some(NOT_REGULAR))),
        Err(error) => {
            let path = error.path().unwrap_or(root).to_owned();
            Some((path, Some(error.into_io_error().map_or(Unread::Odd("it links to a folder above it"), Unread::from))))
        }
    })
}

const NOT_REGULAR: Unread = Unread::Odd("it is not a regular file");

/// A path with forward slashes, and with `\xFF` for each byte that is not UTF-8.
fn name(path: &Path) -> String {
    let mut name = String::new();
    for chunk in path.as_os_str().as_encoded_bytes().utf8_chunks() {
        name.push_str(&chunk.valid().replace(std::path::MAIN_SEPARATOR, "/"));
        chunk.invalid().iter().for_each(|byte| _ = write!(name, "\\x{byte:02X}"));
    }
    name
}

/// Fails if the file that starts with `head` need not be read.
fn check_head(head: &[u8], wanted: impl FnOnce(&[u8]) -> bool) -> Result<(), Unread> {
    match head {
        [] => Err(Unread::Odd("it is empty")),
        _ if !wanted(head) => Err(Unread::Unknown),
        _ => Ok(()),
    }
}

impl Entry {
    /// A file on its own, outside any corpus.
    pub fn lone(path: &Path) -> Self {
        let problem = fs::metadata(path).is_ok_and(|found| !found.is_file()).then_some(NOT_REGULAR);
        Self { path: path.into(), name: name(path), set: Set::default(), problem }
    }

    /// Reads the file into a buffer that may hold an earlier one, and gives its bytes. A file is read no further
    /// than its first `head` bytes unless they are `wanted`.
    pub fn read<'b>(
        &self,
        buffer: &'b mut Vec<u8>,
        head: usize,
        wanted: impl FnOnce(&[u8]) -> bool,
    ) -> Result<&'b [u8], Unread> {
        self.problem.clone().map_or(Ok(()), Err)?;
        let file = File::open(&self.path)?;
        let before = file.metadata()?;
        buffer.clear();
        (&file).take(head as u64).read_to_end(buffer)?;
        check_head(buffer, wanted)?;
        if before.len() >= layoutc_runtime::FILE_LIMIT {
            let size = thousands(before.len());
            return Err(Unread::Failed(format!("it has {size} bytes, and a file must be under 4 GiB")));
        }
        let rest = before.len().saturating_sub(buffer.len() as u64);
        buffer.try_reserve_exact(rest as usize).map_err(io::Error::from)?;
        (&file).take(rest).read_to_end(buffer)?;
        let stamp = |metadata: &Metadata| (metadata.len(), metadata.modified().ok());
        if buffer.len() as u64 != before.len() || stamp(&file.metadata()?) != stamp(&before) {
            return Err(Unread::Failed("it changed while it was read".into()));
        }
        Ok(buffer)
    }
}
