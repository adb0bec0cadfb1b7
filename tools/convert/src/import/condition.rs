//! What the note of a row says about the files that have that row.

use std::collections::HashMap;

use layoutc_spec::{FieldType, snake_case};

use super::order::has;
use super::quantity::number;
use crate::text::plain;

/// The type of each earlier field, by its name.
pub type Fields = HashMap<String, FieldType>;

/// Words before "if" or "in" that make a clause one about the presence of the row.
const PRESENCE: [&str; 7] = ["only", "present", "exists", "appears", "included", "added", "optional"];
/// Words that may stand among those.
const FILLERS: [&str; 6] = ["this", "field", "it", "is", "stored", "written"];
/// A condition that starts with one of these is about the row's own value.
const OWN_VALUE: [&str; 7] = ["it", "this", "set", "clear", "true", "false", "zero"];
/// Wherever one of these stands in a note, the row may be absent.
const ABSENCE: [&str; 7] =
    ["optional", "omitted", "absent", "not_present", "only_present", "present_only", "if_present"];
/// The ways to write each operator. One that contains another comes before it.
const OPERATORS: [(&str, &[&str]); 7] = [
    (">=", &[">=", "≥", " is at least "]),
    ("<=", &["<=", "≤", " is at most "]),
    ("!=", &["!=", "≠", " is not "]),
    (">", &[">", " is greater than "]),
    ("<", &["<", " is less than "]),
    ("==", &["==", "=", " equals ", " is "]),
    ("&", &["&"]),
];
/// What may follow the first version that has a row.
const ONWARD: [&str; 7] = ["+", " or later", " and later", " or higher", " and above", " and up", " onwards"];
/// Longer text is prose, and no condition.
const LONGEST_CLAUSE: usize = 200;

/// A condition in a note.
pub enum Noted {
    /// It is this expression.
    When(String),
    /// The words may be a condition, but give no expression.
    Unclear,
}

/// `None` if the notes say nothing about the presence of their row. Several conditions are unclear.
pub fn of_notes(notes: &[String], fields: &Fields) -> Option<Noted> {
    let text = Vec::from_iter(notes.iter().map(|note| plain(note).to_lowercase())).join(". ");
    let of_sentence = |sentence: &str| {
        let starts = [0].into_iter().chain(sentence.match_indices(['(', ',', ':']).map(|(index, _)| index + 1));
        let mut clauses = starts.filter(|start| *start == 0 || sentence.len() - start <= LONGEST_CLAUSE);
        clauses.find_map(|start| of_clause(sentence[start..].trim_end_matches(['.', ')']), start == 0, fields))
    };
    let mut found = text.split(". ").flat_map(|sentence| sentence.split(';')).filter_map(of_sentence);
    match (found.next(), found.next()) {
        (None, _) => ABSENCE.iter().any(|word| has(&text, word)).then_some(Noted::Unclear),
        (only, None) => only,
        _ => Some(Noted::Unclear),
    }
}

fn of_clause(clause: &str, starts_sentence: bool, fields: &Fields) -> Option<Noted> {
    let words = Vec::from_iter(clause.split_whitespace());
    let keyword = words.iter().position(|word| !PRESENCE.contains(word) && !FILLERS.contains(word))?;
    let is_about_presence = words[..keyword].iter().any(|word| PRESENCE.contains(word));
    let rest = words[keyword + 1..].join(" ");
    let (when, is_condition) = match words[keyword] {
        // "If set, the data is compressed" and "When it is clear the data is raw" give the meaning of a value.
        "if" | "when" => {
            let is_about_value = rest.contains(',') || words.get(keyword + 1).is_some_and(|it| OWN_VALUE.contains(it));
            (expression(&rest, fields), starts_sentence && !is_about_value)
        }
        "since" | "from" => (onward(&rest, true, fields), version(&rest).is_some()),
        "in" | "for" => {
            (onward(&rest, words[..keyword].contains(&"added"), fields).or_else(|| expression(&rest, fields)), false)
        }
        // "Version 2+".
        _ if ONWARD.iter().any(|end| clause.ends_with(end)) && version(&words[keyword..].join(" ")).is_some() => {
            (onward(&words[keyword..].join(" "), false, fields), true)
        }
        _ => return None,
    };
    match when {
        // In "Zero, if version < 2" the condition is not that of the row.
        Some(when) if is_about_presence || starts_sentence => Some(Noted::When(when)),
        _ => (when.is_some() || is_about_presence || is_condition).then_some(Noted::Unclear),
    }
}

/// What follows the first word of "version 2" or the letter of "v2".
fn version(text: &str) -> Option<&str> {
    let rest = ["versions", "version", "v"].iter().find_map(|word| text.strip_prefix(word))?.trim_start();
    rest.starts_with(|digit: char| digit.is_ascii_digit()).then_some(rest)
}

/// The condition for "version 2 or later". With `is_implied`, the last two words may be missing.
fn onward(text: &str, is_implied: bool, fields: &Fields) -> Option<String> {
    let rest = version(text)?;
    let first = ONWARD.iter().find_map(|end| rest.strip_suffix(end)).or(is_implied.then_some(rest))?;
    test(&format!("version >= {first}"), fields)
}

/// Tests that "and" and "or" join.
fn expression(text: &str, fields: &Fields) -> Option<String> {
    let text = text.replace(" or ", "||").replace(" and ", "&&");
    let all = |text: &str| Some(text.split("&&").map(|it| test(it, fields)).collect::<Option<Vec<_>>>()?.join(" && "));
    Some(text.split("||").map(all).collect::<Option<Vec<_>>>()?.join(" || "))
}

/// A field that is set, or one that is compared with a number or masked by it.
fn test(text: &str, fields: &Fields) -> Option<String> {
    let field = |words: &str| {
        let is_name = words.chars().all(|letter| letter.is_alphanumeric() || " _".contains(letter));
        fields.get_key_value(&snake_case(words.trim().trim_start_matches("the "))).filter(|_| is_name)
    };
    let text = text.trim();
    let text = [" is set", " is true", " is nonzero"].iter().find_map(|end| text.strip_suffix(end)).unwrap_or(text);
    let text = text.strip_suffix("!= 0").filter(|masked| masked.contains('&')).unwrap_or(text);
    if let Some((name, ty)) = field(text) {
        return if *ty == FieldType::Bool { Some(name.clone()) } else { ty.integer().map(|_| format!("{name} != 0")) };
    }
    let mut spellings = OPERATORS.iter().flat_map(|(sign, all)| all.iter().map(move |spelling| (*sign, spelling)));
    let (sign, (left, right)) = spellings.find_map(|(sign, spelling)| Some((sign, text.split_once(spelling)?)))?;
    let (name, _) = field(left).filter(|(_, ty)| matches!(ty, FieldType::Scalar(_)))?;
    let value = number(right, 10)?;
    let value = if right.contains("0x") { format!("0x{value:X}") } else { value.to_string() };
    Some(if sign == "&" { format!("({name} & {value}) != 0") } else { format!("{name} {sign} {value}") })
}
