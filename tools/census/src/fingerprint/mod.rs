//! Hashes of what a test means, so that a report lends no verdict to a test that has changed since.
//!
//! A test is written out in a canonical form, with everything that it reads and with the links that lead to its record.
//! Items go by name and not by position, so adding a field elsewhere changes nothing.
//!
//! Reports store these hashes, so the canonical form is a stored format. A new key of the language adds to it only
//! where a schema uses that key.

mod canonical;
mod words;

use foldhash::{HashMap, HashSet};
use layoutc_spec::{Element, FieldId, Format, LinkId, Packing, RecordId, Role};

use self::canonical::{Canonical, Part};
use crate::{Digest, Subject};

/// A field depends on the fields before it, and a case on the cases before it. Up to this many are written out for
/// each. Later ones get a hash that builds on the one before, which keeps the work linear.
const LONGEST_CHAIN: usize = 256;

/// Hashes the tests of one format. It works out once what they share, so that each costs only its own size.
pub struct Fingerprints<'f> {
    pub(crate) format: &'f Format,
    /// The records, in the order in which they are written out.
    records: Vec<RecordId>,
    /// For each record, the parts that give its size, and then the links and cases that hold it.
    outlines: Vec<Vec<Part<'f>>>,
    /// For each inline link of the root, the hash of it and of those before it.
    root_links: HashMap<LinkId, Digest>,
    /// Past the longest chain, the hash of where a field ends.
    field_ends: HashMap<FieldId, Digest>,
    /// Past the longest chain, the hash of the conditions up to a case.
    conditions: HashMap<(LinkId, usize), Digest>,
}

impl<'f> Fingerprints<'f> {
    /// Prepares to hash the tests of `format`.
    pub fn new(format: &'f Format) -> Self {
        Self::in_order(format, format.record_ids().collect())
    }

    fn in_order(format: &'f Format, records: Vec<RecordId>) -> Self {
        let mut this = Self::without_hashes(format, records);
        for record in format.record_ids() {
            let mut chain = 0;
            for (field, _) in record.fields(format) {
                chain = if field.follows(format).is_some() { chain + 1 } else { 0 };
                if chain >= LONGEST_CHAIN {
                    this.field_ends.insert(field, this.digest([Part::End(field)]));
                }
            }
        }
        for (link, declared) in format.links() {
            for case in LONGEST_CHAIN..declared.element.cases().len() {
                this.conditions.insert((link, case), this.digest([Part::Conditions(link, case)]));
            }
        }
        let mut canonical = Canonical::new(&this);
        let hash = |(link, _)| {
            canonical.write([Part::Link(link)]);
            let digest = canonical.digest();
            canonical.text = digest.to_string();
            (link, digest)
        };
        this.root_links = format.root.inline_links(format).map(hash).collect();
        this
    }

    fn without_hashes(format: &'f Format, records: Vec<RecordId>) -> Self {
        let mut outlines = Vec::from_iter(format.record_ids().map(|record| size_of(format, record)));
        for (id, link) in records.iter().flat_map(|record| record.links(format)) {
            let cases = link.element.cases().iter().enumerate();
            let cases = cases.map(|(index, case)| (&case.element, Part::Case(id, index)));
            for (element, holder) in cases.chain([(&link.element, Part::Link(id))]) {
                if let Element::Record(record) = element {
                    outlines[record.0].push(holder);
                }
            }
        }
        let (root_links, field_ends, conditions) = Default::default();
        Self { format, records, outlines, root_links, field_ends, conditions }
    }

    fn digest(&self, parts: impl IntoIterator<Item = Part<'f>>) -> Digest {
        let mut canonical = Canonical::new(self);
        canonical.write(parts);
        canonical.digest()
    }

    pub(crate) fn of_fields(&self, fields: impl IntoIterator<Item = FieldId>) -> Vec<Digest> {
        self.digests(fields.into_iter().map(|field| (field.record, Part::Field(field))))
    }

    pub(crate) fn of_checks(&self, subjects: impl IntoIterator<Item = Subject>) -> Vec<Digest> {
        self.digests(subjects.into_iter().map(|subject| (subject.record(self.format), Part::Subject(subject))))
    }

    /// The digest of each part after its record. A record is most of the text, so each is written out only once.
    fn digests(&self, parts: impl Iterator<Item = (RecordId, Part<'f>)>) -> Vec<Digest> {
        let mut parts = Vec::from_iter(parts.enumerate());
        parts.sort_by_key(|(_, (record, _))| *record);
        let mut digests = vec![Digest::default(); parts.len()];
        for of_record in parts.chunk_by(|(_, (first, _)), (_, (second, _))| first == second) {
            let (_, (record, _)) = of_record[0];
            let mut start = Canonical::new(self);
            start.write([Part::Record(record)]);
            for (position, (_, part)) in of_record {
                let mut canonical = start.clone();
                canonical.write([part.clone()]);
                digests[*position] = canonical.digest();
            }
        }
        digests
    }

    /// All that generated code reads and writes by, without levels, prose, claims or rules that are only findings.
    /// Each `let`, constant, enum value and table has a digest of its own, since adding one changes no other code.
    ///
    /// These digests are never stored, so they may rest on `Debug`. The order of the schema's records is no part of them.
    pub(crate) fn of_layout(format: &'f Format) -> HashSet<Digest> {
        let mut records = Vec::from_iter(format.record_ids());
        records.sort_by_key(|record| &format[*record].name);
        Self::in_order(format, records).layout_digests()
    }

    fn layout_digests(&self) -> HashSet<Digest> {
        let format = self.format;
        let debug = |value: &dyn std::fmt::Debug| Part::Text(format!("{value:?} ").into());
        let hash = |value: &dyn std::fmt::Debug| Digest::of(format!("{value:?}").as_bytes());
        let written = |packing: &'f Packing| {
            let level = packing.level.iter().map(|level| Part::Expr(&level.expr));
            let rewrite = packing.rewrite.iter().map(|rewrite| {
                debug(&(rewrite.codec, Vec::from_iter(rewrite.fields.iter().map(|(id, value)| (id.index, value)))))
            });
            [Part::Packing(packing)].into_iter().chain(rewrite).chain(level)
        };
        let mut all = vec![Part::Layout, debug(&format.layout.undescribed_is_movable)];
        let mut digests = HashSet::default();
        for &record in &self.records {
            all.push(Part::Record(record));
            for (id, field) in record.fields(format) {
                let names = field.names.map(|names| &format[names].name);
                all.extend([Part::Field(id), debug(&(field.offset, &field.default, names))]);
                all.extend(field.pins.iter().map(Part::Base));
                all.extend(field.pinned_size.iter().map(|size| Part::Expr(&size.expr)));
                all.push(match &field.role {
                    Role::Computed(formula) => Part::Expr(&formula.expr),
                    Role::Link(link) => Part::Link(*link),
                    role => debug(role),
                });
                all.extend(field.rules.iter().filter(|_| field.required).map(|rule| Part::Rule(id, rule)));
            }
            for (id, link) in record.links(format) {
                all.extend((0..link.element.cases().len()).map(|case| Part::Case(id, case)));
                all.extend(link.packing.iter().flat_map(written));
            }
            for link in &format[record].companion_links {
                all.extend([Part::Field(link.offset), Part::Field(link.size), debug(&(&link.name, link.align))]);
                all.extend(written(&link.packing));
            }
            all.extend(format[record].refusals.iter().map(|refusal| Part::Expr(&refusal.when.expr)));
            for named in &format[record].lets {
                digests
                    .insert(self.digest([debug(&(&format[record].name, &named.name)), Part::Expr(&named.value.expr)]));
            }
        }
        for (set, row) in format.encodings.iter().flat_map(|set| set.rows.iter().map(move |row| (set, row))) {
            let keys = Vec::from_iter(set.values(format, row).iter().flatten().map(|key| &key.name));
            digests.insert(hash(&(keys, &set.name, row.stored_type(), row.rule(format), row.integers)));
        }
        digests.insert(self.digest(all));
        digests.extend(format.constants.iter().map(|it| hash(&(&it.name, &it.value))));
        for names in &format.enums {
            digests.extend(names.values.iter().map(|it| hash(&(&names.name, &it.name, it.value, &it.attributes))));
        }
        let cells = |table: &'f layoutc_spec::Table| Vec::from_iter(table.rows.iter().map(|row| &row.cells));
        digests.extend(format.tables.iter().map(|it| hash(&(&it.name, &it.columns, cells(it)))));
        digests
    }
}

/// What decides where a record ends, beside its `size`. The root's inline links are left to the tests that read them.
fn size_of(format: &Format, record: RecordId) -> Vec<Part<'_>> {
    let leading = if format[record].size.is_none() { format[record].leading_fields() } else { &[] };
    let last_certain = leading.iter().rposition(|field| field.when.is_none()).unwrap_or(0);
    let ends = (last_certain..leading.len()).map(|index| Part::End(FieldId { record, index }));
    let links = record.inline_links(format).filter(|_| record != format.root);
    ends.chain(links.map(|(link, _)| Part::Link(link))).collect()
}

/// The fields on which the outcome of any of these checks depends.
pub fn fields_read(format: &Format, subjects: impl Iterator<Item = Subject>) -> HashSet<FieldId> {
    Canonical::new(&Fingerprints::without_hashes(format, format.record_ids().collect()))
        .fields_of(subjects.flat_map(|subject| [Part::Record(subject.record(format)), Part::Subject(subject)]))
}
