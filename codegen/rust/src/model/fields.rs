//! Working out a record's derived and computed fields, and writing them all.

use layoutc_spec::{Base, FieldType, Position, Role};
use proc_macro2::TokenStream;
use quote::quote;

use super::uses::Use;
use crate::{
    expr::{Binding, Code, Scope, guarded},
    item::{Field, Link, Record},
    tokens::int,
};

/// Declares the variable of each derived field, and then of each computed one but the checksums.
pub fn values<'f>(record: Record<'f>, scope: &Scope<'f>) -> TokenStream {
    let derived =
        record.fields().filter(|field| field.role == Role::Derived).map(|field| (field, derived(field, scope)));
    let computed = record.fields().filter(|field| !field.is_checksum()).filter_map(|field| {
        let Role::Computed(formula) = &field.role else { return None };
        let (name, value) = (&field.name, scope.attempt(formula));
        Some((field, quote!(this.kept.number(#name, #value).within(#name)?)))
    });
    let declare = |(field, value): (Field<'_>, TokenStream)| {
        let variable = field.variable();
        match scope.condition(&field.when) {
            Some(present) => quote!(let #variable = if #present { #value } else { 0 };),
            None => quote!(let #variable = #value;),
        }
    };
    derived.chain(computed).map(declare).collect()
}

fn derived<'f>(field: Field<'f>, scope: &Scope<'f>) -> TokenStream {
    let (name, uses) = (&field.name, field.uses());
    match uses[..] {
        [only] if only.condition(scope).is_none() => value(only, scope),
        _ => {
            let sets = uses.iter().map(|&used| {
                let value = value(used, scope);
                guarded(used.condition(scope), quote!(value.set(#value).within(#name)?;))
            });
            quote!({
                let mut value = rt::Derived::default();
                #(#sets)*
                value.or_kept(&this.kept, #name)
            })
        }
    }
}

fn value(used: Use<'_>, scope: &Scope<'_>) -> TokenStream {
    let section = |section: crate::item::Item<'_, _>| {
        let section = crate::item::Item::<layoutc_spec::SectionId>::path(section);
        quote!(out.section(#section))
    };
    match used {
        Use::Offset(link) => {
            let (name, field, offset) = (&link.name, link.ident(), link.offset());
            match link.absent().map(int) {
                Some(absent) => {
                    quote!(rt::Derived::offset(this.#field.is_some().then_some(#offset), #absent).within(#name)?)
                }
                None => offset,
            }
        }
        Use::First(link) => {
            let span = link.span();
            quote!(#span.start)
        }
        Use::Length(link) => link.length(scope),
        Use::DecodedSize(link) => {
            let name = link.ident();
            if link.absent().is_some() {
                quote!(this.#name.as_ref().map_or(0, rt::Packed::stated_len))
            } else {
                quote!(this.#name.stated_len())
            }
        }
        Use::SectionStart(id) => [section(id), quote!(.start)].into_iter().collect(),
        Use::SectionSize(id) => [section(id), quote!(.size)].into_iter().collect(),
        Use::SectionEnd(id) => [section(id), quote!(.end())].into_iter().collect(),
    }
}

impl Link<'_> {
    /// Where it was written, as its offset field must say it.
    pub fn offset(self) -> TokenStream {
        let span = self.span();
        match self.position {
            Position::At { base: Base::Record, .. } => quote!(#span.start.wrapping_sub(at as i64)),
            Position::At { base: Base::Section(section), .. } => {
                let section = self.to(section).path();
                quote!(#span.start.wrapping_sub(out.section(#section).start))
            }
            _ => quote!(#span.start),
        }
    }
}

pub fn write(field: Field<'_>, scope: &Scope<'_>) -> TokenStream {
    let (name, member, variable, ty) = (&field.name, field.ident(), field.variable(), field.stored_type());
    let offset = scope.offset(field);
    let at = if field.offset.is_some() { quote!(at + #offset) } else { quote!(at + (#offset) as u64) };
    let stored = if field.names.is_some() { quote!(this.#member.0) } else { quote!(this.#member) };
    let put = match (&field.role, scope.condition(&field.width)) {
        (Role::Computed(formula), _) if field.is_checksum() => {
            let value = scope.formula(formula);
            quote!(out.checksum::<#ty>(#at, &this.kept, #name, |out| Ok(#value)).within(#name)?;)
        }
        (role, Some(bits)) => {
            let value = match role {
                Role::Stored => quote!(rt::math::wide(#stored)),
                Role::Constant(value) => {
                    let value = field.stored_literal(value);
                    quote!(this.kept.number(#name, Ok(#value))?)
                }
                _ => quote!(#variable),
            };
            quote!(out.put_narrow::<#ty>(#at, #bits, #value).within(#name)?;)
        }
        (Role::Stored, _) if field.ty == FieldType::Bool => quote!(out.put_bool(#at, #stored, &this.kept, #name)?;),
        (Role::Stored, _) => quote!(out.put(#at, #stored);),
        (Role::Constant(value), _) => {
            let value = field.stored_literal(value);
            quote!(out.put(#at, out.constant::<#ty>(#value, &this.kept, #name));)
        }
        _ => quote!(out.put_int::<#ty>(#at, #variable).within(#name)?;),
    };
    match (&field.when, &field.role) {
        (Some(when), Role::Stored) => {
            let (present, text, default) = (scope.formula(when), &when.text, field.default_value());
            let is_default = Code(quote!(this.#member == #default), Binding::Compare);
            quote!(if #present { #put } else { rt::Writer::expect_absent(#is_default, #text).within(#name)?; })
        }
        _ => guarded(scope.condition(&field.when), put),
    }
}
