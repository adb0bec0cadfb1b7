//! The values of one field.

use layoutc_runtime::{Int, Plain};
use layoutc_spec::{Field, FieldId, FieldType, Format, Level, Scalar};

use super::clues::Sleuth;
use super::histogram::{Histogram, Kind};
use crate::read::{Reader, Record, with_scalar};
use crate::{Digest, FieldStats, Lane, Number};

pub fn is_unknown(field: &Field) -> bool {
    field.rating.level == Level::Unknown
}

/// How a field's bytes become keys.
#[derive(Clone, Copy)]
pub enum Reading {
    /// An unsigned integer whose width the file decides.
    Narrow,
    /// A lane for each number.
    Lanes(Scalar),
    /// A few bytes as one value.
    Word,
    /// One lane for all its numbers.
    Pooled(Scalar),
}

pub struct Values {
    field: FieldId,
    reading: Reading,
    count: u64,
    lanes: Vec<(Histogram, Option<Sleuth>)>,
}

impl Values {
    pub fn new(format: &Format, id: FieldId) -> Self {
        let field = &format[id];
        let (reading, lanes) = match field.ty {
            FieldType::Scalar(_) if field.width.is_some() => (Reading::Narrow, 1),
            FieldType::Scalar(scalar) => (Reading::Lanes(scalar), 1),
            FieldType::Bool => (Reading::Lanes(Scalar::U8), 1),
            FieldType::Array(scalar, lanes) if lanes <= FieldStats::LANES => (Reading::Lanes(scalar), lanes),
            FieldType::Array(scalar, _) => (Reading::Pooled(scalar), 1),
            FieldType::Bytes | FieldType::Char if field.size <= 4 => (Reading::Word, 1),
            FieldType::Bytes | FieldType::Char => (Reading::Pooled(Scalar::U8), 1),
        };
        let kind = match reading {
            Reading::Narrow | Reading::Lanes(Scalar::U64) | Reading::Pooled(Scalar::U64) => Kind::Wide,
            Reading::Lanes(scalar) | Reading::Pooled(scalar) if scalar.is_float() => Kind::Float,
            Reading::Lanes(_) | Reading::Pooled(_) => Kind::Int,
            Reading::Word => Kind::Bytes(field.size as u8),
        };
        let lane = |_| (Histogram::new(kind), is_unknown(field).then(|| Sleuth::new(format, id, reading, kind)));
        Self { field: id, reading, count: 0, lanes: (0..lanes).map(lane).collect() }
    }

    /// Counts the field in all the records of one file.
    pub fn add<'a>(&mut self, reader: &Reader<'a>, records: &[Record<'a>]) {
        let field = self.field;
        match reader.common_slot(field) {
            Some(slot) if !slot.present => {}
            Some(slot) => self.add_cells(reader, records.iter().map(|record| (record, slot.bytes(&record.place)))),
            None => {
                let slots = records.iter().map(|record| (record, reader.slot(field, record)));
                let present = slots.filter(|(_, slot)| slot.present);
                self.add_cells(reader, present.map(|(record, slot)| (record, slot.bytes(&record.place))));
            }
        }
    }

    fn add_cells<'r, 'a: 'r>(
        &mut self,
        reader: &Reader<'a>,
        cells: impl Iterator<Item = (&'r Record<'a>, &'a [u8])> + Clone,
    ) {
        let (field, big) = (self.field, reader.root.place.is_big_endian());
        self.count += cells.clone().count() as u64;
        for (lane, (histogram, sleuth)) in self.lanes.iter_mut().enumerate() {
            let mut column = Column { reader, cells: cells.clone(), histogram, sleuth };
            match self.reading {
                Reading::Narrow => column.add(|bytes| bytes, |record, _| reader.stored_int(field, record) ^ i64::MIN),
                Reading::Word => {
                    column.add(|bytes| bytes, |_, bytes| bytes.iter().fold(0, |key, byte| key << 8 | i64::from(*byte)));
                }
                Reading::Lanes(scalar) => {
                    let size = scalar.size() as usize;
                    let part = |bytes: &'a [u8]| bytes.get(lane * size..(lane + 1) * size).unwrap_or_default();
                    with_scalar!(
                        scalar,
                        |T| column.add(part, |_, bytes| int_key(T::read(bytes, big), scalar)),
                        column.add(part, |_, bytes| float_key(T::read(bytes, big)))
                    );
                }
                Reading::Pooled(scalar) => with_scalar!(
                    scalar,
                    |T| column.add_pooled(|value: T| int_key(value, scalar)),
                    column.add_pooled(float_key::<T>)
                ),
            }
        }
    }

    pub fn finish(self, format: &Format, fingerprint: Digest) -> Option<FieldStats> {
        let lane = |(histogram, sleuth): (Histogram, Option<Sleuth>)| Lane {
            values: histogram.finish(),
            clues: sleuth.map(|sleuth| sleuth.finish(format)),
        };
        let lanes = self.lanes.into_iter().map(lane).collect();
        (self.count > 0).then_some(FieldStats { fingerprint, count: self.count, lanes })
    }
}

/// One lane of a field in the records of one file.
struct Column<'c, 'a, I> {
    reader: &'c Reader<'a>,
    cells: I,
    histogram: &'c mut Histogram,
    sleuth: &'c mut Option<Sleuth>,
}

impl<'r, 'a: 'r, I: Iterator<Item = (&'r Record<'a>, &'a [u8])> + Clone> Column<'_, 'a, I> {
    fn add(&mut self, part: impl Fn(&'a [u8]) -> &'a [u8] + Copy, key: impl Fn(&Record<'a>, &[u8]) -> i64 + Copy) {
        let keyed = self.cells.clone().map(|(record, bytes)| (record, part(bytes), key(record, part(bytes))));
        keyed.clone().for_each(|(.., key)| self.histogram.add(key, 1));
        self.sleuth.iter_mut().for_each(|sleuth| sleuth.add(self.reader, keyed.clone()));
    }

    fn add_pooled<T: Plain>(&mut self, key: impl Fn(T) -> i64) {
        let big = self.reader.root.place.is_big_endian();
        for (_, bytes) in self.cells.clone() {
            if bytes.iter().fold(0, |bits, byte| bits | byte) == 0 {
                self.histogram.add(key(T::ZERO), (bytes.len() / T::SIZE) as u64);
            } else {
                bytes.chunks_exact(T::SIZE).for_each(|bytes| self.histogram.add(key(T::read(bytes, big)), 1));
            }
        }
        let hashed = self.cells.clone().map(|(record, bytes)| (record, bytes, Digest::of(bytes).0 as i64 >> 32));
        self.sleuth.iter_mut().for_each(|sleuth| sleuth.add(self.reader, hashed.clone()));
    }
}

fn int_key(value: impl Int, scalar: Scalar) -> i64 {
    value.widen() ^ if scalar == Scalar::U64 { i64::MIN } else { 0 }
}

fn float_key<T: Into<f64>>(value: T) -> i64 {
    Number::float_key(value.into())
}
