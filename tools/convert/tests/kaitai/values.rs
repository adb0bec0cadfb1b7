//! The values of a file, under the names and in the shape that Kaitai Struct gives them.

use std::cell::Cell;

use layoutc_interpreter::{Reader, RecordView, View};
use layoutc_spec::{Element, FieldType, LetId, LinkId, Position, RecordId, Role, Scalar, Shape, Type, snake_case};
use serde_json::{Map, Value, json};

/// A record as JSON. Bytes are lists of numbers, and whatever is absent is null.
pub fn record<'a>(reader: &Reader<'a>, id: RecordId, view: &RecordView<'a>) -> Value {
    let format = reader.format;
    let mut members = Map::new();
    for (field, declared) in id.fields(format).filter(|(_, field)| !matches!(field.role, Role::Link(_))) {
        let value = match (declared.ty, reader.field(field, view)) {
            _ if !reader.slot(field, view).present => Value::Null,
            (FieldType::Scalar(ty) | FieldType::Array(ty, _), value) => plain(reader, value, &Element::Scalar(ty)),
            (_, value) => plain(reader, value, &Element::Bytes),
        };
        members.insert(declared.name.clone(), value);
    }
    for (link, declared) in id.links(format).filter(|(_, link)| link.position != Position::Pool) {
        members.insert(declared.name.clone(), self::link(reader, link, view));
    }
    for (index, declared) in format[id].lets.iter().enumerate() {
        if let Some(value) = named(reader, LetId { record: id, index }, view) {
            members.insert(declared.name.clone(), value);
        }
    }
    for (parameter, declared) in id.parameters(format) {
        members.insert(declared.name.clone(), plain(reader, reader.argument(parameter, view), &Element::Bytes));
    }
    for declared in &format[id].lets {
        let flag = format!("has_{}", declared.name);
        let is_guarded =
            declared.value.text.starts_with(&format!("if {flag} then")) || !declared.value.expr.ty.is_scalar();
        if is_guarded && members.get(&flag) == Some(&json!(false)) {
            members.insert(declared.name.clone(), Value::Null);
        }
    }
    if format[id].doc.starts_with("Holds one `") { members["value"].take() } else { members.into() }
}

/// The value of a `let`. Records that one names are followed once, since they may lead back to it.
fn named<'a>(reader: &Reader<'a>, id: LetId, view: &RecordView<'a>) -> Option<Value> {
    thread_local!(static IS_FOLLOWING: Cell<bool> = const { Cell::new(false) });
    let value = reader.named(id, view).ok()?;
    let ty = &reader.format[id].value.expr.ty;
    match if let Type::List(element) = ty { element } else { ty } {
        Type::Record(record) if !IS_FOLLOWING.replace(true) => {
            let value = plain(reader, value, &Element::Record(*record));
            IS_FOLLOWING.set(false);
            Some(value)
        }
        Type::Record(_) | Type::Union(_) => None,
        _ => Some(plain(reader, value, &Element::Bytes)),
    }
}

fn link<'a>(reader: &Reader<'a>, id: LinkId, view: &RecordView<'a>) -> Value {
    let link = &reader.format[id];
    if !reader.has(id, view) {
        return Value::Null;
    }
    if link.owns.is_some() && link.element.plain_size().is_some() {
        return plain(reader, View::List(reader.indices(id, view).unwrap()), &link.element);
    }
    if link.packing.is_some() {
        return reader.packed(id, view).content().map_or_else(|error| json!(error.to_string()), |bytes| json!(*bytes));
    }
    if let Element::Union(cases) = &link.element {
        return match reader.case(id, view) {
            Some(case) if cases[case].name == "unmatched" && cases[case].shape != Shape::Rest => Value::Null,
            Some(case) => plain(reader, reader.case_content(id, case, view), &cases[case].element),
            None => json!(reader.window(id, view).raw(0, reader.window(id, view).len())),
        };
    }
    plain(reader, reader.link(id, view), &link.record(reader.format).map_or(link.element.clone(), Element::Record))
}

fn plain<'a>(reader: &Reader<'a>, value: View<'a>, element: &Element) -> Value {
    match (value, element) {
        (View::Int(bits), Element::Scalar(Scalar::U64)) => json!(bits as u64),
        (View::Int(value), _) => json!(value),
        (View::Float(value), _) => json!(value),
        (View::Bool(value), _) => json!(value),
        (View::Bytes(bytes), _) => json!(bytes),
        (text @ (View::Text(_) | View::BuiltText(_)), _) => json!(text.as_text()),
        (View::List(list), _) => list.iter().map(|item| plain(reader, item, element)).collect(),
        (View::Record(view), Element::Record(id)) => record(reader, *id, &view),
        _ => unreachable!("records and unions have their element"),
    }
}

/// The member of a record that stands for an attribute.
pub fn member<'v>(record: &'v Value, id: &str) -> Option<&'v Value> {
    let name = snake_case(id);
    record.get(&name).or(record.get(format!("{name}_value")))
}

/// Whether a value of ours is one of Kaitai Struct's. Characters may be bytes, and what has a condition may be a list
/// of none or one.
pub fn is_same(ours: &Value, theirs: &Value) -> bool {
    match (ours, theirs) {
        (Value::Number(a), Value::Number(b)) if a.is_f64() || b.is_f64() => {
            let (a, b) = (a.as_f64().unwrap(), b.as_f64().unwrap());
            (a - b).abs() <= 1e-6 * b.abs().max(1.0)
        }
        // A `let` shows the bits of a `u64`.
        (Value::Number(a), Value::Number(b)) => a == b || a.as_i64().is_some_and(|a| Some(a as u64) == b.as_u64()),
        (Value::Array(bytes), Value::String(text)) if bytes.iter().all(Value::is_number) => {
            *bytes == Vec::from_iter(text.chars().map(|character| json!(u32::from(character))))
        }
        (Value::Array(a), Value::Array(b)) if a.len() == b.len() && a.iter().zip(b).all(|(a, b)| is_same(a, b)) => true,
        (Value::Array(a), _) if a.len() == 1 => is_same(&a[0], theirs),
        (Value::Array(a), Value::Null) => a.is_empty(),
        (Value::String(a), Value::Null) => a.is_empty(),
        _ => ours == theirs,
    }
}
