use std::path::PathBuf;
use std::process::ExitCode;

use crate::edit::SavedDump;
use crate::input::Input;
use crate::measure::LimitArgs;
use crate::schemas::Schemas;

/// Write an edited dump back, through the containers around its file, and print what changed
#[derive(clap::Args)]
#[command(after_help = "\
Example:
  layoutc apply allmaterial.matbinbnd.dcx edited.yaml -o mod/allmaterial.matbinbnd.dcx

With no edit the bytes are the same. After a mistake nothing is written.")]
pub struct Apply {
    /// The file that was dumped
    file: PathBuf,
    /// What `layoutc dump` printed, with your edits
    dump: PathBuf,
    /// The member to change [default: the one that was dumped]
    #[arg(long, value_name = "NAME")]
    member: Option<String>,
    /// The file to write, which may be FILE
    #[arg(short, long, value_name = "OUT")]
    output: PathBuf,
    #[command(flatten)]
    limits: LimitArgs,
}

impl Apply {
    pub fn run(self, schemas: &Schemas) -> anyhow::Result<ExitCode> {
        let saved = SavedDump::open(&self.dump)?;
        let edit = saved.edit()?;
        let input = Input::open(&self.file, schemas, Some(&edit.header.format), self.limits.limits())?;
        saved.apply(edit, &input, self.member.as_deref(), &self.output)?;
        Ok(ExitCode::SUCCESS)
    }
}
