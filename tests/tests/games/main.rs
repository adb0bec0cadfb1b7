//! FromSoftware's further formats. Real files write back exactly, and each edit is read by a second reader.
//!
//! Those readers are written here from the published layouts. They use no schema, and panic on a file that breaks a rule.

mod bytes;
mod envelopes;
mod fmg;
mod fxr;
mod materials;
mod msb;
mod param;
mod schema;
mod split;
