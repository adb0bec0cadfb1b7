//! Where links are, and which case a union holds.
//!
//! In a debug build each inlined call takes its own stack space, so recursive functions are inlined only in release.

use layoutc_runtime::{Error, List, Result, Spot, Window};
use layoutc_spec::LinkId;
use layoutc_spec::plan::{Content, Extent, Held, Item, Size, Start, Table, TextEnd, TrimPlan};

use super::view::Context;
use super::{Reader, RecordView, View};
use crate::interpreter::{LinkCode, StartCode};
use crate::{Code, Scope};

/// A window on the file, small enough to cache.
#[derive(Clone, Copy, Default)]
pub struct Target {
    offset: u64,
    len: u32,
    index: u32,
}

impl From<Window<'_>> for Target {
    #[inline(always)]
    fn from(window: Window) -> Self {
        Self { offset: window.offset(), len: window.len() as u32, index: window.index() as u32 }
    }
}

impl<'a> Reader<'a> {
    /// Whether a record has a link.
    #[inline(always)]
    pub fn has(&self, id: LinkId, record: &RecordView<'a>) -> bool {
        self.applies(&self.interpreter[id].present, record)
    }

    /// The bytes of a link. One that is absent or at fault has none.
    #[inline]
    pub fn window(&self, id: LinkId, record: &RecordView<'a>) -> Window<'a> {
        record.window.or_nowhere(self.locate(id, record))
    }

    /// The bytes of a link of a record that has been measured. An error names the field at fault.
    #[cfg_attr(not(debug_assertions), inline(always))]
    pub(super) fn locate(&self, id: LinkId, record: &RecordView<'a>) -> Result<Window<'a>> {
        let link = &self.interpreter[id];
        let leads_nowhere =
            record.window.is_absent() && !matches!(link.start, StartCode::Inline(..) | StartCode::Field);
        if leads_nowhere || !self.applies(&link.present, record) {
            return self.absent(id, record);
        }
        match link.start {
            StartCode::Inline(offset, anchor) => {
                let start = self.offset(link.id.record, offset, record);
                Ok(link.ordered(record.window.between(start, record.anchor(anchor, 0))))
            }
            _ if link.window_slot.is_some() => {
                let Target { offset, len, index } =
                    self.windows.get(link.window_slot, record, || self.find_apart(link, record).map(Target::from))?;
                Ok(link.ordered(record.window.jump(0, offset as i64).part(0, len as usize).with_index(index as usize)))
            }
            _ => self.find_apart(link, record),
        }
    }

    /// The window of a link that a record lacks.
    #[inline(never)]
    pub(super) fn absent(&self, id: LinkId, record: &RecordView<'a>) -> Result<Window<'a>> {
        Ok(self.turn(id, record)?.map_or(record.window.nowhere(), |start| start.absent()))
    }

    /// [`find`](Self::find) out of line.
    #[inline(never)]
    fn find_apart(&self, link: &LinkCode, record: &RecordView<'a>) -> Result<Window<'a>> {
        self.find(link, record)
    }

    /// The open window at which a link starts, unless an offset or a table says where that is.
    fn turn(&self, id: LinkId, record: &RecordView<'a>) -> Result<Option<Window<'a>>> {
        Ok(match self.plan[id].start {
            Start::Inline { offset, .. } => Some(record.window.skip(self.offset(id.record, offset, record))),
            Start::Field(field) => {
                let offset = self.offset(id.record, self.plan[field].offset, record);
                Some(record.window.part(offset, self.format[field].size as usize))
            }
            Start::After(earlier) => Some(record.window.jump(0, self.locate(earlier, record)?.end() as i64)),
            Start::At(..) | Start::Part => None,
        })
    }

    /// Works out the bytes of a link that is present.
    #[cfg_attr(not(debug_assertions), inline(always))]
    pub(super) fn find(&self, link: &LinkCode, record: &RecordView<'a>) -> Result<Window<'a>> {
        let StartCode::At(base, offset) = &link.start else { return self.find_in_turn(link, record) };
        let blamed = |error| self.blame(link.id, record, None, error);
        let (base, offset) = (self.eval(base, record).map_err(blamed)?, self.eval(offset, record).map_err(blamed)?);
        self.extent(link, record, record.window.jump(base, offset)).map_err(blamed)
    }

    /// The position in the file that a link points to. `None` if the link has no offset, or an invalid one.
    pub(super) fn pointed_to(&self, link: &LinkCode, record: &RecordView<'a>) -> Option<u64> {
        let StartCode::At(base, offset) = &link.start else { return None };
        u64::try_from(self.eval(base, record).ok()?.checked_add(self.eval(offset, record).ok()?)?).ok()
    }

    /// [`find`](Self::find) for a link that has no offset.
    #[inline(never)]
    fn find_in_turn(&self, link: &LinkCode, record: &RecordView<'a>) -> Result<Window<'a>> {
        let turn = self.turn(link.id, record)?;
        let start = link.ordered(turn.unwrap_or_else(|| record.window.jump(0, 0)));
        let found = self.extent(link, record, start);
        let found = if let StartCode::Field = link.start { found.and_then(|it| start.filled_by(it)) } else { found };
        found.map_err(|error| self.blame(link.id, record, turn, error))
    }

    /// Narrows an open window to exactly the bytes of a link.
    #[inline(always)]
    fn extent(&self, link: &LinkCode, owner: &RecordView<'a>, start: Window<'a>) -> Result<Window<'a>> {
        let start = link.ordered(start);
        match (&link.trim, &link.content, link.stride) {
            (Some(trim), ..) => self.narrow_trimmed(link.id, trim, owner, start),
            (
                None,
                Content::List(_, Extent::Count(count))
                | Content::Owned { extent: Extent::Count(count), .. }
                | Content::Table(_, count),
                Some(stride),
            ) => start.array(self.eval(count, owner)?, stride),
            (None, Content::List(Item::Narrow(ty, bits), Extent::Count(count)), _) => {
                start.ints(self.eval(count, owner)?, self.value(bits, owner), ty.size() as usize)
            }
            (None, content, _) => self.narrow(link.id, content, owner, start),
        }
    }

    #[cold]
    fn blame(&self, id: LinkId, record: &RecordView<'a>, start: Option<Window<'a>>, error: Error) -> Error {
        let name = &self.format[id].name;
        let own = start.unwrap_or(record.window).spot(name, 0);
        let spot = self.plan[id].blamed.map_or(own, |field| self.spot(field, record));
        spot.blame::<()>(name, Err(error)).expect_err("it was given an error")
    }

    /// The offsets at which a link starts and ends.
    #[inline]
    pub fn span(&self, id: LinkId, record: &RecordView<'a>) -> (u64, u64) {
        if let Content::Pool(pool) = &self.plan[id].content {
            let start = self.surveyed().section_start(pool.section.0);
            return (start, self.surveyed().loose(pool.section.0).last().map_or(start, Window::end));
        }
        let window = self.window(id, record);
        (window.offset(), window.end())
    }

    /// Narrows an open window to exactly the bytes of some content.
    #[cfg_attr(not(debug_assertions), inline(always))]
    fn narrow(
        &self,
        id: LinkId,
        content: &Content<Code>,
        owner: &RecordView<'a>,
        start: Window<'a>,
    ) -> Result<Window<'a>> {
        match content {
            Content::Text(TextEnd::Zero, own) => start.with_encoding(own.unwrap_or(start.encoding())).text(),
            Content::Bytes(size) | Content::Packed(size, _) | Content::Union(Some(size), _) => {
                self.sized(size, owner, start)
            }
            _ => self.narrow_nested(id, content, owner, start),
        }
    }

    /// The rarer and the recursive cases of [`narrow`](Self::narrow), which is inlined and so cannot call itself.
    #[inline(never)]
    fn narrow_nested(
        &self,
        id: LinkId,
        content: &Content<Code>,
        owner: &RecordView<'a>,
        start: Window<'a>,
    ) -> Result<Window<'a>> {
        match content {
            Content::Union(None, cases) => {
                let case = self.pick(id, owner, start)?.ok_or_else(Spot::no_case)?;
                self.narrow(id, &cases[case].content, owner, start)
            }
            _ if content.held().is_some_and(|held| held.is_recursive) => {
                start.recursive(|start| self.narrow_items(content, owner, start))
            }
            _ => self.narrow_items(content, owner, start),
        }
    }

    /// The bytes of a link whose content is followed by a terminator or by padding.
    #[inline(never)]
    fn narrow_trimmed(
        &self,
        id: LinkId,
        plan: &TrimPlan<Code>,
        owner: &RecordView<'a>,
        start: Window<'a>,
    ) -> Result<Window<'a>> {
        let stored = match &plan.size {
            Some(size) => self.sized(size, owner, start)?,
            None => plan.trim.find(start)?,
        };
        let content = &self.interpreter[id].content;
        if content.held().is_some() {
            self.narrow(id, content, owner, plan.trim.content(stored))?;
        }
        Ok(stored)
    }

    /// The content within the bytes of a link.
    #[inline(always)]
    pub(crate) fn trimmed(&self, id: LinkId, stored: Window<'a>) -> Window<'a> {
        self.interpreter[id].trim.as_ref().map_or(stored, |plan| plan.trim.content(stored))
    }

    /// The content that can hold records. It is apart from the rest, so that deep trees take little stack.
    #[inline(never)]
    fn narrow_items(&self, content: &Content<Code>, owner: &RecordView<'a>, start: Window<'a>) -> Result<Window<'a>> {
        match content {
            Content::One(Item::Record(held)) => self.record_window(held, owner, start),
            Content::Within(size, held) => {
                let all = self.sized(size, owner, start)?;
                all.filled_by(self.record_window(held, owner, all)?)
            }
            Content::List(item, extent) | Content::Owned { index: item, extent, .. } => match extent {
                Extent::Count(count) => self.counted(item, owner, start, self.eval(count, owner)?),
                Extent::Size(size) => self.filled(item, owner, self.sized(size, owner, start)?),
                Extent::Until(is_last) => self.until(item.held().ok_or(item), &is_last.expr, owner, start),
            },
            _ => self.narrow_flat(content, owner, start),
        }
    }

    #[inline(never)]
    fn narrow_flat(&self, content: &Content<Code>, owner: &RecordView<'a>, start: Window<'a>) -> Result<Window<'a>> {
        match content {
            Content::Text(TextEnd::Size(size), _) => self.sized(size, owner, start),
            Content::Padding(len) => start.padding(self.eval(len, owner)?),
            Content::One(item) => self.counted(item, owner, start, 1),
            Content::Table(table, count) => start.array(self.eval(count, owner)?, self.table_stride(table)),
            Content::Pooled(pool) => self.until(Ok(&pool.held), &pool.is_last.expr, owner, start),
            Content::Range { first, count, table } => {
                Ok(self.table(table).range(self.stored_int(*first, owner), self.eval(count, owner)?).window())
            }
            Content::Pool(_) => Ok(start.none()),
            Content::Bytes(_)
            | Content::Packed(..)
            | Content::Text(TextEnd::Zero, _)
            | Content::Within(..)
            | Content::List(..)
            | Content::Owned { .. }
            | Content::Union(..) => {
                unreachable!("the callers take these")
            }
        }
    }

    #[inline(always)]
    fn sized(&self, size: &Size<Code>, owner: &RecordView<'a>, start: Window<'a>) -> Result<Window<'a>> {
        match size {
            Size::Bytes(len) => start.take(self.eval(len, owner)?),
            Size::Rest => Ok(start),
        }
    }

    fn record_window(&self, held: &Held<Code>, owner: &RecordView<'a>, start: Window<'a>) -> Result<Window<'a>> {
        Ok(self.read(held.record, start, &self.context(held, owner)?)?.window)
    }

    fn counted(&self, item: &Item<Code>, owner: &RecordView<'a>, start: Window<'a>, count: i64) -> Result<Window<'a>> {
        match (fixed_size(item), item) {
            (Some(size), _) => start.array(count, size),
            (None, Item::Record(held)) if self.plan[held.record].stride.is_none() => {
                let mut carried = None;
                let read = |rest| Ok(self.read_in_turn(held, owner, rest, &mut carried)?.window);
                match &held.sparse {
                    Some(sparse) => start.repeat_sparse(count, sparse.is_only, read),
                    None => start.repeat(count, read),
                }
            }
            (None, Item::Record(held)) => start.array(count, self.held_stride(held, owner, start)?),
            (None, _) => {
                let (bits, largest) = self.width(item, owner);
                start.ints(count, bits, largest)
            }
        }
    }

    fn filled(&self, item: &Item<Code>, owner: &RecordView<'a>, all: Window<'a>) -> Result<Window<'a>> {
        match (fixed_size(item), item) {
            (Some(size), _) => all.whole(size),
            (None, Item::Record(held)) if self.plan[held.record].stride.is_none() => {
                let mut carried = None;
                all.fill(|rest| Ok(self.read_in_turn(held, owner, rest, &mut carried)?.window))
            }
            (None, Item::Record(held)) => all.whole(self.held_stride(held, owner, all)?),
            (None, _) => {
                let (bits, largest) = self.width(item, owner);
                all.whole_ints(bits, largest)
            }
        }
    }

    /// Records, or else other items, up to and with the last.
    fn until(
        &self,
        each: Result<&Held<Code>, &Item<Code>>,
        is_last: &Code,
        owner: &RecordView<'a>,
        start: Window<'a>,
    ) -> Result<Window<'a>> {
        let mut carried = None;
        start.until(|rest| {
            let (window, element) = match each {
                Ok(held) => {
                    let record = self.read_in_turn(held, owner, rest, &mut carried)?;
                    (record.window, View::Record(record))
                }
                Err(item) => {
                    let window = self.counted(item, owner, rest, 1)?;
                    (window, self.item(item, owner, window))
                }
            };
            Ok((window, is_last.test(&Scope::new(self, owner).with(&element))?))
        })
    }

    fn held_stride(&self, held: &Held<Code>, owner: &RecordView<'a>, window: Window<'a>) -> Result<usize> {
        let is_fixed = matches!(self.interpreter[held.record].stride, Some(Code::Constant(_)));
        let context =
            if is_fixed && held.arguments.is_empty() { Context::default() } else { self.context(held, owner)? };
        Ok(self.stride(held.record, window, &context).unwrap_or(0))
    }

    /// The stored bits of an integer, and the bytes of its type.
    pub(super) fn width(&self, item: &Item<Code>, owner: &RecordView<'a>) -> (i64, usize) {
        match item {
            Item::Narrow(ty, bits) => (self.value(bits, owner), ty.size() as usize),
            Item::Number(ty) => (8 * ty.size() as i64, ty.size() as usize),
            Item::Array(..) | Item::Record(_) => unreachable!("only integers have a width"),
        }
    }

    pub(super) fn table_stride(&self, table: &Table<Code>) -> usize {
        self.stride(table.held.record, self.root.window, &Context::default()).unwrap_or(0)
    }

    /// The windows of the records of an owned table.
    pub(super) fn table(&self, table: &Table<Code>) -> List<'a, Window<'a>> {
        List::new(self.window(table.link, &self.root), self.table_stride(table), ())
    }

    /// The case of the union at `start`; none if its bytes stay raw.
    #[cfg_attr(not(debug_assertions), inline(always))]
    pub(super) fn pick(&self, id: LinkId, owner: &RecordView<'a>, start: Window<'a>) -> Result<Option<usize>> {
        let code = &self.interpreter[id];
        let Content::Union(size, cases) = &code.content else { return Ok(None) };
        let fills = |content: &Content<Code>| match content {
            Content::One(item) if let Some(size) = fixed_size(item) => size == start.len(),
            content => start.is_filled_by(self.narrow(id, content, owner, start)),
        };
        code.cases.first(&Scope::new(self, owner), |case| size.is_none() || fills(&cases[case].content))
    }

    /// The case of a union that is present; none if its bytes stay raw.
    #[inline]
    pub(super) fn picked(&self, id: LinkId, owner: &RecordView<'a>) -> Result<Option<usize>> {
        let slot = self.interpreter[id.record].is_cacheable.then_some(self.interpreter[id].case_slot);
        let picked =
            self.cases.get(slot, owner, || Ok(self.pick(id, owner, self.locate(id, owner)?)?.map(|case| case as u32)));
        Ok(picked?.map(|case| case as usize))
    }

    /// The position of the case that a link holds. It has none if it is absent or no union, or if its bytes stay raw.
    #[inline]
    pub fn case(&self, id: LinkId, owner: &RecordView<'a>) -> Option<usize> {
        let is_union = matches!(self.interpreter[id].content, Content::Union(..));
        (is_union && !owner.window.is_absent() && self.has(id, owner)).then(|| self.picked(id, owner).ok()?)?
    }
}

/// The size of an item that is no record, if the schema alone decides it.
#[inline]
fn fixed_size(item: &Item<Code>) -> Option<usize> {
    match item {
        Item::Number(ty) => Some(ty.size() as usize),
        Item::Array(ty, lanes) => Some(ty.size() as usize * lanes),
        Item::Narrow(_, Code::Constant(bits)) => Some(*bits as usize / 8),
        Item::Narrow(..) | Item::Record(_) => None,
    }
}
