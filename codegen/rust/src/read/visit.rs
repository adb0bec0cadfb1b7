//! The walk that validates a record and everything that it leads to.

use layoutc_spec::plan::{Content, Held, Item, Pool, Start, Table, Walks};
use layoutc_spec::{LinkId, SectionId};
use proc_macro2::TokenStream;
use quote::quote;

use super::rules;
use crate::expr::{Code, Precedence, Scope, Side, guarded};
use crate::item::{Link, Record};
use crate::tokens::{attempted, binding, caught, int, level, size};

pub fn visit(record: Record<'_>, inline: &TokenStream) -> TokenStream {
    let scope = Scope::new(record, Side::View);
    let guards = rules::guards(&record.guards, &scope);
    let checksums = record.checksums.iter().map(|(id, from, to)| {
        let field = record.to(*id);
        let [from, to] = [from, to].map(|offset| scope.expr(offset).under(Precedence::If));
        let (spot, name, covered) = (scope.spot(field), field.name(), attempted(quote!(#from..#to)));
        guarded(scope.condition(&field.present), quote!(#spot.blame(#name, walk.checksum(#covered))?;))
    });
    let findings = guarded(Some(Code::atom(quote!(walk.reports()))), rules::findings(&scope));
    let pins = record.pins.iter().map(|(id, base, size)| {
        let size = scope.expr(size);
        let (base, offset) = (scope.expr(base), scope.field(record.to(*id)));
        quote!(walk.pin(#base, #offset, #size);)
    });
    let sections = record.is_root().then(|| sections(&scope));
    let links = scope.in_order(|link| {
        [guarded(scope.has(link), self::link(link, &scope)), trailer(link, &scope)].into_iter().collect()
    });
    let body = quote!(#guards #(#checksums)* #findings #(#pins)* #sections #links);
    let (view, this, walk) = (record.view(), binding("this", &body), binding("walk", &body));
    quote! {
        #inline
        pub fn visit<'a, const SURVEY: bool>(#this: #view<'a>, #walk: &mut rt::Walk<'a, SURVEY>) -> rt::Result<()> {
            #body
            Ok(())
        }
    }
}

impl Scope<'_> {
    /// `each` link's statements, in the order in which the links are visited and written.
    pub fn in_order(&self, each: impl Fn(Link<'_>) -> TokenStream) -> TokenStream {
        let usual = Vec::from_iter(self.record.links().map(|link| link.id));
        let emit = |links: &[LinkId]| links.iter().map(|&id| each(self.record.to(id))).collect::<TokenStream>();
        let Some((when, other)) = &self.record.order else { return emit(&usual) };
        let differs = |&index: &usize| usual[index] != other[index];
        let Some((first, last)) = (0..usual.len()).find(differs).zip((0..usual.len()).rfind(differs)) else {
            return emit(&usual);
        };
        let when = self.expr(when);
        let [before, other, usual, after] =
            [&usual[..first], &other[first..=last], &usual[first..=last], &usual[last + 1..]].map(emit);
        quote!(#before if #when { #other } else { #usual } #after)
    }
}

/// The start of the root's visit: its own fields, the edges that they state, and the owned tables.
fn sections(scope: &Scope<'_>) -> TokenStream {
    let root = scope.record;
    let edges = root.emitter.plan.layout.edges.iter().map(|edge| {
        let field = root.to(edge.field);
        let value = scope.field(field);
        let scale = (edge.scale != 1).then(|| crate::tokens::int(edge.scale));
        let value = scale.map_or(quote!(#value), |scale| quote!(i64::wrapping_mul(#value, #scale)));
        let value = edge
            .from
            .map(|from| scope.field(root.to(from)))
            .map_or(quote!(#value), |from| quote!(i64::wrapping_add(#from, #value)));
        let (section, is_end) = (root.to(edge.section).path(), edge.is_end);
        let (spot, level) = (scope.spot(field), level(field.declared().rating.level));
        guarded(scope.condition(&field.present), quote!(walk.edge(#section, #is_end, #value, #spot, #level);))
    });
    let tables = root.links().filter_map(|link| {
        let Content::Table(table, _) = &link.content else { return None };
        let (section, window, stride) = (root.to(table.section).path(), scope.window(link), stride(&table.held, scope));
        Some(quote!(walk.table(#section, #window, #stride);))
    });
    let (first, end) = (root.to(SectionId(0)).path(), scope.offset(root.leading.end));
    quote! {
        walk.piece(#first, this.window.part(0, #end), rt::PieceRule::NEXT)?;
        #(#edges)*
        #(#tables)*
    }
}

/// The fields behind a link of the root are a piece of that link's section. Other records are measured whole.
fn trailer(link: Link<'_>, scope: &Scope<'_>) -> TokenStream {
    let Some((trailer, section)) = link.trailer().zip(link.section) else { return quote!() };
    let section = link.to(section).path();
    let (start, end) = (scope.offset(link.owner().field(trailer.fields.start).offset), scope.offset(trailer.end));
    quote!(walk.piece(#section, this.window.between(#start, #end), rt::PieceRule::NEXT)?;)
}

/// `statements`, for the walks that need them, among those that have come this far.
fn only_in(walks: Walks, outer: Walks, statements: TokenStream) -> TokenStream {
    let condition = match walks {
        _ if walks == outer => None,
        Walks::All => None,
        Walks::Confirming => Some(quote!(walk.visits_all())),
        Walks::Survey => Some(quote!(SURVEY)),
    };
    guarded(condition.map(Code::atom), statements)
}

fn link(link: Link<'_>, scope: &Scope<'_>) -> TokenStream {
    let name = link.name();
    let level = level(link.declared().rating.level);
    let piece = link.piece.as_ref().zip(link.section).map(|(piece, section)| {
        let (section, rule) = (link.to(section).path(), scope.piece_rule(piece));
        let note = caught(quote!({ walk.name(#section, #name, window.offset()); walk.piece(#section, window, #rule) }));
        let share = piece.is_shared.then(|| quote!(walk.share(#section, window);));
        quote!(#note.within(#name)?; #share)
    });
    let flaw = match &link.content {
        _ if let Some(computed) = &link.computed => {
            let keep = crate::model::computed::keep(link, computed, scope);
            Some(quote!(walk.computed_link(window.spot(#name, 0), #level, |kept| { #keep });))
        }
        Content::Padding(len) => {
            let len = attempted(scope.expr(len));
            Some(quote!(walk.padding(#name, #level, window, #len);))
        }
        Content::Packed(..) => {
            let packed = scope.view(link, &link.content, quote!(window));
            Some(quote!(walk.packed(window.spot(#name, 0), #level, #packed);))
        }
        _ => None,
    };
    let content = content(link, &link.content, scope).map(|content| quote!(walk.within(#name, |walk| #content)?;));
    let is_part =
        matches!(link.content, Content::Table(..) | Content::Range { .. } | Content::Pool(_) | Content::Pooled(_));
    let content =
        only_in(if is_part { Walks::All } else { link.visited_by }, link.located_by(), quote!(#content #flaw));
    let confirm = link.is_confirmed.then(|| confirm(link, scope));
    let body = quote!(#confirm #piece #content);
    let window = binding("window", &body);
    let find = link.function("find");
    let locate = match (&link.start, &link.content) {
        // A table was located when the root's visit began, and the walk itself reports what is wrong with a range.
        (Start::Part, _) | (_, Content::Table(..)) if !matches!(link.content, Content::Table(..) if link.is_confirmed) => {
            None
        }
        (Start::Inline { .. }, _) if body.is_empty() => None,
        (Start::Inline { .. }, _) => Some(scope.window(link)),
        _ => Some(quote!(#find(this)?)),
    };
    let locate = locate.map(|found| quote!(let #window = #found;));
    only_in(link.located_by(), Walks::All, quote!(#locate #body))
}

/// The statement that compares a link of a file that has just been written with what the writer meant.
fn confirm(link: Link<'_>, scope: &Scope<'_>) -> TokenStream {
    let (name, number, pick) = (link.name(), int(link.number), link.function("pick"));
    let extent = match &link.content {
        Content::Range { first, count, .. } => {
            let (first, count) = (scope.field(link.to(*first)), scope.expr(count));
            quote!((#first, #count))
        }
        _ => quote!(window.extent()),
    };
    let case = if link.content.cases().is_empty() { quote!(None) } else { quote!(#pick(this, window)?) };
    let confirm = caught(quote!(walk.confirm(this.window, #number, #extent, #case)));
    quote!(if walk.confirms() { #confirm.within(#name)?; })
}

/// Visits what is in the link's `window`. It gives a `Result`.
fn content(link: Link<'_>, content: &Content, scope: &Scope<'_>) -> Option<TokenStream> {
    let level = level(link.declared().rating.level);
    let view = || scope.view(link, content, quote!(window));
    Some(match content {
        Content::Bytes(_) | Content::Packed(..) | Content::Padding(_) | Content::Text(..) => {
            return None;
        }
        Content::One(Item::Record(held)) | Content::Within(_, held) => {
            let (module, view) = (link.to(held.record).module(), view());
            quote!(#module::visit(#view, walk))
        }
        Content::List(Item::Record(held), _) => {
            let (module, view) = (link.to(held.record).module(), view());
            // A function item would be called through a shim that is not inlined.
            quote!(walk.each(#view, #[inline(always)] |record, walk| #module::visit(record, walk)))
        }
        Content::One(item) => index(link, item, scope)?,
        Content::List(item, _) => {
            let (check, ints) = (index(link, item, scope)?, scope.view_ints(item, quote!(window)));
            quote!(walk.each(#ints.windows(), |window, walk| #check))
        }
        Content::Union(_, cases) => {
            let pick = link.function("pick");
            let arms = cases.iter().enumerate().filter_map(|(index, case)| {
                let (index, name, visit) = (size(index), &case.name, self::content(link, &case.content, scope)?);
                Some(quote!(Some(#index) => walk.within(#name, |walk| #visit),))
            });
            match arms.collect::<TokenStream>() {
                arms if !arms.is_empty() => quote!(match #pick(this, window)? { #arms _ => Ok(()) }),
                _ => quote!({ let _ = walk; #pick(this, window).map(drop) }),
            }
        }
        Content::Owned { index, table, .. } => {
            let (indices, visit, table) =
                (scope.view_ints(index, quote!(window)), visitor(&table.held, scope), owned(table, scope));
            quote!(walk.owned(#table, #level, #indices, #visit))
        }
        Content::Range { first, count, table } => {
            let first = link.to(*first);
            let (first_at, first, count) = (scope.file_offset(first), scope.field(first), scope.expr(count));
            let (visit, table) = (visitor(&table.held, scope), owned(table, scope));
            quote!(walk.range(#table, #level, #first_at, (#first, #count), #visit))
        }
        Content::Table(table, _) => {
            let (visit, table) = (visitor(&table.held, scope), owned(table, scope));
            quote!(walk.unowned(#table, #visit))
        }
        Content::Pool(pool) => {
            let (section, read, visit) = pool_parts(pool, scope);
            let (module, record) =
                (link.to(pool.held.record).module(), scope.view_item(&Item::Record(pool.held.clone()), quote!(record)));
            quote!(walk.pool(#section, #read, |record| #module::visit(#record, &mut rt::Walk::validate(record.root(), None)).is_ok(), #visit))
        }
        Content::Pooled(pool) => {
            let (section, read, visit) = pool_parts(pool, scope);
            let is_wanted = match link.visited_by {
                Walks::All => quote!(true),
                Walks::Confirming => quote!(walk.confirms()),
                Walks::Survey => quote!(false),
            };
            quote!(walk.pooled(#section, window, #is_wanted, #read, #visit))
        }
    })
}

/// Checks the index in `window`, if the link's integers are indices.
fn index(link: Link<'_>, item: &Item, scope: &Scope<'_>) -> Option<TokenStream> {
    let index = link.index.as_ref()?;
    let level = level(link.declared().rating.level);
    let note =
        rules::index_finding(index, quote!(window.spot("", 0)), level, scope.view_item(item, quote!(window)), scope);
    Some(quote!({ #note Ok(()) }))
}

/// The closure that visits a record of a table or a pool, given its window.
fn visitor(held: &Held, scope: &Scope<'_>) -> TokenStream {
    let module = scope.record.to(held.record).module();
    let record = scope.view_item(&Item::Record(held.clone()), quote!(record));
    quote!(#[inline(always)] |record, walk| #module::visit(#record, walk))
}

fn stride(held: &Held, scope: &Scope<'_>) -> Option<TokenStream> {
    scope.stride(held, &quote!(this.window), &scope.view_context(held))
}

fn owned(table: &Table, scope: &Scope<'_>) -> TokenStream {
    let (section, stride) = (scope.record.to(table.section).path(), stride(&table.held, scope));
    quote!(rt::Table { section: #section, file: this.window, stride: #stride })
}

/// A pool's section, and the closures that read and visit one of its records.
fn pool_parts(pool: &Pool, scope: &Scope<'_>) -> (TokenStream, TokenStream, TokenStream) {
    let read = scope.record_window(&pool.held, quote!(rest));
    (scope.record.to(pool.section).path(), quote!(|rest| #read), visitor(&pool.held, scope))
}
