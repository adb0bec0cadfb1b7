//! [`Clues`] while they are gathered.

use std::collections::BTreeMap;

use layoutc_interpreter::{Reader, RecordView, Slot};
use layoutc_runtime::Plain;
use layoutc_spec::{Coding, Element, FieldId, Format, LinkId, Position, Role};

use super::histogram::{Keys, Kind};
use super::values::{Reading, is_zeros};
use crate::{Clues, Span};

/// Gathers the clues of one lane.
pub struct Sleuth {
    field: FieldId,
    kind: Kind,
    clues: Clues,
    by_version: BTreeMap<i64, (i64, i64)>,
    /// What it has equalled so far.
    twins: Vec<Twin>,
}

/// Something that an Unknown integer might always equal.
#[derive(Clone, Copy)]
enum Twin {
    Field(FieldId),
    Len(LinkId),
    Position,
    FileSize,
}

impl Sleuth {
    pub fn new(format: &Format, field: FieldId, reading: Reading, kind: Kind) -> Self {
        let hashed = matches!(reading, Reading::Pooled(_));
        let mut twins = Vec::new();
        if !hashed && kind != Kind::Float {
            twins.push(Twin::FileSize);
            twins.extend((field.record != format.root).then_some(Twin::Position));
            for record in format.record_ids().filter(|record| [field.record, format.root].contains(record)) {
                let fields = record.fields(format).filter(|(id, other)| {
                    *id != field && other.ty.integer().is_some() && !matches!(other.role, Role::Constant(_))
                });
                twins.extend(fields.map(|(id, _)| Twin::Field(id)));
                let is_counted = |id| record.fields(format).any(|(field, _)| field.counted_link(format) == Some(id));
                let links = record.links(format).filter(|(id, link)| {
                    let has_len = link.is_list() || matches!(link.element, Element::Bytes | Element::Text(_));
                    has_len && !is_counted(*id) && !matches!(link.position, Position::Range(_))
                });
                twins.extend(links.map(|(id, _)| Twin::Len(id)));
            }
        }
        Self { field, kind, clues: Clues { hashed, ..Clues::default() }, by_version: BTreeMap::new(), twins }
    }

    /// Takes in some records of one file, which have the lane in this slot, with its key in each.
    pub fn add<'a>(&mut self, reader: &Reader<'a>, records: &[RecordView<'a>], slot: Slot, keys: &Keys) {
        let (file, kind, Keys { min, max, .. }) = (reader.root.window, self.kind, *keys);
        let is_blank = min == max && is_zeros(slot.bytes(&records[0].window));
        let is_whole = reader.format[self.field].coding == Coding::Whole;
        // A float or a short value is no offset, and a long one is looked at a word at a time.
        match kind {
            _ if is_blank && !self.clues.hashed => {}
            _ if !is_whole => {
                self.clues.nonzero += records.iter().filter(|it| reader.stored_int(self.field, it) != 0).count() as u64
            }
            Kind::Wide => self.add_words::<8>(reader, records, slot),
            _ => self.add_words::<4>(reader, records, slot),
        }
        let version = reader.format.version.map_or(0, |version| reader.stored_int(version, &reader.root));
        let seen = self.by_version.entry(version).or_insert((min, max));
        *seen = (seen.0.min(min), seen.1.max(max));
        if self.by_version.len() > Clues::VERSIONS {
            self.by_version.pop_last();
        }

        let value = |bytes: &[u8], key| match kind {
            Kind::Wide => key ^ i64::MIN,
            Kind::Bytes(_) if !file.is_big_endian() => {
                bytes.iter().rev().fold(0, |value, b| value << 8 | i64::from(*b))
            }
            _ => key,
        };
        self.twins.retain(|twin| {
            // One record stands for all where neither side changes within the file.
            let enough = if min == max && twin.is_of_file(reader.format) { 1 } else { usize::MAX };
            let mut cells = records.iter().zip(keys.all).take(enough);
            cells.all(|(record, &key)| twin.value(reader, record) == value(slot.bytes(&record.window), key))
        });
    }

    fn add_words<'a, const SIZE: usize>(&mut self, reader: &Reader<'a>, records: &[RecordView<'a>], slot: Slot) {
        let (file, is_root) = (reader.root.window, self.field.record == reader.format.root);
        let header = reader.fields_size(reader.format.root, &reader.root) as u64;
        let own_order = reader.format[self.field].big_endian;
        let (mut nonzero, mut offsets, mut floats) = (0, 0, 0);
        for record in records {
            let bytes = slot.bytes(&record.window);
            let is_big_endian = own_order.unwrap_or(record.window.is_big_endian());
            let after = header.max(if is_root { bytes.len() as u64 } else { record.window.end() });
            let mut note = |word: &[u8]| {
                let (narrow, wide) = (u32::read(word, is_big_endian), u64::read(word, is_big_endian));
                let value = if word.len() == 8 { wide } else { narrow.into() };
                nonzero += u64::from(if word.len() < 4 { !is_zeros(word) } else { value != 0 });
                offsets += u64::from((value != 0) & (after <= value) & (value <= file.len() as u64));
                floats += u64::from(word.len() == 4 && (1e-6..1e7).contains(&f32::from_bits(narrow).abs()));
            };
            let (words, rest) = bytes.as_chunks::<SIZE>();
            words.iter().for_each(|word| note(word));
            if !rest.is_empty() {
                note(rest);
            }
        }
        self.clues.nonzero += nonzero;
        if self.kind != Kind::Float {
            self.clues.offsets += offsets;
            self.clues.floats += floats;
        }
    }

    pub fn finish(self, format: &Format) -> Clues {
        let kind = if self.clues.hashed { Kind::Int } else { self.kind };
        let span = |(min, max)| Span { min: kind.number(min), max: kind.number(max) };
        let scope = |record| if record == self.field.record { "" } else { "file." };
        let name = |twin: &Twin| match *twin {
            Twin::Field(id) => format!("{}{}", scope(id.record), format[id].name),
            Twin::Len(id) => format!("len({}{})", scope(id.record), format[id].name),
            Twin::Position => "position".into(),
            Twin::FileSize => "file_size()".into(),
        };
        Clues {
            by_version: self.by_version.iter().map(|(version, keys)| (*version, span(*keys))).collect(),
            equals: self.twins.iter().map(name).collect(),
            ..self.clues
        }
    }
}

impl Twin {
    fn is_of_file(self, format: &Format) -> bool {
        match self {
            Self::Field(FieldId { record, .. }) | Self::Len(LinkId { record, .. }) => record == format.root,
            Self::Position => false,
            Self::FileSize => true,
        }
    }

    fn value<'a>(self, reader: &Reader<'a>, record: &RecordView<'a>) -> i64 {
        let record = if self.is_of_file(reader.format) { &reader.root } else { record };
        match self {
            Self::Field(id) => reader.stored_int(id, record),
            Self::Len(id) => reader.link(id, record).len() as i64,
            Self::Position => record.window.index() as i64,
            Self::FileSize => record.window.len() as i64,
        }
    }
}
