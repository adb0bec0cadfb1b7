//! A report for the terminal. What needs attention comes last, where it is seen.

use std::collections::{BTreeMap, BTreeSet};

use clap::builder::styling::{AnsiColor, Style};
use layoutc_census::{
    Assessment, Check, Fault, Judgement, LeftOut, Origin, Report, Set, Tally, Verdict, counted, field_name, printable,
    thousands,
};
use layoutc_spec::Format;

use super::table::Lines;

const PLAIN: Style = Style::new();
const QUIET: Style = Style::new().dimmed();
const RED: Style = AnsiColor::Red.on_default();
const YELLOW: Style = AnsiColor::Yellow.on_default();
const GREEN: Style = AnsiColor::Green.on_default();

/// `failure` says why the census fails, if it does.
pub fn render(report: &Report, assessed: &[(&Format, Assessment)], failure: Option<&str>, verbose: bool) -> String {
    let mut out = Lines::default();
    let parts = || assessed.iter().map(|(format, assessment)| Part { report, format, assessment, verbose });
    for part in parts() {
        part.sets(&mut out);
        part.verdicts(&mut out);
        part.figures(&mut out);
        part.details(&mut out);
        part.advice(&mut out);
        part.not_evidence(&mut out);
    }
    for name in undescribed(report, assessed) {
        out.heading(0, YELLOW, format_args!("{name}: in the report, but no schema in use describes it"));
    }
    let most = if verbose { usize::MAX } else { 20 };
    let odd = &report.skipped.odd;
    faults(&mut out, "Passed over", QUIET, odd.iter().take(most), odd.len() as u64);
    let style = if report.unreadable.retail > 0 { RED } else { YELLOW };
    faults(&mut out, "Unreadable", style, report.unreadable.listed.iter().take(most), report.unreadable.count);
    for (verdict, title, style) in [(Verdict::Differs, "differs", YELLOW), (Verdict::Refuted, "refuted", RED)] {
        parts().for_each(|part| part.judged(&mut out, verdict, title, style));
    }

    let files = |retail_only: bool| {
        let wanted = |set: &Set| !retail_only || set.origin == Origin::Retail;
        assessed.iter().fold(0, |total: u64, (format, _)| total.saturating_add(report.files(format, wanted)))
    };
    let (read, retail, unreadable) = (files(false), thousands(files(true)), thousands(report.unreadable.count));
    let (files, members) = (counted(report.skipped.files, "file"), counted(report.skipped.members, "member"));
    let read = counted(read, "file");
    out.heading(
        0,
        PLAIN,
        format_args!("Read {read}, {retail} retail. Unreadable: {unreadable}. Skipped: {files}, {members}."),
    );
    let judgements = assessed.iter().flat_map(|(_, assessment)| &assessment.judgements);
    let agreeing = judgements.clone().filter(|judgement| judgement.verdict == Verdict::Agrees).count() as u64;
    let is_unmeasured = |judgement: &Judgement| judgement.measured.of == 0 && judgement.verdict != Verdict::NotRun;
    let outcome = if judgements.clone().all(is_unmeasured) {
        "Note that no file was evidence: only retail files count, of a game that the levels are about. Pass --origin and --game.".into()
    } else {
        format!("Verdicts that agree: {}.", thousands(agreeing))
    };
    let (style, last_line) = match (failure, left_out(report, assessed)) {
        (Some(failure), left_out) => (RED, format!("Failed: {failure}. {}", left_out.unwrap_or_default())),
        (None, Some(left_out)) => (YELLOW, format!("Incomplete. {left_out} {outcome}")),
        (None, None) => (if agreeing > 0 { GREEN } else { YELLOW }, format!("Nothing is refuted. {outcome}")),
    };
    out.styled(0, style.bold(), last_line);
    out.0
}

/// The formats of a report that no schema in use describes.
fn undescribed<'r>(report: &'r Report, assessed: &[(&Format, Assessment)]) -> Vec<&'r String> {
    report.formats.keys().filter(|name| !assessed.iter().any(|(format, _)| format.name == **name)).collect()
}

/// A sentence that names what the verdicts leave out, if they leave out anything.
pub fn left_out(report: &Report, assessed: &[(&Format, Assessment)]) -> Option<String> {
    let of_format = |(format, assessment): &(&Format, Assessment)| {
        let name = |left_out: &LeftOut| match left_out.has_counterexamples {
            true => format!("{} (with counterexamples)", left_out.what),
            false => left_out.what.clone(),
        };
        let names: Vec<String> = assessment.left_out.iter().map(name).collect();
        (!names.is_empty()).then(|| format!("of {}, {}", format.name, names.join(", ")))
    };
    let formats = undescribed(report, assessed).into_iter().map(|name| format!("all of {name}"));
    let parts: Vec<String> = assessed.iter().filter_map(of_format).chain(formats).collect();
    (!parts.is_empty()).then(|| printable(&format!("Left out: {}.", parts.join("; "))))
}

fn faults<'a>(out: &mut Lines, title: &str, style: Style, listed: impl Iterator<Item = &'a Fault>, count: u64) {
    let listed: Vec<_> = listed.collect();
    if count > 0 {
        out.heading(0, style, title);
    }
    listed
        .iter()
        .for_each(|fault| out.line(1, format_args!("{} ({}): {}", fault.location, fault.origin.name(), fault.error)));
    if count > listed.len() as u64 {
        out.styled(1, QUIET, format_args!("and {} more", thousands(count - listed.len() as u64)));
    }
}

fn share(holds: u64, of: u64) -> String {
    format!("{}/{}", thousands(holds), thousands(of))
}

fn game(judgement: &Judgement) -> &str {
    judgement.game.as_deref().unwrap_or("retail files")
}

/// The part about one format.
struct Part<'a> {
    report: &'a Report,
    format: &'a Format,
    assessment: &'a Assessment,
    verbose: bool,
}

impl Part<'_> {
    fn sets(&self, out: &mut Lines) {
        out.heading(0, PLAIN.underline(), format_args!("{}: {}", self.format.name, self.format.title));
        let sets = self.report.listed_sets(self.format);
        let rows = sets.iter().map(|set| {
            let counts = [set.files, set.distinct.len() as u64, set.bytes];
            [set.set.to_string()].into_iter().chain(counts.map(thousands)).collect()
        });
        out.table(1, &["Set", "files", "distinct", "bytes"], rows);
        out.heading(1, PLAIN, "Records, in all sets");
        self.records(out, |_| true);
    }

    /// Each game and origin once. A merged report may have several sets of one.
    fn declared_sets(&self) -> BTreeSet<&Set> {
        self.report.sets(self.format).iter().map(|set| &set.set).collect()
    }

    fn tally(&self, set: &Set, check: &Check) -> Tally {
        self.report.tally(self.format, check, |other| other == set)
    }

    fn records(&self, out: &mut Lines, wanted: impl Fn(&Set) -> bool) {
        let sets = self.report.counted_sets(self.format, wanted);
        let count = |name: &String| {
            sets.iter().filter_map(|set| set.records.get(name)).fold(0, |a: u64, b| a.saturating_add(*b))
        };
        let met = self.format.records.iter().filter(|record| count(&record.name) > 0);
        out.list(1, met.map(|record| format!("{} {}", record.name, thousands(count(&record.name)))));
    }

    fn verdicts(&self, out: &mut Lines) {
        let judgements = &self.assessment.judgements;
        let verdicts: BTreeSet<_> = judgements.iter().map(|judgement| judgement.verdict).collect();
        let games: BTreeSet<_> = judgements.iter().map(game).collect();
        let row = |name: &str| {
            let count = |verdict| judgements.iter().filter(|it| game(it) == name && it.verdict == verdict).count();
            let cells = verdicts.iter().map(|verdict| Some(count(*verdict) as u64).filter(|count| *count > 0));
            [name.to_owned()].into_iter().chain(cells.map(|count| count.map_or("-".into(), thousands))).collect()
        };
        let head: Vec<_> = ["Verdicts"].into_iter().chain(verdicts.iter().map(|verdict| verdict.name())).collect();
        out.table(1, &head, games.into_iter().map(row));

        let mut not_run: BTreeMap<&str, BTreeSet<&str>> = BTreeMap::new();
        let skipped = self.report.sets(self.format).iter().flat_map(|set| &set.not_run);
        let left_out = self.assessment.left_out.iter().map(|left_out| (&left_out.what, &left_out.why));
        skipped.chain(left_out).for_each(|(check, reason)| _ = not_run.entry(reason).or_default().insert(check));
        for (reason, checks) in not_run {
            out.heading(1, YELLOW, format_args!("Not run: {reason}"));
            out.list(1, checks);
        }
    }

    /// What was measured on retail files, beside what is published.
    fn figures(&self, out: &mut Lines) {
        let is_rate = |judgement: &Judgement| judgement.verdict == Verdict::Measured;
        let shown = self.assessment.judgements.iter().filter(|judgement| {
            self.verbose || judgement.measured.of > 0 && (judgement.published.is_some() || is_rate(judgement))
        });
        let rows = shown.map(|judgement| {
            let Tally { holds, of, files, .. } = judgement.measured;
            let published = judgement.published.map_or("-".into(), |figure| share(figure.holds, figure.of));
            let words = [&judgement.check, game(judgement), judgement.level.name(), judgement.verdict.name()];
            words.map(String::from).into_iter().chain([share(holds, of), thousands(files), published]).collect()
        });
        out.table(1, &["Claim", "game", "level", "verdict", "measured", "files", "published"], rows);
    }

    /// Every tally of every set, and the leads.
    fn details(&self, out: &mut Lines) {
        if !self.verbose {
            return;
        }
        for set in self.declared_sets() {
            let tallies = self.assessment.checks.iter().map(|check| (check, self.tally(set, check)));
            let rows = tallies.filter(|(_, tally)| tally.of > 0);
            let rows = rows.map(|(check, it)| vec![check.name.clone(), share(it.holds, it.of), thousands(it.files)]);
            out.table(1, &[&format!("In the {set} files"), "holds", "files"], rows);
            self.records(out, |other| other == set);
        }
        let fields = self.format.record_ids().flat_map(|record| record.fields(self.format));
        let fingerprints = layoutc_census::Fingerprints::new(self.format);
        let rows = fields.filter_map(|(field, _)| {
            let stats = self.report.field(&fingerprints, field, |set| set.origin != Origin::Synthetic)?;
            let leads = Some(stats.leads()).filter(|leads| !leads.is_empty())?;
            Some(vec![field_name(self.format, field), thousands(stats.count), leads.join(", ")])
        });
        out.table(1, &["Unknown field", "cases", "leads, from all but synthetic files"], rows);
    }

    fn advice(&self, out: &mut Lines) {
        let most = if self.verbose { usize::MAX } else { 10 };
        let rises = &self.assessment.rises;
        let rows = rises.iter().take(most);
        let rows = rows.map(|rise| {
            let at = format!("{}:{}", rise.file, rise.line);
            vec![rise.item.clone(), thousands(rise.distinct_files), at, rise.edit.clone()]
        });
        out.table(1, &["Could rise", "distinct files", "at", "with this edit"], rows);
        self.more(out, 1, rises.len().saturating_sub(most));
        if !self.assessment.unfalsifiable.is_empty() {
            out.heading(1, PLAIN, "Proven fields that no rule or expression could fail");
            out.list(1, &self.assessment.unfalsifiable);
        }
    }

    fn more(&self, out: &mut Lines, indent: usize, count: usize) {
        if count > 0 {
            out.styled(indent, QUIET, format_args!("and {} more with --verbose", thousands(count as u64)));
        }
    }

    /// The failures that move no verdict: in files that are not retail, or of a game for which a check has no level.
    fn not_evidence(&self, out: &mut Lines) {
        let mut of_other_games = false;
        for set in self.declared_sets() {
            let mut first = true;
            for check in self.assessment.checks.iter().filter(|check| !check.is_rate(self.format)) {
                let Some(tally) = Some(self.tally(set, check)).filter(|tally| tally.failures() > 0) else { continue };
                let games: Vec<_> = check.levels(self.format).into_iter().map(|(game, _)| game).collect();
                let is_about = |game: &str| match &set.game {
                    Some(own) => own == game,
                    None => self.format.subject.iter().any(|subject| subject == game),
                };
                if games.iter().any(|game| set.is_evidence_for(*game)) {
                    continue;
                } else if !self.verbose && !games.iter().any(|game| game.is_none_or(is_about)) {
                    of_other_games = true;
                    continue;
                } else if std::mem::take(&mut first) {
                    out.heading(1, PLAIN, format_args!("Counterexamples that are not evidence: {set} files"));
                }
                let (failures, files) = (thousands(tally.failures()), counted(tally.failing_files, "file"));
                out.line(1, format_args!("{}: fails in {failures} of {}, in {files}", check.name, thousands(tally.of)));
                let most = if self.verbose { usize::MAX } else { 2 };
                tally.counterexamples.iter().take(most).for_each(|example| out.styled(2, QUIET, example));
            }
        }
        if of_other_games {
            out.heading(1, QUIET, "Some checks also fail in games that they are not about: see --verbose");
        }
    }

    fn judged(&self, out: &mut Lines, verdict: Verdict, title: &str, style: Style) {
        for judgement in self.assessment.judgements.iter().filter(|judgement| judgement.verdict == verdict) {
            let (name, level) = (&judgement.check, judgement.level.name());
            out.heading(0, style, format_args!("{title}: {} {name} ({level}, {})", self.format.name, game(judgement)));
            if let Some(check) = self.assessment.checks.iter().find(|check| check.name == *name) {
                let (says, at) = (check.says.split_whitespace().collect::<Vec<_>>(), check.written(self.format));
                out.styled(1, QUIET, format_args!("{}:{}: {}", at.file, at.line, says.join(" ")));
            }
            out.line(1, &judgement.reason);
            let (examples, most) = (&judgement.measured.counterexamples, if self.verbose { usize::MAX } else { 5 });
            examples.iter().take(most).for_each(|example| out.line(2, example));
            self.more(out, 2, examples.len().saturating_sub(most));
        }
    }
}
