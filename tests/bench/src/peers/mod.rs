//! Readers to measure `parse` against. They repeat the layout on purpose: that is what writing one by hand means.

pub mod with_binrw;
pub mod with_zerocopy;
