//! The checker: what it refuses, and that what it accepts compiles.

mod accepted;
mod confidence;
mod errors;
mod generator;
mod guide;
