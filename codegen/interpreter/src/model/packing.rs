//! Replacing bytes that may be compressed.

use layoutc_runtime::{Key, Method, Packed, Recoded, Result, companion};
use layoutc_spec::plan::{Content, PackingPlan};
use layoutc_spec::{CompanionLinkId, LinkId};

use super::eval::{Env, Operand};
use super::numbers::wrong_kind;
use super::{Record, Value};
use crate::Interpreter;

impl<'m> Env<'m> {
    /// How the record in scope says that some bytes are stored.
    pub fn method(&self, packing: &'m PackingPlan) -> Result<Method> {
        let key = match packing.key.as_ref().map(|key| self.eval(key)).transpose()? {
            Some(Operand::Numbers(_, bytes)) => (*bytes).into(),
            Some(Operand::Int(number)) => number.into(),
            _ => Key::default(),
        };
        let chunks = match &packing.chunks {
            Some((chunks, when)) if self.holds(when)? => Some(*chunks),
            _ => None,
        };
        Ok(Method { codec: self.choose(&packing.codec)?, key, chunks })
    }
}

impl Interpreter {
    /// Adds `data` to the end of a companion file, and has a record's link point to it. The writer refuses an offset
    /// or a size that does not fit in its field.
    pub fn store_in_companion(
        &self,
        record: &mut Record,
        id: CompanionLinkId,
        companion: &mut Vec<u8>,
        data: Packed<&[u8]>,
    ) {
        let link = &self.format()[id];
        let place =
            [(link.offset, companion::next_offset(companion, link.align)), (link.size, data.stored().len() as i64)];
        for (field, value) in place.into_iter().chain(link.packing.decoded_size.map(|field| (field, data.stated_len())))
        {
            record.fields[field.index] = Value::Int(value.into());
        }
        companion::append(companion, data.stored(), link.align);
    }

    /// Replaces the bytes of a link, and compresses them as the record says.
    ///
    /// The stored bytes stay if the content is the same. A notice comes back if another codec had to be used.
    ///
    /// # Errors
    /// If the link holds no bytes, or this build has no encoder for its codec.
    pub fn set_content(&self, record: &mut Record, id: LinkId, content: Vec<u8>) -> Result<Option<Recoded>> {
        let packing = match &self.plan[id].content {
            Content::Packed(_, packing) => packing,
            Content::Bytes(_) => {
                record.links[id.index] = Value::Bytes(content);
                return Ok(None);
            }
            _ => return Err(wrong_kind("a link that holds bytes")),
        };
        let env = Some(Env::alone(self, record)).filter(|_| packing.is_self_contained);
        let chosen = env.map(|env| env.method(packing)).transpose()?;
        let level = env.zip(packing.level.as_ref()).map(|(env, level)| env.int(level)).transpose()?;
        let link = &mut record.links[id.index];
        if *link == Value::None {
            *link = Value::Packed(Box::default());
        }
        let Value::Packed(packed) = link else { return Err(wrong_kind("compressed bytes")) };
        let recoded = packed.replace(
            content,
            chosen.unwrap_or(packed.method()),
            packing.rewrite.as_ref().map(|rewrite| rewrite.codec),
            level,
        )?;
        for (field, value) in packing.rewrite.iter().filter(|_| recoded.is_some()).flat_map(|rewrite| &rewrite.fields) {
            record.fields[field.index] = self.field_literal(*field, value);
        }
        Ok(recoded)
    }
}
