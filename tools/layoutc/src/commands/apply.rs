use std::path::PathBuf;
use std::process::ExitCode;

use crate::input::{self, Input};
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
        let format = input::format_of(&self.dump)?;
        Input::open(&self.file, schemas, Some(&format), self.limits.limits())?.apply(
            &self.dump,
            self.member.as_deref(),
            &self.output,
        )?;
        Ok(ExitCode::SUCCESS)
    }
}
