//! Reading an input file, and writing an output file whole or not at all.

use std::{
    fs::{self, File, Permissions, TryLockError},
    hash::{BuildHasher, BuildHasherDefault, DefaultHasher},
    io::{self, Read, Write},
    path::{Path, PathBuf},
};

use anyhow::{Context, Result, anyhow, bail, ensure};
use layoutc_runtime::FILE_LIMIT;

/// The bytes of a file.
///
/// # Errors
/// Names the file, if it cannot be read or has 4 GiB or more.
pub fn read(path: &Path) -> Result<Vec<u8>> {
    let read = || {
        let too_large = || anyhow!("it has 4 GiB or more, which no offset in it could reach");
        let file = File::open(path)?;
        let size = file.metadata()?.len();
        ensure!(size < FILE_LIMIT, too_large());
        let mut bytes = Vec::new();
        bytes.try_reserve_exact(size as usize)?;
        ensure!((file.take(FILE_LIMIT).read_to_end(&mut bytes)? as u64) < FILE_LIMIT, too_large());
        Ok(bytes)
    };
    read().with_context(|| path.display().to_string())
}

/// Whether two paths lead to one file that exists.
pub fn is_same(a: &Path, b: &Path) -> bool {
    a.canonicalize().is_ok_and(|a| b.canonicalize().is_ok_and(|b| a == b))
}

/// Whether a path leads to a file that is not text, going by a zero among its first characters.
pub fn is_binary(path: &Path) -> bool {
    let mut start = Vec::new();
    let is_read = path.is_file() && File::open(path).and_then(|file| file.take(1024).read_to_end(&mut start)).is_ok();
    is_read && encoding_rs::UTF_8.decode(&start).0.contains('\0')
}

/// Writes a new file beside the target and renames it, so that a full disk or a kill leaves the old file as it was.
///
/// On Linux the new file has no name until it is complete, so a kill leaves nothing behind. Elsewhere a kill leaves a
/// hidden file, which the next write to the same target removes.
///
/// # Errors
/// Names the file, if it is read-only or cannot be written.
pub fn write(path: &Path, bytes: &[u8]) -> Result<()> {
    let write = || {
        let old = fs::metadata(path).ok();
        if old.as_ref().is_some_and(|old| !old.is_file()) {
            // A pipe or a device has no old content to keep, and must not be replaced.
            return Ok(fs::write(path, bytes)?);
        }
        let permissions = old.map(|old| old.permissions());
        ensure!(!permissions.as_ref().is_some_and(Permissions::readonly), "it is read-only");
        let target = if permissions.is_some() { path.canonicalize()? } else { std::path::absolute(path)? };
        replace(&target, bytes, permissions)
    };
    write().with_context(|| format!("cannot write {}", path.display()))
}

fn replace(target: &Path, bytes: &[u8], permissions: Option<Permissions>) -> Result<()> {
    let staged = staging_path(target);
    remove_abandoned(&staged)?;
    let fill = |mut file: &File| {
        // The lock tells other writers that the file is not abandoned. Not every file system has locks.
        let _ = file.try_lock();
        permissions.clone().map_or(Ok(()), |permissions| file.set_permissions(permissions))?;
        file.write_all(bytes)?;
        file.sync_all()
    };
    let discard = |_: &io::Error| drop(fs::remove_file(&staged));
    let _locked = match stage_unnamed(&staged, fill)? {
        Some(file) => file,
        None => {
            let file = File::create_new(&staged)?;
            fill(&file).inspect_err(discard)?;
            file
        }
    };
    Ok(fs::rename(&staged, target).inspect_err(discard)?)
}

/// The name is the same for every write to one target, so that each can clean up after a killed one.
fn staging_path(target: &Path) -> PathBuf {
    let name_hash = BuildHasherDefault::<DefaultHasher>::default().hash_one(target.file_name());
    target.with_file_name(format!(".layoutc-{name_hash:016x}.partial"))
}

/// Removes what a killed write left.
fn remove_abandoned(staged: &Path) -> Result<()> {
    let Ok(file) = File::open(staged) else { return Ok(()) };
    if let Err(TryLockError::WouldBlock) = file.try_lock() {
        bail!("another program is writing it");
    }
    Ok(fs::remove_file(staged)?)
}

/// Fills a file that has no name, and then names it `staged`. `None` where the file system cannot do that.
#[cfg(target_os = "linux")]
fn stage_unnamed(staged: &Path, fill: impl Fn(&File) -> io::Result<()>) -> io::Result<Option<File>> {
    use rustix::fs::{AtFlags, CWD, Mode, OFlags, linkat, open};
    use std::os::fd::AsRawFd;

    let flags = OFlags::TMPFILE | OFlags::WRONLY | OFlags::CLOEXEC;
    let Ok(file) = open(staged.with_file_name("."), flags, Mode::from_raw_mode(0o666)).map(File::from) else {
        return Ok(None);
    };
    fill(&file)?;
    let descriptor = format!("/proc/self/fd/{}", file.as_raw_fd());
    Ok(linkat(CWD, descriptor, CWD, staged, AtFlags::SYMLINK_FOLLOW).is_ok().then_some(file))
}

#[cfg(not(target_os = "linux"))]
fn stage_unnamed(_: &Path, _: impl Fn(&File) -> io::Result<()>) -> io::Result<Option<File>> {
    Ok(None)
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_write_removes_what_a_killed_one_left_but_not_what_a_running_one_holds() {
        let folder = tempfile::tempdir().unwrap();
        let target = folder.path().join("out");
        let running = File::create(staging_path(&target)).unwrap();
        running.lock().unwrap();
        assert!(format!("{:#}", write(&target, b"new").unwrap_err()).ends_with("another program is writing it"));
        drop(running);
        write(&target, b"new").unwrap();
        assert_eq!(fs::read_dir(folder.path()).unwrap().count(), 1);
    }
}
