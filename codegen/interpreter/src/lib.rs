//! Reads and writes any file by its schema, with no generated code.
//!
//! An [`Interpreter`] carries out the [`Plan`](layoutc_spec::plan::Plan) of one format. It makes the calls to the
//! runtime that generated code makes, so it gives the same values, findings, errors and bytes.
//!
//! ```
//! use layoutc_interpreter::{Interpreter, Value};
//!
//! let format = layoutc_spec::load_str(
//!     "{ layoutc: 1, name: note, root: note, records: { note: { fields: [
//!         { offset: 0,    size: 1,      type: u8,   field: length, confidence: observed },
//!         { offset: next, size: length, type: text, field: body,   confidence: observed } ] } } }",
//! )?;
//! let notes = Interpreter::new(format);
//! let mut model = notes.parse(b"\x02hi")?;
//! *model.root.get_mut(notes.format(), "body").unwrap() = Value::Text("hello".into());
//! assert_eq!(notes.write(&model)?, b"\x05hello");
//! # Ok::<(), Box<dyn std::error::Error>>(())
//! ```
//!
//! A [`Reader`] borrows a file and gives a [`View`] of whatever is asked for. A [`Model`] owns every [`Value`], and can
//! be edited and written. This crate uses no file system and no threads.

mod compile;
pub mod container;
#[cfg(feature = "dump")]
pub mod dump;
mod inspect;
mod interpreter;
mod model;
#[cfg(feature = "dump")]
pub mod query;
mod read;
mod scalar;
mod show;

pub use compile::{Code, Scope, ViewCode};
pub use inspect::{Inspection, Item, Node};
pub use interpreter::{ClaimCode, Interpreter};
pub use model::{Model, Numbers, Record, Value};
pub use read::{ListView, Observer, Reader, RecordView, Slot, Stored, View, names_record};
pub use show::{counted, join_path, printable, show_bytes, show_float, show_literal, thousands};
