//! The generated readers and writers.

mod by_hand;
mod containers;
mod corpus;
mod edits;
mod examples;
mod features;
mod limits;
mod materials;
mod properties;
mod readers;
mod sample;
