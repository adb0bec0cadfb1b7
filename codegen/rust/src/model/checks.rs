//! Checking, once a record's fields are worked out, that a reader will find each link as it was written.

use layoutc_spec::plan::{CasePlan, Content, Extent};
use proc_macro2::TokenStream;
use quote::quote;

use super::{fields, links};
use crate::expr::{Code, Scope, guarded};
use crate::item::Link;
use crate::tokens::{attempted, binding, int, size};
use crate::unions::variant;

pub fn check(link: Link<'_>, scope: &Scope<'_>) -> TokenStream {
    let name = link.name();
    let lengths = link.lengths.iter().map(|length| {
        let (unit, found) = (length.unit.name(), fields::length(link, length.unit));
        let (expected, text) = (attempted(scope.expr(&length.expected.expr)), &length.expected.text);
        quote!(rt::Writer::expect_length(#unit, #found, #expected, #text))
    });
    let checks = lengths.chain(offset_is_stored(link, scope)).chain(of_value(link, scope));
    let intent = link.is_confirmed.then(|| intent(link));
    let body = quote!(#(rt::Context::within(#checks, #name)?;)* #intent);
    let member = link.model_ident();
    let body = match binding("value", &body) == "value" {
        true if link.is_option => quote!(if let Some(value) = &this.#member { #body }),
        true => quote!(let value = &this.#member; #body),
        false => body,
    };
    guarded(scope.has(link), body)
}

/// An offset that is not stored reads as zero, so where that means none the link cannot be there.
fn offset_is_stored(link: Link<'_>, scope: &Scope<'_>) -> Option<TokenStream> {
    let field = link.to(link.absent.filter(|(_, none)| *none == 0)?.0);
    let (is_stored, text) = (scope.condition(&field.present)?, &field.declared().when.as_ref()?.text);
    Some(quote!(rt::Writer::expect_absent(#is_stored, #text)))
}

/// The check of the link's `value` against what the record's other values say.
fn of_value(link: Link<'_>, scope: &Scope<'_>) -> Option<TokenStream> {
    match &link.content {
        Content::List(_, Extent::Until(formula)) => {
            let (text, is_last) = (&formula.text, links::is_last(formula, scope));
            Some(quote!(rt::Writer::expect_until(value, #text, #is_last)))
        }
        Content::Packed(_, packing) => {
            let expected = scope.method(packing);
            Some(quote!(rt::Writer::expect_method(value.method(), #expected)))
        }
        Content::Union(_, cases) if link.checks_case => Some(case(link, cases, scope)),
        _ => None,
    }
}

fn case(link: Link<'_>, cases: &[CasePlan], scope: &Scope<'_>) -> TokenStream {
    let union = link.union();
    // In a union with a size an earlier case may apply and still not fit, so only the case's own condition counts.
    let is_picked = |index: usize| match link.has_raw_case() {
        true => scope.condition(&cases[index].when).unwrap_or(Code::atom(true)),
        false => {
            let index = size(index);
            Code::atom(quote!(picked == Some(#index)))
        }
    };
    let arms = cases.iter().enumerate().map(|(index, case)| {
        let (variant, name, is_picked) = (variant(case), &case.name, is_picked(index));
        quote!(#union::#variant(_) => rt::Writer::expect_case(#is_picked, #name),)
    });
    if link.has_raw_case() {
        return crate::tokens::caught(quote!(match value { #(#arms)* #union::Other(_) => Ok(()) }));
    }
    let pick = crate::read::first_that_holds(cases.iter().map(|case| scope.condition(&case.when)));
    quote!(rt::math::attempt(|| { #pick }).and_then(|picked: Option<usize>| match value { #(#arms)* }))
}

/// The statement that notes how the link is meant to be read, for the walk that reads the file back.
fn intent(link: Link<'_>) -> TokenStream {
    let union = link.union();
    let arms = link.content.cases().iter().enumerate().map(|(index, case)| {
        let (variant, index) = (variant(case), size(index));
        quote!(#union::#variant(_) => Some(#index),)
    });
    let raw = link.has_raw_case().then(|| quote!(#union::Other(_) => None,));
    let case = if link.content.cases().is_empty() { quote!(None) } else { quote!(match value { #(#arms)* #raw }) };
    let (number, span) = (int(link.number), link.span());
    quote!(out.intend(start, #number, #span, #case);)
}
