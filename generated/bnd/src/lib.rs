#![doc = include_str!("../README.md")]

/// BND3 binders.
pub mod bnd3 {
    layoutc_macros::include_format!(bundled = "bnd3", serde);
}

/// BND4 binders.
pub mod bnd4 {
    layoutc_macros::include_format!(bundled = "bnd4", serde);
}
