//! The visit of everything in a file.

use layoutc_runtime::{Finding, Ints, Place, Placing, Result, SectionRule, Survey, Walk};
use layoutc_spec::{Case, Element, Link, LinkId, Position, RecordId, Shape};

use super::{List, Reader, Record, Scope, with_scalar};

/// Follows a walk. After an error it is told nothing more.
pub trait Observer<'a> {
    /// Whether it wants to hear of records that a walk has no other reason to visit.
    const WATCHES: bool;

    /// The walk is at a record, to which `via` led.
    fn enter_record(&mut self, _: &Reader<'a>, _kind: RecordId, _via: Option<LinkId>, _: &Record<'a>) {}
    /// It is done with that record.
    fn leave_record(&mut self) {}
    /// It has located a link of the record that it is at.
    fn link(&mut self, _: &Reader<'a>, _: LinkId, _: &Record<'a>, _: Place<'a>) {}
}

impl Observer<'_> for () {
    const WATCHES: bool = false;
}

impl<'a> Reader<'a> {
    /// Refuses what cannot be read safely, as `parse` does.
    pub fn validate(&self, observer: &mut impl Observer<'a>) -> Result<()> {
        Visit { reader: self, observer, rules: false }.file(&mut Walk::validate(self.root.place))?;
        self.layout().map(drop)
    }

    /// Surveys a valid file. Without `rules`, those of fields and indices give no findings.
    pub fn survey(&self, observer: &mut impl Observer<'a>, rules: bool) -> Result<Survey<'a>> {
        let (sections, pad_to) = self.layout()?;
        let mut walk = Walk::survey(self.root.place, &sections);
        Visit { reader: self, observer, rules }.file(&mut walk)?;
        Ok(walk.finish(pad_to, self.format.layout.optional_tail.unwrap_or(1) as i64))
    }

    /// The rule of each section, and what the file's size is a multiple of.
    fn layout(&self) -> Result<(Vec<SectionRule>, i64)> {
        let (layout, multiple) = (&self.format.layout, |formula| self.eval_if(formula, &self.root, 1));
        let mut rules = Vec::with_capacity(layout.sections.len());
        for section in &layout.sections {
            rules.push(SectionRule { align: multiple(&section.align)?, pad_to: multiple(&section.pad_to)? });
        }
        Ok((rules, multiple(&layout.pad_to)?))
    }

    /// The findings of a valid file.
    pub fn findings(&self, mut survey: Survey<'a>) -> Vec<Finding> {
        if self.applies(&self.format.layout.checked_when, &self.root) {
            self.check_placement(&mut survey);
        }
        survey.into_findings()
    }

    pub(super) fn check_placement(&self, survey: &mut Survey<'a>) {
        let layout = &self.format.layout;
        let names: Vec<_> = layout.sections.iter().map(|section| &section.name).collect();
        survey.check_placement(layout.rating.level, &names);
    }

    /// Counts the bytes that a record's checksums cover, before anything reads them.
    fn count_checksums<const SURVEY: bool>(
        &self,
        id: RecordId,
        record: &Record<'a>,
        walk: &mut Walk<'a, SURVEY>,
    ) -> Result<()> {
        let offset = |expr| self.int(expr, &Scope::of(record));
        for &id in self.plan.records[id.0].checksums.iter().filter(|id| self.slot(**id, record).present) {
            for (from, to) in self.format[id].checksums() {
                let covered = offset(from).and_then(|from| Ok(from..offset(to)?));
                self.spot(id, record).blame(&self.format[id].name, walk.checksum(covered))?;
            }
        }
        Ok(())
    }

    /// Refuses a record by name, or for a required value.
    fn admit(&self, id: RecordId, record: &Record<'a>) -> Result<()> {
        for refusal in &self.format[id].refusals {
            let field = refusal.blamed_field(id);
            let spot = field.map_or(record.place.spot("", 0), |field| self.spot(field, record));
            if self.eval(&refusal.when, record)? != 0 {
                spot.refuse(true, refusal.other_format, field.map(|field| self.found(field, record)), &refusal.says)?;
            }
        }
        if !self.plan.records[id.0].requires {
            return Ok(());
        }
        for (id, field) in id.fields(self.format).filter(|(id, field)| field.required && self.is_checked(*id, record)) {
            for (index, rule) in field.rules.iter().enumerate().filter(|(_, rule)| id.requires(self.format, rule)) {
                if !self.obeys(id, rule, record)? {
                    self.broken_rule.set(Some((id, index)));
                    self.spot(id, record).require(false, self.found(id, record), &id.expectation(self.format, rule))?;
                }
            }
        }
        Ok(())
    }
}

struct Visit<'v, 'a, O> {
    reader: &'v Reader<'a>,
    observer: &'v mut O,
    rules: bool,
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
        for (id, link) in format.root.links(format).filter(|(_, link)| link.is_owned_table) {
            let stride = link.record(format).and_then(|of| reader.stride(of));
            walk.table(section(link), reader.window(id, root)?, stride.unwrap_or(0));
        }
        self.links(format.root, root, walk)?;
        self.observer.leave_record();
        Ok(())
    }

    #[inline]
    fn record<const SURVEY: bool>(
        &mut self,
        id: RecordId,
        via: LinkId,
        record: Record<'a>,
        walk: &mut Walk<'a, SURVEY>,
    ) -> Result<()> {
        self.observer.enter_record(self.reader, id, Some(via), &record);
        if self.rules || !self.reader.plan.records[id.0].is_leaf {
            self.check(id, &record, walk)?;
            self.links(id, &record, walk)?;
        }
        self.observer.leave_record();
        Ok(())
    }

    fn check<const SURVEY: bool>(&self, id: RecordId, record: &Record<'a>, walk: &mut Walk<'a, SURVEY>) -> Result<()> {
        let (reader, format) = (self.reader, self.reader.format);
        if !SURVEY {
            reader.admit(id, record)?;
            return reader.count_checksums(id, record, walk);
        }
        if self.rules {
            for (id, field) in id.fields(format).filter(|(id, _)| reader.is_checked(*id, record)) {
                field.rules.iter().for_each(|rule| reader.report(id, rule, record, walk));
            }
        }
        Ok(())
    }

    fn links<const SURVEY: bool>(
        &mut self,
        id: RecordId,
        record: &Record<'a>,
        walk: &mut Walk<'a, SURVEY>,
    ) -> Result<()> {
        let (reader, format) = (self.reader, self.reader.format);
        match format[id].reorder.as_ref().filter(|order| reader.eval(&order.when, record).is_ok_and(|holds| holds != 0))
        {
            Some(order) => order.links.iter().try_for_each(|link| self.link(*link, record, walk)),
            None => id.links(format).try_for_each(|(link, _)| self.link(link, record, walk)),
        }
    }

    fn link<const SURVEY: bool>(&mut self, id: LinkId, record: &Record<'a>, walk: &mut Walk<'a, SURVEY>) -> Result<()> {
        let (reader, format) = (self.reader, self.reader.format);
        self.target(id, record, walk)?;
        // The fields behind a link of the root are a piece of its section. Other records are measured whole.
        if id.record == format.root
            && let Some(first) = id.trailer(format).next()
        {
            let fields = record.place.after(reader.window(id, record)?).take(reader.trailer_size(id, record) as i64);
            let fields = reader.spot(first, record).blame(&format[first].name, fields)?;
            walk.piece(section(&format[id]), fields, Placing::NEXT)?;
        }
        Ok(())
    }

    fn target<const SURVEY: bool>(
        &mut self,
        id: LinkId,
        record: &Record<'a>,
        walk: &mut Walk<'a, SURVEY>,
    ) -> Result<()> {
        let (reader, format) = (self.reader, self.reader.format);
        let link = &format[id];
        if link.position == Position::Pool && !SURVEY {
            return Ok(());
        }
        // The walk itself reports what is wrong with a range.
        let is_range = matches!(link.position, Position::Range(_));
        let located = reader
            .locate(id, record)
            .or_else(|error| if is_range { Ok(Some(record.place.none())) } else { Err(error) });
        let Some(place) = located? else { return Ok(()) };
        self.observer.link(reader, id, record, place);
        let is_piece = !(is_range
            || link.position == Position::Pool
            || matches!(link.shape, Shape::Pooled(_))
            || link.is_owned_table);
        walk.within(&link.name, |walk| {
            if let Some(section) = link.section.filter(|_| is_piece) {
                let (align, pad) = (reader.eval_if(&link.align, record, 1)?, reader.eval_if(&link.pad, record, 0)?);
                walk.piece(section.0, place, Placing { align, pad, empty_at_start: link.empty_at_section_start })?;
            }
            match (link.record(format), link.index) {
                (Some(of), _) if is_piece && link.owns.is_none() && !self.visits(of) => Ok(()),
                (Some(of), _) => self.contents(id, of, record, place, walk),
                (_, Some(index)) if self.rules => reader.report_indices(link, index, record, place, walk),
                _ => match reader.pick(link, record, place)? {
                    Some((_, Case { name, element: Element::Record(of), .. })) => {
                        walk.within(name, |walk| self.record(*of, id, Record::at(place), walk))
                    }
                    _ => Ok(()),
                },
            }
        })?;
        if let Some(len) = link.padding().filter(|_| self.rules) {
            walk.padding(&link.name, link.rating.level, place, reader.eval(len, record));
        }
        Ok(())
    }

    fn visits(&self, id: RecordId) -> bool {
        O::WATCHES || self.rules || !self.reader.plan.records[id.0].is_leaf
    }

    /// Visits the records of a link.
    fn contents<const SURVEY: bool>(
        &mut self,
        id: LinkId,
        of: RecordId,
        owner: &Record<'a>,
        place: Place<'a>,
        walk: &mut Walk<'a, SURVEY>,
    ) -> Result<()> {
        let (reader, format) = (self.reader, self.reader.format);
        let (link, level, mut next) = (&format[id], format[id].rating.level, 0..);
        let mut visit = |place: Place<'a>, walk: &mut _| {
            let nth = next.next().filter(|_| link.owns.is_some()).unwrap_or(place.index());
            self.record(of, id, Record { place, nth }, walk)
        };
        let extent = |place| reader.extent(of, place);
        match (&link.position, &link.shape, link.owns.map(|table| section(&format[table]))) {
            _ if link.is_owned_table => walk.unowned(section(link), visit),
            (Position::Pool, ..) => {
                let is_valid = |place| {
                    let mut alone = Visit { reader, observer: &mut (), rules: false };
                    alone.record(of, id, Record::at(place), &mut Walk::validate(reader.root.place)).is_ok()
                };
                walk.pool(section(link), extent, is_valid, visit)
            }
            (Position::Range(first), Shape::Count(count), Some(table)) => {
                let range = (reader.stored_int(*first, owner), reader.eval(count, owner)?);
                walk.range(table, level, reader.spot(*first, owner).offset, range, visit)
            }
            (.., Some(table)) => {
                let List::Numbers(_, stored) = reader.numbers(link, owner, place) else { return Ok(()) };
                let bits = stored.size() as i64 * 8;
                with_scalar!(stored, |T| walk.owned(table, level, Ints::<T>::new(place, bits), visit), Ok(()))
            }
            (_, Shape::Pooled(pool), _) => walk.pooled(section(&format[*pool]), place, extent, visit),
            _ if link.is_list() => walk.each(reader.records(of, place), visit),
            _ => visit(place, walk),
        }
    }
}
