//! Reading the companion file of an index.

use std::{fs, io, path::Path};

use layoutc_runtime::{Error, ErrorKind, FILE_LIMIT, Result};

/// The bytes of the file called `name` in the folder of `path`, if there is one. A name may come from a container, so
/// one that leads anywhere else finds nothing.
///
/// # Errors
/// Names the file, if it cannot be read or has 4 GiB or more.
pub fn read_beside(path: &Path, name: &str) -> Result<Option<Vec<u8>>> {
    let file = path.with_file_name(name);
    if Path::new(name).file_name().is_none_or(|plain| plain != name) || !file.is_file() {
        return Ok(None);
    }
    let read = || match file.metadata()?.len() {
        ..FILE_LIMIT => fs::read(&file),
        _ => Err(io::Error::other("it has 4 GiB or more")),
    };
    read().map(Some).map_err(|error| Error::new(ErrorKind::Invalid, format_args!("cannot read {name}: {error}")))
}
