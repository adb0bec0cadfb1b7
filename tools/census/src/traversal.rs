//! Finding every file of a known format: on disk, and inside other files.

use std::panic::{AssertUnwindSafe, catch_unwind};
use std::sync::atomic::{AtomicUsize, Ordering};

use layoutc_interpreter::{Interpreter, Reader, Stored, View};
use layoutc_runtime::{Codec, DECODED_LIMIT, Error, ErrorKind, Packed, Result, TextView};
use layoutc_spec::{Format, LinkId};
use rayon::prelude::*;

use crate::{Corpus, Entry, Location, Set, Unread, join_path, thousands};

/// How far into files a [`Traversal`] looks.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Limits {
    /// The most bytes that one payload may decode to.
    pub decoded: u64,
    /// The most files that may lie around one.
    pub depth: usize,
}

impl Default for Limits {
    fn default() -> Self {
        Self { decoded: DECODED_LIMIT, depth: 8 }
    }
}

/// All that is inside one file on disk may add up to this many times its size, and twice [`Limits::decoded`] more.
const EXPANSION: u64 = 16_384;
/// In that sum a member counts as this many bytes at least, which bounds their number too.
const SMALLEST_MEMBER: u64 = 4096;

/// Tells files by their content, and looks inside those that hold others.
pub struct Traversal {
    /// Those with the longest magic come first.
    interpreters: Vec<Interpreter>,
    /// How far it looks.
    pub limits: Limits,
    /// Each valid file is met with its survey and its records.
    surveys: bool,
}

/// One file or member.
pub struct Met<'m, 'a> {
    /// The set of the file on disk.
    pub set: &'m Set,
    /// What it is.
    pub content: Content<'a>,
    pub(crate) trail: &'m Trail<'m>,
    pub(crate) reader: Option<&'m Reader<'a>>,
    pub(crate) stored: Option<&'m Stored<'a>>,
}

/// What a file turned out to be.
#[derive(Clone, Debug)]
pub enum Content<'a> {
    /// A valid file of this format.
    Valid(&'a Format, &'a [u8]),
    /// It has the magic of this format, which refuses it.
    Refused(&'a Format, &'a [u8], Error),
    /// It is of no known format, or its bytes could not be had.
    Unread(Unread),
}

impl Met<'_, '_> {
    /// Which file it is.
    pub fn location(&self) -> Location {
        self.trail.location()
    }

    /// How many files lie around it.
    pub fn depth(&self) -> usize {
        self.trail.depth
    }
}

/// The way to a file, which becomes text only when somebody asks.
pub(crate) struct Trail<'t> {
    outer: Option<&'t Trail<'t>>,
    name: Name<'t>,
    depth: usize,
}

enum Name<'t> {
    File(&'t str),
    Stored(TextView<'t>),
    Path(String),
    /// The only thing in its envelope needs no name.
    Alone,
}

impl Trail<'_> {
    pub fn location(&self) -> Location {
        let mut location = self.outer.map(Self::location).unwrap_or_default();
        match &self.name {
            Name::File(name) => location.file = (*name).into(),
            Name::Stored(name) => location.members.push(name.to_str().chars().take(1024).collect()),
            Name::Path(path) => location.members.push(path.clone()),
            Name::Alone => {}
        }
        location
    }
}

struct Member<'a> {
    name: Name<'a>,
    packed: Packed<&'a [u8]>,
}

/// What stays the same for everything inside one file on disk.
struct Job<'j, V> {
    traversal: &'j Traversal,
    set: &'j Set,
    visit: &'j V,
}

impl Traversal {
    /// Looks for these formats. One that has no magic cannot be told by content: if it is the only format it
    /// takes every file, and otherwise none.
    pub fn new(formats: &[Format]) -> Self {
        let holds_files = |format: &Format| format.links().any(|(_, link)| link.holds_file);
        let is_alone = |format: &Format| formats.iter().all(|other| other.name == format.name || holds_files(other));
        let told = formats.par_iter().filter(|format| format.magic().is_some() || is_alone(format));
        let mut interpreters: Vec<_> = told.cloned().map(Interpreter::new).collect();
        interpreters.sort_by_key(|it| std::cmp::Reverse(it.plan().magic.as_ref().map(|magic| magic.bytes.len())));
        Self { interpreters, limits: Limits::default(), surveys: false }
    }

    pub(crate) fn surveying(self) -> Self {
        Self { surveys: true, ..self }
    }

    /// The interpreter of each format that it looks for.
    pub fn interpreters(&self) -> &[Interpreter] {
        &self.interpreters
    }

    /// The interpreters of the formats whose magic a file has, likeliest first.
    pub fn candidates(&self, bytes: &[u8]) -> impl Iterator<Item = &Interpreter> {
        self.interpreters.iter().filter(|interpreter| interpreter.is_match(bytes))
    }

    /// Visits each file of a corpus and each member of one, on all of rayon's threads and in no fixed order. If
    /// `visit` panics, it is called once more, with that as the file's error. `done` hears of each file on disk.
    pub fn corpus(&self, corpus: &Corpus, visit: impl Fn(Met) + Sync, done: impl Fn(&Entry) + Sync) {
        let magics = self.interpreters.iter().filter_map(|interpreter| interpreter.plan().magic.as_ref());
        let head = magics.map(|magic| magic.offset + magic.bytes.len()).fold(64, usize::max);
        let next = AtomicUsize::new(0);
        // Each thread takes a file only when it has none, so memory follows the number of threads. One that
        // finds no more helps the others with their members.
        rayon::broadcast(|_| {
            let mut buffer = Vec::new();
            while let Some(entry) = corpus.entries.get(next.fetch_add(1, Ordering::Relaxed)) {
                let bytes = entry.read(&mut buffer, head, |head| self.candidates(head).next().is_some());
                self.outermost(&entry.set, &entry.name, bytes, &visit);
                done(entry);
            }
        });
    }

    /// Visits a file in memory and each member of it.
    pub fn bytes(&self, set: &Set, name: &str, bytes: &[u8], visit: impl Fn(Met) + Sync) {
        self.outermost(set, name, Ok(bytes), &visit);
    }

    fn outermost(&self, set: &Set, name: &str, bytes: Result<&[u8], Unread>, visit: &(impl Fn(Met) + Sync)) {
        let (job, trail) =
            (Job { traversal: self, set, visit }, Trail { outer: None, name: Name::File(name), depth: 0 });
        job.guarded(&trail, || {
            let bytes = bytes?;
            job.file(
                &trail,
                bytes,
                (bytes.len() as u64 * EXPANSION).saturating_add(self.limits.decoded.saturating_mul(2)),
            )
        });
    }
}

impl<V: Fn(Met) + Sync> Job<'_, V> {
    /// Makes whatever goes wrong in `work` the error of one file.
    fn guarded(&self, trail: &Trail, work: impl FnOnce() -> Result<(), Unread>) {
        let outcome = catch_unwind(AssertUnwindSafe(work)).unwrap_or_else(|panic| {
            let message = panic.downcast_ref::<String>().map(String::as_str).or(panic.downcast_ref().copied());
            Err(Unread::Failed(format!("reading it caused a panic: {}", message.unwrap_or("no message"))))
        });
        if let Err(unread) = outcome {
            (self.visit)(Met { set: self.set, content: Content::Unread(unread), trail, reader: None, stored: None });
        }
    }

    /// Visits a file and its members, which may add up to `allowance` bytes.
    fn file(&self, trail: &Trail, bytes: &[u8], allowance: u64) -> Result<(), Unread> {
        for interpreter in self.traversal.candidates(bytes) {
            let reader = Reader::open(interpreter, bytes);
            let read = reader.as_ref().map_err(Clone::clone).and_then(|reader| self.read(reader));
            let (content, stored, members) = match read {
                Ok((stored, members)) => (Content::Valid(interpreter.format(), bytes), stored, members),
                Err(error) if error.kind() == ErrorKind::OtherFormat => continue,
                Err(error) => (Content::Refused(interpreter.format(), bytes, error), None, Vec::new()),
            };
            (self.visit)(Met { set: self.set, content, trail, reader: reader.as_ref().ok(), stored: stored.as_ref() });
            drop((reader, stored));
            // Members that share their bytes could multiply at each level, so they get only the part for this size.
            let is_shared = members.iter().map(|member| member.packed.stored().len()).sum::<usize>() > bytes.len();
            let most = if is_shared { bytes.len() as u64 * EXPANSION } else { u64::MAX };
            return self.members(trail, members, allowance.min(most));
        }
        Err(Unread::Unknown)
    }

    /// Validates a file, and gives its records, if it is to be surveyed, and the files that it holds.
    fn read<'a>(&self, reader: &Reader<'a>) -> Result<(Option<Stored<'a>>, Vec<Member<'a>>)> {
        let holders = Vec::from_iter(reader.format.links().filter(|(_, link)| link.holds_file).map(|(id, _)| id));
        let mut stored = Stored::new(reader);
        match (self.traversal.surveys, holders.is_empty()) {
            (true, _) => reader.validate_and_survey(&mut stored)?,
            (false, false) => reader.validate(&mut stored)?,
            (false, true) => reader.validate(&mut ())?,
        }
        let members = members(reader, &stored, &holders);
        Ok((self.traversal.surveys.then_some(stored), members))
    }

    fn members(&self, outer: &Trail, members: Vec<Member>, allowance: u64) -> Result<(), Unread> {
        let Limits { decoded, depth } = self.traversal.limits;
        if members.is_empty() {
            return Ok(());
        }
        if outer.depth >= depth {
            return Err(Unread::Failed(format!("its members are nested deeper than the limit of {depth}")));
        }
        // Shares are fixed beforehand, so that what is refused does not depend on which thread comes first.
        let weight = |member: &Member| member.packed.stored().len() as u128 + 64;
        let total: u128 = members.iter().map(weight).sum();
        let left = allowance.checked_sub(members.len() as u64 * SMALLEST_MEMBER).ok_or_else(too_much)?;
        members.into_par_iter().for_each(|member| {
            let share = (u128::from(left) * weight(&member) / total) as u64;
            let (packed, trail) =
                (member.packed, Trail { outer: Some(outer), name: member.name, depth: outer.depth + 1 });
            self.guarded(&trail, || {
                let stated = packed.decoded_len().filter(|size| packed.codec() != Codec::Stored && *size <= decoded);
                let limit = if packed.decoded_len().is_some() { decoded } else { decoded.min(share) };
                stated.map_or(Some(0), |size| share.checked_sub(size)).ok_or_else(too_much)?;
                let bytes = packed.into_content(limit).map_err(|error| Unread::Failed(error.to_string()))?;
                self.file(&trail, &bytes, share.checked_sub(bytes.len() as u64).ok_or_else(too_much)?)
            });
        });
        Ok(())
    }
}

fn too_much() -> Unread {
    Unread::Failed(format!("what the file holds expands to over {} times its size", thousands(EXPANSION)))
}

/// The files that a valid one holds in these links. Those in a pool go by the first link that leads to them.
fn members<'a>(reader: &Reader<'a>, stored: &Stored<'a>, holders: &[LinkId]) -> Vec<Member<'a>> {
    let mut members = Vec::new();
    for &id in holders {
        let link = &reader.format[id];
        for (number, record) in stored.records(id.record).iter().enumerate() {
            if reader.window(id, record).is_absent() {
                continue;
            }
            let name = match link.named_by.map(|name| reader.link(name, record)) {
                Some(View::Text(name)) if !name.is_empty() => Name::Stored(name),
                _ if id.record == reader.format.root && holders.len() == 1 => Name::Alone,
                _ => Name::Path(join_path(&stored.path(reader, id.record, number), &link.name)),
            };
            members.push(Member { name, packed: reader.packed(id, record) });
        }
    }
    members
}
