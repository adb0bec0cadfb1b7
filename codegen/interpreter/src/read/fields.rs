//! The fields of a record.

use layoutc_runtime::{BitRange, Found, Int, Plain, Result, Spot, Window};
use layoutc_spec::plan::{FieldPlan, Storage};
use layoutc_spec::{FieldId, FieldType, Scalar};

use super::{Reader, RecordView, View};
use crate::interpreter::SlotRule;
use crate::scalar::with_int;

/// The bytes of its record that a field touches.
#[derive(Clone, Copy)]
pub struct Slot {
    /// Where they start.
    pub offset: usize,
    /// How many there are. An absent field has none.
    pub size: usize,
    /// Whether the record has the field.
    pub present: bool,
}

impl Slot {
    /// That of a field that every record has, in the same place.
    pub(crate) fn fixed(field: &FieldPlan) -> Option<Self> {
        let offset = field.offset.constant().filter(|_| field.present.is_none())?;
        Some(Self {
            offset,
            size: touched(&field.storage).or(field
                .size
                .as_int()
                .map(|size| size as usize)
                .filter(|_| !matches!(field.storage, Storage::Varint { .. })))?,
            present: true,
        })
    }

    /// The bytes, in the window of a record.
    #[inline]
    pub fn bytes<'a>(self, record: &Window<'a>) -> &'a [u8] {
        record.raw(self.offset, self.size)
    }
}

/// The bytes that a bit field touches, which may be more than it completes.
fn touched(storage: &Storage) -> Option<usize> {
    if let Storage::Bits { skip, len, .. } = *storage {
        Some(BitRange { skip, len, high_first: false }.size())
    } else {
        None
    }
}

impl<'a> Reader<'a> {
    /// Where a field is in a record.
    #[inline(always)]
    pub fn slot(&self, field: FieldId, record: &RecordView<'a>) -> Slot {
        let known = match self.interpreter[field].slot {
            SlotRule::Fixed(slot) => return slot,
            SlotRule::PerFile(index) => self.slots[index].get(),
            SlotRule::PerFrame(index) if record.is_measured() => self.slots[index].get(),
            SlotRule::PerFrame(_) | SlotRule::PerRecord => None,
        };
        known.unwrap_or_else(|| self.find_slot(field, record))
    }

    /// Whether a field has the same slot in every record that this file stores.
    pub fn has_one_slot(&self, field: FieldId) -> bool {
        !matches!(self.interpreter[field].slot, SlotRule::PerRecord)
    }

    #[inline(never)]
    fn find_slot(&self, id: FieldId, record: &RecordView<'a>) -> Slot {
        let present = self.applies(&self.interpreter[id].present, record);
        let size = touched(&self.plan[id].storage).filter(|_| present).unwrap_or_else(|| self.field_size(id, record));
        let slot = Slot { offset: self.offset(id.record, self.plan[id].offset, record), size, present };
        match self.interpreter[id].slot {
            SlotRule::PerFile(index) => self.slots[index].set(Some(slot)),
            SlotRule::PerFrame(index) if record.is_measured() => self.slots[index].set(Some(slot)),
            SlotRule::Fixed(_) | SlotRule::PerFrame(_) | SlotRule::PerRecord => {}
        }
        slot
    }

    /// The bytes by which a field moves the next.
    pub(crate) fn field_size(&self, id: FieldId, record: &RecordView<'a>) -> usize {
        self.measure_field(id, record).unwrap_or(0)
    }

    /// The same, or why a varint has no size.
    pub(super) fn measure_field(&self, id: FieldId, record: &RecordView<'a>) -> Result<usize> {
        let (plan, code) = (&self.plan[id], &self.interpreter[id]);
        match plan.storage {
            Storage::Varint { kind, longest, .. } if self.applies(&code.present, record) => {
                record.window.varint_size(self.offset(id.record, plan.offset, record), kind, longest)
            }
            _ => Ok(self.value(&code.size, record) as usize),
        }
    }

    /// A field's bytes, in its byte order.
    #[inline]
    pub fn field_window(&self, id: FieldId, record: &RecordView<'a>) -> Window<'a> {
        let slot = self.slot(id, record);
        let window = record.window.part(slot.offset, slot.size);
        self.plan[id].big_endian.map_or(window, |big_endian| window.with_big_endian(big_endian))
    }

    /// An integer field, or the byte of a boolean one. A `u64` keeps its bits.
    #[inline]
    pub fn stored_int(&self, id: FieldId, record: &RecordView<'a>) -> i64 {
        let plan = &self.plan[id];
        let Storage::Number(ty) = plan.storage else { return self.coded_int(id, record) };
        let bytes = self.slot(id, record).bytes(&record.window);
        let big_endian = plan.big_endian.unwrap_or(record.window.is_big_endian());
        crate::with_scalar!(ty, |T| T::read(bytes, big_endian).widen(), 0)
    }

    /// The same for a field that is not stored as its type.
    #[inline(never)]
    fn coded_int(&self, id: FieldId, record: &RecordView<'a>) -> i64 {
        let window = self.field_window(id, record);
        match self.plan[id].storage {
            _ if window.is_empty() => 0,
            Storage::Narrow(ty, _) => with_int!(ty, |T| window.as_int::<T>().widen()),
            Storage::Bits { ty, skip, len, high_first } => {
                let range = BitRange { skip, len, high_first: high_first.unwrap_or(window.is_big_endian()) };
                range.read(window.bytes(), !ty.is_unsigned())
            }
            Storage::Varint { kind, .. } => window.varint::<i64>(0, kind),
            Storage::Number(_) | Storage::Array(..) | Storage::Bytes(_) => 0,
        }
    }

    /// The value of a field, which is zero or empty if it is absent.
    #[inline]
    pub fn field(&self, id: FieldId, record: &RecordView<'a>) -> View<'a> {
        match self.format[id].ty {
            FieldType::Scalar(scalar) if scalar.is_float() => View::number(self.field_window(id, record), 0, scalar),
            FieldType::Scalar(_) => View::Int(self.stored_int(id, record)),
            FieldType::Bool => View::Bool(self.stored_int(id, record) != 0),
            FieldType::Array(scalar, lanes) => View::array(self.field_window(id, record), scalar, lanes as usize),
            FieldType::Bytes | FieldType::Char => View::Bytes(self.slot(id, record).bytes(&record.window)),
        }
    }

    /// A field's value for a message.
    pub(super) fn found(&self, id: FieldId, record: &RecordView<'a>) -> Found<'a> {
        let bytes = record.window.raw(self.slot(id, record).offset, self.format[id].size as usize);
        match self.plan[id].storage.integer() {
            Some(Scalar::U64) => Found::Unsigned(self.stored_int(id, record) as u64),
            Some(_) => Found::Int(self.stored_int(id, record)),
            None if self.format[id].ty == FieldType::Char => Found::Chars(bytes),
            None => Found::Bytes(bytes),
        }
    }

    /// A field as the place of an error or a finding.
    pub(crate) fn spot(&self, id: FieldId, record: &RecordView<'a>) -> Spot<'a> {
        record.window.spot(&self.format[id].name, self.offset(id.record, self.plan[id].offset, record))
    }
}
