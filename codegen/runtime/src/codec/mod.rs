//! Compressed payloads.

#[cfg(feature = "zlib")]
mod zlib;

use std::{borrow::Cow, cell::Cell, fmt};

use crate::{Error, ErrorKind, Grouped, Result};

/// The largest decoded size that is accepted unless the caller names another: 2 GiB.
pub const DECODED_LIMIT: u64 = 2 << 30;

/// How a payload is compressed. Each codec is a feature of this crate.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Hash)]
#[cfg_attr(feature = "serde", derive(serde::Serialize, serde::Deserialize), serde(rename_all = "snake_case"))]
pub enum Codec {
    /// Not at all.
    #[default]
    Stored,
    /// A zlib stream.
    Zlib,
    /// One Zstandard frame.
    Zstd,
    /// Oodle Kraken, which can be read but not written.
    Kraken,
}

impl Codec {
    /// Its name in a schema, which is also that of its feature.
    pub const fn name(self) -> &'static str {
        ["stored", "zlib", "zstd", "kraken"][self as usize]
    }

    /// Whether content can be compressed with it.
    pub const fn can_encode(self) -> bool {
        !matches!(self, Self::Kraken)
    }

    /// No stream expands by more than this, so a larger claim is refused before memory is set aside for it.
    const fn greatest_ratio(self) -> u64 {
        [1, 1 << 11, 1 << 16, 1 << 17][self as usize]
    }

    /// Decodes into the spare capacity of `out`, stopping one byte after `most`.
    #[cfg_attr(not(any(feature = "zlib", feature = "zstd")), allow(unused_variables, clippy::ptr_arg))]
    fn decode(self, stored: &[u8], exact: bool, most: u64, out: &mut Vec<u8>) -> std::io::Result<()> {
        #[cfg(feature = "zstd")]
        use std::io::Read;
        match self {
            #[cfg(feature = "zlib")]
            Self::Zlib => zlib::decode(stored, most, out).map(drop),
            #[cfg(feature = "zstd")]
            Self::Zstd if exact => zstd::bulk::Decompressor::new()?.decompress_to_buffer(stored, out).map(drop),
            #[cfg(feature = "zstd")]
            Self::Zstd => zstd::Decoder::with_buffer(stored)?.take(most + 1).read_to_end(out).map(drop),
            #[cfg(feature = "kraken")]
            Self::Kraken if exact => {
                out.resize(most as usize, 0);
                // The decoder indexes with what the stream says, and panics on some corrupt ones.
                let decode = || oozextract::Extractor::new().read_from_slice(stored, out).map_err(|_| "it is corrupt");
                let len = catch_panic(decode).unwrap_or(Err("the decoder gave up")).map_err(std::io::Error::other)?;
                out.truncate(len);
                Ok(())
            }
            _ => {
                let _ = exact;
                Err(std::io::ErrorKind::Unsupported.into())
            }
        }
    }

    fn encode(self, content: Vec<u8>) -> std::io::Result<Vec<u8>> {
        match self {
            Self::Stored => Ok(content),
            #[cfg(feature = "zlib")]
            Self::Zlib => {
                let mut encoder = flate2::write::ZlibEncoder::new(Vec::new(), flate2::Compression::best());
                std::io::Write::write_all(&mut encoder, &content)?;
                encoder.finish()
            }
            #[cfg(feature = "zstd")]
            Self::Zstd => {
                use zstd::zstd_safe::CParameter;
                // A small window and no size in the frame suit the streaming decoders of games.
                let mut encoder = zstd::bulk::Compressor::new(zstd::DEFAULT_COMPRESSION_LEVEL)?;
                encoder.set_parameter(CParameter::WindowLog(16))?;
                encoder.set_parameter(CParameter::ContentSizeFlag(false))?;
                encoder.compress(&content)
            }
            _ => Err(std::io::ErrorKind::Unsupported.into()),
        }
    }

    #[cold]
    fn failure(self, verb: &str, error: std::io::Error) -> Error {
        let name = self.name();
        match error.kind() {
            std::io::ErrorKind::Unsupported => {
                let message =
                    format_args!("this build cannot {verb} {name} data; codecs are features of the derived crate");
                Error::new(ErrorKind::Unsupported, message)
            }
            _ => Error::new(ErrorKind::Invalid, format_args!("cannot {verb} the {name} data: {error}")),
        }
    }
}

thread_local!(static IS_DECODING: Cell<bool> = const { Cell::new(false) });

/// For a program's panic hook: whether the panic is that of the Kraken decoder on a corrupt stream. Such a panic is
/// caught and becomes the error of that payload, so the hook need not report it.
pub fn is_panic_of_decoder() -> bool {
    IS_DECODING.get()
}

/// Runs a decoder, and gives `None` if it panics.
#[cfg(feature = "kraken")]
fn catch_panic<T>(decode: impl FnOnce() -> T) -> Option<T> {
    IS_DECODING.set(true);
    let outcome = std::panic::catch_unwind(std::panic::AssertUnwindSafe(decode));
    IS_DECODING.set(false);
    outcome.ok()
}

/// Bytes that may be compressed, kept as they are stored.
#[derive(Clone, Copy, Default)]
#[cfg_attr(feature = "serde", derive(serde::Serialize, serde::Deserialize))]
pub struct Packed<B = Vec<u8>> {
    codec: Codec,
    stored: B,
    decoded_len: Option<u64>,
}

impl<B: AsRef<[u8]>> Packed<B> {
    /// Bytes that are already encoded, and the decoded size that the file states.
    pub fn from_stored(codec: Codec, stored: B, decoded_len: Option<u64>) -> Self {
        Self { codec, stored, decoded_len }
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

    /// Borrows the stored bytes.
    pub fn as_ref(&self) -> Packed<&[u8]> {
        Packed::from_stored(self.codec, self.stored(), self.decoded_len)
    }
}

impl<'a> Packed<&'a [u8]> {
    /// The decoded bytes, if they are no more than `limit`. A larger stated size is refused at once.
    pub fn into_content(self, limit: u64) -> Result<Cow<'a, [u8]>> {
        let Self { codec, stored, decoded_len } = self;
        if codec == Codec::Stored {
            return Ok(stored.into());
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
        codec.decode(stored, decoded_len.is_some(), most, &mut out).map_err(|error| codec.failure("decode", error))?;
        match (decoded_len, out.len() as u64) {
            (None, size) if size > limit => too_large(size),
            (Some(stated), size) if size != stated => {
                fail(ErrorKind::Invalid, stated, &"is not what the data decodes to")
            }
            _ => Ok(out.into()),
        }
    }

    /// What is wrong with a stream that can be decoded all the same.
    pub(crate) fn flaw(self) -> Option<&'static str> {
        match self.codec {
            #[cfg(feature = "zlib")]
            Codec::Zlib => {
                let most = self.decoded_len.unwrap_or(DECODED_LIMIT).min(DECODED_LIMIT);
                zlib::decode(self.stored, most, &mut Vec::new()).ok()?
            }
            _ => None,
        }
    }

    /// An owned copy of the stored bytes.
    pub fn into_owned(self) -> Packed {
        Packed::from_stored(self.codec, self.stored.to_vec(), self.decoded_len)
    }
}

impl Packed {
    /// Compresses `content`.
    pub fn new(codec: Codec, content: impl Into<Vec<u8>>) -> Result<Self> {
        let content = content.into();
        let decoded_len = Some(content.len() as u64);
        let stored = codec.encode(content).map_err(|error| codec.failure("encode", error))?;
        Ok(Self { codec, stored, decoded_len })
    }

    /// Replaces the content, with `codec` or, if that cannot encode, with `rewrite`. The stored bytes stay
    /// if nothing changes.
    pub fn replace(&mut self, content: Vec<u8>, codec: Codec, rewrite: Option<Codec>) -> Result<Option<Recoded>> {
        let same_size = codec == Codec::Stored || self.decoded_len.is_none_or(|len| len == content.len() as u64);
        if codec == self.codec && same_size && self.content().is_ok_and(|old| *old == content) {
            return Ok(None);
        }
        let to = rewrite.filter(|_| !codec.can_encode()).unwrap_or(codec);
        *self = Self::new(to, content)?;
        Ok((to != codec).then_some(Recoded { from: codec, to }))
    }
}

impl<B: AsRef<[u8]>> PartialEq for Packed<B> {
    fn eq(&self, other: &Self) -> bool {
        self.codec == other.codec && self.stored() == other.stored()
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
