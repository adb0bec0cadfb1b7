use std::fs;
use std::path::{Path, PathBuf};
use std::process::ExitCode;

use anyhow::{Context, Result, bail, ensure};
use layoutc_census::counted;
use layoutc_convert::{Converted, Error, File, Image, Wiki, kaitai};
use layoutc_files::disk;
use layoutc_files::terminal::warn;
use walkdir::{DirEntry, WalkDir};

use crate::terminal::{self, Usage};

/// Make a schema from Markdown tables or a Kaitai Struct file, or many from a wiki's folder
#[derive(clap::Args)]
#[command(after_help = "\
Examples:
  layoutc import notes/save-file.md -o schema/save
  layoutc import wiki/src/content/docs/engines -o schema
  layoutc import formats/image/png.ksy -o schema/png

Whatever cannot be carried over is named on standard error, with its line.")]
pub struct Import {
    /// A Markdown page, a folder of them, or a .ksy file
    file: PathBuf,
    /// The folder to make. From a folder of pages it gets a subfolder for each format, and `pages` for the rest
    #[arg(short, long, value_name = "DIR")]
    out: PathBuf,
    /// A folder in which to look for the absolute imports of a .ksy file, before the folders above that file
    #[arg(short = 'I', long, value_name = "DIR")]
    import_path: Vec<PathBuf>,
}

impl Import {
    pub fn run(self) -> Result<ExitCode> {
        ensure!(self.file.exists(), Usage(format!("there is no file or folder {}", self.file.display())));
        let out = self.out.display();
        if self.out.exists() && fs::read_dir(&self.out).map_or(true, |mut entries| entries.next().is_some()) {
            bail!("{out} exists already; name a new or an empty folder");
        }
        let (folders, images) = self.convert()?;
        create(&self.out, &folders, &images).with_context(|| format!("cannot create {out}"))?;

        let notes: Vec<_> = folders.iter().flat_map(|(_, converted)| &converted.notes).collect();
        notes.iter().for_each(warn);
        let formats = folders.iter().filter(|(folder, _)| folder != PAGES).count();
        let formats = counted(formats as u64, "format");
        terminal::print(&format!("Wrote {formats} to {out}, with {}", counted(notes.len() as u64, "warning")))?;
        Ok(ExitCode::SUCCESS)
    }

    /// Each result, with its folder below the output, and each picture to copy.
    fn convert(&self) -> Result<(Vec<Folder>, Vec<Picture>)> {
        let is_folder = self.file.is_dir();
        if !is_folder && self.file.extension().is_some_and(|extension| extension.eq_ignore_ascii_case("ksy")) {
            let converted = kaitai::import(&read(&self.file)?, &|name| self.read_import(name))?;
            return Ok((vec![(String::new(), converted)], Vec::new()));
        }
        // The pictures will be published, so neither `..` nor a symbolic link may lead out of the pages' folder.
        let whole = std::path::absolute(&self.file)?;
        let top = whole.parent().filter(|_| !is_folder).unwrap_or(&whole).canonicalize()?;
        let has_image = |path: &str| fs::canonicalize(path).is_ok_and(|path| path.starts_with(&top) && path.is_file());
        let wiki = match is_folder {
            true => Wiki::of_pages(&pages(&self.file)?, &has_image)?,
            false => Wiki::of_page(&read(&self.file)?, &has_image)?,
        };
        ensure!(!wiki.formats.is_empty(), "no page in {} has a table of fields", self.file.display());
        let folder = |name: &str| if is_folder { name.to_owned() } else { String::new() };
        let picture = |image: Image| Picture {
            to: Path::new(&folder(image.format.as_deref().unwrap_or(PAGES))).join(&image.name),
            from: image.source.into(),
        };
        let formats = wiki.formats.into_iter().map(|format| (folder(&format.name), format));
        Ok((formats.chain([(PAGES.into(), wiki.pages)]).collect(), wiki.images.into_iter().map(picture).collect()))
    }

    /// The text of a file that a .ksy file imports. The last folder above it is the root, so a whole path is found too.
    fn read_import(&self, name: &str) -> Option<String> {
        let path = match name.strip_prefix('/') {
            Some(below) => {
                let file = self.file.canonicalize().ok()?;
                let folders = self.import_path.iter().map(PathBuf::as_path).chain(file.ancestors().skip(1));
                folders.map(|folder| folder.join(below)).find(|path| path.is_file())
            }
            None => Some(PathBuf::from(name)).filter(|path| path.is_file()),
        };
        Some(read(&path?).inspect_err(|error| warn(format!("{error:#}"))).ok()?.text)
    }
}

/// A result, and its folder below the output.
type Folder = (String, Converted);

/// A picture to copy, and its path below the output.
struct Picture {
    from: PathBuf,
    to: PathBuf,
}

/// The folder for the pages that have no table.
const PAGES: &str = "pages";

fn read(path: &Path) -> Result<File> {
    let name = path.to_string_lossy().replace(std::path::MAIN_SEPARATOR, "/");
    let text = String::from_utf8(disk::read(path)?).map_err(|error| {
        let valid = &error.as_bytes()[..error.utf8_error().valid_up_to()];
        let is_utf16 = matches!(error.as_bytes(), [0xFF, 0xFE, ..] | [0xFE, 0xFF, ..]);
        if error.as_bytes().contains(&0) && !is_utf16 {
            return Error::new(
                &name,
                1,
                "this is not text; `import` takes a description of a format, in Markdown or Kaitai Struct",
            );
        }
        Error::new(&name, valid.split(|&byte| byte == b'\n').count(), "this is not UTF-8; save it in that encoding")
    })?;
    Ok(File::new(name, text))
}

/// The Markdown files in and below a folder, but for hidden ones.
fn pages(dir: &Path) -> Result<Vec<File>> {
    let is_shown = |entry: &DirEntry| !entry.file_name().as_encoded_bytes().starts_with(b".");
    let mut pages = Vec::new();
    for entry in WalkDir::new(dir).min_depth(1).sort_by_file_name().into_iter().filter_entry(is_shown) {
        let path = entry?.into_path();
        let extension = path.extension().unwrap_or_default().to_ascii_lowercase();
        if ["md", "markdown"].iter().any(|known| extension == *known) && path.is_file() {
            pages.push(read(&path)?);
        } else if extension == "ksy" {
            warn(format!("{}: a .ksy file is imported only by its own name", path.display()));
        } else if extension == "mdx" {
            warn(format!("{}: this is MDX, which is not imported", path.display()));
        }
    }
    Ok(pages)
}

/// The folder appears whole or not at all. Into an empty one that exists, which may be the current one, each of its
/// entries is moved once all are written.
fn create(dir: &Path, folders: &[Folder], images: &[Picture]) -> Result<()> {
    let dir = std::path::absolute(dir)?;
    let exists = dir.exists();
    let beside = if exists { &dir } else { dir.parent().unwrap_or(&dir) };
    fs::create_dir_all(beside)?;
    let scratch = tempfile::Builder::new().prefix(".layoutc-").tempdir_in(beside)?;
    let draft = scratch.path().join("draft");
    for (folder, converted) in folders {
        for file in &converted.files {
            let path = draft.join(folder).join(&file.name);
            path.parent().map_or(Ok(()), fs::create_dir_all)?;
            fs::write(path, &file.text)?;
        }
    }
    for Picture { from, to } in images {
        let path = draft.join(to);
        path.parent().map_or(Ok(()), fs::create_dir_all)?;
        fs::write(path, disk::read(from)?)?;
    }
    if !exists {
        return Ok(fs::rename(draft, dir)?);
    }
    fs::read_dir(draft)?.try_for_each(|entry| {
        let entry = entry?;
        Ok(fs::rename(entry.path(), dir.join(entry.file_name()))?)
    })
}
