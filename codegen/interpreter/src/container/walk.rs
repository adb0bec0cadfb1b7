//! Telling the format of a file, and visiting everything inside it.

use std::cell::LazyCell;
use std::cmp::Reverse;
use std::panic::{AssertUnwindSafe, catch_unwind};
use std::sync::{Mutex, PoisonError};

use layoutc_runtime::{Codec, DECODED_LIMIT, Error, ErrorKind, Grouped, Result};
use layoutc_spec::Format;

use super::companion::Siblings;
use super::member::add_companion_members;
use super::{Member, Trail, members};
use crate::{Interpreter, Reader, Stored};

/// All that is inside one file may add up to this many times its size, and twice [`Limits::decoded`] more.
const EXPANSION: u64 = 16_384;
/// In that sum a member counts as this many bytes at least, which bounds their number too.
const SMALLEST_MEMBER: u64 = 4096;

/// How far into files a [`Walker`] looks.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Limits {
    /// The most bytes that one payload may decode to.
    pub decoded: u64,
    /// The most containers that may lie around a file.
    pub depth: usize,
}

impl Default for Limits {
    fn default() -> Self {
        Self { decoded: DECODED_LIMIT, depth: 8 }
    }
}

/// Tells the formats of files, and looks inside those that hold others.
pub struct Walker {
    /// Those with the longest magic come first, and those with none last.
    interpreters: Vec<Interpreter>,
    /// The position of the one that takes every file that no other does.
    fallback: Option<usize>,
    /// A format with no magic that takes the outermost file, or what its envelopes hold, whatever that is called.
    pub assumed: Option<String>,
    /// How far it looks.
    pub limits: Limits,
    /// Whether each valid file is surveyed, and comes with its [`File::stored`].
    pub surveys: bool,
}

/// One file or member that a walk has come to.
pub struct File<'f, 'a> {
    /// Where it is.
    pub trail: &'f Trail<'f>,
    /// What it is.
    pub content: Content<'a>,
    /// Its reader. That of a refused file only tells why.
    pub reader: Option<&'f Reader<'a>>,
    /// Its records, if it is valid and [`Walker::surveys`] is set.
    pub stored: Option<&'f Stored<'a>>,
}

/// What a file turned out to be.
#[derive(Clone)]
pub enum Content<'a> {
    /// A valid file of this interpreter's format.
    Valid(&'a Interpreter, &'a [u8]),
    /// It has the magic or the name of this format, which refuses it.
    Refused(&'a Interpreter, &'a [u8], Error),
    /// It is of no known format.
    Unknown(&'a [u8]),
    /// Its bytes cannot be decoded, or visiting it caused a panic.
    Failed(Error),
    /// A container that was just visited as valid, and whose members are past the limits or not in its companion.
    Unopened(Error),
}

/// What a walk calls. A closure will do for one that runs on a single thread.
pub trait Visitor: Sync {
    /// Hears of each file, and of a container before its members.
    fn visit(&self, file: File);

    /// Does `work` for each member of one container. By default that is in order; a visitor may use threads.
    fn for_each(&self, members: &[Member], work: &(dyn Fn(&Member) + Sync)) {
        members.iter().for_each(work);
    }

    /// Is asked before a member is decoded.
    ///
    /// # Errors
    /// To have the member visited as [`Content::Failed`] instead.
    fn may_decode(&self, _trail: &Trail, _member: &Member) -> Result<()> {
        Ok(())
    }
}

impl<F: FnMut(File) + Send> Visitor for Mutex<F> {
    fn visit(&self, file: File) {
        self.lock().unwrap_or_else(PoisonError::into_inner)(file);
    }
}

impl Walker {
    /// Looks for the formats of these interpreters. Of two with the same magic, the first is tried first.
    ///
    /// A format with no magic and no file names takes every file that is left, if all the others are containers.
    pub fn new(mut interpreters: Vec<Interpreter>) -> Self {
        interpreters.sort_by_key(|it| Reverse(it.plan().magic.as_ref().map(|magic| magic.bytes.len())));
        let is_alone = |format: &Format| {
            interpreters.iter().map(Interpreter::format).all(|other| other.name == format.name || is_container(other))
        };
        let fallback = interpreters
            .iter()
            .position(|it| it.plan().magic.is_none() && it.format().file_names.is_empty() && is_alone(it.format()));
        Self { interpreters, fallback, assumed: None, limits: Limits::default(), surveys: false }
    }

    /// The interpreter of each format that it looks for.
    pub fn interpreters(&self) -> &[Interpreter] {
        &self.interpreters
    }

    /// How many of a file's first bytes [`candidates`](Self::candidates) needs.
    pub fn head_len(&self) -> usize {
        let magics = self.interpreters.iter().filter_map(|interpreter| interpreter.plan().magic.as_ref());
        magics.map(|magic| magic.offset + magic.bytes.len()).fold(1, usize::max)
    }

    /// The interpreters of the formats that a file may be of, likeliest first.
    ///
    /// Those whose magic it has come first, then the one that its container holds, then those that its name fits.
    pub fn candidates(&self, trail: &Trail, bytes: &[u8]) -> Vec<&Interpreter> {
        let name = LazyCell::new(|| trail.file_name());
        let has_names = |it: &Interpreter| !it.format().file_names.is_empty();
        let fits_name = |it: &Interpreter| has_names(it) && it.format().matches_name(&name);
        let magic_len = |it: &Interpreter| it.plan().magic.as_ref().map(|magic| magic.bytes.len());
        let mut candidates =
            Vec::from_iter(self.interpreters.iter().filter(|it| magic_len(it).is_some() && it.is_match(bytes)));
        candidates.sort_by_key(|it| (Reverse(magic_len(it)), !fits_name(it), has_names(it)));

        let bare = || self.interpreters.iter().filter(|it| magic_len(it).is_none());
        let called = |name: Option<&str>| bare().find(|it| name == Some(&it.format().name));
        candidates.extend(called(trail.held_format()));
        candidates.extend(bare().filter(|it| fits_name(it)));
        candidates.extend(called(self.assumed.as_deref().filter(|_| trail.in_binder().is_none())));
        candidates.extend(self.fallback.map(|position| &self.interpreters[position]));
        candidates
    }

    /// Visits a file and each file inside it, in order.
    pub fn walk(&self, name: &str, bytes: &[u8], visit: impl FnMut(File) + Send) {
        self.walk_with(name, bytes, &Mutex::new(visit));
    }

    /// The same, with a visitor that decides how the work is done.
    pub fn walk_with(&self, name: &str, bytes: &[u8], visitor: &dyn Visitor) {
        self.walk_from(&Trail::outermost(name), bytes, visitor);
    }

    /// The same, from a trail that may know what lies [beside](Trail::with_beside) the file.
    pub fn walk_from(&self, trail: &Trail, bytes: &[u8], visitor: &dyn Visitor) {
        let allowance = (bytes.len() as u64 * EXPANSION).saturating_add(self.limits.decoded.saturating_mul(2));
        guarded(trail, visitor, || {
            self.file(trail, bytes, allowance, visitor);
            Ok(())
        });
    }

    /// Visits a file and its members, which may add up to `allowance` bytes.
    fn file(&self, trail: &Trail, bytes: &[u8], allowance: u64, visitor: &dyn Visitor) {
        for interpreter in self.candidates(trail, bytes) {
            let companion = trail.companion(interpreter.format(), self.limits.decoded.min(allowance));
            let data = companion.as_ref().ok().and_then(|found| found.as_ref()).map(|found| &*found.bytes);
            let reader = Reader::open(interpreter, bytes);
            let read = reader.as_ref().map_err(Clone::clone).and_then(|reader| self.read(reader, data));
            let (content, stored, members) = match read {
                Ok((stored, members)) => {
                    (Content::Valid(interpreter, bytes), stored, companion.as_ref().map_err(Clone::clone).and(members))
                }
                Err(error) if error.kind() == ErrorKind::OtherFormat => continue,
                Err(error) => (Content::Refused(interpreter, bytes, error), None, Ok(Vec::new())),
            };
            visitor.visit(File { trail, content, reader: reader.as_ref().ok(), stored: stored.as_ref() });
            drop((reader, stored));
            let opened = members.and_then(|members| {
                let companion_len = data.map_or(0, <[u8]>::len);
                let len = bytes.len() + companion_len;
                // Members that share their bytes could multiply at each level, so they get only the part for this size.
                let is_shared = members.iter().map(|member| member.packed.stored().len()).sum::<usize>() > len;
                let most = if is_shared { len as u64 * EXPANSION } else { u64::MAX };
                // A companion brings an allowance of its own, but only to an index that is not in a nested binder.
                let is_outermost = trail.in_binder().is_none_or(|(binder, ..)| binder.in_binder().is_none());
                let added = if is_outermost { companion_len as u64 * EXPANSION } else { 0 };
                self.open(
                    trail,
                    &Siblings::new(interpreter.format(), &members),
                    allowance.saturating_add(added).min(most),
                    visitor,
                )
            });
            if let Err(error) = opened {
                visitor.visit(File::bare(trail, Content::Unopened(error)));
            }
            return;
        }
        visitor.visit(File::bare(trail, Content::Unknown(bytes)));
    }

    /// Validates a file, and gives its records, if it is to be surveyed, and the files that it holds.
    fn read<'a>(
        &self,
        reader: &Reader<'a>,
        companion: Option<&'a [u8]>,
    ) -> Result<(Option<Stored<'a>>, Result<Vec<Member<'a>>>)> {
        let mut stored = Stored::new(reader);
        match (self.surveys, is_container(reader.format)) {
            (true, _) => reader.validate_and_survey(&mut stored)?,
            (false, true) => reader.validate(&mut stored)?,
            (false, false) => reader.validate(&mut ())?,
        }
        let mut members = members(reader, &stored);
        let added = companion.map_or(Ok(()), |data| add_companion_members(&mut members, reader, &stored, data, false));
        Ok((self.surveys.then_some(stored), added.map(|()| members)))
    }

    /// Decodes and visits the members of a container.
    fn open(&self, outer: &Trail, siblings: &Siblings, allowance: u64, visitor: &dyn Visitor) -> Result<()> {
        let members = siblings.members;
        let Limits { decoded, depth } = self.limits;
        if members.is_empty() {
            return Ok(());
        }
        if outer.depth >= depth {
            return Err(Error::new(ErrorKind::Limit, format_args!("containers are nested more than {depth} deep")));
        }
        // Shares are fixed beforehand, so that what is refused does not depend on which thread comes first.
        let weight = |member: &Member| member.packed.stored().len() as u128 + 64;
        let total: u128 = members.iter().map(weight).sum();
        let left = allowance.checked_sub(members.len() as u64 * SMALLEST_MEMBER).ok_or_else(too_much)?;
        visitor.for_each(members, &|member| {
            let share = (u128::from(left) * weight(member) / total) as u64;
            let trail = outer.enter(siblings, member);
            guarded(&trail, visitor, || {
                let packed = member.packed;
                let stated = packed.decoded_len().filter(|size| packed.codec() != Codec::Stored && *size <= decoded);
                if stated.is_some_and(|size| size > share) {
                    return Err(too_much());
                }
                visitor.may_decode(&trail, member)?;
                let bytes =
                    packed.into_content(if packed.decoded_len().is_some() { decoded } else { decoded.min(share) })?;
                self.file(&trail, &bytes, share.checked_sub(bytes.len() as u64).ok_or_else(too_much)?, visitor);
                Ok(())
            });
        });
        Ok(())
    }
}

/// Whether files of a format hold other files.
pub fn is_container(format: &Format) -> bool {
    let mut companion_links = format.records.iter().flat_map(|record| &record.companion_links);
    format.links().any(|(_, link)| link.holds_file) || companion_links.any(|link| link.holds_file)
}

impl<'f, 'a> File<'f, 'a> {
    fn bare(trail: &'f Trail<'f>, content: Content<'a>) -> Self {
        Self { trail, content, reader: None, stored: None }
    }
}

/// Makes whatever goes wrong in `work` the error of one file.
fn guarded(trail: &Trail, visitor: &dyn Visitor, work: impl FnOnce() -> Result<()>) {
    let outcome = catch_unwind(AssertUnwindSafe(work)).unwrap_or_else(|panic| {
        let message = panic.downcast_ref::<String>().map(String::as_str).or(panic.downcast_ref().copied());
        let message = message.unwrap_or("no message");
        Err(Error::new(ErrorKind::Invalid, format_args!("reading it caused a panic: {message}")))
    });
    if let Err(error) = outcome {
        visitor.visit(File::bare(trail, Content::Failed(error)));
    }
}

fn too_much() -> Error {
    let message = format!("what the file holds expands to over {} times its size", Grouped(EXPANSION));
    Error::new(ErrorKind::Limit, message)
}
