//! The textures of TPF packages, by name, and their pixels.

mod image;

use std::collections::HashMap;

pub use image::{Image, SIDE_LIMIT};

use layoutc_interpreter::container::Beside;

use crate::{Error, Result, container, materials::stem};

/// Textures as they are stored, by name. Names match in any case, and with or without folders and an extension.
#[derive(Clone, Debug, Default)]
pub struct Textures {
    by_key: HashMap<String, (tpf::Platform, tpf::Texture)>,
    /// The packages that could not be read, each with its name in its binder.
    pub unreadable: Vec<(String, Error)>,
}

impl Textures {
    /// What all the ways to write the name of one texture have in common.
    pub fn key(path: &str) -> String {
        stem(path).to_lowercase()
    }

    /// Adds the textures of every package that `file` is or holds, and gives the number of packages. Only the textures
    /// whose [`key`](Self::key) is `wanted` are kept. They replace earlier ones of the same name.
    ///
    /// # Errors
    /// If the file cannot be opened.
    pub fn add(&mut self, file: &[u8], wanted: impl Fn(&str) -> bool) -> Result<usize> {
        self.add_beside("", file, &|_| Ok(None), wanted)
    }

    /// The same as [`add`](Self::add) for a file that has a `name`. The data file of a split binder may come from
    /// `beside` it.
    ///
    /// # Errors
    /// If the file cannot be opened.
    pub fn add_beside(
        &mut self,
        name: &str,
        file: &[u8],
        beside: Beside<'_>,
        wanted: impl Fn(&str) -> bool,
    ) -> Result<usize> {
        let members = container::members_beside(name, file, beside, tpf::is_match)?;
        let count = members.len();
        for member in members {
            match member.bytes.and_then(|bytes| tpf::Model::parse(&bytes)) {
                Ok(package) => {
                    for texture in package.textures {
                        // A package stores no extension as a rule, so a dot may be part of the name.
                        let whole = texture.name.to_lowercase();
                        let shortened = Self::key(&texture.name);
                        if shortened != whole && wanted(&shortened) {
                            self.by_key.entry(shortened).or_insert_with(|| (package.platform, texture.clone()));
                        }
                        if wanted(&whole) {
                            self.by_key.insert(whole, (package.platform, texture));
                        }
                    }
                }
                Err(error) => self.unreadable.push((member.name, error)),
            }
        }
        Ok(count)
    }

    /// Adds the textures of another set, which replace those of the same name.
    pub fn merge(&mut self, other: Self) {
        self.by_key.extend(other.by_key);
        self.unreadable.extend(other.unreadable);
    }

    /// Whether a texture with this [`key`](Self::key) is here.
    pub fn contains(&self, key: &str) -> bool {
        self.by_key.contains_key(key)
    }

    /// The largest mipmap of the texture that has this [`key`](Self::key), if it is here. A cube or a volume gives its
    /// first face or slice.
    pub fn image(&self, key: &str) -> Option<Result<Image>> {
        let (platform, texture) = self.by_key.get(key)?;
        Some(if *platform == tpf::Platform::PS4 { Image::of_tiles(texture) } else { Image::of_dds(&texture.data) })
    }
}
