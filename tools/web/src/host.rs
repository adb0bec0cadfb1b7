//! What a session asks of the program around it.

use std::collections::{BTreeMap, HashMap};
use std::path::{Path, PathBuf};
use std::sync::atomic::{AtomicUsize, Ordering};

use layoutc_census::Listing;
use layoutc_interpreter::thousands;
use layoutc_runtime::{Error, ErrorKind};
use serde::Deserialize;

/// WebAssembly has 4 GiB of memory, and showing a file takes several copies of it.
const FILE_LIMIT: u64 = 512 << 20;

/// The program around a session, which has the files of each request.
pub trait Host: Sync {
    /// Fills `buffer` from the start of the file of this name, and says whether it could.
    fn read(&self, name: &str, buffer: &mut [u8]) -> bool;

    /// Hears that a step of the request starts, which is the reading of one file or member.
    ///
    /// WebAssembly cannot catch a panic. After one, the host sends the request again with that step as `failed`.
    fn step(&self, step: usize);
}

/// A file that the host has.
#[derive(Deserialize)]
pub struct HostFile {
    /// Its name, or its path from the folder that was picked.
    pub name: String,
    /// Its size.
    pub size: u64,
}

/// The size of each file, by its name.
pub(crate) type Sizes = HashMap<PathBuf, u64>;

/// The files that one request may read.
pub(crate) struct Files<'r> {
    host: &'r dyn Host,
    sizes: &'r Sizes,
    /// Why each of these steps failed in an earlier run.
    failed: &'r BTreeMap<usize, String>,
    steps: AtomicUsize,
}

impl<'r> Files<'r> {
    pub fn new(host: &'r dyn Host, sizes: &'r Sizes, failed: &'r BTreeMap<usize, String>) -> Self {
        Self { host, sizes, failed, steps: AtomicUsize::new(0) }
    }

    /// The file of this name, if the request has one.
    pub fn whole(&self, name: &str) -> layoutc_runtime::Result<Option<Vec<u8>>> {
        let failed = |why| Error::new(ErrorKind::Invalid, format_args!("{name}: {why}"));
        self.read(Path::new(name), u64::MAX).transpose().map_err(failed)
    }
}

impl Listing for Files<'_> {
    fn paths(&self) -> Vec<&Path> {
        self.sizes.keys().map(PathBuf::as_path).collect()
    }

    fn read(&self, path: &Path, most: u64) -> Option<Result<Vec<u8>, String>> {
        let (name, &size) = self.sizes.get_key_value(path)?;
        if size.min(most) > FILE_LIMIT {
            let limit = FILE_LIMIT >> 20;
            return Some(Err(format!("it has {} bytes, and the workbench reads up to {limit} MiB", thousands(size))));
        }
        let mut bytes = vec![0; size.min(most) as usize];
        let is_read = self.host.read(name.to_str()?, &mut bytes);
        Some(if is_read { Ok(bytes) } else { Err("it is a folder, or has changed or moved".into()) })
    }

    fn may_read(&self) -> Result<(), String> {
        let step = self.steps.fetch_add(1, Ordering::Relaxed);
        self.host.step(step);
        self.failed.get(&step).cloned().map_or(Ok(()), Err)
    }
}
