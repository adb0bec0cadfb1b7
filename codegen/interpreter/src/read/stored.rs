//! Every stored record of a file, once.

use foldhash::HashMap;
use layoutc_spec::{LinkId, RecordId};

use super::{Identity, Observer, Reader, RecordView};

/// The records of each kind, in the order in which a walk first meets them.
pub struct Stored<'a> {
    kinds: Vec<Kind<'a>>,
    /// The records around the one that the walk is at.
    inside: Vec<u32>,
}

#[derive(Default)]
struct Kind<'a> {
    records: Vec<RecordView<'a>>,
    owners: Vec<Owner>,
    /// Their numbers. It stays empty while offsets rise, as they do in most files.
    unordered: HashMap<Key, u32>,
}

/// The kind and number of the record that first led to another, and by which of its links.
#[derive(Clone, Copy, PartialEq, Eq, Hash)]
struct Owner {
    kind: u32,
    link: u32,
    number: u32,
}

/// What tells a record from the others of its kind.
#[derive(PartialEq, Eq, Hash)]
enum Key {
    Bytes(Identity),
    /// It has no bytes, and this index in its owner's link.
    Empty(Owner, usize),
}

impl Key {
    fn of(record: &RecordView, owner: Owner) -> Self {
        record.identity().map_or(Self::Empty(owner, record.nth), Self::Bytes)
    }
}

impl<'a> Stored<'a> {
    /// An observer that has met no record yet.
    pub fn new(reader: &Reader) -> Self {
        Self { kinds: reader.format.records.iter().map(|_| Kind::default()).collect(), inside: Vec::with_capacity(8) }
    }

    /// The records of one kind.
    #[inline]
    pub fn records(&self, kind: RecordId) -> &[RecordView<'a>] {
        &self.kinds[kind.0].records
    }

    /// The path of one of [`Self::records`], as in errors and findings. That of the root is empty.
    pub fn path(&self, reader: &Reader<'a>, kind: RecordId, number: usize) -> String {
        if kind == reader.format.root {
            return String::new();
        }
        let owner = self.kinds[kind.0].owners[number];
        let link = LinkId { record: RecordId(owner.kind as usize), index: owner.link as usize };
        let owner_view = &self.records(link.record)[owner.number as usize];
        let mut step = reader.format[link].name.clone();
        let mut content = &reader.plan[link].content;
        if let Some(case) = reader.case(link, owner_view).map(|case| &content.cases()[case]) {
            step = crate::join_path(&step, &case.name);
            content = &case.content;
        }
        if content.single().is_none() {
            step += &format!("[{}]", self.records(kind)[number].nth);
        }
        crate::join_path(&self.path(reader, link.record, owner.number as usize), &step)
    }
}

impl Kind<'_> {
    /// The number of a record, which is the next if it has none yet.
    #[inline(never)]
    fn number(&mut self, record: &RecordView, owner: Owner) -> u32 {
        if self.unordered.is_empty() {
            let keys = self.records.iter().zip(&self.owners).map(|(record, owner)| Key::of(record, *owner));
            self.unordered.extend(keys.zip(0..));
        }
        *self.unordered.entry(Key::of(record, owner)).or_insert(self.records.len() as u32)
    }
}

impl<'a> Observer<'a> for Stored<'a> {
    const WATCHES: bool = true;

    #[inline(always)]
    fn enter_record(&mut self, _: &Reader<'a>, kind: RecordId, via: Option<LinkId>, record: &RecordView<'a>) {
        let (kind, offset) = (&mut self.kinds[kind.0], record.window.offset());
        let next = kind.records.len() as u32;
        let rises = kind.unordered.is_empty() && kind.records.last().is_none_or(|last| last.window.offset() < offset);
        let (owner, link) = via.map_or((0, 0), |link| (link.record.0 as u32, link.index as u32));
        let owner = Owner { kind: owner, link, number: self.inside.last().copied().unwrap_or(0) };
        let number = if rises { next } else { kind.number(record, owner) };
        if number == next {
            kind.owners.push(owner);
            kind.records.push(record.clone());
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
