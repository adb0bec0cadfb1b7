//! One value of a model, as a line of text.

use layoutc_interpreter::container::owner;
use layoutc_interpreter::{Interpreter, Model, Numbers, Value};
use layoutc_spec::Scalar;

use crate::Result;

/// The most numbers or bytes of a value that is edited as one line.
const MOST_ITEMS: usize = 4096;

/// The value at a path, if it is one that can be typed. The writer works out counts and offsets, so those are not.
pub fn get(interpreter: &Interpreter, model: &mut Model, path: &str) -> Option<String> {
    spell(value_at(interpreter, model, path)?)
}

/// Replaces the value at a path with another of its kind.
pub fn set(interpreter: &Interpreter, model: &mut Model, path: &str, text: &str) -> Result<()> {
    let value = value_at(interpreter, model, path).ok_or("there is no such value")?;
    // Text may have a stored form that its characters do not give again.
    if spell(value).as_deref() != Some(text) {
        *value = parse(value, text)?;
    }
    Ok(())
}

/// Refuses a written file that cannot be read, or that differs from the old one but not at the path that was set.
pub fn check_written(interpreter: &Interpreter, old: &[u8], new: &[u8], path: &str) -> Result<()> {
    interpreter.read(new).map_err(|error| format!("{path}: the file would be unreadable: {error}"))?;
    let stored = |bytes: &[u8]| {
        let root = interpreter.inspect(bytes).root;
        root.with_paths(interpreter.format()).find(|(_, own)| own == path).map(|(node, _)| bytes[node.range()].to_vec())
    };
    if old != new && stored(old) == stored(new) {
        return Err(format!("{path}: it cannot be changed here").into());
    }
    Ok(())
}

fn value_at<'m>(interpreter: &Interpreter, model: &'m mut Model, path: &str) -> Option<&'m mut Value> {
    let name = path.rsplit('.').next()?;
    match owner(interpreter, &mut model.root, path)?.get_mut(interpreter.format(), name)? {
        Value::Case(_, held) => Some(held),
        value => Some(value),
    }
}

fn spell(value: &Value) -> Option<String> {
    Some(match value {
        Value::Bool(value) => value.to_string(),
        Value::Int(value) => value.to_string(),
        Value::F16(value) => value.to_f32().to_string(),
        Value::F32(value) => value.to_string(),
        Value::F64(value) => value.to_string(),
        // An input element drops line breaks.
        Value::Text(text) if !text.as_str().contains(['\r', '\n']) => text.as_str().into(),
        Value::Bytes(bytes) if bytes.len() <= MOST_ITEMS => {
            Vec::from_iter(bytes.iter().map(|byte| format!("{byte:02X}"))).join(" ")
        }
        Value::Numbers(numbers) if numbers.len() <= MOST_ITEMS => {
            Vec::from_iter(numbers.iter().filter_map(|number| spell(&number))).join(", ")
        }
        _ => return None,
    })
}

/// A value of the same kind as `old`.
fn parse(old: &Value, text: &str) -> Result<Value> {
    Ok(match old {
        Value::Bool(_) => Value::Bool(text.trim().parse().map_err(|_| "type true or false")?),
        Value::Int(_) => number(Scalar::I64, text.trim())?,
        Value::F16(_) => number(Scalar::F16, text.trim())?,
        Value::F32(_) => number(Scalar::F32, text.trim())?,
        Value::F64(_) => number(Scalar::F64, text.trim())?,
        Value::Text(_) => Value::Text(text.into()),
        Value::Bytes(_) => {
            let byte = |word| u8::from_str_radix(word, 16).map_err(|_| format!("`{word}` is not a byte, such as 7F"));
            Value::Bytes(text.split_whitespace().map(byte).collect::<std::result::Result<_, _>>()?)
        }
        Value::Numbers(old) => {
            let mut numbers = Numbers::new(old.ty());
            for (index, word) in text.split([',', ' ']).filter(|word| !word.is_empty()).enumerate() {
                // A NaN that was left alone keeps its bits.
                let kept = old.get(index).filter(|kept| spell(kept).as_deref() == Some(word));
                numbers.push(&kept.map_or_else(|| number(old.ty(), word), Ok)?)?;
            }
            Value::Numbers(numbers)
        }
        _ => return Err("it cannot be changed here".into()),
    })
}

/// A float of this type, or any integer: the writer checks that it fits.
fn number(ty: Scalar, word: &str) -> Result<Value> {
    if ty.is_float() {
        let typed: f64 = word.parse().map_err(|_| format!("`{word}` is not a number"))?;
        let value = Value::float(ty, typed);
        let overflows = typed.is_finite() && spell(&value).is_some_and(|spelled| spelled.ends_with("inf"));
        return if overflows {
            Err(format!("{word} is too large for the type {}", ty.name()).into())
        } else {
            Ok(value)
        };
    }
    let integer = word.strip_prefix("0x").map_or_else(|| word.parse(), |digits| i128::from_str_radix(digits, 16));
    Ok(Value::Int(integer.map_err(|_| format!("`{word}` is not an integer"))?))
}
