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
    write_together(&[(path, bytes)])
}

/// Writes files that belong together as [`write()`] does. None is replaced until all are complete, and if one then cannot
/// be renamed, the earlier ones are put back.
///
/// # Errors
/// Names the file that is read-only or cannot be written.
pub fn write_together(files: &[(&Path, &[u8])]) -> Result<()> {
    let cannot_write = |path: &Path| format!("cannot write {}", path.display());
    // A pipe or a device has no old content to keep, and must not be replaced.
    let (streams, plain): (Vec<_>, Vec<_>) = files.iter().partition(|(path, _)| path.exists() && !path.is_file());
    let stage = |&(path, bytes): &(&Path, &[u8])| Staged::new(path, bytes).with_context(|| cannot_write(path));
    let staged = plain.iter().map(stage).collect::<Result<Vec<_>>>()?;
    for (path, bytes) in streams {
        fs::write(path, bytes).with_context(|| cannot_write(path))?;
    }
    rename_all(&staged)
}

/// A complete file that waits under a hidden name beside its target. Dropping it removes that name.
struct Staged {
    path: PathBuf,
    target: PathBuf,
    /// Its lock tells other writers that it is not abandoned.
    file: File,
}

impl Staged {
    fn new(path: &Path, bytes: &[u8]) -> Result<Self> {
        let permissions = fs::metadata(path).ok().map(|old| old.permissions());
        ensure!(!permissions.as_ref().is_some_and(Permissions::readonly), "it is read-only");
        let target = if permissions.is_some() { path.canonicalize()? } else { std::path::absolute(path)? };
        let path = staging_path(&target);
        remove_abandoned(&path)?;
        let fill = |mut file: &File| {
            // Not every file system has locks.
            let _ = file.try_lock();
            permissions.clone().map_or(Ok(()), |permissions| file.set_permissions(permissions))?;
            file.write_all(bytes)?;
            file.sync_all()
        };
        if let Some(file) = stage_unnamed(&path, fill)? {
            return Ok(Self { path, target, file });
        }
        let staged = Self { file: File::create_new(&path)?, path, target };
        fill(&staged.file)?;
        Ok(staged)
    }
}

impl Drop for Staged {
    fn drop(&mut self) {
        let _ = fs::remove_file(&self.path);
    }
}

/// Gives each file its name. The old file of each but the last is set aside until the rest have theirs.
fn rename_all(staged: &[Staged]) -> Result<()> {
    let Some((Staged { path, target, .. }, rest)) = staged.split_first() else { return Ok(()) };
    let cannot_write = || format!("cannot write {}", target.display());
    let aside = path.with_extension("old");
    let is_set_aside = !rest.is_empty() && target.exists();
    if is_set_aside {
        fs::hard_link(target, &aside).or_else(|_| fs::rename(target, &aside)).with_context(cannot_write)?;
    }
    let renamed = fs::rename(path, target).with_context(cannot_write);
    let is_renamed = renamed.is_ok();
    let outcome = renamed.and_then(|()| rename_all(rest));
    match (&outcome, is_set_aside) {
        (Err(_), true) => fs::rename(&aside, target).with_context(|| format!("the old file is {}", aside.display()))?,
        (Err(_), false) if is_renamed => _ = fs::remove_file(target),
        _ => {}
    }
    if is_set_aside {
        let _ = fs::remove_file(aside);
    }
    outcome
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

    #[test]
    fn the_first_of_two_files_is_put_back_if_the_second_cannot_be_renamed() {
        let folder = tempfile::tempdir().unwrap();
        let [first, second] = ["first", "second"].map(|name| folder.path().join(name));
        fs::write(&first, "old").unwrap();
        let staged = [&first, &second].map(|path| Staged::new(path, b"new").unwrap());
        fs::create_dir(&second).unwrap();
        assert!(rename_all(&staged).unwrap_err().to_string().ends_with("second"));
        drop(staged);
        assert_eq!(fs::read(&first).unwrap(), b"old");
        assert_eq!(fs::read_dir(folder.path()).unwrap().count(), 2);
    }
}
