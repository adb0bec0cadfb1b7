//! Reading: windows on a file, lists in them, and the walk that validates them.

mod anchors;
mod list;
mod load;
mod pool;
mod spot;
mod survey;
mod table;
mod walk;
mod window;

pub use anchors::Anchors;
pub use list::{Chain, Element, Ints, Iter, List, Owned, Record};
pub use load::Load;
pub use spot::Spot;
pub use survey::Survey;
pub use table::Table;
pub(crate) use walk::Reading;
pub use walk::{FINDING_LIMIT, Walk};
pub(crate) use window::unterminated;
pub use window::{DEPTH_LIMIT, Window};
