//! Where links are.

use layoutc_runtime::{Place, Result, Spot};
use layoutc_spec::{Base, Element, Position, RecordId, Shape};

use super::{LinkPlan, Reader, Record, Scope, Value};

/// A window on the file, small enough to remember.
#[derive(Clone, Copy, Default)]
pub struct Target {
    offset: u64,
    /// Its length, and above that its index. As one number they are stored and loaded at one width, which is faster.
    len_and_index: u64,
}

impl Target {
    #[inline(always)]
    fn within(self, file: Place<'_>) -> Place<'_> {
        file.jump(0, self.offset as i64)
            .part(0, self.len_and_index as u32 as usize)
            .with_index((self.len_and_index >> 32) as usize)
    }
}

impl From<Place<'_>> for Target {
    #[inline(always)]
    fn from(place: Place<'_>) -> Self {
        Self { offset: place.offset(), len_and_index: place.len() as u64 | (place.index() as u64) << 32 }
    }
}

impl<'a> Reader<'a> {
    /// The bytes of a link, or none if it is absent. An error names the field at fault.
    #[inline(always)]
    pub fn locate(&self, link: &LinkPlan, record: &Record<'a>) -> Result<Option<Place<'a>>> {
        let target = self.targets.get(link.located, record, || self.find(link, record))?;
        Ok(target.map(|target| target.within(self.root.place)))
    }

    /// The bytes of a link as an expression sees them: none if it is at fault.
    #[inline(always)]
    pub fn place(&self, link: &LinkPlan, record: &Record<'a>) -> Place<'a> {
        self.window(link, record).unwrap_or_default()
    }

    /// The bytes of a link. An absent one has none.
    #[inline(always)]
    pub(super) fn window(&self, link: &LinkPlan, record: &Record<'a>) -> Result<Place<'a>> {
        self.locate(link, record)?.map_or_else(|| self.absent(link, record), Ok)
    }

    /// An absent link that is inline keeps its turn.
    fn absent(&self, link: &LinkPlan, record: &Record<'a>) -> Result<Place<'a>> {
        let keeps_turn = matches!(link.position, Position::Inline | Position::After(_));
        Ok(if keeps_turn { self.in_turn(link, record)? } else { self.root.place }.none())
    }

    /// The offsets at which a link starts and ends.
    #[inline]
    pub(super) fn span(&self, link: &LinkPlan, record: &Record<'a>) -> (u64, u64) {
        if let (Position::Pool, Some(section)) = (&link.position, link.section) {
            let start = self.surveyed().section_start(section.0);
            return (start, self.pool(link).last().map_or(start, Place::end));
        }
        let place = self.place(link, record);
        (place.offset(), place.end())
    }

    #[inline(always)]
    pub fn is_present(&self, link: &LinkPlan, record: &Record<'a>) -> bool {
        let named = match link.position {
            Position::At { absent: Some(absent), .. } => self.eval(&link.start, record) != Ok(absent),
            Position::Inline => true,
            // The fields of an absent record read as zeros, which are no offsets.
            _ => !record.place.is_empty(),
        };
        named && self.applies(&link.is_present, record)
    }

    #[inline(never)]
    fn find(&self, link: &LinkPlan, record: &Record<'a>) -> Result<Option<Target>> {
        if !self.is_present(link, record) {
            return Ok(None);
        }
        match link.position {
            Position::At { base, .. } => {
                let start = self.eval(&link.start, record)?;
                self.narrow(link, record, record.place.jump(self.base(base, record), start))
            }
            Position::Inline | Position::After(_) => self.narrow(link, record, self.in_turn(link, record)?),
            Position::Range(_) | Position::Pool => self.narrow(link, record, record.place.none()),
        }
        .map_or_else(|error| self.blame(link, record, Err(error)), |target| Ok(Some(target)))
    }

    #[cold]
    fn blame<T>(&self, link: &LinkPlan, record: &Record<'a>, outcome: Result<T>) -> Result<T> {
        let field = link.id.blamed_field(self.format);
        field.map_or(record.place.spot(&link.name, 0), |at| self.spot(at, record)).blame(&link.name, outcome)
    }

    #[inline(always)]
    fn base(&self, base: Base, record: &Record<'a>) -> i64 {
        match base {
            Base::File => 0,
            Base::Record => record.place.offset() as i64,
            Base::Section(section) => self.format[section].start.map_or(0, |at| self.stored_int(at, &self.root)),
        }
    }

    /// The open window from the start of a link that follows another, or the record's fields.
    fn in_turn(&self, link: &LinkPlan, record: &Record<'a>) -> Result<Place<'a>> {
        let place = &record.place;
        Ok(match (&link.position, link.before.map(|before| &self.plan[before])) {
            (Position::After(before), _) => place.jump(0, self.window(&self.plan[*before], record)?.end() as i64),
            (_, Some(before)) => place.after(self.window(before, record)?).skip(self.trailer_size(before, record)),
            (_, None) => place.skip(self.fields_size(link.id.record, record)),
        })
    }

    /// The size of the record at the start of a window, with its inline links.
    pub fn extent(&self, id: RecordId, place: Place<'a>) -> Result<usize> {
        let record = Record::at(place);
        let fields = place.take(self.fields_size(id, &record) as i64)?;
        match self.plan[id].last_inline.map(|last| &self.plan[last]) {
            Some(last) => Ok(place.reach(self.window(last, &record)?) + self.trailer_size(last, &record)),
            None => Ok(fields.len()),
        }
    }

    /// Narrows an open window to exactly the bytes of a link.
    #[inline(always)]
    fn narrow(&self, link: &LinkPlan, record: &Record<'a>, open: Place<'a>) -> Result<Target> {
        let length = || self.eval(&link.length, record);
        Ok(match (&link.shape, &link.element) {
            (Shape::One, Element::Text(own)) => open.with_encoding(own.unwrap_or(open.encoding())).text()?.into(),
            (Shape::Size(_), Element::Union(_) | Element::Bytes | Element::Text(_)) => open.take(length()?)?.into(),
            _ => self.narrow_to_elements(link, record, open.into())?.into(),
        })
    }

    #[inline(never)]
    fn narrow_to_elements(&self, link: &LinkPlan, record: &Record<'a>, open: Target) -> Result<Place<'a>> {
        let (open, length) = (open.within(self.root.place), || self.eval(&link.length, record));
        match (&link.position, &link.shape, &link.element) {
            (Position::Pool, ..) => Ok(open),
            (_, Shape::Count(_) | Shape::Size(_), Element::Padding) => open.padding(length()?),
            (Position::Range(_), ..) => Ok(self.table(link).range(self.eval(&link.start, record)?, length()?).place()),
            (_, Shape::One, Element::Union(cases)) => {
                let case = self.pick(link, record, open)?.ok_or_else(Spot::no_case)?;
                self.one(&cases[case].element, open)
            }
            (_, Shape::One, Element::Narrow(..)) => self.counted(link, record, open, 1),
            (_, Shape::One, element) => self.one(element, open),
            (_, Shape::Count(_), _) => self.counted(link, record, open, length()?),
            (_, Shape::Size(_), _) => self.filled(link, record, open.take(length()?)?),
            (_, Shape::Rest, _) => self.filled(link, record, open),
            (_, Shape::Until(_), _) => self.until(link, record, open),
            (_, Shape::Pooled(pool), _) => self.until(&self.plan[*pool], &self.root, open),
        }
    }

    fn one(&self, element: &Element, open: Place<'a>) -> Result<Place<'a>> {
        match element {
            Element::Record(id) => open.one(|place| self.extent(*id, place)),
            _ => open.array(1, self.element_stride(element).unwrap_or(1)),
        }
    }

    fn counted(&self, link: &LinkPlan, record: &Record<'a>, open: Place<'a>, count: i64) -> Result<Place<'a>> {
        match (&link.element, self.element_stride(&link.element)) {
            (_, Some(stride)) => open.array(count, stride),
            (Element::Narrow(largest, _), _) => {
                open.ints(count, self.eval(&link.bits, record)?, largest.size() as usize)
            }
            (Element::Record(id), _) => open.repeat(count, |place| self.extent(*id, place)),
            _ => open.take(count),
        }
    }

    fn filled(&self, link: &LinkPlan, record: &Record<'a>, all: Place<'a>) -> Result<Place<'a>> {
        match (&link.element, self.element_stride(&link.element)) {
            (_, Some(stride)) => all.whole(stride),
            (Element::Narrow(largest, _), _) => all.whole_ints(self.eval(&link.bits, record)?, largest.size() as usize),
            (Element::Record(id), _) => all.fill(|place| self.extent(*id, place)),
            _ => Ok(all),
        }
    }

    fn until(&self, link: &LinkPlan, record: &Record<'a>, open: Place<'a>) -> Result<Place<'a>> {
        let Element::Record(id) = link.element else { unreachable!("only records run until a condition holds") };
        let is_last = |place| link.length.test(&Scope::new(self, record).with(&Value::Record(Record::at(place))));
        open.until(|place| self.extent(id, place), is_last)
    }

    #[inline]
    fn element_stride(&self, element: &Element) -> Option<usize> {
        match element {
            Element::Record(id) => self.stride(*id),
            Element::Bytes | Element::Padding => Some(1),
            plain => plain.plain_size().map(|size| size as usize),
        }
    }

    /// The table that a link owns records of.
    pub(super) fn table(&self, link: &LinkPlan) -> layoutc_runtime::List<'a, Place<'a>> {
        let list = |table: &LinkPlan| {
            layoutc_runtime::List::new(self.place(table, &self.root), self.element_stride(&table.element).unwrap_or(0))
        };
        link.owns.map(|table| list(&self.plan[table])).unwrap_or_default()
    }

    /// The case of the union at `place`; none if its bytes stay raw.
    #[inline]
    pub(super) fn pick(&self, link: &LinkPlan, record: &Record<'a>, place: Place<'a>) -> Result<Option<usize>> {
        let Element::Union(cases) = &link.element else { return Ok(None) };
        let fills = |element: &Element| match (element, self.element_stride(element)) {
            (_, Some(size)) => size == place.len(),
            (element, _) => self.one(element, place).is_ok_and(|one| one.len() == place.len()),
        };
        link.cases.first(&Scope::new(self, record), |case| !link.is_sized() || fills(&cases[case].element))
    }

    /// The case of a union; none if it is absent, or its bytes stay raw.
    #[inline]
    pub(super) fn picked(&self, link: &LinkPlan, record: &Record<'a>) -> Result<Option<usize>> {
        let picked = self.cases.get(link.picked, record, || {
            let case = self.locate(link, record)?.map_or(Ok(None), |place| self.pick(link, record, place));
            case.map(|case| case.map(|case| case as u32))
        });
        picked.map(|case| case.map(|case| case as usize))
    }

    /// The case that a link holds, in a valid file.
    #[inline]
    pub fn case(&self, link: &LinkPlan, record: &Record<'a>) -> Option<usize> {
        matches!(link.element, Element::Union(_)).then(|| self.picked(link, record).ok()?)?
    }
}
