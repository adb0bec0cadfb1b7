//! A format at a glance.

use layoutc_census::thousands;
use layoutc_spec::{Level, prose};

use crate::book::Book;
use crate::html::{Html, list};
use crate::items::coverage::{Coverage, percent};
use crate::page::Page;
use crate::{markdown, rating, url};

pub fn page(book: &Book, chapters: &[Page]) -> Page {
    let format = book.format;
    let coverage = Coverage::of(&format.records);
    let levels = coverage.levels().map(|(level, bytes)| {
        object! { badge: rating::badge(level), meaning: rating::meaning(level), bytes: thousands(bytes), percent: percent(bytes, coverage.total()) }
    });
    let records = format.record_ids().map(|id| {
        let bar = Coverage::of([&format[id]]).bar();
        object! { name: &format[id].name, href: url::record(format, id), doc: markdown::note(book, format[id].doc.split("\n\n").next().unwrap_or_default()), bar }
    });
    let sets = book.report.listed_sets(format).into_iter().map(|set| {
        object! {
            game: set.set.game.as_ref().map(|game| book.game(game)), origin: set.set.origin.name(), complete: set.set.complete,
            files: thousands(set.files), distinct: thousands(set.distinct.len() as u64), bytes: thousands(set.bytes),
        }
    });
    let sources = format.sources.iter().map(|(id, source)| {
        let url = source.url.as_ref().filter(|url| prose::is_external(url));
        object! { id, name: &source.name, url, doc: markdown::note(book, &source.doc), publisher: format.published_by.as_ref() == Some(id) }
    });
    let fields = || format.records.iter().flat_map(|record| &record.fields);
    let content = object! {
        title: &format.title, doc: markdown::note(book, &format.doc), provenance: book.provenance(),
        subject: Html::join(format.subject.iter().map(|game| book.game(game)), " and "),
        fields: fields().count(), claims: format.claims.len(),
        unknown: fields().filter(|field| field.rating.level == Level::Unknown).count(),
        bar: coverage.bar(), total: thousands(coverage.total()), levels: list(levels), records: list(records),
        chapters: list(chapters.iter().map(|page| page.tile(""))), sets: list(sets), sources: list(sources),
    };
    Page {
        title: "Summary".into(),
        entries: Vec::new(),
        ..Page::new(url::OVERVIEW, &format.title, "overview.html", content)
    }
}
