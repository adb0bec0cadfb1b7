//! The visit of everything in a file: each record, its checks and its links.

use foldhash::HashMap;
use layoutc_runtime::{Context as _, Ints, PieceRule, Result, Start, Walk, Window};
use layoutc_spec::plan::{Content, Held, Item, LinkPlan, Mobility, Piece, Table, Walks};
use layoutc_spec::{FieldId, LinkId, RecordId};

use super::view::Context;
use super::{Observer, Reader, RecordView};
use crate::Code;
use crate::interpreter::{LinkCode, StartCode};
use crate::scalar::with_int;

/// What a visit checks in each record.
#[derive(Clone, Copy, PartialEq, Eq)]
pub(super) enum Checks {
    /// Refusals and required values.
    Errors,
    /// The rules of fields and indices.
    Rules,
    Nothing,
}

/// One visit of a file.
pub(super) struct Visit<'v, 'a, O> {
    reader: &'v Reader<'a>,
    observer: &'v mut O,
    checks: Checks,
    /// How much of the walk's budget each validated pooled list took, by its link and its offset.
    valid_lists: HashMap<(LinkId, u64), u64>,
}

impl<'v, 'a, O: Observer<'a>> Visit<'v, 'a, O> {
    pub fn new(reader: &'v Reader<'a>, observer: &'v mut O, checks: Checks) -> Self {
        Self { reader, observer, checks, valid_lists: HashMap::default() }
    }

    pub fn file<const SURVEY: bool>(&mut self, walk: &mut Walk<'a, SURVEY>) -> Result<()> {
        let reader = self.reader;
        let (id, root) = (reader.format.root, &reader.root);
        let measured = reader.measure_root();
        self.observer.enter_record(reader, id, None, root);
        measured?;
        self.check(id, root, walk)?;
        walk.piece(0, root.window.part(0, reader.fields_size(id, root)), PieceRule::NEXT)?;
        for edge in reader.plan.layout.edges.iter().filter(|edge| SURVEY && reader.slot(edge.field, root).present) {
            let from = edge.from.map_or(0, |from| reader.stored_int(from, root));
            let offset = from.wrapping_add(reader.stored_int(edge.field, root).wrapping_mul(edge.scale));
            walk.edge(
                edge.section.0,
                edge.is_end,
                offset,
                reader.spot(edge.field, root),
                reader.format[edge.field].rating.level,
            );
        }
        for link in &reader.interpreter[id].links {
            if let Content::Table(table, _) = &link.content {
                walk.table(table.section.0, reader.window(link.id, root), reader.table_stride(table));
            }
        }
        for (link, code) in reader.links(id, root) {
            self.link(link, code, root, walk)?;
            // The fields behind a link of the root are a piece of its section. Other records are measured whole.
            if let Some((trailer, section)) = link.trailer().zip(link.section) {
                let start = reader.slot(FieldId { record: id, index: trailer.fields.start }, root).offset;
                walk.piece(
                    section.0,
                    root.window.between(start, reader.offset(id, trailer.end, root)),
                    PieceRule::NEXT,
                )?;
            }
        }
        self.observer.leave_record();
        Ok(())
    }

    #[inline(always)]
    fn record<const SURVEY: bool>(
        &mut self,
        id: RecordId,
        via: LinkId,
        record: &RecordView<'a>,
        walk: &mut Walk<'a, SURVEY>,
    ) -> Result<()> {
        self.observer.enter_record(self.reader, id, Some(via), record);
        if self.checks == Checks::Rules || !self.reader.interpreter[id].is_leaf {
            self.inside(id, record, walk)?;
        }
        self.observer.leave_record();
        Ok(())
    }

    #[inline(never)]
    fn inside<const SURVEY: bool>(
        &mut self,
        id: RecordId,
        record: &RecordView<'a>,
        walk: &mut Walk<'a, SURVEY>,
    ) -> Result<()> {
        if self.checks == Checks::Rules || self.reader.interpreter[id].has_checks {
            self.check(id, record, walk)?;
        }
        for (plan, code) in self.reader.links(id, record) {
            self.link(plan, code, record, walk)?;
        }
        Ok(())
    }

    #[inline(never)]
    fn check<const SURVEY: bool>(
        &self,
        id: RecordId,
        record: &RecordView<'a>,
        walk: &mut Walk<'a, SURVEY>,
    ) -> Result<()> {
        let reader = self.reader;
        let (plan, code) = (&reader.plan[id], &reader.interpreter[id]);
        match self.checks {
            Checks::Errors => {
                reader.guard(&plan.guards, &code.guards, record)?;
                // The bytes that a checksum covers are counted before anything reads them.
                for (&(field, ..), (from, to)) in plan.checksums.iter().zip(&code.checksums) {
                    if reader.slot(field, record).present {
                        let covered = reader.eval(from, record).and_then(|from| Ok(from..reader.eval(to, record)?));
                        reader.spot(field, record).blame(&reader.format[field].name, walk.checksum(covered))?;
                    }
                }
            }
            Checks::Rules => reader.report_all(id, record, walk),
            Checks::Nothing => {}
        }
        for pin in &code.pins {
            let [base, offset, size] = pin.each_ref().map(|code| reader.value(code, record));
            walk.pin(base, offset, size);
        }
        Ok(())
    }

    /// Whether this walk has to visit something.
    #[inline(always)]
    fn wants<const SURVEY: bool>(&self, walks: Walks, walk: &Walk<'a, SURVEY>) -> bool {
        O::WATCHES || SURVEY || walks == Walks::All || walks == Walks::Confirming && walk.confirms()
    }

    #[inline(always)]
    fn link<const SURVEY: bool>(
        &mut self,
        plan: &LinkPlan,
        code: &LinkCode,
        owner: &RecordView<'a>,
        walk: &mut Walk<'a, SURVEY>,
    ) -> Result<()> {
        let reader = self.reader;
        if !self.wants(code.located_by, walk)
            || !reader.applies(&code.present, owner)
            || !SURVEY && matches!(code.content, Content::Pool(_))
        {
            return Ok(());
        }
        if !SURVEY && !O::WATCHES && !walk.confirms() {
            if code.is_only_bounded {
                return walk.piece(0, reader.find(code, owner)?, PieceRule::NEXT).within(&code.name);
            }
            if matches!(code.content, Content::Pooled(_)) {
                return self.pooled_once(plan, code, owner, walk);
            }
        }
        self.follow(plan, code, owner, walk)
    }

    /// Validates a list of a pool, unless that has been done. Many records share each list.
    #[inline(never)]
    fn pooled_once<const SURVEY: bool>(
        &mut self,
        plan: &LinkPlan,
        code: &LinkCode,
        owner: &RecordView<'a>,
        walk: &mut Walk<'a, SURVEY>,
    ) -> Result<()> {
        // A list can depend on its owner's parameters or parent, and is then validated for each owner.
        let is_cacheable = self.reader.interpreter[code.id.record].is_cacheable;
        let key = self.reader.pointed_to(code, owner).filter(|_| is_cacheable).map(|offset| (code.id, offset));
        let budget = walk.budget();
        match key.and_then(|key| self.valid_lists.get(&key)) {
            Some(&cost) if cost <= budget => walk.charge(cost as usize),
            _ => {
                self.follow(plan, code, owner, walk)?;
                self.valid_lists.extend(key.map(|key| (key, budget - walk.budget())));
                Ok(())
            }
        }
    }

    /// Visits a link that is present.
    #[inline(always)]
    fn follow<const SURVEY: bool>(
        &mut self,
        plan: &LinkPlan,
        code: &LinkCode,
        owner: &RecordView<'a>,
        walk: &mut Walk<'a, SURVEY>,
    ) -> Result<()> {
        let (reader, id) = (self.reader, code.id);
        let (name, window) = (&code.name, self.place(plan, code, owner, walk)?);
        let level = || reader.format[id].rating.level;
        match &code.content {
            Content::Bytes(_) | Content::Text(..) => {}
            Content::Padding(len) if SURVEY => walk.padding(name, level(), window, reader.eval(len, owner)),
            Content::Packed(..) if self.checks == Checks::Rules => {
                walk.packed(window.spot(name, 0), level(), reader.packed(id, owner))
            }
            Content::Padding(_) | Content::Packed(..) => {}
            Content::One(_) | Content::List(..) | Content::Union(..)
                if !self.wants(plan.visited_by, walk) || code.is_flat && self.checks != Checks::Rules => {}
            content => walk.within(name, |walk| self.content(id, content, owner, reader.trimmed(id, window), walk))?,
        }
        if SURVEY && code.computed.is_some() {
            walk.computed_link(window.spot(name, 0), level(), |kept| reader.keep_computed(id, owner, window, kept));
        }
        Ok(())
    }

    /// Locates a link that is present, and notes it as a piece. A debug build keeps this off the stack of deep trees.
    #[cfg_attr(not(debug_assertions), inline(always))]
    fn place<const SURVEY: bool>(
        &mut self,
        plan: &LinkPlan,
        code: &LinkCode,
        owner: &RecordView<'a>,
        walk: &mut Walk<'a, SURVEY>,
    ) -> Result<Window<'a>> {
        let (reader, id, name) = (self.reader, code.id, &code.name);
        let window = match code.content {
            // The walk itself reports what is wrong with a range.
            Content::Range { .. } => reader.window(id, owner),
            _ if matches!(code.start, StartCode::At(..)) => {
                let window = reader.find(code, owner)?;
                // Without an observer, few windows are asked for again.
                if O::WATCHES {
                    reader.windows.set(code.window_slot, owner, window.into());
                }
                window
            }
            _ => reader.locate(id, owner)?,
        };
        self.observer.link(reader, id, owner, window);
        if plan.is_confirmed && walk.confirms() {
            self.confirm(id, owner, window, walk).within(name)?;
        }
        if let Some((piece, section)) = plan.piece.as_ref().zip(plan.section) {
            walk.name(section.0, name, window.offset());
            let rule = if SURVEY || code.placing_can_fail {
                reader.piece_rule(piece, code, owner).within(name)?
            } else {
                PieceRule::NEXT
            };
            walk.piece(section.0, window, rule).within(name)?;
            if piece.is_shared {
                walk.share(section.0, window);
            }
        }
        Ok(window)
    }

    /// Compares a link of a file that has just been written with what the writer meant.
    fn confirm<const SURVEY: bool>(
        &self,
        id: LinkId,
        owner: &RecordView<'a>,
        window: Window<'a>,
        walk: &Walk<'a, SURVEY>,
    ) -> Result<()> {
        let reader = self.reader;
        let extent = match &reader.interpreter[id].content {
            Content::Range { first, count, .. } => (reader.stored_int(*first, owner), reader.eval(count, owner)?),
            _ => window.extent(),
        };
        walk.confirm(owner.window, reader.plan[id].number, extent, reader.pick(id, owner, window)?)
    }

    /// Visits what a link, or a case of one, holds.
    #[inline(never)]
    fn content<const SURVEY: bool>(
        &mut self,
        id: LinkId,
        content: &Content<Code>,
        owner: &RecordView<'a>,
        window: Window<'a>,
        walk: &mut Walk<'a, SURVEY>,
    ) -> Result<()> {
        let reader = self.reader;
        match content {
            Content::Owned { .. }
            | Content::Range { .. }
            | Content::Table(..)
            | Content::Pool(_)
            | Content::Pooled(_) => self.part(id, content, owner, window, walk),
            _ if !self.wants(reader.plan[id].visited_by, walk) => Ok(()),
            Content::Bytes(_) | Content::Packed(..) | Content::Padding(_) | Content::Text(..) => Ok(()),
            Content::One(Item::Record(held)) | Content::Within(_, held) => {
                self.record(held.record, id, &reader.single(held, owner, window), walk)
            }
            Content::List(Item::Record(held), _) => self.row(id, held, owner, window, walk),
            Content::One(item) | Content::List(item, _) if self.checks == Checks::Rules => {
                reader.report_indices(id, item, owner, window, walk)
            }
            Content::One(_) | Content::List(..) => Ok(()),
            Content::Union(_, cases) => match reader.picked(id, owner)?.map(|case| &cases[case]) {
                Some(case) if case.content.held().is_some() => {
                    walk.within(&case.name, |walk| self.content(id, &case.content, owner, window, walk))
                }
                _ => Ok(()),
            },
        }
    }

    fn row<const SURVEY: bool>(
        &mut self,
        id: LinkId,
        held: &Held<Code>,
        owner: &RecordView<'a>,
        window: Window<'a>,
        walk: &mut Walk<'a, SURVEY>,
    ) -> Result<()> {
        let code = &self.reader.interpreter[held.record];
        if !O::WATCHES && self.checks != Checks::Rules && code.is_leaf {
            return Ok(());
        }
        if let Some(Code::Constant(stride @ 1..)) = code.stride {
            self.observer.expect(held.record, window.len() / stride as usize);
        }
        match self.reader.uniform(held.record, window) {
            Some(row) => walk.each(row.iter(), |record, walk| self.record(held.record, id, &record, walk)),
            None => walk
                .each(self.reader.row(held, owner, window), |record, walk| self.record(held.record, id, &record, walk)),
        }
    }

    /// Visits the records of a table or of the pool that a link stands for.
    fn part<const SURVEY: bool>(
        &mut self,
        id: LinkId,
        content: &Content<Code>,
        owner: &RecordView<'a>,
        window: Window<'a>,
        walk: &mut Walk<'a, SURVEY>,
    ) -> Result<()> {
        let reader = self.reader;
        let kind = content.held().expect("a table and a pool hold records").record;
        let level = reader.format[id].rating.level;
        let is_wanted = self.wants(reader.plan[id].visited_by, walk);
        let context = Context::default();
        let owned = |table: &Table<Code>| layoutc_runtime::Table {
            section: table.section.0,
            file: reader.root.window,
            stride: reader.table_stride(table),
        };
        let read = |rest| Ok(reader.read(kind, rest, &context)?.window);
        let mut owned_so_far = matches!(content, Content::Owned { .. } | Content::Range { .. }).then_some(0..);
        let visit = |window: Window<'a>, walk: &mut _| {
            let nth = owned_so_far.as_mut().and_then(Iterator::next).unwrap_or(window.index());
            self.record(kind, id, &RecordView { nth, ..reader.record_at(kind, window, &context) }, walk)
        };
        match content {
            Content::Table(table, _) => walk.unowned(owned(table), visit),
            Content::Owned { index: index @ (Item::Number(ty) | Item::Narrow(ty, _)), table, .. } => {
                with_int!(*ty, |T| walk.owned(
                    owned(table),
                    level,
                    Ints::<T>::new(window, reader.width(index, owner).0),
                    visit
                ))
            }
            Content::Range { first, count, table } => {
                let range = (reader.stored_int(*first, owner), reader.eval(count, owner)?);
                walk.range(owned(table), level, reader.spot(*first, owner).offset, range, visit)
            }
            Content::Pooled(pool) => walk.pooled(pool.section.0, window, is_wanted, read, visit),
            Content::Pool(pool) => {
                let is_valid = |window| {
                    Visit::new(reader, &mut (), Checks::Errors)
                        .record(
                            kind,
                            id,
                            &reader.record_at(kind, window, &context),
                            &mut Walk::validate(reader.root.window, None),
                        )
                        .is_ok()
                };
                walk.pool(pool.section.0, read, is_valid, visit)
            }
            _ => unreachable!("only tables and pools have parts"),
        }
    }
}

impl<'a> Reader<'a> {
    #[inline(always)]
    fn piece_rule(&self, piece: &Piece, link: &LinkCode, owner: &RecordView<'a>) -> Result<PieceRule> {
        let (align, pad) = (self.eval(&link.align, owner)?, self.eval(&link.pad, owner)?);
        let start = match piece.mobility {
            Mobility::Adjacent => Start::Adjacent,
            Mobility::Free => Start::Free,
            Mobility::Pinned(_) => Start::Pinned(link.pinned_at.as_ref().map(|at| self.eval(at, owner)).transpose()?),
        };
        Ok(PieceRule { align, pad, empty_at_start: piece.empty_at_start, start })
    }

    /// A record's links, in the order in which they are visited.
    #[inline(always)]
    fn links(
        &self,
        id: RecordId,
        record: &RecordView<'a>,
    ) -> impl Iterator<Item = (&'a LinkPlan, &'a LinkCode)> + use<'a> {
        let (plan, code) = (&self.plan[id], &self.interpreter[id]);
        let order = plan.order.as_ref().filter(|_| self.applies(&code.is_reordered, record));
        (0..plan.links.len()).map(move |turn| {
            let index = order.map_or(turn, |(_, links)| links[turn].index);
            (&plan.links[index], &code.links[index])
        })
    }
}
