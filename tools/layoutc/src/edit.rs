//! An edited dump on disk, and writing it back through the containers around its file.

use std::collections::HashMap;
use std::path::{Path, PathBuf};

use anyhow::{Context, Result, anyhow, ensure};
use layoutc_files::terminal::{self, Usage, lines};
use layoutc_files::yaml::{self, Mistake};
use layoutc_files::{disk, read_beside};
use layoutc_interpreter::container::Companion;
use layoutc_interpreter::dump::Edit;
use layoutc_interpreter::printable;
use rayon::prelude::*;

use crate::input::{Found, Input};

/// The text of a dump.
pub struct SavedDump<'p> {
    path: &'p Path,
    text: String,
}

/// The true path and the bytes of a file that a dump refers to, or why it cannot be read.
type Referred = Result<(PathBuf, Vec<u8>), String>;

impl<'p> SavedDump<'p> {
    pub fn open(path: &'p Path) -> Result<Self> {
        ensure!(path.is_file(), Usage(format!("there is no file {}", path.display())));
        let text = yaml::decode(&disk::read(path)?).map_err(|mistake| located(path, mistake))?.into_owned();
        Ok(Self { path, text })
    }

    pub fn edit(&self) -> Result<Edit<'_>> {
        Edit::read(&self.text).map_err(|mistake| located(self.path, mistake))
    }

    /// Applies its `edit` to the file that it came from, and writes the whole input to `output`. Gives the true path of
    /// each file that was read for the dump or written.
    pub fn apply(&self, edit: Edit, input: &Input, member: Option<&str>, output: &Path) -> Result<Vec<PathBuf>> {
        let overwrites = |path: &Path| disk::is_same(self.path, path);
        ensure!(!overwrites(output), Usage("the output would replace the dump; name another file".into()));
        let folder = std::path::absolute(self.path)?.with_file_name(".").canonicalize()?;
        let find = || match member {
            Some(member) => input.pick(Some(member), Some(&edit.header.format)),
            None => input.source_of(&edit.header).with_context(|| self.path.display().to_string()),
        };
        let read_all = || edit.files().into_par_iter().map(|path| (path.to_owned(), read(&folder, path))).collect();
        let (target, mut files): (_, HashMap<String, Referred>) = rayon::join(find, read_all);
        let target = target?;
        let (interpreter, bytes) = target.valid()?;
        let old_companion = edit.header.companion.as_ref().map(|_| companion_of(input, &target)).transpose()?;

        let mut used = Vec::new();
        let mut load = |path: &str| {
            let (path, bytes) = files.remove(path).unwrap_or_else(|| read(&folder, path))?;
            used.push(path);
            Ok(bytes)
        };
        let applied = edit.apply(interpreter, bytes, old_companion.as_ref().map(|it| &*it.bytes), &mut load);
        let mut applied = applied.map_err(|mistake| located(self.path, mistake))?;
        let route = target.route.clone();
        let location = target.location.to_string();
        drop(target);
        let replaced = input.with_trail(|trail| {
            input.walker.replace_from(trail, &input.bytes, &route, applied.bytes, &mut applied.notices)
        });
        let (whole, companion) = replaced.context(location)?;
        let own = old_companion.zip(applied.companion).map(|(old, new)| Companion { bytes: new.into(), ..old });
        let companion = own.or(companion).map(|it| companion_output(input, &it, output).map(|path| (path, it.bytes)));
        let companion = companion.transpose()?;

        let beside = companion.iter().map(|(path, bytes)| (path.as_path(), &bytes[..]));
        let written = Vec::from_iter([(output, &whole[..])].into_iter().chain(beside));
        disk::write_together(&written)?;
        applied.notices.iter().for_each(terminal::warn);
        match &applied.changes[..] {
            // The output is a pipe, which may be standard output itself.
            _ if !output.is_file() => {}
            [] => terminal::print("nothing changed\n")?,
            changes => terminal::print(lines(changes))?,
        }
        used.extend(written.iter().map(|(path, _)| *path).chain([self.path]).flat_map(Path::canonicalize));
        Ok(used)
    }
}

/// The companion file of an index that is the input, or is in its envelopes.
fn companion_of(input: &Input, index: &Found) -> Result<Companion<'static>> {
    let name = index.valid()?.0.format().companion_name(&index.file_name).filter(|_| index.member().is_none());
    let name = name.with_context(|| format!("{}: the dump needs a companion file, and it has none", index.location))?;
    let bytes = read_beside(&input.path, &name)?;
    let bytes = bytes.with_context(|| format!("there is no {} beside {}", printable(&name), input.path.display()))?;
    Ok(Companion { name, position: None, is_named_after_file: true, bytes: bytes.into() })
}

/// Where a companion file goes when the input is written to `output`.
fn companion_output(input: &Input, companion: &Companion, output: &Path) -> Result<PathBuf> {
    let [old, new] = [&*input.path, output].map(|path| path.file_name().unwrap_or_default().to_string_lossy());
    let name = &companion.name;
    if old == new {
        return Ok(output.with_file_name(name));
    }
    let advice = |how: &str| Usage(printable(&format!("{name} is written too, so {how}")));
    ensure!(companion.is_named_after_file, advice("give the output the input's name, in any folder"));
    let same = old.chars().zip(name.chars()).take_while(|(a, b)| a == b).map(|(it, _)| it.len_utf8()).sum::<usize>();
    // The whole extension must stay, since a format's ending may start before the two names differ.
    let start = old[..same].rfind('.').unwrap_or(0);
    let ending = &old[start..];
    let stem = new.strip_suffix(ending).ok_or_else(|| advice(&format!("the output's name must end in `{ending}`")))?;
    Ok(output.with_file_name(format!("{stem}{}", &name[start..])))
}

/// A mistake in a dump, as an error that editors can jump to.
fn located(dump: &Path, Mistake { line, message }: Mistake) -> anyhow::Error {
    anyhow!("{}:{line}: {}", dump.display(), printable(&message))
}

/// The file that a dump refers to. A dump may come from somebody else, so it reaches nothing outside its own `folder`.
fn read(folder: &Path, path: &str) -> Referred {
    let find = || {
        let file = folder.join(path.replace('\\', "/")).canonicalize()?;
        ensure!(file.starts_with(folder) && file.is_file(), "it must be a file in or below the folder of the dump");
        Ok(file)
    };
    let file = find().map_err(|why| format!("cannot read '{path}': {why}"))?;
    disk::read(&file).map(|bytes| (file, bytes)).map_err(|error| format!("{error:#}"))
}
