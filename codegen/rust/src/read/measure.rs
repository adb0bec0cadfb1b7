//! Making the view of a record: its context, its byte order, its anchors and its size.

use layoutc_spec::Type;
use layoutc_spec::plan::{Held, Run, Start};
use proc_macro2::TokenStream;
use quote::{ToTokens, quote};

use crate::expr::{Scope, Side};
use crate::item::{Record, argument};
use crate::tokens::{binding, size};

impl Record<'_> {
    /// Whether its view holds anything that the record around it passed down.
    pub fn has_context(self) -> bool {
        self.context.parent.is_some() || self.context.root_anchors || !self.declared().parameters.is_empty()
    }

    /// The type of that.
    pub fn context_type(self) -> TokenStream {
        let module = self.module();
        let lifetime = self.context.parent.map(|_| quote!(<'a>));
        if self.has_context() { quote!(#module::Context #lifetime) } else { quote!(()) }
    }

    pub fn anchors_type(self) -> TokenStream {
        let count = size(self.anchors);
        quote!(rt::Anchors<#count>)
    }

    /// The members of a context that hold its parameters.
    pub fn parameter_members(self, is_wanted: impl Fn(&layoutc_spec::Parameter) -> bool) -> TokenStream {
        let member = |parameter: &layoutc_spec::Parameter| {
            let name = argument(&parameter.name);
            if parameter.ty == Type::Bool { quote!(pub #name: bool,) } else { quote!(pub #name: i64,) }
        };
        self.declared().parameters.iter().filter(|parameter| is_wanted(parameter)).map(member).collect()
    }
}

impl Scope<'_> {
    /// The context that the view in scope passes to a record that it holds.
    pub fn view_context(&self, held: &Held) -> TokenStream {
        let record = self.record.to(held.record);
        if !record.has_context() {
            return quote!(());
        }
        let this = &self.this;
        let module = record.module();
        let root_anchors = record.context.root_anchors.then(|| match self.record.is_root() {
            true => quote!(root_anchors: #this.anchors,),
            false => quote!(root_anchors: #this.context.root_anchors,),
        });
        let parent = record.context.parent.map(|_| quote!(parent: #this,));
        let names = record.declared().parameters.iter().map(|parameter| argument(&parameter.name));
        let values = held.arguments.iter().map(|value| self.expr(value));
        quote!(#module::Context { #root_anchors #parent #(#names: #values,)* })
    }

    /// The size of each of some records in a row, if they all have one.
    pub fn stride(&self, held: &Held, window: &TokenStream, context: &TokenStream) -> Option<TokenStream> {
        let record = self.record.to(held.record);
        let module = record.module();
        let stride = record.plan().stride.as_ref()?;
        Some(stride.as_int().map_or(quote!(#module::stride(#window, #context)), crate::tokens::int))
    }
}

/// The function that gives the root from a record's view, if anything calls it.
pub fn file(record: Record<'_>) -> Option<TokenStream> {
    let view = record.view();
    let anchors = match record.context.root_anchors {
        true => Some(quote!(anchors: this.context.root_anchors)),
        false => (record.root().anchors > 0).then(|| quote!(anchors: Default::default())),
    };
    record.emitter.reach_root.borrow().contains(&record.id).then(|| {
        quote! {
            #[inline(always)]
            pub fn file(this: #view<'_>) -> View<'_> {
                View { window: this.window.root(), #anchors }
            }
        }
    })
}

pub fn functions(record: Record<'_>, inline: &TokenStream) -> TokenStream {
    let scope = Scope::new(record, Side::View);
    let view = record.view();
    let fields_size = record.fields_size.as_ref().map(|size| {
        let size = scope.size(size).into_token_stream();
        let this = binding("this", &size);
        quote! {
            #[inline(always)]
            pub fn fields_size(#this: #view<'_>) -> usize {
                #size
            }
        }
    });
    let readers = if record.is_root() { root_measurers(&scope, inline) } else { readers(&scope, inline) };
    [context(record), fields_size, Some(readers), read_next(&scope, inline), stride(&scope)]
        .into_iter()
        .flatten()
        .collect()
}

/// `read_next` reads a record of a list, and leaves in its context what the next one is told.
fn read_next(scope: &Scope<'_>, inline: &TokenStream) -> Option<TokenStream> {
    let record = scope.record;
    let view = record.view();
    let context = record.context_type();
    let assignments = record.declared().parameters.iter().zip(&record.next).filter_map(|(parameter, value)| {
        let name = argument(&parameter.name);
        let value = scope.expr(value.as_ref()?);
        Some(quote!(context.#name = #value;))
    });
    record.declared().passes_on().then(|| {
        quote! {
            #inline
            pub fn read_next<'a>(window: rt::Window<'a>, context: &mut #context) -> rt::Result<#view<'a>> {
                let this = read(window, *context)?;
                #(#assignments)*
                Ok(this)
            }
        }
    })
}

fn context(record: Record<'_>) -> Option<TokenStream> {
    let anchors = record.root().anchors_type();
    let root_anchors = record.context.root_anchors.then(|| quote!(pub root_anchors: #anchors,));
    let parent =
        record.context.parent.map(|parent| record.to(parent).view()).map(|view| quote!(pub parent: #view<'a>,));
    let lifetime = parent.as_ref().map(|_| quote!(<'a>));
    let parameters = record.parameter_members(|_| true);
    record.has_context().then(|| {
        quote! {
            #[derive(Clone, Copy, Default)]
            pub struct Context #lifetime { #root_anchors #parent #parameters }
        }
    })
}

/// `open` gives a view that is not measured yet, `read` the one at the start of a window, and `at` one that fills it.
/// `read_head` measures all but a closing link.
fn readers(scope: &Scope<'_>, inline: &TokenStream) -> TokenStream {
    let record = scope.record;
    let view = record.view();
    let context_type = record.context_type();
    let context = record.has_context().then(|| quote!(context,));
    let anchors = (record.anchors > 0).then(|| quote!(anchors: Default::default(),));
    let mut open = quote!(#view { window, #anchors #context });
    if let Some(choice) = &record.big_endian {
        let big_endian = scope.choice(choice, bool::into_token_stream);
        open = quote! {
            let mut this = #open;
            this.window = window.with_big_endian(#big_endian);
            this
        };
    }
    let open_context = binding("context", &open);
    let fields = run(&record.leading, scope);
    let fields_end = scope.offset(record.leading.end);
    let has_fields = (!record.inline_links.is_empty()).then(|| quote!(window.take(#fields_end as i64)?;));
    let closing = record.closing_link();
    let links = inline_links(scope, &record.inline_links[..record.inline_links.len() - usize::from(closing.is_some())]);
    let end = scope.offset(record.end);
    let measured = quote!(let mut this = open(window, context); #fields #has_fields #links);
    let (head, measured, at) = match closing {
        Some((link, anchor)) => {
            let (last, anchor) = (inline_links(scope, &[link]), size(anchor));
            let this = if fields.is_empty() && links.is_empty() { quote!(this) } else { quote!(mut this) };
            let head = quote! {
                #inline
                fn read_head<'a>(window: rt::Window<'a>, context: #context_type) -> rt::Result<#view<'a>> {
                    let #this = open(window, context);
                    #fields
                    #has_fields
                    #links
                    Ok(this)
                }
            };
            let at = quote! {
                let mut this = read_head(window, context).unwrap_or_else(|_| open(window, context));
                this.anchors.set(#anchor, window.len());
                this
            };
            (Some(head), quote!(let mut this = read_head(window, context)?; #last), at)
        }
        None if record.anchors == 0 => (None, measured, quote!(open(window, context))),
        None => (None, measured, quote!(read(window, context).unwrap_or_else(|_| open(window, context)))),
    };
    quote! {
        #[inline(always)]
        pub fn open<'a>(window: rt::Window<'a>, #open_context: #context_type) -> #view<'a> {
            #open
        }

        #head

        #inline
        pub fn read<'a>(window: rt::Window<'a>, context: #context_type) -> rt::Result<#view<'a>> {
            #measured
            this.window = this.window.take(#end as i64)?;
            Ok(this)
        }

        #inline
        pub fn at<'a>(window: rt::Window<'a>, context: #context_type) -> #view<'a> {
            #at
        }
    }
}

/// The root is measured in two steps, since its leading fields decide how its links are read, and whether they are.
fn root_measurers(scope: &Scope<'_>, inline: &TokenStream) -> TokenStream {
    let fields = run(&scope.record.leading, scope);
    let fields_end = scope.offset(scope.record.leading.end);
    let links = inline_links(scope, &scope.record.inline_links);
    let [fields_this, links_this] =
        [&fields, &links].map(|steps| if steps.is_empty() { quote!(this) } else { quote!(mut this) });
    quote! {
        #inline
        pub fn measure_fields(#fields_this: View<'_>) -> rt::Result<View<'_>> {
            #fields
            this.window.take(#fields_end as i64)?;
            Ok(this)
        }

        #inline
        pub fn measure_links(#links_this: View<'_>) -> rt::Result<View<'_>> {
            #links
            Ok(this)
        }
    }
}

/// The statements that find the anchors among some fields.
fn run(run: &Run, scope: &Scope<'_>) -> TokenStream {
    let anchor = |&(id, anchor): &(layoutc_spec::FieldId, usize)| {
        let field = scope.record.to(id);
        let (spot, name) = (scope.spot(field), field.name());
        let end = scope.field_end(field, &scope.field_size(field, |size| quote!(#spot.blame(#name, #size)?)));
        let anchor = size(anchor);
        quote!(this.anchors.set(#anchor, #end);)
    };
    run.anchored.iter().map(anchor).collect()
}

fn inline_links(scope: &Scope<'_>, links: &[layoutc_spec::LinkId]) -> TokenStream {
    let measure = |&id: &layoutc_spec::LinkId| {
        let link = scope.record.to(id);
        let Start::Inline { anchor, .. } = link.start else { unreachable!("an inline link has an anchor") };
        let (find, anchor) = (link.function("find"), size(anchor));
        let trailer = link.trailer().map(|trailer| {
            let first = scope.record.field(trailer.fields.start);
            let (anchors, spot, name) = (run(trailer, scope), scope.spot(first), first.name());
            let (start, end) = (scope.offset(first.offset), scope.offset(trailer.end));
            quote! {
                #anchors
                #spot.blame(#name, this.window.take_between(#start, #end))?;
            }
        });
        quote! {
            this.anchors.set(#anchor, this.window.reach(#find(this)?));
            #trailer
        }
    };
    links.iter().map(measure).collect()
}

/// The function that gives the size of each record of a list, where that is no number.
fn stride(scope: &Scope<'_>) -> Option<TokenStream> {
    let record = scope.record;
    let is_listed = |link: &layoutc_spec::plan::LinkPlan| {
        let contents = link.content.cases().iter().map(|case| &case.content).chain([&link.content]);
        contents
            .filter(|content| content.single().is_none())
            .filter_map(|content| content.held())
            .any(|held| held.record == record.id)
    };
    let stride = record.stride.as_ref().filter(|stride| stride.as_int().is_none())?;
    record.emitter.plan.records.iter().flat_map(|record| &record.links).any(is_listed).then(|| {
        let context_type = record.context_type();
        let stride = scope.size(stride).into_token_stream();
        let this = binding("this", &stride);
        quote! {
            #[inline(always)]
            pub fn stride<'a>(window: rt::Window<'a>, context: #context_type) -> usize {
                let #this = open(window.none(), context);
                #stride
            }
        }
    })
}
