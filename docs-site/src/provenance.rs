//! Words for the files that a measurement comes from.

use layoutc_census::{Fault, Origin, Report, Set, counted, printable};
use layoutc_spec::Format;

/// What a report's measurements of a format rest on. It leads with the retail files of the games that levels are about.
pub fn provenance(format: &Format, report: &Report) -> String {
    let is_evidence = |set: &Set| match format.games.is_empty() {
        true => set.is_evidence_for(None),
        false => format.subject.iter().any(|game| set.is_evidence_for(Some(game))),
    };
    let evidence = report.files(format, is_evidence);
    let others = Origin::ALL.into_iter().filter_map(|origin| {
        let files = report.files(format, |set| set.origin == origin && !is_evidence(set));
        let of_games = if origin == Origin::Retail { " of other games" } else { "" };
        (files > 0).then(|| counted(files, &format!("{} file", origin.name())) + of_games)
    });
    let others = others.collect::<Vec<_>>().join(", ");
    let titles: Vec<&str> = format.subject.iter().map(|game| &*format.games[game]).collect();
    let of_games = if titles.is_empty() { String::new() } else { format!(" of {}", titles.join(" or ")) };
    match (evidence, others.is_empty()) {
        (0, true) => "No file of this format was measured.".into(),
        (0, false) if report.files(format, |set| set.origin == Origin::Retail) == 0 => {
            format!("Measured on {others}, and no retail file: nothing measured here is evidence.")
        }
        (_, true) => {
            format!("Measured on {}{of_games}. Only retail files are evidence.", counted(evidence, "retail file"))
        }
        (_, false) => format!(
            "Measured on {}{of_games}. Only retail files are evidence, and only for their own game. Also counted: {others}.",
            counted(evidence, "retail file")
        ),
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

/// The retail files that a format refuses. They give no cases, so without a notice its figures would look sound.
pub struct Unreadable<'a> {
    faults: Vec<&'a Fault>,
    /// Whether the report lists only some of the unreadable retail files.
    is_partial: bool,
}

impl<'a> Unreadable<'a> {
    /// `None` if the report lists no such file.
    pub fn of(format: &Format, report: &'a Report) -> Option<Self> {
        let prefix = format!("{}: ", format.name);
        let retail = || report.unreadable.listed.iter().filter(|fault| fault.origin == Origin::Retail);
        let faults: Vec<_> = retail().filter(|fault| fault.error.starts_with(&prefix)).collect();
        (!faults.is_empty()).then(|| Self { faults, is_partial: (retail().count() as u64) < report.unreadable.retail })
    }

    /// A sentence that says how many files there are.
    pub fn summary(&self) -> String {
        let bound = if self.is_partial { "at least " } else { "" };
        format!("The census could not read {bound}{} of this format.", counted(self.faults.len() as u64, "retail file"))
    }

    /// Each file's name and its error.
    pub fn lines(&self) -> impl Iterator<Item = String> {
        self.faults.iter().map(|fault| printable(&format!("{}: {}", fault.location, fault.error)))
    }
}
