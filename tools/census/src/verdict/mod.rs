//! What a report says about a schema.

mod advice;
mod interval;
mod left_out;
mod unrecorded;

use layoutc_spec::{FieldId, Figure, Format, Level};
use serde::{Serialize, Serializer};

pub use advice::*;
pub use interval::*;
pub use left_out::LeftOut;

use crate::{Check, Report, SetReport, Tally, checks, counted, thousands};

/// What the retail files of one game say about one check, worst first.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub enum Verdict {
    /// A Proven or Observed universal check has a counterexample, or a complete set of the published size gives
    /// other counts. Only this verdict fails a census.
    Refuted,
    /// The published rate is outside the sample's interval, a complete set is of another build, or a universal
    /// check below Observed has a counterexample.
    Differs,
    /// It held.
    Agrees,
    /// It is a rate, and too few distinct files have a case, or a few of them have most cases.
    TooFewFiles,
    /// It is a rate with no published figure to set beside it.
    Measured,
    /// On some or all retail files its probe could not run, or its test has changed since they were counted.
    NotRun,
    /// No retail case reached it, or none that could have failed.
    Unexercised,
    /// It does not rest on files.
    Uncheckable,
}

impl Verdict {
    /// Its name for readers.
    pub const fn name(self) -> &'static str {
        ["refuted", "differs", "agrees", "too few files", "measured", "not run", "unexercised", "uncheckable"]
            [self as usize]
    }
}

impl Serialize for Verdict {
    fn serialize<S: Serializer>(&self, serializer: S) -> Result<S::Ok, S::Error> {
        serializer.serialize_str(self.name())
    }
}

/// The verdict on one check for one game.
#[derive(Clone, Debug, PartialEq, Serialize)]
pub struct Judgement {
    /// The [`Check::name`], or `record:population` for a record's published count in a complete set.
    pub check: String,
    /// The game, in a format that has games.
    pub game: Option<String>,
    /// The level that the schema gives it there.
    #[serde(serialize_with = "level_name")]
    pub level: Level,
    /// The verdict.
    pub verdict: Verdict,
    /// Why, in a few words of plain text.
    pub reason: String,
    /// The evidence: the tally of that game's retail files.
    #[serde(skip)]
    pub measured: Tally,
    /// The published figure.
    #[serde(skip)]
    pub published: Option<Figure>,
    /// For a rate with enough files, its 99% interval.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub interval: Option<Interval>,
    /// The evidence includes a complete set with no unreadable file, of the published size if there is one.
    pub complete: bool,
    /// Why some retail files of the game are not in `measured`.
    #[serde(skip)]
    pub left_out: Option<LeftOut>,
}

fn level_name<S: Serializer>(level: &Level, serializer: S) -> Result<S::Ok, S::Error> {
    serializer.serialize_str(level.name())
}

/// A schema held against a report.
#[derive(Clone, Debug, PartialEq, Serialize)]
pub struct Assessment {
    /// The format's [`checks`].
    #[serde(skip)]
    pub checks: Vec<Check>,
    /// A judgement for each check and each game that it has a level for, in the order of the checks.
    pub judgements: Vec<Judgement>,
    /// The retail evidence that the judgements could not use.
    pub left_out: Vec<LeftOut>,
    /// The levels that could rise.
    pub rises: Vec<Rise>,
    /// The Proven fields that no check could fail, by [`field_name`](crate::field_name). What a probe reads is not
    /// known, so probes are left out of this.
    pub unfalsifiable: Vec<String>,
}

impl Assessment {
    /// The judgements of one check.
    pub fn of<'a>(&'a self, check: &'a str) -> impl Iterator<Item = &'a Judgement> {
        self.judgements.iter().filter(move |judgement| judgement.check == check)
    }

    /// The judgement of one check for one game.
    pub fn get(&self, check: &str, game: Option<&str>) -> Option<&Judgement> {
        self.judgements.iter().find(|judgement| judgement.check == check && judgement.game.as_deref() == game)
    }

    /// The checks of one field's constraints.
    pub fn checks_of(&self, field: FieldId) -> impl Iterator<Item = &Check> {
        self.checks.iter().filter(move |check| matches!(check.subject, crate::Subject::Rule(id, _) if id == field))
    }

    /// The judgements that fail a census.
    pub fn refuted(&self) -> impl Iterator<Item = &Judgement> {
        self.judgements.iter().filter(|judgement| judgement.verdict == Verdict::Refuted)
    }
}

/// Holds a schema against a report.
pub fn assess(format: &Format, report: &Report) -> Assessment {
    assess_checks(format, checks(format), report)
}

/// The same, given the format's [`checks`].
pub(crate) fn assess_checks(format: &Format, checks: Vec<Check>, report: &Report) -> Assessment {
    let mut judgements = Vec::new();
    for check in &checks {
        let levels = check.levels(format).into_iter();
        judgements.extend(levels.map(|(game, level)| judge(format, report, check, game, level)));
    }
    for judgement in report.sets(format).iter().flat_map(|set| populations(format, set)) {
        // The same install may have been counted with two schemas.
        if !judgements.contains(&judgement) {
            judgements.push(judgement);
        }
    }
    let mut assessment =
        Assessment { checks, judgements, left_out: Vec::new(), rises: Vec::new(), unfalsifiable: Vec::new() };
    assessment.left_out = left_out::all(format, report, &assessment);
    assessment.rises = rises(format, &assessment);
    assessment.unfalsifiable = unfalsifiable(format, &assessment.checks);
    assessment
}

/// The published number of files of a set's game, if the set is declared complete.
fn published_files(format: &Format, set: &SetReport) -> Option<u64> {
    format[format.root].population.get(set.set.game.as_ref().filter(|_| set.set.complete)?).copied()
}

fn judge(format: &Format, report: &Report, check: &Check, game: Option<&str>, level: Level) -> Judgement {
    let evidence: Vec<&SetReport> = report.sets(format).iter().filter(|set| set.set.is_evidence_for(game)).collect();
    let whole = || evidence.iter().filter(|set| set.set.complete).filter_map(|set| Some((*set, set.tally(check)?)));
    let same_build = |set: &SetReport| published_files(format, set).map(|files| files == set.files);
    let measured = report.tally(format, check, |set| set.is_evidence_for(game));
    let published = check.published(format, game);
    let interval = Interval::of(&measured, check.fewest_files(format));
    let is_rate = check.is_rate(format);
    let complete = whole().any(|(set, tally)| {
        set.unreadable == 0
            && same_build(set) != Some(false)
            && tally.distinct >= measured.distinct.min(crate::FEWEST_FILES)
    });

    let share = |holds, of| format!("{} of {}", thousands(holds), thousands(of));
    let held = format!("{} in {}", share(measured.holds, measured.of), counted(measured.files, "file"));
    let matches = |tally: &Tally| published.map(|figure| (figure.holds, figure.of) == (tally.holds, tally.of));
    let others = whole().filter(|(_, tally)| matches(tally) == Some(false));
    let other_counts = others.max_by_key(|(set, _)| same_build(set)).zip(published).map(|((set, tally), figure)| {
        let (found, figure) = (share(tally.holds, tally.of), share(figure.holds, figure.of));
        (set, format!("{found} in a complete set of {}, published {figure}", counted(set.files, "file")))
    });
    let failed = (!is_rate && measured.failures() > 0).then(|| {
        let (failures, files) = (share(measured.failures(), measured.of), counted(measured.failing_files, "file"));
        format!("fails in {failures}, in {files}")
    });
    let left_out = left_out::of_check(check, &evidence).filter(|_| check.uncheckable(format).is_none());
    let is_vacuous =
        || measured.is_vacuous() || measured.distinct == 0 && unrecorded::lack_its_subject(format, check, &evidence);

    let (verdict, reason) = match (check.uncheckable(format), failed, other_counts, published) {
        (Some(rests_on), ..) => (Verdict::Uncheckable, rests_on.to_owned()),
        (_, Some(failed), ..) if level >= Level::Observed => (Verdict::Refuted, failed),
        (_, _, Some((set, counts)), _) if same_build(set) == Some(true) => (Verdict::Refuted, counts),
        (_, Some(failed), ..) => (Verdict::Differs, failed),
        (_, _, Some((_, counts)), _) => (Verdict::Differs, format!("another build: {counts}")),
        _ if left_out.is_some() => (Verdict::NotRun, left_out.iter().map(|left_out| &*left_out.why).collect()),
        _ if measured.of == 0 => (Verdict::Unexercised, "no retail case reached it".into()),
        _ if is_vacuous() => (Verdict::Unexercised, "no retail case could have failed".into()),
        _ if !is_rate || whole().any(|(_, tally)| matches(tally) == Some(true)) => (Verdict::Agrees, held),
        (.., None) => (Verdict::Measured, held),
        (.., Some(figure)) => judge_rate(&held, figure, interval),
    };
    let (check, game) = (check.name.clone(), game.map(str::to_owned));
    Judgement { check, game, level, verdict, reason, measured, published, interval, complete, left_out }
}

fn judge_rate(held: &str, published: Figure, interval: Option<Interval>) -> (Verdict, String) {
    let rate = published.holds as f64 / published.of.max(1) as f64;
    let percent = |rate: f64| format!("{:.2}%", rate * 100.0);
    let Some(interval) = interval else {
        return (Verdict::TooFewFiles, format!("{held}, published {}", percent(rate)));
    };
    let (verdict, side) = if interval.contains(rate) { (Verdict::Agrees, "in") } else { (Verdict::Differs, "outside") };
    let (rate, low, high) = (percent(rate), percent(interval.low), percent(interval.high));
    (verdict, format!("{held}; the published {rate} is {side} the 99% interval, {low} to {high}"))
}

/// The published count of each record, beside that of a complete retail set.
fn populations<'a>(format: &'a Format, set: &'a SetReport) -> impl Iterator<Item = Judgement> + 'a {
    format.records.iter().filter_map(move |record| {
        let game = set.set.game.as_deref().filter(|game| set.set.is_evidence_for(Some(game)))?;
        let same_build = published_files(format, set)? == set.files;
        let (found, published) = (*set.records.get(&record.name)?, *record.population.get(game)?);
        let reason = format!("{} in a complete set, published {}", thousands(found), thousands(published));
        let (verdict, reason) = match (found == published, same_build) {
            (true, _) => (Verdict::Agrees, reason),
            (false, true) => (Verdict::Refuted, reason),
            (false, false) => (Verdict::Differs, format!("another build: {reason}")),
        };
        Some(Judgement {
            check: format!("{}:population", record.name),
            game: Some(game.to_owned()),
            level: Level::Proven,
            verdict,
            reason,
            measured: Tally { holds: found, of: found, files: set.files, ..Tally::default() },
            published: Some(Figure { holds: published, of: published }),
            interval: None,
            complete: same_build && set.unreadable == 0,
            left_out: None,
        })
    })
}
