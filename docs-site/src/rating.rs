//! Confidence levels as badges, and as the attributes that the filters read.

use layoutc_spec::prose::Mark;
use layoutc_spec::{Level, Rating, names};

use crate::book::Book;
use crate::html::Html;
use crate::url;

pub fn label(level: Level) -> String {
    names::type_name(level.name())
}

pub fn meaning(level: Level) -> &'static str {
    match level {
        Level::Proven => "Checked on every case in a game's data, or by running the engine's own code.",
        Level::Observed => "Measured on real data, short of all of it.",
        Level::Sourced => "Somebody else's word, unchecked.",
        Level::Inferred => "Reasoned from other facts.",
        Level::Unknown => "Located and measured, but not understood.",
    }
}

pub fn badge(level: Level) -> Html {
    html!(r#"<span class="level {}">{}</span>"#, level.name(), label(level))
}

/// The attributes that the filters read.
pub fn filter(rating: &Rating) -> Html {
    attributes(rating.level, rating.games.iter().map(|(game, level)| (game, *level)))
}

/// The attributes that the filters read, for a sentence with these marks.
pub fn of_marks(book: &Book, marks: &[&Mark]) -> Html {
    let games = marks.iter().flat_map(|mark| {
        let games = if mark.games.is_empty() { &book.format.subject } else { &mark.games };
        games.iter().map(|game| (game, mark.level))
    });
    attributes(marks.iter().map(|mark| mark.level).min().unwrap_or(Level::Unknown), games)
}

fn attributes<'a>(level: Level, games: impl Iterator<Item = (&'a String, Level)>) -> Html {
    let games = Html::join(games.map(|(game, level)| html!("{}:{}", game, level.name())), " ");
    html!(r#"data-level="{}" data-games="{}""#, level.name(), games)
}

/// The level, with its games unless they are just the subject, and its sources.
pub fn cell(book: &Book, rating: &Rating) -> Html {
    let subject = &book.format.subject;
    let is_subject = rating.games.len() == subject.len() && subject.iter().all(|game| rating.games.contains_key(game));
    let games: Vec<_> = match rating.games.values().all(|level| *level == rating.level) {
        true if is_subject || rating.games.is_empty() => Vec::new(),
        true => vec![Html::join(rating.games.keys().map(|game| book.game(game)), ", ")],
        false => rating.games.iter().map(|(game, level)| html!("{}: {}", book.game(game), label(*level))).collect(),
    };
    let notes = games.into_iter().chain(rating.sources.iter().map(|id| source_link(book, id)));
    html!("{}{}", badge(rating.level), notes.map(|note| html!(" <small>{}</small>", note)).collect::<Html>())
}

pub fn mark(book: &Book, mark: &Mark) -> Html {
    let games = mark.games.iter().map(|game| html!("{}", book.game(game)));
    let notes = Html::join(games.chain(mark.sources.iter().map(|id| source_link(book, id))), " · ");
    html!(r#"<span class="mark">{} {}</span>"#, badge(mark.level), notes)
}

/// A link to a source's row in the format's summary.
pub fn source_link(book: &Book, id: &str) -> Html {
    html!(r#"<a href="{}#source:{}">{}</a>"#, url::OVERVIEW, id, book.format.sources[id].name)
}
