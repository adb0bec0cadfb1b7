//! What `build` and `serve` need around the site.

mod evidence;
mod output;
mod server;

pub use evidence::EvidenceArgs;
pub use output::write;
pub use server::Server;
