//! A corpus that is not on disk, such as a folder that is picked in a browser.

use std::collections::{BTreeSet, HashMap};
use std::ffi::OsString;
use std::path::{Path, PathBuf};

use super::manifest::{self, Folders};
use super::{Corpus, CorpusError, Entry, Manifests, Overrides, Unread};

/// Files that are not on disk.
pub trait Listing: Sync {
    /// The path of each file, which starts with the name of the one folder that they are all in.
    fn paths(&self) -> Vec<&Path>;

    /// The first `most` bytes of the file at a path, or why it cannot be read. It is `None` if there is no such file.
    fn read(&self, path: &Path, most: u64) -> Option<Result<Vec<u8>, String>>;

    /// Is asked before each file and each member is read.
    ///
    /// # Errors
    /// To have that one counted as unreadable.
    fn may_read(&self) -> Result<(), String> {
        Ok(())
    }
}

impl Corpus {
    /// The same as [`open`](Self::open), for files that are not on disk.
    pub fn of_listing(listing: &dyn Listing, overrides: &Overrides) -> Result<Self, CorpusError> {
        let mut paths = listing.paths();
        paths.sort_unstable();
        let mut folders = Listed { listing, names: HashMap::new() };
        for step in paths.iter().flat_map(|path| path.ancestors()) {
            if let Some((folder, name)) = step.parent().zip(step.file_name()) {
                folders.names.entry(folder).or_default().insert(name.into());
            }
        }
        // Every relative path starts with the empty one.
        let roots = [PathBuf::new()];
        let mut manifests = Manifests { folders: &folders, roots: &roots, nearest: HashMap::new() };
        let files = paths.iter().filter(|path| !path.ends_with(manifest::NAME));
        let entries = files.map(|path| manifests.entry(&roots[0], path.into(), None, overrides));
        Ok(Self { entries: entries.collect::<Result<_, _>>()?, games: manifests.games(overrides) })
    }
}

impl Entry {
    /// The same as [`read`](Self::read), for a file of a listing.
    pub(crate) fn read_listed(
        &self,
        listing: &dyn Listing,
        head: usize,
        wanted: impl FnOnce(&[u8]) -> bool,
    ) -> Result<Vec<u8>, Unread> {
        let read = |most| listing.read(&self.path, most).unwrap_or(Err("it is gone".into())).map_err(Unread::Failed);
        listing.may_read().map_err(Unread::Failed)?;
        super::check_head(&read(head as u64)?, wanted)?;
        read(u64::MAX)
    }
}

/// A listing, with the names in each of its folders.
struct Listed<'l> {
    listing: &'l dyn Listing,
    names: HashMap<&'l Path, BTreeSet<OsString>>,
}

impl Folders for Listed<'_> {
    fn read(&self, path: &Path, most: u64) -> Option<Result<Vec<u8>, String>> {
        self.listing.read(path, most)
    }

    fn names(&self, folder: &Path) -> BTreeSet<OsString> {
        self.names.get(folder).cloned().unwrap_or_default()
    }
}
