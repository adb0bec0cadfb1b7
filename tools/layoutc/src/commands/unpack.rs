use std::collections::BTreeSet;
use std::fs;
use std::io::Write;
use std::path::{Path, PathBuf};
use std::process::ExitCode;

use anyhow::{Context, Result, anyhow, bail, ensure};
use layoutc_census::decodes_to_much;
use layoutc_files::yaml::{self, Charset};
use layoutc_interpreter::container::Opened;
use layoutc_interpreter::dump::{Draft, Header, Payload};
use layoutc_interpreter::{counted, printable};
use layoutc_runtime::{Codec, ErrorKind, Packed};
use rayon::prelude::*;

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

The folder's layoutc.yaml lists the members, with their true names. The companion of an index must lie beside it.")]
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
        let mut work = |container: Opened| unpack(&input, container, &staged);
        let unpacked = input.with_trail(|trail| input.walker.in_envelopes(trail, &input.bytes, &mut work));
        let file = self.file.display();
        let unpacked = unpacked.map_err(|error| anyhow!("{file}: {}", printable(&error.to_string())))?;
        let count = unpacked.with_context(|| format!("{file} is not a container of a known format"))??;
        _ = fs::remove_dir(&output);
        fs::rename(&staged, &output).with_context(cannot_write)?;
        terminal::print(&format!("Wrote {} to {}", counted(count, "member"), self.output.display()))?;
        Ok(ExitCode::SUCCESS)
    }
}

/// Fills a folder, and gives the number of members in it.
fn unpack(input: &Input, container: Opened, folder: &Path) -> Result<u64> {
    let Opened { trail, reader, companion, content } = container;
    let file = input.path.display();
    if let (None, Some((own, _))) = (companion, &reader.format.companion) {
        match reader.format.companion_name(&trail.file_name()) {
            Some(name) => bail!("{file}: its members are in {}, which is not beside it", printable(&name)),
            None => bail!("{file}: its members are in another file, which is found only if its name ends in `{own}`"),
        }
    }
    let bytes = reader.root.window.bytes();
    let data = companion.map(|companion| &*companion.bytes);
    let mut draft = Draft::new(reader, data).with_context(|| file.to_string())?;
    if let (Some(content), [only]) = (content, &mut draft.payloads[..]) {
        only.packed = Packed::from_stored(Codec::Stored, content, None);
    } else {
        let len = bytes.len() + data.map_or(0, <[u8]>::len);
        let members = draft.payloads.iter().map(|payload| payload.packed);
        input.walker.limits.check_expansion(len, members).with_context(|| file.to_string())?;
    }

    let mut paths = paths(&draft.payloads, &trail.file_name());
    let parents = paths.iter().flatten().filter_map(|path| Some(path.rsplit_once('/')?.0));
    for inner in BTreeSet::from_iter(parents.chain([ORIGINAL])) {
        let path = folder.join(inner);
        fs::create_dir_all(&path).with_context(|| format!("cannot write {}", path.display()))?;
    }
    let manifest = |paths: &[Option<String>]| {
        let mut header = Header::new(draft.interpreter(), bytes);
        header.companion = companion.map(|companion| companion.name.clone());
        yaml::print_in(&draft.dump(header, paths), Charset::Unicode)
    };
    let keep_originals = || {
        let originals = folder.join(ORIGINAL);
        create(&originals.join(input.path.file_name().unwrap_or_default()), &input.bytes)?;
        companion.map_or(Ok(()), |companion| create(&originals.join(&companion.name), &companion.bytes))
    };
    let extract = || extract(&draft.payloads, &paths, folder, input.walker.limits.decoded);
    let (damaged, text) = rayon::join(extract, || keep_originals().map(|()| manifest(&paths)));
    let damaged = damaged.with_context(|| file.to_string())?;
    let mut text = text?;
    if !damaged.is_empty() {
        let members = counted(damaged.len() as u64, "member");
        layoutc_files::terminal::warn(format_args!("{members} cannot be decoded, and will be packed unchanged"));
        damaged.iter().for_each(|&position| paths[position] = None);
        text = manifest(&paths);
    }
    create(&folder.join(MANIFEST), text.as_bytes())?;
    Ok((paths.len() - damaged.len()) as u64)
}

/// The path of each member. One with no name has its position, or the container's name if it is the only one.
fn paths(members: &[Payload], container: &str) -> Vec<Option<String>> {
    let mut paths = Paths::new(&Vec::from_iter(members.iter().filter_map(|member| member.name.clone())));
    let stem = container.rsplit_once('.').map_or(container, |(stem, _)| stem);
    let path = |(position, member): (usize, &Payload)| match &member.name {
        Some(name) => paths.take(name),
        None if members.len() == 1 => paths.take(stem),
        None => paths.take(&position.to_string()),
    };
    members.iter().enumerate().map(path).map(Some).collect()
}

/// Decodes and writes the members on all cores, and gives the positions of those that are damaged.
fn extract(members: &[Payload], paths: &[Option<String>], folder: &Path, limit: u64) -> Result<Vec<usize>> {
    let write = |position: usize| {
        let path = paths[position].as_deref().unwrap_or_default();
        match members[position].packed.into_content(limit) {
            Ok(content) => create(&folder.join(path), &content).err().map(Err),
            Err(error) if error.kind() == ErrorKind::Limit => Some(Err(anyhow!("{path}: {error}"))),
            Err(_) => Some(Ok(position)),
        }
    };
    let is_large = |&position: &usize| decodes_to_much(members[position].packed);
    let (large, small): (Vec<usize>, Vec<usize>) = (0..members.len()).partition(is_large);
    let mut damaged = small.into_par_iter().filter_map(write).collect::<Result<Vec<_>>>()?;
    damaged.extend(large.into_iter().filter_map(write).collect::<Result<Vec<_>>>()?);
    Ok(damaged)
}

/// Writes a new file. One that exists is an error, since the file system then takes two names for the same.
fn create(path: &Path, bytes: &[u8]) -> Result<()> {
    let write = || fs::File::create_new(path)?.write_all(bytes);
    write().with_context(|| format!("cannot write {}", path.display()))
}
