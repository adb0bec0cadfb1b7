//! The 99% interval of a rate whose cases come in files.

use layoutc_spec::Format;
use serde::Serialize;

use crate::{Check, Tally};

/// The fewest distinct files from which a rate about files is judged, or a level is advised to rise.
pub const FEWEST_FILES: u64 = 30;

/// The same for a rate about records. A few files of a game often have most of its records, and a smaller sample misses
/// them too often, with nothing in it to show that it did.
pub const FEWEST_FILES_FOR_RECORDS: u64 = 100;

/// The smallest effective sample size from which a rate is judged. Below it, a few files hold most of the cases.
const FEWEST_EFFECTIVE_FILES: f64 = 10.0;

/// How likely the true rate may be to lie beyond one end of the interval.
const TAIL: f64 = 0.005;

/// Where a rate lies, with 99% confidence.
#[derive(Clone, Copy, Debug, PartialEq, Serialize)]
pub struct Interval {
    /// The lower end, from 0 to 1.
    pub low: f64,
    /// The upper end.
    pub high: f64,
}

impl Check {
    /// The fewest distinct files from which it is judged, if it is a rate.
    pub fn fewest_files(&self, format: &Format) -> u64 {
        let is_about_files = self.claim(format).is_some_and(|claim| claim.each == format.root && claim.over.is_none());
        if is_about_files { FEWEST_FILES } else { FEWEST_FILES_FOR_RECORDS }
    }
}

impl Interval {
    /// The interval around a tally's `holds / of`, unless fewer than `fewest_files` distinct files have a case.
    ///
    /// It is the Chernoff bound for a mean of values from 0 to 1, with the file as the unit. That bound holds even
    /// when all the cases of a file go together. A variance taken from the sample would be narrower, but a sample
    /// that misses the few large files of a game does not show how wrong it is.
    pub fn of(tally: &Tally, fewest_files: u64) -> Option<Self> {
        let size = effective_size(tally);
        if tally.distinct < fewest_files || !(FEWEST_EFFECTIVE_FILES..f64::INFINITY).contains(&size) {
            return None;
        }
        let rate = (tally.holds as f64 / tally.of as f64).min(1.0);
        let end_towards = |mut outside: f64| {
            let mut inside = rate;
            for _ in 0..64 {
                let middle = inside.midpoint(outside);
                *if size * divergence(rate, middle) <= -TAIL.ln() { &mut inside } else { &mut outside } = middle;
            }
            inside
        };
        Some(Self { low: end_towards(0.0), high: end_towards(1.0) })
    }

    /// Whether a rate lies inside.
    pub fn contains(self, rate: f64) -> bool {
        (self.low..=self.high).contains(&rate)
    }
}

/// How many files of equal weight the sample is worth: Kish's effective sample size, scaled by the share of files
/// that are distinct, so that copying a folder narrows nothing.
fn effective_size(tally: &Tally) -> f64 {
    (tally.of as f64).powi(2) / tally.squares as f64 * tally.distinct as f64 / tally.files as f64
}

/// The Kullback–Leibler divergence of one rate from another.
fn divergence(measured: f64, actual: f64) -> f64 {
    let term = |share: f64, other: f64| if share == 0.0 { 0.0 } else { share * (share / other).ln() };
    term(measured, actual) + term(1.0 - measured, 1.0 - actual)
}

#[cfg(test)]
mod tests {
    use super::*;

    fn interval(files: u64, counts: impl Fn(u64) -> (u64, u64)) -> Option<Interval> {
        let mut tally = Tally { distinct: files, ..Tally::default() };
        for (holds, of) in (0..files).map(counts) {
            tally.add_file(holds, of, 0);
            tally.squares += of * of;
        }
        Interval::of(&tally, FEWEST_FILES)
    }

    #[test]
    fn needs_thirty_files_and_no_giant_among_them() {
        assert_eq!(interval(29, |_| (500, 1000)), None);
        assert!(interval(30, |_| (500, 1000)).is_some());
        assert_eq!(interval(100, |file| if file == 0 { (1000, 1000) } else { (0, 1) }), None);
    }

    #[test]
    fn the_cases_of_a_file_count_as_one() {
        let single = interval(40, |file| (file % 2, 1)).unwrap();
        let clustered = interval(40, |file| (file % 2 * 1000, 1000)).unwrap();
        assert!((single.low - clustered.low).abs() < 1e-9 && clustered.contains(0.35) && !clustered.contains(0.25));
    }

    #[test]
    fn with_no_case_that_holds_it_is_the_exact_binomial_bound() {
        let none = interval(50, |_| (0, 10)).unwrap();
        assert!(none.low == 0.0 && (none.high - (1.0 - TAIL.powf(1.0 / 50.0))).abs() < 1e-9);
    }

    #[test]
    fn both_ends_rise_with_each_case_that_holds() {
        let with = |holds: u64| interval(30, |file| (holds.saturating_sub(file * 100).min(100), 100)).unwrap();
        for holds in 0..3000 {
            assert!(
                with(holds).high < with(holds + 1).high + 1e-12 && with(holds).low <= with(holds + 1).low,
                "{holds}"
            );
        }
        assert!(with(0).high < with(1).high && with(3000).high == 1.0);
    }
}
