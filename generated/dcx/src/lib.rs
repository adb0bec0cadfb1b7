#![doc = include_str!("../README.md")]

layoutc_macros::include_format!(bundled = "dcx", serde);

/// DCP envelopes, which came before DCX.
pub mod dcp {
    layoutc_macros::include_format!(bundled = "dcp", serde);
}

/// DCX envelopes whose codec is `EDGE`, which have a longer header.
pub mod edge {
    layoutc_macros::include_format!(bundled = "dcx-edge", serde);
}
