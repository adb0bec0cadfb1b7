//! What a link or a case holds: finding where it ends, and viewing it.

use layoutc_spec::plan::{Content, Extent, Held, Item, Size, Table, TextEnd};
use layoutc_spec::{Encoding, Formula};
use proc_macro2::TokenStream;
use quote::{ToTokens, quote};

use crate::expr::{Code, Scope};
use crate::item::Link;
use crate::tokens::{binding, encoding, int, size, trim, validated};
use crate::types::plain_type;

impl Scope<'_> {
    /// Narrows the open window `start` to the bytes of some content. It gives a `Result`.
    pub fn find(&self, link: Link<'_>, content: &Content) -> TokenStream {
        let Some(plan) = &link.trim else { return self.find_untrimmed(link, content) };
        let trim = trim(&plan.trim);
        let stored = plan.size.as_ref().map_or(quote!(#trim.find(start)), |size| self.sized(size));
        if content.held().is_none() {
            return stored;
        }
        let record = self.find_untrimmed(link, content);
        quote!(#stored.and_then(|stored| { let start = #trim.content(stored); #record.map(|_| stored) }))
    }

    fn find_untrimmed(&self, link: Link<'_>, content: &Content) -> TokenStream {
        let found = match content {
            Content::Bytes(size) | Content::Packed(size, _) | Content::Text(TextEnd::Size(size), _) => self.sized(size),
            Content::Union(Some(size), _) => self.sized(size),
            Content::Padding(len) => {
                let len = self.expr(len);
                quote!(start.padding(#len))
            }

            Content::Text(TextEnd::Zero, own) => {
                let start = encoded(quote!(start), *own);
                quote!(#start.text())
            }
            Content::One(Item::Record(held)) => self.record_window(held, quote!(start)),
            Content::One(item) => self.counted(item, int(1)),
            Content::Within(size, held) => {
                let (all, record) = (self.sized(size), self.record_window(held, quote!(all)));
                quote!(#all.and_then(|all| all.filled_by(#record?)))
            }
            Content::List(item, extent) | Content::Owned { index: item, extent, .. } => self.listed(item, extent),
            Content::Table(table, count) => {
                self.listed(&Item::Record(table.held.clone()), &Extent::Count(count.clone()))
            }
            Content::Pooled(pool) => self.until(&Item::Record(pool.held.clone()), &pool.is_last),
            Content::Range { first, count, table } => {
                let (table, first, count) = (self.table(table), self.field(link.to(*first)), self.expr(count));
                quote!(Ok(#table.range(#first, #count).window()))
            }
            Content::Union(None, cases) => {
                let (this, pick) = (&self.this, link.function("pick"));
                let indices = (0..cases.len()).map(size);
                let cases = cases.iter().map(|case| self.find(link, &case.content));
                quote!(match #pick(#this, start)? { #(Some(#indices) => #cases,)* _ => Err(rt::Spot::no_case()) })
            }
            Content::Pool(_) => unreachable!("a survey finds the records of a pool"),
        };
        if content.held().is_some_and(|held| held.is_recursive) {
            quote!(start.recursive(|start| #found))
        } else {
            found
        }
    }

    fn sized(&self, size: &Size) -> TokenStream {
        match size {
            Size::Rest => quote!(start.rest()),
            Size::Bytes(len) => {
                let len = self.expr(len);
                quote!(start.take(#len))
            }
        }
    }

    /// The window of the record at the start of another, as a `Result`.
    pub fn record_window(&self, held: &Held, window: TokenStream) -> TokenStream {
        let (module, context) = (self.record.to(held.record).module(), self.view_context(held));
        quote!(#module::read(#window, #context).map(|record| record.window))
    }

    /// The record of a list that is at the start of a window, as a `Result`.
    fn next_record(&self, held: &Held, window: TokenStream) -> TokenStream {
        let record = self.record.to(held.record);
        let module = record.module();
        let context = self.view_context(held);
        match record.declared().passes_on() {
            true => quote!(#module::read_next(#window, carried.get_or_insert(#context))),
            false => quote!(#module::read(#window, #context)),
        }
    }

    /// Gives the code that reads a `list` the variable in which each record leaves the context of the next.
    fn carrying(&self, item: &Item, list: TokenStream) -> TokenStream {
        let passes_on = item.held().is_some_and(|held| self.record.to(held.record).declared().passes_on());
        if passes_on { quote!({ let mut carried = None; #list }) } else { list }
    }

    /// The size of each of some items in a row, if the file cannot make that an error.
    fn item_size(&self, item: &Item) -> Option<TokenStream> {
        let Some(held) = item.held() else { return item.fixed_size().map(size) };
        let context = self.view_context(held);
        let stride = self.stride(held, &quote!(start), &context)?;
        // An argument that cannot be worked out is an error, even if no size depends on it.
        let may_fail = held.arguments.iter().any(|argument| argument.can_fail(self.record.format()));
        Some(if may_fail { quote!({ _ = #context; #stride }) } else { stride })
    }

    fn counted(&self, item: &Item, count: TokenStream) -> TokenStream {
        match (self.item_size(item), item) {
            (Some(stride), _) => quote!(start.array(#count, #stride)),
            (None, Item::Record(held)) => {
                let record = self.next_record(held, quote!(rest));
                let read = quote!(|rest| #record.map(|record| record.window));
                self.carrying(
                    item,
                    match held.sparse.as_ref().map(|sparse| sparse.is_only) {
                        Some(is_only) => quote!(start.repeat_sparse(#count, #is_only, #read)),
                        None => quote!(start.repeat(#count, #read)),
                    },
                )
            }
            (None, _) => {
                let (bits, largest) = self.width(item);
                quote!(start.ints(#count, #bits, #largest))
            }
        }
    }

    fn listed(&self, item: &Item, extent: &Extent) -> TokenStream {
        let all = match extent {
            Extent::Count(count) => return self.counted(item, self.expr(count).into_token_stream()),
            Extent::Until(is_last) => return self.until(item, is_last),
            Extent::Size(size) => self.sized(size),
        };
        match (self.item_size(item), item) {
            (Some(stride), _) => quote!(#all?.whole(#stride)),
            (None, Item::Record(held)) => {
                let record = self.next_record(held, quote!(rest));
                self.carrying(item, quote!(#all?.fill(|rest| #record.map(|record| record.window))))
            }
            (None, _) => {
                let (bits, largest) = self.width(item);
                quote!(#all?.whole_ints(#bits, #largest))
            }
        }
    }

    fn until(&self, item: &Item, is_last: &Formula) -> TokenStream {
        let (inner, name) = self.bind();
        let is_last = inner.expr(&is_last.expr).into_token_stream();
        let step = match item {
            Item::Record(held) => {
                let record = self.next_record(held, quote!(start));
                quote! {
                    let #name = #record?;
                    Ok((#name.window, #is_last))
                }
            }
            Item::Number(_) | Item::Array(..) | Item::Narrow(..) => {
                let (window, value) = (self.counted(item, int(1)), self.view_item(item, quote!(window)));
                let name = binding(name, &is_last);
                quote! {
                    let window = #window?;
                    let #name = #value;
                    Ok((window, #is_last))
                }
            }
        };
        self.carrying(item, quote!(start.until(#[inline(always)] |start| { #step })))
    }

    /// The stored bits of an integer, and the bytes of its type.
    pub fn width(&self, item: &Item) -> (Code, TokenStream) {
        match item {
            Item::Narrow(ty, bits) => (self.expr(bits), int(ty.size())),
            Item::Number(ty) => (Code::atom(int(8 * ty.size())), int(ty.size())),
            Item::Array(..) | Item::Record(_) => unreachable!("only integers have a width"),
        }
    }

    /// An owned table, as a list.
    fn table(&self, table: &Table) -> TokenStream {
        let (file, name) = (self.file(), self.record.to(table.link).ident());
        quote!(#file.#name())
    }

    /// What users see of some content in its `window`.
    pub fn view(&self, link: Link<'_>, content: &Content, window: TokenStream) -> TokenStream {
        let window = trimmed(link, window);
        let is_recursive = content.held().is_some_and(|held| held.is_recursive);
        let window = if is_recursive { quote!(#window.deeper()) } else { window };
        match content {
            Content::Bytes(_) | Content::Padding(_) => quote!(#window.bytes()),
            Content::Packed(_, packing) => self.packed(packing, quote!(#window.bytes())),
            Content::Text(end, own) => text(end, encoded(window, *own)),
            Content::One(item) => self.view_item(item, window),
            Content::Within(_, held) => self.view_item(&Item::Record(held.clone()), window),
            Content::List(Item::Record(held), _) => self.view_records(held, window),
            Content::List(item @ Item::Narrow(..), _) => self.view_ints(item, window),
            Content::List(item @ (Item::Number(_) | Item::Array(..)), _) => {
                let (ty, stride) = (plain_type(item), item.fixed_size().map(size));
                quote!(rt::List::<#ty>::new(#window, #stride, ()))
            }
            Content::Range { table, .. } | Content::Table(table, _) => self.view_records(&table.held, window),
            Content::Pooled(pool) => self.view_records(&pool.held, window),
            Content::Owned { index, table, .. } => {
                let (indices, table) = (self.view_ints(index, window), self.table(table));
                quote!(rt::Owned::new(#indices, #table))
            }
            Content::Union(..) => {
                let (this, module, view) = (&self.this, self.record.module(), link.function("view"));
                quote!(#module::#view(#this, #window))
            }
            Content::Pool(pool) => {
                let (this, section) = (&self.this, link.to(pool.section).path());
                let record = self.view_item(&Item::Record(pool.held.clone()), quote!(*window));
                quote!(placement_of(#this).loose(#section).iter().map(|window| #record).collect())
            }
        }
    }

    pub fn view_item(&self, item: &Item, window: TokenStream) -> TokenStream {
        let ty = plain_type(item);
        match item {
            Item::Number(_) | Item::Array(..) => quote!(#window.get::<#ty>(0)),
            Item::Narrow(..) => quote!(#window.as_int::<#ty>()),
            Item::Record(held) => {
                let (module, context) = (self.record.to(held.record).module(), validated(self.view_context(held)));
                quote!(#module::at(#window, #context))
            }
        }
    }

    pub fn view_ints(&self, item: &Item, window: TokenStream) -> TokenStream {
        let (ty, (bits, _)) = (plain_type(item), self.width(item));
        quote!(rt::Ints::<#ty>::new(#window, #bits))
    }

    fn view_records(&self, held: &Held, window: TokenStream) -> TokenStream {
        let this = &self.this;
        let view = self.record.to(held.record).view();
        let context = validated(self.view_context(held));
        match self.stride(held, &quote!(#this.window), &context) {
            Some(stride) => quote!(rt::List::<#view<'_>>::new(#window, #stride, #context)),
            None if let Some(sparse) = &held.sparse => {
                let count = validated(self.expr(&sparse.count).into_token_stream());
                quote!(rt::Chain::<#view<'_>>::sparse(#window, #context, #count))
            }
            None => quote!(rt::Chain::<#view<'_>>::new(#window, #context)),
        }
    }
}

/// The content within the window of a link.
pub fn trimmed(link: Link<'_>, window: TokenStream) -> TokenStream {
    match link.trim.as_ref().map(|plan| trim(&plan.trim)) {
        Some(trim) => quote!(#trim.content(#window)),
        None => window,
    }
}

/// A window whose text is in an encoding of its own, if there is one.
fn encoded(window: TokenStream, own: Option<Encoding>) -> TokenStream {
    let own = own.map(encoding).into_iter();
    quote!(#window #(.with_encoding(#own))*)
}

fn text(end: &TextEnd, window: TokenStream) -> TokenStream {
    match end {
        TextEnd::Zero => quote!(rt::TextView::terminated(#window)),
        TextEnd::Size(_) => quote!(rt::TextView::sized(#window)),
    }
}
