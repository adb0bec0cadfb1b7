//! Offsets and sizes as people write them: `0x10`, `10h`, `4 bytes`, `8 × count`, `19+8n`.

use std::collections::{BTreeMap, HashMap};

use layoutc_spec::snake_case;

/// The name of each earlier integer field, by the words that may stand for it.
pub type Fields = HashMap<String, String>;

/// A whole number. With no prefix or suffix it is in `radix`.
pub fn number(text: &str, radix: u32) -> Option<u64> {
    let text = text.trim().to_ascii_lowercase();
    let text = text.strip_prefix('+').unwrap_or(&text);
    let text = ["bytes", "byte", " b"].iter().find_map(|unit| text.strip_suffix(unit)).unwrap_or(text).trim();
    let is_grouped = text.split(',').skip(1).all(|group| group.len() == 3);
    let (digits, radix) = match text.strip_prefix("0x").or(text.strip_prefix('$')).or(text.strip_suffix('h')) {
        Some(digits) => (digits, 16),
        None => (text, radix),
    };
    u64::from_str_radix(&digits.replace(',', ""), radix).ok().filter(|_| is_grouped)
}

/// Puts `0x` before a bare hexadecimal number.
pub fn mark_hexadecimal(cell: &mut String) {
    if u64::from_str_radix(cell, 16).is_ok() {
        cell.insert_str(0, "0x");
    }
}

/// An offset, and its end if it is a range such as `0x04–0x07`.
pub fn offset(text: &str, radix: u32) -> Option<(u64, Option<u64>)> {
    if let Some((first, last)) = ["-", "–", "—", "…", "...", "..", " to "].iter().find_map(|mark| text.split_once(mark))
    {
        // The prefix or the suffix of `0x10-1F` and `10-1Fh` is for both numbers.
        let radix =
            if first.starts_with("0x") || first.starts_with('$') || last.ends_with(['h', 'H']) { 16 } else { radix };
        let first = number(first, radix)?;
        return Some((first, Some(number(last, radix).filter(|&last| last >= first)?)));
    }
    // `16 (0x10)` gives the same offset twice.
    let again = |(first, second): (&str, &str)| {
        number(first, radix).filter(|&first| [10, 16].iter().any(|&radix| number(second, radix) == Some(first)))
    };
    let twice = text.strip_suffix(')').and_then(|text| text.split_once('(')).and_then(again);
    Some((twice.or(number(text, radix))?, None))
}

/// Any other arithmetic on numbers and fields, such as `11 × (count - 1)`, in the schema language.
pub fn arithmetic(text: &str, fields: &Fields) -> Option<String> {
    const OPERATORS: [char; 6] = ['+', '-', '*', '/', '(', ')'];
    let mut words = Vec::new();
    let mut has_field = false;
    for part in text.replace(['×', '·'], "*").replace('−', "-").split_inclusive(OPERATORS) {
        let (operand, operator) = part.split_at(part.len() - usize::from(part.ends_with(OPERATORS)));
        if let Some(number) = number(operand, 10) {
            words.push(number.to_string());
        } else if !operand.trim().is_empty() {
            words.push(field(operand, fields)?.clone());
            has_field = true;
        }
        words.push(operator.into());
    }
    words.retain(|word| !word.is_empty());
    has_field.then(|| words.join(" ").replace("( ", "(").replace(" )", ")"))
}

/// The field that some words name. Words with an operator among them name none, or `count - 1` would be `count_1`.
fn field<'f>(words: &str, fields: &'f Fields) -> Option<&'f String> {
    let is_plain = |letter: char| letter.is_alphanumeric() || " _-'".contains(letter);
    let has_minus =
        words.split('-').skip(1).any(|after| !after.starts_with(char::is_alphabetic)) || words.starts_with('-');
    fields.get(&snake_case(words)).filter(|_| words.chars().all(is_plain) && !has_minus)
}

/// A number of bytes plus some multiples of fields.
#[derive(Clone, Debug, Default, PartialEq, Eq)]
pub struct Sum {
    pub constant: u64,
    pub multiples: BTreeMap<String, u64>,
}

impl Sum {
    pub fn of(constant: u64) -> Self {
        Self { constant, multiples: BTreeMap::new() }
    }

    pub fn parse(text: &str, fields: &Fields) -> Option<Self> {
        text.split('+').try_fold(Self::default(), |sum, term| sum.plus(&Self::product(term, fields)?))
    }

    /// Numbers and at most one field, multiplied.
    fn product(term: &str, fields: &Fields) -> Option<Self> {
        let mut scale: u64 = 1;
        let mut name = None;
        for factor in term.split(['×', '·', '*']).flat_map(|factor| factor.split(" x ")).map(str::trim) {
            let (digits, label) = factor.split_at(factor.find(|digit: char| !digit.is_ascii_digit()).unwrap_or(0));
            let (times, found) = match (number(factor, 10), field(factor, fields)) {
                (Some(times), _) => (times, None),
                (_, Some(found)) => (1, Some(found)),
                _ => (number(digits, 10)?, Some(field(label, fields)?)),
            };
            scale = scale.checked_mul(times)?;
            if found.is_some() && std::mem::replace(&mut name, found).is_some() {
                return None;
            }
        }
        Some(name.map_or(Self::of(scale), |name| Self { constant: 0, multiples: [(name.clone(), scale)].into() }))
    }

    pub fn plus(mut self, other: &Self) -> Option<Self> {
        self.constant = self.constant.checked_add(other.constant)?;
        for (name, scale) in &other.multiples {
            let total = self.multiples.entry(name.clone()).or_default();
            *total = total.checked_add(*scale)?;
        }
        Some(self)
    }

    pub fn times(mut self, factor: u64) -> Option<Self> {
        for part in self.multiples.values_mut().chain([&mut self.constant]) {
            *part = part.checked_mul(factor)?;
        }
        Some(self)
    }

    pub fn as_number(&self) -> Option<u64> {
        self.multiples.is_empty().then_some(self.constant)
    }

    /// The field and its factor, if that is all of it.
    pub fn as_multiple(&self) -> Option<(&str, u64)> {
        let (name, scale) = self.multiples.first_key_value()?;
        (self.constant == 0 && self.multiples.len() == 1).then_some((name, *scale))
    }

    /// The sum in the schema language.
    pub fn expression(&self) -> String {
        let term =
            |(name, scale): (&String, &u64)| if *scale == 1 { name.clone() } else { format!("{name} * {scale}") };
        let constant = (self.constant > 0 || self.multiples.is_empty()).then(|| self.constant.to_string());
        self.multiples.iter().map(term).chain(constant).collect::<Vec<_>>().join(" + ")
    }
}
