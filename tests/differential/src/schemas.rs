//! Grows a schema step by step, and keeps each step that the checker accepts. The steps know little of the rules, so
//! the result is as odd as the checker allows, and every refusal on the way is a test of the checker too.

use fastrand::Rng;
use layoutc_spec::{Diagnostics, Format, MANIFEST, RecordId, Schema};
use serde_yaml::{Mapping, Value};

use crate::grammar::Expander;
use crate::{Fault, catch};

const START: &str = "{ layoutc: 1, name: random, root: top, records: { top: {} } }";

/// The files that a schema may list.
const EXTRA_FILES: [(&str, &str); 2] = [("more.yaml", "constants: {}\n"), ("page.md", "# A page\n\n{{record top}}\n")];

/// The format that a schema may import.
const IMPORTED: &str = "{ layoutc: 1, name: other, root: imported, records: { imported: { fields: [
    { offset: 0, size: 1, type: u8, field: length, confidence: observed },
    { offset: 1, size: length, type: text, field: label, confidence: observed } ] } } }";

/// The `format.yaml` of a schema.
#[derive(Clone)]
pub struct RandomSchema(pub Value);

/// A schema that the checker accepts, after it has been offered this many steps.
///
/// # Errors
/// If the checker panics.
pub fn random_schema(seed: u64, steps: usize) -> Result<RandomSchema, Fault> {
    let rng = &mut Rng::with_seed(seed);
    let mut schema = RandomSchema(serde_yaml::from_str(START).unwrap());
    let mut format = schema.load().unwrap_or_else(|errors| panic!("{errors}"));
    for step in 0..steps {
        let record = RecordId(rng.usize(..format.records.len()));
        let mut expander = Expander { rng, format: &format, record, step, names: Default::default() };
        let Some(text) = expander.expand("[$step]", 0) else { continue };
        let patches: Vec<Mapping> = serde_yaml::from_str(&text).unwrap_or_else(|error| panic!("{error} in {text}"));
        let link = expander.expand("$a", 0).unwrap_or_default();
        let mut grown = schema.clone();
        patches.into_iter().flatten().for_each(|(key, value)| grown.patch(&format[record].name, &link, key, value));
        match catch(|| grown.load()).map_err(|fault| fault.on(&grown))? {
            Ok(loaded) => (schema, format) = (grown, loaded),
            Err(errors) if std::env::var_os("LAYOUTC_REFUSALS").is_some() => println!("{text}\n{errors}"),
            Err(_) => {}
        }
    }
    Ok(schema)
}

impl RandomSchema {
    /// Checks it.
    ///
    /// # Errors
    /// Those of the checker.
    pub fn load(&self) -> Result<Format, Diagnostics> {
        self.schema().load()
    }

    /// It and the files that it lists.
    pub fn schema(&self) -> Schema {
        let text = self.to_string();
        let extra = EXTRA_FILES.into_iter().filter(|(name, _)| text.contains(name));
        let own = Schema::from_files("", [(MANIFEST, &text[..])].into_iter().chain(extra));
        own.importing(|_| Some(Schema::from_files("", [(MANIFEST, IMPORTED)])))
    }

    /// Drops keys and rows for as long as the checker accepts the rest and it still `fails`.
    pub fn shrink(&mut self, fails: impl Fn(Format) -> bool) {
        let mut has_shrunk = true;
        while std::mem::take(&mut has_shrunk) {
            let mut position = 0;
            loop {
                let mut smaller = self.clone();
                if !remove(&mut smaller.0, &mut position.clone()) {
                    break;
                }
                match catch(|| smaller.load()) {
                    Ok(Ok(format)) if fails(format.clone()) => (*self, has_shrunk) = (smaller, true),
                    _ => position += 1,
                }
            }
        }
    }

    fn patch(&mut self, record: &str, link: &str, key: Value, mut value: Value) {
        let target = match key.as_str().unwrap() {
            "format" => &mut self.0,
            "link" => &mut self.0["records"][record]["links"][link],
            "row" => {
                let mut row = serde_yaml::from_str("{ offset: next, confidence: observed }").unwrap();
                merge(&mut row, value);
                value = Value::Sequence(vec![row]);
                &mut self.0["records"][record]["fields"]
            }
            key => &mut self.0["records"][record][key],
        };
        merge(target, value);
    }
}

/// Joins mappings, and lists of rows. Anything else is replaced.
fn merge(target: &mut Value, patch: Value) {
    match (target, patch) {
        (Value::Mapping(target), Value::Mapping(patch)) => {
            patch.into_iter().for_each(|(key, value)| merge(target.entry(key).or_insert(Value::Null), value));
        }
        (Value::Sequence(rows), Value::Sequence(more)) if more.iter().all(|row| row.get("field").is_some()) => {
            rows.extend(more);
        }
        (target, patch) => *target = patch,
    }
}

/// Removes the entry that comes after `skipped` others, depth first. It passes over those that every row needs.
fn remove(value: &mut Value, skipped: &mut usize) -> bool {
    let is_next = |skipped: &mut usize| std::mem::replace(skipped, skipped.saturating_sub(1)) == 0;
    match value {
        Value::Mapping(entries) => {
            let needed = ["offset", "size", "type", "field", "confidence"];
            let is_row = entries.contains_key("field");
            let keys = entries.keys().filter(|key| !is_row || !needed.contains(&key.as_str().unwrap_or_default()));
            Vec::from_iter(keys.cloned()).into_iter().any(|key| match is_next(skipped) {
                true => entries.shift_remove(key).is_some(),
                false => remove(&mut entries[key], skipped),
            })
        }
        Value::Sequence(items) => (0..items.len()).any(|at| match is_next(skipped) {
            true => items.drain(at..=at).count() == 1,
            false => remove(&mut items[at], skipped),
        }),
        _ => false,
    }
}

/// Each row and each link has a line.
impl std::fmt::Display for RandomSchema {
    fn fmt(&self, f: &mut std::fmt::Formatter<'_>) -> std::fmt::Result {
        let json = |value: &Value| serde_json::to_string(value).unwrap();
        for (key, value) in self.0.as_mapping().unwrap().iter().filter(|(key, _)| *key != "records") {
            writeln!(f, "{}: {}", key.as_str().unwrap(), json(value))?;
        }
        writeln!(f, "records:")?;
        for (name, record) in self.0["records"].as_mapping().into_iter().flatten() {
            writeln!(f, "  {}: {{", json(name))?;
            for (key, value) in record.as_mapping().into_iter().flatten() {
                let lines = json(value).replace("{\"offset\"", "\n      {\"offset\"");
                writeln!(f, "    {}: {},", key.as_str().unwrap(), lines.replace("},\"", "},\n      \""))?;
            }
            writeln!(f, "    }}")?;
        }
        Ok(())
    }
}
