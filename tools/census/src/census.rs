//! Taking a census.

use std::collections::BTreeMap;
use std::hash::BuildHasher;
use std::sync::{Mutex, OnceLock, PoisonError};

use layoutc_interpreter::Stored;
use layoutc_interpreter::container::Walker;
use layoutc_spec::{Format, LazyFormat};
use rayon::prelude::*;

use crate::count::{Agenda, Count, with_conditions};
use crate::{
    Content, Corpus, Counterexample, Digest, Entry, Fault, Limits, Listing, Met, Origin, Probes, Report, Set,
    Traversal, Unread,
};

/// Reads files by some formats, and counts. It runs on rayon's threads, and their number changes nothing.
pub struct Census {
    formats: Vec<LazyFormat>,
    limits: Limits,
    probes: Vec<Probes>,
}

impl Census {
    /// A census of these [`Format`]s or [`LazyFormat`]s. Each is prepared when its first file is met.
    pub fn new<F: Clone + Into<LazyFormat>>(formats: &[F]) -> Self {
        Self {
            formats: formats.iter().cloned().map(Into::into).collect(),
            limits: Limits::default(),
            probes: Vec::new(),
        }
    }

    /// Registers probes.
    pub fn with_probes(mut self, probes: impl IntoIterator<Item = Probes>) -> Self {
        self.probes.extend(probes);
        self
    }

    /// Sets how far it looks into files.
    pub fn with_limits(mut self, limits: Limits) -> Self {
        self.limits = limits;
        self
    }

    /// Counts files in memory, each with its name, as one set.
    pub fn of_bytes(&self, set: &Set, files: &[(impl AsRef<str> + Sync, impl AsRef<[u8]> + Sync)]) -> Report {
        self.take(|traversal, visit| {
            files.par_iter().for_each(|(name, bytes)| traversal.bytes(set, name.as_ref(), bytes.as_ref(), visit));
        })
    }

    /// Counts the corpus of a listing, one file after another. `progress` is told of each one when it is done.
    pub fn of_listing(&self, corpus: &Corpus, listing: &dyn Listing, progress: impl FnMut(&Entry)) -> Report {
        self.take(|traversal, visit| traversal.listing(corpus, listing, visit, progress))
    }

    /// Counts the files of a corpus. `progress` is told of each one when it is done.
    pub fn of_corpus(&self, corpus: &Corpus, progress: impl Fn(&Entry) + Sync) -> Report {
        self.take(|traversal, visit| traversal.corpus(corpus, visit, progress))
    }

    fn take(&self, traverse: impl FnOnce(&Traversal, &(dyn Fn(Met) + Sync))) -> Report {
        let extend = |format: LazyFormat| {
            LazyFormat::new(format.signature().clone(), move || with_conditions(format.to_format()))
        };
        let extended = Vec::from_iter(self.formats.iter().cloned().map(extend));
        let mut traversal = Traversal::new(&extended).surveying().with_limits(self.limits);
        traversal.walker.checks_streams = true;
        let agendas = Vec::from_iter(self.formats.iter().map(|_| OnceLock::new()));
        let counter = Counter { census: self, walker: &traversal.walker, agendas: &agendas, seen: Mutex::default() };
        let shares: Vec<Mutex<Share>> = (0..rayon::current_num_threads()).map(|_| Mutex::default()).collect();
        traverse(&traversal, &|met| {
            counter.count(met, &shares[rayon::current_thread_index().unwrap_or(0) % shares.len()]);
        });

        let finish = |share: Mutex<Share>| {
            let Share { mut report, counts, unreadable } = share.into_inner().unwrap_or_else(PoisonError::into_inner);
            for (format, count) in counts.into_values().flatten() {
                report.formats.entry(self.formats[format].name().into()).or_default().push(count.finish());
            }
            (report, unreadable)
        };
        let (reports, unreadable): (Vec<Report>, Vec<BTreeMap<Set, u64>>) = shares.into_par_iter().map(finish).unzip();
        let mut total = Report::default();
        reports.into_iter().for_each(|report| total.add(report));
        for set in total.formats.values_mut().flatten().filter(|set| set.set.complete) {
            set.unreadable = unreadable.iter().filter_map(|counts| counts.get(&set.set)).sum();
        }
        total
    }
}

/// What the threads of one census have in common.
struct Counter<'c> {
    census: &'c Census,
    walker: &'c Walker,
    /// One for each format of the census, once it is met.
    agendas: &'c [OnceLock<Agenda<'c>>],
    /// A hash of the set and the content of each file that was counted.
    seen: Mutex<foldhash::HashSet<u64>>,
}

impl<'c> Counter<'c> {
    /// The position of a format in the census, and its agenda.
    fn agenda(&self, format: &Format) -> (usize, &'c Agenda<'c>) {
        let position = self.census.formats.iter().position(|known| known.name() == format.name).unwrap_or(0);
        let new = || {
            let interpreter = self.walker.interpreter(&format.name).expect("the walker has read a file of it");
            Agenda::new(interpreter.format(), &self.census.probes)
        };
        (position, self.agendas[position].get_or_init(new))
    }

    fn is_first_copy(&self, set: &Set, content: Digest) -> bool {
        let key = foldhash::quality::FixedState::default().hash_one((set, content));
        self.seen.lock().unwrap_or_else(PoisonError::into_inner).insert(key)
    }

    fn count(&self, met: Met, share: &Mutex<Share<'c>>) {
        let is_member = met.depth() > 0;
        let Met { set, content, trail, reader, stored, streams, lacks_companion } = met;
        let share = || share.lock().unwrap_or_else(PoisonError::into_inner);
        let fault = |error| Fault { origin: set.origin, location: trail.into(), error };
        let error = match (content, reader.zip(stored)) {
            (Content::Valid(format, _), Some((reader, stored))) => {
                match self.agenda(format).1.test(reader, stored, streams) {
                    Ok(tested) => {
                        let is_first_copy = self.is_first_copy(set, tested.digest);
                        share().count(set, self.agenda(format)).add(&tested, is_first_copy, || trail.into());
                        if !lacks_companion {
                            return;
                        }
                        let why = "its companion file is not beside it, so its members were not read".into();
                        if !set.complete {
                            let skipped = &mut share().report.skipped;
                            skipped.members += companion_members(format, stored);
                            skipped.odd.insert(fault(why));
                            return;
                        }
                        why
                    }
                    Err(error) => format!("{}: {error}", format.name),
                }
            }
            (Content::Refused(format, _, error), _) => {
                if let Some(rule) = reader.and_then(|reader| reader.broken_rule()) {
                    let (path, offset, value) =
                        (error.path().into(), error.offset().unwrap_or(0), error.message().into());
                    let example = Counterexample { location: trail.into(), offset, path, value };
                    share().count(set, self.agenda(format)).add_refused(rule, example);
                }
                format!("{}: {error}", format.name)
            }
            (Content::Unread(Unread::Failed(error)), _) => error,
            (content, _) => {
                let skipped = &mut share().report.skipped;
                *if is_member { &mut skipped.members } else { &mut skipped.files } += 1;
                if let Content::Unread(Unread::Odd(why)) = content {
                    skipped.odd.insert(fault(why.into()));
                }
                return;
            }
        };
        let mut share = share();
        *share.unreadable.entry(set.clone()).or_default() += 1;
        let unreadable = &mut share.report.unreadable;
        unreadable.count += 1;
        unreadable.retail += u64::from(set.origin == Origin::Retail);
        unreadable.listed.insert(fault(error));
    }
}

/// How many files an index has in its companion.
fn companion_members(format: &Format, stored: &Stored) -> u64 {
    let links = format.record_ids().flat_map(|record| record.companion_links(format));
    links.filter(|(_, link)| link.holds_file).map(|(id, _)| stored.records(id.record).len() as u64).sum()
}

/// What one thread has counted.
#[derive(Default)]
struct Share<'c> {
    report: Report,
    counts: BTreeMap<Set, BTreeMap<usize, Count<'c>>>,
    /// How many files of each set could not be read.
    unreadable: BTreeMap<Set, u64>,
}

impl<'c> Share<'c> {
    fn count(&mut self, set: &Set, (format, agenda): (usize, &'c Agenda<'c>)) -> &mut Count<'c> {
        if !self.counts.contains_key(set) {
            self.counts.insert(set.clone(), BTreeMap::new());
        }
        let counts = self.counts.get_mut(set).expect("it was just added");
        counts.entry(format).or_insert_with(|| Count::new(agenda, set))
    }
}
