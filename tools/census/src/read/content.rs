//! What links hold.

use layoutc_runtime::{Ints, Packed, Place, Result, TextView, math};
use layoutc_spec::{Element, Link, Position, RecordId, Scalar, Shape};

use super::{LinkPlan, List, Reader, Record, Scope, Value, memo};

impl<'a> Reader<'a> {
    /// What a link holds, for an expression, which takes the steps to read a long text or to list records.
    #[inline(always)]
    pub(super) fn content(&self, link: &LinkPlan, record: &Record<'a>) -> Result<Value<'a>> {
        let Element::Text(_) = link.element else {
            let value = self.link(link, record);
            return self.step(0).map(|()| value);
        };
        let text = self.text(link, record);
        self.step(text.as_bytes().len() / 16).map(|()| Value::Text(text))
    }

    #[inline(always)]
    fn text(&self, link: &LinkPlan, record: &Record<'a>) -> TextView<'a> {
        let place = self.place(link, record);
        let place =
            if let Element::Text(Some(encoding)) = link.element { place.with_encoding(encoding) } else { place };
        if matches!(link.shape, Shape::One) { TextView::terminated(place) } else { TextView::sized(place) }
    }

    /// What a link holds.
    pub fn link(&self, link: &LinkPlan, record: &Record<'a>) -> Value<'a> {
        if let Some(listing) = link.listing {
            return Value::List(self.listed(listing, link, record));
        }
        let (place, is_list) = (|| self.place(link, record), link.is_list());
        match (&link.element, link.of.and_then(|of| self.stride(of))) {
            (Element::Union(_), _) => Value::Union(*record),
            (Element::Text(_), _) => Value::Text(self.text(link, record)),
            (_, Some(stride)) if is_list => Value::List(List::Records(place(), stride)),
            (Element::Narrow(..), _) if !is_list => self.numbers(link, record, place()).get(0).unwrap_or(Value::Int(0)),
            (&Element::Array(scalar, lanes), _) if is_list => {
                Value::List(List::Arrays(place(), scalar, lanes as usize))
            }
            _ if is_list => Value::List(self.numbers(link, record, place())),
            (element, _) => single(element, place()),
        }
    }

    /// The records of a link that have to be found one by one. The latest list of each link is remembered.
    fn listed(&self, listing: usize, link: &LinkPlan, record: &Record<'a>) -> List<'a> {
        let key = memo::key(record);
        if let Some((known, list)) = &*self.listings[listing].borrow()
            && *known == key
        {
            return list.clone();
        }
        let numbered = |(nth, place)| Value::Record(Record { place, nth });
        let place = self.place(link, record);
        let list: List = match (&link.position, link.owns, link.of) {
            // A pool is only known once the file is surveyed, and is not asked for before then.
            (Position::Pool, ..) => self.pool(link).iter().copied().enumerate().map(numbered).collect(),
            (_, None, Some(of)) => self.records(of, place).enumerate().map(numbered).collect(),
            _ => {
                let (table, indices) = (self.table(link), self.numbers(link, record, place));
                indices.iter().filter_map(|index| table.lookup(index.as_int())).enumerate().map(numbered).collect()
            }
        };
        // An expression that runs out of steps here notices at once.
        _ = self.step(list.len());
        self.listings[listing].replace(Some((key, list.clone())));
        list
    }

    /// The bytes of a link, with their codec.
    pub fn packed(&self, link: &LinkPlan, record: &Record<'a>, place: Place<'a>) -> Packed<&'a [u8]> {
        let codec = link.codec.as_ref().map(|codec| codec.choose(&Scope::new(self, record)));
        let size = link.packing.as_ref().and_then(|packing| packing.decoded_size);
        let size =
            size.filter(|field| self.slot(*field, record).present).map(|field| self.stored_int(field, record) as u64);
        Packed::from_stored(codec.unwrap_or_default(), place.bytes(), size)
    }

    pub fn pool(&self, link: &Link) -> &[Place<'a>] {
        self.survey.as_ref().zip(link.section).map_or(&[], |(survey, section)| survey.loose(section.0))
    }

    /// The records that fill a window.
    #[inline]
    pub fn records(&self, id: RecordId, mut rest: Place<'a>) -> impl Iterator<Item = Place<'a>> {
        let stride = self.stride(id);
        std::iter::from_fn(
            #[inline(always)]
            move || {
                let len = if rest.is_empty() { None } else { stride.or_else(|| self.extent(id, rest).ok()) };
                rest.pop(len?)
            },
        )
    }

    /// The numbers that a link stores.
    pub fn numbers(&self, link: &LinkPlan, record: &Record<'a>, place: Place<'a>) -> List<'a> {
        let scalar = match &link.element {
            Element::Scalar(scalar) => *scalar,
            Element::Narrow(..) => {
                let size = Ints::<u64>::new(place, self.eval(&link.bits, record).unwrap_or(0)).stride() as u64;
                Scalar::ALL.into_iter().find(|scalar| scalar.size() == size).unwrap_or(Scalar::U8)
            }
            _ => Scalar::U8,
        };
        List::Numbers(place, scalar)
    }

    /// The indices that an owning link stores, or those that a range stands for.
    pub fn indices(&self, link: &LinkPlan, record: &Record<'a>) -> Result<List<'a>> {
        let Position::Range(_) = link.position else { return Ok(self.numbers(link, record, self.place(link, record))) };
        let (first, count) = (self.eval(&link.start, record)?, self.eval(&link.length, record)?.max(0));
        self.step((count as usize).saturating_mul(size_of::<Value>()))?;
        Ok((first..math::add(first, count)?).map(Value::Int).collect())
    }
}

/// One element.
#[inline]
pub fn single<'a>(element: &Element, place: Place<'a>) -> Value<'a> {
    match *element {
        Element::Scalar(scalar) => Value::number(place, 0, scalar),
        Element::Array(scalar, lanes) => Value::array(place, scalar, lanes as usize),
        Element::Record(_) => Value::Record(Record::at(place)),
        _ => Value::Bytes(place.bytes()),
    }
}
