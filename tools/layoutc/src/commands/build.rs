use std::path::PathBuf;
use std::process::ExitCode;

use layoutc_census::{assess, counted};

use crate::schemas::Schemas;
use crate::site::{self, EvidenceArgs};
use crate::terminal;

/// Check the schemas, emit the Rust, take a census and write the site
#[derive(clap::Args)]
#[command(after_help = "\
Examples:
  layoutc build
  layoutc build --corpus ~/games/files --out public
  layoutc build --report census.json

It writes the site, rust/NAME.rs and census.json, and replaces or removes no file but its own.
It exits with 1, after writing them, if a claim is refuted or a retail file is unreadable.")]
pub struct Build {
    #[command(flatten)]
    evidence: EvidenceArgs,
    /// The folder to write
    #[arg(long, value_name = "DIR", default_value = "out")]
    out: PathBuf,
}

impl Build {
    pub fn run(self, schemas: &Schemas) -> anyhow::Result<ExitCode> {
        let formats = schemas.load()?;
        let evidence = self.evidence.open()?;
        evidence.check_games(&formats)?;
        let site = || {
            let report = evidence.report(&formats);
            (layoutc_site::generate(&formats, &report, &evidence.samples(&formats)), report)
        };
        let rust = || formats.iter().map(layoutc_rust::render).collect();
        let ((mut files, report), rust): (_, Result<Vec<_>, _>) = rayon::join(site, rust);
        let pages = files.keys().filter(|name| name.ends_with(".html")).count();
        files.insert("census.json".into(), report.to_json(&formats).into());
        for (format, code) in formats.iter().zip(rust?) {
            files.insert(format!("rust/{}.rs", format.name), code.into());
        }
        site::write(&self.out, &files)?;

        let mut fails = report.unreadable.retail > 0;
        for format in &formats {
            terminal::print(&format!("{}: {}", format.name, layoutc_site::provenance(format, &report)))?;
            let assessment = assess(format, &report);
            if let [first, others @ ..] = &assessment.left_out[..] {
                let left_out = format!("  not run: {} and {} more; {}", first.what, others.len(), first.why);
                terminal::print(&layoutc_census::printable(&left_out))?;
            }
            for judgement in assessment.refuted() {
                let game = judgement.game.as_ref().map(|game| format!(" for {game}")).unwrap_or_default();
                terminal::print(&format!("  refuted{game}: {} {}", judgement.check, judgement.reason))?;
                fails = true;
            }
        }
        if report.unreadable.count > 0 {
            let (all, retail) = (counted(report.unreadable.count, "file"), report.unreadable.retail);
            terminal::print(&format!("Could not read {all}, {retail} of them retail; the front page says why."))?;
        }
        terminal::print(&format!(
            "Wrote {}: {}",
            counted(pages as u64, "page"),
            self.out.join("index.html").display()
        ))?;
        Ok(ExitCode::from(u8::from(fails)))
    }
}
