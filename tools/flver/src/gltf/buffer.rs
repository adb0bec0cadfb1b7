//! The binary chunk and its accessors.

use bytemuck::Pod;
use serde_json::{Value, json};

use crate::{Error, Result, error::over_limit};

/// What a buffer view is bound as.
#[derive(Clone, Copy)]
pub(super) enum Target {
    Vertices = 34962,
    Indices = 34963,
}

/// A number that an accessor can hold.
pub(super) trait Component: Pod {
    const CODE: u32;
}

impl Component for u16 {
    const CODE: u32 = 5123;
}

impl Component for u32 {
    const CODE: u32 = 5125;
}

impl Component for f32 {
    const CODE: u32 = 5126;
}

const ALIGNMENT: usize = 4;

#[derive(Default)]
pub(super) struct Buffer {
    bytes: Vec<u8>,
    views: Vec<Value>,
    pub accessors: Vec<Value>,
}

impl Buffer {
    /// Adds a file, and gives its buffer view's index.
    pub fn add_file(&mut self, file: &[u8]) -> Result<usize> {
        u32::try_from(self.bytes.len() + file.len()).map_err(|_| too_large())?;
        Ok(self.add_view(file))
    }

    fn add_view(&mut self, bytes: &[u8]) -> usize {
        self.views.push(json!({ "buffer": 0, "byteOffset": self.bytes.len(), "byteLength": bytes.len() }));
        self.bytes.extend_from_slice(bytes);
        self.bytes.resize(self.bytes.len().next_multiple_of(ALIGNMENT), 0);
        self.views.len() - 1
    }

    /// Adds an array, and gives its accessor's index.
    pub fn add<T: Component, const N: usize>(&mut self, elements: &[[T; N]], target: Option<Target>) -> usize {
        let start = self.bytes.len();
        let view = self.add_view(bytemuck::cast_slice(elements));
        if cfg!(target_endian = "big") {
            self.bytes[start..].chunks_mut(size_of::<T>()).for_each(<[u8]>::reverse);
        }
        if let Some(target) = target {
            self.views[view]["target"] = json!(target as u32);
        }
        let shape = match N {
            1 => "SCALAR".to_owned(),
            16 => "MAT4".to_owned(),
            _ => format!("VEC{N}"),
        };
        self.accessors
            .push(json!({ "bufferView": view, "componentType": T::CODE, "count": elements.len(), "type": shape }));
        self.accessors.len() - 1
    }

    /// The file, with those of the `lists` that are not empty in its document.
    pub fn into_glb(
        self,
        mut document: Value,
        lists: impl IntoIterator<Item = (&'static str, Vec<Value>)>,
    ) -> Result<Vec<u8>> {
        let buffers = Vec::from_iter((!self.bytes.is_empty()).then(|| json!({ "byteLength": self.bytes.len() })));
        let own = [("accessors", self.accessors), ("bufferViews", self.views), ("buffers", buffers)];
        for (name, list) in lists.into_iter().chain(own).filter(|(_, list)| !list.is_empty()) {
            document[name] = list.into();
        }
        let mut text = document.to_string().into_bytes();
        text.resize(text.len().next_multiple_of(ALIGNMENT), b' ');
        let chunk_head = |kind: &[u8; 4], len: usize| [(len as u32).to_le_bytes(), *kind].concat();
        let binary_head = if self.bytes.is_empty() { Vec::new() } else { chunk_head(b"BIN\0", self.bytes.len()) };
        let chunks = [chunk_head(b"JSON", text.len()), text, binary_head].concat();
        let size = u32::try_from(12 + chunks.len() + self.bytes.len()).map_err(|_| too_large())?;
        // The buffer is most of the file, so the rest goes in front of it and it is never held twice.
        let mut glb = self.bytes;
        glb.splice(..0, [*b"glTF", 2u32.to_le_bytes(), size.to_le_bytes()].concat().into_iter().chain(chunks));
        Ok(glb)
    }
}

fn too_large() -> Error {
    over_limit("a .glb file cannot hold 4 GiB or more")
}
