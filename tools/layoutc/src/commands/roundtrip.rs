use std::collections::BTreeMap;
use std::path::PathBuf;
use std::process::ExitCode;
use std::sync::Mutex;

use layoutc_census::{Content, Location, Met, Overrides, Traversal, Unread};
use layoutc_files::terminal::{lines, print, progress};
use layoutc_interpreter::{Interpreter, Item};
use layoutc_spec::Position;

use crate::measure::{self, LimitArgs};
use crate::schemas::Schemas;
use crate::terminal;

/// Read files, write them back, and compare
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
        let formats = measure::formats(schemas, self.format.as_deref())?;
        let corpus = measure::corpus(&self.paths, &Overrides::default())?;
        let totals = Mutex::new(Totals::default());
        let progress = progress(corpus.entries.len());
        let traversal = Traversal::new(&formats).with_limits(self.limits.limits());
        let visit = |met: Met| {
            let Some((format, outcome)) = self.compare(&met) else { return };
            let mut totals = totals.lock().expect("counting does not panic");
            match outcome {
                Outcome::Identical => *totals.identical.entry(format.into()).or_default() += 1,
                Outcome::Differs(how) => totals.differ.push((met.location(), how)),
                Outcome::Refused(why) => totals.refused.push((met.location(), why)),
            }
        };
        traversal.corpus(&corpus, visit, |_| progress.inc(1));
        progress.finish_and_clear();
        totals.into_inner()?.report()
    }

    fn compare<'a>(&self, met: &Met<'_, 'a>) -> Option<(&'a str, Outcome)> {
        let (format, bytes) = match &met.content {
            Content::Valid(format, bytes) if self.format.as_ref().is_none_or(|name| *name == format.name) => {
                (format, bytes)
            }
            // A container that cannot be opened may hold files of the wanted format.
            Content::Refused(_, _, error) => return Some(("", Outcome::Refused(error.to_string()))),
            Content::Unread(Unread::Failed(why)) => return Some(("", Outcome::Refused(why.clone()))),
            _ => return None,
        };
        let reader = met.reader?;
        let interpreter = reader.interpreter;
        let written = reader.to_model().and_then(|mut model| {
            if self.normalize {
                model.normalize();
            }
            interpreter.write(&model)
        });
        let outcome = match written {
            Ok(written) if written == *bytes => Outcome::Identical,
            Ok(written) => Outcome::Differs(difference(interpreter, bytes, &written)),
            Err(error) => Outcome::Refused(error.to_string()),
        };
        Some((&format.name, outcome))
    }
}

/// Where a written file first differs from the one that was read, with the field and the link that are there.
fn difference(interpreter: &Interpreter, read: &[u8], written: &[u8]) -> String {
    let format = interpreter.format();
    let offset = written.iter().zip(read).take_while(|(new, old)| new == old).count();
    let inspection = interpreter.inspect(read);
    let nodes = || inspection.root.with_paths(format).filter(|(node, _)| node.has_bytes(format));
    let place = match nodes().filter(|(node, _)| node.range().contains(&offset)).last() {
        Some((node, path)) => {
            let located = format.links().find(
                |(_, link)| matches!(link.position, Position::At { field, .. } if node.item == Item::Field(field)),
            );
            let role = located.map(|(_, link)| format!(", the offset of `{}`", link.name));
            format!("in `{path}`{}", role.unwrap_or_default())
        }
        None => match nodes().filter(|(node, _)| node.offset < offset).max_by_key(|(node, _)| node.offset) {
            Some((_, path)) => format!("in undescribed bytes after `{path}`"),
            None => "in undescribed bytes".into(),
        },
    };
    format!("first at {offset:#X}, {place}; {} bytes became {}", read.len(), written.len())
}

impl Totals {
    fn report(mut self) -> anyhow::Result<ExitCode> {
        for (word, files) in [("differs", &mut self.differ), ("refused", &mut self.refused)] {
            files.sort();
            print(lines(files.iter().map(|(location, why)| format!("{word}: {location}: {why}"))))?;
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
