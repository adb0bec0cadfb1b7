//! Making the view of a record: its context, its byte order, its anchors and its size.

use std::cell::Cell;
use std::rc::Rc;

use layoutc_runtime::{Result, Window};
use layoutc_spec::plan::{Held, Landmark, Offset, Run, Start};
use layoutc_spec::{FieldId, LinkId, RecordId};

use super::view::{Context, Frame};
use super::{Reader, RecordView};
use crate::Code;

impl<'a> Reader<'a> {
    /// The context that `owner` passes to a record that it holds.
    #[inline]
    pub(super) fn context(&self, held: &Held<Code>, owner: &RecordView<'a>) -> Result<Context<'a>> {
        let mut arguments = smallvec::SmallVec::new();
        for argument in &held.arguments {
            arguments.push(self.eval(argument, owner)?);
        }
        Ok(Context { arguments, parent: self.plan[held.record].context.parent.map(|_| owner.clone()) })
    }

    /// A view that has its context and its byte order, and no anchors yet.
    #[inline]
    pub(super) fn unmeasured(&self, id: RecordId, window: Window<'a>, context: &Context<'a>) -> RecordView<'a> {
        let code = &self.interpreter[id];
        let mut record = RecordView::at(window);
        if !code.is_plain {
            let anchors = smallvec::smallvec![Cell::new(u32::MAX); self.plan[id].anchors];
            record.frame = Some(Rc::new(Frame { anchors, context: context.clone() }));
            if let Some(choice) = &code.big_endian {
                record.window = window.with_big_endian(self.choose(choice, &record));
            }
        }
        record
    }

    /// The record at the start of a window, if it is all there.
    #[inline]
    pub(super) fn read(&self, id: RecordId, window: Window<'a>, context: &Context<'a>) -> Result<RecordView<'a>> {
        let mut record = self.unmeasured(id, window, context);
        if self.plan[id].anchors > 0 {
            self.measure_fields(id, &record)?;
            self.measure_links(&self.plan[id].inline_links, &record)?;
        }
        record.window = record.window.take(self.offset(id, self.plan[id].end, &record) as i64)?;
        Ok(record)
    }

    /// The same for a record of a list, which leaves in `context` what the next one is told.
    #[inline]
    fn read_next(&self, id: RecordId, window: Window<'a>, context: &mut Context<'a>) -> Result<RecordView<'a>> {
        let record = self.read(id, window, context)?;
        for (index, value) in &self.interpreter[id].next {
            context.arguments[*index] = self.eval(value, &record)?;
        }
        Ok(record)
    }

    /// Reads the next record of a list that `owner` holds. `carried` is empty before the first.
    #[inline]
    pub(super) fn read_in_turn(
        &self,
        held: &Held<Code>,
        owner: &RecordView<'a>,
        window: Window<'a>,
        carried: &mut Option<Context<'a>>,
    ) -> Result<RecordView<'a>> {
        let context = match carried {
            Some(context) => context,
            None => carried.insert(self.context(held, owner)?),
        };
        self.read_next(held.record, window, context)
    }

    /// The record that fills a window.
    #[inline(always)]
    pub(super) fn record_at(&self, id: RecordId, window: Window<'a>, context: &Context<'a>) -> RecordView<'a> {
        if self.interpreter[id].is_plain {
            return RecordView::at(window);
        }
        match self.firsts[id.0].get().filter(|first| first.window.len() == window.len()) {
            Some(first) => RecordView { frame: first.frame.clone(), ..RecordView::at(window) },
            None => self.framed(id, window, context),
        }
    }

    /// The same for a record that needs a frame of its own.
    #[inline(never)]
    fn framed(&self, id: RecordId, window: Window<'a>, context: &Context<'a>) -> RecordView<'a> {
        if let Some((_, anchor)) = self.interpreter[id].closing_link {
            let record = self.unmeasured(id, window, context);
            let links = &self.plan[id].inline_links;
            let head =
                self.measure_fields(id, &record).and_then(|()| self.measure_links(&links[..links.len() - 1], &record));
            let record = if head.is_ok() { record } else { self.unmeasured(id, window, context) };
            record.set_anchor(anchor, window.len());
            return record;
        }
        let measured = (self.plan[id].anchors > 0).then(|| self.read(id, window, context).ok()).flatten();
        if let Some(first) = measured.as_ref().filter(|_| self.interpreter[id].shares_frame) {
            _ = self.firsts[id.0].set(first.clone());
        }
        measured.unwrap_or_else(|| self.unmeasured(id, window, context))
    }

    /// Finds the anchors among a record's leading fields, and checks that those fields are there.
    pub(super) fn measure_fields(&self, id: RecordId, record: &RecordView<'a>) -> Result<()> {
        self.measure_run(&self.plan[id].leading, record)?;
        record.window.take(self.fields_size(id, record) as i64).map(drop)
    }

    /// Finds where each of some inline links ends, and the fields behind it.
    pub(super) fn measure_links(&self, links: &[LinkId], record: &RecordView<'a>) -> Result<()> {
        for &link in links {
            let id = link.record;
            let Start::Inline { anchor, .. } = self.plan[link].start else {
                unreachable!("an inline link has an anchor")
            };
            let code = &self.interpreter[link];
            let found =
                if self.applies(&code.present, record) { self.find(code, record) } else { self.absent(link, record) };
            record.set_anchor(anchor, record.window.reach(found?));
            if let Some(trailer) = self.plan[link].trailer() {
                self.measure_run(trailer, record)?;
                let first = FieldId { record: id, index: trailer.fields.start };
                let fields = record.window.take_between(record.anchor(anchor, 0), self.offset(id, trailer.end, record));
                self.spot(first, record).blame(&self.format[first].name, fields)?;
            }
        }
        Ok(())
    }

    fn measure_run(&self, run: &Run, record: &RecordView<'a>) -> Result<()> {
        for &(field, anchor) in &run.anchored {
            let blamed = |error| self.spot(field, record).blame(&self.format[field].name, Err(error));
            let size = self.measure_field(field, record).or_else(blamed)?;
            record.set_anchor(anchor, self.offset(field.record, self.plan[field].offset, record) + size);
        }
        Ok(())
    }

    /// An offset in a record.
    #[inline(always)]
    pub(super) fn offset(&self, id: RecordId, offset: Offset, record: &RecordView<'a>) -> usize {
        match offset.from {
            Landmark::Start => offset.bytes,
            Landmark::FieldsSize => self.value(&self.interpreter[id].fields_size, record) as usize,
            Landmark::Anchor(anchor) => record.anchor(anchor, offset.bytes),
        }
    }

    /// The size of a record's leading fields.
    #[inline]
    pub fn fields_size(&self, id: RecordId, record: &RecordView<'a>) -> usize {
        self.offset(id, self.plan[id].leading.end, record)
    }

    /// The size of each of some records in a row, if they all have one.
    #[inline]
    pub(super) fn stride(&self, id: RecordId, owner: Window<'a>, context: &Context<'a>) -> Option<usize> {
        Some(match self.interpreter[id].stride.as_ref()? {
            Code::Constant(stride) => *stride as usize,
            stride => self.value(stride, &self.unmeasured(id, owner.none(), context)) as usize,
        })
    }

    /// The records that fill a window, or that `left` counts if they may have no bytes.
    #[inline]
    pub(super) fn records(
        &self,
        id: RecordId,
        mut rest: Window<'a>,
        mut context: Context<'a>,
        mut left: Option<i64>,
    ) -> impl Iterator<Item = RecordView<'a>> {
        let stride = self.stride(id, rest, &context);
        std::iter::from_fn(
            #[inline(always)]
            move || match stride {
                Some(stride) => Some(self.record_at(id, rest.pop(stride)?, &context)),
                None => {
                    rest.next_record(&mut left, |rest| self.read_next(id, rest, &mut context), |it| it.window.len())
                }
            },
        )
    }
}
