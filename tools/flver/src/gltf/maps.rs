//! The games' textures as glTF's maps, which pack their channels in other ways.

use crate::{Result, error::invalid, textures::Image};

const RED: usize = 0;
const GREEN: usize = 1;
const BLUE: usize = 2;
const ALPHA: usize = 3;

/// An image of an export, and the [keys](crate::textures::Textures::key) of the textures that it is made from.
#[derive(Clone, Debug, PartialEq, Eq, Hash)]
pub(super) enum Map {
    /// The colours as they are.
    Colour {
        texture: String,
        has_alpha: bool,
    },
    Normal(String),
    MetallicRoughness {
        metallic: Option<String>,
        gloss: Option<Gloss>,
    },
}

/// Where a surface has its gloss.
#[derive(Clone, Debug, PartialEq, Eq, Hash)]
pub(super) enum Gloss {
    /// In the red of a texture of its own.
    Shininess(String),
    /// In the blue of its normal map.
    InNormal(String),
}

impl Gloss {
    fn texture_and_channel(&self) -> (&str, usize) {
        match self {
            Self::Shininess(texture) => (texture, RED),
            Self::InNormal(texture) => (texture, BLUE),
        }
    }
}

impl Map {
    /// What an editor shows as the image's name.
    pub fn name(&self) -> String {
        match self {
            Self::Colour { texture, .. } | Self::Normal(texture) => texture.clone(),
            Self::MetallicRoughness { metallic, gloss } => {
                let sources = metallic.as_deref().into_iter().chain(gloss.iter().map(|it| it.texture_and_channel().0));
                format!("{} metallic-roughness", Vec::from_iter(sources).join(" "))
            }
        }
    }

    /// The PNG file, unless `load` gives none of its textures.
    pub fn png(&self, mut load: impl FnMut(&str) -> Option<Image>) -> Option<Result<Vec<u8>>> {
        Some(match self {
            Self::Colour { texture, has_alpha } => png(&load(texture)?, *has_alpha),
            Self::Normal(texture) => png(&normal_map(load(texture)?), false),
            Self::MetallicRoughness { metallic, gloss } => {
                let metallic = metallic.as_deref().and_then(&mut load);
                let gloss = gloss.as_ref().map(Gloss::texture_and_channel);
                let gloss = gloss.and_then(|(texture, channel)| Some((load(texture)?, channel)));
                png(&metallic_roughness(metallic, gloss)?, false)
            }
        })
    }
}

/// The games store X and Y, and rebuild Z (Observed). Their Y runs along V, and glTF's against it.
fn normal_map(mut image: Image) -> Image {
    // Dark Souls II fills red and keeps X in alpha. No surface has every normal lying along its tangent.
    let x_channel = if image.pixels.iter().all(|pixel| pixel[RED] == u8::MAX) { ALPHA } else { RED };
    for pixel in &mut image.pixels {
        let stored = [pixel[x_channel], u8::MAX - pixel[GREEN]];
        let [x, y] = stored.map(|byte| to_unit(byte) * 2.0 - 1.0);
        let z = (1.0 - x * x - y * y).max(0.0).sqrt();
        *pixel = [stored[0], stored[1], to_byte(z * 0.5 + 0.5), u8::MAX];
    }
    image
}

/// Roughness in green and metalness in blue, at the size of the larger texture.
fn metallic_roughness(metallic: Option<Image>, gloss: Option<(Image, usize)>) -> Option<Image> {
    let sources = metallic.iter().chain(gloss.iter().map(|(image, _)| image));
    let &Image { width, height, .. } = sources.max_by_key(|image| image.pixels.len())?;
    let sample = |image: &Image, x: u32, y: u32| {
        image.pixels[(y * image.height / height * image.width + x * image.width / width) as usize]
    };
    let roughness = |gloss: u8| to_byte(1.0 - flver2::GLOSS_WEIGHT as f32 * to_unit(gloss).sqrt());
    let pixel = |x, y| {
        let roughness = gloss.as_ref().map_or(u8::MAX, |(image, channel)| roughness(sample(image, x, y)[*channel]));
        [u8::MAX, roughness, metallic.as_ref().map_or(0, |image| sample(image, x, y)[RED]), u8::MAX]
    };
    let pixels = (0..height).flat_map(|y| (0..width).map(move |x| pixel(x, y))).collect();
    Some(Image { width, height, pixels })
}

fn to_unit(byte: u8) -> f32 {
    f32::from(byte) / 255.0
}

fn to_byte(unit: f32) -> u8 {
    (unit * 255.0 + 0.5) as u8
}

fn png(image: &Image, has_alpha: bool) -> Result<Vec<u8>> {
    let mut file = Vec::new();
    let mut encoder = png::Encoder::new(&mut file, image.width, image.height);
    encoder.set_color(if has_alpha { png::ColorType::Rgba } else { png::ColorType::Rgb });
    encoder.set_compression(png::Compression::Fast);
    let mut writer = encoder.write_header().map_err(invalid)?;
    let written = match has_alpha {
        true => writer.write_image_data(image.pixels.as_flattened()),
        false => {
            writer.write_image_data(Vec::from_iter(image.pixels.iter().map(|&[r, g, b, _]| [r, g, b])).as_flattened())
        }
    };
    written.and_then(|()| writer.finish()).map_err(invalid)?;
    Ok(file)
}
