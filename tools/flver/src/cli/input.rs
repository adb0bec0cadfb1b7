//! The files that a command line names, and the models in them.

use std::{
    borrow::Cow,
    fs::File,
    io::Read,
    path::{Path, PathBuf},
};

use anyhow::{Context, Result, bail, ensure};
use flver::{
    container::{self, Member},
    materials::{Definitions, stem},
    textures::Textures,
    tpf,
};
use layoutc_files::{disk, terminal};
use layoutc_runtime::printable;
use rayon::prelude::*;
use walkdir::WalkDir;

/// One model on the command line.
#[derive(clap::Args)]
pub struct Input {
    /// A model, or a DCX envelope or binder that holds one
    pub file: PathBuf,
    /// Which of a container's models: its name, or its number in the list
    #[arg(long, value_name = "NAME")]
    member: Option<String>,
}

impl Input {
    pub fn pick<'f>(&self, file: &'f [u8]) -> Result<Picked<'f>> {
        let pick = || only(select(models(file)?, self.member.as_deref())?);
        Picked::new(&self.file, pick().with_context(|| label(&self.file, ""))?)
    }
}

/// Any number of models on the command line.
#[derive(clap::Args)]
pub struct Inputs {
    /// Models, containers, or folders to search
    #[arg(required = true, value_name = "PATH")]
    paths: Vec<PathBuf>,
    /// Only the members of this name; in a single container, also a number from its list
    #[arg(long, value_name = "NAME")]
    member: Option<String>,
}

impl Inputs {
    /// Whether one file is named, and no folder.
    pub fn is_one_file(&self) -> bool {
        matches!(&self.paths[..], [only] if !only.is_dir())
    }

    pub fn sources(&self) -> Vec<Source> {
        sources(&self.paths, container::may_hold_model)
    }

    /// The wanted models of a file. Among many files, one that has none is no fault unless it is of another kind.
    pub fn models<'f>(&self, source: &Source, file: &'f [u8]) -> Result<Vec<Member<'f>>> {
        let wanted = self.member.as_deref();
        let find = || {
            if self.is_one_file() || source.is_named && !container::may_hold_model(file) {
                return select(models(file)?, wanted);
            }
            Ok(models(file)?.into_iter().filter(|member| wanted.is_none_or(|name| is_named(member, name))).collect())
        };
        find().with_context(|| label(&source.path, ""))
    }
}

/// A file that was named, or met in a folder.
pub struct Source {
    pub path: PathBuf,
    /// Its path below the folder that was named, or else its file name.
    pub relative: PathBuf,
    pub is_named: bool,
    /// Why the search could not go on here.
    obstacle: Option<String>,
}

impl Source {
    /// Adds the `wanted` textures of this `file`, and of the split binders whose data lies beside it.
    pub fn add_textures(
        &self,
        textures: &mut Textures,
        file: &[u8],
        wanted: impl Fn(&str) -> bool,
    ) -> flver::Result<usize> {
        textures.add_beside(
            &self.path.to_string_lossy(),
            file,
            &|name| layoutc_files::read_beside(&self.path, name),
            wanted,
        )
    }

    pub fn read(&self) -> Result<Vec<u8>> {
        match &self.obstacle {
            Some(obstacle) => bail!("{}: {obstacle}", label(&self.path, "")),
            None => disk::read(&self.path),
        }
    }
}

/// The files that are named, and those in the named folders whose first bytes are `wanted`.
pub fn sources(paths: &[PathBuf], wanted: impl Fn(&[u8]) -> bool) -> Vec<Source> {
    // This keeps a game's large archives from being read. A file that cannot be read might be wanted.
    let starts_well = |path: &Path| first_bytes(path).is_none_or(|start| wanted(&start));
    let mut sources = Vec::new();
    for top in paths {
        let source = |path: &Path, obstacle| {
            let relative = if path == top { path.file_name().map(Path::new) } else { path.strip_prefix(top).ok() };
            Source { path: path.into(), relative: relative.unwrap_or(path).into(), is_named: path == top, obstacle }
        };
        if !top.is_dir() {
            sources.push(source(top, None));
            continue;
        }
        for entry in WalkDir::new(top).follow_links(true).sort_by_file_name() {
            match entry {
                Ok(entry) if entry.file_type().is_file() && starts_well(entry.path()) => {
                    sources.push(source(entry.path(), None))
                }
                Ok(_) => {}
                Err(error) => sources.push(source(error.path().unwrap_or(top), Some(error.to_string()))),
            }
        }
    }
    sources
}

/// Enough of a file to tell its format, if it can be read.
fn first_bytes(path: &Path) -> Option<Vec<u8>> {
    let mut start = Vec::new();
    File::open(path).and_then(|file| file.take(64).read_to_end(&mut start)).ok().map(|_| start)
}

/// Writes an export or a dump, but never over a file of a game, as `-o *.flver` would ask for.
pub fn write_output(path: &Path, bytes: &[u8]) -> Result<()> {
    let is_of_game =
        |start: Vec<u8>| container::may_hold_model(&start) || tpf::is_match(&start) || Definitions::is_match(&start);
    if path.is_file() && first_bytes(path).is_some_and(is_of_game) {
        bail!("the output would replace the game file {}; name another file", path.display());
    }
    disk::write(path, bytes)
}

/// Does `work` for each file on all cores, with a progress bar, and gives the results to `finish` in order.
pub fn for_each<F: Sync, T: Send>(
    files: &[F],
    work: impl Fn(&F) -> T + Sync,
    mut finish: impl FnMut(&F, T) -> Result<()>,
) -> Result<()> {
    /// How many files are done between two rounds of `finish`.
    const BATCH: usize = 64;
    let progress = terminal::progress(files.len());
    for batch in files.chunks(BATCH) {
        let results: Vec<T> = batch.par_iter().map(&work).inspect(|_| progress.inc(1)).collect();
        progress.suspend(|| batch.iter().zip(results).try_for_each(|(file, result)| finish(file, result)))?;
    }
    Ok(())
}

/// The exit of a command that goes on after a file fails.
#[derive(Default)]
pub struct Tally {
    done: usize,
    failed: Vec<anyhow::Error>,
}

impl Tally {
    pub fn count<T>(&mut self, outcome: Result<T>) -> Option<T> {
        self.done += usize::from(outcome.is_ok());
        outcome.map_err(|error| self.failed.push(error)).ok()
    }

    /// Shows the failures, which come last so that they are not lost among the results.
    pub fn finish(mut self) -> Result<()> {
        if self.done == 0 && self.failed.len() == 1 {
            return Err(self.failed.remove(0));
        }
        let failures = self.failed.len();
        for error in self.failed {
            terminal::failure(&error);
        }
        ensure!(failures == 0, "{failures} failed, and {} did not", self.done);
        ensure!(self.done > 0, "no model was found");
        Ok(())
    }
}

/// A model that could be taken out of its file.
pub struct Picked<'f> {
    /// The file, and the member if there is one.
    pub label: String,
    pub member: String,
    /// The model's file name, with no extension.
    pub name: String,
    pub route: Vec<usize>,
    pub bytes: Cow<'f, [u8]>,
}

impl<'f> Picked<'f> {
    pub fn new(file: &Path, Member { name: member, route, bytes }: Member<'f>) -> Result<Self> {
        let label = label(file, &member);
        let name = if member.is_empty() { stem(&file.to_string_lossy()).into() } else { stem(&member).into() };
        Ok(Self { bytes: bytes.context(label.clone())?, label, member, name, route })
    }

    pub fn model(&self) -> Result<flver::flver2::Model> {
        flver::flver2::Model::parse(&self.bytes).context(self.label.clone())
    }
}

pub fn label(file: &Path, member: &str) -> String {
    printable(&if member.is_empty() { file.display().to_string() } else { format!("{} > {member}", file.display()) })
}

/// Whether a name ends as a binder's does, such as `c1000.chrbnd.dcx`.
pub fn names_binder(name: &str) -> bool {
    name.to_lowercase().trim_end_matches(".dcx").ends_with("bnd")
}

/// The models of a file. A member that cannot be opened is among them, unless its name says that it is something else.
fn models(file: &[u8]) -> Result<Vec<Member<'_>>> {
    let may_be_model = |name: &str| {
        let file_name = name.rsplit(['\\', '/']).next().unwrap_or(name);
        container::names_model(name) || names_binder(name) || !file_name.trim_end_matches(".dcx").contains('.')
    };
    Ok(container::models(file)?
        .into_iter()
        .filter(|member| member.bytes.is_ok() || may_be_model(&member.name))
        .collect())
}

/// Whether `wanted` is a member's whole name, its file name or the stem of that, in any case.
fn is_named(member: &Member<'_>, wanted: &str) -> bool {
    let plain = |name: &str| name.to_lowercase().replace('\\', "/");
    let name = plain(&member.name);
    let wanted = plain(wanted);
    name == wanted || name.ends_with(&format!("/{wanted}")) || stem(&name) == wanted
}

/// The members of a name or else of a number, or all of them. There is at least one.
fn select<'f>(mut members: Vec<Member<'f>>, wanted: Option<&str>) -> Result<Vec<Member<'f>>> {
    ensure!(!members.is_empty(), "it is not a FLVER2 model, and holds none");
    let Some(wanted) = wanted else { return Ok(members) };
    let named = Vec::from_iter((0..members.len()).filter(|&at| is_named(&members[at], wanted)));
    match (&named[..], wanted.parse::<usize>()) {
        (&[only], _) => Ok(vec![members.swap_remove(only)]),
        ([], Ok(number)) if (1..=members.len()).contains(&number) => Ok(vec![members.swap_remove(number - 1)]),
        ([], _) => bail!("it holds no model called {wanted:?}; {}", choices(&members)),
        (several, _) => bail!("{} of its models are called {wanted:?}; {}", several.len(), choices(&members)),
    }
}

/// The one member of a selection.
pub fn only(mut members: Vec<Member<'_>>) -> Result<Member<'_>> {
    ensure!(members.len() == 1, "it holds {} models; {}", members.len(), choices(&members));
    Ok(members.swap_remove(0))
}

fn choices(members: &[Member<'_>]) -> String {
    let line = |(member, number): (&Member<'_>, usize)| match &member.bytes {
        Ok(_) => format!("{number:4}  {}", member.name),
        Err(error) => format!("{number:4}  {} (damaged: {error})", member.name),
    };
    format!("pick one with --member, by name or number:\n{}", terminal::lines(members.iter().zip(1..).map(line)))
}
