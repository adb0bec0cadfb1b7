//! `flver info`.

use anyhow::{Context, Result};
use flver::{
    check,
    faces::{self, Faces},
    flver2::{FaceSet, Material, Mesh, Model, View},
    materials::{Definition, Definitions, TextureSource, effective_textures},
    space::Bounds,
    vertices::Streams,
};
use layoutc_files::terminal;
use rayon::prelude::*;
use serde::Serialize;

use crate::{
    assets::Materials,
    input::{self, Inputs, Picked, Source, Tally},
};

/// Summarise the meshes and materials of models
#[derive(clap::Args)]
#[command(after_help = "\
Examples:
  flver info c1000.chrbnd.dcx
  flver info sword.partsbnd.dcx --member WP_A_0100 --json
  flver info c1000.flver --materials material/allmaterial.matbinbnd.dcx")]
pub struct Info {
    #[command(flatten)]
    inputs: Inputs,
    /// Print JSON
    #[arg(long)]
    json: bool,
    #[command(flatten)]
    materials: Materials,
}

#[derive(Serialize)]
struct Summary {
    /// The version of this JSON.
    flver_info: u32,
    file: String,
    member: Option<String>,
    version: u32,
    big_endian: bool,
    speedtree: bool,
    bounds: Option<[[f32; 3]; 2]>,
    nodes: usize,
    dummies: usize,
    findings: usize,
    meshes: Vec<MeshSummary>,
    materials: Vec<MaterialSummary>,
}

#[derive(Serialize)]
struct MeshSummary {
    material: u32,
    node: i32,
    dynamic: bool,
    double_sided: bool,
    vertices: u32,
    attributes: Vec<String>,
    /// Why its buffers cannot be decoded.
    error: Option<String>,
    face_sets: Vec<FaceSetSummary>,
}

#[derive(Serialize)]
struct FaceSetSummary {
    lod: u32,
    motion_blur: bool,
    strip: bool,
    index_bits: i64,
    /// Not known for Edge-compressed indices.
    triangles: Option<usize>,
}

#[derive(Serialize)]
struct MaterialSummary {
    name: String,
    definition: String,
    /// Known only from a definition.
    shader: Option<String>,
    textures: Vec<TextureSummary>,
    /// Why there is no definition, though one was looked for.
    #[serde(skip)]
    warning: Option<String>,
}

#[derive(Serialize)]
struct TextureSummary {
    kind: String,
    path: String,
    source: Option<&'static str>,
}

impl Info {
    pub fn run(self) -> Result<()> {
        let definitions = self.materials.load()?;
        let summarise = |source: &Source| -> Result<Vec<Result<Summary>>> {
            let file = source.read()?;
            let members = self.inputs.models(source, &file)?.into_par_iter();
            Ok(members
                .map(|member| Summary::of(source, Picked::new(&source.path, member)?, definitions.as_ref()))
                .collect())
        };
        let mut tally = Tally::default();
        let mut for_json = Vec::new();
        let mut separator = "";
        input::for_each(&self.inputs.sources(), summarise, |_, outcomes| {
            for outcome in outcomes.unwrap_or_else(|error| vec![Err(error)]) {
                let Some(summary) = tally.count(outcome) else { continue };
                summary.materials.iter().filter_map(|material| material.warning.as_ref()).for_each(terminal::warn);
                if self.json {
                    for_json.push(summary);
                } else {
                    terminal::print(
                        std::mem::replace(&mut separator, "\n").to_owned() + &terminal::lines(summary.lines()),
                    )?;
                }
            }
            Ok(())
        })?;
        match &for_json[..] {
            [] => {}
            [only] if self.inputs.is_one_file() => terminal::print(terminal::json(only)?)?,
            all => terminal::print(terminal::json(&all)?)?,
        }
        tally.finish()
    }
}

impl MaterialSummary {
    fn of(material: &Material, definitions: Option<&Definitions>) -> Self {
        let definition = definitions.map(|definitions| definitions.find(material));
        let warning = match &definition {
            Some(Ok(None)) => Some(format!("no binder defines {}", material.definition)),
            Some(Err(error)) => Some(format!("the definition of {} cannot be read: {error}", material.definition)),
            Some(Ok(Some(_))) | None => None,
        };
        let definition = definition.and_then(Result::ok).flatten();
        let slots = definition.iter().flat_map(Definition::slots);
        let textures = effective_textures(material, slots).into_iter().map(|texture| TextureSummary {
            kind: texture.kind.to_owned(),
            path: texture.path.to_owned(),
            source: texture.source.map(|source| if source == TextureSource::Model { "model" } else { "definition" }),
        });
        Self {
            name: material.name.to_string(),
            definition: material.definition.to_string(),
            shader: definition.as_ref().map(|definition| definition.shader.clone()),
            textures: textures.collect(),
            warning,
        }
    }
}

impl MeshSummary {
    fn of(model: &Model, mesh: &Mesh) -> Self {
        let streams = Streams::of(model, mesh);
        let members = streams.iter().flat_map(Streams::buffers).flat_map(|stream| stream.members());
        let face_set = |set: &FaceSet| FaceSetSummary {
            lod: set.flags.lod(),
            motion_blur: set.flags.motion_blur(),
            strip: set.triangle_strip,
            index_bits: set.index_bits(model),
            triangles: Faces::of(model, set).ok().map(|faces| faces.triangles().len()),
        };
        Self {
            material: mesh.material_index,
            node: mesh.node_index,
            dynamic: mesh.dynamic,
            double_sided: faces::is_double_sided(mesh),
            vertices: mesh.vertex_buffers.first().map_or(0, |buffer| buffer.vertex_count),
            attributes: members.map(|member| member.to_string()).collect(),
            error: streams.as_ref().err().map(ToString::to_string),
            face_sets: mesh.face_sets.iter().map(face_set).collect(),
        }
    }

    fn line(&self, index: usize) -> String {
        let drawn = self.face_sets.iter().filter(|set| !set.motion_blur);
        let levels = drawn
            .map(|set| format!("{} at level {}", set.triangles.map_or("?".into(), |count| count.to_string()), set.lod));
        let kind = if self.dynamic { "dynamic" } else { "static" };
        let sides = if self.double_sided { ", double-sided" } else { "" };
        let levels =
            Some(Vec::from_iter(levels).join(", ")).filter(|levels| !levels.is_empty()).unwrap_or("none".into());
        format!("{index:4}  material {}, {kind}{sides}, {} vertices; triangles: {levels}", self.material, self.vertices)
    }
}

impl Summary {
    fn of(source: &Source, picked: Picked<'_>, definitions: Option<&Definitions>) -> Result<Self> {
        let view = View::parse(&picked.bytes).context(picked.label.clone())?;
        let model = view.to_model();
        let has_bounds = !Bounds::new(model.minimum_bounds, model.maximum_bounds).is_empty();
        Ok(Self {
            flver_info: 1,
            file: source.path.display().to_string(),
            member: Some(picked.member.clone()).filter(|name| !name.is_empty()),
            version: model.version,
            big_endian: model.is_big_endian(),
            speedtree: model.is_speedtree(),
            bounds: has_bounds.then_some([model.minimum_bounds, model.maximum_bounds]),
            nodes: model.nodes.len(),
            dummies: model.dummies.len(),
            findings: view.findings().len() + check::oddities(&model).len(),
            meshes: model.meshes.iter().map(|mesh| MeshSummary::of(&model, mesh)).collect(),
            materials: model.materials.iter().map(|material| MaterialSummary::of(material, definitions)).collect(),
        })
    }

    fn lines(&self) -> Vec<String> {
        let label = input::label(self.file.as_ref(), self.member.as_deref().unwrap_or(""));
        let traits = [(self.big_endian, ", big-endian"), (self.speedtree, ", SpeedTree")];
        let traits = String::from_iter(traits.map(|(has, name)| if has { name } else { "" }));
        let mut lines = vec![label, format!("version    {:#X}{traits}", self.version)];
        lines.extend(self.bounds.map(|[minimum, maximum]| format!("bounds     {minimum:.3?} to {maximum:.3?}")));
        lines.extend([format!("nodes      {}", self.nodes), format!("dummies    {}", self.dummies)]);
        lines
            .extend((self.findings > 0).then(|| format!("findings   {}, which `flver validate` lists", self.findings)));
        lines.push(format!("meshes     {}", self.meshes.len()));
        for (index, mesh) in self.meshes.iter().enumerate() {
            lines.push(mesh.line(index));
            lines.extend(mesh.error.iter().map(|error| format!("      {error}")));
        }
        lines.push(format!("materials  {}", self.materials.len()));
        for (index, material) in self.materials.iter().enumerate() {
            lines.extend([
                format!("{index:4}  {}", material.name),
                format!("      definition: {}", material.definition),
            ]);
            lines.extend(material.shader.iter().map(|shader| format!("      shader: {shader}")));
            lines.extend(material.textures.iter().map(|texture| match texture.source {
                Some(source) if material.shader.is_some() => {
                    format!("      {}: {} (from the {source})", texture.kind, texture.path)
                }
                Some(_) => format!("      {}: {}", texture.kind, texture.path),
                None => format!("      {}: (empty)", texture.kind),
            }));
        }
        lines
    }
}
