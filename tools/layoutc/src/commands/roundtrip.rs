use std::collections::BTreeMap;
use std::path::PathBuf;
use std::process::ExitCode;
use std::sync::Mutex;

use anyhow::bail;
use layoutc_census::{Content, Location, Met, Overrides, Traversal, Unread};
use layoutc_spec::Format;

use crate::measure::{self, LimitArgs};
use crate::schemas::{self, Schemas};
use crate::terminal::{self, Usage};

/// Read files, write them back with the generated code, and compare
#[derive(clap::Args)]
#[command(after_help = "\
Containers are opened, and each file in them counts too. The exit code is 1 unless every file is identical.

Examples:
  layoutc roundtrip models/
  layoutc roundtrip --normalize c0000.chrbnd.dcx --format flver2
  layoutc roundtrip --format matbin allmaterial.matbinbnd.dcx")]
pub struct Roundtrip {
    /// Files, or folders of them
    #[arg(required = true, value_name = "PATH")]
    paths: Vec<PathBuf>,
    /// Compare only files of this format
    #[arg(long)]
    format: Option<String>,
    /// Place everything as the schema says, and not where the file had it
    #[arg(long)]
    normalize: bool,
    #[command(flatten)]
    limits: LimitArgs,
}

/// Reads a file and writes it, normalized if asked.
type Rewrite = fn(&[u8], bool) -> layoutc_runtime::Result<Vec<u8>>;

macro_rules! compiled {
    ($($($module:ident)::+),*) => {
        [$(($($module)::+::View::FORMAT, (|bytes, normalize| {
            let mut model = $($module)::+::Model::parse(bytes)?;
            if normalize {
                model.normalize();
            }
            model.to_bytes()
        }) as Rewrite)),*]
    };
}

const COMPILED: &[(&str, Rewrite)] = &compiled!(flver2, dcx, bnd::bnd3, bnd::bnd4, matbin, mtd, tpf, draw_param);

enum Outcome {
    Identical,
    Differs(String),
    Refused(String),
}

#[derive(Default)]
struct Totals {
    /// For each format, how many files were identical.
    identical: BTreeMap<String, usize>,
    differ: Vec<(Location, String)>,
    refused: Vec<(Location, String)>,
}

impl Roundtrip {
    pub fn run(self, schemas: &Schemas) -> anyhow::Result<ExitCode> {
        let formats = self.formats(schemas)?;
        let corpus = measure::corpus(&self.paths, &Overrides::default())?;
        let (totals, progress) = (Mutex::new(Totals::default()), measure::progress(&corpus));
        let visit = |met: Met| {
            let Some((format, outcome)) = self.compare(&met.content) else { return };
            let mut totals = totals.lock().expect("counting does not panic");
            match outcome {
                Outcome::Identical => *totals.identical.entry(format.into()).or_default() += 1,
                Outcome::Differs(how) => totals.differ.push((met.location(), how)),
                Outcome::Refused(why) => totals.refused.push((met.location(), why)),
            }
        };
        let mut traversal = Traversal::new(&formats);
        traversal.limits = self.limits.limits();
        traversal.corpus(&corpus, visit, |_| progress.inc(1));
        progress.finish_and_clear();
        totals.into_inner()?.report()
    }

    /// The formats to look for, all of which must be the ones that the writers were generated from.
    fn formats(&self, schemas: &Schemas) -> anyhow::Result<Vec<Format>> {
        let (formats, built_in) = (measure::formats(schemas, self.format.as_deref())?, schemas::built_in());
        let is_compiled = |format| built_in.iter().any(|schema| schema.is_source_of(format));
        if let Some(other) = formats.iter().find(|format| self.wants(format) && !is_compiled(format)) {
            bail!(Usage(format!(
                "the schema of `{}` is not one that this command's writers were compiled from; rebuild the command, \
                 or call `Model::parse` and `to_bytes` from the schema's own crate",
                other.name
            )));
        }
        Ok(formats)
    }

    fn wants(&self, format: &Format) -> bool {
        self.format.as_ref().is_none_or(|name| *name == format.name)
    }

    fn compare<'a>(&self, content: &Content<'a>) -> Option<(&'a str, Outcome)> {
        let (format, bytes) = match content {
            Content::Valid(format, bytes) if self.wants(format) => (format, bytes),
            // A container that cannot be opened may hold files of the wanted format.
            Content::Refused(_, _, error) => return Some(("", Outcome::Refused(error.to_string()))),
            Content::Unread(Unread::Failed(why)) => return Some(("", Outcome::Refused(why.clone()))),
            _ => return None,
        };
        let (name, rewrite) = COMPILED.iter().find(|(name, _)| *name == format.name)?;
        let outcome = match rewrite(bytes, self.normalize) {
            Ok(written) if written == *bytes => Outcome::Identical,
            Ok(written) => {
                let same = written.iter().zip(*bytes).take_while(|(new, old)| new == old).count();
                Outcome::Differs(format!("first at {same:#X}; {} bytes became {}", bytes.len(), written.len()))
            }
            Err(error) => Outcome::Refused(error.to_string()),
        };
        Some((name, outcome))
    }
}

impl Totals {
    fn report(mut self) -> anyhow::Result<ExitCode> {
        for (word, files) in [("differs", &mut self.differ), ("refused", &mut self.refused)] {
            files.sort();
            files.iter().try_for_each(|(location, why)| terminal::print(&format!("{word}: {location}: {why}")))?;
        }
        if self.identical.len() > 1 {
            self.identical
                .iter()
                .try_for_each(|(format, count)| terminal::print(&format!("{format}: {count} identical")))?;
        }
        let (identical, differ, refused) =
            (self.identical.values().sum::<usize>(), self.differ.len(), self.refused.len());
        if identical + differ + refused == 0 {
            terminal::note("No file of a wanted format was found.");
        }
        terminal::print(&format!("{identical} identical, {differ} differ, {refused} refused"))?;
        Ok(if identical > 0 && differ + refused == 0 { ExitCode::SUCCESS } else { ExitCode::FAILURE })
    }
}
