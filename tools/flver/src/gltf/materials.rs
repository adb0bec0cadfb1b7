//! Materials, and the images that they embed.

use std::collections::{BTreeSet, HashMap, HashSet};

use flver2::{Material, Model};
use serde_json::{Value, json};

use super::{
    Assets,
    buffer::Buffer,
    maps::{Gloss, Map},
};
use crate::{
    Result,
    error::named,
    materials::{Alpha, Definition, Role, Surface, Texture, TextureName, effective_textures, stem},
    textures::{Image, Textures},
};

const SPECULAR: &str = "KHR_materials_specular";
const TRANSFORM: &str = "KHR_texture_transform";

/// What a glTF surface that is no metal reflects head on. Its specular colour multiplies this.
const DIELECTRIC_REFLECTANCE: f64 = 0.04;

/// How a mesh uses a material. In glTF each of these is a material of its own.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Hash)]
pub(super) struct Usage {
    /// The index of the model's material.
    pub material: u32,
    pub is_double_sided: bool,
    /// Without texture coordinates a mesh can have no map.
    pub has_uvs: bool,
    /// Without normals it can have no normal map.
    pub has_normals: bool,
}

/// The materials of an export.
pub(super) struct Materials<'a> {
    assets: Assets<'a>,
    /// Each usage, with its index in the export.
    usages: HashMap<Usage, usize>,
    /// The index of each map's image, or `None` if it cannot be made.
    maps: HashMap<Map, Option<usize>>,
    images: Vec<Value>,
    extensions: BTreeSet<&'static str>,
    missing_definitions: BTreeSet<String>,
    has_guessed: bool,
    missing_textures: BTreeSet<String>,
    /// A line for each definition or texture that is there and cannot be read.
    unreadable: BTreeSet<String>,
}

impl<'a> Materials<'a> {
    pub fn new(assets: Assets<'a>) -> Self {
        Self {
            assets,
            usages: HashMap::new(),
            maps: HashMap::new(),
            images: Vec::new(),
            extensions: BTreeSet::new(),
            missing_definitions: BTreeSet::new(),
            has_guessed: false,
            missing_textures: BTreeSet::new(),
            unreadable: BTreeSet::new(),
        }
    }

    /// The index in the export of a material that is used in this way.
    pub fn index(&mut self, usage: Usage) -> usize {
        let next = self.usages.len();
        *self.usages.entry(usage).or_insert(next)
    }

    /// The document's lists, by name. Materials that no mesh uses come last, so that every path is in the export.
    pub fn write(
        mut self,
        model: &Model,
        buffer: &mut Buffer,
        warnings: &mut Vec<String>,
    ) -> Result<[(&'static str, Vec<Value>); 4]> {
        let used: HashSet<u32> = self.usages.keys().map(|usage| usage.material).collect();
        for material in (0..model.materials.len() as u32).filter(|material| !used.contains(material)) {
            self.index(Usage { material, ..Usage::default() });
        }
        let mut usages = Vec::from_iter(self.usages.drain());
        usages.sort_by_key(|&(_, index)| index);
        let write = |(usage, _): (Usage, usize)| self.material(named(&model.materials, usage.material), usage, buffer);
        let materials = usages.into_iter().map(write).collect::<Result<_>>()?;
        warnings.extend(self.unreadable);
        warnings.extend(missing("material definitions", self.missing_definitions));
        warnings.extend(
            self.has_guessed.then(|| "for want of a definition, textures were guessed from the model's name".into()),
        );
        warnings.extend(missing("textures", self.missing_textures));
        Ok([
            ("materials", materials),
            ("textures", (0..self.images.len()).map(|image| json!({ "source": image })).collect()),
            ("images", self.images),
            ("extensionsUsed", self.extensions.into_iter().map(Value::from).collect()),
        ])
    }

    fn material(&mut self, material: Option<&Material>, usage: Usage, buffer: &mut Buffer) -> Result<Value> {
        let mut value =
            json!({ "doubleSided": usage.is_double_sided, "pbrMetallicRoughness": { "metallicFactor": 0 } });
        let Some(material) = material else { return Ok(value) };
        let definition = self.definition(material, usage);
        let slots = effective_textures(material, definition.iter().flat_map(Definition::slots));
        let slots = slots.iter().map(|texture| json!({ "kind": texture.kind, "path": texture.path }));
        value["name"] = json!(&*material.name);
        value["extras"] = json!({ "definition": &*material.definition, "textures": Vec::from_iter(slots) });
        let surface = Surface::of(material, definition.as_ref());
        match surface.alpha {
            Alpha::Opaque => {}
            Alpha::Mask(cutoff) => {
                value["alphaMode"] = json!("MASK");
                value["alphaCutoff"] = json!(cutoff);
            }
            Alpha::Blend => value["alphaMode"] = json!("BLEND"),
        }
        if usage.has_uvs {
            self.add_maps(&mut value, material, &surface, usage, buffer)?;
        }
        Ok(value)
    }

    fn definition(&mut self, material: &Material, usage: Usage) -> Option<Definition> {
        let name = stem(&material.definition);
        let definition = self.assets.definitions.map_or(Ok(None), |definitions| definitions.find(material));
        // With no definitions given, a material that names its own textures lacks nothing that was asked for.
        let is_needed = self.assets.definitions.is_some() || material.textures.iter().all(|it| it.path.is_empty());
        match &definition {
            Ok(None) if is_needed && usage.has_uvs && !name.is_empty() => self.missing_definitions.insert(name.into()),
            Err(error) => self.unreadable.insert(format!("the definition {name} cannot be read: {error}")),
            Ok(_) => false,
        };
        definition.ok().flatten().or_else(|| {
            let exists =
                |path: &str| self.assets.textures.iter().any(|textures| textures.contains(&Textures::key(path)));
            let guess = Definition::guess(material, self.assets.name, exists);
            self.has_guessed |= guess.is_some() && usage.has_uvs;
            guess
        })
    }

    fn add_maps(
        &mut self,
        value: &mut Value,
        material: &Material,
        surface: &Surface<'_>,
        usage: Usage,
        buffer: &mut Buffer,
    ) -> Result<()> {
        let key = |texture: Texture<'_>| Textures::key(texture.path);
        let colour = |texture, has_alpha| Map::Colour { texture: key(texture), has_alpha };
        for &(role, texture) in &surface.maps {
            let map = match role {
                Role::Albedo => colour(texture, surface.alpha != Alpha::Opaque),
                Role::Reflectance | Role::Emissive => colour(texture, false),
                Role::Normal if usage.has_normals => Map::Normal(key(texture)),
                Role::Normal | Role::Metallic | Role::Shininess => continue,
            };
            let Some(reference) = self.reference(map, material, texture, buffer)? else { continue };
            match role {
                Role::Albedo => value["pbrMetallicRoughness"]["baseColorTexture"] = reference,
                Role::Normal => value["normalTexture"] = reference,
                Role::Emissive => {
                    value["emissiveTexture"] = reference;
                    value["emissiveFactor"] = json!([1, 1, 1]);
                }
                Role::Reflectance => {
                    let factor = [1.0 / DIELECTRIC_REFLECTANCE; 3];
                    value["extensions"][SPECULAR] =
                        json!({ "specularColorTexture": reference, "specularColorFactor": factor });
                    self.extensions.insert(SPECULAR);
                }
                Role::Metallic | Role::Shininess => {}
            }
        }

        let [metallic, shininess] = [Role::Metallic, Role::Shininess].map(|role| surface.map(role));
        // The shaders whose slots are numbered keep the gloss in the normal map (Observed).
        let glossy_normal = surface.map(Role::Normal).filter(|normal| TextureName::parse(normal.kind).is_some());
        let gloss = shininess.map(key).map(Gloss::Shininess).or(glossy_normal.map(key).map(Gloss::InNormal));
        let map = Map::MetallicRoughness { metallic: metallic.map(key), gloss };
        if let Some(texture) = metallic.or(shininess).or(glossy_normal)
            && let Some(reference) = self.reference(map, material, texture, buffer)?
        {
            value["pbrMetallicRoughness"]["metallicRoughnessTexture"] = reference;
            value["pbrMetallicRoughness"]["metallicFactor"] = json!(1);
        }
        Ok(())
    }

    /// How a material refers to a map, with the scale of the texture's binding. `None` if the map cannot be made.
    fn reference(
        &mut self,
        map: Map,
        material: &Material,
        texture: Texture<'_>,
        buffer: &mut Buffer,
    ) -> Result<Option<Value>> {
        let Some(image) = self.image(map, buffer)? else { return Ok(None) };
        let mut reference = json!({ "index": image });
        let scale = material.textures.iter().find(|binding| binding.kind == texture.kind).map(|binding| binding.scale);
        if let Some(scale) = scale.filter(|&scale| scale != [1.0; 2] && scale.iter().all(|lane| lane.is_normal())) {
            reference["extensions"][TRANSFORM] = json!({ "scale": scale });
            self.extensions.insert(TRANSFORM);
        }
        Ok(Some(reference))
    }

    /// Embeds a map the first time that it is asked for.
    fn image(&mut self, map: Map, buffer: &mut Buffer) -> Result<Option<usize>> {
        if let Some(&image) = self.maps.get(&map) {
            return Ok(image);
        }
        let png = map.png(|key| self.load(key)).transpose()?;
        let image = png.is_some().then_some(self.images.len());
        if let Some(png) = png {
            self.images
                .push(json!({ "name": map.name(), "mimeType": "image/png", "bufferView": buffer.add_file(&png)? }));
        }
        self.maps.insert(map, image);
        Ok(image)
    }

    fn load(&mut self, key: &str) -> Option<Image> {
        let image = self.assets.textures.iter().find_map(|textures| textures.image(key));
        match &image {
            None => self.missing_textures.insert(key.into()),
            Some(Err(error)) => self.unreadable.insert(format!("the texture {key} is left out: {error}")),
            Some(Ok(_)) => false,
        };
        image?.ok()
    }
}

/// One warning for all the names.
fn missing(things: &str, names: BTreeSet<String>) -> Option<String> {
    const LISTED: usize = 12;
    let listed = Vec::from_iter(names.iter().take(LISTED).map(|name| format!("{name:.100}"))).join(", ");
    let more = if names.len() > LISTED { format!(" and {} more", names.len() - LISTED) } else { String::new() };
    (!names.is_empty()).then(|| format!("these {things} were not found: {listed}{more}"))
}
