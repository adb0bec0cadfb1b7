//! A record's owned struct: its stored fields and its links, with no offsets and no counts.

use layoutc_spec::Literal;
use layoutc_spec::plan::{Content, Item, PackingPlan, Source, Storage};
use proc_macro2::TokenStream;
use quote::quote;

use crate::docs;
use crate::expr::{Scope, Side};
use crate::item::{Field, Link, Record};
use crate::serde::Serde;
use crate::tokens::{codec, option};

impl<'f> Record<'f> {
    /// The fields that a model has, each with its value in a new one.
    pub fn model_fields(self) -> impl Iterator<Item = (Field<'f>, &'f Literal)> {
        self.fields().filter_map(|field| {
            if let Source::Stored(default) = &field.plan().source { Some((field, default)) } else { None }
        })
    }

    pub fn model_links(self) -> impl Iterator<Item = Link<'f>> {
        self.links().filter(|link| link.is_in_model())
    }

    fn packed_links(self) -> impl Iterator<Item = (Link<'f>, &'f PackingPlan)> {
        self.links().filter_map(|link| {
            if let Content::Packed(_, packing) = &link.plan().content { Some((link, &**packing)) } else { None }
        })
    }
}

pub fn owned(record: Record<'_>, serde: Serde) -> TokenStream {
    let (model, view) = (record.model(), record.view());
    let (derives, options) = (serde.derives(), serde.options(quote!(default, deny_unknown_fields)));
    let owns = format!("A `{}` that owns its data. [`{view}`] is the borrowed form.", record.declared().name);
    let docs = docs::docs(record.format(), &record.declared().doc, &[owns]);
    let fields = record.model_fields().map(|(field, _)| {
        let long =
            if let Storage::Array(_, len) | Storage::Bytes(len) = field.storage { serde.array(len) } else { None };
        let (docs, name, ty) = (field.docs(), field.ident(), field.value_type());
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
    let lets = record.lets().filter_map(|named| crate::read::method(named, Side::Model));
    let methods: TokenStream = lets.chain(record.packed_links().map(|(link, packing)| setter(link, packing))).collect();
    let methods: TokenStream = [methods, crate::packing::companion_setters(record)].into_iter().collect();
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
    let mut docs = link.docs();
    match &link.content {
        Content::Table(..) => {
            let doc = format!(" The records of `{}` that nothing owns. The others are in their owners.", link.name());
            docs = quote!(#[doc = #doc]);
        }
        Content::Pooled(pool) => {
            let doc =
                format!(" This is the index of its first record in [`Model::{}`].", link.to(pool.link).model_ident());
            docs.extend(quote!(#[doc = ""] #[doc = #doc]));
        }
        Content::One(Item::Array(_, len)) => docs.extend(serde.array(*len)),
        _ => {}
    }
    let (name, ty) = (link.model_ident(), link.model_type());
    quote!(#docs pub #name: #ty,)
}

fn default(record: Record<'_>) -> TokenStream {
    let fields = record.model_fields().map(|(field, default)| (field.ident(), field.literal(default)));
    let links = record.model_links().map(|link| (link.model_ident(), link.default_value()));
    let (names, values): (Vec<_>, Vec<_>) = fields.chain(links).unzip();
    let departures = record.is_root().then(|| quote!(departures: Default::default(),));
    let value = quote!(Self { #(#names: #values,)* kept: Default::default(), #departures });
    let packed = record.packed_links().filter(|(link, packing)| !link.is_optional() && packing.is_self_contained);
    let setters = Vec::from_iter(packed.map(|(link, _)| link.function("set")));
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

fn setter(link: Link<'_>, packing: &PackingPlan) -> TokenStream {
    let (name, setter) = (link.model_ident(), link.function("set"));
    let packed = if link.is_option { quote!(self.#name.get_or_insert_default()) } else { quote!(self.#name) };
    let scope = Scope::of(link.owner(), Side::Model, quote!(self));
    let method = if packing.is_self_contained { scope.method(packing) } else { quote!(#packed.method()) };
    let level = option(packing.level.as_ref().filter(|_| packing.is_self_contained).map(|level| scope.expr(level)));
    let rewrite = option(packing.rewrite.as_ref().map(|rewrite| codec(rewrite.codec)));
    let fields = packing.rewrite.iter().flat_map(|rewrite| &rewrite.fields).map(|(id, value)| {
        let (name, value) = (link.to(*id).ident(), link.to(*id).literal(value));
        quote!(self.#name = #value;)
    });
    let fields: TokenStream = fields.collect();
    let fields = (!fields.is_empty()).then(|| quote!(if recoded.is_some() { #fields }));
    let doc = format!(" Replaces the content of `{}`, and compresses it as the record says.", link.name());
    quote! {
        #[doc = #doc]
        ///
        /// The stored bytes stay if the content is the same. A notice comes back if another codec had to be used.
        ///
        /// # Errors
        /// If this build has no encoder for the codec.
        pub fn #setter(&mut self, content: impl ::core::convert::Into<Vec<u8>>) -> rt::Result<Option<rt::Recoded>> {
            let method = #method;
            let level = #level;
            let recoded = #packed.replace(content.into(), method, #rewrite, level)?;
            #fields
            Ok(recoded)
        }
    }
}
