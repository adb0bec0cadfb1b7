//! Schemas from three sources go through both back ends: random ones, the feature cases and the guide's.
//!
//! `LAYOUTC_SCHEMAS=FIRST..END` tries other seeds than the usual ones.

mod compiled;
mod coverage;
mod guide;
mod interpreted;
mod snapshots;

use std::ops::Range;

fn seeds(usual: Range<u64>) -> Range<u64> {
    let Ok(seeds) = std::env::var("LAYOUTC_SCHEMAS") else { return usual };
    let (first, end) = seeds.split_once("..").expect("LAYOUTC_SCHEMAS is a range");
    first.parse().unwrap()..end.parse().unwrap()
}
