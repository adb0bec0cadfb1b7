mod json;
mod page;
mod tree;

use std::io::{BufWriter, Write};
use std::ops::Range;
use std::path::PathBuf;
use std::process::ExitCode;

use anyhow::{Result, anyhow, bail};
use layoutc_census::{Entry, Location, Traversal};
use layoutc_hex_view::{Found, contents};
use layoutc_interpreter::Inspection;
use layoutc_interpreter::container::{Trail, Walker};
use layoutc_spec::Format;
use rayon::prelude::*;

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
    /// Show only the members whose name contains this, in any case
    #[arg(long, value_name = "TEXT", conflicts_with = "format")]
    member: Option<String>,
    #[command(flatten)]
    limits: LimitArgs,
}

/// A file that has bytes to show: the one that was named, or one inside it.
struct Shown<'f> {
    /// Its position among all that were found.
    position: usize,
    location: Location,
    format: &'f Format,
    bytes: &'f [u8],
}

impl Inspect {
    pub fn run(self, schemas: &Schemas) -> Result<ExitCode> {
        let formats = match &self.format {
            Some(name) => vec![schemas.format(name)?.into()],
            None => crate::measure::formats(schemas, None)?,
        };
        let (entry, mut bytes) = (Entry::lone(&self.file), Vec::new());
        match entry.read(&mut bytes, 1, |_| true) {
            Err(unread) if !self.file.is_file() => bail!(Usage(format!("{}: {unread}", entry.name))),
            Err(unread) => bail!("{}: {unread}", entry.name),
            Ok(_) => {}
        }
        let walker = Traversal::new(&formats).with_limits(self.limits.limits()).walker;
        let found = self.find(&walker, &entry.name, bytes)?;

        let inspect = |position: usize| {
            let file = &found[position];
            let location = Location { file: entry.name.clone(), members: file.names.clone() };
            let Some(interpreter) = file.listed.format.as_ref().and_then(|name| walker.interpreter(name)) else {
                return (None, file.listed.error.as_ref().map(|error| format!("{location}: {error}")));
            };
            let inspection = file.inspect(interpreter);
            let fault = inspection.error.as_ref().map(|error| format!("{location}: {error}"));
            let shown = |bytes| (Shown { position, location, format: interpreter.format(), bytes }, inspection);
            (file.bytes.as_deref().map(shown), fault)
        };
        let mut faults = Vec::new();
        let mut out = BufWriter::new(std::io::stdout());
        let written = if self.html {
            let mut inspected = (0..found.len()).map(inspect).filter_map(|(inspected, fault)| {
                faults.extend(fault);
                inspected
            });
            let written = page::write(&mut out, &found, &mut inspected);
            inspected.for_each(drop);
            written
        } else {
            let coloured = anstream::stdout().current_choice() != anstream::ColorChoice::Never;
            let render = |position: usize| {
                let (inspected, fault) = inspect(position);
                let render = |(file, inspection)| match self.json {
                    true => json::render(&file, &inspection),
                    false => tree::render(&file, &inspection, coloured),
                };
                (inspected.map(render), fault)
            };
            let rendered = batches(&found).flat_map(|batch| batch.into_par_iter().map(render).collect::<Vec<_>>());
            let mut texts = rendered.filter_map(|(text, fault)| {
                faults.extend(fault);
                text
            });
            let written = if self.json { json::write(&mut out, &mut texts) } else { tree::write(&mut texts, coloured) };
            texts.for_each(drop);
            written
        };
        terminal::unless_closed(written.and_then(|()| out.flush()))?;
        faults.iter().for_each(|fault| _ = terminal::report(&anyhow!("{}", layoutc_census::printable(fault))));
        Ok(ExitCode::from(u8::from(!faults.is_empty())))
    }

    /// The files of known formats and the damaged ones, by their names and outermost first.
    fn find(&self, walker: &Walker, name: &str, bytes: Vec<u8>) -> Result<Vec<Found>> {
        let beside = |name: &str| layoutc_files::read_beside(&self.file, name);
        let trail = Trail::outermost(name).with_beside(&beside);
        let named = self.format.as_ref().and_then(|name| walker.interpreter(name));
        let Some(likeliest) = named.or_else(|| walker.candidates(&trail, &bytes).next()) else {
            bail!("{name} is of no format that the schemas describe; --format reads it as one all the same");
        };
        let mut found = if named.is_some() { Vec::new() } else { contents(walker, &trail, &bytes, || Ok(())) };
        found.retain(|file| file.listed.format.is_some() || file.listed.error.is_some());
        if let Some(text) = &self.member {
            let lowercase = text.to_lowercase();
            let is_wanted = |file: &Found| file.names.iter().any(|name| name.to_lowercase().contains(&lowercase));
            // Where no member has the name, a damaged container may be why.
            let has_member = found.iter().any(is_wanted);
            found.retain(|file| {
                if has_member { is_wanted(file) } else { file.names.is_empty() && file.listed.error.is_some() }
            });
            if found.is_empty() {
                bail!(Usage(format!("{name} has no member of a known format whose name contains {text:?}")));
            }
        } else if found.is_empty() {
            // The file is shown even where its format turns it away as another's.
            found.push(Found::new(&trail, Some(likeliest), Some(bytes)));
        }
        found.sort_by(|a, b| a.names.cmp(&b.names));
        Ok(found)
    }
}

/// The positions of the files in runs that are rendered together, on all cores. Each run's text waits in memory.
fn batches(found: &[Found]) -> impl Iterator<Item = Range<usize>> {
    const BATCH_BYTES: usize = 1 << 19;
    let mut end = 0;
    std::iter::from_fn(move || {
        let start = end;
        let mut bytes = 0;
        while end < found.len() && (bytes < BATCH_BYTES || end - start < rayon::current_num_threads()) {
            bytes += found[end].bytes.as_ref().map_or(0, Vec::len);
            end += 1;
        }
        (start < end).then_some(start..end)
    })
}

/// The files with what was read of each, which is worked out as they are written.
type Inspected<'i, 'f> = dyn Iterator<Item = (Shown<'f>, Inspection)> + 'i;
