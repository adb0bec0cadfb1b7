use std::process::ExitCode;

use crate::schemas::Schemas;
use crate::terminal;

/// Check the schemas, and report every error
#[derive(clap::Args)]
#[command(after_help = "\
Examples:
  layoutc check
  layoutc check --schema schema/flver2")]
pub struct Check {}

impl Check {
    pub fn run(self, schemas: &Schemas) -> anyhow::Result<ExitCode> {
        for format in schemas.load()? {
            let fields = format.records.iter().map(|record| record.fields.len()).sum();
            let counts = [(format.records.len(), "record"), (fields, "field"), (format.claims.len(), "claim")];
            let counts = counts.map(|(count, noun)| layoutc_census::counted(count as u64, noun));
            terminal::print(&format!("{}: ok ({})", format.name, counts.join(", ")))?;
        }
        Ok(ExitCode::SUCCESS)
    }
}
