//! Everything about one record.

use layoutc_census::{Origin, thousands};
use layoutc_spec::prose::Block;
use layoutc_spec::{LinkId, RecordId, Rule, names};
use tera::Value;

use crate::book::Book;
use crate::html::{Html, list};
use crate::items::{self, diagram, example, record};
use crate::page::Page;
use crate::{markdown, rating, url};

pub fn page(book: &Book, id: RecordId, has_workbench: bool) -> Page {
    let format = book.format;
    let record = &book.format[id];
    let chapters = book.chapters.iter().filter(|chapter| chapter.embedded.contains(&Block::Record(id)));
    let anchor = url::anchor(format, Block::Record(id));
    let chapters = chapters.map(|chapter| html!(r#"<a href="{}#{}">{}</a>"#, chapter.file, anchor, chapter.title));
    let claims = format.claims.iter().enumerate().filter(|(_, claim)| claim.each == id);
    let content = object! {
        has_workbench, name: &record.name, doc: markdown::note(book, &record.doc),
        model: names::model(format, id), view: names::view(format, id),
        chapters: Html::join(chapters, ", "), referrers: Html::join(referrers(book, id), ", "),
        card: record::card(book, id, Html::default()), example: example::of_record(book, id),
        population: population(book, id), claims: list(claims.map(|(index, _)| items::card(book, Block::Claim(index)))),
        publisher: format.published_by.as_ref().map(|id| rating::source_link(book, id)),
    };
    let page = Page::new(&url::record(format, id), &record.name, "record.html", content);
    Page { entries: Vec::new(), ..page }
}

/// The links and indices that lead to a record.
fn referrers(book: &Book, id: RecordId) -> Vec<Html> {
    let format = book.format;
    let mut referrers = Vec::new();
    for owner in format.record_ids() {
        let names = |table: LinkId| format[table].record(format) == Some(id);
        let links = format[owner].links.iter().filter(|link| {
            diagram::held(link).contains(&id)
                || link.owns.or(link.index.as_ref().map(|index| index.table)).is_some_and(names)
        });
        let is_index = |rule: &Rule| matches!(rule, Rule::Index(index) if names(index.table));
        let fields = format[owner].fields.iter().filter(|field| field.rules.iter().any(is_index));
        let members = links.map(|link| &link.name).chain(fields.map(|field| &field.name));
        referrers.extend(members.map(|name| book.member_link(owner, name, None)));
    }
    referrers
}

/// How many of a record each game has: as published, and in the retail files that were measured.
fn population(book: &Book, id: RecordId) -> Vec<Value> {
    let format = book.format;
    let record = &book.format[id];
    let lines = format.games.iter().filter_map(|(game, title)| {
        let sets =
            book.report.counted_sets(format, |set| set.origin == Origin::Retail && set.game.as_ref() == Some(game));
        let counts = sets.into_iter().filter_map(|set| Some((*set.records.get(&record.name)?, set.files)));
        let measured = counts.reduce(|a, b| (a.0.saturating_add(b.0), a.1.saturating_add(b.1)));
        let published = record.population.get(game).copied().map(thousands);
        let (count, files) =
            measured.map(|(count, files)| (thousands(count), layoutc_census::counted(files, "file"))).unzip();
        (published.is_some() || count.is_some()).then(|| object! { game, title, published, count, files })
    });
    lines.collect()
}
