//! What a FLVER2 model means: its vertices, triangles, levels of detail, poses and materials, and how to change them.
//!
//! The tables of a file are in [`flver2`], which is derived from the schema. Each rule here states how well it is
//! known: Proven, Observed, Sourced or Inferred.
//!
//! ```
//! use flver::{faces::{self, Faces}, flver2::{Model, Semantic}, space::Pose, vertices::Vertices};
//!
//! # let file = flver::samples::skinned().to_bytes()?;
//! let model = Model::parse(&file)?;
//! let pose = Pose::of(&model)?;
//! for mesh in &model.meshes {
//!     let Some(set) = faces::full_detail(mesh) else { continue };
//!     let vertices = Vertices::of(&model, mesh)?;
//!     let positions = pose.positions(&model, mesh, &vertices);
//!     let uvs = vertices.first(Semantic::UV);
//!     for [a, b, c] in Faces::of(&model, set)?.triangles().iter().copied() {
//!         println!("{:?}", [a, b, c].map(|corner| positions[corner as usize]));
//!     }
//! }
//! # Ok::<(), flver::Error>(())
//! ```
//!
//! | Feature | Gives |
//! |---|---|
//! | `zlib`, `zstd`, `kraken` | The codecs of containers. `zstd` builds C. |
//! | `gltf` | The modules `gltf` and `textures`. |
//! | `dump` | The module `dump`. |
//! | `cli` | The `flver` command, and all of the above. It is the default. |

pub mod check;
pub mod container;
#[cfg(feature = "dump")]
pub mod dump;
mod edit;
mod error;
pub mod faces;
#[cfg(feature = "gltf")]
pub mod gltf;
pub mod gpu;
pub mod lod;
pub mod materials;
pub mod probes;
#[cfg(feature = "zlib")]
pub mod samples;
pub mod space;
#[cfg(feature = "gltf")]
pub mod textures;
pub mod vertices;

pub use edit::{Editor, NewMesh};
pub use error::{Error, ErrorKind, Result};
pub use {flver2, glam, matbin, mtd, tpf};
