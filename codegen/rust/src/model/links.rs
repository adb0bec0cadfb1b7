//! Writing a link, and checking that a reader will find it as it was written.

use layoutc_spec::{Element, Formula, Needs, Position, Role, Shape};
use proc_macro2::TokenStream;
use quote::quote;

use crate::{
    expr::{Code, Scope, all, guarded},
    item::{Link, Record},
    tokens::{caught, codec, encoding, int, option},
    unions::variant,
};

/// Writes a link and sets its span. Its owned value is `value`.
pub fn write(link: Link<'_>, scope: &Scope<'_>) -> TokenStream {
    let (member, span, name) = (link.model_ident(), link.span(), link.model_ident().to_string());
    let name = if link.is_table() { &name } else { &link.name };
    let placed = placed(link, scope);
    let nothing = if link.position == Position::Inline {
        quote!(out.inline(|_| Ok(())))
    } else {
        quote!(Ok(rt::Span::default()))
    };
    let written = match link.absent() {
        Some(_) => quote!(match &this.#member { Some(value) => #placed, None => #nothing }),
        None if link.element == Element::Padding => placed,
        None => quote!({ let value = &this.#member; #placed }),
    };
    let written = match &link.when {
        Some(when) => {
            let (present, text, ty, default) =
                (scope.formula(when), &when.text, link.model_type(), link.default_value());
            let is_default = match link.element {
                Element::Padding => quote!(true),
                _ => quote!(this.#member == ::core::convert::identity::<#ty>(#default)),
            };
            quote!(if #present { #written } else { rt::Writer::expect_absent(#is_default, #text).and(#nothing) })
        }
        None => written,
    };
    let written = caught(written);
    let trailer = scope.trailer_size(link).map(|size| {
        let (span, section) = (link.trailer_span(), option(link.section()));
        quote!(#span = out.set_aside(#section, #size)?;)
    });
    quote!(#span = rt::Context::within(#written, #name)?; #trailer)
}

fn placed(link: Link<'_>, scope: &Scope<'_>) -> TokenStream {
    let section = link.section();
    if let Some(record) = link.target() {
        let each = each(record);
        match (&link.position, &link.shape) {
            _ if link.is_table() => return quote!(out.pieces(#section, value, #each).map(|()| out.section(#section))),
            (Position::Pool, _) => return quote!(out.pool(#section, value, #each).map(|()| out.section(#section))),
            (Position::Range(_), _) => {
                let stride = scope.size(record);
                return quote!(out.range(#section, #stride, value, #each));
            }
            (_, Shape::Pooled(pool)) => {
                let pool = link.to(*pool);
                let (records, is_last) = (pool.model_ident(), is_last(pool, scope));
                return quote!(out.pooled(#section, &file.#records, *value, #is_last));
            }
            _ => {}
        }
    }
    let (content, placing) = (content(link, scope), scope.placing(link));
    match section {
        Some(section) => quote!(out.piece(#section, #placing, |out| #content)),
        None => quote!(out.inline(|out| #content)),
    }
}

fn each(record: Record<'_>) -> TokenStream {
    let module = record.module();
    quote!(|record, out| #module::write(record, file, out))
}

/// The closure that tells the last record of a list.
fn is_last(link: Link<'_>, scope: &Scope<'_>) -> Option<TokenStream> {
    let Shape::Until(last) = &link.shape else { return None };
    let (inner, item) = scope.bind();
    let last = inner.formula(last);
    Some(quote!(|#item| Ok(#last)))
}

/// Writes `value` at the cursor.
fn content(link: Link<'_>, scope: &Scope<'_>) -> TokenStream {
    let (name, bits) = (&link.name, scope.bits(link));
    if let Some(record) = link.target() {
        let (module, each) = (record.module(), each(record));
        return match (link.owns.and_then(|table| link.to(table).section()), link.plain_type()) {
            (Some(table), Some(index)) => {
                quote!(out.owned::<#index, _>(#table, #bits, value, this.kept.dangling(#name), #each))
            }
            _ if link.is_many() => quote!(out.each(value, #each)),
            _ => quote!(#module::write(value, file, out)),
        };
    }
    match &link.element {
        Element::Narrow(..) if link.is_many() => quote!(out.ints(value, #bits)),
        Element::Narrow(..) => quote!(out.ints(&[*value], #bits)),
        Element::Bytes if link.packing.is_some() => quote!(out.bytes(value.stored())),
        Element::Bytes => quote!(out.bytes(value)),
        Element::Padding => {
            let len = link.padding().map(|len| scope.formula(len));
            quote!(out.padding(#len, this.kept.bytes(#name)))
        }
        Element::Text(own) => {
            let (own, terminated) = (option(own.map(encoding)), link.shape == Shape::One);
            quote!(out.text(value, #own, #terminated))
        }
        Element::Union(cases) => {
            let union = link.union();
            let arms = cases.iter().map(|case| {
                let (name, variant) = (&case.name, variant(case));
                match link.case_record(case).map(Record::module) {
                    Some(module) => {
                        quote!(#union::#variant(record) => #module::write(record, file, out).within(#name),)
                    }
                    None => quote!(#union::#variant(value) => out.value(*value),),
                }
            });
            let other = link.is_sized().then(|| quote!(#union::Other(bytes) => out.bytes(bytes),));
            quote!(match value { #(#arms)* #other })
        }
        _ if link.is_many() => quote!(out.values(value)),
        _ => quote!(out.value(*value)),
    }
}

impl Link<'_> {
    /// Its count or its size as written, whichever its shape has.
    pub fn length(self, scope: &Scope<'_>) -> TokenStream {
        let (name, member, span) = (&self.name, self.model_ident(), self.span());
        match (self.target(), &self.shape) {
            _ if matches!(self.position, Position::Range(_)) => {
                quote!(out.range_count(this.#member.len(), &this.kept, #name)?)
            }
            (_, Shape::Size(_)) => quote!(#span.size),
            (Some(record), _) if self.is_table() => {
                let stride = scope.size(record);
                quote!(#span.count(#stride))
            }
            _ if self.owns.is_some() => {
                let bits = scope.bits(self);
                quote!(#span.count((#bits) as usize / 8))
            }
            _ if !self.is_many() => quote!(#span.size),
            _ if self.absent().is_some() => quote!(rt::math::wide(this.#member.as_ref().map_or(0, Vec::len))),
            _ => quote!(rt::math::wide(this.#member.len())),
        }
    }
}

/// Checks, once the fields are worked out, what they say about a link.
pub fn check(link: Link<'_>, scope: &Scope<'_>) -> TokenStream {
    let (name, member) = (&link.name, link.model_ident());
    let checks = [position(link, scope), length(link, scope)].into_iter().flatten();
    let of_value: Vec<_> =
        [ending(link, scope), case(link, scope), packing(link, scope)].into_iter().flatten().collect();
    let of_value = match link.absent() {
        _ if of_value.is_empty() => quote!(),
        Some(_) => quote!(if let Some(value) = &this.#member { #(#of_value.within(#name)?;)* }),
        None => quote!(let value = &this.#member; #(#of_value.within(#name)?;)*),
    };
    guarded(scope.has(link), quote!(#(#checks.within(#name)?;)* #of_value))
}

fn can_evaluate(link: Link<'_>, formula: &Formula) -> bool {
    formula.expr.needs(link.format, link.id.record) <= Needs::Written
}

fn position(link: Link<'_>, scope: &Scope<'_>) -> Option<TokenStream> {
    let span = link.span();
    let (found, expected) = match link.position {
        Position::After(earlier) => {
            let earlier = link.to(earlier).span();
            (quote!(#span.start), quote!(#earlier.end()))
        }
        Position::At { field, .. } | Position::Range(field) if !is_always_derived(link.to(field)) => {
            (link.offset(), scope.own(link.to(field)).0)
        }
        _ => return None,
    };
    Some(quote!(out.expect_at(#span.size, #found, #expected)))
}

fn is_always_derived(field: crate::item::Field<'_>) -> bool {
    field.role == Role::Derived && field.when.is_none()
}

fn length(link: Link<'_>, scope: &Scope<'_>) -> Option<TokenStream> {
    if link.length_field().is_some_and(|field| is_always_derived(link.to(field))) || link.element == Element::Padding {
        return None;
    }
    let (expected, text) = match &link.shape {
        Shape::Count(length) | Shape::Size(length) if can_evaluate(link, length) => {
            (scope.attempt(length), &length.text[..])
        }
        Shape::One if link.owns.is_some() => {
            let one = int(1);
            (quote!(Ok(#one)), "1")
        }
        _ => return None,
    };
    let unit = if link.is_many() && !link.is_sized() { "elements" } else { "bytes" };
    let found = link.length(scope);
    Some(quote!(rt::Writer::expect_length(#unit, #found, #expected, #text)))
}

fn ending(link: Link<'_>, scope: &Scope<'_>) -> Option<TokenStream> {
    let Shape::Until(Formula { text, .. }) = &link.shape else { return None };
    let is_last = is_last(link, scope).filter(|_| link.position != Position::Pool)?;
    Some(quote!(rt::Writer::expect_until(value, #text, #is_last)))
}

fn case(link: Link<'_>, scope: &Scope<'_>) -> Option<TokenStream> {
    let (cases, union) = (link.cases(), link.union());
    if cases.is_empty() || !cases.iter().flat_map(|case| &case.when).all(|when| can_evaluate(link, when)) {
        return None;
    }
    let applies = |index: usize| scope.condition(&cases[index].when).unwrap_or(Code::atom(quote!(true)));
    let arms = cases.iter().enumerate().map(|(index, case)| {
        // In a sized union an earlier case may apply and still not fit.
        let earlier = (0..index).filter(|_| !link.is_sized()).map(|earlier| applies(earlier).not());
        let (name, variant, picked) = (&case.name, variant(case), all(earlier.chain([applies(index)])));
        quote!(#union::#variant(_) => rt::Writer::expect_case(#picked, #name),)
    });
    let other = link.is_sized().then(|| quote!(#union::Other(_) => Ok(()),));
    Some(quote!(rt::math::attempt(|| match value { #(#arms)* #other })))
}

fn packing(link: Link<'_>, scope: &Scope<'_>) -> Option<TokenStream> {
    let expected = scope.choice(&link.packing.as_ref()?.codec, codec);
    Some(quote!(rt::Writer::expect_codec(value.codec(), #expected)))
}
