//! The commands that turn a model into something else, and back.

use std::path::PathBuf;

use anyhow::{Context, Result, anyhow, ensure};
use encoding_rs::UTF_8;
use flver::{container, dump, gltf};
use layoutc_runtime::printable;

use crate::{
    files::{self, Input},
    terminal,
};

/// Export a model as binary glTF 2.0
#[derive(clap::Args)]
#[command(after_help = "\
Examples:
  flver export c1000.chrbnd.dcx -o c1000.glb
  flver export sword.partsbnd.dcx --member WP_A_0100_1 --lod 2 -o sheath.glb")]
pub struct Export {
    #[command(flatten)]
    input: Input,
    /// The .glb file to write
    #[arg(short, long, value_name = "OUT.glb")]
    output: PathBuf,
    /// The level of detail; a model that lacks it gives its coarsest
    #[arg(long, value_name = "N", default_value_t = 0)]
    lod: u32,
}

impl Export {
    pub fn run(self) -> Result<()> {
        ensure!(
            !files::is_same(&self.input.file, &self.output),
            "the export would replace the model; name another file"
        );
        let file = self.input.read()?;
        let picked = self.input.pick(&file)?;
        let export = gltf::export(&picked.model()?, self.lod).context(picked.label)?;
        export.warnings.iter().for_each(terminal::warn);
        files::write(&self.output, &export.glb)
    }
}

/// Print a model's materials, textures, GX values, nodes and dummies as YAML
#[derive(clap::Args)]
#[command(after_help = "\
Example:
  flver dump sword.partsbnd.dcx > sword.yaml")]
pub struct Dump {
    #[command(flatten)]
    input: Input,
}

impl Dump {
    pub fn run(self) -> Result<()> {
        let file = self.input.read()?;
        let picked = self.input.pick(&file)?;
        terminal::print(dump::dump(&picked.model()?).context(picked.label)?)
    }
}

/// Write an edited dump back into a model, in the same kind of container
#[derive(clap::Args)]
#[command(after_help = "\
Examples:
  flver apply sword.partsbnd.dcx sword.yaml -o mod/parts/sword.partsbnd.dcx
  flver apply c1000.flver c1000.yaml -o c1000.flver")]
pub struct Apply {
    #[command(flatten)]
    input: Input,
    /// What `flver dump` printed for that model, with your edits
    #[arg(value_name = "EDITED.yaml")]
    edited: PathBuf,
    /// The file to write, which may be FILE; it is untouched if anything fails
    #[arg(short, long, value_name = "OUT")]
    output: PathBuf,
}

impl Apply {
    pub fn run(self) -> Result<()> {
        ensure!(!files::is_same(&self.edited, &self.output), "the model would replace the YAML; name another file");
        let (file, yaml) = (self.input.read()?, files::read(&self.edited)?);
        let picked = self.input.pick(&file)?;
        let at = |line, message: &str| anyhow!("{}:{line}: {}", self.edited.display(), printable(message));
        // Windows PowerShell redirects output as UTF-16, with a byte-order mark that this follows.
        let (yaml, _, is_malformed) = UTF_8.decode(&yaml);
        if let Some(line) = yaml.lines().position(|line| is_malformed && line.contains(char::REPLACEMENT_CHARACTER)) {
            return Err(at(line + 1, "this is not UTF-8; save the file in that encoding"));
        }
        let model = dump::apply(picked.model()?, &yaml).map_err(|mistake| at(mistake.line, &mistake.message))?;
        let mut notices = Vec::new();
        let edited = container::replace(&file, &picked.route, model, &mut notices).context(picked.label)?;
        notices.iter().for_each(terminal::warn);
        files::write(&self.output, &edited)
    }
}
