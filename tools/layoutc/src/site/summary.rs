//! What the terminal says about the evidence of a site.

use layoutc_census::{Report, assess, counted, printable};
use layoutc_site::{Unreadable, provenance};
use layoutc_spec::Format;

/// The most unreadable files that are named for one format.
const MAX_UNREADABLE: usize = 3;

/// What a census found, in a few lines for each format.
pub struct Summary {
    pub text: String,
    /// Whether a claim is refuted or a retail file is unreadable.
    pub fails: bool,
}

impl Summary {
    pub fn new(formats: &[Format], report: &Report) -> Self {
        let mut lines = Vec::new();
        let mut fails = report.unreadable.retail > 0;
        for format in formats {
            lines.push(format!("{}: {}", format.name, provenance(format, report)));
            if let Some(unreadable) = Unreadable::of(format, report) {
                lines.push(format!("  {}", unreadable.summary()));
                lines.extend(unreadable.lines().take(MAX_UNREADABLE).map(|line| format!("    {line}")));
            }
            let assessment = assess(format, report);
            if let [first, others @ ..] = &assessment.left_out[..] {
                lines.push(printable(&format!("  not run: {} and {} more; {}", first.what, others.len(), first.why)));
            }
            for judgement in assessment.refuted() {
                let game = judgement.game.as_ref().map(|game| format!(" for {game}")).unwrap_or_default();
                lines.push(format!("  refuted{game}: {} {}", judgement.check, judgement.reason));
                fails = true;
            }
        }
        if report.unreadable.count > 0 {
            let all = counted(report.unreadable.count, "file");
            let retail = report.unreadable.retail;
            lines.push(format!("Could not read {all}, {retail} of them retail; the front page says why."));
        }
        Self { text: lines.join("\n"), fails }
    }
}
