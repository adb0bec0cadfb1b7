use std::process::ExitCode;

use crate::schemas::Schemas;
use crate::terminal;

/// Print the Rust that the macro generates for a format
#[derive(clap::Args)]
#[command(after_help = "\
Examples:
  layoutc expand flver2 | less
  layoutc expand wav --schema wav/schema > src/wav.rs")]
pub struct Expand {
    /// The format's name
    format: String,
}

impl Expand {
    pub fn run(self, schemas: &Schemas) -> anyhow::Result<ExitCode> {
        terminal::print(&layoutc_rust::render(&schemas.format(&self.format)?)?)?;
        Ok(ExitCode::SUCCESS)
    }
}
