use std::process::ExitCode;

use crate::terminal;

/// Print the JSON Schema that gives editors completion and hover help
#[derive(clap::Args)]
#[command(after_help = "\
Example:
  layoutc json-schema > layoutc.schema.json")]
pub struct JsonSchema {}

impl JsonSchema {
    pub fn run(self) -> anyhow::Result<ExitCode> {
        terminal::print(&text()?)?;
        Ok(ExitCode::SUCCESS)
    }
}

pub fn text() -> serde_json::Result<String> {
    serde_json::to_string_pretty(&layoutc_spec::json_schema())
}
