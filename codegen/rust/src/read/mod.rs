//! The borrowed side of a record.

mod locate;
mod rules;
mod view;
mod visit;

use proc_macro2::TokenStream;
use quote::quote;

pub use rules::is_one_of;
pub use view::{method, view};

use crate::item::Record;

/// The functions of a record's module that measure, locate and visit it.
pub fn functions(record: Record<'_>) -> TokenStream {
    let (extent, visit) = (locate::extent(record), visit::visit(record));
    let locators = record.links().map(locate::locator);
    let pickers = record.links().map(crate::unions::picker);
    quote!(#extent #(#locators)* #(#pickers)* #visit)
}
