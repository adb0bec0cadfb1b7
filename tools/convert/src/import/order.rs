//! What the words of a page say about the order of bytes and bits.

use layoutc_spec::snake_case;

/// A sentence with one of these words names an order for some of the data, or for some files only.
const RESTRICTING_WORDS: [&str; 8] = ["never", "not", "when", "if", "first", "whose", "only", "flag"];

/// What some text says about the byte order.
#[derive(Clone, Copy, PartialEq, Eq)]
pub enum Statement {
    Little,
    Big,
    /// It names both orders, or big-endian with a restriction.
    Unclear,
}

/// Whether some text has these words, which are in snake case.
fn has(text: &str, words: &str) -> bool {
    format!("_{}_", snake_case(text)).contains(&format!("_{words}_"))
}

/// `None` if the text names no byte order.
pub fn of_bytes(text: &str) -> Option<Statement> {
    let big: Vec<_> = text.split(['.', ';']).filter(|sentence| has(sentence, "big_endian")).collect();
    let is_little = has(text, "little_endian");
    let is_restricted = |sentence: &&str| RESTRICTING_WORDS.iter().any(|word| has(sentence, word));
    match big.is_empty() {
        true => is_little.then_some(Statement::Little),
        false if is_little || big.iter().all(is_restricted) => Some(Statement::Unclear),
        false => Some(Statement::Big),
    }
}

/// The `byte_order` of a row, if a clause of its note is nothing but the name of one.
pub fn of_row(note: &str) -> Option<&'static str> {
    note.split(['.', ',', ';', '(', ')']).find_map(|clause| match &*snake_case(clause) {
        "big_endian" | "endian_big" | "endianness_big" | "byte_order_big" => Some("big"),
        "little_endian" | "endian_little" | "endianness_little" | "byte_order_little" => Some("little"),
        _ => None,
    })
}

/// The `bit_order` that some text names, if it names just one.
pub fn of_bits(text: &str) -> Option<&'static str> {
    let has_any = |phrases: [&str; 3]| phrases.iter().any(|words| has(text, words));
    let is_high = has_any(["start_at_the_highest_bit", "msb_first", "most_significant_bit_first"]);
    let is_low = has_any(["start_at_the_lowest_bit", "lsb_first", "least_significant_bit_first"]);
    (is_high != is_low).then_some(if is_high { "high_first" } else { "low_first" })
}
