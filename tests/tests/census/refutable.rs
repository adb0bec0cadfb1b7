//! A check that cannot fail is a defect. So each Proven one is shown a file that bears it out and one that does not.

use std::{collections::BTreeMap, slice};

use layoutc_census::{Check, Judgement, Report, Set, Subject, Verdict, assess, checks};
use layoutc_interpreter::Item;
use layoutc_spec::{Figure, Format, Level};

use crate::{
    FORMATS, census,
    counterexamples::{self, Pair},
    format,
};

/// The length is what delimits the payload, so the two cannot differ. A wrong one makes the file unreadable.
const DELIMITS_ITS_DATA: &str = "gx_item.length:computed";

/// Each Proven check of a format that files can decide, with a game for which it is Proven.
fn proven(format: &Format) -> Vec<(Check, &str)> {
    let with_game = |check: Check| {
        let (game, _) = check.levels(format).into_iter().rfind(|(_, level)| *level == Level::Proven)?;
        Some((check, game.unwrap()))
    };
    checks(format).into_iter().filter(|check| check.uncheckable(format).is_none()).filter_map(with_game).collect()
}

/// The format with no claim but the one under test, which makes each census quick.
fn alone(format: &Format, check: &Check) -> Format {
    Format { claims: check.claim(format).into_iter().cloned().collect(), ..format.clone() }
}

/// The census of one file, as if it were retail.
fn report(format: &Format, game: &str, complete: bool, file: &[u8]) -> Report {
    census(slice::from_ref(format)).of_bytes(&Set { complete, ..Set::retail(game) }, &[("made up", file)])
}

fn judgement(format: &Format, check: &Check, game: &str, report: &Report) -> Judgement {
    assert_eq!(report.unreadable.count, 0, "{}: {:?}", check.name, report.unreadable.listed);
    let judgement = assess(format, report).get(&check.name, Some(game)).unwrap().clone();
    assert_eq!(judgement.measured.errors, 0, "{} failed by an error, not by its test", check.name);
    judgement
}

fn assert_tells_apart(format: &Format, check: &Check, game: &str, complete: bool, pair: &Pair) {
    for (file, verdict) in [(&pair.good, Verdict::Agrees), (&pair.bad, Verdict::Refuted)] {
        let found = judgement(format, check, game, &report(format, game, complete, file));
        // A good file may have no case that could fail, as when its only node has no sibling.
        let held = verdict == Verdict::Agrees && found.measured.of > 0 && found.measured.is_vacuous();
        assert!(found.verdict == verdict || held, "{} in {game}: {}", check.name, found.reason);
    }
}

/// Only a complete set can refute a rate. This makes `file` the whole game, and its count the published one.
fn publish(format: &mut Format, check: &Check, game: &str, file: &[u8]) {
    let measured = judgement(format, check, game, &report(format, game, false, file)).measured;
    format.records[format.root.0].population.insert(game.into(), 1);
    format.claims[0].published.insert(game.into(), Figure { holds: measured.holds, of: measured.of });
}

#[test]
fn every_proven_claim_is_refuted_by_a_file_that_breaks_it() {
    let mut pairs = BTreeMap::new();
    for (format, cases) in [
        ("flver2", counterexamples::flver2()),
        ("matbin", counterexamples::matbin()),
        ("bnd4", counterexamples::bnd4()),
        ("tpf", counterexamples::tpf()),
    ] {
        for (names, pair) in cases {
            pairs.extend(names.split(' ').map(|name| ((format.to_owned(), name.to_owned()), pair.clone())));
        }
    }
    for format in FORMATS.iter() {
        for (check, game) in proven(format) {
            if !matches!(check.subject, Subject::Claim(_) | Subject::Layout) {
                continue;
            }
            let pair = pairs.remove(&(format.name.clone(), check.name.clone()));
            let pair = pair.unwrap_or_else(|| panic!("add a file that breaks {} of {}", check.name, format.name));
            let (is_rate, mut format) = (check.is_rate(format), alone(format, &check));
            if is_rate {
                publish(&mut format, &check, game, &pair.good);
            }
            assert_tells_apart(&format, &check, game, is_rate, &pair);
        }
    }
    assert!(pairs.is_empty(), "not Proven claims: {:?}", pairs.keys());
}

#[test]
fn every_proven_constraint_is_refuted_when_its_bytes_are_overwritten() {
    let specimens = counterexamples::specimens();
    for format in FORMATS.iter() {
        let trees: Vec<_> = specimens
            .iter()
            .map(|file| (file, layoutc_interpreter::Interpreter::new(format.clone()).inspect(file)))
            .collect();
        for (check, game) in proven(format) {
            let (item, is_required) = match check.subject {
                Subject::Rule(field, _) => (Item::Field(field), format[field].required),
                Subject::Indices(link) | Subject::Computed(link) => (Item::Link(link), false),
                // Overwriting a stream breaks more than its trailer, which has a test of its own.
                Subject::Trailer(_) => continue,
                Subject::Claim(_) | Subject::Layout => continue,
            };
            let pair = trees.iter().filter(|(_, tree)| tree.error.is_none()).find_map(|(file, tree)| {
                let node = tree.root.descendants().find(|node| node.item == item && node.size > 0)?;
                Some(Pair::overwritten(file.to_vec(), |bytes| bytes[node.range()].fill(0x7E)))
            });
            let pair = pair.unwrap_or_else(|| panic!("no specimen has a case of {} of {}", check.name, format.name));
            let format = alone(format, &check);
            if is_required || check.name == DELIMITS_ITS_DATA {
                let unreadable = |file| report(&format, game, false, file).unreadable.retail;
                assert_eq!([unreadable(&pair.good), unreadable(&pair.bad)], [0, 1], "{}", check.name);
            } else {
                assert_tells_apart(&format, &check, game, false, &pair);
            }
        }
    }
}

#[test]
fn the_samples_refute_nothing_that_is_proven_and_leave_strips_unexercised() {
    let format = format("flver2");
    let files = flver::samples::files();
    let report = census(slice::from_ref(format)).of_bytes(&Set::retail("elden-ring"), &files);
    let assessment = assess(format, &report);
    let refuted: Vec<_> = assessment.refuted().filter(|it| it.level == Level::Proven).map(|it| &it.check).collect();
    assert!(refuted.is_empty(), "{refuted:?}");
    assert_eq!(assessment.get("no_strips", Some("elden-ring")).unwrap().verdict, Verdict::Agrees);
    assert_eq!(assessment.get("strip_rule", Some("elden-ring")).unwrap().verdict, Verdict::Unexercised);
}

#[test]
fn what_real_installs_have_refutes_nothing() {
    let mut unposed = flver::samples::plain();
    unposed.meshes[0].node_index = unposed.nodes.len() as i32;
    let mut tree = flver::samples::speedtree();
    tree.maximum_bounds = [50.0; 3];
    let files = [("unposed", unposed.to_bytes().unwrap()), ("tree", tree.to_bytes().unwrap())];
    flver2::View::parse_strict(&files[0].1).unwrap();

    let format = format("flver2");
    let assessment = assess(format, &census(slice::from_ref(format)).of_bytes(&Set::retail("elden-ring"), &files));
    assert_eq!(Vec::from_iter(assessment.refuted().map(|it| &it.check)), [""; 0]);
    let measured = |check| &assessment.get(check, Some("elden-ring")).unwrap().measured;
    assert_eq!([measured("mesh_names_a_node").failures(), measured("header_bounds").files], [1, 1]);
}
