//! Reads a report of version 1. Every count is kept. What that version did not record is given the value that makes
//! the evidence weakest.

use std::collections::BTreeMap;

use serde::Deserialize;

use super::{add, serde_as_text};
use crate::{Origin, Report, Tally};

/// The part of a report that only version 1 has.
#[derive(Deserialize)]
struct Samples {
    formats: BTreeMap<String, Vec<SetSamples>>,
}

#[derive(Deserialize)]
struct SetSamples {
    checks: BTreeMap<String, Sample>,
}

#[derive(Deserialize)]
struct Sample {
    /// For a rate, each distinct file once, up to [`SAMPLE_LIMIT`] of them.
    #[serde(default)]
    sample: Vec<Cases>,
}

const SAMPLE_LIMIT: usize = 2000;

/// How many cases one file has, written as `HASH HOLDS/CASES`.
struct Cases(u64);

serde_as_text!(Cases, |cases| cases.0.to_string(), |text| text.split_once('/')?.1.parse().ok().map(Cases));

/// The report in `text`. No file of a universal check is known to have had a case that could fail, so such a check
/// keeps its verdict but supports no advice.
pub(super) fn read(text: &str) -> serde_json::Result<Report> {
    let mut report: Report = serde_json::from_str(text)?;
    let samples: Samples = serde_json::from_str(text)?;
    for (set, samples) in report.formats.values_mut().flatten().zip(samples.formats.values().flatten()) {
        // It is not recorded to which set an unreadable file belongs.
        if set.set.complete {
            set.unreadable =
                if set.set.origin == Origin::Retail { report.unreadable.retail } else { report.unreadable.count };
        }
        for (tally, Sample { sample }) in set.checks.values_mut().zip(samples.checks.values()) {
            if !sample.is_empty() {
                tally.distinct = sample.len() as u64;
                tally.squares = most_squares(tally, sample);
            }
        }
    }
    Ok(report)
}

/// The largest [`Tally::squares`] that agrees with a sample.
fn most_squares(tally: &Tally, sample: &[Cases]) -> u64 {
    let sizes = || sample.iter().map(|cases| cases.0);
    let other_cases = sizes().fold(tally.of, u64::saturating_sub);
    let other_files = tally.files.saturating_sub(sample.len() as u64);
    // Each of the other files has a case. Below the limit, each is also a copy of one in the sample.
    let mut largest_other = other_cases.saturating_sub(other_files.saturating_sub(1));
    if sample.len() < SAMPLE_LIMIT {
        largest_other = largest_other.min(sizes().max().unwrap_or(0));
    }
    let mut squares = other_cases.saturating_mul(largest_other);
    sizes().for_each(|size| add(&mut squares, size.saturating_mul(size)));
    squares
}
