//! `flver dump` and `flver apply`.

use std::path::{Path, PathBuf};

use anyhow::{Context, Result, anyhow, ensure};
use flver::{container, dump};
use layoutc_files::{
    disk,
    terminal::{self, Usage},
    yaml::{self, Mistake},
};
use layoutc_runtime::printable;

use crate::input::{self, Input, Picked};

/// Print a model's materials, textures, GX values, meshes, nodes and dummies as YAML
#[derive(clap::Args)]
#[command(after_help = "\
Example:
  flver dump sword.partsbnd.dcx -o sword.yaml")]
pub struct Dump {
    #[command(flatten)]
    input: Input,
    /// The file to write, in place of standard output
    #[arg(short, long, value_name = "OUT.yaml")]
    output: Option<PathBuf>,
}

impl Dump {
    pub fn run(self) -> Result<()> {
        let file = disk::read(&self.input.file)?;
        let picked = self.input.pick(&file)?;
        let yaml = dump::dump_named(&picked.model()?, &picked.name).context(picked.label)?;
        let Some(output) = self.output else { return terminal::print(yaml) };
        input::write_output(&output, yaml.as_bytes())
    }
}

/// Write an edited dump back into its model, and print what changed
#[derive(clap::Args)]
#[command(after_help = "\
Examples:
  flver apply sword.partsbnd.dcx sword.yaml -o mod/parts/sword.partsbnd.dcx
  flver apply c1000.chrbnd.dcx c1000.yaml -o c1000.flver")]
pub struct Apply {
    #[command(flatten)]
    input: Input,
    /// What `flver dump` printed for that model, with your edits
    #[arg(value_name = "EDITED.yaml")]
    edited: PathBuf,
    /// The file to write, which may be FILE; a .flver gets the model alone, without its containers
    #[arg(short, long, value_name = "OUT")]
    output: PathBuf,
}

impl Apply {
    pub fn run(self) -> Result<()> {
        ensure!(!disk::is_same(&self.edited, &self.output), "the model would replace the YAML; name another file");
        let file = disk::read(&self.input.file)?;
        let picked = self.input.pick(&file)?;
        let keeps_containers = self.keeps_containers(&file, &picked)?;
        let located = |Mistake { line, message }| anyhow!("{}:{line}: {}", self.edited.display(), printable(&message));
        let saved = disk::read(&self.edited)?;
        let yaml = yaml::decode(&saved).map_err(located)?;
        let applied = dump::apply_named(picked.model()?, &picked.name, &yaml).map_err(located)?;

        let route = if keeps_containers { &picked.route[..] } else { &[] };
        let mut notices = Vec::new();
        let edited = container::replace(&file, route, applied.file, &mut notices).context(picked.label)?;
        disk::write(&self.output, &edited)?;
        notices.iter().for_each(terminal::warn);
        match &applied.changes[..] {
            // The output is a pipe, which may be standard output itself.
            _ if !self.output.is_file() => Ok(()),
            [] => terminal::print("nothing changed\n"),
            changes => terminal::print(terminal::lines(changes)),
        }
    }

    /// Whether the output has the input's containers, or is the model alone. Its name must not promise anything else.
    fn keeps_containers(&self, file: &[u8], picked: &Picked<'_>) -> Result<bool> {
        if disk::is_same(&self.input.file, &self.output) {
            return Ok(true);
        }
        let name = file_name(&self.output);
        let is_binder = !picked.member.is_empty();
        let is_envelope = dcx::is_match(file);
        let fits = match (container::names_model(&name), input::names_binder(&name), name.ends_with(".dcx")) {
            (true, _, false) => return Ok(false),
            (true, _, true) => is_envelope && !is_binder,
            (_, true, names_envelope) => is_binder && is_envelope == names_envelope,
            (_, _, names_envelope) => is_envelope || !names_envelope,
        };
        let input_name = file_name(&self.input.file);
        let extensions = |name: &'_ str| name.split_once('.').map(|(_, extensions)| extensions.to_owned());
        if fits || extensions(&name) == extensions(&input_name) {
            return Ok(true);
        }
        let advice = "give it the extensions of the input, or .flver for the model alone";
        Err(Usage(format!("{name} names another kind of file than {input_name}; {advice}")).into())
    }
}

fn file_name(path: &Path) -> String {
    path.file_name().unwrap_or_default().to_string_lossy().to_lowercase()
}
