//! The material definitions and the textures that a command line names.

use std::{
    collections::HashSet,
    path::{Path, PathBuf},
};

use anyhow::{Context, Result, ensure};
use flver::{container, materials::Definitions, textures::Textures, tpf};
use layoutc_files::terminal;

use crate::input::{self, Source};

/// The option that names material definitions.
#[derive(clap::Args)]
pub struct Materials {
    /// MATBIN or MTD definitions: files, binders or folders; give it again for more, which override earlier ones
    #[arg(long, value_name = "PATH")]
    materials: Vec<PathBuf>,
}

impl Materials {
    /// `None` if the option is not given.
    pub fn load(&self) -> Result<Option<Definitions>> {
        let mut definitions = Definitions::default();
        for path in &self.materials {
            let mut found = 0;
            for source in sources(path, Definitions::is_match) {
                let added = source.read().and_then(|file| {
                    definitions.add_named(&source.path.to_string_lossy(), &file).context(input::label(&source.path, ""))
                });
                found += tolerated(&source, added)?;
            }
            ensure!(found > 0, "{}: it holds no MATBIN or MTD material definition", input::label(path, ""));
        }
        Ok((!self.materials.is_empty()).then_some(definitions))
    }
}

/// The `wanted` textures in some packages, binders and folders. Only those are kept, so a folder may be a whole game.
pub fn textures(paths: &[PathBuf], wanted: &HashSet<String>) -> Result<Textures> {
    let mut all = Textures::default();
    for path in paths {
        let mut found = 0;
        let sources = sources(path, tpf::is_match);
        let load = |source: &Source| {
            let mut textures = Textures::default();
            let added = source.read().and_then(|file| {
                source
                    .add_textures(&mut textures, &file, |key| wanted.contains(key))
                    .context(input::label(&source.path, ""))
            });
            (textures, added)
        };
        input::for_each(&sources, load, |source, (textures, added)| {
            unreadable(&source.path, &textures).for_each(terminal::warn);
            found += tolerated(source, added)?;
            all.merge(textures);
            Ok(())
        })?;
        ensure!(found > 0, "{}: it holds no TPF texture package", input::label(path, ""));
    }
    Ok(all)
}

/// A warning for each package of a file that could not be read.
pub fn unreadable(file: &Path, textures: &Textures) -> impl Iterator<Item = String> {
    textures.unreadable.iter().map(|(member, error)| format!("{}: {error}", input::label(file, member)))
}

fn sources(path: &PathBuf, is_match: fn(&[u8]) -> bool) -> Vec<Source> {
    input::sources(std::slice::from_ref(path), |start| is_match(start) || container::is_container(start))
}

/// A file that was only met in a folder may be anything, so one that cannot be opened is just a warning.
fn tolerated(source: &Source, added: Result<usize>) -> Result<usize> {
    match added {
        Err(error) if !source.is_named => {
            terminal::warn(format_args!("{error:#}"));
            Ok(0)
        }
        added => added,
    }
}
