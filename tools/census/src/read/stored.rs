//! Every stored record of a file, once.

use foldhash::HashMap;
use layoutc_spec::{Element, LinkId, RecordId};

use super::{Observer, Reader, Record};

/// The records of each kind, in the order in which a walk first meets them.
pub struct Stored<'a> {
    kinds: Vec<Kind<'a>>,
    /// The records around the one that the walk is at.
    inside: Vec<u32>,
}

#[derive(Default)]
struct Kind<'a> {
    records: Vec<Record<'a>>,
    owners: Vec<Owner>,
    /// Their numbers by offset. It stays empty while offsets rise, as they do in most files.
    unordered: HashMap<u64, u32>,
}

/// The kind and number of the record that first led to another, and by which of its links.
#[derive(Clone, Copy)]
struct Owner {
    kind: u16,
    link: u16,
    number: u32,
}

impl<'a> Stored<'a> {
    pub fn new(reader: &Reader) -> Self {
        Self { kinds: reader.format.records.iter().map(|_| Kind::default()).collect(), inside: Vec::with_capacity(8) }
    }

    #[inline]
    pub fn records(&self, kind: RecordId) -> &[Record<'a>] {
        &self.kinds[kind.0].records
    }

    /// The path of one of [`Self::records`], as in errors and findings. That of the root is empty.
    pub fn path(&self, reader: &Reader<'a>, kind: RecordId, number: usize) -> String {
        if kind == reader.format.root {
            return String::new();
        }
        let owner = self.kinds[kind.0].owners[number];
        let (owner_kind, owner_number) = (RecordId(owner.kind.into()), owner.number as usize);
        let link = &reader.plan[LinkId { record: owner_kind, index: owner.link.into() }];
        let step = match (&link.element, reader.case(link, &self.records(owner_kind)[owner_number])) {
            (Element::Union(cases), Some(case)) => format!("{}.{}", link.name, cases[case].name),
            _ if link.is_list() => format!("{}[{}]", link.name, self.records(kind)[number].nth),
            _ => link.name.clone(),
        };
        crate::join_path(&self.path(reader, owner_kind, owner_number), &step)
    }
}

impl Kind<'_> {
    /// The number of the record at an offset, which is the next if it has none yet.
    #[inline(never)]
    fn number(&mut self, offset: u64) -> u32 {
        if self.unordered.is_empty() {
            self.unordered.extend(self.records.iter().map(|record| record.place.offset()).zip(0..));
        }
        *self.unordered.entry(offset).or_insert(self.records.len() as u32)
    }
}

impl<'a> Observer<'a> for Stored<'a> {
    const WATCHES: bool = true;

    #[inline(always)]
    fn enter_record(&mut self, _: &Reader<'a>, kind: RecordId, via: Option<LinkId>, record: &Record<'a>) {
        let (kind, offset) = (&mut self.kinds[kind.0], record.place.offset());
        let next = kind.records.len() as u32;
        let rises = kind.unordered.is_empty() && kind.records.last().is_none_or(|last| last.place.offset() < offset);
        let number = if rises { next } else { kind.number(offset) };
        if number == next {
            let (owner, link) = via.map_or((0, 0), |link| (link.record.0 as u16, link.index as u16));
            kind.owners.push(Owner { kind: owner, link, number: self.inside.last().copied().unwrap_or(0) });
            kind.records.push(*record);
        }
        self.inside.push(number);
    }

    #[inline]
    fn leave_record(&mut self) {
        self.inside.pop();
    }

    fn expect(&mut self, kind: RecordId, count: usize) {
        let Kind { records, owners, .. } = &mut self.kinds[kind.0];
        records.reserve(count);
        owners.reserve(count);
    }
}
