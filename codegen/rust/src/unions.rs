//! Unions: an owned enum and a borrowed one.

use layoutc_spec::names;
use layoutc_spec::plan::{CasePlan, Content, Item};
use proc_macro2::{Ident, TokenStream};
use quote::{format_ident, quote};

use crate::docs;
use crate::item::Link;
use crate::serde::Serde;
use crate::tokens::ident;
use crate::types::empty;

pub fn variant(case: &CasePlan) -> Ident {
    ident(&names::type_name(&case.name))
}

impl Link<'_> {
    pub fn union(self) -> Ident {
        ident(&names::union(self.format(), self.id))
    }

    pub fn union_view(self) -> Ident {
        format_ident!("{}View", self.union())
    }

    /// Whether it is a union that holds raw bytes where no case fits.
    pub fn has_raw_case(self) -> bool {
        matches!(self.content, Content::Union(Some(_), _))
    }

    /// The borrowed enum, with its lifetime if any case needs one.
    pub fn union_view_type(self) -> TokenStream {
        let is_copied = |case: &CasePlan| matches!(&case.content, Content::One(item) if item.held().is_none());
        let borrows = self.has_raw_case() || !self.content.cases().iter().all(is_copied);
        let (name, lifetime) = (self.union_view(), borrows.then(|| quote!(<'a>)));
        quote!(#name #lifetime)
    }
}

pub fn types(link: Link<'_>, serde: Serde) -> Option<TokenStream> {
    let Content::Union(_, cases) = &link.content else { return None };
    let documented = || {
        cases.iter().zip(link.declared().element.cases()).map(|(case, declared)| {
            let when = declared
                .when
                .as_ref()
                .map_or("In any other file.".into(), |when| format!("When {}.", docs::code(when)));
            (docs::docs(link.format(), &declared.doc, &[when]), variant(case), &case.content)
        })
    };
    let owned_cases = documented().map(|(docs, variant, content)| {
        let long = if let Content::One(Item::Array(_, len)) = content { serde.array(*len) } else { None };
        let ty = link.content_type(content);
        quote!(#docs #variant(#long #ty),)
    });
    let view_cases = documented().map(|(docs, variant, content)| {
        let ty = link.view_type(content);
        quote!(#docs #variant(#ty),)
    });
    let raw = |ty| link.has_raw_case().then(|| quote!(#[doc = " Bytes that no case fits."] Other(#ty),));
    let (owned_raw, view_raw) = (raw(quote!(Vec<u8>)), raw(quote!(&'a [u8])));
    let (default, value) = match link.default_case.map(|index| &cases[index]) {
        Some(case) => (variant(case), empty(&case.content)),
        None => (ident("Other"), quote!(Default::default())),
    };
    let (owned, view) = (link.union(), link.union_view_type());
    let (derives, options) = (serde.derives(), serde.options(quote!(rename_all = "snake_case")));
    let owned_doc = format!(" What the `{}` of a [`{}`] holds.", link.name(), link.owner().model());
    let view_doc = format!(" A borrowed [`{owned}`].");
    Some(quote! {
        #[doc = #owned_doc]
        #[derive(Clone, Debug, PartialEq)]
        #derives
        #options
        pub enum #owned {
            #(#owned_cases)*
            #owned_raw
        }

        impl Default for #owned {
            fn default() -> Self {
                Self::#default(#value)
            }
        }

        #[doc = #view_doc]
        #[derive(Clone, Copy, Debug)]
        pub enum #view {
            #(#view_cases)*
            #view_raw
        }

        impl<'a> Default for #view {
            fn default() -> Self {
                Self::#default(#value)
            }
        }
    })
}
