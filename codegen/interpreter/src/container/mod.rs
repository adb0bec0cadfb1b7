//! The walk through containers: files that hold other files in their `holds` links.
//!
//! A [`Walker`] tells each file's format, visits it and the files inside it, and puts a changed member back.

mod companion;
mod formats;
mod member;
mod placement;
mod replace;
mod trail;
mod walk;

pub use companion::{Beside, Companion};
pub use member::{Holder, Member, Name, members};
#[cfg(feature = "dump")]
pub(crate) use placement::{Piece, place};
pub use replace::owner;
pub use trail::Trail;
pub use walk::{Content, File, Limits, Opened, Stream, Visitor, Walker, is_container};
