#![doc = include_str!("../README.md")]

/// BND3 binders.
pub mod bnd3 {
    layoutc_macros::include_format!(bundled = "bnd3", serde);
}

/// BND4 binders.
pub mod bnd4 {
    layoutc_macros::include_format!(bundled = "bnd4", serde);
}

/// The indices of split BND3 binders.
pub mod bhf3 {
    layoutc_macros::include_format!(bundled = "bhf3", serde);
}

/// The indices of split BND4 binders.
pub mod bhf4 {
    layoutc_macros::include_format!(bundled = "bhf4", serde);
}
