//! The checker: what it refuses.

mod confidence;
mod errors;
