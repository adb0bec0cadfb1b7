//! Every claim, and what the census says of the whole schema.

use std::collections::BTreeMap;

use layoutc_census::{Check, Subject, Verdict, counted, printable};
use layoutc_spec::Format;
use layoutc_spec::prose::Block;

use crate::book::Book;
use crate::html::list;
use crate::items::{self, evidence};
use crate::page::Page;
use crate::{rating, url};

pub fn page(book: &Book) -> Page {
    let format = book.format;
    let assessment = &book.assessment;
    let mut counts = BTreeMap::<Verdict, usize>::new();
    assessment.judgements.iter().for_each(|judgement| *counts.entry(judgement.verdict).or_default() += 1);
    let disputed = assessment.judgements.iter().filter(|judgement| judgement.verdict <= Verdict::Differs).map(|judgement| {
        let check = assessment.checks.iter().find(|check| check.name == judgement.check);
        object! {
            name: &judgement.check, href: check.map(|check| href(format, check)), reason: &judgement.reason,
            game: judgement.game.as_ref().map(|game| book.game(game)), verdict: evidence::verdict(judgement.verdict),
        }
    });
    let left_out = assessment
        .left_out
        .iter()
        .map(|left_out| object! { what: printable(&left_out.what), why: printable(&left_out.why) });
    let rises = assessment.rises.iter().map(|rise| {
        let games: Vec<_> = rise.games.iter().map(|game| book.game(game)).collect();
        let href = format!("{}#L{}", url::listing(&rise.file), rise.line);
        object! { name: &rise.item, href, games: games.join(", "), to: rating::badge(rise.to), files: counted(rise.distinct_files, "distinct file") }
    });
    let records = format.record_ids().filter_map(|id| {
        let claims = format.claims.iter().enumerate().filter(|(_, claim)| claim.each == id);
        let cards: Vec<_> = claims.map(|(index, _)| items::card(book, Block::Claim(index))).collect();
        (!cards.is_empty()).then(|| object! { name: &format[id].name, cards })
    });
    let content = object! {
        provenance: book.provenance(), disputed: list(disputed), left_out: list(left_out),
        has_guide: book.has_guide(), rises: list(rises), records: list(records),
        counts: list(counts.into_iter().map(|(verdict, count)| object! { verdict: evidence::verdict(verdict), count })),
    };
    Page::new(url::CLAIMS, "Claims and evidence", "claims.html", content)
}

fn href(format: &Format, check: &Check) -> String {
    match check.subject {
        Subject::Claim(index) => url::item(format, Block::Claim(index)),
        Subject::Rule(id, _) => url::member(format, id.record, &format[id].name),
        Subject::Indices(id) | Subject::Computed(id) | Subject::Trailer(id) => {
            url::member(format, id.record, &format[id].name)
        }
        Subject::Layout => url::item(format, Block::Layout),
    }
}
