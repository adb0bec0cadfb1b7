//! How a dump spells numbers, text and bytes, both ways.

use layoutc_files::yaml::widen;
use layoutc_runtime::{Encoding, Error, ErrorKind, Grouped, Result, Text};
use layoutc_spec::{Enum, Scalar, did_you_mean};
use serde_yaml::Mapping;
use twox_hash::XxHash3_64;

use super::Yaml;
use crate::Value;

/// Sixteen hexadecimal digits that tell these bytes from others.
pub fn hash(bytes: &[u8]) -> String {
    format!("{:016x}", XxHash3_64::oneshot(bytes))
}

/// What stands for `count` of some `units`, whose bytes are these.
pub fn placeholder(count: usize, units: &str, bytes: &[u8]) -> String {
    format!("<{} {units} {}>", Grouped(count as u64), hash(bytes))
}

/// Bytes in hexadecimal.
pub fn hex(bytes: &[u8]) -> Yaml {
    let digit = |value: u8| char::from(b"0123456789ABCDEF"[usize::from(value)]);
    String::from_iter(bytes.iter().flat_map(|byte| [' ', digit(byte >> 4), digit(byte & 15)]).skip(1)).into()
}

/// The bytes that [`hex`] spells.
pub fn of_hex(yaml: &Yaml) -> Result<Vec<u8>> {
    let expected = || expected("bytes in quotes, such as '0A FF', or a placeholder as it was dumped");
    let digits = yaml.as_str().ok_or_else(expected)?.chars().filter(|character| !character.is_whitespace());
    let digits = Option::<Vec<u32>>::from_iter(digits.map(|digit| digit.to_digit(16)));
    let digits = digits.filter(|digits| digits.len() % 2 == 0).ok_or_else(expected)?;
    Ok(digits.chunks(2).map(|pair| (pair[0] * 16 + pair[1]) as u8).collect())
}

/// The key under which text that is not valid has its bytes. In the other encodings, all bytes are valid.
const INVALID_TEXT: [(&str, Encoding); 3] =
    [("invalid_utf8", Encoding::Utf8), ("invalid_utf16", Encoding::Utf16), ("invalid_shift_jis", Encoding::ShiftJis)];

/// Text, or its bytes if a string would lose some of them.
pub fn text(text: &Text) -> Yaml {
    let spelled = |(encoding, bytes)| Some((INVALID_TEXT.iter().find(|(_, known)| *known == encoding)?.0, hex(bytes)));
    match text.invalid_bytes().and_then(spelled) {
        Some((key, bytes)) => Mapping::from_iter([(key.into(), bytes)]).into(),
        None => text.as_str().into(),
    }
}

/// The text that [`text`] spells.
pub fn of_text(yaml: &Yaml) -> Result<Text> {
    let only_key = |(key, encoding)| Some((encoding, yaml.as_mapping().filter(|map| map.len() == 1)?.get(key)?));
    match INVALID_TEXT.into_iter().find_map(only_key) {
        Some((encoding, bytes)) => Ok(Text::from_bytes(encoding, &of_hex(bytes)?)),
        None => yaml.as_str().map(Text::from).ok_or_else(|| expected("text in quotes")),
    }
}

/// The bytes of a `char` field as one character each, without the zeros that fill it up.
pub fn characters(bytes: &[u8]) -> Yaml {
    String::from_iter(bytes.iter().copied().map(char::from)).trim_end_matches('\0').into()
}

/// The `len` bytes that [`characters`] spells.
pub fn of_characters(yaml: &Yaml, len: usize) -> Result<Vec<u8>> {
    let bytes = yaml.as_str().and_then(|text| text.chars().map(|it| u8::try_from(it).ok()).collect::<Option<Vec<_>>>());
    let bytes = bytes.filter(|bytes| bytes.len() <= len);
    let mut bytes = bytes.ok_or_else(|| expected(&format!("up to {len} Latin-1 characters in quotes")))?;
    bytes.resize(len, 0);
    Ok(bytes)
}

/// A float. One that is not finite is text, since JSON has no such numbers.
pub fn float(value: f64) -> Yaml {
    if value.is_finite() { value.into() } else { value.to_string().into() }
}

/// A number of a model, by its name if `names` has one for it.
pub fn number(value: &Value, names: Option<&Enum>) -> Yaml {
    match *value {
        Value::F16(value) => float(widen(value.to_f32())),
        Value::F32(value) => float(widen(value)),
        Value::F64(value) => float(value),
        Value::Int(value) => {
            let mut values = names.iter().filter(|names| !names.bits).flat_map(|names| &names.values);
            match values.find(|named| named.value == value as i64) {
                Some(named) => named.name.as_str().into(),
                None if value < 0 => (value as i64).into(),
                None => (value as u64).into(),
            }
        }
        _ => Yaml::Null,
    }
}

/// The number of a type that [`number`] spells.
pub fn of_number(yaml: &Yaml, ty: Scalar, names: Option<&Enum>) -> Result<Value> {
    let too_large = |value: &dyn std::fmt::Display| {
        Error::new(ErrorKind::DoesNotFit, format_args!("{value} does not fit in a field of type {}", ty.name()))
    };
    if ty.is_float() {
        let given = yaml.as_f64().or_else(|| yaml.as_str()?.parse().ok()).ok_or_else(|| expected("a number"))?;
        let value = Value::float(ty, given);
        let overflows = given.is_finite() && number(&value, None).is_string();
        return if overflows { Err(too_large(&format_args!("{given:e}"))) } else { Ok(value) };
    }
    if let Some((name, names)) = yaml.as_str().zip(names.filter(|names| !names.bits)) {
        let named = names.values.iter().find(|named| named.name == name).ok_or_else(|| {
            let help = did_you_mean(name, names.values.iter().map(|named| named.name.as_str()));
            Error::new(ErrorKind::Invalid, format_args!("no value is called `{name}`; {help}"))
        })?;
        return Ok(Value::integer(ty, named.value));
    }
    let value = yaml.as_i64().map(i128::from).or(yaml.as_u64().map(i128::from));
    let value = value.ok_or_else(|| expected("a whole number, with no quotes and no leading zero"))?;
    if ty.range().contains(&value) { Ok(Value::Int(value)) } else { Err(too_large(&value)) }
}

/// The error of a value of the wrong kind.
pub fn expected(what: &str) -> Error {
    Error::new(ErrorKind::Invalid, format_args!("expected {what}"))
}
