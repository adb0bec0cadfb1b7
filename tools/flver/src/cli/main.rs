//! The `flver` command.

mod assets;
mod edit;
mod export;
mod info;
mod input;
mod validate;

use std::process::ExitCode;

use clap::{CommandFactory, Parser};
use clap_complete::{Generator, Shell};
use layoutc_files::terminal;

/// Inspects, exports and edits FromSoftware's FLVER2 models, loose or in DCX envelopes and binders.
#[derive(Parser)]
#[command(
    name = "flver",
    version,
    after_help = "\
Examples:
  flver info c1000.chrbnd.dcx
  flver validate mod/parts
  flver export c1000.chrbnd.dcx -o c1000.glb
  flver dump sword.partsbnd.dcx -o sword.yaml
  flver apply sword.partsbnd.dcx sword.yaml -o sword.partsbnd.dcx

Exit codes: 0 fine, 1 the input is at fault, 2 wrong usage."
)]
enum Command {
    Info(info::Info),
    Validate(validate::Validate),
    Export(export::Export),
    Dump(edit::Dump),
    Apply(edit::Apply),
    /// Print the completion script for a shell
    #[command(after_help = "\
Examples:
  flver completions bash > ~/.local/share/bash-completion/completions/flver
  flver completions powershell >> $PROFILE")]
    Completions {
        /// The shell
        shell: Shell,
    },
}

fn main() -> ExitCode {
    layoutc_files::hide_caught_panics(layoutc_runtime::is_panic_of_decoder);
    let outcome = match Command::parse() {
        Command::Info(command) => command.run(),
        Command::Validate(command) => command.run(),
        Command::Export(command) => command.run(),
        Command::Dump(command) => command.run(),
        Command::Apply(command) => command.run(),
        Command::Completions { shell } => completions(shell),
    };
    outcome.map_or_else(|error| terminal::failure(&error), |()| ExitCode::SUCCESS)
}

fn completions(shell: Shell) -> anyhow::Result<()> {
    let (mut command, mut script) = (Command::command().bin_name("flver"), Vec::new());
    command.build();
    shell.try_generate(&command, &mut script)?;
    terminal::print(String::from_utf8_lossy(&script))
}
