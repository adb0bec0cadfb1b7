//! Writing a link.

use layoutc_spec::plan::{Content, Held, Item, Start, Table, TextEnd};
use layoutc_spec::{Formula, names};
use proc_macro2::TokenStream;
use quote::{ToTokens, quote};

use crate::expr::Scope;
use crate::item::Link;
use crate::tokens::{binding, caught, encoding, option, trim};
use crate::types::plain_type;
use crate::unions::variant;

/// The statement that writes a link and sets its span.
pub fn write(link: Link<'_>, scope: &Scope<'_>) -> TokenStream {
    let member = link.model_ident();
    let placed = placed(link, scope);
    let nothing = match &link.start {
        Start::Inline { .. } => {
            let section = option(link.section.map(|section| link.to(section).path()));
            quote!(out.nothing(#section))
        }
        Start::Field(field) => {
            let offset = scope.file_offset(link.to(*field));
            quote!(out.at(#offset, |_| Ok(0)))
        }
        Start::After(_) | Start::At(..) | Start::Part => quote!(rt::Span::none()),
    };
    let mut written = match (&link.when, link.absent) {
        _ if !link.is_in_model() => placed,
        (_, Some(_)) => quote!(match &this.#member { Some(value) => #placed, None => #nothing }),
        (Some(Formula { text, .. }), None) if link.is_option => {
            quote!({ let value = rt::Writer::expect_present(this.#member.as_ref(), #text)?; #placed })
        }
        (_, None) => quote!({ let value = &this.#member; #placed }),
    };
    if let Some(Formula { expr, text }) = &link.when {
        let (present, ty, default) = (scope.expr(expr), link.model_type(), link.default_value());
        let absent = match link.is_in_model() {
            true => {
                quote!(rt::Writer::expect_absent(<#ty as PartialEq>::eq(&this.#member, &#default), #text).and(#nothing))
            }
            false => nothing,
        };
        written = quote!(if #present { #written } else { #absent });
    }
    if let Start::After(earlier) = link.start {
        let earlier = link.to(earlier).span();
        written = quote!({ let span = #written; out.expect_after(span?, #earlier) });
    }
    let (span, written) = (link.span(), caught(written));
    let name = if let Content::Table(..) = link.content {
        names::model_link(link.format(), link.id)
    } else {
        link.name().into()
    };
    quote!(#span = rt::Context::within(#written, #name)?;)
}

/// Writes `value` where it belongs. It gives the `Result` of a span.
fn placed(link: Link<'_>, scope: &Scope<'_>) -> TokenStream {
    let name = link.name();
    let table_parts =
        |table: &Table| (link.to(table.section).path(), stride(&table.held, scope), each(&table.held, scope));
    let content = match &link.content {
        Content::Table(table, _) => {
            let (section, stride, each) = table_parts(table);
            return quote!(out.table(#section, #stride, value, #each));
        }
        Content::Range { table, .. } => {
            let (section, stride, each) = table_parts(table);
            return quote!(out.range(#section, #stride, value, (&this.kept, #name), #each));
        }
        Content::Pool(pool) => {
            let (section, each) = (link.to(pool.section).path(), each(&pool.held, scope));
            return quote!(out.pool(#section, value, #each));
        }
        Content::Pooled(pool) => {
            let (file, records, is_last) =
                (scope.file(), link.to(pool.link).model_ident(), is_last(&pool.is_last, scope));
            return quote!(out.pooled(&#file.#records, *value, #is_last));
        }
        content => self::content(link, content, scope),
    };
    let content = match &link.computed {
        Some(computed) => super::computed::write(link, computed, scope, content),
        None => content,
    };
    let content = link.trim.as_ref().map_or(content.clone(), |plan| {
        let trim = trim(&plan.trim);
        let size = option(plan.stated_size().map(|size| scope.expr(size)));
        quote!(out.trimmed(&#trim, #size, (&this.kept, #name), |out| #content))
    });
    let content =
        link.big_endian.map_or(content.clone(), |big_endian| quote!(out.in_order(#big_endian, |out| #content)));
    match (link.piece.as_ref().zip(link.section), &link.start) {
        (Some((piece, section)), _) => {
            let method = if piece.is_shared { quote!(shared_piece) } else { quote!(piece) };
            let (section, rule) = (link.to(section).path(), scope.piece_rule(piece));
            quote!(out.#method(#section, #rule, |out| #content))
        }
        (None, Start::Field(field)) => {
            let offset = scope.file_offset(link.to(*field));
            quote!(out.at(#offset, |out| #content))
        }
        (None, _) => quote!(out.inline(|out| #content)),
    }
}

/// The size of a record of a table, which depends only on the root.
fn stride(held: &Held, scope: &Scope<'_>) -> TokenStream {
    let stride = scope.record.to(held.record).plan().stride.as_ref().expect("the records of a table have one size");
    scope.size(stride).into_token_stream()
}

/// The closure that writes one record of a list.
fn each(held: &Held, scope: &Scope<'_>) -> TokenStream {
    if scope.record.to(held.record).declared().passes_on() {
        return scope.write_each_in_turn(held);
    }
    let write = scope.write_record(held, quote!(record), quote!(position));
    let position = binding("position", &write);
    quote!(|record, #position, out| #write)
}

/// The closure that tells the last element of a list.
pub fn is_last(formula: &Formula, scope: &Scope<'_>) -> TokenStream {
    let (inner, item) = scope.bind();
    let is_last = inner.expr(&formula.expr).into_token_stream();
    let item = binding(item, &is_last);
    let is_last = crate::tokens::ok(is_last);
    quote!(|#item| #is_last)
}

/// Writes `value` at the cursor. It gives the `Result` of the number of its elements.
fn content(link: Link<'_>, content: &Content, scope: &Scope<'_>) -> TokenStream {
    let name = link.name();
    match content {
        Content::Bytes(_) => quote!(out.bytes(value)),
        Content::Packed(..) => quote!(out.bytes(value.stored())),
        Content::Padding(len) => {
            let len = scope.expr(len);
            quote!(out.padding(#len, this.kept.bytes(#name)))
        }
        Content::Text(end, own) => {
            let encoding = option(own.map(encoding));
            let is_terminated = matches!(end, TextEnd::Zero);
            quote!(out.text(value, #encoding, #is_terminated))
        }
        Content::One(Item::Record(held)) | Content::Within(_, held) => {
            let write = scope.write_record(held, quote!(value), quote!(0));
            quote!(#write.map(|()| 1))
        }
        Content::One(item) => items(item, quote!(&[*value]), scope),
        Content::List(item, _) => items(item, quote!(value), scope),
        Content::Owned { index, table, .. } => {
            let (ty, (bits, _)) = (plain_type(index), scope.width(index));
            let (section, each) = (link.to(table.section).path(), each(&table.held, scope));
            quote!(out.owned::<#ty, _>(#section, #bits, value, this.kept.dangling(#name), #each))
        }
        Content::Union(_, cases) => {
            let union = link.union();
            let arms = cases.iter().map(|case| {
                let (variant, name) = (variant(case), &case.name);
                let write = caught(self::content(link, &case.content, scope));
                quote!(#union::#variant(value) => #write.within(#name),)
            });
            let raw = link.has_raw_case().then(|| quote!(#union::Other(bytes) => out.bytes(bytes),));
            quote!(match value { #(#arms)* #raw })
        }
        Content::Table(..) | Content::Range { .. } | Content::Pool(_) | Content::Pooled(_) => {
            unreachable!("these place their own records")
        }
    }
}

fn items(item: &Item, values: TokenStream, scope: &Scope<'_>) -> TokenStream {
    match item {
        Item::Number(_) | Item::Array(..) => quote!(out.values(#values)),
        Item::Narrow(_, bits) => {
            let bits = scope.expr(bits);
            quote!(out.ints(#values, #bits))
        }
        Item::Record(held) => {
            let each = each(held, scope);
            let needs_bytes = scope.record.to(held.record).may_be_empty && held.sparse.is_none();
            if needs_bytes { quote!(out.each_filled(#values, #each)) } else { quote!(out.each(#values, #each)) }
        }
    }
}
