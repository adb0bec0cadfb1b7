//! `flver validate`.

use std::{
    fs::File,
    io::Read,
    ops::Add,
    path::{Path, PathBuf},
};

use anyhow::{Result, ensure};
use flver::{ErrorKind, check, container, flver2::View};
use rayon::prelude::*;
use walkdir::WalkDir;

use crate::{files, terminal};

/// Check every model in some files and folders
#[derive(clap::Args)]
#[command(after_help = "\
A model is invalid if it cannot be read, or its geometry could not be drawn. A
finding is a rule of the format that it breaks and can still be read.

Examples:
  flver validate c1000.chrbnd.dcx
  flver validate mod/parts mod/chr --strict")]
pub struct Validate {
    /// Models, containers, or folders to search
    #[arg(required = true, value_name = "PATH")]
    paths: Vec<PathBuf>,
    /// Count a model with any finding as invalid
    #[arg(long)]
    strict: bool,
    /// Check only the members of this name
    #[arg(long, value_name = "NAME")]
    member: Option<String>,
}

/// The lines about some files, and how many models were of each kind.
#[derive(Default)]
struct Report {
    lines: Vec<String>,
    valid: usize,
    with_findings: usize,
    invalid: usize,
}

impl Validate {
    pub fn run(self) -> Result<()> {
        /// How many files are checked between two prints.
        const BATCH: usize = 64;
        let entries = self.paths.iter().flat_map(|path| WalkDir::new(path).follow_links(true).sort_by_file_name());
        let mut total = Report::default();
        for batch in Vec::from_iter(entries).chunks(BATCH) {
            let reports = batch.par_iter().map(|entry| match entry {
                Ok(entry) if entry.file_type().is_dir() => Report::default(),
                Ok(entry) if entry.depth() == 0 => self.file(entry.path(), true),
                Ok(entry) if entry.file_type().is_file() && may_hold_model(entry.path()) => {
                    self.file(entry.path(), false)
                }
                Ok(_) => Report::default(),
                Err(error) => Report::failure(error.to_string()),
            });
            total = total + reports.reduce(Report::default, Report::add);
            terminal::print(terminal::lines(total.lines.drain(..)))?;
        }
        let Report { valid, with_findings, invalid, .. } = total;
        terminal::print(format!("{valid} valid, {with_findings} with findings, {invalid} invalid\n"))?;
        ensure!(invalid == 0, "not every model is valid");
        ensure!(valid + with_findings > 0, "no model was found");
        Ok(())
    }

    /// A file that was named, and not met in a folder, must be a model or a container.
    fn file(&self, path: &Path, is_named: bool) -> Report {
        let file = match files::read(path) {
            Ok(file) => file,
            Err(error) => return Report::failure(format!("{error:#}")),
        };
        let failure = |member: &str, error: &dyn std::fmt::Display| {
            Report::failure(format!("{}: error: {error}", files::label(path, member)))
        };
        let members = match container::models(&file) {
            Ok(_) if is_named && !container::may_hold_model(&file) => {
                return failure("", &"it is not a FLVER2 model or a container");
            }
            Ok(members) => members,
            Err(error) => return failure("", &error),
        };
        let wanted =
            members.into_iter().filter(|member| self.member.as_ref().is_none_or(|name| files::is_named(member, name)));
        let reports = wanted.map(|member| {
            let report = member.bytes.and_then(|bytes| self.model(&files::label(path, &member.name), &bytes));
            report.unwrap_or_else(|error| failure(&member.name, &error))
        });
        reports.fold(Report::default(), Report::add)
    }

    fn model(&self, label: &str, bytes: &[u8]) -> flver::Result<Report> {
        let view = View::parse(bytes)?;
        let (undecoded, errors): (Vec<_>, Vec<_>) =
            check::faults(&view.to_model()).into_iter().partition(|fault| fault.kind() == ErrorKind::Unsupported);
        let findings = view.findings().into_iter().map(|finding| finding.to_string());
        let findings = Vec::from_iter(findings.chain(undecoded.iter().map(ToString::to_string)));
        let mut report = Report::default();
        report.lines.extend(errors.iter().map(|error| format!("{label}: error: {error}")));
        report.lines.extend(findings.iter().map(|finding| format!("{label}: finding: {finding}")));
        match (errors.is_empty(), findings.is_empty()) {
            (true, true) => report.valid = 1,
            (true, false) if !self.strict => report.with_findings = 1,
            _ => report.invalid = 1,
        }
        Ok(report)
    }
}

/// Tells by its first bytes, so that a game's large archives are not read. A file that cannot be read might.
fn may_hold_model(path: &Path) -> bool {
    let mut start = Vec::new();
    let read = File::open(path).and_then(|file| file.take(64).read_to_end(&mut start));
    read.is_err() || container::may_hold_model(&start)
}

impl Report {
    fn failure(line: String) -> Self {
        Self { lines: vec![line], invalid: 1, ..Self::default() }
    }
}

impl Add for Report {
    type Output = Self;

    fn add(mut self, other: Self) -> Self {
        self.lines.extend(other.lines);
        self.valid += other.valid;
        self.with_findings += other.with_findings;
        self.invalid += other.invalid;
        self
    }
}
