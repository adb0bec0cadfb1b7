//! The folder that a build writes. A list in it says which files are the build's own, and no others are touched.

use std::collections::{BTreeMap, BTreeSet};
use std::fs;
use std::io::{self, ErrorKind};
use std::path::{Component, Path};

use anyhow::{Context, Result, bail, ensure};
use layoutc_census::Digest;

const LIST: &str = ".layoutc-files";
const HEADING: &str = "layoutc files 1";

/// Each file's name and hash. With the hash, a file that somebody has edited or replaced is no longer ours.
type List = BTreeSet<(String, String)>;

fn entry(name: &str, content: &[u8]) -> (String, String) {
    (name.to_owned(), Digest::of(content).to_string())
}

/// Makes `files` the build's files in `dir`. Nothing changes until all of them are written out beside it.
pub fn write(dir: &Path, files: &BTreeMap<String, Vec<u8>>) -> Result<()> {
    let cannot = |verb: &str, name: &str| format!("cannot {verb} {}", dir.join(name).display());
    let existing = |name: &str| read(&dir.join(name)).with_context(|| cannot("read", name));
    let old = existing(LIST)?.map_or(Ok(List::new()), |text| parse(&text)).with_context(|| cannot("use", LIST))?;
    let new: List = files.iter().map(|(name, content)| entry(name, content)).collect();

    let mut changed = Vec::new();
    for (name, content) in files {
        match existing(name)? {
            Some(found) if found == *content => {}
            Some(found) if !old.contains(&entry(name, &found)) => bail!(
                "{} is in the way, and is not as layoutc wrote it; move it, or choose another --out",
                dir.join(name).display()
            ),
            _ => changed.push((name.as_str(), content.as_slice())),
        }
    }

    // While files are moved in, the list holds the old and the new, so that a later build knows both as its own.
    let (during, after) = (print(old.union(&new)), print(new.iter()));
    let steps: Vec<_> =
        [(LIST, during.as_bytes())].into_iter().chain(changed).chain([(LIST, after.as_bytes())]).collect();
    fs::create_dir_all(dir).with_context(|| cannot("create", ""))?;
    let staging =
        tempfile::Builder::new().prefix(".layoutc-").tempdir_in(dir).with_context(|| cannot("write in", ""))?;
    let staged = |step: usize| staging.path().join(step.to_string());
    for (step, (name, content)) in steps.iter().enumerate() {
        let folder = dir.join(name).parent().map_or(Ok(()), fs::create_dir_all);
        folder.and_then(|()| fs::write(staged(step), content)).with_context(|| cannot("write", name))?;
    }
    let publish =
        |step: usize| fs::rename(staged(step), dir.join(steps[step].0)).with_context(|| cannot("write", steps[step].0));
    (0..steps.len() - 1).try_for_each(publish)?;
    for stale in old.iter().filter(|(name, _)| !files.contains_key(name)) {
        let name = &stale.0;
        if existing(name)?.is_some_and(|found| entry(name, &found) == *stale) {
            fs::remove_file(dir.join(name)).with_context(|| cannot("remove", name))?;
        }
    }
    publish(steps.len() - 1)
}

fn read(path: &Path) -> io::Result<Option<Vec<u8>>> {
    match fs::metadata(path) {
        Ok(found) if found.is_file() => fs::read(path).map(Some),
        Ok(_) => Err(io::Error::other("it is not a file")),
        Err(error) if error.kind() == ErrorKind::NotFound => Ok(None),
        Err(error) => Err(error),
    }
}

fn parse(text: &[u8]) -> Result<List> {
    let mut lines = str::from_utf8(text)?.lines();
    ensure!(lines.next() == Some(HEADING), "it does not start with `{HEADING}`");
    let entries = lines.map(|line| {
        let is_inside = |name: &str| Path::new(name).components().all(|part| matches!(part, Component::Normal(_)));
        let (hash, name) = line
            .split_once(' ')
            .filter(|(_, name)| is_inside(name))
            .with_context(|| format!("`{line}` names no file in the folder"))?;
        Ok((name.to_owned(), hash.to_owned()))
    });
    entries.collect()
}

fn print<'a>(list: impl Iterator<Item = &'a (String, String)>) -> String {
    [format!("{HEADING}\n")].into_iter().chain(list.map(|(name, hash)| format!("{hash} {name}\n"))).collect()
}
