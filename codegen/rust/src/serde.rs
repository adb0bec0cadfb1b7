//! The serde attributes of owned types.

use proc_macro2::TokenStream;
use quote::quote;

/// Serde has no support of its own for longer arrays.
const ARRAY_LIMIT: usize = 32;

/// Whether the crate has a `serde` feature. The compiler warns of a `cfg` on one that it lacks.
#[derive(Clone, Copy)]
pub struct Serde(pub bool);

impl Serde {
    pub fn derives(self) -> Option<TokenStream> {
        self.0.then(|| quote!(#[cfg_attr(feature = "serde", derive(::serde::Serialize, ::serde::Deserialize))]))
    }

    pub fn options(self, options: TokenStream) -> Option<TokenStream> {
        self.0.then(|| quote!(#[cfg_attr(feature = "serde", serde(#options))]))
    }

    /// What an array of `len` needs.
    pub fn array(self, len: usize) -> Option<TokenStream> {
        self.options(quote!(with = "rt::serde_array")).filter(|_| len > ARRAY_LIMIT)
    }
}
