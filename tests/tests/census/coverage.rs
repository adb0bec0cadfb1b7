//! How often the interval of a rate holds the true rate, when the real files of a game are resampled.

use std::collections::BTreeMap;
use std::sync::Mutex;

use layoutc_census::{Content, Corpus, Interval, Overrides, Set, Tally, Traversal, checks};
use layoutc_tests::corpus;
use proptest::prelude::Rng;
use proptest::test_runner::{RngAlgorithm, TestRng};

use crate::{FORMATS, census};

const TRIALS: usize = 2000;
const SAMPLE_SIZES: [usize; 4] = [30, 60, 100, 300];

/// One rate in one game, whose files are taken to be those of the corpus.
#[derive(Default)]
struct Population {
    fewest_files: u64,
    /// The `holds` and `of` of each file that has a case.
    files: Vec<(u64, u64)>,
}

impl Population {
    fn rate(&self) -> f64 {
        let (holds, of) = self.files.iter().fold((0, 0), |sum, file| (sum.0 + file.0, sum.1 + file.1));
        holds as f64 / of as f64
    }

    /// Draws files with replacement. Each draw counts as a distinct file, which gives the narrowest interval.
    fn resample(&self, size: usize, random: &mut TestRng) -> Option<Interval> {
        let mut tally = Tally { files: size as u64, distinct: size as u64, ..Tally::default() };
        for _ in 0..size {
            let (holds, of) = self.files[random.next_u32() as usize % self.files.len()];
            tally.holds += holds;
            tally.of += of;
            tally.squares += of * of;
        }
        Interval::of(&tally, self.fewest_files)
    }
}

/// Writes each file of the corpus that holds no others to a folder, loose, with its game at the start of its name.
fn unpack(folder: &std::path::Path) {
    let numbers = Mutex::new(0..);
    let write = |met: layoutc_census::Met| {
        let Content::Valid(format, bytes) = met.content else { return };
        if !format.records.iter().flat_map(|record| &record.links).any(|link| link.holds_file) {
            let number = numbers.lock().unwrap().next().unwrap();
            std::fs::write(folder.join(format!("{} {number}", met.set.game.as_deref().unwrap_or("none"))), bytes)
                .unwrap();
        }
    };
    Traversal::new(&FORMATS).corpus(&Corpus::open(&[corpus()], &Overrides::default()).unwrap(), write, |_| ());
}

/// Each rate that is neither 0 nor 1, in each game and in all together.
fn populations() -> BTreeMap<String, Population> {
    let folder = tempfile::tempdir().unwrap();
    unpack(folder.path());
    let mut batch = Corpus::open(&[folder.path()], &Overrides::default()).unwrap();
    let mut entries = std::mem::take(&mut batch.entries);
    // A set for each file keeps their counts apart.
    entries.iter_mut().for_each(|entry| entry.set = Set::retail(entry.name.rsplit('/').next().unwrap()));

    let rates = FORMATS.iter().flat_map(|format| checks(format).into_iter().map(move |check| (format, check)));
    let rates = Vec::from_iter(rates.filter(|(format, check)| check.is_rate(format)));
    let mut populations = BTreeMap::<String, Population>::new();
    for entries in entries.chunks(1000) {
        batch.entries = entries.into();
        let report = census(&FORMATS).of_corpus(&batch, |_| ());
        for (format, check) in &rates {
            for set in report.sets(format) {
                let Some(tally) = set.tally(check).filter(|tally| tally.of > 0) else { continue };
                for game in [set.set.game.as_ref().unwrap().split(' ').next().unwrap(), "all"] {
                    let population = populations.entry(format!("{} {} {game}", format.name, check.name)).or_default();
                    population.fewest_files = check.fewest_files(format);
                    population.files.push((tally.holds, tally.of));
                }
            }
        }
    }
    populations.values_mut().for_each(|population| population.files.sort_unstable());
    populations.retain(|_, population| population.rate() > 0.0 && population.rate() < 1.0);
    populations
}

#[test]
#[ignore = "needs LAYOUTC_CORPUS"]
fn the_interval_covers_every_rate_as_expected() {
    let populations = populations();
    assert!(populations.keys().any(|name| name.starts_with("flver2")), "the corpus has no model");
    for size in SAMPLE_SIZES {
        let mut coverages = Vec::new();
        for (name, population) in &populations {
            let mut random = TestRng::from_seed(RngAlgorithm::XorShift, &[7; 16]);
            let intervals = Vec::from_iter((0..TRIALS).filter_map(|_| population.resample(size, &mut random)));
            let rate = population.rate();
            let covering = intervals.iter().filter(|interval| interval.contains(rate)).count();
            if !intervals.is_empty() {
                coverages.push((covering as f64 / intervals.len() as f64, name, intervals.len()));
            }
        }
        coverages.sort_by(|a, b| a.0.total_cmp(&b.0));
        println!(
            "{size} files: {} of {} rates judged; least covered {:?}",
            coverages.len(),
            populations.len(),
            coverages[0]
        );
        assert!(coverages[0].0 >= 0.98, "{size} files: {:#?}", &coverages[..coverages.len().min(5)]);
    }
}
