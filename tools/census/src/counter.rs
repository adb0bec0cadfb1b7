//! A census that is under way.

use std::collections::BTreeMap;
use std::hash::BuildHasher;
use std::sync::{Arc, Mutex, OnceLock, PoisonError};

use layoutc_interpreter::Stored;
use layoutc_spec::{Format, LazyFormat};
use rayon::prelude::*;

use crate::count::{Agenda, Count, with_conditions};
use crate::probe::Offered;
use crate::verdict::assess_checks;
use crate::{
    Assessment, Census, Content, Corpus, Counterexample, Digest, Entry, Fault, Listing, Met, Origin, Report, Set,
    Traversal, Unread,
};

/// What a [`Census`] has counted so far.
pub struct Counter {
    census: Census,
    traversal: Traversal,
    /// One for each format of the census, once it is met.
    agendas: Vec<OnceLock<Arc<Agenda>>>,
    /// A hash of the set and the content of each file that was counted.
    seen: Mutex<foldhash::HashSet<u64>>,
    /// One for each thread.
    shares: Vec<Mutex<Share>>,
}

impl Counter {
    pub(crate) fn new(census: Census) -> Self {
        let extend = |format: LazyFormat| {
            LazyFormat::new(format.signature().clone(), move || with_conditions(format.to_format()))
        };
        let extended = Vec::from_iter(census.formats.iter().cloned().map(extend));
        let mut traversal = Traversal::new(&extended).surveying().with_limits(census.limits);
        traversal.walker.checks_streams = true;
        let agendas = census.formats.iter().map(|_| OnceLock::new()).collect();
        let shares = (0..rayon::current_num_threads()).map(|_| Mutex::default()).collect();
        Self { census, traversal, agendas, seen: Mutex::default(), shares }
    }

    /// Counts the files of a corpus. `progress` is told of each one when it is done.
    pub fn add_corpus(&self, corpus: &Corpus, progress: impl Fn(&Entry) + Sync) {
        self.traversal.corpus(corpus, |met| self.count(met), progress);
    }

    /// Counts one file of the corpus of a listing, on this thread.
    pub fn add_listed(&self, entry: &Entry, listing: &dyn Listing) {
        self.traversal.listed(entry, listing, |met| self.count(met));
    }

    /// Counts a file in memory.
    pub fn add_bytes(&self, set: &Set, name: &str, bytes: &[u8]) {
        self.traversal.bytes(set, name, bytes, |met| self.count(met));
    }

    /// The report of all that was added. The counter then starts anew.
    pub fn take_report(&mut self) -> Report {
        self.seen = Mutex::default();
        let finish = |share: &Mutex<Share>| {
            let Share { mut report, counts, unreadable } =
                std::mem::take(&mut *share.lock().unwrap_or_else(PoisonError::into_inner));
            for (name, count) in counts.into_values().flatten() {
                let set = count.finish(self.format(&name));
                report.formats.entry(name).or_default().push(set);
            }
            (report, unreadable)
        };
        let (reports, unreadable): (Vec<Report>, Vec<BTreeMap<Set, u64>>) = self.shares.par_iter().map(finish).unzip();
        let mut total = Report::default();
        reports.into_iter().for_each(|report| total.add(report));
        for set in total.formats.values_mut().flatten().filter(|set| set.set.complete) {
            set.unreadable = unreadable.iter().filter_map(|counts| counts.get(&set.set)).sum();
        }
        total
    }

    /// Each format of the census that has files in a report, with what [`assess`](crate::assess) says of it. The
    /// checks that the census has worked out are not worked out again.
    pub fn assess(&self, report: &Report) -> Vec<(&Format, Assessment)> {
        let names = self.census.formats.iter().map(LazyFormat::name);
        let met = names.filter(|name| report.formats.get(*name).is_some_and(|sets| !sets.is_empty()));
        let formats = met.map(|name| self.format(name));
        formats.map(|format| (format, assess_checks(format, self.agenda(format).all_checks.clone(), report))).collect()
    }

    /// The format of this name, as the walker has it.
    fn format(&self, name: &str) -> &Format {
        self.traversal.walker.interpreter(name).expect("the walker has each format of the census").format()
    }

    fn agenda(&self, format: &Format) -> &Arc<Agenda> {
        let Census { formats, probes, .. } = &self.census;
        let position = formats.iter().position(|known| known.name() == format.name).unwrap_or(0);
        self.agendas[position].get_or_init(|| Agenda::new(format, &Offered::new(probes, &formats[position])).into())
    }

    fn is_first_copy(&self, set: &Set, content: Digest) -> bool {
        let key = foldhash::quality::FixedState::default().hash_one((set, content));
        self.seen.lock().unwrap_or_else(PoisonError::into_inner).insert(key)
    }

    fn count(&self, met: Met) {
        let is_member = met.depth() > 0;
        let Met { set, content, trail, reader, stored, streams, lacks_companion } = met;
        let share = &self.shares[rayon::current_thread_index().unwrap_or(0) % self.shares.len()];
        let share = || share.lock().unwrap_or_else(PoisonError::into_inner);
        let fault = |error| Fault { origin: set.origin, location: trail.into(), error };
        let error = match (content, reader.zip(stored)) {
            (Content::Valid(format, _), Some((reader, stored))) => {
                let agenda = self.agenda(format);
                match agenda.test(reader, stored, streams) {
                    Ok(tested) => {
                        let is_first_copy = self.is_first_copy(set, tested.digest);
                        share().count(set, format, agenda).add(&tested, is_first_copy, || trail.into());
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
                    share().count(set, format, self.agenda(format)).add_refused(rule, example);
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
struct Share {
    report: Report,
    /// By set, and by the name of the format.
    counts: BTreeMap<Set, BTreeMap<String, Count>>,
    /// How many files of each set could not be read.
    unreadable: BTreeMap<Set, u64>,
}

impl Share {
    fn count(&mut self, set: &Set, format: &Format, agenda: &Arc<Agenda>) -> &mut Count {
        let counts = get_or_insert(&mut self.counts, set, BTreeMap::new);
        get_or_insert(counts, &format.name, || Count::new(format, agenda.clone(), set))
    }
}

/// Like `entry`, but it copies the key only if that is new.
fn get_or_insert<'m, K: Ord + Clone, V>(map: &'m mut BTreeMap<K, V>, key: &K, new: impl FnOnce() -> V) -> &'m mut V {
    if !map.contains_key(key) {
        map.insert(key.clone(), new());
    }
    map.get_mut(key).expect("it was just added")
}
