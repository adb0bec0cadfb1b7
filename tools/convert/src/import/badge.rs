//! Confidence as a page writes it: a badge such as `:proven[scope]{games="a b"}`, or a word in a table's cell.

use std::ops::Range;

use layoutc_spec::{Level, prose};
use pulldown_cmark::{Event, Tag};

/// A badge's brackets close within this many bytes, so that unclosed ones do not make the search quadratic.
const LONGEST_ARGUMENT: usize = 1000;

/// The words that say which games a statement is about, and how each reads in a sentence.
const SCOPES: [(&str, &str); 4] = [("only", "only in"), ("since", "since"), ("not", "not in"), ("in", "in")];

/// A level, with what it is about.
#[derive(Clone, Debug)]
pub struct Mark {
    pub level: Level,
    /// What was checked, or for Sourced, whose word it is.
    pub scope: String,
    pub games: Vec<String>,
}

/// A badge in prose.
pub enum Badge {
    Mark(Mark),
    /// Words such as "only in", and the games that follow them.
    Scope(&'static str, Vec<String>),
}

/// The level of this name, in any letter case.
pub fn level(word: &str) -> Option<Level> {
    Level::ALL.into_iter().find(|level| level.name().eq_ignore_ascii_case(word))
}

/// The badges of some Markdown, outside its code, each with its bytes.
pub fn find(text: &str) -> Vec<(Range<usize>, Badge)> {
    let is_code = |event: &Event| matches!(event, Event::Code(_) | Event::Start(Tag::CodeBlock(_)));
    let mut code = prose::events(text).filter(|(event, _)| is_code(event)).map(|(_, range)| range).peekable();
    let mut found = Vec::new();
    let mut end = 0;
    for (start, _) in text.match_indices(':') {
        while code.next_if(|range| range.end <= start).is_some() {}
        let is_in_word = text[..start].ends_with(|before: char| before.is_alphanumeric() || ":\\".contains(before));
        if start < end || is_in_word || code.peek().is_some_and(|range| range.contains(&start)) {
            continue;
        }
        if let Some((badge, rest)) = parse(&text[start + 1..]) {
            end = text.len() - rest.len();
            found.push((start..end, badge));
        }
    }
    found
}

/// The badge whose name starts `text`, and what follows it.
fn parse(text: &str) -> Option<(Badge, &str)> {
    let (name, mut rest) = text.split_at(text.find(|letter: char| !letter.is_alphanumeric()).unwrap_or(text.len()));
    let mut scope = enclosed(&mut rest, '[', ']');
    if let Some((_, words)) = SCOPES.iter().find(|(word, _)| *word == name) {
        return Some((Badge::Scope(words, ids(scope?)), rest));
    }
    let level = level(name)?;
    let mut after_games = rest;
    let games = enclosed(&mut after_games, '{', '}').and_then(|inside| inside.trim().strip_prefix("games="));
    if games.is_some() {
        rest = after_games;
        scope = scope.or_else(|| enclosed(&mut rest, '[', ']'));
    }
    let scope = scope.unwrap_or_default().split_whitespace().collect::<Vec<_>>().join(" ");
    Some((Badge::Mark(Mark { level, scope, games: ids(games.unwrap_or_default()) }), rest))
}

/// Takes a pair of brackets from the start of `text`, and gives what is between them.
fn enclosed<'a>(text: &mut &'a str, open: char, close: char) -> Option<&'a str> {
    let inside = text.strip_prefix(open)?;
    let mut depth = 1;
    let (end, _) = inside.char_indices().take_while(|(at, _)| *at < LONGEST_ARGUMENT).find(|&(_, letter)| {
        depth += i32::from(letter == open) - i32::from(letter == close);
        depth == 0
    })?;
    *text = &inside[end + 1..];
    Some(&inside[..end])
}

fn ids(list: &str) -> Vec<String> {
    let words = list.split(|letter: char| letter.is_whitespace() || ",\"'".contains(letter));
    words.filter(|word| !word.is_empty()).map(String::from).collect()
}

/// The marks of a confidence cell, such as `Proven (A); Sourced · B`, and whether they are all that it says.
pub fn of_cell(cell: &str, games: &[(String, String)]) -> (Vec<Mark>, bool) {
    let mut marks = Vec::new();
    let mut covered = 0;
    for (range, badge) in find(cell) {
        if let Badge::Mark(mark) = badge {
            covered += cell[range].split_whitespace().map(str::len).sum::<usize>();
            marks.push(mark);
        }
    }
    if !marks.is_empty() {
        return (marks, covered == cell.split_whitespace().map(str::len).sum::<usize>());
    }
    let words = crate::text::plain(cell);
    let parts: Vec<_> = words.split(';').filter(|part| !part.trim().is_empty()).collect();
    marks.extend(parts.iter().filter_map(|part| of_words(part.trim(), games)));
    let is_whole = marks.len() == parts.len();
    (marks, is_whole)
}

/// A level's name, then perhaps the titles of some of `games` in parentheses, and then a scope.
fn of_words(text: &str, games: &[(String, String)]) -> Option<Mark> {
    let (word, rest) = text.split_at(text.find(|letter: char| !letter.is_alphabetic()).unwrap_or(text.len()));
    let mut mark = Mark { level: level(word)?, scope: String::new(), games: Vec::new() };
    let mut rest = rest.trim_start();
    if let Some(inside) = enclosed(&mut rest, '(', ')') {
        let game = |name: &str| games.iter().find(|(id, title)| id == name || title == name).map(|(id, _)| id.clone());
        match inside.split(", ").map(game).collect() {
            Some(games) => mark.games = games,
            None => mark.scope = inside.into(),
        }
    }
    let rest = rest.trim_start_matches([' ', '·', ':', ',', '-', '–', '—']);
    mark.scope = format!("{} {rest}", mark.scope).trim().into();
    Some(mark)
}
