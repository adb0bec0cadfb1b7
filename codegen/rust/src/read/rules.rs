//! Checking a record's fields: what refuses a file, and what is only a finding.

use layoutc_spec::{FieldType, Literal, Role, Rule};
use proc_macro2::TokenStream;
use quote::quote;

use crate::{
    expr::{Binding, Code, Scope, all, guarded},
    item::{Field, Record},
    tokens::{int, level, option},
};

/// The statements that refuse a record.
pub fn requirements(record: Record<'_>, scope: &Scope<'_>) -> TokenStream {
    let refusals = record.refusals.iter().map(|refusal| {
        let field = refusal.blamed_field(record.id).map(|id| record.to(id));
        let spot = field.map_or(quote!(this.0.spot("", 0)), |field| scope.spot(field));
        let (when, found) = (scope.formula(&refusal.when), option(field.map(|field| found(field, scope))));
        let (other_format, says) = (refusal.other_format, &refusal.says);
        quote!(#spot.refuse(#when, #other_format, #found, #says)?;)
    });
    let fields = record.fields().filter(|field| Some(field.id) != record.format.magic_field());
    let required = fields.map(|field| {
        let checks = field.rules.iter().filter(|rule| field.id.requires(field.format, rule)).map(|rule| {
            let (spot, holds, found) = (scope.spot(field), holds(field, rule, scope), found(field, scope));
            let expected = field.id.expectation(field.format, rule);
            quote!(#spot.require(#holds, #found, #expected)?;)
        });
        guarded(applies(field, scope), checks.collect())
    });
    quote!(#(#refusals)* #(#required)*)
}

/// The statements that note a record's findings.
pub fn findings(record: Record<'_>, scope: &Scope<'_>) -> TokenStream {
    let field = |field: Field<'_>| {
        let rules = field.rules.iter().filter(|rule| !field.id.requires(field.format, rule));
        guarded(applies(field, scope), rules.map(|rule| finding(field, rule, scope)).collect())
    };
    record.fields().map(field).collect()
}

fn applies(field: Field<'_>, scope: &Scope<'_>) -> Option<Code> {
    all([&field.when, &field.checked_when].into_iter().filter_map(|when| scope.condition(when)))
}

fn finding(field: Field<'_>, rule: &Rule, scope: &Scope<'_>) -> TokenStream {
    let (spot, level, stored) = (scope.spot(field), level(field.rating.level), scope.stored(field));
    match (rule, &field.role) {
        (Rule::Computed, Role::Computed(formula)) => {
            let computed = scope.attempt(formula);
            quote!(walk.computed(#spot, #level, rt::math::wide(#stored), #computed);)
        }
        (Rule::Index(index), _) => {
            let table = field.to(index.table);
            let (none, name, list) = (option(index.none.map(int)), &table.name, table.table_of(quote!(this.0)));
            quote!(walk.index(#spot, #level, rt::math::wide(#stored), #none, #name, #list.len());)
        }
        _ => {
            let (holds, found) = (holds(field, rule, scope), found(field, scope));
            let expected = field.id.expectation(field.format, rule);
            quote!(walk.rule(#spot, #level, #holds, #found, #expected);)
        }
    }
}

fn holds(field: Field<'_>, rule: &Rule, scope: &Scope<'_>) -> TokenStream {
    match (rule, &field.role) {
        (Rule::Constant, Role::Constant(value)) => is_one_of(field, std::slice::from_ref(value), scope).0,
        (Rule::Allowed(values), _) => is_one_of(field, values, scope).0,
        (Rule::Holds(formula), _) if formula.expr.can_fail(field.format) => {
            let outcome = scope.attempt(formula);
            quote!(#outcome == Ok(true))
        }
        (Rule::Holds(formula), _) => scope.formula(formula).0,
        _ => is_one_of(field, &[Literal::Int(0), Literal::Int(1)], scope).0,
    }
}

/// Whether a field of a view has one of these values, bit for bit.
pub fn is_one_of(field: Field<'_>, values: &[Literal], scope: &Scope<'_>) -> Code {
    let (stored, values) = (scope.stored(field), values.iter().map(|value| field.stored_literal(value)));
    let ty = field.stored_type();
    match (field.ty, &values.collect::<Vec<_>>()[..]) {
        (FieldType::Scalar(lane) | FieldType::Array(lane, _), values) if lane.is_float() => {
            Code::atom(quote!([#(#values),*].into_iter().any(|value: #ty| rt::Plain::same_bits(#stored, value))))
        }
        (_, [value]) => Code(quote!(#stored == #value), Binding::Compare),
        (_, values) => Code::atom(quote!([#(#values),*].contains(&#stored))),
    }
}

fn found(field: Field<'_>, scope: &Scope<'_>) -> TokenStream {
    let (stored, raw) = (scope.stored(field), scope.raw(field));
    match field.ty {
        FieldType::Scalar(ty) if !ty.is_float() => quote!(rt::Found::Int(rt::math::wide(#stored))),
        FieldType::Bool => quote!(rt::Found::Int(rt::math::wide(#stored))),
        FieldType::Char => quote!(rt::Found::Chars(#raw)),
        _ => quote!(rt::Found::Bytes(#raw)),
    }
}
