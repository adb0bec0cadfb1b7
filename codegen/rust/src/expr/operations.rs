//! Operators, functions and folds.

use layoutc_spec::{Expr, ExprKind, Fold, Function, Literal, Operator, Type};
use proc_macro2::{Ident, Literal as Token};
use quote::{ToTokens, format_ident, quote};

use super::{Code, Precedence, Scope, Side, literal};
use crate::tokens::{binding, variant};

impl Scope<'_> {
    /// A value in the form that compares: text as a `&str`, and a number with a type of its own.
    pub(super) fn comparable(&self, expr: &Expr) -> Code {
        let code = self.expr(expr);
        let value = code.receiver();
        match (&expr.ty, self.side) {
            (Type::Int, _) if !is_typed(expr) => Code::atom(quote!(rt::math::int(#code))),
            _ if matches!(expr.kind, ExprKind::Literal(_)) => code,
            (Type::Text, Side::View) => Code::new(quote!(&*#value.to_str()), Precedence::Unary),
            (Type::Text, Side::Model) => Code::atom(quote!(#value.as_str())),
            _ => code,
        }
    }

    /// An integer as the `i128` that holds its value, be it an `i64` or a `u64`.
    pub(super) fn exact(&self, expr: &Expr) -> Code {
        let code = self.comparable(expr);
        match expr.as_int() {
            _ if is_unsigned(expr) => code,
            Some(_) => self.expr(expr),
            None => Code::atom(quote!(i128::from(#code))),
        }
    }

    pub(super) fn binary(&self, expr: &Expr, operator: Operator, left: &Expr, right: &Expr) -> Code {
        use Operator::*;
        if expr.fails_itself() {
            let function = lowercase(operator);
            let operands = [left, right].map(|operand| self.expr(operand));
            return Code::atom(quote!(rt::math::#function(#(#operands),*)?));
        }
        let (left, right) = match right.ty {
            _ if is_unsigned(left) || is_unsigned(right) => (self.exact(left), self.exact(right)),
            Type::Int => (self.comparable(left), self.expr(right)),
            _ => (self.comparable(left), self.comparable(right)),
        };
        let (sign, precedence) = match operator {
            Eq => return left.equals(&right),
            Ne => return left.equals(&right).not(),
            Add => (quote!(+), Precedence::Sum),
            Sub => (quote!(-), Precedence::Sum),
            Mul => (quote!(*), Precedence::Product),
            Div => (quote!(/), Precedence::Product),
            Rem => (quote!(%), Precedence::Product),
            Shl => (quote!(<<), Precedence::Bits),
            Shr => (quote!(>>), Precedence::Bits),
            BitAnd => (quote!(&), Precedence::Bits),
            BitOr => (quote!(|), Precedence::Bits),
            BitXor => (quote!(^), Precedence::Bits),
            Lt => (quote!(<), Precedence::Compare),
            Le => (quote!(<=), Precedence::Compare),
            Gt => (quote!(>), Precedence::Compare),
            Ge => (quote!(>=), Precedence::Compare),
            And => (quote!(&&), Precedence::And),
            Or => (quote!(||), Precedence::Or),
        };
        left.binary(sign, precedence, &right)
    }

    pub(super) fn is_in(&self, value: &Expr, options: &[Literal]) -> Code {
        let subject = self.comparable(value);
        let options = options.iter().map(literal);
        let ty = match value.ty {
            Type::Int | Type::Bool => return Code::atom(quote!(::core::matches!(#subject, #(#options)|*))),
            Type::Float => quote!(f64),
            Type::Text => quote!(&str),
            _ => quote!(&[u8]),
        };
        let subject = subject.receiver();
        Code::atom(quote!(<[#ty]>::contains(&[#(#options),*], &#subject)))
    }

    pub(super) fn call(&self, expr: &Expr, function: Function, arguments: &[Expr]) -> Code {
        use Function::*;
        let codes = || arguments.iter().map(|argument| self.expr(argument));
        let first = || self.comparable(&arguments[0]).receiver();
        Code::atom(match function {
            Not => return self.expr(&arguments[0]).not(),
            Present => return self.present(&arguments[0]),
            Start => return self.start_of(&arguments[0]),
            DecodedSize => return self.decoded_size(&arguments[0]),
            ContentCrc => return self.content_crc(&arguments[0]),
            FindLast => {
                let this = &self.this;
                let bytes = self.expr(&arguments[0]);
                quote!(#this.window.find_last(#bytes)?)
            }
            String(function) => return self.string_call(function, arguments),
            Truncate => {
                let float = self.expr(&arguments[0]);
                quote!(rt::math::truncate(#float)?)
            }
            NextPrime => {
                let least = self.expr(&arguments[0]);
                quote!(rt::math::next_prime(#least)?)
            }
            TextHash | PathHash => {
                let function = if function == TextHash { quote!(text_hash) } else { quote!(path_hash) };
                let text = self.comparable(&arguments[0]);
                let multiplier = self.expr(&arguments[1]);
                quote!(rt::math::#function(#text, #multiplier))
            }
            ToFloat => return self.comparable(&arguments[0]).cast(quote!(f64)),
            Total => {
                let sizes = arguments.iter().map(|argument| self.comparable(argument).under(Precedence::Sum));
                return Code::new(quote!(#(#sizes)+*), Precedence::Sum);
            }
            Unsigned => {
                let bits = self.expr(&arguments[0]);
                quote!(rt::math::unsigned(#bits))
            }
            Exact(operation, is_unsigned) => {
                let operation = variant(operation);
                let operands = arguments.iter().map(|operand| self.exact(operand));
                let unwrap = if expr.fails_itself() { quote!(?) } else { quote!(.unwrap_or(0)) };
                quote!(rt::math::Exact::#operation.of(#(#operands,)* #is_unsigned)#unwrap)
            }
            Checksum(kind) => {
                let kind = variant(kind);
                let this = &self.this;
                let file = if self.side == Side::View {
                    quote!(#this.window.root().with_big_endian(#this.window.is_big_endian()))
                } else {
                    quote!(out.file())
                };
                let [from, to, own_from, own_to] =
                    [0, 1, 2, 3].map(|index| self.expr(&arguments[index]).under(Precedence::If));
                quote!(rt::Checksum::#kind.of(#file, #from..#to, #own_from..#own_to)?)
            }
            Neg | Abs | Align | Log2 if expr.fails_itself() => {
                let (function, codes) = (lowercase(function), codes());
                quote!(rt::math::#function(#(#codes),*)?)
            }
            Neg => {
                let operand = first();
                return Code::new(quote!(-#operand), Precedence::Unary);
            }
            Min | Max | Abs | Align | Log2 => {
                let ty = if expr.ty == Type::Float { quote!(f64) } else { quote!(i64) };
                let (function, codes) = (lowercase(function), codes());
                quote!(#ty::#function(#(#codes),*))
            }
            Len => return self.len(&arguments[0]),
            ReverseBits => {
                let codes = codes();
                quote!(rt::math::reverse_bits(#(#codes),*))
            }
            StartsWith => {
                let whole = first();
                let prefix = self.comparable(&arguments[1]);
                quote!(#whole.starts_with(#prefix))
            }
            Position if arguments[0].kind == ExprKind::File => quote!(0i64),
            Position if self.side == Side::Model => {
                return self.member_of_context(&arguments[0], format_ident!("position"));
            }
            Position => {
                let record = first();
                return Code::atom(quote!(#record.window.index())).cast(quote!(i64));
            }
            FileSize => {
                let this = &self.this;
                let size =
                    if self.side == Side::View { quote!(#this.window.root().len()) } else { quote!(out.file_size()) };
                return Code::atom(size).cast(quote!(i64));
            }
            Nth | Skip | Flat | Distinct | Indices | Placed | Uncovered => unreachable!("only claims use these"),
        })
    }

    fn len(&self, value: &Expr) -> Code {
        let code = self.expr(value).receiver();
        let len = match (&value.kind, &value.ty) {
            (ExprKind::Literal(Literal::Text(text)), _) => {
                return Code::atom(Token::i64_suffixed(text.encode_utf16().count() as i64));
            }
            (_, Type::Text) => quote!(#code.len_utf16()),
            _ => quote!(#code.len()),
        };
        Code::atom(len).cast(quote!(i64))
    }

    pub(super) fn fold(&self, fold: Fold, list: &Expr, body: &Expr) -> Code {
        let (inner, item) = self.bind();
        let list = self.expr(list).receiver();
        let code = inner.owned(body).into_token_stream();
        let item = binding(item, &code);
        let name = lowercase(fold);
        match fold {
            Fold::Filter | Fold::Map => unreachable!("only claims build lists"),
            Fold::Min | Fold::Max => {
                let code = crate::tokens::ok(code);
                let beats = if fold == Fold::Min { quote!(<) } else { quote!(>) };
                let beats = match body.ty {
                    Type::Text => quote!(|a: &rt::Text, b| a.as_str() #beats b.as_str()),
                    Type::Float => quote!(|a: &f64, b| a #beats b),
                    _ => quote!(|a: &i64, b| a #beats b),
                };
                Code::atom(quote!(rt::math::best(#list.iter(), |#item| #code, #beats)?))
            }
            _ if fold == Fold::Sum || body.can_fail(self.record.format()) => {
                let code = crate::tokens::ok(code);
                Code::atom(quote!(rt::math::#name(#list.iter(), |#item| #code)?))
            }
            Fold::Count => Code::atom(quote!(#list.iter().filter(|&#item| #code).count())).cast(quote!(i64)),
            Fold::All | Fold::Any | Fold::Sum => Code::atom(quote!(#list.iter().#name(|#item| #code))),
        }
    }
}

fn is_unsigned(expr: &Expr) -> bool {
    matches!(expr.kind, ExprKind::Call(Function::Unsigned, _))
}

/// Whether Rust sees an integer as an `i64` with no help from what is around it.
fn is_typed(expr: &Expr) -> bool {
    match &expr.kind {
        ExprKind::Literal(_) => false,
        ExprKind::If(_, then, otherwise) => is_typed(then) || is_typed(otherwise),
        _ => true,
    }
}

/// The function of the runtime, or the method, that is named like an operation.
fn lowercase(operation: impl std::fmt::Debug) -> Ident {
    format_ident!("{}", format!("{operation:?}").to_lowercase())
}
