//! The Rust types of fields and links, and their values in a new model.

use layoutc_spec::plan::{Content, Held, Item, Storage};
use layoutc_spec::{FieldType, Literal, Scalar, names};
use proc_macro2::{Ident, TokenStream};
use quote::{ToTokens, quote};

use crate::item::{Field, Link};
use crate::tokens::{byte_array, ident, number, scalar, size};

fn array(lane: Scalar, len: usize) -> TokenStream {
    let lane = scalar(lane);
    let len = size(len);
    quote!([#lane; #len])
}

impl Field<'_> {
    /// The type in which it is read.
    pub fn stored_type(self) -> TokenStream {
        match self.storage {
            Storage::Array(lane, len) => array(lane, len),
            Storage::Bytes(len) => array(Scalar::U8, len),
            Storage::Number(ty) | Storage::Narrow(ty, _) | Storage::Bits { ty, .. } | Storage::Varint { ty, .. } => {
                scalar(ty).into_token_stream()
            }
        }
    }

    pub fn is_bool(self) -> bool {
        self.declared().ty == FieldType::Bool
    }

    /// The type that names its values.
    pub fn newtype(self) -> Option<Ident> {
        self.declared().names.map(|id| ident(&names::type_name(&self.format()[id].name)))
    }

    /// Its type for users.
    pub fn value_type(self) -> TokenStream {
        match self.newtype() {
            Some(newtype) => newtype.into_token_stream(),
            None if self.is_bool() => quote!(bool),
            None => self.stored_type(),
        }
    }

    /// A literal as its [`stored_type`](Self::stored_type).
    pub fn stored_literal(self, value: &Literal) -> TokenStream {
        match (&self.storage, value) {
            (_, Literal::Bytes(bytes)) => byte_array(bytes),
            (Storage::Number(ty) | Storage::Array(ty, _), _) => number(value, *ty),
            (storage, _) => number(value, storage.integer().unwrap_or(Scalar::U8)),
        }
    }

    /// A literal as its [`value_type`](Self::value_type).
    pub fn literal(self, value: &Literal) -> TokenStream {
        let stored = self.stored_literal(value);
        match self.newtype() {
            Some(newtype) => quote!(#newtype(#stored)),
            None if self.is_bool() => (*value == Literal::Bool(true)).into_token_stream(),
            None => stored,
        }
    }
}

/// The type of an item that is no record.
pub fn plain_type(item: &Item) -> Option<TokenStream> {
    match *item {
        Item::Number(ty) | Item::Narrow(ty, _) => Some(scalar(ty).into_token_stream()),
        Item::Array(lane, len) => Some(array(lane, len)),
        Item::Record(_) => None,
    }
}

/// The value of some content's type that is all zeros or empty.
pub fn empty(content: &Content) -> TokenStream {
    if let Content::One(Item::Array(..)) = content { quote!(rt::Plain::ZERO) } else { quote!(Default::default()) }
}

impl Link<'_> {
    /// The type in a view of its content, or of that of one of its cases.
    pub fn view_type(self, content: &Content) -> TokenStream {
        let record = |held: &Held| {
            let view = self.to(held.record).view();
            quote!(#view<'a>)
        };
        let item = |item: &Item| item.held().map(record).or(plain_type(item));
        match content {
            Content::Bytes(_) | Content::Padding(_) => quote!(&'a [u8]),
            Content::Packed(..) => quote!(rt::Packed<&'a [u8]>),
            Content::Text(..) => quote!(rt::TextView<'a>),
            Content::Union(..) => self.union_view_type(),
            Content::One(one) => item(one).into_token_stream(),
            Content::Within(_, held) => record(held),
            Content::List(each @ Item::Narrow(..), _) => generic(quote!(rt::Ints), item(each)),
            Content::List(each @ (Item::Number(_) | Item::Array(..)), _) => generic(quote!(rt::List), item(each)),
            Content::List(Item::Record(held), _) => self.list_type(held),
            Content::Range { table, .. } | Content::Table(table, _) => self.list_type(&table.held),
            Content::Pooled(pool) => self.list_type(&pool.held),
            Content::Owned { index, table, .. } => {
                let (record, index) = (record(&table.held), plain_type(index));
                quote!(rt::Owned<'a, #record, #index>)
            }
            Content::Pool(pool) => {
                let record = record(&pool.held);
                quote!(Vec<#record>)
            }
        }
    }

    fn list_type(self, held: &Held) -> TokenStream {
        let record = self.to(held.record);
        let view = record.view();
        generic(if record.stride.is_some() { quote!(rt::List) } else { quote!(rt::Chain) }, quote!(#view<'a>))
    }

    /// The type in a model of its content, or of that of one of its cases.
    pub fn content_type(self, content: &Content) -> TokenStream {
        let record = |held: &Held| self.to(held.record).model().into_token_stream();
        let single = |held: &Held| {
            let record = record(held);
            if held.is_recursive { quote!(::std::boxed::Box<#record>) } else { record }
        };
        let element = match content {
            Content::Packed(..) => return quote!(rt::Packed),
            Content::Text(..) => return quote!(rt::Text),
            Content::Union(..) => return self.union().into_token_stream(),
            Content::Pooled(_) => return quote!(usize),
            Content::One(Item::Record(held)) | Content::Within(_, held) => return single(held),
            Content::One(item) => return plain_type(item).into_token_stream(),
            Content::Bytes(_) | Content::Padding(_) => quote!(u8),
            Content::List(item, _) => item.held().map(record).or(plain_type(item)).into_token_stream(),
            Content::Owned { table, .. } | Content::Range { table, .. } | Content::Table(table, _) => {
                record(&table.held)
            }
            Content::Pool(pool) => record(&pool.held),
        };
        quote!(Vec<#element>)
    }

    pub fn model_type(self) -> TokenStream {
        let content = self.content_type(&self.content);
        if self.is_option { quote!(Option<#content>) } else { content }
    }

    /// Whether a view has a method for it.
    pub fn has_getter(self) -> bool {
        !matches!(self.content, Content::Padding(_))
    }

    /// Its value in a new model.
    pub fn default_value(self) -> TokenStream {
        if self.is_option { quote!(None) } else { empty(&self.content) }
    }
}

fn generic(list: TokenStream, element: impl ToTokens) -> TokenStream {
    quote!(#list<'a, #element>)
}
