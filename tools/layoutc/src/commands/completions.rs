use std::process::ExitCode;

use clap::CommandFactory;
use clap_complete::{Generator, Shell};

/// Print the completion script for a shell
#[derive(clap::Args)]
#[command(after_help = "\
Examples:
  layoutc completions bash > ~/.local/share/bash-completion/completions/layoutc
  layoutc completions powershell >> $PROFILE")]
pub struct Completions {
    /// The shell
    shell: Shell,
}

impl Completions {
    pub fn run(self) -> anyhow::Result<ExitCode> {
        let mut command = crate::Cli::command().bin_name("layoutc");
        command.build();
        crate::terminal::unless_closed(self.shell.try_generate(&command, &mut std::io::stdout().lock()))?;
        Ok(ExitCode::SUCCESS)
    }
}
