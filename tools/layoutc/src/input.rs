//! One file on the command line, and the files inside it.

use std::borrow::Cow;
use std::path::{Path, PathBuf};
use std::sync::Mutex;

use anyhow::{Context, Result, bail, ensure};
use layoutc_census::{Location, Traversal};
use layoutc_files::terminal::{Usage, lines};
use layoutc_files::{disk, read_beside};
use layoutc_interpreter::container::{Content, File, Limits, Member, Name, Trail, Visitor, Walker};
use layoutc_interpreter::dump::Header;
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
    pub walker: Walker,
}

/// How far a search looks into the input.
#[derive(Clone, Copy, PartialEq)]
enum Reach {
    Envelopes,
    Everything,
}

/// Calls a function for each file within a reach.
struct Search<F>(Reach, Mutex<F>);

impl<F: FnMut(File) + Send> Visitor for Search<F> {
    fn visit(&self, file: File) {
        self.1.visit(file);
    }

    fn for_each(&self, members: &[Member], work: &(dyn Fn(&Member) + Sync)) {
        members.iter().filter(|it| self.0 == Reach::Everything || matches!(it.name, Name::Alone)).for_each(work);
    }
}

/// The input, or a file inside it.
pub struct Found<'i> {
    pub location: Location,
    pub route: Vec<usize>,
    /// Its own name, as [`Trail::file_name`] gives it.
    pub file_name: String,
    /// Its interpreter and its bytes, or why it cannot be read.
    content: Result<(&'i Interpreter, Cow<'i, [u8]>), Error>,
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
    fn find(&self, reach: Reach, wanted: impl Fn(&File) -> bool + Sync) -> Vec<Found<'_>> {
        let mut found = Vec::new();
        let note = |file: File| {
            let content = match &file.content {
                _ if !wanted(&file) => return,
                Content::Unknown(_) => return,
                Content::Valid(interpreter, bytes) => {
                    let interpreter = self.walker.interpreter(&interpreter.format().name).expect("the walker has it");
                    Ok((interpreter, if file.trail.depth == 0 { self.bytes[..].into() } else { bytes.to_vec().into() }))
                }
                Content::Refused(.., error) | Content::Failed(error) | Content::Unopened(error) => Err(error.clone()),
            };
            let trail = file.trail;
            found.push(Found { location: trail.into(), route: trail.route(), file_name: trail.file_name(), content });
        };
        self.with_trail(|trail| self.walker.walk_from(trail, &self.bytes, &Search(reach, Mutex::new(note))));
        found
    }

    /// Calls `work` with the input's trail, from which an index finds its companion file.
    pub fn with_trail<T>(&self, work: impl FnOnce(&Trail) -> T) -> T {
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
        let reach = if member.or(format).is_some() { Reach::Everything } else { Reach::Envelopes };
        let mut found = self.find(reach, is_wanted);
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
                let all = self.find(Reach::Everything, |file| !file.trail.names().is_empty());
                bail!(Usage(format!("{path} has no member of a known format called {wanted:?}{}", listing(&all))))
            }
            (count, _) => bail!(Usage(format!(
                "{count} members of {path} fit; give --member more of the name, or add #1, #2 and so on to it{}",
                listing(&found)
            ))),
        }
    }

    /// The file that a dump was made from.
    pub fn source_of(&self, header: &Header) -> Result<Found<'_>> {
        let is_wanted = |file: &File| match file.content {
            Content::Valid(interpreter, bytes) => header.is_of(interpreter, bytes),
            _ => file.trail.names().is_empty(),
        };
        let mut found = if header.member.is_none() { self.find(Reach::Envelopes, is_wanted) } else { Vec::new() };
        if found.is_empty() {
            found = self.find(Reach::Everything, is_wanted);
        }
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
