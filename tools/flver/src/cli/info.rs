//! `flver info`.

use std::path::PathBuf;

use anyhow::{Context, Result};
use flver::{
    faces::{self, Faces},
    flver2::{FaceSet, Material, Mesh, Model, View},
    materials::{Definitions, TextureSource, effective_textures},
    space::Bounds,
    vertices::Streams,
};
use serde::Serialize;

use crate::{
    files::{self, Input},
    terminal,
};

/// Summarise a model's meshes and materials
#[derive(clap::Args)]
#[command(after_help = "\
Examples:
  flver info c1000.chrbnd.dcx
  flver info sword.partsbnd.dcx --member WP_A_0100 --json
  flver info c1000.flver --materials material/allmaterial.matbinbnd.dcx")]
pub struct Info {
    #[command(flatten)]
    input: Input,
    /// Print JSON
    #[arg(long)]
    json: bool,
    /// MATBIN definitions, to find each material's shader and textures; later binders override earlier ones
    #[arg(long, value_name = "BINDER")]
    materials: Vec<PathBuf>,
}

#[derive(Serialize)]
struct Summary {
    /// The version of this JSON.
    flver_info: u32,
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
}

#[derive(Serialize)]
struct TextureSummary {
    kind: String,
    path: String,
    source: Option<&'static str>,
}

impl Info {
    pub fn run(self) -> Result<()> {
        let file = self.input.read()?;
        let picked = self.input.pick(&file)?;
        let view = View::parse(&picked.bytes).context(picked.label.clone())?;
        let (model, mut definitions) = (view.to_model(), Definitions::default());
        for binder in &self.materials {
            definitions.add(&files::read(binder)?).with_context(|| binder.display().to_string())?;
        }
        let has_bounds = !Bounds::new(model.minimum_bounds, model.maximum_bounds).is_empty();
        let summary = Summary {
            flver_info: 1,
            member: Some(picked.member.clone()).filter(|name| !name.is_empty()),
            version: model.version,
            big_endian: model.is_big_endian(),
            speedtree: model.is_speedtree(),
            bounds: has_bounds.then_some([model.minimum_bounds, model.maximum_bounds]),
            nodes: model.nodes.len(),
            dummies: model.dummies.len(),
            findings: view.findings().len(),
            meshes: model.meshes.iter().map(|mesh| MeshSummary::of(&model, mesh)).collect(),
            materials: model.materials.iter().map(|material| self.material(material, &definitions)).collect(),
        };
        terminal::print(if self.json { summary.json()? } else { terminal::lines(summary.lines(&picked.label)) })
    }

    fn material(&self, material: &Material, definitions: &Definitions) -> MaterialSummary {
        let definition = definitions.of(material);
        match &definition {
            Ok(None) if !self.materials.is_empty() => {
                terminal::warn(format_args!("no binder defines {}", material.definition))
            }
            Err(error) => {
                terminal::warn(format_args!("the definition of {} cannot be read: {error}", material.definition))
            }
            Ok(_) => {}
        }
        let definition = definition.ok().flatten();
        let slots =
            definition.iter().flat_map(|definition| &definition.samplers).map(|slot| (&*slot.kind, &*slot.path));
        let textures = effective_textures(material, slots).into_iter().map(|texture| TextureSummary {
            kind: texture.kind.to_owned(),
            path: texture.path.to_owned(),
            source: texture.source.map(|source| if source == TextureSource::Model { "model" } else { "definition" }),
        });
        MaterialSummary {
            name: material.name.to_string(),
            definition: material.definition.to_string(),
            shader: definition.as_ref().map(|definition| definition.shader_path.to_string()),
            textures: textures.collect(),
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
    /// JSON leaves some control characters raw, and has an escape for each.
    fn json(&self) -> Result<String> {
        let escaped = |character: char| match layoutc_runtime::is_control(character) && character != '\n' {
            true => format!("\\u{:04x}", u32::from(character)),
            false => character.into(),
        };
        Ok(serde_json::to_string_pretty(self)?.chars().chain(['\n']).map(escaped).collect())
    }

    fn lines(&self, label: &str) -> Vec<String> {
        let traits = [(self.big_endian, ", big-endian"), (self.speedtree, ", SpeedTree")];
        let traits = String::from_iter(traits.map(|(has, name)| if has { name } else { "" }));
        let mut lines = vec![label.to_owned(), format!("version    {:#X}{traits}", self.version)];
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
