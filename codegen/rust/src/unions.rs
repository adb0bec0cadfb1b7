//! Unions: a borrowed and an owned enum, and the function that picks a case.

use layoutc_spec::{Case, Element, names};
use proc_macro2::{Ident, TokenStream};
use quote::{ToTokens, format_ident, quote};

use crate::{
    docs,
    expr::{Binding, Code, Scope, Side, all},
    item::{Link, Record},
    serde::Serde,
    tokens::{ident, int},
    types::plain_type,
};

pub fn variant(case: &Case) -> Ident {
    ident(&names::type_name(&case.name))
}

impl<'f> Link<'f> {
    pub fn union(self) -> Ident {
        ident(&names::union(self.format, self.id))
    }

    pub fn union_view(self) -> Ident {
        format_ident!("{}View", self.union())
    }

    /// The borrowed enum, with its lifetime if any case needs one.
    pub fn union_view_type(self) -> TokenStream {
        let borrows = self.is_sized() || self.cases().iter().any(|case| self.case_record(case).is_some());
        let (name, lifetime) = (self.union_view(), borrows.then(|| quote!(<'a>)));
        quote!(#name #lifetime)
    }

    pub fn case_record(self, case: &Case) -> Option<Record<'f>> {
        match case.element {
            Element::Record(id) => Some(self.to(id)),
            _ => None,
        }
    }
}

pub fn types(link: Link<'_>, serde: Serde) -> Option<TokenStream> {
    let first = link.cases().first()?;
    let (owned, view) = (link.union(), link.union_view_type());
    let (derives, options) = (serde.derives(), serde.options(quote!(rename_all = "snake_case")));
    let case_docs = |case: &Case| {
        let when = case.when.as_ref().map_or(String::new(), |when| format!("When {}.", docs::code(when)));
        docs::docs(link.format, &case.doc, &format!("The case `{}`.", case.name), &[when])
    };
    let owned_cases = link.cases().iter().map(|case| {
        let ty = link.case_record(case).map(|record| record.model().into_token_stream()).or(plain_type(&case.element));
        let long = if let Element::Array(_, len) = case.element { serde.array(len) } else { None };
        let (docs, variant) = (case_docs(case), variant(case));
        quote!(#docs #variant(#long #ty),)
    });
    let view_cases = link.cases().iter().map(|case| {
        let ty = link.case_record(case).map(Record::view).map(|view| quote!(#view<'a>)).or(plain_type(&case.element));
        let (docs, variant) = (case_docs(case), variant(case));
        quote!(#docs #variant(#ty),)
    });
    let other = |ty| {
        link.is_sized().then(|| {
            quote! {
                /// Bytes that no case fits.
                Other(#ty),
            }
        })
    };
    let (owned_other, view_other) = (other(quote!(Vec<u8>)), other(quote!(&'a [u8])));
    let (variant, value) = match link.case_record(first) {
        _ if link.is_sized() => (ident("Other"), quote!(Default::default())),
        Some(_) => (variant(first), quote!(Default::default())),
        None => (variant(first), quote!(rt::Plain::ZERO)),
    };
    let owned_doc = format!(" What the `{}` of a [`{}`] holds.", link.name, link.owner().model());
    let view_doc = format!(" A borrowed [`{owned}`].");
    quote! {
        #[doc = #owned_doc]
        #[derive(Clone, Debug, PartialEq)]
        #derives
        #options
        pub enum #owned {
            #(#owned_cases)*
            #owned_other
        }

        impl Default for #owned {
            fn default() -> Self {
                Self::#variant(#value)
            }
        }

        #[doc = #view_doc]
        #[derive(Clone, Copy, Debug)]
        pub enum #view {
            #(#view_cases)*
            #view_other
        }

        impl<'a> Default for #view {
            fn default() -> Self {
                Self::#variant(#value)
            }
        }
    }
    .into()
}

/// The function that picks the case of the bytes at `place`.
pub fn picker(link: Link<'_>) -> Option<TokenStream> {
    link.cases().first()?;
    let scope = Scope::new(link.owner(), Side::View);
    let union = link.union_view();
    let otherwise =
        if link.is_sized() { quote!(Ok(#union::Other(place.bytes()))) } else { quote!(Err(rt::Spot::no_case())) };
    let body = link.cases().iter().rev().fold(Code::atom(otherwise), |otherwise, case| {
        let (value, fits) = match link.case_record(case).map(|record| (record.view(), record.module())) {
            Some((view, module)) => (quote!(#view(place)), quote!(#module::extent(place) == Ok(place.len()))),
            None => {
                let size = int(case.element.plain_size().unwrap_or(0));
                (quote!(place.get(0)), quote!(place.len() == #size))
            }
        };
        let variant = variant(case);
        let picked = Code::atom(quote!(Ok(#union::#variant(#value))));
        let fits = link.is_sized().then_some(Code(fits, Binding::Compare));
        all(scope.condition(&case.when).into_iter().chain(fits))
            .map_or(picked.clone(), |applies| applies.choose(picked, &otherwise))
    });
    let (pick, view, ty) = (link.picker(), link.owner().view(), link.union_view_type());
    Some(quote! {
        #[inline(always)]
        pub fn #pick<'a>(this: #view<'a>, place: rt::Place<'a>) -> rt::Result<#ty> {
            #body
        }
    })
}

/// Narrows `start` to the bytes of a union that has no size but that of its case.
pub fn window(link: Link<'_>) -> TokenStream {
    let (union, pick) = (link.union_view(), link.picker());
    let arms = link.cases().iter().map(|case| {
        let (variant, size) = (variant(case), int(case.element.plain_size().unwrap_or(0)));
        match link.case_record(case).map(Record::module) {
            Some(module) => quote!(#union::#variant(_) => start.one(#module::extent),),
            None => quote!(#union::#variant(_) => start.take(#size),),
        }
    });
    quote!(match #pick(this, start)? { #(#arms)* })
}
