//! Expressions as Rust. An integer is an `i64`, a float an `f64` and bytes a slice. An expression that can fail leaves
//! its function with `?`.

mod code;
mod members;
mod operations;
mod storage;
mod strings;

use layoutc_spec::{Choice, Expr, ExprKind, Literal, Scalar, Type};
use proc_macro2::{Ident, Literal as Token, TokenStream};
use quote::{ToTokens, format_ident, quote};

pub use code::{Code, Precedence, all, guarded, if_else};
pub use members::{measured, reads_file};
pub use storage::{bit_range, varint_kind};

use crate::item::{Record, argument};
use crate::tokens::{float, ident, int};

/// What an expression reads its records from.
#[derive(Clone, Copy, PartialEq, Eq)]
pub enum Side {
    View,
    /// A model. In the function that writes a record, also the variables of that function.
    Model,
}

/// The names that an expression has at hand.
#[derive(Clone)]
pub struct Scope<'f> {
    pub record: Record<'f>,
    pub side: Side,
    /// The record in scope.
    pub this: TokenStream,
    /// On a model: the root, and the context of the record in scope.
    file: TokenStream,
    context: TokenStream,
    /// The number in the name of the expression's outermost bound value, and that of the next free one.
    first_bound: usize,
    next_bound: usize,
}

impl<'f> Scope<'f> {
    /// The scope of a function in a record's module.
    pub fn new(record: Record<'f>, side: Side) -> Self {
        Self::of(record, side, quote!(this))
    }

    /// The scope of `record`, held in `this`.
    pub fn of(record: Record<'f>, side: Side, this: TokenStream) -> Self {
        let file = if record.is_root() { this.clone() } else { quote!(file) };
        Self { record, side, this, file, context: quote!(context), first_bound: 0, next_bound: 0 }
    }

    /// The root.
    pub fn file(&self) -> TokenStream {
        match self.side {
            Side::Model => self.file.clone(),
            Side::View if self.record.is_root() => self.this.clone(),
            Side::View => {
                self.record.emitter.reach_root.borrow_mut().insert(self.record.id);
                let (module, this) = (self.record.module(), &self.this);
                quote!(#module::file(#this))
            }
        }
    }

    /// The same scope with one more value bound, and that value's name.
    pub fn bind(&self) -> (Self, Ident) {
        (Self { next_bound: self.next_bound + 1, ..self.clone() }, format_ident!("item{}", self.next_bound))
    }

    /// The scope of the record that an expression gives.
    fn enter(&self, owner: &Expr) -> Self {
        Self {
            record: self.record.to(owner.record()),
            this: self.expr(owner).receiver(),
            context: self.context_of(owner),
            first_bound: self.next_bound,
            ..self.clone()
        }
    }

    /// The context of the record that an expression gives. A writer has only that of an enclosing one.
    fn context_of(&self, owner: &Expr) -> TokenStream {
        match (self.side, &owner.kind) {
            (Side::View, _) => {
                let view = self.expr(owner).receiver();
                quote!(#view.context)
            }
            (Side::Model, ExprKind::Parent(child)) => {
                let inner = self.context_of(child);
                quote!(#inner.parent_context)
            }
            (Side::Model, _) => self.context.clone(),
        }
    }

    pub fn condition(&self, expr: &Option<Expr>) -> Option<Code> {
        expr.as_ref().map(|expr| self.expr(expr))
    }

    /// An integer that is a size, as a `usize`.
    pub fn size(&self, expr: &Expr) -> Code {
        match &expr.kind {
            ExprKind::If(condition, then, otherwise) => {
                self.expr(condition).choose(self.size(then), &self.size(otherwise))
            }
            _ => expr.as_int().map_or_else(|| self.expr(expr).cast(quote!(usize)), |size| Code::atom(int(size))),
        }
    }

    pub fn choice<T: Copy>(&self, choice: &Choice<T>, value: impl Fn(T) -> TokenStream) -> Code {
        let pick = |otherwise, (when, case): &(layoutc_spec::Formula, T)| {
            self.expr(&when.expr).choose(value(*case), &otherwise)
        };
        choice.cases.iter().rev().fold(Code::atom(value(choice.otherwise)), pick)
    }

    pub fn expr(&self, expr: &Expr) -> Code {
        match &expr.kind {
            ExprKind::Literal(value) => literal(value),
            ExprKind::This => Code::atom(&self.this),
            ExprKind::File => Code::atom(self.file()),
            ExprKind::Parent(child) => self.member_of_context(child, ident("parent")),
            ExprKind::Parameter(owner, id) => self.member_of_context(owner, argument(&self.record.format()[*id].name)),
            ExprKind::Bound(index) => element(&expr.ty, format_ident!("item{}", self.first_bound + index)),
            ExprKind::Field(owner, id) => self.enter(owner).field(self.record.to(*id)),
            ExprKind::Link(owner, id) => self.enter(owner).link(self.record.to(*id)),
            ExprKind::Let(owner, id) => self.enter(owner).named(self.record.to(*id)),
            ExprKind::Measure(measure, owner, id) => self.enter(owner).measure(*measure, self.record.to(*id)),
            ExprKind::MeasureField(measure, owner, id) => {
                self.enter(owner).measure_field(*measure, self.record.to(*id))
            }
            ExprKind::Element(list, index) => {
                let list = self.expr(list).receiver();
                let index = self.expr(index);
                element(&expr.ty, quote!(rt::math::element(#list.iter(), #index)?))
            }
            ExprKind::Binary(operator, left, right) => self.binary(expr, *operator, left, right),
            ExprKind::If(condition, then, otherwise) => {
                self.expr(condition).choose(self.owned(then), &self.owned(otherwise))
            }
            ExprKind::In(value, options) => self.is_in(value, options),
            ExprKind::Call(function, arguments) => self.call(expr, *function, arguments),
            ExprKind::Fold(fold, list, body) => self.fold(*fold, list, body),
            ExprKind::SectionStart(section) => {
                let section = self.record.to(*section).path();
                Code::atom(quote!(out.section(#section).start))
            }
            ExprKind::Case(union, index) => self.case(union, *index),
        }
    }

    fn member_of_context(&self, owner: &Expr, member: Ident) -> Code {
        let context = self.context_of(owner);
        Code::atom(quote!(#context.#member))
    }
}

/// An element of a list, which is stored in its own type.
fn element(ty: &Type, stored: impl ToTokens) -> Code {
    if matches!(ty, Type::Int | Type::Float) { Code::atom(quote!(rt::math::wide(#stored))) } else { Code::atom(stored) }
}

/// A stored number as an `i64` or an `f64`.
pub fn widened(ty: Scalar, stored: impl ToTokens) -> Code {
    Code::atom(match ty {
        Scalar::I64 | Scalar::F64 => stored.into_token_stream(),
        Scalar::U64 => quote!(u64::cast_signed(#stored)),
        _ if ty.is_float() => quote!(f64::from(#stored)),
        _ => quote!(i64::from(#stored)),
    })
}

fn literal(value: &Literal) -> Code {
    match value {
        Literal::Int(value) => Code::new(int(*value), Precedence::Unary),
        Literal::Float(value) => Code::new(float(*value, Scalar::F64), Precedence::Unary),
        Literal::Bool(value) => Code::atom(value),
        Literal::Text(text) => Code::atom(text),
        Literal::Bytes(bytes) => {
            let string = Token::byte_string(bytes);
            Code::atom(quote!(#string.as_slice()))
        }
        // Outside claims, a list is written out only as the value of an absent array.
        Literal::List(_) => Code::atom(quote!(rt::Plain::ZERO)),
    }
}
