//! The 99% interval of a rate whose cases come in files.

use serde::Serialize;

use crate::Unit;

/// The fewest distinct files from which a rate is judged.
pub const FEWEST_FILES: usize = 30;

/// Where a rate lies, with 99% confidence.
#[derive(Clone, Copy, Debug, PartialEq, Serialize)]
pub struct Interval {
    /// The lower end, from 0 to 1.
    pub low: f64,
    /// The upper end.
    pub high: f64,
}

impl Interval {
    /// The ratio estimate with the file as the unit. Its variance gives the number of independent cases that the
    /// sample is worth, and the interval is Wilson's for that number, so it keeps a width at 0% and at 100%.
    pub fn of<'a>(sample: impl ExactSizeIterator<Item = &'a Unit> + Clone) -> Option<Self> {
        if sample.len() < FEWEST_FILES {
            return None;
        }
        let files = sample.len() as f64;
        let sum = |term: &dyn Fn(f64, f64) -> f64| -> f64 {
            sample.clone().map(|unit| term(unit.holds as f64, unit.of as f64)).sum()
        };
        let cases = sum(&|_, of| of);
        let rate = sum(&|holds, _| holds) / cases;
        let variance = sum(&|holds, of| (holds - rate * of).powi(2)) * files / (files - 1.0) / cases.powi(2);
        let spread = rate * (1.0 - rate);
        let worth = if spread > 0.0 { (spread / variance).min(cases) } else { files };

        let t = student(files - 1.0);
        let pull = t * t / worth;
        let centre = (rate + pull / 2.0) / (1.0 + pull);
        let reach = t * (spread / worth + pull / (4.0 * worth)).sqrt() / (1.0 + pull);
        Some(Self { low: (centre - reach).max(0.0).min(rate), high: (centre + reach).min(1.0).max(rate) })
    }

    /// Whether a rate lies inside.
    pub fn contains(self, rate: f64) -> bool {
        (self.low..=self.high).contains(&rate)
    }
}

/// The 99.5th percentile of Student's t, by its expansion around the normal one.
fn student(freedom: f64) -> f64 {
    const Z: f64 = 2.575_829_303_549;
    Z + (Z.powi(3) + Z) / (4.0 * freedom) + (5.0 * Z.powi(5) + 16.0 * Z.powi(3) + 3.0 * Z) / (96.0 * freedom.powi(2))
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::Digest;

    fn interval(files: u64, counts: impl Fn(u64) -> (u64, u64)) -> Option<Interval> {
        let unit = |file| Unit { file: Digest(file), holds: counts(file).0, of: counts(file).1 };
        Interval::of((0..files).map(unit).collect::<Vec<_>>().iter())
    }

    #[test]
    fn student_matches_the_tables() {
        assert!((student(29.0) - 2.756).abs() < 1e-3);
        assert!((student(120.0) - 2.617).abs() < 1e-3);
    }

    #[test]
    fn needs_thirty_files() {
        assert_eq!(interval(29, |_| (500, 1000)), None);
        assert!(interval(30, |_| (500, 1000)).is_some());
    }

    #[test]
    fn cases_that_go_together_count_as_one() {
        let single = interval(40, |file| (file % 2, 1)).unwrap();
        let clustered = interval(40, |file| (file % 2 * 1000, 1000)).unwrap();
        assert!((single.low - clustered.low).abs() < 1e-9 && clustered.contains(0.35) && !clustered.contains(0.25));
        assert!(!interval(40, |file| (499 + file % 3, 1000)).unwrap().contains(0.45));
    }

    #[test]
    fn a_rare_case_may_be_missed() {
        let none = interval(50, |_| (0, 10)).unwrap();
        assert!(none.contains(0.0) && none.contains(0.05) && !none.contains(0.2));
    }
}
