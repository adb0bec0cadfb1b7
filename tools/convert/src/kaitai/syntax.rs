//! The syntax of Kaitai Struct's expressions.

use super::Carried;

/// How deep an expression may be, which bounds every recursion over one.
const MAX_DEPTH: usize = 100;

/// The binary operators, loosest first. Within a level, one that starts another comes after it.
const LEVELS: [&[&str]; 9] = [
    &["or"],
    &["and"],
    &["==", "!=", "<=", ">=", "<", ">"],
    &["|"],
    &["^"],
    &["&"],
    &["<<", ">>"],
    &["+", "-"],
    &["*", "/", "%"],
];
/// The level of the comparisons, which is also that of the operand of `not`.
const COMPARISONS: usize = 2;

#[derive(Clone, PartialEq)]
pub(super) enum Ast {
    /// A number, and whether it is written in hexadecimal.
    Int(i128, bool),
    Float(f64),
    Bool(bool),
    Text(String),
    /// A string with expressions in it, as its parts.
    Interpolated(Vec<Ast>),
    List(Vec<Ast>),
    Name(String),
    /// `type::enum::value`.
    Path(Vec<String>),
    Member(Box<Ast>, String),
    Call(Box<Ast>, Vec<Ast>),
    Index(Box<[Ast; 2]>),
    Cast(Box<Ast>, String),
    /// `sizeof<type>`, or `bitsizeof<type>` if the flag is set.
    SizeOf(String, bool),
    Unary(&'static str, Box<Ast>),
    Binary(&'static str, Box<[Ast; 2]>),
    If(Box<[Ast; 3]>),
}

impl Ast {
    pub fn parse(text: &str) -> Carried<Self> {
        let mut parser = Parser { rest: text, depth: 0 };
        let ast = parser.expression()?;
        if parser.rest.trim().is_empty() { Ok(ast) } else { Err(parser.expected("an operator")) }
    }

    pub fn binary(operator: &'static str, left: Self, right: Self) -> Self {
        Self::Binary(operator, Box::new([left, right]))
    }

    pub fn as_int(&self) -> Option<i128> {
        if let Self::Int(value, _) = self { Some(*value) } else { None }
    }

    /// The bytes of a list of numbers that are written out.
    pub fn as_bytes(&self) -> Option<Vec<u8>> {
        let Self::List(items) = self else { return None };
        items.iter().map(|item| item.as_int()?.try_into().ok()).collect()
    }

    pub fn is_name(&self, name: &str) -> bool {
        matches!(self, Self::Name(own) if own == name)
    }

    /// Whether it is `owner.member`.
    pub fn is_member(&self, owner: &str, member: &str) -> bool {
        matches!(self, Self::Member(left, right) if left.is_name(owner) && right == member)
    }

    /// Whether a bare name occurs in it.
    pub fn mentions(&self, name: &str) -> bool {
        let any = |parts: &[Self]| parts.iter().any(|part| part.mentions(name));
        match self {
            Self::Member(inner, _) | Self::Cast(inner, _) | Self::Unary(_, inner) => inner.mentions(name),
            Self::Call(callee, arguments) => callee.mentions(name) || any(arguments),
            Self::List(items) | Self::Interpolated(items) => any(items),
            Self::Index(parts) | Self::Binary(_, parts) => any(&**parts),
            Self::If(parts) => any(&**parts),
            _ => self.is_name(name),
        }
    }
}

struct Parser<'a> {
    rest: &'a str,
    depth: usize,
}

fn is_word(character: char) -> bool {
    character.is_ascii_alphanumeric() || character == '_'
}

impl<'a> Parser<'a> {
    fn expected(&self, what: &str) -> String {
        match self.rest.trim() {
            "" => format!("expected {what} at the end of the expression"),
            rest => format!("expected {what} before `{}`", String::from_iter(rest.chars().take(20))),
        }
    }

    /// Passes a symbol or a keyword, if that comes next.
    fn eat(&mut self, token: &str) -> bool {
        let goes_on = |rest: &&str| token.ends_with(is_word) && rest.starts_with(is_word);
        let rest = self.rest.trim_start().strip_prefix(token).filter(|rest| !goes_on(rest));
        rest.inspect(|rest| self.rest = rest).is_some()
    }

    fn expect(&mut self, token: &str) -> Carried<()> {
        if self.eat(token) { Ok(()) } else { Err(self.expected(&format!("`{token}`"))) }
    }

    fn take_while(&mut self, test: impl Fn(char) -> bool) -> &'a str {
        let (taken, rest) = self.rest.split_at(self.rest.find(|character| !test(character)).unwrap_or(self.rest.len()));
        self.rest = rest;
        taken
    }

    fn name(&mut self) -> Carried<String> {
        self.rest = self.rest.trim_start();
        let name = self.take_while(is_word);
        if name.is_empty() { Err(self.expected("a name or a value")) } else { Ok(name.to_owned()) }
    }

    fn descend(&mut self) -> Carried<()> {
        self.depth += 1;
        if self.depth > MAX_DEPTH { Err(format!("this expression is over {MAX_DEPTH} levels deep")) } else { Ok(()) }
    }

    fn expression(&mut self) -> Carried<Ast> {
        let depth = self.depth;
        self.descend()?;
        let mut ast = self.binary(0)?;
        if self.eat("?") {
            let then = self.expression()?;
            self.expect(":")?;
            ast = Ast::If(Box::new([ast, then, self.expression()?]));
        }
        self.depth = depth;
        Ok(ast)
    }

    /// The next operator and its level, if it binds at least as tightly as `loosest`.
    fn operator(&mut self, loosest: usize) -> Option<(usize, &'static str)> {
        let mut all = LEVELS.iter().enumerate().rev().flat_map(|(level, all)| all.iter().map(move |it| (level, *it)));
        let (level, operator) = all.find(|(_, operator)| self.rest.trim_start().starts_with(operator))?;
        (level >= loosest && self.eat(operator)).then_some((level, operator))
    }

    fn binary(&mut self, loosest: usize) -> Carried<Ast> {
        let depth = self.depth;
        let mut left = self.unary()?;
        while let Some((level, operator)) = self.operator(loosest) {
            self.descend()?;
            left = Ast::binary(operator, left, self.binary(level + 1)?);
        }
        self.depth = depth;
        Ok(left)
    }

    fn unary(&mut self) -> Carried<Ast> {
        let Some(operator) = ["not", "-", "+", "~"].into_iter().find(|operator| self.eat(operator)) else {
            return self.postfix();
        };
        self.descend()?;
        Ok(match (operator, if operator == "not" { self.binary(COMPARISONS)? } else { self.unary()? }) {
            ("+", operand) => operand,
            ("-", Ast::Int(value, _)) => Ast::Int(-value, false),
            (_, operand) => Ast::Unary(operator, operand.into()),
        })
    }

    fn postfix(&mut self) -> Carried<Ast> {
        let depth = self.depth;
        let mut ast = self.atom()?;
        while let Some(opener) = [".", "[", "("].into_iter().find(|opener| self.eat(opener)) {
            self.descend()?;
            ast = match opener {
                "." if self.eat("as") => Ast::Cast(ast.into(), self.type_argument()?),
                "." => Ast::Member(ast.into(), self.name()?),
                "(" => Ast::Call(ast.into(), self.list(")")?),
                _ => {
                    let index = self.expression()?;
                    self.expect("]")?;
                    Ast::Index(Box::new([ast, index]))
                }
            };
        }
        self.depth = depth;
        Ok(ast)
    }

    fn type_argument(&mut self) -> Carried<String> {
        self.expect("<")?;
        let name = self.take_while(|character| character != '>').trim().to_owned();
        self.expect(">").map(|()| name)
    }

    fn list(&mut self, closer: &str) -> Carried<Vec<Ast>> {
        let mut items = Vec::new();
        while !self.eat(closer) {
            items.push(self.expression()?);
            if !self.eat(",") {
                return self.expect(closer).map(|()| items);
            }
        }
        Ok(items)
    }

    fn atom(&mut self) -> Carried<Ast> {
        if self.eat("(") {
            let inner = self.expression()?;
            self.expect(")").map(|()| inner)
        } else if self.eat("[") {
            self.list("]").map(Ast::List)
        } else if self.eat("'") {
            let text = self.take_while(|character| character != '\'');
            self.expect("'").map(|()| Ast::Text(text.into()))
        } else if self.eat("\"") {
            let text = self.escaped('"')?;
            self.expect("\"").map(|()| Ast::Text(text))
        } else if self.eat("f\"") {
            self.interpolated()
        } else if self.rest.trim_start().trim_start_matches('.').starts_with(|first: char| first.is_ascii_digit()) {
            self.number()
        } else {
            let mut path = vec![self.name()?];
            while self.eat("::") {
                path.push(self.name()?);
            }
            Ok(match path[0].as_str() {
                _ if path.len() > 1 => Ast::Path(path),
                word @ ("true" | "false") => Ast::Bool(word == "true"),
                word @ ("sizeof" | "bitsizeof") => Ast::SizeOf(self.type_argument()?, word == "bitsizeof"),
                name => Ast::Name(name.into()),
            })
        }
    }

    fn number(&mut self) -> Carried<Ast> {
        self.rest = self.rest.trim_start();
        let start = self.rest;
        let whole = self.take_while(is_word).replace('_', "").to_ascii_lowercase();
        let radixes = [("0x", 16), ("0o", 8), ("0b", 2)].into_iter();
        let prefixed = radixes.filter_map(|(prefix, radix)| Some((whole.strip_prefix(prefix)?, radix))).next();
        if prefixed.is_none() {
            // The dot of `1.to_s` starts no fraction.
            let starts_name = |rest: &&str| rest.starts_with(|first: char| first.is_ascii_alphabetic());
            if let Some(fraction) = self.rest.strip_prefix('.').filter(|rest| !starts_name(rest)) {
                self.rest = fraction;
                self.take_while(is_word);
            }
            if start[..start.len() - self.rest.len()].ends_with(['e', 'E']) && self.rest.starts_with(['+', '-']) {
                self.rest = &self.rest[1..];
                self.take_while(is_word);
            }
        }
        let written = &start[..start.len() - self.rest.len()];
        let number = if prefixed.is_none() && written.contains(['.', 'e', 'E']) {
            written.parse().ok().filter(|value: &f64| value.is_finite()).map(Ast::Float)
        } else {
            let (digits, radix) = prefixed.unwrap_or((&whole, 10));
            u64::from_str_radix(digits, radix).ok().map(|value| Ast::Int(value.into(), radix == 16))
        };
        number.ok_or_else(|| format!("`{written}` is not a number of 64 bits"))
    }

    /// The rest of a string such as `f"a {b}"`.
    fn interpolated(&mut self) -> Carried<Ast> {
        let mut parts = vec![Ast::Text(self.escaped('{')?)];
        while self.eat("{") {
            parts.push(self.expression()?);
            self.expect("}")?;
            parts.push(Ast::Text(self.escaped('{')?));
        }
        self.expect("\"").map(|()| Ast::Interpolated(parts))
    }

    /// The characters of a string, up to a double quote or to `end`.
    fn escaped(&mut self, end: char) -> Carried<String> {
        let mut text = String::new();
        loop {
            text += self.take_while(|character| !['"', '\\', end].contains(&character));
            let Some(escape) = self.rest.strip_prefix('\\') else { return Ok(text) };
            let named = escape.chars().next().and_then(|letter| "abtnvfre\"'\\".find(letter));
            let (code, len) = match (named, escape.strip_prefix('u')) {
                (Some(index), _) => (Some(b"\x07\x08\t\n\x0B\x0C\r\x1B\"'\\"[index].into()), 1),
                (None, Some(digits)) => (digits.get(..4).and_then(|digits| u32::from_str_radix(digits, 16).ok()), 5),
                (None, None) => {
                    let len = escape.find(|digit: char| !digit.is_digit(8)).unwrap_or(escape.len());
                    (u32::from_str_radix(&escape[..len], 8).ok(), len)
                }
            };
            text.push(code.and_then(char::from_u32).ok_or_else(|| self.expected("a known escape"))?);
            self.rest = &escape[len..];
        }
    }
}
