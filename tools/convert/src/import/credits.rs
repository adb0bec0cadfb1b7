//! The games and the sources of a format, which grow as its pages name them.

use indexmap::IndexMap;
use layoutc_spec::{Level, is_id};

use super::badge::Mark;
use super::front_matter::Source;
use super::page::Page;
use super::prose::literal;
use crate::text::{Taken, slug, title_case};
use crate::yaml::Map;

/// The `games`, `subject` and `sources` of a format.
#[derive(Default)]
pub struct Credits {
    /// Each game's title, by id.
    games: IndexMap<String, String>,
    /// The games of the front matter, which a level is about when it names none.
    subject: IndexMap<String, ()>,
    /// Each source's id and entry, by its name in lower case.
    sources: IndexMap<String, (String, Source)>,
    /// How many of the sources are from front matter. Only those are also found by a part of their name.
    listed: usize,
    ids: Taken,
}

impl Credits {
    pub fn new<'p>(pages: impl Iterator<Item = &'p Page> + Clone) -> Self {
        let mut credits = Self::default();
        for Page { front, .. } in pages.clone() {
            for (id, title) in &front.games {
                let id = credits.game(id);
                credits.subject.extend(front.subject.is_empty().then(|| (id.clone(), ())));
                credits.games.insert(id, title.clone());
            }
            for id in &front.subject {
                let id = credits.game(id);
                credits.subject.insert(id, ());
            }
            front.sources.iter().for_each(|source| drop(credits.add(source.clone())));
        }
        // With no games in the front matter, those that every table names are the subject, so no row repeats them.
        let mut games = pages.flat_map(Page::tables).map(|table| &table.games);
        if let Some(first) = games.next().filter(|first| credits.games.is_empty() && games.all(|own| own == *first)) {
            credits.subject = first.iter().map(|game| (credits.game(game), ())).collect();
        }
        credits.listed = credits.sources.len();
        credits
    }

    /// The id of a game.
    pub fn game(&mut self, name: &str) -> String {
        let id = if is_id(name) { name.into() } else { slug(name, "game") };
        if !self.games.contains_key(&id) {
            // A mark names games and sources alike, so no source may get this id.
            self.ids.take(&id, "-");
            self.games.insert(id.clone(), title_case(name));
        }
        id
    }

    /// The title of a game, if the front matter gives one.
    pub fn title(&self, name: &str) -> Option<&String> {
        self.games.get(name)
    }

    fn add(&mut self, source: Source) -> String {
        let entry = self.sources.entry(source.name.to_lowercase());
        entry.or_insert_with(|| (self.ids.take(&slug(&source.name, "source"), "-"), source)).0.clone()
    }

    /// The ids of the sources that a Sourced mark names. With no name, that is the page that has the mark.
    pub fn sources(&mut self, names: &str, page: &Page) -> Vec<String> {
        if names.is_empty() {
            let file = page.file.rsplit('/').next().unwrap_or_default();
            let note = format!("The page that this schema was imported from, {}.", literal(file));
            return vec![self.add(Source { name: page.title(), url: String::new(), note })];
        }
        let listed =
            self.listed(names).map(|id| vec![id]).or_else(|| names.split(", ").map(|name| self.listed(name)).collect());
        listed.unwrap_or_else(|| vec![self.add(Source { name: names.into(), ..Source::default() })])
    }

    /// The source of this name, or else the only one in the front matter whose name starts with these words.
    fn listed(&self, name: &str) -> Option<String> {
        let name = name.to_lowercase();
        let starts_so = |own: &str| own.strip_prefix(&name).is_some_and(|rest| rest.starts_with(' '));
        let mut longer = self.sources.iter().take(self.listed).filter(|(own, _)| starts_so(own));
        let only = longer.next().filter(|_| longer.next().is_none()).map(|(_, found)| found);
        self.sources.get(&name).or(only).map(|(id, _)| id.clone())
    }

    /// The `confidence`, `games` and `source` of a row with these marks. A game with two levels gets the lower.
    pub fn rating(&mut self, marks: &[Mark], games: &[String], page: &Page) -> Map {
        let unmarked = [Mark { level: Level::Sourced, scope: String::new(), games: Vec::new() }];
        let marks = if marks.is_empty() { &unmarked } else { marks };
        let mut levels: IndexMap<String, Level> = IndexMap::new();
        let mut sources = Vec::new();
        for mark in marks {
            let named = if mark.games.is_empty() { games } else { &mark.games };
            let mut ids: Vec<_> = named.iter().map(|game| self.game(game)).collect();
            if ids.is_empty() {
                ids.extend(self.subject.keys().cloned());
            }
            for id in ids {
                levels.entry(id).and_modify(|level| *level = mark.level.min(*level)).or_insert(mark.level);
            }
            if mark.level == Level::Sourced {
                sources.extend(self.sources(&mark.scope, page));
            }
        }
        sources.dedup();
        let lowest = marks.iter().map(|mark| mark.level).min().unwrap_or(Level::Unknown);
        let rating = if levels.values().all(|level| *level == lowest) {
            let is_subject =
                levels.len() == self.subject.len() && levels.keys().all(|id| self.subject.contains_key(id));
            let games = Some(Vec::from_iter(levels.keys())).filter(|_| !is_subject).unwrap_or_default();
            Map::new().with("confidence", lowest.name()).with_filled("games", games)
        } else {
            Map::new()
                .with("confidence", Map(levels.into_iter().map(|(id, level)| (id, level.name().into())).collect()))
        };
        if let [source] = &sources[..] { rating.with("source", source) } else { rating.with_filled("source", sources) }
    }

    /// Adds the keys to a manifest.
    pub fn describe(&self, manifest: Map) -> Map {
        let games = self.games.iter().map(|(id, title)| (id.clone(), title.into()));
        let subject = Vec::from_iter(self.subject.keys().filter(|_| self.subject.len() < self.games.len()));
        let sources = self.sources.values().map(|(id, Source { name, url, note })| {
            let is_web = url.starts_with("https://") || url.starts_with("http://");
            let doc = if is_web { note.clone() } else { format!("{note} {}", literal(url)) };
            let entry = Map::new().with("name", name).with_some("url", is_web.then_some(url));
            (id.clone(), entry.with_filled("doc", doc.trim()).row())
        });
        let manifest = manifest.with_filled("games", Map(games.collect())).with_filled("subject", subject);
        manifest.with_filled("sources", Map(sources.collect()))
    }

    /// Passes the note of each source of the front matter through `rewrite`.
    pub fn rewrite_notes(&mut self, mut rewrite: impl FnMut(&str) -> String) {
        self.sources.values_mut().for_each(|(_, source)| source.note = rewrite(&source.note));
    }
}
