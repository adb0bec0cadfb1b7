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
        let align = self.format()[id].align;
        self.point_into_companion(record, id, companion::next_offset(companion, align) as usize, data);
        companion::append(companion, data.stored(), align);
    }

    /// Has a record's link point to `data`, which is at `offset` of the companion file.
    pub(crate) fn point_into_companion(
        &self,
        record: &mut Record,
        id: CompanionLinkId,
        offset: usize,
        data: Packed<&[u8]>,
    ) {
        let link = &self.format()[id];
        let place = [(link.offset, offset as i64), (link.size, data.stored().len() as i64)];
        for (field, value) in place.into_iter().chain(link.packing.decoded_size.map(|field| (field, data.stated_len())))
        {
            record.fields[field.index] = Value::Int(value.into());
        }
    }

    /// How a record and the `root` say that the record's payloads are stored, and at which level. Each comes with its
    /// position among the record's links, followed by those into the companion file. One that depends on more is left out.
    #[cfg(feature = "dump")]
    pub(crate) fn methods(&self, root: &Record, record: &Record) -> Vec<(usize, Method, Option<i64>)> {
        let (format, plan) = (self.format(), &self.plan[record.kind]);
        let own = record.kind.links(format).map(|(id, link)| match &self.plan[id].content {
            Content::Packed(_, packing) => link.packing.as_ref().zip(Some(&**packing)),
            _ => None,
        });
        let outside = format[record.kind].companion_links.iter().map(|link| &link.packing).zip(&plan.companion_links);
        let env = Env { file: (root, None), ..Env::alone(self, record) };
        let method = |(position, packing): (usize, Option<(&layoutc_spec::Packing, &PackingPlan)>)| {
            let (declared, packing) = packing?;
            let is_at_hand = |formula: &layoutc_spec::Formula| {
                !formula.expr.reads_context(format)
                    && formula.expr.needs(format, record.kind) == layoutc_spec::Needs::Model
            };
            let method = declared.formulas().all(is_at_hand).then(|| env.method(packing))?.ok()?;
            Some((position, method, packing.level.as_ref().and_then(|level| env.int(level).ok())))
        };
        own.chain(outside.map(Some)).enumerate().filter_map(method).collect()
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
