use std::fs;
use std::path::{Path, PathBuf};
use std::process::ExitCode;

use anyhow::{Context, Result, ensure};
use layoutc_census::{Report, assess, counted};
use layoutc_convert::export::{self, Figure, Verdict};
use layoutc_convert::{File, kaitai};
use layoutc_files::disk;
use layoutc_files::terminal::warn;
use layoutc_spec::Format;

use crate::schemas::Schemas;
use crate::terminal::Usage;
use crate::{measure, site, terminal};

/// Write a schema for other programs and sites
#[derive(clap::Args)]
#[command(after_help = "\
Examples:
  layoutc export flver2 --to json --report census.json -o out
  layoutc export flver2 --to markdown -o src/content/docs")]
pub struct Export {
    /// The format's name
    format: String,
    /// What to write
    #[arg(long, value_enum)]
    to: Target,
    /// The folder to write in
    #[arg(short, long, value_name = "DIR")]
    out: PathBuf,
    /// A stored census report, whose verdicts are added
    #[arg(long, value_name = "FILE")]
    report: Option<PathBuf>,
}

#[derive(Clone, Copy, clap::ValueEnum)]
enum Target {
    /// DIR/FORMAT.json and its JSON Schema
    Json,
    /// A page for each record and topic, in DIR/FORMAT
    Markdown,
    /// A .ksy file for Kaitai Struct
    Kaitai,
}

impl Export {
    pub fn run(self, schemas: &Schemas) -> Result<ExitCode> {
        let is_report_unused = self.report.is_some() && matches!(self.to, Target::Kaitai);
        ensure!(!is_report_unused, Usage("a .ksy file has no place for the verdicts of --report".into()));
        let format = schemas.format(&self.format)?;
        let report = self.report.as_deref().map(measure::read_report).transpose()?;
        let verdicts = report.map(|report| verdicts(&format, &report));
        let (converted, dir) = match self.to {
            Target::Json => (export::json(&format, verdicts), self.out),
            Target::Kaitai => (kaitai::export(&format)?, self.out),
            Target::Markdown => (export::markdown(&format, verdicts), self.out.join(format.name.to_lowercase())),
        };
        if let Target::Markdown = self.to {
            // The pages go among a site's own, so this replaces and removes only what an earlier export wrote.
            site::write(
                &dir,
                &converted.files.iter().map(|file| (file.name.clone(), file.text.clone().into())).collect(),
            )?;
        } else {
            write_each(&dir, &converted.files)?;
        }
        converted.notes.iter().for_each(warn);
        terminal::print(&format!("Wrote {} to {}", counted(converted.files.len() as u64, "file"), dir.display()))?;
        Ok(ExitCode::SUCCESS)
    }
}

fn write_each(dir: &Path, files: &[File]) -> Result<()> {
    fs::create_dir_all(dir).with_context(|| format!("cannot create {}", dir.display()))?;
    files.iter().try_for_each(|file| disk::write(&dir.join(&file.name), file.text.as_bytes()))
}

fn verdicts(format: &Format, report: &Report) -> Vec<Verdict> {
    let verdicts = assess(format, report).judgements.into_iter().map(|judgement| Verdict {
        check: judgement.check,
        game: judgement.game,
        verdict: judgement.verdict.name().into(),
        reason: judgement.reason,
        measured: Figure { holds: judgement.measured.holds, of: judgement.measured.of },
        files: judgement.measured.files,
    });
    verdicts.collect()
}
