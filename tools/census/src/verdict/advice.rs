//! What a maintainer could do next.

use layoutc_spec::{Format, Level};
use serde::Serialize;

use super::level_name;
use crate::{Assessment, Check, FEWEST_FILES, Subject, Verdict, field_name, fingerprint};

/// A level that the evidence would let rise. The census never makes the edit.
#[derive(Clone, Debug, PartialEq, Eq, Serialize)]
pub struct Rise {
    /// The claim, field or link.
    pub item: String,
    /// The games for which it could rise; none in a format without games.
    pub games: Vec<String>,
    /// The highest level that it could take.
    #[serde(serialize_with = "level_name")]
    pub to: Level,
    /// The distinct files that the advice rests on: the fewest that any of its checks has in any of its games.
    pub distinct_files: u64,
    /// The file of the schema folder in which it is written.
    pub file: String,
    /// The line there.
    pub line: usize,
    /// The YAML to write.
    pub edit: String,
}

/// An item rises for a game when all its checks agree, each on [`FEWEST_FILES`] distinct files with a case that could
/// have failed: to Observed, or to Proven on a complete set.
pub(super) fn rises(format: &Format, assessment: &Assessment) -> Vec<Rise> {
    let item = |check: &Check| check.name.split(':').next().unwrap_or_default().to_owned();
    let rise = |checks: &[Check]| {
        let (mut levels, mut risen) = (checks[0].levels(format), Vec::new());
        for (game, level) in &mut levels {
            let judgements = || checks.iter().filter_map(|check| assessment.get(&check.name, *game));
            let files = judgements().map(|judgement| judgement.measured.distinct).min().unwrap_or(0);
            let agree = judgements().all(|judgement| judgement.verdict == Verdict::Agrees);
            let earned = if judgements().all(|judgement| judgement.complete) { Level::Proven } else { Level::Observed };
            if agree && files >= FEWEST_FILES && *level != Level::Unknown && earned > *level {
                *level = earned;
                risen.push((*game, earned, files));
            }
        }
        let to = risen.iter().map(|(_, level, _)| *level).max()?;
        let distinct_files = risen.iter().map(|(.., files)| *files).min()?;
        let edit = if levels.iter().all(|(_, level)| *level == to) {
            format!("confidence: {}", to.name())
        } else {
            let each = levels.iter().map(|(game, level)| format!("{}: {}", game.unwrap_or_default(), level.name()));
            format!("confidence: {{ {} }}", each.collect::<Vec<_>>().join(", "))
        };
        let games = risen.iter().filter_map(|(game, ..)| game.map(str::to_owned)).collect();
        let written = checks[0].written(format);
        Some(Rise {
            item: item(&checks[0]),
            games,
            to,
            distinct_files,
            file: written.file.clone(),
            line: written.line,
            edit,
        })
    };
    assessment.checks.chunk_by(|a, b| item(a) == item(b)).filter_map(rise).collect()
}

pub(super) fn unfalsifiable(format: &Format, checks: &[Check]) -> Vec<String> {
    let can_fail = |check: &&Check| match check.subject {
        Subject::Claim(index) => {
            let claim = &format.claims[index];
            check.uncheckable(format).is_none() && !(claim.rate && claim.published.is_empty())
        }
        _ => true,
    };
    let read = fingerprint::fields_read(format, checks.iter().filter(can_fail).map(|check| check.subject));
    let fields = format.record_ids().flat_map(|record| record.fields(format));
    fields
        .filter(|(_, field)| field.rating.games.values().chain([&field.rating.level]).any(|l| *l == Level::Proven))
        .filter(|(id, field)| !read.contains(id) && !field.required)
        .map(|(id, _)| field_name(format, id))
        .collect()
}
