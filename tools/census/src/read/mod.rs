//! The reader that follows a [`Format`](layoutc_spec::Format) directly. It makes the calls to the runtime that
//! generated code makes, in the same order.

mod compile;
mod content;
mod explain;
mod locate;
mod memo;
mod plan;
mod reader;
mod rules;
mod stored;
mod value;
mod walk;

pub use compile::Scope;
pub use content::single;
pub use plan::{ClaimPlan, LinkPlan, Plan};
pub use reader::{Reader, Slot};
pub use rules::names;
pub use stored::Stored;
pub(crate) use value::with_scalar;
pub use value::{List, Record, Value};
pub use walk::Observer;
