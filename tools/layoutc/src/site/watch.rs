//! Notices changes to the folders that a site is made from.

use std::io;
use std::path::PathBuf;

use anyhow::{Context, Result};
use notify::{ErrorKind, Event, RecursiveMode, Watcher};

/// Calls `on_change` when anything in the folders changes, or when one of them is removed, created or replaced.
/// The paths must be absolute.
///
/// The system watches a folder and not its name, so the caller must watch afresh after each change.
pub fn watch<F: Fn() + Send + 'static>(dirs: &[PathBuf], on_change: F) -> Result<impl Watcher + use<F>> {
    // For a symbolic link, both the link and its target may be replaced.
    let spellings = dirs.iter().flat_map(|dir| [Ok(dir.clone()), dir.canonicalize()]);
    let dirs: Vec<PathBuf> = spellings.flatten().collect();
    let watched = dirs.clone();
    let matters = move |path: &PathBuf| watched.iter().any(|dir| path.starts_with(dir) || dir.starts_with(path));
    let mut watcher = notify::recommended_watcher(move |event: notify::Result<Event>| match event {
        // Loading the schemas reads them, which must not count as a change.
        Ok(event) if event.kind.is_access() => {}
        Ok(event) if !event.need_rescan() && !event.paths.iter().any(&matters) => {}
        _ => on_change(),
    })?;
    for dir in &dirs {
        let above: Vec<_> = dir.ancestors().skip(1).collect();
        for parent in above.into_iter().rev() {
            // A parent may be missing or private. That only hides a replacement at its level.
            _ = watcher.watch(parent, RecursiveMode::NonRecursive);
        }
    }
    for dir in &dirs {
        match watcher.watch(dir, RecursiveMode::Recursive) {
            // The watch on its parent tells when the folder is back.
            Err(error) if is_missing(&error) => {}
            result => result.with_context(|| format!("cannot watch {}", dir.display()))?,
        }
    }
    Ok(watcher)
}

fn is_missing(error: &notify::Error) -> bool {
    match &error.kind {
        ErrorKind::Io(error) => error.kind() == io::ErrorKind::NotFound,
        kind => matches!(kind, ErrorKind::PathNotFound),
    }
}
