//! One file for each command: its arguments, and a `run` that gives the exit code.

mod apply;
mod build;
mod census;
mod check;
mod completions;
mod diff;
mod dump;
mod expand;
mod export;
mod import;
mod inspect;
mod json_schema;
mod new;
mod pack;
mod query;
mod roundtrip;
mod serve;
mod unpack;

use std::process::ExitCode;

use crate::schemas::Schemas;

#[derive(clap::Subcommand)]
pub enum Command {
    Build(build::Build),
    Serve(serve::Serve),
    Check(check::Check),
    Expand(expand::Expand),
    Diff(diff::Diff),
    New(new::New),
    Import(import::Import),
    Export(export::Export),
    Census(census::Census),
    Roundtrip(roundtrip::Roundtrip),
    Inspect(inspect::Inspect),
    Query(query::Query),
    Dump(dump::Dump),
    Apply(apply::Apply),
    Unpack(unpack::Unpack),
    Pack(pack::Pack),
    JsonSchema(json_schema::JsonSchema),
    Completions(completions::Completions),
}

impl Command {
    pub fn run(self, schemas: &Schemas) -> anyhow::Result<ExitCode> {
        match self {
            Self::Build(command) => command.run(schemas),
            Self::Serve(command) => command.run(schemas),
            Self::Check(command) => command.run(schemas),
            Self::Expand(command) => command.run(schemas),
            Self::Diff(command) => command.run(),
            Self::New(command) => command.run(),
            Self::Import(command) => command.run(),
            Self::Export(command) => command.run(schemas),
            Self::Census(command) => command.run(schemas),
            Self::Roundtrip(command) => command.run(schemas),
            Self::Inspect(command) => command.run(schemas),
            Self::Query(command) => command.run(schemas),
            Self::Dump(command) => command.run(schemas),
            Self::Apply(command) => command.run(schemas),
            Self::Unpack(command) => command.run(schemas),
            Self::Pack(command) => command.run(schemas),
            Self::JsonSchema(command) => command.run(),
            Self::Completions(command) => command.run(),
        }
    }
}
