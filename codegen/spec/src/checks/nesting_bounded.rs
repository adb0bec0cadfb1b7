//! A record that contains itself can also end, and the tree of records below each one is of a size that can be walked.

use super::Checker;
use crate::plan::Defaults;
use crate::{Code, RecordId, graph};

/// How many records deep a file may be, beside those that are recursive.
const MAX_DEPTH: usize = 32;

/// How many links a record may lead to, with those of a record counted each time that it is used.
const MAX_LINKS: usize = 100_000;

/// Returns whether that is so.
pub(super) fn check(checker: &Checker) -> bool {
    recursion_ends(checker) && trees_are_small(checker)
}

fn recursion_ends(checker: &Checker) -> bool {
    let format = checker.format;
    if let Some((_, link)) = format.links().find(|(_, link)| link.records(format).contains(&format.root)) {
        let message = format!("`{}` is the root, so no record can contain it or point to it", format[format.root].name);
        checker.error(
            Code::Cycle,
            &link.origin,
            message,
            "add a new record whose only row holds this one, and name the new record in `root`",
        );
        return false;
    }
    let defaults = Defaults::new(format);
    let endless =
        format.links().find(|(id, link)| !defaults.is_finite[id.record.0] && !defaults.link_ends(format, *id, link));
    if let Some((id, link)) = endless {
        let message = format!("`{}` always contains itself, through `{}`", format[id.record].name, link.name);
        checker.error(
            Code::Cycle,
            &link.origin,
            message,
            "the recursion needs an end: give a link on the way a `when`, an `absent` or a `count`",
        );
    }
    endless.is_none()
}

fn trees_are_small(checker: &Checker) -> bool {
    let format = checker.format;
    let inner = |record: RecordId| {
        let all = format[record].links.iter().flat_map(|link| link.records(format));
        Vec::from_iter(all.filter(|inner| !record.recurs_with(format, *inner)))
    };
    let (order, _) = graph::sort([format.root].into_iter().chain(format.record_ids()), inner);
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
