//! What was published and what was measured, side by side.

use layoutc_census::{Check, Judgement, Origin, Set, Subject, Tally, Verdict, counted, printable, thousands};
use layoutc_spec::prose::{self, Block};
use layoutc_spec::{FieldId, Figure, LinkId, Role};
use tera::Value;

use super::coverage::percent;
use super::histogram;
use crate::book::Book;
use crate::html::{Html, list};
use crate::provenance::not_evidence;
use crate::{markdown, rating, templates, url};

/// The most counterexamples that are shown for one kind of file.
const EXAMPLES: usize = 5;

/// An empty cell of a table of figures.
const NONE: Option<&str> = None;

pub fn of_field(book: &Book, id: FieldId) -> Html {
    let checks: Vec<_> = book.assessment.checks_of(id).collect();
    let is_constant = matches!(book.format[id].role, Role::Constant(_));
    if is_constant && checks.is_empty() {
        return html!(r#"<div class="evidence">It tells the format, so every file that is counted has it.</div>"#);
    }
    let claims: Html = book.tested_by.get(&id).into_iter().flatten().map(|index| related(book, *index)).collect();
    let claims = (claims != Html::default()).then(|| html!("<p><b>Claims</b> that test it</p><ul>{}</ul>", claims));
    render(book, &checks, html!("{}", claims), if is_constant { None } else { histogram::of_field(book, id) })
}

/// A claim in a line, with its published figures.
fn related(book: &Book, index: usize) -> Html {
    let claim = &book.format.claims[index];
    let figure = |(game, figure): (&String, &Figure)| {
        html!(" {}: {} published.", book.game(game), ratio(figure.holds, figure.of))
    };
    let href = url::item(book.format, Block::Claim(index));
    let figures = claim.published.iter().map(figure);
    let says = prose::text(book.format, &claim.says);
    html!(
        r#"<li>{}<a href="{}">{}</a>{}</li>"#,
        claim.rate.then_some("How often: "),
        href,
        says,
        figures.collect::<Html>()
    )
}

pub fn of_link(book: &Book, id: LinkId) -> Html {
    let checks = Vec::from_iter(book.assessment.checks.iter().filter(|check| check.subject.link() == Some(id)));
    if checks.is_empty() { Html::default() } else { render(book, &checks, Html::default(), None) }
}

/// The evidence for a claim, a link or the layout. `test` says how the subject is checked.
pub fn of_subject(book: &Book, subject: Subject, test: Html) -> Html {
    let check = book.assessment.checks.iter().find(|check| check.subject == subject);
    check.map(|check| render(book, &[check], test, None)).unwrap_or_default()
}

pub fn verdict(verdict: Verdict) -> Html {
    html!(r#"<span class="verdict {}">{}</span>"#, verdict.name().replace(' ', "-"), verdict.name())
}

fn render(book: &Book, checks: &[&Check], test: Html, values: Option<histogram::Histograms>) -> Html {
    let judgements: Vec<_> = checks.iter().flat_map(|check| book.judgements(check)).collect();
    // The checks of one item are all about the same games.
    let games = checks.iter().take(1).flat_map(|check| book.judgements(check)).map(|judgement| &judgement.game);
    let verdicts = games.filter_map(|game| {
        let worst = judgements.iter().filter(|judgement| judgement.game == *game).min_by_key(|judgement| judgement.verdict)?;
        let figure = (checks.len() == 1 && worst.measured.of > 0).then(|| ratio(worst.measured.holds, worst.measured.of));
        let published = worst.published.map(|figure| ratio(figure.holds, figure.of));
        Some(object! { game: game.as_ref(), title: game.as_ref().map(|game| book.game(game)), verdict: verdict(worst.verdict), figure, published })
    });
    let evidence = object! {
        test,
        verdicts: list(verdicts),
        checks: list(checks.iter().map(|check| figures(book, check))),
        publisher: book.format.published_by.as_ref().map(|id| rating::source_link(book, id)),
        summary: values.as_ref().map(|values| &values.summary),
        histograms: values.as_ref().map(|values| values.histograms.clone()),
    };
    templates::render("evidence.html", evidence)
}

fn ratio(holds: u64, of: u64) -> String {
    let rate = if holds == of || of == 0 { String::new() } else { format!(" ({}%)", percent(holds, of)) };
    format!("{} of {}{rate}", thousands(holds), thousands(of))
}

/// One check's table: a line for each game that it is about, and one for each other kind of file that reached it.
fn figures(book: &Book, check: &Check) -> Value {
    let judgements: Vec<_> = book.judgements(check).collect();
    let mut lines: Vec<_> = judgements.iter().map(|judgement| judgement_row(book, judgement)).collect();
    let mut failures: Vec<_> =
        judgements.iter().filter_map(|judgement| counterexamples("retail files", &judgement.measured)).collect();
    let is_evidence = |set: &Set| judgements.iter().any(|judgement| set.is_evidence_for(judgement.game.as_deref()));
    for origin in Origin::ALL {
        let tally = book.report.tally(book.format, check, |set| set.origin == origin && !is_evidence(set));
        if tally.of > 0 {
            let title = not_evidence(origin);
            failures.extend(counterexamples(title, &tally));
            let verdict = html!("<small>not evidence</small>");
            lines.push(
                object! { game: NONE, title, published: NONE, measured: measured(&tally), verdict, reason: NONE },
            );
        }
    }
    let says = check.claim(book.format).is_none().then(|| markdown::note(book, &check.says));
    let published = judgements.iter().any(|judgement| judgement.published.is_some());
    object! { says, lines, failures, published }
}

fn judgement_row(book: &Book, judgement: &Judgement) -> Value {
    // The other reasons only repeat the figures.
    let explains = matches!(judgement.verdict, Verdict::Refuted | Verdict::Differs | Verdict::NotRun)
        || judgement.verdict == Verdict::Unexercised && judgement.measured.of > 0
        || judgement.interval.is_some();
    object! {
        game: judgement.game.as_ref(),
        title: judgement.game.as_ref().map_or("Retail files", |game| book.game(game)),
        published: judgement.published.map(|figure| ratio(figure.holds, figure.of)),
        measured: measured(&judgement.measured),
        verdict: verdict(judgement.verdict),
        reason: explains.then_some(&judgement.reason),
    }
}

fn measured(tally: &Tally) -> Html {
    match tally.of {
        0 => html!("<small>not measured</small>"),
        of => html!("{} <small>in {}</small>", ratio(tally.holds, of), counted(tally.files, "file")),
    }
}

fn counterexamples(files: &str, tally: &Tally) -> Option<Value> {
    let shown = tally.counterexamples.iter().take(EXAMPLES).map(|example| printable(&example.to_string()));
    let more = tally.failures().saturating_sub(shown.len() as u64);
    (!tally.counterexamples.is_empty())
        .then(|| object! { files, shown: list(shown), more: (more > 0).then(|| thousands(more)) })
}
