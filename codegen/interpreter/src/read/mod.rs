//! Reading a file where it lies.

mod cache;
mod content;
mod explain;
mod fields;
mod locate;
mod measure;
mod packing;
mod reader;
mod rules;
mod stored;
mod view;
mod visit;
mod walk;

pub use cache::CacheSlot;
pub use fields::Slot;
pub(crate) use packing::PackingCode;
pub use reader::Reader;
pub use rules::names_record;
pub use stored::Stored;
pub(crate) use view::Identity;
pub use view::{Distinct, ListView, RecordView, View};
pub use walk::Observer;
