//! The JSON export has a place for every key of the schema language.

use std::collections::BTreeSet;

use layoutc_convert::export;
use serde_json::{Value, json};

use crate::export::{every_format, of_the_reference, toy};

/// The types of the export that hold the keys of a type of the language, where the names differ.
const TYPES: &[(&str, &[&str])] = &[
    ("Document", &["Description"]),
    ("Field", &["Field", "Link", "Content", "Index", "Packing", "HeldFile"]),
    ("Link", &["Link", "Content", "Index", "Packing", "HeldFile"]),
    ("Case", &["Case", "Content"]),
    ("Record", &["Record", "Parameter"]),
    ("Let", &["NamedValue"]),
    ("Constant", &["NamedValue"]),
];

/// The keys that the export holds under another name. A key with no type stands for that of every type.
#[rustfmt::skip]
const RENAMED: &[(&str, &[&str])] = &[
    ("layoutc_export", &["Document.layoutc"]),
    ("enums", &["Document.bits"]),
    // What these keys say is in each record or field that they apply to.
    ("records", &["Document.files", "Document.imports", "Document.bit_order"]),
    ("fields", &["Record.extends", "Record.bit_order"]),
    ("lets", &["Record.let"]),
    ("refusals", &["Record.refuse"]),
    ("label", &["Field.field"]),
    ("role", &["Field.value"]),
    ("position", &["Link.at", "Link.from", "Link.absent", "Link.after", "Link.first", "Link.pool", "Link.in"]),
    ("extent", &["count", "size", "end", "single", "until", "in_pool"]),
("tail", &["terminator", "terminator_is", "pad_with"]),
    ("type", &["of"]),
    ("when", &["on", "is"]),
    ("empty_at_section_start", &["Link.empty"]),
    ("undescribed_is_movable", &["Layout.undescribed"]),
    ("rows", &["EncodingSet.size"]),
    ("test", &["Claim.holds", "Claim.probe", "Claim.uncheckable"]),
    ("confidence", &["games", "source"]),
];

/// A format with the keys that no other one has.
const RARE_KEYS: &str = "
layoutc: 1
name: rare
root: file_start
records:
  file_start:
    fields:
      - { offset: 0, size: 1, type: u8, field: kind, confidence: inferred }
      - { offset: 1, size: 4, type: u32, field: length, confidence: inferred }
    links:
      body:
        size: rest
        of: bytes
        codec: zlib
        decoded_size: length
        holds: rare
        chunks: { when: kind == 1, of: chunk, size: 256, stored_size: stored, decoded_size: decoded }
  chunk:
    fields:
      - { offset: 0, size: 2, type: u16, field: stored, confidence: inferred }
      - { offset: 2, size: 2, type: u16, field: decoded, confidence: inferred }
";

fn exported(format: &layoutc_spec::Format) -> [Value; 2] {
    let converted = export::json(format, None);
    [0, 1].map(|index| serde_json::from_str(&converted.files[index].text).unwrap())
}

/// Each key of a JSON Schema, after the name of its type. `root` names the outermost type.
fn keys(schema: &Value, root: &str) -> BTreeSet<(String, String)> {
    let types = schema["definitions"].as_object().unwrap().iter().map(|(name, own)| (name.as_str(), own));
    let keys = types.chain([(root, schema)]).flat_map(|(name, own)| {
        own["properties"].as_object().into_iter().flatten().map(move |(key, _)| (name.to_owned(), key.clone()))
    });
    keys.collect()
}

#[test]
fn each_key_of_the_language_has_a_key_in_the_export() {
    let ours = keys(&exported(&toy())[1], "Description");
    let language = keys(layoutc_spec::json_schema().as_value(), "Document");
    assert!(language.contains(&("Link".into(), "chunks".into())));
    let is_carried = |(ty, key): &&(String, String)| {
        let is_this = |old: &&str| old == key || *old == format!("{ty}.{key}");
        let renamed = RENAMED.iter().filter(|(_, old)| old.iter().any(is_this)).map(|(new, _)| *new);
        let same = [if ["EnumValue", "Mask"].contains(&&**ty) { "NamedValue" } else { ty }];
        let types = TYPES.iter().find(|(name, _)| name == ty).map_or(&same[..], |(_, types)| types);
        let key = if key == "mask" { "value" } else { key };
        renamed.chain([key]).any(|key| types.iter().any(|ty| ours.contains(&(ty.to_string(), key.into()))))
    };
    let missing = Vec::from_iter(language.iter().filter(|key| !is_carried(key)));
    assert!(missing.is_empty(), "add these keys to the export: {missing:?}");
}

/// Adds each key that has a value other than null, `false` or an empty one. `ty` is the JSON Schema of `value`.
fn filled(schema: &Value, name: &str, ty: &Value, value: &Value, found: &mut BTreeSet<(String, String)>) {
    if let Some(name) = ty["$ref"].as_str().and_then(|path| path.rsplit('/').next()) {
        return filled(schema, name, &schema["definitions"][name], value, found);
    }
    for choice in ["allOf", "anyOf", "oneOf"].iter().filter_map(|key| ty[key].as_array()).flatten() {
        filled(schema, name, choice, value, found);
    }
    value.as_array().into_iter().flatten().for_each(|item| filled(schema, name, &ty["items"], item, found));
    for (key, own) in value.as_object().into_iter().flatten() {
        if ![json!(null), json!(false), json!(""), json!([]), json!({})].contains(own) {
            found.insert((name.into(), key.clone()));
            filled(schema, name, ty["properties"].get(key).unwrap_or(&ty["additionalProperties"]), own, found);
        }
    }
}

#[test]
fn each_key_of_the_export_is_filled_for_some_format() {
    let [_, schema] = exported(&toy());
    let mut found = BTreeSet::new();
    for format in every_format().into_iter().chain([layoutc_spec::load_str(RARE_KEYS).unwrap()]) {
        let description = serde_json::to_value(export::Description::new(&format, None)).unwrap();
        filled(&schema, "Description", &schema, &description, &mut found);
    }
    let mut empty = &keys(&schema, "Description") - &found;
    empty.retain(|(ty, key)| ty != "Verdict" && key != "verdicts");
    assert_eq!(empty, BTreeSet::new());
}

#[test]
fn packing_and_computed_tables_name_their_fields() {
    let records = export::Description::new(&of_the_reference(), None).records;
    let links = records.into_iter().flat_map(|record| record.links);
    let links = Vec::from_iter(links.map(|link| serde_json::to_value(link).unwrap()));
    let with = |pointer: &str| {
        Vec::from_iter(links.iter().filter_map(|link| link.pointer(pointer)).filter(|own| !own.is_null()).cloned())
    };
    let chunks = json!({ "when": null, "of": "band", "size": 0x10000, "align": 4, "offset": null, "stored_size": "length", "decoded_size": null, "is_compressed": "deflated" });
    assert_eq!(with("/packing/chunks"), [chunks]);
    assert_eq!(with("/packing/xor"), [json!("[90]")]);
    assert_eq!(with("/packing/rewrite"), [json!({ "use": "zlib", "set": { "method": 1 } })]);
    let cells = [
        json!({ "start": "first", "length": "count" }),
        json!({ "hash": "text_hash(it.name, 31)", "layer": "position" }),
    ];
    assert_eq!(with("/computed/value/set"), cells);
}

#[test]
fn json_has_the_fields_their_levels_and_the_claims() {
    let [document, schema] = exported(&toy());
    assert_eq!(document["layoutc_export"], 1);
    let mask = &document["records"][0]["fields"][1];
    assert_eq!([&mask["offset"], &mask["size"], &mask["type"]], [&json!(4), &json!(8), &json!("u64")]);
    assert_eq!(mask["role"], json!({ "kind": "constant", "value": u64::MAX }));
    let levels = json!({ "level": "sourced", "games": { "one": "proven", "two": "sourced" }, "sources": ["notes"] });
    assert_eq!(mask["confidence"], levels);
    let at = json!({ "kind": "at", "value": { "field": "data_offset", "from": "file", "scale": 1, "absent": null } });
    assert_eq!(document["records"][1]["links"][1]["position"], at);
    assert_eq!(document["claims"][0]["published"], json!({ "one": { "holds": 1500, "of": 1500 } }));
    let keys = |value: &Value| Vec::from_iter(value.as_object().unwrap().keys().cloned());
    assert_eq!(keys(&schema["properties"]), keys(&document));
}
