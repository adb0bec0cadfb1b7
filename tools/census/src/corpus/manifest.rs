//! `corpus.yaml`, which says what the files beside and below it are.

use std::fs;
use std::path::{Component, Path, PathBuf};

use serde::Deserialize;

use crate::{CorpusError, Origin, Set};

pub const NAME: &str = "corpus.yaml";
const VERSION: u64 = 1;

#[derive(Deserialize)]
struct Version {
    #[serde(alias = "version")]
    layoutc: Option<u64>,
}

#[derive(Deserialize)]
#[serde(deny_unknown_fields)]
struct Written {
    #[serde(rename = "layoutc", alias = "version")]
    _version: Option<u64>,
    sets: Vec<Declared>,
}

#[derive(Deserialize)]
#[serde(deny_unknown_fields)]
struct Declared {
    path: String,
    game: Option<String>,
    #[serde(default)]
    origin: Origin,
    #[serde(default)]
    complete: bool,
}

pub struct Manifest {
    pub folder: PathBuf,
    sets: Vec<(PathBuf, Set)>,
}

impl Manifest {
    /// Reads the manifest of a folder, if it has one. A set stays complete only if all of it is under `roots`.
    pub fn read(folder: &Path, roots: &[PathBuf]) -> Result<Option<Self>, CorpusError> {
        let path = folder.join(NAME);
        if !path.is_file() {
            return Ok(None);
        }
        let declared = fs::read_to_string(&path).map_err(|error| error.to_string()).and_then(|text| parse(&text));
        let mut sets = declared.map_err(|problem| CorpusError { path, problem })?;
        sets.iter_mut().for_each(|(path, _)| *path = folder.join(&path));

        let outside = sets.iter().filter(|(path, _)| !roots.iter().any(|root| path.starts_with(root)));
        let partial: Vec<Set> = outside.map(|(_, set)| set.clone()).collect();
        sets.iter_mut().filter(|(_, set)| partial.contains(set)).for_each(|(_, set)| set.complete = false);
        Ok(Some(Self { folder: folder.into(), sets }))
    }

    /// The set with the longest path that holds a file.
    pub fn set_of(&self, file: &Path) -> Option<&Set> {
        let holding = self.sets.iter().filter(|(path, _)| file.starts_with(path));
        holding.max_by_key(|(path, _)| path.components().count()).map(|(_, set)| set)
    }
}

fn parse(text: &str) -> Result<Vec<(PathBuf, Set)>, String> {
    let text = text.trim_start_matches('\u{FEFF}');
    if let Ok(Version { layoutc: Some(version) }) = serde_yaml::from_str(text)
        && version != VERSION
    {
        return Err(format!("it is of version {version}, and this layoutc reads version {VERSION}"));
    }
    let written: Written = serde_yaml::from_str(text).map_err(|error| error.to_string())?;
    let mut sets = Vec::new();
    for Declared { path: text, game, origin, complete } in written.sets {
        let path = PathBuf::from(text.replace('\\', "/"));
        let path: PathBuf = path.components().filter(|part| *part != Component::CurDir).collect();
        if !path.components().all(|part| matches!(part, Component::Normal(_))) {
            return Err(format!("the path {text:?} does not lie below it; give that folder a {NAME} of its own"));
        }
        if sets.iter().any(|(other, _)| *other == path) {
            return Err(format!("the path {text:?} is listed twice"));
        }
        sets.push((path, Set { origin, game, complete }));
    }
    Ok(sets)
}
