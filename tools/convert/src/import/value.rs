//! The constant that a row gives for its field.

use layoutc_spec::{FieldType, Scalar};

use super::quantity::number;
use crate::yaml::Yaml;

/// The value for a field of this type and size. `None` if the text is prose, or does not fit.
pub fn parse(text: &str, ty: FieldType, size: u64) -> Option<Yaml> {
    match ty {
        FieldType::Scalar(scalar) => scalar_value(text, scalar),
        FieldType::Bool => match text {
            "1" | "true" => Some(true.into()),
            "0" | "false" => Some(false.into()),
            _ => None,
        },
        FieldType::Array(..) if text == "0" => Some(0.into()),
        FieldType::Array(scalar, lanes) => {
            let values =
                text.trim_matches(['[', ']', '(', ')']).split(',').map(|lane| scalar_value(lane.trim(), scalar));
            values.collect::<Option<Vec<_>>>().filter(|values| values.len() as u64 == lanes).map(Yaml::List)
        }
        FieldType::Bytes | FieldType::Char if text == "0" && (size > 1 || ty == FieldType::Bytes) => Some(0.into()),
        FieldType::Bytes | FieldType::Char => {
            let fits = |bytes: &Vec<u8>| bytes.len() as u64 == size;
            if let Some(bytes) = hex_pairs(text).filter(fits) {
                return Some(Yaml::List(bytes.into_iter().map(|byte| Yaml::Hex(byte.into())).collect()));
            }
            // A number for some bytes leaves their order open.
            let is_number = text.starts_with("0x") || ty == FieldType::Bytes && number(text, 10).is_some();
            let bytes = characters(text).filter(fits).filter(|_| !is_number)?;
            Some(bytes.into_iter().map(char::from).collect::<String>().into())
        }
    }
}

/// The bytes that end some text, as a string.
pub fn terminator(text: &str) -> String {
    hex_pairs(text)
        .or_else(|| characters(text))
        .map_or(text.into(), |bytes| bytes.into_iter().map(char::from).collect())
}

fn scalar_value(text: &str, scalar: Scalar) -> Option<Yaml> {
    let text = text.replace('−', "-");
    if scalar.is_float() {
        return text.parse().ok().filter(|value: &f64| value.is_finite()).map(Yaml::Float);
    }
    let value = match text.strip_prefix('-') {
        Some(digits) => -i128::from(number(digits, 10)?),
        None => number(&text, 10)?.into(),
    };
    let spelled = if text.starts_with("0x") { Yaml::Hex(value as u64) } else { Yaml::Int(value) };
    scalar.range().contains(&value).then_some(spelled)
}

/// Bytes that are written as `89 50 4E 47`.
fn hex_pairs(text: &str) -> Option<Vec<u8>> {
    let pairs = text.split([' ', ',']).filter(|pair| !pair.is_empty()).map(|pair| pair.trim_start_matches("0x"));
    pairs.map(|pair| u8::from_str_radix(pair, 16).ok().filter(|_| pair.len() == 2)).collect()
}

/// Bytes that are written as a string of C, with or without its quotes.
fn characters(text: &str) -> Option<Vec<u8>> {
    let unquoted = ['"', '\''].iter().find_map(|&quote| text.strip_prefix(quote)?.strip_suffix(quote));
    let mut letters = unquoted.unwrap_or(text).chars();
    let mut bytes = Vec::new();
    while let Some(letter) = letters.next() {
        bytes.push(match letter {
            '\\' => match letters.next()? {
                '0' => 0,
                'n' => b'\n',
                'r' => b'\r',
                't' => b'\t',
                'x' => u8::from_str_radix(&String::from_iter([letters.next()?, letters.next()?]), 16).ok()?,
                quoted @ ('\\' | '"' | '\'') => quoted as u8,
                _ => return None,
            },
            _ => u8::try_from(letter).ok().filter(u8::is_ascii)?,
        });
    }
    Some(bytes)
}
