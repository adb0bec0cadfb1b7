//! The grammar of the random schemas keeps up with the language.

use std::collections::BTreeSet;

use layoutc_differential::random_schema;
use serde_json::{Value, json};

/// A key, after the first keys of its mapping, which tell that from the others.
type Key = (String, String);

/// Adds the keys that `node` of the JSON Schema allows and that `value` has. With no value, it adds them all.
fn add_keys(root: &Value, node: &Value, value: Option<&Value>, keys: &mut BTreeSet<Key>) {
    if let (Some(reference), Some(_)) = (node["$ref"].as_str(), value) {
        add_keys(root, root.pointer(&reference[1..]).unwrap(), value, keys);
    }
    for alternative in ["anyOf", "allOf", "oneOf"].iter().filter_map(|key| node[key].as_array()).flatten() {
        add_keys(root, alternative, value, keys);
    }
    let properties = node["properties"].as_object();
    for (key, inner) in properties.into_iter().flatten() {
        if value.is_none_or(|value| value.get(key).is_some()) {
            keys.insert((Vec::from_iter(properties.unwrap().keys().take(4).cloned()).join(" "), key.clone()));
            add_keys(root, inner, value.map(|value| &value[key]), keys);
        }
    }
    for inner in ["items", "additionalProperties"].iter().filter_map(|key| node.get(key)) {
        match value {
            Some(Value::Array(items)) => items.iter().for_each(|item| add_keys(root, inner, Some(item), keys)),
            Some(Value::Object(items)) => items.values().for_each(|item| add_keys(root, inner, Some(item), keys)),
            Some(_) => {}
            None => add_keys(root, inner, None, keys),
        }
    }
}

#[test]
fn every_key_of_the_language_is_in_some_random_schema() {
    let language = layoutc_spec::json_schema().to_value();
    let mut missing = BTreeSet::new();
    for node in language["definitions"].as_object().unwrap().values().chain([&language]) {
        add_keys(&language, node, None, &mut missing);
    }
    assert!(missing.len() > 150);
    for seed in 0..1000 {
        let mut used = BTreeSet::new();
        add_keys(&language, &language, Some(&json!(random_schema(seed, 3 + seed as usize % 6).unwrap().0)), &mut used);
        missing.retain(|key| !used.contains(key));
        if missing.is_empty() {
            return;
        }
    }
    panic!("grammar.txt gives no accepted schema with these keys, each after the first of its mapping: {missing:?}");
}
