//! Imports from Kaitai Struct, and exports to it.

mod export;
mod import;
mod oracle;
mod upstream;
mod values;
