//! Reading the model that a command line names, and writing a file whole or not at all.

use std::{
    fs::{self, File},
    io::{Read, Write},
    path::{Path, PathBuf},
};

use anyhow::{Context, Result, anyhow, bail, ensure};
use flver::{
    container::{self, Member},
    materials::stem,
};
use layoutc_runtime::{FILE_LIMIT, printable};

use crate::terminal;

/// A model on the command line.
#[derive(clap::Args)]
pub struct Input {
    /// A model, or a DCX envelope or binder that holds one
    pub file: PathBuf,
    /// Which of a container's models: its name, or its number in the list
    #[arg(long, value_name = "NAME")]
    member: Option<String>,
}

/// The model that was picked.
pub struct Picked<'f> {
    /// The file, and the member if there is one.
    pub label: String,
    pub member: String,
    pub route: Vec<usize>,
    pub bytes: std::borrow::Cow<'f, [u8]>,
}

impl Input {
    pub fn read(&self) -> Result<Vec<u8>> {
        read(&self.file)
    }

    pub fn pick<'f>(&self, file: &'f [u8]) -> Result<Picked<'f>> {
        let models = container::models(file).map_err(anyhow::Error::from);
        let picked = models.and_then(|models| pick(models, self.member.as_deref()));
        let Member { name, route, bytes } = picked.with_context(|| self.file.display().to_string())?;
        let label = label(&self.file, &name);
        Ok(Picked { bytes: bytes.context(label.clone())?, label, member: name, route })
    }
}

impl Picked<'_> {
    pub fn model(&self) -> Result<flver::flver2::Model> {
        flver::flver2::Model::parse(&self.bytes).context(self.label.clone())
    }
}

pub fn label(file: &Path, member: &str) -> String {
    printable(&if member.is_empty() { file.display().to_string() } else { format!("{} > {member}", file.display()) })
}

/// Whether `wanted` is a member's whole name, its file name or the stem of that, in any case.
pub fn is_named(member: &Member<'_>, wanted: &str) -> bool {
    let plain = |name: &str| name.to_lowercase().replace('\\', "/");
    let (name, wanted) = (plain(&member.name), plain(wanted));
    name == wanted || name.ends_with(&format!("/{wanted}")) || stem(&name) == wanted
}

fn pick<'f>(mut members: Vec<Member<'f>>, wanted: Option<&str>) -> Result<Member<'f>> {
    // A member that cannot be opened may be anything, so it only counts when there is no model.
    if wanted.is_none() && members.iter().any(|member| member.bytes.is_ok()) {
        members.retain(|member| member.bytes.is_ok());
    }
    members.sort_by_key(|member| member.bytes.is_err());
    ensure!(!members.is_empty(), "it is not a FLVER2 model, and holds none");
    let mut matches =
        Vec::from_iter((0..members.len()).filter(|&at| wanted.is_none_or(|name| is_named(&members[at], name))));
    if matches.is_empty() {
        matches.extend((0..members.len()).find(|at| wanted == Some(&(at + 1).to_string())));
    }
    let problem = match (&matches[..], wanted) {
        (&[only], _) => return Ok(members.swap_remove(only)),
        (_, None) => format!("it holds {} models", members.len()),
        ([], Some(name)) => format!("it holds no model called {name:?}"),
        (several, Some(name)) => format!("{} of its models are called {name:?}", several.len()),
    };
    let list = terminal::lines(members.iter().zip(1..).map(|(member, number)| format!("{number:4}  {}", member.name)));
    bail!("{problem}; pick one with --member, by name or number:\n{list}")
}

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

/// Writes beside the target and renames, so that a full disk or a kill leaves the old file as it was.
pub fn write(path: &Path, bytes: &[u8]) -> Result<()> {
    let write = || {
        let old = fs::metadata(path).ok();
        if old.as_ref().is_some_and(|old| !old.is_file()) {
            // A pipe or a device has no old content to keep, and must not be replaced.
            return Ok(fs::write(path, bytes)?);
        }
        ensure!(old.as_ref().is_none_or(|old| !old.permissions().readonly()), "it is read-only");
        let target = if old.is_some() { path.canonicalize()? } else { std::path::absolute(path)? };
        let folder = target.parent().context("it is not in a folder")?;
        let mut new = tempfile::Builder::new().prefix(".flver-").make_in(folder, |path| File::create_new(path))?;
        new.as_file_mut().write_all(bytes)?;
        if let Some(old) = old {
            new.as_file().set_permissions(old.permissions())?;
        }
        new.as_file().sync_all()?;
        new.persist(target).map_err(|failed| failed.error)?;
        Ok(())
    };
    write().with_context(|| format!("cannot write {}", path.display()))
}
