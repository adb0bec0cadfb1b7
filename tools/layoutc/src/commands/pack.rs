use std::collections::HashSet;
use std::path::{Path, PathBuf};
use std::process::ExitCode;

use anyhow::{Context, Result, ensure};
use layoutc_files::disk;
use layoutc_files::terminal::{Usage, warn};
use walkdir::{DirEntry, WalkDir};

use crate::edit::SavedDump;
use crate::folder::{MANIFEST, ORIGINAL};
use crate::input::Input;
use crate::measure::LimitArgs;
use crate::schemas::Schemas;

/// Make a container from a folder that `unpack` wrote, and print what changed
#[derive(clap::Args)]
#[command(after_help = "\
Example:
  layoutc pack c1000 -o mod/c1000.chrbnd.dcx

To replace a member, replace its file. To add, remove or rename one, edit the folder's layoutc.yaml.
With no change the bytes are the same. The companion of an index is written beside it.")]
pub struct Pack {
    /// The folder
    #[arg(value_name = "DIR")]
    folder: PathBuf,
    /// The file to write
    #[arg(short, long, value_name = "FILE")]
    output: PathBuf,
    #[command(flatten)]
    limits: LimitArgs,
}

impl Pack {
    pub fn run(self, schemas: &Schemas) -> Result<ExitCode> {
        let manifest = self.folder.join(MANIFEST);
        let saved = SavedDump::open(&manifest)?;
        let edit = saved.edit()?;
        let originals = self.folder.join(ORIGINAL);
        // A file manager may have put a hidden file of its own beside the original.
        let files = originals.read_dir().into_iter().flatten().flatten();
        let files = files.filter(|file| edit.header.companion.as_deref().is_none_or(|name| file.file_name() != name));
        let original = files.min_by_key(|file| file.file_name().as_encoded_bytes().starts_with(b"."));
        let original =
            original.with_context(|| format!("{} lacks the packed file; unpack it again", originals.display()))?.path();
        ensure!(
            !disk::is_same(&original, &self.output),
            Usage("the output would replace the folder's own copy".into())
        );
        let input = Input::open(&original, schemas, Some(&edit.header.format), self.limits.limits())?;
        let known = HashSet::<_>::from_iter(saved.apply(edit, &input, None, &self.output)?);
        let top = self.folder.canonicalize()?;
        let is_known = |path: &Path| {
            let is_listed = path.strip_prefix(&self.folder).is_ok_and(|inner| known.contains(&top.join(inner)));
            is_listed || !path.is_file() || path.canonicalize().is_ok_and(|path| known.contains(&path))
        };
        let is_visible =
            |entry: &DirEntry| entry.depth() == 0 || !entry.file_name().as_encoded_bytes().starts_with(b".");
        for entry in WalkDir::new(&self.folder).sort_by_file_name().into_iter().filter_entry(is_visible).flatten() {
            if !is_known(entry.path()) {
                warn(format_args!("{} is not packed, since {MANIFEST} has no member for it", entry.path().display()));
            }
        }
        Ok(ExitCode::SUCCESS)
    }
}
