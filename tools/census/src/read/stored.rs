//! Every stored record of a file, once.

use foldhash::HashMap;
use layoutc_runtime::Place;
use layoutc_spec::{LinkId, RecordId};

use super::{Observer, Reader, Record};

/// The records of each kind, in the order in which a walk first meets them.
pub struct Stored {
    kinds: Vec<Kind>,
    /// The records around the one that the walk is at.
    inside: Vec<u32>,
}

#[derive(Default)]
struct Kind {
    instances: Vec<Instance>,
    /// Their numbers by offset. It stays empty while offsets rise, as they do in most files.
    unordered: HashMap<u32, u32>,
}

/// A record, small enough that a file of tiny ones is no burden.
struct Instance {
    offset: u32,
    len: u32,
    index: u32,
    nth: u32,
    /// The kind and number of the record that first led to it, and by which of its links.
    owner: (u16, u32),
    link: u16,
}

impl Stored {
    pub fn new(reader: &Reader) -> Self {
        Self { kinds: reader.format.records.iter().map(|_| Kind::default()).collect(), inside: Vec::new() }
    }

    pub fn count(&self, kind: RecordId) -> usize {
        self.kinds[kind.0].instances.len()
    }

    pub fn records<'a>(&self, reader: &Reader<'a>, kind: RecordId) -> impl Iterator<Item = Record<'a>> {
        let file = reader.root.place;
        self.kinds[kind.0].instances.iter().map(move |instance| instance.record(file))
    }

    pub fn record<'a>(&self, reader: &Reader<'a>, kind: RecordId, number: usize) -> Record<'a> {
        self.kinds[kind.0].instances[number].record(reader.root.place)
    }

    /// The path of one of [`Self::records`], as in errors and findings. That of the root is empty.
    pub fn path(&self, reader: &Reader, kind: RecordId, number: usize) -> String {
        if kind == reader.format.root {
            return String::new();
        }
        let Instance { owner: (owner, owner_number), link, nth, .. } = self.kinds[kind.0].instances[number];
        let owner = RecordId(owner.into());
        let id = LinkId { record: owner, index: link.into() };
        let (link, held) = (&reader.format[id], self.record(reader, kind, number).place);
        let step = match reader.case(id, &self.record(reader, owner, owner_number as usize), held) {
            Some((_, case)) => format!("{}.{}", link.name, case.name),
            None if link.is_list() => format!("{}[{nth}]", link.name),
            None => link.name.clone(),
        };
        crate::join_path(&self.path(reader, owner, owner_number as usize), &step)
    }
}

impl Instance {
    fn record<'a>(&self, file: Place<'a>) -> Record<'a> {
        let place = file.skip(self.offset as usize).take(self.len.into()).unwrap_or_default();
        Record { place: place.with_index(self.index as usize), nth: self.nth as usize }
    }
}

impl<'a> Observer<'a> for Stored {
    const WATCHES: bool = true;

    #[inline]
    fn enter_record(&mut self, _: &Reader<'a>, kind: RecordId, via: Option<LinkId>, record: &Record<'a>) {
        let Kind { instances, unordered } = &mut self.kinds[kind.0];
        let (offset, next) = (record.place.offset() as u32, instances.len() as u32);
        let mut number = next;
        if !unordered.is_empty() || instances.last().is_some_and(|last| last.offset >= offset) {
            if unordered.is_empty() {
                unordered.extend(instances.iter().map(|instance| instance.offset).zip(0..));
            }
            number = *unordered.entry(offset).or_insert(next);
        }
        if number == next {
            let (owner, link) = via.map_or((0, 0), |link| (link.record.0 as u16, link.index as u16));
            let owner = (owner, self.inside.last().copied().unwrap_or(0));
            let (len, index, nth) = (record.place.len() as u32, record.place.index() as u32, record.nth as u32);
            instances.push(Instance { offset, len, index, nth, owner, link });
        }
        self.inside.push(number);
    }

    #[inline]
    fn leave_record(&mut self) {
        self.inside.pop();
    }
}
