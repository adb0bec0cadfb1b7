//! Counting: from the records of one file to a running total. Fields go a column at a time, so that what decides
//! how to read a field or test a rule is looked up once for all its records.

mod clues;
mod histogram;
mod outcome;
mod vacuity;
mod values;

use std::sync::Arc;

use layoutc_interpreter::container::Stream;
use layoutc_interpreter::{Reader, Stored};
use layoutc_runtime::Result;
use layoutc_spec::{Claim, Expr, FieldId, Format, Formula, RecordId, Role, Test};

use crate::probe::Offered;
use crate::{
    Cases, Check, Counterexample, Digest, Fingerprints, Location, Probes, Set, SetReport, Subject, Tally, field_name,
};
use outcome::{Group, Outcome};
use values::Values;

/// What is counted for one format.
pub struct Agenda {
    /// The format's [`checks`](crate::checks).
    pub all_checks: Vec<Check>,
    /// The checks that can be run on files.
    checks: Vec<Check>,
    groups: Vec<Vec<Group>>,
    /// For each check that can have vacuous cases, a claim that holds for a record with a case that is not one.
    could_fail: Vec<Option<usize>>,
    /// The checks whose probes cannot run, and why.
    not_run: Vec<(String, String)>,
    probes: Vec<Probes>,
    fields: Vec<(FieldId, Digest)>,
    schema: Digest,
}

/// One file, tested but not yet counted.
pub struct Tested<'t, 'a> {
    reader: &'t Reader<'a>,
    stored: &'t Stored<'a>,
    pub digest: Digest,
    outcomes: Vec<Outcome>,
}

impl Agenda {
    /// The agenda of a format that has been through [`with_conditions`]. Other threads wait for it, so it uses no others.
    pub fn new(format: &Format, offered: &Offered) -> Self {
        let fingerprints = Fingerprints::new(format);
        let (mut not_run, mut probes) = (Vec::new(), Vec::<&Probes>::new());
        let all_checks = Check::all(&fingerprints);
        let mut checks = all_checks.clone();
        checks.retain(|check| match check.claim(format).map(|claim| &claim.test) {
            Some(Test::Uncheckable(_)) => false,
            Some(Test::Probe(name)) => match offered.find(name) {
                Ok(found) => {
                    probes.retain(|known| !std::ptr::eq(*known, found));
                    probes.push(found);
                    true
                }
                Err(reason) => {
                    not_run.push((check.name.clone(), reason));
                    false
                }
            },
            _ => true,
        });
        let fields = Vec::from_iter(format.record_ids().flat_map(|record| counted_fields(format, record)));
        let fields = Vec::from_iter(fields.iter().copied().zip(fingerprints.of_fields(fields.iter().copied())));

        let tests = checks.iter().map(|check| format!("{} {} ", check.name, check.fingerprint));
        let readings = fields.iter().map(|(id, digest)| format!("{digest} {} ", values::is_unknown(&format[*id])));
        let schema = Digest::of((tests.chain(readings).collect::<String>() + &format!("{not_run:?}")).as_bytes());

        let unnamed = format.claims.iter().enumerate().filter(|(_, claim)| claim.name.is_empty());
        let conditions: foldhash::HashMap<_, _> = unnamed.map(|(position, claim)| (&claim.says, position)).collect();
        let could_fail = checks.iter().map(|check| conditions.get(&check.name).copied()).collect();
        let groups = Group::all(format, &checks);
        let probes = probes.into_iter().cloned().collect();
        Self { all_checks, groups, could_fail, checks, not_run, probes, fields, schema }
    }

    /// Tests a surveyed file. Nothing is counted yet, so a file that fails here leaves no trace.
    pub fn test<'t, 'a>(
        &self,
        reader: &'t Reader<'a>,
        stored: &'t Stored<'a>,
        streams: &[Stream],
    ) -> Result<Tested<'t, 'a>> {
        let bytes = reader.root.window.bytes();
        // The file is still in the cache.
        let digest = Digest::of(bytes);
        reader.limit_steps();
        let mut probed = Cases::new();
        for probes in &self.probes {
            let failed = |error| layoutc_runtime::Error::new(layoutc_runtime::ErrorKind::Invalid, error);
            probed.extend((probes.run)(bytes).map_err(|error| failed(format!("a probe failed: {error}")))?);
        }
        let mut outcomes = Outcome::of_all(&self.checks, &self.groups, reader, stored, &probed, streams)?;
        reader.limit_steps();
        for ((check, outcome), could_fail) in self.checks.iter().zip(&mut outcomes).zip(&self.could_fail) {
            if let Some(claim) = could_fail.filter(|_| outcome.of > 0 && outcome.holds == outcome.of) {
                outcome.is_vacuous = !outcome::holds_for_any(claim, check.subject, reader, stored);
            }
        }
        Ok(Tested { reader, stored, digest, outcomes })
    }
}

/// The fields of a record that have values of their own.
fn counted_fields(format: &Format, record: RecordId) -> impl Iterator<Item = FieldId> {
    record.fields(format).filter(|(_, field)| !matches!(field.role, Role::Link(_))).map(|(id, _)| id)
}

/// The format that files must be read by: `format` with a claim for each check that can have vacuous cases.
pub fn with_conditions(mut format: Format) -> Format {
    let condition = |(name, subject, _): (String, Subject, String)| {
        Some(claim(&format, name, subject.record(&format), vacuity::could_fail(&format, subject)?))
    };
    let claims = Vec::from_iter(crate::check::subjects(&format).into_iter().filter_map(condition));
    format.claims.extend(claims);
    format
}

/// A claim with no name, which only carries the condition of a `check` to the reader, to be compiled with the others.
fn claim(format: &Format, check: String, each: RecordId, condition: Expr) -> Claim {
    Claim {
        name: String::new(),
        says: check,
        doc: String::new(),
        each,
        over: None,
        when: None,
        test: Test::Holds(Formula { expr: condition, text: String::new() }),
        rate: false,
        rating: format.layout.rating.clone(),
        published: Default::default(),
        part_of: None,
        origin: Default::default(),
    }
}

/// The running total of one format in one set.
pub struct Count {
    agenda: Arc<Agenda>,
    report: SetReport,
    records: Vec<u64>,
    tallies: Vec<Tally>,
    /// For each of the agenda's fields, once it is met.
    values: Vec<Option<Values>>,
    /// Room for one column of keys.
    keys: Vec<i64>,
    distinct: foldhash::HashSet<Digest>,
}

impl Count {
    pub fn new(format: &Format, agenda: Arc<Agenda>, set: &Set) -> Self {
        let not_run = agenda.not_run.iter().cloned().collect();
        Self {
            report: SetReport { set: set.clone(), schema: agenda.schema, not_run, ..SetReport::default() },
            records: vec![0; format.records.len()],
            tallies: agenda.checks.iter().map(|check| Tally::new(check.fingerprint)).collect(),
            values: agenda.fields.iter().map(|_| None).collect(),
            keys: Vec::new(),
            distinct: Default::default(),
            agenda,
        }
    }

    /// Counts a file. `is_first_copy` says that no thread has counted the same content in this set.
    pub fn add(&mut self, tested: &Tested, is_first_copy: bool, location: impl Fn() -> Location) {
        let Tested { reader, stored, digest, outcomes } = tested;
        let format = reader.format;
        self.report.files += 1;
        self.report.bytes += reader.root.window.len() as u64;
        self.distinct.insert(*digest);

        let known_location = std::cell::LazyCell::new(location);
        for ((check, tally), outcome) in self.agenda.checks.iter().zip(&mut self.tallies).zip(outcomes) {
            let &Outcome { holds, of, errors, is_vacuous, .. } = outcome;
            if of == 0 {
                continue;
            }
            tally.add_file(holds, of, errors);
            tally.vacuous_files += u64::from(is_vacuous);
            tally.distinct += u64::from(is_first_copy && !is_vacuous);
            if check.is_rate(format) {
                tally.squares = tally.squares.saturating_add(of.saturating_mul(of));
            } else if holds < of && tally.counterexamples.cutoff().is_none_or(|last| *known_location <= last.location) {
                tally.counterexamples.extend(outcome.counterexamples(check.subject, reader, stored, &known_location));
            }
        }

        let mut values = self.values.iter_mut();
        for kind in format.record_ids() {
            let records = stored.records(kind);
            self.records[kind.0] += records.len() as u64;
            for (field, values) in counted_fields(format, kind).zip(&mut values).filter(|_| !records.is_empty()) {
                values.get_or_insert_with(|| Values::new(format, field)).add(reader, records, &mut self.keys);
            }
        }
    }

    /// Counts a file that was refused for a required value against the rule that it broke.
    pub fn add_refused(&mut self, (field, rule): (FieldId, usize), example: Counterexample) {
        if let Some(at) = self.agenda.checks.iter().position(|check| check.subject == Subject::Rule(field, rule)) {
            self.tallies[at].add_file(0, 1, 0);
            self.tallies[at].counterexamples.insert(example);
        }
    }

    pub fn finish(self, format: &Format) -> SetReport {
        let Agenda { checks, fields, .. } = &*self.agenda;
        let stats = fields.iter().zip(self.values).filter_map(|(&(field, fingerprint), values)| {
            Some((field_name(format, field), values?.finish(format, fingerprint)?))
        });
        SetReport {
            records: format.records.iter().map(|record| record.name.clone()).zip(self.records).collect(),
            checks: checks.iter().map(|check| check.name.clone()).zip(self.tallies).collect(),
            fields: stats.collect(),
            distinct: self.distinct.into_iter().collect(),
            ..self.report
        }
    }
}
