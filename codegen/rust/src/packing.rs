//! Compressed bytes: how they are stored, and those in a companion file.

use layoutc_runtime::{ChunkField, Chunks};
use layoutc_spec::plan::PackingPlan;
use layoutc_spec::{CompanionLink, FieldId, Type, names};
use proc_macro2::TokenStream;
use quote::{format_ident, quote};

use crate::docs;
use crate::expr::{Code, Scope, Side, if_else};
use crate::item::Record;
use crate::tokens::{codec, ident, int, option, size};

impl Scope<'_> {
    /// The `rt::Method` of some bytes.
    pub fn method(&self, packing: &PackingPlan) -> TokenStream {
        let codec = self.choice(&packing.codec, codec);
        if packing.key.is_none() && packing.chunks.is_none() {
            return quote!(rt::Method::from(#codec));
        }
        let key = packing.key.as_ref().map_or(quote!(rt::Key::default()), |key| {
            let ty = if key.ty == Type::Int { quote!(i64) } else { quote!(&[u8]) };
            let key = self.expr(key);
            quote!(<rt::Key as From<#ty>>::from(#key))
        });
        let chunks = packing.chunks.as_ref().map_or(Code::atom(quote!(None)), |(value, when)| {
            if_else(self.condition(when), Code::atom(option(Some(chunks(value)))), quote!(None))
        });
        quote!(rt::Method { codec: #codec, key: #key, chunks: #chunks })
    }

    /// The `rt::Packed` of some `stored` bytes of the view in scope.
    pub fn packed(&self, packing: &PackingPlan, stored: TokenStream) -> TokenStream {
        let method = self.method(packing);
        let decoded_len = packing.decoded_size.map(|id| self.record.to(id)).map_or(Code::atom(quote!(None)), |field| {
            let stored = self.stored(field);
            let len = Code::atom(quote!(Some(rt::math::wide(#stored) as u64)));
            if_else(self.condition(&field.present), len, quote!(None))
        });
        quote!(rt::Packed::from_stored(#method, #stored, #decoded_len))
    }
}

fn chunks(chunks: &Chunks) -> TokenStream {
    let field = |field: ChunkField| {
        let [offset, size] = [field.offset, field.size].map(int);
        quote!(rt::ChunkField { offset: #offset, size: #size })
    };
    let [size, align, stride] = [chunks.size, chunks.align, chunks.stride.into()].map(int);
    let [offset, decoded_size, is_compressed] =
        [chunks.offset, chunks.decoded_size, chunks.is_compressed].map(|it| option(it.map(field)));
    let stored_size = field(chunks.stored_size);
    let big_endian = chunks.big_endian;
    quote!(rt::Chunks {
        size: #size, align: #align, stride: #stride, big_endian: #big_endian,
        offset: #offset, stored_size: #stored_size, decoded_size: #decoded_size, is_compressed: #is_compressed,
    })
}

/// The methods of a view that give its data in the companion file.
pub fn companion_getters(record: Record<'_>) -> TokenStream {
    let scope = Scope::of(record, Side::View, quote!(self));
    let getter = |(link, packing): (&CompanionLink, &PackingPlan)| {
        let docs = docs::docs(record.format(), &link.doc, &["Its bytes are in the companion file.".into()]);
        let name = &link.name;
        let method = ident(&names::member(name));
        let [offset, size] = [link.offset, link.size].map(|id| scope.field(record.to(id)));
        let spot = scope.spot(record.to(link.offset));
        let packed = scope.packed(packing, quote!(stored));
        quote! {
            #docs
            ///
            /// # Errors
            /// If they lie outside it.
            pub fn #method(self, companion: &[u8]) -> rt::Result<rt::Packed<&[u8]>> {
                let stored = #spot.blame(#name, rt::companion::read(companion, #offset, #size))?;
                Ok(#packed)
            }
        }
    };
    record.declared().companion_links.iter().zip(&record.plan().companion_links).map(getter).collect()
}

/// The methods of a model that put its data into a companion file.
pub fn companion_setters(record: Record<'_>) -> TokenStream {
    let setter = |link: &CompanionLink| {
        let doc = format!(" Adds `data` to the end of a companion file, and makes it this record's `{}`.", link.name);
        let method = format_ident!("store_{}", link.name);
        let align = size(link.align);
        let set = |id: FieldId, value: TokenStream| {
            let name = record.to(id).ident();
            quote!(self.#name = rt::companion::fit(#value)?;)
        };
        let offset = set(link.offset, quote!(rt::companion::next_offset(companion, #align)));
        let size = set(link.size, quote!(data.stored().len() as i64));
        let decoded_size = link.packing.decoded_size.map(|id| set(id, quote!(data.stated_len())));
        quote! {
            #[doc = #doc]
            ///
            /// # Errors
            /// If its offset or its size does not fit in its field.
            pub fn #method(&mut self, companion: &mut Vec<u8>, data: rt::Packed<&[u8]>) -> rt::Result<()> {
                #offset
                #size
                #decoded_size
                rt::companion::append(companion, data.stored(), #align);
                Ok(())
            }
        }
    };
    record.declared().companion_links.iter().map(setter).collect()
}
