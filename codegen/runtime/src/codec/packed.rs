//! Bytes as they are stored, with all that it takes to decode them.

use std::{borrow::Cow, fmt};

use super::{Chunks, Codec, DECODED_LIMIT, Key, Method};
use crate::{Error, ErrorKind, Grouped, Result};

/// Bytes that may be compressed, kept as they are stored.
#[derive(Clone, Copy, Default)]
#[cfg_attr(feature = "serde", derive(serde::Serialize, serde::Deserialize))]
pub struct Packed<B = Vec<u8>> {
    codec: Codec,
    stored: B,
    decoded_len: Option<u64>,
    #[cfg_attr(feature = "serde", serde(default, skip_serializing_if = "Key::is_empty"))]
    key: Key,
    #[cfg_attr(feature = "serde", serde(default, skip_serializing_if = "Option::is_none"))]
    chunks: Option<Chunks>,
}

impl<B: AsRef<[u8]>> Packed<B> {
    /// Bytes that are already encoded, and the decoded size that the file states.
    pub fn from_stored(method: impl Into<Method>, stored: B, decoded_len: Option<u64>) -> Self {
        let Method { codec, key, chunks } = method.into();
        Self { codec, stored, decoded_len, key, chunks }
    }

    /// All that has been done to the content.
    pub fn method(&self) -> Method {
        Method { codec: self.codec, key: self.key, chunks: self.chunks }
    }

    /// How they are compressed.
    pub fn codec(&self) -> Codec {
        self.codec
    }

    /// The bytes as they are stored.
    pub fn stored(&self) -> &[u8] {
        self.stored.as_ref()
    }

    /// The decoded size that the file states.
    pub fn decoded_len(&self) -> Option<u64> {
        self.decoded_len
    }

    /// The decoded size to write.
    #[doc(hidden)]
    pub fn stated_len(&self) -> i64 {
        self.decoded_len.unwrap_or(self.stored().len() as u64) as i64
    }

    /// The decoded bytes, if they are no more than [`DECODED_LIMIT`].
    pub fn content(&self) -> Result<Cow<'_, [u8]>> {
        self.as_ref().into_content(DECODED_LIMIT)
    }

    /// The CRC-32 of the decoded bytes.
    #[doc(hidden)]
    pub fn crc32(&self) -> Result<i64> {
        self.content().map(|content| crate::math::crc32(&content))
    }

    /// Borrows the stored bytes.
    pub fn as_ref(&self) -> Packed<&[u8]> {
        Packed::from_stored(self.method(), self.stored(), self.decoded_len)
    }
}

impl<'a> Packed<&'a [u8]> {
    /// The decoded bytes, if they are no more than `limit`. A larger stated size is refused at once.
    pub fn into_content(self, limit: u64) -> Result<Cow<'a, [u8]>> {
        let Self { codec, decoded_len, key, chunks, .. } = self;
        let stored = key.apply(self.stored.into());
        if codec == Codec::Stored && chunks.is_none() {
            return Ok(stored);
        }
        let limit = limit.min(isize::MAX as u64);
        let fail = |kind, size, why: &dyn fmt::Display| {
            Err(Error::new(kind, format_args!("a decoded size of {} bytes {why}", Grouped(size))))
        };
        let too_large = |size| fail(ErrorKind::Limit, size, &format_args!("is above the limit of {}", Grouped(limit)));
        let mut out = Vec::new();
        match decoded_len {
            Some(size) if size > limit => return too_large(size),
            Some(size) if size > stored.len() as u64 * codec.greatest_ratio() => {
                return fail(
                    ErrorKind::Invalid,
                    size,
                    &format_args!("cannot come from {}", Grouped(stored.len() as u64)),
                );
            }
            Some(size) if out.try_reserve_exact(size as usize).is_err() => {
                return fail(ErrorKind::Limit, size, &"does not fit in memory");
            }
            _ => {}
        }
        let most = decoded_len.unwrap_or(limit);
        match chunks {
            Some(chunks) => chunks.decode(codec, &stored, decoded_len, limit, &mut out)?,
            None => codec
                .decode(&stored, decoded_len.is_some(), most, &mut out)
                .map_err(|error| codec.failure("decode", error))?,
        }
        match (decoded_len, out.len() as u64) {
            (None, size) if size > limit => too_large(size),
            (Some(stated), size) if size != stated => {
                fail(ErrorKind::Invalid, stated, &"is not what the data decodes to")
            }
            _ => Ok(out.into()),
        }
    }

    /// Whether the stored bytes are one zlib stream, whose trailer may have a flaw that is tolerated.
    #[doc(hidden)]
    pub fn is_zlib_stream(self) -> bool {
        self.codec == Codec::Zlib && self.chunks.is_none()
    }

    /// Whether a stream that decodes to `content` has no flaw. One that ends as it should is not decoded again.
    #[doc(hidden)]
    #[cfg_attr(not(feature = "zlib"), allow(unused_variables))]
    pub fn is_sound_stream(self, content: &[u8]) -> bool {
        #[cfg(feature = "zlib")]
        if self.key.is_empty() && self.stored.ends_with(&zlib_rs::adler32::adler32(1, content).to_be_bytes()) {
            return true;
        }
        self.flaw().is_none()
    }

    /// What is wrong with a stream that can be decoded all the same.
    pub(crate) fn flaw(self) -> Option<&'static str> {
        match self.codec {
            #[cfg(feature = "zlib")]
            Codec::Zlib if self.chunks.is_none() => {
                let most = self.decoded_len.unwrap_or(DECODED_LIMIT).min(DECODED_LIMIT);
                super::zlib::decode(&self.key.apply(self.stored.into()), most, &mut Vec::new()).ok()?
            }
            _ => None,
        }
    }

    /// An owned copy of the stored bytes.
    pub fn into_owned(self) -> Packed {
        Packed::from_stored(self.method(), self.stored.to_vec(), self.decoded_len)
    }
}

impl Packed {
    /// Compresses `content`.
    pub fn new(method: impl Into<Method>, content: impl Into<Vec<u8>>) -> Result<Self> {
        Self::encode(method.into(), content.into(), None)
    }

    fn encode(method: Method, content: Vec<u8>, level: Option<i64>) -> Result<Self> {
        let decoded_len = Some(content.len() as u64);
        let compress = |part| method.codec.encode(part, level).map_err(|error| method.codec.failure("encode", error));
        let stored = match method.chunks {
            Some(chunks) => chunks.encode(&content, compress)?,
            None => compress(content)?,
        };
        Ok(Self::from_stored(method, method.key.apply(stored.into()).into_owned(), decoded_len))
    }

    /// Replaces the content, by `method` at `level` or, if its codec cannot encode, with `rewrite`. The stored bytes stay
    /// if nothing changes.
    pub fn replace(
        &mut self,
        content: Vec<u8>,
        method: impl Into<Method>,
        rewrite: Option<Codec>,
        level: Option<i64>,
    ) -> Result<Option<Recoded>> {
        let method: Method = method.into();
        let codec = method.codec;
        let same_size = codec == Codec::Stored || self.decoded_len.is_none_or(|len| len == content.len() as u64);
        if method == self.method() && same_size && self.content().is_ok_and(|old| *old == content) {
            return Ok(None);
        }
        let to = rewrite.filter(|_| !codec.can_encode()).unwrap_or(codec);
        *self = Self::encode(Method { codec: to, ..method }, content, level.filter(|_| to == codec))?;
        Ok((to != codec).then_some(Recoded { from: codec, to }))
    }
}

impl<B: AsRef<[u8]>> PartialEq for Packed<B> {
    fn eq(&self, other: &Self) -> bool {
        self.method() == other.method() && self.stored() == other.stored()
    }
}

impl<B: AsRef<[u8]>> fmt::Debug for Packed<B> {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(f, "Packed({} {} bytes)", self.stored().len(), self.codec.name())
    }
}

/// A notice that changed content was compressed with another codec than before.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Recoded {
    /// The codec that could not encode.
    pub from: Codec,
    /// The codec that was used.
    pub to: Codec,
}

impl fmt::Display for Recoded {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(f, "there is no {} encoder, so the changed content is written as {}", self.from.name(), self.to.name())
    }
}
