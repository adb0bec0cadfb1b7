//! The reader that follows a [`Format`](layoutc_spec::Format) directly. It makes the calls to the runtime that
//! generated code makes, in the same order.

mod eval;
mod explain;
mod fold;
mod locate;
mod memo;
mod plan;
mod reader;
mod rules;
mod stored;
mod value;
mod walk;

pub use eval::Scope;
pub use locate::single;
pub use plan::Plan;
pub use reader::{Reader, Slot};
pub use rules::names;
pub use stored::Stored;
pub(crate) use value::with_scalar;
pub use value::{List, Record, Value};
pub use walk::Observer;
