//! From a view to an owned record, keeping whatever the writer would not arrive at.

use layoutc_spec::{Element, FieldType, Position, Role, Shape};
use proc_macro2::TokenStream;
use quote::quote;

use crate::{
    expr::{Scope, Side, guarded},
    item::{Field, Link, Record},
    unions::variant,
};

pub fn load(record: Record<'_>) -> TokenStream {
    let scope = Scope::new(record, Side::View);
    let (view, model) = (record.view(), record.model());
    let kept_fields = record.fields().map(|field| guarded(scope.condition(&field.when), keep_field(field, &scope)));
    let kept_links = record.links().map(|link| guarded(scope.has(link), keep_link(link, &scope)));
    let fields = record.model_fields().map(|field| {
        let (name, default) = (field.ident(), field.default_value());
        match field.when {
            Some(_) => quote!(#name: this.#name().map_or(#default, rt::Rated::get),),
            None => quote!(#name: this.#name().get(),),
        }
    });
    let links = record.model_links().map(|link| {
        let (name, value, default) = (link.model_ident(), value(link, &scope), link.default_value());
        let value = if link.absent().is_some() { quote!(Some(#value)) } else { value };
        match scope.has(link) {
            Some(present) => quote!(#name: if #present { #value } else { #default },),
            None => quote!(#name: #value,),
        }
    });
    let departures = record.is_root().then(|| quote!(departures: load.departures(),));
    quote! {
        pub fn load<'a>(this: #view<'a>, load: &mut rt::Load<'a>) -> #model {
            let mut kept = rt::Kept::default();
            #(#kept_fields)*
            #(#kept_links)*
            #model { #(#fields)* #(#links)* kept, #departures }
        }
    }
}

fn keep_field<'f>(field: Field<'f>, scope: &Scope<'f>) -> TokenStream {
    let (name, stored) = (&field.name, scope.stored(field));
    let keep = |computed| quote!(kept.keep_number(#name, #computed, rt::math::wide(#stored)););
    match &field.role {
        Role::Stored if field.ty == FieldType::Bool => keep(quote!(Ok(i64::from(#stored != 0)))),
        Role::Stored => quote!(),
        Role::Computed(formula) => keep(scope.attempt(formula)),
        Role::Constant(value) if field.width.is_some() => {
            let value = field.stored_literal(value);
            keep(quote!(Ok(#value)))
        }
        Role::Constant(value) => {
            let (as_expected, raw) =
                (crate::read::is_one_of(field, std::slice::from_ref(value), scope), scope.raw(field));
            quote!(kept.keep_bytes(#name, #as_expected, #raw);)
        }
        Role::Derived => match field.uses().into_iter().map(|used| used.condition(scope)).collect::<Option<Vec<_>>>() {
            Some(uses) => guarded(
                uses.into_iter().reduce(|left, right| left.or(&right)).map(|used| used.not()),
                keep(quote!(Ok(0))),
            ),
            None => quote!(),
        },
    }
}

fn keep_link(link: Link<'_>, scope: &Scope<'_>) -> TokenStream {
    let (name, place) = (&link.name, scope.located(quote!(this), link));
    let records = link.view_of(scope, quote!(this), place.clone());
    match (&link.position, &link.shape) {
        (Position::Range(_), Shape::Count(count)) => {
            let count = scope.formula(count);
            let count = quote!(rt::math::attempt(|| Ok(#count)));
            quote!(kept.keep_number(#name, Ok(rt::math::wide(#records.len())), #count.unwrap_or(0));)
        }
        _ if link.owns.is_some() => quote!(kept.keep_dangling(#name, #records.dangling());),
        _ if let Some(len) = link.padding().map(|len| scope.attempt(len)) => {
            quote!(kept.keep_bytes(#name, #place.is_padding(#len), #place.bytes());)
        }
        _ => quote!(),
    }
}

/// A link's owned value, where it is present.
fn value(link: Link<'_>, scope: &Scope<'_>) -> TokenStream {
    let (section, place) = (link.section(), scope.located(quote!(this), link));
    if let Some(record) = link.target().filter(|_| link.is_table() || link.position == Position::Pool) {
        let (module, view) = (record.module(), record.view());
        return quote!(load.loose(#section, |place, load| #module::load(#view(place), load)));
    }
    let view = link.view_of(scope, quote!(this), place.clone());
    match (link.target().map(Record::module), &link.element) {
        _ if matches!(link.shape, Shape::Pooled(_)) => quote!(load.pooled(#section, #place)),
        (Some(module), _) if link.is_many() => quote!(#view.iter().map(|record| #module::load(record, load)).collect()),
        (Some(module), _) => quote!(#module::load(#view, load)),
        (_, Element::Text(_)) => quote!(load.text(#view)),
        (_, Element::Union(cases)) => {
            let (owned, borrowed) = (link.union(), link.union_view());
            let arms = cases.iter().map(|case| {
                let variant = variant(case);
                let value = link
                    .case_record(case)
                    .map(Record::module)
                    .map_or(quote!(value), |module| quote!(#module::load(value, load)));
                quote!(#borrowed::#variant(value) => #owned::#variant(#value),)
            });
            let other = link.is_sized().then(|| quote!(#borrowed::Other(bytes) => #owned::Other(bytes.to_vec()),));
            quote!(match #view { #(#arms)* #other })
        }
        _ if link.packing.is_some() => quote!(#view.into_owned()),
        _ if link.is_many() || link.element == Element::Bytes => quote!(#view.to_vec()),
        _ => view,
    }
}
