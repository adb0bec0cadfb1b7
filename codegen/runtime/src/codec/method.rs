//! What is done to content before it is stored.

use std::borrow::Cow;

use super::{Chunks, Codec};

/// How content is stored: split into chunks, then compressed, and last XORed with a key.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub struct Method {
    /// How it is compressed.
    pub codec: Codec,
    /// What the stored bytes are XORed with.
    pub key: Key,
    /// How it is split, if it is.
    pub chunks: Option<Chunks>,
}

impl From<Codec> for Method {
    #[inline]
    fn from(codec: Codec) -> Self {
        Self { codec, ..Self::default() }
    }
}

/// Bytes that are repeated over some data and XORed with it. The default has none, and changes nothing.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
#[cfg_attr(feature = "serde", derive(serde::Serialize, serde::Deserialize))]
pub struct Key {
    len: u8,
    bytes: [u8; Key::LONGEST],
}

impl Key {
    /// How many bytes a key may have.
    pub const LONGEST: usize = 32;

    /// Whether it has no bytes.
    pub fn is_empty(&self) -> bool {
        self.len == 0
    }

    pub(super) fn apply<'a>(&self, mut data: Cow<'a, [u8]>) -> Cow<'a, [u8]> {
        if let Some(key) = self.bytes.get(..self.len.into()).filter(|key| !key.is_empty()) {
            // A long run of the key lets the loop vectorise.
            let run = key.repeat(Self::LONGEST);
            for block in data.to_mut().chunks_mut(run.len()) {
                block.iter_mut().zip(&run).for_each(|(byte, key)| *byte ^= key);
            }
        }
        data
    }
}

impl From<&[u8]> for Key {
    /// The first [`LONGEST`](Self::LONGEST) bytes.
    fn from(key: &[u8]) -> Self {
        let len = key.len().min(Self::LONGEST);
        let mut bytes = [0; Self::LONGEST];
        bytes[..len].copy_from_slice(&key[..len]);
        Self { len: len as u8, bytes }
    }
}

impl From<i64> for Key {
    /// The lowest byte.
    fn from(key: i64) -> Self {
        [key as u8].as_slice().into()
    }
}
