//! The page that lists what is left to find out.

use layoutc_census::counted;
use layoutc_spec::{FieldId, Level, RecordId};

use crate::book::Book;
use crate::html::{Html, list};
use crate::items::table::{Row, rows};
use crate::items::{field, histogram, link, question};
use crate::page::Page;
use crate::{markdown, url};

pub fn page(book: &Book) -> Page {
    let records = book.format.record_ids().filter_map(|id| {
        let table = rows(book, &["Offset", "Size", "Type", "Field"], unknown(book, id));
        (table != Html::default()).then(|| object! { name: &book.format[id].name, table })
    });
    let format = book.format;
    let content = object! {
        records: list(records), provenance: book.provenance(),
        questions: list(format.questions.iter().map(|open| question::entry(book, open))),
        games: list(format.games.iter().map(|(id, title)| object! { id, title })),
        contribute: markdown::note(book, &format.contribute),
    };
    Page::new(url::UNKNOWNS, "Unknowns and questions", "unknowns.html", content)
}

fn unknown<'a>(book: &Book<'a>, id: RecordId) -> Vec<Row<'a>> {
    let format = book.format;
    let fields = id.fields(format).filter(|(_, field)| field.rating.level == Level::Unknown).map(|(id, _)| {
        let mut row = field::row(book, id);
        row.facts.extend(leads(book, id));
        row
    });
    let links = id.links(format).filter(|(_, link)| link.rating.level == Level::Unknown);
    let links = links.map(|(id, _)| Row { cells: vec![Html::default(); 3], ..link::row(book, id) });
    fields.chain(links).map(|row| Row { href: Some(url::member(format, id, &row.name)), ..row }).collect()
}

fn leads(book: &Book, id: FieldId) -> Vec<Html> {
    let leads = histogram::measured(book, id).into_iter().filter_map(|measured| {
        let leads = measured.stats.leads().join("; ");
        let count = counted(measured.stats.count, "record");
        (!leads.is_empty()).then(|| html!(r#"Lead: <b class="lead">{}</b> in {} of {}"#, leads, count, measured.files))
    });
    leads.collect()
}
