use std::fs;
use std::io::Write;
use std::path::{Path, PathBuf};
use std::process::ExitCode;

use anyhow::{Context, Result, ensure};
use layoutc_interpreter::container::members;
use layoutc_interpreter::dump::{self, Header};
use layoutc_interpreter::{Reader, Stored, counted};

use crate::folder::{MANIFEST, ORIGINAL, Paths};
use crate::input::Input;
use crate::measure::LimitArgs;
use crate::schemas::Schemas;
use crate::terminal;

/// Write the members of a container into a folder, to edit and `pack`
#[derive(clap::Args)]
#[command(after_help = "\
Example:
  layoutc unpack c1000.chrbnd.dcx -o c1000

The folder's layoutc.yaml lists the members, with their true names.")]
pub struct Unpack {
    /// The container, which may be in envelopes
    file: PathBuf,
    /// The folder to write, which must be new or empty
    #[arg(short, long, value_name = "DIR")]
    output: PathBuf,
    /// The container's format, if it has no magic
    #[arg(long, value_name = "NAME")]
    format: Option<String>,
    #[command(flatten)]
    limits: LimitArgs,
}

impl Unpack {
    pub fn run(self, schemas: &Schemas) -> Result<ExitCode> {
        let output = std::path::absolute(&self.output)?;
        let is_free = !output.exists() || output.read_dir().is_ok_and(|mut entries| entries.next().is_none());
        ensure!(is_free, "{} is in the way; name a new or an empty folder", self.output.display());
        let input = Input::open(&self.file, schemas, self.format.as_deref(), self.limits.limits())?;

        let cannot_write = || format!("cannot write {}", self.output.display());
        let parent = output.parent().unwrap_or(&output);
        fs::create_dir_all(parent).with_context(cannot_write)?;
        // The folder gets its name only when it is whole.
        let staging = tempfile::Builder::new().prefix(".layoutc-").tempdir_in(parent).with_context(cannot_write)?;
        let staged = staging.path().join("folder");
        let count = unpack(&input, &staged)?;
        _ = fs::remove_dir(&output);
        fs::rename(&staged, &output).with_context(cannot_write)?;
        terminal::print(&format!("Wrote {} to {}", counted(count, "member"), self.output.display()))?;
        Ok(ExitCode::SUCCESS)
    }
}

/// Fills a folder, and gives the number of members in it.
fn unpack(input: &Input, folder: &Path) -> Result<u64> {
    let container = input.container()?;
    let (interpreter, bytes) = container.valid()?;
    ensure!(
        interpreter.format().companion.is_none(),
        "{}: an index with a companion file cannot be unpacked; `dump --member` and `apply` reach its members",
        container.location
    );
    let reader = Reader::open(interpreter, bytes)?;
    let mut stored = Stored::new(&reader);
    reader.validate(&mut stored)?;
    let members = members(&reader, &stored);
    let mut paths = Paths::new(&Vec::from_iter(members.iter().filter_map(|member| member.name.label())));
    let stem = container.file_name.rsplit_once('.').map_or(&*container.file_name, |(stem, _)| stem);

    let mut count = 0;
    let mut outcome = Ok(());
    let mut extract = |name: Option<&str>, content: &[u8]| {
        let unnamed = if members.len() == 1 { stem.into() } else { count.to_string() };
        let path = paths.take(name.unwrap_or(&unnamed));
        if outcome.is_ok() {
            outcome = create(&folder.join(&path), content);
        }
        count += 1;
        path
    };
    let model = reader.to_model()?;
    let manifest = dump::dump(interpreter, &model, Header::new(interpreter, bytes), Some(&mut extract));
    outcome?;
    if let Some(damaged @ 1..) = (members.len() as u64).checked_sub(count) {
        layoutc_files::terminal::warn(format_args!(
            "{} cannot be decoded, and will be packed unchanged",
            counted(damaged, "member")
        ));
    }
    create(&folder.join(MANIFEST), dump::print(&manifest).as_bytes())?;
    create(&folder.join(ORIGINAL).join(input.path.file_name().unwrap_or_default()), &input.bytes)?;
    Ok(count)
}

/// Writes a new file. One that exists is an error, since the file system then takes two names for the same.
fn create(path: &Path, bytes: &[u8]) -> Result<()> {
    let write = || {
        fs::create_dir_all(path.with_file_name(""))?;
        fs::File::create_new(path)?.write_all(bytes)
    };
    write().with_context(|| format!("cannot write {}", path.display()))
}
