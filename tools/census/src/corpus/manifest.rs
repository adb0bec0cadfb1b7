//! `corpus.yaml`, which says what the files beside and below it are.

use std::fs;
use std::path::{Component, Path, PathBuf};

use saphyr_parser::{Event, Parser};
use serde::Deserialize;

use crate::{CorpusError, Origin, Set};

pub const NAME: &str = "corpus.yaml";
const VERSION: u64 = 1;
const MAX_BYTES: u64 = 256 << 10;
const MAX_ALIASES: usize = 256;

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
        let declared = read_text(&path).and_then(|text| parse(&text));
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

fn read_text(path: &Path) -> Result<String, String> {
    if path.metadata().is_ok_and(|metadata| metadata.len() > MAX_BYTES) {
        return Err(format!("it is larger than {} KiB; give some folders a {NAME} of their own", MAX_BYTES >> 10));
    }
    fs::read_to_string(path).map_err(|error| error.to_string())
}

/// serde_yaml takes quadratic time over deep brackets, which this parser refuses, and copies what each alias names.
fn check_size(text: &str) -> Result<(), String> {
    let events = Parser::new_from_str(text).collect::<Result<Vec<_>, _>>().map_err(|error| error.to_string())?;
    let aliases = events.iter().filter(|(event, _)| matches!(event, Event::Alias(_))).count();
    if aliases > MAX_ALIASES { Err(format!("it has more than {MAX_ALIASES} aliases")) } else { Ok(()) }
}

fn parse(text: &str) -> Result<Vec<(PathBuf, Set)>, String> {
    let text = text.trim_start_matches('\u{FEFF}');
    check_size(text)?;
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
