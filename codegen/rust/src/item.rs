//! An item of a plan together with the plan, and what it is called in Rust.

use std::cell::RefCell;
use std::collections::HashSet;
use std::ops::{Deref, Index};

use layoutc_spec::plan::{Plan, Source};
use layoutc_spec::{FieldId, Format, LetId, LinkId, RecordId, SectionId, names};
use proc_macro2::{Ident, TokenStream};
use quote::{format_ident, quote};

use crate::tokens::ident;

/// What all the code of one format is generated from.
pub struct Emitter {
    pub plan: Plan,
    /// The records whose function `file` has been called so far.
    pub reach_root: RefCell<HashSet<RecordId>>,
}

impl Emitter {
    pub fn new(plan: Plan) -> Self {
        Self { plan, reach_root: RefCell::default() }
    }

    pub fn item<Id>(&self, id: Id) -> Item<'_, Id> {
        Item { emitter: self, id }
    }
}

/// The record, field, link or `let` that an id names. It dereferences to its plan.
#[derive(Clone, Copy)]
pub struct Item<'f, Id> {
    pub emitter: &'f Emitter,
    pub id: Id,
}

pub type Record<'f> = Item<'f, RecordId>;
pub type Field<'f> = Item<'f, FieldId>;
pub type Link<'f> = Item<'f, LinkId>;

impl<'f, Id: Copy> Item<'f, Id> {
    pub fn format(self) -> &'f Format {
        &self.emitter.plan.format
    }

    /// Another item of the same format.
    pub fn to<Other>(self, id: Other) -> Item<'f, Other> {
        self.emitter.item(id)
    }

    /// Its plan, for as long as the emitter lives.
    pub fn plan(self) -> &'f <Plan as Index<Id>>::Output
    where
        Plan: Index<Id>,
    {
        &self.emitter.plan[self.id]
    }

    /// What the schema declares about it: its name, its note and its level.
    pub fn declared(self) -> &'f <Format as Index<Id>>::Output
    where
        Format: Index<Id>,
    {
        &self.format()[self.id]
    }
}

impl<Id: Copy> Deref for Item<'_, Id>
where
    Plan: Index<Id>,
{
    type Target = <Plan as Index<Id>>::Output;

    fn deref(&self) -> &Self::Target {
        self.plan()
    }
}

impl<'f> Record<'f> {
    pub fn is_root(self) -> bool {
        self.id == self.format().root
    }

    pub fn root(self) -> Self {
        self.to(self.format().root)
    }

    pub fn field(self, index: usize) -> Field<'f> {
        self.to(FieldId { record: self.id, index })
    }

    /// Its fields, without those that are only the room of a link.
    pub fn fields(self) -> impl Iterator<Item = Field<'f>> + Clone {
        let all = (0..self.plan().fields.len()).map(move |index| self.field(index));
        all.filter(|field| !matches!(field.source, Source::Link(_)))
    }

    pub fn links(self) -> impl Iterator<Item = Link<'f>> {
        self.id.links(self.format()).map(move |(id, _)| self.to(id))
    }

    pub fn lets(self) -> impl Iterator<Item = Item<'f, LetId>> {
        self.id.lets(self.format()).map(move |(id, _)| self.to(id))
    }

    pub fn view(self) -> Ident {
        ident(&names::view(self.format(), self.id))
    }

    pub fn model(self) -> Ident {
        ident(&names::model(self.format(), self.id))
    }

    /// The module of its functions, where no name from the schema can collide with theirs.
    pub fn module(self) -> Ident {
        suffixed(&self.declared().name, "io")
    }
}

impl<'f> Field<'f> {
    pub fn owner(self) -> Record<'f> {
        self.to(self.id.record)
    }

    pub fn name(self) -> &'f str {
        &self.declared().name
    }

    pub fn ident(self) -> Ident {
        ident(&names::member(self.name()))
    }

    /// The writer's variable for a derived or computed field.
    pub fn variable(self) -> Ident {
        suffixed(self.name(), "value")
    }

    /// The writer's variable for the number of a varint.
    pub fn varint_variable(self) -> Ident {
        suffixed(self.name(), "varint")
    }
}

impl<'f> Link<'f> {
    pub fn owner(self) -> Record<'f> {
        self.to(self.id.record)
    }

    pub fn name(self) -> &'f str {
        &self.declared().name
    }

    pub fn ident(self) -> Ident {
        ident(&names::member(self.name()))
    }

    pub fn model_ident(self) -> Ident {
        ident(&names::model_link(self.format(), self.id))
    }

    /// The writer's variable for where it was written.
    pub fn span(self) -> Ident {
        suffixed(self.name(), "span")
    }

    /// Its function of this verb, in the module of its record.
    pub fn function(self, verb: &str) -> Ident {
        format_ident!("{verb}_{}", self.name())
    }
}

impl Item<'_, SectionId> {
    pub fn ident(self) -> Ident {
        // A section that the layout lists may be named like the root or one of its inline links.
        let implicit = 1 + self.emitter.plan[self.format().root].inline_links.len();
        let earlier = &self.format().layout.sections[..if self.id.0 < implicit { self.id.0.min(1) } else { self.id.0 }];
        let name = names::member(&self.declared().name.to_uppercase());
        let is_taken = earlier.iter().any(|section| section.name == self.declared().name);
        if is_taken { format_ident!("{name}__{}", self.id.0) } else { ident(&name) }
    }

    pub fn path(self) -> TokenStream {
        let name = self.ident();
        quote!(section::#name)
    }
}

/// The member of a context that holds a parameter.
pub fn argument(parameter: &str) -> Ident {
    format_ident!("with_{parameter}")
}

fn suffixed(name: &str, suffix: &str) -> Ident {
    ident(&names::member(&format!("{name}_{suffix}")))
}
