//! What `build.rs` and `probes.rs` recognise a schema by.

use std::hash::{DefaultHasher, Hash, Hasher};

use layoutc_spec::Schema;

/// A hash of a schema's YAML.
pub fn digest(schema: &Schema) -> u64 {
    let mut hasher = DefaultHasher::new();
    for file in schema.files().iter().filter(|file| !file.name.ends_with(".md")) {
        (&file.name, &file.text).hash(&mut hasher);
    }
    hasher.finish()
}
