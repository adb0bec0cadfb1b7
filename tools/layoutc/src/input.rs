//! One file on the command line, the files inside it, and edits to one of those.

use std::path::{Path, PathBuf};
use std::sync::Mutex;

use anyhow::{Context, Result, anyhow, bail, ensure};
use layoutc_census::{Location, Traversal};
use layoutc_files::terminal::{self, Usage, lines};
use layoutc_files::yaml::{self, Mistake};
use layoutc_files::{disk, read_beside};
use layoutc_interpreter::container::{Content, File, Limits, Name, Trail, Walker, is_container};
use layoutc_interpreter::dump::{self, Header};
use layoutc_interpreter::{Interpreter, printable};
use layoutc_runtime::Error;

use crate::measure;
use crate::schemas::Schemas;

/// The most members that an error lists.
const LISTED: usize = 20;

/// A file that may be a container.
pub struct Input {
    pub path: PathBuf,
    pub bytes: Vec<u8>,
    walker: Walker,
}

/// The input, or a file inside it.
pub struct Found<'i> {
    pub location: Location,
    pub route: Vec<usize>,
    /// Its own name, as [`Trail::file_name`] gives it.
    pub file_name: String,
    /// Its interpreter and its bytes, or why it cannot be read.
    content: Result<(&'i Interpreter, Vec<u8>), Error>,
}

impl Input {
    /// Reads a file in which to look for every format, or for the named one. That needs neither magic nor name then.
    pub fn open(path: &Path, schemas: &Schemas, format: Option<&str>, limits: Limits) -> Result<Self> {
        ensure!(path.is_file(), Usage(format!("there is no file {}", path.display())));
        let mut walker = Traversal::new(&measure::formats(schemas, format)?).with_limits(limits).walker;
        walker.assumed = format.map(str::to_owned);
        Ok(Self { path: path.into(), bytes: disk::read(path)?, walker })
    }

    /// The files of known formats that are `wanted`, and those that cannot be read and are `wanted`, in order.
    pub fn find(&self, wanted: impl Fn(&File) -> bool + Sync) -> Vec<Found<'_>> {
        let mut found = Vec::new();
        let own =
            |interpreter: &Interpreter| self.walker.interpreters().iter().find(|own| std::ptr::eq(*own, interpreter));
        let note = |file: File| {
            let content = match &file.content {
                _ if !wanted(&file) => return,
                Content::Unknown(_) => return,
                Content::Valid(interpreter, bytes) => {
                    Ok((own(interpreter).expect("the walker has it"), bytes.to_vec()))
                }
                Content::Refused(.., error) | Content::Failed(error) | Content::Unopened(error) => Err(error.clone()),
            };
            let trail = file.trail;
            found.push(Found { location: trail.into(), route: trail.route(), file_name: trail.file_name(), content });
        };
        self.with_trail(|trail| self.walker.walk_from(trail, &self.bytes, &Mutex::new(note)));
        found
    }

    /// Calls `work` with the input's trail, from which an index finds its companion file.
    fn with_trail<T>(&self, work: impl FnOnce(&Trail) -> T) -> T {
        work(&Trail::outermost(&self.path.to_string_lossy()).with_beside(&|name| read_beside(&self.path, name)))
    }

    /// The one file that `--member` and `--format` pick. Envelopes are passed through, unless `format` is theirs.
    pub fn pick(&self, member: Option<&str>, format: Option<&str>) -> Result<Found<'_>> {
        let is_wanted = |file: &File| {
            let is_of_format = match &file.content {
                Content::Valid(interpreter, _) => format.is_none_or(|name| name == interpreter.format().name),
                _ => true,
            };
            let names = file.trail.names();
            let is_named = member.map_or(names.is_empty() || format.is_some(), |wanted| has_name(&names, wanted));
            // A fault around all members hides the wanted one.
            is_of_format && (is_named || names.is_empty() && !matches!(file.content, Content::Valid(..)))
        };
        let mut found = self.find(is_wanted);
        // Of the files at one location, the last is inside the envelopes.
        found.reverse();
        found.dedup_by(|outer, inner| outer.location == inner.location && inner.route.starts_with(&outer.route));
        found.reverse();
        if member.is_none() && found.iter().any(|file| file.content.is_ok()) {
            found.retain(|file| file.content.is_ok());
        }
        if let Some(position) = member.and_then(|wanted| wanted.rsplit_once('#')?.1.parse::<usize>().ok()) {
            found = found.into_iter().skip(position.saturating_sub(1)).take(1).collect();
        }
        let path = self.path.display();
        match (found.len(), member) {
            (1, _) => Ok(found.remove(0)),
            (0, None) => {
                bail!("{path} is of no format that is looked for; name a schema with --schema, or see --format")
            }
            (0, Some(wanted)) => {
                let all = self.find(|file| !file.trail.names().is_empty());
                bail!(Usage(format!("{path} has no member of a known format called {wanted:?}{}", listing(&all))))
            }
            (count, _) => bail!(Usage(format!(
                "{count} members of {path} fit; give --member more of the name, or add #1, #2 and so on to it{}",
                listing(&found)
            ))),
        }
    }

    /// The container that the input is, inside any envelopes.
    pub fn container(&self) -> Result<Found<'_>> {
        let is_wanted = |file: &File| {
            let members = file.trail.members();
            let is_in_envelopes = members.iter().all(|member| matches!(member.name, Name::Alone));
            match &file.content {
                Content::Valid(interpreter, _) | Content::Refused(interpreter, ..) => {
                    is_in_envelopes && is_container(interpreter.format())
                }
                Content::Failed(error) => is_in_envelopes || error.kind() == layoutc_runtime::ErrorKind::Limit,
                Content::Unopened(_) => is_in_envelopes,
                Content::Unknown(_) => false,
            }
        };
        let found = self.find(is_wanted).pop();
        found.with_context(|| format!("{} is not a container of a known format", self.path.display()))
    }

    /// Applies the edited dump at `dump` to the file that it came from, and writes the whole input to `output`.
    /// Gives the paths that the dump refers to.
    pub fn apply(&self, dump: &Path, member: Option<&str>, output: &Path) -> Result<Vec<PathBuf>> {
        ensure!(!disk::is_same(dump, output), Usage("the output would replace the dump; name another file".into()));
        let saved = disk::read(dump)?;
        let located = |mistake| located(dump, mistake);
        let text = yaml::decode(&saved).map_err(located)?;
        let header = Header::read(&text).map_err(located)?;
        let target = match member {
            Some(member) => self.pick(Some(member), Some(&header.format))?,
            None => self.source_of(&header).with_context(|| dump.display().to_string())?,
        };
        let (interpreter, bytes) = target.valid()?;

        let mut loaded = Vec::new();
        let mut load = |path: &str| {
            let path = beside(dump, path).map_err(|why| format!("cannot read '{path}': {why}"))?;
            let bytes = disk::read(&path).map_err(|error| format!("{error:#}"));
            loaded.push(path);
            bytes
        };
        let mut applied = dump::apply(interpreter, bytes, &text, &mut load).map_err(located)?;
        let replaced = self.with_trail(|trail| {
            self.walker.replace_from(trail, &self.bytes, &target.route, applied.bytes, &mut applied.notices)
        });
        let (whole, companion) = replaced.with_context(|| target.location.to_string())?;
        if let Some(companion) = companion {
            disk::write(&self.companion_output(&companion.name, output)?, &companion.bytes)?;
        }
        disk::write(output, &whole)?;
        applied.notices.iter().for_each(terminal::warn);
        match &applied.changes[..] {
            // The output is a pipe, which may be standard output itself.
            _ if !output.is_file() => {}
            [] => terminal::print("nothing changed\n")?,
            changes => terminal::print(lines(changes))?,
        }
        Ok(loaded)
    }

    /// Where the companion file `name` goes when the input is written to `output`.
    fn companion_output(&self, name: &str, output: &Path) -> Result<PathBuf> {
        let is_renamed = output.file_name() != self.path.file_name();
        let advice = format!("{name} is written too, so give the output the input's name, in any folder");
        ensure!(!is_renamed, Usage(printable(&advice)));
        Ok(output.with_file_name(name))
    }

    /// The file that a dump was made from.
    fn source_of(&self, header: &Header) -> Result<Found<'_>> {
        let mut found = self.find(|file| match file.content {
            Content::Valid(interpreter, bytes) => header.is_of(interpreter, bytes),
            _ => file.trail.names().is_empty(),
        });
        // Several members may have the same content. One that is loose has no member's name to go by.
        if found.len() > 1 || found.first().is_some_and(|file| file.member().is_some() && header.member.is_some()) {
            found.retain(|file| file.member() == header.member);
        }
        ensure!(found.len() < 2, Usage("several members have its name and its content; pick one with --member".into()));
        found.pop().with_context(|| {
            format!("it is the dump of another file, or of {} before that changed; dump it again", self.path.display())
        })
    }
}

impl<'i> Found<'i> {
    /// Its interpreter and its bytes, unless it cannot be read.
    pub fn valid(&self) -> Result<(&'i Interpreter, &[u8])> {
        match &self.content {
            Ok((interpreter, bytes)) => Ok((interpreter, bytes)),
            Err(error) => bail!("{}: {}", self.location, printable(&error.to_string())),
        }
    }

    /// Its names in the containers around it, if it has any.
    pub fn member(&self) -> Option<String> {
        (!self.location.members.is_empty()).then(|| self.location.members.join("/"))
    }
}

/// A mistake in a dump, as an error that editors can jump to.
fn located(dump: &Path, Mistake { line, message }: Mistake) -> anyhow::Error {
    anyhow!("{}:{line}: {}", dump.display(), printable(&message))
}

/// The name of the format of a dump.
pub fn format_of(dump: &Path) -> Result<String> {
    ensure!(dump.is_file(), Usage(format!("there is no file {}", dump.display())));
    let saved = disk::read(dump)?;
    let header = yaml::decode(&saved).and_then(|text| Header::read(&text));
    header.map(|header| header.format).map_err(|mistake| located(dump, mistake))
}

/// The file that a dump refers to. A dump may come from somebody else, so it reaches nothing outside its own folder.
fn beside(dump: &Path, path: &str) -> Result<PathBuf> {
    let folder = std::path::absolute(dump)?.with_file_name(".").canonicalize()?;
    let file = folder.join(path.replace('\\', "/")).canonicalize()?;
    ensure!(file.starts_with(folder) && file.is_file(), "it must be a file in or below the folder of the dump");
    Ok(file)
}

/// Whether `wanted` is the end of a member's names, with or without extensions, in any case. A `#` and a number may follow.
fn has_name(names: &[String], wanted: &str) -> bool {
    let plain = |name: &str| format!("/{}", name.to_lowercase().replace('\\', "/"));
    let wanted = plain(
        wanted.rsplit_once('#').filter(|(_, number)| number.parse::<usize>().is_ok()).map_or(wanted, |(name, _)| name),
    );
    let name = plain(&names.join("/"));
    let last_step = name.rfind('/').unwrap_or(0);
    let mut ends = name.match_indices('.').map(|(at, _)| at).filter(|at| *at > last_step).chain([name.len()]);
    !names.is_empty() && ends.any(|end| name[..end].ends_with(&wanted))
}

fn listing(files: &[Found]) -> String {
    let names = files.iter().filter_map(Found::member).map(|name| format!("  {name}"));
    let more = (files.len() > LISTED).then(|| format!("  and {} more", files.len() - LISTED));
    if files.is_empty() { String::new() } else { format!(":\n{}", lines(names.take(LISTED).chain(more))) }
}
