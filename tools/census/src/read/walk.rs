//! The visit of everything in a file.

use layoutc_runtime::{Context, Finding, Ints, Place, Placing, Result, SectionRule, Survey, Table, Walk};
use layoutc_spec::{Element, Link, LinkId, Position, RecordId, Shape};

use super::{LinkPlan, List, Reader, Record, with_scalar};

/// Follows a walk. After an error it is told nothing more.
pub trait Observer<'a> {
    /// Whether it wants to hear of records that a walk has no other reason to visit.
    const WATCHES: bool;

    /// The walk is at a record, to which `via` led.
    fn enter_record(&mut self, _: &Reader<'a>, _kind: RecordId, _via: Option<LinkId>, _: &Record<'a>) {}
    /// It is done with that record.
    fn leave_record(&mut self) {}
    /// It is about to meet this many records.
    fn expect(&mut self, _kind: RecordId, _count: usize) {}
    /// It has located a link of the record that it is at.
    fn link(&mut self, _: &Reader<'a>, _: LinkId, _: &Record<'a>, _: Place<'a>) {}
}

impl Observer<'_> for () {
    const WATCHES: bool = false;
}

/// What a visit holds records to.
#[derive(Clone, Copy, PartialEq, Eq)]
enum Checks {
    /// Refusals and required values.
    Errors,
    /// The rules of fields and indices.
    Rules,
    Nothing,
}

impl<'a> Reader<'a> {
    /// Refuses what cannot be read safely, as `parse` does.
    pub fn validate(&self, observer: &mut impl Observer<'a>) -> Result<()> {
        Visit { reader: self, observer, checks: Checks::Errors }.file(&mut Walk::validate(self.root.place))?;
        self.layout().map(drop)
    }

    /// Validates a file. Where the same walk can survey it, that walk is observed and its survey is given.
    pub fn vet(&self, observer: &mut impl Observer<'a>) -> Result<Option<Survey<'a>>> {
        if self.plan.survey_validates
            && let Ok(layout) = self.layout()
        {
            return self.survey_with(layout, observer, Checks::Errors).map(Some);
        }
        self.validate(&mut ()).map(|()| None)
    }

    /// Surveys a valid file. Rules give no findings.
    pub fn survey(&self, observer: &mut impl Observer<'a>) -> Result<Survey<'a>> {
        self.survey_with(self.layout()?, observer, Checks::Nothing)
    }

    /// The findings of a valid file.
    pub fn findings(&self, observer: &mut impl Observer<'a>) -> Result<Vec<Finding>> {
        let mut survey = self.survey_with(self.layout()?, observer, Checks::Rules)?;
        if self.applies(&self.plan.layout.checked_when, &self.root) {
            self.check_placement(&mut survey);
        }
        Ok(survey.into_findings())
    }

    fn survey_with(
        &self,
        (sections, pad_to): (Vec<SectionRule>, i64),
        observer: &mut impl Observer<'a>,
        checks: Checks,
    ) -> Result<Survey<'a>> {
        let mut walk = Walk::survey(self.root.place, &sections).quiet(checks != Checks::Rules);
        Visit { reader: self, observer, checks }.file(&mut walk)?;
        Ok(walk.finish(pad_to, self.format.layout.optional_tail.unwrap_or(1) as i64))
    }

    /// The rule of each section, and what the file's size is a multiple of.
    fn layout(&self) -> Result<(Vec<SectionRule>, i64)> {
        let (layout, multiple) = (&self.plan.layout, |formula| self.eval(formula, &self.root));
        let mut rules = Vec::with_capacity(layout.sections.len());
        for (align, pad_to) in &layout.sections {
            rules.push(SectionRule { align: multiple(align)?, pad_to: multiple(pad_to)? });
        }
        Ok((rules, multiple(&layout.pad_to)?))
    }

    pub(super) fn check_placement(&self, survey: &mut Survey<'a>) {
        let layout = &self.format.layout;
        let names: Vec<_> = layout.sections.iter().map(|section| &section.name).collect();
        survey.check_placement(layout.rating.level, &names);
    }

    /// A record's links, in the order in which they are walked.
    #[inline(always)]
    fn links(&self, id: RecordId, record: &Record<'a>) -> impl Iterator<Item = &'a LinkPlan<'a>> + use<'a> {
        let (plan, format) = (&self.plan[id], self.format);
        let order = self.applies(&plan.is_reordered, record).then(|| format[id].reorder.as_ref()).flatten();
        plan.links.iter().map(move |link| order.map_or(link, |order| &plan.links[order.links[link.id.index].index]))
    }

    /// Refuses a record by name or for a required value, and counts the bytes that its checksums cover before
    /// anything reads them.
    fn admit<const SURVEY: bool>(&self, id: RecordId, record: &Record<'a>, walk: &mut Walk<'a, SURVEY>) -> Result<()> {
        let (format, plan) = (self.format, &self.plan[id]);
        for (refusal, when) in format[id].refusals.iter().zip(&plan.refusals) {
            if self.eval(when, record)? != 0 {
                let field = refusal.blamed_field(id);
                let spot = field.map_or(record.place.spot("", 0), |field| self.spot(field, record));
                spot.refuse(true, refusal.other_format, field.map(|field| self.found(field, record)), &refusal.says)?;
            }
        }
        for &id in plan.required.iter().filter(|id| self.is_checked(**id, record)) {
            for (index, rule) in format[id].rules.iter().enumerate().filter(|(_, rule)| id.requires(format, rule)) {
                if !self.obeys(id, index, record)? {
                    self.broken_rule.set(Some((id, index)));
                    self.spot(id, record).require(false, self.found(id, record), &id.expectation(format, rule))?;
                }
            }
        }
        for (id, from, to) in plan.checksums.iter().filter(|(id, ..)| self.slot(*id, record).present) {
            let covered = self.eval(from, record).and_then(|from| Ok(from..self.eval(to, record)?));
            self.spot(*id, record).blame(&format[*id].name, walk.checksum(covered))?;
        }
        Ok(())
    }
}

struct Visit<'v, 'a, O> {
    reader: &'v Reader<'a>,
    observer: &'v mut O,
    checks: Checks,
}

fn section(link: &Link) -> usize {
    link.section.expect("the links of the root have sections").0
}

impl<'a, O: Observer<'a>> Visit<'_, 'a, O> {
    fn file<const SURVEY: bool>(&mut self, walk: &mut Walk<'a, SURVEY>) -> Result<()> {
        let (reader, format, root) = (self.reader, self.reader.format, &self.reader.root);
        self.observer.enter_record(reader, format.root, None, root);
        let fields = root.place.take(reader.fields_size(format.root, root) as i64)?;
        self.check(format.root, root, walk)?;
        walk.piece(0, fields, Placing::NEXT)?;
        for (index, section) in format.layout.sections.iter().enumerate().filter(|_| SURVEY) {
            let start = section.start.map_or(0, |field| reader.stored_int(field, root));
            for (field, is_end, base) in
                [(section.start, false, 0), (section.size, true, start), (section.end, true, 0)]
            {
                if let Some(field) = field.filter(|field| reader.slot(*field, root).present) {
                    let offset = base.wrapping_add(reader.stored_int(field, root));
                    walk.edge(index, is_end, offset, reader.spot(field, root), format[field].rating.level);
                }
            }
        }
        for link in reader.plan[format.root].links.iter().filter(|link| link.is_owned_table) {
            let stride = link.of.and_then(|of| reader.stride(of));
            walk.table(section(link), reader.window(link, root)?, stride.unwrap_or(0));
        }
        for link in reader.links(format.root, root) {
            self.link(link, root, walk)?;
            // The fields behind a link of the root are a piece of its section. Other records are measured whole.
            if let Some(&first) = link.trailer.first() {
                let fields = root.place.after(reader.window(link, root)?).take(reader.trailer_size(link, root) as i64);
                walk.piece(section(link), reader.spot(first, root).blame(&format[first].name, fields)?, Placing::NEXT)?;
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
        record: Record<'a>,
        walk: &mut Walk<'a, SURVEY>,
    ) -> Result<()> {
        self.observer.enter_record(self.reader, id, Some(via), &record);
        if self.checks == Checks::Rules || !self.reader.plan[id].is_leaf() {
            self.inside(id, &record, walk)?;
        }
        self.observer.leave_record();
        Ok(())
    }

    #[inline(never)]
    fn inside<const SURVEY: bool>(
        &mut self,
        id: RecordId,
        record: &Record<'a>,
        walk: &mut Walk<'a, SURVEY>,
    ) -> Result<()> {
        self.check(id, record, walk)?;
        for link in self.reader.links(id, record) {
            self.link(link, record, walk)?;
        }
        Ok(())
    }

    #[inline(always)]
    fn check<const SURVEY: bool>(&self, id: RecordId, record: &Record<'a>, walk: &mut Walk<'a, SURVEY>) -> Result<()> {
        match self.checks {
            Checks::Errors if self.reader.plan[id].is_guarded => return self.reader.admit(id, record, walk),
            Checks::Rules => self.reader.report_all(id, record, walk),
            _ => {}
        }
        Ok(())
    }

    #[inline(always)]
    fn link<const SURVEY: bool>(
        &mut self,
        link: &LinkPlan,
        record: &Record<'a>,
        walk: &mut Walk<'a, SURVEY>,
    ) -> Result<()> {
        let (reader, rules) = (self.reader, self.checks == Checks::Rules);
        if !SURVEY && matches!(link.position, Position::Pool) {
            return Ok(());
        }
        let place = match reader.locate(link, record) {
            Ok(Some(place)) => place,
            Ok(None) => return Ok(()),
            // The walk itself reports what is wrong with a range.
            Err(_) if matches!(link.position, Position::Range(_)) => record.place.none(),
            Err(error) => return Err(error),
        };
        self.observer.link(reader, link.id, record, place);
        if let Some(section) = link.piece_of {
            let align = reader.eval(&link.alignment, record).within(&link.name)?;
            let pad = reader.eval(&link.zeros_after, record).within(&link.name)?;
            let placing = Placing { align, pad, empty_at_start: link.empty_at_section_start };
            walk.piece(section, place, placing).within(&link.name)?;
        }
        if link.of.is_some() || link.has_walked_cases || rules {
            walk.within(&link.name, |walk| self.target(link, record, place, walk))?;
            if rules && link.padding().is_some() {
                walk.padding(&link.name, link.rating.level, place, reader.eval(&link.length, record));
            }
        }
        Ok(())
    }

    /// Visits what a link holds.
    #[inline(never)]
    fn target<const SURVEY: bool>(
        &mut self,
        link: &LinkPlan,
        record: &Record<'a>,
        place: Place<'a>,
        walk: &mut Walk<'a, SURVEY>,
    ) -> Result<()> {
        let (reader, rules) = (self.reader, self.checks == Checks::Rules);
        match (link.of, link.index, &link.element) {
            (Some(of), ..) => self.records(link, of, record, place, walk),
            (_, Some(index), _) if rules => reader.report_indices(link, index, record, place, walk),
            (.., Element::Union(cases))
                if let Some(case) = reader.picked(link, record)?.map(|case| &cases[case])
                    && let Element::Record(of) = case.element =>
            {
                walk.within(&case.name, |walk| self.record(of, link.id, Record::at(place), walk))
            }
            _ => Ok(()),
        }
    }

    fn records<const SURVEY: bool>(
        &mut self,
        link: &LinkPlan,
        of: RecordId,
        owner: &Record<'a>,
        place: Place<'a>,
        walk: &mut Walk<'a, SURVEY>,
    ) -> Result<()> {
        let (reader, format) = (self.reader, self.reader.format);
        let is_wanted = O::WATCHES || self.checks == Checks::Rules || !reader.plan[of].is_leaf();
        if O::WATCHES
            && link.owns.is_none()
            && !link.is_owned_table
            && let Some(stride) = reader.stride(of)
        {
            self.observer.expect(of, place.len() / stride.max(1));
        }
        let (level, mut next) = (link.rating.level, 0..);
        let mut visit = |place: Place<'a>, walk: &mut _| {
            let nth = next.next().filter(|_| link.owns.is_some()).unwrap_or(place.index());
            self.record(of, link.id, Record { place, nth }, walk)
        };
        let extent = |place| reader.extent(of, place);
        let table =
            |link| Table { section: section(link), file: reader.root.place, stride: reader.stride(of).unwrap_or(0) };
        match (&link.position, &link.shape, link.owns.map(|owned| table(&format[owned]))) {
            _ if link.is_owned_table => walk.unowned(table(link), visit),
            (Position::Pool, ..) => {
                let is_valid = |place| {
                    let mut alone = Visit { reader, observer: &mut (), checks: Checks::Errors };
                    alone.record(of, link.id, Record::at(place), &mut Walk::validate(reader.root.place)).is_ok()
                };
                walk.pool(section(link), extent, is_valid, visit)
            }
            (Position::Range(first), _, Some(table)) => {
                let range = (reader.eval(&link.start, owner)?, reader.eval(&link.length, owner)?);
                walk.range(table, level, reader.spot(*first, owner).offset, range, visit)
            }
            (.., Some(table)) => {
                let List::Numbers(_, stored) = reader.numbers(link, owner, place) else { return Ok(()) };
                let bits = stored.size() as i64 * 8;
                with_scalar!(stored, |T| walk.owned(table, level, Ints::<T>::new(place, bits), visit), Ok(()))
            }
            (_, Shape::Pooled(pool), _) => walk.pooled(section(&format[*pool]), place, extent, visit),
            _ if !is_wanted => Ok(()),
            _ if link.is_list() => walk.each(
                reader.records(of, place),
                #[inline(always)]
                |place, walk| self.record(of, link.id, Record::at(place), walk),
            ),
            _ => visit(place, walk),
        }
    }
}
