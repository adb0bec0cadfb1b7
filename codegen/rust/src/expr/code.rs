//! Rust expressions that know when they need parentheses.

use proc_macro2::TokenStream;
use quote::{ToTokens, quote};

/// How tightly a Rust expression binds, loosest first.
#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
pub enum Precedence {
    If,
    Or,
    And,
    Compare,
    Bits,
    Sum,
    Product,
    Unary,
    Atom,
}

/// A Rust expression.
#[derive(Clone)]
pub struct Code {
    tokens: TokenStream,
    precedence: Precedence,
    /// A way to say the contrary that is plainer than a `!` before it.
    opposite: Option<(TokenStream, Precedence)>,
}

impl Code {
    pub fn new(tokens: TokenStream, precedence: Precedence) -> Self {
        Self { tokens, precedence, opposite: None }
    }

    pub fn atom(tokens: impl ToTokens) -> Self {
        Self::new(tokens.into_token_stream(), Precedence::Atom)
    }

    /// It, as the operand of something that binds this tightly.
    pub fn under(&self, outer: Precedence) -> TokenStream {
        let tokens = &self.tokens;
        let regroups = self.precedence == outer && matches!(outer, Precedence::Or | Precedence::And | Precedence::Atom);
        if self.precedence > outer || regroups { tokens.clone() } else { quote!((#tokens)) }
    }

    /// It, as the receiver of a method.
    pub fn receiver(&self) -> TokenStream {
        self.under(Precedence::Atom)
    }

    /// It, cast to another type of number.
    pub fn cast(&self, ty: TokenStream) -> Self {
        let value = self.under(Precedence::Product);
        // A cast before `<` would be read as the start of generics, so it always gets parentheses there.
        Self::new(quote!(#value as #ty), Precedence::Or)
    }

    pub fn binary(&self, operator: TokenStream, precedence: Precedence, right: &Self) -> Self {
        let left = self.under(precedence);
        let right = right.under(precedence);
        Self::new(quote!(#left #operator #right), precedence)
    }

    pub fn equals(&self, right: &Self) -> Self {
        let differs = self.binary(quote!(!=), Precedence::Compare, right);
        Self {
            opposite: Some((differs.tokens, differs.precedence)),
            ..self.binary(quote!(==), Precedence::Compare, right)
        }
    }

    pub fn and(&self, right: &Self) -> Self {
        self.binary(quote!(&&), Precedence::And, right)
    }

    pub fn or(&self, right: &Self) -> Self {
        self.binary(quote!(||), Precedence::Or, right)
    }

    pub fn not(&self) -> Self {
        let operand = self.under(Precedence::Product);
        let (tokens, precedence) = self.opposite.clone().unwrap_or((quote!(!#operand), Precedence::Unary));
        Self { tokens, precedence, opposite: Some((self.tokens.clone(), self.precedence)) }
    }

    pub fn choose(&self, then: impl ToTokens, otherwise: &Self) -> Self {
        let otherwise =
            if otherwise.precedence == Precedence::If { otherwise.tokens.clone() } else { quote!({ #otherwise }) };
        Self::new(quote!(if #self { #then } else #otherwise), Precedence::If)
    }
}

impl ToTokens for Code {
    fn to_tokens(&self, tokens: &mut TokenStream) {
        self.tokens.to_tokens(tokens);
    }
}

/// Whether all the conditions hold, or `None` if there are none.
pub fn all(conditions: impl IntoIterator<Item = Code>) -> Option<Code> {
    conditions.into_iter().reduce(|left, right| left.and(&right))
}

/// `body`, run only under `condition` if there is one.
pub fn guarded(condition: Option<Code>, body: TokenStream) -> TokenStream {
    match condition {
        Some(condition) if !body.is_empty() => quote!(if #condition { #body }),
        _ => body,
    }
}

/// `value` where `condition` holds, and else `otherwise`.
pub fn if_else(condition: Option<Code>, value: Code, otherwise: TokenStream) -> Code {
    match condition {
        Some(condition) => condition.choose(value, &Code::atom(otherwise)),
        None => value,
    }
}
