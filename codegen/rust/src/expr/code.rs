//! Rust expressions that know when they need parentheses.

use proc_macro2::TokenStream;
use quote::{ToTokens, quote};

/// How tightly a Rust expression binds, loosest first.
#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
pub enum Binding {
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

#[derive(Clone)]
pub struct Code(pub TokenStream, pub Binding);

impl Code {
    pub fn atom(tokens: TokenStream) -> Self {
        Self(tokens, Binding::Atom)
    }

    /// It, as the operand of something that binds this tightly.
    pub fn under(&self, outer: Binding) -> TokenStream {
        let Self(tokens, binding) = self;
        let regroups = *binding == outer && matches!(outer, Binding::Or | Binding::And | Binding::Atom);
        if *binding > outer || regroups { tokens.clone() } else { quote!((#tokens)) }
    }

    /// It, as the receiver of a method.
    pub fn receiver(&self) -> TokenStream {
        self.under(Binding::Atom)
    }

    pub fn binary(&self, operator: TokenStream, binding: Binding, right: &Self) -> Self {
        let (left, right) = (self.under(binding), right.under(binding));
        Self(quote!(#left #operator #right), binding)
    }

    pub fn and(&self, right: &Self) -> Self {
        self.binary(quote!(&&), Binding::And, right)
    }

    pub fn or(&self, right: &Self) -> Self {
        self.binary(quote!(||), Binding::Or, right)
    }

    pub fn not(&self) -> Self {
        let operand = self.under(Binding::Product);
        Self(quote!(!#operand), Binding::Unary)
    }

    pub fn choose(&self, then: impl ToTokens, otherwise: &Self) -> Self {
        let otherwise = if otherwise.1 == Binding::If { otherwise.0.clone() } else { quote!({ #otherwise }) };
        Self(quote!(if #self { #then } else #otherwise), Binding::If)
    }
}

impl ToTokens for Code {
    fn to_tokens(&self, tokens: &mut TokenStream) {
        self.0.to_tokens(tokens);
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
