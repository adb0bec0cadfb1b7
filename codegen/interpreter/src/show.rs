//! Values as short text.

use layoutc_spec::Literal;
pub use layoutc_spec::printable;
pub use layoutc_spec::prose::thousands;

/// The most bytes that are shown of one value.
const SHOWN_BYTES: usize = 16;

/// Bytes as quoted characters if they read as such, and otherwise in hexadecimal.
pub fn show_bytes(bytes: &[u8]) -> String {
    let shown = &bytes[..bytes.len().min(SHOWN_BYTES)];
    let more = if shown.len() < bytes.len() { " …" } else { "" };
    let letters = shown.iter().take_while(|byte| (b' '..=b'~').contains(byte)).count();
    if letters > 0 && shown[letters..].iter().all(|byte| *byte == 0) {
        format!("{:?}{more}", String::from_utf8_lossy(shown))
    } else if bytes.len() > 4 && bytes.iter().all(|byte| *byte == 0) {
        format!("{} zero bytes", bytes.len())
    } else {
        shown.iter().map(|byte| format!("{byte:02X}")).collect::<Vec<_>>().join(" ") + more
    }
}

/// An integer; a large one in hexadecimal too.
pub(crate) fn show_int(value: i128) -> String {
    if value > 0xFFFF { format!("{value} ({value:#X})") } else { value.to_string() }
}

/// A float as an `f32`, if it is one. Its digits are then those that a person would have typed.
pub fn as_single(value: f64) -> Option<f32> {
    Some(value as f32).filter(|single| f64::from(*single) == value)
}

/// A float, in the fewest digits that tell it from others of its type.
pub fn show_float(value: f64) -> String {
    as_single(value).map_or_else(|| format!("{value:?}"), |single| format!("{single:?}"))
}

/// A value that a schema writes out.
pub fn show_literal(literal: &Literal) -> String {
    match literal {
        Literal::Int(value) => layoutc_runtime::Found::Int(*value).to_string(),
        Literal::Float(_) | Literal::Bool(_) => layoutc_spec::prose::spell(literal),
        Literal::Bytes(bytes) => show_bytes(bytes),
        Literal::Text(text) => format!("{text:?}"),
        Literal::List(items) => format!("[{}]", items.iter().map(show_literal).collect::<Vec<_>>().join(", ")),
    }
}

/// A count with its noun, which takes an `s` in the plural.
pub fn counted(count: u64, noun: &str) -> String {
    format!("{} {noun}{}", thousands(count), if count == 1 { "" } else { "s" })
}

/// A path with one more step.
pub fn join_path(path: &str, step: &str) -> String {
    [path, step].join(if path.is_empty() || step.is_empty() { "" } else { "." })
}
