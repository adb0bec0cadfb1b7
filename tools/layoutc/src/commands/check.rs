use std::path::PathBuf;
use std::process::ExitCode;

use layoutc_spec::{Field, Format};

use crate::schemas::{self, Schemas};
use crate::site::WikiArgs;
use crate::terminal;

/// Check the schemas with the links and images of their pages, and report every error
#[derive(clap::Args)]
#[command(after_help = "\
Examples:
  layoutc check
  layoutc check --schema schema/flver2")]
pub struct Check {
    /// A folder of Markdown pages that belong to no format, to check too
    #[arg(long, value_name = "DIR")]
    pages: Option<PathBuf>,
}

impl Check {
    pub fn run(self, schemas: &Schemas) -> anyhow::Result<ExitCode> {
        let formats = schemas.lazy()?;
        schemas::check_magics(&formats)?;
        let formats = Vec::from_iter(formats.iter().map(layoutc_spec::LazyFormat::to_format));
        WikiArgs { title: None, pages: self.pages, workbench: None }.read(schemas, &formats)?;
        for format in &formats {
            let fields = format.records.iter().map(|record| record.fields.len()).sum::<usize>()
                + format
                    .links()
                    .filter(|(_, link)| link.row.is_some() && link.position == layoutc_spec::Position::Inline)
                    .count();
            let counts = [(format.records.len(), "record"), (fields, "field"), (format.claims.len(), "claim")];
            let counts = counts.map(|(count, noun)| layoutc_census::counted(count as u64, noun));
            terminal::print(&format!("{}: ok ({})", format.name, counts.join(", ")))?;
            note_missing_magic(format);
        }
        Ok(ExitCode::SUCCESS)
    }
}

/// A required number looks like a magic, and works like one for as long as the format is the only one.
fn note_missing_magic(format: &Format) {
    let looks_like_magic = |field: &&Field| field.required && field.offset == Some(0);
    let field = format[format.root].fields.iter().find(looks_like_magic);
    if let Some(field) = field.filter(|_| format.magic().is_none() && format.file_names.is_empty()) {
        terminal::note(&format!(
            "`{}` has no magic, since `{}` is no `char` or `bytes` field with one `value`. To have its files found \
             beside those of other formats, make it one, or give the format `file_names`.",
            format.name, field.name
        ));
    }
}
