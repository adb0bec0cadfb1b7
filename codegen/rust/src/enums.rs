//! Enums and bit fields, as newtypes that keep values with no name.

use std::collections::BTreeSet;

use layoutc_spec::{Enum, EnumValue, Format, Literal, names};
use proc_macro2::{Ident, TokenStream};
use quote::{format_ident, quote};

use crate::{
    docs,
    serde::Serde,
    tokens::{ident, int, level, number, scalar},
};

pub fn emit(format: &Format, item: &Enum, serde: Serde) -> TokenStream {
    let (name, ty, serde) = (ident(&names::type_name(&item.name)), scalar(item.ty), serde.derives());
    let open =
        format!("A `{}` with named {}. Others are kept.", item.ty.name(), if item.bits { "bits" } else { "values" });
    let docs = docs::docs(format, &item.doc, &[open]);
    let constants = item.values.iter().map(|value| {
        let (docs, constant, number) =
            (value_docs(format, value), constant(value), number(&Literal::Int(value.value), item.ty));
        quote!(#docs pub const #constant: Self = Self(#number);)
    });
    let rows = item.values.iter().map(|value| {
        let (constant, name, level) = (constant(value), &value.name, level(value.rating.level));
        quote!((Self::#constant, #name, #level))
    });
    let label = name.to_string();
    let (methods, debug) = if item.bits {
        (
            item.values.iter().map(|value| part(format, item, value)).collect(),
            quote!(write!(f, "{}({:#X})", #label, self.0)),
        )
    } else {
        let unnamed = quote!(write!(f, "{}({})", #label, self.0));
        (lookups(item), quote!(match Self::name(*self) { Some(name) => f.pad(name), None => #unnamed }))
    };
    quote! {
        #docs
        #[derive(Clone, Copy, Default, PartialEq, Eq, PartialOrd, Ord, Hash)]
        #serde
        pub struct #name(pub #ty);

        impl #name {
            #(#constants)*

            /// Each named value, with its name in the schema and its level.
            pub const fn known() -> &'static [(Self, &'static str, rt::Level)] {
                &[#(#rows),*]
            }

            #methods
        }

        impl ::core::fmt::Debug for #name {
            fn fmt(&self, f: &mut ::core::fmt::Formatter<'_>) -> ::core::fmt::Result {
                #debug
            }
        }
    }
}

fn constant(value: &EnumValue) -> Ident {
    ident(&names::constant(&value.name))
}

fn value_docs(format: &Format, value: &EnumValue) -> TokenStream {
    docs::docs(format, &value.doc, &[docs::rating(format, &value.rating)])
}

/// The methods that look a value up.
fn lookups(item: &Enum) -> TokenStream {
    let keys: BTreeSet<_> = item.values.iter().flat_map(|value| value.attributes.keys()).collect();
    let attributes = keys.into_iter().map(|key| {
        let arms = item.values.iter().filter_map(|value| {
            let (constant, number) = (constant(value), int(*value.attributes.get(key)?));
            Some(quote!(Self::#constant => Some(#number),))
        });
        let (method, doc) = (ident(&names::member(key)), format!(" The value's `{key}`, if the schema gives one."));
        quote! {
            #[doc = #doc]
            pub const fn #method(self) -> Option<i64> {
                match self { #(#arms)* _ => None }
            }
        }
    });
    quote! {
        /// The value's name in the schema.
        pub fn name(self) -> Option<&'static str> {
            Self::known().iter().find(|known| known.0 == self).map(|known| known.1)
        }

        /// How well the value's meaning is known.
        pub fn level(self) -> rt::Level {
            Self::known().iter().find(|known| known.0 == self).map_or(rt::Level::Unknown, |known| known.2)
        }

        #(#attributes)*
    }
}

/// The methods that get and set a flag, or a number of several bits.
fn part(format: &Format, item: &Enum, value: &EnumValue) -> TokenStream {
    let (docs, constant, ty) = (value_docs(format, value), constant(value), scalar(item.ty));
    let (get, with, mask) =
        (ident(&names::member(&value.name)), format_ident!("with_{}", value.name), quote!(Self::#constant.0));
    if value.value.count_ones() == 1 {
        let doc = format!(" The same bits, with `{}` set or cleared.", value.name);
        return quote! {
            #docs
            pub const fn #get(self) -> bool {
                self.0 & #mask != 0
            }

            #[doc = #doc]
            #[must_use]
            pub const fn #with(self, set: bool) -> Self {
                Self(if set { self.0 | #mask } else { self.0 & !#mask })
            }
        };
    }
    let (shift, doc) = (
        int(value.value.trailing_zeros().min(63)),
        format!(" The same bits with another `{}`, if it fits.", value.name),
    );
    quote! {
        #docs
        pub const fn #get(self) -> #ty {
            (self.0 & #mask) >> #shift
        }

        #[doc = #doc]
        pub const fn #with(self, value: #ty) -> Option<Self> {
            if value & !(#mask >> #shift) == 0 { Some(Self(self.0 & !#mask | value << #shift)) } else { None }
        }
    }
}
