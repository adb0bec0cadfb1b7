//! Values that are written out, fitted to their use.

use super::{Resolver, words};
use crate::raw::Value;
use crate::{Code, EnumId, FieldType, Literal, Origin, Scalar, syntax};

/// The size of the largest record, and so of the largest field or element.
pub(crate) const MAX_RECORD_BYTES: u64 = 1 << 20;

/// The bytes that a string stands for: one for each character.
pub(super) fn string_bytes(text: &str) -> Option<Vec<u8>> {
    text.chars().map(|character| u8::try_from(character).ok()).collect()
}

pub(super) const BYTES_HELP: &str = r"a string gives one byte for each character: write the others as `\xE3\x81\x82`";

impl Resolver<'_> {
    /// An offset or a size within a record.
    pub(super) fn extent(&self, text: &str, at: &Origin) -> Option<u64> {
        let extent = self.count(text, at)?;
        if extent > MAX_RECORD_BYTES {
            let message = format!("a record has at most {MAX_RECORD_BYTES} bytes");
            return self.fail(Code::Limit, at, message, "describe long data as a link");
        }
        Some(extent)
    }

    /// A number of things. It may have commas between its thousands.
    pub(super) fn count(&self, text: &str, at: &Origin) -> Option<u64> {
        let grouped = text.trim().split(',').skip(1).all(|group| group.len() == 3);
        let count = syntax::integer(&text.replace(',', "")).and_then(|count| u64::try_from(count).ok());
        count.filter(|_| grouped).or_else(|| {
            let message = format!("`{text}` is not a whole number of zero or more");
            self.fail(Code::BadValue, at, message, "write it in decimal, as 26, or in hexadecimal, as 0x1A")
        })
    }

    /// An integer that fits `ty`. That of a `u64` keeps its bits.
    pub(super) fn integer(&self, value: &Value, ty: Scalar, at: &Origin) -> Option<i64> {
        let number = match value {
            Value::Int(number) => Some(*number),
            Value::Text(text) => syntax::integer(text),
            _ => None,
        };
        let Some(number) = number.filter(|_| !ty.is_float()) else {
            return self.fail(Code::BadValue, at, "expected an integer", "write it as 26 or as 0x1A");
        };
        let range = ty.range();
        if !range.contains(&number) {
            let help = format!("a {} holds {} to {}", ty.name(), range.start(), range.end());
            return self.fail(Code::BadValue, at, format!("{number} does not fit a {}", ty.name()), help);
        }
        Some(number as i64)
    }

    pub(super) fn number(&self, value: &Value, ty: Scalar, at: &Origin) -> Option<Literal> {
        let float = match value {
            _ if !ty.is_float() => return self.integer(value, ty, at).map(Literal::Int),
            Value::Int(number) => *number as f64,
            Value::Float(number) => *number,
            _ => return self.fail(Code::BadValue, at, "expected a number", "write it as 1 or as 1.5"),
        };
        let fits = match ty {
            Scalar::F16 => layoutc_runtime::F16::from_f32(float as f32).to_f32().is_finite(),
            Scalar::F32 => (float as f32).is_finite(),
            _ => float.is_finite(),
        };
        if !fits {
            return self.fail(
                Code::BadValue,
                at,
                format!("this number is not a finite {}", ty.name()),
                "use a smaller number",
            );
        }
        Some(Literal::Float(float))
    }

    /// A value of a field.
    pub(super) fn literal(&self, value: &Value, stored: Stored, at: &Origin) -> Option<Literal> {
        match (stored.ty, value, stored.names) {
            (FieldType::Scalar(_), Value::Text(name), Some(names)) if syntax::integer(name).is_none() => {
                let values = &self.enums[names.0].values;
                let found = values.iter().find(|value| value.name == words::value_name(name));
                if found.is_none() {
                    let known = values.iter().map(|value| value.name.as_str());
                    self.report.unknown(crate::diagnostic::Focus::Value, at, "value", name, known);
                }
                found.map(|value| Literal::Int(value.value))
            }
            (FieldType::Scalar(ty), ..) => self.number(value, ty, at),
            (FieldType::Bool, Value::Bool(value), _) => Some(Literal::Bool(*value)),
            (FieldType::Bool, Value::Int(value @ (0 | 1)), _) => Some(Literal::Bool(*value == 1)),
            (FieldType::Bool, ..) => self.fail(Code::BadValue, at, "expected a boolean", "write `true` or `false`"),
            (FieldType::Array(ty, lanes), Value::List(items), _) => {
                self.check_length(items.len(), lanes, "lanes", at)?;
                let lanes = items.iter().enumerate().map(|(index, item)| self.number(item, ty, &at.key(index)));
                lanes.collect::<Option<_>>().map(Literal::List)
            }
            (FieldType::Array(ty, lanes), ..) => {
                Some(Literal::List(vec![self.number(value, ty, at)?; lanes.min(stored.size) as usize]))
            }
            (FieldType::Char, Value::Int(1..) | Value::Float(_) | Value::Bool(_), _) => {
                self.fail(Code::BadValue, at, "expected characters", "put quotes around them")
            }
            (FieldType::Bytes | FieldType::Char, ..) => self.bytes(value, stored.size, at).map(Literal::Bytes),
        }
    }

    /// Bytes of any number but none.
    pub(super) fn some_bytes(&self, value: &Value, at: &Origin) -> Option<Vec<u8>> {
        let len = match value {
            Value::Text(text) => text.chars().count(),
            Value::List(items) => items.len(),
            _ => 1,
        };
        self.bytes(value, len.max(1) as u64, at)
    }

    fn bytes(&self, value: &Value, size: u64, at: &Origin) -> Option<Vec<u8>> {
        let byte = |value, at: &Origin| self.integer(value, Scalar::U8, at).map(|byte| byte as u8);
        let bytes = match value {
            Value::Text(text) => {
                string_bytes(text).or_else(|| self.fail(Code::BadValue, at, "this text is not bytes", BYTES_HELP))?
            }
            Value::List(items) => {
                items.iter().enumerate().map(|(index, item)| byte(item, &at.key(index))).collect::<Option<_>>()?
            }
            Value::Int(number @ 0x100..) => {
                let all = number.to_be_bytes().into_iter().skip_while(|byte| *byte == 0);
                let list = Vec::from_iter(all.map(|byte| format!("0x{byte:02X}"))).join(", ");
                let help = format!("list the bytes in the order of the file, as in [{list}]");
                return self.fail(Code::BadValue, at, format!("{number:#X} is more than one byte"), help);
            }
            _ => vec![byte(value, at)?; size as usize],
        };
        self.check_length(bytes.len(), size, "bytes", at).map(|()| bytes)
    }

    fn check_length(&self, given: usize, wanted: u64, unit: &str, at: &Origin) -> Option<()> {
        if given as u64 != wanted {
            let help = r#"give every byte or element; a zero byte is \0 in a string with double quotes"#;
            return self.fail(
                Code::BadValue,
                at,
                format!("this value has {given} {unit}, and the field has {wanted}"),
                help,
            );
        }
        Some(())
    }

    /// A value whose type is that of its spelling.
    pub(super) fn plain(&self, value: &Value, at: &Origin) -> Option<Literal> {
        match value {
            Value::Bool(value) => Some(Literal::Bool(*value)),
            Value::Int(number) => Some(Literal::Int(*number as i64)),
            Value::Float(_) => self.number(value, Scalar::F64, at),
            Value::Text(text) => Some(Literal::Text(text.clone())),
            Value::List(_) => self.fail(Code::BadValue, at, "expected a single value", "put lists in `tables`"),
        }
    }
}

/// What a field's values must fit.
#[derive(Clone, Copy)]
pub(super) struct Stored {
    pub ty: FieldType,
    pub size: u64,
    pub names: Option<EnumId>,
}
