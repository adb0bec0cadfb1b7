//! The `layoutc` command.

fn main() {}
