//! The `layoutc` command.

mod commands;
mod edit;
mod folder;
mod input;
mod installation;
mod measure;
mod schemas;
mod site;
mod surface;
mod terminal;

use std::path::PathBuf;
use std::process::ExitCode;

use clap::Parser;

use crate::commands::Command;
use crate::schemas::Schemas;

/// A schema compiler for reverse-engineered binary formats.
#[derive(Parser)]
#[command(
    name = "layoutc",
    version,
    after_help = "\
Examples:
  layoutc new wav                     Start a schema and a crate
  layoutc check --schema wav/schema   Report all that is wrong with a schema
  layoutc build --corpus files        Emit the Rust, take a census and write the site

Exit codes: 0 fine, 1 the input is at fault, 2 wrong usage."
)]
struct Cli {
    /// A folder with formats in or below it, which add to the built-in ones. May be repeated [default: ./schema if it exists]
    #[arg(long, global = true, value_name = "DIR")]
    schema: Vec<PathBuf>,
    #[command(subcommand)]
    command: Command,
}

/// The system's allocator hands each large buffer back at once, and pays for its pages again with the next file.
#[global_allocator]
static ALLOCATOR: mimalloc::MiMalloc = mimalloc::MiMalloc;

fn main() -> ExitCode {
    layoutc_files::hide_caught_panics(layoutc_runtime::is_panic_of_decoder);
    let cli = Cli::parse();
    cli.command.run(&Schemas::new(cli.schema)).unwrap_or_else(|error| terminal::report(&error))
}
