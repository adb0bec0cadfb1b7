//! Compressed bytes: how they are stored, and those in a companion file.

use layoutc_runtime::{Chunks, Key, Method, Packed, Result, companion};
use layoutc_spec::plan::{Compile, PackingPlan};
use layoutc_spec::{Choice, Codec, CompanionLinkId, FieldId, LinkId};

use super::{Reader, RecordView, View};
use crate::compile::Compiler;
use crate::{Code, Scope, ViewCode};

/// A [`PackingPlan`], compiled.
pub struct PackingCode {
    codec: Choice<Codec, Code>,
    key: Option<ViewCode>,
    /// How the content is split, and whether it is.
    chunks: Option<(Chunks, Code)>,
    decoded_size: Option<FieldId>,
}

impl PackingCode {
    pub fn new(compiler: &mut Compiler, plan: &PackingPlan) -> Self {
        Self {
            codec: compiler.choice(&plan.codec),
            key: plan.key.as_ref().map(|key| compiler.view(key)),
            chunks: plan.chunks.as_ref().map(|(chunks, when)| (*chunks, compiler.optional(when, 1))),
            decoded_size: plan.decoded_size,
        }
    }
}

impl<'a> Reader<'a> {
    /// The bytes of a link, with their codec.
    pub fn packed(&self, id: LinkId, owner: &RecordView<'a>) -> Packed<&'a [u8]> {
        match (&self.interpreter[id].packing, self.link(id, owner)) {
            (Some(packing), View::Bytes(stored)) => self.pack(packing, owner, stored),
            (None, View::Bytes(stored)) => Packed::from_stored(Codec::Stored, stored, None),
            _ => Packed::default(),
        }
    }

    /// The bytes of a link into the companion file, with their codec.
    ///
    /// # Errors
    /// If they lie outside that file.
    pub fn companion_data<'c>(
        &self,
        id: CompanionLinkId,
        owner: &RecordView<'a>,
        companion: &'c [u8],
    ) -> Result<Packed<&'c [u8]>> {
        let link = &self.format[id];
        let stored = companion::read(companion, self.stored_int(link.offset, owner), self.stored_int(link.size, owner));
        let stored = self.spot(link.offset, owner).blame(&link.name, stored)?;
        Ok(self.pack(&self.interpreter[id.record].companion_links[id.index], owner, stored))
    }

    fn pack<'s>(&self, packing: &PackingCode, owner: &RecordView<'a>, stored: &'s [u8]) -> Packed<&'s [u8]> {
        let key = match packing.key.as_ref().map(|key| key.run(&Scope::new(self, owner))) {
            Some(Ok(View::Bytes(bytes))) => bytes.into(),
            Some(Ok(number)) => number.as_int().into(),
            _ => Key::default(),
        };
        let chunks = packing.chunks.as_ref().filter(|(_, when)| self.applies(when, owner)).map(|(chunks, _)| *chunks);
        let stated = packing.decoded_size.filter(|field| self.slot(*field, owner).present);
        let decoded_len = stated.map(|field| self.stored_int(field, owner) as u64);
        Packed::from_stored(Method { codec: self.choose(&packing.codec, owner), key, chunks }, stored, decoded_len)
    }
}
