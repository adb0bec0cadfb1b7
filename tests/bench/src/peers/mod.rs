//! Readers and writers to measure ours against. They repeat the layout on purpose: that is what writing one by hand means.

pub mod fxr;
pub mod gif;
pub mod midi;
pub mod with_binrw;
pub mod with_zerocopy;
