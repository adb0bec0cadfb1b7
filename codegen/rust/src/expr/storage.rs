//! Where the fields and links of the record in scope are stored, and what its fields store.

use layoutc_spec::plan::{Landmark, Mobility, Offset, Piece, Start, Storage};
use layoutc_spec::{Literal, Measure, Varint};
use proc_macro2::TokenStream;
use quote::quote;

use super::{Code, Precedence, Scope, Side, if_else};
use crate::item::{Field, Link};
use crate::tokens::{hex, int, option, size, variant};

impl Scope<'_> {
    /// An offset in the record, as a `usize`.
    pub fn offset(&self, offset: Offset) -> TokenStream {
        let this = &self.this;
        let module = self.record.module();
        let bytes = size(offset.bytes);
        match (offset.from, self.side) {
            (Landmark::Start, _) => hex(offset.bytes as u64),
            (Landmark::FieldsSize, Side::View) => quote!(#module::fields_size(#this)),
            (Landmark::FieldsSize, Side::Model) => quote!(fields_size),
            (Landmark::Anchor(anchor), side) => {
                let anchor = size(anchor);
                let anchors = if side == Side::View { quote!(#this.anchors) } else { quote!(anchors) };
                quote!(#anchors.get(#anchor, #bytes))
            }
        }
    }

    /// The bytes by which a field moves the next, as a `usize`. `varint` gives those of a varint that is present.
    pub fn field_size(&self, field: Field<'_>, varint: impl FnOnce(TokenStream) -> TokenStream) -> Code {
        let Storage::Varint { kind, longest, .. } = field.storage else { return self.size(&field.size) };
        let size = match self.side {
            Side::View => {
                let (this, offset, kind, longest) =
                    (&self.this, self.offset(field.offset), varint_kind(kind), size(longest));
                varint(quote!(#this.window.varint_size(#offset, #kind, #longest)))
            }
            Side::Model => {
                let number = field.varint_variable();
                quote!(out.varint_size(#number))
            }
        };
        if_else(self.condition(&field.present), Code::atom(size), quote!(0))
    }

    /// The same in a record that has been measured.
    pub fn known_size(&self, field: Field<'_>) -> Code {
        self.field_size(field, |size| quote!(#size.unwrap_or(0)))
    }

    /// A field's offset in the file, as a `u64`.
    pub fn file_offset(&self, field: Field<'_>) -> TokenStream {
        let this = &self.this;
        let start = if self.side == Side::View { quote!(#this.window.offset()) } else { quote!(start) };
        let offset = self.offset(field.offset);
        match field.offset.constant() {
            Some(0) => start,
            Some(_) => quote!(#start.wrapping_add(#offset)),
            None => quote!(#start.wrapping_add(#offset as u64)),
        }
    }

    pub(super) fn measure_field(&self, measure: Measure, field: Field<'_>) -> Code {
        let start = self.file_offset(field);
        let size = self.known_size(field);
        let value = match measure {
            Measure::Start => start,
            Measure::End => quote!(#start.wrapping_add(rt::math::wide::<usize>(#size) as u64)),
            Measure::Size => return Code::atom(quote!(rt::math::wide::<usize>(#size))),
        };
        Code::atom(value).cast(quote!(i64))
    }

    /// A field's bytes in a view.
    pub fn raw(&self, field: Field<'_>) -> TokenStream {
        let this = &self.this;
        let offset = self.offset(field.offset);
        let size = int(field.declared().size);
        quote!(#this.window.raw(#offset, #size))
    }

    /// A field of a view, in its stored type.
    pub fn stored(&self, field: Field<'_>) -> TokenStream {
        let this = &self.this;
        let order = field.big_endian.map(|big_endian| quote!(.with_big_endian(#big_endian)));
        let window = quote!(#this.window #order);
        let offset = self.offset(field.offset);
        let ty = field.stored_type();
        match &field.storage {
            Storage::Number(_) | Storage::Array(..) | Storage::Bytes(_) => quote!(#window.get::<#ty>(#offset)),
            Storage::Narrow(_, bits) => {
                let bits = self.expr(bits);
                quote!(#window.narrow::<#ty>(#offset, #bits))
            }
            Storage::Bits { skip, len, high_first, .. } => {
                let range = bit_range(*skip, *len, high_first.or(field.big_endian), quote!(#this.window));
                quote!(#this.window.bits::<#ty>(#offset, #range))
            }
            Storage::Varint { kind, .. } => {
                let kind = varint_kind(*kind);
                quote!(#this.window.varint::<#ty>(#offset, #kind))
            }
        }
    }

    /// A constant of a model: in its stored type if that has whole bytes, and else as an `i64`.
    pub fn constant(&self, field: Field<'_>, value: &Literal) -> TokenStream {
        let this = &self.this;
        let name = field.name();
        let ty = field.stored_type();
        match field.storage {
            Storage::Number(_) | Storage::Array(..) | Storage::Bytes(_) => {
                let value = field.stored_literal(value);
                quote!(rt::Writer::constant::<#ty>(#value, &#this.kept, #name))
            }
            Storage::Narrow(..) | Storage::Bits { .. } | Storage::Varint { .. } => {
                let value = int(value.as_int());
                quote!(#this.kept.constant(#name, #value))
            }
        }
    }

    /// A field of a view as the place of an error or a finding.
    pub fn spot(&self, field: Field<'_>) -> TokenStream {
        let this = &self.this;
        let name = field.name();
        let offset = self.offset(field.offset);
        quote!(#this.window.spot(#name, #offset))
    }

    /// A link's window in a view.
    pub fn window(&self, link: Link<'_>) -> TokenStream {
        let this = &self.this;
        let module = link.owner().module();
        let (locate, find) = (link.function("locate"), link.function("find"));
        match link.start {
            Start::Inline { .. } => quote!(#module::#locate(#this)),
            Start::Field(_) | Start::After(_) | Start::At(..) | Start::Part => {
                quote!(#this.window.or_nowhere(#module::#find(#this)))
            }
        }
    }

    /// The `rt::PieceRule` of a link.
    pub fn piece_rule(&self, piece: &Piece) -> TokenStream {
        let align = Some(&piece.align).filter(|align| align.as_int() != Some(1)).map(|align| self.expr(align));
        let pad = Some(&piece.pad).filter(|pad| pad.as_int() != Some(0)).map(|pad| self.expr(pad));
        let (base, start) = match &piece.mobility {
            Mobility::Adjacent => (quote!(rt::PieceRule::NEXT), None),
            Mobility::Free => (quote!(rt::PieceRule::FREE), None),
            Mobility::Pinned(offset) => (quote!(rt::PieceRule::NEXT), Some(option(self.condition(offset)))),
        };
        let members = [
            align.map(|align| quote!(align: #align,)),
            pad.map(|pad| quote!(pad: #pad,)),
            piece.empty_at_start.then(|| quote!(empty_at_start: true,)),
            start.map(|offset| quote!(start: rt::Start::Pinned(#offset),)),
        ];
        if members.iter().all(Option::is_none) { base } else { quote!(rt::PieceRule { #(#members)* ..#base }) }
    }

    /// The offset at which a field ends, as a `usize`.
    pub fn field_end(&self, field: Field<'_>, size: &Code) -> TokenStream {
        let offset = self.offset(field.offset);
        let size = size.under(Precedence::Sum);
        quote!(#offset + #size)
    }
}

pub fn varint_kind(kind: Varint) -> TokenStream {
    let kind = variant(kind);
    quote!(rt::Varint::#kind)
}

/// An `rt::BitRange`. With no order of its own, it has that of the window or the writer in `ordered`.
pub fn bit_range(skip: u8, len: u8, high_first: Option<bool>, ordered: TokenStream) -> TokenStream {
    let (skip, len) = (int(skip), int(len));
    let high_first = high_first.map_or(quote!(#ordered.is_big_endian()), |high_first| quote!(#high_first));
    quote!(rt::BitRange { skip: #skip, len: #len, high_first: #high_first })
}
