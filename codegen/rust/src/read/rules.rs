//! Checking a record's fields: what refuses a file, and what is only a finding.

use layoutc_spec::plan::{Guard, IndexPlan, RuleTest, Storage};
use layoutc_spec::{FieldType, Literal, Scalar};
use proc_macro2::TokenStream;
use quote::{ToTokens, quote};

use crate::expr::{Code, Scope, guarded};
use crate::item::Field;
use crate::tokens::{attempted, int, level, option};

/// The statements that refuse a record.
pub fn guards(guards: &[Guard], scope: &Scope<'_>) -> TokenStream {
    let guard = |guard: &Guard| match guard {
        Guard::Refusal { when, blamed, says, other_format } => {
            let field = blamed.map(|id| scope.record.to(id));
            let spot = field.map_or(quote!(this.window.spot("", 0)), |field| scope.spot(field));
            let (when, found) = (scope.expr(when), option(field.map(|field| found(field, scope))));
            quote!(#spot.refuse(#when, #other_format, #found, #says)?;)
        }
        Guard::Required(id, rule) => {
            let field = scope.record.to(*id);
            let RuleTest::OneOf(values, expected) = &field.rules[*rule].test else {
                unreachable!("only values are required")
            };
            let (spot, holds, found) = (scope.spot(field), is_one_of(field, values, scope), found(field, scope));
            guarded(scope.condition(&field.checked), quote!(#spot.require(#holds, #found, #expected)?;))
        }
    };
    guards.iter().map(guard).collect()
}

/// The statements that note a record's findings.
pub fn findings(scope: &Scope<'_>) -> TokenStream {
    let of_field = |field: Field<'_>| {
        let rules = field.rules.iter().filter(|rule| !rule.is_required);
        guarded(scope.condition(&field.checked), rules.map(|rule| finding(field, &rule.test, scope)).collect())
    };
    scope.record.fields().map(of_field).collect()
}

fn finding(field: Field<'_>, test: &RuleTest, scope: &Scope<'_>) -> TokenStream {
    let spot = scope.spot(field);
    let level = level(field.declared().rating.level);
    let stored = scope.stored(field);
    let (holds, expected) = match test {
        RuleTest::Equals(value) => {
            let computed = attempted(scope.expr(value));
            return quote!(walk.computed(#spot, #level, rt::math::wide(#stored), #computed););
        }
        RuleTest::Index(index) => return index_finding(index, spot, level, stored, scope),
        RuleTest::OneOf(values, expected) => (is_one_of(field, values, scope).into_token_stream(), expected),
        RuleTest::Holds(test, expected) if test.can_fail(field.format()) => {
            let outcome = attempted(scope.expr(test));
            (quote!(#outcome == Ok(true)), expected)
        }
        RuleTest::Holds(test, expected) => (scope.expr(test).into_token_stream(), expected),
    };
    let found = found(field, scope);
    quote!(walk.rule(#spot, #level, #holds, #found, #expected);)
}

/// The statement that notes an index which names nothing.
pub fn index_finding(
    index: &IndexPlan,
    spot: TokenStream,
    level: TokenStream,
    stored: TokenStream,
    scope: &Scope<'_>,
) -> TokenStream {
    let (none, name) = (option(index.none.map(int)), scope.record.to(index.table).name());
    let list = scope.expr(&index.list).receiver();
    quote!(walk.index(#spot, #level, rt::math::wide(#stored), #none, #name, #list.len());)
}

/// Whether a field of a view has one of these values, bit for bit.
fn is_one_of(field: Field<'_>, values: &[Literal], scope: &Scope<'_>) -> Code {
    let stored = scope.stored(field);
    let ty = field.stored_type();
    match (&field.storage, &Vec::from_iter(values.iter().map(|value| field.stored_literal(value)))[..]) {
        (Storage::Number(lane) | Storage::Array(lane, _), values) if lane.is_float() => {
            Code::atom(quote!([#(#values),*].into_iter().any(|value: #ty| rt::Plain::same_bits(#stored, value))))
        }
        (_, [value]) => Code::atom(stored).equals(&Code::atom(value)),
        (_, values) => Code::atom(quote!([#(#values),*].contains(&#stored))),
    }
}

fn found(field: Field<'_>, scope: &Scope<'_>) -> TokenStream {
    let (stored, raw) = (scope.stored(field), scope.raw(field));
    match field.storage.integer() {
        Some(Scalar::U64) => quote!(rt::Found::Unsigned(#stored)),
        Some(_) => quote!(rt::Found::Int(rt::math::wide(#stored))),
        None if field.declared().ty == FieldType::Char => quote!(rt::Found::Chars(#raw)),
        None => quote!(rt::Found::Bytes(#raw)),
    }
}
