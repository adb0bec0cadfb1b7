//! Kaitai Struct's `.ksy` files, in and out.
//!
//! An import reads the files into a `Spec`, decides which records stand for its types (`shape`), and writes those as
//! YAML (`emit`). The checker has the last word on what the language can say: `import` answers each of its errors with
//! another spelling, or else leaves the attribute out and says so.

mod alignment;
mod emit;
mod enums;
mod export;
mod import;
mod load;
mod methods;
mod names;
mod record;
mod rewrite;
mod shape;
mod spec;
mod storage;
mod streams;
mod syntax;
mod translate;
mod tree;
mod value;

pub use export::export;
pub use import::import;

/// A value, or the reason why something cannot be carried over.
type Carried<T> = Result<T, String>;
