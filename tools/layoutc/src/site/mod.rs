//! What `build` and `serve` need around the site.

mod evidence;
mod output;
mod server;
mod summary;
mod watch;
mod wiki;

pub use evidence::EvidenceArgs;
pub use output::write;
pub use server::Server;
pub use summary::Summary;
pub use watch::watch;
pub use wiki::WikiArgs;
