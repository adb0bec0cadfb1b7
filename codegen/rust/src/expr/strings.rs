//! Text that an expression builds, which is an `rt::Text`.

use layoutc_spec::{Expr, StringFunction, Type};
use quote::quote;

use super::{Code, Scope};
use crate::tokens::encoding;

impl Scope<'_> {
    /// A value in a form that outlives its expression. Text in a file, or written out, becomes an `rt::Text`.
    pub fn owned(&self, expr: &Expr) -> Code {
        if expr.ty != Type::Text {
            return self.expr(expr);
        }
        let text = self.comparable(expr);
        Code::atom(quote!(rt::Text::from(#text)))
    }

    pub(super) fn string_call(&self, function: StringFunction, arguments: &[Expr]) -> Code {
        let codes = arguments
            .iter()
            .map(|it| if function == StringFunction::Decimal { self.exact(it) } else { self.comparable(it) });
        let codes = quote!(#(#codes),*);
        Code::atom(match function {
            StringFunction::Join => quote!(rt::strings::join(#codes)),
            StringFunction::Compare => quote!(rt::strings::compare(#codes)),
            StringFunction::Decimal => quote!(rt::strings::decimal(#codes)),
            StringFunction::Decode(own) => {
                let (own, this) = (encoding(own), &self.this);
                quote!(rt::strings::decode(#codes, #own, #this.window))
            }
            StringFunction::Parse => quote!(rt::strings::parse(#codes)?),
            StringFunction::Slice if arguments[0].ty == Type::Text => quote!(rt::strings::slice_text(#codes)),
            StringFunction::Slice => quote!(rt::strings::slice_bytes(#codes)),
            StringFunction::Reverse => quote!(rt::strings::reverse(#codes)),
        })
    }
}
