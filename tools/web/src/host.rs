//! What a session asks of the program around it.

use layoutc_interpreter::thousands;
use serde::Deserialize;

/// WebAssembly has 4 GiB of memory, and showing a file takes several copies of it.
const FILE_LIMIT: u64 = 512 << 20;

/// The program around a session, which has the files of each request.
pub trait Host: Sync {
    /// Fills `buffer` from the start of the request's file at this position, and says whether it could.
    fn read(&self, file: usize, buffer: &mut [u8]) -> bool;

    /// Hears that a step of the request starts: one member of a file, or one file of a census.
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

impl HostFile {
    /// Its first `most` bytes. It is the request's file at `position`.
    pub(crate) fn read(&self, host: &dyn Host, position: usize, most: u64) -> Result<Vec<u8>, String> {
        let size = self.size.min(most);
        if size > FILE_LIMIT {
            let limit = FILE_LIMIT >> 20;
            return Err(format!("it has {} bytes, and the workbench reads up to {limit} MiB", thousands(size)));
        }
        let mut bytes = vec![0; size as usize];
        if host.read(position, &mut bytes) { Ok(bytes) } else { Err("it is a folder, or has changed or moved".into()) }
    }
}
