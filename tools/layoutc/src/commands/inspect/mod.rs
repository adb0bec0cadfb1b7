mod json;
mod page;
mod tree;

use std::io::{BufWriter, Write};
use std::path::PathBuf;
use std::process::ExitCode;

use anyhow::{Result, anyhow, bail};
use layoutc_census::{Entry, Location, Traversal};
use layoutc_hex_view::{Found, contents};
use layoutc_interpreter::Inspection;
use layoutc_interpreter::container::{Trail, Walker};
use layoutc_spec::Format;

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
            Some(name) => vec![schemas.format(name)?],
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

        let mut faults = Vec::new();
        let mut inspected = found.iter().enumerate().filter_map(|(position, file)| {
            let location = Location { file: entry.name.clone(), members: file.names.clone() };
            let is_its_format = |format: &Format| Some(&format.name) == file.listed.format.as_ref();
            let Some(interpreter) = walker.interpreters().iter().find(|known| is_its_format(known.format())) else {
                faults.extend(file.listed.error.iter().map(|error| format!("{location}: {error}")));
                return None;
            };
            let inspection = file.inspect(interpreter);
            faults.extend(inspection.error.iter().map(|error| format!("{location}: {error}")));
            Some((Shown { position, location, format: interpreter.format(), bytes: file.bytes.as_ref()? }, inspection))
        });
        let mut out = BufWriter::new(std::io::stdout());
        let written = if self.html {
            page::write(&mut out, &found, &mut inspected)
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

    /// The files of known formats and the damaged ones, by their names and outermost first.
    fn find(&self, walker: &Walker, name: &str, bytes: Vec<u8>) -> Result<Vec<Found>> {
        let trail = Trail::outermost(name);
        let named = self.format.as_ref().and(walker.interpreters().first());
        let Some(likeliest) = named.or(walker.candidates(&trail, &bytes).first().copied()) else {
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

/// The files with what was read of each, which is worked out as they are written.
type Inspected<'i, 'f> = dyn Iterator<Item = (Shown<'f>, Inspection)> + 'i;
