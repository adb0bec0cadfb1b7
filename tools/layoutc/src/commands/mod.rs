//! One file for each command: its arguments, and a `run` that gives the exit code.

mod check;
mod completions;
mod expand;
mod json_schema;

use std::process::ExitCode;

use crate::schemas::Schemas;

#[derive(clap::Subcommand)]
pub enum Command {
    Check(check::Check),
    Expand(expand::Expand),
    JsonSchema(json_schema::JsonSchema),
    Completions(completions::Completions),
}

impl Command {
    pub fn run(self, schemas: &Schemas) -> anyhow::Result<ExitCode> {
        match self {
            Self::Check(command) => command.run(schemas),
            Self::Expand(command) => command.run(schemas),
            Self::JsonSchema(command) => command.run(),
            Self::Completions(command) => command.run(),
        }
    }
}
