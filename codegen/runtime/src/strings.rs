//! The functions of expressions that build text, or take text and bytes apart.

use crate::{Encoding, Error, ErrorKind, Result, Text, TextView, Window};

/// One text behind another.
pub fn join(first: &str, second: &str) -> Text {
    [first, second].concat().into()
}

/// -1, 0 or 1, as `a` sorts before, with or behind `b`.
pub fn compare(a: impl AsRef<[u8]>, b: impl AsRef<[u8]>) -> i64 {
    a.as_ref().cmp(b.as_ref()) as i64
}

/// The decimal digits of an integer.
pub fn decimal(number: i128) -> Text {
    number.to_string().into()
}

/// The text that some bytes spell. UTF-16 is in the byte order of the file that `place` is in.
pub fn decode<'b>(bytes: &'b [u8], encoding: Encoding, place: Window<'_>) -> TextView<'b> {
    let window = Window::file(bytes).unwrap_or_default().with_big_endian(place.root().is_big_endian());
    TextView::sized(window.with_encoding(encoding))
}

/// The integer that some digits spell. White space around them does not count.
pub fn parse(digits: &str, radix: i64) -> Result<i64> {
    let number = (2..=36).contains(&radix).then(|| i64::from_str_radix(digits.trim(), radix as u32).ok()).flatten();
    number.ok_or_else(|| {
        let shown = String::from_iter(digits.chars().take(32));
        Error::new(ErrorKind::Invalid, format_args!("{shown:?} is no integer of 64 bits in base {radix}"))
    })
}

/// As many as there are of the characters from one index up to another.
pub fn slice_text(text: &str, from: i64, to: i64) -> Text {
    String::from_iter(text.chars().take(index(to)).skip(index(from))).into()
}

/// The same of bytes.
pub fn slice_bytes(bytes: &[u8], from: i64, to: i64) -> &[u8] {
    bytes.get(index(from)..index(to).min(bytes.len())).unwrap_or_default()
}

/// The characters in reverse order.
pub fn reverse(text: &str) -> Text {
    String::from_iter(text.chars().rev()).into()
}

fn index(number: i64) -> usize {
    number.max(0).try_into().unwrap_or(usize::MAX)
}
