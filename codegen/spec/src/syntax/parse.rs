use std::ops::Range;

use super::lex::{Token, tokens};
use super::{Ast, Form, SyntaxError, Word};
use crate::Code;
use crate::Operator::{self, *};

/// How deep an expression may nest, with the `let`s that it uses written out.
pub(crate) const MAX_DEPTH: usize = 64;

/// The binary operators, loosest first.
const LEVELS: &[&[(&str, Operator)]] = &[
    &[("||", Or)],
    &[("&&", And)],
    &[("==", Eq), ("!=", Ne), ("<", Lt), ("<=", Le), (">", Gt), (">=", Ge), ("in", Eq)],
    &[("|", BitOr)],
    &[("^", BitXor)],
    &[("&", BitAnd)],
    &[("<<", Shl), (">>", Shr)],
    &[("+", Add), ("-", Sub)],
    &[("*", Mul), ("/", Div), ("%", Rem)],
];
const COMPARISONS: usize = 2;

type Parsed<T> = Result<T, SyntaxError>;

pub(crate) fn parse(text: &str) -> Parsed<Ast<'_>> {
    let mut parser = Parser { tokens: tokens(text)?, next: 0, nesting: 0 };
    let ast = parser.binary(0)?;
    match parser.peek() {
        Token::End => Ok(ast),
        _ => Err(parser.expected(
            "an operator",
            "in an expression, write `item count` as `item_count`, and use `&&`, `||` and `!` for logic",
        )),
    }
}

struct Parser<'a> {
    tokens: Vec<(Token<'a>, Range<usize>)>,
    next: usize,
    nesting: usize,
}

impl<'a> Parser<'a> {
    fn peek(&self) -> &Token<'a> {
        &self.tokens[self.next].0
    }

    fn span(&self) -> Range<usize> {
        self.tokens[self.next].1.clone()
    }

    fn eat(&mut self, symbol: &str) -> bool {
        let found = *self.peek() == Token::Symbol(symbol);
        self.next += usize::from(found);
        found
    }

    fn expected(&self, what: &str, help: &'static str) -> SyntaxError {
        match self.peek() {
            Token::End => SyntaxError::new(
                self.span(),
                format!("the expression ends where {what} should be"),
                "complete it; inside `{ }`, put quotes around an expression that holds a comma",
            ),
            _ => SyntaxError::new(self.span(), format!("expected {what}"), help),
        }
    }

    fn expect(&mut self, symbol: &str) -> Parsed<()> {
        if self.eat(symbol) { Ok(()) } else { Err(self.expected(&format!("`{symbol}`"), "add it")) }
    }

    fn word(&mut self) -> Parsed<Word<'a>> {
        let Token::Name(text) = *self.peek() else { return Err(self.expected("a name", "add it")) };
        let span = self.span();
        self.next += 1;
        Ok(Word { text, span })
    }

    fn too_deep(&self) -> SyntaxError {
        let message = format!("this expression is nested more than {MAX_DEPTH} deep");
        SyntaxError { code: Code::Limit, ..SyntaxError::new(self.span(), message, "simplify it, as with `in [1, 2]`") }
    }

    /// What was read from `start` up to here.
    fn node(&self, start: usize, form: Form<'a>) -> Parsed<Ast<'a>> {
        let deepest = |items: &[Ast]| items.iter().map(|item| item.depth).max().unwrap_or(0);
        let depth = 1 + match &form {
            Form::Literal(_) | Form::Name(_) | Form::Path(..) => 0,
            Form::Member(a, _) | Form::Lambda(_, a) | Form::Not(a) | Form::Neg(a) => a.depth,
            Form::Index(a, b) | Form::Binary(_, a, b) | Form::In(a, b) => a.depth.max(b.depth),
            Form::List(items) | Form::Call(_, items) => deepest(items),
            Form::If(parts) => deepest(&**parts),
        };
        if depth > MAX_DEPTH {
            return Err(self.too_deep());
        }
        Ok(Ast { form, span: start..self.tokens[self.next - 1].1.end, depth })
    }

    /// Operators of this level and tighter ones.
    fn binary(&mut self, loosest: usize) -> Parsed<Ast<'a>> {
        let start = self.span().start;
        let mut left = self.unary()?;
        let mut compared = false;
        while let Some((level, symbol, operator)) = self.operator().filter(|(level, ..)| *level >= loosest) {
            if level == COMPARISONS && std::mem::replace(&mut compared, true) {
                return Err(SyntaxError::new(self.span(), "comparisons do not chain", "join them with `&&`"));
            }
            self.next += 1;
            let (a, b) = (Box::new(left), Box::new(self.binary(level + 1)?));
            left = self.node(start, if symbol == "in" { Form::In(a, b) } else { Form::Binary(operator, a, b) })?;
        }
        Ok(left)
    }

    fn operator(&self) -> Option<(usize, &'static str, Operator)> {
        LEVELS.iter().enumerate().find_map(|(level, operators)| {
            let (symbol, operator) = operators.iter().find(|(symbol, _)| *self.peek() == Token::Symbol(symbol))?;
            Some((level, *symbol, *operator))
        })
    }

    fn unary(&mut self) -> Parsed<Ast<'a>> {
        self.nesting += 1;
        if self.nesting > MAX_DEPTH {
            return Err(self.too_deep());
        }
        let start = self.span().start;
        let ast = if self.eat("!") {
            self.unary().and_then(|operand| self.node(start, Form::Not(operand.into())))
        } else if self.eat("-") {
            self.unary().and_then(|operand| self.node(start, Form::Neg(operand.into())))
        } else {
            self.postfix()
        };
        self.nesting -= 1;
        ast
    }

    fn postfix(&mut self) -> Parsed<Ast<'a>> {
        let start = self.span().start;
        let mut ast = self.primary()?;
        loop {
            let form = if self.eat(".") {
                Form::Member(ast.into(), self.word()?)
            } else if self.eat("[") {
                Form::Index(ast.into(), self.closed_by("]")?.into())
            } else {
                return Ok(ast);
            };
            ast = self.node(start, form)?;
        }
    }

    fn primary(&mut self) -> Parsed<Ast<'a>> {
        let start = self.span().start;
        let form = if self.eat("(") {
            return self.closed_by(")");
        } else if self.eat("[") {
            Form::List(self.items("]")?)
        } else if self.eat("if") {
            Form::If(Box::new([self.closed_by("then")?, self.closed_by("else")?, self.binary(0)?]))
        } else if let Token::Literal(literal) = self.peek().clone() {
            self.next += 1;
            Form::Literal(literal)
        } else {
            let word = self.word().map_err(|_| self.expected("a value", "write a name, a number or a string here"))?;
            if self.eat("(") {
                Form::Call(word, self.items(")")?)
            } else if self.eat("::") {
                Form::Path(word, self.word()?)
            } else if self.eat("=>") {
                Form::Lambda(word.text, self.binary(0)?.into())
            } else {
                Form::Name(word.text)
            }
        };
        self.node(start, form)
    }

    fn closed_by(&mut self, symbol: &str) -> Parsed<Ast<'a>> {
        let ast = self.binary(0)?;
        self.expect(symbol).map(|()| ast)
    }

    fn items(&mut self, close: &str) -> Parsed<Vec<Ast<'a>>> {
        let mut items = Vec::new();
        while !self.eat(close) {
            items.push(self.binary(0)?);
            if !self.eat(",") {
                self.expect(close)?;
                break;
            }
        }
        Ok(items)
    }
}
