//! The function that writes a record: its links first, since they decide its offsets and sizes.

use layoutc_spec::Needs;
use layoutc_spec::plan::{Held, Run, Source, Start, Storage};
use proc_macro2::TokenStream;
use quote::{ToTokens, quote};

use super::{checks, fields, links};
use crate::expr::{Code, Scope, Side, if_else, varint_kind};
use crate::item::{Field, Link, Record, argument};
use crate::tokens::{binding, option, size};

impl Record<'_> {
    /// Whether its writer is told anything by that of the record around it.
    fn has_writer_context(self) -> bool {
        let has_argument = self.declared().parameters.iter().any(|parameter| parameter.needs == Needs::Model);
        self.context.parent.is_some() || self.context.position || has_argument
    }

    fn writer_context_type(self) -> TokenStream {
        let module = self.module();
        let lifetime = self.context.parent.map(|_| quote!(<'m>));
        quote!(#module::WriterContext #lifetime)
    }
}

impl Scope<'_> {
    /// The call that writes `value`, which the record in scope holds at `position` of a list.
    pub fn write_record(&self, held: &Held, value: TokenStream, position: TokenStream) -> TokenStream {
        let module = self.record.to(held.record).module();
        let file = self.file();
        let context = self.writer_context(held, position).map(|context| quote!(&#context,));
        quote!(#module::write(#value, #file, #context out))
    }

    /// The closure that writes one record of a list in which each passes something on to the next.
    pub fn write_each_in_turn(&self, held: &Held) -> TokenStream {
        let record = self.record.to(held.record);
        let module = record.module();
        let file = self.file();
        let first = self.writer_context(held, quote!(0));
        let set_position = record.context.position.then(|| quote!(carried.position = position as i64;));
        let position = binding("position", &quote!(#set_position));
        match first {
            Some(first) => quote!({
                let mut carried = #first;
                move |record, #position, out| {
                    #set_position
                    #module::write(record, #file, &carried, out)?;
                    carried = #module::pass_on(record, #file, &carried)?;
                    Ok(())
                }
            }),
            None => quote!(|record, _, out| #module::write(record, #file, out)),
        }
    }

    /// What the writer of a record at `position` of a list is told, if anything.
    fn writer_context(&self, held: &Held, position: TokenStream) -> Option<TokenStream> {
        let record = self.record.to(held.record);
        let module = record.module();
        let position = record.context.position.then(|| quote!(position: #position as i64,));
        let parent = record.context.parent.map(|_| {
            let outer = self.record.has_writer_context().then(|| quote!(parent_context: context,));
            quote!(parent: this, parent_start: start, #outer)
        });
        let known = record
            .declared()
            .parameters
            .iter()
            .zip(&held.arguments)
            .filter(|(parameter, _)| parameter.needs == Needs::Model);
        let arguments = known.map(|(parameter, value)| {
            let (name, value) = (argument(&parameter.name), self.expr(value));
            quote!(#name: #value,)
        });
        record.has_writer_context().then(|| quote!(#module::WriterContext { #position #parent #(#arguments)* }))
    }
}

pub fn write(record: Record<'_>) -> TokenStream {
    let scope = Scope::new(record, Side::Model);
    let mut body = body(&scope);
    if let Some(choice) = &record.big_endian {
        let big_endian = scope.choice(choice, bool::into_token_stream);
        body = quote!(out.in_order(#big_endian, |out| { #body }));
    }
    let model = record.model();
    let this = binding("this", &body);
    let file = (!record.is_root()).then(|| binding("file", &body)).map(|file| quote!(#file: &Model,));
    let context_type = record.writer_context_type();
    let context =
        record.has_writer_context().then(|| binding("context", &body)).map(|name| quote!(#name: &#context_type,));
    let lifetime = record.context.parent.map(|_| quote!(<'m>));
    let context_struct = context_struct(record);
    let pass_on = (record.declared().passes_on() && record.has_writer_context()).then(|| pass_on(&scope));
    // Once inlined, measuring a list of these comes down to a multiplication.
    let inline = record.links.is_empty().then(|| quote!(#[inline]));
    quote! {
        #context_struct
        #pass_on

        #inline
        pub fn write #lifetime(#this: &#model, #file #context out: &mut rt::Writer) -> rt::Result<()> {
            #body
        }
    }
}

/// The function that gives the context of the next record in a list.
fn pass_on(scope: &Scope<'_>) -> TokenStream {
    let record = scope.record;
    let known =
        record.declared().parameters.iter().zip(&record.next).filter(|(parameter, _)| parameter.needs == Needs::Model);
    let assignments = known.filter_map(|(parameter, value)| {
        let name = argument(&parameter.name);
        let value = scope.expr(value.as_ref()?);
        Some(quote!(next.#name = #value;))
    });
    let body: TokenStream = assignments.collect();
    let [this, file] = ["this", "file"].map(|name| binding(name, &body));
    let mutable = (!body.is_empty()).then(|| quote!(mut));
    let model = record.model();
    let context = record.writer_context_type();
    let lifetime = record.context.parent.map(|_| quote!(<'m>));
    quote! {
        pub fn pass_on #lifetime(#this: &#model, #file: &Model, context: &#context) -> rt::Result<#context> {
            let #mutable next = *context;
            #body
            Ok(next)
        }
    }
}

fn context_struct(record: Record<'_>) -> Option<TokenStream> {
    let position = record.context.position.then(|| quote!(pub position: i64,));
    let parent = record.context.parent.map(|parent| record.to(parent)).map(|parent| {
        let (model, outer) = (parent.model(), parent.writer_context_type());
        let outer = parent.has_writer_context().then(|| quote!(pub parent_context: &'m #outer,));
        quote!(pub parent: &'m #model, pub parent_start: u64, #outer)
    });
    let lifetime = parent.as_ref().map(|_| quote!(<'m>));
    let parameters = record.parameter_members(|parameter| parameter.needs == Needs::Model);
    record.has_writer_context().then(|| {
        quote! {
            #[allow(dead_code, reason = "a member may be one that only the reader needs")]
            #[derive(Clone, Copy)]
            pub struct WriterContext #lifetime { #position #parent #parameters }
        }
    })
}

fn body(scope: &Scope<'_>) -> TokenStream {
    let record = scope.record;
    let anchors = record.anchors_type();
    let fields_size =
        record.fields_size.as_ref().map(|size| scope.size(size)).map(|size| quote!(let fields_size = #size;));
    let leading = anchors_of(&record.leading, scope);
    let end = scope.offset(record.leading.end);
    let set_aside =
        if record.is_root() { quote!(out.set_aside(Some(0), #end)?;) } else { quote!(out.record(#end, &this.kept)?;) };
    let varints = record.fields().filter(|field| matches!(field.storage, Storage::Varint { .. }));
    let links = scope.in_order(|link| [links::write(link, scope), trailer(link, scope)].into_iter().collect());
    let values = fields::values(scope);
    let fits = varints.clone().map(|field| fields::fit(field, scope));
    let stop = record.emitter.plan.has_varints.then(|| {
        quote!(if out.is_void() {
            return Ok(());
        })
    });
    let checks = record.links().map(|link| checks::check(link, scope));
    let puts = fields::write_all(scope, &end);
    let rest = quote! {
        if out.is_measuring() {
            return Ok(());
        }
        #values
        #(#fits)*
        #stop
        #(#checks)*
        #puts
        Ok(())
    };
    let spans = record.links().map(Link::span);
    let unread = record.links().map(Link::span).filter(|span| binding(span, &rest) != *span);
    let numbers = varints.map(Field::varint_variable);
    let body = quote! {
        #fields_size
        #(let #numbers: usize;)*
        #leading
        #set_aside
        #(let #spans: rt::Span;)*
        #links
        #(_ = #unread;)*
        #rest
    };
    let start = binding("start", &body);
    let has_anchors = !record.leading.anchored.is_empty() || record.links().any(|link| link.trailer().is_some());
    let anchors = has_anchors.then(|| quote!(let mut anchors = <#anchors>::default();));
    quote! {
        let #start = out.next_offset(None);
        #anchors
        #body
    }
}

/// The statements that work out the anchors among some fields.
fn anchors_of(run: &Run, scope: &Scope<'_>) -> TokenStream {
    let anchor = |&(id, anchor): &(layoutc_spec::FieldId, usize)| {
        let field = scope.record.to(id);
        let number = varint_number(field, scope);
        let (anchor, end) = (size(anchor), scope.field_end(field, &scope.known_size(field)));
        quote!(#number anchors.set(#anchor, #end);)
    };
    run.anchored.iter().map(anchor).collect()
}

/// The statement that takes the number of a varint.
fn varint_number(field: Field<'_>, scope: &Scope<'_>) -> Option<TokenStream> {
    let Storage::Varint { kind, .. } = field.storage else { return None };
    let is_known = matches!(field.source, Source::Stored(_) | Source::Constant(_));
    let (kind, value) = (varint_kind(kind), fields::integer(field, scope));
    let known = option(is_known.then(|| quote!(#kind.shortest(#value))));
    let (variable, name) = (field.varint_variable(), field.name());
    let number =
        if_else(scope.condition(&field.present), Code::atom(quote!(out.varint(#known, &this.kept, #name))), quote!(0));
    Some(quote!(#variable = #number;))
}

/// The statements that set the fields behind a link aside.
fn trailer(link: Link<'_>, scope: &Scope<'_>) -> TokenStream {
    let (Start::Inline { anchor, .. }, Some(trailer)) = (&link.start, link.trailer()) else { return quote!() };
    let section = option(link.section.map(|section| link.to(section).path()));
    let (anchor, anchors, end) = (size(*anchor), anchors_of(trailer, scope), scope.offset(trailer.end));
    quote! {
        anchors.set(#anchor, out.next_offset(#section).wrapping_sub(start) as usize);
        #anchors
        out.set_aside(#section, #end - anchors.get(#anchor, 0))?;
    }
}
