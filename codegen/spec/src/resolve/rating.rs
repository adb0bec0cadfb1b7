use indexmap::IndexMap;

use super::{Resolver, each, words};
use crate::raw::{Either, Rated};
use crate::{Level, Origin, Rating};

impl Resolver<'_> {
    /// The rating of an item that must have one.
    pub(super) fn rating(&self, raw: Rated, at: &Origin) -> Rating {
        self.needed(at, "confidence", &raw.confidence).and_then(|_| self.own_rating(raw, at)).unwrap_or(self.unrated())
    }

    /// The rating of what the schema says nothing about.
    pub(super) fn unrated(&self) -> Rating {
        let games = self.subject.iter().map(|game| (game.clone(), Level::Unknown)).collect();
        Rating { level: Level::Unknown, games, sources: Vec::new() }
    }

    /// The games that a level is about when it names none. An imported level keeps those of its own format.
    fn subject_at(&self, at: &Origin) -> &[String] {
        let imported = crate::imports::import_of(&at.file).and_then(|import| self.imported_subjects.get(import));
        imported.filter(|games| !games.is_empty()).unwrap_or(&self.subject)
    }

    /// The rating of an item, if it has one.
    pub(super) fn own_rating(&self, raw: Rated, at: &Origin) -> Option<Rating> {
        let Some(confidence) = raw.confidence else {
            self.forbid(at, super::given!(raw; games, source), "only for an item with a `confidence`");
            return None;
        };
        let (level, games) = match confidence {
            Either::Short(level) => {
                let level = self.word(&words::levels(), level, &at.key("confidence"))?;
                let games = match raw.games {
                    Some(games) => {
                        each(games, &at.key("games")).iter().filter_map(|(at, id)| self.game(id, at)).collect()
                    }
                    None => self.subject_at(at).to_vec(),
                };
                (level, games.into_iter().map(|game| (game, level)).collect())
            }
            Either::Long(levels) => {
                self.forbid(at, super::given!(raw; games), "only for a single level");
                let level = |(game, level): (&String, &crate::raw::Text)| {
                    let at = at.key("confidence").key(game);
                    self.game_key(game, &at).zip(self.word(&words::levels(), level, &at))
                };
                let games: IndexMap<_, _> = levels.iter().filter_map(level).collect();
                let lowest = self.subject.iter().filter_map(|game| games.get(game)).min().or(games.values().min());
                (lowest.copied().unwrap_or(Level::Unknown), games)
            }
        };
        let named = raw.source.iter().flat_map(|sources| each(sources, &at.key("source")));
        let sources: Vec<_> = named.map(|(at, source)| self.source(source, &at)).collect();
        let rating = Rating { level, games, sources: sources.iter().flatten().cloned().collect() };
        if sources.is_empty() && rating.games.values().chain([&level]).any(|level| *level == Level::Sourced) {
            let help = "add `source:` with a key of `sources` in format.yaml";
            self.report.error(
                crate::Code::MissingSource,
                &at.key("confidence"),
                "this item is Sourced, but names no source",
                help,
            );
        }
        Some(rating)
    }

    pub(super) fn game(&self, id: &str, at: &Origin) -> Option<String> {
        let index = self.position(&self.games, "entry of `games` called", id, at)?;
        self.games.get_index(index).map(|(id, _)| id.clone())
    }

    /// A game that is the key of an entry.
    pub(super) fn game_key(&self, id: &str, at: &Origin) -> Option<String> {
        if !self.games.contains_key(id) {
            self.report.unknown(
                crate::diagnostic::Focus::Key,
                at,
                "entry of `games` called",
                id,
                self.games.keys().map(String::as_str),
            );
            return None;
        }
        Some(id.to_owned())
    }

    pub(super) fn source(&self, id: &str, at: &Origin) -> Option<String> {
        let index = self.position(&self.sources, "entry of `sources` called", id, at)?;
        self.sources.get_index(index).map(|(id, _)| id.clone())
    }
}
