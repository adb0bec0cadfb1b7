//! Compressed payloads.

mod chunks;
mod method;
mod packed;
#[cfg(feature = "zlib")]
mod zlib;

use std::cell::Cell;

pub use chunks::{ChunkField, Chunks};
pub use method::{Key, Method};
pub use packed::{Packed, Recoded};

use crate::{Error, ErrorKind};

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
    /// A deflate stream with no header and no checksum. It comes with the `zlib` feature.
    Deflate,
}

impl Codec {
    /// Its name in a schema.
    pub const fn name(self) -> &'static str {
        ["stored", "zlib", "zstd", "kraken", "deflate"][self as usize]
    }

    /// Whether content can be compressed with it.
    pub const fn can_encode(self) -> bool {
        !matches!(self, Self::Kraken)
    }

    /// No stream expands by more than this, so a larger claim is refused before memory is set aside for it.
    const fn greatest_ratio(self) -> u64 {
        [1, 1 << 11, 1 << 16, 1 << 17, 1 << 11][self as usize]
    }

    /// Decodes into the spare capacity of `out`, stopping one byte after `most`.
    #[cfg_attr(not(any(feature = "zlib", feature = "zstd")), allow(unused_variables, clippy::ptr_arg))]
    fn decode(self, stored: &[u8], exact: bool, most: u64, out: &mut Vec<u8>) -> std::io::Result<()> {
        #[cfg(any(feature = "zlib", feature = "zstd"))]
        use std::io::Read;
        match self {
            #[cfg(feature = "zlib")]
            Self::Zlib => zlib::decode(stored, most, out).map(drop),
            #[cfg(feature = "zlib")]
            Self::Deflate => flate2::bufread::DeflateDecoder::new(stored).take(most + 1).read_to_end(out).map(drop),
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

    /// A `level` that the codec does not have is taken as none, which is the codec's usual one.
    #[cfg_attr(not(any(feature = "zlib", feature = "zstd")), allow(unused_variables))]
    fn encode(self, content: Vec<u8>, level: Option<i64>) -> std::io::Result<Vec<u8>> {
        match self {
            Self::Stored => Ok(content),
            #[cfg(feature = "zlib")]
            Self::Zlib | Self::Deflate => {
                let level = level.filter(|level| (1..=9).contains(level)).unwrap_or(9);
                zlib::encode(&content, level as u32, self == Self::Zlib)
            }
            #[cfg(feature = "zstd")]
            Self::Zstd => {
                use zstd::zstd_safe::CParameter;
                let level = level.filter(|level| (1..=22).contains(level)).map(|level| level as i32);
                // A small window and no size in the frame suit the streaming decoders of games.
                let mut encoder = zstd::bulk::Compressor::new(level.unwrap_or(zstd::DEFAULT_COMPRESSION_LEVEL))?;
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
