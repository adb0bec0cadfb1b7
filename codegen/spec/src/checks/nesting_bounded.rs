//! No record contains itself, and the tree of records below each one is of a size that can be walked.

use super::{Checker, graph};
use crate::{Code, Link, RecordId};

/// How many records deep a file may be.
const MAX_DEPTH: usize = 32;
/// How many links a record may lead to, with those of a record counted each time that it is used.
const MAX_LINKS: usize = 100_000;

/// Returns whether that is so.
pub(super) fn check(checker: &Checker) -> bool {
    let format = checker.format;
    let inner =
        |record: RecordId| format[record].links.iter().flat_map(|link| link.records(format)).collect::<Vec<_>>();
    let (order, cycles) = graph::sort([format.root].into_iter().chain(format.record_ids()), inner);
    for cycle in &cycles {
        let closes = |link: &&Link| link.records(format).contains(&cycle[0]);
        let link = format[cycle[cycle.len() - 1]].links.iter().find(closes).expect("a link closes the cycle");
        let names: Vec<_> = cycle.iter().chain(&cycle[..1]).map(|record| format[*record].name.as_str()).collect();
        let message = format!("`{}` contains itself: {}", names[0], names.join(" → "));
        checker.error(
            Code::Cycle,
            &link.origin,
            message,
            "describe the records as a list of the root, and use `index`",
        );
    }
    if !cycles.is_empty() {
        return false;
    }
    let mut extents = vec![(0, 0); format.records.len()];
    for record in order {
        let below = inner(record).into_iter().map(|record| extents[record.0]);
        let (depth, links) =
            below.fold((1, format[record].links.len()), |(depth, links), (d, l)| (depth.max(d + 1), links + l));
        if depth > MAX_DEPTH || links > MAX_LINKS {
            let message = format!("this leads to records over {MAX_DEPTH} deep, or to over {MAX_LINKS} links");
            checker.error(Code::Limit, &format[record].origin, message, "flatten some of them");
            return false;
        }
        extents[record.0] = (depth, links);
    }
    true
}
