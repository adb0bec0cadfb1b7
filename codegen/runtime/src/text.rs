//! Text that loses nothing.

use std::{borrow::Cow, fmt, ops::Deref, sync::Arc};

use encoding_rs::{SHIFT_JIS, UTF_8, UTF_16BE, UTF_16LE, mem};
use wide::{i8x16, i16x8};

use crate::{Error, ErrorKind, Plain, Result, Window};

/// How text is stored.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Hash)]
#[cfg_attr(feature = "serde", derive(serde::Serialize, serde::Deserialize), serde(rename_all = "snake_case"))]
pub enum Encoding {
    /// UTF-8, of which ASCII is a part.
    #[default]
    Utf8,
    /// UTF-16 in the file's byte order.
    Utf16,
    /// Shift-JIS.
    ShiftJis,
    /// ISO 8859-1, in which each byte is the character of that number.
    Latin1,
    /// Code page 437, of the IBM PC and of DOS.
    Cp437,
}

/// The characters of code page 437 from 0x80 on.
const CP437: [char; 128] = [
    'Ç', 'ü', 'é', 'â', 'ä', 'à', 'å', 'ç', 'ê', 'ë', 'è', 'ï', 'î', 'ì', 'Ä', 'Å', 'É', 'æ', 'Æ', 'ô', 'ö', 'ò', 'û',
    'ù', 'ÿ', 'Ö', 'Ü', '¢', '£', '¥', '₧', 'ƒ', 'á', 'í', 'ó', 'ú', 'ñ', 'Ñ', 'ª', 'º', '¿', '⌐', '¬', '½', '¼', '¡',
    '«', '»', '░', '▒', '▓', '│', '┤', '╡', '╢', '╖', '╕', '╣', '║', '╗', '╝', '╜', '╛', '┐', '└', '┴', '┬', '├', '─',
    '┼', '╞', '╟', '╚', '╔', '╩', '╦', '╠', '═', '╬', '╧', '╨', '╤', '╥', '╙', '╘', '╒', '╓', '╫', '╪', '┘', '┌', '█',
    '▄', '▌', '▐', '▀', 'α', 'ß', 'Γ', 'π', 'Σ', 'σ', 'µ', 'τ', 'Φ', 'Θ', 'Ω', 'δ', '∞', 'φ', 'ε', '∩', '≡', '±', '≥',
    '≤', '⌠', '⌡', '÷', '≈', '°', '∙', '·', '√', 'ⁿ', '²', '■', '\u{A0}',
];

impl Encoding {
    /// The size of a code unit, and so of a terminator.
    #[inline]
    #[doc(hidden)]
    pub fn unit(self) -> usize {
        if self == Self::Utf16 { 2 } else { 1 }
    }

    /// The bytes before the first zero unit.
    #[inline(always)]
    pub(crate) fn terminator(self, bytes: &[u8]) -> Option<usize> {
        if self != Self::Utf16 {
            return memchr::memchr(0, bytes);
        }
        // Most names end in the first block, so the processor seldom has to guess how long one is.
        let (blocks, rest) = bytes.as_chunks::<64>();
        for (index, block) in blocks.iter().enumerate() {
            let [a, b, c, d] = bytemuck::cast::<_, [i16x8; 4]>(*block);
            let zeros =
                |low, high| i8x16::from_i16x16_saturate(bytemuck::cast([low, high])).simd_eq(i8x16::ZERO).to_bitmask();
            let zeros = zeros(a, b) | zeros(c, d) << 16;
            if zeros != 0 {
                return Some(index * 64 + zeros.trailing_zeros() as usize * 2);
            }
        }
        rest.as_chunks().0.iter().position(|unit| *unit == [0, 0]).map(|unit| blocks.len() * 64 + unit * 2)
    }
}

/// A string in a file. It shows and compares as its characters, with U+FFFD for any that are invalid.
#[derive(Clone, Copy, Default)]
pub struct TextView<'a> {
    bytes: &'a [u8],
    encoding: Encoding,
    big_endian: bool,
}

impl<'a> TextView<'a> {
    /// The text that fills a window.
    #[doc(hidden)]
    #[inline]
    pub fn sized(window: Window<'a>) -> Self {
        Self { bytes: window.bytes(), encoding: window.encoding(), big_endian: window.is_big_endian() }
    }

    /// The text of a window that ends with its terminator.
    #[doc(hidden)]
    #[inline]
    pub fn terminated(window: Window<'a>) -> Self {
        let bytes = &window.bytes()[..window.len().saturating_sub(window.encoding().unit())];
        Self { bytes, ..Self::sized(window) }
    }

    /// The stored bytes, without a terminator.
    pub fn as_bytes(&self) -> &'a [u8] {
        self.bytes
    }

    /// Whether it has no characters.
    #[inline]
    pub fn is_empty(&self) -> bool {
        self.bytes.is_empty()
    }

    /// Its length in UTF-16 units.
    #[inline]
    pub fn len_utf16(&self) -> usize {
        match self.encoding {
            Encoding::Utf16 => self.bytes.len().div_ceil(2),
            _ => len_utf16(&self.to_str()),
        }
    }

    /// Its characters.
    pub fn to_str(&self) -> Cow<'a, str> {
        self.wide_ascii(&mut [0; 256]).map_or_else(|| self.decode().0, |ascii| ascii.to_owned().into())
    }

    /// An owned copy that writes back as the same bytes.
    pub fn to_text(&self) -> Text {
        if self.is_empty() {
            return Text::default();
        }
        if let Some(string) = self.wide_ascii(&mut [0; 256]) {
            return Text { string: string.into(), raw: None, is_special: false };
        }
        let (string, invalid) = self.decode();
        // Shift-JIS has two codes for some characters.
        let lossy = invalid || self.encoding == Encoding::ShiftJis && SHIFT_JIS.encode(&string).0 != self.bytes;
        let raw = lossy.then(|| {
            let bytes = swapped(self.bytes, self.encoding == Encoding::Utf16 && self.big_endian).into_owned();
            Arc::new(Raw { encoding: self.encoding, bytes, invalid })
        });
        Text::new(&string, raw)
    }

    /// What tells it from every other text of its file. Two links may read the same bytes in different encodings.
    pub(crate) fn identity(&self) -> (usize, usize, Encoding, bool) {
        (self.bytes.as_ptr().addr(), self.bytes.len(), self.encoding, self.big_endian)
    }

    /// Its characters with no allocation, if it is ASCII with no NUL stored as UTF-16, as most paths and names are, and fits.
    #[inline]
    fn wide_ascii<'b>(&self, buffer: &'b mut [u8]) -> Option<&'b str> {
        let (units, []) = self.bytes.as_chunks() else { return None };
        let buffer = buffer.get_mut(..units.len()).filter(|_| self.encoding == Encoding::Utf16 && !self.big_endian)?;
        let all_bits = buffer.iter_mut().zip(units).fold(0, |all_bits, (byte, unit)| {
            *byte = u16::from_le_bytes(*unit) as u8;
            all_bits | u16::from_le_bytes(*unit) | u16::from_le_bytes(*unit).wrapping_sub(1)
        });
        str::from_utf8(buffer).ok().filter(|_| all_bits < 0x80)
    }

    fn decode(&self) -> (Cow<'a, str>, bool) {
        let decoder = match (self.encoding, self.big_endian) {
            (Encoding::Utf8, _) => UTF_8,
            (Encoding::Utf16, false) => UTF_16LE,
            (Encoding::Utf16, true) => UTF_16BE,
            (Encoding::ShiftJis, _) => SHIFT_JIS,
            (Encoding::Latin1, _) => return (mem::decode_latin1(self.bytes), false),
            (Encoding::Cp437, _) => {
                let character =
                    |byte: &u8| byte.checked_sub(0x80).map_or((*byte).into(), |high| CP437[usize::from(high)]);
                return (self.bytes.iter().map(character).collect(), false);
            }
        };
        decoder.decode_without_bom_handling(self.bytes)
    }
}

/// An owned string that is cheap to share. It dereferences to `str`, and remembers stored bytes that a
/// `str` cannot hold, such as an unpaired surrogate, until it is replaced.
#[derive(Clone, Default, PartialEq, Eq, Hash)]
#[cfg_attr(feature = "serde", derive(serde::Serialize, serde::Deserialize), serde(from = "Serial", into = "Serial"))]
pub struct Text {
    string: Arc<str>,
    raw: Option<Arc<Raw>>,
    /// It has a NUL, or a character or stored bytes beyond ASCII. Most text has neither, and is quicker to write.
    is_special: bool,
}

/// Stored bytes that encoding the string would not give. UTF-16 is little-endian here.
#[derive(Clone, PartialEq, Eq, Hash)]
#[cfg_attr(feature = "serde", derive(serde::Serialize, serde::Deserialize))]
struct Raw {
    encoding: Encoding,
    bytes: Vec<u8>,
    invalid: bool,
}

impl Text {
    #[inline]
    fn new(string: &str, raw: Option<Arc<Raw>>) -> Self {
        let highest = string.bytes().fold(0, |highest, byte| byte.wrapping_sub(1).max(highest));
        Self { string: string.into(), is_special: raw.is_some() || highest >= 0x7F, raw }
    }

    /// Its characters, if they are all ASCII and none is a NUL.
    #[inline]
    pub(crate) fn as_ascii(&self) -> Option<&[u8]> {
        (!self.is_special).then(|| self.as_bytes())
    }

    /// Its characters, with U+FFFD for any that are invalid.
    #[inline]
    pub fn as_str(&self) -> &str {
        &self.string
    }

    /// Its encoding and its stored bytes, if those are not valid in it. UTF-16 is little-endian here.
    pub fn invalid_bytes(&self) -> Option<(Encoding, &[u8])> {
        self.raw.as_deref().filter(|raw| raw.invalid).map(|raw| (raw.encoding, &raw.bytes[..]))
    }

    /// Its encoding and its stored bytes, if encoding its characters would give others. UTF-16 is little-endian here.
    pub fn kept_bytes(&self) -> Option<(Encoding, &[u8])> {
        self.raw.as_deref().map(|raw| (raw.encoding, &raw.bytes[..]))
    }

    /// The text that some bytes store, valid or not. UTF-16 is little-endian here.
    pub fn from_bytes(encoding: Encoding, bytes: &[u8]) -> Self {
        TextView { bytes, encoding, big_endian: false }.to_text()
    }

    /// The same as [`as_str`](Self::as_str), so that generated code reads text alike, be it built or viewed.
    #[doc(hidden)]
    #[inline]
    pub fn to_str(&self) -> &str {
        self
    }

    /// Its length in UTF-16 units.
    #[inline]
    pub fn len_utf16(&self) -> usize {
        match self.raw.as_deref() {
            Some(Raw { encoding: Encoding::Utf16, bytes, .. }) => bytes.len().div_ceil(2),
            _ if self.is_special => len_utf16(self),
            _ => self.len(),
        }
    }

    pub(crate) fn encode(&self, encoding: Encoding, big_endian: bool) -> Result<Cow<'_, [u8]>> {
        let refuse = |why| Err(Error::new(ErrorKind::DoesNotFit, format_args!("{self:?} {why}")));
        Ok(match (self.raw.as_deref(), encoding) {
            (Some(raw), _) if raw.encoding == encoding => {
                swapped(&raw.bytes, encoding == Encoding::Utf16 && big_endian)
            }
            (Some(raw), _) if raw.invalid => {
                return refuse("has invalid characters, which only its own encoding can hold");
            }
            (_, Encoding::Utf16) => {
                let mut bytes = vec![0; 2 * len_utf16(self)];
                self.encode_utf16().zip(bytes.chunks_mut(2)).for_each(|(unit, to)| unit.write(to, big_endian));
                bytes.into()
            }
            (_, Encoding::Utf8) => self.as_bytes().into(),
            (_, Encoding::Latin1) if mem::is_str_latin1(self) => mem::encode_latin1_lossy(self),
            (_, Encoding::Latin1) => return refuse("has a character that Latin-1 lacks"),
            (_, Encoding::Cp437) => {
                let high = |character| CP437.iter().position(|known| *known == character).map(|high| 0x80 + high as u8);
                match self.chars().map(|it| if it.is_ascii() { Some(it as u8) } else { high(it) }).collect() {
                    Some(bytes) => Cow::Owned(bytes),
                    None => return refuse("has a character that code page 437 lacks"),
                }
            }
            // The encoder swaps a few characters for look-alikes, so only reading back tells.
            (_, Encoding::ShiftJis) => match SHIFT_JIS.encode(self).0 {
                bytes if SHIFT_JIS.decode_without_bom_handling(&bytes).0 == self.as_str() => bytes,
                _ => return refuse("has a character that Shift-JIS lacks"),
            },
        })
    }
}

fn len_utf16(string: &str) -> usize {
    if string.is_ascii() { string.len() } else { string.encode_utf16().count() }
}

fn swapped(bytes: &[u8], swap: bool) -> Cow<'_, [u8]> {
    if swap { bytes.chunks(2).flat_map(|unit| unit.iter().rev().copied()).collect() } else { bytes.into() }
}

impl Deref for Text {
    type Target = str;

    #[inline]
    fn deref(&self) -> &str {
        &self.string
    }
}

impl AsRef<str> for Text {
    fn as_ref(&self) -> &str {
        self
    }
}

impl From<&str> for Text {
    fn from(string: &str) -> Self {
        Self::new(string, None)
    }
}

impl From<String> for Text {
    fn from(string: String) -> Self {
        string.as_str().into()
    }
}

macro_rules! acts_as_str {
    ($($ty:ty => $as_str:ident),*) => {$(
        impl fmt::Display for $ty {
            fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
                f.pad(&self.$as_str())
            }
        }

        impl fmt::Debug for $ty {
            fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
                fmt::Debug::fmt(&self.$as_str(), f)
            }
        }

        impl PartialEq<str> for $ty {
            fn eq(&self, other: &str) -> bool {
                self.$as_str() == other
            }
        }

        impl PartialEq<&str> for $ty {
            fn eq(&self, other: &&str) -> bool {
                self == *other
            }
        }
    )*};
}

acts_as_str!(Text => as_str, TextView<'_> => to_str);

#[cfg(feature = "serde")]
#[derive(serde::Serialize, serde::Deserialize)]
#[serde(untagged)]
enum Serial {
    Plain(String),
    Raw { text: String, raw: Raw },
}

#[cfg(feature = "serde")]
impl From<Text> for Serial {
    fn from(text: Text) -> Self {
        match text.raw.as_deref() {
            None => Self::Plain(text.to_string()),
            Some(raw) => Self::Raw { text: text.to_string(), raw: raw.clone() },
        }
    }
}

#[cfg(feature = "serde")]
impl From<Serial> for Text {
    fn from(serial: Serial) -> Self {
        match serial {
            Serial::Plain(text) => text.into(),
            Serial::Raw { text, raw } => Self::new(&text, Some(raw.into())),
        }
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn utf_16_ends_at_its_first_zero_unit() {
        for unit in [[0x41, 0], [0, 0x41], [0, 0x80], [0x80, 0], [0xFF, 0xFF]] {
            for (len, after) in (0..100).flat_map(|len| [(len, 0), (len, 1), (len, 70)]) {
                let bytes = [unit.repeat(len), vec![0; 2 + after]].concat();
                assert_eq!(Encoding::Utf16.terminator(&bytes), Some(2 * len));
                assert_eq!(Encoding::Utf16.terminator(&bytes[..=2 * len]), None);
            }
        }
    }

    #[test]
    fn only_ascii_without_a_nul_is_written_the_quick_way() {
        for (string, is_quick) in [("", true), ("a\u{1}\u{7F}", true), ("a\0", false), ("a\u{80}", false)] {
            let stored = Vec::from_iter(string.encode_utf16().flat_map(u16::to_le_bytes));
            let read = TextView::sized(Window::file(&stored).unwrap().with_encoding(Encoding::Utf16)).to_text();
            assert_eq!(read, Text::from(string));
            assert_eq!(read.as_ascii().is_some(), is_quick, "{string:?}");
        }
    }
}
