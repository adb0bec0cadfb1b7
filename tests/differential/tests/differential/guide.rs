//! The examples of the language's reference are the files of a schema, and of another that imports it.

use layoutc_spec::Schema;

const PAGE: &str = include_str!("../../../../docs-site/guide/language.md");

/// The name and the text of each example. It starts with a comment that names its file.
fn examples() -> impl Iterator<Item = (&'static str, &'static str)> {
    let texts = PAGE.split("```yaml").skip(1).map(|rest| rest.split("```").next().unwrap().trim_start());
    texts.map(|text| (text.lines().next().unwrap().strip_prefix("# ").expect("an example names its file"), text))
}

/// The format that most examples belong to.
pub fn schema() -> Schema {
    Schema::from_files("language.md", examples().filter(|(name, _)| !name.contains('/')))
}

#[test]
fn the_examples_load() {
    assert!(schema().load().unwrap().files.len() > 1);
    let stencil = examples().filter_map(|(name, text)| Some((name.strip_prefix("stencil/")?, text)));
    Schema::from_files("language.md", stencil).importing(|_| Some(schema())).load().unwrap();
}

#[test]
fn every_key_of_the_language_has_an_example_in_the_reference() {
    fn keys<'a>(value: &'a serde_json::Value, found: &mut Vec<&'a String>) {
        found
            .extend(value.get("properties").and_then(|keys| keys.as_object()).into_iter().flat_map(|keys| keys.keys()));
        let inner =
            value.as_object().into_iter().flat_map(|map| map.values()).chain(value.as_array().into_iter().flatten());
        inner.for_each(|inner| keys(inner, found));
    }
    let json = layoutc_spec::json_schema();
    let mut found = Vec::new();
    keys(json.as_value(), &mut found);
    assert!(found.len() > 100);
    let written = Vec::from_iter(examples().flat_map(|(_, text)| text.split_whitespace()));
    found.retain(|key| !written.contains(&format!("{key}:").as_str()));
    assert!(found.is_empty(), "{found:?}");
}
