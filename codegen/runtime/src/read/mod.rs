//! Reading: windows on a file, lists in them, and the walk that validates them.

mod list;
mod load;
mod place;
mod pool;
mod spot;
mod survey;
mod table;
mod walk;

pub use list::{Chain, Element, Ints, Iter, List, Owned, Record};
pub use load::Load;
pub use place::Place;
pub use spot::Spot;
pub use survey::Survey;
pub use table::Table;
pub use walk::{FINDING_LIMIT, Walk};
