//! The values of one field.

use layoutc_interpreter::{Reader, RecordView, Slot, with_scalar};
use layoutc_runtime::{Int, Plain, Window};
use layoutc_spec::{Coding, Field, FieldId, FieldType, Format, Level, Scalar};

use super::clues::Sleuth;
use super::histogram::{Histogram, Keys, Kind};
use crate::{Digest, FieldStats, Lane, Number};

pub fn is_unknown(field: &Field) -> bool {
    field.rating.level == Level::Unknown
}

/// How a field's bytes become keys.
#[derive(Clone, Copy)]
pub enum Reading {
    /// An integer that does not simply fill the bytes of its type.
    Narrow(Scalar),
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
            FieldType::Scalar(scalar) if field.width.is_some() || field.coding != Coding::Whole => {
                (Reading::Narrow(scalar), 1)
            }
            FieldType::Bool if field.coding != Coding::Whole => (Reading::Narrow(Scalar::U8), 1),
            FieldType::Scalar(scalar) => (Reading::Lanes(scalar), 1),
            FieldType::Bool => (Reading::Lanes(Scalar::U8), 1),
            FieldType::Array(scalar, lanes) if lanes <= FieldStats::LANES => (Reading::Lanes(scalar), lanes),
            FieldType::Array(scalar, _) => (Reading::Pooled(scalar), 1),
            FieldType::Bytes | FieldType::Char if field.size <= 4 => (Reading::Word, 1),
            FieldType::Bytes | FieldType::Char => (Reading::Pooled(Scalar::U8), 1),
        };
        let kind = match reading {
            Reading::Narrow(scalar) if !scalar.is_unsigned() => Kind::Int,
            Reading::Narrow(_) | Reading::Lanes(Scalar::U64) | Reading::Pooled(Scalar::U64) => Kind::Wide,
            Reading::Lanes(scalar) | Reading::Pooled(scalar) if scalar.is_float() => Kind::Float,
            Reading::Lanes(_) | Reading::Pooled(_) => Kind::Int,
            Reading::Word => Kind::Bytes(field.size as u8),
        };
        let lane = |_| (Histogram::new(kind), is_unknown(field).then(|| Sleuth::new(format, id, reading, kind)));
        Self { field: id, reading, count: 0, lanes: (0..lanes).map(lane).collect() }
    }

    /// Counts the field in all the records of one file. `keys` is room to work in.
    pub fn add<'a>(&mut self, reader: &Reader<'a>, records: &[RecordView<'a>], keys: &mut Vec<i64>) {
        let field = self.field;
        for column in records.chunks(if reader.has_one_slot(field) { usize::MAX } else { 1 }) {
            self.add_column(reader, column, reader.slot(field, &column[0]), keys);
        }
    }

    /// Counts records that have the field in the same slot.
    fn add_column<'a>(&mut self, reader: &Reader<'a>, records: &[RecordView<'a>], slot: Slot, keys: &mut Vec<i64>) {
        if !slot.present {
            return;
        }
        let field = self.field;
        let own_order = reader.format[field].big_endian;
        let is_big = |record: &RecordView<'a>| own_order.unwrap_or(record.window.is_big_endian());
        self.count += records.len() as u64;
        for (lane, (histogram, sleuth)) in self.lanes.iter_mut().enumerate() {
            let slot = match self.reading {
                Reading::Lanes(scalar) => {
                    Slot { offset: slot.offset + lane * scalar.size() as usize, size: scalar.size() as usize, ..slot }
                }
                _ => slot,
            };
            let cells = records.iter().map(|record| slot.bytes(&record.window));
            keys.clear();
            match self.reading {
                Reading::Narrow(scalar) => {
                    let bias = if scalar.is_unsigned() { i64::MIN } else { 0 };
                    keys.extend(records.iter().map(|it| reader.stored_int(field, it) ^ bias));
                }
                Reading::Word => {
                    keys.extend(cells.map(|bytes| bytes.iter().fold(0, |key, byte| key << 8 | i64::from(*byte))));
                }
                Reading::Lanes(scalar) => with_scalar!(
                    scalar,
                    |T| read_keys(keys, records, slot.offset, own_order, |value: T| int_key(value, scalar)),
                    read_keys(keys, records, slot.offset, own_order, float_key::<T>)
                ),
                Reading::Pooled(scalar) => {
                    let windows =
                        records.iter().map(|it| it.window.part(slot.offset, slot.size).with_big_endian(is_big(it)));
                    with_scalar!(
                        scalar,
                        |T| pool(histogram, windows, |value: T| int_key(value, scalar)),
                        pool(histogram, windows, float_key::<T>)
                    );
                    let Some(sleuth) = sleuth else { continue };
                    keys.extend(cells.map(|bytes| Digest::of(bytes).0 as i64 >> 32));
                    sleuth.add(reader, records, slot, &Keys::new(keys));
                    continue;
                }
            }
            let keys = Keys::new(keys);
            histogram.add_all(&keys);
            sleuth.iter_mut().for_each(|sleuth| sleuth.add(reader, records, slot, &keys));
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

/// Fills `keys` with the key of the number at an offset of each record.
fn read_keys<T: Plain>(
    keys: &mut Vec<i64>,
    records: &[RecordView],
    offset: usize,
    order: Option<bool>,
    key: impl Fn(T) -> i64,
) {
    keys.resize(records.len(), 0);
    for (out, RecordView { window, .. }) in keys.iter_mut().zip(records) {
        *out = key(T::read(window.raw(offset, T::SIZE), order.unwrap_or(window.is_big_endian())));
    }
}

/// Counts every number of some long fields in one histogram.
fn pool<'a, T: Plain>(histogram: &mut Histogram, cells: impl Iterator<Item = Window<'a>>, key: impl Fn(T) -> i64) {
    for cell in cells {
        let bytes = cell.bytes();
        if is_zeros(bytes) {
            histogram.add(key(T::ZERO), (bytes.len() / T::SIZE) as u64);
        } else {
            bytes.chunks_exact(T::SIZE).for_each(|bytes| histogram.add(key(T::read(bytes, cell.is_big_endian())), 1));
        }
    }
}

/// Looks at a word at a time, and at the last one whether or not it overlaps the one before.
#[inline]
pub fn is_zeros(bytes: &[u8]) -> bool {
    match bytes.last_chunk() {
        Some(last) => *last == [0; 8] && bytes.as_chunks().0.iter().all(|word| *word == [0; 8]),
        None => bytes.iter().all(|&byte| byte == 0),
    }
}

fn int_key(value: impl Int, scalar: Scalar) -> i64 {
    value.widen() ^ if scalar == Scalar::U64 { i64::MIN } else { 0 }
}

fn float_key<T: Into<f64>>(value: T) -> i64 {
    Number::float_key(value.into())
}
