//! The walk through containers, over the files of a corpus and on all cores.

use std::sync::atomic::{AtomicUsize, Ordering};

pub use layoutc_interpreter::container::Limits;
use layoutc_interpreter::container::{self, File, Member, Stream, Trail, Visitor, Walker};
use layoutc_interpreter::{Reader, Stored};
use layoutc_runtime::{Error, ErrorKind, Packed};
use layoutc_spec::{Codec, Format, LazyFormat};
use rayon::prelude::*;

use crate::{Corpus, Entry, Listing, Location, Set, Unread};

/// Whether decoding a member takes so much memory that its container should decode no other at the same time.
pub fn decodes_to_much(member: Packed<&[u8]>) -> bool {
    member.codec() != Codec::Stored && member.decoded_len().unwrap_or(member.stored().len() as u64) > 64 << 20
}

/// Finds every file of a known format, on disk and inside other files.
pub struct Traversal {
    /// What tells formats and opens containers.
    pub walker: Walker,
}

/// One file or member.
pub struct Met<'m, 'a> {
    /// The set of the file on disk.
    pub set: &'m Set,
    /// What it is.
    pub content: Content<'a>,
    /// The way to it.
    pub trail: &'m Trail<'m>,
    /// Its reader. That of a refused file only tells why.
    pub reader: Option<&'m Reader<'a>>,
    /// Its records, if it is valid and [`Walker::surveys`] is set.
    pub stored: Option<&'m Stored<'a>>,
    /// The members whose zlib streams were decoded, if [`Walker::checks_streams`] is set.
    pub streams: &'m [Stream],
    /// It is an index whose companion file is not there.
    pub lacks_companion: bool,
}

/// What a file turned out to be.
#[derive(Clone, Debug)]
pub enum Content<'a> {
    /// A valid file of this format.
    Valid(&'a Format, &'a [u8]),
    /// It has the magic or the name of this format, which refuses it.
    Refused(&'a Format, &'a [u8], Error),
    /// It is of no known format, or its bytes could not be had.
    Unread(Unread),
}

impl<'m> Met<'m, '_> {
    /// A file whose bytes were not read.
    pub(crate) fn unread(set: &'m Set, trail: &'m Trail<'m>, why: Unread) -> Self {
        Self {
            set,
            content: Content::Unread(why),
            trail,
            reader: None,
            stored: None,
            streams: &[],
            lacks_companion: false,
        }
    }

    /// Which file it is.
    pub fn location(&self) -> Location {
        self.trail.into()
    }

    /// How many files lie around it.
    pub fn depth(&self) -> usize {
        self.trail.depth
    }
}

impl From<&Trail<'_>> for Location {
    fn from(trail: &Trail) -> Self {
        Self { file: trail.file.into(), members: trail.names() }
    }
}

impl Traversal {
    /// Looks for these [`Format`]s or [`LazyFormat`]s, as [`Walker::lazy`] does.
    pub fn new<F: Clone + Into<LazyFormat>>(formats: &[F]) -> Self {
        Self { walker: Walker::lazy(formats.iter().cloned().map(Into::into)) }
    }

    /// Sets how far it looks into files.
    pub fn with_limits(mut self, limits: Limits) -> Self {
        self.walker.limits = limits;
        self
    }

    /// Has each valid file come with its survey and its records.
    pub fn surveying(mut self) -> Self {
        self.walker.surveys = true;
        self
    }

    /// Visits each file of a corpus and each member of one, on all of rayon's threads and in no fixed order. If
    /// `visit` panics, it is called once more, with that as the file's error. `done` hears of each file on disk.
    pub fn corpus(&self, corpus: &Corpus, visit: impl Fn(Met) + Sync, done: impl Fn(&Entry) + Sync) {
        let head_len = self.walker.head_len();
        let next = AtomicUsize::new(0);
        // Each thread takes a file only when it has none, so memory follows the number of threads. One that
        // finds no more helps the others with their members.
        rayon::broadcast(|_| {
            let mut buffer = Vec::new();
            while let Some(entry) = corpus.entries.get(next.fetch_add(1, Ordering::Relaxed)) {
                let beside = |name: &str| layoutc_files::read_beside(&entry.path, name);
                let trail = &Trail::outermost(&entry.name).with_beside(&beside);
                match entry.read(&mut buffer, head_len, |head| self.walker.knows(trail, head)) {
                    Ok(bytes) => self.walker.walk_from(trail, bytes, &InParallel { set: &entry.set, visit: &visit }),
                    Err(unread) => visit(Met::unread(&entry.set, trail, unread)),
                }
                done(entry);
            }
        });
    }

    /// The same for one file of a listing, with its members in order and on this thread.
    pub(crate) fn listed(&self, entry: &Entry, listing: &dyn Listing, visit: impl Fn(Met) + Sync) {
        let beside = |name: &str| {
            let failed = |why| Error::new(ErrorKind::Invalid, format_args!("cannot read {name}: {why}"));
            listing.read(&entry.path.with_file_name(name), u64::MAX).transpose().map_err(failed)
        };
        let trail = &Trail::outermost(&entry.name).with_beside(&beside);
        let visitor = InOrder { listing, inner: InParallel { set: &entry.set, visit: &visit } };
        match entry.read_listed(listing, self.walker.head_len(), |head| self.walker.knows(trail, head)) {
            Ok(bytes) => self.walker.walk_from(trail, &bytes, &visitor),
            Err(unread) => visit(Met::unread(&entry.set, trail, unread)),
        }
    }

    /// Visits a file in memory and each member of it.
    pub fn bytes(&self, set: &Set, name: &str, bytes: &[u8], visit: impl Fn(Met) + Sync) {
        self.walker.walk_with(name, bytes, &InParallel { set, visit });
    }
}

/// Visits the members of a container one after another, as far as a listing lets it.
struct InOrder<'l, V> {
    listing: &'l dyn Listing,
    inner: V,
}

impl<V: Visitor> Visitor for InOrder<'_, V> {
    fn visit(&self, file: File) {
        self.inner.visit(file);
    }

    fn may_decode(&self, _: &Trail, _: &Member) -> layoutc_runtime::Result<()> {
        self.listing.may_read().map_err(|why| Error::new(ErrorKind::Invalid, why))
    }
}

/// Visits the members of a container on rayon's threads.
struct InParallel<'s, V> {
    set: &'s Set,
    visit: V,
}

impl<V: Fn(Met) + Sync> Visitor for InParallel<'_, V> {
    fn visit(&self, File { trail, content, reader, stored, streams, lacks_companion }: File) {
        let content = match content {
            container::Content::Valid(interpreter, bytes) => Content::Valid(interpreter.format(), bytes),
            container::Content::Refused(interpreter, bytes, why) => Content::Refused(interpreter.format(), bytes, why),
            container::Content::Unknown(_) => Content::Unread(Unread::Unknown),
            container::Content::Failed(error) | container::Content::Unopened(error) => {
                Content::Unread(Unread::Failed(error.to_string()))
            }
        };
        (self.visit)(Met { set: self.set, content, trail, reader, stored, streams, lacks_companion });
    }

    fn for_each(&self, members: &[Member], work: &(dyn Fn(&Member) + Sync)) {
        let is_large = |member: &&Member| decodes_to_much(member.packed);
        members.iter().filter(is_large).for_each(work);
        members.par_iter().filter(|member| !is_large(member)).for_each(work);
    }
}
