//! Bytes that only align what follows them. As `padding`, their size follows an edit of the rows before them.

use std::collections::BTreeSet;

use super::shape::{Layer, ROOT, RecordId, Stream};
use super::spec::{Attribute, Kind, Remedy, Size};
use super::syntax::Ast;
use super::translate::Translator;
use super::value::{Ty, Value};

/// A size that rounds a quantity up to a multiple.
pub(super) struct Alignment<'a> {
    quantity: &'a Ast,
    multiple: u64,
}

impl<'a> Alignment<'a> {
    /// That of plain bytes whose size is `(4 - x) % 4`, `-x % 4`, `(4 - x % 4) % 4` or `x % 2`.
    pub fn of(attribute: &'a Attribute) -> Option<Self> {
        let Some(Size::Bytes(Ast::Binary("%", parts))) = &attribute.size else { return None };
        let multiple = parts[1].as_int().filter(|multiple| *multiple > 1)?;
        let quantity = match &parts[0] {
            Ast::Unary("-", quantity) => quantity,
            Ast::Binary("-", terms) if terms[0].as_int().is_some_and(|first| first % multiple == 0) => &terms[1],
            quantity if multiple == 2 => quantity,
            _ => return None,
        };
        let quantity = match quantity {
            Ast::Binary("%", inner) if inner[1].as_int() == Some(multiple) => &inner[0],
            _ => quantity,
        };
        let is_plain = attribute.kind == Kind::Bytes && attribute.process.is_none() && !attribute.has_tail();
        let is_one_row = !attribute.is_instance && attribute.repeat.is_none() && attribute.loss.is_none();
        let multiple = multiple.try_into().ok()?;
        (is_plain && is_one_row && attribute.valid.is_none()).then_some(Self { quantity, multiple })
    }

    fn is_of_stream(&self) -> bool {
        self.quantity.is_member("_io", "pos")
    }
}

/// The rows between a place in a record and the last alignment before it, or else the start of the record.
#[derive(Default)]
struct Run {
    /// The bytes of the rows whose size is fixed, modulo the multiple.
    fixed: u64,
    /// The names of the other rows, last first.
    varying: Vec<String>,
    /// It starts at an alignment.
    is_anchored: bool,
}

impl Run {
    fn is_multiple(&self) -> bool {
        self.fixed == 0 && self.varying.is_empty()
    }
}

impl Translator<'_> {
    /// The size of a row that is an alignment, in terms of the sizes of earlier rows, which the writer knows.
    pub fn padding(&self, record: RecordId, row: usize) -> Option<Value> {
        let members = &self.records[record].members;
        let attribute = &self.spec.attributes[members[row].attribute];
        let is_allowed = members[row].layer == Layer::Whole && !attribute.has(Remedy::Unpadded);
        let alignment = Alignment::of(attribute).filter(|_| is_allowed)?;
        let multiple = alignment.multiple;
        let run = if alignment.is_of_stream() {
            self.stream(&Value::this(record)).ok()?;
            Some(self.run(record, row, multiple)?).filter(|run| run.is_anchored || self.is_aligned(record, multiple))?
        } else {
            let has_that_size = |other: &Attribute| {
                let is_one = other.repeat.is_none() && other.condition.is_none();
                is_one && matches!(&other.size, Some(Size::Bytes(size)) if size == alignment.quantity)
            };
            let padded = members[..row].iter().rfind(|it| has_that_size(&self.spec.attributes[it.attribute]))?;
            Run { varying: vec![padded.name.clone()], ..Run::default() }
        };
        if run.varying.is_empty() {
            return Some(Value::int(((multiple - run.fixed) % multiple).into()));
        }
        let sizes = run.varying.iter().map(|name| Value::atom(format!("size({name})"), Ty::Natural));
        let sum = sizes.rev().reduce(|sum, size| sum.binary("+", &size, Ty::Natural))?;
        let sum = sum.binary("+", &Value::int(run.fixed.into()), Ty::Natural);
        Some(Value::call("align", &[&sum, &Value::int(multiple.into())], Ty::Natural).binary("-", &sum, Ty::Natural))
    }

    /// The run that ends where a row starts.
    fn run(&self, record: RecordId, row: usize, multiple: u64) -> Option<Run> {
        let mut run = Run::default();
        let mut bits: u64 = 0;
        for member in self.records[record].members[..row].iter().rev() {
            let attribute = &self.spec.attributes[member.attribute];
            let alignment = Alignment::of(attribute).filter(|it| it.is_of_stream() && attribute.condition.is_none());
            if alignment.is_some_and(|it| it.multiple.is_multiple_of(multiple)) {
                run.is_anchored = true;
                break;
            }
            let own = self.spec.bits(attribute).filter(|_| member.layer == Layer::Whole);
            match (own, &attribute.kind) {
                (_, Kind::Bits { .. }) => bits = bits.checked_add(own?)?,
                _ => bits = bits.checked_next_multiple_of(8)?.checked_add(own.unwrap_or(0))?,
            }
            run.varying.extend(own.is_none().then(|| member.name.clone()));
        }
        Some(Run { fixed: bits.div_ceil(8) % multiple, ..run })
    }

    /// Whether a record starts at a multiple within its stream, wherever it is used.
    fn is_aligned(&self, record: RecordId, multiple: u64) -> bool {
        let mut seen = BTreeSet::from([record]);
        let mut waiting = vec![record];
        while let Some(id) = waiting.pop() {
            let record = &self.records[id];
            if id == ROOT || record.wraps.is_none() && record.variant.stream == Some(Stream::Own) {
                continue;
            }
            let seq = &self.spec.types[record.variant.ty].seq;
            let rows = record.members.iter().filter(|it| record.wraps.is_some() || seq.contains(&it.attribute)).count();
            let keeps_alignment = self.run(id, rows, multiple).is_some_and(|run| run.is_multiple());
            for site in &record.sites {
                let attribute = &self.spec.attributes[self.records[site.record].members[site.member].attribute];
                let is_placed = !attribute.is_instance && (attribute.repeat.is_none() || keeps_alignment);
                let before = is_placed.then(|| self.run(site.record, site.member, multiple)).flatten();
                let Some(before) = before.filter(Run::is_multiple) else { return false };
                waiting.extend((!before.is_anchored && seen.insert(site.record)).then_some(site.record));
            }
        }
        true
    }
}
