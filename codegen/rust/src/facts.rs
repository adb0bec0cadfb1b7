//! A schema's constants and tables.

use layoutc_spec::{ColumnType, Constant, Format, Literal, Scalar, Table, names};
use proc_macro2::TokenStream;
use quote::quote;

use crate::{
    docs,
    tokens::{float, ident, int, level},
};

pub fn emit(format: &Format) -> TokenStream {
    let constants = format.constants.iter().map(|item| constant(format, item));
    constants.chain(format.tables.iter().map(|item| table(format, item))).collect()
}

fn constant(format: &Format, item: &Constant) -> TokenStream {
    let docs = docs::docs(format, &item.doc, &[docs::rating(format, &item.rating)]);
    let ty = match item.value {
        Literal::Int(_) => quote!(i64),
        Literal::Float(_) => quote!(f64),
        Literal::Bool(_) => quote!(bool),
        _ => quote!(&str),
    };
    let (name, value) = (ident(&names::constant(&item.name)), value(&item.value));
    quote!(#docs pub const #name: #ty = #value;)
}

fn table(format: &Format, item: &Table) -> TokenStream {
    let (name, row) = (ident(&names::constant(&item.name)), ident(&names::row(&item.name)));
    let docs = docs::docs(format, &item.doc, &[format!("Each row is a [`{row}`].")]);
    let columns: Vec<_> = item.columns.keys().map(|column| ident(&names::member(column))).collect();
    let column_docs = item.columns.keys().map(|column| format!(" The row's `{column}`, as the schema lists it."));
    let types = item.columns.values().map(|ty| match ty {
        ColumnType::Int => quote!(i64),
        ColumnType::Float => quote!(f64),
        ColumnType::Bool => quote!(bool),
        ColumnType::Text => quote!(&'static str),
        ColumnType::Texts => quote!(&'static [&'static str]),
    });
    let rows = item.rows.iter().map(|each| {
        let (cells, level) = (each.cells.iter().map(value), level(each.rating.level));
        quote!(#row { #(#columns: #cells,)* confidence: #level })
    });
    let row_doc = format!(" A row of [`{name}`].");
    quote! {
        #[doc = #row_doc]
        #[derive(Clone, Copy, Debug, PartialEq)]
        pub struct #row {
            #(#[doc = #column_docs] pub #columns: #types,)*
            /// How well the row is known.
            pub confidence: rt::Level,
        }

        #docs
        pub const #name: &[#row] = &[#(#rows),*];
    }
}

fn value(literal: &Literal) -> TokenStream {
    match literal {
        Literal::Int(value) => int(*value),
        Literal::Float(value) => float(*value, Scalar::F64),
        Literal::Bool(value) => quote!(#value),
        Literal::Text(text) => quote!(#text),
        Literal::List(items) => {
            let items = items.iter().map(value);
            quote!(&[#(#items),*])
        }
        Literal::Bytes(_) => unreachable!("constants and cells hold text, not bytes"),
    }
}
