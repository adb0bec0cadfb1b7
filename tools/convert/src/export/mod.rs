//! A schema for other programs and sites.
//!
//! Both exports start from one [`Description`] of the format. JSON is that description as it is, and Markdown puts it
//! into tables and sentences.

mod describe;
mod description;
mod expression;
mod pages;
mod prose;
mod record_page;
mod sentences;

use layoutc_spec::Format;

pub use description::*;
pub use pages::markdown;

use crate::{Converted, File};

/// The name of the file with the JSON Schema.
const JSON_SCHEMA: &str = "layoutc-export.schema.json";

/// `NAME.json`, which holds the format's [`Description`], and the JSON Schema of that.
pub fn json(format: &Format, verdicts: Option<Vec<Verdict>>) -> Converted {
    let schema = schemars::generate::SchemaSettings::draft07().into_generator().into_root_schema_for::<Description>();
    let files = vec![
        json_file(format!("{}.json", format.name), &Description::new(format, verdicts)),
        json_file(JSON_SCHEMA.into(), &schema),
    ];
    Converted { name: format.name.clone(), files, notes: Vec::new() }
}

fn json_file(name: String, value: &impl serde::Serialize) -> File {
    File::new(name, serde_json::to_string_pretty(value).expect("every key is text") + "\n")
}
