//! An item of a format together with the format, and what it is called in Rust.

use std::ops::{Deref, Index};

use layoutc_spec::{Case, FieldId, Format, LetId, LinkId, RecordId, SectionId, names};
use proc_macro2::{Ident, TokenStream};
use quote::{format_ident, quote};

use crate::tokens::ident;

/// The record, field, link or let that an id names.
#[derive(Clone, Copy)]
pub struct Item<'f, Id> {
    pub format: &'f Format,
    pub id: Id,
}

pub type Record<'f> = Item<'f, RecordId>;
pub type Field<'f> = Item<'f, FieldId>;
pub type Link<'f> = Item<'f, LinkId>;

impl<'f, Id: Copy> Item<'f, Id>
where
    Format: Index<Id>,
{
    pub fn new(format: &'f Format, id: Id) -> Self {
        Self { format, id }
    }

    /// Another item of the same format.
    pub fn to<Other>(self, id: Other) -> Item<'f, Other> {
        Item { format: self.format, id }
    }

    /// The item itself, for as long as the format lives.
    pub fn get(self) -> &'f <Format as Index<Id>>::Output {
        &self.format[self.id]
    }
}

impl<Id: Copy> Deref for Item<'_, Id>
where
    Format: Index<Id>,
{
    type Target = <Format as Index<Id>>::Output;

    fn deref(&self) -> &Self::Target {
        self.get()
    }
}

impl<'f> Record<'f> {
    pub fn is_root(self) -> bool {
        self.id == self.format.root
    }

    pub fn fields(self) -> impl DoubleEndedIterator<Item = Field<'f>> {
        self.id.fields(self.format).map(move |(id, _)| self.to(id))
    }

    pub fn links(self) -> impl DoubleEndedIterator<Item = Link<'f>> {
        self.id.links(self.format).map(move |(id, _)| self.to(id))
    }

    pub fn lets(self) -> impl Iterator<Item = Item<'f, LetId>> {
        self.id.lets(self.format).map(move |(id, _)| self.to(id))
    }

    pub fn view(self) -> Ident {
        ident(&names::view(self.format, self.id))
    }

    pub fn model(self) -> Ident {
        ident(&names::model(self.format, self.id))
    }

    /// The module of its functions, where no name from the schema can collide with theirs.
    pub fn module(self) -> Ident {
        ident(&names::member(&format!("{}_io", self.name)))
    }
}

impl<'f> Field<'f> {
    pub fn owner(self) -> Record<'f> {
        self.to(self.id.record)
    }

    pub fn ident(self) -> Ident {
        ident(&names::member(&self.name))
    }

    /// The writer's variable for a derived or computed field.
    pub fn variable(self) -> Ident {
        ident(&names::member(&format!("{}_value", self.name)))
    }
}

impl<'f> Link<'f> {
    pub fn owner(self) -> Record<'f> {
        self.to(self.id.record)
    }

    pub fn ident(self) -> Ident {
        ident(&names::member(&self.name))
    }

    pub fn model_ident(self) -> Ident {
        ident(&names::model_link(self.format, self.id))
    }

    /// The writer's variable for where it was written.
    pub fn span(self) -> Ident {
        ident(&names::member(&format!("{}_span", self.name)))
    }

    /// The fields that are stored behind it.
    pub fn trailer(self) -> impl Iterator<Item = Field<'f>> {
        self.id.trailer(self.format).map(move |id| self.to(id))
    }

    /// The writer's variable for where they were written.
    pub fn trailer_span(self) -> Ident {
        ident(&names::member(&format!("{}_trailer", self.name)))
    }

    /// The function that gives its window.
    pub fn locator(self) -> Ident {
        format_ident!("locate_{}", self.name)
    }

    /// The function that picks its case.
    pub fn picker(self) -> Ident {
        format_ident!("pick_{}", self.name)
    }

    /// The record that its users see.
    pub fn target(self) -> Option<Record<'f>> {
        self.record(self.format).map(|id| self.to(id))
    }

    pub fn is_table(self) -> bool {
        self.format[self.id].is_owned_table
    }

    pub fn cases(self) -> &'f [Case] {
        self.get().element.cases()
    }

    /// The constant of its section.
    pub fn section(self) -> Option<TokenStream> {
        self.section.map(|id| self.to(id).path())
    }
}

impl Item<'_, SectionId> {
    pub fn ident(self) -> Ident {
        // An inline link of the root may be named like a listed section.
        let is_first =
            self.format.layout.sections.iter().position(|section| section.name == self.name) == Some(self.id.0);
        let name = names::member(&self.name.to_uppercase());
        if is_first { ident(&name) } else { format_ident!("{name}__{}", self.id.0) }
    }

    pub fn path(self) -> TokenStream {
        let name = self.ident();
        quote!(section::#name)
    }
}
