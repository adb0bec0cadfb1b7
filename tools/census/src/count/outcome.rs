//! One check on one file.

use layoutc_interpreter::container::Stream;
use layoutc_interpreter::{ClaimCode, Reader, RecordView, Scope, Stored, View, names_record};
use layoutc_runtime::{Context, DECODED_LIMIT, Result, Walk};
use layoutc_spec::{Claim, Format, LinkId, RecordId, Test};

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
        let Some(over) = &reader.interpreter.claims()[first].over else {
            return self.case(outcomes, (number, 0), scope);
        };
        let list = over.run(scope).map(View::into_list);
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
            let ClaimCode { when, holds, .. } = &scope.reader.interpreter.claims()[index];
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
        streams: &[Stream],
    ) -> Result<Vec<Self>> {
        let mut outcomes: Vec<_> =
            checks.iter().map(|check| Self::of(check.subject, reader, stored, probed, streams)).collect();
        for groups in groups {
            for (number, record) in stored.records(groups[0].each).iter().enumerate() {
                groups.iter().try_for_each(|group| group.test(&mut outcomes, number, &Scope::new(reader, record)))?;
            }
        }
        reader.step(0).map(|()| outcomes)
    }

    /// Any check but a claim with an expression.
    fn of<'a>(subject: Subject, reader: &Reader<'a>, stored: &Stored<'a>, probed: &Cases, streams: &[Stream]) -> Self {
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
                    let (_, none) = table_index(reader, link);
                    let values = reader.indices(link, record);
                    let len = reader.indexed_len(link, record);
                    for (element, value) in values.iter().flat_map(|values| values.iter()).enumerate() {
                        this.note(number, element, Ok(names_record(value.as_int(), none, len)));
                    }
                }
            }
            Subject::Computed(link) => {
                for (number, record) in records.filter(|(_, record)| reader.has(link, record)) {
                    this.note(number, 0, Ok(!reader.is_stale(link, record)));
                }
            }
            // The walk has decoded the members, within its limits.
            Subject::Trailer(link) if format[link].holds_file => {
                for stream in streams.iter().filter(|stream| stream.link == link) {
                    this.note(stream.record, 0, Ok(stream.is_sound));
                }
            }
            Subject::Trailer(link) => this.trailers(link, reader, stored),
            Subject::Layout => {
                if reader.is_layout_checked() {
                    let survey = reader.surveyed();
                    this.note(0, 0, Ok(survey.is_placed() && survey.uncovered().next().is_none()));
                }
            }
        }
        this
    }

    /// Decodes the zlib streams of a link that holds no file. One that cannot be decoded does not hold.
    fn trailers<'a>(&mut self, link: LinkId, reader: &Reader<'a>, stored: &Stored<'a>) {
        /// Decoding this many bytes counts as one step, which bounds the time that shared streams take.
        const BYTES_PER_STEP: u64 = 64;
        for (number, record) in stored.records(link.record).iter().enumerate() {
            let packed = reader.packed(link, record);
            if reader.has(link, record) && packed.is_zlib_stream() && reader.step(0).is_ok() {
                let content = packed.into_content(DECODED_LIMIT);
                // A stream that fails may have been decoded almost to its end, at deflate's greatest ratio.
                let len = content.as_ref().map_or(packed.stored().len() as u64 * 1032, |it| it.len() as u64);
                _ = reader.step((len.min(DECODED_LIMIT) / BYTES_PER_STEP) as usize);
                self.note(number, 0, content.map(|content| packed.is_sound_stream(&content)));
            }
        }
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
        let (claim, when) = (&reader.format.claims[index], &reader.interpreter.claims()[index].when);
        let mut in_file_order: Vec<_> = stored.records(claim.each).iter().enumerate().collect();
        in_file_order.sort_by_key(|(_, record)| record.window.offset());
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
            let record = &stored.records(kind)[failure.record];
            let (step, (value, offset)) = match &failure.detail {
                Some(detail) => (String::new(), (detail.clone(), None)),
                None => describe(subject, reader, record, failure.element),
            };
            let path = join_path(&stored.path(reader, kind, failure.record), &step);
            let path = if path.is_empty() { reader.format[kind].name.clone() } else { path };
            Counterexample { location: location.clone(), offset: offset.unwrap_or(record.window.offset()), path, value }
        })
    }
}

/// Whether a claim holds for any record that a check looks at. It stops at the first, and an error counts as no.
pub fn holds_for_any<'a>(claim: usize, subject: Subject, reader: &Reader<'a>, stored: &Stored<'a>) -> bool {
    let is_checked = |record: &RecordView<'a>| match subject {
        Subject::Rule(field, _) => reader.is_checked(field, record),
        _ => true,
    };
    let records = stored.records(subject.record(reader.format));
    records.iter().any(|record| is_checked(record) && reader.applies(&reader.interpreter.claims()[claim].holds, record))
}

fn table_index(reader: &Reader, link: LinkId) -> (LinkId, Option<i64>) {
    crate::check::table_index(&reader.format[link]).expect("only such links are checked")
}

/// The last step of a failure's path, what was found, and where.
fn describe<'a>(
    subject: Subject,
    reader: &Reader<'a>,
    record: &RecordView<'a>,
    element: usize,
) -> (String, (String, Option<u64>)) {
    let (format, scope) = (reader.format, Scope::new(reader, record));
    match subject {
        Subject::Claim(index) => {
            let claim = &reader.interpreter.plan().claims[index];
            let Some(test) = &claim.holds else { return Default::default() };
            let plan = &reader.interpreter.claims()[index];
            let explain = |scope: &Scope<'_, 'a>| {
                let failed_when = claim.when.as_ref().filter(|_| plan.when.test(scope).is_err());
                reader.explain(failed_when.unwrap_or(test), scope)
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
            let mut walk = Walk::survey(reader.root.window, &[]);
            reader.report(field, index, record, &mut walk);
            let finding = walk.finish(1, 1).into_findings().remove(0);
            (finding.path, (finding.message, Some(finding.offset)))
        }
        Subject::Indices(link) => {
            let (table, _) = table_index(reader, link);
            let window = reader.window(link, record);
            let Ok(values) = reader.indices(link, record) else { return Default::default() };
            let found = values.at(element).show();
            let len = thousands(reader.indexed_len(link, record) as u64);
            let offset = window.offset() + (window.len() / values.len() * element) as u64;
            let value = format!("found {found}, but `{}` has {len} records", format[table].name);
            (format!("{}[{element}]", format[link].name), (value, Some(offset)))
        }
        Subject::Computed(link) | Subject::Trailer(link) => {
            let name = &format[link].name;
            let window = reader.window(link, record);
            let mut walk = Walk::survey(reader.root.window, &[]);
            walk.packed(window.spot(name, 0), format[link].rating.level, reader.packed(link, record));
            let why = match walk.finish(1, 1).into_findings().pop() {
                Some(flaw) => flaw.message,
                None if subject == Subject::Trailer(link) => "this zlib stream cannot be decoded".into(),
                None => "this is stale: it is not what follows from the rest of the file".into(),
            };
            (name.clone(), (why, Some(window.offset())))
        }
        Subject::Layout => (String::new(), reader.misplacement()),
    }
}
