//! Telling the format of a file, and visiting everything inside it.

use std::panic::{AssertUnwindSafe, catch_unwind};
use std::sync::{Mutex, OnceLock, PoisonError};

use layoutc_runtime::{Codec, DECODED_LIMIT, Error, ErrorKind, Grouped, Packed, Result};
use layoutc_spec::{Format, LazyFormat, LinkId, Signature};

use super::companion::Siblings;
use super::formats::Formats;
use super::member::add_companion_members;
use super::{Companion, Holder, Member, Name, Trail, members};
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

impl Limits {
    /// Refuses the members of a file of `len` bytes if they would expand to more than a walk allows. Members that share
    /// their bytes could fill any disk.
    ///
    /// # Errors
    /// If they would.
    pub fn check_expansion<'p>(self, len: usize, members: impl Iterator<Item = Packed<&'p [u8]>>) -> Result<()> {
        let mut stored = 0;
        let mut decoded = 0_u64;
        for member in members {
            let size = member.stored().len() as u64;
            stored += size;
            let most =
                if member.codec() == Codec::Stored { size } else { member.decoded_len().unwrap_or(size * EXPANSION) };
            decoded = decoded.saturating_add(most.min(self.decoded.max(size)));
        }
        let spare = if stored > len as u64 { 0 } else { self.decoded.saturating_mul(2) };
        if decoded > spare.saturating_add(len as u64 * EXPANSION) { Err(too_much()) } else { Ok(()) }
    }
}

/// Tells the formats of files, and looks inside those that hold others.
pub struct Walker {
    formats: Formats,
    /// A format with no magic that takes the outermost file, or what its envelopes hold, whatever that is called.
    pub assumed: Option<String>,
    /// How far it looks.
    pub limits: Limits,
    /// Whether each valid file is surveyed, and comes with its [`File::stored`].
    pub surveys: bool,
    /// Whether a container is visited after its members, and comes with its [`File::streams`].
    pub checks_streams: bool,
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
    /// The members whose zlib streams were decoded, if [`Walker::checks_streams`] is set.
    pub streams: &'f [Stream],
    /// It is an index whose companion file is not there, so the members in that are not visited.
    pub lacks_companion: bool,
}

/// A container with nothing but envelopes around it.
pub struct Opened<'o, 'a> {
    /// Where it is.
    pub trail: &'o Trail<'o>,
    /// Its reader.
    pub reader: &'o Reader<'a>,
    /// Its companion file, if it has one and that was found.
    pub companion: Option<&'a Companion<'a>>,
    /// What it holds, if it is an envelope itself.
    pub content: Option<&'a [u8]>,
}

/// A zlib stream that could be decoded.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Stream {
    /// The link that holds it.
    pub link: LinkId,
    /// The position of the link's record in [`Stored::records`].
    pub record: usize,
    /// Whether its trailer is as zlib writes it.
    pub is_sound: bool,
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
    /// Hears of each file, and of a container before its members unless [`Walker::checks_streams`] is set.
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
    pub fn new(interpreters: Vec<Interpreter>) -> Self {
        Self::of(Formats::new(interpreters.into_iter().map(Into::into).collect()))
    }

    /// The same for formats that are loaded and compiled only when a file of theirs is met.
    pub fn lazy(formats: impl IntoIterator<Item = LazyFormat>) -> Self {
        Self::of(Formats::new(formats.into_iter().map(Into::into).collect()))
    }

    fn of(formats: Formats) -> Self {
        Self { formats, assumed: None, limits: Limits::default(), surveys: false, checks_streams: false }
    }

    /// The formats that it looks for.
    pub fn signatures(&self) -> impl Iterator<Item = &Signature> {
        self.formats.all().iter().map(|known| &known.signature)
    }

    /// The interpreter of the format of this name, if it looks for that.
    pub fn interpreter(&self, name: &str) -> Option<&Interpreter> {
        self.formats.all().iter().find(|known| known.signature.name == name).map(|known| &*known.interpreter)
    }

    /// How many of a file's first bytes [`candidates`](Self::candidates) needs.
    pub fn head_len(&self) -> usize {
        let magics = self.signatures().filter_map(|signature| signature.magic.as_ref());
        magics.map(|(offset, bytes)| offset + bytes.len()).fold(1, usize::max)
    }

    /// The interpreters of the formats that a file may be of, likeliest first.
    ///
    /// Those whose magic it has come first, then the one that its container holds, then those that its name fits.
    pub fn candidates(&self, trail: &Trail, bytes: &[u8]) -> impl Iterator<Item = &Interpreter> + use<'_> {
        self.formats.fitting(trail, bytes, self.assumed.as_deref()).into_iter().map(|known| &*known.interpreter)
    }

    /// Whether a file has any [`candidates`](Self::candidates). This loads none of them.
    pub fn knows(&self, trail: &Trail, bytes: &[u8]) -> bool {
        !self.formats.fitting(trail, bytes, self.assumed.as_deref()).is_empty()
    }

    /// Calls `work` with the innermost container that has nothing but envelopes around it, which may be the file itself.
    /// No member of a binder is decoded. `None` if the file is no container.
    ///
    /// # Errors
    /// If that container, an envelope around it or its companion file cannot be read.
    pub fn in_envelopes<T>(&self, trail: &Trail, bytes: &[u8], work: &mut dyn FnMut(Opened) -> T) -> Result<Option<T>> {
        let Some((reader, stored)) = self.read_container(trail, bytes)? else { return Ok(None) };
        let members = members(&reader, &stored);
        let mut decoded = None;
        if let [member @ Member { name: Name::Alone, .. }] = &members[..] {
            self.check_depth(trail)?;
            let content = member.packed.into_content(self.limits.decoded)?;
            let siblings = Siblings::new(reader.format, &members);
            if let Some(done) = self.in_envelopes(&trail.enter(&siblings, member), &content, work)? {
                return Ok(Some(done));
            }
            decoded = Some(content);
        }
        drop((members, stored));
        let companion = trail.companion(reader.format, self.limits.decoded)?;
        let reader = reader.interpreter.read(bytes)?;
        Ok(Some(work(Opened { trail, reader: &reader, companion: companion.as_ref(), content: decoded.as_deref() })))
    }

    /// Validates a file if it is a container.
    pub(super) fn read_container<'a>(
        &'a self,
        trail: &Trail,
        file: &'a [u8],
    ) -> Result<Option<(Reader<'a>, Stored<'a>)>> {
        let fitting = self.formats.fitting(trail, file, self.assumed.as_deref());
        if !fitting.iter().any(|known| known.signature.is_container) {
            return Ok(None);
        }
        for known in fitting {
            let read = Reader::open(&known.interpreter, file).and_then(|reader| {
                let mut stored = Stored::new(&reader);
                reader.validate(&mut stored).map(|()| (reader, stored))
            });
            match read {
                Err(error) if error.kind() == ErrorKind::OtherFormat => {}
                _ if !known.signature.is_container => break,
                read => return read.map(Some),
            }
        }
        Ok(None)
    }

    fn check_depth(&self, container: &Trail) -> Result<()> {
        let depth = self.limits.depth;
        let too_deep = || Error::new(ErrorKind::Limit, format_args!("containers are nested more than {depth} deep"));
        if container.depth < depth { Ok(()) } else { Err(too_deep()) }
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
        for known in self.formats.fitting(trail, bytes, self.assumed.as_deref()) {
            let interpreter = &*known.interpreter;
            let companion = trail.companion(interpreter.format(), self.limits.decoded.min(allowance));
            let data = companion.as_ref().ok().and_then(|found| found.as_ref()).map(|found| &*found.bytes);
            let reader = Reader::open(interpreter, bytes);
            let is_container = known.signature.is_container;
            let read = reader.as_ref().map_err(Clone::clone).and_then(|reader| self.read(reader, is_container, data));
            let (content, stored, members) = match read {
                Ok((stored, members)) => {
                    (Content::Valid(interpreter, bytes), stored, companion.as_ref().map_err(Clone::clone).and(members))
                }
                Err(error) if error.kind() == ErrorKind::OtherFormat => continue,
                Err(error) => (Content::Refused(interpreter, bytes, error), None, Ok(Vec::new())),
            };
            let lacks_companion = interpreter.format().companion.is_some() && matches!(companion, Ok(None));
            let mut visit = Some(move |streams: &[Stream]| {
                let (reader, stored) = (reader.as_ref().ok(), stored.as_ref());
                visitor.visit(File { trail, content, reader, stored, streams, lacks_companion });
            });
            visit.take_if(|_| !self.checks_streams).into_iter().for_each(|visit| visit(&[]));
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
            visit.into_iter().for_each(|visit| visit(opened.as_deref().unwrap_or_default()));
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
        is_container: bool,
        companion: Option<&'a [u8]>,
    ) -> Result<(Option<Stored<'a>>, Result<Vec<Member<'a>>>)> {
        let mut stored = Stored::new(reader);
        match (self.surveys, is_container) {
            (true, _) => reader.validate_and_survey(&mut stored)?,
            (false, true) => reader.validate(&mut stored)?,
            (false, false) => reader.validate(&mut ())?,
        }
        let mut members = if is_container { members(reader, &stored) } else { Vec::new() };
        let added = companion.map_or(Ok(()), |data| add_companion_members(&mut members, reader, &stored, data, false));
        Ok((self.surveys.then_some(stored), added.map(|()| members)))
    }

    /// Decodes and visits the members of a container, and gives its [`File::streams`].
    fn open(&self, outer: &Trail, siblings: &Siblings, allowance: u64, visitor: &dyn Visitor) -> Result<Vec<Stream>> {
        let members = siblings.members;
        let decoded = self.limits.decoded;
        if members.is_empty() {
            return Ok(Vec::new());
        }
        self.check_depth(outer)?;
        let streams = Vec::from_iter(members.iter().filter(|_| self.checks_streams).map(|_| OnceLock::new()));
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
                if let (Some(stream), Holder::Own(link)) = (streams.get(member.position), member.link)
                    && packed.is_zlib_stream()
                {
                    _ = stream.set(Stream { link, record: member.record, is_sound: packed.is_sound_stream(&bytes) });
                }
                self.file(&trail, &bytes, share.checked_sub(bytes.len() as u64).ok_or_else(too_much)?, visitor);
                Ok(())
            });
        });
        Ok(streams.into_iter().filter_map(OnceLock::into_inner).collect())
    }
}

/// Whether files of a format hold other files.
pub fn is_container(format: &Format) -> bool {
    Signature::of(format).is_container
}

impl<'f, 'a> File<'f, 'a> {
    fn bare(trail: &'f Trail<'f>, content: Content<'a>) -> Self {
        Self { trail, content, reader: None, stored: None, streams: &[], lacks_companion: false }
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
