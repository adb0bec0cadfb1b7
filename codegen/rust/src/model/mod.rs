//! The owned side of a record.

mod fields;
mod links;
mod load;
mod owned;
mod uses;

use proc_macro2::TokenStream;
use quote::quote;

pub use load::load;
pub use owned::owned;

use crate::{
    expr::{Scope, Side},
    item::Record,
};

/// The function that writes a record: its links first, since they decide its offsets and sizes.
pub fn write(record: Record<'_>) -> TokenStream {
    let scope = Scope::new(record, Side::Writing);
    let (model, size, spans) = (record.model(), scope.size(record), record.links().map(|link| link.span()));
    let trailers = record.links().filter(|link| link.trailer().next().is_some()).map(|link| link.trailer_span());
    let spans = spans.chain(trailers);
    let reserve = if record.is_root() { quote!(out.start(#size)?) } else { quote!(out.reserve(#size)) };
    let links = scope.in_order(record, |link| links::write(link, &scope));
    let values = fields::values(record, &scope);
    let checks = record.links().map(|link| links::check(link, &scope));
    let fields = record.fields().map(|field| fields::write(field, &scope));
    // Once inlined, measuring a list of these comes down to a multiplication.
    let inline = record.links.is_empty().then(|| quote!(#[inline]));
    quote! {
        #inline
        pub fn write(this: &#model, file: &Model, out: &mut rt::Writer) -> rt::Result<()> {
            use rt::Context as _;

            let at = #reserve;
            #(let #spans: rt::Span;)*
            #links
            if out.is_measuring() {
                return Ok(());
            }
            #values
            #(#checks)*
            #(#fields)*
            Ok(())
        }
    }
}
