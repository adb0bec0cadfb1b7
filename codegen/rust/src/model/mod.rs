//! The owned side of a record.

mod checks;
pub mod computed;
mod fields;
mod links;
mod load;
mod owned;
mod write;

pub use load::load;
pub use owned::owned;
pub use write::write;
