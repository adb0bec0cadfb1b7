use std::path::PathBuf;
use std::process::ExitCode;

use layoutc_census::counted;

use crate::schemas::Schemas;
use crate::site::{self, EvidenceArgs, Summary, WikiArgs};
use crate::terminal;

/// Check the schemas, emit the Rust, take a census and write the site
#[derive(clap::Args)]
#[command(after_help = "\
Examples:
  layoutc build
  layoutc build --corpus ~/games/files --out public
  layoutc build --report census.json
  layoutc build --title 'Our formats' --pages wiki

It writes the site, rust/NAME.rs and census.json, and replaces or removes no file but its own.
It exits with 1, after writing them, if a claim is refuted or a retail file is unreadable.")]
pub struct Build {
    #[command(flatten)]
    evidence: EvidenceArgs,
    #[command(flatten)]
    wiki: WikiArgs,
    /// The folder to write
    #[arg(long, value_name = "DIR", default_value = "out")]
    out: PathBuf,
}

impl Build {
    pub fn run(self, schemas: &Schemas) -> anyhow::Result<ExitCode> {
        let formats = schemas.load()?;
        let wiki = self.wiki.read(schemas, &formats)?;
        let evidence = self.evidence.open()?;
        evidence.check_games(&formats)?;
        let site = || {
            let report = evidence.report(&formats);
            (layoutc_site::generate_wiki(&formats, &report, &evidence.samples(&formats), &wiki), report)
        };
        let rust = || formats.iter().map(layoutc_rust::render).collect();
        let ((mut files, report), rust): (_, Result<Vec<_>, _>) = rayon::join(site, rust);
        let pages = files.keys().filter(|name| name.ends_with(".html")).count();
        files.insert("census.json".into(), report.to_json(&formats).into());
        for (format, code) in formats.iter().zip(rust?) {
            files.insert(format!("rust/{}.rs", format.name), code.into());
        }
        site::write(&self.out, &files)?;

        let summary = Summary::new(&formats, &report);
        terminal::print(&summary.text)?;
        terminal::print(&format!(
            "Wrote {}: {}",
            counted(pages as u64, "page"),
            self.out.join("index.html").display()
        ))?;
        Ok(ExitCode::from(u8::from(summary.fails)))
    }
}
