use std::fs;
use std::path::{Path, PathBuf};
use std::process::ExitCode;

use anyhow::{Context, Result, bail};
use layoutc_spec::names;

use crate::terminal::{self, Usage};

/// Start a schema, and a crate that reads and writes its format
#[derive(clap::Args)]
#[command(after_help = "\
Example:
  layoutc new wav
  cd wav
  layoutc check
  cargo test")]
pub struct New {
    /// The folder to make. Its last part names the format and the crate
    name: PathBuf,
}

const FILES: [(&str, &str); 5] = [
    ("Cargo.toml", include_str!("../../starter/manifest.toml")),
    ("src/lib.rs", include_str!("../../starter/src/lib.rs")),
    ("schema/format.yaml", include_str!("../../starter/schema/format.yaml")),
    ("schema/overview.md", include_str!("../../starter/schema/overview.md")),
    (".gitignore", "/target\n"),
];

/// Crates that the new one uses, or that Rust has.
const TAKEN: [&str; 6] = ["alloc", "core", "proc_macro", "serde", "std", "test"];

impl New {
    pub fn run(self) -> Result<ExitCode> {
        let dir = &self.name;
        let name = dir.file_name().unwrap_or_default().to_string_lossy();
        let rust = name.replace('-', "_");
        if !layoutc_spec::is_id(&name) || !name.starts_with(|first: char| first.is_ascii_alphabetic()) {
            bail!(Usage(format!(
                "`{name}` cannot name a crate; start with a letter, and use up to 64 ASCII letters, digits, `-` and `_`"
            )));
        }
        if names::member(&rust) != rust || TAKEN.contains(&&*rust) || rust.starts_with("layoutc") {
            bail!(Usage(format!("the name `{name}` is taken in Rust; try `my-{name}`")));
        }
        if dir.symlink_metadata().is_ok() {
            bail!("{} exists already", dir.display());
        }
        create(dir, &name).with_context(|| format!("cannot create {}", dir.display()))?;
        let dir = dir.display();
        terminal::note(&format!(
            "Created {dir}. Describe the format in {dir}/schema/format.yaml, and run `layoutc check` in {dir}."
        ));
        Ok(ExitCode::SUCCESS)
    }
}

/// The folder appears whole or not at all.
fn create(dir: &Path, name: &str) -> Result<()> {
    let parent = Path::new(".").join(dir.parent().unwrap_or(Path::new("")));
    fs::create_dir_all(&parent)?;
    let scratch = tempfile::tempdir_in(parent)?;
    let draft = scratch.path().join(name);
    ["src", "schema"].iter().try_for_each(|folder| fs::create_dir_all(draft.join(folder)))?;
    let (dependencies, patches) = crate::installation::dependencies();
    for (path, template) in FILES {
        let text = template.replace("\r\n", "\n").replace("@NAME@", name);
        fs::write(draft.join(path), text.replace("@PATCHES@\n", &patches).replace("@DEPENDENCIES@\n", &dependencies))?;
    }
    fs::write(draft.join("layoutc.schema.json"), super::json_schema::text()? + "\n")?;
    Ok(fs::rename(draft, dir)?)
}
