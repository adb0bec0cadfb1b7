//! A record's owned struct: its stored fields and its links, with no offsets and no counts.

use layoutc_spec::{Element, Packing, Role, Shape};
use proc_macro2::TokenStream;
use quote::{format_ident, quote};

use crate::{
    docs,
    expr::{Scope, Side, reads_file},
    item::{Field, Link, Record},
    serde::Serde,
    tokens::{codec, option},
};

impl<'f> Record<'f> {
    pub fn model_fields(self) -> impl Iterator<Item = Field<'f>> {
        self.fields().filter(|field| field.role == Role::Stored)
    }

    pub fn model_links(self) -> impl Iterator<Item = Link<'f>> {
        self.links().filter(|link| link.element != Element::Padding)
    }
}

pub fn owned(record: Record<'_>, serde: Serde) -> TokenStream {
    let (model, view) = (record.model(), record.view());
    let (derives, options) = (serde.derives(), serde.options(quote!(default, deny_unknown_fields)));
    let owns = format!("This owns its data. [`{view}`] is the borrowed form.");
    let docs = docs::docs(record.format, &record.doc, &format!("The record `{}`.", record.name), &[owns]);
    let fields = record.model_fields().map(|field| {
        let (docs, long, name, ty) =
            (field.docs(), field.array_len().and_then(|len| serde.array(len)), field.ident(), field.value_type());
        quote!(#docs #long pub #name: #ty,)
    });
    let links = record.model_links().map(|each| link(each, serde));
    let departures = record.is_root().then(|| {
        quote! {
            /// How the file's placement differed from the schema's.
            pub departures: rt::Departures,
        }
    });
    let default = default(record);
    let lets = record.lets().map(|item| crate::read::method(item, Side::Model));
    let setters = record.links().filter_map(|link| Some(setter(link, link.get().packing.as_ref()?)));
    let methods: TokenStream = lets.flatten().chain(setters).collect();
    let methods = (!methods.is_empty()).then(|| quote!(impl #model { #methods }));
    quote! {
        #docs
        #[derive(Clone, Debug, PartialEq)]
        #derives
        #options
        pub struct #model {
            #(#fields)*
            #(#links)*
            /// Stored values that differ from what the writer would compute.
            pub kept: rt::Kept,
            #departures
        }

        impl Default for #model {
            fn default() -> Self {
                #default
            }
        }

        #methods
    }
}

fn link(link: Link<'_>, serde: Serde) -> TokenStream {
    let (docs, name, ty) = (link.docs(), link.model_ident(), link.model_type());
    let docs = match link.shape {
        _ if link.is_table() => {
            let doc = format!(" The records of `{}` that nothing owns. The others are in their owners.", link.name);
            quote!(#[doc = #doc])
        }
        Shape::Pooled(pool) => {
            let doc = format!(" This is the index of its first record in [`Model::{}`].", link.to(pool).model_ident());
            quote!(#docs #[doc = ""] #[doc = #doc])
        }
        _ => docs,
    };
    let long = match link.element {
        Element::Array(_, len) if !link.is_many() => serde.array(len),
        _ => None,
    };
    quote!(#docs #long pub #name: #ty,)
}

fn default(record: Record<'_>) -> TokenStream {
    let fields = record.model_fields().map(|field| (field.ident(), field.default_value()));
    let links = record.model_links().map(|link| (link.model_ident(), link.default_value()));
    let (names, values): (Vec<_>, Vec<_>) = fields.chain(links).unzip();
    let departures = record.is_root().then(|| quote!(departures: Default::default(),));
    let value = quote!(Self { #(#names: #values,)* kept: Default::default(), #departures });
    let packed = record
        .links()
        .filter(|link| !link.is_optional() && link.packing.as_ref().is_some_and(|packing| knows_codec(*link, packing)));
    let setters: Vec<_> = packed.map(|link| format_ident!("set_{}", link.name)).collect();
    if setters.is_empty() {
        return value;
    }
    // Empty content still has to be compressed as the defaults say. Without the codec, writing tells why not.
    quote! {
        let mut model = #value;
        #(let _ = model.#setters(Vec::new());)*
        model
    }
}

/// Whether a record can tell its codec without the root.
fn knows_codec(link: Link<'_>, packing: &Packing) -> bool {
    link.owner().is_root() || !packing.codec.cases.iter().any(|(when, _)| reads_file(link.format, &when.expr))
}

fn setter(link: Link<'_>, packing: &Packing) -> TokenStream {
    let (name, setter) = (link.model_ident(), format_ident!("set_{}", link.name));
    let packed = if link.absent().is_some() { quote!(self.#name.get_or_insert_default()) } else { quote!(self.#name) };
    let current = match knows_codec(link, packing) {
        true => Scope::of(link.owner(), Side::Model, quote!(self)).choice(&packing.codec, codec).0,
        false => quote!(#packed.codec()),
    };
    let rewrite = option(packing.rewrite.as_ref().map(|rewrite| codec(rewrite.codec)));
    let fields = packing.rewrite.iter().flat_map(|rewrite| &rewrite.fields).map(|(id, value)| {
        let (name, value) = (link.to(*id).ident(), link.to(*id).literal(value));
        quote!(self.#name = #value;)
    });
    let fields: TokenStream = fields.collect();
    let fields = (!fields.is_empty()).then(|| quote!(if recoded.is_some() { #fields }));
    let doc = format!(" Replaces the content of `{}`, and compresses it as the record says.", link.name);
    quote! {
        #[doc = #doc]
        ///
        /// The stored bytes stay if the content is the same. A notice comes back if another codec had to be used.
        pub fn #setter(&mut self, content: impl ::core::convert::Into<Vec<u8>>) -> rt::Result<Option<rt::Recoded>> {
            let codec = #current;
            let recoded = #packed.replace(content.into(), codec, #rewrite)?;
            #fields
            Ok(recoded)
        }
    }
}
