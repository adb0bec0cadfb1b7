//! Values and users' text, as messages show them.

use std::fmt;

/// A stored value, as a message shows it.
#[derive(Clone, Copy, Debug)]
pub enum Found<'a> {
    /// An integer.
    Int(i64),
    /// A `u64`.
    Unsigned(u64),
    /// Characters.
    Chars(&'a [u8]),
    /// Anything else, as it is stored.
    Bytes(&'a [u8]),
}

impl fmt::Display for Found<'_> {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        const SHOWN: usize = 64;
        match *self {
            Self::Int(value @ 0x10000..) => write!(f, "{value:#X}"),
            Self::Int(value) => write!(f, "{value}"),
            Self::Unsigned(value @ 0x10000..) => write!(f, "{value:#X}"),
            Self::Unsigned(value) => write!(f, "{value}"),
            Self::Chars(bytes) => write!(f, "\"{}\"", bytes.escape_ascii()),
            Self::Bytes(bytes) => {
                let shown: Vec<_> = bytes.iter().take(SHOWN).map(|byte| format!("{byte:02X}")).collect();
                write!(f, "[{}{}]", shown.join(" "), if bytes.len() > SHOWN { " …" } else { "" })
            }
        }
    }
}

/// Shows a number with commas between its thousands.
#[derive(Clone, Copy, Debug)]
pub struct Grouped(pub u64);

impl fmt::Display for Grouped {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        match self.0 {
            small @ ..1000 => f.pad(&small.to_string()),
            large => f.pad(&format!("{},{:03}", Self(large / 1000), large % 1000)),
        }
    }
}

/// Whether a terminal would obey a character: a control, or one that turns the direction of what follows it.
pub fn is_control(character: char) -> bool {
    character.is_control() || matches!(character, '\u{202A}'..='\u{202E}' | '\u{2066}'..='\u{2069}')
}

/// Text on one line, with nothing in it that a terminal would obey.
pub fn printable(text: &str) -> String {
    let shown = |character: char| match character {
        '\t' => character,
        '\0'..' ' => char::from_u32(0x2400 + u32::from(character)).expect("Unicode has a picture of each"),
        _ if is_control(character) => char::REPLACEMENT_CHARACTER,
        _ => character,
    };
    text.chars().map(shown).collect()
}
