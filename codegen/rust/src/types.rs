//! The Rust types of fields and links, and their values in a new model.

use layoutc_spec::{Element, FieldType, Literal, Position, Scalar, Shape, names};
use proc_macro2::{Ident, TokenStream};
use quote::{ToTokens, quote};

use crate::{
    item::{Field, Link},
    tokens::{byte_array, ident, int, number, scalar},
};

pub fn array(lane: Scalar, len: u64) -> TokenStream {
    let (lane, len) = (scalar(lane), int(len));
    quote!([#lane; #len])
}

impl Field<'_> {
    /// The type of its bytes.
    pub fn stored_type(self) -> TokenStream {
        match self.ty {
            FieldType::Scalar(ty) => scalar(ty).into_token_stream(),
            FieldType::Bool => quote!(u8),
            FieldType::Array(lane, len) => array(lane, len),
            FieldType::Bytes | FieldType::Char => array(Scalar::U8, self.size),
        }
    }

    /// The type that names its values.
    pub fn newtype(self) -> Option<Ident> {
        self.names.map(|id| ident(&names::type_name(&self.format[id].name)))
    }

    /// Its type for users.
    pub fn value_type(self) -> TokenStream {
        match (self.newtype(), self.ty) {
            (Some(newtype), _) => newtype.into_token_stream(),
            (_, FieldType::Bool) => quote!(bool),
            _ => self.stored_type(),
        }
    }

    /// How many lanes or bytes it has, if it is an array.
    pub fn array_len(self) -> Option<u64> {
        match self.ty {
            FieldType::Array(_, len) => Some(len),
            FieldType::Bytes | FieldType::Char => Some(self.size),
            _ => None,
        }
    }

    /// A literal as its [`stored_type`](Self::stored_type).
    pub fn stored_literal(self, value: &Literal) -> TokenStream {
        match (self.ty, value) {
            (_, Literal::Bytes(bytes)) => byte_array(bytes),
            (FieldType::Array(lane, len), Literal::Int(_) | Literal::Float(_)) => {
                let (lane, len) = (number(value, lane), int(len));
                quote!([#lane; #len])
            }
            (FieldType::Scalar(ty) | FieldType::Array(ty, _), _) => number(value, ty),
            _ => number(value, Scalar::U8),
        }
    }

    /// A literal as its [`value_type`](Self::value_type).
    pub fn literal(self, value: &Literal) -> TokenStream {
        let stored = self.stored_literal(value);
        match (self.newtype(), self.ty) {
            (Some(newtype), _) => quote!(#newtype(#stored)),
            (_, FieldType::Bool) => (!matches!(value, Literal::Bool(false) | Literal::Int(0))).into_token_stream(),
            _ => stored,
        }
    }

    pub fn zero(self) -> Literal {
        match self.ty {
            FieldType::Bytes | FieldType::Char => Literal::Bytes(vec![0; self.size as usize]),
            _ => Literal::Int(0),
        }
    }

    /// Its value in a new model.
    pub fn default_value(self) -> TokenStream {
        self.literal(&self.default.clone().unwrap_or_else(|| self.zero()))
    }
}

impl Link<'_> {
    /// Whether it has an offset that means none.
    pub fn absent(self) -> Option<i64> {
        match self.position {
            Position::At { absent, .. } => absent,
            _ => None,
        }
    }

    /// Whether a file may lack it, which makes it an `Option` in a view.
    pub fn is_optional(self) -> bool {
        self.when.is_some() || self.absent().is_some()
    }

    /// Whether users see a list.
    pub fn is_many(self) -> bool {
        self.is_list() || self.owns.is_some()
    }

    /// The type of a number or an array that it holds.
    pub fn plain_type(self) -> Option<TokenStream> {
        plain_type(&self.element)
    }

    /// Its type in a view, where it is present.
    pub fn view_type(self) -> TokenStream {
        if let Some(record) = self.target() {
            let view = record.view();
            return match (&self.position, self.plain_type()) {
                (Position::Pool, _) => quote!(Vec<#view<'a>>),
                (_, Some(index)) => quote!(rt::Owned<'a, #view<'a>, #index>),
                _ if !self.is_many() => quote!(#view<'a>),
                _ if record.id.is_uniform(self.format) => quote!(rt::List<'a, #view<'a>>),
                _ => quote!(rt::Chain<'a, #view<'a>>),
            };
        }
        match (&self.element, self.plain_type()) {
            (_, Some(plain)) if !self.is_many() => plain,
            (Element::Narrow(..), Some(plain)) => quote!(rt::Ints<'a, #plain>),
            (_, Some(plain)) => quote!(rt::List<'a, #plain>),
            (Element::Text(_), _) => quote!(rt::TextView<'a>),
            (Element::Union(_), _) => self.union_view_type(),
            _ if self.packing.is_some() => quote!(rt::Packed<&'a [u8]>),
            _ => quote!(&'a [u8]),
        }
    }

    /// Its type in a model, where it is present.
    pub fn present_model_type(self) -> TokenStream {
        let element = match (self.target(), self.plain_type(), &self.element) {
            _ if matches!(self.shape, Shape::Pooled(_)) => return quote!(usize),
            (Some(record), ..) => record.model().into_token_stream(),
            (_, Some(plain), _) => plain,
            (.., Element::Text(_)) => quote!(rt::Text),
            (.., Element::Union(_)) => self.union().into_token_stream(),
            _ if self.packing.is_some() => quote!(rt::Packed),
            _ => quote!(Vec<u8>),
        };
        if self.is_many() { quote!(Vec<#element>) } else { element }
    }

    pub fn model_type(self) -> TokenStream {
        let present = self.present_model_type();
        if self.absent().is_some() { quote!(Option<#present>) } else { present }
    }

    /// The value of its present type that is all zeros or empty.
    pub fn present_default(self) -> TokenStream {
        match self.element {
            Element::Array(..) if !self.is_many() => quote!(rt::Plain::ZERO),
            _ => quote!(Default::default()),
        }
    }

    /// Its value in a new model.
    pub fn default_value(self) -> TokenStream {
        if self.absent().is_some() { quote!(None) } else { self.present_default() }
    }
}

pub fn plain_type(element: &Element) -> Option<TokenStream> {
    match *element {
        Element::Scalar(ty) | Element::Narrow(ty, _) => Some(scalar(ty).into_token_stream()),
        Element::Array(lane, len) => Some(array(lane, len)),
        _ => None,
    }
}
