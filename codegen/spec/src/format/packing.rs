use layoutc_runtime::Chunks;

use crate::{Choice, Codec, FieldId, Formula, Literal, RecordId};

/// How a link's bytes are compressed.
#[derive(Clone, Debug, PartialEq)]
#[cfg_attr(feature = "serde", derive(serde::Serialize, serde::Deserialize))]
pub struct Packing {
    /// The codec.
    pub codec: Choice<Codec>,
    /// The level at which changed content is compressed.
    pub level: Option<Formula>,
    /// The byte, or the bytes, that the stored ones are XORed with.
    pub key: Option<Formula>,
    /// How the content is split, if it can be.
    pub chunking: Option<Chunking>,
    /// The field that holds the decoded size.
    pub decoded_size: Option<FieldId>,
    /// What to write when the content changes and its codec cannot encode.
    pub rewrite: Option<Rewrite>,
}

/// The replacement for a codec that can only be read.
#[derive(Clone, Debug, PartialEq)]
#[cfg_attr(feature = "serde", derive(serde::Serialize, serde::Deserialize))]
pub struct Rewrite {
    /// The codec to use.
    pub codec: Codec,
    /// The stored fields of the record that change with it.
    pub fields: Vec<(FieldId, Literal)>,
}

/// Content in chunks.
#[derive(Clone, Debug, PartialEq)]
#[cfg_attr(feature = "serde", derive(serde::Serialize, serde::Deserialize))]
pub struct Chunking {
    /// When it is in chunks.
    pub when: Option<Formula>,
    /// The record that describes a chunk.
    pub record: RecordId,
    /// The sizes, and where that record has each number.
    pub chunks: Chunks,
}

impl Packing {
    /// The expressions that decide how content is stored.
    pub fn formulas(&self) -> impl Iterator<Item = &Formula> {
        let chunked = self.chunking.iter().flat_map(|chunking| &chunking.when);
        self.codec.cases.iter().map(|(when, _)| when).chain(&self.level).chain(&self.key).chain(chunked)
    }
}
