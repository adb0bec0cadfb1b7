//! The values that a field was seen to have.

use std::cmp::Reverse;

use layoutc_census::{Distribution, FieldStats, Number, Origin, Set, Span, counted, thousands};
use layoutc_spec::FieldId;
use tera::Value;

use super::formula;
use crate::book::Book;
use crate::html::list;
use crate::provenance::not_evidence;

/// The most bars in one histogram.
const BARS: usize = 8;

/// A field's histograms, and a line that sums them up.
pub struct Histograms {
    pub summary: String,
    pub histograms: Value,
}

/// A field's values in some files.
pub struct Measurement {
    pub files: String,
    pub stats: FieldStats,
}

/// A field's values in the retail files of each game that it is rated for, and in other real files.
/// Synthetic files stand in where there are none.
pub fn measured(book: &Book, id: FieldId) -> Vec<Measurement> {
    let rated = &book.format[id].rating.games;
    let games: Vec<_> =
        if rated.is_empty() { vec![None] } else { rated.keys().map(|game| Some(game.as_str())).collect() };
    let of_games = games.iter().filter_map(|game| {
        let files = game.map_or("retail files".into(), |game| format!("retail files of {}", book.game(game)));
        Some(Measurement { files, stats: book.report.field(&book.fingerprints, id, |set| set.is_evidence_for(*game))? })
    });
    let is_other = |set: &Set| !games.iter().any(|game| set.is_evidence_for(*game));
    let other = |origin| {
        let stats = book.report.field(&book.fingerprints, id, |set| set.origin == origin && is_other(set))?;
        Some(Measurement { files: format!("{}, not evidence", not_evidence(origin)), stats })
    };
    let real: Vec<_> = of_games.chain(other(Origin::Retail)).chain(other(Origin::Unverified)).collect();
    if real.is_empty() { Vec::from_iter(other(Origin::Synthetic)) } else { real }
}

pub fn of_field(book: &Book, id: FieldId) -> Option<Histograms> {
    let measured = measured(book, id);
    let first = measured.first()?;
    let span = first.stats.lanes.iter().filter_map(|lane| lane.values.span()).reduce(Span::join)?;
    let pooled = |stats: &FieldStats| stats.lanes.iter().any(|lane| lane.values.count() > stats.count);
    let elements = if pooled(&first.stats) || first.stats.lanes.len() > 1 { "elements of " } else { "" };
    let summary = format!("{elements}{} in {}", label(book, id, span), first.files);
    let histograms = measured.iter().map(|Measurement { files, stats }| {
        // Lanes that are all alike, such as those of a run of zeros, are shown once.
        let alike = stats.lanes.windows(2).all(|pair| pair[0].values == pair[1].values);
        let lanes =
            stats.lanes.iter().take(if alike { 1 } else { usize::MAX }).map(|lane| bars(book, id, &lane.values));
        object! { pooled: pooled(stats), files, count: counted(stats.count, "record"), lanes: list(lanes), leads: stats.leads().join("; ") }
    });
    Some(Histograms { summary, histograms: list(histograms) })
}

fn bars(book: &Book, id: FieldId, values: &Distribution) -> Value {
    let mut bins: Vec<_> = values.bins.iter().map(|(span, count)| (*span, *count)).collect();
    let total = |bins: &[(Span, u64)]| bins.iter().fold(0, |total: u64, (_, count)| total.saturating_add(*count));
    let mut rest = None;
    if values.grouped {
        let merged = bins.chunks(bins.len().div_ceil(BARS).max(1));
        bins = merged.map(|bins| (bins[0].0.join(bins[bins.len() - 1].0), total(bins))).collect();
    } else if bins.len() > BARS + 1 {
        bins.sort_by_key(|(_, count)| Reverse(*count));
        let rare = bins.split_off(BARS);
        rest = Some((format!("{} others", rare.len()), total(&rare)));
        bins.sort();
    }
    let bars: Vec<_> = bins.into_iter().map(|(span, count)| (label(book, id, span), count)).chain(rest).collect();
    let most = bars.iter().map(|(_, count)| *count).fold(1, u64::max);
    list(bars.into_iter().map(|(label, count)| {
        object! { label, count: thousands(count), width: (count as f64 / most as f64 * 100.0) as u64 }
    }))
}

fn label(book: &Book, id: FieldId, span: Span) -> String {
    let names = book.format[id].names.map(|names| &book.format[names]);
    let number = |number: Number| match number {
        Number::Int(value @ 0..) if let Some(names) = names.filter(|names| names.bits) => {
            format!("{value:#0digits$X}", digits = names.ty.size() as usize * 2 + 2)
        }
        Number::Int(value) if book.format.version == Some(id) => {
            i64::try_from(value).map_or_else(|_| value.to_string(), formula::number)
        }
        _ => number.to_string(),
    };
    let Some(value) = span.single() else { return format!("{} to {}", number(span.min), number(span.max)) };
    let mut named = names.into_iter().filter(|names| !names.bits).flat_map(|names| &names.values);
    match named.find(|named| value == Number::Int(named.value.into())) {
        Some(named) => format!("{} ({})", number(value), named.label),
        None => number(value),
    }
}
