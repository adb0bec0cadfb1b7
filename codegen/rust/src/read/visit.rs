//! The walk that validates a record and everything that it leads to.

use layoutc_spec::{Element, Position, Shape};
use proc_macro2::TokenStream;
use quote::{ToTokens, quote};

use super::rules;
use crate::{
    expr::{Binding, Code, Scope, Side, guarded},
    item::{Field, Link, Record},
    tokens::{caught, int, level, option},
};

pub fn visit(record: Record<'_>) -> TokenStream {
    let scope = Scope::new(record, Side::View);
    let (view, requirements) = (record.view(), rules::requirements(record, &scope));
    let findings = guarded(Some(Code::atom(quote!(walk.reports()))), rules::findings(record, &scope));
    let sections = record.is_root().then(|| crate::root::note_sections(record, &scope));
    let links = scope.in_order(record, |link| {
        let (link, trailer) = (guarded(scope.has(link), self::link(link, &scope)), trailer(link, &scope));
        quote!(#link #trailer)
    });
    let checksums = record.fields().map(|field| checksums(field, &scope));
    let inline = record.inline();
    quote! {
        #inline
        pub fn visit<'a, const SURVEY: bool>(this: #view<'a>, walk: &mut rt::Walk<'a, SURVEY>) -> rt::Result<()> {
            #requirements
            #(#checksums)*
            #findings
            #sections
            #links
            Ok(())
        }
    }
}

/// Counts the bytes that a field's checksums cover, before anything reads them.
fn checksums(field: Field<'_>, scope: &Scope<'_>) -> TokenStream {
    let count = field.get().checksums().map(|(from, to)| {
        let [from, to] = [from, to].map(|offset| scope.expr(offset).under(Binding::If));
        let (covered, name, spot) = (caught(quote!(Ok(#from..#to))), &field.name, scope.spot(field));
        quote!(#spot.blame(#name, walk.checksum(#covered))?;)
    });
    guarded(scope.condition(&field.when), count.collect())
}

/// The fields behind a link of the root are a piece of that link's section. Other records are measured whole.
fn trailer(link: Link<'_>, scope: &Scope<'_>) -> Option<TokenStream> {
    let (section, size, first) = (link.section()?, scope.trailer_size(link)?, link.trailer().next()?);
    let (locate, name, spot, size) = (link.locator(), &first.name, scope.spot(first), size.receiver());
    Some(quote! {
        let fields = #spot.blame(#name, this.0.after(#locate(this)?).take(#size as i64))?;
        walk.piece(#section, fields, rt::Placing::NEXT)?;
    })
}

/// A record's visit as a callback. A function item would be called through a shim that is not inlined.
fn visitor(record: Record<'_>) -> TokenStream {
    let module = record.module();
    quote!(#[inline(always)] |record, walk| #module::visit(record, walk))
}

fn table(section: impl ToTokens, record: Record<'_>) -> TokenStream {
    let module = record.module();
    quote!(rt::Table { section: #section, file: this.0, stride: #module::size(this.0) })
}

fn in_survey(statements: TokenStream) -> TokenStream {
    guarded(Some(Code::atom(quote!(SURVEY))), statements)
}

/// Whether a visit can refuse a record that has been located. If not, only a survey has to make it.
fn can_refuse(record: Record<'_>) -> bool {
    let is_elsewhere = |link: Link<'_>| link.section.is_some();
    !record.refusals.is_empty()
        || record.fields.iter().any(|field| field.required || field.is_checksum())
        || record.links().any(|link| is_elsewhere(link) || can_refuse_content(link))
}

fn can_refuse_content(link: Link<'_>) -> bool {
    let case = |case: &layoutc_spec::Case| {
        case.when.as_ref().is_some_and(|when| when.expr.can_fail(link.format))
            || matches!(case.element, Element::Record(id) if can_refuse(link.to(id)))
    };
    link.target().is_some_and(can_refuse) || link.cases().iter().any(case)
}

fn link(link: Link<'_>, scope: &Scope<'_>) -> TokenStream {
    let (name, locate, section) = (&link.name, link.locator(), link.section());
    let within = |body: TokenStream| quote!(walk.within(#name, |walk| #body)?;);
    if let Some(record) = link.target() {
        let (module, view, level) = (record.module(), record.view(), level(link.rating.level));
        let (visit, table) = (visitor(record), table(section.as_ref(), record));
        match (&link.position, &link.shape) {
            _ if link.is_table() => return within(quote!(walk.unowned(#table, #visit))),
            (Position::Pool, _) => {
                let is_valid =
                    quote!(|place| #module::visit(#view(place), &mut rt::Walk::validate(place.root())).is_ok());
                return within(quote!(walk.pool(#section, #module::extent, #is_valid, #visit)));
            }
            (Position::Range(first), Shape::Count(count)) => {
                let first = link.to(*first);
                let (spot, first, count) = (scope.spot(first), scope.own(first), scope.formula(count));
                return within(quote!(walk.range(#table, #level, #spot.offset, (#first, #count), #visit)));
            }
            (_, Shape::Pooled(_)) => {
                let visit = within(match can_refuse(record) {
                    true => quote!(walk.pooled(#section, place, #module::extent, #visit)),
                    false => quote!(walk.pooled_leaves(#section, place, #module::extent)),
                });
                return quote!(let place = #locate(this)?; #visit);
            }
            _ => {}
        }
    }
    let piece = section.map(|section| {
        let placing = scope.placing(link);
        let piece = caught(quote!(walk.piece(#section, place, #placing)));
        quote!(rt::Context::within(#piece, #name)?;)
    });
    let content = content(link, scope).map(within).unwrap_or_default();
    let padding = link.padding().map(|len| {
        let (level, len) = (level(link.rating.level), scope.attempt(len));
        quote!(walk.padding(#name, #level, place, #len);)
    });
    let content = quote!(#content #padding);
    let is_needed = link.owns.is_some() || can_refuse_content(link);
    match piece {
        None if content.is_empty() => content,
        None if !is_needed => in_survey(quote!(let place = #locate(this)?; #content)),
        _ => {
            let content = if is_needed { content } else { in_survey(content) };
            quote!(let place = #locate(this)?; #piece #content)
        }
    }
}

/// Visits what is in the link's window, `place`.
fn content(link: Link<'_>, scope: &Scope<'_>) -> Option<TokenStream> {
    let (level, bits) = (level(link.rating.level), scope.bits(link));
    if let Some(record) = link.target() {
        let (module, visit) = (record.module(), visitor(record));
        let records = link.view_of(scope, quote!(this), quote!(place));
        return Some(match (link.owns.and_then(|table| link.to(table).section()), link.plain_type()) {
            (Some(section), Some(index)) => {
                let table = table(section, record);
                quote!(walk.owned(#table, #level, rt::Ints::<#index>::new(place, #bits), #visit))
            }
            _ if link.is_many() => quote!(walk.each(#records, #visit)),
            _ => quote!(#module::visit(#records, walk)),
        });
    }
    if let Some(index) = link.index {
        let table = link.to(index.table);
        let (none, name, list, ty) =
            (option(index.none.map(int)), &table.name, table.table_of(quote!(this.0)), link.plain_type());
        let stride = link.element.plain_size().map_or(quote!(rt::Ints::<#ty>::new(place, #bits).stride()), int);
        let check = quote!({
            let index = rt::math::wide(place.uint(0, place.len() as i64 * 8) as #ty);
            walk.index(place.spot("", 0), #level, index, #none, #name, #list.len());
            Ok(())
        });
        let each = quote!(walk.each(rt::List::<rt::Place<'_>>::new(place, #stride), |place, walk| #check));
        return Some(if link.is_many() { each } else { check });
    }
    let (union, pick) = (link.union_view(), link.picker());
    let arms = link.cases().iter().filter_map(|case| {
        let Element::Record(id) = case.element else { return None };
        let (name, variant, module) = (&case.name, crate::unions::variant(case), link.to(id).module());
        Some(quote!(#union::#variant(record) => walk.within(#name, |walk| #module::visit(record, walk)),))
    });
    (!link.cases().is_empty()).then(|| quote!(match #pick(this, place)? { #(#arms)* _ => Ok(()) }))
}
