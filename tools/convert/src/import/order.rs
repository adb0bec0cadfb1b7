//! What the words of a page say about the order of bytes and bits.

use layoutc_spec::snake_case;

/// A sentence with one of these words names an order for some of the data, or for some files only.
const RESTRICTING_WORDS: [&str; 8] = ["never", "not", "when", "if", "first", "whose", "only", "flag"];

/// The other names of each byte order, in snake case.
const OTHER_NAMES: [(&str, &str); 2] = [
    (
        "big_endian",
        "bigendian network_byte_order network_order motorola_byte_order motorola_order motorola_format \
         most_significant_byte_first high_byte_first high_order_byte_first",
    ),
    (
        "little_endian",
        "littleendian intel_byte_order intel_order intel_format least_significant_byte_first low_byte_first \
         low_order_byte_first",
    ),
];

/// After one of these words, "BE" is the verb, or part of the name of an encoding such as "UTF-16 BE".
const BEFORE_OTHER_BE: [&str; 10] = ["MUST", "SHALL", "SHOULD", "MAY", "CAN", "WILL", "NOT", "TO", "16", "32"];

/// The words that may stand around a byte order in a row's note.
const FILLERS: &str = "endian endianness byte order format stored written encoded always as in is a an it this the \
    field value number integer signed unsigned note";

/// What some text says about the byte order.
#[derive(Clone, Copy, PartialEq, Eq)]
pub enum Statement {
    Little,
    Big,
    /// It names both orders, or big-endian with a restriction.
    Unclear,
}

/// Whether some text has these words, which are in snake case.
pub fn has(text: &str, words: &str) -> bool {
    format!("_{}_", snake_case(text)).contains(&format!("_{words}_"))
}

/// Some text in snake case, with `big_endian` or `little_endian` for each name of a byte order.
fn with_usual_names(text: &str) -> String {
    let mut spelled = String::from("_");
    let mut previous = "";
    for word in text.split(|letter: char| !letter.is_alphanumeric()).filter(|word| !word.is_empty()) {
        spelled += &match word {
            _ if BEFORE_OTHER_BE.contains(&previous) => word.to_lowercase(),
            "BE" => "big_endian".into(),
            "LE" => "little_endian".into(),
            _ => word.to_lowercase(),
        };
        spelled.push('_');
        previous = word;
    }
    let names = OTHER_NAMES.iter().flat_map(|(usual, others)| others.split(' ').map(move |other| (usual, other)));
    names.fold(spelled, |text, (usual, other)| text.replace(&format!("_{other}_"), &format!("_{usual}_")))
}

/// `None` if the text names no byte order.
pub fn of_bytes(text: &str) -> Option<Statement> {
    let sentences = Vec::from_iter(text.split(['.', ';']).map(with_usual_names));
    let big = Vec::from_iter(sentences.iter().filter(|sentence| has(sentence, "big_endian")));
    let is_little = sentences.iter().any(|sentence| has(sentence, "little_endian"));
    let is_restricted = |sentence: &&String| RESTRICTING_WORDS.iter().any(|word| has(sentence, word));
    match big.is_empty() {
        true => is_little.then_some(Statement::Little),
        false if is_little || big.iter().all(is_restricted) => Some(Statement::Unclear),
        false => Some(Statement::Big),
    }
}

/// The `byte_order` of a row, if a clause of its note says nothing but that, as "Stored big-endian" does.
pub fn of_row(note: &str) -> Option<&'static str> {
    note.split(['.', ',', ';', '(', ')']).map(with_usual_names).find_map(|clause| {
        let words = clause.split('_').filter(|word| !word.is_empty());
        let is_named = ["endian", "endianness", "order"].iter().any(|word| has(&clause, word));
        let essential = Vec::from_iter(words.filter(|word| !FILLERS.split(' ').any(|filler| filler == *word)));
        ["big", "little"].into_iter().find(|order| is_named && essential == [*order])
    })
}

/// The `bit_order` that some text names, if it names just one.
pub fn of_bits(text: &str) -> Option<&'static str> {
    let has_any = |phrases: [&str; 3]| phrases.iter().any(|words| has(text, words));
    let is_high = has_any(["start_at_the_highest_bit", "msb_first", "most_significant_bit_first"]);
    let is_low = has_any(["start_at_the_lowest_bit", "lsb_first", "least_significant_bit_first"]);
    (is_high != is_low).then_some(if is_high { "high_first" } else { "low_first" })
}
