//! One check on one file.

use layoutc_runtime::{Context, Result, Walk};
use layoutc_spec::{Claim, Format, LinkId, RecordId, TableIndex, Test};

use crate::read::{ClaimPlan, Reader, Record, Scope, Stored, Value, names};
use crate::{Cases, Check, Counterexample, Location, Subject, Tally, join_path, thousands};

#[derive(Default)]
pub struct Outcome {
    pub holds: u64,
    pub of: u64,
    pub errors: u64,
    /// None of its cases could have failed.
    pub is_vacuous: bool,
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

/// The claims with an expression whose cases are the same: one kind of record, or a list of each.
pub struct Group {
    each: RecordId,
    /// The position of each among the checks, and among the format's claims.
    claims: Vec<(usize, usize)>,
}

impl Group {
    /// The groups of some checks, with those about one kind of record together.
    pub fn all(format: &Format, checks: &[Check]) -> Vec<Vec<Self>> {
        let mut kinds: Vec<Vec<Self>> = format.records.iter().map(|_| Vec::new()).collect();
        for (position, check) in checks.iter().enumerate() {
            if let Subject::Claim(index) = check.subject
                && let Claim { each, over, test: Test::Holds(_), .. } = &format.claims[index]
            {
                let groups = &mut kinds[each.0];
                match groups.iter_mut().find(|group| format.claims[group.claims[0].1].over == *over) {
                    Some(group) => group.claims.push((position, index)),
                    None => groups.push(Self { each: *each, claims: vec![(position, index)] }),
                }
            }
        }
        kinds.retain(|groups| !groups.is_empty());
        kinds
    }

    fn test(&self, outcomes: &mut [Outcome], number: usize, scope: &Scope) -> Result<()> {
        let (reader, first) = (scope.reader, self.claims[0].1);
        let Some(over) = &reader.plan.claims[first].over else { return self.case(outcomes, (number, 0), scope) };
        let list = over.run(scope).map(Value::into_list);
        match list.and_then(|list| reader.step(list.len().saturating_mul(self.claims.len())).map(|()| list)) {
            Ok(list) => {
                let mut elements = 0..;
                list.any(|item| {
                    self.case(outcomes, (number, elements.next().unwrap_or(0)), &scope.with(item)).map(|()| false)
                })?;
            }
            Err(error) => self.claims.iter().for_each(|(at, _)| outcomes[*at].note(number, 0, Err(error.clone()))),
        }
        reader.step(0).within(&reader.format.claims[first].name)
    }

    #[inline(always)]
    fn case(&self, outcomes: &mut [Outcome], (number, element): (usize, usize), scope: &Scope) -> Result<()> {
        for &(position, index) in &self.claims {
            let ClaimPlan { when, holds, .. } = &scope.reader.plan.claims[index];
            let holds = match when.test(scope) {
                Ok(false) => continue,
                applies => applies.and_then(|_| holds.test(scope)),
            };
            if holds.is_err() {
                scope.reader.step(0).within(&scope.reader.format.claims[index].name)?;
            }
            outcomes[position].note(number, element, holds);
        }
        Ok(())
    }
}

impl Outcome {
    /// The outcome of each check. The claims about a record are tested together, since they ask much the same of it.
    pub fn of_all<'a>(
        checks: &[Check],
        groups: &[Vec<Group>],
        reader: &Reader<'a>,
        stored: &Stored<'a>,
        probed: &Cases,
    ) -> Result<Vec<Self>> {
        let mut outcomes: Vec<_> = checks.iter().map(|check| Self::of(check.subject, reader, stored, probed)).collect();
        for groups in groups {
            for (number, record) in stored.records(groups[0].each).iter().enumerate() {
                groups.iter().try_for_each(|group| group.test(&mut outcomes, number, &Scope::new(reader, record)))?;
            }
        }
        reader.step(0).map(|()| outcomes)
    }

    /// Any check but a claim with an expression.
    fn of<'a>(subject: Subject, reader: &Reader<'a>, stored: &Stored<'a>, probed: &Cases) -> Self {
        let (format, mut this) = (reader.format, Self::default());
        let records = stored.records(subject.record(format)).iter().enumerate();
        match subject {
            Subject::Claim(index) => {
                if let Test::Probe(name) = &format.claims[index].test {
                    this.probe(index, name, reader, stored, probed);
                }
            }
            Subject::Rule(field, index) => {
                for (number, record) in records.filter(|(_, record)| reader.is_checked(field, record)) {
                    this.note(number, 0, reader.obeys(field, index, record));
                }
            }
            Subject::Indices(link) => {
                for (number, record) in records {
                    let (index, values) = (table_index(reader, link), reader.indices(&reader.plan[link], record));
                    let len = reader.table_len(index.table);
                    for (element, value) in values.iter().flat_map(|values| values.iter()).enumerate() {
                        this.note(number, element, Ok(names(index, len, value.as_int())));
                    }
                }
            }
            Subject::Layout => {
                let checked = reader.applies(&reader.plan.layout.checked_when, &reader.root);
                for survey in reader.survey.iter().filter(|_| checked) {
                    this.note(0, 0, Ok(survey.is_placed() && survey.uncovered().next().is_none()));
                }
            }
        }
        this
    }

    #[inline(always)]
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

    fn probe<'a>(&mut self, index: usize, name: &str, reader: &Reader<'a>, stored: &Stored<'a>, probed: &Cases) {
        let (claim, when) = (&reader.format.claims[index], &reader.plan.claims[index].when);
        let mut in_file_order: Vec<_> = stored.records(claim.each).iter().enumerate().collect();
        in_file_order.sort_by_key(|(_, record)| record.place.offset());
        for case in probed.iter().filter(|(probe, _)| *probe == name).flat_map(|(_, cases)| cases) {
            let (number, record) = in_file_order.get(case.position).expect("a probe names a record of the file");
            if claim.over.is_some() || reader.applies(when, record) {
                self.of += 1;
                match &case.fault {
                    None => self.holds += 1,
                    fault => self.fail(|| Failure { record: *number, element: 0, detail: fault.clone() }),
                }
            }
        }
    }

    pub fn counterexamples<'a>(
        &self,
        subject: Subject,
        reader: &Reader<'a>,
        stored: &Stored<'a>,
        location: &Location,
    ) -> impl Iterator<Item = Counterexample> {
        let kind = subject.record(reader.format);
        self.failures.iter().map(move |failure| {
            let record = stored.records(kind)[failure.record];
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

/// Whether a claim holds for any record that a check looks at. It stops at the first, and an error counts as no.
pub fn holds_for_any<'a>(claim: usize, subject: Subject, reader: &Reader<'a>, stored: &Stored<'a>) -> bool {
    let is_checked = |record: &Record<'a>| match subject {
        Subject::Rule(field, _) => reader.is_checked(field, record),
        _ => true,
    };
    let records = stored.records(subject.record(reader.format));
    records.iter().any(|record| is_checked(record) && reader.applies(&reader.plan.claims[claim].holds, record))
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
    let (format, scope) = (reader.format, Scope::new(reader, record));
    match subject {
        Subject::Claim(index) => {
            let claim @ Claim { test: Test::Holds(test), .. } = &format.claims[index] else {
                return Default::default();
            };
            let plan = &reader.plan.claims[index];
            let explain = |scope: &Scope<'_, 'a>| {
                let failed_when = claim.when.as_ref().filter(|_| plan.when.test(scope).is_err());
                reader.explain(&failed_when.unwrap_or(test).expr, scope)
            };
            let explanation = match plan.over.as_ref().map(|over| over.run(&scope)) {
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
            reader.report(field, index, record, &mut walk);
            let finding = walk.finish(1, 1).into_findings().remove(0);
            (finding.path, (finding.message, Some(finding.offset)))
        }
        Subject::Indices(link) => {
            let (table, place) = (table_index(reader, link).table, reader.place(&reader.plan[link], record));
            let values = reader.numbers(&reader.plan[link], record, place);
            let (found, len) = (values.at(element).show(), thousands(reader.table_len(table) as u64));
            let offset = place.offset() + (place.len() / values.len() * element) as u64;
            let value = format!("found {found}, but `{}` has {len} records", format[table].name);
            (format!("{}[{element}]", format[link].name), (value, Some(offset)))
        }
        Subject::Layout => (String::new(), reader.misplacement()),
    }
}
