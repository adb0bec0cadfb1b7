//! Where links are, and what they hold.

use layoutc_runtime::{Ints, Packed, Place, Result, Spot, TextView, math};
use layoutc_spec::{Base, Case, Element, Formula, Link, LinkId, Position, RecordId, Scalar, Shape};

use super::plan::plain_size;
use super::{List, Reader, Record, Scope, Value};

impl<'a> Reader<'a> {
    /// The bytes of a link, or none if it is absent. An error names the field at fault.
    pub fn locate(&self, id: LinkId, record: &Record<'a>) -> Result<Option<Place<'a>>> {
        self.places[self.plan.records[id.record.0].first_link + id.index].get(record, || self.find(id, record))
    }

    /// The bytes of a link as an expression sees them: none if it is at fault.
    pub fn place(&self, id: LinkId, record: &Record<'a>) -> Place<'a> {
        self.window(id, record).unwrap_or_default()
    }

    pub fn is_present(&self, id: LinkId, record: &Record<'a>) -> bool {
        let link = &self.format[id];
        let named = match link.position {
            Position::At { field, absent: Some(absent), .. } => self.stored_int(field, record) != absent,
            Position::Inline => true,
            // The fields of an absent record read as zeros, which are no offsets.
            _ => !record.place.is_empty(),
        };
        named && self.applies(&link.when, record)
    }

    #[inline(never)]
    fn find(&self, id: LinkId, record: &Record<'a>) -> Result<Option<Place<'a>>> {
        if !self.is_present(id, record) {
            return Ok(None);
        }
        let start = self.start(id, record)?;
        self.blame(id, record, self.narrow(&self.format[id], record, start)).map(Some)
    }

    fn blame<T>(&self, id: LinkId, record: &Record<'a>, outcome: Result<T>) -> Result<T> {
        outcome.or_else(|error| {
            let name = &self.format[id].name;
            let spot = id.blamed_field(self.format).map_or(record.place.spot(name, 0), |at| self.spot(at, record));
            spot.blame(name, Err(error))
        })
    }

    /// The open window from a link's start.
    fn start(&self, id: LinkId, record: &Record<'a>) -> Result<Place<'a>> {
        let (link, place) = (&self.format[id], record.place);
        Ok(match link.position {
            Position::Inline => match id.record.inline_links(self.format).rfind(|(other, _)| other.index < id.index) {
                Some((before, _)) => place.after(self.window(before, record)?).skip(self.trailer_size(before, record)),
                None => place.skip(self.fields_size(id.record, record)),
            },
            Position::After(before) => place.jump(0, self.window(before, record)?.end() as i64),
            Position::At { field, base, .. } => {
                let base = match base {
                    Base::File => 0,
                    Base::Record => place.offset() as i64,
                    Base::Section(section) => {
                        self.format[section].start.map_or(0, |at| self.stored_int(at, &self.root))
                    }
                };
                place.jump(base, self.stored_int(field, record))
            }
            Position::Range(_) | Position::Pool => place.none(),
        })
    }

    /// The bytes of a link. An absent one has none, and if it is inline it keeps its turn.
    pub(super) fn window(&self, id: LinkId, record: &Record<'a>) -> Result<Place<'a>> {
        Ok(match self.locate(id, record)? {
            Some(place) => place,
            None if matches!(self.format[id].position, Position::Inline | Position::After(_)) => {
                self.start(id, record)?.none()
            }
            None => self.root.place.none(),
        })
    }

    /// The size of the record at the start of a window, with its inline links.
    pub fn extent(&self, id: RecordId, place: Place<'a>) -> Result<usize> {
        let record = Record::at(place);
        let fields = place.take(self.fields_size(id, &record) as i64)?;
        match id.inline_links(self.format).next_back() {
            Some((last, _)) => Ok(place.reach(self.window(last, &record)?) + self.trailer_size(last, &record)),
            None => Ok(fields.len()),
        }
    }

    /// Narrows an open window to exactly the bytes of a link.
    fn narrow(&self, link: &'a Link, record: &Record<'a>, open: Place<'a>) -> Result<Place<'a>> {
        let open = match link.element {
            Element::Text(Some(encoding)) => open.with_encoding(encoding),
            _ => open,
        };
        match (&link.position, &link.shape) {
            (Position::Pool, _) => Ok(open),
            _ if let Some(len) = link.padding() => open.padding(self.eval(len, record)?),
            (Position::Range(first), Shape::Count(count)) => {
                let (first, count) = (self.stored_int(*first, record), self.eval(count, record)?);
                Ok(self.table(link).range(first, count).place())
            }
            (_, Shape::One) => match &link.element {
                Element::Text(_) => open.text(),
                Element::Union(_) => {
                    let (_, case) = self.pick(link, record, open)?.ok_or_else(Spot::no_case)?;
                    self.one(&case.element, record, open)
                }
                element => self.one(element, record, open),
            },
            (_, Shape::Count(count)) => self.counted(&link.element, record, open, self.eval(count, record)?),
            (_, Shape::Size(size)) => self.filled(&link.element, record, open.take(self.eval(size, record)?)?),
            (_, Shape::Rest) => self.filled(&link.element, record, open),
            (_, Shape::Until(last)) => self.until(link, last, record, open),
            (_, Shape::Pooled(pool)) => match &self.format[*pool].shape {
                Shape::Until(last) => self.until(&self.format[*pool], last, &self.root, open),
                _ => unreachable!("a pool's shape is the end of its lists"),
            },
        }
    }

    fn one(&self, element: &'a Element, record: &Record<'a>, open: Place<'a>) -> Result<Place<'a>> {
        match element {
            Element::Record(id) => open.one(|place| self.extent(*id, place)),
            _ => self.counted(element, record, open, 1),
        }
    }

    fn counted(&self, element: &'a Element, record: &Record<'a>, open: Place<'a>, count: i64) -> Result<Place<'a>> {
        match (element, self.element_stride(element)) {
            (_, Some(stride)) => open.array(count, stride),
            (Element::Narrow(largest, bits), _) => open.ints(count, self.eval(bits, record)?, largest.size() as usize),
            (Element::Record(id), _) => open.repeat(count, |place| self.extent(*id, place)),
            _ => open.take(count),
        }
    }

    fn filled(&self, element: &'a Element, record: &Record<'a>, all: Place<'a>) -> Result<Place<'a>> {
        match (element, self.element_stride(element)) {
            (_, Some(stride)) => all.whole(stride),
            (Element::Narrow(largest, bits), _) => all.whole_ints(self.eval(bits, record)?, largest.size() as usize),
            (Element::Record(id), _) => all.fill(|place| self.extent(*id, place)),
            _ => Ok(all),
        }
    }

    fn until(&self, link: &Link, last: &'a Formula, record: &Record<'a>, open: Place<'a>) -> Result<Place<'a>> {
        let Element::Record(id) = link.element else { unreachable!("only records run until a condition holds") };
        let is_last = |place| self.test(&last.expr, &Scope::of(record).with(&Value::Record(Record::at(place))));
        open.until(|place| self.extent(id, place), is_last)
    }

    fn element_stride(&self, element: &Element) -> Option<usize> {
        match element {
            Element::Record(id) => self.stride(*id),
            _ => plain_size(element),
        }
    }

    /// The table that a link owns records of.
    fn table(&self, link: &Link) -> layoutc_runtime::List<'a, Place<'a>> {
        let list = |table: LinkId| {
            let stride = self.element_stride(&self.format[table].element).unwrap_or(0);
            layoutc_runtime::List::new(self.place(table, &self.root), stride)
        };
        link.owns.map(list).unwrap_or_default()
    }

    /// The case of the union at `place`; none if its bytes stay raw.
    pub fn pick(&self, link: &'a Link, record: &Record<'a>, place: Place<'a>) -> Result<Option<(usize, &'a Case)>> {
        let Element::Union(cases) = &link.element else { return Ok(None) };
        let fills = |case: &'a Case| self.one(&case.element, record, place).is_ok_and(|one| one.len() == place.len());
        for (index, case) in cases.iter().enumerate() {
            if self.eval_if(&case.when, record, 1)? != 0 && (!link.is_sized() || fills(case)) {
                return Ok(Some((index, case)));
            }
        }
        Ok(None)
    }

    /// Like [`Self::pick`], in a valid file.
    pub fn case(&self, id: LinkId, record: &Record<'a>, place: Place<'a>) -> Option<(usize, &'a Case)> {
        self.pick(&self.format[id], record, place).ok().flatten()
    }

    /// What a link holds.
    pub fn link(&self, id: LinkId, record: &Record<'a>) -> Value<'a> {
        // A pool is only known once the file is surveyed, and is not asked for before then.
        self.contents[self.plan.records[id.record.0].first_link + id.index].get(record, || {
            let content = self.content(id, record);
            // Running out of steps here is noticed at the next one.
            _ = self.step(if let Value::List(List::Items(items)) = &content { items.len() } else { 0 });
            content
        })
    }

    #[inline(never)]
    fn content(&self, id: LinkId, record: &Record<'a>) -> Value<'a> {
        let (link, place) = (&self.format[id], self.place(id, record));
        let records = |places: &mut dyn Iterator<Item = Place<'a>>| {
            Value::List(places.enumerate().map(|(nth, place)| Value::Record(Record { place, nth })).collect())
        };
        match (&link.element, link.record(self.format)) {
            (Element::Union(_), _) => Value::Union(*record, id),
            (Element::Text(_), _) if link.shape == Shape::One => Value::Text(TextView::terminated(place)),
            (Element::Text(_), _) => Value::Text(TextView::sized(place)),
            _ if link.position == Position::Pool => records(&mut self.pool(link).iter().copied()),
            (_, Some(_)) if link.owns.is_some() && !matches!(link.position, Position::Range(_)) => {
                let table = self.table(link);
                records(&mut self.numbers(link, record, place).iter().filter_map(|index| table.lookup(index.as_int())))
            }
            (_, Some(of)) if link.is_list() => match self.stride(of) {
                Some(stride) => Value::List(List::Records(place, stride)),
                None => records(&mut self.records(of, place)),
            },
            (Element::Narrow(..), _) if !link.is_list() => {
                self.numbers(link, record, place).get(0).unwrap_or(Value::Int(0))
            }
            (Element::Array(scalar, lanes), _) if link.is_list() => {
                Value::List(List::Arrays(place, *scalar, *lanes as usize))
            }
            _ if link.is_list() => Value::List(self.numbers(link, record, place)),
            (element, _) => single(element, place),
        }
    }

    /// The bytes of a link, with their codec.
    pub fn packed(&self, link: &'a Link, record: &Record<'a>, place: Place<'a>) -> Packed<&'a [u8]> {
        let codec = link.packing.as_ref().map(|packing| self.choose(&packing.codec, record));
        let size = link.packing.as_ref().and_then(|packing| packing.decoded_size);
        let size =
            size.filter(|field| self.slot(*field, record).present).map(|field| self.stored_int(field, record) as u64);
        Packed::from_stored(codec.unwrap_or_default(), place.bytes(), size)
    }

    pub fn pool(&self, link: &Link) -> &[Place<'a>] {
        self.survey.as_ref().zip(link.section).map_or(&[], |(survey, section)| survey.loose(section.0))
    }

    /// The records that fill a window.
    pub fn records(&self, id: RecordId, mut rest: Place<'a>) -> impl Iterator<Item = Place<'a>> {
        let stride = self.stride(id);
        std::iter::from_fn(move || {
            let len = if rest.is_empty() { None } else { stride.or_else(|| self.extent(id, rest).ok()) };
            rest.pop(len?)
        })
    }

    /// The numbers that a link stores.
    pub fn numbers(&self, link: &'a Link, record: &Record<'a>, place: Place<'a>) -> List<'a> {
        let scalar = match &link.element {
            Element::Scalar(scalar) => *scalar,
            Element::Narrow(_, bits) => {
                let size = Ints::<u64>::new(place, self.eval(bits, record).unwrap_or(0)).stride() as u64;
                Scalar::ALL.into_iter().find(|scalar| scalar.size() == size).unwrap_or(Scalar::U8)
            }
            _ => Scalar::U8,
        };
        List::Numbers(place, scalar)
    }

    /// The indices that an owning link stores, or those that a range stands for.
    pub fn indices(&self, id: LinkId, record: &Record<'a>) -> Result<List<'a>> {
        let link = &self.format[id];
        match (&link.position, &link.shape) {
            (Position::Range(first), Shape::Count(count)) => {
                let (first, count) = (self.stored_int(*first, record), self.eval(count, record)?.max(0));
                self.step((count as usize).saturating_mul(size_of::<Value>()))?;
                Ok((first..math::add(first, count)?).map(Value::Int).collect())
            }
            _ => Ok(self.numbers(link, record, self.place(id, record))),
        }
    }
}

/// One element.
pub fn single<'a>(element: &Element, place: Place<'a>) -> Value<'a> {
    match *element {
        Element::Scalar(scalar) => Value::number(place, 0, scalar),
        Element::Array(scalar, lanes) => Value::array(place, scalar, lanes as usize),
        Element::Record(_) => Value::Record(Record::at(place)),
        _ => Value::Bytes(place.bytes()),
    }
}
