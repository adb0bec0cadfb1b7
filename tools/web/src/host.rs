//! What a session asks of the program around it.

use std::collections::{BTreeMap, HashMap};
use std::path::Path;
use std::sync::atomic::{AtomicUsize, Ordering};

use layoutc_census::Listing;
use layoutc_interpreter::thousands;
use layoutc_runtime::{Error, ErrorKind};
use serde::Deserialize;

/// WebAssembly has 4 GiB of memory, and showing a file takes several copies of it.
const FILE_LIMIT: u64 = 512 << 20;

/// The program around a session, which has the files of each request.
pub trait Host: Sync {
    /// Fills `buffer` from the start of the request's file at this position, and says whether it could.
    fn read(&self, file: usize, buffer: &mut [u8]) -> bool;

    /// Hears that a step of the request starts, which is the reading of one file or member.
    ///
    /// WebAssembly cannot catch a panic. After one, the host sends the request again with that step as `failed`.
    fn step(&self, step: usize);

    /// Hears how many files of a census are done.
    fn progress(&self, files: usize);
}

/// A file that the host has.
#[derive(Deserialize)]
pub struct HostFile {
    /// Its name, or its path from the folder that was picked.
    pub name: String,
    /// Its size.
    pub size: u64,
}

/// The files of one request.
pub(crate) struct Files<'r> {
    pub host: &'r dyn Host,
    /// Each file's position in the request and its size, by its name.
    by_name: HashMap<&'r Path, (usize, u64)>,
    /// Why each of these steps failed in an earlier run.
    failed: &'r BTreeMap<usize, String>,
    steps: AtomicUsize,
}

impl<'r> Files<'r> {
    pub fn new(host: &'r dyn Host, files: &'r [HostFile], failed: &'r BTreeMap<usize, String>) -> Self {
        let by_name = files.iter().enumerate().map(|(position, file)| (Path::new(&file.name), (position, file.size)));
        Self { host, by_name: by_name.collect(), failed, steps: AtomicUsize::new(0) }
    }

    /// The file of this name, if the request has one.
    pub fn whole(&self, name: &str) -> layoutc_runtime::Result<Option<Vec<u8>>> {
        let failed = |why| Error::new(ErrorKind::Invalid, format_args!("{name}: {why}"));
        self.read(Path::new(name), u64::MAX).transpose().map_err(failed)
    }
}

impl Listing for Files<'_> {
    fn paths(&self) -> Vec<&Path> {
        self.by_name.keys().copied().collect()
    }

    fn read(&self, path: &Path, most: u64) -> Option<Result<Vec<u8>, String>> {
        let (position, size) = *self.by_name.get(path)?;
        if size.min(most) > FILE_LIMIT {
            let limit = FILE_LIMIT >> 20;
            return Some(Err(format!("it has {} bytes, and the workbench reads up to {limit} MiB", thousands(size))));
        }
        let mut bytes = vec![0; size.min(most) as usize];
        let is_read = self.host.read(position, &mut bytes);
        Some(if is_read { Ok(bytes) } else { Err("it is a folder, or has changed or moved".into()) })
    }

    fn may_read(&self) -> Result<(), String> {
        let step = self.steps.fetch_add(1, Ordering::Relaxed);
        self.host.step(step);
        self.failed.get(&step).cloned().map_or(Ok(()), Err)
    }
}
