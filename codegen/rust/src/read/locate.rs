//! The functions of one link: those that find its window, pick its case and view what it holds.

use layoutc_spec::plan::{CasePlan, Content, Start};
use proc_macro2::TokenStream;
use quote::quote;

use crate::expr::{Code, Scope, Side, all};
use crate::item::Link;
use crate::tokens::{binding, caught, size};
use crate::unions::variant;

pub fn functions(link: Link<'_>, inline: &TokenStream) -> TokenStream {
    let scope = Scope::new(link.owner(), Side::View);
    if matches!(link.content, Content::Pool(_)) {
        return link.is_optional().then(|| getter(link, &scope)).into_iter().collect();
    }
    let optional = (link.is_optional() && link.has_getter()).then(|| getter(link, &scope));
    [Some(finder(link, &scope, inline)), locator(link, &scope), picker(link, &scope), optional]
        .into_iter()
        .flatten()
        .collect()
}

/// `window`, in the link's byte order.
fn ordered(link: Link<'_>, window: TokenStream) -> TokenStream {
    let order = link.big_endian.into_iter();
    quote!(#window #(.with_big_endian(#order))*)
}

/// `find_LINK` works out a link's window, or why it has none.
fn finder(link: Link<'_>, scope: &Scope<'_>, inline: &TokenStream) -> TokenStream {
    let name = link.name();
    let found = scope.find(link, &link.content);
    let (turn, found) = match &link.start {
        Start::Inline { offset, .. } => {
            let offset = scope.offset(*offset);
            (Some(quote!(this.window.skip(#offset))), found)
        }
        Start::Field(field) => {
            let field = link.to(*field);
            let (offset, len) = (scope.offset(field.offset), crate::tokens::int(field.declared().size));
            (Some(quote!(this.window.part(#offset, #len))), quote!(start.filled_by(#found?)))
        }
        Start::After(earlier) => {
            let earlier = link.to(*earlier);
            let find = earlier.function("find");
            let earlier =
                if let Start::Inline { .. } = earlier.start { scope.window(earlier) } else { quote!(#find(this)?) };
            (Some(quote!(this.window.jump(0, #earlier.end() as i64))), found)
        }
        Start::At(base, offset) => {
            let (base, offset) = (scope.expr(base), scope.expr(offset));
            let start = ordered(link, quote!(this.window.jump(#base, #offset)));
            (None, quote!({ let start = #start; #found }))
        }
        Start::Part => (None, found),
    };
    let is_outside = !matches!(link.start, Start::Inline { .. } | Start::Field(_));
    let has_record =
        (is_outside && link.owner().may_be_absent).then(|| Code::atom(quote!(this.window.is_absent())).not());
    let absent = all(has_record.into_iter().chain(scope.has(link))).map(|present| {
        let absent = present.not();
        let window = if turn.is_some() { quote!(start.absent()) } else { quote!(this.window.nowhere()) };
        quote!(if #absent { return Ok(#window); })
    });
    let turn = turn.map(|turn| ordered(link, turn)).map(|turn| quote!(let start = #turn;));
    let place = if turn.is_some() { quote!(start) } else { quote!(this.window) };
    let spot = link.blamed.map_or(quote!(#place.spot(#name, 0)), |field| scope.spot(link.to(field)));
    let (find, view, found) = (link.function("find"), link.owner().view(), caught(found));
    quote! {
        #inline
        pub fn #find(this: #view<'_>) -> rt::Result<rt::Window<'_>> {
            #turn
            #absent
            #spot.blame(#name, #found)
        }
    }
}

/// `locate_LINK` gives the window of an inline link of a record that has been measured.
fn locator(link: Link<'_>, scope: &Scope<'_>) -> Option<TokenStream> {
    let Start::Inline { offset, anchor, .. } = link.start else { return None };
    let (start, anchor) = (scope.offset(offset), size(anchor));
    let window = ordered(link, quote!(this.window.between(#start, this.anchors.get(#anchor, 0))));
    let window = crate::expr::if_else(scope.has(link), Code::atom(window), quote!(this.window.skip(#start).absent()));
    let (locate, view) = (link.function("locate"), link.owner().view());
    Some(quote! {
        #[inline(always)]
        pub fn #locate(this: #view<'_>) -> rt::Window<'_> {
            #window
        }
    })
}

/// `get_LINK` gives what an optional link holds, which is empty or zero if it is absent.
fn getter(link: Link<'_>, scope: &Scope<'_>) -> TokenStream {
    let (get, view, ty) = (link.function("get"), link.owner().view(), link.view_type(&link.content));
    let value = scope.view(link, &link.content, scope.window(link));
    quote! {
        #[inline]
        pub fn #get<'a>(this: #view<'a>) -> #ty {
            #value
        }
    }
}

/// `pick_LINK` gives the position of the case that a union holds, and `view_LINK` that case.
fn picker(link: Link<'_>, scope: &Scope<'_>) -> Option<TokenStream> {
    let Content::Union(own_size, cases) = &link.content else { return None };
    let fills = |case: &CasePlan| match &case.content {
        Content::One(item) if let Some(len) = item.fixed_size() => {
            Code::atom(quote!(start.len())).equals(&Code::atom(size(len)))
        }
        content => {
            let found = caught(scope.find(link, content));
            Code::atom(quote!(start.is_filled_by(#found)))
        }
    };
    let tests = cases
        .iter()
        .map(|case| all(scope.condition(&case.when).into_iter().chain(own_size.as_ref().map(|_| fills(case)))));
    let body = first_that_holds(tests);
    let union = link.union_view();
    let arms = cases.iter().enumerate().map(|(index, case)| {
        let (index, variant, value) = (size(index), variant(case), scope.view(link, &case.content, quote!(window)));
        quote!(Ok(Some(#index)) => #union::#variant(#value),)
    });
    let otherwise = if own_size.is_some() { quote!(#union::Other(window.bytes())) } else { quote!(#union::default()) };
    let (pick, view_case) = (link.function("pick"), link.function("view"));
    let (view, ty) = (link.owner().view(), link.union_view_type());
    let (this, start) = (binding("this", &body), binding("start", &body));
    let inline = if cases.len() <= 32 { quote!(#[inline(always)]) } else { quote!(#[inline]) };
    Some(quote! {
        #inline
        pub fn #pick(#this: #view<'_>, #start: rt::Window<'_>) -> rt::Result<Option<usize>> {
            #body
        }

        #inline
        pub fn #view_case<'a>(this: #view<'a>, window: rt::Window<'a>) -> #ty {
            match #pick(this, window) { #(#arms)* _ => #otherwise }
        }
    })
}

/// The body of a function that gives the position of the first test that holds. One that is not there always does.
pub fn first_that_holds(tests: impl Iterator<Item = Option<Code>>) -> TokenStream {
    let mut body = TokenStream::new();
    for (index, test) in tests.enumerate() {
        let index = size(index);
        let Some(test) = test else { return quote!(#body Ok(Some(#index))) };
        body.extend(quote!(if #test { return Ok(Some(#index)); }));
    }
    quote!(#body Ok(None))
}
