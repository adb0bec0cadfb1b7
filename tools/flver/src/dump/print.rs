//! Prints YAML with each vector on one line, which serde_yaml cannot, and with no control character left raw.

use std::fmt::Write;

use serde_yaml::Value;

pub(super) fn yaml(document: &Value) -> String {
    let mut text = String::new();
    block(document, 0, &mut text);
    text
}

/// Writes a list or a map. The indentation of its first line is already written.
fn block(value: &Value, indent: usize, text: &mut String) {
    let items = value.as_sequence().into_iter().flatten().map(|item| (None, item));
    let mut entries: Vec<_> =
        items.chain(value.as_mapping().into_iter().flatten().map(|(key, item)| (key.as_str(), item))).collect();
    entries.retain(|(_, item)| !item.is_null());
    // What names an entry comes before its long parts.
    entries.sort_by_key(|&(key, _)| key == Some("gx_items"));
    for (nth, (key, item)) in entries.into_iter().enumerate() {
        let margin = if nth == 0 { 0 } else { indent };
        let _ = match (key, line(item)) {
            (Some(key), Some(line)) => writeln!(text, "{:margin$}{key}: {line}", ""),
            (None, Some(line)) => writeln!(text, "{:margin$}- {line}", ""),
            (Some(key), None) => write!(text, "{:margin$}{key}:\n{:indent$}  ", "", ""),
            (None, None) => write!(text, "{:margin$}- ", ""),
        };
        if line(item).is_none() {
            block(item, indent + 2, text);
        }
    }
}

/// A scalar, or a list of them, on one line.
fn line(value: &Value) -> Option<String> {
    Some(match value {
        Value::Sequence(items) => format!("[{}]", items.iter().map(line).collect::<Option<Vec<_>>>()?.join(", ")),
        Value::Number(number) => match number.as_f64().filter(|float| number.is_f64() && float.is_finite()) {
            Some(float) => single(float as f32),
            None => number.to_string(),
        },
        Value::String(text) => quoted(text),
        Value::Bool(flag) => flag.to_string(),
        Value::Null | Value::Mapping(_) | Value::Tagged(_) => return None,
    })
}

/// Every float of a dump has 32 bits.
fn single(number: f32) -> String {
    let short = format!("{number:?}");
    // It is read as a double, and rounding twice changes a very few numbers.
    let exact = if short.parse::<f64>().is_ok_and(|read| read as f32 == number) {
        short
    } else {
        format!("{:?}", f64::from(number))
    };
    // YAML 1.1 readers want a point before an exponent.
    if exact.contains('.') { exact } else { exact.replace('e', ".0e") }
}

/// Single quotes leave the backslashes of paths alone.
fn quoted(text: &str) -> String {
    let is_plain =
        |character: char| matches!(character, '\'' | '"' | '\\' | '\u{3000}') || character.escape_debug().len() == 1;
    if text.chars().all(is_plain) {
        return format!("'{}'", text.replace('\'', "''"));
    }
    let escaped = text.chars().map(|character| match u32::from(character) {
        _ if matches!(character, '"' | '\\') => format!("\\{character}"),
        _ if is_plain(character) => character.to_string(),
        code @ ..0x100 => format!("\\x{code:02X}"),
        code => format!("\\U{code:08X}"),
    });
    format!("\"{}\"", String::from_iter(escaped))
}
