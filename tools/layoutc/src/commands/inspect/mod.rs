mod json;
mod page;
mod tree;

use std::io::{BufWriter, Write};
use std::path::PathBuf;
use std::process::ExitCode;
use std::sync::Mutex;

use anyhow::{Result, anyhow, bail};
use layoutc_census::{Content, Entry, Location, Met, Traversal, Unread};
use layoutc_interpreter::container::Trail;
use layoutc_interpreter::{Inspection, Interpreter};

use crate::measure::LimitArgs;
use crate::schemas::Schemas;
use crate::terminal::{self, Usage};

/// Show each byte of a file with its field, value and level
#[derive(clap::Args)]
#[command(after_help = "\
Examples:
  layoutc inspect c1000.flver
  layoutc inspect c1000.flver --html > c1000.html
  layoutc inspect c1000.chrbnd.dcx --member c1000.flver --json

A container is followed by the files inside it. A bad file is shown up to its fault, and the exit code is then 1.")]
pub struct Inspect {
    /// The file
    file: PathBuf,
    /// Print JSON
    #[arg(long)]
    json: bool,
    /// Print one self-contained page with a hex view
    #[arg(long, conflicts_with = "json")]
    html: bool,
    /// Read the file as this format, whatever its content, and do not look inside it
    #[arg(long, value_name = "NAME")]
    format: Option<String>,
    /// Show only the members whose name contains this
    #[arg(long, value_name = "TEXT", conflicts_with = "format")]
    member: Option<String>,
    #[command(flatten)]
    limits: LimitArgs,
}

/// A file to show: the one that was named, or one inside it.
struct Shown<'f> {
    location: Location,
    depth: usize,
    interpreter: &'f Interpreter,
    bytes: Vec<u8>,
}

impl Shown<'_> {
    fn inspect(&self) -> Inspection {
        self.interpreter.inspect(&self.bytes)
    }
}

impl Inspect {
    pub fn run(self, schemas: &Schemas) -> Result<ExitCode> {
        let formats = match &self.format {
            Some(name) => vec![schemas.format(name)?],
            None => crate::measure::formats(schemas, None)?,
        };
        let (entry, mut bytes) = (Entry::lone(&self.file), Vec::new());
        match entry.read(&mut bytes, 1, |_| true) {
            Err(unread) if !self.file.is_file() => bail!(Usage(format!("{}: {unread}", entry.name))),
            Err(unread) => bail!("{}: {unread}", entry.name),
            Ok(_) => {}
        }
        let traversal = Traversal::new(&formats).with_limits(self.limits.limits());
        let (files, mut faults) = self.files(&traversal, &entry, bytes)?;

        let mut inspected = files.iter().map(|file| {
            let inspection = file.inspect();
            faults.extend(inspection.error.iter().map(|error| format!("{}: {error}", file.location)));
            (file, inspection)
        });
        let mut out = BufWriter::new(std::io::stdout());
        let written = if self.html {
            page::write(&mut out, &entry.name, files.len(), &mut inspected)
        } else if self.json {
            json::write(&mut out, &mut inspected)
        } else {
            tree::write(&mut inspected)
        };
        terminal::unless_closed(written.and_then(|()| out.flush()))?;
        inspected.for_each(drop);
        faults.iter().for_each(|fault| _ = terminal::report(&anyhow!("{}", layoutc_census::printable(fault))));
        Ok(ExitCode::from(u8::from(!faults.is_empty())))
    }

    /// The files to show, outermost first, and the errors of the members whose bytes cannot be had.
    fn files<'f>(
        &self,
        traversal: &'f Traversal,
        entry: &Entry,
        bytes: Vec<u8>,
    ) -> Result<(Vec<Shown<'f>>, Vec<String>)> {
        let interpreters = traversal.walker.interpreters();
        let Some(likeliest) = self.format.as_ref().and(interpreters.first()).or(traversal
            .walker
            .candidates(&Trail::outermost(&entry.name), &bytes)
            .first()
            .copied())
        else {
            bail!("{} is of no format that the schemas describe; --format reads it as one all the same", entry.name);
        };
        let found = Mutex::new((Vec::new(), Vec::new()));
        let note = |met: Met| {
            let (location, depth) = (met.location(), met.depth());
            let is_wanted = self.member.as_ref().is_none_or(|text| location.members.iter().any(|it| it.contains(text)));
            let (files, faults) = &mut *found.lock().expect("nothing here panics");
            match met.content {
                Content::Valid(format, bytes) | Content::Refused(format, bytes, _) if is_wanted => {
                    let interpreter =
                        interpreters.iter().find(|known| known.format().name == format.name).unwrap_or(likeliest);
                    files.push(Shown { location, depth, interpreter, bytes: bytes.into() });
                }
                Content::Unread(Unread::Failed(error)) if is_wanted || location.members.is_empty() => {
                    faults.push(format!("{location}: {error}"));
                }
                _ => {}
            }
        };
        if self.format.is_none() {
            traversal.bytes(&entry.set, &entry.name, &bytes, note);
        }
        let (mut files, mut faults) = found.into_inner().expect("nothing here panics");
        match &self.member {
            Some(text) if files.is_empty() && faults.is_empty() => {
                bail!(Usage(format!("{} has no member of a known format whose name contains {text:?}", entry.name)));
            }
            // The file is shown even where its format turns it away as another's.
            None if files.is_empty() => {
                let location = Location { file: entry.name.clone(), members: Vec::new() };
                files.push(Shown { location, depth: 0, interpreter: likeliest, bytes });
            }
            _ => {}
        }
        files.sort_by(|a, b| (&a.location, a.depth, &a.bytes).cmp(&(&b.location, b.depth, &b.bytes)));
        faults.sort();
        Ok((files, faults))
    }
}

/// The files with what was read of each, which is worked out as they are written.
type Inspected<'i, 'f> = dyn Iterator<Item = (&'f Shown<'f>, Inspection)> + 'i;
