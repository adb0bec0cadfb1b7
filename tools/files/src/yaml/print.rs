//! Prints YAML with each vector on one line and all text in quotes, neither of which serde_yaml can do.

use std::fmt::Write;

use serde_yaml::Value;

/// The characters that printed text may have. All others are escaped.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Charset {
    /// Printable ASCII, which a shell that redirects it through any code page leaves whole.
    Ascii,
    /// Every character that can be seen, and that editors and terminals take for nothing else.
    Unicode,
}

impl Charset {
    /// Whether it has a character.
    pub fn has(self, character: char) -> bool {
        match character {
            ' '..='~' => true,
            // Invisible characters, line separators, private ones, and the mark of text that could not be decoded.
            '\u{A0}' | '\u{AD}' | '\u{200B}'..='\u{200F}' | '\u{2028}'..='\u{202F}' | '\u{2060}'..='\u{206F}' => false,
            '\u{E000}'..='\u{F8FF}' | '\u{FEFF}' | '\u{FFF9}'..='\u{FFFF}' => false,
            _ => self == Self::Unicode && !character.is_control(),
        }
    }
}

/// The YAML of a map whose keys are plain words. Entries that are null are left out.
/// The result is in [`Charset::Ascii`].
pub fn print(document: &Value) -> String {
    print_in(document, Charset::Ascii)
}

/// The same as [`print()`], in any character set.
pub fn print_in(document: &Value, charset: Charset) -> String {
    let mut text = String::new();
    block(document, 0, &|text| quoted(text, charset), &mut text);
    text
}

/// The `f64` with the fewest digits that reads back as this `f32`: 0.1, and not 0.10000000149011612.
pub fn widen(number: f32) -> f64 {
    // A reader rounds the digits to an `f64` and then to an `f32`, which changes a very few numbers.
    let short = format!("{number:?}").parse().ok().filter(|&short: &f64| short as f32 == number);
    short.unwrap_or(number.into())
}

/// Writes a list or a map. The indentation of its first line is already written.
fn block(value: &Value, indent: usize, quoted: &dyn Fn(&str) -> String, text: &mut String) {
    let items = value.as_sequence().into_iter().flatten().map(|item| (None, item));
    let entries = value.as_mapping().into_iter().flatten().filter(|(_, item)| !item.is_null());
    for (nth, (key, item)) in items.chain(entries.map(|(key, item)| (key.as_str(), item))).enumerate() {
        let margin = if nth == 0 { 0 } else { indent };
        let line = one_line(item, quoted);
        let key = key.map(|key| if matches!(key, "null" | "true" | "false") { quoted(key) } else { key.into() });
        let _ = match (key, &line) {
            (Some(key), Some(line)) => writeln!(text, "{:margin$}{key}: {line}", ""),
            (None, Some(line)) => writeln!(text, "{:margin$}- {line}", ""),
            (Some(key), None) => write!(text, "{:margin$}{key}:\n{:indent$}  ", "", ""),
            (None, None) => write!(text, "{:margin$}- ", ""),
        };
        if line.is_none() {
            block(item, indent + 2, quoted, text);
        }
    }
}

/// A scalar, or a list of them, on one line.
pub(super) fn one_line(value: &Value, quoted: &dyn Fn(&str) -> String) -> Option<String> {
    Some(match value {
        Value::Sequence(items) => {
            format!("[{}]", items.iter().map(|item| one_line(item, quoted)).collect::<Option<Vec<_>>>()?.join(", "))
        }
        Value::Number(number) => match number.to_string() {
            // YAML 1.1 readers want a point before an exponent.
            digits if !digits.contains('.') => digits.replace('e', ".0e"),
            digits => digits,
        },
        Value::String(text) => quoted(text),
        Value::Bool(flag) => flag.to_string(),
        Value::Null => "null".into(),
        Value::Mapping(entries) if entries.values().all(Value::is_null) => "{}".into(),
        Value::Mapping(_) | Value::Tagged(_) => return None,
    })
}

/// Single quotes leave the backslashes of paths alone, but only double quotes have escapes.
fn quoted(text: &str, charset: Charset) -> String {
    if text.chars().all(|character| charset.has(character)) {
        return format!("'{}'", text.replace('\'', "''"));
    }
    let escaped = text.chars().map(|character| match character {
        '"' | '\\' => format!("\\{character}"),
        _ if charset.has(character) => character.into(),
        '\n' => "\\n".into(),
        ..='\u{FFFF}' => format!("\\u{:04X}", u32::from(character)),
        _ => format!("\\U{:08X}", u32::from(character)),
    });
    format!("\"{}\"", String::from_iter(escaped))
}
