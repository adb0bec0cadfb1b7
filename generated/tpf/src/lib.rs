#![doc = include_str!("../README.md")]

layoutc_macros::include_format!(bundled = "tpf", serde);
