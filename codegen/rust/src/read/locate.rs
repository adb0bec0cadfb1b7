//! Finding the window of exactly a link's bytes.

use layoutc_spec::{Base, Element, Formula, Position, Shape};
use proc_macro2::TokenStream;
use quote::quote;

use crate::{
    expr::{Binding, Scope, Side},
    item::{Link, Record},
    tokens::{caught, encoding, int},
};

/// `size`, of a record's fields, and `extent`, of those and its inline links.
pub fn extent(record: Record<'_>) -> TokenStream {
    let (view, size) = (record.view(), Scope::new(record, Side::View).size(record));
    let extent = last_inline(record, record.links.len()).map_or(quote!(size(place)), |last| {
        let (locate, scope) = (last.locator(), Scope::of(record, Side::View, quote!(#view(place))));
        let trailer = scope.trailer_size(last).map(|size| size.under(Binding::Sum)).into_iter();
        quote!(place.reach(#locate(#view(place))?) #(+ #trailer)*)
    });
    let inline = record.inline();
    quote! {
        #[inline(always)]
        pub fn size(place: rt::Place<'_>) -> usize {
            let this = #view(place);
            #size
        }

        #inline
        pub fn extent(place: rt::Place<'_>) -> rt::Result<usize> {
            place.take(size(place) as i64)?;
            Ok(#extent)
        }
    }
}

fn last_inline(record: Record<'_>, before: usize) -> Option<Link<'_>> {
    record.links().filter(|link| link.id.index < before).rfind(|link| link.position == Position::Inline)
}

/// The function that gives a link's window, which is empty if the link is absent.
pub fn locator(link: Link<'_>) -> TokenStream {
    let scope = Scope::new(link.owner(), Side::View);
    let (name, locate, view) = (&link.name, link.locator(), link.owner().view());
    let locate_earlier = |earlier: Link<'_>| {
        let locate = earlier.locator();
        quote!(#locate(this)?)
    };
    let start = match link.position {
        Position::Pool => return quote!(),
        Position::Inline => match last_inline(link.owner(), link.id.index) {
            Some(earlier) => {
                let (place, trailer) = (locate_earlier(earlier), scope.trailer_size(earlier).into_iter());
                quote!(this.0.after(#place)#(.skip(#trailer))*)
            }
            None => quote!(this.0.skip(size(this.0))),
        },
        Position::After(earlier) => {
            let earlier = locate_earlier(link.to(earlier));
            quote!(this.0.jump(0, rt::math::wide(#earlier.end())))
        }
        Position::At { field, base, .. } => {
            let base = match base {
                Base::File => int(0),
                Base::Record => quote!(rt::math::wide(this.0.offset())),
                Base::Section(section) => {
                    link.format[section].start.map_or(int(0), |start| scope.own(link.to(start)).0)
                }
            };
            let offset = scope.own(link.to(field));
            quote!(this.0.jump(#base, #offset))
        }
        Position::Range(_) => quote!(this.0),
    };
    let start = match link.element {
        Element::Text(Some(own)) => {
            let own = encoding(own);
            quote!(#start.with_encoding(#own))
        }
        _ => start,
    };
    let absent = scope.has(link).map(|present| {
        let absent = present.not();
        let nowhere = if link.position == Position::Inline { quote!(start) } else { quote!(this.0.root()) };
        quote!(if #absent { return Ok(#nowhere.none()); })
    });
    let spot =
        link.id.blamed_field(link.format).map_or(quote!(this.0.spot(#name, 0)), |field| scope.spot(link.to(field)));
    let window = caught(window(link, &scope));
    let inline = link.owner().inline();
    quote! {
        #inline
        pub fn #locate(this: #view<'_>) -> rt::Result<rt::Place<'_>> {
            let start = #start;
            #absent
            #spot.blame(#name, #window)
        }
    }
}

/// Narrows `start` to the link's bytes.
fn window(link: Link<'_>, scope: &Scope<'_>) -> TokenStream {
    if let (Position::Range(first), Shape::Count(count), Some(table)) = (&link.position, &link.shape, link.owns) {
        let (table, first, count) =
            (link.to(table).table_of(quote!(start)), scope.own(link.to(*first)), scope.formula(count));
        return quote!(Ok(#table.range(#first, #count).place()));
    }
    match &link.shape {
        _ if let Some(len) = link.padding().map(|len| scope.formula(len)) => quote!(start.padding(#len)),
        Shape::One => counted(link, scope, None),
        Shape::Count(count) => counted(link, scope, Some(scope.formula(count).0)),
        Shape::Size(size) => {
            let size = scope.formula(size);
            filled(link, scope, quote!(start.take(#size)))
        }
        Shape::Rest => filled(link, scope, quote!(Ok(start))),
        Shape::Until(last) => until(link, scope, last),
        Shape::Pooled(pool) => match &link.format[*pool].shape {
            Shape::Until(last) => until(link, scope, last),
            _ => unreachable!("a pool's lists have an end"),
        },
    }
}

fn counted(link: Link<'_>, scope: &Scope<'_>, count: Option<TokenStream>) -> TokenStream {
    let is_one = count.is_none();
    let count = count.unwrap_or(int(1));
    match &link.element {
        Element::Scalar(_) | Element::Array(..) => {
            let stride = int(link.element.plain_size().unwrap_or(0));
            quote!(start.array(#count, #stride))
        }
        Element::Narrow(ty, _) => {
            let (bits, largest) = (scope.bits(link), int(ty.size()));
            quote!(start.ints(#count, #bits, #largest))
        }
        Element::Text(_) if is_one => quote!(start.text()),
        Element::Bytes | Element::Padding | Element::Text(_) => quote!(start.take(#count)),
        Element::Union(_) => crate::unions::window(link),
        Element::Record(id) => {
            let module = link.to(*id).module();
            match id.is_uniform(link.format) {
                _ if is_one => quote!(start.one(#module::extent)),
                true => quote!(start.array(#count, #module::size(start))),
                false => quote!(start.repeat(#count, #module::extent)),
            }
        }
    }
}

/// Checks that elements fill `window`, which is a `Result`.
fn filled(link: Link<'_>, scope: &Scope<'_>, window: TokenStream) -> TokenStream {
    let check = match &link.element {
        Element::Scalar(_) | Element::Array(..) => {
            let stride = int(link.element.plain_size().unwrap_or(0));
            quote!(whole(#stride))
        }
        Element::Narrow(ty, _) => {
            let (bits, largest) = (scope.bits(link), int(ty.size()));
            quote!(whole_ints(#bits, #largest))
        }
        Element::Record(id) => {
            let module = link.to(*id).module();
            if id.is_uniform(link.format) { quote!(whole(#module::size(start))) } else { quote!(fill(#module::extent)) }
        }
        _ => return window,
    };
    if link.shape == Shape::Rest { quote!(start.#check) } else { quote!(#window?.#check) }
}

fn until(link: Link<'_>, scope: &Scope<'_>, last: &Formula) -> TokenStream {
    let record = link.target().expect("only records end a list");
    let (inner, item) = scope.bind();
    let (module, view, last) = (record.module(), record.view(), inner.formula(last));
    quote! {
        start.until(#[inline(always)] |place| #module::extent(place), |place| {
            let #item = #view(place);
            Ok(#last)
        })
    }
}

impl Link<'_> {
    /// This table of the root as a list, from any `place` in the file.
    pub fn table_of(self, place: TokenStream) -> TokenStream {
        let name = self.ident();
        let or_empty = self.is_optional().then(|| quote!(.unwrap_or_default()));
        quote!(View(#place.root()).#name()#or_empty)
    }
}
