//! The interpreter alone, which needs no rustc and so gets many more schemas.

use std::collections::HashSet;

use layoutc_differential::{BackEnds, Tally, catch, check_examples, feature_cases, random_schema};

#[test]
fn the_feature_cases_give_their_values() {
    let mut report = String::new();
    for (name, _) in feature_cases() {
        // A stack overflow names no case.
        println!("{name}");
        report.extend(check_examples(&name, None).iter().map(|fault| format!("\n{name}: {fault}\n")));
    }
    assert!(report.is_empty(), "{report}");
}

#[test]
fn random_schemas_keep_the_promises() {
    let seeds = crate::seeds(0..300);
    let mut total = Tally::default();
    let mut unreadable = 0;
    let mut failed = Vec::new();
    let mut shrunk = HashSet::new();
    for seed in seeds.clone() {
        let explore = |format| catch(|| BackEnds::new(format, None))?.explore(Vec::new(), seed, 40);
        let mut schema = match random_schema(seed, 3 + seed as usize % 6) {
            Ok(schema) => schema,
            Err(fault) => {
                println!("=== seed {seed}: {fault}");
                failed.push(seed);
                continue;
            }
        };
        match explore(schema.load().unwrap()) {
            Ok(tally) => {
                total += tally;
                unreadable += usize::from(tally.accepted == 0);
            }
            Err(fault) => {
                // Shrinking is slow, so of the faults that end in the same words only the first gets it.
                let ending = fault.message.lines().next().unwrap_or_default().rsplit(": ").next().unwrap_or_default();
                let words = ending.split(' ').filter(|word| word.chars().all(char::is_alphabetic));
                if shrunk.insert((fault.location.clone(), String::from_iter(words))) {
                    schema.shrink(|format| explore(format).is_err_and(|other| other.location == fault.location));
                }
                println!("=== seed {seed}: {}\n{schema}", explore(schema.load().unwrap()).unwrap_err());
                failed.push(seed);
            }
        }
    }
    println!("{total:?}; {unreadable} schemas accepted no file");
    assert!(failed.is_empty(), "these seeds have faults: {failed:?}");
    assert!(unreadable * 5 < seeds.count(), "too many schemas accept no file");
    assert!(total.accepted * 3 > total.files && total.written * 4 > total.edits, "too few files or edits get through");
}
