//! From a view to an owned record, keeping whatever the writer would not arrive at.

use layoutc_spec::plan::{Content, Item, Source, Storage};
use proc_macro2::TokenStream;
use quote::quote;

use crate::expr::{Code, Scope, Side, guarded, if_else, varint_kind};
use crate::item::{Field, Link, Record};

use crate::tokens::{attempted, int, trim, validated};
use crate::unions::variant;

pub fn load(record: Record<'_>) -> TokenStream {
    let scope = Scope::new(record, Side::View);
    let kept_fields = record.fields().map(|field| guarded(scope.condition(&field.present), keep_field(field, &scope)));
    let kept_links = record.links().map(|link| {
        guarded(scope.has(link), [keep_tail(link, &scope), keep_link(link, &scope)].into_iter().flatten().collect())
    });
    let keep: TokenStream = kept_fields.chain(kept_links).collect();
    let mutable = (!keep.is_empty()).then(|| quote!(mut));
    let kept = if record.is_root() { quote!(rt::Kept::default()) } else { quote!(load.kept(this.window)) };
    let fields = record.model_fields().map(|(field, default)| {
        let (name, default) = (field.ident(), field.literal(default));
        match field.present {
            Some(_) => quote!(#name: this.#name().map_or(#default, rt::Rated::get),),
            None => quote!(#name: this.#name().get(),),
        }
    });
    let links = record.model_links().map(|link| {
        let value = owned(link, &link.content, scope.content(link), &scope);
        let value = if link.is_option { quote!(Some(#value)) } else { value };
        let (name, value) = (link.model_ident(), if_else(scope.has(link), Code::atom(value), link.default_value()));
        quote!(#name: #value,)
    });
    let departures = record.is_root().then(|| quote!(departures: load.departures(),));
    let (view, model) = (record.view(), record.model());
    let body = quote! {
        let #mutable kept = #kept;
        #keep
        #model { #(#fields)* #(#links)* kept, #departures }
    };
    let this = crate::tokens::binding("this", &body);
    quote! {
        pub fn load<'a>(#this: #view<'a>, load: &mut rt::Load<'a>) -> #model {
            #body
        }
    }
}

fn keep_field(field: Field<'_>, scope: &Scope<'_>) -> TokenStream {
    let (name, stored) = (field.name(), scope.stored(field));
    let keep_number = |computed| quote!(kept.keep_number(#name, #computed, rt::math::wide(#stored)););
    let value = match (&field.source, &field.storage) {
        (Source::Stored(_), Storage::Number(_)) if field.is_bool() => keep_number(quote!(Ok(i64::from(#stored != 0)))),
        (Source::Stored(_) | Source::Link(_) | Source::Overlay, _) => quote!(),
        (Source::Computed(value), _) => keep_number(attempted(scope.expr(value))),
        (Source::Checksum(value), _) => {
            let computed = attempted(scope.expr(value));
            quote!(kept.keep_checksum(#name, #computed, rt::math::wide(#stored));)
        }
        (Source::Constant(value), Storage::Number(_) | Storage::Array(..) | Storage::Bytes(_)) => {
            let value = field.stored_literal(value);
            quote!(kept.keep_constant(#name, #value, #stored);)
        }
        (Source::Constant(value), _) => keep_number(attempted(int(value.as_int()))),
        (Source::Derived(uses), _) => {
            match uses.iter().map(|used| scope.condition(&used.when)).collect::<Option<Vec<_>>>() {
                Some(conditions) => {
                    let is_unused =
                        conditions.into_iter().reduce(|left, right| left.or(&right)).map(|is_used| is_used.not());
                    guarded(is_unused, keep_number(quote!(Ok(0))))
                }
                None => quote!(),
            }
        }
    };
    let Storage::Varint { kind, .. } = field.storage else { return value };
    let (kind, size) = (varint_kind(kind), scope.known_size(field));
    let works_out = field.source.is_worked_out();
    quote!(#value kept.keep_varint(#name, #kind.shortest(rt::math::wide(#stored)), #size, #works_out);)
}

fn keep_tail(link: Link<'_>, scope: &Scope<'_>) -> Option<TokenStream> {
    let trim = trim(&link.trim.as_ref()?.trim);
    let name = link.name();
    let window = scope.window(link);
    Some(quote!(kept.keep_tail(#name, &#trim, #window);))
}

fn keep_link(link: Link<'_>, scope: &Scope<'_>) -> Option<TokenStream> {
    let name = link.name();
    if let Some(computed) = &link.computed {
        let keep = super::computed::keep(link, computed, scope);
        return Some(quote!(#keep load.note(&kept);));
    }
    Some(match &link.content {
        Content::Range { count, .. } => {
            let (records, count) =
                (scope.content(link), validated(quote::ToTokens::into_token_stream(scope.expr(count))));
            quote!(kept.keep_number(#name, Ok(#records.len() as i64), #count);)
        }
        Content::Owned { .. } => {
            let records = scope.content(link);
            quote!(kept.keep_dangling(#name, #records.dangling());)
        }
        Content::Padding(len) => {
            let (window, len) = (scope.window(link), attempted(scope.expr(len)));
            quote!(kept.keep_padding(#name, #window, #len);)
        }
        _ => return None,
    })
}

/// The owned value of some content, of which `view` is the borrowed one.
fn owned(link: Link<'_>, content: &Content, view: TokenStream, scope: &Scope<'_>) -> TokenStream {
    let module = content.held().map(|held| link.to(held.record).module());
    let loose = |section, held: &layoutc_spec::plan::Held| {
        let (section, record) = (
            link.to::<layoutc_spec::SectionId>(section).path(),
            scope.view_item(&Item::Record(held.clone()), quote!(window)),
        );
        quote!(load.loose(#section, |window, load| #module::load(#record, load)))
    };
    match content {
        Content::Bytes(_) | Content::Padding(_) => quote!(#view.to_vec()),
        Content::Packed(..) => quote!(#view.into_owned()),
        Content::Text(..) => quote!(load.text(#view)),
        Content::One(Item::Record(held)) | Content::Within(_, held) if held.is_recursive => {
            quote!(#module::load(#view, load).into())
        }
        Content::One(Item::Record(_)) | Content::Within(..) => quote!(#module::load(#view, load)),
        Content::One(_) => view,
        Content::List(Item::Record(_), _) | Content::Owned { .. } | Content::Range { .. } => {
            quote!(#view.iter().map(|record| #module::load(record, load)).collect())
        }
        Content::List(..) => quote!(#view.to_vec()),
        Content::Table(table, _) => loose(table.section, &table.held),
        Content::Pool(pool) => loose(pool.section, &pool.held),
        Content::Pooled(pool) => {
            let (section, window) = (link.to(pool.section).path(), scope.window(link));
            quote!(load.pooled(#section, #window))
        }
        Content::Union(_, cases) => {
            let (union, borrowed) = (link.union(), link.union_view());
            let arms = cases.iter().map(|case| {
                let (variant, value) = (variant(case), owned(link, &case.content, quote!(value), scope));
                quote!(#borrowed::#variant(value) => #union::#variant(#value),)
            });
            let raw = link.has_raw_case().then(|| quote!(#borrowed::Other(bytes) => #union::Other(bytes.to_vec()),));
            quote!(match #view { #(#arms)* #raw })
        }
    }
}
