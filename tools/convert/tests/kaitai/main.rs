//! Imports from Kaitai Struct, and exports to it.

mod import;
mod upstream;
mod values;
