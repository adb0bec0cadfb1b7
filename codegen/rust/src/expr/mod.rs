//! Expressions as Rust. An integer is an `i64`, a float an `f64` and bytes a slice; an expression that can
//! fail leaves its function with `?`.

mod access;
mod code;
mod offsets;

use layoutc_spec::{Choice, Expr, ExprKind, Fold, Format, Formula, Function, Literal, Operator, Scalar, Type};
use proc_macro2::{Literal as Token, TokenStream};
use quote::{ToTokens, format_ident, quote};

pub use access::reads_file;
pub use code::{Binding, Code, all, guarded};

use crate::{
    item::{Item, Record},
    tokens::{float, int},
};

/// What an expression reads its records from.
#[derive(Clone, Copy, PartialEq, Eq)]
pub enum Side {
    View,
    Model,
    /// A model, and the variables of the function that is writing `this`.
    Writing,
}

/// The names that an expression has at hand.
#[derive(Clone)]
pub struct Scope<'f> {
    pub format: &'f Format,
    side: Side,
    this: TokenStream,
    file: TokenStream,
    /// The number in the name of the expression's outermost bound value, and that of the next free one.
    first_bound: usize,
    next_bound: usize,
}

impl<'f> Scope<'f> {
    /// The scope of a function in a record's module.
    pub fn new(record: Record<'f>, side: Side) -> Self {
        Self::of(record, side, quote!(this))
    }

    /// The scope of `record`, held in `this`. A model's root is in `file`.
    pub fn of(record: Record<'f>, side: Side, this: TokenStream) -> Self {
        let file = match side {
            _ if record.is_root() => this.clone(),
            Side::View => quote!(View(#this.0.root())),
            _ => quote!(file),
        };
        Self { format: record.format, side, this, file, first_bound: 0, next_bound: 0 }
    }

    /// The same scope with one more value bound, and that value's name.
    pub fn bind(&self) -> (Self, proc_macro2::Ident) {
        (Self { next_bound: self.next_bound + 1, ..self.clone() }, format_ident!("item{}", self.next_bound))
    }

    /// The scope of another record that the expression has reached.
    fn moved(&self, this: TokenStream) -> Self {
        Self { this, first_bound: self.next_bound, ..self.clone() }
    }

    pub fn formula(&self, formula: &Formula) -> Code {
        self.expr(&formula.expr)
    }

    /// A formula as a `Result`, so that its failure does not leave the function.
    pub fn attempt(&self, formula: &Formula) -> TokenStream {
        let value = self.formula(formula);
        crate::tokens::caught(quote!(Ok(#value)))
    }

    pub fn condition(&self, formula: &Option<Formula>) -> Option<Code> {
        formula.as_ref().map(|formula| self.formula(formula))
    }

    /// A formula, or `otherwise` where the schema has none.
    pub fn int_or(&self, formula: &Option<Formula>, otherwise: i64) -> TokenStream {
        self.condition(formula).map_or(int(otherwise), Code::into_token_stream)
    }

    pub fn choice<T: Copy>(&self, choice: &Choice<T>, value: impl Fn(T) -> TokenStream) -> Code {
        let otherwise = Code::atom(value(choice.otherwise));
        choice
            .cases
            .iter()
            .rev()
            .fold(otherwise, |otherwise, (when, case)| self.formula(when).choose(value(*case), &otherwise))
    }

    pub fn expr(&self, expr: &Expr) -> Code {
        match &expr.kind {
            ExprKind::Literal(value) => literal(value),
            ExprKind::This => Code::atom(self.this.clone()),
            ExprKind::File => Code::atom(self.file.clone()),
            ExprKind::Bound(index) => {
                element(&expr.ty, format_ident!("item{}", self.first_bound + index).into_token_stream())
            }
            ExprKind::Field(record, id) => self.field(self.expr(record).receiver(), *id),
            ExprKind::Link(record, id) => self.link(self.expr(record).receiver(), *id),
            ExprKind::Let(record, id) => self.named(self.expr(record).receiver(), *id),
            ExprKind::Measure(measure, record, id) => self.measure(*measure, self.expr(record).receiver(), *id),
            ExprKind::MeasureField(measure, record, id) => {
                self.moved(self.expr(record).receiver()).measure_field(*measure, Item::new(self.format, *id))
            }
            ExprKind::Element(list, index) => {
                let (list, index) = (self.expr(list).receiver(), self.expr(index));
                element(&expr.ty, quote!(rt::math::element(#list.iter(), #index)?))
            }
            ExprKind::Binary(operator, left, right) => self.binary(expr, *operator, left, right),
            ExprKind::If(condition, then, otherwise) => {
                self.expr(condition).choose(self.expr(then), &self.expr(otherwise))
            }
            ExprKind::In(value, options) => self.is_in(value, options),
            ExprKind::Call(function, arguments) => self.call(expr, *function, arguments),
            ExprKind::Fold(fold, list, body) => self.fold(*fold, list, body),
            ExprKind::Case(..) | ExprKind::SectionStart(_) => unreachable!("only claims need a census"),
        }
    }

    /// A value in the form that compares: text as a `&str`, and a number with a type of its own.
    fn comparable(&self, expr: &Expr) -> Code {
        let code = self.expr(expr);
        let value = code.receiver();
        match (&expr.ty, self.side) {
            (Type::Int, _) if !is_typed(expr) => Code::atom(quote!(::core::convert::identity::<i64>(#code))),
            _ if matches!(expr.kind, ExprKind::Literal(_)) => code,
            (Type::Text, Side::View) => Code(quote!(&*#value.to_str()), Binding::Unary),
            (Type::Text, _) => Code::atom(quote!(#value.as_str())),
            _ => code,
        }
    }

    fn binary(&self, expr: &Expr, operator: Operator, left: &Expr, right: &Expr) -> Code {
        use Operator::*;
        let (sign, binding) = match operator {
            Add => (quote!(+), Binding::Sum),
            Sub => (quote!(-), Binding::Sum),
            Mul => (quote!(*), Binding::Product),
            Div => (quote!(/), Binding::Product),
            Rem => (quote!(%), Binding::Product),
            Shl => (quote!(<<), Binding::Bits),
            Shr => (quote!(>>), Binding::Bits),
            BitAnd => (quote!(&), Binding::Bits),
            BitOr => (quote!(|), Binding::Bits),
            BitXor => (quote!(^), Binding::Bits),
            Eq => (quote!(==), Binding::Compare),
            Ne => (quote!(!=), Binding::Compare),
            Lt => (quote!(<), Binding::Compare),
            Le => (quote!(<=), Binding::Compare),
            Gt => (quote!(>), Binding::Compare),
            Ge => (quote!(>=), Binding::Compare),
            And => (quote!(&&), Binding::And),
            Or => (quote!(||), Binding::Or),
        };
        if expr.fails_itself() {
            let (function, left, right) =
                (format_ident!("{}", format!("{operator:?}").to_lowercase()), self.expr(left), self.expr(right));
            return Code::atom(quote!(rt::math::#function(#left, #right)?));
        }
        let right = if right.ty == Type::Int { self.expr(right) } else { self.comparable(right) };
        self.comparable(left).binary(sign, binding, &right)
    }

    fn is_in(&self, value: &Expr, options: &[Literal]) -> Code {
        let (subject, options) = (self.comparable(value), options.iter().map(literal));
        let ty = match value.ty {
            Type::Int => quote!(i64),
            Type::Float => quote!(f64),
            Type::Bool => quote!(bool),
            Type::Text => quote!(&str),
            _ => quote!(&[u8]),
        };
        let subject = subject.receiver();
        Code::atom(quote!(<[#ty]>::contains(&[#(#options),*], &#subject)))
    }

    fn call(&self, expr: &Expr, function: Function, arguments: &[Expr]) -> Code {
        use Function::*;
        let codes: Vec<_> = arguments.iter().map(|argument| self.expr(argument)).collect();
        let first = || self.comparable(&arguments[0]).receiver();
        let name = || format_ident!("{}", format!("{function:?}").to_lowercase());
        let ty = if expr.ty == Type::Float { quote!(f64) } else { quote!(i64) };
        Code::atom(match function {
            Not => return codes[0].not(),
            Present => return self.present(&arguments[0]),
            Checksum(kind) => {
                let (kind, file) = (format_ident!("{kind:?}"), self.stored_file());
                let [from, to, own_from, own_to] = [0, 1, 2, 3].map(|index| codes[index].under(Binding::If));
                quote!(rt::Checksum::#kind.of(#file, #from..#to, #own_from..#own_to)?)
            }
            _ if expr.fails_itself() => {
                let name = name();
                quote!(rt::math::#name(#(#codes),*)?)
            }
            Neg => {
                let operand = first();
                return Code(quote!(-#operand), Binding::Unary);
            }
            ToFloat => {
                let operand = first();
                quote!((#operand as f64))
            }
            Len => {
                let list = codes[0].receiver();
                match (&arguments[0].kind, &arguments[0].ty) {
                    (ExprKind::Literal(Literal::Text(text)), _) => {
                        Token::i64_suffixed(text.encode_utf16().count() as i64).into_token_stream()
                    }
                    (_, Type::Text) => quote!(rt::math::wide(#list.len_utf16())),
                    _ => quote!(rt::math::wide(#list.len())),
                }
            }
            Min | Max | Abs | Align | Log2 => {
                let name = name();
                quote!(#ty::#name(#(#codes),*))
            }
            ReverseBits => quote!(rt::math::reverse_bits(#(#codes),*)),
            StartsWith => {
                let (whole, prefix) = (first(), self.comparable(&arguments[1]));
                quote!(#whole.starts_with(#prefix))
            }
            Position => {
                let record = codes.first().map_or(self.this.clone(), Code::receiver);
                quote!(rt::math::wide(#record.0.index()))
            }
            FileSize if self.side != Side::View => quote!(rt::math::wide(out.file_size())),
            FileSize => {
                let file = self.stored_file();
                quote!(rt::math::wide(#file.len()))
            }
            Nth | Skip | Flat | Distinct | Indices | Placed | Uncovered => unreachable!("only claims need a census"),
        })
    }

    /// The bytes of the file that is being read or written.
    fn stored_file(&self) -> TokenStream {
        let this = &self.this;
        if self.side == Side::View { quote!(#this.0.root()) } else { quote!(out.file()) }
    }

    fn fold(&self, fold: Fold, list: &Expr, body: &Expr) -> Code {
        let (inner, item) = self.bind();
        let (list, code) = (self.expr(list).receiver(), inner.expr(body));
        let name = format_ident!("{}", format!("{fold:?}").to_lowercase());
        Code::atom(match fold {
            Fold::Filter | Fold::Map => unreachable!("only claims need a census"),
            _ if fold == Fold::Sum || body.can_fail(self.format) => {
                quote!(rt::math::#name(#list.iter(), |#item| Ok(#code))?)
            }
            Fold::Count => quote!(rt::math::wide(#list.iter().filter(|&#item| #code).count())),
            _ => quote!(#list.iter().#name(|#item| #code)),
        })
    }
}

/// Whether Rust sees an integer as an `i64` with no help from what is around it.
fn is_typed(expr: &Expr) -> bool {
    match &expr.kind {
        ExprKind::Literal(_) => false,
        ExprKind::If(_, then, otherwise) => is_typed(then) || is_typed(otherwise),
        _ => true,
    }
}

/// An element of a list, which is stored in its own type.
fn element(ty: &Type, stored: TokenStream) -> Code {
    Code::atom(if matches!(ty, Type::Int | Type::Float) { quote!(rt::math::wide(#stored)) } else { stored })
}

fn literal(value: &Literal) -> Code {
    match value {
        Literal::Int(value) => Code(int(*value), Binding::Unary),
        Literal::Float(value) => Code(float(*value, Scalar::F64), Binding::Unary),
        Literal::Bool(value) => Code::atom(quote!(#value)),
        Literal::Text(text) => Code::atom(quote!(#text)),
        Literal::Bytes(bytes) => {
            let string = Token::byte_string(bytes);
            Code::atom(quote!(#string.as_slice()))
        }
        Literal::List(_) => unreachable!("only claims have lists written out"),
    }
}
