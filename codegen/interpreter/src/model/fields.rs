//! Working out a record's derived and computed fields, and writing them all.

use layoutc_runtime::{BitRange, Context, Derived, Result, Writer};
use layoutc_spec::plan::{Derivation, Source, Storage, Unit};
use layoutc_spec::{FieldId, FieldType, LinkId, Scalar};

use super::eval::{Env, measured};
use super::numbers::{in_order, wrong_kind};
use super::write::Writing;
use super::{Numbers, Value};
use crate::scalar::with_int;

impl Writing<'_> {
    /// The value of a derived or computed field.
    pub fn work_out(&self, id: FieldId, out: &Writer) -> Result<i64> {
        let (plan, name) = (&self.interpreter.plan()[id], &self.interpreter.format()[id].name);
        let env = self.env(out);
        match &plan.source {
            _ if !env.holds(&plan.present)? => Ok(0),
            Source::Computed(value) => self.record.kept.number(name, env.int(value)).within(name),
            Source::Derived(uses) => {
                let mut value = Derived::default();
                for used in uses {
                    if env.holds(&used.when)? {
                        value.set(self.derive(&used.value, &env, out)?).within(name)?;
                    }
                }
                Ok(value.or_kept(&self.record.kept, name))
            }
            Source::Stored(_) | Source::Constant(_) | Source::Checksum(_) | Source::Link(_) | Source::Overlay => {
                unreachable!("these are not worked out")
            }
        }
    }

    fn derive<'e>(&self, derivation: &'e Derivation, env: &Env<'e>, out: &Writer) -> Result<i64> {
        let name = |link: LinkId| &self.interpreter.format()[link].name;
        match *derivation {
            Derivation::Offset { link, ref base, scale } => {
                let offset =
                    || Derived::unscaled(self.span(link).start.wrapping_sub(env.int(base)?), scale).within(name(link));
                match self.interpreter.plan()[link].absent {
                    Some((_, none)) if matches!(self.record.links[link.index], Value::None) => Ok(none),
                    Some((_, none)) => Derived::unless_absent(offset()?, none).within(name(link)),
                    None => offset(),
                }
            }
            Derivation::First(link) => Ok(self.span(link).start),
            Derivation::Length { link, unit, scale, bias } => {
                Derived::unscaled(self.length(link, unit).wrapping_sub(bias), scale).within(name(link))
            }
            Derivation::DecodedSize(link) => Ok(env.decoded_size(link)),
            Derivation::Section(section, measure, scale) => {
                let span = out.section(section.0);
                Derived::unscaled(measured(measure, span.start, span.size), scale)
            }
        }
    }

    /// A link's length as it was written.
    pub fn length(&self, link: LinkId, unit: Unit) -> i64 {
        match unit {
            Unit::Bytes => self.span(link).size,
            Unit::Elements => self.span(link).count,
        }
    }

    /// The value of an integer or a boolean field that is present.
    pub fn integer(&self, id: FieldId) -> Result<i64> {
        let (plan, declared) = (&self.interpreter.plan()[id], &self.interpreter.format()[id]);
        let stored = &self.record.fields[id.index];
        let value = match (&plan.source, stored, declared.ty) {
            (Source::Stored(_), Value::Bool(value), FieldType::Bool) => Ok((*value).into()),
            (Source::Stored(_), Value::Int(value), FieldType::Scalar(ty)) => {
                stored.check_number(ty).map(|()| *value as i64)
            }
            (Source::Stored(_), _, FieldType::Bool) => Err(wrong_kind("a boolean")),
            (Source::Stored(_), ..) => Err(wrong_kind("an integer")),
            (Source::Constant(value), ..) => Ok(self.record.kept.constant(&declared.name, value.as_int())),
            _ => Ok(self.value(id)),
        };
        value.within(&declared.name)
    }

    /// Corrects the size of a varint whose value has been worked out.
    pub fn fit_varint(&self, id: FieldId, out: &mut Writer) -> Result<()> {
        let plan = &self.interpreter.plan()[id];
        if let Storage::Varint { kind, .. } = &plan.storage
            && plan.source.is_worked_out()
            && self.env(out).holds(&plan.present)?
        {
            out.fit_varint(
                self.varint(id),
                *kind,
                self.value(id),
                &self.record.kept,
                &self.interpreter.format()[id].name,
            );
        }
        Ok(())
    }

    pub fn write_field(&self, id: FieldId, out: &mut Writer) -> Result<()> {
        let (plan, declared) = (&self.interpreter.plan()[id], &self.interpreter.format()[id]);
        match (&declared.when, &plan.source) {
            (_, Source::Link(_) | Source::Overlay) => Ok(()),
            _ if self.env(out).holds(&plan.present)? => {
                out.in_order(plan.big_endian.unwrap_or(out.is_big_endian()), |out| self.put(id, out))
            }
            (Some(when), Source::Stored(_)) => {
                let is_default = self.record.fields[id.index] == self.interpreter.default_field(id);
                Writer::expect_absent(is_default, &when.text).within(&declared.name)
            }
            _ => Ok(()),
        }
    }

    fn put(&self, id: FieldId, out: &mut Writer) -> Result<()> {
        let (plan, declared) = (&self.interpreter.plan()[id], &self.interpreter.format()[id]);
        let (name, kept, offset) = (&declared.name, &self.record.kept, self.file_offset(id));
        let lane = if let Storage::Number(ty) | Storage::Array(ty, _) = plan.storage { ty } else { Scalar::U8 };
        let outcome = match (&plan.storage, &plan.source) {
            (_, Source::Checksum(value)) => {
                with_int!(lane, |T| out.checksum::<T>(offset, kept, name, |out| self.env(out).int(value)))
            }
            (Storage::Narrow(ty, bits), _) => {
                let (bits, value) = (self.env(out).int(bits)?, self.integer(id)?);
                with_int!(*ty, |T| out.put_narrow::<T>(offset, bits, value))
            }
            (&Storage::Bits { ty, skip, len, high_first }, _) => {
                let range = BitRange { skip, len, high_first: high_first.unwrap_or(out.is_big_endian()) };
                with_int!(ty, |T| out.put_bits::<T>(offset, range, self.integer(id)?))
            }
            (&Storage::Varint { kind, longest, .. }, _) => {
                out.put_varint(offset, self.varint(id), kind, longest, self.integer(id)?)
            }
            (_, Source::Stored(_)) if declared.ty == FieldType::Bool => {
                out.put_int::<u8>(offset, kept.number(name, Ok(self.integer(id)?))?)
            }
            (storage, Source::Stored(_)) => put_stored(storage, &self.record.fields[id.index], offset, out),
            (_, Source::Constant(value)) => {
                let expected =
                    self.interpreter[id].constant.get_or_init(|| Numbers::of_literal(lane, value)).as_bytes();
                let bytes = kept.bytes(name).filter(|bytes| bytes.len() == expected.len()).unwrap_or(expected);
                out.put_bytes(offset, &in_order(lane, bytes, out.is_big_endian()));
                Ok(())
            }
            (_, Source::Derived(_) | Source::Computed(_) | Source::Link(_) | Source::Overlay) => {
                with_int!(lane, |T| out.put_int::<T>(offset, self.value(id)))
            }
        };
        outcome.within(name)
    }
}

fn put_stored(storage: &Storage, value: &Value, offset: u64, out: &mut Writer) -> Result<()> {
    match (storage, value) {
        (&Storage::Number(ty), _) => {
            value.check_number(ty)?;
            let mut bytes = [0; 8];
            value.store(ty, &mut bytes, out.is_big_endian());
            out.put_bytes(offset, &bytes[..ty.size() as usize]);
        }
        (&Storage::Array(ty, lanes), _) => out.put_bytes(offset, &array(value, ty, lanes)?.stored(out.is_big_endian())),
        (Storage::Bytes(len), Value::Bytes(bytes)) if bytes.len() == *len => out.put_bytes(offset, bytes),
        (Storage::Bytes(len), _) => return Err(wrong_kind(&crate::counted(*len as u64, "byte"))),
        (Storage::Narrow(..) | Storage::Bits { .. } | Storage::Varint { .. }, _) => {
            unreachable!("these are written as integers")
        }
    }
    Ok(())
}

/// The numbers of an array, if it has this type and this length.
pub(super) fn array(value: &Value, ty: Scalar, lanes: usize) -> Result<&Numbers> {
    match value {
        Value::Numbers(numbers) if (numbers.ty(), numbers.len()) == (ty, lanes) => Ok(numbers),
        _ => Err(wrong_kind(&format!("{lanes} numbers of type {}", ty.name()))),
    }
}
