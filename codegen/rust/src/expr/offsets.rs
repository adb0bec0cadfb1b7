//! Where the fields of the record in scope are, and how its links are placed.

use layoutc_spec::{Element, Measure};
use proc_macro2::TokenStream;
use quote::{ToTokens, quote};

use super::{Binding, Code, Scope, Side};
use crate::{
    item::{Field, Link, Record},
    tokens::{hex, int},
};

impl Scope<'_> {
    /// A field's offset in its record.
    pub fn offset(&self, field: Field<'_>) -> Code {
        if let Some(link) = field.after.map(|link| field.to(link)) {
            let (this, module, locate, span) = (&self.this, link.owner().module(), link.locator(), link.trailer_span());
            let start = match self.side {
                Side::View => quote!(#this.0.behind(#module::#locate(#this))),
                _ => quote!(((#span.start as u64).wrapping_sub(at) as usize)),
            };
            let earlier = link.trailer().take_while(|earlier| earlier.id != field.id);
            return earlier.fold(Code::atom(start), |end, earlier| self.past(&end, earlier));
        }
        let fields: Vec<_> = field.owner().fields().take(field.id.index + 1).collect();
        let last_fixed = fields.iter().rposition(|field| field.offset.is_some()).unwrap_or(0);
        let start = hex(fields[last_fixed].offset.unwrap_or(0));
        let sizes = fields[last_fixed..field.id.index].iter().map(|&field| self.stored_size(field).under(Binding::Sum));
        Code(quote!(#start #(+ #sizes)*), if last_fixed == field.id.index { Binding::Atom } else { Binding::Sum })
    }

    /// The bytes that a field takes where it is present.
    fn present_size(&self, field: Field<'_>) -> Code {
        match &field.width {
            Some(bits) => {
                let bits = self.formula(bits).receiver();
                Code(quote!(#bits as usize / 8), Binding::Product)
            }
            None => Code::atom(int(field.size)),
        }
    }

    fn stored_size(&self, field: Field<'_>) -> Code {
        let size = self.present_size(field);
        self.condition(&field.when).map_or(size.clone(), |present| present.choose(size, &Code::atom(int(0))))
    }

    fn past(&self, start: &Code, field: Field<'_>) -> Code {
        start.binary(quote!(+), Binding::Sum, &self.stored_size(field))
    }

    /// The size of the fields behind a link, if it has any.
    pub fn trailer_size(&self, link: Link<'_>) -> Option<Code> {
        let mut fields = link.trailer();
        let first = self.stored_size(fields.next()?);
        Some(fields.fold(first, |end, field| self.past(&end, field)))
    }

    /// Where a field is in the file.
    pub(super) fn measure_field(&self, measure: Measure, field: Field<'_>) -> Code {
        let this = &self.this;
        let record = if self.side == Side::View { quote!(#this.0.offset()) } else { quote!(at) };
        let within = match measure {
            Measure::Start => self.offset(field),
            Measure::End => self.past(&self.offset(field), field),
            Measure::Size => {
                let size = self.stored_size(field);
                return Code::atom(quote!(rt::math::wide::<usize>(#size)));
            }
        };
        Code::atom(quote!(rt::math::wide(#record.wrapping_add(::core::convert::identity::<usize>(#within) as u64))))
    }

    /// The size of a record's leading fields, as a `usize`.
    pub fn size(&self, record: Record<'_>) -> Code {
        if let Some(size) = &record.size {
            let value = self.formula(size).receiver();
            return size
                .expr
                .as_int()
                .map_or(Code(quote!(#value as usize), Binding::Product), |size| Code::atom(int(size)));
        }
        record.fields().take(record.leading_fields().len()).fold(Code::atom(int(0)), |before, field| {
            let end = |size: Code| self.offset(field).binary(quote!(+), Binding::Sum, &size);
            match self.condition(&field.when) {
                Some(present) if field.offset.is_some() => present.choose(end(self.present_size(field)), &before),
                _ => end(self.stored_size(field)),
            }
        })
    }

    /// A field's bytes in a view.
    pub fn raw(&self, field: Field<'_>) -> TokenStream {
        let (this, offset, size) = (&self.this, self.offset(field), self.present_size(field));
        quote!(#this.0.raw(#offset, #size))
    }

    /// A field of a view, as its stored type.
    pub fn stored(&self, field: Field<'_>) -> TokenStream {
        let (this, offset, ty) = (&self.this, self.offset(field), field.stored_type());
        match self.condition(&field.width) {
            Some(bits) => quote!((#this.0.uint(#offset, #bits) as #ty)),
            None => quote!(#this.0.get::<#ty>(#offset)),
        }
    }

    /// A field of a view as the place of an error or a finding.
    pub fn spot(&self, field: Field<'_>) -> TokenStream {
        let (this, name, offset) = (&self.this, &field.name, self.offset(field));
        quote!(#this.0.spot(#name, #offset))
    }

    /// The stored bits of each of a link's integers.
    pub fn bits(&self, link: Link<'_>) -> TokenStream {
        match &link.element {
            Element::Narrow(_, bits) => self.formula(bits).into_token_stream(),
            element => int(element.plain_size().unwrap_or(0) * 8),
        }
    }

    pub fn placing(&self, link: Link<'_>) -> TokenStream {
        let empty_at_start = link.empty_at_section_start;
        if link.align.is_none() && link.pad.is_none() && !empty_at_start {
            return quote!(rt::Placing::NEXT);
        }
        let (align, pad) = (self.int_or(&link.align, 1), self.int_or(&link.pad, 0));
        quote!(rt::Placing { align: #align, pad: #pad, empty_at_start: #empty_at_start })
    }

    /// `each` link's statements, in the order in which the links are walked and placed.
    pub fn in_order(&self, record: Record<'_>, each: impl Fn(Link<'_>) -> TokenStream) -> TokenStream {
        let usual: Vec<_> = record.links().map(|link| link.id).collect();
        let emit = |links: &[_]| links.iter().map(|&id| each(record.to(id))).collect::<TokenStream>();
        let Some(reorder) = &record.reorder else { return emit(&usual) };
        let differs = |&index: &usize| usual[index] != reorder.links[index];
        let (Some(first), Some(last)) = ((0..usual.len()).find(differs), (0..usual.len()).rfind(differs)) else {
            return emit(&usual);
        };
        let (before, after) = (emit(&usual[..first]), emit(&usual[last + 1..]));
        let (when, variant, usual) =
            (self.formula(&reorder.when), emit(&reorder.links[first..=last]), emit(&usual[first..=last]));
        quote!(#before if #when { #variant } else { #usual } #after)
    }
}
