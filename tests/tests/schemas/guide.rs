//! The examples of the language's reference are the files of one schema.

use layoutc_spec::Schema;

/// Each example starts with a comment that names its file.
pub fn schema() -> Schema {
    let page = include_str!("../../../docs-site/guide/language.md");
    let examples = page.split("```yaml").skip(1).map(|rest| rest.split("```").next().unwrap().trim_start());
    let name =
        |example: &'static str| example.lines().next().unwrap().strip_prefix("# ").expect("an example names its file");
    Schema::from_files("language.md", examples.map(|example| (name(example), example)))
}

#[test]
fn the_examples_load() {
    assert!(schema().load().unwrap().files.len() > 1);
}

#[test]
fn every_key_of_the_language_is_in_the_reference() {
    fn keys<'a>(value: &'a serde_json::Value, found: &mut Vec<&'a String>) {
        found
            .extend(value.get("properties").and_then(|keys| keys.as_object()).into_iter().flat_map(|keys| keys.keys()));
        let inner =
            value.as_object().into_iter().flat_map(|map| map.values()).chain(value.as_array().into_iter().flatten());
        inner.for_each(|inner| keys(inner, found));
    }
    let (page, json, mut found) =
        (include_str!("../../../docs-site/guide/language.md"), layoutc_spec::json_schema(), Vec::new());
    keys(json.as_value(), &mut found);
    assert!(found.len() > 100);
    found.retain(|key| {
        ![format!("`{key}`"), format!("{key}:"), format!(" {key},"), format!(" {key} }}")]
            .iter()
            .any(|form| page.contains(form))
    });
    assert!(found.is_empty(), "{found:?}");
}
