//! Writing a record: its links first, since they decide its offsets and sizes.

use std::cell::Cell;

use layoutc_runtime::{DEPTH_LIMIT, Error, ErrorKind, Result, SectionRule, Span, Writer};
use layoutc_spec::plan::{Held, Landmark, Offset, Run, Source, Start, Storage};
use layoutc_spec::{FieldId, LinkId, Needs, RecordId};
use smallvec::{SmallVec, smallvec};

use super::eval::Env;
use super::numbers::wrong_kind;
use super::{Model, Record, Value};
use crate::{Interpreter, Reader};

impl Interpreter {
    /// Writes a file, computing every offset, count and length. With no edit it gives the bytes that were read.
    ///
    /// # Errors
    /// If the file would not read back as this model: a value does not fit or contradicts another, or an edit would
    /// move bytes that the schema does not describe. Nothing is clamped or cut.
    pub fn write(&self, model: &Model) -> Result<Vec<u8>> {
        let plan = self.plan();
        let root = self.expect_record(&model.root, plan.format.root)?;
        let env = Env::alone(self, root);
        let rule = |section: &_| {
            let layoutc_spec::plan::SectionPlan { align, pad_to } = section;
            Ok(SectionRule { align: env.int(align)?, pad_to: env.int(pad_to)? })
        };
        let sections = plan.layout.sections.iter().map(rule).collect::<Result<Vec<_>>>()?;
        let pad_to = env.int(&plan.layout.pad_to)?;
        let writer = Writer::new(env.choose(&plan.big_endian)?, env.choose(&plan.encoding)?, &sections);
        let write = |out: &mut Writer| Writing::new(self, root, None, out).write(out);
        let written = writer.finish(&model.departures, pad_to, plan.layout.optional_tail, &write)?;
        {
            let explain = |error| written.explain(error);
            let reader = Reader::open(self, &written.bytes).map_err(explain)?;
            reader.validate_as(Some(&written), &mut ()).map_err(explain)?;
            if written.needs_survey() {
                reader.placement(Some(&written))?;
            }
        }
        Ok(written.bytes)
    }

    /// Whether a record is of this kind, and has a value for each field and link.
    pub(super) fn is_whole(&self, record: &Record, id: RecordId) -> bool {
        record.kind == id
            && (record.fields.len(), record.links.len()) == (self.plan[id].fields.len(), self.plan[id].links.len())
    }

    fn expect_record<'m>(&self, record: &'m Record, id: RecordId) -> Result<&'m Record> {
        if self.is_whole(record, id) { Ok(record) } else { Err(self.no_record(id)) }
    }

    #[cold]
    fn no_record(&self, id: RecordId) -> Error {
        wrong_kind(&format!("a record `{}`", self.format()[id].name))
    }
}

/// The value of each parameter of a record.
pub(super) type Arguments = SmallVec<[i64; 2]>;

/// A record while it is written, with what has been worked out about it so far.
pub(super) struct Writing<'m> {
    pub interpreter: &'m Interpreter,
    pub record: &'m Record,
    /// The record that leads to it.
    pub outer: Option<&'m Writing<'m>>,
    /// The root, unless it is that.
    root: Option<&'m Writing<'m>>,
    depth: u8,
    pub position: usize,
    pub arguments: Arguments,
    /// Its offset in the file.
    pub start: u64,
    fields_size: Cell<usize>,
    anchors: SmallVec<[Cell<usize>; 4]>,
    spans: SmallVec<[Cell<Span>; 4]>,
    /// For each field: its value if that is worked out, and its number if it is a varint.
    fields: SmallVec<[Cell<(i64, usize)>; 16]>,
}

impl<'m> Writing<'m> {
    fn new(interpreter: &'m Interpreter, record: &'m Record, outer: Option<&'m Writing<'m>>, out: &Writer) -> Self {
        let plan = &interpreter.plan()[record.kind];
        Self {
            interpreter,
            record,
            outer,
            root: outer.map(|outer| outer.root.unwrap_or(outer)),
            depth: 0,
            position: 0,
            arguments: SmallVec::new(),
            start: out.next_offset(None),
            fields_size: Cell::new(0),
            anchors: smallvec![Cell::new(0); plan.anchors],
            spans: smallvec![Cell::default(); plan.links.len()],
            fields: smallvec![Cell::default(); plan.fields.len()],
        }
    }

    /// What its expressions are evaluated in.
    #[inline]
    pub fn env<'e>(&'e self, out: &'e Writer) -> Env<'e> {
        let root = self.root.unwrap_or(self);
        Env {
            interpreter: self.interpreter,
            this: self.record,
            writing: Some(self),
            file: (root.record, Some(root)),
            out: Some(out),
            bound: &[],
        }
    }

    /// Writes a record that it holds at `position` of a list. `carried` are the arguments that the record before
    /// passed on, and it gives those that this one does.
    pub fn write_held(
        &self,
        held: &Held,
        value: &Value,
        position: usize,
        carried: Option<Arguments>,
        out: &mut Writer,
    ) -> Result<Option<Arguments>> {
        let Value::Record(record) = value else { return Err(self.interpreter.no_record(held.record)) };
        let record = self.interpreter.expect_record(record, held.record)?;
        let parameters = self.interpreter.format()[held.record].parameters.iter().zip(&held.arguments);
        let argument = |(parameter, value): (&layoutc_spec::Parameter, _)| match parameter.needs {
            Needs::Model => self.env(out).int(value),
            _ => Ok(0),
        };
        let arguments = carried.map_or_else(|| parameters.map(argument).collect(), Ok)?;
        let depth = self.depth + u8::from(held.is_recursive);
        // Reading the file back refuses a tree that is too deep. This only keeps a far deeper one off the stack.
        if depth > DEPTH_LIMIT + 1 {
            return Err(Error::new(
                ErrorKind::Limit,
                format_args!("records are nested more than {DEPTH_LIMIT} deep here"),
            ));
        }
        let inner = Writing { depth, position, arguments, ..Writing::new(self.interpreter, record, Some(self), out) };
        inner.write(out)?;
        self.interpreter.format()[held.record].passes_on().then(|| inner.next_arguments(out)).transpose()
    }

    fn next_arguments(&self, out: &Writer) -> Result<Arguments> {
        let next = self.interpreter.plan()[self.record.kind].next.iter().zip(&self.arguments);
        next.map(|(value, own)| value.as_ref().map_or(Ok(*own), |value| self.env(out).int(value))).collect()
    }

    fn write(&self, out: &mut Writer) -> Result<()> {
        match &self.interpreter.plan()[self.record.kind].big_endian {
            Some(choice) => out.in_order(self.env(out).choose(choice)?, |out| self.write_in_order(out)),
            None => self.write_in_order(out),
        }
    }

    fn write_in_order(&self, out: &mut Writer) -> Result<()> {
        let id = self.record.kind;
        let (format, plan) = (self.interpreter.format(), &self.interpreter.plan()[id]);
        if let Some(size) = &plan.fields_size {
            self.fields_size.set(self.env(out).int(size)? as usize);
        }
        self.work_out_anchors(&plan.leading, out)?;
        match self.outer {
            Some(_) => out.record(self.offset(plan.leading.end), &self.record.kept)?,
            None => out.set_aside(Some(0), self.offset(plan.leading.end))?,
        }
        let order = match &plan.order {
            Some((when, links)) if self.env(out).test(when)? => Some(links),
            _ => None,
        };
        for (link, _) in id.links(format) {
            let link = order.map_or(link, |links| links[link.index]);
            self.spans[link.index].set(self.write_link(link, out)?);
            self.set_trailer_aside(link, out)?;
        }
        if out.is_measuring() {
            return Ok(());
        }
        for &field in &plan.worked_out {
            let value = self.work_out(field, out)?;
            self.fields[field.index].update(|(_, varint)| (value, varint));
        }
        if self.interpreter.plan().has_varints {
            id.fields(format).try_for_each(|(field, _)| self.fit_varint(field, out))?;
            if out.is_void() {
                return Ok(());
            }
        }
        id.links(format).try_for_each(|(link, _)| self.check_link(link, out))?;
        id.fields(format).try_for_each(|(field, _)| self.write_field(field, out))
    }

    fn work_out_anchors(&self, run: &Run, out: &mut Writer) -> Result<()> {
        for &(id, anchor) in &run.anchored {
            let plan = &self.interpreter.plan()[id];
            if let Storage::Varint { kind, .. } = plan.storage
                && self.env(out).holds(&plan.present)?
            {
                let is_known = matches!(plan.source, Source::Stored(_) | Source::Constant(_));
                let known = is_known.then(|| self.integer(id)).transpose()?.map(|value| kind.shortest(value));
                self.fields[id.index]
                    .set((0, out.varint(known, &self.record.kept, &self.interpreter.format()[id].name)));
            }
            self.anchors[anchor].set(self.offset(plan.offset) + self.field_size(id, &self.env(out))?);
        }
        Ok(())
    }

    /// Sets the fields behind a link aside.
    fn set_trailer_aside(&self, id: LinkId, out: &mut Writer) -> Result<()> {
        let plan = &self.interpreter.plan()[id];
        let (&Start::Inline { anchor, .. }, Some(trailer)) = (&plan.start, plan.trailer()) else { return Ok(()) };
        let section = plan.section.map(|section| section.0);
        self.anchors[anchor].set(out.next_offset(section).wrapping_sub(self.start) as usize);
        self.work_out_anchors(trailer, out)?;
        out.set_aside(section, self.offset(trailer.end) - self.anchors[anchor].get())
    }

    fn offset(&self, offset: Offset) -> usize {
        match offset.from {
            Landmark::Start => offset.bytes,
            Landmark::FieldsSize => self.fields_size.get(),
            Landmark::Anchor(anchor) => self.anchors[anchor].get() + offset.bytes,
        }
    }

    /// A field's offset in the file.
    pub fn file_offset(&self, id: FieldId) -> u64 {
        self.start.wrapping_add(self.offset(self.interpreter.plan()[id].offset) as u64)
    }

    /// The bytes by which a field moves the next.
    pub fn field_size(&self, id: FieldId, env: &Env) -> Result<usize> {
        let plan = &env.interpreter.plan()[id];
        match (&plan.storage, env.out) {
            (Storage::Varint { .. }, Some(out)) if env.holds(&plan.present)? => Ok(out.varint_size(self.varint(id))),
            _ => Ok(env.int(&plan.size)? as usize),
        }
    }

    /// The value of a field that has been worked out.
    pub fn value(&self, id: FieldId) -> i64 {
        self.fields[id.index].get().0
    }

    /// The writer's number for a varint.
    pub fn varint(&self, id: FieldId) -> usize {
        self.fields[id.index].get().1
    }

    /// Where a link has been written.
    pub fn span(&self, id: LinkId) -> Span {
        self.spans[id.index].get()
    }

    /// The root.
    pub fn file(&self) -> &Record {
        self.root.unwrap_or(self).record
    }
}
