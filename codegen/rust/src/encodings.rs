//! Encodings of vectors: for each set, a method of the root that picks the loops of a row.

use layoutc_spec::{EncodingRow, EncodingSet, Factor, Format, LaneType, Scalar, names};
use proc_macro2::TokenStream;
use quote::quote;

use crate::{
    docs,
    expr::{Scope, Side},
    item::Record,
    tokens::{float, ident, int, level},
};

pub fn emit(root: Record<'_>, set: &EncodingSet) -> TokenStream {
    let format = root.format();
    let picks = "The coder of these values. This is `None` where the schema has no row. See [`rt::lanes`] for what a coder does.".to_owned();
    let docs = docs::docs(format, &set.doc, &[picks]);
    let name = ident(&names::encoding(&set.name));
    let types = Vec::from_iter(set.keys.iter().map(|&key| ident(&names::type_name(&format[key].name))));
    // An enum may be a key twice.
    let parameter = |(index, &key)| match set.keys[..index].contains(&key) {
        true => ident(&names::member(&format!("{}_{index}", format[key].name))),
        false => ident(&names::member(&format[key].name)),
    };
    let parameters = Vec::from_iter(set.keys.iter().enumerate().map(parameter));
    let arms = Vec::from_iter(set.rows.iter().map(|row| {
        let patterns = set.values(format, row).into_iter().zip(&types).map(|(values, ty)| {
            let constants = values.iter().map(|value| ident(&names::constant(&value.name)));
            quote!(#(#ty::#constants)|*)
        });
        let coder = coder(format, row);
        quote!((#(#patterns,)*) => Some(#coder),)
    }));
    let method = |side, receiver| {
        let scope = Scope::of(root, side, quote!(self));
        let big_endian = scope.choice(&root.emitter.plan.big_endian, |big| quote!(#big));
        quote! {
            #docs
            pub fn #name(#receiver, #(#parameters: #types),*) -> Option<rt::lanes::Coder> {
                let coder: Option<rt::lanes::Coder> = match (#(#parameters,)*) { #(#arms)* _ => None };
                Some(coder?.big_endian(#big_endian))
            }
        }
    };
    let (of_view, of_model) = (method(Side::View, quote!(self)), method(Side::Model, quote!(&self)));
    quote! {
        impl View<'_> { #of_view }
        impl Model { #of_model }
    }
}

fn coder(format: &Format, row: &EncodingRow) -> TokenStream {
    let (stored, lanes, level) = (ident(row.stored.name()), int(row.lanes as u64), level(row.rating.level));
    let kind = match row.stored {
        LaneType::F32 => quote!(floats::<#lanes>),
        LaneType::F16 => quote!(halves::<#lanes>),
        _ if row.integers => quote!(integers::<#stored, #lanes>),
        _ => quote!(scaled::<#stored, #lanes>),
    };
    let bias = (row.bias != 0.0).then(|| int(row.bias as i64)).into_iter();
    let factor = row.factor.map(|factor| match factor {
        Factor::Scale(scale) => ("scale", float(scale, Scalar::F32)),
        Factor::Divisor(divisor) => ("divisor", float(divisor, Scalar::F32)),
        Factor::DivisorOfFile(id) => {
            let method = ident(&names::member(&format[id].name));
            ("divisor", quote!(self.#method() as f32))
        }
    });
    let factor = factor.map(|(method, value)| (ident(method), value)).map(|(method, value)| quote!(.#method(#value)));
    let w = row.w.map(|w| ident(w.name())).into_iter();
    let order =
        row.order.iter().map(|order| order.iter().map(|&lane| int(lane as u64))).map(|lanes| quote!([#(#lanes),*]));
    quote!(rt::lanes::Coder::#kind(#level) #(.bias(#bias))* #factor #(.w::<#w>())* #(.order(#order))*)
}
