//! Published figures agree with their level, with their record's population and with each other.

use indexmap::IndexMap;

use super::Checker;
use crate::{Claim, Code, Figure, Level, Test};

pub(super) fn check(checker: &Checker) {
    let mut groups = IndexMap::<_, Vec<_>>::new();
    for claim in &checker.format.claims {
        for (game, figure) in claim.published.iter().filter(|_| checker.is_sound(&claim.origin)) {
            if let Some((message, help)) = contradiction(checker, claim, game, *figure) {
                checker.error(Code::BadFigure, &claim.origin.key("published").key(game), message, help);
            }
        }
        if let Some(group) = &claim.part_of {
            groups.entry(group).or_default().push(claim);
        }
    }
    for (group, claims) in
        groups.iter().filter(|(_, claims)| claims.iter().all(|claim| checker.is_sound(&claim.origin)))
    {
        for game in checker.format.games.keys() {
            let figures: Vec<_> = claims.iter().filter_map(|claim| Some((claim, claim.published.get(game)?))).collect();
            let Some((first, whole)) = figures.first() else { continue };
            let total: u128 = figures.iter().map(|(_, figure)| u128::from(figure.holds)).sum();
            let (claim, message) = match figures.iter().find(|(_, figure)| figure.of != whole.of) {
                Some((claim, _)) => {
                    (claim, format!("`{}`, another part of `{group}`, is out of {}", first.name, whole.of))
                }
                None if total != whole.of.into() => {
                    (first, format!("the parts of `{group}` add up to {total}, not to {}", whole.of))
                }
                None => continue,
            };
            let help = "correct a figure, add the part that is missing, or remove `part_of`";
            checker.error(Code::BadFigure, &claim.origin.key("published").key(game), message, help);
        }
    }
}

fn contradiction(
    checker: &Checker,
    claim: &Claim,
    game: &str,
    Figure { holds, of }: Figure,
) -> Option<(String, &'static str)> {
    let record = &checker.format[claim.each];
    let level = claim.rating.games.get(game).copied();
    // Other claims have cases that are not records.
    let population =
        record.population.get(game).copied().filter(|_| claim.over.is_none() && matches!(claim.test, Test::Holds(_)));
    let all = population
        .map(|population| format!("the `population` of `{}` in the game `{game}` is {population}", record.name));
    Some(match all {
        _ if holds > of => (
            "the figure has more cases that held than cases in all".into(),
            "write the cases that held and then all cases, as 3/40",
        ),
        _ if holds < of && !claim.rate && level >= Some(Level::Observed) => (
            format!("the claim is {}, but fails in {} of its cases", level?.name(), of - holds),
            "add `rate: true`, or lower its level",
        ),
        Some(all) if Some(of) > population => {
            (format!("the figure has {of} cases, but {all}"), "correct the figure or the `population`")
        }
        Some(all) if Some(of) < population && claim.when.is_none() && level == Some(Level::Proven) => (
            format!("the claim is proven on {of} cases, but {all}"),
            "add a `when` that says which records the claim is about, or lower its level",
        ),
        _ => return None,
    })
}
