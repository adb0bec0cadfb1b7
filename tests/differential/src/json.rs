//! The interpreter's models in the shape that serde gives the generated ones.

use layoutc_interpreter::{Interpreter, Model, Numbers, Record, Value};
use layoutc_spec::plan::{Content, Item, Plan, Source, Storage};
use layoutc_spec::{LinkId, RecordId, Scalar, names};
use serde_json::{Map, Value as Json, from_value, json};

/// The name of the case of a union that holds raw bytes.
const RAW_CASE: &str = "other";

/// All of a model. A float that is not finite becomes null.
pub fn of_model(plan: &Plan, model: &Model) -> Json {
    let mut json = of_record(plan, &model.root);
    json["departures"] = json!(model.departures);
    json
}

/// The values of a model, without what its `==` leaves out.
pub fn values(plan: &Plan, model: &Model) -> Json {
    fn strip(json: &mut Json) {
        match json {
            Json::Array(items) => items.iter_mut().for_each(strip),
            Json::Object(members) => {
                members.remove("kept");
                members.remove("decoded_len");
                members.values_mut().for_each(strip);
            }
            _ => {}
        }
    }
    let mut json = of_record(plan, &model.root);
    strip(&mut json);
    json
}

fn of_record(plan: &Plan, record: &Record) -> Json {
    let mut members = Map::from_iter([("kept".into(), json!(record.kept))]);
    for (id, field) in record.kind.fields(&plan.format).filter(|(id, _)| matches!(plan[*id].source, Source::Stored(_)))
    {
        members.insert(names::member(&field.name), of_value(plan, &record.fields[id.index]));
    }
    for (id, _) in record.kind.links(&plan.format).filter(|(id, _)| plan[*id].is_in_model()) {
        let json = match (&plan[id].content, &record.links[id.index]) {
            (Content::Union(..), Value::Case(case, value)) => {
                json!({ case_name(plan, id, *case): of_value(plan, value) })
            }
            (Content::Union(..), Value::Bytes(raw)) => json!({ RAW_CASE: raw }),
            (_, value) => of_value(plan, value),
        };
        members.insert(names::model_link(&plan.format, id), json);
    }
    members.into()
}

/// Serde's `snake_case` of the variant.
fn case_name(plan: &Plan, link: LinkId, case: usize) -> String {
    let mut name = String::new();
    for (at, letter) in names::type_name(&plan[link].content.cases()[case].name).char_indices() {
        name.extend((at > 0 && letter.is_uppercase()).then_some('_'));
        name.push(letter.to_ascii_lowercase());
    }
    name
}

fn of_value(plan: &Plan, value: &Value) -> Json {
    match value {
        Value::None => Json::Null,
        Value::Bool(flag) => json!(flag),
        Value::Int(number) => json!(number),
        Value::F16(number) => json!(number),
        Value::F32(number) => json!(number),
        Value::F64(number) => json!(number),
        Value::Bytes(bytes) => json!(bytes),
        Value::Packed(packed) => json!(packed),
        Value::Text(text) => json!(text),
        Value::Numbers(numbers) => numbers.iter().map(|number| of_value(plan, &number)).collect(),
        Value::List(items) => items.iter().map(|item| of_value(plan, item)).collect(),
        Value::Record(record) => of_record(plan, record),
        Value::Case(..) => unreachable!("only a link holds a union"),
    }
}

/// The inverse of [`of_model`]. Whatever is left out has its default value.
pub fn to_model(interpreter: &Interpreter, json: &Json) -> Model {
    let departures = from_value(json["departures"].clone()).unwrap_or_default();
    Model { root: to_record(interpreter, interpreter.format().root, json), departures }
}

fn to_record(interpreter: &Interpreter, kind: RecordId, json: &Json) -> Record {
    let plan = interpreter.plan();
    let mut record = interpreter.default_record(kind).clone();
    record.kept = from_value(json["kept"].clone()).unwrap();
    for (id, field) in kind.fields(&plan.format) {
        let Some(json) = json.get(names::member(&field.name)) else { continue };
        record.fields[id.index] = match (&plan[id].source, &plan[id].storage) {
            (Source::Link(_), _) => continue,
            (_, Storage::Bytes(_)) => Value::Bytes(from_value(json.clone()).unwrap()),
            (_, Storage::Array(ty, _)) => to_numbers(*ty, json),
            (
                _,
                Storage::Number(ty) | Storage::Narrow(ty, _) | Storage::Bits { ty, .. } | Storage::Varint { ty, .. },
            ) => to_number(*ty, json),
        };
    }
    for (id, _) in kind.links(&plan.format) {
        if let Some(json) = json.get(names::model_link(&plan.format, id)) {
            record.links[id.index] = to_content(interpreter, id, &plan[id].content, json);
        }
    }
    record
}

fn to_content(interpreter: &Interpreter, link: LinkId, content: &Content, json: &Json) -> Value {
    let record = |json: &Json| Value::Record(to_record(interpreter, content.held().unwrap().record, json).into());
    let items = || json.as_array().unwrap().iter();
    match content {
        _ if json.is_null() => Value::None,
        Content::Bytes(_) => Value::Bytes(from_value(json.clone()).unwrap()),
        Content::Packed(..) => Value::Packed(from_value(json.clone()).unwrap()),
        Content::Text(..) => Value::Text(from_value(json.clone()).unwrap()),
        Content::Pooled(_) => to_number(Scalar::U64, json),
        Content::One(Item::Number(ty) | Item::Narrow(ty, _)) => to_number(*ty, json),
        Content::One(Item::Array(ty, _)) | Content::List(Item::Number(ty) | Item::Narrow(ty, _), _) => {
            to_numbers(*ty, json)
        }
        Content::List(Item::Array(ty, _), _) => Value::List(items().map(|item| to_numbers(*ty, item)).collect()),
        Content::Union(_, cases) => {
            let (name, json) = json.as_object().unwrap().iter().next().unwrap();
            match (0..cases.len()).find(|case| case_name(interpreter.plan(), link, *case) == *name) {
                Some(case) => Value::Case(case, to_content(interpreter, link, &cases[case].content, json).into()),
                None => Value::Bytes(from_value(json.clone()).unwrap()),
            }
        }
        _ if content.single().is_some() => record(json),
        _ => Value::List(items().map(record).collect()),
    }
}

fn to_number(ty: Scalar, json: &Json) -> Value {
    match json {
        Json::Bool(flag) => Value::Bool(*flag),
        _ if ty.is_float() => Value::float(ty, json.as_f64().unwrap()),
        _ => Value::Int(json.as_number().and_then(|number| number.as_i128()).unwrap()),
    }
}

fn to_numbers(ty: Scalar, json: &Json) -> Value {
    let mut numbers = Numbers::new(ty);
    json.as_array().unwrap().iter().for_each(|lane| numbers.push(&to_number(ty, lane)).unwrap());
    Value::Numbers(numbers)
}

/// The first place where two values differ, with both.
pub fn difference(left: &Json, right: &Json) -> Option<String> {
    let inner = match (left, right) {
        _ if left == right => return None,
        (Json::Object(left), Json::Object(right)) => {
            left.iter().find_map(|(name, left)| Some(format!("/{name}{}", difference(left, right.get(name)?)?)))
        }
        (Json::Array(left), Json::Array(right)) if left.len() == right.len() => {
            (0..left.len()).find_map(|at| Some(format!("/{at}{}", difference(&left[at], &right[at])?)))
        }
        _ => None,
    };
    inner.or_else(|| Some(format!(" is {left} and then {right}")))
}
