//! How an expression reads the fields, links and lets of a record.

use layoutc_spec::{
    Element, Expr, ExprKind, FieldId, FieldType, Format, LetId, LinkId, Measure, Position, Role, names,
};
use proc_macro2::TokenStream;
use quote::quote;

use super::{Binding, Code, Scope, Side, all};
use crate::{
    item::{Field, Item, Link},
    tokens::{ident, int},
};

/// Whether evaluating `expr` on a model takes the model's root.
pub fn reads_file(format: &Format, expr: &Expr) -> bool {
    expr.contains(&|expr| match expr.kind {
        ExprKind::File => true,
        ExprKind::Let(_, id) => reads_file(format, &format[id].value.expr),
        ExprKind::Field(_, id) => format[id].when.as_ref().is_some_and(|when| reads_file(format, &when.expr)),
        _ => false,
    })
}

impl Scope<'_> {
    /// A field of the record in scope.
    pub fn own(&self, field: Field<'_>) -> Code {
        self.field(if field.owner().is_root() { self.file.clone() } else { self.this.clone() }, field.id)
    }

    pub(super) fn field(&self, record: TokenStream, id: FieldId) -> Code {
        let field = Item::new(self.format, id);
        let scope = self.moved(record.clone());
        let (name, variable, text) = (field.ident(), field.variable(), &field.name);
        let stored = match (self.side, &field.role) {
            (Side::View, _) if matches!(field.ty, FieldType::Bytes | FieldType::Char) => scope.raw(field),
            (Side::View, _) => scope.stored(field),
            (_, Role::Stored) if field.names.is_some() => quote!(#record.#name.0),
            (_, Role::Stored) => quote!(#record.#name),
            (_, Role::Constant(value)) => {
                let (ty, value) = (field.stored_type(), field.stored_literal(value));
                quote!(out.constant::<#ty>(#value, &#record.kept, #text))
            }
            _ => match id.counted_link(self.format) {
                Some(link) => {
                    let list = self.link(record, link).receiver();
                    quote!(#list.len())
                }
                None => return Code::atom(quote!(#variable)),
            },
        };
        let in_model = self.side != Side::View && field.role == Role::Stored;
        let (value, absent) = match field.ty {
            FieldType::Bool if in_model => (Code::atom(stored), quote!(false)),
            FieldType::Bool => (Code(quote!(#stored != 0), Binding::Compare), quote!(false)),
            FieldType::Scalar(_) => (Code::atom(quote!(rt::math::wide(#stored))), quote!(rt::Plain::ZERO)),
            FieldType::Array(..) => (Code::atom(stored), quote!(rt::Plain::ZERO)),
            _ if self.side == Side::View => (Code::atom(stored), quote!(b"".as_slice())),
            _ => (Code::atom(quote!(#stored.as_slice())), quote!(b"".as_slice())),
        };
        match scope.condition(&field.when) {
            Some(present) => present.choose(value, &Code::atom(absent)),
            None => value,
        }
    }

    pub(super) fn link(&self, record: TokenStream, id: LinkId) -> Code {
        let link = Item::new(self.format, id);
        let (name, default, ty) = (link.ident(), link.present_default(), link.present_model_type());
        let is_plain = link.plain_type().is_some() && !link.is_many();
        let value = match self.side {
            // Not through the accessor, since the choice of a codec may read the bytes that it is for.
            Side::View if link.element == Element::Padding || link.packing.is_some() => {
                let place = self.located(record, link);
                return Code::atom(quote!(#place.bytes()));
            }
            Side::View if link.is_optional() => quote!(#record.#name().unwrap_or(#default)),
            Side::View => quote!(#record.#name()),
            _ if link.absent().is_none() => quote!(#record.#name),
            _ if is_plain => quote!(#record.#name.unwrap_or(#default)),
            _ if link.is_many() || link.element == Element::Bytes && link.packing.is_none() => {
                return Code::atom(quote!(#record.#name.as_deref().unwrap_or_default()));
            }
            _ => quote!(#record.#name.as_ref().unwrap_or(&<#ty>::default())),
        };
        Code::atom(match link.element {
            Element::Bytes if link.packing.is_some() => quote!(#value.stored()),
            Element::Bytes if self.side != Side::View => quote!(#value.as_slice()),
            Element::Scalar(_) | Element::Narrow(..) if is_plain => quote!(rt::math::wide(#value)),
            _ => value,
        })
    }

    pub(super) fn named(&self, record: TokenStream, id: LetId) -> Code {
        let (name, value) = (ident(&names::member(&self.format[id].name)), &self.format[id].value.expr);
        let takes_file = self.side != Side::View && id.record != self.format.root && reads_file(self.format, value);
        let file = takes_file.then_some(&self.file);
        let fail = value.can_fail(self.format).then(|| quote!(?));
        Code::atom(quote!(#record.#name(#file)#fail))
    }

    pub(super) fn measure(&self, measure: Measure, record: TokenStream, id: LinkId) -> Code {
        let link = Item::new(self.format, id);
        let (span, place) = (link.span(), self.located(record, link));
        Code::atom(match (self.side, measure) {
            (Side::View, Measure::Start) => quote!(rt::math::wide(#place.offset())),
            (Side::View, Measure::End) => quote!(rt::math::wide(#place.end())),
            (Side::View, Measure::Size) => quote!(rt::math::wide(#place.len())),
            (_, Measure::Start) => quote!(#span.start),
            (_, Measure::End) => quote!(#span.end()),
            (_, Measure::Size) => quote!(#span.size),
        })
    }

    /// A link's window in a view. `parse` has seen to it that there is one.
    pub fn located(&self, record: TokenStream, link: Link<'_>) -> TokenStream {
        let (module, locate) = (link.owner().module(), link.locator());
        quote!(#module::#locate(#record).unwrap_or_default())
    }

    pub(super) fn present(&self, expr: &Expr) -> Code {
        let condition = match &expr.kind {
            ExprKind::Field(record, id) => self.moved(self.expr(record).receiver()).condition(&self.format[*id].when),
            ExprKind::Link(record, id) => self.moved(self.expr(record).receiver()).has(Item::new(self.format, *id)),
            _ => None,
        };
        condition.unwrap_or(Code::atom(quote!(true)))
    }

    /// When a link of the record in scope is present, unless it always is.
    pub fn has(&self, link: Link<'_>) -> Option<Code> {
        let (this, name) = (&self.this, link.ident());
        let is_some = match link.position {
            Position::At { field, absent: Some(absent), .. } if self.side == Side::View => {
                Some(self.own(link.to(field)).binary(quote!(!=), Binding::Compare, &Code::atom(int(absent))))
            }
            Position::At { absent: Some(_), .. } => Some(Code::atom(quote!(#this.#name.is_some()))),
            _ => None,
        };
        all(self.condition(&link.when).into_iter().chain(is_some))
    }
}
