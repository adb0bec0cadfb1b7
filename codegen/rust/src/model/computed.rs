//! Links that the writer works out.

use layoutc_runtime::computed::{Cell, Column};
use layoutc_spec::plan::{ComputedPlan, TablePlan};
use proc_macro2::TokenStream;
use quote::quote;

use crate::expr::Scope;
use crate::item::Link;
use crate::tokens::{binding, int, size, variant};

/// Writes a computed link at the cursor. `plain` writes its `value` as that of any other link.
pub fn write(link: Link<'_>, computed: &ComputedPlan, scope: &Scope<'_>, plain: TokenStream) -> TokenStream {
    let name = link.name();
    match computed {
        ComputedPlan::Copy(original) => {
            let original = scope.expr(original).receiver();
            quote!({
                let value: &rt::Text = &#original;
                match this.kept.stale_bytes(#name, Some(value.as_bytes())) {
                    Some(stale) => out.bytes(stale),
                    None => #plain,
                }
            })
        }
        ComputedPlan::Table(plan) => {
            let table = table(plan, scope, quote!(out.is_big_endian()));
            let stride = size(plan.stride());
            quote!({ let table = #table; out.computed_table(table, #stride, &this.kept, #name) })
        }
    }
}

/// The statement that keeps the stored bytes of a computed link, if the writer would not arrive at them.
pub fn keep(link: Link<'_>, computed: &ComputedPlan, scope: &Scope<'_>) -> TokenStream {
    let name = link.name();
    let window = crate::read::trimmed(link, scope.window(link));
    match computed {
        ComputedPlan::Copy(original) => {
            let original = scope.expr(original);
            let copy = scope.content(link);
            quote!(let _ = rt::math::attempt(|| {
 kept.keep_copy(#name, #original, #copy, #window.bytes());
 Ok(())
 });)
        }
        ComputedPlan::Table(plan) => {
            let table = table(plan, scope, quote!(#window.is_big_endian()));
            quote!(kept.keep_table(#name, #table, #window.bytes());)
        }
    }
}

/// The bytes of a table, as a `Result`.
fn table(plan: &TablePlan, scope: &Scope<'_>, big_endian: TokenStream) -> TokenStream {
    let (inner, item) = scope.bind();
    let values = plan.values.iter().map(|value| inner.expr(value));
    let values = quote!(vec![#(#values),*]);
    let item = binding(item, &values);
    let list = scope.expr(&plan.over).receiver();
    let columns = plan.columns.iter().map(column);
    let (function, argument) = match &plan.groups {
        Some(groups) => (quote!(grouped), quote::ToTokens::into_token_stream(scope.expr(groups))),
        None => (quote!(sorted), size(plan.keys)),
    };
    quote!(rt::math::attempt(|| {
        let rows = rt::computed::rows(#list.iter(), |#item| Ok(#values))?;
        rt::computed::#function(&rows, #argument, &[#(#columns),*], #big_endian)
    }))
}

fn column(&Column { cell, size: len, is_signed }: &Column) -> TokenStream {
    let (name, value) = match cell {
        Cell::Value(index) => (quote!(Value), Some(size(index))),
        Cell::Constant(value) => (quote!(Constant), Some(int(value))),
        Cell::Position | Cell::Count | Cell::First => (quote::ToTokens::into_token_stream(variant(cell)), None),
    };
    let value = value.into_iter();
    let len = size(len);
    quote!(rt::computed::Column { cell: rt::computed::Cell::#name #((#value))*, size: #len, is_signed: #is_signed })
}
