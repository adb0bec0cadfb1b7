//! How an expression reads the fields, links and `let`s of the record in scope.

use layoutc_spec::plan::{Content, Item, Plan, Source, Storage};
use layoutc_spec::{Expr, ExprKind, Function, LetId, Measure, names};
use proc_macro2::TokenStream;
use quote::quote;

use super::{Code, Scope, Side, all, if_else, widened};
use crate::item::{self, Field, Link};
use crate::tokens::{ident, int};
use crate::types::empty;

/// Whether evaluating `expr` on a model takes the model's root.
pub fn reads_file(plan: &Plan, expr: &Expr) -> bool {
    expr.contains(&|expr| match &expr.kind {
        ExprKind::File => true,
        ExprKind::Let(_, id) => reads_file(plan, &plan[*id].value),
        ExprKind::Field(_, id) => plan[*id].present.as_ref().is_some_and(|when| reads_file(plan, when)),
        ExprKind::Call(Function::Present, part) if let ExprKind::Link(_, id) = part[0].kind => {
            plan[id].when.as_ref().is_some_and(|when| reads_file(plan, &when.expr))
        }
        _ => false,
    })
}

impl Scope<'_> {
    /// The value of a field, which is zero if it is absent.
    pub fn field(&self, field: Field<'_>) -> Code {
        let this = &self.this;
        let name = field.ident();
        let zero = match field.storage {
            Storage::Bytes(_) => quote!(b"".as_slice()),
            _ if field.is_bool() => quote!(false),
            _ => quote!(rt::Plain::ZERO),
        };
        let value = match (self.side, &field.source) {
            (Side::View, _) if matches!(field.storage, Storage::Bytes(_)) => Code::atom(self.raw(field)),
            (Side::View, _) if field.present.is_some() => {
                let value = as_operand(field, quote!(field.get()));
                return Code::atom(quote!(#this.#name().map_or(#zero, |field| #value)));
            }
            (Side::View, _) => as_operand(field, quote!(#this.#name().get())),
            (Side::Model, Source::Stored(_)) => as_operand(field, quote!(#this.#name)),
            (Side::Model, Source::Constant(value)) => self.constant_operand(field, value),
            (Side::Model, _) => match field.id.counted_link(field.format()) {
                Some(link) => {
                    let list = self.link(field.to(link)).receiver();
                    Code::atom(quote!(#list.len())).cast(quote!(i64))
                }
                None => return Code::atom(field.variable()),
            },
        };
        if_else(self.condition(&field.present), value, zero)
    }

    fn constant_operand(&self, field: Field<'_>, value: &layoutc_spec::Literal) -> Code {
        let constant = self.constant(field, value);
        let number = match field.storage {
            Storage::Bytes(_) => {
                let (this, name, bytes) = (&self.this, field.name(), super::literal(value));
                return Code::atom(quote!(#this.kept.bytes(#name).unwrap_or(#bytes)));
            }
            Storage::Array(..) => return Code::atom(constant),
            Storage::Number(ty) => widened(ty, constant),
            Storage::Narrow(..) | Storage::Bits { .. } | Storage::Varint { .. } => Code::atom(constant),
        };
        if field.is_bool() { number.equals(&Code::atom(int(0))).not() } else { number }
    }

    /// What a link holds, which is empty or zero if it is absent.
    pub(super) fn link(&self, link: Link<'_>) -> Code {
        let value = self.content(link);
        match (&link.content, self.side) {
            (Content::Packed(..) | Content::Padding(_), Side::View) => {
                // Not through the content, since the choice of a codec may read the bytes that it is for.
                let window = crate::read::trimmed(link, self.window(link));
                Code::atom(quote!(#window.bytes()))
            }
            (Content::Packed(..), Side::Model) => Code::atom(quote!(#value.stored())),
            (Content::Bytes(_), Side::Model) => Code::atom(quote!(#value.as_slice())),
            (Content::One(Item::Number(ty) | Item::Narrow(ty, _)), _) => widened(*ty, value),
            _ => Code::atom(value),
        }
    }

    /// What a link holds, in the type that users see.
    pub fn content(&self, link: Link<'_>) -> TokenStream {
        let this = &self.this;
        let name = link.ident();
        match self.side {
            Side::View if link.is_optional() => {
                let (module, get) = (link.owner().module(), link.function("get"));
                quote!(#module::#get(#this))
            }
            Side::View => quote!(#this.#name()),
            Side::Model if !link.is_option => quote!(#this.#name),
            Side::Model if matches!(&link.content, Content::One(item) if item.held().is_none()) => {
                let zero = empty(&link.content);
                quote!(#this.#name.unwrap_or(#zero))
            }
            Side::Model => {
                let ty = link.content_type(&link.content);
                quote!(#this.#name.as_ref().unwrap_or_else(|| rt::static_default!(#ty)))
            }
        }
    }

    pub(super) fn named(&self, named: item::Item<'_, LetId>) -> Code {
        if self.side == Side::Model && named.value.reads_context(named.format()) {
            return self.expr(&named.value);
        }
        let this = &self.this;
        let name = ident(&names::member(&named.declared().name));
        let takes_file =
            self.side == Side::Model && !self.record.is_root() && reads_file(&named.emitter.plan, &named.value);
        let file = takes_file.then(|| self.file());
        let unwrap = named.value.can_fail(named.format()).then(|| quote!(?));
        Code::atom(quote!(#this.#name(#file)#unwrap))
    }

    pub(super) fn measure(&self, measure: Measure, link: Link<'_>) -> Code {
        if self.side == Side::Model {
            return Code::atom(measured(link.span(), measure));
        }
        let window = self.window(link);
        let value = match measure {
            Measure::Start => quote!(#window.offset()),
            Measure::End => quote!(#window.end()),
            Measure::Size => quote!(#window.len()),
        };
        Code::atom(value).cast(quote!(i64))
    }

    /// The offset of the record that an expression gives.
    pub(super) fn start_of(&self, record: &Expr) -> Code {
        let start = match (&record.kind, self.side) {
            (ExprKind::File, _) => return Code::atom(quote!(0i64)),
            (_, Side::View) => {
                let view = self.expr(record).receiver();
                Code::atom(quote!(#view.window.offset()))
            }
            (ExprKind::Parent(child), Side::Model) => self.member_of_context(child, ident("parent_start")),
            (_, Side::Model) => Code::atom(quote!(start)),
        };
        start.cast(quote!(i64))
    }

    pub(super) fn decoded_size(&self, link: &Expr) -> Code {
        let ExprKind::Link(owner, id) = &link.kind else { unreachable!("the checker asks for a link") };
        let packed = self.enter(owner).content(self.record.to(*id));
        Code::atom(quote!(#packed.stated_len()))
    }

    pub(super) fn content_crc(&self, link: &Expr) -> Code {
        let ExprKind::Link(owner, id) = &link.kind else { unreachable!("the checker asks for a link") };
        let content = self.enter(owner).content(self.record.to(*id));
        let bytes = self.expr(link);
        Code::atom(match self.record.to(*id).content {
            Content::Packed(..) => quote!(#content.crc32()?),
            _ => quote!(rt::math::crc32(#bytes)),
        })
    }

    pub(super) fn present(&self, part: &Expr) -> Code {
        let condition = match &part.kind {
            ExprKind::Field(owner, id) => self.enter(owner).condition(&self.record.to(*id).present),
            ExprKind::Link(owner, id) => self.enter(owner).has(self.record.to(*id)),
            ExprKind::Case(union, index) => Some(self.holds_case(union, *index)),
            _ => unreachable!("nothing else can be absent"),
        };
        condition.expect("a plan asks only about what may be absent")
    }

    /// Whether the union that an expression gives holds its case at `index`.
    fn holds_case(&self, union: &Expr, index: usize) -> Code {
        let (scope, link) = self.enter_union(union);
        let this = &scope.this;
        let module = link.owner().module();
        let pick = link.function("pick");
        let window = scope.window(link);
        let index = crate::tokens::size(index);
        let is_there = Code::atom(quote!(#window.is_absent())).not();
        is_there.and(&Code::atom(quote!(#module::#pick(#this, #window))).equals(&Code::atom(quote!(Ok(Some(#index))))))
    }

    /// What a case of a union holds, which is empty or zero if the union holds another.
    pub(super) fn case(&self, union: &Expr, index: usize) -> Code {
        let (scope, link) = self.enter_union(union);
        let this = &scope.this;
        let window =
            self.holds_case(union, index).choose(scope.window(link), &Code::atom(quote!(#this.window.nowhere())));
        let content = &link.content.cases()[index].content;
        let value = scope.view(link, content, window.receiver());
        match content {
            Content::One(Item::Number(ty) | Item::Narrow(ty, _)) => widened(*ty, value),
            _ => Code::atom(value),
        }
    }

    /// The scope of the record that has a union, and the union's link.
    fn enter_union(&self, union: &Expr) -> (Self, Link<'_>) {
        let ExprKind::Link(owner, id) = &union.kind else { unreachable!("only claims choose between unions") };
        (self.enter(owner), self.record.to(*id))
    }

    /// When a link is present, unless it always is.
    pub fn has(&self, link: Link<'_>) -> Option<Code> {
        let this = &self.this;
        let name = link.ident();
        let has_offset = link.absent.map(|(field, none)| match self.side {
            Side::View => self.field(link.to(field)).equals(&Code::atom(int(none))).not(),
            Side::Model => Code::atom(quote!(#this.#name.is_some())),
        });
        all(link.when.iter().map(|when| self.expr(&when.expr)).chain(has_offset))
    }
}

/// A field's value in the type that users see, as expressions see it.
fn as_operand(field: Field<'_>, value: TokenStream) -> Code {
    let value = if field.newtype().is_some() { quote!(#value.0) } else { value };
    match field.storage {
        _ if field.is_bool() => Code::atom(value),
        Storage::Array(..) => Code::atom(value),
        Storage::Bytes(_) => Code::atom(quote!(#value.as_slice())),
        Storage::Number(ty) | Storage::Narrow(ty, _) | Storage::Bits { ty, .. } | Storage::Varint { ty, .. } => {
            widened(ty, value)
        }
    }
}

/// One measure of an `rt::Span`.
pub fn measured(span: impl quote::ToTokens, measure: Measure) -> TokenStream {
    match measure {
        Measure::Start => quote!(#span.start),
        Measure::End => quote!(#span.end()),
        Measure::Size => quote!(#span.size),
    }
}
