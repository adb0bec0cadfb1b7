//! Words for the files that a measurement comes from.

use layoutc_census::{Origin, Report};
use layoutc_spec::Format;

/// What a report's measurements of a format rest on, in a sentence.
pub fn provenance(format: &Format, report: &Report) -> String {
    let files = |origin| {
        let sets = report.sets(format).iter().filter(|set| set.set.origin == origin);
        sets.fold(0, |total: u64, set| total.saturating_add(set.files))
    };
    let measured = Origin::ALL.into_iter().filter(|origin| files(*origin) > 0);
    let counts = measured.map(|origin| layoutc_census::counted(files(origin), &format!("{} file", origin.name())));
    match counts.collect::<Vec<_>>().join(", ") {
        counts if counts.is_empty() => "No file of this format was measured.".into(),
        counts if files(Origin::Retail) == 0 => {
            format!("Measured on {counts}, and no retail file: nothing measured here is evidence.")
        }
        counts => format!("Measured on {counts}. Only the retail files are evidence."),
    }
}

/// The label of the files of an origin that are not evidence for the item being shown.
pub fn not_evidence(origin: Origin) -> &'static str {
    match origin {
        Origin::Retail => "retail files of other games",
        Origin::Unverified => "unverified files",
        Origin::Synthetic => "synthetic files",
    }
}
