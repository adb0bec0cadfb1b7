//! A record's view: a window on the file, with a method for each thing in it.

use layoutc_spec::plan::RuleTest;
use layoutc_spec::{LetId, Needs, Type, names};
use proc_macro2::TokenStream;
use quote::{ToTokens, quote};

use crate::docs;
use crate::expr::{Code, Scope, Side, all, if_else, reads_file};
use crate::item::{Field, Item, Link, Record};
use crate::tokens::{hex, ident, int, level, level_type, option};

pub fn view(record: Record<'_>) -> TokenStream {
    let (view, model) = (record.view(), record.model());
    let borrows =
        format!("A `{}` in a file that has been validated. [`{model}`] is the owned form.", record.declared().name);
    let docs = docs::docs(record.format(), &record.declared().doc, &[borrows]);
    let anchors = record.anchors_type();
    let anchors = (record.anchors > 0).then(|| quote!(anchors: #anchors,));
    let context = record.context_type();
    let context = record.has_context().then(|| quote!(context: #context,));
    let rows = record.fields().map(row);
    let fields = record.fields().map(field);
    let links = record.links().filter(|link| link.has_getter()).map(link);
    let companion_links = crate::packing::companion_getters(record);
    let lets = record.lets().map(|named| method(named, Side::View));
    let element = element(record);
    let name = view.to_string();
    let labels = record.fields().map(Field::name);
    let getters = record.fields().map(Field::ident);
    quote! {
        #docs
        #[derive(Clone, Copy, Default)]
        pub struct #view<'a> {
            window: rt::Window<'a>,
            #anchors
            #context
        }

        impl<'a> #view<'a> {
            /// The record's table.
            pub const FIELDS: &'static [rt::FieldInfo] = &[#(#rows),*];

            #(#fields)*
            #(#links)*
            #companion_links
            #(#lets)*
        }

        #element

        impl ::core::fmt::Debug for #view<'_> {
            fn fmt(&self, f: &mut ::core::fmt::Formatter<'_>) -> ::core::fmt::Result {
                let mut fields = f.debug_struct(#name);
                #(fields.field(#labels, &Self::#getters(*self));)*
                fields.finish_non_exhaustive()
            }
        }
    }
}

/// What lets lists hold a record.
fn element(record: Record<'_>) -> TokenStream {
    let (view, module, context) = (record.view(), record.module(), record.context_type());
    let (parameter, at, read) = match record.is_root() {
        true => {
            (quote!(()), quote!(Self::parse(window.bytes()).unwrap_or_default()), quote!(Self::parse(window.bytes())))
        }
        false => (quote!(context), quote!(#module::at(window, context)), quote!(#module::read(window, context))),
    };
    let read_next = record.declared().passes_on().then(|| {
        quote! {
            #[inline(always)]
            fn read_next(window: rt::Window<'a>, context: &mut Self::Context) -> rt::Result<Self> {
                #module::read_next(window, context)
            }
        }
    });
    quote! {
        #[doc(hidden)]
        impl<'a> rt::Element<'a> for #view<'a> {
            type Context = #context;

            #[inline]
            fn at(window: rt::Window<'a>, #parameter: Self::Context) -> Self {
                #at
            }
        }

        #[doc(hidden)]
        impl<'a> rt::Record<'a> for #view<'a> {
            #[inline]
            fn read(window: rt::Window<'a>, #parameter: Self::Context) -> rt::Result<Self> {
                #read
            }

            #read_next

            #[inline]
            fn window(&self) -> rt::Window<'a> {
                self.window
            }
        }
    }
}

fn row(field: Field<'_>) -> TokenStream {
    let declared = field.declared();
    let (name, ty) = (field.name(), declared.type_name());
    let (offset, size) = (option(declared.offset.map(hex)), int(declared.size));
    let level = level(declared.rating.level);
    quote!(rt::FieldInfo { name: #name, offset: #offset, size: #size, ty: #ty, level: #level })
}

fn field(field: Field<'_>) -> TokenStream {
    let scope = Scope::of(field.owner(), Side::View, quote!(self));
    let stored = scope.stored(field);
    let value = match field.newtype() {
        Some(newtype) => quote!(#newtype(#stored)),
        None if field.is_bool() => quote!(#stored != 0),
        None => stored,
    };
    let (ty, level) = (field.value_type(), level_type(field.declared().rating.level));
    let rated = (quote!(rt::Rated<#ty, #level>), quote!(rt::Rated::new(#value)));
    let getter = getter(field.docs(), field.ident(), scope.condition(&field.present), rated);
    let target = index_target(field, &scope);
    quote!(#getter #target)
}

fn link(link: Link<'_>) -> TokenStream {
    let scope = Scope::of(link.owner(), Side::View, quote!(self));
    let value =
        if link.is_optional() { scope.content(link) } else { scope.view(link, &link.content, scope.window(link)) };
    getter(link.docs(), link.ident(), scope.has(link), (link.view_type(&link.content), value))
}

/// A public method of a view, which gives an `Option` if there is a condition.
fn getter(
    docs: TokenStream,
    name: proc_macro2::Ident,
    present: Option<Code>,
    (ty, value): (TokenStream, TokenStream),
) -> TokenStream {
    let (ty, value) = if present.is_some() { (quote!(Option<#ty>), quote!(Some(#value))) } else { (ty, value) };
    let value = if_else(present, Code::atom(value), quote!(None));
    quote! {
        #docs
        #[inline]
        pub fn #name(self) -> #ty {
            #value
        }
    }
}

/// The method that follows an index.
fn index_target(field: Field<'_>, scope: &Scope<'_>) -> Option<TokenStream> {
    let name = ident(&names::index_target(field.format(), field.id)?);
    let index =
        field.rules.iter().find_map(|rule| if let RuleTest::Index(index) = &rule.test { Some(index) } else { None })?;
    let table = field.to(index.table);
    let view = field.to(table.content.held()?.record).view();
    let (list, value) = (scope.expr(&index.list).receiver(), scope.field(field));
    let is_some = index.none.filter(|none| *none >= 0).map(|none| value.equals(&Code::atom(int(none))).not());
    let names_one = all(scope.condition(&field.present).into_iter().chain(is_some));
    let record = if_else(names_one, Code::atom(quote!(#list.lookup(#value))), quote!(None));
    let doc = format!(" The record of `{}` that `{}` names, if it names one.", table.name(), field.name());
    Some(getter(quote!(#[doc = #doc]), name, None, (quote!(Option<#view<'a>>), record.into_token_stream())))
}

/// A named expression as a method, if this side can evaluate it.
pub fn method(named: Item<'_, LetId>, side: Side) -> Option<TokenStream> {
    let format = named.format();
    let record = named.to(named.id.record);
    let receiver = match side {
        Side::View => quote!(self),
        Side::Model
            if named.needs > Needs::Model || !named.value.ty.is_scalar() || named.value.reads_context(format) =>
        {
            return None;
        }
        Side::Model if !record.is_root() && reads_file(&named.emitter.plan, &named.value) => {
            quote!(&self, file: &Model)
        }
        Side::Model => quote!(&self),
    };
    let declared = named.declared();
    let rating = declared.rating.as_ref().map_or(String::new(), |rating| docs::rating(format, rating));
    let docs = docs::docs(format, &declared.doc, &[docs::code(&declared.value) + ". " + &rating]);
    let name = ident(&names::member(&declared.name));
    let ty = match named.value.ty {
        Type::Bool => quote!(bool),
        Type::Float => quote!(f64),
        Type::Int => quote!(i64),
        Type::Text => quote!(rt::Text),
        Type::Bytes => quote!(&'a [u8]),
        Type::Record(id) => {
            let view = named.to(id).view();
            quote!(#view<'a>)
        }
        // These are only other names for a link, which has a method already.
        Type::List(_) | Type::Union(_) => return None,
    };
    let value = Scope::of(record, side, quote!(self)).owned(&named.value);
    let (ty, value) = if named.value.can_fail(format) {
        (quote!(rt::Result<#ty>), crate::tokens::ok(value))
    } else {
        (ty, value.into_token_stream())
    };
    Some(quote! {
        #docs
        #[inline]
        pub fn #name(#receiver) -> #ty {
            #value
        }
    })
}
