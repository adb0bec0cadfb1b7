//! The syntax of expressions, before names and types.

mod lex;
mod parse;

use std::ops::Range;

pub(crate) use lex::integer;
pub(crate) use parse::{MAX_DEPTH, parse};

use crate::{Code, Literal, Operator};

/// An expression as written, with its bytes in the text.
#[derive(Debug)]
pub(crate) struct Ast<'a> {
    pub form: Form<'a>,
    pub span: Range<usize>,
    depth: usize,
}

#[derive(Debug)]
pub(crate) enum Form<'a> {
    Literal(Literal),
    Name(&'a str),
    /// `enum::value`.
    Path(Word<'a>, Word<'a>),
    List(Vec<Ast<'a>>),
    Member(Box<Ast<'a>>, Word<'a>),
    Index(Box<Ast<'a>>, Box<Ast<'a>>),
    Call(Word<'a>, Vec<Ast<'a>>),
    /// `name => body`.
    Lambda(&'a str, Box<Ast<'a>>),
    Not(Box<Ast<'a>>),
    Neg(Box<Ast<'a>>),
    Binary(Operator, Box<Ast<'a>>, Box<Ast<'a>>),
    In(Box<Ast<'a>>, Box<Ast<'a>>),
    If(Box<[Ast<'a>; 3]>),
}

/// A name, with its bytes in the text.
#[derive(Debug)]
pub(crate) struct Word<'a> {
    pub text: &'a str,
    pub span: Range<usize>,
}

#[derive(Debug)]
pub(crate) struct SyntaxError {
    pub code: Code,
    pub span: Range<usize>,
    pub message: String,
    pub help: &'static str,
}

impl SyntaxError {
    fn new(span: Range<usize>, message: impl Into<String>, help: &'static str) -> Self {
        Self { code: Code::ExpressionSyntax, span, message: message.into(), help }
    }
}
