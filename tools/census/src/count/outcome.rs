//! One check on one file.

use layoutc_runtime::{Context, Result, Walk};
use layoutc_spec::{Claim, LinkId, TableIndex, Test};

use crate::read::{Reader, Record, Scope, Stored, Value, names};
use crate::{Cases, Check, Counterexample, Location, Subject, Tally, join_path, thousands};

#[derive(Default)]
pub struct Outcome {
    pub holds: u64,
    pub of: u64,
    pub errors: u64,
    failures: Vec<Failure>,
}

/// A case that does not hold. It is put into words only if the report keeps it.
struct Failure {
    /// The record's number among those stored.
    record: usize,
    /// The element, where the cases are those of a list.
    element: usize,
    /// What a probe said.
    detail: Option<String>,
}

impl Outcome {
    /// The outcome of each check. The claims about a record are tested together, since they ask much the same of it.
    pub fn of_all(checks: &[Check], reader: &Reader, stored: &Stored, probed: &Cases) -> Result<Vec<Self>> {
        let format = reader.format;
        let mut outcomes: Vec<_> = checks.iter().map(|check| Self::of(check.subject, reader, stored, probed)).collect();
        for kind in format.record_ids().filter(|kind| stored.count(*kind) > 0) {
            let claims = checks.iter().zip(&mut outcomes).map_while(|(check, it)| Some((check.claim(format)?, it)));
            let mut claims: Vec<_> = claims.filter(|(claim, _)| claim.each == kind).collect();
            for (number, record) in stored.records(reader, kind).enumerate() {
                for (claim, outcome) in &mut claims {
                    outcome.claim(claim, reader, number, &record);
                    reader.step(0).within(&claim.name)?;
                }
            }
        }
        reader.step(0).map(|()| outcomes)
    }

    /// Any check but a claim with an expression.
    fn of(subject: Subject, reader: &Reader, stored: &Stored, probed: &Cases) -> Self {
        let (format, mut this) = (reader.format, Self::default());
        let records = stored.records(reader, subject.record(format)).enumerate();
        match subject {
            Subject::Claim(index) => {
                if let claim @ Claim { test: Test::Probe(name), .. } = &format.claims[index] {
                    this.probe(claim, name, reader, stored, probed);
                }
            }
            Subject::Rule(field, index) => {
                let rule = &format[field].rules[index];
                for (number, record) in records.filter(|(_, record)| reader.is_checked(field, record)) {
                    this.note(number, 0, reader.obeys(field, rule, &record));
                }
            }
            Subject::Indices(link) => {
                for (number, record) in records {
                    let (index, values) = (table_index(reader, link), reader.indices(link, &record));
                    let len = reader.table_len(index.table);
                    for (element, value) in values.iter().flat_map(|values| values.iter()).enumerate() {
                        this.note(number, element, Ok(names(index, len, value.as_int())));
                    }
                }
            }
            Subject::Layout => {
                let checked = reader.applies(&format.layout.checked_when, &reader.root);
                for survey in reader.survey.iter().filter(|_| checked) {
                    this.note(0, 0, Ok(survey.is_placed() && survey.uncovered().next().is_none()));
                }
            }
        }
        this
    }

    #[inline]
    fn note(&mut self, record: usize, element: usize, holds: Result<bool>) {
        self.of += 1;
        if let Ok(true) = holds {
            self.holds += 1;
        } else {
            self.errors += u64::from(holds.is_err());
            self.fail(|| Failure { record, element, detail: None });
        }
    }

    fn fail(&mut self, failure: impl FnOnce() -> Failure) {
        if self.failures.len() < Tally::EXAMPLES_PER_FILE {
            self.failures.push(failure());
        }
    }

    fn claim<'a>(&mut self, claim: &'a Claim, reader: &Reader<'a>, number: usize, record: &Record<'a>) {
        let Test::Holds(test) = &claim.test else { return };
        let mut case = |element, scope: &Scope<'_, 'a>| {
            match claim.when.as_ref().map_or(Ok(true), |when| reader.test(&when.expr, scope)) {
                Ok(false) => {}
                applies => self.note(number, element, applies.and_then(|_| reader.test(&test.expr, scope))),
            };
        };
        let scope = Scope::of(record);
        let Some(over) = &claim.over else { return case(0, &scope) };
        let list = reader.value(&over.expr, &scope).map(Value::into_list);
        match list.and_then(|list| reader.step(list.len()).map(|()| list)) {
            Ok(list) => list.iter().enumerate().for_each(|(element, item)| case(element, &scope.with(&item))),
            Err(error) => self.note(number, 0, Err(error)),
        }
    }

    fn probe<'a>(&mut self, claim: &'a Claim, name: &str, reader: &Reader<'a>, stored: &Stored, probed: &Cases) {
        let mut in_file_order: Vec<_> = stored.records(reader, claim.each).enumerate().collect();
        in_file_order.sort_by_key(|(_, record)| record.place.offset());
        for case in probed.iter().filter(|(probe, _)| *probe == name).flat_map(|(_, cases)| cases) {
            let (number, record) = in_file_order.get(case.position).expect("a probe names a record of the file");
            if claim.over.is_some() || reader.applies(&claim.when, record) {
                self.of += 1;
                match &case.fault {
                    None => self.holds += 1,
                    fault => self.fail(|| Failure { record: *number, element: 0, detail: fault.clone() }),
                }
            }
        }
    }

    pub fn counterexamples(
        &self,
        subject: Subject,
        reader: &Reader,
        stored: &Stored,
        location: &Location,
    ) -> impl Iterator<Item = Counterexample> {
        let kind = subject.record(reader.format);
        self.failures.iter().map(move |failure| {
            let record = stored.record(reader, kind, failure.record);
            let (step, (value, offset)) = match &failure.detail {
                Some(detail) => (String::new(), (detail.clone(), None)),
                None => describe(subject, reader, &record, failure.element),
            };
            let path = join_path(&stored.path(reader, kind, failure.record), &step);
            let path = if path.is_empty() { reader.format[kind].name.clone() } else { path };
            Counterexample { location: location.clone(), offset: offset.unwrap_or(record.place.offset()), path, value }
        })
    }
}

fn table_index(reader: &Reader, link: LinkId) -> TableIndex {
    crate::check::table_index(&reader.format[link]).expect("only such links are checked")
}

/// The last step of a failure's path, what was found, and where.
fn describe<'a>(
    subject: Subject,
    reader: &Reader<'a>,
    record: &Record<'a>,
    element: usize,
) -> (String, (String, Option<u64>)) {
    let (format, scope) = (reader.format, Scope::of(record));
    match subject {
        Subject::Claim(index) => {
            let claim @ Claim { test: Test::Holds(test), .. } = &format.claims[index] else {
                return Default::default();
            };
            let explain = |scope: &Scope<'_, 'a>| {
                let failed_when = claim.when.as_ref().filter(|when| reader.test(&when.expr, scope).is_err());
                reader.explain(&failed_when.unwrap_or(test).expr, scope)
            };
            let explanation = match claim.over.as_ref().map(|over| reader.value(&over.expr, &scope)) {
                None => explain(&scope),
                Some(Err(error)) => (format!("its cases cannot be listed: {}", error.message()), None),
                Some(Ok(list)) => {
                    let (why, offset) = explain(&scope.with(&list.into_list().at(element)));
                    (format!("case {element}: {why}"), offset)
                }
            };
            (String::new(), explanation)
        }
        Subject::Rule(field, index) => {
            let mut walk = Walk::survey(reader.root.place, &[]);
            reader.report(field, &format[field].rules[index], record, &mut walk);
            let finding = walk.finish(1, 1).into_findings().remove(0);
            (finding.path, (finding.message, Some(finding.offset)))
        }
        Subject::Indices(link) => {
            let (table, place) = (table_index(reader, link).table, reader.place(link, record));
            let values = reader.numbers(&format[link], record, place);
            let (found, len) = (values.at(element).show(), thousands(reader.table_len(table) as u64));
            let offset = place.offset() + (place.len() / values.len() * element) as u64;
            let value = format!("found {found}, but `{}` has {len} records", format[table].name);
            (format!("{}[{element}]", format[link].name), (value, Some(offset)))
        }
        Subject::Layout => (String::new(), reader.misplacement()),
    }
}
