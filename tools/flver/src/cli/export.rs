//! `flver export`.

use std::{
    collections::{HashMap, HashSet},
    fs,
    path::{Path, PathBuf, is_separator},
};

use anyhow::{Context, Result};
use flver::{
    gltf::{self, Assets},
    materials::{Definitions, stem},
    textures::Textures,
};
use layoutc_files::terminal::{self, Usage};
use rayon::prelude::*;

use crate::{
    assets::{self, Materials},
    input::{self, Inputs, Picked, Source, Tally},
};

/// Export models as binary glTF 2.0, with their textures
#[derive(clap::Args)]
#[command(after_help = "\
Textures in a model's own binder are found by themselves. From Sekiro on, a
model's textures are mostly named by its material definitions.

Examples:
  flver export sword.partsbnd.dcx --member WP_A_0100_1 --lod 2 -o sheath.glb
  flver export c1000.chrbnd.dcx -o c1000.glb --textures c1000_h.texbnd.dcx --materials allmaterial.matbinbnd.dcx
  flver export mod/parts -o exports/")]
pub struct Export {
    #[command(flatten)]
    inputs: Inputs,
    /// The .glb file to write, or the folder for one file for each model
    #[arg(short, long, value_name = "OUT")]
    output: PathBuf,
    /// The level of detail; a model that lacks it gives its coarsest
    #[arg(long, value_name = "N", default_value_t = 0)]
    lod: u32,
    /// More textures: TPF packages, binders or folders; later ones override earlier ones
    #[arg(long, value_name = "PATH", num_args = 1..)]
    textures: Vec<PathBuf>,
    #[command(flatten)]
    materials: Materials,
}

/// What every model's export draws on.
struct Shared {
    definitions: Option<Definitions>,
    textures: Textures,
}

/// The warnings about one model that was exported, or why it was not.
type Outcome = Result<Vec<String>>;

impl Export {
    pub fn run(self) -> Result<()> {
        self.check_output()?;
        let sources = self.inputs.sources();
        let definitions = self.materials.load()?;
        let textures = assets::textures(&self.textures, &self.wanted_textures(&sources, definitions.as_ref())?)?;
        let shared = Shared { definitions, textures };

        let mut names = Names::default();
        let jobs = Vec::from_iter(sources.iter().map(|source| {
            let name = stem(&source.relative.to_string_lossy()).replace(MEMBER_SEPARATOR, "_");
            (source, names.claim(self.output.join(source.relative.with_file_name(name))))
        }));
        let mut tally = Tally::default();
        let export = |(source, base): &(&Source, PathBuf)| {
            self.file(source, base, &shared).unwrap_or_else(|error| vec![Err(error)])
        };
        input::for_each(&jobs, export, |_, outcomes| {
            outcomes.into_iter().filter_map(|outcome| tally.count(outcome)).flatten().for_each(terminal::warn);
            Ok(())
        })?;
        tally.finish()
    }

    fn check_output(&self) -> Result<(), Usage> {
        let is_named = |extension| self.output.extension().is_some_and(|it| it.eq_ignore_ascii_case(extension));
        let mistake = if self.output.is_dir() {
            return Ok(());
        } else if is_named("gltf") {
            "an export is binary glTF, so name a .glb file for --output"
        } else if !self.inputs.is_one_file() && (is_named("glb") || self.output.exists()) {
            "several models need a folder for --output, not a file"
        } else {
            return Ok(());
        };
        Err(Usage(mistake.into()))
    }

    /// The textures that the models name. A file that cannot be read is reported when it is exported.
    fn wanted_textures(&self, sources: &[Source], definitions: Option<&Definitions>) -> Result<HashSet<String>> {
        let of_file = |source: &Source| {
            let file = source.read().unwrap_or_default();
            let members = self.inputs.models(source, &file).unwrap_or_default().into_iter();
            let of_member = |member| {
                let picked = Picked::new(&source.path, member).ok()?;
                Some(gltf::wanted_textures(&picked.model().ok()?, &picked.name, definitions))
            };
            Vec::from_iter(members.filter_map(of_member).flatten())
        };
        let mut wanted = HashSet::new();
        if !self.textures.is_empty() {
            input::for_each(sources, of_file, |_, keys| {
                wanted.extend(keys);
                Ok(())
            })?;
        }
        Ok(wanted)
    }

    /// Exports the models of one file. In a folder, their paths start with `base`.
    fn file(&self, source: &Source, base: &Path, shared: &Shared) -> Result<Vec<Outcome>> {
        let file = source.read()?;
        let members = self.inputs.models(source, &file)?;
        let is_folder = !self.inputs.is_one_file()
            || self.output.is_dir()
            || self.output.to_string_lossy().ends_with(is_separator)
            || members.len() > 1 && self.output.extension().is_none();
        let jobs = if is_folder {
            let mut names = Names::default();
            let are_several = members.len() > 1;
            let mut target = |member: &str| {
                let mut path = base.to_owned();
                if are_several {
                    path = with_suffix(path, &format!("{MEMBER_SEPARATOR}{}", harmless(stem(member))));
                }
                with_suffix(names.claim(path), ".glb")
            };
            Vec::from_iter(members.into_iter().map(|member| (target(&member.name), member)))
        } else {
            let hint = || format!("{} (name a folder for --output to export them all)", input::label(&source.path, ""));
            vec![(self.output.clone(), input::only(members).with_context(hint)?)]
        };

        let mut own = Textures::default();
        let mut warnings = Vec::new();
        if !jobs.is_empty() {
            source.add_textures(&mut own, &file, |_| true).context(input::label(&source.path, ""))?;
            // A member that cannot be opened and may be a model has its own error.
            own.unreadable.retain(|(name, _)| jobs.iter().all(|(_, member)| member.name != *name));
            warnings.extend(assets::unreadable(&source.path, &own));
        }
        let textures = &[&own, &shared.textures];
        let export = |(target, member): (PathBuf, _)| {
            let picked = Picked::new(&source.path, member)?;
            let assets = Assets { name: &picked.name, definitions: shared.definitions.as_ref(), textures };
            let export = gltf::export_with(&picked.model()?, self.lod, assets).context(picked.label.clone())?;
            if let Some(folder) = target.parent().filter(|_| is_folder) {
                fs::create_dir_all(folder).with_context(|| format!("cannot write {}", folder.display()))?;
            }
            input::write_output(&target, &export.glb)?;
            Ok(export.warnings.iter().map(|warning| format!("{}: {warning}", picked.label)).collect())
        };
        let mut outcomes: Vec<Outcome> = jobs.into_par_iter().map(export).collect();
        if let Some(first) = outcomes.iter_mut().flatten().next() {
            first.append(&mut warnings);
        }
        Ok(outcomes)
    }
}

/// What parts a binder's name from a member's in the name of an export. Neither part has it.
const MEMBER_SEPARATOR: &str = "+";

/// A member's name as part of a file name, with nothing that could lead out of a folder.
fn harmless(name: &str) -> String {
    name.chars().take(40).map(|it| if it.is_alphanumeric() || it == '-' { it } else { '_' }).collect()
}

/// The paths that exports have taken, in lower case, since a file system may ignore case.
#[derive(Default)]
struct Names(HashMap<String, usize>);

impl Names {
    /// The path itself, or if that is taken, the path with a number after it.
    fn claim(&mut self, path: PathBuf) -> PathBuf {
        let claims = self.0.entry(path.to_string_lossy().to_lowercase()).or_default();
        *claims += 1;
        if *claims == 1 {
            return path;
        }
        let numbered = with_suffix(path, &format!("-{claims}"));
        self.claim(numbered)
    }
}

/// Appends to a path as text. The methods of `Path` would take a name such as "" or "." for the folder above.
fn with_suffix(mut path: PathBuf, suffix: &str) -> PathBuf {
    path.as_mut_os_string().push(suffix);
    path
}
