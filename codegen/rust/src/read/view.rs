//! A record's view: nothing but a place, with a method for each thing in it.

use layoutc_spec::{Element, FieldType, LetId, Needs, Position, Rule, Shape, Type, names};
use proc_macro2::TokenStream;
use quote::quote;

use crate::{
    docs,
    expr::{Scope, Side, reads_file},
    item::{Field, Item, Link, Record},
    tokens::{codec, hex, ident, int, level, level_type, option},
};

pub fn view(record: Record<'_>) -> TokenStream {
    let (view, module, model) = (record.view(), record.module(), record.model());
    let borrows = format!("This borrows a file that has been validated. [`{model}`] is the owned form.");
    let docs = docs::docs(record.format, &record.doc, &format!("The record `{}`.", record.name), &[borrows]);
    let rows = record.fields().map(row);
    let fields = record.fields().map(field);
    let links = record.links().filter(|link| link.element != Element::Padding).map(link);
    let lets = record.lets().map(|item| method(item, Side::View));
    let (name, labels, idents) =
        (view.to_string(), record.fields.iter().map(|field| &field.name), record.fields().map(Field::ident));
    quote! {
        #docs
        #[derive(Clone, Copy, Default)]
        pub struct #view<'a>(rt::Place<'a>);

        impl<'a> #view<'a> {
            /// The record's table.
            pub const FIELDS: &'static [rt::FieldInfo] = &[#(#rows),*];

            #(#fields)*
            #(#links)*
            #(#lets)*
        }

        #[doc(hidden)]
        impl<'a> rt::Element<'a> for #view<'a> {
            #[inline]
            fn at(place: rt::Place<'a>) -> Self {
                Self(place)
            }
        }

        impl<'a> rt::Record<'a> for #view<'a> {
            #[inline]
            fn extent(place: rt::Place<'a>) -> rt::Result<usize> {
                #module::extent(place)
            }

            #[inline]
            fn place(&self) -> rt::Place<'a> {
                self.0
            }
        }

        impl ::core::fmt::Debug for #view<'_> {
            fn fmt(&self, f: &mut ::core::fmt::Formatter<'_>) -> ::core::fmt::Result {
                f.debug_struct(#name)#(.field(#labels, &Self::#idents(*self)))*.finish_non_exhaustive()
            }
        }
    }
}

fn row(field: Field<'_>) -> TokenStream {
    let ty = match field.ty {
        FieldType::Scalar(ty) => ty.name().to_owned(),
        FieldType::Array(lane, len) => format!("{}[{len}]", lane.name()),
        other => format!("{other:?}").to_lowercase(),
    };
    let (name, offset, size, level) =
        (&field.name, option(field.offset.map(hex)), int(field.size), level(field.rating.level));
    quote!(rt::FieldInfo { name: #name, offset: #offset, size: #size, ty: #ty, level: #level })
}

fn field(field: Field<'_>) -> TokenStream {
    let scope = Scope::of(field.owner(), Side::View, quote!(self));
    let (docs, name, ty, level) = (field.docs(), field.ident(), field.value_type(), level_type(field.rating.level));
    let stored = scope.stored(field);
    let value = match field.newtype() {
        Some(newtype) => quote!(#newtype(#stored)),
        None if field.ty == FieldType::Bool => quote!(#stored != 0),
        None => stored,
    };
    let (ty, value) =
        optional(&scope.condition(&field.when), quote!(rt::Rated<#ty, #level>), quote!(rt::Rated::new(#value)));
    let target = index_target(field, &scope);
    quote! {
        #docs
        #[inline]
        pub fn #name(self) -> #ty {
            #value
        }

        #target
    }
}

fn optional(present: &Option<crate::expr::Code>, ty: TokenStream, value: TokenStream) -> (TokenStream, TokenStream) {
    match present {
        Some(present) => (quote!(Option<#ty>), quote!(if #present { Some(#value) } else { None })),
        None => (ty, value),
    }
}

/// The method that follows an index.
fn index_target(field: Field<'_>, scope: &Scope<'_>) -> Option<TokenStream> {
    let name = ident(&names::index_target(field.format, field.id)?);
    let index = field.rules.iter().find_map(|rule| if let Rule::Index(index) = rule { Some(index) } else { None })?;
    let table = field.to(index.table);
    let (view, list, value) = (table.target()?.view(), table.table_of(quote!(self.0)), scope.own(field));
    let doc = format!(" The record of `{}` that `{}` names, if it names one.", table.name, field.name);
    let is_none = index.none.filter(|none| *none >= 0).map(int).map(|none| quote!(if index == #none { return None; }));
    let is_absent =
        scope.condition(&field.when).map(|present| present.not()).map(|absent| quote!(if #absent { return None; }));
    Some(quote! {
        #[doc = #doc]
        #[inline]
        pub fn #name(self) -> Option<#view<'a>> {
            let index = #value;
            #is_absent
            #is_none
            #list.lookup(index)
        }
    })
}

fn link(link: Link<'_>) -> TokenStream {
    let scope = Scope::of(link.owner(), Side::View, quote!(self));
    let value = match (link.target(), link.section()) {
        (Some(record), Some(section)) if link.position == Position::Pool => {
            let view = record.view();
            quote!(survey(self, true).loose(#section).iter().copied().map(#view).collect())
        }
        _ => link.view_of(&scope, quote!(self), scope.located(quote!(self), link)),
    };
    let (docs, name) = (link.docs(), link.ident());
    let (ty, value) = optional(&scope.has(link), link.view_type(), value);
    quote! {
        #docs
        #[inline]
        pub fn #name(self) -> #ty {
            #value
        }
    }
}

impl Link<'_> {
    /// What a view sees in the link's window, `place`. `this` is the view that has the link.
    pub fn view_of(self, scope: &Scope<'_>, this: TokenStream, place: TokenStream) -> TokenStream {
        let bits = scope.bits(self);
        if let Some(record) = self.target() {
            let (view, module) = (record.view(), record.module());
            return match (self.owns, self.plain_type()) {
                (Some(table), Some(index)) => {
                    let table = self.to(table).table_of(quote!(#this.0));
                    quote!(rt::Owned::new(rt::Ints::<#index>::new(#place, #bits), #table))
                }
                _ if !self.is_many() => quote!(#view(#place)),
                _ if record.id.is_uniform(self.format) => {
                    quote!(rt::List::<#view<'_>>::new(#place, #module::size(#this.0)))
                }
                _ => quote!(rt::Chain::<#view<'_>>::new(#place)),
            };
        }
        let (plain, stride) = (self.plain_type(), int(self.element.plain_size().unwrap_or(0)));
        match (&self.element, &self.packing) {
            (Element::Narrow(..), _) if self.is_many() => quote!(rt::Ints::new(#place, #bits)),
            (Element::Narrow(..), _) => quote!({ let place = #place; place.uint(0, place.len() as i64 * 8) as #plain }),
            (Element::Scalar(_) | Element::Array(..), _) if self.is_many() => quote!(rt::List::new(#place, #stride)),
            (Element::Scalar(_) | Element::Array(..), _) => quote!(#place.get(0)),
            (Element::Text(_), _) if self.shape == Shape::One => quote!(rt::TextView::terminated(#place)),
            (Element::Text(_), _) => quote!(rt::TextView::sized(#place)),
            (Element::Union(_), _) => {
                let (module, pick) = (self.owner().module(), self.picker());
                quote!(#module::#pick(#this, #place).unwrap_or_default())
            }
            (_, Some(packing)) => {
                let codec = scope.choice(&packing.codec, codec);
                let decoded = packing.decoded_size.map_or(quote!(None), |field| {
                    let field = self.to(field);
                    let size = scope.stored(field);
                    let present = scope.condition(&field.when).map_or(quote!(true), |present| present.receiver());
                    quote!(#present.then_some(#size as u64))
                });
                quote!(rt::Packed::from_stored(#codec, #place.bytes(), #decoded))
            }
            _ => quote!(#place.bytes()),
        }
    }
}

/// A named expression as a method, if this side can evaluate it.
pub fn method(item: Item<'_, LetId>, side: Side) -> Option<TokenStream> {
    let (record, expr) = (item.to(item.id.record), &item.value.expr);
    if expr.needs(item.format, record.id) > if side == Side::View { Needs::File } else { Needs::Model } {
        return None;
    }
    let rating = item.rating.as_ref().map_or(String::new(), |rating| docs::rating(item.format, rating));
    let docs = docs::docs(item.format, &item.doc, "", &[docs::code(&item.value) + ". " + &rating]);
    let (name, value) = (ident(&names::member(&item.name)), Scope::of(record, side, quote!(self)).formula(&item.value));
    let parameters = match side {
        Side::View => quote!(self),
        _ if !record.is_root() && reads_file(item.format, expr) => quote!(&self, file: &Model),
        _ => quote!(&self),
    };
    let ty = match expr.ty {
        Type::Bool => quote!(bool),
        Type::Float => quote!(f64),
        _ => quote!(i64),
    };
    let (ty, value) =
        if expr.can_fail(item.format) { (quote!(rt::Result<#ty>), quote!(Ok(#value))) } else { (ty, value.0) };
    Some(quote! {
        #docs
        #[inline]
        pub fn #name(#parameters) -> #ty {
            #value
        }
    })
}
