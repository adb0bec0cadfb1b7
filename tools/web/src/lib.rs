//! The workbench's WebAssembly: layoutc's checker, interpreter and census behind one call.
//!
//! The page in `page/` sends a [`Request`] as JSON, and a [`Session`] answers it. Only `wasm.rs` knows WebAssembly.

mod census;
mod digest;
mod edit;
mod host;
mod import;
mod probes;
mod schemas;
mod session;
#[cfg(target_family = "wasm")]
mod wasm;

pub use host::{Host, HostFile};
pub use session::{Reply, Request, Session};

/// An error is a message for the user.
type Result<T> = std::result::Result<T, Box<dyn std::error::Error>>;
